//! What a session can be asked. Each request is a method of `Driver` in `python/driver.py`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Frame, Hits, Result, Session, Stop, Value, Variable};

/// Names a breakpoint or a watchpoint of one session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BreakpointId(u32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    Line(PathBuf, u32),
    Function(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Motion {
    /// Starts the program, from the beginning if it has run before.
    Run,
    Continue,
    Step,
    Next,
    Finish,
}

impl Session {
    /// Sets a breakpoint, which stays pending until there is code for it.
    pub fn set_breakpoint(&mut self, at: &Location, when: Option<&str>) -> Result<BreakpointId> {
        self.call("set_breakpoint", json!({ "location": at.to_json(), "condition": when }))
    }

    /// Sets a breakpoint that counts its hits and never stops the program.
    pub fn set_counter(&mut self, at: &Location) -> Result<BreakpointId> {
        self.call("set_counter", json!({ "location": at.to_json() }))
    }

    /// Stops the program when the value of `expression`, taken in `frame`, changes.
    pub fn watch(&mut self, expression: &str, frame: usize) -> Result<BreakpointId> {
        self.call("watch", json!({ "expression": expression, "frame": frame }))
    }

    pub fn hits(&mut self, breakpoint: BreakpointId) -> Result<Hits> {
        self.call("hits", json!({ "number": breakpoint }))
    }

    /// Deletes every breakpoint and watchpoint.
    pub fn delete_all(&mut self) -> Result<()> {
        self.call("delete_all", json!({}))
    }

    /// Moves the program. A `step` or `next` that returns into the middle of a statement goes on
    /// to the next stop point, under lldb as under gdb.
    pub fn resume(&mut self, motion: Motion) -> Result<Stop> {
        if motion == Motion::Run {
            self.take_output();
        }
        self.call("advance", json!({ "motion": motion }))
    }

    /// Fails unless the program is running and has this frame.
    pub fn require_frame(&mut self, frame: usize) -> Result<()> {
        self.call("require_frame", json!({ "frame": frame }))
    }

    /// The innermost `limit` frames, innermost first.
    pub fn backtrace(&mut self, limit: usize) -> Result<Vec<Frame>> {
        self.call("backtrace", json!({ "limit": limit }))
    }

    /// The parameters and locals in scope in `frame`, outermost scope first. Frame 0 is the
    /// innermost.
    pub fn variables(&mut self, frame: usize) -> Result<Vec<Variable>> {
        self.call("variables", json!({ "frame": frame }))
    }

    /// Evaluates `expression` as if typed at the prompt. It may call functions and assign.
    pub fn evaluate(&mut self, expression: &str, frame: usize) -> Result<Value> {
        self.call("evaluate", json!({ "expression": expression, "frame": frame }))
    }
}

impl Location {
    fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Line(file, line) => json!({ "file": file.to_string_lossy(), "line": line }),
            Self::Function(name) => json!({ "function": name }),
        }
    }
}
