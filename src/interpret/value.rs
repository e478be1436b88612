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
}

impl Value {
    pub const UNSET: Value = Value { bits: 0, certainty: Certainty::Unset };
    pub const ZERO: Value = Value { bits: 0, certainty: Certainty::Exact };

    /// `number` wrapped to the size of `scalar`.
    pub fn integer(scalar: Scalar, number: i128) -> Self {
        let bits = number as u64 & u64::MAX >> (64 - width(scalar));
        Self { bits, certainty: Certainty::Exact }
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
        Self { bits, certainty: Certainty::Exact }
    }

    pub fn with(self, certainty: Certainty) -> Self {
        Self { certainty, ..self }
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
