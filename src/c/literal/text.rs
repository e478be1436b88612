//! Character constants and string literals, narrow and wide.

use super::{Outcome, invalid};
use crate::c::{Dialect, fold};
use crate::diagnostic::Diagnostic;
use crate::ir::{Architecture, Signedness, Target, Width};
use crate::source::Span;

/// What the prefix of a literal asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    Utf8,
    Utf16,
    Utf32,
    /// `L`: UTF-32 in a `wchar_t`.
    Wide,
}

impl Encoding {
    pub fn of(literal: &str) -> Encoding {
        match literal.as_bytes() {
            [b'u', b'8', ..] => Encoding::Utf8,
            [b'u', ..] => Encoding::Utf16,
            [b'U', ..] => Encoding::Utf32,
            [b'L', ..] => Encoding::Wide,
            _ => Encoding::Plain,
        }
    }

    /// The bytes in one element.
    pub fn unit_size(self) -> usize {
        match self {
            Encoding::Plain | Encoding::Utf8 => 1,
            Encoding::Utf16 => 2,
            Encoding::Utf32 | Encoding::Wide => 4,
        }
    }

    /// The type of a character constant with this prefix.
    pub fn character_type(self, target: Target) -> (Width, Signedness) {
        match self {
            Encoding::Plain => (Width::Int, Signedness::Signed),
            Encoding::Utf8 => (Width::Char, Signedness::Unsigned),
            Encoding::Utf16 => (Width::Short, Signedness::Unsigned),
            Encoding::Wide if target.architecture != Architecture::AArch64 => {
                (Width::Int, Signedness::Signed)
            }
            Encoding::Utf32 | Encoding::Wide => (Width::Int, Signedness::Unsigned),
        }
    }
}

/// The value of a character constant. Several characters are packed as gcc does.
pub fn character(
    text: &str,
    span: Span,
    target: Target,
    dialect: &Dialect,
    warnings: &mut Vec<Diagnostic>,
) -> Outcome<i64> {
    let encoding = Encoding::of(text);
    let mut bytes = Vec::new();
    string(text, span, encoding, &mut bytes, warnings)?;
    let units = bytes.chunks(encoding.unit_size());
    match (units.len(), encoding) {
        (0, _) => return invalid(span, "a character constant cannot be empty"),
        (1, Encoding::Plain) if dialect.char_is_signed => return Ok((bytes[0] as i8).into()),
        (1, _) => {}
        (_, Encoding::Plain | Encoding::Wide) => {
            let message = "this constant holds more than one byte";
            warnings
                .push(Diagnostic::warning("multi-character", span, message).switch("multichar"));
        }
        _ => return invalid(span, "this character constant is too long for its type"),
    }
    // What does not fit is lost from the front.
    let packed = units.flat_map(|unit| unit.iter().rev()).fold(0, |all, &it| all << 8 | it as i128);
    let (width, signedness) = encoding.character_type(target);
    Ok(fold::wrap(packed, width.scalar(), signedness) as i64)
}

/// Appends the elements of a literal in `encoding`, little-endian and without a terminator.
pub fn string(
    text: &str,
    span: Span,
    encoding: Encoding,
    bytes: &mut Vec<u8>,
    warnings: &mut Vec<Diagnostic>,
) -> Outcome<()> {
    let quoted = text.trim_start_matches(['u', '8', 'U', 'L']);
    let mut rest = &quoted[1..quoted.len() - 1];
    let mut writer = Writer { span, encoding, bytes, warnings };
    while let Some((plain, escaped)) = rest.split_once('\\') {
        writer.text(plain);
        rest = writer.escape(escaped)?;
    }
    writer.text(rest);
    Ok(())
}

struct Writer<'a> {
    span: Span,
    encoding: Encoding,
    bytes: &'a mut Vec<u8>,
    warnings: &'a mut Vec<Diagnostic>,
}

impl Writer<'_> {
    fn text(&mut self, text: &str) {
        match self.encoding.unit_size() {
            1 => self.bytes.extend_from_slice(text.as_bytes()),
            2 => self.bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            _ => self.bytes.extend(text.chars().flat_map(|it| u32::from(it).to_le_bytes())),
        }
    }

    fn warn(&mut self, message: String) {
        let warning = Diagnostic::warning("invalid-literal", self.span, message);
        self.warnings.push(warning.switch("pedantic-default"));
    }

    /// Reads the escape sequence that `text` starts with, after its backslash. Returns the rest.
    fn escape<'a>(&mut self, text: &'a str) -> Outcome<&'a str> {
        let first = text.chars().next().unwrap_or('\\');
        let after = text.get(first.len_utf8()..).unwrap_or_default();
        let character = match first {
            '\'' | '"' | '?' | '\\' | '(' | '[' | '{' | '%' => first,
            'a' => '\x07',
            'b' => '\x08',
            't' => '\t',
            'n' => '\n',
            'v' => '\x0b',
            'f' => '\x0c',
            'r' => '\r',
            'e' | 'E' => '\x1b',
            '0'..='7' => return self.numeric(text, 8, 3),
            'x' => return self.numeric(after, 16, usize::MAX),
            'u' => return self.universal(after, 4),
            'U' => return self.universal(after, 8),
            _ => {
                self.warn(format!(r"unknown escape sequence `\{}`", first.escape_debug()));
                first
            }
        };
        self.text(character.encode_utf8(&mut [0; 4]));
        Ok(after)
    }

    fn numeric<'a>(&mut self, text: &'a str, radix: u32, most: usize) -> Outcome<&'a str> {
        let digits = text.chars().take(most).map_while(|it| it.to_digit(radix));
        let size = self.encoding.unit_size();
        let mut value = 0u64;
        let mut length = 0;
        let mut fits = true;
        for digit in digits {
            value = value.wrapping_mul(radix.into()) | u64::from(digit);
            fits &= value >> (8 * size) == 0;
            length += 1;
        }
        if length == 0 {
            return invalid(self.span, r"`\x` needs a hexadecimal digit");
        }
        if !fits {
            self.warn("this escape sequence does not fit in one character".to_owned());
        }
        self.bytes.extend_from_slice(&value.to_le_bytes()[..size]);
        Ok(&text[length..])
    }

    fn universal<'a>(&mut self, text: &'a str, length: usize) -> Outcome<&'a str> {
        let digits = text.get(..length).filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit()));
        let value = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let is_allowed = |it: &char| *it >= '\u{a0}' || "$@`".contains(*it);
        let Some(character) = value.and_then(char::from_u32).filter(is_allowed) else {
            return invalid(self.span, "invalid universal character name");
        };
        self.text(character.encode_utf8(&mut [0; 4]));
        Ok(&text[length..])
    }
}
