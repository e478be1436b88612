//! Drives gdb and lldb, and returns what they see as plain stops, frames and values.
//!
//! A [`Session`] starts the debugger on an embedded Python script (in `python/`), which answers
//! one line of JSON with another. Answers come from the debugger's Python API, never from its
//! prose, which goes to the transcript unread.

pub mod build;
mod commands;
mod find;
mod inspect;
mod interactive;
mod model;
pub mod process;
pub mod sample;
mod session;
mod terminal;
pub mod trace;
mod value;

pub use commands::{BreakpointId, Location, Motion};
pub use find::{Debugger, Kind};
pub use inspect::Function;
pub use model::{Frame, Hits, Placement, Reason, Stop, Variable};
pub use session::{Launch, Session};
pub use value::{Value, quote};

/// Why a debugger gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is not installed: install it, or set {variable} to its path", variable = .0.variable())]
    NotInstalled(Kind),
    #[error(
        "{program} is {kind} {version}, and {kind} {} or later is needed: install one, or set {} to its path",
        .kind.least_version(),
        .kind.variable()
    )]
    TooOld { kind: Kind, program: String, version: u32 },
    #[error("cannot run `{program}`: {cause}")]
    CannotRun { program: String, cause: std::io::Error },
    /// The debugger never got as far as running the script.
    #[error("{kind} does not answer; it needs Python support{said}")]
    Mute { kind: Kind, said: String },
    /// The debugger was still starting when the time ran out, which is no fault of the program.
    #[error("{kind} did not answer within the time limit of {} s{said}", .limit.as_secs_f64())]
    Slow { kind: Kind, limit: std::time::Duration, said: String },
    #[error("{kind} ended unexpectedly{said}")]
    Died { kind: Kind, said: String },
    #[error(
        "this gdb cannot call functions: it is too old to restore the registers of this processor, \
         as gdb 13 is for Intel's AMX; install gdb 18 or later, and put it on PATH or name it in \
         KALEIDOC_GDB"
    )]
    CannotCall,
    #[error("the debugger lost track of the program: {0}")]
    Lost(String),
    #[error("the time limit of {} s ran out", .0.as_secs_f64())]
    TimedOut(std::time::Duration),
    /// The debugger turned the request down, in these words. The session can go on.
    #[error("{0}")]
    Refused(String),
    /// The script failed, or its answer made no sense.
    #[error("the script that drives the debugger failed: {0}")]
    Script(String),
    #[error("cannot talk to the debugger: {0}")]
    Io(#[from] std::io::Error),
}

pub type Result<T> = std::result::Result<T, Error>;
