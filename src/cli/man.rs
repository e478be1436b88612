//! `kaleidoc man`.

use clap::CommandFactory;

use super::{CommandLine, Outcome, flags, terminal};

/// Print the manual page, or a subcommand's, for `man -l -`
#[derive(clap::Args)]
pub struct Arguments {
    subcommand: Option<String>,
}

pub(super) fn run(arguments: Arguments) -> super::Result {
    let mut command = flags::with_files(CommandLine::command()).disable_help_subcommand(true);
    command.build();
    if let Some(name) = arguments.subcommand {
        command = command
            .find_subcommand(&name)
            .ok_or(format!("there is no subcommand `{name}`"))?
            .clone();
    }
    let flag_sections = flags::manual_sections(command.get_name());
    let mut page = Vec::new();
    clap_mangen::Man::new(command)
        .source(concat!("kaleidoc ", env!("CARGO_PKG_VERSION")))
        .render(&mut page)?;
    // The flags follow clap's options, and so come before the first of these sections.
    let mut page = String::from_utf8(page)?;
    let later = ["SUBCOMMANDS", "EXTRA", "VERSION"];
    let end_of_options = later.iter().find_map(|name| page.find(&format!(".SH {name}")));
    page.insert_str(end_of_options.unwrap_or(page.len()), &flag_sections);
    terminal::print_verbatim(page.as_bytes())?;
    Ok(Outcome::Success)
}
