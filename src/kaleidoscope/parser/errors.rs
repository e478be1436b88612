//! The wording of syntax errors, and finding the next item after one.

use super::*;
use crate::diagnostic::abbreviate;
use crate::kaleidoscope::lexer::KEYWORDS;
use crate::kaleidoscope::strings;

impl Parser<'_> {
    #[cold]
    pub(super) fn fail<T>(&mut self, error: Diagnostic) -> Parsed<T> {
        self.diagnostics.push(error);
        Err(Reported)
    }

    #[cold]
    pub(super) fn missing<T>(&mut self, expected: &str, opener: Span) -> Parsed<T> {
        let mut error = self.unexpected(expected);
        if error.code == "syntax" || error.code == "unexpected-end" {
            error = error.related(opener, format!("for this `{}`", self.text(opener)));
        }
        if self.token.kind == TokenKind::Name {
            let keywords =
                KEYWORDS.into_iter().filter(|&keyword| expected.trim_matches('`') == keyword);
            error = error.suggest(self.text(self.token.span), keywords);
        }
        if expected == "`else`" && error.help.is_none() {
            error = error.help("`if` gives a value, so it always has an `else`");
        }
        self.fail(error)
    }

    /// The error for the current token, where `expected` should be.
    pub(super) fn unexpected(&self, expected: &str) -> Diagnostic {
        let span = self.token.span;
        let text = abbreviate(self.text(span));
        match self.token.kind {
            TokenKind::MalformedNumber => {
                Diagnostic::error("malformed-number", span, format!("`{text}` is not a number"))
            }
            TokenKind::Stray => stray_character(span, text.chars().next().unwrap_or_default()),
            TokenKind::End => {
                let message = format!("expected {expected}, found the end of the file");
                let after_previous = Span { start: self.previous.end, ..self.previous };
                Diagnostic::error("unexpected-end", after_previous, message)
            }
            _ => Diagnostic::error("syntax", span, format!("expected {expected}, found `{text}`")),
        }
    }

    pub(super) fn missing_operand(&self) -> Diagnostic {
        let spelling = operators::spelling_at(self.rest());
        let is_unknown = !matches!(spelling.as_bytes(), [] | [b',' | b';' | b']', ..])
            && self.operators.binary_at(spelling).is_none();
        if is_unknown {
            return self.unknown_operator("unary", "(a)");
        }
        let error = self.unexpected("an expression");
        let touches_previous = self.previous.end == self.token.span.start;
        match (self.text(self.previous), spelling) {
            ("&", "&") | ("|", "|") if touches_previous => {
                error.help(format!("there is no `{spelling}{spelling}`; write one `{spelling}`"))
            }
            ("/", "/" | "*") | (_, "//" | "/*") => error.help("a comment starts with `#`"),
            _ => error,
        }
    }

    pub(super) fn unknown_operator(&self, notation: &str, parameters: &str) -> Diagnostic {
        let spelling = operators::spelling_at(self.rest());
        let span = Span { end: self.token.span.start + spelling.len() as u32, ..self.token.span };
        let message = format!("unknown {notation} operator `{spelling}`");
        Diagnostic::error("unknown-operator", span, message).help(match spelling.as_bytes() {
            [b'{' | b'}', ..] => "group with `(` and `)`, and join steps with `:`".to_owned(),
            [b'\'', ..] => "a string is written in double quotes".to_owned(),
            [b'[', ..] => "declare an array with its type, as in `var a: double[3] in`".to_owned(),
            _ => format!(
                "define it before its first use: `def {notation} {spelling} {parameters} ...`"
            ),
        })
    }

    /// Gives what was parsed, or else skips the rest of the item that started at `item`.
    pub(super) fn or_recover<T>(&mut self, parsed: Parsed<T>, item: Span) -> Option<T> {
        if parsed.is_err() {
            self.skip_item(item);
        }
        parsed.ok()
    }

    /// Stops at `def`, `extern` or the text after a `;`, unless brackets or indentation show that
    /// the `;` is a slip inside the item: what follows one of those would only give more errors.
    fn skip_item(&mut self, item: Span) {
        let indentation = self.source.position(item.start).column;
        loop {
            match self.token.kind {
                TokenKind::End | TokenKind::Keyword(Keyword::Def | Keyword::Extern) => return,
                TokenKind::Punctuation(b'"') if !self.operators.starts(self.rest()) => {
                    self.advance_over(strings::scan(self.rest()).length);
                    continue;
                }
                TokenKind::Punctuation(b'(' | b'{' | b'[') => self.open_parentheses += 1,
                TokenKind::Punctuation(b')' | b'}' | b']') => {
                    self.open_parentheses = self.open_parentheses.saturating_sub(1)
                }
                _ => {}
            }
            let skipped = self.advance();
            let continues_item = matches!(
                self.token.kind,
                TokenKind::Keyword(Keyword::Then | Keyword::Else | Keyword::In)
                    | TokenKind::Punctuation(b')' | b'}' | b']')
            );
            if self.text(skipped) == ";" && !continues_item {
                let next = self.source.position(self.token.span.start);
                let on_same_line = next.line == self.line_of(skipped);
                if if on_same_line {
                    self.open_parentheses == 0
                } else {
                    next.column <= indentation
                } {
                    return;
                }
            }
        }
    }
}

fn stray_character(span: Span, character: char) -> Diagnostic {
    let code = u32::from(character);
    let message = match character {
        char::REPLACEMENT_CHARACTER => "this is not UTF-8 text".to_owned(),
        _ if character.is_control() => format!("unexpected control character U+{code:04X}"),
        _ => format!("unexpected character `{}` (U+{code:04X})", character.escape_debug()),
    };
    let error = Diagnostic::error("stray-character", span, message);
    match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => error.help("did you mean `-`?"),
        '\u{d7}' | '\u{2217}' => error.help("did you mean `*`?"),
        _ if character.is_alphabetic() => error.help("names use ASCII letters, digits and `_`"),
        _ => error,
    }
}
