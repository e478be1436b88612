//! Traces a whole run of a program: every stop, with every frame and every visible variable.
//!
//! The loop runs inside the debugger (`python/tracer.py`), and one debugger serves many programs,
//! because starting it costs more than tracing a short one.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Debugger, Frame, Launch, Reason, Result, Session, Value};

/// How many frames of a stop are read, from the innermost.
pub const MAX_FRAMES: usize = 100;
/// How many elements of an array are read, in each dimension.
pub const MAX_ELEMENTS: u64 = 16;

/// A debugger's memory grows with each program that it loads.
const RUNS_PER_SESSION: u32 = 200;

const SCRIPTS: [(&str, &str); 3] = [
    ("tracer", include_str!("python/tracer.py")),
    ("gdb_tracer", include_str!("python/gdb_tracer.py")),
    ("lldb_tracer", include_str!("python/lldb_tracer.py")),
];

/// How the debugger gets from one stop to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Break on the entry point, then `step` to the end
    Step,
    /// Set a breakpoint on every line, and `continue` to the end
    Breakpoints,
}

impl Mode {
    pub const ALL: [Self; 2] = [Self::Step, Self::Breakpoints];

    pub fn name(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Breakpoints => "breakpoints",
        }
    }
}

/// What to trace.
#[derive(Debug, Serialize)]
pub struct Plan {
    /// The function in which stepping starts.
    pub entry: String,
    /// The lines that get a breakpoint, by file.
    pub lines: Vec<(String, Vec<u32>)>,
    /// The globals to look up from the innermost frame.
    pub globals: Vec<String>,
    /// The trace is cut off after this many stops.
    pub max_stops: usize,
}

#[derive(Debug)]
pub struct Trace {
    pub stops: Vec<Sighting>,
    /// Why there are no more; `None` if the trace was cut off.
    pub end: Option<Reason>,
}

/// All that the debugger shows at one stop.
#[derive(Debug, Deserialize)]
pub struct Sighting {
    /// Innermost first; never empty.
    pub frames: Vec<SeenFrame>,
    pub globals: Vec<SeenVariable>,
    /// The breakpoints that fired, as they were asked for: an index into [`Plan::lines`], and a line.
    pub fired: Vec<(usize, u32)>,
}

#[derive(Debug, Deserialize)]
pub struct SeenFrame {
    pub place: Frame,
    /// What each name means to the debugger. Hidden variables are left out.
    pub variables: Vec<SeenVariable>,
}

#[derive(Debug, Deserialize)]
pub struct SeenVariable {
    pub name: String,
    pub value: Value,
    /// Where it lies, if in memory.
    pub address: Option<u64>,
    /// What it points at, if it is a pointer.
    pub pointee: Option<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Item {
    Stop(Sighting),
    End(Reason),
}

/// A debugger that traces one program after another. It starts when it is first needed.
pub struct Tracer<'a> {
    pub debugger: &'a Debugger,
    /// For each trace.
    time_limit: Duration,
    session: Option<Session>,
    runs: u32,
}

impl<'a> Tracer<'a> {
    pub fn new(debugger: &'a Debugger, time_limit: Duration) -> Self {
        Self { debugger, time_limit, session: None, runs: 0 }
    }

    /// Runs `program` to its end, calling `on_stop` with the number of stops so far.
    pub fn trace(
        &mut self,
        program: &Path,
        plan: &Plan,
        mode: Mode,
        mut on_stop: impl FnMut(usize),
    ) -> Result<Trace> {
        self.runs += 1;
        // After an error the session is dropped, since it may be in any state.
        let fresh_enough = |_: &Session| !self.runs.is_multiple_of(RUNS_PER_SESSION);
        let mut session = match self.session.take().filter(fresh_enough) {
            Some(session) => session,
            None => self.start(program.to_owned())?,
        };
        session.restart_clock();
        let request = json!({
            "program": std::path::absolute(program)?.to_string_lossy(),
            "plan": plan,
            "mode": mode,
            "max_frames": MAX_FRAMES,
            "max_elements": MAX_ELEMENTS,
        });
        let mut trace = Trace { stops: Vec::new(), end: None };
        session.stream("tracer.trace", request, |item| match item {
            Item::Stop(sighting) => {
                trace.stops.push(sighting);
                on_stop(trace.stops.len());
            }
            Item::End(reason) => trace.end = Some(reason),
        })?;
        session.take_output();
        self.session = Some(session);
        Ok(trace)
    }

    fn start(&self, program: PathBuf) -> Result<Session> {
        let launch =
            Launch { program, arguments: Vec::new(), jit: false, time_limit: self.time_limit };
        let mut session = Session::start(self.debugger, &launch)?;
        for (module, source) in SCRIPTS {
            session.add_module(module, source)?;
        }
        Ok(session)
    }
}
