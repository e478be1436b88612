//! Holds all that a debugger shows at one stop against one moment of the true run.

use super::standard::Standard;
use super::survey::Line;
use super::timeline::Moment;
use super::values::{Comparer, Verdict, is_unknown};
use crate::debugger::trace::{SeenVariable, Sighting};
use crate::interpret::VariableView;
use crate::ir::LENGTH_PREFIX;
use crate::source::lengths;

/// A [`Sighting`], with each frame's place in the program's sources, if it has one.
pub struct Stop<'t> {
    pub sighting: &'t Sighting,
    pub lines: Vec<Option<Line>>,
}

/// One name in one frame. Either side may lack it.
pub struct Check<'t> {
    pub level: usize,
    pub expected: Option<&'t VariableView<'t>>,
    pub seen: Option<&'t SeenVariable>,
    pub verdict: Verdict,
}

pub struct Comparison<'t> {
    /// The debugger shows every frame, each with its function and line.
    pub has_true_backtrace: bool,
    pub checks: Vec<Check<'t>>,
}

impl<'t> Comparison<'t> {
    pub fn new(
        stop: &Stop<'t>,
        moment: &'t Moment<'t>,
        standard: Standard,
        is_approximate: bool,
    ) -> Self {
        let mut checks = Vec::new();
        let mut paired = 0;
        // Tail calls leave frames out, so each frame is sought among the rest of the true ones.
        let frames = &moment.frames;
        let mut next = 0;
        for (level, (seen, line)) in stop.sighting.frames.iter().zip(&stop.lines).enumerate() {
            let function = seen.place.function.as_deref();
            let is_it = |&at: &usize| {
                Some(frames[at].1.function) == function
                    && moment.lines_of(at).any(|it| Some(it) == *line)
            };
            let found = (next..if level == 0 { 1 } else { frames.len() }).find(is_it);
            let expected = found.map_or(&[][..], |at| &frames[at].1.variables);
            next = found.map_or(next.max(1), |at| at + 1);
            paired += usize::from(found.is_some());

            let globals = stop.sighting.globals.iter().filter(|_| level == 0);
            checks.extend(expected.iter().map(|variable| {
                let mut visible = seen.variables.iter().chain(globals.clone());
                let seen = visible.find(|seen| seen.name == variable.name);
                // A debugger should list even a variable that has no value yet.
                let is_missed = standard.is_strict || !is_unknown(&variable.contents);
                let verdict = if is_missed { Verdict::Unavailable } else { Verdict::NotComparable };
                Check { level, expected: Some(variable), seen, verdict }
            }));
            let is_extra = |seen: &&SeenVariable| {
                expected.iter().all(|it| it.name != seen.name)
                    && !seen.name.starts_with(LENGTH_PREFIX)
                    && !lengths::is_name(seen.name.as_bytes())
            };
            checks.extend(seen.variables.iter().filter(is_extra).map(|seen| {
                let is_wrong = standard.is_strict && found.is_some();
                let verdict = if is_wrong { Verdict::Wrong } else { Verdict::NotComparable };
                Check { level, expected: None, seen: Some(seen), verdict }
            }));
        }

        let mut comparer = Comparer::new(is_approximate);
        for (expected, seen) in checks.iter().filter_map(|check| check.expected.zip(check.seen)) {
            comparer.locate(expected, seen);
        }
        for check in &mut checks {
            if let Some((expected, seen)) = check.expected.zip(check.seen) {
                check.verdict = comparer.variable(expected, seen);
            }
        }
        let has_true_backtrace = paired == moment.frames.len() && paired == stop.lines.len();
        Self { has_true_backtrace, checks }
    }

    /// How strongly this speaks against the stop having been at that moment; 0 if not at all.
    pub fn misfit(&self, standard: Standard) -> usize {
        let wrong = self.checks.iter().filter(|check| check.verdict == Verdict::Wrong).count();
        // At a moment with other frames fewer values are compared, which must not look better.
        let backtrace = match self.has_true_backtrace {
            true => 0,
            false if standard.allows_gaps() => 3,
            false => 1000,
        };
        let is_absent =
            |check: &&Check| standard.is_strict && check.verdict == Verdict::Unavailable;
        wrong * 2 + self.checks.iter().filter(is_absent).count() + backtrace
    }
}
