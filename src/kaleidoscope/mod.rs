//! The Kaleidoscope front end. Each item is parsed, checked and lowered before the next is read,
//! so only one item's tree is in memory at a time.

mod ast;
mod declarations;
mod externs;
mod lexer;
mod library;
mod lint;
mod lower;
mod operators;
mod parser;
mod print;
mod propagation;
mod resolve;
#[cfg(feature = "llvm")]
pub mod session;
mod strings;
mod symbols;
mod types;

pub use print::{print_ast, print_tokens};

use crate::diagnostic::Diagnostic;
use crate::ir;
use crate::source::{FileId, Sources, Span};
use lint::Linter;
use lower::{Checked, ModuleBuilder};
use operators::Operators;
use parser::Parser;
use propagation::{CallGraph, Propagation};
use resolve::Resolver;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Do not report the values of top-level expressions.
    pub quiet_results: bool,
    /// Other objects may want to call the program's functions by name.
    pub exports: bool,
    /// It is built with `--check`.
    pub has_checks: bool,
}

/// Compiles `files`, which form one program, to IR. There is a module unless there is an error.
pub fn translate(
    sources: &Sources,
    files: &[FileId],
    options: Options,
) -> (Option<ir::Module>, Vec<Diagnostic>) {
    let mut builder = ModuleBuilder::new(files, options, propagation(sources, files));
    let mut resolver = analyse_and_lint(sources, files, |checked| builder.item(checked));
    if resolver.diagnostics.iter().any(Diagnostic::is_error) {
        return (None, resolver.diagnostics);
    }
    if let Some(item) = &builder.closing_item(&resolver.declarations) {
        let resolution = &resolver.item(item);
        builder.item(Checked { sources, item, resolution, declarations: &resolver.declarations });
    }
    let module = builder.finish(&resolver.declarations, &mut resolver.diagnostics);
    (Some(module), resolver.diagnostics)
}

/// The mistakes in the program that `files` form.
pub fn check(sources: &Sources, files: &[FileId]) -> Vec<Diagnostic> {
    analyse_and_lint(sources, files, |_| {}).diagnostics
}

/// How errors travel in a program with a `try`. That takes a reading of its own, since a function
/// may be called before it is defined.
fn propagation(sources: &Sources, files: &[FileId]) -> Option<Propagation> {
    if !files.iter().any(|&file| sources.file(file).text().contains("catch")) {
        return None;
    }
    let mut graph = CallGraph::default();
    let mut has_try = false;
    let resolver = analyse(sources, files, |checked| {
        graph.add(checked.resolution);
        has_try |= checked.item.has_try();
        Vec::new()
    });
    has_try.then(|| graph.solve(&resolver.declarations))
}

/// Whether the language promises a function of this name, with no `extern`.
pub fn is_library_function(name: &str) -> bool {
    library::arity(name).is_some()
}

fn analyse_and_lint<'a>(
    sources: &'a Sources,
    files: &[FileId],
    mut visit: impl FnMut(Checked),
) -> Resolver<'a> {
    let mut linter = Linter::default();
    analyse(sources, files, |checked| {
        visit(checked);
        linter.item(checked)
    })
}

/// Hands each item to `visit` until one has an error, so that it never meets a broken tree. The
/// result has all the diagnostics, with the warnings that `visit` gives.
fn analyse<'a>(
    sources: &'a Sources,
    files: &[FileId],
    mut visit: impl FnMut(Checked) -> Vec<Diagnostic>,
) -> Resolver<'a> {
    let mut operators = Operators::default();
    let mut resolver = Resolver::new(sources);
    let mut is_sound = true;
    let mut diagnostics = Vec::new();
    let mut empty_files = Vec::new();
    for &file in files {
        let mut parser = Parser::new(file, sources.file(file), &mut operators);
        let mut is_empty = true;
        while let Some(item) = parser.next_item() {
            is_empty = false;
            let known = resolver.diagnostics.len();
            let resolution = &resolver.item(&item);
            is_sound &= !parser.has_errors()
                && !resolver.diagnostics[known..].iter().any(Diagnostic::is_error);
            if is_sound {
                let declarations = &resolver.declarations;
                let checked = Checked { sources, item: &item, resolution, declarations };
                diagnostics.extend(visit(checked));
            }
        }
        is_sound &= !parser.has_errors();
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
    diagnostics.extend(resolver.declarations.table.values().filter_map(externs::review));
    diagnostics.sort_by_key(|diagnostic| diagnostic.primary.span);
    resolver.diagnostics = diagnostics;
    resolver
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
