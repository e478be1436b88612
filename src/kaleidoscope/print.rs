//! `--emit tokens` and `--emit ast`.

use std::fmt::Write;

use super::ast::*;
use super::lexer::{Lexer, TokenKind};
use super::operators::Operators;
use super::parser::Parser;
use crate::diagnostic::Diagnostic;
use crate::source::outline::{self, Place};
use crate::source::{FileId, SourceFile, Sources, Span};
use crate::support::with_stack;

/// The tokens of `files`, one to a line, with operators joined as the parser joins them.
pub fn print_tokens(sources: &Sources, files: &[FileId]) -> (String, Vec<Diagnostic>) {
    print_files(sources, files, |out, file, items| {
        let source = sources.file(file);
        let mut joined: Vec<_> = items.iter().flat_map(joined_tokens).collect();
        joined.sort();
        let mut lexer = Lexer::new(file, source.text());
        loop {
            let mut token = lexer.next_token();
            let operator = joined.binary_search_by_key(&token.span.start, |(span, _)| span.start);
            let kind = match (token.kind, operator) {
                (TokenKind::End, _) => break,
                (TokenKind::Keyword(_), _) => "keyword",
                (TokenKind::Name, _) => "name",
                (TokenKind::Number, _) => "number",
                (TokenKind::MalformedNumber | TokenKind::Stray, _) => "invalid",
                (TokenKind::Punctuation(_), Err(_)) => "punctuation",
                (TokenKind::Punctuation(_), Ok(index)) => {
                    let kind;
                    (token.span, kind) = joined[index];
                    lexer.resume_at(token.span.end);
                    kind
                }
            };
            let place = Place { source, span: token.span, is_included: false };
            outline::write_token(out, place, kind, sources.text(token.span));
        }
    })
}

/// The items of `files` as an indented tree with locations.
pub fn print_ast(sources: &Sources, files: &[FileId]) -> (String, Vec<Diagnostic>) {
    print_files(sources, files, |out, file, items| {
        items.iter().for_each(|item| print_item(out, sources.file(file), item));
    })
}

pub(super) fn print_item(out: &mut String, source: &SourceFile, item: &Item) {
    TreePrinter { source, tree: &item.tree, out }.item(item);
}

fn print_files(
    sources: &Sources,
    files: &[FileId],
    print: impl Fn(&mut String, FileId, &[Item]),
) -> (String, Vec<Diagnostic>) {
    let mut out = String::new();
    let mut diagnostics = Vec::new();
    let mut operators = Operators::default();
    for &file in files {
        if files.len() > 1 {
            let _ = writeln!(out, "file {:?}", sources.file(file).path());
        }
        let mut parser = Parser::new(file, sources.file(file), &mut operators);
        let items: Vec<_> = std::iter::from_fn(|| parser.next_item()).collect();
        diagnostics.extend(parser.take_diagnostics());
        print(&mut out, file, &items);
    }
    (out, diagnostics)
}

/// The tokens that the parser has put together, each with its kind.
fn joined_tokens(item: &Item) -> impl Iterator<Item = (Span, &'static str)> {
    let declared = item.prototype().map(|prototype| (prototype.name, "operator"));
    let used = item.tree.expressions.values().filter_map(|expr| match expr.kind {
        ExprKind::Unary { operator, .. } | ExprKind::Binary { operator, .. } => {
            Some((operator, "operator"))
        }
        ExprKind::String => Some((expr.span, "string")),
        _ => None,
    });
    declared.into_iter().chain(used)
}

struct TreePrinter<'a> {
    source: &'a SourceFile,
    tree: &'a Tree,
    out: &'a mut String,
}

impl<'a> TreePrinter<'a> {
    fn text(&self, span: Span) -> &'a str {
        &self.source.text()[span.range()]
    }

    fn node(&mut self, depth: usize, words: &[&str], span: Span) {
        let words: Vec<_> = words.iter().copied().filter(|word| !word.is_empty()).collect();
        let place = Place { source: self.source, span, is_included: false };
        outline::write_node(self.out, place, depth, &words.join(" "));
    }

    fn item(&mut self, item: &Item) {
        match &item.kind {
            ItemKind::Definition(prototype, body) => {
                self.prototype("def", prototype, item.span);
                self.expr(1, "", *body);
            }
            ItemKind::Extern(prototype) => self.prototype("extern", prototype, item.span),
            ItemKind::Expression(expr) => {
                self.node(0, &["top-level"], item.span);
                self.expr(1, "", *expr);
            }
            ItemKind::Global(binding) => {
                self.node(0, &["global"], item.span);
                self.binding(1, binding);
            }
            ItemKind::Struct { name, fields } => {
                self.node(0, &["struct", self.text(*name)], item.span);
                fields.iter().flatten().for_each(|&field| self.declared("field", field));
            }
        }
    }

    fn prototype(&mut self, keyword: &str, prototype: &Prototype, span: Span) {
        let precedence = match prototype.notation {
            Notation::Binary { precedence } => format!("precedence {precedence}"),
            _ => String::new(),
        };
        self.node(
            0,
            &[keyword, prototype.notation.prefix(), self.text(prototype.name), &precedence],
            span,
        );
        self.annotation(1, prototype.result.as_ref());
        prototype.parameters.iter().flatten().for_each(|&it| self.declared("parameter", it));
    }

    fn declared(&mut self, role: &str, binding: BindingId) {
        let name = self.tree.bindings[binding];
        self.node(1, &[role, self.text(name)], name);
        self.annotation(2, self.tree.annotations.get(&binding));
    }

    fn annotation(&mut self, depth: usize, annotation: Option<&Annotation>) {
        let Some(Annotation { name, lengths, span }) = annotation else { return };
        self.node(
            depth,
            &["type", &[self.text(*name), &"[]".repeat(lengths.len())].concat()],
            *span,
        );
        lengths.iter().flatten().for_each(|&length| self.expr(depth + 1, "length:", length));
    }

    fn expr(&mut self, depth: usize, role: &str, id: ExprId) {
        let Expr { kind, span } = &self.tree[id];
        let (name, detail, children): (_, _, Vec<(&str, ExprId)>) = match *kind {
            ExprKind::Number => ("number", Some(*span), vec![]),
            ExprKind::String => ("string", Some(*span), vec![]),
            ExprKind::Index { array, index } => ("index", None, vec![("", array), ("", index)]),
            ExprKind::Field { object, name } => ("field", Some(name), vec![("", object)]),
            ExprKind::While { condition, body } => {
                ("while", None, vec![("condition:", condition), ("body:", body)])
            }
            ExprKind::Try(Attempt { body, variable, handler, .. }) => {
                let parts = vec![("body:", body), ("handler:", handler)];
                ("try", Some(self.tree.bindings[variable]), parts)
            }
            ExprKind::Variable => ("variable", Some(*span), vec![]),
            ExprKind::Call { callee, ref arguments } => {
                ("call", Some(callee), arguments.iter().map(|&argument| ("", argument)).collect())
            }
            ExprKind::Unary { operator, operand } => ("unary", Some(operator), vec![("", operand)]),
            ExprKind::Binary { operator, left, right, .. } => {
                ("binary", Some(operator), vec![("", left), ("", right)])
            }
            ExprKind::If { condition, then, otherwise } => {
                ("if", None, vec![("condition:", condition), ("then:", then), ("else:", otherwise)])
            }
            ExprKind::For(Loop { variable, start, condition, step, body }) => {
                let header = [("start:", start), ("condition:", condition)].into_iter();
                let parts = header.chain(step.map(|step| ("step:", step))).chain([("body:", body)]);
                ("for", Some(self.tree.bindings[variable]), parts.collect())
            }
            ExprKind::Var { body, .. } => ("var", None, vec![("body:", body)]),
            ExprKind::Error => ("error", None, vec![]),
        };
        self.node(depth, &[role, name, detail.map_or("", |detail| self.text(detail))], *span);
        with_stack(|| {
            if let ExprKind::Var { bindings, .. } = kind {
                bindings.iter().for_each(|binding| self.binding(depth + 1, binding));
            }
            if let ExprKind::For(Loop { variable, .. }) = kind {
                self.annotation(depth + 1, self.tree.annotations.get(variable));
            }
            children.into_iter().for_each(|(role, child)| self.expr(depth + 1, role, child));
        });
    }

    fn binding(&mut self, depth: usize, binding: &VarBinding) {
        self.node(
            depth,
            &["binding", self.text(self.tree.bindings[binding.variable])],
            binding.span,
        );
        self.annotation(depth + 1, self.tree.annotations.get(&binding.variable));
        if let Some(initialiser) = binding.initialiser {
            self.expr(depth + 1, "", initialiser);
        }
    }
}
