//! Defines and expands object-like macros (C17 6.10.3).

use std::rc::Rc;
use std::sync::Arc;

use super::Preprocessor;
use crate::c::lexer::Lexer;
use crate::c::names::Name;
use crate::c::token::{Token, TokenKind};
use crate::c::unsupported;
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::ir::Architecture;
use crate::source::{SourceFile, Span};

/// The most tokens that one use of a macro may go through.
const MAX_TOKENS_PER_USE: usize = 1_000_000;
/// The most for all uses together, on top of [`TOKENS_PER_SOURCE_BYTE`].
const MAX_TOKENS: usize = 5_000_000;
const TOKENS_PER_SOURCE_BYTE: usize = 16;

const PREDEFINED: &str = r#"#define __STDC__ 1
#define __STDC_VERSION__ 201710L
#define __STDC_HOSTED__ 1
#define __STDC_NO_ATOMICS__ 1
#define __STDC_NO_COMPLEX__ 1
#define __STDC_NO_THREADS__ 1
#define __STDC_NO_VLA__ 1
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"
#define __kaleidoc__ 1
#define __linux__ 1
#define __unix__ 1
#define __ELF__ 1
#define __LP64__ 1
#define _LP64 1
#define __CHAR_BIT__ 8
#define __SIZE_TYPE__ unsigned long
#define __PTRDIFF_TYPE__ long
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG__ 8
#define __SIZEOF_POINTER__ 8
"#;

pub struct Macro {
    replacement: Replacement,
    /// Its name in the definition; `None` if it is built in.
    span: Option<Span>,
    /// A macro is not expanded inside itself.
    is_expanding: bool,
}

#[derive(Clone)]
enum Replacement {
    Tokens(Rc<[Token]>),
    Line,
    File,
    PragmaOperator,
    /// A function-like macro, whose definition was refused.
    Refused,
}

pub struct Expansion {
    name: Name,
    tokens: Rc<[Token]>,
    next: usize,
    /// The use in the source that it all began with.
    used_at: Span,
}

/// Stops macros that grow exponentially.
pub struct Budget {
    for_this_use: usize,
    for_all: usize,
}

impl Budget {
    pub fn new(source_size: usize) -> Self {
        let mut this = Self { for_this_use: 0, for_all: MAX_TOKENS };
        this.allow_for(source_size);
        this
    }

    pub fn allow_for(&mut self, source_size: usize) {
        self.for_all += source_size * TOKENS_PER_SOURCE_BYTE;
    }

    fn spend(&mut self, tokens: usize) -> Result<(), String> {
        self.for_this_use = self.for_this_use.checked_sub(tokens).ok_or_else(|| {
            format!("this macro expands to more than {MAX_TOKENS_PER_USE} tokens")
        })?;
        self.for_all = self.for_all.checked_sub(tokens).ok_or_else(|| {
            format!("macros expand to more than {MAX_TOKENS} tokens in this translation unit")
        })?;
        Ok(())
    }
}

impl Preprocessor<'_> {
    /// Opens a file of the predefined macros and `-D`, to be read first.
    pub(super) fn predefine(&mut self) {
        let special = [
            ("__LINE__", Replacement::Line),
            ("__FILE__", Replacement::File),
            ("_Pragma", Replacement::PragmaOperator),
        ];
        for (name, replacement) in special {
            *self.macros.slot(self.names.intern(name)) =
                Some(Macro { replacement, span: None, is_expanding: false });
        }
        let mut text = PREDEFINED.to_owned();
        text += match self.options.target.architecture {
            Architecture::X86_64 => "#define __x86_64__ 1\n",
            Architecture::AArch64 => "#define __aarch64__ 1\n",
            Architecture::RiscV64 => "#define __riscv 1\n#define __riscv_xlen 64\n",
        };
        if !self.options.target.char_is_signed() {
            text += "#define __CHAR_UNSIGNED__ 1\n";
        }
        for option in &self.options.macros {
            let crate::c::MacroOption::Define(definition) = option else { continue };
            let line = definition.split(['\n', '\r']).next().unwrap_or_default();
            let (name, value) = line.split_once('=').unwrap_or((line, "1"));
            // The blank line keeps a final backslash from joining the next definition.
            text += &format!("#define {name} {value}\n\n");
        }
        let file = self.sources.add(SourceFile::new("<command line>".into(), text.into()));
        self.enter_file(file);
    }

    /// The next token, even if it names a macro.
    pub(super) fn unexpanded(&mut self) -> Token {
        if let Some(span) = self.halted_at {
            return self.end_at(span);
        }
        if let Some(token) = self.pending.take() {
            return token;
        }
        while let Some(expansion) = self.expansions.last_mut() {
            if let Some(&token) = expansion.tokens.get(expansion.next) {
                expansion.next += 1;
                return Token { span: expansion.used_at, from_macro: true, ..token };
            }
            if let Some(finished) = self.macros.slot(expansion.name) {
                finished.is_expanding = false;
            }
            self.expansions.pop();
        }
        self.file.lexer.next(&mut self.names)
    }

    /// The next token after macro expansion.
    pub(super) fn expanded(&mut self) -> Token {
        loop {
            let token = self.unexpanded();
            if token.kind != TokenKind::Identifier || self.macros.get(token.name).is_none() {
                return token;
            }
            if let Some(token) = self.expand(token) {
                return token;
            }
        }
    }

    /// Starts to expand the macro that `token` names, or gives the one token that it stands for.
    fn expand(&mut self, token: Token) -> Option<Token> {
        let definition = self.macros.slot(token.name).as_mut()?;
        if definition.is_expanding {
            return Some(token);
        }
        let (kind, spelling) = match definition.replacement.clone() {
            Replacement::Tokens(tokens) => {
                definition.is_expanding = true;
                if !token.from_macro {
                    self.budget.for_this_use = MAX_TOKENS_PER_USE;
                }
                let (name, used_at) = (token.name, token.span);
                match self.budget.spend(tokens.len()) {
                    Ok(()) => self.expansions.push(Expansion { name, tokens, next: 0, used_at }),
                    Err(message) => self.halt(Diagnostic::error("too-large", used_at, message)),
                }
                return None;
            }
            Replacement::Line => {
                let line = i64::from(self.sources.position(token.span).line);
                (TokenKind::Number, (line + self.file.line_shift).to_string())
            }
            Replacement::File => (TokenKind::String, self.quoted_file_name()),
            Replacement::PragmaOperator => {
                self.report(unsupported(token.span, "`_Pragma` is"));
                self.skip_arguments();
                return None;
            }
            Replacement::Refused => {
                let kind = if self.skip_arguments() { TokenKind::Invalid } else { token.kind };
                return Some(Token { kind, ..token });
            }
        };
        Some(Token { kind, name: self.names.intern(&spelling), from_macro: true, ..token })
    }

    fn quoted_file_name(&self) -> String {
        if let Some(name) = self.file.presumed_name {
            return self.names[name.name].to_owned();
        }
        let path = self.sources.file(self.file.lexer.file()).path().to_string_lossy();
        format!("\"{}\"", path.replace('\\', r"\\").replace('"', "\\\""))
    }

    /// Skips `( ... )`, if that comes next.
    fn skip_arguments(&mut self) -> bool {
        let mut depth = 0usize;
        loop {
            let token = self.unexpanded();
            match token.kind {
                TokenKind::OpenParen => depth += 1,
                TokenKind::CloseParen if depth == 1 => return true,
                _ if depth == 0 || token.kind == TokenKind::End => {
                    self.pending = Some(token);
                    return depth > 0;
                }
                TokenKind::CloseParen => depth -= 1,
                _ => {}
            }
        }
    }

    /// `#define`, after the directive's name.
    pub(super) fn define(&mut self) {
        let Some(name) = self.changeable_macro_name() else { return };
        let tokens = self.rest_of_line();
        let is_function_like =
            |first: &Token| first.kind == TokenKind::OpenParen && !first.follows_space;
        let replacement = if tokens.first().is_some_and(is_function_like) {
            self.report(unsupported(name.span, "function-like macros are"));
            Replacement::Refused
        } else {
            if let Some(first) = tokens.first().filter(|first| !first.follows_space) {
                self.error(
                    "invalid-directive",
                    first.span,
                    "a macro's name needs a space after it",
                );
            }
            Replacement::Tokens(self.paste(tokens).into())
        };
        if let Some(Macro { replacement: Replacement::Tokens(old), span: Some(span), .. }) =
            self.macros.get(name.name)
            && let Replacement::Tokens(new) = &replacement
            && !is_same_replacement(old, new)
        {
            let message = format!("macro `{}` is redefined", abbreviate(&self.names[name.name]));
            let error = Diagnostic::error("redefinition", name.span, message);
            self.report(error.related(*span, "it has another definition here"));
        }
        *self.macros.slot(name.name) =
            Some(Macro { replacement, span: Some(name.span), is_expanding: false });
    }

    /// The name after `#define` or `#undef`.
    pub(super) fn changeable_macro_name(&mut self) -> Option<Token> {
        let name = self.macro_name()?;
        let spelling = &self.names[name.name];
        if spelling == "defined" || self.macros.get(name.name).is_some_and(|it| it.span.is_none()) {
            let message = format!("`{spelling}` cannot be defined or undefined");
            self.error("invalid-directive", name.span, message);
            return None;
        }
        Some(name)
    }

    pub(super) fn macro_name(&mut self) -> Option<Token> {
        let name = self.unexpanded();
        if name.kind != TokenKind::Identifier {
            self.error("invalid-directive", name.span, "expected the name of a macro");
            return None;
        }
        Some(name)
    }

    /// Applies each `##`. With no parameters, the result is the same for every use.
    fn paste(&mut self, tokens: Vec<Token>) -> Vec<Token> {
        let mut pasted: Vec<Token> = Vec::with_capacity(tokens.len());
        let mut tokens = tokens.into_iter();
        while let Some(token) = tokens.next() {
            if token.kind != TokenKind::HashHash {
                pasted.push(token);
                continue;
            }
            let (Some(left), Some(right)) = (pasted.last_mut(), tokens.next()) else {
                self.error("invalid-directive", token.span, "`##` needs a token on each side");
                continue;
            };
            let text = [left.spelling(&self.names), right.spelling(&self.names)].concat();
            self.budget.for_this_use = MAX_TOKENS_PER_USE;
            if let Err(message) = self.budget.spend(text.len()) {
                self.halt(Diagnostic::error("too-large", token.span, message));
                break;
            }
            let length = text.len();
            let source = Arc::new(SourceFile::new(Default::default(), text.into()));
            let joined = Lexer::new(token.span.file, &source).next(&mut self.names);
            if joined.span.range() == (0..length) {
                (left.kind, left.name) = (joined.kind, joined.name);
            } else {
                self.error("invalid-directive", token.span, "`##` does not give a single token");
            }
        }
        pasted
    }
}

fn is_same_replacement(old: &[Token], new: &[Token]) -> bool {
    let essence = |(at, it): (usize, &Token)| (it.kind, it.name, at > 0 && it.follows_space);
    old.iter().enumerate().map(essence).eq(new.iter().enumerate().map(essence))
}
