//! `kaleidoc test`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use rayon::prelude::*;

use super::report_options::ReportOptions;
use super::terminal;
use crate::backend::Backend;
use crate::debugger::build::Template;
use crate::debugger::{Debugger, Kind};
use crate::driver::needs_llvm;
use crate::fixture::{self, Fixture, Kaleidoc, Level, Runner, Toolchain};
use crate::report::{Report, Status, Suite, printable};
use crate::support::write_atomically;

const EXAMPLE: &str = "\
A fixture labels its lines, and holds its script, in comments (`#` or `//`):

  def twice(x)
    x * 2;      # @double
  twice(21);    # @call

  #> break @double
  #> run => @double
  #> locals => x = 21
  #> backtrace => twice @double < @call
  #> finish => returning 42
  #> continue => exit 0
  #> hits @double => 1

The other directives are step, next, print, type, args, set, watch, frame, delete, output, never,
argv, stdin, command and xfail, and for the build only, flags, with and include.

KALEIDOC_GDB and KALEIDOC_LLDB name the debuggers, if those on PATH will not do.";

/// Run debugger fixtures under gdb and lldb
#[derive(clap::Args)]
#[command(after_long_help = EXAMPLE)]
pub struct Arguments {
    /// Fixtures, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Use this debugger [default: both]
    #[arg(long = "debugger", value_name = "NAME", value_delimiter = ',')]
    debuggers: Vec<Kind>,
    /// Build at this optimisation level; may be repeated [default: 0, or those a fixture names]
    #[arg(short = 'O', value_name = "LEVEL", value_delimiter = ',')]
    levels: Vec<Level>,
    /// Build with another compiler, such as 'gcc -g'
    ///
    /// `FILES -o PROGRAM` is appended, unless {source} and {output} say where they go. {level}
    /// stands for the level given to -O.
    #[arg(long, value_name = "COMMAND")]
    cc: Option<Template>,
    /// Debug `kaleidoc run -g FIXTURE` instead of an executable
    #[arg(long, conflicts_with = "cc")]
    jit: bool,
    /// Replace each wrong or missing expectation with what the debuggers agree on
    #[arg(long)]
    bless: bool,
    /// Build with this back end; `direct` implies -O0
    #[arg(long, value_name = "NAME", conflicts_with = "cc")]
    backend: Option<Backend>,
    /// Run this many jobs at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The time limit for each build and each debugger session
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Keep the transcripts of failed sessions here [default: a new temporary folder]
    #[arg(long, value_name = "DIR")]
    transcripts: Option<PathBuf>,
    #[command(flatten)]
    report: ReportOptions,
}

pub(super) fn run(arguments: Arguments) -> super::Result {
    let runner = runner(&arguments)?;
    let fixtures = fixture::discover(&arguments.paths)?;
    let threads = arguments.jobs.map_or(0, NonZeroUsize::get);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let mut suites = pool.install(|| run_all(&runner, &fixtures));
    let kept = keep_transcripts(&mut suites, arguments.transcripts);
    let report = Report { command: "test", suites };
    arguments.report.protect(report.suites.iter().map(|suite| suite.name.as_ref()))?;
    let mut cases = report.suites.iter().flat_map(|suite| &suite.cases);
    let trouble = match kept {
        Err(error) => Some(format!("cannot keep the transcripts: {error}")),
        Ok(()) => cases
            .all(|case| case.status == Status::NotChecked)
            .then(|| "nothing was checked: every fixture is for other settings".to_owned()),
    };
    arguments.report.deliver_with(&report, trouble)
}

fn runner(arguments: &Arguments) -> super::Result<Runner> {
    let backend = arguments.backend.unwrap_or_default();
    let flags = vec![format!("--backend={}", backend.name()).into()];
    let kaleidoc = Kaleidoc { program: std::env::current_exe()?, flags };
    let toolchain = match &arguments.cc {
        Some(command) => Toolchain::Other(command.clone()),
        None if arguments.jit && !Backend::HAS_LLVM => return Err(needs_llvm("--jit").into()),
        None if arguments.jit => Toolchain::Jit(kaleidoc),
        None => Toolchain::Kaleidoc(kaleidoc),
    };
    if !toolchain.takes_level() && !arguments.levels.is_empty() {
        return Err("-O needs {level} in the command, as in --cc 'gcc -g -O{level}'".into());
    }
    let mut levels = arguments.levels.clone();
    if levels.is_empty() && arguments.cc.is_none() && backend == Backend::Direct {
        levels.push(Level::O0);
    }
    levels.sort();
    levels.dedup();
    Ok(Runner {
        toolchain,
        debuggers: Debugger::find_all(&arguments.debuggers)?,
        levels,
        time_limit: Duration::from_secs(arguments.timeout.into()),
        bless: arguments.bless,
    })
}

fn run_all(runner: &Runner, fixtures: &[Fixture]) -> Vec<Suite> {
    let progress = terminal::progress_bar(fixtures.len());
    let run = |fixture| {
        let suite = runner.run(fixture);
        progress.set_message(printable(&suite.name));
        progress.inc(1);
        suite
    };
    let suites = fixtures.par_iter().with_max_len(1).map(run).collect();
    progress.finish_and_clear();
    suites
}

/// Writes each transcript to a file, and says where in its suite.
fn keep_transcripts(suites: &mut [Suite], mut folder: Option<PathBuf>) -> std::io::Result<()> {
    for (index, suite) in suites.iter_mut().enumerate() {
        for case in &suite.cases {
            let Some(transcript) = &case.transcript else { continue };
            let folder = match &folder {
                Some(folder) => folder,
                None => folder.insert(tempfile::TempDir::with_prefix("kaleidoc-test-")?.keep()),
            };
            std::fs::create_dir_all(folder)?;
            // The number keeps apart fixtures of one name in different folders.
            let name = suite.name.rsplit('/').next().unwrap_or_default();
            let path = folder.join(format!(
                "{}-{name}-{}.log",
                index + 1,
                case.name.replace(" -", "-").replace(' ', "-")
            ));
            write_atomically(&path, transcript.as_bytes(), 0o666)?;
            let path = printable(&path.display().to_string());
            suite.appendix += &format!("transcript of {}: {path}\n", case.name);
        }
    }
    Ok(())
}
