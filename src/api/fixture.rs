//! `kaleidoc test --cc`, as a function.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use rayon::prelude::*;

use super::{Error, Level, Report};
use crate::debugger::build::Template;
use crate::debugger::{self, Kind};
use crate::fixture::{self, DiscoveryError, Runner, Toolchain};
use crate::report::Status;

/// A debugger. `KALEIDOC_GDB` and `KALEIDOC_LLDB` name the programs, if those on `PATH` will not do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Debugger {
    /// GNU's.
    Gdb,
    /// LLVM's.
    Lldb,
}

/// The options of `kaleidoc test`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FixtureOptions {
    /// The compiler and its arguments. `SOURCES -o PROGRAM` is appended, unless `{source}` and
    /// `{output}` say where they go. `{level}` stands for what follows `-O`.
    pub compiler: Vec<OsString>,
    /// Both, if there are none.
    pub debuggers: Vec<Debugger>,
    /// What `{level}` stands for, in turn. If there are none: those that a fixture names, or else 0.
    pub levels: Vec<Level>,
    /// For each build and each debugger session. It starts as a minute.
    pub time_limit: Duration,
    /// Whether to write what the debuggers agree on into the fixture, as `--bless` does.
    pub bless: bool,
}

impl FixtureOptions {
    /// The defaults, with this as the [`compiler`](Self::compiler).
    pub fn new(compiler: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self {
            compiler: compiler.into_iter().map(Into::into).collect(),
            debuggers: Vec::new(),
            levels: Vec::new(),
            time_limit: Duration::from_secs(60),
            bless: false,
        }
    }
}

/// Builds a fixture, or each one under a folder, and plays its script in the debuggers.
///
/// If the calling process is killed, the debuggers die with it and temporary folders remain.
///
/// ```
/// use kaleidoc::{FixtureOptions, run_fixture};
///
/// let folder = tempfile::tempdir()?;
/// let fixture = folder.path().join("twice.c");
/// std::fs::write(&fixture, "
///     int twice(int x) {
///         return 2 * x;
///     }
///     int main(void) { return twice(21); }
///     //> break twice
///     //> run => twice
///     //> args => x = 21
/// ")?;
/// let report = run_fixture(&fixture, &FixtureOptions::new(["cc", "-g"]))?;
/// assert!(report.passed(), "{report}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// [`Error::Options`], [`Error::Read`], [`Error::NoFixtures`], [`Error::Debugger`], and
/// [`Error::Incomplete`] if the compiler or a debugger cannot be run.
pub fn run_fixture(path: impl AsRef<Path>, options: &FixtureOptions) -> Result<Report, Error> {
    let path = path.as_ref();
    let runner = runner(options)?;
    let fixtures = fixture::discover(&[path.to_owned()]).map_err(|error| match error {
        DiscoveryError::Unreadable(path, cause) => Error::Read { path, cause },
        DiscoveryError::NoFixtures(path) => Error::NoFixtures(path),
    })?;
    let suites: Vec<_> = fixtures.par_iter().with_max_len(1).map(|it| runner.run(it)).collect();
    if suites.iter().flat_map(|suite| &suite.cases).all(|case| case.status == Status::NotChecked) {
        return Err(Error::NoFixtures(path.to_owned()));
    }
    Report::of(crate::report::Report { command: "test", suites })
}

fn runner(options: &FixtureOptions) -> Result<Runner, Error> {
    if options.compiler.is_empty() {
        return Err(Error::Options("the compiler's command is empty".into()));
    }
    if options.time_limit.is_zero() {
        return Err(Error::Options("the time limit is zero".into()));
    }
    let toolchain = Toolchain::Other(Template::new(&options.compiler));
    if !toolchain.takes_level() && !options.levels.is_empty() {
        return Err(Error::Options("levels need {level} in the compiler's command".into()));
    }
    let kind = |debugger: &Debugger| match debugger {
        Debugger::Gdb => Kind::Gdb,
        Debugger::Lldb => Kind::Lldb,
    };
    let kinds: Vec<_> = options.debuggers.iter().map(kind).collect();
    let debuggers = debugger::Debugger::find_all(&kinds);
    Ok(Runner {
        toolchain,
        debuggers: debuggers.map_err(|error| Error::Debugger(error.to_string()))?,
        levels: options.levels.iter().map(|level| level.inner()).collect(),
        time_limit: options.time_limit,
        bless: options.bless,
    })
}
