//! `#if` to `#endif`, and the groups of lines that they leave out (C17 6.10.1).

use super::Preprocessor;
use super::directive::Directive;
use crate::c::names::Name;
use crate::c::token::{Token, TokenKind};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Expression,
    Defined,
    Undefined,
}

/// An `#if` whose `#endif` is still to come.
pub struct Conditional {
    pub span: Span,
    is_active: bool,
    was_taken: bool,
    has_else: bool,
    /// The macro of an `#ifndef` that starts its file, and so may be an include guard.
    guard: Option<Name>,
}

impl Preprocessor<'_> {
    pub(super) fn open_conditional(&mut self, test: Test, span: Span) {
        let mut guard = None;
        if test == Test::Undefined && span.start == self.file.first_token {
            let name = self.unexpanded();
            guard = Some(name.name).filter(|_| name.kind == TokenKind::Identifier);
            self.pending = Some(name);
        }
        let is_active = self.passes(test);
        let conditional =
            Conditional { span, is_active, was_taken: is_active, has_else: false, guard };
        self.file.conditionals.push(conditional);
    }

    fn passes(&mut self, test: Test) -> bool {
        if test == Test::Expression {
            return self.condition();
        }
        let Some(name) = self.macro_name() else { return false };
        self.expect_end_of_line();
        self.macros.named(name.name).is_some() == (test == Test::Defined)
    }

    /// `#elif`, `#else` or `#endif`.
    pub(super) fn continue_conditional(&mut self, directive: Directive, name: Token, span: Span) {
        let Some(mut conditional) = self.file.conditionals.pop() else {
            let message = format!("`#{}` without `#if`", &self.names[name.name]);
            return self.error("invalid-directive", span, message);
        };
        if !matches!(directive, Directive::Elif(_)) {
            self.warn_of_extra_tokens("endif-labels");
        }
        if directive == Directive::Endif {
            if let Some(guard) = conditional.guard.filter(|_| self.file.lexer.is_spent()) {
                self.inclusions.guards.insert(self.file.lexer.file, guard);
            }
            return;
        }
        if conditional.has_else {
            let message = format!("`#{}` after `#else`", &self.names[name.name]);
            self.error("invalid-directive", span, message);
        }
        conditional.is_active = match directive {
            _ if conditional.was_taken => false,
            Directive::Elif(test) => self.passes(test),
            _ => true,
        };
        conditional.was_taken |= conditional.is_active;
        conditional.has_else |= directive == Directive::Else;
        conditional.guard = None;
        self.file.conditionals.push(conditional);
    }

    pub(super) fn skip_inactive_groups(&mut self) {
        let mut depth = 0usize;
        while self.file.conditionals.last().is_some_and(|it| !it.is_active) && !self.is_halted() {
            self.file.lexer.skip_to_directive();
            let hash = self.file.lexer.next(&mut self.names);
            match hash.kind {
                TokenKind::End => return,
                TokenKind::UnclosedComment => return self.reject(hash),
                TokenKind::Hash => {}
                _ => continue,
            }
            self.file.lexer.in_directive = true;
            let name = self.unexpanded();
            match self.directive_named(name) {
                Some(Directive::If(_)) => depth += 1,
                Some(Directive::Endif) if depth > 0 => depth -= 1,
                Some(directive @ (Directive::Elif(_) | Directive::Else | Directive::Endif))
                    if depth == 0 =>
                {
                    self.continue_conditional(directive, name, hash.span.to(name.span));
                    self.leave_directive();
                }
                _ => {}
            }
            self.stray_in_directive = None;
            self.file.lexer.in_directive = false;
        }
    }
}
