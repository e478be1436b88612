//! Finds the uses of macros, and rescans what they are replaced with (C17 6.10.3.4).
//!
//! Each replacement is a context on a stack, and is read before whatever lies under it. The macros
//! of the contexts on the stack are the hide set of the token that is being read. A name in its own
//! hide set is painted, and so stays as it is wherever it is copied to later:
//!
//! ```c
//! #define errno (*errno)   // `errno` gives `(*errno)`, and stops there
//! ```

use super::macros::{Form, MacroId};
use super::substitute::{Argument, Invocation};
use super::{Preprocessor, starts_directive};
use crate::c::token::{Token, TokenKind};
use crate::diagnostic::{Diagnostic, abbreviate, count};
use crate::source::Span;

/// The most tokens that one use of a macro may go through.
const MAX_TOKENS_PER_USE: usize = 10_000_000;
/// The most for all uses together, on top of [`TOKENS_PER_SOURCE_BYTE`].
const MAX_TOKENS: usize = 50_000_000;
const TOKENS_PER_SOURCE_BYTE: usize = 64;

pub struct Context {
    /// `None` for an argument, which is expanded as if it were the rest of the file.
    replaces: Option<MacroId>,
    tokens: std::vec::IntoIter<Token>,
    /// Stands after the last token, and holds any space that was there.
    end: Token,
}

/// Stops macros that grow exponentially.
pub struct Budget {
    for_this_use: usize,
    for_all: usize,
}

impl Budget {
    pub fn new(source_size: usize) -> Self {
        let mut this = Self { for_this_use: MAX_TOKENS_PER_USE, for_all: MAX_TOKENS };
        this.allow_for(source_size);
        this
    }

    pub fn allow_for(&mut self, source_size: usize) {
        self.for_all += source_size * TOKENS_PER_SOURCE_BYTE;
    }
}

impl Preprocessor<'_> {
    /// The next token, even if it names a macro.
    pub(super) fn unexpanded(&mut self) -> Token {
        if let Some(span) = self.halted_at {
            return Token::end_at(span);
        }
        if let Some(token) = self.pending.take() {
            return token;
        }
        let mut token = self.read_context().unwrap_or_else(|| self.read_file());
        token.follows_space |= std::mem::take(&mut self.pending_space);
        if token.kind == TokenKind::Identifier
            && let Some(id) = self.macros.named(token.name)
        {
            token.is_painted |= self.macros[id].is_expanding;
        }
        token
    }

    #[inline]
    fn read_context(&mut self) -> Option<Token> {
        loop {
            let context = self.contexts.last_mut()?;
            if let Some(token) = context.tokens.next() {
                return Some(token);
            }
            let Some(finished) = context.replaces else { return Some(context.end) };
            self.pending_space |= context.end.follows_space;
            self.macros.definitions[finished].is_expanding = false;
            self.contexts.pop();
        }
    }

    #[inline]
    fn read_file(&mut self) -> Token {
        if self.listing.is_some() {
            self.list_comments();
        }
        let token = self.file.lexer.next(&mut self.names);
        match token.kind {
            TokenKind::UnclosedComment => {
                self.reject(token);
                return Token::end_at(token.span);
            }
            TokenKind::Stray if self.file.lexer.in_directive => {
                self.stray_in_directive.get_or_insert(token);
            }
            TokenKind::Identifier if self.poisoned.contains(&token.name) => {
                let name = abbreviate(&self.names[token.name]);
                self.error("poisoned-name", token.span, format!("`{name}` is poisoned"));
            }
            _ => {}
        }
        token
    }

    /// The next token after macro replacement.
    pub(super) fn expanded(&mut self) -> Token {
        let mut starts_line = false;
        loop {
            let mut token = self.unexpanded();
            // An empty macro before a `#` keeps it from starting a directive.
            token.starts_line |= starts_line && token.kind != TokenKind::Hash;
            let Some(id) = self.macro_to_replace(token) else { return token };
            if let Some(token) = self.expand(token, id) {
                return token;
            }
            starts_line = token.starts_line;
        }
    }

    #[inline]
    fn macro_to_replace(&self, token: Token) -> Option<MacroId> {
        let is_candidate = token.kind == TokenKind::Identifier && !token.is_painted;
        if is_candidate { self.macros.named(token.name) } else { None }
    }

    /// Pushes the replacement of the macro that `name` names, or gives the one token it stands for.
    fn expand(&mut self, name: Token, id: MacroId) -> Option<Token> {
        if !name.from_macro {
            self.budget.for_this_use = MAX_TOKENS_PER_USE;
        }
        let mut invocation = Invocation::new(id, name.span);
        match self.macros[id].form {
            Form::Builtin(builtin) => return Some(self.builtin(builtin, name)),
            Form::SystemName if !self.file.is_in_condition => return Some(name),
            Form::Object if self.would_break_standard_header(id) => return Some(name),
            Form::Object | Form::SystemName => {}
            Form::Function(_) => {
                let next = self.unexpanded();
                if next.kind != TokenKind::OpenParen || self.starts_parameters(id, next) {
                    self.pending = Some(next);
                    return Some(name);
                }
                if self.read_arguments(&mut invocation).is_none() {
                    let span = invocation.span;
                    return Some(Token { kind: TokenKind::Invalid, span, ..name });
                }
            }
        }
        let (tokens, end) = self.substitute(invocation)?;
        self.macros.definitions[id].is_expanding = true;
        self.pending_space = name.follows_space;
        self.contexts.push(Context { replaces: Some(id), tokens: tokens.into_iter(), end });
        None
    }

    /// Reads from after the opening parenthesis to the closing one.
    fn read_arguments(&mut self, invocation: &mut Invocation) -> Option<()> {
        let Form::Function(parameters) = &self.macros[invocation.id].form else { return None };
        let wanted = parameters.names.len();
        let is_variadic = parameters.is_variadic;
        let include_depth = self.includers.len();
        let mut tokens = Vec::new();
        let mut depth = 0usize;
        let closing = loop {
            let mut token = self.unexpanded();
            let takes_the_rest = is_variadic && invocation.arguments.len() + 1 == wanted;
            match token.kind {
                TokenKind::OpenParen => depth += 1,
                TokenKind::CloseParen if depth == 0 => break token,
                TokenKind::CloseParen => depth -= 1,
                TokenKind::Comma if depth == 0 && !takes_the_rest => {
                    invocation.arguments.push(Argument::new(std::mem::take(&mut tokens)));
                    continue;
                }
                TokenKind::Hash if starts_directive(token) => {
                    self.directive(token);
                    continue;
                }
                TokenKind::End if self.includers.len() > include_depth && self.leave_file() => {
                    continue;
                }
                TokenKind::End => {
                    let name = abbreviate(&self.names[self.macros[invocation.id].name]);
                    let message = format!("the arguments of macro `{name}` are never closed");
                    self.error("unclosed", invocation.span, message);
                    self.pending = Some(token);
                    return None;
                }
                _ => {}
            }
            if !token.from_macro {
                token.span.expansion = self.trace.argument(token.span);
            }
            token.from_macro = true;
            token.starts_line = false;
            tokens.push(token);
        };
        let expansion = invocation.span.expansion;
        invocation.span = Span { expansion, ..invocation.span.to(closing.span) };
        invocation.arguments.push(Argument::new(tokens));
        let mut total = 0;
        for token in invocation.arguments.iter_mut().flat_map(|it| &mut it.written) {
            token.span = Span { expansion: token.span.expansion, ..invocation.span };
            total += 1;
        }
        self.spend(total, invocation.span)?;
        self.match_arguments(invocation, wanted, is_variadic)
    }

    /// Sees to it that there is one argument for each of the `wanted` parameters.
    fn match_arguments(
        &mut self,
        invocation: &mut Invocation,
        wanted: usize,
        is_variadic: bool,
    ) -> Option<()> {
        let given = invocation.arguments.len();
        let is_empty = given == 1 && invocation.arguments[0].written.is_empty();
        if is_variadic && given + 1 == wanted {
            invocation.arguments.push(Argument::new(Vec::new()));
            invocation.omits_variable_arguments = true;
            return Some(());
        }
        if given == wanted || (wanted == 0 && is_empty) {
            // In ISO C, `F()` gives `F(...)` one empty argument. In GNU C it gives none.
            invocation.omits_variable_arguments = is_empty && self.options.dialect.is_gnu;
            return Some(());
        }
        let definition = &self.macros[invocation.id];
        let name = abbreviate(&self.names[definition.name]);
        let least = if is_variadic { "at least " } else { "" };
        let wanted = count(wanted - usize::from(is_variadic), "argument");
        let message = format!("macro `{name}` takes {least}{wanted}, but is given {given}");
        let error = Diagnostic::error("macro-arguments", invocation.span, message);
        self.report(error.related(definition.span, "it is defined here"));
        None
    }

    /// Whether [`Self::expand_alone`] could change `tokens`.
    pub(super) fn has_macros(&self, tokens: &[Token]) -> bool {
        tokens.iter().any(|&token| self.macro_to_replace(token).is_some())
    }

    /// Replaces the macros in `tokens`, as if nothing followed. The last token is the end.
    pub(super) fn expand_alone(&mut self, tokens: Vec<Token>, span: Span) -> Option<Vec<Token>> {
        self.spend(tokens.len(), span)?;
        let mut expanded = Vec::with_capacity(tokens.len() + 1);
        let end = Token::end_at(span);
        self.contexts.push(Context { replaces: None, tokens: tokens.into_iter(), end });
        self.nested(span, |this| {
            loop {
                let token = this.expanded();
                expanded.push(token);
                if token.kind == TokenKind::End {
                    break;
                }
            }
        })?;
        self.contexts.pop();
        (!self.is_halted()).then_some(expanded)
    }

    /// Counts `tokens` towards the limits, and halts if that is too many.
    #[inline]
    pub(super) fn spend(&mut self, tokens: usize, span: Span) -> Option<()> {
        let Budget { for_this_use, for_all } = self.budget;
        let message = if tokens > for_this_use {
            format!("this macro expands to more than {MAX_TOKENS_PER_USE} tokens")
        } else if tokens > for_all {
            format!("macros expand to more than {MAX_TOKENS} tokens in this translation unit")
        } else {
            self.budget = Budget { for_this_use: for_this_use - tokens, for_all: for_all - tokens };
            return Some(());
        };
        self.halt(Diagnostic::error("too-large", Span { expansion: None, ..span }, message));
        None
    }
}
