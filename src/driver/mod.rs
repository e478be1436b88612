//! The pipeline: from files and options to IR, objects and executables.

pub mod assemble;
pub mod build;
pub mod checks;
pub mod dependencies;
pub mod emit;
pub mod externs;
pub mod flags;
mod generate;
pub mod invocation;
#[cfg(feature = "llvm")]
pub mod jit;
mod limits;
pub mod link;
pub mod link_options;
pub mod output;
pub mod phases;
mod program;
pub mod recipe;
mod requirements;
pub mod system_compiler;
mod wild;

use std::path::PathBuf;

pub use generate::needs_llvm;
pub use program::{Exports, Program, read_source};
pub use recipe::{Recipe, SourceInput};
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
    #[error("internal error in the front end: {0}")]
    InvalidIr(#[from] crate::ir::Invalid),
    /// The options do not go together.
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    CodeGeneration(#[from] crate::backend::Error),
    #[cfg(feature = "llvm")]
    #[error(transparent)]
    Load(#[from] crate::llvm::jit::LoadError),
}
