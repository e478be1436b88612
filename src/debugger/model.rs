//! What a debugger sees. `python/driver.py` makes the JSON that these are read from.

use std::path::PathBuf;

use serde::Deserialize;

use super::{BreakpointId, Value};

/// The program is no longer running.
#[derive(Clone, Debug, Deserialize)]
pub struct Stop {
    pub reason: Reason,
    /// The innermost frame, unless the program has ended.
    pub frame: Option<Frame>,
    /// The value that the debugger shows after `finish`.
    pub returned: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// These breakpoints or watchpoints fired.
    Breakpoints(Vec<BreakpointId>),
    /// A `step`, `next` or `finish` is complete.
    Stepped,
    /// The program got the signal of this name, and can still be examined.
    Signal(String),
    Exited(i32),
    /// A signal ended the program.
    Killed,
}

/// One call, inlined or not.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Frame {
    /// The name without parameter types.
    pub function: Option<String>,
    /// Where the debugger looks for the source.
    pub file: Option<PathBuf>,
    pub line: Option<u32>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Variable {
    pub name: String,
    pub value: Value,
    /// An inner variable has the same name.
    pub shadowed: bool,
}

/// Where a debugger put a breakpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Placement {
    Exact,
    /// On a later line, since the line has no code.
    Moved,
    Nowhere,
}

/// What became of a counter.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Hits {
    pub placement: Placement,
    pub count: u64,
}
