//! The library: what `verify`, `test` and `-c` do, for a caller in Rust.
//!
//! These types are released, and the ones behind them are not, so none is shared.

mod compile;
mod fixture;
mod report;
mod verify;

use std::path::PathBuf;

pub use compile::{CompileOptions, Language, Object, compile};
pub use fixture::{Debugger, FixtureOptions, run_fixture};
pub use report::{Case, Finding, Location, Report, Severity, Status};
pub use verify::{VerifyOptions, verify_bytes, verify_file};

/// An optimisation level, as after `-O`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// No optimisation.
    #[default]
    O0,
    /// Optimisation that keeps debugging exact.
    Og,
    /// Some optimisation.
    O1,
    /// The usual optimisation.
    O2,
    /// The most optimisation.
    O3,
}

impl Level {
    fn inner(self) -> crate::fixture::Level {
        use crate::fixture::Level::*;
        [O0, Og, O1, O2, O3][self as usize]
    }
}

/// Why a job could not be done. What a check finds is in its [`Report`] instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// What was to be read.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// No rule or tier has this id.
    #[error("there is no rule `{0}`")]
    UnknownRule(String),
    /// An option has a value that cannot be used. The text says which.
    #[error("{0}")]
    Options(String),
    /// A debugger is not installed, or is too old. The text says how to mend that.
    #[error("{0}")]
    Debugger(String),
    /// Part of the job could not be done, as when a file is not ELF, a compiler is missing or a
    /// debugger crashes. Such cases have [`Status::CouldNotRun`], and say why.
    #[error("{0}")]
    Incomplete(Report),
    /// No fixture was found that is for the chosen settings.
    #[error("no fixture in {} is for these settings", .0.display())]
    NoFixtures(PathBuf),
    /// The source has errors. These are they, with its warnings.
    #[error("{}", .0.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n"))]
    Source(Vec<Finding>),
    /// The compiler failed on a source that has no error.
    #[error("{0}")]
    Compiler(String),
}
