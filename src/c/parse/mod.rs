//! A recursive-descent parser that yields one external declaration at a time.
//!
//! It knows which names are typedefs, as C's grammar needs, and nothing else about meaning. After
//! a syntax error it skips to the end of the statement or declaration.

mod assembly;
mod attributes;
mod declaration;
mod declarator;
mod expression;
mod initializer;
mod layout;
mod precedence;
mod recovery;
mod specifiers;
mod statement;
mod tags;

use super::ast::*;
use super::names::{Name, Scopes};
use super::preprocess::{Preprocessor, Provenance};
use super::token::{Token, TokenKind};
use super::{Dialect, Standard, extension, unsupported};
use crate::diagnostic::{Diagnostic, MAX_NESTING, MAX_SUGGESTIONS, abbreviate};
use crate::ir::Visibility;
use crate::source::Span;
use crate::support::with_stack;

/// `None` once a syntax error has been reported.
type Parsed<T> = Option<T>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum NameKind {
    Typedef,
    Ordinary,
}

/// An external declaration, and what went wrong in reading it.
pub struct Item {
    pub external: External,
    /// Names that text with a syntax error may have declared. Nobody should be told they are not.
    pub excused: Vec<Name>,
    pub diagnostics: Vec<Diagnostic>,
    pub provenance: Provenance,
    /// It holds `__extension__`, which excuses all of it from `-pedantic`.
    pub admits_extensions: bool,
    /// What `#pragma GCC visibility` said where it starts.
    pub visibility: Option<Visibility>,
}

pub struct Parser<'a> {
    pub preprocessor: Preprocessor<'a>,
    pub ast: Ast,
    excused: Vec<Name>,
    /// Those read before it was known that a declaration follows.
    leading_attributes: Vec<Attribute>,
    token: Token,
    lookahead: Option<Token>,
    previous: Span,
    /// The latest expression that stood in parentheses.
    parenthesized: Option<ExpressionId>,
    scopes: Scopes<NameKind>,
    depth: u32,
    /// How many `{` of initialisers and enums a syntax error has left open.
    unclosed_braces: usize,
    /// In the present external declaration.
    syntax_errors: usize,
    external_start: Span,

    suggestions_left: usize,
    /// A missing `}` has been reported, so the blocks that are open will never be closed.
    has_lost_brace: bool,
    /// Where the latest syntax error was found. One is enough for any token.
    failed_at: Option<Span>,
    /// The input was halted inside this declaration, so it is not worth checking.
    is_cut_short: bool,
    /// `__extension__` has been read since the present declaration started.
    has_extension_mark: bool,
}

impl<'a> Parser<'a> {
    pub fn new(mut preprocessor: Preprocessor<'a>) -> Self {
        let mut has_extension_mark = false;
        let token = significant_token(&mut preprocessor, &mut has_extension_mark);
        Self {
            preprocessor,
            ast: Ast::default(),
            excused: Vec::new(),
            leading_attributes: Vec::new(),
            token,
            lookahead: None,
            previous: token.span,
            parenthesized: None,
            scopes: Scopes::default(),
            depth: 0,
            unclosed_braces: 0,
            syntax_errors: 0,
            external_start: token.span,
            suggestions_left: MAX_SUGGESTIONS,
            has_lost_brace: false,
            failed_at: None,
            is_cut_short: false,
            has_extension_mark,
        }
    }

    /// The next external declaration, whose nodes are added to [`Self::ast`].
    pub fn next(&mut self) -> Option<Item> {
        self.parenthesized = None;
        if std::mem::take(&mut self.syntax_errors) > 0 {
            self.skip_remains();
        }
        if self.at(TokenKind::End) {
            return None;
        }
        if self.starts_specifiers(self.token) {
            self.external_start = self.token.span;
        }
        // The mark that starts a declaration is read along with the end of the one before.
        let starts_with_mark = std::mem::take(&mut self.has_extension_mark);
        let provenance = self.preprocessor.provenance();
        let visibility = self.preprocessor.pragmas.visibility;
        let external = self.external().unwrap_or_else(|| {
            if self.unclosed_braces > 0 || !self.eat(TokenKind::CloseBrace) {
                self.recover();
            }
            External::Nothing
        });
        (!self.is_cut_short).then(|| Item {
            external,
            excused: std::mem::take(&mut self.excused),
            diagnostics: std::mem::take(&mut self.preprocessor.diagnostics),
            provenance,
            admits_extensions: starts_with_mark || self.has_extension_mark,
            visibility,
        })
    }

    fn dialect(&self) -> Dialect {
        self.preprocessor.options.dialect
    }

    #[inline]
    fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline(never)]
    fn advance(&mut self) {
        self.previous = self.token.span;
        match self.lookahead {
            Some(token) => (self.token, self.lookahead) = (token, None),
            None => self.preprocessor.next_into(&mut self.token),
        }
        if self.at(TokenKind::Extension) {
            self.has_extension_mark = true;
            self.token = significant_token(&mut self.preprocessor, &mut self.has_extension_mark);
        }
    }

    #[inline]
    fn take(&mut self) -> Token {
        let token = self.token;
        self.advance();
        token
    }

    fn peek(&mut self) -> Token {
        *self.lookahead.get_or_insert_with(|| {
            significant_token(&mut self.preprocessor, &mut self.has_extension_mark)
        })
    }

    #[inline]
    fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    #[inline]
    fn expect(&mut self, kind: TokenKind) -> Parsed<()> {
        if self.eat(kind) { Some(()) } else { self.missing(kind) }
    }

    /// A semicolon missing at the end of a line is reported, and then taken as read.
    fn expect_semicolon(&mut self) -> Parsed<()> {
        let ends_line = self.token.starts_line || self.at(TokenKind::CloseBrace);
        self.expect(TokenKind::Semicolon).or(ends_line.then_some(()))
    }

    fn identifier(&mut self) -> Parsed<Identifier> {
        if !self.at(TokenKind::Identifier) {
            return self.expected("a name");
        }
        let Token { name, span, .. } = self.take();
        Some(Identifier { name, span })
    }

    /// From `start` to the last token taken.
    #[inline]
    fn since(&self, start: Span) -> Span {
        start.to(self.previous)
    }

    #[cold]
    fn missing<T>(&mut self, kind: TokenKind) -> Parsed<T> {
        let description = format!("`{}`", kind.punctuation().unwrap_or_default());
        // What is missing at the end of a line belongs to that line.
        let span = if self.token.starts_line { self.previous } else { self.token.span };
        self.expected_at(span, &description)
    }

    #[cold]
    fn expected<T>(&mut self, description: &str) -> Parsed<T> {
        self.expected_at(self.token.span, description)
    }

    fn expected_at<T>(&mut self, span: Span, description: &str) -> Parsed<T> {
        use TokenKind::*;
        let spelling = abbreviate(self.token.spelling(&self.preprocessor.names));
        let error = match self.token.kind {
            Invalid => {
                self.syntax_errors += 1;
                return None;
            }
            End => {
                let message = format!("expected {description}, found the end of the file");
                Diagnostic::error("syntax", self.previous, message)
            }
            _ => Diagnostic::error(
                "syntax",
                span,
                format!("expected {description}, found `{spelling}`"),
            ),
        };
        self.fail(error)
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Parsed<T> {
        if self.failed_at.replace(self.token.span) != Some(self.token.span) {
            self.preprocessor.report(error);
        }
        self.is_cut_short |= self.preprocessor.is_halted();
        self.syntax_errors += 1;
        None
    }

    /// Notes `constructs` that no standard has.
    fn note_extension(&mut self, span: Span, constructs: &str) {
        self.preprocessor.report(extension(span, constructs));
    }

    /// Notes `constructs` that came with `standard`.
    fn note_since(&mut self, standard: Standard, span: Span, constructs: &str) {
        if self.dialect().standard < standard {
            self.note_extension(span, constructs);
        }
    }

    /// Reports a mistake that does not disturb the parse.
    fn report(&mut self, error: Diagnostic) {
        self.syntax_errors += 1;
        self.preprocessor.report(error);
    }

    /// Parses something one level deeper.
    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.check_depth(1)?;
        self.depth += 1;
        let parsed = with_stack(|| parse(self));
        self.depth -= 1;
        parsed
    }

    #[inline]
    fn check_depth(&mut self, extra: usize) -> Parsed<()> {
        if self.depth as usize + extra <= MAX_NESTING as usize {
            return Some(());
        }
        self.preprocessor.halt(Diagnostic::too_deep(self.token.span));
        self.is_cut_short = true;
        self.lookahead = None;
        self.advance();
        None
    }

    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.open();
        let parsed = parse(self);
        self.scopes.close();
        parsed
    }

    /// One or more items between commas, after a `{` and up to and including its `}`.
    fn braced_items(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.unclosed_braces += 1;
        item(self)?;
        while self.eat(TokenKind::Comma) && !self.at(TokenKind::CloseBrace) {
            item(self)?;
        }
        self.expect(TokenKind::CloseBrace)?;
        self.unclosed_braces = self.unclosed_braces.saturating_sub(1);
        Some(())
    }
}

/// The next token other than `__extension__`, which can stand almost anywhere.
fn significant_token(preprocessor: &mut Preprocessor, has_extension_mark: &mut bool) -> Token {
    loop {
        let token = preprocessor.next();
        if token.kind != TokenKind::Extension {
            return token;
        }
        *has_extension_mark = true;
    }
}
