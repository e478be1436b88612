//! `printf`'s formats, as glibc writes them in the C locale.

use super::Arguments;
use crate::interpret::Fault;
use crate::interpret::memory::{self, Memory};
use crate::ir::{Scalar, Signedness};

/// One `%...` of a format.
#[derive(Default)]
struct Conversion {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    /// `hh`, `l` and the like.
    length: Vec<u8>,
    letter: u8,
}

/// Formats the format that `arguments` starts with.
pub fn format(arguments: &mut Arguments, memory: &Memory) -> Result<Vec<u8>, Fault> {
    let format = arguments.string(memory)?;
    let mut rest = format.as_slice();
    let mut output = Vec::new();
    while let Some(&byte) = rest.split_off_first() {
        match byte {
            b'%' => {
                output.extend(Conversion::parse(&mut rest, arguments)?.apply(arguments, memory)?)
            }
            _ => output.push(byte),
        }
    }
    Ok(output)
}

fn take_while<'f>(rest: &mut &'f [u8], allowed: &[u8]) -> &'f [u8] {
    let (taken, after) = rest.split_at(rest.iter().take_while(|it| allowed.contains(it)).count());
    *rest = after;
    taken
}

/// A width or a precision: digits, or `*` for the next argument.
fn amount(rest: &mut &[u8], arguments: &mut Arguments) -> Result<i64, Fault> {
    let amount = match take_while(rest, b"*") {
        [] => take_while(rest, b"0123456789")
            .iter()
            .fold(0i64, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into())),
        _ => arguments.int()?.into(),
    };
    if amount.unsigned_abs() > memory::LIMIT { Err(Fault::MemoryLimit) } else { Ok(amount) }
}

impl Conversion {
    fn parse(rest: &mut &[u8], arguments: &mut Arguments) -> Result<Self, Fault> {
        let mut this = Self { flags: take_while(rest, b"-+ #0").to_vec(), ..Self::default() };
        let width = amount(rest, arguments)?;
        this.width = width.unsigned_abs() as usize;
        this.flags.extend((width < 0).then_some(b'-'));
        if !take_while(rest, b".").is_empty() {
            this.precision = amount(rest, arguments)?.try_into().ok();
        }
        this.length = take_while(rest, b"hlzjt").to_vec();
        let letter = rest.split_off_first();
        this.letter = *letter.ok_or_else(|| Fault::undefined("a format ends inside a `%`"))?;
        Ok(this)
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn apply(&self, arguments: &mut Arguments, memory: &Memory) -> Result<Vec<u8>, Fault> {
        Ok(match self.letter {
            b'%' => b"%".to_vec(),
            b'c' => self.pad("", &[arguments.int()? as u8], false),
            b's' => {
                let limit = self.precision.unwrap_or(usize::MAX);
                self.pad("", &memory.string(arguments.address(memory)?, limit)?, false)
            }
            b'd' | b'i' => self.integer(arguments, Signedness::Signed)?,
            b'u' | b'o' | b'x' | b'X' => self.integer(arguments, Signedness::Unsigned)?,
            b'a' | b'A' if self.precision.is_none() && !self.has(b'0') => {
                self.float(arguments.double()?)
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' => self.float(arguments.double()?),
            b'p' => {
                arguments.next(Scalar::Pointer)?.exact("what `%p` prints")?;
                self.pad("", b"(nil)", false)
            }
            other => {
                return Err(Fault::Unsupported(format!("the format `%{}`", other.escape_ascii())));
            }
        })
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match is_negative {
            true => "-",
            false if self.has(b'+') => "+",
            false if self.has(b' ') => " ",
            false => "",
        }
    }

    fn integer(&self, arguments: &mut Arguments, signedness: Signedness) -> Result<Vec<u8>, Fault> {
        let (passed, printed) = match self.length.as_slice() {
            b"" => (Scalar::I32, Scalar::I32),
            b"h" => (Scalar::I32, Scalar::I16),
            b"hh" => (Scalar::I32, Scalar::I8),
            _ => (Scalar::I64, Scalar::I64),
        };
        let number = arguments.exact(passed)?.as_integer(printed, signedness);
        let digits = match self.letter {
            _ if number == 0 && self.precision == Some(0) => String::new(),
            b'o' => format!("{number:o}"),
            b'x' => format!("{number:x}"),
            b'X' => format!("{number:X}"),
            _ => number.abs().to_string(),
        };
        let digits = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len())) + &digits;
        let prefix = match self.letter {
            b'd' | b'i' => self.sign(number < 0),
            b'o' if self.has(b'#') && !digits.starts_with('0') => "0",
            b'x' if self.has(b'#') && number != 0 => "0x",
            b'X' if self.has(b'#') && number != 0 => "0X",
            _ => "",
        };
        Ok(self.pad(prefix, digits.as_bytes(), self.precision.is_none()))
    }

    fn float(&self, number: f64) -> Vec<u8> {
        let magnitude = number.abs();
        let precision = self.precision.unwrap_or(6);
        let mut text = match self.letter.to_ascii_lowercase() {
            _ if number.is_nan() => "nan".to_owned(),
            _ if number.is_infinite() => "inf".to_owned(),
            b'a' => hexadecimal(magnitude),
            b'f' => self.with_point(fixed(magnitude, precision)),
            b'e' => {
                let (digits, exponent) = scientific(magnitude, precision);
                format!("{}e{exponent:+03}", self.with_point(digits))
            }
            _ => self.general(magnitude, precision.max(1)),
        };
        if self.letter.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        self.pad(self.sign(number.is_sign_negative()), text.as_bytes(), number.is_finite())
    }

    /// `%g`, with `significant` digits.
    fn general(&self, magnitude: f64, significant: usize) -> String {
        let trimmed = |digits: String| match digits.contains('.') && !self.has(b'#') {
            true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => self.with_point(digits),
        };
        let (digits, exponent) = scientific(magnitude, significant - 1);
        if (-4..significant as i64).contains(&exponent) {
            trimmed(fixed(magnitude, (significant as i64 - 1 - exponent) as usize))
        } else {
            format!("{}e{exponent:+03}", trimmed(digits))
        }
    }

    fn with_point(&self, digits: String) -> String {
        if self.has(b'#') && !digits.contains('.') { digits + "." } else { digits }
    }

    fn pad(&self, prefix: &str, body: &[u8], allows_zeros: bool) -> Vec<u8> {
        let prefix = prefix.as_bytes();
        let gap = self.width.saturating_sub(prefix.len() + body.len());
        if self.has(b'-') {
            [prefix, body, &vec![b' '; gap]].concat()
        } else if self.has(b'0') && allows_zeros {
            [prefix, &vec![b'0'; gap], body].concat()
        } else {
            [&vec![b' '; gap], prefix, body].concat()
        }
    }
}

/// A double's decimal expansion ends by this digit. Rust's formatting refuses far larger precisions.
const LAST_DIGIT: usize = 1100;

fn fixed(magnitude: f64, precision: usize) -> String {
    let exact = precision.min(LAST_DIGIT);
    format!("{magnitude:.exact$}") + &"0".repeat(precision - exact)
}

fn scientific(magnitude: f64, precision: usize) -> (String, i64) {
    let exact = precision.min(LAST_DIGIT);
    let text = format!("{magnitude:.exact$e}");
    let (digits, exponent) = text.split_once('e').expect("`e` formats have an exponent");
    let exponent = exponent.parse().expect("an exponent is a number");
    (digits.to_owned() + &"0".repeat(precision - exact), exponent)
}

fn hexadecimal(magnitude: f64) -> String {
    let exponent = magnitude.to_bits() >> 52;
    let fraction = magnitude.to_bits() << 12 >> 12;
    let digits = format!("0x{}.{fraction:013x}", u8::from(exponent > 0));
    let exponent = if magnitude == 0.0 { 0 } else { exponent.max(1) as i64 - 1023 };
    format!("{}p{exponent:+}", digits.trim_end_matches('0').trim_end_matches('.'))
}
