//! What both back ends share. Nothing here calls LLVM or writes an instruction.
//!
//! A module is split into units (`partition`). A back end makes an object of each, on one of the
//! `workers`, and `merge` joins the objects again. `locations` decides the line of each operation,
//! and `describe` all else that a debugger is told.

pub mod describe;
mod job;
pub mod lifetimes;
pub mod locations;
pub mod merge;
pub mod names;
pub mod partition;
pub mod prompt;
pub mod storage;
pub mod workers;

pub use job::{DebugOptions, Job, Options};

use crate::source::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Backend {
    /// Every level and target
    #[cfg_attr(feature = "llvm", default)]
    Llvm,
    /// The fastest builds, at -O0 for x86-64
    #[cfg_attr(not(feature = "llvm"), default)]
    Direct,
}

impl Backend {
    /// Whether this kaleidoc was built with LLVM.
    pub const HAS_LLVM: bool = cfg!(feature = "llvm");

    /// As `--backend` spells it.
    pub fn name(self) -> &'static str {
        ["llvm", "direct"][self as usize]
    }
}

/// The forms of a whole program that only LLVM writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Assembly,
    LlvmIr,
    Bitcode,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A failure inside a back end or in what it wrote. It is our fault, never the program's.
    #[error("internal error in code generation: {0}")]
    Internal(String),
    /// The options, or the program as a whole, ask for what the target cannot do.
    #[error("{0}")]
    Unsupported(String),
    /// A mistake in the program that only code generation can find, with its diagnostic's code.
    #[error("{message}")]
    Rejected { code: &'static str, span: Span, message: String },
}

impl Error {
    pub fn internal(cause: impl ToString) -> Self {
        Error::Internal(cause.to_string())
    }
}
