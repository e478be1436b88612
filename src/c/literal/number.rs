//! Integer and floating constants.

use super::{Outcome, invalid};
use crate::c::real::Real;
use crate::c::types::FloatName;
use crate::c::unsupported;
use crate::diagnostic::abbreviate;
use crate::ir::{Precision, Signedness, Target, Width};
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(u64, Width, Signedness),
    Floating(Real, Precision),
    /// GNU C's `1.0i`, which is how `<complex.h>` defines `I`.
    Imaginary(Real, Precision),
}

pub fn number(spelling: &str, span: Span, target: Target) -> Outcome<Number> {
    // The lexer lets digit separators in only where the dialect has them.
    let text = &spelling.replace('\'', "");
    let number = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] if text.contains(['.', 'p', 'P']) => floating(text, 16, target),
        [b'0', b'x' | b'X', ..] => integer(&text[2..], 16),
        [b'0', b'b' | b'B', ..] => integer(&text[2..], 2),
        _ if text.contains(['.', 'e', 'E']) => floating(text, 10, target),
        [b'0', ..] => integer(text, 8),
        _ => integer(text, 10),
    };
    number.or_else(|problem| match problem {
        Problem::Malformed => {
            invalid(span, format!("`{}` is not a valid number", abbreviate(spelling)))
        }
        Problem::TooLarge => invalid(span, "this integer is too large for its type"),
        Problem::Unsupported(subject) => Err(unsupported(span, subject).into()),
    })
}

enum Problem {
    Malformed,
    TooLarge,
    Unsupported(&'static str),
}

fn integer(body: &str, radix: u32) -> Result<Number, Problem> {
    use Signedness::*;
    let (digits, suffix) =
        body.split_at(body.find(|it: char| !it.is_digit(radix)).unwrap_or(body.len()));
    let length = suffix.strip_prefix(['u', 'U']).or_else(|| suffix.strip_suffix(['u', 'U']));
    let is_unsigned = length.is_some();
    let least = match length.unwrap_or(suffix) {
        _ if digits.is_empty() => return Err(Problem::Malformed),
        "" => Width::Int,
        "l" | "L" => Width::Long,
        "ll" | "LL" => Width::LongLong,
        "i" | "I" | "j" | "J" => return Err(Problem::Unsupported("complex integers are")),
        "wb" | "WB" => return Err(Problem::Unsupported("`_BitInt` is")),
        _ => return Err(Problem::Malformed),
    };
    let value = u64::from_str_radix(digits, radix).map_err(|_| Problem::TooLarge)?;
    let candidates = [
        (Width::Int, Signed, i32::MAX as u64),
        (Width::Int, Unsigned, u32::MAX.into()),
        (Width::Long, Signed, i64::MAX as u64),
        (Width::Long, Unsigned, u64::MAX),
        (Width::LongLong, Signed, i64::MAX as u64),
        (Width::LongLong, Unsigned, u64::MAX),
    ];
    let allows = |signedness| match signedness {
        Signed => !is_unsigned,
        Unsigned => is_unsigned || radix != 10,
    };
    let fits = |&(width, signedness, max): &_| width >= least && allows(signedness) && value <= max;
    // As in gcc, a decimal constant stays signed even if that takes `__int128`.
    let (width, signedness, _) =
        candidates.into_iter().find(fits).unwrap_or((Width::Int128, Signed, u64::MAX));
    Ok(Number::Integer(value, width, signedness))
}

fn floating(text: &str, radix: u32, target: Target) -> Result<Number, Problem> {
    let (body, suffix) = text.split_at(floating_length(text, radix).ok_or(Problem::Malformed)?);
    let suffix = suffix.to_ascii_lowercase();
    let real_suffix = suffix.strip_prefix(['i', 'j']).or_else(|| suffix.strip_suffix(['i', 'j']));
    let name = match real_suffix.unwrap_or(&suffix) {
        "f" | "f32" => FloatName::Float,
        "" | "d" | "f64" | "f32x" => FloatName::Double,
        "l" | "f64x" => FloatName::LongDouble,
        "q" | "f128" => FloatName::Float128,
        "df" | "dd" | "dl" => return Err(Problem::Unsupported("decimal floating types are")),
        "f16" => return Err(Problem::Unsupported("`_Float16` is")),
        _ => return Err(Problem::Malformed),
    };
    let precision = name.precision(target);
    let value = Real::parse(body, precision.scalar()).ok_or(Problem::Malformed)?;
    Ok(match real_suffix {
        Some(_) => Number::Imaginary(value, precision),
        None => Number::Floating(value, precision),
    })
}

/// The length of a floating constant without its suffix; `None` if it is malformed.
fn floating_length(text: &str, radix: u32) -> Option<usize> {
    let (digits, marker) = if radix == 16 { (&text[2..], ['p', 'P']) } else { (text, ['e', 'E']) };
    let mut rest = digits.trim_start_matches(|it: char| it.is_digit(radix) || it == '.');
    match rest.strip_prefix(marker) {
        Some(exponent) => {
            let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            rest = exponent.trim_start_matches(|it: char| it.is_ascii_digit());
            (rest.len() < exponent.len()).then_some(text.len() - rest.len())
        }
        None => (radix == 10).then_some(text.len() - rest.len()),
    }
}
