//! Holds what debuggers show of a build against what the interpreter says the program does.
//!
//! `timeline` records the true run, the debugger's trace is matched to it by `align`, each stop is
//! held against its moment by `compare`, and `judge` counts and words the result.

mod align;
mod compare;
mod judge;
pub mod native;
mod output;
mod standard;
mod survey;
mod tally;
mod timeline;
mod values;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use standard::Standard;
pub use timeline::Extent;

use crate::debugger;
use crate::debugger::build::Template;
use crate::debugger::process::Scratch;
use crate::debugger::trace::{Mode, Plan, Tracer};
use crate::diagnostic::count;
use crate::interpret::{Fault, Halt};
use crate::ir::Module;
use crate::report::{Case, Suite};
use crate::source::{FileId, Sources};
use survey::Survey;
use timeline::Timeline;

/// A program to audit.
pub struct Subject<'a> {
    pub name: String,
    pub sources: &'a Sources,
    pub modules: &'a [Module],
    /// What the compiler needs to be told to build it.
    pub arguments: Vec<OsString>,
}

/// How to audit.
pub struct Auditor {
    pub compiler: Template,
    pub standard: Standard,
    pub modes: Vec<Mode>,
    pub extent: Extent,
    /// For each case.
    pub max_findings: usize,
    /// For each build and each run.
    pub time_limit: Duration,
}

/// All that is known of a program before it is built.
struct Truth<'a> {
    sources: &'a Sources,
    survey: &'a Survey,
    timeline: Timeline<'a>,
    standard: Standard,
    /// The files that have code, and their real paths.
    files: Vec<(FileId, PathBuf)>,
}

/// Why a program cannot be audited.
#[derive(Debug, thiserror::Error)]
enum Obstacle {
    /// The interpreter cannot run it to its end. The text says why, and where.
    #[error("cannot audit: {0}")]
    Halted(String),
    #[error("cannot find {}: {error}", path.display())]
    NoSource { path: PathBuf, error: io::Error },
    #[error("no temporary folder: {0}")]
    NoScratch(io::Error),
    #[error("cannot build it: {0}")]
    Unbuilt(debugger::Error),
}

impl Auditor {
    /// Audits one program. `progress` hears what is under way.
    pub fn audit(
        &self,
        subject: &Subject,
        tracers: &mut [Tracer],
        progress: &dyn Fn(String),
    ) -> Suite {
        let survey = Survey::new(subject.modules, subject.sources);
        let mut suite = Suite::new(&subject.name, Vec::new());
        let outcome = self.truth(subject, &survey).and_then(|truth| {
            let scratch = Scratch::new().map_err(Obstacle::NoScratch)?;
            let program = scratch.path().join("program");
            let built = self.compiler.run(&subject.arguments, &program, self.time_limit);
            built.map_err(Obstacle::Unbuilt)?;
            suite.cases.push(output::check(
                &program,
                truth.timeline.exit.as_ref(),
                self.time_limit,
            ));
            self.trace_all(subject, &truth, &program, tracers, progress, &mut suite);
            Ok(())
        });
        suite.cases.extend(outcome.err().map(|it| Case::could_not_run("audit", it.to_string())));
        suite
    }

    fn truth<'a>(&self, subject: &Subject<'a>, survey: &'a Survey) -> Result<Truth<'a>, Obstacle> {
        let sources = subject.sources;
        let standard = self.standard;
        let timeline = Timeline::record(subject.modules, sources, survey, standard, self.extent)
            .map_err(|halt| Obstacle::Halted(self.explain(&halt, sources)))?;
        let real_path = |file| {
            let path = sources.file(file).path();
            let real = path.canonicalize();
            Ok((file, real.map_err(|error| Obstacle::NoSource { path: path.into(), error })?))
        };
        let files = survey.files().into_iter().map(real_path).collect::<Result<_, Obstacle>>()?;
        Ok(Truth { sources, survey, timeline, standard, files })
    }

    fn explain(&self, halt: &Halt, sources: &Sources) -> String {
        let mut text = halt.fault.to_string();
        if halt.fault == Fault::StepLimit {
            let limit = count(self.extent.limit() as usize, "statement");
            text +=
                &format!(" of {limit}; audit its start with --first N, or raise --max-statements");
        }
        if let Some(span) = halt.span {
            let path = sources.file(span.file).path().display();
            let at = sources.position(span);
            let quote = survey::Line::of(span, sources).quote(sources);
            text += &format!("\nat {path}:{}:{}\n{quote}", at.line, at.column);
        }
        text
    }

    fn trace_all(
        &self,
        subject: &Subject,
        truth: &Truth,
        program: &Path,
        tracers: &mut [Tracer],
        progress: &dyn Fn(String),
        suite: &mut Suite,
    ) {
        let mut tallies = Vec::new();
        for tracer in tracers {
            for &mode in &self.modes {
                let name = format!("{} {}", tracer.debugger.kind, mode.name());
                let started = Instant::now();
                let on_stop = |stops| progress(format!("{}: {name}, stop {stops}", suite.name));
                let mut case =
                    match tracer.trace(program, &plan(subject, truth, mode), mode, on_stop) {
                        Err(error) => Case::could_not_run(name, error.to_string()),
                        Ok(trace) => {
                            let (tally, mut findings) = judge::judge(truth, &trace, mode);
                            findings.truncate(self.max_findings);
                            tallies.push((name.clone(), tally));
                            let case = Case::new(name, findings);
                            match tally.lines_missed == tally.lines_expected
                                && case.findings.is_empty()
                            {
                                true => case.not_checked("no line was left to stop on"),
                                false => case,
                            }
                        }
                    };
                case.duration = Some(started.elapsed());
                suite.cases.push(case);
            }
        }
        suite.appendix = tally::table(&tallies);
        let counts = tallies.into_iter().map(|(name, tally)| (name, serde_json::json!(tally)));
        suite.data.insert("counts".to_owned(), counts.collect());
    }
}

fn plan(subject: &Subject, truth: &Truth, mode: Mode) -> Plan {
    let lines = truth.files.iter().map(|&(id, _)| {
        let file = subject.sources.file(id);
        let lines = (1..=file.line_count()).filter(|&line| !file.line_text(line).trim().is_empty());
        // Both debuggers match a bare name against the end of each path that they know.
        let name = file.path().file_name().unwrap_or_default();
        (name.to_string_lossy().into_owned(), lines.collect())
    });
    let globals = subject.modules.iter().flat_map(|module| module.globals.values());
    let variables =
        globals.filter(|it| it.contents.is_some()).filter_map(|it| it.variable.as_ref());
    let moments = &truth.timeline.moments;
    Plan {
        entry: moments.first().map_or("main", |first| first.frames[0].1.function).to_owned(),
        lines: lines.collect(),
        globals: variables.filter(|it| it.owner.is_none()).map(|it| it.name.clone()).collect(),
        max_stops: match truth.timeline.exit {
            // Optimised code goes back and forth between lines, but not without end.
            Some(_) => moments.len() * 4 + 1000,
            None => truth.timeline.required(mode).count(),
        },
    }
}
