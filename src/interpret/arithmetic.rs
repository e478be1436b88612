//! Operators, comparisons and conversions on values.

use std::cmp::Ordering;

use super::value::{Certainty, Value, width};
use super::{Address, Fault};
use crate::ir::{BinaryOp, Predicate, Scalar, Signedness};

pub fn binary(
    operator: BinaryOp,
    signedness: Signedness,
    scalar: Scalar,
    left: Value,
    right: Value,
) -> Result<Value, Fault> {
    if scalar.is_float() {
        let result = float_binary(operator, left.as_float(scalar), right.as_float(scalar));
        // A double holds enough digits that rounding twice gives a float's own result.
        return Ok(Value::float(scalar, result).with(left.certainty.max(right.certainty).derived()));
    }
    let certainty = match (operator, left.certainty, right.certainty) {
        (BinaryOp::Add | BinaryOp::Subtract, Certainty::Address, Certainty::Exact)
        | (BinaryOp::Add, Certainty::Exact, Certainty::Address) => Certainty::Address,
        (BinaryOp::Subtract, ..) if share_an_object(left, right) => Certainty::Exact,
        (_, left, right) => left.max(right).derived(),
    };
    if certainty == Certainty::Unset {
        return Ok(partly_set(operator, signedness, scalar, left, right));
    }
    if certainty >= Certainty::Opaque {
        return Ok(Value::ZERO.with(certainty));
    }
    let a = left.as_integer(scalar, signedness);
    let b = right.as_integer(scalar, signedness);
    let fitting = |result: i128| {
        let wrapped = Value::integer(scalar, result).as_integer(scalar, signedness);
        if signedness == Signedness::Signed && wrapped != result {
            return Err(Fault::undefined(format!("signed overflow, with operands {a} and {b}")));
        }
        Ok(result)
    };
    let result = match operator {
        BinaryOp::Divide | BinaryOp::Remainder if b == 0 => {
            return Err(Fault::undefined("division by zero"));
        }
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if !(0..width(scalar).into()).contains(&b) => {
            return Err(Fault::undefined(format!("a shift by {b} bits")));
        }
        BinaryOp::Add => fitting(a + b)?,
        BinaryOp::Subtract => fitting(a - b)?,
        BinaryOp::Multiply => fitting(a.wrapping_mul(b))?,
        BinaryOp::Divide => fitting(a / b)?,
        BinaryOp::Remainder => fitting(a / b).and(Ok(a % b))?,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::ShiftLeft => a << b,
        BinaryOp::ShiftRight => a >> b,
    };
    Ok(Value::integer(scalar, result).with(certainty))
}

/// What is known of a result when an operand has unset bits: enough for the masks and shifts that
/// reach a bit-field.
fn partly_set(
    operator: BinaryOp,
    signedness: Signedness,
    scalar: Scalar,
    left: Value,
    right: Value,
) -> Value {
    let [a, b] = [left.bits, right.bits];
    let [set_a, set_b] = [left.exact_bits(), right.exact_bits()];
    let is_shift_known = right.certainty == Certainty::Exact && b < width(scalar).into();
    let (bits, set_bits) = match operator {
        BinaryOp::And => (a & b, set_a & set_b | set_a & !a | set_b & !b),
        BinaryOp::Or => (a | b, set_a & set_b | set_a & a | set_b & b),
        BinaryOp::Xor => (a ^ b, set_a & set_b),
        BinaryOp::ShiftLeft if is_shift_known => (a << b, !(!set_a << b)),
        BinaryOp::ShiftRight if is_shift_known => {
            let shifted = |bits| (extended(bits, scalar, signedness) >> b) as u64;
            (shifted(a), !shifted(!set_a))
        }
        _ => (0, 0),
    };
    Value::partial(scalar, bits, set_bits)
}

fn extended(bits: u64, scalar: Scalar, signedness: Signedness) -> i128 {
    Value::integer(scalar, bits.into()).as_integer(scalar, signedness)
}

fn float_binary(operator: BinaryOp, a: f64, b: f64) -> f64 {
    match operator {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        _ => unreachable!("the validator allows no other operator on floats"),
    }
}

pub fn negate(scalar: Scalar, value: Value) -> Value {
    Value::float(scalar, -value.as_float(scalar)).with(value.certainty.derived())
}

pub fn compare(
    predicate: Predicate,
    signedness: Signedness,
    scalar: Scalar,
    left: Value,
    right: Value,
) -> Value {
    let order = if scalar.is_float() {
        left.as_float(scalar).partial_cmp(&right.as_float(scalar))
    } else {
        Some(left.as_integer(scalar, signedness).cmp(&right.as_integer(scalar, signedness)))
    };
    let holds = match predicate {
        Predicate::Equal => order == Some(Ordering::Equal),
        Predicate::NotEqual => order != Some(Ordering::Equal),
        Predicate::Less => order.is_some_and(Ordering::is_lt),
        Predicate::LessOrEqual => order.is_some_and(Ordering::is_le),
        Predicate::Greater => order.is_some_and(Ordering::is_gt),
        Predicate::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
        Predicate::LessOrUnordered => order.is_none_or(Ordering::is_lt),
        Predicate::LessOrGreater => order.is_some_and(Ordering::is_ne),
    };
    let weakest = left.certainty.max(right.certainty);
    let is_fixed = match weakest {
        Certainty::Address => {
            matches!(predicate, Predicate::Equal | Predicate::NotEqual)
                || share_an_object(left, right)
        }
        Certainty::Sign => left == Value::ZERO || right == Value::ZERO,
        _ => false,
    };
    let certainty = if is_fixed { Certainty::Exact } else { weakest.derived() };
    Value::integer(Scalar::Bool, holds.into()).with(certainty)
}

pub fn convert(
    signedness: Signedness,
    from: Scalar,
    to: Scalar,
    value: Value,
) -> Result<Value, Fault> {
    if from == Scalar::Pointer || to == Scalar::Pointer {
        return Ok(value);
    }
    if value.certainty == Certainty::Unset && from.is_integer() && to.is_integer() {
        let converted = |bits| extended(bits, from, signedness) as u64;
        return Ok(Value::partial(to, converted(value.bits), !converted(!value.set_bits)));
    }
    if value.certainty != Certainty::Exact {
        return Ok(Value::ZERO.with(value.certainty.derived()));
    }
    Ok(match (from.is_float(), to) {
        (true, Scalar::F32 | Scalar::F64) => Value::float(to, value.as_float(from)),
        (true, _) => {
            let number = value.as_float(from);
            let result = Value::integer(to, number as i128);
            if number.is_nan() || result.as_integer(to, signedness) != number as i128 {
                return Err(Fault::undefined(format!("{number:e} does not fit the integer type")));
            }
            result
        }
        // Going through a double would round twice.
        (false, Scalar::F32) => {
            Value::float(to, (value.as_integer(from, signedness) as f32).into())
        }
        (false, Scalar::F64) => Value::float(to, value.as_integer(from, signedness) as f64),
        (false, _) => Value::integer(to, value.as_integer(from, signedness)),
    })
}

fn share_an_object(left: Value, right: Value) -> bool {
    matches!((Address::of(left), Address::of(right)), (Some(a), Some(b)) if a.object == b.object)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn int(operator: BinaryOp, signedness: Signedness, a: i32, b: i32) -> Option<i32> {
        let result = binary(operator, signedness, Scalar::I32, Value::int(a), Value::int(b));
        result.ok().map(|value| value.bits as i32)
    }

    #[test]
    fn only_signed_arithmetic_can_overflow() {
        assert_eq!(int(BinaryOp::Add, Signedness::Signed, i32::MAX, 1), None);
        assert_eq!(int(BinaryOp::Add, Signedness::Unsigned, i32::MAX, 1), Some(i32::MIN));
        assert_eq!(int(BinaryOp::Remainder, Signedness::Signed, i32::MIN, -1), None);
        assert_eq!(int(BinaryOp::Remainder, Signedness::Signed, -7, 2), Some(-1));
        assert_eq!(int(BinaryOp::ShiftRight, Signedness::Signed, -8, 1), Some(-4));
        assert_eq!(int(BinaryOp::ShiftLeft, Signedness::Unsigned, 1, 32), None);
    }

    #[test]
    fn a_bit_field_can_be_set_and_read_among_unset_bits() {
        let apply = |operator, left, right| {
            binary(operator, Signedness::Signed, Scalar::I32, left, Value::int(right)).unwrap()
        };
        let word = apply(BinaryOp::Or, apply(BinaryOp::And, Value::UNSET, !0x70), 0x50);
        let field = |first: i32| {
            apply(BinaryOp::ShiftRight, apply(BinaryOp::ShiftLeft, word, 29 - first), 29)
        };
        assert_eq!(field(4), Value::int(-3));
        assert_eq!([field(3).certainty, field(5).certainty], [Certainty::Unset; 2]);
    }

    #[test]
    fn a_float_must_fit_the_integer_it_becomes() {
        let to_byte = |number| {
            let value = Value::float(Scalar::F64, number);
            convert(Signedness::Unsigned, Scalar::F64, Scalar::I8, value).ok().map(|it| it.bits)
        };
        assert_eq!([255.9, -0.9, 256.0, f64::NAN].map(to_byte), [Some(255), Some(0), None, None]);
    }
}
