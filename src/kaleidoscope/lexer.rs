//! Splits text into tokens. Punctuation comes one character at a time, because only the parser
//! knows which longer operators have been declared. For the same reason it is the parser that
//! reads strings: `"` may be an operator.

use crate::source::{FileId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Keyword(Keyword),
    Name,
    Number,
    Punctuation(u8),
    /// Digits and points that make no number, such as `1.2.3`.
    MalformedNumber,
    /// A character that has no use in the language.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Binary,
    Def,
    Else,
    Extern,
    For,
    If,
    In,
    Then,
    Unary,
    Var,
}

pub const KEYWORDS: [&str; 10] =
    ["binary", "def", "else", "extern", "for", "if", "in", "then", "unary", "var"];

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    file: FileId,
    text: &'a str,
    offset: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(file: FileId, text: &'a str) -> Self {
        Self { file, text, offset: 0 }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Goes on from `offset`, such as the end of an operator that the parser has put together.
    pub fn resume_at(&mut self, offset: u32) {
        self.offset = offset as usize;
    }

    // Returned through memory, a token is written in parts and read whole, which stalls.
    #[inline(always)]
    pub fn next_token(&mut self) -> Token {
        self.skip_blanks();
        let start = self.offset;
        let kind = match self.peek(0) {
            None => TokenKind::End,
            Some(b'.') if matches!(self.peek(1), Some(b'a'..=b'z' | b'A'..=b'Z' | b'_')) => {
                self.offset += 1;
                TokenKind::Punctuation(b'.')
            }
            Some(b'0'..=b'9' | b'.') => self.number(),
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => self.word(),
            Some(byte) if byte.is_ascii_punctuation() => {
                self.offset += 1;
                TokenKind::Punctuation(byte)
            }
            Some(_) => {
                self.offset = self.text.ceil_char_boundary(start + 1);
                TokenKind::Stray
            }
        };
        Token { kind, span: Span::new(self.file, start as u32, self.offset as u32) }
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        self.text.as_bytes().get(self.offset + ahead).copied()
    }

    fn skip_while(&mut self, belongs: impl Fn(u8) -> bool) {
        while self.peek(0).is_some_and(&belongs) {
            self.offset += 1;
        }
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.peek(0) {
                Some(b' ' | b'\t'..=b'\r') => self.offset += 1,
                Some(b'#') => self.skip_while(|byte| byte != b'\n' && byte != b'\r'),
                Some(0x1a | 0x80..) => match self.text[self.offset..].chars().next() {
                    Some(character) if is_invisible(character) => {
                        self.offset += character.len_utf8()
                    }
                    _ => return,
                },
                _ => return,
            }
        }
    }

    fn word(&mut self) -> TokenKind {
        let start = self.offset;
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        TokenKind::Keyword(match &self.text.as_bytes()[start..self.offset] {
            b"binary" => Keyword::Binary,
            b"def" => Keyword::Def,
            b"else" => Keyword::Else,
            b"extern" => Keyword::Extern,
            b"for" => Keyword::For,
            b"if" => Keyword::If,
            b"in" => Keyword::In,
            b"then" => Keyword::Then,
            b"unary" => Keyword::Unary,
            b"var" => Keyword::Var,
            _ => return TokenKind::Name,
        })
    }

    fn number(&mut self) -> TokenKind {
        let start = self.offset;
        let mut points = 0;
        while let Some(byte @ (b'0'..=b'9' | b'.')) = self.peek(0) {
            points += usize::from(byte == b'.');
            self.offset += 1;
        }
        let has_digits = self.offset - start > points;
        // An `e` with no digits after it starts a word, as in `1else`.
        if matches!(self.peek(0), Some(b'e' | b'E')) {
            let marker = if matches!(self.peek(1), Some(b'+' | b'-')) { 2 } else { 1 };
            if self.peek(marker).is_some_and(|byte| byte.is_ascii_digit()) {
                self.offset += marker;
                self.skip_while(|byte| byte.is_ascii_digit());
                if self.peek(0) == Some(b'.') {
                    self.skip_while(|byte| byte.is_ascii_digit() || byte == b'.');
                    return TokenKind::MalformedNumber;
                }
            }
        }
        if has_digits && points <= 1 { TokenKind::Number } else { TokenKind::MalformedNumber }
    }
}

/// What web pages and editors leave in a text: no-break and zero-width spaces, the byte order mark
/// of a concatenated file, and DOS's end-of-file mark.
fn is_invisible(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{1a}')
}
