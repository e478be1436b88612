//! The preprocessor. It works on tokens and hands them on one at a time, so each keeps its column.
//!
//! `directive` reads a line that starts with `#` and passes it to `conditional`, `define`, `include`
//! or `pragma`. `expand` and `substitute` replace macros, and `trace` remembers how, so that
//! `explain` can show it in a message. `listing` writes the text of `-E`.

mod builtin;
mod condition;
mod conditional;
mod define;
mod directive;
mod expand;
mod expansions;
mod explain;
mod headers;
mod history;
mod include;
mod listing;
mod macros;
mod namesakes;
mod pragma;
mod predefined;
mod search;
mod substitute;
#[cfg(test)]
mod tests;
mod trace;

use std::path::PathBuf;

pub use headers::header_declaring;
pub use include::Provenance;
pub use listing::preprocess_text;
pub use pragma::{Pragmas, SymbolPragma};
use rustc_hash::{FxHashMap, FxHashSet};
pub use search::{SearchPath, search_path};

use self::include::OpenFile;
use super::lexer::Rules;
use super::names::{Interner, Name};
use super::token::{Token, TokenKind};
use super::token_kind::Keywords;
use super::warnings::Regions;
use super::{Included, Options, Reader};
use crate::diagnostic::{Diagnostic, MAX_NESTING};
use crate::source::{FileId, Sources, Span};
use crate::support::with_stack;

pub struct Preprocessor<'a> {
    pub names: Interner,
    pub diagnostics: Vec<Diagnostic>,
    /// The files on disk that were included, each once.
    pub included: Vec<Included>,
    pub pragmas: Pragmas,
    pub options: &'a Options,
    keywords: Keywords,
    words: Words,
    rules: Rules,
    pub sources: &'a mut Sources,

    file: OpenFile,
    /// The files that wait for `file` to end, outermost first.
    includers: Vec<OpenFile>,
    search: search::Search<'a>,
    inclusions: include::Inclusions,
    /// The files of which only the macros count have all been read.
    is_past_definitions: bool,
    /// The files of `-include` that are still to be read.
    forced_includes: std::slice::Iter<'a, PathBuf>,
    /// For each included file, the directive of the main file that first led to it.
    origins: FxHashMap<FileId, Span>,
    /// The program has defined a macro such as `_GNU_SOURCE`.
    selects_features: bool,

    macros: macros::Macros,
    /// The replacements that are being read, outermost first.
    contexts: Vec<expand::Context>,
    /// A token that was read too early.
    pending: Option<Token>,
    /// Something that vanished had a space before it, which the next token inherits.
    pending_space: bool,
    budget: expand::Budget,
    trace: trace::Trace,
    /// The next value of `__COUNTER__`.
    counter: u64,
    poisoned: FxHashSet<Name>,

    regions: Regions,
    listing: Option<listing::Listing>,
    history: history::History,
    recorder: expansions::Recorder,
    depth: u32,
    /// Where an error made it pointless to go on.
    halted_at: Option<Span>,
    line_of_stray: Option<(FileId, u32)>,
    /// A character in the current directive that is no token, and may not be visible either.
    stray_in_directive: Option<Token>,
}

/// The names that mean something to the preprocessor itself.
struct Words {
    defined: Name,
    pragma: Name,
    va_args: Name,
    va_opt: Name,
}

impl<'a> Preprocessor<'a> {
    pub fn new(
        sources: &'a mut Sources,
        file: FileId,
        options: &'a Options,
        reader: Reader<'a>,
    ) -> Self {
        Self::with_listing(sources, file, options, reader, None)
    }

    fn with_listing(
        sources: &'a mut Sources,
        file: FileId,
        options: &'a Options,
        reader: Reader<'a>,
        listing: Option<listing::Listing>,
    ) -> Self {
        let mut names = Interner::new();
        let words = Words {
            defined: names.intern("defined"),
            pragma: names.intern("_Pragma"),
            va_args: names.intern("__VA_ARGS__"),
            va_opt: names.intern("__VA_OPT__"),
        };
        let mut this = Self {
            names,
            diagnostics: Vec::new(),
            included: Vec::new(),
            pragmas: Pragmas::default(),
            keywords: Keywords::new(&options.dialect),
            words,
            rules: Rules::new(options),
            file: OpenFile::main(file, sources, options),
            includers: Vec::new(),
            search: search::Search::new(options, reader),
            inclusions: include::Inclusions::default(),
            is_past_definitions: options.is_preprocessed,
            forced_includes: options.forced_includes.iter(),
            origins: FxHashMap::default(),
            selects_features: false,
            macros: macros::Macros::default(),
            contexts: Vec::new(),
            pending: None,
            pending_space: false,
            budget: expand::Budget::new(sources.file(file).text().len()),
            trace: trace::Trace::default(),
            counter: 0,
            poisoned: FxHashSet::default(),
            regions: Regions::default(),
            listing,
            history: history::History::default(),
            recorder: expansions::Recorder::default(),
            depth: 0,
            halted_at: None,
            line_of_stray: None,
            stray_in_directive: None,
            sources,
            options,
        };
        this.start();
        this
    }

    /// The next token for the parser.
    #[inline(never)]
    pub fn next(&mut self) -> Token {
        let token = self.preprocessed();
        if self.options.keeps_expansions {
            self.record_token(token);
        }
        match token.kind {
            TokenKind::Identifier => Token { kind: self.keywords.kind_of(token.name), ..token },
            TokenKind::Stray | TokenKind::UnclosedQuote => {
                self.reject(token);
                Token { kind: TokenKind::Invalid, ..token }
            }
            _ => token,
        }
    }

    /// Like [`Self::next`], for the parser's hot path. Most tokens go from the lexer straight into
    /// `token`: copying one that was just written field by field would stall the processor.
    #[inline(always)]
    pub fn next_into(&mut self, token: &mut Token) {
        use TokenKind::*;
        if self.pending.is_none() && self.contexts.is_empty() && self.poisoned.is_empty() {
            *token = self.file.lexer.next(&mut self.names);
            match token.kind {
                Identifier if self.macros.named(token.name).is_none() => {
                    token.kind = self.keywords.kind_of(token.name);
                    return;
                }
                UnclosedComment => self.reject(*token),
                Identifier | Hash | End | Stray | UnclosedQuote => self.pending = Some(*token),
                _ => return,
            }
        }
        *token = self.next();
    }

    /// The next token that is left when directives are obeyed and macros replaced.
    fn preprocessed(&mut self) -> Token {
        loop {
            let token = self.preprocessed_in_file();
            if token.kind != TokenKind::End || !self.leave_file() {
                return token;
            }
        }
    }

    /// Like [`Self::preprocessed`], but the end of each file is a token.
    #[inline]
    fn preprocessed_in_file(&mut self) -> Token {
        loop {
            let token = self.expanded();
            if starts_directive(token) {
                self.directive(token);
            } else if token.kind == TokenKind::Identifier && token.name == self.words.pragma {
                self.pragma_operator(token);
            } else {
                self.regions.note_token(token.span);
                return token;
            }
        }
    }

    /// Reports `error` and ends the input there.
    pub fn halt(&mut self, error: Diagnostic) {
        let span = error.primary.span;
        self.report(error);
        self.halted_at = Some(span);
        self.contexts.clear();
        self.pending = Some(Token::end_at(span));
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

    /// Runs one step of a recursion whose depth the input decides. `None` if that is too deep.
    fn nested<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_NESTING {
            self.halt(Diagnostic::too_deep(span));
            return None;
        }
        self.depth += 1;
        let result = with_stack(|| step(self));
        self.depth -= 1;
        Some(result)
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
        let message = match character {
            char::REPLACEMENT_CHARACTER => "this is not valid UTF-8".to_owned(),
            '!'..='~' => format!("stray `{character}` in the program"),
            _ => format!("stray U+{:04X} in the program", u32::from(character)),
        };
        self.error("stray-character", token.span, message);
    }
}

#[inline]
fn starts_directive(token: Token) -> bool {
    token.kind == TokenKind::Hash && token.starts_line && !token.from_macro
}
