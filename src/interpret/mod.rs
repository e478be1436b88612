//! The reference interpreter: what a program really does, statement by statement.
//!
//! It runs the IR of one or more modules, linked by symbol, and tells an observer of each stop
//! point, call and return. The observer can then look at every frame and variable. It never
//! guesses: undefined behaviour, a result that differs from run to run, and a function that it does
//! not know all end the run with a [`Halt`].

mod arithmetic;
mod call;
mod inspect;
mod intrinsic;
mod libc;
mod link;
mod machine;
mod memory;
mod value;

pub use inspect::{Contents, FrameView, VariableView};
pub use machine::{Event, Machine, StopId};
pub use memory::Address;

use crate::ir::Module;
use crate::source::Span;

/// How a program that ran to its end came out.
#[derive(Debug)]
pub struct Exit {
    pub status: u8,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Why a run could not go on.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("undefined behaviour: {0}")]
    Undefined(String),
    #[error(
        "{0} depends on an address or on the C library's choice, which the source does not fix"
    )]
    Unpredictable(&'static str),
    #[error("the interpreter does not know {0}")]
    Unsupported(String),
    #[error("the program runs past the step limit")]
    StepLimit,
    #[error("the program needs more than the limit of {} MiB", memory::LIMIT >> 20)]
    MemoryLimit,
    #[error("the program aborts")]
    Abort,
    #[error("{0}")]
    Link(String),
}

impl Fault {
    fn unsupported(what: impl Into<String>) -> Self {
        Fault::Unsupported(what.into())
    }

    fn undefined(what: impl Into<String>) -> Self {
        Fault::Undefined(what.into())
    }
}

/// A [`Fault`], and the source that was running.
#[derive(Debug)]
pub struct Halt {
    pub fault: Fault,
    pub span: Option<Span>,
}

/// Runs `main` with no arguments and an empty standard input, for at most `step_limit` operations.
pub fn run<'a>(
    modules: &'a [Module],
    step_limit: u64,
    mut observe: impl FnMut(&Machine<'a>, Event) -> Result<(), Fault>,
) -> Result<Exit, Halt> {
    let mut machine = Machine::new(modules).map_err(|fault| Halt { fault, span: None })?;
    for _ in 0..step_limit {
        match machine.step(&mut observe) {
            Ok(None) => {}
            Ok(Some(status)) => return Ok(machine.into_exit(status)),
            Err(fault) => return Err(Halt { fault, span: machine.span() }),
        }
    }
    Err(Halt { fault: Fault::StepLimit, span: machine.span() })
}
