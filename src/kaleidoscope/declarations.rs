//! The functions, globals and types declared so far, and the rules for declaring a function again.

use rustc_hash::FxHashMap;

use super::ast::{BindingId, ExprId, ExprKind, Notation, Prototype, Tree};
use super::types::{Signature, Ty, Types};
use super::{library, operators};
use crate::diagnostic::{Diagnostic, abbreviate, count};
use crate::ir::runtime;
use crate::source::{Sources, Span};
use crate::support::{Table, define_id};

define_id!(
    /// Names a function's [`Declaration`].
    DeclarationId
);
define_id!(
    /// Names a [`GlobalDeclaration`].
    VariableId
);

#[derive(Clone, Debug)]
pub struct Declaration {
    /// An operator's has its notation in front: `binary|`.
    pub name: String,
    /// `None` after an error, when any arguments pass.
    pub signature: Option<Signature>,
    /// Its first declaration, or the first call of a library function that has none.
    pub span: Span,
    pub is_implicit: bool,
    pub definition: Option<Span>,
    pub first_call: Option<Span>,
    pub sequence: Option<Sequence>,
}

/// What a sequencing operator gives. Such an operator is never called: its operands are steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sequence {
    Left,
    Right,
    Constant(f64),
}

#[derive(Clone, Debug)]
pub struct GlobalDeclaration {
    pub name: String,
    pub span: Span,
    pub ty: Ty,
}

#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub table: Table<DeclarationId, Declaration>,
    ids: FxHashMap<String, DeclarationId>,
    pub globals: Table<VariableId, GlobalDeclaration>,
    pub global_ids: FxHashMap<String, VariableId>,
    pub types: Types,
}

/// A prototype, and what its types have been found to be.
#[derive(Clone, Copy)]
pub struct Heading<'a> {
    pub prototype: &'a Prototype,
    pub signature: Option<&'a Signature>,
}

impl Declaration {
    /// Only a program with errors has a function without one.
    pub fn known_signature(&self) -> &Signature {
        self.signature.as_ref().expect("the declaration has no errors")
    }
}

impl Declarations {
    pub fn find(&self, name: &str) -> Option<DeclarationId> {
        self.ids.get(name).copied()
    }

    /// The names that mean a function, in no order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.ids.keys().map(String::as_str)
    }

    /// Those of libm's functions whose names the program has not given to something of its own.
    pub fn math_functions(&self) -> impl Iterator<Item = runtime::MathFunction> {
        runtime::libm().filter(|&(name, _)| {
            self.find(name).is_none_or(|id| self.table[id].definition.is_none())
                && !self.global_ids.contains_key(name)
                && self.types.find_struct(name).is_none()
        })
    }

    /// Frees `name` for another function. The one that had it keeps its id.
    pub fn release(&mut self, name: &str) {
        self.ids.remove(name);
    }

    /// Puts back a declaration as it was, and gives it its name again.
    pub fn restore(&mut self, id: DeclarationId, declaration: Declaration) {
        self.ids.insert(declaration.name.clone(), id);
        self.table[id] = declaration;
    }

    /// The function that a call at `span` means. A library function is declared by its first call.
    pub fn find_callee(&mut self, name: &str, span: Span) -> Option<DeclarationId> {
        let id = self.find(name).or_else(|| {
            let signature = Signature::plain(library::arity(name)?);
            let id = self.add(name.to_owned(), Some(signature), span);
            self.table[id].is_implicit = true;
            Some(id)
        })?;
        self.table[id].first_call.get_or_insert(span);
        Some(id)
    }

    fn add(&mut self, name: String, signature: Option<Signature>, span: Span) -> DeclarationId {
        let declaration = Declaration {
            name: name.clone(),
            signature,
            span,
            is_implicit: false,
            definition: None,
            first_call: None,
            sequence: None,
        };
        let id = self.table.push(declaration);
        self.ids.insert(name, id);
        id
    }

    pub fn declare(
        &mut self,
        sources: &Sources,
        heading: Heading,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> DeclarationId {
        let name = heading.prototype.function_name(sources);
        let span = heading.prototype.name;
        if let Some(structure) = self.types.find_struct(&name) {
            diagnostics.push(defined_twice(&name, span, self.types.structs[structure].span));
        }
        let Some(id) = self.find(&name) else {
            return self.add(name, heading.signature.cloned(), span);
        };
        let earlier = &mut self.table[id];
        if let (Some(before), Some(now)) = (&earlier.signature, heading.signature)
            && before != now
        {
            let (now, before) = match before.parameters.len() == now.parameters.len() {
                true => {
                    [now, before].map(|it| format!("`{}`", self.types.spell_signature(it))).into()
                }
                false => {
                    (count(now.parameters.len(), "parameter"), before.parameters.len().to_string())
                }
            };
            let message = format!("`{}` is declared again with {now}", abbreviate(&name));
            let how = if earlier.is_implicit {
                "the library's is called here"
            } else {
                "first declared here"
            };
            let error = Diagnostic::error("conflicting-declaration", span, message);
            diagnostics.push(error.related(earlier.span, format!("{how} with {before}")));
            earlier.signature = None;
        }
        id
    }

    pub fn define(
        &mut self,
        sources: &Sources,
        heading: Heading,
        tree: &Tree,
        body: ExprId,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> DeclarationId {
        let prototype = heading.prototype;
        let reported = diagnostics.len();
        let id = self.declare(sources, heading, diagnostics);
        let declaration = &mut self.table[id];
        if let Some(first) = declaration.definition {
            // A different signature is part of the same mistake.
            diagnostics.truncate(reported);
            diagnostics.push(defined_twice(&declaration.name, prototype.name, first));
            return id;
        }
        declaration.definition = Some(prototype.name);
        if let Notation::Binary { .. } = prototype.notation {
            let is_plain = heading.signature.is_some_and(Signature::is_plain);
            declaration.sequence = sequence(sources, prototype, tree, body).filter(|_| is_plain);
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

pub fn defined_twice(name: &str, again: Span, first: Span) -> Diagnostic {
    let message = format!("`{}` is defined twice", abbreviate(name));
    let error = Diagnostic::error("redefinition", again, message);
    error.label("defined again here").related(first, "first defined here")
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
