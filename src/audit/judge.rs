//! Turns one debugger's trace into counts and findings.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Truth;
use super::align::{Aligner, Placement};
use super::compare::{Check, Comparison, Stop};
use super::survey::Line;
use super::tally::Tally;
use super::timeline::{Moment, is_punctuation};
use super::values::{Verdict, describe_expected, describe_seen};
use crate::debugger::Reason;
use crate::debugger::trace::{Mode, Sighting, Trace};
use crate::diagnostic::abbreviate;
use crate::interpret::Exit;
use crate::report::{Finding, Location, Severity};

/// The counts, and each distinct disagreement in the order of the run.
pub fn judge(truth: &Truth, trace: &Trace, mode: Mode) -> (Tally, Vec<Finding>) {
    let stops = locate(truth, &trace.stops);
    let timeline = &truth.timeline;
    let standard = truth.standard;
    let compare = |stop: usize, moment: usize| {
        Comparison::new(&stops[stop], &timeline.moments[moment], standard, timeline.is_approximate)
    };
    let lines: Vec<_> =
        stops.iter().map(|stop| stop.lines[0].filter(|_| !is_neutral(truth, stop))).collect();
    let misfit = |stop, moment| compare(stop, moment).misfit(standard);
    let aligner =
        Aligner { timeline, mode, lines: &lines, is_lenient: !standard.is_strict, misfit };

    let mut judge = Judge { truth, mode, now: 0, tally: Tally::default(), findings: Vec::new() };
    let placements = aligner.align();
    let visit = |at: usize| timeline.moments[at].role(mode).satisfies;
    let in_order = placements.iter().filter_map(|&placement| match placement {
        Placement::InOrder(at) => visit(at),
        _ => None,
    });
    let mut met: FxHashSet<_> = in_order.collect();
    for (index, (stop, placement)) in stops.iter().zip(placements).enumerate() {
        judge.tally.stops += 1;
        judge.breakpoints(stop);
        match placement {
            Placement::Nowhere if is_neutral(truth, stop) => judge.leave_out(stop),
            Placement::Nowhere => judge.stray(stop),
            Placement::OutOfOrder(at)
                if !standard.allows_late_stops()
                    && !timeline.moments[at].is_unordered
                    && visit(at).is_none_or(|visit| met.contains(&visit)) =>
            {
                judge.bounce(stop);
            }
            Placement::InOrder(at) | Placement::OutOfOrder(at) => {
                let moment = &timeline.moments[at];
                if placement == Placement::InOrder(at) {
                    judge.now = at;
                } else if !moment.is_unordered {
                    judge.out_of_order(stop);
                }
                met.extend(visit(at));
                judge.stop(stop, moment, &compare(index, at));
            }
        }
    }
    judge.end(trace.end.as_ref());
    // A trace of the start of a run ends where it ends.
    let last = if timeline.exit.is_some() || trace.end.is_some() { usize::MAX } else { judge.now };
    for (at, moment) in timeline.required(mode).take_while(|&(at, _)| at <= last) {
        judge.tally.lines_expected += 1;
        if !met.contains(&at) {
            judge.now = at;
            judge.missed(moment);
        }
    }
    // Without this, a build with no debug information would pass wherever gaps are allowed. Even a
    // program that is folded away has an entry point to start stepping from.
    let must_stop = mode == Mode::Step || !standard.allows_gaps();
    if stops.is_empty() && must_stop && judge.tally.lines_expected > 0 {
        let message = "the debugger never stopped in the program's source; is -g missing?";
        judge.findings.clear();
        judge.complain(None, None, Complaint::new("no-stops", message));
    }
    judge.finish()
}

/// Finds each frame's file among the program's, as the debugger must from another folder.
fn locate<'t>(truth: &Truth, sightings: &'t [Sighting]) -> Vec<Stop<'t>> {
    let mut files = FxHashMap::default();
    let mut file_at = |path: &'t Path| {
        *files.entry(path).or_insert_with(|| {
            let real = path.canonicalize().ok().filter(|_| path.is_absolute())?;
            truth.files.iter().find(|(_, known)| *known == real).map(|&(file, _)| file)
        })
    };
    let locate = |sighting: &'t Sighting| {
        let lines = sighting.frames.iter().map(|frame| {
            Some(Line { file: file_at(frame.place.file.as_deref()?)?, number: frame.place.line? })
        });
        Stop { sighting, lines: lines.collect() }
    };
    sightings.iter().map(locate).collect()
}

/// Whether the stop is where other compilers put code that stands for no statement: on a brace, on
/// a function's heading, or on no line at all.
fn is_neutral(truth: &Truth, stop: &Stop) -> bool {
    let is_bare = |line| !truth.survey.has_code(line) || is_punctuation(line, truth.sources);
    !truth.standard.is_strict && stop.lines[0].is_none_or(is_bare)
}

struct Judge<'t> {
    truth: &'t Truth<'t>,
    mode: Mode,
    /// The moment that the run has reached.
    now: usize,
    tally: Tally,
    findings: Vec<(usize, Finding)>,
}

/// A finding before it has a place.
struct Complaint {
    severity: Severity,
    rule: &'static str,
    message: String,
    /// What was expected, and what was seen.
    contrast: Option<(String, String)>,
}

impl Complaint {
    fn new(rule: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, rule, message: message.into(), contrast: None }
    }

    fn contrasting(self, expected: String, seen: String) -> Self {
        Self { contrast: Some((expected, seen)), ..self }
    }
}

impl Judge<'_> {
    fn complain(&mut self, line: Option<Line>, function: Option<&str>, complaint: Complaint) {
        let sources = self.truth.sources;
        let quote = line.map(|line| line.quote(sources));
        let contrast = complaint
            .contrast
            .map(|(expected, seen)| format!("expected: {expected}\nseen:     {seen}\n"));
        let finding = Finding {
            location: line.map(|line| Location {
                path: sources.file(line.file).path().display().to_string(),
                line: Some(line.number.into()),
                column: None,
            }),
            function: function.map(|name| abbreviate(name).into_owned()),
            detail: Some(quote.into_iter().chain(contrast).collect()),
            severity: complaint.severity,
            ..Finding::error(complaint.rule, complaint.message)
        };
        self.findings.push((self.now, finding));
    }

    fn complain_at(&mut self, stop: &Stop, level: usize, complaint: Complaint) {
        let function = stop.sighting.frames[level].place.function.as_deref();
        self.complain(stop.lines[level], function, complaint);
    }

    /// Counts the variables of a stop that is no moment of the run.
    fn leave_out(&mut self, stop: &Stop) {
        let frames = stop.sighting.frames.iter();
        self.tally.not_comparable += frames.map(|frame| frame.variables.len() as u64).sum::<u64>();
    }

    /// A breakpoint on a line that has lost its code moves to another, and fires for that one.
    fn breakpoints(&mut self, stop: &Stop) {
        for &(file, number) in stop.sighting.fired.iter().filter(|_| self.truth.standard.is_strict)
        {
            let line = Line { file: self.truth.files[file].0, number };
            if stop.lines[0] != Some(line) && self.truth.survey.holds_its_breakpoint(line) {
                self.tally.false_stops += 1;
                let complaint =
                    Complaint::new("false-stop", "this line's breakpoint fires on another");
                self.complain(Some(line), None, complaint);
            }
        }
    }

    fn stray(&mut self, stop: &Stop) {
        self.leave_out(stop);
        let message = match stop.lines[0] {
            Some(line) if !self.truth.timeline.moments_on(line).is_empty() => {
                return self.out_of_order(stop);
            }
            Some(line) if self.truth.survey.has_code(line) => "a stop in code that never ran",
            Some(_) => "a stop on a line that has no statement",
            None => "a stop outside the program's source",
        };
        self.tally.false_stops += 1;
        self.complain_at(stop, 0, Complaint::new("false-stop", message));
    }

    fn out_of_order(&mut self, stop: &Stop) {
        self.tally.out_of_order += 1;
        if !self.truth.standard.allows_gaps() {
            let complaint =
                Complaint::new("out-of-order", "a stop when this line was not about to run");
            self.complain_at(stop, 0, complaint);
        }
    }

    /// A stop too many in another compiler's unoptimised code, where no line is lost by it. gcc
    /// gives the jump over an `else` the line of its `if`.
    fn bounce(&mut self, stop: &Stop) {
        self.leave_out(stop);
        self.tally.out_of_order += 1;
        let complaint =
            Complaint::new("bounce", "an extra stop on a line that runs at another time");
        self.complain_at(stop, 0, Complaint { severity: Severity::Warning, ..complaint });
    }

    fn missed(&mut self, moment: &Moment) {
        self.tally.lines_missed += 1;
        if !self.truth.standard.allows_gaps() {
            let message = match self.mode {
                Mode::Step => "`step` went past this line as it ran",
                Mode::Breakpoints => "this line ran and its breakpoint did not fire",
            };
            let function = moment.frames[0].1.function;
            self.complain(
                Some(moment.line()),
                Some(function),
                Complaint::new("missed-line", message),
            );
        }
    }

    fn stop(&mut self, stop: &Stop, moment: &Moment, comparison: &Comparison) {
        self.tally.wrong_backtraces += u64::from(!comparison.has_true_backtrace);
        if !comparison.has_true_backtrace && !self.truth.standard.allows_gaps() {
            let expected = moment.frames.iter().map(|it| (Some(it.1.function), Some(it.0.number)));
            let places = stop.sighting.frames.iter().map(|frame| &frame.place);
            let seen = places.map(|place| (place.function.as_deref(), place.line));
            let complaint = Complaint::new("wrong-backtrace", "the backtrace is not the true one");
            self.complain_at(stop, 0, complaint.contrasting(backtrace(expected), backtrace(seen)));
        }
        for check in &comparison.checks {
            self.tally.count(check.verdict);
            if check.verdict == Verdict::Wrong
                || check.verdict == Verdict::Unavailable && !self.truth.standard.allows_gaps()
            {
                self.complain_at(stop, check.level, complaint_about(check));
            }
        }
    }

    fn end(&mut self, end: Option<&Reason>) {
        let Some(&Exit { status, .. }) = self.truth.timeline.exit.as_ref() else { return };
        let seen = match end {
            Some(&Reason::Exited(seen)) if seen == i32::from(status) => return,
            Some(Reason::Exited(seen)) => format!("exit status {seen}"),
            Some(Reason::Signal(name)) => format!("signal {name}"),
            Some(_) => "killed".to_owned(),
            None => "far more stops than the program has statements".to_owned(),
        };
        let complaint =
            Complaint::new("wrong-exit", "the program ends differently under the debugger");
        self.complain(None, None, complaint.contrasting(format!("exit status {status}"), seen));
    }

    fn finish(mut self) -> (Tally, Vec<Finding>) {
        // Errors go first, so that cutting the list short cannot turn a failure into a pass.
        self.findings.sort_by_key(|(moment, it)| (it.severity != Severity::Error, *moment));
        let mut said = FxHashSet::default();
        let findings = self.findings.into_iter().map(|(_, finding)| finding).filter(|finding| {
            let place = finding.location.as_ref().map(|it| (it.path.clone(), it.line));
            said.insert((place, finding.message.clone()))
        });
        (self.tally, findings.collect())
    }
}

fn complaint_about(check: &Check) -> Complaint {
    let name = check.expected.map(|it| it.name).or(check.seen.map(|it| it.name.as_str()));
    let name = abbreviate(name.unwrap_or_default());
    let (rule, what) = match (check.verdict, check.expected) {
        (_, None) => ("out-of-scope", "is shown where it is not in scope"),
        (Verdict::Wrong, _) => ("wrong-value", "is shown with a wrong value"),
        _ => ("unavailable", "is unavailable"),
    };
    let frame = if check.level == 0 { "" } else { " in a caller's frame" };
    let absent = || "no such variable".to_owned();
    Complaint::new(rule, format!("`{name}` {what}{frame}")).contrasting(
        check.expected.map_or_else(absent, |it| describe_expected(&it.contents)),
        check.seen.map_or_else(absent, describe_seen),
    )
}

/// `fib:4 < fib:6 < main:9`.
pub fn backtrace<'f>(frames: impl Iterator<Item = (Option<&'f str>, Option<u32>)>) -> String {
    let frame = |(function, line): (Option<&str>, Option<u32>)| {
        format!("{}:{}", abbreviate(function.unwrap_or("?")), line.unwrap_or(0))
    };
    frames.map(frame).collect::<Vec<_>>().join(" < ")
}
