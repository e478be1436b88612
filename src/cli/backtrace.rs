//! `kaleidoc backtrace`, which an executable that was built with `--check` runs as it dies.

use std::os::fd::AsFd;

use super::{Outcome, terminal};
use crate::crash::{self, Interruption, Machine, Process};

/// Print the backtrace of a process whose memory is standard input
#[derive(clap::Args)]
pub struct Arguments {
    /// The version of these arguments. Executables that are already built go on passing theirs
    #[arg(value_parser = ["1"])]
    format: String,
    machine: Machine,
    cause: Cause,
    process: u32,
    /// The address of the signal handler's second argument
    info: u64,
    /// The address of its third
    context: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Cause {
    /// A check has failed, and has said why
    Check,
    Signal,
}

pub(super) fn run(arguments: Arguments) -> super::Result {
    let Arguments { machine, cause, process, info, context, .. } = arguments;
    let memory = std::io::stdin().as_fd().try_clone_to_owned()?.into();
    let process = Process::new(process, machine, memory)?;
    let crash = crash::examine(&process, Interruption { info, context });
    let crash = crash.ok_or("the memory of the program cannot be read")?;
    if cause == Cause::Signal {
        terminal::print_to_stderr(&crash.headline());
    }
    terminal::print_to_stderr(&crash.backtrace());
    Ok(Outcome::Success)
}
