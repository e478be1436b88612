//! The C front end.
//!
//! `pipeline` takes a few declarations at a time through every stage, so memory stays small:
//! `lexer` and `preprocess` make tokens, `parse` an `ast`, `check` a `typed` tree, `lower` the IR,
//! and `flow` warns from that.

mod ast;
mod attribute;
mod check;
mod flow;
mod fold;
mod format;
mod lexer;
mod lints;
mod literal;
mod lower;
mod names;
mod options;
mod output;
mod parse;
mod pipeline;
mod preprocess;
mod print;
mod real;
#[cfg(test)]
mod tests;
mod token;
mod token_kind;
mod typed;
mod types;
mod warnings;

use std::path::{Path, PathBuf};

pub use self::options::*;
use self::parse::Parser;
use self::pipeline::Goal;
use self::preprocess::Preprocessor;
pub use self::preprocess::{SearchPath, preprocess_text, search_path};
use crate::diagnostic::Diagnostic;
use crate::ir;
use crate::source::expansions::Expansions;
use crate::source::{FileId, Sources, Span};

/// What one translation unit became.
pub struct Translation {
    /// `None` if there is an error.
    pub module: Option<ir::Module>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files on disk that it included, for `-MD`.
    pub included: Vec<Included>,
    /// Empty without [`Options::keeps_expansions`].
    pub expansions: Expansions,
}

/// A file on disk that a translation unit read.
#[derive(Clone, Copy, Debug)]
pub struct Included {
    pub file: FileId,
    /// It is a system header, or only system headers include it. `-MM` leaves those out.
    pub is_system: bool,
}

/// What `-E` made of one translation unit.
pub struct Preprocessed {
    pub text: String,
    pub diagnostics: Vec<Diagnostic>,
    pub included: Vec<Included>,
    /// The headers that [`TextStyle::allows_missing_headers`] let pass, as they were written.
    pub missing: Vec<PathBuf>,
}

/// Reads an included file. The front end does no I/O of its own.
pub type Reader<'a> = &'a dyn Fn(&Path) -> std::io::Result<Vec<u8>>;

/// Compiles `file` to IR.
pub fn translate(
    sources: &mut Sources,
    file: FileId,
    options: &Options,
    reader: Reader,
) -> Translation {
    let preprocessor = Preprocessor::new(sources, file, options, reader);
    pipeline::run(preprocessor, file, Goal::Code)
}

/// Like [`translate`], for a caller that wants no warnings.
pub fn describe(
    sources: &mut Sources,
    file: FileId,
    options: &Options,
    reader: Reader,
) -> Translation {
    let preprocessor = Preprocessor::new(sources, file, options, reader);
    pipeline::run(preprocessor, file, Goal::Description)
}

/// The diagnostics of [`translate`], without the memory that its IR takes.
pub fn check(
    sources: &mut Sources,
    file: FileId,
    options: &Options,
    reader: Reader,
) -> Vec<Diagnostic> {
    let preprocessor = Preprocessor::new(sources, file, options, reader);
    pipeline::run(preprocessor, file, Goal::Diagnostics).diagnostics
}

/// `--emit tokens`: the preprocessed tokens, one to a line.
pub fn print_tokens(
    sources: &mut Sources,
    file: FileId,
    options: &Options,
    reader: Reader,
) -> (String, Vec<Diagnostic>) {
    let mut preprocessor = Preprocessor::new(sources, file, options, reader);
    let mut lines = Vec::new();
    loop {
        let token = preprocessor.next();
        if token.kind == token::TokenKind::End {
            break;
        }
        lines.push(print::token_line(token, &preprocessor.names));
    }
    let diagnostics = preprocessor.conclude(Vec::new());
    (print::render_tokens(&lines, sources, file), diagnostics)
}

/// `--emit ast`: an indented tree with locations.
pub fn print_ast(
    sources: &mut Sources,
    file: FileId,
    options: &Options,
    reader: Reader,
) -> (String, Vec<Diagnostic>) {
    let mut parser = Parser::new(Preprocessor::new(sources, file, options, reader));
    let mut lines = Vec::new();
    let mut diagnostics = Vec::new();
    while let Some(item) = parser.next() {
        print::tree_lines(&item.external, &parser.ast, &parser.preprocessor.names, &mut lines);
        diagnostics.extend(item.diagnostics);
        parser.ast.clear();
    }
    let diagnostics = parser.preprocessor.conclude(diagnostics);
    (print::render_tree(lines, sources, file), diagnostics)
}

/// Helps with an undeclared name: the header that has it, or a candidate that it may misspell.
fn suggest_declaration<'a>(
    error: Diagnostic,
    name: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    match preprocess::header_declaring(name) {
        Some(header) => error.help(format!("it is declared in `<{header}>`")),
        None => error.suggest(name, candidates),
    }
}

/// Refuses valid C that we lack. `subject` ends in its verb: "nested functions are".
fn unsupported(span: Span, subject: &str) -> Diagnostic {
    Diagnostic::error("unsupported", span, format!("{subject} not supported"))
}

/// What `-pedantic` says of `constructs`, a plural, that the chosen standard does not have.
fn extension(span: Span, constructs: &str) -> Diagnostic {
    let message = format!("{constructs} are not in the chosen standard");
    Diagnostic::warning("extension", span, message).switch("pedantic")
}
