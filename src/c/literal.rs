//! The values of numbers, character constants and string literals (C17 6.4.4 and 6.4.5).

use super::{gnu_extension, unsupported};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::ir::{Signedness, Target, Width};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(u64, Width, Signedness),
    Float(f32),
    Double(f64),
}

type Outcome<T> = Result<T, Box<Diagnostic>>;

fn invalid<T>(span: Span, message: impl Into<String>) -> Outcome<T> {
    Err(Diagnostic::error("invalid-literal", span, message).into())
}

fn malformed<T>(text: &str, span: Span) -> Outcome<T> {
    invalid(span, format!("`{}` is not a valid number", abbreviate(text)))
}

pub fn number(text: &str, span: Span) -> Outcome<Number> {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] if text.contains(['.', 'p', 'P']) => floating(text, span, true),
        [b'0', b'x' | b'X', ..] => integer(text, span, &text[2..], 16),
        [b'0', b'b' | b'B', b'0' | b'1', ..] => Err(gnu_extension(span, "binary constants").into()),
        _ if text.contains(['.', 'e', 'E']) => floating(text, span, false),
        [b'0', ..] => integer(text, span, text, 8),
        _ => integer(text, span, text, 10),
    }
}

fn integer(text: &str, span: Span, body: &str, radix: u32) -> Outcome<Number> {
    use Signedness::*;
    let (digits, suffix) =
        body.split_at(body.find(|it: char| !it.is_digit(radix)).unwrap_or(body.len()));
    let length = suffix.strip_prefix(['u', 'U']).or_else(|| suffix.strip_suffix(['u', 'U']));
    let is_unsigned = length.is_some();
    let least = match length.unwrap_or(suffix) {
        _ if digits.is_empty() => return malformed(text, span),
        "" => Width::Int,
        "l" | "L" => Width::Long,
        "ll" | "LL" => Width::LongLong,
        _ => return malformed(text, span),
    };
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
    let typed = u64::from_str_radix(digits, radix).ok().and_then(|value| {
        let fits =
            |&(width, signedness, max): &_| width >= least && allows(signedness) && value <= max;
        let (width, signedness, _) = candidates.into_iter().find(fits)?;
        Some(Number::Integer(value, width, signedness))
    });
    typed.map_or_else(|| invalid(span, "this integer is too large for its type"), Ok)
}

fn floating(text: &str, span: Span, is_hexadecimal: bool) -> Outcome<Number> {
    let body = text.strip_suffix(['f', 'F', 'l', 'L']).unwrap_or(text);
    let is_float = text.ends_with(['f', 'F']);
    let value = match (is_hexadecimal, is_float) {
        (true, true) => hexadecimal(&body[2..], 24, -149).map(|it| Number::Float(it as f32)),
        (true, false) => hexadecimal(&body[2..], 53, -1074).map(Number::Double),
        (false, true) => body.parse().ok().map(Number::Float),
        (false, false) => body.parse().ok().map(Number::Double),
    };
    match value {
        None => malformed(text, span),
        Some(_) if text.ends_with(['l', 'L']) => {
            Err(unsupported(span, "`long double` constants are").into())
        }
        Some(value) => Ok(value),
    }
}

/// Rounds `1.8p3` to `precision` bits, of which the last is worth at least `2^least_exponent`.
fn hexadecimal(body: &str, precision: i64, least_exponent: i64) -> Option<f64> {
    let (digits, exponent) = body.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut mantissa = 0u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if mantissa >> 100 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // So far down, a digit can only break a tie.
            mantissa |= u128::from(digit != 0);
            exponent += 4;
        }
    }
    let length = i64::from(128 - mantissa.leading_zeros());
    let excess = (length - precision).max(least_exponent - exponent);
    if excess > length || mantissa == 0 {
        return Some(0.0);
    }
    if excess > 0 {
        let to_even = (1 << (excess - 1)) - 1 + (mantissa >> excess & 1);
        mantissa = (mantissa + to_even) >> excess;
        exponent += excess;
    }
    // In two steps, because the power alone may be out of range.
    let exponent = exponent.min(2000) as i32;
    Some(mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

/// The `int` that a character constant stands for. Several characters are packed as gcc does.
pub fn character(text: &str, span: Span, target: Target) -> Outcome<i32> {
    if !text.starts_with('\'') {
        return Err(unsupported(span, "wide character constants are").into());
    }
    let mut bytes = Vec::new();
    unescape(text, span, &mut bytes)?;
    match bytes[..] {
        [] => invalid(span, "a character constant cannot be empty"),
        [byte] if target.char_is_signed() => Ok((byte as i8).into()),
        [_, _, _, _, _, ..] => invalid(span, "this character constant is too long for an `int`"),
        _ => Ok(bytes.iter().fold(0, |value, &byte| value << 8 | i32::from(byte))),
    }
}

/// Appends the bytes of a string literal, without a terminator.
pub fn string(text: &str, span: Span, bytes: &mut Vec<u8>) -> Outcome<()> {
    let text = text.strip_prefix("u8").unwrap_or(text);
    if !text.starts_with('"') {
        return Err(unsupported(span, "wide string literals are").into());
    }
    unescape(text, span, bytes)
}

fn unescape(quoted: &str, span: Span, bytes: &mut Vec<u8>) -> Outcome<()> {
    let mut rest = &quoted[1..quoted.len() - 1];
    // Decoding the file has lost the original byte, and guessing would change the program.
    if rest.contains(char::REPLACEMENT_CHARACTER) {
        let error = Diagnostic::error("invalid-literal", span, "this literal is not valid UTF-8");
        let help = r"save the file as UTF-8, or write an escape such as `\xe9` or `\uFFFD`";
        return Err(error.help(help).into());
    }
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend_from_slice(plain.as_bytes());
        rest = escape(escaped, span, bytes)?;
    }
    bytes.extend_from_slice(rest.as_bytes());
    Ok(())
}

/// Reads the escape sequence that `text` starts with, after its backslash, and returns the rest.
fn escape<'a>(text: &'a str, span: Span, bytes: &mut Vec<u8>) -> Outcome<&'a str> {
    let digits = |text: &'a str, radix, most| {
        let length = text.chars().take(most).take_while(|it| it.is_digit(radix)).count();
        (u32::from_str_radix(&text[..length], radix).ok(), length, &text[length..])
    };
    let first = text.chars().next().unwrap_or('\\');
    let after = text.get(first.len_utf8()..).unwrap_or_default();
    let (value, rest) = match first {
        '\'' | '"' | '?' | '\\' => (Some(first.into()), after),
        'a' => (Some(7), after),
        'b' => (Some(8), after),
        't' => (Some(9), after),
        'n' => (Some(10), after),
        'v' => (Some(11), after),
        'f' => (Some(12), after),
        'r' => (Some(13), after),
        'e' | 'E' => return Err(gnu_extension(span, r"`\e` escapes").into()),
        '0'..='7' => {
            let (value, _, rest) = digits(text, 8, 3);
            (value, rest)
        }
        'x' => match digits(after, 16, usize::MAX) {
            (_, 0, _) => return invalid(span, r"`\x` needs a hexadecimal digit"),
            (value, _, rest) => (value, rest),
        },
        'u' | 'U' => {
            let wanted = if first == 'u' { 4 } else { 8 };
            let (value, length, rest) = digits(after, 16, wanted);
            let is_allowed =
                |it: &char| length == wanted && (*it >= '\u{a0}' || "$@`".contains(*it));
            let Some(character) = value.and_then(char::from_u32).filter(is_allowed) else {
                return invalid(span, "invalid universal character name");
            };
            bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            return Ok(rest);
        }
        _ => return invalid(span, format!(r"unknown escape sequence `\{}`", first.escape_debug())),
    };
    match value.and_then(|value| u8::try_from(value).ok()) {
        Some(byte) => bytes.push(byte),
        None => return invalid(span, "this escape sequence does not fit in a `char`"),
    }
    Ok(rest)
}
