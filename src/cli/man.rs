//! `kaleidoc man`.

use clap::CommandFactory;

use super::{CommandLine, Outcome, terminal};

/// Print the manual page, or a subcommand's, for `man -l -`
#[derive(clap::Args)]
pub struct Arguments {
    subcommand: Option<String>,
}

pub(super) fn run(arguments: Arguments) -> super::Result {
    let mut command = CommandLine::command().disable_help_subcommand(true);
    command.build();
    if let Some(name) = arguments.subcommand {
        command = command
            .find_subcommand(&name)
            .ok_or(format!("there is no subcommand `{name}`"))?
            .clone();
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(command)
        .source(concat!("kaleidoc ", env!("CARGO_PKG_VERSION")))
        .render(&mut page)?;
    terminal::print_verbatim(&page)?;
    Ok(Outcome::Success)
}
