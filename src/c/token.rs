//! Tokens, as the lexer makes them and the preprocessor passes them on.

use super::names::{Name, Names};
pub use super::token_kind::{KEYWORDS, TokenKind};
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// The spelling of anything but a punctuator.
    pub name: Name,
    /// For a token that came out of a macro, the macro's use: that is the line a debugger shows.
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
    pub from_macro: bool,
}

impl Token {
    pub fn spelling<'a>(&self, names: &'a Names) -> &'a str {
        self.kind.punctuation().unwrap_or_else(|| &names[self.name])
    }
}
