//! Turns the stops of three runs, two of the reference and one of the build under audit, into
//! counts and findings.

use std::sync::Arc;

use super::addresses::View;
use super::counts::Counts;
use super::lines::Line;
use super::pairing::{Pairing, Record, UNPAIRED, pair};
use super::values::{Check, Expected, compare, is_same_line, is_same_place};
use super::{Builds, Runs};
use crate::audit::values::Verdict;
use crate::debugger::Frame;
use crate::debugger::sample::{End, Sample, Snapshot};
use crate::diagnostic::abbreviate;
use crate::report::Finding;

/// What came of one line, one stretch of stepping, or the end of the run.
#[derive(Default)]
pub struct Outcome {
    pub counts: Counts,
    pub departures: Vec<Departure>,
    /// How many of the line's first hits are surely the same moments in both builds.
    pub hits_in_step: usize,
    /// Where the reference first did not repeat itself.
    pub unrepeated_at: Option<Line>,
}

impl Outcome {
    /// Whether the build under audit showed just what the reference did.
    pub fn is_perfect(&self) -> bool {
        let it = &self.counts.tally;
        let stops = it.lines_missed + it.false_stops + it.out_of_order + it.wrong_backtraces;
        stops + it.wrong + it.unavailable == 0
    }
}

pub struct Departure {
    pub finding: Finding,
    /// What the reference showed.
    expected: String,
}

impl Departure {
    /// A wrong value may be a different one each time.
    pub fn recurs_as(&self, other: &Self) -> bool {
        let line = |it: &Self| it.finding.location.as_ref().map(|location| location.line);
        self.finding.message == other.finding.message
            && self.expected == other.expected
            && line(self) == line(other)
    }
}

/// What the two builds showed, in words.
struct Difference {
    expected: String,
    seen: String,
}

impl Difference {
    fn of_frames(stops: Runs<&Snapshot>) -> Self {
        Self { expected: backtrace(stops.first), seen: backtrace(stops.subject) }
    }
}

/// The stops of one run that are to be paired.
struct Stops<'a> {
    stops: Vec<&'a Snapshot>,
    is_cut_off: bool,
}

pub struct Judge<'a> {
    builds: &'a Builds,
    outcome: Outcome,
}

impl<'a> Judge<'a> {
    pub fn new(builds: &'a Builds) -> Self {
        Self { builds, outcome: Outcome::default() }
    }

    /// Judges the first hits of the breakpoint on `line`, of which at most `limit` were recorded.
    pub fn line(mut self, line: Line, hits: Runs<&'a [Arc<Snapshot>]>, limit: usize) -> Outcome {
        let is_strict = self.builds.standard.is_strict;
        if !is_strict && self.builds.lines.is_idle(line) {
            return self.outcome;
        }
        let is_there = |stop: &&Snapshot| self.line_of(stop) == Some(line);
        let runs = hits.map(|hits| Stops {
            stops: hits.iter().map(Arc::as_ref).filter(is_there).collect(),
            is_cut_off: hits.len() == limit && hits.iter().any(|hit| is_there(&hit.as_ref())),
        });
        let has_moved = |hits: &[Arc<Snapshot>]| !hits.iter().all(|hit| is_there(&hit.as_ref()));
        // A debugger moves the breakpoint of a function's heading, and of a line with no code.
        // The other build must still not stop on the latter.
        if (has_moved(hits.first) || has_moved(hits.second)) && self.builds.lines.has_code(line) {
            return self.outcome;
        }
        let stray = hits.subject.iter().find(|hit| !is_there(&hit.as_ref()));
        if let Some(stray) = stray.filter(|_| is_strict) {
            self.outcome.counts.tally.false_stops += 1;
            let contrast =
                Difference { expected: format!("line {}", line.number), seen: backtrace(stray) };
            let message = "this line's breakpoint fires on another";
            self.depart(Some(line), None, Finding::error("false-stop", message), contrast);
        }
        self.sequence(&runs, "this line ran and its breakpoint did not fire");
        let counts = &mut self.outcome.counts;
        counts.lines_run = u64::from(counts.tally.lines_expected > 0);
        counts.lines_stopped_on = counts.lines_run * u64::from(!runs.subject.stops.is_empty());
        self.outcome
    }

    /// Judges a stretch of stepping.
    pub fn stretch(mut self, samples: Runs<&'a Sample>) -> Outcome {
        let mut runs = samples
            .map(|run| Stops { stops: self.new_lines(&run.stops[0]), is_cut_off: run.is_cut_off });
        // A debugger can lose a `step`, as over `longjmp`. The other build need not make it do so.
        runs.first.is_cut_off = true;
        self.sequence(&runs, "`step` went past this line as it ran");
        self.outcome
    }

    /// Judges how the program ends, and what the debugger shows if that is by a fault.
    pub fn end(mut self, ends: Runs<&'a End>) -> Outcome {
        let words = ends.map(describe_end);
        let faults = ends.map(|end| match end {
            End::Killed { stop, .. } => stop.as_deref(),
            End::Exited(_) => None,
        });
        if words.first != words.second {
            self.outcome.counts.not_repeated += 1;
        } else if words.first != words.subject {
            let finding = Finding::error("wrong-exit", "the program ends differently");
            self.depart(
                None,
                None,
                finding,
                Difference { expected: words.first, seen: words.subject },
            );
        } else if let Runs { first: Some(first), second: Some(second), subject: Some(seen) } =
            faults
        {
            self.fault(Runs { first, second, subject: seen }, &words.first);
        }
        self.outcome
    }

    fn fault(&mut self, stops: Runs<&'a Snapshot>, signal: &str) {
        if !has_same_frames(stops.first, stops.second) {
            self.outcome.counts.not_repeated += 1;
            self.outcome.unrepeated_at = self.line_of(stops.first);
            return;
        }
        let tally = &mut self.outcome.counts.tally;
        tally.stops += 1;
        tally.lines_expected += 1;
        let places = place_of(stops.first).zip(place_of(stops.subject));
        if places.is_none_or(|(expected, seen)| is_same_place(expected, seen)) {
            return self.pair_of_stops(stops);
        }
        tally.lines_missed += 1;
        tally.wrong_backtraces += 1;
        if !self.builds.standard.allows_gaps() {
            let message = format!("{signal} is blamed on other code");
            let contrast = Difference::of_frames(stops);
            self.depart_at(stops.first, 0, Finding::error("wrong-crash", message), contrast);
        }
    }

    /// The steps that reach a new line. A debugger may also stop again on the line that it is on,
    /// or on that of a call which has just returned.
    fn new_lines(&self, steps: &'a [Arc<Snapshot>]) -> Vec<&'a Snapshot> {
        let Builds { lines, standard, .. } = self.builds;
        let mut kept: Vec<&Snapshot> = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            let is_idle = self.line_of(step).is_none_or(|line| lines.is_idle(line));
            let is_new = kept.last().is_none_or(|last| {
                let has_not_returned = steps.get(index + 1).is_some_and(|next| goes_on(last, next));
                !is_within(step, last) || has_not_returned && !has_same_frames(step, last)
            });
            if is_new && (standard.is_strict || !is_idle) {
                kept.push(step);
            }
        }
        kept
    }

    fn sequence(&mut self, runs: &Runs<Stops<'a>>, when_missed: &str) {
        let Runs { first, second, subject } = runs;
        let both = first.stops.iter().zip(&second.stops);
        let repeated = both.take_while(|(first, second)| has_same_frames(first, second)).count();
        let longer = if first.stops.len() < second.stops.len() { second } else { first };
        if let Some(stop) = longer.stops.get(repeated) {
            self.outcome.counts.not_repeated += (longer.stops.len() - repeated) as u64;
            self.outcome.unrepeated_at = self.line_of(stop);
        }
        let is_cut_off = first.is_cut_off || repeated < longer.stops.len();
        let stops = |expected: usize, seen: usize| Runs {
            first: first.stops[expected],
            second: second.stops[expected],
            subject: subject.stops[seen],
        };
        let pairings = pair(
            Record { length: repeated, is_cut_off },
            Record { length: subject.stops.len(), is_cut_off: subject.is_cut_off },
            |expected, seen| self.misfit(stops(expected, seen)),
        );
        let is_in_step = |it: &&Pairing| match **it {
            Pairing::Paired { expected, seen } => self.misfit(stops(expected, seen)) == Some(0),
            Pairing::Missed { .. } | Pairing::Extra { .. } => false,
        };
        self.outcome.hits_in_step = pairings.iter().take_while(is_in_step).count();
        for pairing in pairings {
            let tally = &mut self.outcome.counts.tally;
            tally.stops += u64::from(!matches!(pairing, Pairing::Missed { .. }));
            tally.lines_expected += u64::from(!matches!(pairing, Pairing::Extra { .. }));
            match pairing {
                Pairing::Paired { expected, seen } => self.pair_of_stops(stops(expected, seen)),
                Pairing::Missed { expected } => self.missed(first.stops[expected], when_missed),
                Pairing::Extra { seen } => self.extra(subject.stops[seen], longer.stops.is_empty()),
            }
        }
    }

    /// Wrong values cost less than leaving a stop out, or they would never be found. So they are
    /// put down to another visit of the line only if that makes several stops fit.
    fn misfit(&self, stops: Runs<&'a Snapshot>) -> Option<u32> {
        if !is_same_line(place_of(stops.first)?, place_of(stops.subject)?) {
            return None;
        }
        let checks = self.checks(stops);
        let wrong = checks.iter().filter(|check| check.verdict == Verdict::Wrong).count() as u32;
        let for_values = if wrong == 0 { 0 } else { UNPAIRED * 6 / 10 + wrong.min(100) };
        let for_frames =
            if has_same_frames(stops.first, stops.subject) { 0 } else { UNPAIRED * 7 / 10 };
        Some(for_values + for_frames)
    }

    fn checks(&self, stops: Runs<&'a Snapshot>) -> Vec<Check<'a>> {
        let Builds { reference, subject, standard, .. } = self.builds;
        let expected = Expected {
            first: View { stop: stops.first, executable: reference },
            second: View { stop: stops.second, executable: reference },
        };
        let seen = View { stop: stops.subject, executable: subject };
        let mut checks = compare(expected, seen, *standard);
        // Other compilers may stop within a statement, or just after it.
        let may_be_late = |check: &&mut Check| {
            let lines = &self.builds.lines;
            let frame = stops.first.frames.get(check.level).filter(|_| !standard.is_strict);
            let line = frame.and_then(|frame| lines.line_of(&frame.place));
            check.verdict == Verdict::Wrong && line.is_some_and(|it| lines.assigns(it, check.name))
        };
        for check in checks.iter_mut().filter(may_be_late) {
            check.verdict = Verdict::NotComparable;
            check.contrast = None;
        }
        checks
    }

    fn pair_of_stops(&mut self, stops: Runs<&'a Snapshot>) {
        let allows_gaps = self.builds.standard.allows_gaps();
        if !has_same_frames(stops.first, stops.subject) {
            self.outcome.counts.tally.wrong_backtraces += 1;
            if !allows_gaps {
                let finding =
                    Finding::error("wrong-backtrace", "the backtrace is not the true one");
                let contrast = Difference::of_frames(stops);
                self.depart_at(stops.first, 0, finding, contrast);
            }
        }
        for check in self.checks(stops) {
            self.outcome.counts.tally.count(check.verdict);
            let Some(contrast) = check.contrast else { continue };
            let (rule, what) = match (check.verdict, &contrast.expected) {
                (_, None) => ("out-of-scope", "is shown where it is not in scope"),
                (Verdict::Wrong, _) => ("wrong-value", "is shown with a wrong value"),
                _ if allows_gaps => continue,
                _ => ("unavailable", "is unavailable"),
            };
            let name = [check.name, &contrast.path].concat();
            let frame = if check.level == 0 { "" } else { " in a caller's frame" };
            let finding = Finding::error(rule, format!("`{}` {what}{frame}", abbreviate(&name)));
            let expected = contrast.expected.unwrap_or_else(|| "no such variable".to_owned());
            self.depart_at(
                stops.first,
                check.level,
                finding,
                Difference { expected, seen: contrast.seen },
            );
        }
    }

    fn missed(&mut self, stop: &Snapshot, message: &str) {
        self.outcome.counts.tally.lines_missed += 1;
        if !self.builds.standard.allows_gaps() {
            let expected = format!("a stop at {}", backtrace(stop));
            let contrast = Difference { expected, seen: "none".to_owned() };
            self.depart_at(stop, 0, Finding::error("missed-line", message), contrast);
        }
    }

    fn extra(&mut self, stop: &Snapshot, never_ran: bool) {
        let tally = &mut self.outcome.counts.tally;
        let finding = if never_ran {
            tally.false_stops += 1;
            Finding::error("false-stop", "a stop in code that never ran")
        } else {
            tally.out_of_order += 1;
            if self.builds.standard.allows_gaps() {
                return;
            }
            Finding::error("out-of-order", "a stop when this line was not about to run")
        };
        let seen = format!("a stop at {}", backtrace(stop));
        let contrast = Difference { expected: "no stop".to_owned(), seen };
        self.depart_at(stop, 0, finding, contrast);
    }

    fn line_of(&self, stop: &Snapshot) -> Option<Line> {
        self.builds.lines.line_of(place_of(stop)?)
    }

    fn depart_at(&mut self, stop: &Snapshot, level: usize, finding: Finding, contrast: Difference) {
        let place = stop.frames.get(level).map(|frame| &frame.place);
        let line = place.and_then(|place| self.builds.lines.line_of(place));
        self.depart(line, place.and_then(|place| place.function.as_deref()), finding, contrast);
    }

    fn depart(
        &mut self,
        line: Option<Line>,
        function: Option<&str>,
        finding: Finding,
        contrast: Difference,
    ) {
        let lines = &self.builds.lines;
        let quote = line.and_then(|line| lines.quote(line)).unwrap_or_default();
        let Difference { expected, seen } = contrast;
        let finding = Finding {
            location: line.map(|line| lines.location(line)),
            function: function.map(|name| abbreviate(name).into_owned()),
            detail: Some(format!("{quote}expected: {expected}\nseen:     {seen}\n")),
            ..finding
        };
        self.outcome.departures.push(Departure { finding, expected });
    }
}

fn place_of(stop: &Snapshot) -> Option<&Frame> {
    stop.frames.first().map(|frame| &frame.place)
}

fn places(stop: &Snapshot) -> impl Iterator<Item = &Frame> {
    stop.frames.iter().map(|frame| &frame.place)
}

fn has_same_frames(first: &Snapshot, second: &Snapshot) -> bool {
    first.frames.len() == second.frames.len()
        && places(first).zip(places(second)).all(|(first, second)| is_same_place(first, second))
}

/// Whether `step` is on the line that one of the frames of `earlier` was on.
fn is_within(step: &Snapshot, earlier: &Snapshot) -> bool {
    (0..earlier.frames.len()).any(|returns| {
        places(earlier).skip(returns).zip(places(step)).all(|(was, is)| is_same_place(was, is))
    })
}

/// Whether `later` is further down the same call, where a new call could not begin.
fn goes_on(earlier: &Snapshot, later: &Snapshot) -> bool {
    let mut pairs = places(earlier).zip(places(later));
    pairs.next().is_some_and(|(was, is)| was.function == is.function && was.line < is.line)
        && pairs.all(|(was, is)| is_same_place(was, is))
}

fn backtrace(stop: &Snapshot) -> String {
    crate::audit::judge::backtrace(places(stop).map(|it| (it.function.as_deref(), it.line)))
}

fn describe_end(end: &End) -> String {
    match end {
        End::Exited(status) => format!("exit status {status}"),
        End::Killed { signal, .. } => format!("signal {signal}"),
    }
}
