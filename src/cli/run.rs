//! `kaleidoc run`.

use std::ffi::{CString, OsString};
use std::os::unix::ffi::OsStringExt;

use super::Outcome;
use super::build_options::ProgramOptions;
use crate::driver::jit::{self, Mishap};
use crate::driver::{Exports, Program, externs, read_source};

/// What a shell shows for an executable whose stack overflows.
const STACK_OVERFLOW_STATUS: u8 = 128 + libc::SIGSEGV as u8;

/// Compile a program in memory and run it
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    program: ProgramOptions,

    /// Arguments for the program
    #[arg(last = true, value_name = "ARGUMENT", help_heading = "Arguments")]
    arguments: Vec<OsString>,
}

pub(super) fn run(Arguments { program: options, arguments }: Arguments) -> super::Result {
    let (recipe, link) = (options.recipe(), options.link_options());
    let exports = if link.inputs.is_empty() { Exports::No } else { Exports::Yes };
    let mut program = Program::translate(&recipe, &read_source, exports)?;
    externs::prepare_to_run(&mut program, exports);
    options.diagnostics.apply(&mut program.diagnostics);
    let (mut loaded, mut unlocated) = (None, Vec::new());
    if !program.has_errors() {
        match jit::load(&program, &recipe, (&options.code.build_options(), &link))? {
            Ok(ready) => loaded = Some(ready),
            Err(errors) => {
                program.diagnostics.extend(errors.located);
                unlocated = errors.other;
            }
        }
    }
    // Standard output belongs to the program.
    let report = |located: &[_], unlocated: &[_]| {
        options.diagnostics.print(&program.sources, located, unlocated, true)
    };
    let outcome = report(&program.diagnostics, &unlocated)?;
    let Some(loaded) = loaded else { return Ok(outcome) };
    let name = recipe.inputs.iter().map(|input| &input.path).chain(&link.inputs).take(1);
    let arguments = name.map(OsString::from).chain(arguments);
    let arguments: Result<Vec<_>, _> = arguments.map(|it| CString::new(it.into_vec())).collect();
    match loaded.run(&program, &arguments?) {
        Ok(status) => return Ok(Outcome::Program(status)),
        Err(Mishap::Located(error)) => report(&[*error], &[])?,
        Err(Mishap::Unlocated(error)) => report(&[], &[error])?,
    };
    Ok(Outcome::Program(STACK_OVERFLOW_STATUS))
}
