//! Splits one file into preprocessing tokens. It reports nothing: a stray character is a token
//! too, and is a mistake only if it survives preprocessing.

use std::sync::Arc;

use super::names::{Interner, Name};
use super::token::{Token, TokenKind};
use crate::source::{FileId, SourceFile, Span};
use crate::support::Id;

pub struct Lexer {
    pub file: FileId,
    /// The file, with every backslash that ends a line removed along with the line break.
    source: Arc<SourceFile>,
    splices: Vec<Splice>,
    at: usize,
    starts_line: bool,
    /// While set, a line break is the end.
    pub in_directive: bool,
}

/// Where two lines were joined.
struct Splice {
    at: usize,
    /// The bytes removed here and earlier.
    removed: usize,
}

const IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

impl Lexer {
    pub fn new(file: FileId, source: &Arc<SourceFile>) -> Self {
        let (source, splices) = join_lines(source);
        Self { file, source, splices, at: 0, starts_line: true, in_directive: false }
    }

    pub fn file(&self) -> FileId {
        self.file
    }

    #[inline(always)]
    pub fn next(&mut self, names: &mut Interner) -> Token {
        let text = self.source.text();
        let bytes = text.as_bytes();
        let byte = |at: usize| bytes.get(at).copied().unwrap_or(0);
        let mut start = self.at;
        let (kind, end) = loop {
            let Some(&first) = bytes.get(start) else { break (TokenKind::End, start) };
            match first {
                b' ' | b'\t' | 0x0b | 0x0c => start += 1,
                b'\n' | b'\r' if self.in_directive => break (TokenKind::End, start),
                b'\n' | b'\r' => {
                    self.starts_line = true;
                    start += 1;
                }
                b'/' if byte(start + 1) == b'/' => start = line_end(bytes, start),
                b'/' if byte(start + 1) == b'*' => {
                    match memchr::memmem::find(&bytes[start + 2..], b"*/") {
                        Some(length) => start += length + 4,
                        None => break (TokenKind::UnclosedComment, bytes.len()),
                    }
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => break word(text, start),
                b'0'..=b'9' => break number(bytes, start),
                b'.' if byte(start + 1).is_ascii_digit() => break number(bytes, start),
                b'"' | b'\'' => break quoted(bytes, start),
                0x80.. => break non_ascii(text, start),
                _ => {
                    let (kind, length) = punctuator(first, |ahead| byte(start + ahead));
                    break (kind, start + length);
                }
            }
        };
        use TokenKind::*;
        let name = match kind {
            Identifier | Number | Character | String | Stray | UnclosedQuote => {
                names.intern(&text[start..end])
            }
            _ => Name::new(0),
        };
        let follows_space = start != self.at;
        self.at = end;
        let starts_line = std::mem::take(&mut self.starts_line);
        let span = self.span(start, end);
        Token { kind, name, span, starts_line, follows_space, from_macro: false }
    }

    /// Reads `"file"` or `<file>`, delimiters included, if that is what comes next.
    pub fn header_name(&mut self) -> Option<(String, Span)> {
        let text = self.source.text();
        let rest = text[self.at..line_end(text.as_bytes(), self.at)].trim_start();
        let closer = match rest.bytes().next()? {
            b'"' => '"',
            b'<' => '>',
            _ => return None,
        };
        let name = &rest[..rest[1..].find(closer)? + 2];
        let start = line_end(text.as_bytes(), self.at) - rest.len();
        self.at = start + name.len();
        Some((name.to_owned(), self.span(start, self.at)))
    }

    #[inline]
    fn span(&self, mut start: usize, mut end: usize) -> Span {
        if !self.splices.is_empty() {
            let removed_before = |at: usize| {
                let count = self.splices.partition_point(|splice| splice.at <= at);
                self.splices[..count].last().map_or(0, |splice| splice.removed)
            };
            end += removed_before(end.saturating_sub(1).max(start));
            start += removed_before(start);
        }
        Span::new(self.file, start as u32, end as u32)
    }
}

fn join_lines(source: &Arc<SourceFile>) -> (Arc<SourceFile>, Vec<Splice>) {
    let bytes = source.text().as_bytes();
    let (mut joined, mut splices, mut copied) = (Vec::new(), Vec::new(), 0);
    for backslash in memchr::memchr_iter(b'\\', bytes) {
        // Like gcc and clang, overlook blanks that nobody can see.
        let rest = &bytes[backslash + 1..];
        let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let line_break = match rest[blanks..] {
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            _ => continue,
        };
        joined.extend_from_slice(&bytes[copied..backslash]);
        copied = backslash + 1 + blanks + line_break;
        splices.push(Splice { at: joined.len(), removed: copied - joined.len() });
    }
    if splices.is_empty() {
        return (source.clone(), splices);
    }
    joined.extend_from_slice(&bytes[copied..]);
    (SourceFile::new(source.path().to_owned(), joined).into(), splices)
}

fn line_end(bytes: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |length| from + length)
}

#[inline(always)]
fn word(text: &str, start: usize) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let mut end = start;
    while bytes.get(end).is_some_and(|&byte| IS_WORD_BYTE[byte as usize]) {
        end += 1;
    }
    match bytes.get(end) {
        Some(b'"' | b'\'') if matches!(&bytes[start..end], b"L" | b"u" | b"U" | b"u8") => {
            quoted(bytes, end)
        }
        Some(0x80..) => (TokenKind::Identifier, unicode_word_end(text, end)),
        _ => (TokenKind::Identifier, end),
    }
}

#[cold]
fn unicode_word_end(text: &str, from: usize) -> usize {
    let length = text[from..].find(|it: char| !it.is_alphanumeric() && it != '_');
    length.map_or(text.len(), |length| from + length)
}

#[cold]
fn non_ascii(text: &str, start: usize) -> (TokenKind, usize) {
    match unicode_word_end(text, start) {
        end if end > start => (TokenKind::Identifier, end),
        _ => (TokenKind::Stray, text.ceil_char_boundary(start + 1)),
    }
}

/// A preprocessing number, which takes in more than the valid constants: `1.2.3`, `0xe+1`.
#[inline(always)]
fn number(bytes: &[u8], start: usize) -> (TokenKind, usize) {
    let mut end = start + 1;
    while let Some(&byte) = bytes.get(end) {
        let is_sign =
            || matches!(byte, b'+' | b'-') && matches!(bytes[end - 1] | 0x20, b'e' | b'p');
        if !(IS_WORD_BYTE[byte as usize] || byte == b'.' || is_sign()) {
            break;
        }
        end += 1;
    }
    (TokenKind::Number, end)
}

fn quoted(bytes: &[u8], opening: usize) -> (TokenKind, usize) {
    let quote = bytes[opening];
    let kind = if quote == b'"' { TokenKind::String } else { TokenKind::Character };
    let mut at = opening + 1;
    loop {
        match bytes[at..] {
            [] | [b'\n' | b'\r', ..] => return (TokenKind::UnclosedQuote, at),
            [b'\\', b'\\' | b'"' | b'\'', ..] => at += 2,
            [byte, ..] if byte == quote => return (kind, at + 1),
            _ => at += 1,
        }
    }
}

/// The longest punctuator that starts with `first`, and its length.
#[inline(always)]
fn punctuator(first: u8, ahead: impl Fn(usize) -> u8) -> (TokenKind, usize) {
    use TokenKind::*;
    match (first, ahead(1)) {
        (b'(', _) => (OpenParen, 1),
        (b')', _) => (CloseParen, 1),
        (b'[', _) => (OpenBracket, 1),
        (b']', _) => (CloseBracket, 1),
        (b'{', _) => (OpenBrace, 1),
        (b'}', _) => (CloseBrace, 1),
        (b',', _) => (Comma, 1),
        (b';', _) => (Semicolon, 1),
        (b'?', _) => (Question, 1),
        (b'~', _) => (Tilde, 1),
        (b'.', b'.') if ahead(2) == b'.' => (Ellipsis, 3),
        (b'.', _) => (Dot, 1),
        (b':', b'>') => (CloseBracket, 2),
        (b':', _) => (Colon, 1),
        (b'+', b'+') => (PlusPlus, 2),
        (b'+', b'=') => (PlusEqual, 2),
        (b'+', _) => (Plus, 1),
        (b'-', b'-') => (MinusMinus, 2),
        (b'-', b'=') => (MinusEqual, 2),
        (b'-', b'>') => (Arrow, 2),
        (b'-', _) => (Minus, 1),
        (b'*', b'=') => (StarEqual, 2),
        (b'*', _) => (Star, 1),
        (b'/', b'=') => (SlashEqual, 2),
        (b'/', _) => (Slash, 1),
        (b'%', b'=') => (PercentEqual, 2),
        (b'%', b'>') => (CloseBrace, 2),
        (b'%', b':') if (ahead(2), ahead(3)) == (b'%', b':') => (HashHash, 4),
        (b'%', b':') => (Hash, 2),
        (b'%', _) => (Percent, 1),
        (b'&', b'&') => (AndAnd, 2),
        (b'&', b'=') => (AmpersandEqual, 2),
        (b'&', _) => (Ampersand, 1),
        (b'|', b'|') => (OrOr, 2),
        (b'|', b'=') => (PipeEqual, 2),
        (b'|', _) => (Pipe, 1),
        (b'^', b'=') => (CaretEqual, 2),
        (b'^', _) => (Caret, 1),
        (b'!', b'=') => (BangEqual, 2),
        (b'!', _) => (Bang, 1),
        (b'=', b'=') => (EqualEqual, 2),
        (b'=', _) => (Equal, 1),
        (b'<', b'<') if ahead(2) == b'=' => (ShiftLeftEqual, 3),
        (b'<', b'<') => (ShiftLeft, 2),
        (b'<', b'=') => (LessEqual, 2),
        (b'<', b':') => (OpenBracket, 2),
        (b'<', b'%') => (OpenBrace, 2),
        (b'<', _) => (Less, 1),
        (b'>', b'>') if ahead(2) == b'=' => (ShiftRightEqual, 3),
        (b'>', b'>') => (ShiftRight, 2),
        (b'>', b'=') => (GreaterEqual, 2),
        (b'>', _) => (Greater, 1),
        (b'#', b'#') => (HashHash, 2),
        (b'#', _) => (Hash, 1),
        _ => (Stray, 1),
    }
}
