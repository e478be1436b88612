//! Arithmetic on constants. An integer is held extended to 64 bits, as its signedness says.

use std::cmp::Ordering;

use crate::ir::{BinaryOp, Predicate, Scalar, Signedness};

/// Reduces `bits` to the range of a type.
pub fn wrap(bits: i64, scalar: Scalar, signedness: Signedness) -> i64 {
    let spare = 64 - 8 * scalar.size();
    match signedness {
        Signedness::Signed => bits << spare >> spare,
        Signedness::Unsigned => ((bits as u64) << spare >> spare) as i64,
    }
}

pub fn widen(bits: i64, signedness: Signedness) -> i128 {
    match signedness {
        Signedness::Signed => bits.into(),
        Signedness::Unsigned => (bits as u64).into(),
    }
}

/// An operation whose result C does not define.
#[derive(Clone, Copy)]
pub enum Undefined {
    /// With the result wrapped, which is what gcc makes of it.
    Overflow(i64),
    DivisionByZero,
    ShiftCount,
}

impl Undefined {
    pub fn description(self) -> &'static str {
        match self {
            Undefined::Overflow(_) => "the result does not fit in its signed type",
            Undefined::DivisionByZero => "division by zero",
            Undefined::ShiftCount => "the shift count is out of range",
        }
    }
}

pub fn integers(
    op: BinaryOp,
    scalar: Scalar,
    signedness: Signedness,
    left: i64,
    right: i64,
) -> Result<i64, Undefined> {
    let (left, right) = (widen(left, signedness), widen(right, signedness));
    let count = || {
        (0..8 * i128::from(scalar.size()))
            .contains(&right)
            .then_some(right)
            .ok_or(Undefined::ShiftCount)
    };
    let exact = match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::Divide => left.checked_div(right).ok_or(Undefined::DivisionByZero)?,
        BinaryOp::Remainder => {
            let quotient = left.checked_div(right).ok_or(Undefined::DivisionByZero)?;
            // C17 6.5.5: the remainder is undefined wherever the quotient is.
            if widen(wrap(quotient as i64, scalar, signedness), signedness) != quotient {
                return Err(Undefined::Overflow(0));
            }
            left % right
        }
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        // gcc and clang define `1 << 31`, and programs rely on it.
        BinaryOp::ShiftLeft => wrap((left << count()?) as i64, scalar, signedness).into(),
        BinaryOp::ShiftRight => left >> count()?,
    };
    let wrapped = wrap(exact as i64, scalar, signedness);
    let overflows = signedness == Signedness::Signed && i128::from(wrapped) != exact;
    if overflows { Err(Undefined::Overflow(wrapped)) } else { Ok(wrapped) }
}

/// Rounds to `float` if that is the type. A double is precise enough for the result of one
/// operation on floats to survive being rounded twice.
pub fn round(value: f64, scalar: Scalar) -> f64 {
    if scalar == Scalar::F32 { (value as f32).into() } else { value }
}

pub fn floats(op: BinaryOp, scalar: Scalar, left: f64, right: f64) -> Option<f64> {
    let exact = match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide => left / right,
        _ => return None,
    };
    // The sign of a new NaN depends on the machine, and the output must not.
    Some(if exact.is_nan() { f64::NAN } else { round(exact, scalar) })
}

pub fn compare_integers(predicate: Predicate, sign: Signedness, left: i64, right: i64) -> bool {
    holds(predicate, Some(widen(left, sign).cmp(&widen(right, sign))))
}

pub fn holds(predicate: Predicate, ordering: Option<Ordering>) -> bool {
    let Some(ordering) = ordering else {
        return matches!(predicate, Predicate::NotEqual | Predicate::LessOrUnordered);
    };
    match predicate {
        Predicate::Equal => ordering.is_eq(),
        Predicate::NotEqual | Predicate::LessOrGreater => ordering.is_ne(),
        Predicate::Less | Predicate::LessOrUnordered => ordering.is_lt(),
        Predicate::LessOrEqual => ordering.is_le(),
        Predicate::Greater => ordering.is_gt(),
        Predicate::GreaterOrEqual => ordering.is_ge(),
    }
}

pub fn integer_to_float(bits: i64, signedness: Signedness, to: Scalar) -> f64 {
    let exact = widen(bits, signedness);
    if to == Scalar::F32 { (exact as f32).into() } else { exact as f64 }
}

/// A value out of range, for which C defines nothing, saturates as it does when gcc folds.
pub fn float_to_integer(value: f64, to: Scalar, signedness: Signedness) -> i64 {
    let bits = 8 * to.size();
    let (least, greatest) = match signedness {
        Signedness::Signed => (-1 << (bits - 1), (1 << (bits - 1)) - 1),
        Signedness::Unsigned => (0, (1 << bits) - 1),
    };
    (value as i128).clamp(least, greatest) as i64
}
