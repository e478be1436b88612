//! Samples a run that is too long to trace: the first hits of some breakpoints, or a stretch of
//! stepping.
//!
//! Values arrive as the words that the debugger reads, with the layout that it gives their type.
//! That is much quicker than asking for each member, and keeps the bits of unions and bit-fields.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::session::VARIABLES_CHANGED;
use super::{Debugger, Error, Frame, Launch, Result, Session};

const SCRIPTS: [(&str, &str); 4] = [
    ("sampler", include_str!("python/sampler.py")),
    ("layouts", include_str!("python/layouts.py")),
    ("gdb_sampler", include_str!("python/gdb_sampler.py")),
    ("lldb_sampler", include_str!("python/lldb_sampler.py")),
];

/// How one run starts. Addresses are those in the executable's file.
#[derive(Serialize)]
pub struct Start<'a> {
    pub entry: u64,
    /// Written over `argv[0]`, so it must be as long as the program's path.
    pub name: &'a Path,
    pub folder: &'a Path,
    pub input: &'a Path,
    /// The variables to set, or to unset.
    pub environment: Vec<(String, Option<String>)>,
    pub paint: Option<Paint<'a>>,
}

/// How each new stack frame is filled, so that what is still unset can be seen.
#[derive(Serialize)]
pub struct Paint<'a> {
    pub byte: u8,
    /// The 16 bytes that the program copies into its frames.
    pub pot: u64,
    /// The functions that cannot do so, by address.
    pub bare: &'a [BareFunction],
}

/// A function whose frame only the debugger can paint, which it does for a few calls.
#[derive(Serialize)]
pub struct BareFunction {
    pub start: u64,
    pub end: u64,
    pub frame_size: u32,
}

/// What to sample.
#[derive(Default, Serialize)]
pub struct Plan {
    pub targets: Vec<Target>,
    /// How often each target stops the program.
    pub hits: usize,
    /// If not 0, the one target's last hit starts a stretch of this many steps, and only those are
    /// recorded.
    pub steps: usize,
    /// Whether a stop's frames and variables are read.
    pub looks: bool,
    /// The starts of the functions whose frames matter most.
    pub functions: Vec<u64>,
    /// Otherwise the program is killed once there is nothing left to record.
    pub runs_to_the_end: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Target {
    Line { file: String, line: u32 },
    Function { function: &'static str },
    Address { address: u64 },
}

/// What one run showed.
pub struct Sample {
    /// The stops for each target, in order.
    pub stops: Vec<Vec<Arc<Snapshot>>>,
    /// The stretch of stepping could have gone on.
    pub is_cut_off: bool,
    /// `None` if the program was killed once there was nothing left to record.
    pub end: Option<End>,
}

pub enum End {
    Exited(i32),
    /// `stop` is what the debugger showed when the signal came, if that was for a fault.
    Killed {
        signal: String,
        stop: Option<Arc<Snapshot>>,
    },
}

/// What the debugger shows at one stop.
#[derive(Deserialize)]
pub struct Snapshot {
    /// The innermost few that have debug information, innermost first.
    pub frames: Vec<SampledFrame>,
    /// Those named near the line.
    pub globals: Vec<SampledVariable>,
    #[serde(skip)]
    pub map: Arc<MemoryMap>,
    /// The byte that frames were filled with.
    #[serde(skip)]
    pub paint: Option<u8>,
}

#[derive(Deserialize)]
pub struct SampledFrame {
    pub place: Frame,
    /// `None` if they were not read. Hidden variables are left out.
    pub variables: Option<Vec<SampledVariable>>,
    #[serde(default)]
    pub is_painted: bool,
}

#[derive(Deserialize)]
pub struct SampledVariable {
    pub name: String,
    /// Where it is declared; 0 for a parameter.
    pub line: u32,
    /// Where it lies, if in memory.
    pub address: Option<u64>,
    #[serde(default)]
    pub has_variable_length: bool,
    /// `None` if the debugger has no value for it.
    words: Option<Vec<u64>>,
    /// The scalars that it has no value for.
    #[serde(default)]
    missing: Vec<usize>,
    #[serde(rename = "layout")]
    layout_number: usize,
    #[serde(skip)]
    pub layout: Arc<Layout>,
}

#[derive(Default, Deserialize)]
pub struct Layout {
    /// In bytes.
    pub size: u64,
    /// Every member of a struct or union and the first elements of an array, up to a limit.
    pub scalars: Vec<Scalar>,
}

#[derive(Deserialize)]
pub struct Scalar {
    /// What follows the variable's name, such as `.items[2]`.
    pub path: String,
    pub kind: ScalarKind,
    word: usize,
    pub shift: u32,
    pub bits: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScalarKind {
    Signed,
    Unsigned,
    Float,
    Pointer,
}

/// What the process has in its address space.
#[derive(Default, Deserialize)]
pub struct MemoryMap {
    /// What the loader added to the executable's addresses.
    pub bias: u64,
    pub regions: Vec<Region>,
}

#[derive(Deserialize)]
pub struct Region {
    #[serde(flatten)]
    pub addresses: Range<u64>,
    /// A file's path, a name such as `[heap]`, or nothing.
    pub name: String,
}

impl SampledVariable {
    /// The word that holds the scalar with this index, if the debugger has a value for that.
    pub fn word(&self, scalar: usize) -> Option<u64> {
        let words = self.words.as_ref().filter(|_| !self.missing.contains(&scalar))?;
        words.get(self.layout.scalars[scalar].word).copied()
    }

    pub fn is_available(&self) -> bool {
        self.words.is_some()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Item {
    Layout(Layout),
    Map(MemoryMap),
    Stop { targets: Vec<usize>, stop: Snapshot },
    Cut,
    Exited(i32),
    Killed { signal: String, stop: Option<Snapshot> },
}

/// A debugger that runs one program again and again.
pub struct Sampler<'a> {
    debugger: &'a Debugger,
    /// Its time limit is for each run.
    launch: Launch,
    session: Option<Session>,
}

impl<'a> Sampler<'a> {
    pub fn new(debugger: &'a Debugger, launch: Launch) -> Self {
        Self { debugger, launch, session: None }
    }

    pub fn sample(&mut self, start: &Start, plan: &Plan) -> Result<Sample> {
        // After an error the session is dropped, since it may be in any state.
        let mut session = match self.session.take() {
            Some(session) => session,
            None => self.open()?,
        };
        session.restart_clock();
        let mut request = json!({ "start": serde_json::to_value(start).map_err(not_unicode)? });
        request["plan"] = json!(plan);
        let environment = request["start"]["environment"].as_array_mut().expect("it is a list");
        environment.extend(VARIABLES_CHANGED.map(|name| json!([name, std::env::var(name).ok()])));
        let stops = plan.targets.iter().map(|_| Vec::new()).collect();
        let sample = Sample { stops, is_cut_off: false, end: None };
        let paint = start.paint.as_ref().map(|paint| paint.byte);
        let mut reader = Reader { paint, layouts: Vec::new(), map: Arc::default(), sample };
        session.stream("sampler.sample", request, |item| reader.take(item))?;
        self.session = Some(session);
        Ok(reader.sample)
    }

    fn open(&self) -> Result<Session> {
        let mut session = Session::start(self.debugger, &self.launch)?;
        for (module, source) in SCRIPTS {
            session.add_module(module, source)?;
        }
        Ok(session)
    }
}

fn not_unicode(_: serde_json::Error) -> Error {
    Error::Refused("the path of the working folder is not UTF-8".to_owned())
}

struct Reader {
    paint: Option<u8>,
    layouts: Vec<Arc<Layout>>,
    map: Arc<MemoryMap>,
    sample: Sample,
}

impl Reader {
    fn take(&mut self, item: Item) {
        match item {
            Item::Layout(layout) => self.layouts.push(layout.into()),
            Item::Map(map) => self.map = map.into(),
            Item::Stop { targets, stop } => {
                let stop = self.complete(stop);
                targets.into_iter().for_each(|target| self.sample.stops[target].push(stop.clone()));
            }
            Item::Cut => self.sample.is_cut_off = true,
            Item::Exited(status) => self.sample.end = Some(End::Exited(status)),
            Item::Killed { signal, stop } => {
                let stop = stop.map(|stop| self.complete(stop));
                self.sample.end = Some(End::Killed { signal, stop });
            }
        }
    }

    /// Gives a stop the layouts and the map that came before it.
    fn complete(&self, mut stop: Snapshot) -> Arc<Snapshot> {
        let locals = stop.frames.iter_mut().flat_map(|frame| frame.variables.iter_mut().flatten());
        for variable in locals.chain(&mut stop.globals) {
            variable.layout = self.layouts[variable.layout_number].clone();
        }
        Arc::new(Snapshot { map: self.map.clone(), paint: self.paint, ..stop })
    }
}
