//! Finds where a token ends, and of what kind it is (C17 6.4).

use std::borrow::Cow;

use super::Rules;
use crate::c::token::TokenKind;

const IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

/// The kind and the end of the token whose first byte is at `start`.
#[inline(always)]
pub fn token(text: &str, start: usize, rules: Rules) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let ahead = |distance: usize| bytes.get(start + distance).copied().unwrap_or(0);
    match bytes[start] {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => word(text, start, rules),
        b'0'..=b'9' => number(bytes, start, rules),
        b'.' if ahead(1).is_ascii_digit() => number(bytes, start, rules),
        b'"' | b'\'' => quoted(bytes, start),
        b'\\' | 0x80.. => match unicode_word_end(text, start) {
            end if end > start => (TokenKind::Identifier, end),
            _ => (TokenKind::Stray, text.ceil_char_boundary(start + 1)),
        },
        first => {
            let (kind, length) = punctuator(first, ahead);
            (kind, start + length)
        }
    }
}

#[inline(always)]
fn word(text: &str, start: usize, rules: Rules) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let mut end = start;
    while bytes.get(end).is_some_and(|&byte| IS_WORD_BYTE[byte as usize]) {
        end += 1;
    }
    match bytes.get(end) {
        Some(b'"' | b'\'') if is_literal_prefix(&bytes[start..=end], rules) => quoted(bytes, end),
        Some(b'\\' | 0x80..) => (TokenKind::Identifier, unicode_word_end(text, end)),
        _ => (TokenKind::Identifier, end),
    }
}

fn is_literal_prefix(with_quote: &[u8], rules: Rules) -> bool {
    match with_quote {
        [b'L', _] => true,
        [b'u' | b'U', _] | b"u8\"" => rules.has_unicode_literals,
        b"u8'" => rules.is_c23,
        _ => false,
    }
}

#[cold]
fn unicode_word_end(text: &str, from: usize) -> usize {
    let is_letter = |it: char| it.is_alphanumeric() || unicode_ident::is_xid_continue(it);
    let mut end = from;
    loop {
        let rest = &text[end..];
        let written = || rest.chars().next().map(|it| (it, it.len_utf8()));
        match universal_character(rest).or_else(written) {
            Some((character, length)) if is_letter(character) || character == '$' => end += length,
            _ => return end,
        }
    }
}

/// The character of the `\u00e9` or `\U000000e9` that `text` starts with, and that escape's length.
fn universal_character(text: &str) -> Option<(char, usize)> {
    let length = match text.as_bytes() {
        [b'\\', b'u', ..] => 6,
        [b'\\', b'U', ..] => 10,
        _ => return None,
    };
    let digits = text.get(2..length).filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit()))?;
    let character = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
    (!character.is_ascii()).then_some((character, length))
}

/// `caf\u00e9` is the same name as `café`.
pub fn plain_name(written: &str) -> Cow<'_, str> {
    if !written.contains('\\') {
        return written.into();
    }
    let mut name = String::new();
    let mut rest = written;
    while let Some(first) = rest.chars().next() {
        let (character, length) = universal_character(rest).unwrap_or((first, first.len_utf8()));
        name.push(character);
        rest = &rest[length..];
    }
    name.into()
}

/// A preprocessing number, which takes in more than the valid constants: `1.2.3`, `0xe+1`.
#[inline(always)]
fn number(bytes: &[u8], start: usize, rules: Rules) -> (TokenKind, usize) {
    let mut end = start + 1;
    while let Some(&byte) = bytes.get(end) {
        let belongs = match byte {
            b'.' => true,
            b'+' | b'-' => matches!(bytes[end - 1] | 0x20, b'e' | b'p'),
            b'\'' => rules.is_c23 && bytes.get(end + 1).is_some_and(u8::is_ascii_alphanumeric),
            _ => IS_WORD_BYTE[byte as usize],
        };
        if !belongs {
            break;
        }
        end += 1;
    }
    (TokenKind::Number, end)
}

pub fn quoted(bytes: &[u8], opening: usize) -> (TokenKind, usize) {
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
