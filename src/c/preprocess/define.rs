//! `#define` and `#undef` (C17 6.10.3).

use super::macros::{Element, Form, Macro, MacroId, Parameters, Role};
use super::namesakes::is_feature_test;
use super::{Preprocessor, Provenance};
use crate::c::token::{Token, TokenKind};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::source::Span;

impl Preprocessor<'_> {
    pub(super) fn define(&mut self) {
        let Some(name) = self.changeable_macro_name() else { return };
        let first = self.unexpanded();
        let start = self.macros.elements.len();
        let form = if first.kind == TokenKind::OpenParen && !first.follows_space {
            self.function_like_definition().map(Form::Function)
        } else {
            if first.kind != TokenKind::End && !first.follows_space {
                let message = "a macro's name needs a space after it";
                let warning = Diagnostic::warning("invalid-directive", first.span, message);
                self.report(warning.switch("pedantic-default"));
            }
            self.pending = Some(first);
            self.replacement_list(None).map(|()| Form::Object)
        };
        let Some(form) = form else { return };
        let provenance = self.file.provenance;
        let earlier = self.macros.named(name.name);
        let id = self.macros.define(Macro {
            name: name.name,
            span: name.span,
            provenance,
            form,
            replacement: start..self.macros.elements.len(),
            is_expanding: false,
        });
        if let Some(earlier) = earlier {
            self.check_redefinition(earlier, id);
        }
        self.selects_features |=
            provenance == Provenance::Program && is_feature_test(&self.names[name.name]);
        self.record_definition(name.name, name.span);
    }

    pub(super) fn undefine(&mut self) {
        let Some(name) = self.changeable_macro_name() else { return };
        self.expect_end_of_line();
        if let Some(id) = self.macros.named(name.name) {
            self.warn_if_builtin(id, name.span);
        }
        self.macros.undefine(name.name);
        self.record_definition(name.name, name.span);
    }

    /// The name after `#define` or `#undef`.
    fn changeable_macro_name(&mut self) -> Option<Token> {
        let name = self.macro_name()?;
        if name.name == self.words.defined {
            return self.malformed(name.span, "`defined` cannot be defined or undefined");
        }
        Some(name)
    }

    pub(super) fn macro_name(&mut self) -> Option<Token> {
        let name = self.unexpanded();
        if name.kind != TokenKind::Identifier {
            return self.malformed(name.span, "expected the name of a macro");
        }
        Some(name)
    }

    /// Reads what follows the opening parenthesis.
    fn function_like_definition(&mut self) -> Option<Parameters> {
        let mut parameters = Parameters::default();
        let outcome = self
            .parameter_list(&mut parameters)
            .and_then(|()| self.replacement_list(Some(&parameters)));
        for &name in &parameters.names {
            *self.macros.parameter_numbers.slot(name) = None;
        }
        outcome.map(|()| parameters)
    }

    fn parameter_list(&mut self, parameters: &mut Parameters) -> Option<()> {
        loop {
            let token = self.unexpanded();
            let name = match token.kind {
                TokenKind::CloseParen if parameters.names.is_empty() => return Some(()),
                TokenKind::Identifier => token.name,
                TokenKind::Ellipsis => self.words.va_args,
                _ => return self.malformed(token.span, "expected the name of a parameter"),
            };
            let number = parameters.names.len() as u32;
            parameters.names.push(name);
            if self.macros.parameter_numbers.slot(name).replace(number).is_some() {
                let name = abbreviate(&self.names[name]);
                return self.malformed(token.span, format!("two parameters are named `{name}`"));
            }
            parameters.is_variadic = token.kind == TokenKind::Ellipsis;
            let mut separator = self.unexpanded();
            // GNU C can name the variable arguments: `#define LOG(format, rest...)`.
            if separator.kind == TokenKind::Ellipsis && !parameters.is_variadic {
                parameters.is_variadic = true;
                separator = self.unexpanded();
            }
            match separator.kind {
                TokenKind::CloseParen => return Some(()),
                _ if parameters.is_variadic => {
                    return self.malformed(separator.span, "expected `)` after `...`");
                }
                TokenKind::Comma => {}
                _ => return self.malformed(separator.span, "expected `,` or `)`"),
            }
        }
    }

    /// Adds the rest of the line to the table's elements.
    fn replacement_list(&mut self, parameters: Option<&Parameters>) -> Option<()> {
        let start = self.macros.elements.len();
        let is_variadic = parameters.is_some_and(|it| it.is_variadic);
        let mut has_operators = false;
        loop {
            let mut token = self.unexpanded();
            let role = match token.kind {
                TokenKind::End => break,
                TokenKind::HashHash => Role::Paste,
                TokenKind::Hash if parameters.is_some() => Role::Stringize,
                TokenKind::Identifier => match self.macros.parameter_numbers.get(token.name) {
                    Some(&number) => Role::Parameter(number),
                    None if is_variadic && token.name == self.words.va_opt => Role::Optional(0),
                    None => Role::Plain,
                },
                _ => Role::Plain,
            };
            has_operators |= !matches!(role, Role::Plain | Role::Parameter(_));
            token.follows_space &= self.macros.elements.len() > start;
            token.from_macro = true;
            token.is_painted = false;
            self.macros.elements.push(Element { token, role });
        }
        if has_operators && let Err(mistake) = check_operators(&mut self.macros.elements[start..]) {
            return self.malformed(mistake.span, mistake.message);
        }
        Some(())
    }

    fn check_redefinition(&mut self, earlier: MacroId, later: MacroId) {
        let Macro { name, span, .. } = self.macros[later];
        let name = &self.names[name];
        match self.macros[earlier].form {
            Form::Builtin(_) => return self.warn_if_builtin(earlier, span),
            Form::SystemName => return,
            _ if self.takes_over_macro(earlier, later) || self.macros.are_same(earlier, later) => {
                return;
            }
            _ => {}
        }
        let message = format!("macro `{}` is redefined", abbreviate(name));
        let warning = Diagnostic::warning("redefinition", span, message)
            .related(self.macros[earlier].span, "it has another definition here");
        self.report(warning.switch("macro-redefined"));
    }

    fn warn_if_builtin(&mut self, id: MacroId, span: Span) {
        if let Macro { name, form: Form::Builtin(_), .. } = self.macros[id] {
            let message = format!("this removes the built-in meaning of `{}`", &self.names[name]);
            let warning = Diagnostic::warning("redefinition", span, message);
            self.report(warning.switch("builtin-macro-redefined"));
        }
    }
}

struct Mistake {
    span: Span,
    message: &'static str,
}

/// Checks that each operator has its operands, and gives each `__VA_OPT__` its length.
fn check_operators(elements: &mut [Element]) -> Result<(), Mistake> {
    let mut at = 0;
    while let Some(&Element { token, role }) = elements.get(at) {
        let mistake = |message| Mistake { span: token.span, message };
        let next = elements.get(at + 1).map(|it| it.role);
        match role {
            Role::Paste if at == 0 || next.is_none() => {
                return Err(mistake("`##` needs a token on each side"));
            }
            Role::Stringize if !matches!(next, Some(Role::Parameter(_) | Role::Optional(_))) => {
                return Err(mistake("`#` needs a parameter after it"));
            }
            Role::Optional(_) => {
                let length = optional_length(&elements[at..]).map_err(mistake)?;
                elements[at].role = Role::Optional(length as u32);
                check_operators(&mut elements[at + 2..at + length - 1])?;
                at += length - 1;
            }
            _ => {}
        }
        at += 1;
    }
    Ok(())
}

fn optional_length(elements: &[Element]) -> Result<usize, &'static str> {
    let mut depth = 0usize;
    for (at, element) in elements.iter().enumerate().skip(1) {
        match element.token.kind {
            TokenKind::OpenParen => depth += 1,
            _ if depth == 0 => break,
            TokenKind::CloseParen if depth == 1 => return Ok(at + 1),
            TokenKind::CloseParen => depth -= 1,
            _ if matches!(element.role, Role::Optional(_)) => {
                return Err("one `__VA_OPT__` cannot hold another");
            }
            _ => {}
        }
    }
    Err("`__VA_OPT__` needs its tokens in parentheses")
}
