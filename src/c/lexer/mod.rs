//! Splits one file into preprocessing tokens. It reports nothing: a stray character is a token
//! too, and is a mistake only if it survives preprocessing.

mod scan;
mod text;

use std::rc::Rc;

pub use self::text::Text;
use super::names::{Interner, Name};
use super::options::{Options, Standard};
use super::token::{Token, TokenKind};
use crate::source::{FileId, Span};
use crate::support::Id;

/// What the dialect changes about tokens.
#[derive(Clone, Copy)]
pub struct Rules {
    pub has_line_comments: bool,
    /// `u"..."`, `U'x'` and `u8"..."`.
    has_unicode_literals: bool,
    /// `1'000` and `u8'x'`.
    is_c23: bool,
}

impl Rules {
    pub fn new(options: &Options) -> Self {
        let dialect = options.dialect;
        let first_with_unicode = if dialect.is_gnu { Standard::C99 } else { Standard::C11 };
        Self {
            has_line_comments: dialect.is_gnu || dialect.standard >= Standard::C99,
            has_unicode_literals: dialect.standard >= first_with_unicode,
            is_c23: dialect.standard >= Standard::C23,
        }
    }

    /// The kind and the length of the token that `text` starts with, if it starts with one.
    pub fn first_token(self, text: &str) -> Option<(TokenKind, usize)> {
        let is_comment = text.starts_with("//") || text.starts_with("/*");
        (!is_comment && !text.is_empty()).then(|| scan::token(text, 0, self))
    }
}

#[derive(Clone)]
pub struct Lexer {
    pub file: FileId,
    pub rules: Rules,
    text: Rc<Text>,
    at: usize,
    /// How many of the text's cuts lie behind.
    cuts_passed: usize,
    starts_line: bool,
    /// While set, a line break is the end.
    pub in_directive: bool,
    /// The first `//` comment, if the dialect has none.
    pub foreign_comment: Option<Span>,
}

impl Lexer {
    pub fn new(file: FileId, text: Rc<Text>, rules: Rules) -> Self {
        Self {
            file,
            rules,
            text,
            at: 0,
            cuts_passed: 0,
            starts_line: true,
            in_directive: false,
            foreign_comment: None,
        }
    }

    /// Reads `line`, which is in no file, as the rest of a directive.
    pub fn for_line(&self, line: String) -> Self {
        let text = Text::of_line(line);
        Self { in_directive: true, ..Self::new(self.file, text.into(), self.rules) }
    }

    #[inline(always)]
    pub fn next(&mut self, names: &mut Interner) -> Token {
        use TokenKind::*;
        let start = self.skip_space(|_| {});
        let text = &self.text.joined;
        let (kind, end) = match text.as_bytes()[start..] {
            [] | [b'\n' | b'\r', ..] => (End, start),
            [b'/', b'*', ..] => (UnclosedComment, text.len()),
            _ => scan::token(text, start, self.rules),
        };
        let follows_space = start != self.at;
        self.at = end;
        let span = self.span(start, end);
        let written = || &self.text.joined[start..end];
        let name = match kind {
            Identifier | Character | String if self.text.is_unusual => {
                self.respell(kind, written(), span, names)
            }
            Identifier | Number | Character | String | Stray | UnclosedQuote => {
                names.intern(written())
            }
            OpenBracket | CloseBracket | OpenBrace | CloseBrace | Hash if end - start > 1 => {
                names.intern(written())
            }
            HashHash if end - start > 2 => names.intern(written()),
            _ => Name::new(0),
        };
        let starts_line = std::mem::take(&mut self.starts_line);
        Token { kind, name, span, starts_line, follows_space, from_macro: false, is_painted: false }
    }

    #[cold]
    fn respell(&self, kind: TokenKind, written: &str, span: Span, names: &mut Interner) -> Name {
        match kind {
            TokenKind::Identifier => names.intern(&scan::plain_name(written)),
            _ => names.intern(&self.text.restore_bytes(written, span.range())),
        }
    }

    /// Where the next token starts, or an unclosed comment, or the line break that ends a directive.
    #[inline(always)]
    fn skip_space(&mut self, mut on_comment: impl FnMut(std::ops::Range<usize>)) -> usize {
        let mut at = self.at;
        loop {
            let bytes = self.text.joined.as_bytes();
            match bytes.get(at) {
                Some(b' ' | b'\t' | 0x0b | 0x0c) => at += 1,
                Some(b'\n' | b'\r') if !self.in_directive => {
                    self.starts_line = true;
                    at += 1;
                }
                Some(b'/') => {
                    let Some(end) = self.comment_end(at) else { return at };
                    on_comment(at..end);
                    at = end;
                }
                _ => return at,
            }
        }
    }

    fn comment_end(&mut self, slash: usize) -> Option<usize> {
        let bytes = self.text.joined.as_bytes();
        let rest = &bytes[slash + 1..];
        match rest {
            [b'*', inside @ ..] => {
                let mut slashes = memchr::memchr_iter(b'/', inside);
                slashes.find(|&at| at > 0 && inside[at - 1] == b'*').map(|at| slash + at + 3)
            }
            [b'/', after @ ..] => {
                let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
                if !self.rules.has_line_comments {
                    // These two can be valid C89: `#define URL http://x` and `a //**/ b`.
                    if self.in_directive || after.starts_with(b"*") {
                        return None;
                    }
                    let span = self.clone().span(slash, slash + 2);
                    self.foreign_comment.get_or_insert(span);
                }
                Some(slash + 1 + length)
            }
            _ => None,
        }
    }

    /// The comments before the next token, and where each is.
    pub fn comments_ahead(&self) -> Vec<(String, Span)> {
        let mut ahead = self.clone();
        let mut ranges = Vec::new();
        ahead.skip_space(|range| ranges.push(range));
        let located = |range: std::ops::Range<usize>| {
            (self.text.joined[range.clone()].to_owned(), ahead.span(range.start, range.end))
        };
        ranges.into_iter().map(located).collect()
    }

    /// Whether nothing but space and comments is left in the file.
    pub fn is_spent(&self) -> bool {
        Self { in_directive: false, ..self.clone() }.skip_space(|_| {}) == self.text.joined.len()
    }

    /// Where the next token starts in the file.
    pub fn next_offset(&self) -> u32 {
        let mut ahead = self.clone();
        let start = ahead.skip_space(|_| {});
        ahead.span(start, start).start
    }

    /// The place just after the last token.
    pub fn here(&self) -> Span {
        self.clone().span(self.at, self.at)
    }

    /// From the end of a line, passes over lines until one starts with `#`. It makes no tokens,
    /// since much of a system header is left out by conditionals.
    pub fn skip_to_directive(&mut self) {
        let foreign_comment = self.foreign_comment;
        loop {
            self.at = self.skip_space(|_| {});
            let bytes = self.text.joined.as_bytes();
            match bytes[self.at..] {
                [] | [b'/', b'*', ..] => break,
                [b'#', ..] | [b'%', b':', ..] if self.starts_line => break,
                [b'"' | b'\'', ..] => self.at = scan::quoted(bytes, self.at).1,
                _ => {
                    let rest = &bytes[self.at + 1..];
                    let matters = |byte: &u8| matches!(byte, b'\n' | b'\r' | b'"' | b'\'' | b'/');
                    self.at += 1 + rest.iter().position(matters).unwrap_or(rest.len());
                }
            }
            self.starts_line = false;
        }
        self.foreign_comment = foreign_comment;
    }

    /// Reads `"file"` or `<file>`, delimiters included, if that is what comes next.
    pub fn header_name(&mut self) -> Option<(String, Span)> {
        let start = self.skip_space(|_| {});
        let rest = &self.text.joined[start..];
        let closer = match rest.bytes().next()? {
            b'"' => '"',
            b'<' => '>',
            _ => return None,
        };
        let written = &rest[..rest[1..].find([closer, '\n', '\r'])? + 2];
        let name = written.ends_with(closer).then(|| written.to_owned())?;
        self.at = start + name.len();
        Some((name, self.span(start, self.at)))
    }

    /// Where a range of the joined text is in the file. Ranges must be asked for in order.
    #[inline(always)]
    fn span(&mut self, start: usize, end: usize) -> Span {
        let before = self.removed_up_to(start);
        let within = self.removed_up_to(end.saturating_sub(1));
        Span::new(self.file, (start + before) as u32, (end + within) as u32)
    }

    #[inline(always)]
    fn removed_up_to(&mut self, at: usize) -> usize {
        let cuts = &self.text.cuts;
        while cuts.get(self.cuts_passed).is_some_and(|cut| cut.at <= at) {
            self.cuts_passed += 1;
        }
        cuts.get(self.cuts_passed.wrapping_sub(1)).map_or(0, |cut| cut.removed)
    }
}
