//! `kaleidoc completions`.

use clap::{Arg, ArgAction, Command, CommandFactory};
use clap_complete::Shell;

use super::{CommandLine, Outcome, flags, terminal};

/// clap has no long options with one dash, so `-pthread` passes through it as `--MARKpthread`.
const MARK: &str = "ONE_DASH_";

/// Print a completion script for a shell
#[derive(clap::Args)]
pub struct Arguments {
    shell: Shell,
}

pub(super) fn run(Arguments { shell }: Arguments) -> super::Result {
    let command = flags::with_files(CommandLine::command());
    let mut command = with_flags(command).mut_subcommands(with_flags);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "kaleidoc", &mut script);
    let (long, with_one_dash) = if shell == Shell::Fish { ("-l ", "-o ") } else { ("--", "-") };
    let script = String::from_utf8(script)?.replace(&format!("{long}{MARK}"), with_one_dash);
    terminal::print_verbatim(script.as_bytes())?;
    Ok(Outcome::Success)
}

fn with_flags(command: Command) -> Command {
    let rows = flags::groups(command.get_name()).flat_map(|group| group.flags);
    let names = rows.flat_map(|flag| flag.completions().map(|name| (name, flag.help)));
    // Shells cannot complete within a word, so `-std=` is offered as `-std`.
    let mut names: Vec<_> = names.map(|(name, help)| (name.trim_end_matches('='), help)).collect();
    names.sort_by_key(|&(name, _)| name);
    names.dedup_by_key(|&mut (name, _)| name);
    names.retain(|(name, _)| flags::own_option(&command, name.as_ref()).is_none());
    command.args(names.into_iter().map(|(name, help)| {
        let long = name.strip_prefix("--").map_or(format!("{MARK}{}", &name[1..]), str::to_owned);
        Arg::new(name).long(long).help(help).action(ArgAction::SetTrue)
    }))
}
