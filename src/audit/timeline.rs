//! The interpreter's run, as the moments at which a debugger must or may stop.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::standard::Standard;
use super::survey::{Line, Survey};
use crate::debugger::trace::{MAX_ELEMENTS, MAX_FRAMES, Mode};
use crate::interpret::{self, Event, Exit, Fault, FrameView, Halt, Machine};
use crate::ir::Module;
use crate::source::Sources;

/// Bounds the work of a program whose statements are few but long, or whose loop has none.
const OPERATIONS_PER_STATEMENT: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Required,
    Allowed,
    Forbidden,
}

/// What a moment means for one [`Mode`].
#[derive(Clone, Copy, Debug)]
pub struct Role {
    pub need: Need,
    /// The required moment that a stop here counts for.
    pub satisfies: Option<usize>,
}

pub struct Moment<'a> {
    /// Innermost first. A frame that has not changed is shared with the moment before.
    pub frames: Vec<Rc<(Line, FrameView<'a>)>>,
    /// It lies within a statement whose parts another compiler may put in another order.
    pub is_unordered: bool,
    roles: [Role; 2],
    /// For each frame, the lines of its statement. Another compiler may give any of them to any part
    /// of it. Empty for a strict standard.
    leeway: Box<[(u32, u32)]>,
}

impl Moment<'_> {
    pub fn line(&self) -> Line {
        self.frames[0].0
    }

    /// The lines that a debugger may show for the frame at `level`.
    pub fn lines_of(&self, level: usize) -> impl Iterator<Item = Line> {
        let own = self.frames[level].0;
        let numbers = self.leeway.get(level).map(|&(first, last)| first..=last);
        let numbers = numbers.filter(|numbers| numbers.contains(&own.number));
        numbers.unwrap_or(own.number..=own.number).map(move |number| Line { number, ..own })
    }

    pub fn role(&self, mode: Mode) -> Role {
        self.roles[mode as usize]
    }
}

/// How much of a run to audit, in statements.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    /// All of it; a longer one is refused.
    Whole {
        limit: u64,
    },
    First(u64),
}

impl Extent {
    pub fn limit(self) -> u64 {
        match self {
            Extent::Whole { limit } | Extent::First(limit) => limit,
        }
    }
}

pub struct Timeline<'a> {
    pub moments: Vec<Moment<'a>>,
    /// The moments of each line, in order.
    by_line: FxHashMap<Line, Vec<usize>>,
    /// `None` if only the start of the run is wanted.
    pub exit: Option<Exit>,
    /// The program has called libm, whose last digits differ between implementations.
    pub is_approximate: bool,
}

impl<'a> Timeline<'a> {
    /// Runs the program.
    pub fn record(
        modules: &'a [Module],
        sources: &Sources,
        survey: &Survey,
        standard: Standard,
        extent: Extent,
    ) -> Result<Self, Halt> {
        let (moments, calls) = Default::default();
        let mut recorder = Recorder { sources, survey, standard, moments, calls };
        let run = |observe: &mut dyn FnMut(&Machine<'a>, Event)| {
            let mut statements = 0;
            let limit = extent.limit();
            let outcome = interpret::run(
                modules,
                limit.saturating_mul(OPERATIONS_PER_STATEMENT),
                |machine, event| {
                    statements += u64::from(matches!(event, Event::Statement { .. }));
                    if statements > limit {
                        return Err(Fault::StepLimit);
                    }
                    observe(machine, event);
                    Ok(())
                },
            );
            match (outcome, extent) {
                (Err(_), Extent::First(_)) if statements > limit => Ok(None),
                (outcome, _) => outcome.map(Some),
            }
        };
        // A first run that records nothing refuses an endless program at once.
        run(&mut |_, _| {})?;
        let mut is_approximate = false;
        let exit = run(&mut |machine, event| {
            is_approximate = machine.has_called_libm();
            recorder.observe(machine, event);
        })?;
        let mut by_line: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, moment) in recorder.moments.iter().enumerate() {
            moment.lines_of(0).for_each(|line| by_line.entry(line).or_default().push(index));
        }
        Ok(Self { moments: recorder.moments, by_line, exit, is_approximate })
    }

    /// The moments at which a debugger must stop.
    pub fn required(&self, mode: Mode) -> impl Iterator<Item = (usize, &Moment<'a>)> {
        let moments = self.moments.iter().enumerate();
        moments.filter(move |(_, moment)| moment.role(mode).need == Need::Required)
    }

    pub fn moments_on(&self, line: Line) -> &[usize] {
        self.by_line.get(&line).map_or(&[], Vec::as_slice)
    }
}

/// What is remembered of one call that has not returned.
#[derive(Clone, Default)]
struct Call {
    /// The line of its latest moment.
    line: Option<Line>,
    /// For each mode, its latest required moment.
    required: [Option<usize>; 2],
    has_stored: bool,
    is_unordered: bool,
    /// Those of its present statement.
    lines: (u32, u32),
}

struct Recorder<'a, 's> {
    sources: &'s Sources,
    survey: &'s Survey,
    standard: Standard,
    moments: Vec<Moment<'a>>,
    calls: Vec<Call>,
}

impl<'a> Recorder<'a, '_> {
    fn observe(&mut self, machine: &Machine<'a>, event: Event) {
        let span = machine.span().expect("events come from code with a source");
        let line = Line::of(span, self.sources);
        let depth = machine.depth();
        self.calls.resize(depth, Call::default());
        let is_in_unordered_call = depth > 1 && self.calls[depth - 2].is_unordered;
        let call = &mut self.calls[depth - 1];
        let strict = self.standard.is_strict;
        let is_new_line = call.line != Some(line);
        let required_if = |holds| if holds { Need::Required } else { Need::Allowed };
        let needs = match event {
            Event::Statement { stop, repeats } => {
                let statement = self.survey.statement(stop);
                call.is_unordered = !strict && (statement.is_unordered || is_in_unordered_call);
                call.lines = statement.lines;
                let counts = strict || statement.has_effect && !is_punctuation(line, self.sources);
                // Another compiler may put a loop's breakpoint on its entry, not on its test.
                let fires = statement.leads_its_line && (strict || !repeats);
                [required_if(counts && is_new_line), required_if(counts && fires)]
            }
            Event::Call | Event::Returned => {
                let fires_twice = strict && self.survey.is_part_of_lone_statement(span, line);
                [Need::Allowed, if fires_twice { Need::Forbidden } else { Need::Allowed }]
            }
            Event::Compute if !strict && (is_new_line || call.has_stored) => [Need::Allowed; 2],
            Event::Stored if self.standard.allows_late_stops() => [Need::Allowed; 2],
            Event::Compute | Event::Stored => {
                call.has_stored |= event == Event::Stored;
                return;
            }
        };
        call.line = Some(line);
        call.has_stored = false;
        let roles = std::array::from_fn(|mode| {
            let need = needs[mode];
            if need == Need::Required {
                call.required[mode] = Some(self.moments.len());
                return Role { need, satisfies: call.required[mode] };
            }
            let is_same_visit = |&earlier: &usize| !strict && self.moments[earlier].line() == line;
            Role { need, satisfies: call.required[mode].filter(is_same_visit) }
        });
        let is_unordered = call.is_unordered;
        let frames = self.frames(machine);
        let calls = self.calls.iter().rev().take(if strict { 0 } else { frames.len() });
        let leeway = calls.map(|call| call.lines).collect();
        self.moments.push(Moment { frames, is_unordered, roles, leeway });
    }

    fn frames(&self, machine: &Machine<'a>) -> Vec<Rc<(Line, FrameView<'a>)>> {
        let before = self.moments.last().map_or(&[][..], |moment| &moment.frames);
        let share = |(level, mut view): (usize, FrameView<'a>)| {
            // A call or a return moves each frame by one level.
            let mut nearby = before.iter().skip(level.saturating_sub(1)).take(3);
            // Large variables seldom change, so they are shared even where the frame is not.
            for variable in &mut view.variables {
                let mut earlier = nearby.clone().flat_map(|frame| &frame.1.variables);
                if let Some(same) = earlier.find(|earlier| *earlier == variable) {
                    variable.contents = same.contents.clone();
                }
            }
            let same = nearby.find(|frame| frame.1 == view).cloned();
            same.unwrap_or_else(|| Rc::new((Line::of(view.span, self.sources), view)))
        };
        machine.backtrace(MAX_ELEMENTS).take(MAX_FRAMES).enumerate().map(share).collect()
    }
}

/// Whether `line` holds only braces, to which compilers give code as they please, and comments.
pub fn is_punctuation(line: Line, sources: &Sources) -> bool {
    let mut rest = line.text(sources);
    loop {
        rest = rest.trim_start_matches(|it: char| it.is_whitespace() || "{};".contains(it));
        match rest.strip_prefix("/*") {
            Some(comment) => rest = comment.split_once("*/").map_or("", |(_, after)| after),
            None => return rest.is_empty() || rest.starts_with("//"),
        }
    }
}
