//! `kaleidoc completions`.

use clap::CommandFactory;

use super::{CommandLine, Outcome, terminal};

/// Print a completion script for a shell
#[derive(clap::Args)]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub(super) fn run(arguments: Arguments) -> super::Result {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut CommandLine::command(), "kaleidoc", &mut script);
    terminal::print_verbatim(&script)?;
    Ok(Outcome::Success)
}
