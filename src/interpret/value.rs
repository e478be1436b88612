//! A scalar, and how much of it the source decides.

use super::Fault;
use crate::ir::{Scalar, Signedness};

/// How far a value would be the same in a compiled program. Later variants say less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Exact,
    /// A place in an object, as [`super::Address`] encodes it. The real bits differ.
    Address,
    /// Only its sign is fixed, as with the result of `strcmp`.
    Sign,
    /// Computed from the bits of an address or of a `Sign`.
    Opaque,
    /// Never assigned. It may be copied, but nothing may depend on it.
    Unset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// Zero above the scalar's own size.
    pub bits: u64,
    pub certainty: Certainty,
    /// Of an `Unset` value, the bits that are exact all the same. Assigning one bit-field of a new
    /// struct gives such a value.
    pub set_bits: u64,
}

impl Value {
    pub const UNSET: Value = Value::ZERO.with(Certainty::Unset);
    pub const ZERO: Value = Value { bits: 0, certainty: Certainty::Exact, set_bits: 0 };

    /// `number` wrapped to the size of `scalar`.
    pub fn integer(scalar: Scalar, number: i128) -> Self {
        Self { bits: number as u64 & mask(scalar), ..Self::ZERO }
    }

    pub fn int(number: i32) -> Self {
        Self::integer(Scalar::I32, number.into())
    }

    /// `number` rounded to `scalar`.
    pub fn float(scalar: Scalar, number: f64) -> Self {
        let bits = match scalar {
            Scalar::F32 => (number as f32).to_bits().into(),
            _ => number.to_bits(),
        };
        Self { bits, ..Self::ZERO }
    }

    /// A value of which only `set_bits` have been assigned.
    pub fn partial(scalar: Scalar, bits: u64, set_bits: u64) -> Self {
        let set_bits = set_bits & mask(scalar);
        if set_bits == mask(scalar) {
            return Self::integer(scalar, bits.into());
        }
        Self { bits: bits & set_bits, certainty: Certainty::Unset, set_bits }
    }

    pub const fn with(self, certainty: Certainty) -> Self {
        Self { bits: self.bits, certainty, set_bits: 0 }
    }

    /// The bits that a compiled program would have too.
    pub fn exact_bits(self) -> u64 {
        if self.certainty == Certainty::Exact { u64::MAX } else { self.set_bits }
    }

    pub fn as_integer(self, scalar: Scalar, signedness: Signedness) -> i128 {
        let spare = 64 - width(scalar);
        match signedness {
            Signedness::Signed => ((self.bits << spare) as i64 >> spare).into(),
            Signedness::Unsigned => (self.bits << spare >> spare).into(),
        }
    }

    pub fn as_float(self, scalar: Scalar) -> f64 {
        match scalar {
            Scalar::F32 => f32::from_bits(self.bits as u32).into(),
            _ => f64::from_bits(self.bits),
        }
    }

    /// The value, for a `purpose` that decides what the program does next.
    pub fn exact(self, purpose: &'static str) -> Result<Self, Fault> {
        match self.certainty {
            Certainty::Exact => Ok(self),
            Certainty::Unset => {
                Err(Fault::undefined(format!("{purpose} depends on a value that was never set")))
            }
            _ => Err(Fault::Unpredictable(purpose)),
        }
    }
}

impl Certainty {
    /// The certainty of something computed from the bits of such a value.
    pub fn derived(self) -> Self {
        if self == Certainty::Exact { self } else { self.max(Certainty::Opaque) }
    }
}

/// The number of bits in `scalar`.
pub fn width(scalar: Scalar) -> u32 {
    if scalar == Scalar::Bool { 1 } else { scalar.size() as u32 * 8 }
}

fn mask(scalar: Scalar) -> u64 {
    u64::MAX >> (64 - width(scalar))
}

/// Refuses the scalars that a [`Value`] is too narrow for.
pub fn require_narrow(scalar: Scalar) -> Result<Scalar, Fault> {
    match scalar {
        Scalar::I128 => Err(Fault::unsupported("`__int128`")),
        Scalar::F80 | Scalar::F128 => Err(Fault::unsupported("`long double` and `__float128`")),
        _ => Ok(scalar),
    }
}
