//! Floating constants of any precision, worked out in software so that the host makes no difference.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::ir::{BinaryOp, Scalar, Signedness};

/// A value in the widest format, which holds those of all the others exactly.
#[derive(Clone, Copy, Debug)]
pub struct Real(u128);

/// Evaluates `$body` with `$format` as the type that does the arithmetic of `$scalar`.
macro_rules! in_format {
    ($scalar:expr, $format:ident => $body:expr) => {
        match $scalar {
            Scalar::F32 => {
                type $format = Single;
                $body
            }
            Scalar::F64 => {
                type $format = Double;
                $body
            }
            Scalar::F80 => {
                type $format = X87DoubleExtended;
                $body
            }
            _ => {
                type $format = Quad;
                $body
            }
        }
    };
}

impl Real {
    pub const ZERO: Real = Real(0);

    fn widened(value: impl FloatConvert<Quad>) -> Real {
        Real(value.convert(&mut false).value.to_bits())
    }

    fn narrowed<Format: Float>(self) -> Format
    where
        Quad: FloatConvert<Format>,
    {
        self.quad().convert(&mut false).value
    }

    fn quad(self) -> Quad {
        Quad::from_bits(self.0)
    }

    pub fn infinity() -> Real {
        Real::widened(Quad::INFINITY)
    }

    pub fn nan(payload: u128, scalar: Scalar) -> Real {
        in_format!(scalar, Format => Real::widened(Format::qnan(Some(payload))))
    }

    pub fn smallest_normal(scalar: Scalar) -> Real {
        in_format!(scalar, Format => Real::widened(Format::smallest_normalized()))
    }

    /// Reads a decimal or hexadecimal constant that has no suffix.
    pub fn parse(text: &str, scalar: Scalar) -> Option<Real> {
        in_format!(scalar, Format => {
            let parsed = Format::from_str_r(text, Round::NearestTiesToEven).ok()?;
            Some(Real::widened(parsed.value))
        })
    }

    pub fn from_integer(bits: i128, signedness: Signedness, scalar: Scalar) -> Real {
        in_format!(scalar, Format => Real::widened(match signedness {
            Signedness::Signed => Format::from_i128(bits).value,
            Signedness::Unsigned => Format::from_u128(bits as u128).value,
        }))
    }

    /// A value out of range, for which C defines nothing, saturates as it does when gcc folds.
    pub fn to_integer(self, scalar: Scalar, signedness: Signedness) -> i128 {
        let width = 8 * scalar.size() as usize;
        match signedness {
            Signedness::Signed => self.quad().to_i128(width).value,
            Signedness::Unsigned => self.quad().to_u128(width).value as i128,
        }
    }

    pub fn from_bits(bits: u128, scalar: Scalar) -> Real {
        in_format!(scalar, Format => Real::widened(Format::from_bits(bits)))
    }

    pub fn to_bits(self, scalar: Scalar) -> u128 {
        in_format!(scalar, Format => self.narrowed::<Format>().to_bits())
    }

    /// The same value as a double, if a double holds it.
    pub fn to_double(self) -> Option<f64> {
        let double: Double = self.narrowed();
        (Real::widened(double).0 == self.0).then(|| f64::from_bits(double.to_bits() as u64))
    }

    pub fn rounded(self, scalar: Scalar) -> Real {
        in_format!(scalar, Format => Real::widened(self.narrowed::<Format>()))
    }

    pub fn is_zero(self) -> bool {
        self.quad().is_zero()
    }

    pub fn negated(self) -> Real {
        Real((-self.quad()).to_bits())
    }

    pub fn with_sign_of(self, other: Real) -> Real {
        Real(self.quad().copy_sign(other.quad()).to_bits())
    }

    pub fn compare(self, other: Real) -> Option<Ordering> {
        self.quad().partial_cmp(&other.quad())
    }

    /// `op` is one of `+ - * /`.
    pub fn apply(self, op: BinaryOp, other: Real, scalar: Scalar) -> Real {
        in_format!(scalar, Format => {
            let left: Format = self.narrowed();
            let right: Format = other.narrowed();
            let result = match op {
                BinaryOp::Add => left + right,
                BinaryOp::Subtract => left - right,
                BinaryOp::Multiply => left * right,
                _ => left / right,
            };
            Real::widened(result.value)
        })
    }
}
