//! The Kaleidoscope front end. Each item is parsed, checked and lowered before the next is read,
//! so only one item's tree is in memory at a time.

mod ast;
mod declarations;
mod lexer;
mod library;
mod lower;
mod operators;
mod parser;
mod print;
mod resolve;
#[cfg(feature = "llvm")]
pub mod session;
mod symbols;

#[cfg(feature = "llvm")]
pub use print::{print_ast, print_tokens};

use crate::diagnostic::Diagnostic;
use crate::ir;
use crate::source::{FileId, Sources, Span};
use declarations::Declarations;
use lower::ModuleBuilder;
use operators::Operators;
use parser::Parser;
use resolve::Resolver;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Do not report the values of top-level expressions.
    pub quiet_results: bool,
    /// Other objects may want to call the program's functions by name.
    pub exports: bool,
}

/// Compiles `files`, which form one program, to IR. There is a module unless there is an error.
pub fn translate(
    sources: &Sources,
    files: &[FileId],
    options: Options,
) -> (Option<ir::Module>, Vec<Diagnostic>) {
    let mut builder = ModuleBuilder::new(sources, files, options);
    let (declarations, mut diagnostics) = analyse(sources, files, Some(&mut builder));
    let is_valid = !diagnostics.iter().any(Diagnostic::is_error);
    (is_valid.then(|| builder.finish(&declarations, &mut diagnostics)), diagnostics)
}

/// The mistakes in the program that `files` form.
pub fn check(sources: &Sources, files: &[FileId]) -> Vec<Diagnostic> {
    analyse(sources, files, None).1
}

/// Whether the language promises a function of this name, with no `extern`.
pub fn is_library_function(name: &str) -> bool {
    library::arity(name).is_some()
}

fn analyse(
    sources: &Sources,
    files: &[FileId],
    mut builder: Option<&mut ModuleBuilder>,
) -> (Declarations, Vec<Diagnostic>) {
    let mut operators = Operators::default();
    let mut resolver = Resolver::new(sources, Declarations::default());
    let mut diagnostics = Vec::new();
    let mut empty_files = Vec::new();
    for &file in files {
        let mut parser = Parser::new(file, sources.file(file), &mut operators);
        let mut is_empty = true;
        while let Some(item) = parser.next_item() {
            is_empty = false;
            let known = resolver.diagnostics.len();
            let resolution = resolver.item(&item);
            // After one error nothing is lowered, so lowering never meets a broken tree.
            if parser.has_errors() || resolver.diagnostics[known..].iter().any(Diagnostic::is_error)
            {
                builder = None;
            }
            if let Some(builder) = &mut builder {
                builder.item(&item, &resolution, &resolver.declarations);
            }
        }
        if is_empty && !parser.has_errors() {
            empty_files.push(file);
        }
        diagnostics.extend(parser.take_diagnostics());
    }
    diagnostics.extend(
        empty_files.iter().map(|&file| empty_file(sources, file, empty_files.len() == files.len())),
    );
    resolver.explain_early_calls();
    diagnostics.append(&mut resolver.diagnostics);
    diagnostics.sort_by_key(|diagnostic| diagnostic.primary.span);
    (resolver.declarations, diagnostics)
}

/// An error if that leaves no program at all, and otherwise a warning.
fn empty_file(sources: &Sources, file: FileId, is_whole_program: bool) -> Diagnostic {
    let is_blank = sources.file(file).text().trim().is_empty();
    let message = if is_blank {
        "this file is empty"
    } else {
        "this file is empty: it has no definition or expression"
    };
    let diagnostic = if is_whole_program { Diagnostic::error } else { Diagnostic::warning };
    diagnostic("empty-file", Span::new(file, 0, 0), message)
}

/// The value of a token that the lexer has accepted as a number.
fn number_value(text: &str) -> f64 {
    text.parse().expect("the lexer's numbers are a subset of Rust's")
}
