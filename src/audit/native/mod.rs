//! Holds what debuggers show of a build against what they show of the same program at `-O0`.
//!
//! This needs no interpreter, so the program may be any at all. It is too long to trace, so a
//! `campaign` samples it in many runs. For each sample a `bench` runs the reference twice, with its
//! stack filled differently by `paint`, and the build under audit once. `judge` then pairs the
//! stops, and `values` compares what both runs of the reference agree on.

mod addresses;
mod bench;
mod campaign;
mod counts;
mod effects;
mod executable;
mod judge;
mod lines;
mod paint;
mod pairing;
mod stage;
mod values;

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use campaign::Campaign;
use clap::ValueEnum;
use counts::Counts;
use executable::Executable;
pub use executable::is_executable;
use judge::Outcome;
use lines::Lines;
use rustc_hash::FxHashSet;
pub use stage::Invocation;
use stage::{Build, Stage};

use super::Standard;
use crate::debugger::trace::Mode;
use crate::debugger::{self, Debugger};
use crate::diagnostic::count;
use crate::ir::OptLevel;
use crate::report::{Case, Finding, Suite};

/// How to audit.
pub struct NativeAuditor {
    pub invocation: Invocation,
    pub sampling: Sampling,
    pub modes: Vec<Mode>,
    /// The level of the build under audit; without one, that which its DWARF records, or `-Og`.
    pub level: Option<OptLevel>,
    /// Without it, only kaleidoc's `-O0` and `-Og` builds are held to the whole promise.
    pub is_strict: Option<bool>,
    /// For each case.
    pub max_findings: usize,
    /// How many runs may overlap; without it, one for each core unless they would share files.
    pub jobs: Option<NonZeroUsize>,
    /// For each run.
    pub time_limit: Duration,
}

/// How much of the run is looked at.
#[derive(Clone, Copy)]
pub struct Sampling {
    /// For each line.
    pub hits: usize,
    pub stretches: usize,
    /// In each stretch.
    pub steps: usize,
    pub seed: u64,
}

/// An executable, and what messages call it.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub path: &'a Path,
    pub name: &'a str,
}

/// Why a program cannot be audited.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot audit {name}: {why}")]
    Unfit { name: String, why: String },
    #[error("cannot run the program: {0}")]
    CannotRun(#[from] std::io::Error),
    #[error("the reference does not end within the time limit of {} s", .0.as_secs())]
    Endless(Duration),
}

/// All that is known of the two builds before they run.
struct Builds {
    reference: Executable,
    painted: paint::Painted,
    subject: Executable,
    lines: Lines,
    standard: Standard,
}

/// Something from each of the two runs of the reference, and from that of the build under audit.
#[derive(Clone, Copy)]
struct Runs<T> {
    first: T,
    second: T,
    subject: T,
}

impl<T> Runs<T> {
    fn map<U>(self, change: impl Fn(T) -> U) -> Runs<U> {
        Runs {
            first: change(self.first),
            second: change(self.second),
            subject: change(self.subject),
        }
    }

    fn as_ref(&self) -> Runs<&T> {
        Runs { first: &self.first, second: &self.second, subject: &self.subject }
    }
}

impl NativeAuditor {
    /// Audits `subject`. `progress` hears what is under way.
    pub fn audit(
        &self,
        reference: Named,
        subject: Named,
        debuggers: &[Debugger],
        progress: &(dyn Fn(String) + Sync),
    ) -> Result<Suite, Error> {
        let builds = self.read(reference, subject)?;
        let mut stage = Stage::new(&self.invocation, self.time_limit)?;
        stage.install(Build::Reference, &builds.reference.bytes)?;
        stage.install(Build::Painted, &builds.painted.bytes)?;
        stage.install(Build::Subject, &builds.subject.bytes)?;
        let effects = stage.first_run(&builds.reference)?;
        if effects.status.is_none() {
            return Err(Error::Endless(self.time_limit));
        }
        stage.shares_files = effects.writes_files && self.invocation.folder.is_none();
        let jobs = self.jobs.or(stage.shares_files.then_some(NonZeroUsize::MIN));
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, NonZeroUsize::get));
        let pool = threads.build().map_err(std::io::Error::other)?;
        let mut report =
            Reporter { auditor: self, builds: &builds, cases: Vec::new(), rows: Vec::new() };
        report.cases.push(effects::check(&stage, &builds, &effects)?);
        if builds.subject.debug.rows.is_empty() {
            let message = "the build has no debug information; is -g missing?";
            report.cases.push(Case::new("lines", vec![Finding::error("no-stops", message)]));
            return Ok(Suite::new(subject.name, report.cases));
        }
        for debugger in debuggers {
            let benches = Default::default();
            let campaign = Campaign {
                auditor: self,
                debugger,
                builds: &builds,
                stage: &stage,
                progress,
                benches,
            };
            if let Err(error) = pool.install(|| report.campaign(&campaign)) {
                report.cases.push(Case::could_not_run(debugger.kind.name(), error.to_string()));
            }
        }
        let mut suite = Suite::new(subject.name, report.cases);
        suite.appendix = counts::table(&report.rows);
        let counts =
            report.rows.into_iter().map(|(name, counts)| (name, serde_json::json!(counts)));
        suite.data.insert("counts".to_owned(), counts.collect());
        Ok(suite)
    }

    fn read(&self, reference: Named, subject: Named) -> Result<Builds, Error> {
        let unfit =
            |why: &str| Error::Unfit { name: reference.name.to_owned(), why: why.to_owned() };
        let reference = Executable::read(reference.path, reference.name)?;
        let subject = Executable::read(subject.path, subject.name)?;
        let mut lines = Lines::of(&reference);
        if lines.all().next().is_none() {
            return Err(unfit("it has no debug information or no symbols; build it with -g"));
        }
        if recorded_levels(&reference).min().is_some_and(|level| level != OptLevel::O0) {
            return Err(unfit("the first executable is the reference, and must be built at -O0"));
        }
        let level = self.level.or(recorded_levels(&subject).max()).unwrap_or(OptLevel::Og);
        let is_ours =
            |build: &Executable| build.debug.producers.iter().any(|it| it.starts_with("kaleidoc "));
        let is_promised = is_ours(&reference) && is_ours(&subject) && level <= OptLevel::Og;
        let standard = Standard { level, is_strict: self.is_strict.unwrap_or(is_promised) };
        if standard.is_strict {
            lines.add_those_of(&subject);
        }
        let painted =
            paint::paint(&reference).ok_or_else(|| unfit("it has no program header to spare"))?;
        Ok(Builds { reference, painted, subject, lines, standard })
    }
}

/// The level of each unit whose producer records a command line, as kaleidoc's and gcc's do.
fn recorded_levels(executable: &Executable) -> impl Iterator<Item = OptLevel> {
    executable.debug.producers.iter().filter_map(|producer| {
        let mut levels = producer.split(' ').filter_map(|word| word.strip_prefix("-O"));
        // kaleidoc records one level, before any file's name. Elsewhere the last one wins.
        let level =
            if producer.starts_with("kaleidoc ") { levels.next() } else { levels.next_back() };
        let level = level.or(producer.starts_with("GNU C").then_some("0"))?;
        Some(OptLevel::from_str(level, false).unwrap_or(OptLevel::O2))
    })
}

/// Makes a case and a row of counts of each part of a campaign.
struct Reporter<'a> {
    auditor: &'a NativeAuditor,
    builds: &'a Builds,
    cases: Vec<Case>,
    rows: Vec<(String, Counts)>,
}

impl Reporter<'_> {
    fn campaign(&mut self, campaign: &Campaign) -> debugger::Result<()> {
        let kind = campaign.debugger.kind;
        let modes = &self.auditor.modes;
        let mut started = Instant::now();
        let lines = campaign.lines_to_try()?;
        let mut hits = None;
        if modes.contains(&Mode::Breakpoints) {
            let outcomes = hits.insert(campaign.breakpoints(&lines)?);
            self.add(format!("{kind} breakpoints"), outcomes, &mut started).require_stops();
        }
        if modes.contains(&Mode::Step) {
            let outcomes = campaign.stretches(&lines, hits.as_deref())?;
            self.add(format!("{kind} step"), &outcomes, &mut started).require_stops();
        }
        self.add(format!("{kind} end"), &campaign.end()?, &mut started);
        Ok(())
    }

    fn add(&mut self, name: String, outcomes: &[Outcome], started: &mut Instant) -> &mut Self {
        let mut counts = Counts::default();
        outcomes.iter().for_each(|outcome| counts.add(&outcome.counts));
        let mut said = FxHashSet::default();
        let findings = outcomes.iter().flat_map(|it| &it.departures).map(|it| &it.finding);
        let distinct = findings.filter(|finding| {
            let place = finding.location.as_ref().map(|it| (&it.path, it.line));
            said.insert((place, &finding.message))
        });
        let mut case =
            Case::new(&name, distinct.take(self.auditor.max_findings).cloned().collect());
        if counts.not_repeated > 0 {
            let stops = count(counts.not_repeated as usize, "stop");
            let place = outcomes.iter().find_map(|outcome| outcome.unrepeated_at).map(|line| {
                format!(
                    ", such as one at {}:{}",
                    self.builds.lines.location(line).path,
                    line.number
                )
            });
            let place = place.unwrap_or_default();
            case = case.not_checked(format!(
                "the program does not repeat itself, which leaves out {stops}{place}"
            ));
        }
        case.duration = Some(std::mem::replace(started, Instant::now()).elapsed());
        self.cases.push(case);
        self.rows.push((name, counts));
        self
    }

    /// The latest case must not pass by having compared nothing.
    fn require_stops(&mut self) {
        let is_empty = self.rows.last().is_some_and(|(_, counts)| counts.tally.lines_expected == 0);
        if let Some(case) = self.cases.pop_if(|case| is_empty && case.findings.is_empty()) {
            let mut trouble =
                Case::could_not_run(case.name, "the reference made no stop to compare");
            trouble.reasons.extend(case.reasons);
            self.cases.push(trouble);
        }
    }
}
