//! The preprocessor. It works on tokens and hands them on one at a time, so each keeps its column.

mod condition;
mod directive;
mod include;
mod macros;
mod pragma;

use std::path::PathBuf;

pub use include::{Provenance, header_declaring};
pub use pragma::{Pragmas, SymbolPragma};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::Lexer;
use super::names::{Interner, Name, NameMap};
use super::token::{Token, TokenKind};
use super::token_kind::Keywords;
use super::{Options, Reader};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Sources, Span};
use crate::support::Id;

pub struct Preprocessor<'a> {
    pub names: Interner,
    pub diagnostics: Vec<Diagnostic>,
    /// The files on disk that were included, each once.
    pub included: Vec<super::Included>,
    /// For each included file, the directive of the main file that first led to it.
    pub origins: FxHashMap<FileId, Span>,
    pub pragmas: Pragmas,
    keywords: Keywords,
    sources: &'a mut Sources,
    pub options: &'a Options,
    reader: Reader<'a>,

    file: OpenFile,
    /// The files that wait for `file` to end, outermost first.
    includers: Vec<OpenFile>,
    loaded: FxHashMap<PathBuf, FileId>,
    /// The checksums of the files with `#pragma once`, which any path to them shares.
    once: FxHashSet<[u8; 16]>,
    inclusions: include::Totals,

    macros: NameMap<macros::Macro>,
    expansions: Vec<macros::Expansion>,
    budget: macros::Budget,
    /// A token that was read too early.
    pending: Option<Token>,
    /// Where an error made it pointless to go on.
    halted_at: Option<Span>,
    line_of_stray: Option<(FileId, u32)>,
}

struct OpenFile {
    lexer: Lexer,
    conditionals: Vec<directive::Conditional>,
    /// What `#line` has done to `__LINE__` and `__FILE__`.
    line_shift: i64,
    presumed_name: Option<Token>,
}

impl OpenFile {
    fn new(file: FileId, sources: &Sources) -> Self {
        let lexer = Lexer::new(file, sources.file(file));
        Self { lexer, conditionals: Vec::new(), line_shift: 0, presumed_name: None }
    }
}

impl<'a> Preprocessor<'a> {
    pub fn new(
        sources: &'a mut Sources,
        file: FileId,
        options: &'a Options,
        reader: Reader<'a>,
    ) -> Self {
        let mut this = Self {
            names: Interner::new(),
            diagnostics: Vec::new(),
            included: Vec::new(),
            origins: FxHashMap::default(),
            pragmas: Pragmas::default(),
            keywords: Keywords::new(&options.dialect),
            file: OpenFile::new(file, sources),
            includers: Vec::new(),
            loaded: FxHashMap::default(),
            once: FxHashSet::default(),
            inclusions: include::Totals::default(),
            macros: NameMap::default(),
            expansions: Vec::new(),
            budget: macros::Budget::new(sources.file(file).text().len()),
            pending: None,
            halted_at: None,
            line_of_stray: None,
            sources,
            options,
            reader,
        };
        this.predefine();
        this
    }

    /// The next token for the parser.
    #[inline(never)]
    pub fn next(&mut self) -> Token {
        loop {
            let token = self.expanded();
            match token.kind {
                TokenKind::Identifier => {
                    return Token { kind: self.keywords.kind_of(token.name), ..token };
                }
                TokenKind::Hash if token.starts_line && !token.from_macro => self.directive(token),
                TokenKind::End if self.leave_file() => {}
                TokenKind::Stray | TokenKind::UnclosedQuote | TokenKind::UnclosedComment => {
                    self.reject(token);
                    return Token { kind: TokenKind::Invalid, ..token };
                }
                _ => return token,
            }
        }
    }

    /// Like [`Self::next`], for the parser's hot path. Most tokens go from the lexer straight into
    /// `token`: copying one that was just written field by field would stall the processor.
    #[inline(always)]
    pub fn next_into(&mut self, token: &mut Token) {
        use TokenKind::*;
        if self.pending.is_none() && self.expansions.is_empty() {
            *token = self.file.lexer.next(&mut self.names);
            match token.kind {
                Identifier if self.macros.get(token.name).is_none() => {
                    token.kind = self.keywords.kind_of(token.name);
                    return;
                }
                Identifier | Hash | End | Stray | UnclosedQuote | UnclosedComment => {
                    self.pending = Some(*token)
                }
                _ => return,
            }
        }
        *token = self.next();
    }

    /// Reports `error` and ends the input there.
    pub fn halt(&mut self, error: Diagnostic) {
        let span = error.primary.span;
        self.report(error);
        self.halted_at = Some(span);
        self.expansions.clear();
        self.pending = Some(self.end_at(span));
    }

    pub fn column(&self, span: Span) -> u32 {
        self.sources.position(span).column
    }

    pub fn is_halted(&self) -> bool {
        self.halted_at.is_some()
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.is_halted() {
            self.diagnostics.push(diagnostic);
        }
    }

    fn error(&mut self, code: &'static str, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }

    fn end_at(&self, span: Span) -> Token {
        let (kind, name) = (TokenKind::End, Id::new(0));
        Token { kind, name, span, starts_line: true, follows_space: false, from_macro: false }
    }

    /// Reports a token that is not one of C's.
    #[cold]
    fn reject(&mut self, token: Token) {
        if token.kind == TokenKind::UnclosedComment {
            let span = Span { end: token.span.start + 2, ..token.span };
            return self.halt(Diagnostic::error("unclosed", span, "this comment is never closed"));
        }
        if token.kind == TokenKind::UnclosedQuote {
            return self.error("unclosed", token.span, "this literal has no closing quote");
        }
        // One message for each line is enough, if the file is not text at all.
        let line = Some((token.span.file, self.sources.position(token.span).line));
        if std::mem::replace(&mut self.line_of_stray, line) == line {
            return;
        }
        let character = self.names[token.name].chars().next().unwrap_or_default();
        let rest = &self.sources.file(token.span.file).text()[token.span.end as usize..];
        let message = match character {
            '$' => return self.report(super::gnu_extension(token.span, "names with `$`")),
            '\\' if rest.starts_with(['u', 'U']) => {
                return self.report(super::unsupported(token.span, "`\\u` escapes in names are"));
            }
            char::REPLACEMENT_CHARACTER => "this is not valid UTF-8".to_owned(),
            '!'..='~' => format!("stray `{character}` in the program"),
            _ => format!("stray U+{:04X} in the program", u32::from(character)),
        };
        self.error("stray-character", token.span, message);
    }

    /// At the end of a file, goes back to the one that included it, if any.
    #[cold]
    fn leave_file(&mut self) -> bool {
        for conditional in std::mem::take(&mut self.file.conditionals) {
            self.error("unclosed", conditional.span, "this conditional has no `#endif`");
        }
        !self.is_halted() && self.includers.pop().map(|includer| self.file = includer).is_some()
    }
}
