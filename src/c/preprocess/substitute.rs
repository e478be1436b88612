//! Makes the replacement of one use of a macro: arguments, `#`, `##` and `__VA_OPT__`
//! (C17 6.10.3.1 to 6.10.3.3).
//!
//! An empty operand leaves a placemarker, as in the standard. Here that is an `End` token.

use std::ops::Range;

use super::Preprocessor;
use super::macros::{Element, Form, MacroId, Role};
use super::trace::Numbering;
use crate::c::names::Name;
use crate::c::token::{Token, TokenKind};
use crate::diagnostic::abbreviate;
use crate::source::Span;
use crate::support::Id;

/// One use of a macro.
pub struct Invocation {
    pub id: MacroId,
    /// The outermost use, with the expansion of this macro's name.
    pub span: Span,
    pub arguments: Vec<Argument>,
    /// As in `LOG(format)`, but not `LOG(format,)`.
    pub omits_variable_arguments: bool,
}

pub struct Argument {
    pub written: Vec<Token>,
    /// There was a space before it, which its first token no longer has.
    follows_space: bool,
    /// With its macros replaced, once that has been needed.
    expanded: Option<Vec<Token>>,
}

impl Invocation {
    pub fn new(id: MacroId, span: Span) -> Self {
        Self { id, span, arguments: Vec::new(), omits_variable_arguments: false }
    }
}

impl Argument {
    pub fn new(mut written: Vec<Token>) -> Self {
        let first = written.first_mut();
        let follows_space = first.is_some_and(|it| std::mem::take(&mut it.follows_space));
        Self { written, follows_space, expanded: None }
    }
}

/// Its methods give `None` when the preprocessor has halted.
struct Substitution<'p, 'a> {
    preprocessor: &'p mut Preprocessor<'a>,
    invocation: Invocation,
    numbering: Numbering,
    output: Vec<Token>,
}

impl Preprocessor<'_> {
    /// The replacement, and a token for its end that holds any space left there.
    pub(super) fn substitute(&mut self, invocation: Invocation) -> Option<(Vec<Token>, Token)> {
        let list = self.macros[invocation.id].replacement.clone();
        let span = invocation.span;
        self.spend(list.len(), span)?;
        let numbering = self.trace.replacement(invocation.id, list.clone(), span.expansion);
        let output = Vec::with_capacity(list.len());
        let mut substitution = Substitution { preprocessor: self, invocation, numbering, output };
        substitution.list(list)?;
        let mut tokens = substitution.output;
        let follows_space = remove_placemarkers(&mut tokens);
        Some((tokens, Token { follows_space, ..Token::end_at(span) }))
    }
}

/// Each passes its space to the next token. Tells whether one is left over at the end.
fn remove_placemarkers(tokens: &mut Vec<Token>) -> bool {
    let mut has_space = false;
    tokens.retain_mut(|token| {
        token.follows_space |= has_space;
        has_space = is_placemarker(token) && token.follows_space;
        !is_placemarker(token)
    });
    has_space
}

fn is_placemarker(token: &Token) -> bool {
    token.kind == TokenKind::End
}

impl Substitution<'_, '_> {
    fn element(&self, at: usize) -> Element {
        self.preprocessor.macros.elements[at]
    }

    /// The token of the element `at`, placed at the macro's use.
    fn token(&self, at: usize) -> Token {
        let span = Span { expansion: self.numbering.of(at), ..self.invocation.span };
        Token { span, ..self.element(at).token }
    }

    fn list(&mut self, list: Range<usize>) -> Option<()> {
        let mut at = list.start;
        let mut follows_paste = false;
        while at < list.end {
            let Element { token, role } = self.element(at);
            if role == Role::Paste {
                follows_paste = true;
                at += 1;
                continue;
            }
            let next = self.operand_end(at);
            let precedes_paste = next < list.end && self.element(next).role == Role::Paste;
            let start = self.output.len();
            self.operand(at, follows_paste || precedes_paste)?;
            if self.output.len() == start {
                self.output.push(Token::end_at(self.invocation.span));
            }
            if !follows_paste {
                self.output[start].follows_space |= token.follows_space;
            } else if self.output[start - 1].kind == TokenKind::Comma && self.is_variadic(role) {
                self.paste_after_comma(start);
            } else {
                self.paste(start)?;
            }
            follows_paste = false;
            at = next;
        }
        Some(())
    }

    fn operand_end(&self, at: usize) -> usize {
        match self.element(at).role {
            Role::Stringize => self.operand_end(at + 1),
            Role::Optional(length) => at + length as usize,
            _ => at + 1,
        }
    }

    /// Appends what the operand `at` stands for. Next to `#` or `##`, an argument stays as written.
    fn operand(&mut self, at: usize, is_verbatim: bool) -> Option<()> {
        match self.element(at).role {
            Role::Plain | Role::Paste => self.output.push(self.token(at)),
            Role::Parameter(number) => {
                if !is_verbatim {
                    self.expand_argument(number as usize)?;
                }
                let argument = &self.invocation.arguments[number as usize];
                let expanded = argument.expanded.as_ref().filter(|_| !is_verbatim);
                let tokens = expanded.unwrap_or(&argument.written);
                self.preprocessor.spend(tokens.len(), self.invocation.span)?;
                self.output.extend_from_slice(tokens);
            }
            Role::Stringize => {
                let start = self.output.len();
                self.operand(at + 1, true)?;
                let operand = self.output.split_off(start);
                let name = self.stringize(operand)?;
                self.output.push(Token { kind: TokenKind::String, name, ..self.token(at) });
            }
            Role::Optional(length) => {
                let last = self.invocation.arguments.len() - 1;
                self.expand_argument(last)?;
                let argument = &self.invocation.arguments[last];
                let tokens = argument.expanded.as_ref().unwrap_or(&argument.written);
                if !tokens.iter().all(is_placemarker) {
                    self.list(at + 2..at + length as usize - 1)?;
                }
            }
        }
        Some(())
    }

    fn expand_argument(&mut self, number: usize) -> Option<()> {
        let argument = &mut self.invocation.arguments[number];
        if argument.expanded.is_none() && self.preprocessor.has_macros(&argument.written) {
            let written = argument.written.clone();
            let mut tokens = self.preprocessor.expand_alone(written, self.invocation.span)?;
            // The end stays, as a placemarker, only to pass on a space.
            tokens.pop_if(|end| !end.follows_space);
            argument.expanded = Some(tokens);
        }
        Some(())
    }

    fn stringize(&mut self, mut tokens: Vec<Token>) -> Option<Name> {
        remove_placemarkers(&mut tokens);
        let mut text = String::from('"');
        for (at, token) in tokens.iter().enumerate() {
            if at > 0 && token.follows_space {
                text.push(' ');
            }
            let spelling = token.spelling(&self.preprocessor.names);
            let length = spelling.len();
            match token.kind {
                TokenKind::String | TokenKind::Character | TokenKind::UnclosedQuote => {
                    text += &spelling.replace('\\', r"\\").replace('"', "\\\"");
                }
                _ => text += spelling,
            }
            self.preprocessor.spend(length, self.invocation.span)?;
        }
        if text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1 {
            let message = "`#` makes a string that ends in a lone backslash";
            self.preprocessor.error("invalid-literal", self.invocation.span, message);
            text.pop();
        }
        text.push('"');
        Some(self.preprocessor.names.intern(&text))
    }

    fn is_variadic(&self, role: Role) -> bool {
        let form = &self.preprocessor.macros[self.invocation.id].form;
        matches!(form, Form::Function(parameters) if parameters.is_variadic
            && role == Role::Parameter(parameters.names.len() as u32 - 1))
    }

    /// GNU C's `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no such arguments.
    fn paste_after_comma(&mut self, right: usize) {
        if self.invocation.omits_variable_arguments {
            self.output.remove(right - 1);
        } else {
            self.output[right].follows_space |=
                self.invocation.arguments.last().is_some_and(|it| it.follows_space);
        }
    }

    /// Joins the token at `at` of the output to the one before it.
    fn paste(&mut self, at: usize) -> Option<()> {
        let left = self.output[at - 1];
        let right = self.output[at];
        let joined = if is_placemarker(&left) {
            Token { follows_space: left.follows_space, ..right }
        } else if is_placemarker(&right) {
            left
        } else {
            let names = &self.preprocessor.names;
            let text = [left.spelling(names), right.spelling(names)].concat();
            self.preprocessor.spend(text.len(), self.invocation.span)?;
            let Some((kind, name)) = self.single_token(&text) else {
                let text = abbreviate(&text);
                let message = format!("`##` gives `{text}`, which is not a single token");
                self.preprocessor.error("invalid-directive", left.span, message);
                return Some(());
            };
            Token { kind, name, is_painted: false, ..left }
        };
        self.output[at - 1] = joined;
        self.output.remove(at);
        Some(())
    }

    fn single_token(&mut self, text: &str) -> Option<(TokenKind, Name)> {
        let (kind, length) = self.preprocessor.rules.first_token(text)?;
        if length != text.len() {
            return None;
        }
        let is_nameless = kind.punctuation() == Some(text);
        Some((kind, if is_nameless { Name::new(0) } else { self.preprocessor.names.intern(text) }))
    }
}
