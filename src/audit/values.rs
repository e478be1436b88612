//! Holds one variable, as a debugger shows it, against its true value.

use crate::debugger::Value;
use crate::debugger::trace::SeenVariable;
use crate::interpret::{Address, Contents, VariableView};

/// How far two results of libm, and all that follows from them, may differ in proportion.
const LIBM_TOLERANCE: f64 = 1e-9;

/// For an aggregate, the greatest verdict on any of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    NotComparable,
    Right,
    Unavailable,
    Wrong,
}

/// Compares the variables of one stop.
pub struct Comparer {
    is_approximate: bool,
    /// Where objects really lie, as the debugger's answers so far imply.
    addresses: Vec<(Address, u64)>,
}

impl Comparer {
    pub fn new(is_approximate: bool) -> Self {
        Self { is_approximate, addresses: Vec::new() }
    }

    /// Notes where a variable lies, so that pointers into it can be checked to the byte.
    pub fn locate(&mut self, expected: &VariableView, seen: &SeenVariable) {
        self.addresses.extend(seen.address.map(|address| (expected.address, address)));
    }

    pub fn variable(&mut self, expected: &VariableView, seen: &SeenVariable) -> Verdict {
        let verdict = self.contents(&expected.contents, &seen.value);
        match (&*expected.contents, &seen.pointee) {
            (Contents::Pointer { pointee, .. }, Some(seen)) => {
                verdict.max(self.contents(pointee, seen))
            }
            _ => verdict,
        }
    }

    fn contents(&mut self, expected: &Contents, seen: &Value) -> Verdict {
        let is_right = match (expected, seen) {
            _ if is_unknown(expected) => return Verdict::NotComparable,
            (_, Value::Unavailable | Value::Error(_)) => return Verdict::Unavailable,
            (_, Value::Other(_)) => return Verdict::NotComparable,
            (&Contents::Integer(expected), &Value::Char(code)) => expected == code.into(),
            (Contents::Integer(expected), Value::Integer(number))
            | (Contents::Integer(expected), Value::Enumerator { number, .. }) => expected == number,
            (&Contents::Float(expected), &Value::Double(number)) => {
                self.same(f64::from_bits(expected), number, 0.0)
            }
            (&Contents::Float(expected), &Value::Float(number)) => {
                self.same(f64::from_bits(expected), number.into(), (4.0 * f32::EPSILON).into())
            }
            (Contents::Null, &Value::Pointer { address, .. }) => address == 0,
            (&Contents::Pointer { target, .. }, &Value::Pointer { address, .. }) => {
                address != 0 && self.points_at(target, address)
            }
            (Contents::Array { length, elements }, Value::Array(seen)) => {
                // A note of how many more there are stands for the rest.
                let shown = elements.len() + usize::from(*length > elements.len() as u64);
                return self.parts(elements.iter().zip(seen), shown == seen.len());
            }
            (Contents::Struct(members), Value::Struct(seen)) => {
                let same_names = members.iter().map(|it| it.0).eq(seen.iter().map(|it| &it.0));
                let pairs = members.iter().zip(seen).map(|(member, seen)| (&member.1, &seen.1));
                return self.parts(pairs, same_names);
            }
            _ => false,
        };
        if is_right { Verdict::Right } else { Verdict::Wrong }
    }

    fn parts<'v>(
        &mut self,
        pairs: impl Iterator<Item = (&'v Contents<'v>, &'v Value)>,
        same_shape: bool,
    ) -> Verdict {
        let verdicts = pairs.map(|(expected, seen)| self.contents(expected, seen));
        verdicts.max().filter(|_| same_shape).unwrap_or(Verdict::Wrong)
    }

    /// No language here fixes the sign or payload of a NaN.
    fn same(&self, expected: f64, seen: f64, rounding: f64) -> bool {
        let slack = LIBM_TOLERANCE.max(rounding) * expected.abs().max(1.0);
        expected.to_bits() == seen.to_bits()
            || expected.is_nan() && seen.is_nan()
            || self.is_approximate && expected.is_finite() && (expected - seen).abs() <= slack
    }

    fn points_at(&mut self, target: Address, address: u64) -> bool {
        let start = |(place, address): (Address, u64)| address.wrapping_sub(place.offset.into());
        match self.addresses.iter().find(|(known, _)| known.object == target.object) {
            Some(&known) => start(known) == start((target, address)),
            None => {
                self.addresses.push((target, address));
                true
            }
        }
    }
}

pub fn is_unknown(contents: &Contents) -> bool {
    match contents {
        Contents::Unknown => true,
        Contents::Array { elements, .. } => elements.iter().all(is_unknown),
        Contents::Struct(members) => members.iter().all(|(_, member)| is_unknown(member)),
        _ => false,
    }
}

/// A true value, in the form in which [`Value`] shows itself. `?` is unset.
pub fn describe_expected(contents: &Contents) -> String {
    let braced = |parts: Vec<String>| format!("{{{}}}", parts.join(", "));
    match contents {
        Contents::Unknown => "?".to_owned(),
        Contents::Integer(number) => number.to_string(),
        Contents::Float(bits) => Value::Double(f64::from_bits(*bits)).to_string(),
        Contents::Null => "null".to_owned(),
        Contents::Pointer { pointee, .. } if is_unknown(pointee) => "<pointer>".to_owned(),
        Contents::Pointer { pointee, .. } => format!("<pointer> to {}", describe_expected(pointee)),
        Contents::Array { elements, .. } => {
            braced(elements.iter().map(describe_expected).collect())
        }
        Contents::Struct(members) => {
            let member = |(name, value): &(_, _)| format!("{name} = {}", describe_expected(value));
            braced(members.iter().map(member).collect())
        }
    }
}

pub fn describe_seen(variable: &SeenVariable) -> String {
    match (&variable.value, &variable.pointee) {
        (Value::Pointer { address, .. }, Some(pointee)) => format!("{address:#x} to {pointee}"),
        (value, _) => value.to_string(),
    }
}
