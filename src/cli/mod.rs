//! The command line: one file per subcommand. Nothing outside this module prints or exits.

mod audit;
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
}

/// A job that could not be done, and why. It is printed, and the exit status is 2.
type Result<T = Outcome> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Parser)]
#[command(name = "kaleidoc", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Verify(verify::Arguments),
    Test(test::Arguments),
    Audit(audit::Arguments),
}

/// Runs kaleidoc with this process's arguments, and returns its exit status.
pub fn run_command_line() -> ExitCode {
    let outcome = match CommandLine::parse().command {
        Command::Verify(arguments) => verify::run(arguments),
        Command::Test(arguments) => test::run(arguments),
        Command::Audit(arguments) => audit::run(arguments),
    };
    ExitCode::from(match outcome {
        Ok(Outcome::Success) => 0,
        Ok(Outcome::Findings) => 1,
        Ok(Outcome::Trouble) => 2,
        Err(trouble) => {
            terminal::print_error(&trouble);
            2
        }
    })
}
