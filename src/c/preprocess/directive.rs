//! Reads a line that starts with `#`.

use super::conditional::Test;
use super::listing::Marker;
use super::{Preprocessor, Provenance, headers};
use crate::c::token::{Token, TokenKind, spell};
use crate::c::{Standard, unsupported};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Directive {
    If(Test),
    Elif(Test),
    Else,
    Endif,
    Define,
    Undef,
    Include {
        is_next: bool,
    },
    Line,
    Error,
    Warning,
    Pragma,
    /// A note for the object file, which changes no meaning.
    Ident,
    Unsupported,
}

const DIRECTIVES: [(&str, Directive); 22] = [
    ("define", Directive::Define),
    ("endif", Directive::Endif),
    ("if", Directive::If(Test::Expression)),
    ("ifdef", Directive::If(Test::Defined)),
    ("ifndef", Directive::If(Test::Undefined)),
    ("else", Directive::Else),
    ("include", Directive::Include { is_next: false }),
    ("undef", Directive::Undef),
    ("elif", Directive::Elif(Test::Expression)),
    ("elifdef", Directive::Elif(Test::Defined)),
    ("elifndef", Directive::Elif(Test::Undefined)),
    ("include_next", Directive::Include { is_next: true }),
    ("line", Directive::Line),
    ("error", Directive::Error),
    ("warning", Directive::Warning),
    ("pragma", Directive::Pragma),
    ("ident", Directive::Ident),
    ("sccs", Directive::Ident),
    ("embed", Directive::Unsupported),
    ("import", Directive::Unsupported),
    ("assert", Directive::Unsupported),
    ("unassert", Directive::Unsupported),
];

impl Preprocessor<'_> {
    pub(super) fn directive(&mut self, hash: Token) {
        self.file.lexer.in_directive = true;
        let name = self.unexpanded();
        let span = hash.span.to(name.span);
        match self.directive_named(name) {
            Some(Directive::Include { is_next }) => return self.include(span, is_next),
            Some(Directive::If(test)) => self.open_conditional(test, span),
            Some(directive @ (Directive::Elif(_) | Directive::Else | Directive::Endif)) => {
                self.continue_conditional(directive, name, span);
            }
            // The text that `-dD` writes has its macros replaced already.
            Some(Directive::Define | Directive::Undef) if self.options.is_preprocessed => {}
            Some(Directive::Define) => self.define(),
            Some(Directive::Undef) => self.undefine(),
            Some(Directive::Line) => self.line(),
            Some(Directive::Error) => {
                let (span, text) = self.message_directive(name, span);
                self.error("error-directive", span, text);
            }
            Some(Directive::Warning) => {
                let (span, text) = self.message_directive(name, span);
                self.report(Diagnostic::warning("warning-directive", span, text).switch("cpp"));
            }
            Some(Directive::Pragma) => self.pragma_directive(span),
            Some(Directive::Ident) => {
                let tokens = self.rest_of_line();
                self.list_directive("ident", &tokens, span);
            }
            Some(Directive::Unsupported) => {
                self.report(unsupported(span, &format!("`#{}` is", &self.names[name.name])));
            }
            None if name.kind == TokenKind::End => {}
            None if name.kind == TokenKind::Number => self.line_marker(name),
            None if name.kind == TokenKind::Stray => self.reject(name),
            None => self.unknown_directive(name, span),
        }
        self.leave_directive();
        self.skip_inactive_groups();
    }

    pub(super) fn directive_named(&self, token: Token) -> Option<Directive> {
        let spelling = token.spelling(&self.names);
        let &(_, directive) = DIRECTIVES.iter().find(|it| it.0 == spelling)?;
        let dialect = self.options.dialect;
        let is_from_c23 = matches!(directive, Directive::Elif(Test::Defined | Test::Undefined));
        (!is_from_c23 || dialect.is_gnu || dialect.standard >= Standard::C23).then_some(directive)
    }

    fn unknown_directive(&mut self, name: Token, span: Span) {
        let spelling = name.spelling(&self.names);
        let message = format!("unknown directive `#{}`", abbreviate(spelling));
        let others = DIRECTIVES.iter().map(|it| it.0).filter(|&it| it != spelling);
        self.report(
            Diagnostic::error("invalid-directive", span, message).suggest(spelling, others),
        );
    }

    /// The whole of an `#error` or a `#warning`, and its text.
    fn message_directive(&mut self, name: Token, span: Span) -> (Span, String) {
        let tokens = self.rest_of_line();
        let span = tokens.last().map_or(span, |last| span.to(last.span));
        (span, format!("#{}", spell([name].into_iter().chain(tokens), &self.names)))
    }

    /// `#line` changes `__LINE__` and `__FILE__`. Messages and debuggers keep to the real file.
    fn line(&mut self) {
        let number = self.expanded();
        if self.renumber(number).is_some() {
            self.list_marker(Marker::Plain);
        }
    }

    /// `# 12 "file.h" 1 3`, as `-E` writes it: 1 enters a file, 2 returns to one, and 3 says that
    /// it is a system header.
    fn line_marker(&mut self, number: Token) {
        let Some(flags) = self.renumber(number) else { return };
        let has = |flag| flags.iter().any(|it| it.spelling(&self.names) == flag);
        let marker = match (has("1"), has("2")) {
            (true, _) => Marker::Enter,
            (_, true) => Marker::Return,
            _ => Marker::Plain,
        };
        let name = self.presumed_name();
        let is_standard = name.rsplit('/').next().is_some_and(headers::is_standard);
        let provenance = self.provenance_of_header(has("3"), is_standard);
        self.set_provenance(provenance);
        self.list_marker(marker);
    }

    /// Gives the next line this `number`, and the file the name that follows. Returns the rest.
    fn renumber(&mut self, number: Token) -> Option<Vec<Token>> {
        let line = number.spelling(&self.names).replace('\'', "").parse::<u32>().ok();
        let Some(line) = line else { return self.malformed(number.span, "expected a line number") };
        let name = self.expanded();
        let spelling = name.spelling(&self.names);
        if name.kind == TokenKind::String && spelling.starts_with('"') {
            self.file.presumed_name = Some(spelling[1..spelling.len() - 1].to_owned());
        } else if name.kind != TokenKind::End {
            return self.malformed(name.span, "expected a file name in quotes");
        }
        let rest = self.rest_of_line();
        let next_line = self.sources.position(self.file.lexer.here()).line + 1;
        self.file.line_shift = i64::from(line) - i64::from(next_line);
        Some(rest)
    }

    /// From here to the end of the current file.
    pub(super) fn set_provenance(&mut self, provenance: Provenance) {
        let is_system = provenance != Provenance::Program;
        self.file.provenance = provenance;
        self.file.lexer.rules.has_line_comments = self.rules.has_line_comments || is_system;
        self.regions.mark(self.file.lexer.here(), is_system);
    }

    pub(super) fn malformed<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        match self.stray_in_directive.take() {
            Some(stray) => self.reject(stray),
            None => self.error("invalid-directive", span, message),
        }
        None
    }

    pub(super) fn rest_of_line(&mut self) -> Vec<Token> {
        let tokens = std::iter::repeat_with(|| self.unexpanded());
        tokens.take_while(|token| token.kind != TokenKind::End).collect()
    }

    pub(super) fn expect_end_of_line(&mut self) {
        self.warn_of_extra_tokens("pedantic-default");
    }

    pub(super) fn warn_of_extra_tokens(&mut self, switch: &'static str) {
        if let Some(extra) = self.rest_of_line().first() {
            let message = "extra tokens at the end of this directive are ignored";
            self.report(Diagnostic::warning("extra-tokens", extra.span, message).switch(switch));
        }
    }

    pub(super) fn leave_directive(&mut self) {
        while self.unexpanded().kind != TokenKind::End {}
        self.stray_in_directive = None;
        self.file.lexer.in_directive = false;
    }
}
