//! Spells a double with the fewest digits that read back as the same double.

use super::writer::{Writer, integer};
use crate::ir::Predicate::*;
use crate::ir::{BinaryOp, Intrinsic, Op, Operand, Place, Scalar};

/// Enough for `-1.2345678901234567e-308` and its zero.
pub const BUFFER_SIZE: u64 = 32;

/// Any decimal with this many digits after its first survives the trip through a normal double, so
/// rounding to them finds every shorter spelling too.
const SAFE_DECIMALS: i32 = 14;

/// The powers of ten that are written out in full: 0.0001, but 1e-5.
const PLAIN_EXPONENTS: std::ops::Range<i32> = -4..16;

/// The body of a function of a buffer and a double.
pub fn write(writer: &mut Writer) {
    let [buffer, number] = writer.arguments();
    let magnitude = writer.value(Scalar::F64, Op::Intrinsic(Intrinsic::Absolute, [number].into()));
    let is_nan = writer.compare(number, NotEqual, number);
    let is_infinite = writer.compare(magnitude, Equal, Operand::double(f64::INFINITY));
    // The sign of a NaN means nothing, and differs between processors.
    for (holds, format) in [(is_nan, "nan"), (is_infinite, "%f")] {
        writer.when(holds, |writer| {
            spell(writer, buffer, format, &[number]);
            writer.leave(None);
        });
    }
    let decimals = writer.variable(Operand::int(SAFE_DECIMALS));
    let is_subnormal = writer.compare(magnitude, Less, Operand::double(f64::MIN_POSITIVE));
    writer.when(is_subnormal, |writer| writer.store(decimals, Operand::int(0)));
    writer.repeat(|writer| falls_short(writer, decimals), |writer| add(writer, decimals, 1));
    shorten(writer, decimals);
}

/// Spells the number with so many `decimals`, and gives whether that reads back as another.
fn falls_short(writer: &mut Writer, decimals: Place) -> Operand {
    let [buffer, number] = writer.arguments();
    let differs = |writer: &mut Writer| {
        let read_back = writer.ask("atof", Scalar::F64, &[buffer]);
        writer.compare(read_back, NotEqual, number)
    };
    let count = writer.load(Scalar::I32, decimals);
    spell(writer, buffer, "%.*e", &[count, number]);
    // Above a power of two the doubles are twice as far apart, so the next decimal up may do where
    // the nearest does not.
    let is_wrong = differs(writer);
    writer.when(is_wrong, |writer| {
        let mark = find_exponent(writer);
        let last = Place::at(writer.offset(mark, integer(-1)));
        let digit = writer.load(Scalar::I8, last);
        let can_rise = writer.compare(digit, NotEqual, byte(b'9'));
        writer.when(can_rise, |writer| {
            let next = writer.binary(BinaryOp::Add, digit, byte(1));
            writer.store(last, next);
        });
    });
    differs(writer)
}

/// Turns `2.500e+00` into `2.5`, and `1.000e-09` into `1e-9`.
fn shorten(writer: &mut Writer, decimals: Place) {
    let [buffer, number] = writer.arguments();
    let mark = find_exponent(writer);
    let after_mark = writer.offset(mark, integer(1));
    let exponent = writer.ask("atoi", Scalar::I32, &[after_mark]);
    let end = writer.variable(mark);
    let before_end = |writer: &mut Writer| {
        let end = writer.load(Scalar::Pointer, end);
        writer.offset(end, integer(-1))
    };
    let ends_with = |writer: &mut Writer, character| {
        let last = before_end(writer);
        let last = writer.load(Scalar::I8, Place::at(last));
        writer.compare(last, Equal, byte(character))
    };
    let drop_last = |writer: &mut Writer| {
        let last = before_end(writer);
        writer.store(end, last);
    };
    writer.repeat(
        |writer| {
            let count = writer.load(Scalar::I32, decimals);
            let has_decimals = writer.compare(count, Greater, Operand::int(0));
            let is_zero = ends_with(writer, b'0');
            writer.binary(BinaryOp::And, has_decimals, is_zero)
        },
        |writer| {
            drop_last(writer);
            add(writer, decimals, -1);
        },
    );
    let is_bare_point = ends_with(writer, b'.');
    writer.when(is_bare_point, drop_last);

    let is_small = writer.compare(exponent, Less, Operand::int(PLAIN_EXPONENTS.start));
    let is_large = writer.compare(exponent, GreaterOrEqual, Operand::int(PLAIN_EXPONENTS.end));
    let needs_exponent = writer.binary(BinaryOp::Or, is_small, is_large);
    writer.when(needs_exponent, |writer| {
        let end = writer.load(Scalar::Pointer, end);
        spell(writer, end, "e%d", &[exponent]);
        writer.leave(None);
    });
    let count = writer.load(Scalar::I32, decimals);
    let count = writer.binary(BinaryOp::Subtract, count, exponent);
    let is_whole = writer.compare(count, Less, Operand::int(0));
    writer.when(is_whole, |writer| {
        spell(writer, buffer, "%.0f", &[number]);
        writer.leave(None);
    });
    spell(writer, buffer, "%.*f", &[count, number]);
}

fn spell(writer: &mut Writer, at: Operand, format: &str, values: &[Operand]) {
    let format = writer.text(format);
    writer.format("sprintf", &[at], format, values);
}

fn find_exponent(writer: &mut Writer) -> Operand {
    writer.ask("strchr", Scalar::Pointer, &[writer.argument(0), Operand::int(b'e'.into())])
}

fn add(writer: &mut Writer, counter: Place, amount: i32) {
    let before = writer.load(Scalar::I32, counter);
    let after = writer.binary(BinaryOp::Add, before, Operand::int(amount));
    writer.store(counter, after);
}

fn byte(value: u8) -> Operand {
    Operand::Integer(Scalar::I8, value.into())
}
