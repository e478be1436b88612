//! Holds the variables of one stop against those of the reference.
//!
//! The reference ran twice, with other paint and at other addresses. What differs between those
//! runs is unset, or follows from an address or the time, and is not compared. An address itself
//! is compared by what it points at.

use super::addresses::{Likeness, Meaning, View};
use crate::audit::Standard;
use crate::audit::values::Verdict;
use crate::debugger::sample::{SampledFrame, SampledVariable, Scalar, ScalarKind};
use crate::debugger::{Frame, Value};

/// One moment, as the two runs of the reference showed it.
#[derive(Clone, Copy)]
pub struct Expected<'a> {
    pub first: View<'a>,
    pub second: View<'a>,
}

/// The verdict on one variable in one frame.
pub struct Check<'a> {
    pub name: &'a str,
    /// The frame, from 0 for the innermost.
    pub level: usize,
    pub verdict: Verdict,
    /// Its worst part, unless it is right or not comparable.
    pub contrast: Option<Contrast>,
}

pub struct Contrast {
    /// The part's path within the variable.
    pub path: String,
    /// `None` if the variable is not in scope.
    pub expected: Option<String>,
    pub seen: String,
}

/// Whether two frames are in one function on one line. The builds may be of two copies of a tree.
pub fn is_same_place(first: &Frame, second: &Frame) -> bool {
    first.function == second.function && is_same_line(first, second)
}

pub fn is_same_line(first: &Frame, second: &Frame) -> bool {
    let [first, second] =
        [first, second].map(|it| (it.line, it.file.as_ref().map(|it| it.file_name())));
    first == second
}

pub fn compare<'a>(expected: Expected<'a>, seen: View<'a>, standard: Standard) -> Vec<Check<'a>> {
    let comparer = Comparer { expected, seen, standard };
    let frames = expected.first.stop.frames.iter().zip(&expected.second.stop.frames);
    let frames = frames.zip(&seen.stop.frames).enumerate();
    let mut checks = Vec::new();
    for (level, ((first, second), shown)) in frames {
        if first.place.function != shown.place.function {
            break;
        }
        comparer.frame(level, [first, second, shown], &mut checks);
    }
    for first in &expected.first.stop.globals {
        // Which globals a debugger finds from a frame depends on how the program is split up.
        if let Some(shown) = named(&seen.stop.globals, &first.name) {
            let second = named(&expected.second.stop.globals, &first.name);
            checks.push(comparer.variable(0, first, second, Some(shown)));
        }
    }
    checks
}

fn named<'a>(variables: &'a [SampledVariable], name: &str) -> Option<&'a SampledVariable> {
    variables.iter().find(|variable| variable.name == name)
}

struct Comparer<'a> {
    expected: Expected<'a>,
    seen: View<'a>,
    standard: Standard,
}

impl<'a> Comparer<'a> {
    fn frame(&self, level: usize, frames: [&'a SampledFrame; 3], checks: &mut Vec<Check<'a>>) {
        let [Some(firsts), Some(seconds), Some(shown)] = frames.map(|it| it.variables.as_deref())
        else {
            return;
        };
        let is_painted = frames[0].is_painted && frames[1].is_painted;
        for first in firsts {
            let second = named(seconds, &first.name);
            let check = self.variable(level, first, second, named(shown, &first.name));
            let is_parameter = first.line == 0;
            let may_be_unset = !is_parameter && (!is_painted || first.has_variable_length);
            // Other compilers list a variable from the top of its block, with last time's value.
            let is_early = !self.standard.is_strict && Some(first.line) >= frames[0].place.line;
            let is_doubtful = match check.verdict {
                Verdict::Wrong => may_be_unset,
                Verdict::Unavailable => may_be_unset && !self.standard.is_strict,
                Verdict::Right | Verdict::NotComparable => false,
            };
            checks.push(match is_early || is_doubtful {
                true => Check { verdict: Verdict::NotComparable, contrast: None, ..check },
                false => check,
            });
        }
        let unexpected = shown.iter().filter(|it| named(firsts, &it.name).is_none());
        for variable in unexpected.filter(|_| self.standard.is_strict) {
            let seen = "it is listed".to_owned();
            let contrast = Some(Contrast { path: String::new(), expected: None, seen });
            checks.push(Check { name: &variable.name, level, verdict: Verdict::Wrong, contrast });
        }
    }

    fn variable(
        &self,
        level: usize,
        first: &'a SampledVariable,
        second: Option<&'a SampledVariable>,
        shown: Option<&'a SampledVariable>,
    ) -> Check<'a> {
        let name = &first.name;
        let mut check = Check { name, level, verdict: Verdict::NotComparable, contrast: None };
        let Some(second) = second else { return check };
        for (index, scalar) in first.layout.scalars.iter().enumerate() {
            let read = |variable, view| Reading::of(variable, index, &scalar.path, view);
            let Some((truth, again)) =
                read(first, self.expected.first).zip(read(second, self.expected.second))
            else {
                continue;
            };
            let seen = shown.and_then(|shown| read(shown, self.seen));
            let mut verdict = self.scalar(truth, again, seen);
            let is_reshaped = shown.is_some_and(|it| {
                it.is_available() && it.layout.scalars.iter().all(|it| it.path != scalar.path)
            });
            if verdict == Verdict::Unavailable && is_reshaped && self.standard.is_strict {
                verdict = Verdict::Wrong;
            }
            if verdict <= check.verdict {
                continue;
            }
            check.verdict = verdict;
            check.contrast = (verdict > Verdict::Right).then(|| Contrast {
                path: scalar.path.clone(),
                expected: Some(truth.describe()),
                seen: match (shown, seen) {
                    (None, _) => "no such variable".to_owned(),
                    (_, None) if is_reshaped => "no such member or element".to_owned(),
                    (_, None) => Value::Unavailable.to_string(),
                    (_, Some(seen)) => seen.describe(),
                },
            });
        }
        check
    }

    fn scalar(&self, truth: Reading, again: Reading, seen: Option<Reading>) -> Verdict {
        if truth.is_paint() && again.is_paint() {
            return Verdict::NotComparable;
        }
        let is_constant = truth.equals(again);
        if is_constant && seen.is_some_and(|seen| truth.equals(seen)) {
            return Verdict::Right;
        }
        let meanings = truth.meaning().zip(again.meaning());
        let meaning = match meanings {
            Some((first, second)) if first.likeness(&second) == Likeness::Same => Some(first),
            None if is_constant && !truth.is_part_of_address() => None,
            _ => return Verdict::NotComparable,
        };
        let Some(seen) = seen else { return Verdict::Unavailable };
        match meaning.zip(seen.meaning()).map(|(truth, seen)| truth.likeness(&seen)) {
            Some(Likeness::Same) => Verdict::Right,
            // An optimiser may merge constants and functions, and leave out allocations.
            Some(Likeness::Elsewhere) if !self.standard.is_strict => Verdict::NotComparable,
            _ => Verdict::Wrong,
        }
    }
}

/// One scalar of one variable in one run.
#[derive(Clone, Copy)]
struct Reading<'a> {
    scalar: &'a Scalar,
    /// The aligned eight bytes that it lies in.
    word: u64,
    view: View<'a>,
}

impl<'a> Reading<'a> {
    /// The scalar at `path`, which usually has the index `likely`.
    fn of(
        variable: &'a SampledVariable,
        likely: usize,
        path: &str,
        view: View<'a>,
    ) -> Option<Self> {
        let scalars = &variable.layout.scalars;
        let mut indices = std::iter::once(likely).chain(0..scalars.len());
        let index = indices.find(|&index| scalars.get(index).is_some_and(|it| it.path == path))?;
        Some(Self { scalar: &scalars[index], word: variable.word(index)?, view })
    }

    fn number(self) -> i128 {
        let unused = 64 - self.scalar.bits;
        let raised = self.word >> self.scalar.shift << unused;
        match self.scalar.kind {
            ScalarKind::Signed => (raised as i64 >> unused).into(),
            _ => (raised >> unused).into(),
        }
    }

    fn float(self) -> Option<f64> {
        (self.scalar.kind == ScalarKind::Float).then(|| match self.scalar.bits {
            32 => f32::from_bits(self.number() as u32).into(),
            _ => f64::from_bits(self.number() as u64),
        })
    }

    /// The sign and payload of a NaN depend on whether the compiler or the processor made it.
    fn equals(self, other: Self) -> bool {
        match (self.float(), other.float()) {
            (Some(a), Some(b)) => a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan(),
            (None, None) => self.number() == other.number(),
            _ => false,
        }
    }

    /// Whatever its type says, since a union or a cast can put an address in any word.
    fn meaning(self) -> Option<Meaning<'a>> {
        self.view.meaning(self.word).filter(|_| self.scalar.bits == 64)
    }

    /// A narrow scalar could well hold those bits by chance, and any scalar zeros.
    fn is_paint(self) -> bool {
        let differing = |byte| (self.word ^ u64::from_ne_bytes([byte; 8])) >> self.scalar.shift;
        let is_all = |byte| differing(byte).trailing_zeros() >= self.scalar.bits;
        self.scalar.bits >= 32 && self.view.stop.paint.filter(|&byte| byte != 0).is_some_and(is_all)
    }

    /// The low bits of an address are the same in every run, but not in every build.
    fn is_part_of_address(self) -> bool {
        self.word > u32::MAX.into() && self.view.meaning(self.word).is_some()
    }

    fn describe(self) -> String {
        if let Some(meaning) = self.meaning() {
            return meaning.to_string();
        }
        match (self.scalar.kind, self.float()) {
            (_, Some(float)) if self.scalar.bits == 32 => Value::Float(float as f32).to_string(),
            (_, Some(float)) => Value::Double(float).to_string(),
            (ScalarKind::Pointer, _) if self.word == 0 => "null".to_owned(),
            (ScalarKind::Pointer, _) => format!("{:#x}", self.word),
            _ => self.number().to_string(),
        }
    }
}
