//! What a source requires of its debug information, as plain data.

use std::path::{Path, PathBuf};

/// Reads a file by the name that the compiler knew it by.
pub type ReadSource<'a> = &'a (dyn Fn(&Path) -> std::io::Result<Vec<u8>> + Sync);

/// Given a unit's `DW_AT_producer`, says what its source requires, or why that cannot be told.
pub type FindRequirements = fn(&str, ReadSource) -> Result<Requirements, NotRecompiled>;

#[derive(Debug, thiserror::Error)]
pub enum NotRecompiled {
    #[error("its options are not understood")]
    UnknownOptions,
    #[error(transparent)]
    Unread(Box<dyn std::error::Error + Send + Sync>),
    #[error("{}:{line}: {message}", .path.display())]
    Mistake { path: PathBuf, line: u32, message: String },
}

#[derive(Debug, Default)]
pub struct Requirements {
    /// As the compiler named them. [`Place::file`] indexes this.
    pub files: Vec<PathBuf>,
    pub functions: Vec<Function>,
    /// Variables that live as long as the program, local ones included.
    pub statics: Vec<Declaration>,
    /// False for line tables only.
    pub has_variables: bool,
    /// Whether code may have been removed, and with it rows, locations and private functions.
    pub is_optimised: bool,
}

/// Lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: usize,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    pub place: Place,
}

#[derive(Debug)]
pub struct Function {
    pub declaration: Declaration,
    pub is_exported: bool,
    /// For each scope, its parent, which comes before it. The first is the whole function.
    pub scopes: Vec<Option<usize>>,
    pub variables: Vec<Variable>,
    /// Its `static` locals, which may be described as locals that point to the real thing.
    pub statics: Vec<Declaration>,
    /// Those that can be reached.
    pub stops: Vec<Stop>,
    /// The lines that its name and code span; `None` if they lie in several files.
    pub lines: Option<std::ops::RangeInclusive<u32>>,
}

#[derive(Debug)]
pub struct Variable {
    pub declaration: Declaration,
    pub scope: usize,
    pub is_parameter: bool,
    /// `None` for a variable-length array.
    pub shape: Option<Shape>,
}

/// What a debugger must know of a type to read a value at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub bytes: u64,
    pub is_float: bool,
}

#[derive(Debug)]
pub struct Stop {
    pub place: Place,
    pub scope: usize,
}
