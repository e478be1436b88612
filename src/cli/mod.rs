//! The command line: one file per subcommand. Nothing outside this module prints or exits.

mod audit;
mod backtrace;
mod check;
mod compile;
mod completions;
mod debug;
mod diagnostic_options;
mod emit;
mod flags;
mod internal_error;
mod man;
mod memory;
mod questions;
#[cfg(feature = "llvm")]
mod repl;
mod report_options;
mod rules;
#[cfg(feature = "llvm")]
mod run;
mod signals;
mod terminal;
mod test;
mod verify;

use std::process::ExitCode;

use clap::{FromArgMatches, Parser, Subcommand};

/// How a job that could be done came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    /// Exit status 0.
    Success,
    /// Exit status 1: the input has errors or findings, which have been reported.
    Findings,
    /// Exit status 2: part of the job could not be done, which has been reported.
    Trouble,
    /// The exit status of the program that was run.
    Program(u8),
}

/// A job that could not be done, and why. It is printed, and the exit status is 2.
type Result<T = Outcome> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const EXAMPLES: &str = "\
Examples:
  kaleidoc -g prog.ks -o prog && gdb ./prog   build a program and debug it
  kaleidoc debug prog.ks                      the same in one step
  kaleidoc -Og -g main.c lib.ks               one fast program that still steps exactly
  make CC=kaleidoc CFLAGS='-Og -g'            the same for a whole project
  kaleidoc --emit annotated-ir prog.ks        see what the source became
  kaleidoc verify ./prog                      check the DWARF of any compiler

Exit status: 0 success, 1 errors or findings in the input, 2 the job could not be done.";

/// Compiles Kaleidoscope and C to programs that debug exactly, and checks debug information
#[derive(Parser)]
#[command(name = "kaleidoc", version = version(), long_version = long_version())]
#[command(after_help = EXAMPLES)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    args_override_self = true
)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    compile: compile::Arguments,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    #[cfg(feature = "llvm")]
    Run(run::Arguments),
    #[cfg(feature = "llvm")]
    Repl(repl::Arguments),
    Debug(debug::Arguments),
    Verify(verify::Arguments),
    Test(test::Arguments),
    Audit(audit::Arguments),
    Completions(completions::Arguments),
    Man(man::Arguments),
    #[command(hide = true)]
    Backtrace(backtrace::Arguments),
}

fn back_end() -> String {
    #[cfg(feature = "llvm")]
    return format!("LLVM {}", crate::llvm::version());
    #[cfg(not(feature = "llvm"))]
    "without LLVM".to_owned()
}

fn version() -> String {
    format!("{} ({})", env!("CARGO_PKG_VERSION"), back_end())
}

/// Meson refuses a compiler unless this names one that it knows. It takes the first number for that
/// compiler's version, and offers the standards that such a clang has.
fn long_version() -> String {
    let release = env!("CARGO_PKG_VERSION");
    format!(
        "({}) {release}\nkaleidoc {release} is not gcc or clang, but takes their options.",
        back_end()
    )
}

fn run_command() -> Result {
    let (matches, invocation) = flags::read_command_line(std::env::args_os())?;
    let command_line = CommandLine::from_arg_matches(&matches)?;
    match command_line.command {
        None => compile::run(command_line.compile, invocation),
        Some(Command::Check(arguments)) => check::run(arguments, invocation),
        #[cfg(feature = "llvm")]
        Some(Command::Run(arguments)) => run::run(arguments, invocation),
        #[cfg(feature = "llvm")]
        Some(Command::Repl(arguments)) => repl::run(arguments, invocation),
        Some(Command::Debug(arguments)) => debug::run(arguments, invocation),
        Some(Command::Verify(arguments)) => verify::run(arguments),
        Some(Command::Test(arguments)) => test::run(arguments),
        Some(Command::Audit(arguments)) => audit::run(arguments, invocation),
        Some(Command::Completions(arguments)) => completions::run(arguments),
        Some(Command::Man(arguments)) => man::run(arguments),
        Some(Command::Backtrace(arguments)) => backtrace::run(arguments),
    }
}

/// Runs kaleidoc with this process's arguments, and returns its exit status.
pub fn run_command_line() -> ExitCode {
    crate::debugger::process::allow_signal_handler();
    internal_error::install_handlers();
    // Unwinding removes the temporary files.
    let Ok(outcome) = std::panic::catch_unwind(run_command) else {
        return ExitCode::from(internal_error::EXIT_STATUS);
    };
    ExitCode::from(match outcome {
        Ok(Outcome::Success) => 0,
        Ok(Outcome::Findings) => 1,
        Ok(Outcome::Trouble) => 2,
        Ok(Outcome::Program(status)) => status,
        Err(trouble) => {
            report_options::report_trouble(&trouble);
            terminal::print_error(&trouble);
            2
        }
    })
}
