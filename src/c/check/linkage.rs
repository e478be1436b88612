//! Objects and functions with linkage, which any number of declarations may name (C17 6.2.2, 6.9).
//!
//! Each enters the module when it is first defined or used, so a header costs the back end nothing.

use super::attributes::Traits;
use super::declaration::Declared;
use super::*;
use crate::c::ast::Storage;
use crate::ir::{Linkage, Signature};
use crate::support::define_id;

define_id!(
    /// Names an [`Entity`].
    EntityId
);

#[derive(Default)]
pub struct Linked {
    pub by_name: NameMap<EntityId>,
    pub entities: Table<EntityId, Entity>,
}

/// An object or a function, whether or not the module has it.
pub struct Entity {
    /// In the definition, or else the first declaration.
    pub name: Identifier,
    pub provenance: Provenance,
    pub ty: TypeId,
    pub state: State,
    pub is_internal: bool,
    pub is_thread_local: bool,
    pub traits: Traits,
    pub first_use: Option<Span>,
    /// An expression names it, if only one that is never evaluated.
    pub is_mentioned: bool,
    pub emitted: Option<ir::Symbol>,
    pub function: FunctionFacts,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Declared,
    /// An object that is zero, unless a later declaration has an initialiser.
    Tentative,
    Defined,
}

#[derive(Default)]
pub struct FunctionFacts {
    /// It was called before any declaration.
    pub is_implicit: bool,
    /// How an old-style definition takes its arguments, which its type does not say.
    pub old_style: Option<Signature>,
    /// The definition says `extern inline`.
    pub is_extern_inline: bool,
    /// A declaration at file scope says `inline` without `extern`.
    pub has_plain_inline: bool,
    /// One says `extern`, or does not say `inline`.
    pub has_external_declaration: bool,
    pub is_ever_inline: bool,
    /// The first thing in its body that each file would have its own copy of.
    pub first_private_use: Option<Span>,
}

impl Entity {
    pub fn new(name: Identifier, ty: TypeId, provenance: Provenance) -> Self {
        Self {
            name,
            provenance,
            ty,
            state: State::Declared,
            is_internal: false,
            is_thread_local: false,
            traits: Traits::default(),
            first_use: None,
            is_mentioned: false,
            emitted: None,
            function: FunctionFacts::default(),
        }
    }

    pub fn linkage(&self) -> Linkage {
        match (self.is_internal, self.traits.is_weak) {
            (true, _) => Linkage::Internal,
            (_, true) => Linkage::Weak,
            _ => Linkage::External,
        }
    }

    /// Whether `inline` has the meaning that GNU C gave it before C99.
    pub fn has_gnu_inline(&self, dialect: &Dialect) -> bool {
        self.traits.is_gnu_inline || dialect.has_gnu89_inline || dialect.standard == Standard::C89
    }

    /// Whether its body is only for inlining, and the function itself is in another file.
    pub fn is_inline_only(&self, dialect: &Dialect) -> bool {
        let facts = &self.function;
        !self.is_internal
            && self.state == State::Defined
            && match self.has_gnu_inline(dialect) {
                true => facts.is_extern_inline && !facts.has_plain_inline,
                false => facts.has_plain_inline && !facts.has_external_declaration,
            }
    }
}

impl Checker<'_> {
    /// Enters a declaration, which is to leave the entity in at least `state`. Gives the entity,
    /// and its type in this scope. The declaration's traits move to the entity.
    pub(super) fn link(
        &mut self,
        declared: &mut Declared,
        state: State,
    ) -> Checked<(EntityId, TypeId)> {
        let Declared { name, ty, specifiers, .. } = *declared;
        let visible = match self.env.symbols.get(name.name).map(|symbol| symbol.meaning) {
            Some(Meaning::Linked(id, ty)) => Some((id, ty)),
            _ => None,
        };
        let is_function = self.env.types.class(ty).is_function();
        let inherits = is_function || specifiers.storage == Some(Storage::Extern);
        let mut new = Entity::new(name, ty, self.item.provenance);
        new.is_thread_local = specifiers.is_thread_local;
        new.is_internal = specifiers.storage == Some(Storage::Static)
            || specifiers.is_constexpr
            || (inherits
                && visible.is_some_and(|(id, _)| self.env.linked.entities[id].is_internal));
        let known = self.env.linked.by_name.get(name.name).copied();
        let id = match known {
            Some(id) => self.reconcile(id, new, state)?,
            None => self.add_entity(new),
        };
        let entity = &mut self.env.linked.entities[id];
        entity.traits.merge(std::mem::take(&mut declared.traits));
        entity.traits.visibility = entity.traits.visibility.or(self.item.visibility);
        self.env.refresh(id);
        Some(match visible {
            Some((earlier, visible)) if earlier == id && self.env.types.are_alike(ty, visible) => {
                (id, self.env.types.composite(ty, visible))
            }
            _ => (id, ty),
        })
    }

    pub(super) fn add_entity(&mut self, entity: Entity) -> EntityId {
        let slot = self.env.linked.by_name.slot(entity.name.name);
        *slot.insert(self.env.linked.entities.push(entity))
    }

    /// Joins a new declaration to the earlier ones of its name.
    fn reconcile(&mut self, id: EntityId, new: Entity, state: State) -> Checked<EntityId> {
        let old = &self.env.linked.entities[id];
        let Entity { name: earlier, ty: known, provenance, .. } = *old;
        let conflict = self.conflict(old, &new);
        // What the program defines itself is not the library's, and has none of its attributes.
        let is_own = conflict.is_some() || (state > State::Declared && old.emitted.is_none());
        if is_own && self.may_take_over(new.name.name, provenance) {
            return Some(self.add_entity(new));
        }
        let dialect = &self.env.dialect;
        let is_only_a_guess = old.function.is_implicit && self.is_waivable(old, &new);
        let replaces_inline =
            state == State::Defined && old.has_gnu_inline(dialect) && old.is_inline_only(dialect);
        match conflict {
            Some((code, problem)) if is_only_a_guess => {
                let message = format!("{} {problem}", self.quote(new.name.name));
                let warning = Diagnostic::warning(code, new.name.span, message);
                self.tolerate(
                    warning.related(earlier.span, "it was first called here"),
                    PEDANTIC_DEFAULT,
                );
                self.env.linked.entities[id].ty = new.ty;
            }
            Some((code, problem)) => {
                return self.redeclared(code, new.name, &problem, earlier.span);
            }
            None => {
                // Debuggers show the type as the definition spells it.
                let keeps_spelling =
                    old.state == State::Defined || !self.env.symbols.is_file_scope();
                let [preferred, other] =
                    if keeps_spelling { [known, new.ty] } else { [new.ty, known] };
                self.env.linked.entities[id].ty = self.env.types.composite(preferred, other);
            }
        }
        let entity = &mut self.env.linked.entities[id];
        entity.function.is_implicit = false;
        if replaces_inline {
            entity.state = State::Declared;
            entity.traits.behaviour.inlining = ir::Inlining::Allowed;
            self.disown_statics(id);
        }
        Some(id)
    }

    /// The code and the words of the error, if two declarations cannot be of one thing.
    fn conflict(&self, old: &Entity, new: &Entity) -> Option<(&'static str, String)> {
        let types = &self.env.types;
        let is_function = types.class(new.ty).is_function();
        let (code, problem) = if types.class(old.ty).is_function() != is_function {
            let kind = if is_function { "variable" } else { "function" };
            return Some(("redeclaration", format!("is already declared as a {kind}")));
        } else if !types.are_compatible(new.ty, old.ty) {
            let here = self.describe(new.ty);
            let before = self.describe(old.ty);
            return Some(("conflicting-types", format!("is {here} here, but was {before} before")));
        } else if new.is_internal && !old.is_internal {
            ("conflicting-linkage", "is `static` here, but was not before")
        } else if old.is_internal && !new.is_internal {
            ("conflicting-linkage", "was `static` before, but is not here")
        } else if old.is_thread_local != new.is_thread_local {
            ("conflicting-linkage", "is thread-local in only one of its declarations")
        } else {
            return None;
        };
        Some((code, problem.to_owned()))
    }

    /// gcc only warns when a function that was called undeclared turns out to return `void`.
    fn is_waivable(&self, old: &Entity, new: &Entity) -> bool {
        let types = &self.env.types;
        let is_guess_of_library = types.signature(old.ty).is_some_and(|it| it.is_prototyped);
        let returns_void = types.signature(new.ty).map(|it| types.class(it.result) == Class::Void);
        !new.is_internal && returns_void.is_some_and(|it| it || is_guess_of_library)
    }

    /// The `static` locals of a body that is being replaced belong to no function.
    fn disown_statics(&mut self, id: EntityId) {
        let Some(ir::Symbol::Function(function)) = self.env.linked.entities[id].emitted else {
            return;
        };
        self.env.types.ir.mentioned.remove(&function);
        for global in self.env.output.globals.values_mut() {
            global
                .variable
                .take_if(|variable| variable.owner.is_some_and(|owner| owner.0 == function));
        }
    }

    /// Records that the declaration of `name` gives `state`. Tells whether that is a step on.
    pub(super) fn advance_state(
        &mut self,
        id: EntityId,
        name: Identifier,
        state: State,
    ) -> Checked<bool> {
        let entity = &mut self.env.linked.entities[id];
        if state > entity.state {
            entity.state = state;
            entity.name = name;
            entity.provenance = self.item.provenance;
            return Some(true);
        }
        let earlier = entity.name.span;
        match state {
            State::Defined => self.redeclared("redefinition", name, "is already defined", earlier),
            _ => Some(false),
        }
    }

    /// The object or function that a name with linkage stands for.
    pub(super) fn linked_object(&mut self, id: EntityId, ty: TypeId, span: Span) -> NodeId {
        let entity = &mut self.env.linked.entities[id];
        entity.is_mentioned = true;
        if self.evaluation != Evaluation::Never {
            entity.first_use.get_or_insert(span);
        }
        if let Some(function) = self.function.as_mut().filter(|_| entity.is_internal) {
            function.first_private_use.get_or_insert(span);
        }
        match self.emitted(id) {
            ir::Symbol::Global(global) => self.global_object(global, ty, span),
            function => self.object_at(NodeKind::Address(function, 0), ty, span),
        }
    }

    pub(super) fn emitted(&mut self, id: EntityId) -> ir::Symbol {
        let symbol = self.env.linked.entities[id].emitted;
        symbol.unwrap_or_else(|| self.env.emit(id, self.names))
    }
}

impl Environment {
    /// Puts an entity in the module. [`Environment::finish`] fills in what later declarations may change.
    pub(super) fn emit(&mut self, id: EntityId, names: &Names) -> ir::Symbol {
        let entity = &mut self.linked.entities[id];
        let name = &names[entity.name.name];
        let symbol = match self.types.signature(entity.ty) {
            Some(signature) => {
                let function = ir::Function::declaration(name, signature.clone());
                ir::Symbol::Function(self.output.functions.push(function))
            }
            None => {
                let id = self.output.declare_global(name.to_owned(), entity.ty);
                let global = &mut self.output.globals[id];
                global.is_thread_local = entity.is_thread_local;
                global.read_only = self.types.is_read_only(entity.ty);
                global.variable = Some(ir::GlobalVariable {
                    name: name.to_owned(),
                    span: entity.name.span,
                    owner: None,
                });
                ir::Symbol::Global(id)
            }
        };
        entity.emitted = Some(symbol);
        self.refresh(id);
        symbol
    }

    /// Passes on what constants and warnings need to know before the end of the file.
    fn refresh(&mut self, id: EntityId) {
        let entity = &self.linked.entities[id];
        match entity.emitted {
            Some(ir::Symbol::Global(id)) => self.output.globals[id].linkage = entity.linkage(),
            Some(ir::Symbol::Function(id)) => {
                let function = &mut self.output.functions[id];
                function.linkage = entity.linkage();
                function.behaviour.never_returns = entity.traits.behaviour.never_returns;
            }
            _ => {}
        }
    }
}
