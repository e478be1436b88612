//! The pipeline: from files and options to IR, objects and executables.

#[cfg(feature = "llvm")]
pub mod build;
#[cfg(feature = "llvm")]
pub mod dependencies;
#[cfg(feature = "llvm")]
pub mod emit;
#[cfg(feature = "llvm")]
pub mod externs;
#[cfg(feature = "llvm")]
pub mod jit;
#[cfg(feature = "llvm")]
pub mod link;
#[cfg(feature = "llvm")]
pub mod output;
pub mod phases;
mod program;
mod recipe;
mod requirements;

use std::path::PathBuf;

pub use program::{Exports, Program, read_source};
pub use recipe::{Recipe, SourceInput, is_for_linker};
pub use requirements::requirements;

/// Why a job could not be done. Mistakes in the program are diagnostics instead.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, std::io::Error),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, std::io::Error),
    #[error("{} is an input, so it cannot also be the output", .0.display())]
    OutputIsInput(PathBuf),
    #[error(
        "cannot run the linker `{}`: {}\n\
         Install a C toolchain (on Debian: apt install gcc libc6-dev), name one with --linker, or \
         stop at an object file with -c.",
        .0.display(), .1
    )]
    NoLinker(PathBuf, std::io::Error),
    /// The options do not go together.
    #[error("{0}")]
    Usage(String),
    #[cfg(feature = "llvm")]
    #[error(transparent)]
    CodeGeneration(#[from] crate::llvm::Error),
}
