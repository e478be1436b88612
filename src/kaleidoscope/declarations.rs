//! The functions declared so far, and the rules for declaring one again.

use rustc_hash::FxHashMap;

use super::ast::{BindingId, ExprId, ExprKind, Notation, Prototype, Tree};
use super::{library, operators};
use crate::diagnostic::{Diagnostic, abbreviate, count};
use crate::ir::FunctionId;
use crate::source::{Sources, Span};
use crate::support::Table;

#[derive(Clone, Debug)]
pub struct Declaration {
    /// An operator's has its notation in front: `binary|`.
    pub name: String,
    /// `None` after an error, when any number of arguments passes.
    pub arity: Option<usize>,
    /// Its first declaration, or the first call of a library function that has none.
    pub span: Span,
    pub is_implicit: bool,
    pub definition: Option<Span>,
    pub sequence: Option<Sequence>,
}

/// What a sequencing operator gives. Such an operator is never called: its operands are steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sequence {
    Left,
    Right,
    Constant(f64),
}

/// The ids are those that the functions have in the IR.
#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub table: Table<FunctionId, Declaration>,
    ids: FxHashMap<String, FunctionId>,
}

impl Declarations {
    pub fn find(&self, name: &str) -> Option<FunctionId> {
        self.ids.get(name).copied()
    }

    /// The names that mean a function, in no order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.ids.keys().map(String::as_str)
    }

    /// Frees `name` for another function. The one that had it keeps its id.
    pub fn release(&mut self, name: &str) {
        self.ids.remove(name);
    }

    /// Puts back a declaration as it was, and gives it its name again.
    pub fn restore(&mut self, id: FunctionId, declaration: Declaration) {
        self.ids.insert(declaration.name.clone(), id);
        self.table[id] = declaration;
    }

    /// The function that a call at `span` means. A library function is declared by its first call.
    pub fn find_callee(&mut self, name: &str, span: Span) -> Option<FunctionId> {
        self.find(name)
            .or_else(|| Some(self.add(name.to_owned(), Some(library::arity(name)?), span, true)))
    }

    fn add(
        &mut self,
        name: String,
        arity: Option<usize>,
        span: Span,
        is_implicit: bool,
    ) -> FunctionId {
        let declaration = Declaration {
            name: name.clone(),
            arity,
            span,
            is_implicit,
            definition: None,
            sequence: None,
        };
        let id = self.table.push(declaration);
        self.ids.insert(name, id);
        id
    }

    pub fn declare(
        &mut self,
        sources: &Sources,
        prototype: &Prototype,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> FunctionId {
        let name = prototype.function_name(sources);
        // The parser has already held an operator's parameters against its notation.
        let arity = match prototype.notation {
            Notation::Function => prototype.parameters.as_ref().map(Vec::len),
            Notation::Unary => Some(1),
            Notation::Binary { .. } => Some(2),
        };
        let Some(id) = self.find(&name) else {
            return self.add(name, arity, prototype.name, false);
        };
        let earlier = &mut self.table[id];
        if let (Some(before), Some(now)) = (earlier.arity, arity)
            && before != now
        {
            let message = format!(
                "`{}` is declared again with {}",
                abbreviate(&name),
                count(now, "parameter")
            );
            let how = if earlier.is_implicit {
                "the library's is called here"
            } else {
                "first declared here"
            };
            let note = format!("{how} with {before}");
            let error = Diagnostic::error("conflicting-declaration", prototype.name, message);
            diagnostics.push(error.related(earlier.span, note));
            earlier.arity = None;
        }
        id
    }

    pub fn define(
        &mut self,
        sources: &Sources,
        (prototype, tree, body): (&Prototype, &Tree, ExprId),
        diagnostics: &mut Vec<Diagnostic>,
    ) -> FunctionId {
        let reported = diagnostics.len();
        let id = self.declare(sources, prototype, diagnostics);
        let declaration = &mut self.table[id];
        if let Some(first) = declaration.definition {
            // A different arity is part of the same mistake.
            diagnostics.truncate(reported);
            let message = format!("`{}` is defined twice", abbreviate(&declaration.name));
            let error = Diagnostic::error("redefinition", prototype.name, message);
            diagnostics
                .push(error.label("defined again here").related(first, "first defined here"));
            return id;
        }
        declaration.definition = Some(prototype.name);
        if let Notation::Binary { .. } = prototype.notation {
            declaration.sequence = sequence(sources, prototype, tree, body);
            let spelling = sources.text(prototype.name);
            if operators::builtin_binary(spelling).is_some_and(operators::Builtin::is_fixed) {
                let message =
                    format!("this sets the precedence of `{spelling}`, but not its meaning");
                let warning = Diagnostic::warning("fixed-operator", prototype.name, message);
                diagnostics.push(
                    warning
                        .help("`+`, `-`, `*`, `<` and `=` are built in, so this body never runs"),
                );
            }
        }
        id
    }
}

/// Recognises a binary operator whose body only gives a parameter or a constant.
fn sequence(
    sources: &Sources,
    prototype: &Prototype,
    tree: &Tree,
    body: ExprId,
) -> Option<Sequence> {
    let text = sources.text(tree[body].span);
    let is_named = |parameter: BindingId| sources.text(tree.bindings[parameter]) == text;
    match (&tree[body].kind, prototype.parameters.as_deref()?) {
        (ExprKind::Number, _) => Some(Sequence::Constant(super::number_value(text))),
        (ExprKind::Variable, &[left, _]) if is_named(left) => Some(Sequence::Left),
        (ExprKind::Variable, &[_, right]) if is_named(right) => Some(Sequence::Right),
        _ => None,
    }
}
