//! The command line: one file per subcommand. Nothing outside this module prints or exits.

mod audit;
#[cfg(feature = "llvm")]
mod build_options;
mod check;
#[cfg(feature = "llvm")]
mod compile;
mod completions;
#[cfg(feature = "llvm")]
mod debug;
#[cfg(feature = "llvm")]
mod emit;
mod man;
mod options;
#[cfg(feature = "llvm")]
mod repl;
mod report_options;
#[cfg(feature = "llvm")]
mod run;
#[cfg(feature = "llvm")]
mod signals;
mod terminal;
mod test;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
  kaleidoc --emit annotated-ir prog.ks        see what the source became
  kaleidoc verify ./prog                      check the DWARF of any compiler

Exit status: 0 success, 1 errors or findings in the input, 2 the job could not be done.";

/// Compiles Kaleidoscope and a small C to programs that debug exactly, and checks debug information
#[derive(Parser)]
#[command(name = "kaleidoc", version = version(), after_help = EXAMPLES, arg_required_else_help = true)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    args_override_self = true
)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[cfg(feature = "llvm")]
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
    #[cfg(feature = "llvm")]
    Debug(debug::Arguments),
    Verify(verify::Arguments),
    Test(test::Arguments),
    Audit(audit::Arguments),
    Completions(completions::Arguments),
    Man(man::Arguments),
}

fn version() -> String {
    #[cfg(feature = "llvm")]
    let back_end = format!("LLVM {}", crate::llvm::version());
    #[cfg(not(feature = "llvm"))]
    let back_end = "without LLVM";
    format!("{} ({back_end})", env!("CARGO_PKG_VERSION"))
}

/// Runs kaleidoc with this process's arguments, and returns its exit status.
pub fn run_command_line() -> ExitCode {
    let command_line = CommandLine::parse_from(options::normalise(std::env::args_os()));
    let outcome = match command_line.command {
        #[cfg(feature = "llvm")]
        None => compile::run(command_line.compile),
        #[cfg(not(feature = "llvm"))]
        None => Err("this kaleidoc was built without LLVM, so it cannot compile".into()),
        Some(Command::Check(arguments)) => check::run(arguments),
        #[cfg(feature = "llvm")]
        Some(Command::Run(arguments)) => run::run(arguments),
        #[cfg(feature = "llvm")]
        Some(Command::Repl(arguments)) => repl::run(arguments),
        #[cfg(feature = "llvm")]
        Some(Command::Debug(arguments)) => debug::run(arguments),
        Some(Command::Verify(arguments)) => verify::run(arguments),
        Some(Command::Test(arguments)) => test::run(arguments),
        Some(Command::Audit(arguments)) => audit::run(arguments),
        Some(Command::Completions(arguments)) => completions::run(arguments),
        Some(Command::Man(arguments)) => man::run(arguments),
    };
    ExitCode::from(match outcome {
        Ok(Outcome::Success) => 0,
        Ok(Outcome::Findings) => 1,
        Ok(Outcome::Trouble) => 2,
        Ok(Outcome::Program(status)) => status,
        Err(trouble) => {
            terminal::print_error(&trouble);
            2
        }
    })
}
