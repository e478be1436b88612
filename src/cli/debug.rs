//! `kaleidoc debug`.

use std::ffi::OsString;

use super::diagnostic_options::DiagnosticOptions;
use super::{Outcome, compile, signals};
use crate::debugger::{Debugger, Error, Kind};
use crate::driver::Program;
use crate::driver::invocation::Invocation;
use crate::driver::output::Product;

/// Build with -g, and open gdb or lldb at the program's first stop point
#[derive(clap::Args)]
pub struct Arguments {
    /// The debugger to open [default: gdb, or lldb if there is no gdb that will do]
    ///
    /// KALEIDOC_GDB and KALEIDOC_LLDB name the programs, if those on PATH will not do.
    #[arg(long, value_name = "NAME")]
    debugger: Option<Kind>,

    #[command(flatten)]
    diagnostics: DiagnosticOptions,

    /// Arguments for the program
    #[arg(last = true, value_name = "ARGUMENT", help_heading = None::<&str>)]
    program_arguments: Vec<OsString>,
}

pub(super) fn run(arguments: Arguments, invocation: Invocation) -> super::Result {
    let debugger = choose(arguments.debugger)?;
    let inputs = invocation.recipe.inputs.clone();
    if inputs.iter().any(|input| input.path.as_os_str() == "-") {
        return Err(
            "the debugger needs standard input and a file to list, so `-` will not do".into()
        );
    }
    let (outcome, program, contents) =
        compile::build_for_debugging(invocation, &arguments.diagnostics)?;
    let Some(contents) = contents else { return Ok(outcome) };
    // Only now is there a file to leave behind, and from now on Ctrl-C is the debugger's.
    signals::take_over();
    let folder = tempfile::TempDir::with_prefix("kaleidoc-")?;
    let name = inputs.last().and_then(|input| input.path.file_stem());
    let executable = folder.path().join(name.unwrap_or("a.out".as_ref()));
    Product { path: executable.clone(), contents, is_executable: true }.write()?;
    let status = debugger.open(&executable, &arguments.program_arguments, entry_name(&program))?;
    let code = status.code().ok_or_else(|| format!("{} was ended by {status}", debugger.kind))?;
    Ok(Outcome::Program(code as u8))
}

fn choose(kind: Option<Kind>) -> Result<Debugger, Error> {
    match (kind, Debugger::find(kind.unwrap_or(Kind::Gdb))) {
        (None, Err(no_gdb @ Error::NotInstalled(_))) => match Debugger::find(Kind::Lldb) {
            Err(Error::NotInstalled(_)) => Err(no_gdb),
            lldb => lldb,
        },
        (None, Err(old_gdb @ Error::TooOld { .. })) => Debugger::find(Kind::Lldb).or(Err(old_gdb)),
        (_, found) => found,
    }
}

/// What a debugger calls the function that runs first. It is not `main` in a Kaleidoscope program
/// that has both a `main` and top-level expressions.
fn entry_name(program: &Program) -> &str {
    let mut functions = program.modules.iter().flat_map(|module| module.definitions());
    let entry = functions.find(|(_, function, _)| function.symbol == "main");
    entry.map_or("main", |(_, function, _)| &function.name)
}
