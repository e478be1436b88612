//! Finds what each name in an item means and what type each expression has, and reports what does
//! not fit. This file has the items and the scopes.

mod annotation;
mod call;
mod expect;
mod expression;
mod names;

use rustc_hash::{FxHashMap, FxHashSet};

use self::annotation::Role;
use super::ast::*;
use super::declarations::{
    DeclarationId, Declarations, GlobalDeclaration, Heading, Sequence, VariableId, defined_twice,
};
use super::library::Special;
use super::operators::Builtin;
use super::types::{Signature, StructId, Ty};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::source::{Sources, Span};
use crate::support::Table;

/// Room for the variables of most items.
const USUAL_VARIABLES: usize = 14;

/// In bytes. A larger variable lives on the heap, so that recursion does not run out of stack.
pub const MAX_STACK_VARIABLE: u64 = 4 << 10;

/// A larger global array lives on the heap, since code reaches only 2 GiB of static data.
const MAX_STATIC_ARRAY: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The expression names nothing, or its operator is built in.
    None,
    Variable(BindingId),
    Global(VariableId),
    Function(DeclarationId),
    Constructor(StructId),
    /// By its place in the struct.
    Field(u32),
    Special(Special),
    Truth(bool),
}

/// Something that an item can declare, and other items can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Declared {
    Function(DeclarationId),
    Global(VariableId),
    Struct(StructId),
}

/// An item's names and types.
#[derive(Default)]
pub struct Resolution {
    pub declared: Option<Declared>,
    pub meanings: Table<ExprId, Meaning>,
    pub types: Table<ExprId, Ty>,
    pub binding_types: Table<BindingId, Ty>,
    /// The structs that its annotations name, and where.
    pub named_structs: Vec<(StructId, Span)>,
}

impl Resolution {
    /// The function that the item declares or defines.
    pub fn function(&self) -> Option<DeclarationId> {
        if let Some(Declared::Function(id)) = self.declared { Some(id) } else { None }
    }

    /// What `id` gives, if it applies a sequencing operator.
    pub fn sequence(&self, tree: &Tree, id: ExprId, known: &Declarations) -> Option<Sequence> {
        match (&tree[id].kind, self.meanings[id]) {
            (ExprKind::Binary { builtin: Some(Builtin::Sequence), .. }, _) => Some(Sequence::Right),
            (ExprKind::Binary { .. }, Meaning::Function(function)) => {
                known.table[function].sequence
            }
            _ => None,
        }
    }

    /// The value of `id` if it is a literal that an `int` holds exactly, such as `-3` or `1e6`.
    pub fn whole_literal(&self, sources: &Sources, tree: &Tree, id: ExprId) -> Option<i64> {
        /// Above this, a double may have been rounded.
        const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        let (sign, literal) = match tree[id].kind {
            ExprKind::Unary { operator, operand }
                if self.meanings[id] == Meaning::None && sources.text(operator) == "-" =>
            {
                (-1, &tree[operand])
            }
            _ => (1, &tree[id]),
        };
        let text = matches!(literal.kind, ExprKind::Number).then(|| sources.text(literal.span))?;
        let magnitude = text.parse::<i128>().ok().or_else(|| {
            let value = super::number_value(text);
            (value.fract() == 0.0 && value <= EXACT).then_some(value as i128)
        })?;
        (sign * magnitude).try_into().ok()
    }
}

/// Resolves the items of a program, in order.
pub struct Resolver<'a> {
    sources: &'a Sources,
    pub declarations: Declarations,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether a global or a struct may be defined again, as in the REPL.
    pub allows_redefinition: bool,
    visible: FxHashMap<&'a str, BindingId>,
    /// Unknown names, reported once in an item.
    unknown: FxHashSet<(&'a str, &'static str)>,
    /// The latest definition and its bindings, to explain a body that ended too early.
    last_definition: Option<(Span, Table<BindingId, Span>)>,
    /// That of the present item, so far.
    found: Resolution,
}

impl<'a> Resolver<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            declarations: Declarations::default(),
            diagnostics: Vec::new(),
            allows_redefinition: false,
            visible: FxHashMap::default(),
            unknown: FxHashSet::default(),
            last_definition: None,
            found: Resolution::default(),
        }
    }

    pub fn item(&mut self, item: &Item) -> Resolution {
        let signature = self.begin(item);
        self.finish(item, signature.as_ref())
    }

    /// The first half of [`Self::item`]. It declares nothing, and gives a prototype's types.
    pub fn begin(&mut self, item: &Item) -> Option<Signature> {
        let tree = &item.tree;
        self.found = Resolution {
            meanings: tree.expressions.map(|_| Meaning::None),
            types: tree.expressions.map(|_| Ty::Error),
            binding_types: tree.bindings.map(|_| Ty::Double),
            ..Resolution::default()
        };
        self.visible = FxHashMap::with_capacity_and_hasher(USUAL_VARIABLES, Default::default());
        self.unknown = FxHashSet::default();
        self.signature(tree, item.prototype()?)
    }

    /// The second half, given what [`Self::begin`] gave.
    pub fn finish(&mut self, item: &Item, signature: Option<&Signature>) -> Resolution {
        let tree = &item.tree;
        self.found.declared = match &item.kind {
            ItemKind::Definition(prototype, body) => {
                let heading = Heading { prototype, signature };
                let diagnostics = &mut self.diagnostics;
                let id = self.declarations.define(self.sources, heading, tree, *body, diagnostics);
                self.last_definition = None;
                self.body(tree, heading, *body);
                self.last_definition = Some((item.span, tree.bindings.clone()));
                Some(Declared::Function(id))
            }
            ItemKind::Extern(prototype) => {
                let heading = Heading { prototype, signature };
                let id = self.declarations.declare(self.sources, heading, &mut self.diagnostics);
                Some(Declared::Function(id))
            }
            ItemKind::Expression(expr) => {
                self.value(tree, *expr);
                None
            }
            ItemKind::Global(binding) => Some(Declared::Global(self.global(tree, binding))),
            ItemKind::Struct { name, fields } => {
                Some(Declared::Struct(self.structure(tree, *name, fields.as_deref())))
            }
        };
        std::mem::take(&mut self.found)
    }

    /// Also makes the parameters visible. `None` if a mistake leaves it unknown.
    fn signature(&mut self, tree: &Tree, prototype: &Prototype) -> Option<Signature> {
        let written = prototype.parameters.as_ref()?;
        let parameters = self.members(tree, written, Role::Parameter);
        let result = prototype.result.as_ref().map(|it| self.annotated(tree, it, Role::Result));
        // The parser has reported an operator whose parameters do not fit its notation.
        let arity = match prototype.notation {
            Notation::Function => written.len(),
            Notation::Unary => 1,
            Notation::Binary { .. } => 2,
        };
        (arity == written.len())
            .then(|| Signature { parameters, result: result.unwrap_or(Ty::Double) })
    }

    /// The types of a list of parameters or fields.
    fn members(&mut self, tree: &Tree, members: &[BindingId], role: Role) -> Vec<Ty> {
        let noun = if role == Role::Field { "field" } else { "parameter" };
        let resolve = |&member: &BindingId| {
            if let Some(annotation) = tree.annotations.get(&member) {
                self.found.binding_types[member] = self.annotated(tree, annotation, role);
            }
            if let Some(first) = self.bind(tree, member) {
                let span = tree.bindings[member];
                let name = abbreviate(self.sources.text(span));
                let code =
                    if role == Role::Field { "repeated-field" } else { "repeated-parameter" };
                let error =
                    Diagnostic::error(code, span, format!("the {noun} `{name}` is repeated"));
                self.diagnostics.push(error.related(tree.bindings[first], "first named here"));
            }
            self.found.binding_types[member]
        };
        members.iter().map(resolve).collect()
    }

    fn body(&mut self, tree: &Tree, heading: Heading, body: ExprId) {
        self.expr(tree, body);
        let result = heading.signature.map_or(Ty::Error, |signature| signature.result);
        if result == Ty::Void {
            return;
        }
        let known = self.diagnostics.len();
        self.expect(tree, body, result.as_value());
        let found = self.found.types[body];
        let prototype = heading.prototype;
        if prototype.result.is_none() && matches!(found, Ty::String | Ty::Struct(_)) {
            let name = abbreviate(self.sources.text(prototype.name));
            let ty = self.declarations.types.spell(found);
            let help = format!("say what the function gives: `{name}: {ty} (...)`");
            self.diagnostics[known..].iter_mut().for_each(|error| error.help = Some(help.clone()));
        }
    }

    fn global(&mut self, tree: &Tree, binding: &VarBinding) -> VariableId {
        let ty = self.binding(tree, binding.variable, binding.initialiser, MAX_STATIC_ARRAY);
        let span = tree.bindings[binding.variable];
        let name = self.sources.text(span);
        if let Some(&id) = self.declarations.global_ids.get(name) {
            let earlier = &self.declarations.globals[id];
            if !self.allows_redefinition {
                self.diagnostics.push(defined_twice(name, span, earlier.span));
            } else if earlier.ty == ty && !ty.is_aggregate() {
                return id;
            }
        }
        let id = self.declarations.globals.push(GlobalDeclaration { name: name.into(), span, ty });
        self.declarations.global_ids.insert(name.into(), id);
        id
    }

    /// Gives a variable its type. An array of more than `limit` bytes gets a length that is known
    /// only at run time, which is what puts it on the heap.
    fn binding(
        &mut self,
        tree: &Tree,
        variable: BindingId,
        initialiser: Option<ExprId>,
        limit: u64,
    ) -> Ty {
        let mut ty = match (tree.annotations.get(&variable), initialiser) {
            (Some(annotation), _) => {
                let role = if initialiser.is_some() { Role::Initialised } else { Role::Variable };
                let ty = self.annotated(tree, annotation, role);
                initialiser.into_iter().for_each(|it| self.check(tree, it, ty.as_value()));
                ty
            }
            (None, Some(initialiser)) => match self.value(tree, initialiser) {
                found if found.is_number() && found != Ty::Int => Ty::Double,
                found => found,
            },
            (None, None) => Ty::Double,
        };
        let types = &mut self.declarations.types;
        if matches!(ty, Ty::Array(_)) && types.layout(ty).is_some_and(|it| it.size > limit) {
            let mut lengths = types.lengths(ty).to_vec();
            lengths[0] = None;
            ty = types.array(types.base(ty), lengths);
        }
        self.found.binding_types[variable] = ty;
        ty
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

    /// Reports `error`, and gives the type that stops others from following.
    #[cold]
    fn fail(&mut self, error: Diagnostic) -> Ty {
        self.diagnostics.push(error);
        Ty::Error
    }

    fn describe(&self, ty: Ty) -> String {
        self.declarations.types.describe(ty)
    }
}
