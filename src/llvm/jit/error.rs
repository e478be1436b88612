//! Why something could not be loaded into this process.

use std::io;
use std::path::PathBuf;

use crate::llvm::ffi::orc::{LoaderError, OrcError};

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot make a stack: {0}")]
    NoStack(io::Error),
    #[error("cannot find the library `{0}`: name its folder with -L")]
    NoLibrary(String),
    #[error("cannot read {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    /// `name` is a file's, or a member's of an archive.
    #[error("cannot load {name}: {flaw}")]
    Flawed { name: String, flaw: Flaw },
    #[error("cannot link in memory: {}{}", .0, advice(.0))]
    Link(#[from] OrcError),
    #[error(transparent)]
    SystemLibrary(#[from] LoaderError),
}

/// What is wrong with one input.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("it is not an object, a library or a linker script")]
    UnknownKind,
    #[error("linker scripts name one another without end")]
    EndlessScripts,
    #[error("it has no index; run `ranlib` on it")]
    NoIndex,
    #[error("it is not an object file for this machine")]
    OtherMachine,
    #[error("`{0}` is thread-local; put it in a shared library, or build an executable")]
    ThreadLocal(String),
    #[error("it has too many sections")]
    TooManySections,
    #[error(transparent)]
    Malformed(#[from] object::Error),
    #[error(transparent)]
    MissingMember(#[from] io::Error),
    #[error(transparent)]
    Refused(#[from] LoaderError),
}

impl Flaw {
    pub fn of(self, name: impl ToString) -> LoadError {
        LoadError::Flawed { name: name.to_string(), flaw: self }
    }
}

fn advice(error: &OrcError) -> &'static str {
    if error.is_out_of_range() { "\nCompile objects for the JIT with -fPIC." } else { "" }
}
