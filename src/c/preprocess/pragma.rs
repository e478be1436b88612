//! `#pragma` and `_Pragma`. One that is not known here is ignored, as the standard asks.

use super::listing::Marker;
use super::{Preprocessor, Provenance};
use crate::c::ast::Identifier;
use crate::c::literal::{self, Number};
use crate::c::names::Name;
use crate::c::token::{Token, TokenKind};
use crate::c::unsupported;
use crate::c::warnings::Level;
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::ir::Visibility;
use crate::source::Span;

/// The options of `#pragma GCC optimize` that change what a valid program means.
const MEANINGFUL_OPTIMIZATIONS: [&str; 4] = ["wrapv", "trapv", "pack-struct", "short-enums"];

/// What the pragmas read so far ask of the later stages.
#[derive(Default)]
pub struct Pragmas {
    /// `#pragma pack`: the greatest alignment of a member, in bytes.
    pub pack: Option<u64>,
    /// `#pragma GCC visibility`.
    pub visibility: Option<Visibility>,
    pub symbols: Vec<SymbolPragma>,
    pushed_packs: Vec<PushedPack>,
    pushed_visibilities: Vec<Option<Visibility>>,
}

#[derive(Clone, Copy)]
pub enum SymbolPragma {
    /// `#pragma weak name`, or `#pragma weak name = target`.
    Weak { name: Identifier, target: Option<Identifier> },
    /// `#pragma redefine_extname name symbol`.
    Rename { name: Identifier, symbol: Identifier },
}

struct PushedPack {
    pack: Option<u64>,
    label: Option<Name>,
}

impl Preprocessor<'_> {
    pub(super) fn pragma_directive(&mut self, span: Span) {
        // A name may be poisoned twice.
        let poisoned = std::mem::take(&mut self.poisoned);
        let tokens = self.rest_of_line();
        self.poisoned = poisoned;
        self.pragma(&tokens, tokens.last().map_or(span, |last| span.to(last.span)));
    }

    /// `_Pragma("...")`, after its name (C17 6.10.9).
    #[cold]
    pub(super) fn pragma_operator(&mut self, operator: Token) {
        let Some(literal) = self.pragma_operand(operator) else { return };
        let mut lexer = self.file.lexer.for_line(destringize(&self.names[literal.name]));
        let tokens: Vec<_> = std::iter::repeat_with(|| lexer.next(&mut self.names))
            .take_while(|token| !matches!(token.kind, TokenKind::End | TokenKind::UnclosedComment))
            .map(|token| Token { span: literal.span, starts_line: false, ..token })
            .collect();
        self.pragma(&tokens, literal.span);
    }

    fn pragma_operand(&mut self, operator: Token) -> Option<Token> {
        self.expect_operand_token(operator, TokenKind::OpenParen, "`(`")?;
        let literal = self.expect_operand_token(operator, TokenKind::String, "a string")?;
        self.expect_operand_token(operator, TokenKind::CloseParen, "`)`")?;
        Some(literal)
    }

    fn pragma(&mut self, tokens: &[Token], span: Span) {
        let length = match tokens.first().map(|it| it.spelling(&self.names)) {
            Some("GCC" | "STDC") => tokens.len().min(2),
            _ => tokens.len().min(1),
        };
        let (name_tokens, operands) = tokens.split_at(length);
        let name = self.spellings(name_tokens).join(" ");
        let mut operands = operands.to_vec();
        if matches!(&*name, "message" | "redefine_extname") {
            operands = self.expand_alone(operands, span).unwrap_or_default();
            operands.pop();
        }
        let outcome = match &*name {
            "once" | "push_macro" | "pop_macro" | "GCC poison" | "GCC system_header"
            | "GCC warning" | "GCC error" => self.preprocessor_pragma(&name, &operands, span),
            "GCC diagnostic" => {
                self.list_directive("pragma", tokens, span);
                self.diagnostic_pragma(&operands, span)
            }
            _ if self.listing.is_some() => {
                return self.list_directive("pragma", &[name_tokens, &operands].concat(), span);
            }
            _ => self.compiler_pragma(&name, &operands, span),
        };
        if outcome.is_none() {
            let message = format!("this `#pragma {name}` is malformed, and is ignored");
            self.report(Diagnostic::warning("invalid-pragma", span, message).switch("pragmas"));
        }
    }

    fn spellings(&self, tokens: &[Token]) -> Vec<&str> {
        tokens.iter().map(|token| token.spelling(&self.names)).collect()
    }

    /// The text of one or more string literals, which may be in parentheses.
    fn string_operand(&self, operands: &[Token]) -> Option<String> {
        let literals = parenthesized(operands).unwrap_or(operands);
        let are_strings = literals.iter().all(|it| it.kind == TokenKind::String);
        let text = self.spellings(literals).into_iter().map(destringize);
        (are_strings && !literals.is_empty()).then(|| text.collect())
    }

    /// Obeys a pragma that `-E` does not pass on. This and its kin give `None` if it is malformed.
    fn preprocessor_pragma(&mut self, name: &str, operands: &[Token], span: Span) -> Option<()> {
        match name {
            "once" => self.include_only_once(),
            "push_macro" | "pop_macro" => {
                let operand = self.string_operand(operands)?;
                let operand = self.names.intern(&operand);
                if name == "push_macro" {
                    self.macros.push(operand);
                } else if self.macros.pop(operand) {
                    self.record_definition(operand, span);
                }
            }
            "GCC poison" => {
                for operand in operands {
                    let name = identifier(*operand)?.name;
                    self.macros.undefine(name);
                    self.poisoned.insert(name);
                }
            }
            "GCC system_header" => {
                if !self.includers.is_empty() && self.file.provenance == Provenance::Program {
                    self.set_provenance(Provenance::System);
                    self.list_marker(Marker::Plain);
                }
            }
            "GCC warning" => {
                let text = self.string_operand(operands)?;
                self.report(Diagnostic::warning("warning-directive", span, text));
            }
            _ => self.error("error-directive", span, self.string_operand(operands)?),
        }
        Some(())
    }

    fn diagnostic_pragma(&mut self, operands: &[Token], span: Span) -> Option<()> {
        let (action, option) = operands.split_first()?;
        let mut set = |level| {
            let literal = option.first().filter(|it| it.kind == TokenKind::String)?;
            let option = destringize(&self.names[literal.name]);
            self.regions.set(option.strip_prefix("-W")?, level);
            Some(())
        };
        match action.spelling(&self.names) {
            "ignored" => set(Level::Ignored)?,
            "warning" => set(Level::Warning)?,
            "error" => set(Level::Error)?,
            "push" => self.regions.push(),
            "pop" => self.regions.pop(),
            "ignored_attributes" => {}
            _ => return None,
        }
        self.regions.mark_pragma(span, self.file.provenance != Provenance::Program);
        Some(())
    }

    fn compiler_pragma(&mut self, name: &str, operands: &[Token], span: Span) -> Option<()> {
        let refusal = |what: &str| unsupported(span, &format!("`#pragma {name}` {what}"));
        match (name, operands) {
            ("pack", _) => self.pack(parenthesized(operands)?)?,
            ("GCC visibility", _) => self.visibility(operands)?,
            ("weak", &[name]) => {
                let name = identifier(name)?;
                self.pragmas.symbols.push(SymbolPragma::Weak { name, target: None });
            }
            ("weak", &[name, Token { kind: TokenKind::Equal, .. }, target]) => {
                let target = Some(identifier(target)?);
                self.pragmas.symbols.push(SymbolPragma::Weak { name: identifier(name)?, target });
            }
            ("redefine_extname", &[name, symbol]) => {
                let symbol = identifier(symbol)?;
                self.pragmas.symbols.push(SymbolPragma::Rename { name: identifier(name)?, symbol });
            }
            ("weak" | "redefine_extname", _) => return None,
            ("message", _) => {
                let text = self.string_operand(operands)?;
                self.report(Diagnostic::warning("pragma-message", span, text));
            }
            ("scalar_storage_order", _) if self.spellings(operands).first() == Some(&"big") => {
                self.report(refusal("with big-endian members is"));
            }
            ("GCC optimize", _) => {
                let options = self.spellings(operands).concat();
                let is_asked =
                    |it: &&str| options.contains(it) && !options.contains(&format!("no-{it}"));
                if let Some(option) = MEANINGFUL_OPTIMIZATIONS.into_iter().find(is_asked) {
                    self.report(refusal(&format!("with `{option}` is")));
                }
            }
            ("STDC FENV_ACCESS", _) if self.spellings(operands) == ["ON"] => {
                let message = "`#pragma STDC FENV_ACCESS ON` has no effect: \
                    optimised code assumes the default rounding, and may not set exception flags";
                let warning = Diagnostic::warning("ignored-pragma", span, message);
                self.report(warning.switch("unknown-pragmas"));
            }
            ("STDC FENV_ROUND", _) if self.spellings(operands) != ["FE_DYNAMIC"] => {
                self.report(refusal("is"));
            }
            _ => {}
        }
        Some(())
    }

    /// `pack()`, `pack(4)`, `pack(push, label, 4)` and `pack(pop, label)`, whose operands after the
    /// first are optional.
    fn pack(&mut self, operands: &[Token]) -> Option<()> {
        let mut words = Vec::new();
        let mut size = None;
        for operand in operands.split(|it| it.kind == TokenKind::Comma) {
            match *operand {
                [] if operands.is_empty() => size = Some(0),
                [word @ Token { kind: TokenKind::Identifier, .. }] => words.push(word),
                [number @ Token { kind: TokenKind::Number, .. }] => {
                    size = Some(self.integer(number)?)
                }
                _ => return None,
            }
        }
        if size.is_some_and(|it| !matches!(it, 0 | 1 | 2 | 4 | 8 | 16)) || words.len() > 2 {
            return None;
        }
        if let Some(word) = words.last().filter(|it| self.macros.named(it.name).is_some()) {
            let name = abbreviate(&self.names[word.name]);
            let message = format!("as in gcc, `#pragma pack` does not replace the macro `{name}`");
            self.report(
                Diagnostic::warning("invalid-pragma", word.span, message).switch("pragmas"),
            );
        }
        let label = words.get(1).map(|it| it.name);
        let Pragmas { pack, pushed_packs, .. } = &mut self.pragmas;
        match words.first().map(|it| &self.names[it.name]) {
            None => {}
            Some("push") => pushed_packs.push(PushedPack { pack: *pack, label }),
            Some("pop") if size.is_none() => {
                let labelled =
                    label.and_then(|_| pushed_packs.iter().rposition(|it| it.label == label));
                pushed_packs.truncate(labelled.map_or(usize::MAX, |at| at + 1));
                *pack = pushed_packs.pop()?.pack;
            }
            Some(_) => return None,
        }
        if let Some(size) = size {
            *pack = (size > 0).then_some(size);
        }
        Some(())
    }

    fn integer(&self, token: Token) -> Option<u64> {
        match literal::number(token.spelling(&self.names), token.span, self.options.target) {
            Ok(Number::Integer(value, ..)) => Some(value),
            _ => None,
        }
    }

    fn visibility(&mut self, operands: &[Token]) -> Option<()> {
        let visibility = match self.spellings(operands)[..] {
            ["push", "(", "default", ")"] => Visibility::Default,
            ["push", "(", "protected", ")"] => Visibility::Protected,
            ["push", "(", "hidden" | "internal", ")"] => Visibility::Hidden,
            ["pop"] => {
                self.pragmas.visibility = self.pragmas.pushed_visibilities.pop()?;
                return Some(());
            }
            _ => return None,
        };
        self.pragmas.pushed_visibilities.push(self.pragmas.visibility.replace(visibility));
        Some(())
    }
}

fn identifier(token: Token) -> Option<Identifier> {
    (token.kind == TokenKind::Identifier)
        .then_some(Identifier { name: token.name, span: token.span })
}

fn parenthesized(tokens: &[Token]) -> Option<&[Token]> {
    let [open, inside @ .., close] = tokens else { return None };
    (open.kind == TokenKind::OpenParen && close.kind == TokenKind::CloseParen).then_some(inside)
}

/// What stands between a literal's quotes, with `\"` and `\\` undone.
fn destringize(literal: &str) -> String {
    let start = literal.find('"').map_or(0, |quote| quote + 1);
    let mut characters = literal[start..literal.len() - 1].chars().peekable();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|next| character == '\\' && matches!(next, '"' | '\\'));
        text.push(escaped.unwrap_or(character));
    }
    text
}
