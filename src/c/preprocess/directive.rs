//! Reads a line that starts with `#`, and skips the groups that a conditional leaves out.

use super::Preprocessor;
use crate::c::token::{Token, TokenKind};
use crate::c::{gnu_extension, unsupported};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::source::Span;

const DIRECTIVES: [&str; 13] = [
    "if", "ifdef", "ifndef", "elif", "else", "endif", "define", "undef", "include", "line",
    "error", "warning", "pragma",
];

/// Ignoring one of these would change what the program means.
const MEANINGFUL_PRAGMAS: [&str; 6] =
    ["pack", "push_macro", "pop_macro", "weak", "redefine_extname", "scalar_storage_order"];

/// An `#if` whose `#endif` is still to come.
pub struct Conditional {
    pub span: Span,
    is_active: bool,
    was_taken: bool,
    has_else: bool,
}

impl Preprocessor<'_> {
    #[cold]
    pub(super) fn directive(&mut self, hash: Token) {
        self.file.lexer.in_directive = true;
        let name = self.unexpanded();
        let span = hash.span.to(name.span);
        let mut included = None;
        match self.directive_name(name) {
            Some("include") => included = self.include(span),
            Some(directive) => self.obey(directive, span),
            None if name.kind == TokenKind::End => {}
            None => self.unknown_directive(name, span),
        }
        self.leave_directive();
        match included {
            Some(file) => self.enter_file(file),
            None => self.skip_inactive_groups(),
        }
    }

    fn directive_name(&self, token: Token) -> Option<&'static str> {
        let spelling = token.spelling(&self.names);
        DIRECTIVES.into_iter().find(|&it| token.kind == TokenKind::Identifier && it == spelling)
    }

    fn obey(&mut self, directive: &str, span: Span) {
        match directive {
            "if" | "ifdef" | "ifndef" => {
                let is_active = match directive {
                    "if" => self.condition(),
                    _ => self.is_macro_defined() == Some(directive == "ifdef"),
                };
                let conditional =
                    Conditional { span, is_active, was_taken: is_active, has_else: false };
                self.file.conditionals.push(conditional);
            }
            "elif" | "else" | "endif" => self.continue_conditional(directive, span),
            "define" => self.define(),
            "undef" => {
                if let Some(name) = self.changeable_macro_name() {
                    *self.macros.slot(name.name) = None;
                    self.expect_end_of_line();
                }
            }
            "line" => self.line(),
            "pragma" => self.pragma(),
            _ => {
                let span = self.rest_of_line().last().map_or(span, |last| span.to(last.span));
                let message = self.sources.text(span).lines().next().unwrap_or_default().to_owned();
                self.report(match directive {
                    "error" => Diagnostic::error("error-directive", span, message),
                    _ => Diagnostic::warning("warning-directive", span, message),
                });
            }
        }
    }

    fn unknown_directive(&mut self, name: Token, span: Span) {
        let spelling = name.spelling(&self.names);
        let error = match spelling {
            _ if name.kind == TokenKind::Number => gnu_extension(span, "line markers"),
            "include_next" | "import" | "ident" | "assert" => {
                gnu_extension(span, &format!("`#{spelling}` directives"))
            }
            _ => {
                let message = format!("unknown directive `#{}`", abbreviate(spelling));
                Diagnostic::error("invalid-directive", span, message)
                    .suggest(spelling, DIRECTIVES.into_iter())
            }
        };
        self.report(error);
    }

    fn is_macro_defined(&mut self) -> Option<bool> {
        let name = self.macro_name()?;
        self.expect_end_of_line();
        Some(self.macros.get(name.name).is_some())
    }

    fn continue_conditional(&mut self, directive: &str, span: Span) {
        let Some(mut conditional) = self.file.conditionals.pop() else {
            return self.error("invalid-directive", span, format!("`#{directive}` without `#if`"));
        };
        if directive != "elif" {
            self.expect_end_of_line();
        }
        if directive == "endif" {
            return;
        }
        if conditional.has_else {
            self.error("invalid-directive", span, format!("`#{directive}` after `#else`"));
        }
        conditional.is_active = !conditional.was_taken && (directive == "else" || self.condition());
        conditional.was_taken |= conditional.is_active;
        conditional.has_else |= directive == "else";
        self.file.conditionals.push(conditional);
    }

    fn skip_inactive_groups(&mut self) {
        let mut depth = 0usize;
        while self.file.conditionals.last().is_some_and(|it| !it.is_active) {
            let hash = self.unexpanded();
            match hash.kind {
                TokenKind::End => return,
                TokenKind::UnclosedComment => return self.reject(hash),
                TokenKind::Hash if hash.starts_line => {}
                _ => continue,
            }
            self.file.lexer.in_directive = true;
            let name = self.unexpanded();
            match self.directive_name(name) {
                Some("if" | "ifdef" | "ifndef") => depth += 1,
                Some("endif") if depth > 0 => depth -= 1,
                Some(directive @ ("elif" | "else" | "endif")) if depth == 0 => {
                    self.continue_conditional(directive, hash.span.to(name.span));
                }
                _ => {}
            }
            self.leave_directive();
        }
    }

    /// `#line` changes `__LINE__` and `__FILE__`. Messages and debuggers keep to the real file.
    fn line(&mut self) {
        let number = self.expanded();
        let line = number.spelling(&self.names).parse::<i32>().ok();
        let Some(line) = line.filter(|&line| number.kind == TokenKind::Number && line > 0) else {
            return self.error("invalid-directive", number.span, "expected a line number");
        };
        let next_line = self.sources.position(number.span).line + 1;
        self.file.line_shift = i64::from(line) - i64::from(next_line);
        let name = self.expanded();
        match name.kind {
            TokenKind::String => self.file.presumed_name = Some(name),
            TokenKind::End => {}
            _ => self.error("invalid-directive", name.span, "expected a file name in quotes"),
        }
    }

    fn pragma(&mut self) {
        let name = self.unexpanded();
        match name.spelling(&self.names) {
            "once" => {
                self.once.insert(self.sources.file(name.span.file).md5());
            }
            pragma if MEANINGFUL_PRAGMAS.contains(&pragma) => {
                self.report(unsupported(name.span, &format!("`#pragma {pragma}` is")));
            }
            _ => {}
        }
    }

    pub(super) fn rest_of_line(&mut self) -> Vec<Token> {
        let mut tokens = Vec::new();
        loop {
            match self.unexpanded() {
                Token { kind: TokenKind::End, .. } => return tokens,
                token @ Token { kind: TokenKind::UnclosedComment, .. } => self.reject(token),
                token => tokens.push(token),
            }
        }
    }

    pub(super) fn expect_end_of_line(&mut self) {
        if let Some(extra) = self.rest_of_line().first() {
            let message = "extra tokens at the end of this directive are ignored";
            self.report(Diagnostic::warning("extra-tokens", extra.span, message));
        }
    }

    fn leave_directive(&mut self) {
        self.rest_of_line();
        self.file.lexer.in_directive = false;
    }
}
