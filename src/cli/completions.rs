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
    let mut command = flags::with_files(CommandLine::command());
    if shell != Shell::Fish {
        command = with_flags(command).mut_subcommands(with_flags);
    }
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "kaleidoc", &mut script);
    let mut script = String::from_utf8(script)?.replace(&format!("--{MARK}"), "-");
    if shell == Shell::Fish {
        script += &for_fish(&command);
    }
    terminal::print_verbatim(script.as_bytes())?;
    Ok(Outcome::Success)
}

/// The flags that `command` takes from the table, each with its help.
fn flag_names(command: &Command) -> Vec<(&'static str, &'static str)> {
    let rows = flags::groups(command.get_name()).flat_map(|group| group.flags);
    let names = rows.flat_map(|flag| flag.completions().map(|name| (name, flag.help)));
    // Shells cannot complete within a word, so `-std=` is offered as `-std`.
    let mut names: Vec<_> = names.map(|(name, help)| (name.trim_end_matches('='), help)).collect();
    names.sort_by_key(|&(name, _)| name);
    names.dedup_by_key(|&mut (name, _)| name);
    names.retain(|(name, _)| flags::own_option(command, name.as_ref()).is_none());
    names
}

fn with_flags(command: Command) -> Command {
    let names = flag_names(&command);
    command.args(names.into_iter().map(|(name, help)| {
        let long = name.strip_prefix("--").map_or(format!("{MARK}{}", &name[1..]), str::to_owned);
        Arg::new(name).long(long).help(help).action(ArgAction::SetTrue)
    }))
}

/// fish knows long options with one dash, and calls them old-style.
fn for_fish(root: &Command) -> String {
    let names: Vec<_> = root.get_subcommands().map(Command::get_name).collect();
    let at_root = (root, format!("not __fish_seen_subcommand_from {}", names.join(" ")));
    let below = root.get_subcommands();
    let below = below.map(|it| (it, format!("__fish_seen_subcommand_from {}", it.get_name())));
    let mut script = String::new();
    for (command, condition) in std::iter::once(at_root).chain(below) {
        for (name, help) in flag_names(command) {
            let style = if name.starts_with("--") { "-l" } else { "-o" };
            let name = name.trim_start_matches('-');
            let help = help.replace('\'', "\\'");
            script +=
                &format!("complete -c kaleidoc -n '{condition}' {style} {name} -d '{help}'\n");
        }
    }
    script
}
