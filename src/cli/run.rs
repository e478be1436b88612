//! `kaleidoc run`.

use std::ffi::{CString, OsString};
use std::os::unix::ffi::OsStringExt;

use super::diagnostic_options::DiagnosticOptions;
use super::{Outcome, compile, terminal};
use crate::driver::assemble::Assembled;
use crate::driver::dependencies::Rules;
use crate::driver::invocation::Invocation;
use crate::driver::jit::{self, Mishap};
use crate::driver::{Program, externs, read_source};

/// What a shell shows for an executable whose stack overflows.
const STACK_OVERFLOW_STATUS: u8 = 128 + libc::SIGSEGV as u8;

const FAILED_CHECK_STATUS: i32 = 1;

/// Runs none of the program's `atexit` handlers, as for an executable that has stopped short.
fn end_at_once(status: i32) -> ! {
    signal_hook::low_level::exit(status)
}

/// Compile a program in memory and run it
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    diagnostics: DiagnosticOptions,

    /// Arguments for the program
    #[arg(last = true, value_name = "ARGUMENT", help_heading = "Arguments")]
    arguments: Vec<OsString>,
}

pub(super) fn run(options: Arguments, invocation: Invocation) -> super::Result {
    let Arguments { diagnostics, arguments } = options;
    let exports = invocation.exports();
    let mut program = Program::translate(&invocation.recipe, &read_source, exports)?;
    externs::prepare_to_run(&mut program, exports);
    let mut rules = Rules::new(&invocation, &program);
    let Assembled { outputs, transcript, errors: mut unlocated } =
        compile::assemble_all(&invocation, &mut rules)?;
    terminal::print_to_stderr(&transcript.stderr);
    let mut loaded = None;
    if !program.has_errors() && unlocated.is_empty() {
        match jit::load(&program, outputs, &invocation)? {
            Ok(ready) => loaded = Some(ready),
            Err(errors) => {
                program.diagnostics.extend(errors.located);
                unlocated = errors.other;
            }
        }
    }
    // Standard output belongs to the program.
    let report = |located: &[_], unlocated: &[_]| {
        diagnostics.print(&program.sources, located, unlocated, true)
    };
    let outcome = report(&program.diagnostics, &unlocated)?;
    let Some(loaded) = loaded else { return Ok(outcome) };
    let sources = invocation.recipe.inputs.iter().map(|input| input.path.as_path());
    let assembly = invocation.assembly.iter().map(|input| input.path.as_path());
    let name = sources.chain(assembly).chain(invocation.link.files()).take(1);
    let arguments = name.map(OsString::from).chain(arguments);
    let arguments: Result<Vec<_>, _> = arguments.map(|it| CString::new(it.into_vec())).collect();
    match loaded.run(&program, &arguments?) {
        Ok(status) => return Ok(Outcome::Program(status)),
        Err(Mishap::Located(error)) => report(&[*error], &[])?,
        Err(Mishap::Unlocated(error)) => report(&[], &[error])?,
        Err(Mishap::Checked(backtrace)) => {
            terminal::print_to_stderr(&backtrace);
            end_at_once(FAILED_CHECK_STATUS)
        }
        Err(Mishap::Crashed { signal, report }) => {
            terminal::print_to_stderr(&report);
            signal_hook::low_level::emulate_default_handler(signal)?;
            end_at_once(128 + signal)
        }
    };
    Ok(Outcome::Program(STACK_OVERFLOW_STATUS))
}
