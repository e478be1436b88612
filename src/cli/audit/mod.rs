//! `kaleidoc audit`.

mod native;

use std::ffi::{OsStr, OsString};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use clap::ValueEnum;
use indicatif::ProgressBar;

use super::report_options::ReportOptions;
use crate::audit::{Auditor, Extent, Standard, Subject};
use crate::debugger::build::Template;
use crate::debugger::trace::{Mode, Tracer};
use crate::debugger::{Debugger, Kind};
use crate::driver::invocation::Invocation;
use crate::driver::link_options::LinkItem;
use crate::driver::{Exports, Program, Recipe, SourceInput, read_source};
use crate::ir::OptLevel;
use crate::report::{Case, Finding, Location, Report, Suite, printable};

const MORE_HELP: &str = "\
The program is run by a reference interpreter, and then under each debugger: once by stepping, and
once with a breakpoint on every line. Every variable in every frame is compared at every stop.

With --native it is held against its own build at -O0 instead, at a sample of stops: the first hits
of every line, stretches of stepping, and a crash.

  kaleidoc audit --native -Og *.c -lm -- ARGUMENTS
  kaleidoc audit --native debug/program fast/program -- ARGUMENTS

At -O0 and -Og a missed line, a stop out of order or an unavailable variable is an error. At higher
levels only wrong values and stops in code that never ran are.

KALEIDOC_GDB and KALEIDOC_LLDB name the debuggers, if those on PATH will not do.";

/// Compare a debugger's view with what the program really does
#[derive(clap::Args)]
#[command(after_long_help = MORE_HELP)]
pub struct Arguments {
    /// The files form one program
    #[arg(long)]
    together: bool,
    /// Use this debugger [default: both]
    #[arg(long = "debugger", value_name = "NAME", value_delimiter = ',')]
    debuggers: Vec<Kind>,
    /// Run the debugger in this way [default: both]
    #[arg(long)]
    mode: Option<Mode>,
    /// Audit another compiler, such as 'clang-22 -g -O2'
    ///
    /// `FILES -lm -o PROGRAM` is appended, unless {source} and {output} say where they go.
    #[arg(long, value_name = "COMMAND")]
    cc: Option<Template>,
    /// Hold the other compiler to all that kaleidoc promises at -O0 and -Og
    #[arg(long)]
    strict: bool,
    /// Refuse a program that runs more statements than this
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    max_statements: u64,
    /// Audit only the first N statements of a longer run, in an exact build
    #[arg(long, value_name = "N", conflicts_with = "max_statements")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    first: Option<u64>,
    /// Report this many disagreements for each debugger and mode
    #[arg(long, value_name = "N", default_value = "5")]
    max_findings: NonZeroUsize,
    /// Run this many debuggers at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The time limit for each build and each run
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    native: native::Options,
}

pub(super) fn run(arguments: Arguments, invocation: Invocation) -> super::Result {
    if arguments.native.native {
        return native::run(&arguments, &invocation);
    }
    if arguments.strict && arguments.cc.is_none() {
        return Err("--strict is for another compiler, so it needs --cc or --native".into());
    }
    let files = named_files(&invocation);
    arguments.report.protect(files.iter().map(|file| file.path.as_path()))?;
    let auditor = arguments.auditor(&invocation)?;
    let debuggers = Debugger::find_all(&arguments.debuggers)?;
    let files_per_program = if arguments.together { files.len() } else { 1 };
    let programs: Vec<_> = files.chunks(files_per_program).collect();
    let progress = super::terminal::progress_bar(programs.len());
    let next = AtomicUsize::new(0);
    // Each thread keeps its debuggers from one program to the next.
    let work = || {
        let tracer = |debugger| Tracer::new(debugger, auditor.time_limit);
        let mut tracers: Vec<_> = debuggers.iter().map(tracer).collect();
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let audits = indices.map_while(|index| {
            let suite = arguments.audit(
                &auditor,
                &invocation,
                programs.get(index)?,
                &mut tracers,
                &progress,
            );
            progress.inc(1);
            Some((index, suite))
        });
        audits.collect::<Vec<_>>()
    };
    let jobs = arguments.jobs.map_or_else(std::thread::available_parallelism, Ok)?;
    let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs.get().min(programs.len()));
    let mut suites: Vec<_> = threads.build()?.broadcast(|_| work()).into_iter().flatten().collect();
    progress.finish_and_clear();
    suites.sort_by_key(|&(index, _)| index);
    let suites = suites.into_iter().map(|(_, suite)| suite).collect();
    arguments.report.deliver(&Report { command: "audit", suites })
}

impl Arguments {
    fn compiler(&self) -> super::Result<Template> {
        match &self.cc {
            Some(command) => Ok(command.clone()),
            None => Ok(Template::new([std::env::current_exe()?.into(), OsString::from("-g")])),
        }
    }

    fn auditor(&self, invocation: &Invocation) -> super::Result<Auditor> {
        let compiler = self.compiler()?.fill("{level}", &invocation.recipe.opt_level().flag()[2..]);
        let command = compiler.command(&self.flags(invocation), Path::new(""));
        let level = level_in(command.get_args()).unwrap_or(OptLevel::O0);
        let is_strict = self.strict || self.cc.is_none() && level <= OptLevel::Og;
        if self.first.is_some() && !is_strict {
            // Where lines may be skipped or reordered, nobody can tell where the start ends.
            return Err("--first needs -O0 or -Og, and with --cc it needs --strict".into());
        }
        Ok(Auditor {
            compiler,
            standard: Standard { level, is_strict },
            modes: self.mode.map_or(Mode::ALL.into(), |mode| vec![mode]),
            extent: self.first.map_or(Extent::Whole { limit: self.max_statements }, Extent::First),
            max_findings: self.max_findings.get(),
            time_limit: Duration::from_secs(self.timeout.into()),
        })
    }

    /// The options that the compiler must be given too.
    fn flags(&self, invocation: &Invocation) -> Vec<OsString> {
        let is_filled_in = self.cc.as_ref().is_some_and(|command| command.mentions("{level}"));
        let is_level = |flag: &OsString| flag.as_encoded_bytes().starts_with(b"-O");
        invocation.flags.iter().filter(|flag| !(is_filled_in && is_level(flag))).cloned().collect()
    }

    fn audit(
        &self,
        auditor: &Auditor,
        invocation: &Invocation,
        files: &[SourceInput],
        tracers: &mut [Tracer],
        progress: &ProgressBar,
    ) -> Suite {
        let names: Vec<_> = files.iter().map(|file| file.path.display().to_string()).collect();
        let name = names.join(" ");
        let Program { sources, modules, .. } = match translate(&invocation.recipe, files) {
            Ok(program) if program.has_errors() => {
                return Suite::new(name, vec![mistakes(&program)]);
            }
            Ok(program) => program,
            Err(why) => {
                return Suite::new(name, vec![Case::could_not_run("source", why.to_string())]);
            }
        };
        let mut arguments = self.flags(invocation);
        arguments.extend(files.iter().map(|file| as_operand(&file.path)));
        if self.cc.as_ref().is_some_and(|command| !command.mentions("{source}")) {
            arguments.push("-lm".into());
        }
        let subject = Subject { name, sources: &sources, modules: &modules, arguments };
        auditor.audit(&subject, tracers, &|doing| progress.set_message(printable(&doing)))
    }
}

/// The last `-O` decides. Other compilers have levels that we lack, such as `-Ofast`.
fn level_in<'a>(words: impl IntoIterator<Item = &'a OsStr>) -> Option<OptLevel> {
    let level = words.into_iter().filter_map(|word| word.to_str()?.strip_prefix("-O")).last()?;
    Some(OptLevel::from_str(level, false).unwrap_or(OptLevel::O2))
}

/// A name must not be taken for an option, or for a file of options.
fn as_operand(file: &Path) -> OsString {
    match file.as_os_str().as_encoded_bytes() {
        [b'-' | b'@', ..] => Path::new(".").join(file).into(),
        _ => file.into(),
    }
}

/// Those that are no sources are kept, to be reported in their places.
fn named_files(invocation: &Invocation) -> Vec<SourceInput> {
    let other = |path: &Path| Some(SourceInput::new(path.to_owned(), None));
    let files = invocation.link.items.iter().filter_map(|item| match item {
        LinkItem::Source(index) => Some(invocation.recipe.inputs[*index].clone()),
        LinkItem::Assembly(index) => other(&invocation.assembly[*index].path),
        LinkItem::File(path) => other(path),
        LinkItem::Library(_) | LinkItem::Word(_) => None,
    });
    files.collect()
}

fn translate(recipe: &Recipe, files: &[SourceInput]) -> super::Result<Program> {
    let is_source =
        |file: &SourceInput| file.path != Path::new("-") && recipe.inputs.contains(file);
    if let Some(file) = files.iter().find(|file| !is_source(file)) {
        return Err(format!("cannot audit {}: it is not a source file", file.path.display()).into());
    }
    let recipe = Recipe { inputs: files.to_vec(), ..recipe.clone() };
    Ok(Program::translate(&recipe, &read_source, Exports::No)?)
}

/// The mistakes that keep a program from being compiled.
fn mistakes(program: &Program) -> Case {
    let errors = program.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let findings = errors.map(|error| {
        let span = error.primary.span;
        let at = program.sources.position(error.primary.span);
        let path = program.path(span.file).display().to_string();
        let location =
            Location { path, line: Some(at.line.into()), column: Some(at.column.into()) };
        Finding { location: Some(location), ..Finding::error(error.code, &error.message) }
    });
    Case::new("source", findings.collect())
}
