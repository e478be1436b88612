//! Tokens, as the lexer makes them and the preprocessor passes them on.

use super::names::{Name, Names};
pub use super::token_kind::{KEYWORDS, TokenKind};
use crate::source::Span;
use crate::support::Id;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// The spelling. A punctuator has one only if it is a digraph, such as `<:`.
    pub name: Name,
    /// For a token that came out of a macro, the macro's use: that is the line a debugger shows.
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
    pub from_macro: bool,
    /// It names a macro, but was met inside that macro, and so is never replaced (C17 6.10.3.4).
    pub is_painted: bool,
}

impl Token {
    pub fn end_at(span: Span) -> Self {
        Self {
            kind: TokenKind::End,
            name: Name::new(0),
            span,
            starts_line: false,
            follows_space: false,
            from_macro: false,
            is_painted: false,
        }
    }

    pub fn spelling<'a>(&self, names: &'a Names) -> &'a str {
        match self.kind.punctuation() {
            Some(usual) if self.name.index() == 0 => usual,
            _ if matches!(self.kind, TokenKind::End | TokenKind::Invalid) => "",
            _ => &names[self.name],
        }
    }
}

/// The text of `tokens`, with one space wherever there was any between two of them.
pub fn spell(tokens: impl IntoIterator<Item = Token>, names: &Names) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text += token.spelling(names);
    }
    text
}
