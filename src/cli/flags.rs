//! Shares a command line between clap, which has the subcommands and their own options, and the
//! table of `cc`'s flags, and puts that table in the help.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, ValueHint};
use clap_mangen::roff::{Roff, bold, roman};

use super::report_options::exit_with;
use super::{CommandLine, terminal};
use crate::backend::Backend;
use crate::driver::flags::{FlagReader, GROUPS, Group, Topic, Words, expand_response_files};
use crate::driver::invocation::{Invocation, Stage};
use crate::driver::needs_llvm;

/// What a command takes from the table.
struct Scope {
    topics: &'static [Topic],
    stage: Stage,
    files_help: &'static str,
    needs_files: bool,
}

fn scope(command: &str) -> Option<Scope> {
    let program = Scope {
        topics: &[Topic::Source, Topic::Link],
        stage: Stage::Link,
        files_help: "Sources, objects and libraries: .c, .dc, .h and .i are C, .s and .S assembly, \
                     other text Kaleidoscope, and - is standard input. @FILE holds more arguments",
        needs_files: true,
    };
    Some(match command {
        "kaleidoc" => Scope { topics: &[Topic::Source, Topic::Link, Topic::Output], ..program },
        "run" | "debug" => program,
        "check" => Scope {
            topics: &[Topic::Source],
            stage: Stage::Check,
            files_help: "Sources: .c, .dc, .h and .i are C, others Kaleidoscope, and - is standard \
                         input",
            ..program
        },
        "repl" => Scope {
            files_help: "Kaleidoscope files to load first, and objects and libraries for `extern`s",
            needs_files: false,
            ..program
        },
        "audit" => Scope {
            files_help: "Programs in Kaleidoscope or C, each complete in itself. With --native, the \
                         sources and libraries of one program, or two executables",
            ..program
        },
        _ => return None,
    })
}

/// Gives clap's part and the table's. Like clap, it exits after help or a mistake in clap's part.
pub(super) fn read_command_line(
    arguments: impl Iterator<Item = OsString>,
) -> super::Result<(ArgMatches, Invocation)> {
    let mut words: Words = arguments.skip(1).collect();
    let mut root = CommandLine::command();
    if words.is_empty() {
        documented().arg_required_else_help(true).get_matches_from(["kaleidoc"]);
    }
    if let Some(name) = words.front().filter(|&word| word == "run" || word == "repl")
        && !Backend::HAS_LLVM
    {
        return Err(needs_llvm(&format!("`kaleidoc {}`", name.display())).into());
    }
    root.build();
    let mut own = vec![OsString::from("kaleidoc")];
    let subcommand = words.front().and_then(|name| root.find_subcommand(name));
    own.extend(words.pop_front_if(|_| subcommand.is_some()));
    let command = subcommand.unwrap_or(&root);
    let scope = scope(command.get_name());
    let reader = match &scope {
        Some(scope) => {
            let mut reader = FlagReader::new(scope.topics, scope.stage);
            share(expand_response_files(words)?, command, &mut own, &mut reader)?;
            reader.read_environment(|name| std::env::var_os(name))?;
            reader
        }
        None => {
            own.extend(words);
            FlagReader::new(&[], Stage::Link)
        }
    };
    let name = command.get_name().to_owned();
    // Writing out the table costs more than a small compilation, so it waits until it is wanted.
    let matches = root.try_get_matches_from(&own).unwrap_or_else(|_| {
        documented().try_get_matches_from(&own).unwrap_or_else(|error| exit_with(error))
    });
    let invocation = reader.finish(is_binary)?;
    if scope.is_some_and(|scope| scope.needs_files) && !has_work(&name, &invocation) {
        let mut root = documented();
        root.build();
        let mut command = root.find_subcommand(&name).unwrap_or(&root).clone();
        exit_with(command.error(ErrorKind::MissingRequiredArgument, "no input FILE is given"));
    }
    if let Some(has_colour) = invocation.has_colour {
        terminal::force_colour(has_colour);
    }
    if !invocation.recipe.hides_warnings() {
        invocation.warnings.iter().for_each(|warning| terminal::print_warning(warning));
    }
    Ok((matches, invocation))
}

/// `cc` needs no file to answer a question, or to link what `-l` or `-Wl,` names.
fn has_work(command: &str, invocation: &Invocation) -> bool {
    let Invocation { question, link, stage, .. } = invocation;
    let links = *stage == Stage::Link && !link.items.is_empty();
    invocation.has_files()
        || command == "kaleidoc" && (question.is_some() || link.is_verbose || links)
}

/// Moves the options that `command` has to `own`, and gives all else to `reader`.
fn share(
    mut words: Words,
    command: &Command,
    own: &mut Vec<OsString>,
    reader: &mut FlagReader,
) -> super::Result<()> {
    while let Some(word) = words.front().filter(|&word| word != "--") {
        match own_option(command, word) {
            Some(count) => own.extend(words.drain(..count.min(words.len()))),
            None => reader.read_next(&mut words)?,
        }
    }
    // The interpreter passes no arguments, so after a plain `audit` the rest are files.
    let is_interpreted =
        command.get_name() == "audit" && !own.iter().any(|word| word == "--native");
    if command.get_arguments().any(Arg::is_last_set) && !is_interpreted {
        own.extend(words);
    } else {
        words.into_iter().skip(1).for_each(|path| reader.add_file(path.into()));
    }
    Ok(())
}

/// If `word` is one of the options that clap has for `command`, how many words it takes up.
pub(super) fn own_option(command: &Command, word: &OsStr) -> Option<usize> {
    let word = word.as_encoded_bytes();
    command.get_arguments().find_map(|option| {
        let takes_value = option.get_action().takes_values();
        let long = option.get_long().and_then(|name| {
            let rest = word.strip_prefix(b"--")?.strip_prefix(name.as_bytes())?;
            matches!(rest, [] | [b'=', ..]).then_some(rest)
        });
        let short = option.get_short().and_then(|letter| {
            let rest = word.strip_prefix(&[b'-', letter as u8])?;
            (takes_value || rest.is_empty()).then_some(rest)
        });
        let values = option.get_num_args().map_or(1, |range| range.min_values().max(1));
        long.or(short).map(|rest| if takes_value && rest.is_empty() { 1 + values } else { 1 })
    })
}

/// Whether `path` holds an object or an archive. A pipe is left unread.
fn is_binary(path: &Path) -> bool {
    let mut start = [0; 8];
    let is_read = path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    let archives = [object::archive::MAGIC, object::archive::THIN_MAGIC];
    is_read && (start.starts_with(&object::elf::ELFMAG) || archives.contains(&start))
}

/// The parts of the table that a command takes.
pub(super) fn groups(command: &str) -> impl Iterator<Item = &'static Group> + use<> {
    let topics = scope(command).map_or(&[][..], |scope| scope.topics);
    GROUPS.iter().filter(|group| topics.contains(&group.topic))
}

/// Tells clap of the files, which it never sees, so that it describes and completes them.
pub(super) fn with_files(root: Command) -> Command {
    let add = |command: Command| {
        let Some(scope) = scope(command.get_name()) else { return command };
        let files = Arg::new("files").value_name("FILE").help(scope.files_help).index(1);
        let is_last = |argument: Arg| match argument.is_last_set() {
            true => argument.index(2),
            false => argument,
        };
        command
            .mut_args(is_last)
            .arg(files.action(ArgAction::Append).value_hint(ValueHint::FilePath))
    };
    add(root).mut_subcommands(add)
}

/// The commands, with the files and the flags in their help.
fn documented() -> Command {
    let add = |command: Command| {
        let flags: String = groups(command.get_name()).map(help_section).collect();
        if flags.is_empty() {
            return command;
        }
        let short = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let long = command.get_after_long_help().map_or(short.clone(), ToString::to_string);
        let pointer = "It also takes the options of cc, such as -g, -O2, -I and -D: see --help.";
        let long = format!("{flags}{long}");
        command
            .after_help(format!("{pointer}\n\n{short}").trim_end().to_owned())
            .after_long_help(long.trim_end().to_owned())
    };
    add(with_files(CommandLine::command())).mut_subcommands(add)
}

/// A group in the layout of clap's long help, which wraps the lines.
fn help_section(group: &Group) -> String {
    let literal = anstyle::Style::new().bold();
    let heading = literal.underline();
    let rows = group.flags.iter().map(|flag| {
        let synopses = flag.synopses().collect::<Vec<_>>().join(", ");
        format!("  {literal}{synopses}{literal:#}\n          {}\n", flag.help)
    });
    format!("{heading}{}:{heading:#}\n{}\n", group.heading, rows.collect::<String>())
}

/// The flags of a command, for its manual page.
pub(super) fn manual_sections(command: &str) -> String {
    let mut page = Roff::new();
    for group in groups(command) {
        page.control("SH", [group.heading.to_uppercase().as_str()]);
        for flag in group.flags {
            page.control("TP", []);
            page.text([bold(flag.synopses().collect::<Vec<_>>().join(", "))]);
            page.text([roman(flag.help)]);
        }
    }
    page.to_roff()
}
