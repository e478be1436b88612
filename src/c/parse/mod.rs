//! A recursive-descent parser that yields one external declaration at a time.
//!
//! It knows which names are typedefs, as C's grammar needs, and nothing else about meaning. After
//! a syntax error it skips to the end of the statement or declaration.

mod declaration;
mod expression;
mod specifiers;
mod statement;

use super::ast::*;
use super::names::{Name, Scopes};
use super::preprocess::Preprocessor;
use super::token::{Token, TokenKind};
use crate::diagnostic::{Diagnostic, MAX_NESTING, MAX_SUGGESTIONS, abbreviate};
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
}

pub struct Parser<'a> {
    pub preprocessor: Preprocessor<'a>,
    pub ast: Ast,
    excused: Vec<Name>,
    token: Token,
    lookahead: Option<Token>,
    previous: Span,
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
}

impl<'a> Parser<'a> {
    pub fn new(mut preprocessor: Preprocessor<'a>) -> Self {
        let token = preprocessor.next();
        Self {
            preprocessor,
            ast: Ast::default(),
            excused: Vec::new(),
            token,
            lookahead: None,
            previous: token.span,
            scopes: Scopes::default(),
            depth: 0,
            unclosed_braces: 0,
            syntax_errors: 0,
            external_start: token.span,
            suggestions_left: MAX_SUGGESTIONS,
            has_lost_brace: false,
            failed_at: None,
            is_cut_short: false,
        }
    }

    /// The next external declaration, whose nodes are added to [`Self::ast`].
    pub fn next(&mut self) -> Option<Item> {
        if std::mem::take(&mut self.syntax_errors) > 0 {
            self.skip_remains();
        }
        if self.at(TokenKind::End) {
            return None;
        }
        if self.starts_specifiers(self.token) {
            self.external_start = self.token.span;
        }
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
        })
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
    }

    #[inline]
    fn take(&mut self) -> Token {
        let token = self.token;
        self.advance();
        token
    }

    fn peek(&mut self) -> Token {
        *self.lookahead.get_or_insert_with(|| self.preprocessor.next())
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
            UnsupportedType | UnsupportedQualifier | GnuType | GnuQualifier | GnuOperator => {
                self.refusal_of_keyword()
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

    fn refusal_of_keyword(&self) -> Diagnostic {
        let keyword = self.token.spelling(&self.preprocessor.names);
        let subject = match self.token.kind {
            TokenKind::UnsupportedType | TokenKind::UnsupportedQualifier => {
                format!("`{keyword}` is")
            }
            _ => format!("the GNU extension `{keyword}` is"),
        };
        super::unsupported(self.token.span, &subject)
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Parsed<T> {
        if self.failed_at.replace(self.token.span) != Some(self.token.span) {
            self.preprocessor.report(error);
        }
        self.is_cut_short |= self.preprocessor.is_halted();
        self.syntax_errors += 1;
        None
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

    /// Skips past the end of the statement or declaration, or up to the `}` of the block it is in.
    fn recover(&mut self) {
        use TokenKind::*;
        let mut unclosed = std::mem::take(&mut self.unclosed_braces);
        let mut depth = 0usize;
        loop {
            match self.token.kind {
                End => {
                    self.failed_at = Some(self.token.span);
                    return;
                }
                Semicolon if depth == 0 => return self.advance(),
                OpenBrace => depth += 1,
                CloseBrace if depth > 0 => {
                    depth -= 1;
                    let goes_on = matches!(self.peek().kind, Semicolon | Comma | CloseParen | Else);
                    if depth == 0 && unclosed == 0 && !goes_on {
                        return self.advance();
                    }
                }
                CloseBrace if unclosed > 0 => unclosed -= 1,
                CloseBrace => return,
                _ => {}
            }
            self.skip_token();
            if depth == 0 && unclosed == 0 && self.at_likely_statement() {
                return;
            }
        }
    }

    /// Whether `span` is further right than the present external declaration starts.
    fn is_indented(&self, span: Span) -> bool {
        self.preprocessor.column(span) > self.preprocessor.column(self.external_start)
    }

    /// After an error among the braces, what is left of a body looks like external declarations,
    /// but for its indentation.
    fn skip_remains(&mut self) {
        let starts_afresh = !self.token.starts_line && self.starts_specifiers(self.token);
        if starts_afresh || !self.is_indented(self.token.span) {
            return;
        }
        while !self.at(TokenKind::End)
            && (!self.token.starts_line || self.is_indented(self.token.span))
        {
            self.skip_token();
        }
        if self.eat(TokenKind::CloseBrace) {
            self.eat(TokenKind::Semicolon);
        }
    }

    /// Whether a line starts here with a keyword that hardly ever continues a statement.
    fn at_likely_statement(&self) -> bool {
        use TokenKind::*;
        self.token.starts_line
            && (matches!(
                self.token.kind,
                If | While | For | Do | Switch | Case | Return | Break | Continue | Goto
            ) || (self.starts_specifiers(self.token) && !self.at(Identifier)))
    }

    /// Skips past the `)` that closes a `(` already taken, unless a block gets in the way.
    fn recover_to_closing_parenthesis(&mut self) -> Parsed<()> {
        let mut depth = 1usize;
        while depth > 0 {
            match self.token.kind {
                TokenKind::End | TokenKind::OpenBrace | TokenKind::CloseBrace => return None,
                TokenKind::OpenParen => depth += 1,
                TokenKind::CloseParen => depth -= 1,
                _ => {}
            }
            self.skip_token();
        }
        Some(())
    }

    fn skip_token(&mut self) {
        if self.at(TokenKind::Identifier) {
            self.excused.push(self.token.name);
        }
        self.advance();
    }
}
