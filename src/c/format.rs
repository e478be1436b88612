//! Reads the formats of `printf` and `scanf` (C17 7.21.6), with glibc's extensions.

use crate::ir::Width;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Print,
    Scan,
}

/// Where a function takes a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Formatted {
    pub family: Family,
    /// Counting from 0.
    pub position: usize,
    /// False if the arguments come in a `va_list`.
    pub takes_arguments: bool,
}

impl Formatted {
    /// For a function of the C library.
    pub fn of(name: &str) -> Option<Self> {
        let plain = name.strip_prefix('v');
        let (family, position) = match plain.unwrap_or(name) {
            "printf" => (Family::Print, 0),
            "fprintf" | "sprintf" => (Family::Print, 1),
            "snprintf" => (Family::Print, 2),
            "scanf" => (Family::Scan, 0),
            "fscanf" | "sscanf" => (Family::Scan, 1),
            _ => return None,
        };
        Some(Self { family, position, takes_arguments: plain.is_none() })
    }
}

/// A type, without the signedness that no conversion minds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Integer(Width),
    Float,
    Double,
    LongDouble,
    /// To anything.
    Pointer,
}

/// What one conversion takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Value(Value),
    PointerTo(Value),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Conversion<'a> {
    pub text: &'a [u8],
    pub wanted: Wanted,
    /// It is for a `*`, which gives a width or a precision.
    pub is_star: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Trouble<'a> {
    /// The format ends inside this conversion.
    Unfinished(&'a [u8]),
    Unknown(&'a [u8]),
    /// It is valid, but we do not follow it, like `%2$d`.
    Unfollowed,
}

/// Each argument that `format` asks for, in order.
pub fn conversions(format: &[u8], family: Family) -> Result<Vec<Conversion<'_>>, Trouble<'_>> {
    let mut rest = &format[..memchr::memchr(0, format).unwrap_or(format.len())];
    let mut conversions = Vec::new();
    while let Some(start) = memchr::memchr(b'%', rest) {
        let mut reader = Reader { text: &rest[start..], length: 1, stars: 0 };
        let wanted = match family {
            Family::Print => reader.print()?,
            Family::Scan => reader.scan()?,
        };
        let text = reader.so_far();
        let star = || Conversion { text, wanted: Wanted::Value(INT), is_star: true };
        conversions.extend(std::iter::repeat_with(star).take(reader.stars));
        conversions.extend(wanted.map(|wanted| Conversion { text, wanted, is_star: false }));
        rest = &rest[start + text.len()..];
    }
    Ok(conversions)
}

const INT: Value = Value::Integer(Width::Int);
const CHAR: Value = Value::Integer(Width::Char);

/// Reads the conversion that `text` starts with.
struct Reader<'a> {
    text: &'a [u8],
    length: usize,
    stars: usize,
}

impl<'a> Reader<'a> {
    fn so_far(&self) -> &'a [u8] {
        &self.text[..self.length]
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let is_there = self.text[self.length..].starts_with(prefix.as_bytes());
        self.length += if is_there { prefix.len() } else { 0 };
        is_there
    }

    fn skip(&mut self, bytes: &[u8]) {
        self.length += self.text[self.length..].iter().take_while(|it| bytes.contains(it)).count();
    }

    fn next(&mut self) -> Result<u8, Trouble<'a>> {
        let byte = *self.text.get(self.length).ok_or(Trouble::Unfinished(self.text))?;
        self.length += 1;
        Ok(byte)
    }

    fn number(&mut self) -> Result<(), Trouble<'a>> {
        self.skip(b"0123456789");
        if self.eat("$") { Err(Trouble::Unfollowed) } else { Ok(()) }
    }

    /// The integer that the length modifier stands for. `L` is `long long`, and for floats `long double`.
    fn modifier(&mut self) -> Result<Width, Trouble<'a>> {
        const MODIFIERS: [(&[&str], Width); 4] = [
            (&["hh"], Width::Char),
            (&["h"], Width::Short),
            (&["ll", "q", "L"], Width::LongLong),
            (&["l", "j", "z", "Z", "t"], Width::Long),
        ];
        // Decimal floats, and C23's exact widths.
        if ["H", "D", "w"].iter().any(|it| self.eat(it)) {
            return Err(Trouble::Unfollowed);
        }
        let found = MODIFIERS.iter().find(|(spellings, _)| spellings.iter().any(|it| self.eat(it)));
        Ok(found.map_or(Width::Int, |&(_, width)| width))
    }

    fn print(&mut self) -> Result<Option<Wanted>, Trouble<'a>> {
        self.skip(b"-+ #0'I");
        self.stars += usize::from(self.eat("*"));
        self.number()?;
        if self.eat(".") {
            self.stars += usize::from(self.eat("*"));
            self.number()?;
        }
        let width = self.modifier()?;
        Ok(Some(match (self.next()?, width) {
            (b'%' | b'm', _) => return Ok(None),
            (b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'b' | b'B', _) => {
                Wanted::Value(Value::Integer(width.max(Width::Int)))
            }
            (b'c' | b'C', _) => Wanted::Value(INT),
            (letter, Width::LongLong) if is_float(letter) => Wanted::Value(Value::LongDouble),
            (letter, _) if is_float(letter) => Wanted::Value(Value::Double),
            (b'S', _) | (b's', Width::Long) => Wanted::PointerTo(INT),
            (b's', _) => Wanted::PointerTo(CHAR),
            (b'p', _) => Wanted::Value(Value::Pointer),
            (b'n', _) => Wanted::PointerTo(Value::Integer(width)),
            _ => return Err(Trouble::Unknown(self.so_far())),
        }))
    }

    fn scan(&mut self) -> Result<Option<Wanted>, Trouble<'a>> {
        let is_skipped = self.eat("*");
        self.skip(b"'I");
        self.number()?;
        let allocates = self.eat("m");
        let width = self.modifier()?;
        let letter = self.next()?;
        if letter == b'[' {
            self.eat("^");
            self.next()?;
            while self.next()? != b']' {}
        }
        let target = match (letter, width) {
            (b'%', _) => return Ok(None),
            (b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'b' | b'n', _) => Value::Integer(width),
            // In GNU C89, `%as` allocates a string.
            (b'a', Width::Int) if self.eat("s") || self.eat("[") => {
                return Err(Trouble::Unfollowed);
            }
            (_, Width::LongLong) if is_float(letter) => Value::LongDouble,
            (_, Width::Long) if is_float(letter) => Value::Double,
            _ if is_float(letter) => Value::Float,
            (b'p', _) => Value::Pointer,
            (b'c' | b's' | b'[' | b'C' | b'S', _) if allocates => Value::Pointer,
            (b'C' | b'S', _) | (b'c' | b's' | b'[', Width::Long) => INT,
            (b'c' | b's' | b'[', _) => CHAR,
            _ => return Err(Trouble::Unknown(self.so_far())),
        };
        Ok((!is_skipped).then_some(Wanted::PointerTo(target)))
    }
}

fn is_float(letter: u8) -> bool {
    b"aAeEfFgG".contains(&letter)
}
