//! `kaleidoc check`.

use super::options::{DiagnosticOptions, SourceOptions};
use crate::driver::{Program, read_source};

/// Report the mistakes in a program, without compiling it
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    sources: SourceOptions,
    #[command(flatten)]
    diagnostics: DiagnosticOptions,
}

pub(super) fn run(arguments: Arguments) -> super::Result {
    if let Some(input) = arguments.sources.linker_inputs().first() {
        return Err(format!(
            "{} is not a source file; `kaleidoc verify` checks binaries",
            input.display()
        )
        .into());
    }
    let mut program = Program::check(&arguments.sources.recipe(), &read_source)?;
    arguments.diagnostics.apply(&mut program.diagnostics);
    arguments.diagnostics.print(&program.sources, &program.diagnostics, &[], false)
}
