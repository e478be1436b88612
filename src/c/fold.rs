//! Arithmetic on integer constants, each extended to 128 bits as its signedness says.

use std::cmp::Ordering;

use crate::ir::{BinaryOp, Predicate, Scalar, Signedness};

/// Reduces `bits` to the range of a type.
pub fn wrap(bits: i128, scalar: Scalar, signedness: Signedness) -> i128 {
    wrap_to_width(bits, 8 * scalar.size() as u32, signedness)
}

/// Reduces `bits` to the range of a bit-field, whose `width` is not zero.
pub fn wrap_to_width(bits: i128, width: u32, signedness: Signedness) -> i128 {
    let spare = 128 - width;
    match signedness {
        Signedness::Signed => bits << spare >> spare,
        Signedness::Unsigned => ((bits as u128) << spare >> spare) as i128,
    }
}

/// An operation whose result C does not define.
#[derive(Clone, Copy)]
pub enum Undefined {
    /// With the result wrapped, which is what gcc makes of it.
    Overflow(i128),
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

    /// The name of gcc's warning.
    pub fn switch(self) -> &'static str {
        match self {
            Undefined::Overflow(_) => "overflow",
            Undefined::DivisionByZero => "div-by-zero",
            Undefined::ShiftCount => "shift-count-overflow",
        }
    }
}

pub fn integers(
    op: BinaryOp,
    scalar: Scalar,
    signedness: Signedness,
    left: i128,
    right: i128,
) -> Result<i128, Undefined> {
    use BinaryOp::*;
    let is_signed = signedness == Signedness::Signed;
    let (result, has_overflowed) = match op {
        Divide | Remainder if right == 0 => return Err(Undefined::DivisionByZero),
        ShiftLeft | ShiftRight if !(0..8 * i128::from(scalar.size())).contains(&right) => {
            return Err(Undefined::ShiftCount);
        }
        Add => left.overflowing_add(right),
        Subtract => left.overflowing_sub(right),
        Multiply => left.overflowing_mul(right),
        Divide if is_signed => left.overflowing_div(right),
        Divide => ((left as u128 / right as u128) as i128, false),
        // C17 6.5.5: the remainder is undefined wherever the quotient is.
        Remainder if is_signed => match integers(Divide, scalar, signedness, left, right) {
            Ok(_) => (left % right, false),
            Err(_) => (0, true),
        },
        Remainder => ((left as u128 % right as u128) as i128, false),
        And => (left & right, false),
        Or => (left | right, false),
        Xor => (left ^ right, false),
        // gcc and clang define `1 << 31`, and programs rely on it.
        ShiftLeft => (wrap(left << right, scalar, signedness), false),
        ShiftRight if is_signed => (left >> right, false),
        ShiftRight => ((left as u128 >> right) as i128, false),
    };
    let wrapped = wrap(result, scalar, signedness);
    if is_signed && (has_overflowed || wrapped != result) {
        return Err(Undefined::Overflow(wrapped));
    }
    Ok(wrapped)
}

/// A key that sorts the values of a type in their order.
pub fn rank(bits: i128, signedness: Signedness) -> i128 {
    match signedness {
        Signedness::Signed => bits,
        Signedness::Unsigned => bits ^ i128::MIN,
    }
}

pub fn compare_integers(predicate: Predicate, sign: Signedness, left: i128, right: i128) -> bool {
    holds(predicate, Some(rank(left, sign).cmp(&rank(right, sign))))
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
