//! Finds what each name in an item means, and reports those that mean nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ast::*;
use super::declarations::Declarations;
use super::library;
use super::operators::Builtin;
use crate::diagnostic::{Diagnostic, MAX_SUGGESTIONS, abbreviate, count};
use crate::ir::FunctionId;
use crate::source::{Sources, Span};
use crate::support::{Table, with_stack};

/// Room for the variables of most items.
const USUAL_VARIABLES: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The expression names nothing, or its operator is built in.
    None,
    Variable(BindingId),
    Function(FunctionId),
}

/// An item's names, resolved.
pub struct Resolution {
    /// What the item declares or defines.
    pub function: Option<FunctionId>,
    pub meanings: Table<ExprId, Meaning>,
}

/// Resolves the items of a program, in order.
pub struct Resolver<'a> {
    sources: &'a Sources,
    pub declarations: Declarations,
    pub diagnostics: Vec<Diagnostic>,
    visible: FxHashMap<&'a str, BindingId>,
    /// Unknown names, reported once in an item.
    unknown: FxHashSet<(&'a str, &'static str)>,
    /// The latest definition and its bindings, to explain a body that ended too early.
    last_definition: Option<(Span, Table<BindingId, Span>)>,
    meanings: Table<ExprId, Meaning>,
}

impl<'a> Resolver<'a> {
    pub fn new(sources: &'a Sources, declarations: Declarations) -> Self {
        let (diagnostics, visible, unknown, last_definition, meanings) = Default::default();
        Self { sources, declarations, diagnostics, visible, unknown, last_definition, meanings }
    }

    pub fn item(&mut self, item: &Item) -> Resolution {
        let tree = &item.tree;
        self.meanings = tree.expressions.map(|_| Meaning::None);
        self.visible = FxHashMap::with_capacity_and_hasher(USUAL_VARIABLES, Default::default());
        self.unknown = FxHashSet::default();
        let function = match &item.kind {
            ItemKind::Definition(prototype, body) => {
                let id = self.declarations.define(
                    self.sources,
                    (prototype, tree, *body),
                    &mut self.diagnostics,
                );
                self.last_definition = None;
                self.parameters(tree, prototype);
                self.expr(tree, *body);
                self.last_definition = Some((item.span, tree.bindings.clone()));
                Some(id)
            }
            ItemKind::Extern(prototype) => {
                self.parameters(tree, prototype);
                Some(self.declarations.declare(self.sources, prototype, &mut self.diagnostics))
            }
            ItemKind::Expression(expr) => {
                self.expr(tree, *expr);
                None
            }
        };
        Resolution { function, meanings: std::mem::take(&mut self.meanings) }
    }

    /// Explains each unknown function that turned out to be declared further on.
    pub fn explain_early_calls(&mut self) {
        for error in self.diagnostics.iter_mut().filter(|error| error.code == "unknown-function") {
            let name = self.sources.text(error.primary.span);
            if let Some(id) = self.declarations.find(name) {
                let name = abbreviate(name);
                let is_here = self.declarations.table[id].span.file == error.primary.span.file;
                let advice = if is_here { "move it up" } else { "name its file first" };
                let help = format!("{advice}, or declare it ahead with `extern {name}(...)`");
                *error = error
                    .clone()
                    .related(self.declarations.table[id].span, "declared here, after the call")
                    .help(help);
            }
        }
    }

    fn parameters(&mut self, tree: &Tree, prototype: &Prototype) {
        for &parameter in prototype.parameters.iter().flatten() {
            if let Some(first) = self.bind(tree, parameter) {
                let span = tree.bindings[parameter];
                let message =
                    format!("the parameter `{}` is repeated", abbreviate(self.sources.text(span)));
                let error = Diagnostic::error("repeated-parameter", span, message);
                self.diagnostics.push(error.related(tree.bindings[first], "first named here"));
            }
        }
    }

    /// Makes a binding visible, and gives the one that it hides.
    fn bind(&mut self, tree: &Tree, binding: BindingId) -> Option<BindingId> {
        self.visible.insert(self.sources.text(tree.bindings[binding]), binding)
    }

    fn unbind(&mut self, tree: &Tree, binding: BindingId, hidden: Option<BindingId>) {
        match hidden {
            Some(hidden) => self.bind(tree, hidden),
            None => self.visible.remove(self.sources.text(tree.bindings[binding])),
        };
    }

    #[inline]
    fn expr(&mut self, tree: &Tree, id: ExprId) {
        match tree[id].kind {
            ExprKind::Number | ExprKind::Error => {}
            ExprKind::Variable => self.meanings[id] = self.variable(tree[id].span),
            _ => with_stack(|| self.compound(tree, id)),
        }
    }

    fn compound(&mut self, tree: &Tree, id: ExprId) {
        match tree[id].kind {
            ExprKind::Number | ExprKind::Error | ExprKind::Variable => self.expr(tree, id),
            ExprKind::Call { callee, ref arguments } => {
                self.meanings[id] = self.callee(callee, arguments.len());
                arguments.iter().for_each(|&argument| self.expr(tree, argument));
            }
            ExprKind::Unary { operator, operand } => {
                self.meanings[id] = self.operator("unary", operator);
                self.expr(tree, operand);
            }
            ExprKind::Binary { operator, builtin, left, right } => {
                match builtin {
                    None => self.meanings[id] = self.operator("binary", operator),
                    Some(Builtin::Assign) => self.check_target(&tree[left]),
                    Some(_) => {}
                }
                self.expr(tree, left);
                self.expr(tree, right);
            }
            ExprKind::If { condition, then, otherwise } => {
                [condition, then, otherwise].into_iter().for_each(|part| self.expr(tree, part));
            }
            ExprKind::For(Loop { variable, start, condition, step, body }) => {
                self.expr(tree, start);
                let hidden = self.bind(tree, variable);
                [Some(condition), step, Some(body)]
                    .into_iter()
                    .flatten()
                    .for_each(|part| self.expr(tree, part));
                self.unbind(tree, variable, hidden);
            }
            ExprKind::Var { ref bindings, body } => {
                let mut hidden = Vec::new();
                for binding in bindings {
                    binding
                        .initialiser
                        .into_iter()
                        .for_each(|initialiser| self.expr(tree, initialiser));
                    hidden.push(self.bind(tree, binding.variable));
                }
                self.expr(tree, body);
                for (binding, hidden) in bindings.iter().zip(hidden).rev() {
                    self.unbind(tree, binding.variable, hidden);
                }
            }
        }
    }

    fn check_target(&mut self, target: &Expr) {
        if !matches!(target.kind, ExprKind::Variable) {
            let error = Diagnostic::error(
                "bad-assignment",
                target.span,
                "only a variable can be assigned to",
            );
            self.diagnostics.push(error.label("not a variable").help("to compare, use `==`"));
        }
    }

    fn operator(&self, notation: &str, operator: Span) -> Meaning {
        let function = self.declarations.find(&[notation, self.sources.text(operator)].concat());
        function.map_or(Meaning::None, Meaning::Function)
    }

    fn variable(&mut self, span: Span) -> Meaning {
        let name = self.sources.text(span);
        if let Some(&binding) = self.visible.get(name) {
            return Meaning::Variable(binding);
        }
        if self.unknown.insert((name, "variable")) {
            self.diagnostics.push(self.unknown_variable(name, span));
        }
        Meaning::None
    }

    fn unknown_variable(&self, name: &str, span: Span) -> Diagnostic {
        let shown = abbreviate(name);
        let error =
            Diagnostic::error("unknown-variable", span, format!("unknown variable `{shown}`"));
        if self.diagnostics.len() > MAX_SUGGESTIONS {
            return error;
        }
        if let Some((definition, bindings)) = &self.last_definition
            && bindings.values().any(|&binding| self.sources.text(binding) == name)
        {
            let end = Span { start: definition.end - 1, ..*definition };
            let error = error.related(end, format!("the function that has `{shown}` ends here"));
            return error.help("a body is one expression: join its steps with `:`");
        }
        if self.declarations.find(name).is_some() {
            return error.help(format!("`{shown}` is a function: call it with `{shown}(...)`"));
        }
        error.suggest(name, self.visible.keys().copied())
    }

    fn callee(&mut self, span: Span, arguments: usize) -> Meaning {
        let name = self.sources.text(span);
        let Some(id) = self.declarations.find_callee(name, span) else {
            if self.unknown.insert((name, "function")) {
                self.diagnostics.push(self.unknown_function(name, span));
            }
            return Meaning::None;
        };
        let declaration = &self.declarations.table[id];
        if let Some(arity) = declaration.arity.filter(|&arity| arity != arguments) {
            let takes = count(arity, "argument");
            let message = format!("`{}` takes {takes}, but is given {arguments}", abbreviate(name));
            let error = Diagnostic::error("argument-count", span, message);
            let declared =
                declaration.definition.or((!declaration.is_implicit).then_some(declaration.span));
            self.diagnostics.push(match declared {
                Some(declared) => error.related(declared, "declared here"),
                None => error,
            });
        }
        Meaning::Function(id)
    }

    fn unknown_function(&self, name: &str, span: Span) -> Diagnostic {
        let shown = abbreviate(name);
        let error =
            Diagnostic::error("unknown-function", span, format!("unknown function `{shown}`"));
        if self.visible.contains_key(name) {
            return error.help(format!(
                "`{shown}` is a variable, and a `(` after a name always makes a call"
            ));
        }
        if self.diagnostics.len() > MAX_SUGGESTIONS {
            return error;
        }
        let declared = self.declarations.names();
        error.suggest(name, declared.chain(library::functions().map(|(name, _)| -> &str { name })))
    }
}
