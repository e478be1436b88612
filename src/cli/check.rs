//! `kaleidoc check`.

use super::diagnostic_options::DiagnosticOptions;
use crate::driver::invocation::Invocation;
use crate::driver::{Program, read_source};

/// Report the mistakes in a program, without compiling it
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    diagnostics: DiagnosticOptions,
}

pub(super) fn run(arguments: Arguments, invocation: Invocation) -> super::Result {
    if let Some(input) = invocation.link.files().next() {
        let input = input.display();
        return Err(
            format!("{input} is not a source file; `kaleidoc verify` checks binaries").into()
        );
    }
    if let Some(input) = invocation.assembly.first() {
        return Err(format!("{} is assembly, which is not checked", input.path.display()).into());
    }
    let program = Program::check(&invocation.recipe, &read_source)?;
    arguments.diagnostics.print(&program.sources, &program.diagnostics, &[], false)
}
