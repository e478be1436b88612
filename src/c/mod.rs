//! The Small C front end.
//!
//! It takes one external declaration at a time through every stage, so its memory stays small:
//! `lexer` and `preprocess` make tokens, `parse` an `ast`, `check` a `typed` tree, `lower` the IR,
//! and `flow` warns from that.

mod ast;
mod check;
mod flow;
mod fold;
mod lexer;
mod literal;
mod lower;
mod names;
mod parse;
mod preprocess;
mod print;
mod token;
mod typed;
mod types;

use std::path::{Path, PathBuf};

use self::parse::Parser;
use self::preprocess::Preprocessor;
use crate::diagnostic::Diagnostic;
use crate::ir;
use crate::source::{FileId, Sources, Span};

/// What the command line says about C.
#[derive(Clone, Debug)]
pub struct Options {
    pub target: ir::Target,
    /// `-I`, in order.
    pub include_folders: Vec<PathBuf>,
    /// `-D`: `NAME` or `NAME=TEXT`.
    pub definitions: Vec<String>,
}

/// What one translation unit became.
pub struct Translation {
    /// `None` if there is an error.
    pub module: Option<ir::Module>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files on disk that it included, for `-MD`.
    pub included: Vec<FileId>,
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
    compile(Preprocessor::new(sources, file, options, reader), file, options, true)
}

/// Only the diagnostics of [`translate`], as fast as they can be had.
pub fn check(
    sources: &mut Sources,
    file: FileId,
    options: &Options,
    reader: Reader,
) -> Vec<Diagnostic> {
    compile(Preprocessor::new(sources, file, options, reader), file, options, false).diagnostics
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
    let diagnostics = preprocessor.diagnostics;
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
    while let Some(external) = parser.next() {
        print::tree_lines(&external, &parser.ast, &parser.preprocessor.names, &mut lines);
    }
    let diagnostics = parser.preprocessor.diagnostics;
    (print::render_tree(&lines, sources, file), diagnostics)
}

fn compile(
    preprocessor: Preprocessor,
    file: FileId,
    options: &Options,
    keeps_bodies: bool,
) -> Translation {
    let mut parser = Parser::new(preprocessor);
    let mut unit = check::Unit::new(options.target);
    while let Some(external) = parser.next() {
        let names = &parser.preprocessor.names;
        let earlier = unit.diagnostics.len();
        unit.diagnostics.append(&mut parser.preprocessor.diagnostics);
        if let Some(definition) = unit.check(&external, &parser.ast, names) {
            let lowered =
                lower::lower(&definition, &unit.tree, &unit.types, names, &mut unit.globals);
            flow::warn(&definition, &lowered, &unit.diverging, &mut unit.diagnostics);
            unit.functions[definition.function].body = keeps_bodies.then_some(lowered.body);
        }
        unit.diagnostics[earlier..].sort_by_key(|it| (it.primary.span.file, it.primary.span.start));
    }
    let is_halted = parser.preprocessor.is_halted();
    let Preprocessor { names, mut diagnostics, included, .. } = parser.preprocessor;
    unit.diagnostics.append(&mut diagnostics);
    if is_halted {
        return Translation { module: None, diagnostics: unit.diagnostics, included };
    }
    let (module, diagnostics) = unit.finish(file, &names);
    let module = (!diagnostics.iter().any(Diagnostic::is_error)).then_some(module);
    Translation { module, diagnostics, included }
}

/// Refuses valid C that is outside the subset. `subject` ends in its verb: "unions are".
fn unsupported(span: Span, subject: &str) -> Diagnostic {
    Diagnostic::error("unsupported", span, format!("{subject} not supported"))
}

/// Refuses `constructs`, a plural, that only GNU C has.
fn gnu_extension(span: Span, constructs: &str) -> Diagnostic {
    unsupported(span, &format!("{constructs} are a GNU extension, and are"))
}
