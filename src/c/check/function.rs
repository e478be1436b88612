//! Declarations and definitions of functions (C17 6.7.4 and 6.9.1).

use super::attributes::Traits;
use super::declaration::Declared;
use super::declarator::Base;
use super::jumps::Jumps;
use super::linkage::{Entity, EntityId, State};
use super::parameters::{Parameter, Prototype};
use super::unused::{Subject, Usage};
use super::variable::LocalConstant;
use super::*;
use crate::c::ast::{Derivation, FunctionDefinition, Storage};
use crate::c::typed::{Local, Statement, StatementId};
use crate::diagnostic::MAX_PARAMETERS;
use crate::ir::runtime::Routine;
use crate::ir::{FunctionId, Inlining, Signature, Type};
use crate::support::Id;

/// These never return, however they are declared.
const DIVERGING: [&str; 5] = ["exit", "abort", "_Exit", "_exit", "quick_exit"];

/// These return twice, though no header says so.
const RETURNING_TWICE: [&str; 6] =
    ["setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "vfork", "getcontext"];

/// What is known inside a function's body.
pub struct FunctionState {
    pub name: Name,
    /// `None` if its declaration has an error.
    pub id: Checked<FunctionId>,
    pub result: Checked<TypeId>,
    pub is_variadic: bool,
    /// The undeclared names not to report, or not again.
    pub excused: FxHashSet<Name>,
    pub first_private_use: Option<Span>,
    pub mentioned: Vec<TypeId>,
    pub constants: FxHashMap<LocalId, LocalConstant>,
    /// The registers that variables are given with `asm("r10")`.
    pub registers: FxHashMap<LocalId, String>,
    pub jumps: Jumps,
    pub usage: Usage,
    /// The parameters that are written as arrays.
    pub array_parameters: FxHashSet<LocalId>,
}

impl Checker<'_> {
    pub(super) fn declare_function(
        &mut self,
        mut declared: Declared,
        is_definition: bool,
    ) -> Checked<EntityId> {
        let Declared { name, specifiers, .. } = declared;
        let is_file_scope = self.env.symbols.is_file_scope();
        let refused = match specifiers.storage {
            Some(it @ (Storage::Auto | Storage::Register | Storage::Typedef)) => {
                Some(("a function", it.keyword()))
            }
            Some(Storage::Static) if !is_file_scope => {
                Some(("a function declared in a block", "static"))
            }
            _ if specifiers.is_thread_local => Some(("a function", "_Thread_local")),
            _ => specifiers.is_constexpr.then_some(("a function", "constexpr")),
        };
        if let Some((subject, keyword)) = refused {
            return self.fail(
                "invalid-storage-class",
                specifiers.span,
                format!("{subject} cannot be `{keyword}`"),
            );
        }
        let is_main = &self.names[name.name] == "main";
        if is_main {
            self.check_function_specifiers(specifiers, "`main`");
        }
        self.forbid_alignas(&declared.traits, "a function");
        declared.traits.behaviour.never_returns |= specifiers.is_noreturn;
        if specifiers.storage != Some(Storage::Static) {
            self.add_known_behaviour(name.name, &mut declared.traits);
        }
        let state = if is_definition { State::Defined } else { State::Declared };
        let (id, ty) = self.link(&mut declared, state)?;
        self.bind(name, Meaning::Linked(id, ty));
        let is_inline = specifiers.is_inline && !is_main;
        let is_extern = specifiers.storage == Some(Storage::Extern);
        let facts = &mut self.env.linked.entities[id].function;
        facts.is_ever_inline |= is_inline;
        facts.has_plain_inline |= is_file_scope && is_inline && !is_extern;
        facts.has_external_declaration |= is_file_scope && (is_extern || !is_inline);
        if is_definition {
            facts.is_extern_inline = is_inline && is_extern;
        }
        self.advance_state(id, name, state).map(|_| id)
    }

    fn add_known_behaviour(&self, name: Name, traits: &mut Traits) {
        let name = &self.names[name];
        traits.behaviour.never_returns |=
            DIVERGING.contains(&name) && !self.env.dialect.is_freestanding;
        traits.behaviour.returns_twice |= RETURNING_TWICE.contains(&name);
    }

    /// A function that is called with no declaration in scope. Old C takes it to return an `int`.
    pub(super) fn implicit_function(&mut self, name: Identifier) -> Checked<NodeId> {
        let spelling = &self.names[name.name];
        if ["__builtin_", "__atomic_", "__sync_"].iter().any(|prefix| spelling.starts_with(prefix))
        {
            return self.refuse(name.span, &format!("the built-in {} is", self.quote(name.name)));
        }
        let is_printnum = spelling == Routine::Printnum.name();
        if !is_printnum && self.is_first_complaint(name.name) {
            let error = self.undeclared(name, "unknown-function", "function");
            self.tolerate(error, "implicit-function-declaration");
        } else if self.env.excused.contains(&name.name) || self.item.excused.contains(&name.name) {
            return None;
        }
        let id = self.env.linked.by_name.get(name.name).copied().unwrap_or_else(|| {
            let ty = match is_printnum {
                true => {
                    self.env.types.intern(Type::Function(Routine::Printnum.declaration().signature))
                }
                false => {
                    self.library_type(spelling).unwrap_or_else(|| self.unprototyped(TypeId::INT))
                }
            };
            let mut entity = Entity::new(name, ty, self.item.provenance);
            entity.function.is_implicit = !is_printnum;
            self.add_known_behaviour(name.name, &mut entity.traits);
            self.add_entity(entity)
        });
        Some(self.linked_object(id, self.env.linked.entities[id].ty, name.span))
    }

    pub(super) fn function_definition(
        &mut self,
        definition: &FunctionDefinition,
    ) -> Option<Definition> {
        let declarator = &self.ast.declarators[definition.declarator];
        let name = declarator.name?;
        let (prototype, entity) = self.function_head(definition, name);
        let signature = entity.and_then(|id| self.defined_signature(id));
        let id = entity.and_then(|entity| match self.emitted(entity) {
            ir::Symbol::Function(id) => Some(id),
            _ => None,
        });
        // The parameter list may have made nodes, which are of no more use.
        self.env.tree.clear();
        let mut usage = Usage::default();
        let mut array_parameters = FxHashSet::default();
        for parameter @ &Parameter { name, ty, .. } in &prototype.parameters {
            let local = Local { name, ty: ty.unwrap_or(TypeId::INT), align: None };
            let id = self.env.tree.locals.push(local);
            array_parameters.extend(parameter.is_written_as_array.then_some(id));
            if let Some(name) = name.filter(|_| !parameter.is_maybe_unused) {
                usage.watch(name, Subject::Parameter(id));
            }
        }
        self.function = Some(FunctionState {
            name: name.name,
            id,
            result: prototype.result,
            is_variadic: signature.as_ref().is_none_or(|it| it.variadic),
            excused: self.item.excused.iter().copied().collect(),
            first_private_use: None,
            mentioned: Vec::new(),
            constants: FxHashMap::default(),
            registers: FxHashMap::default(),
            jumps: Jumps::default(),
            usage,
            array_parameters,
        });
        let ast::Block { ref items, opening, closing } = definition.body;
        let mut body = Vec::new();
        let prologue = self.scoped(|this| {
            prototype
                .symbols
                .iter()
                .for_each(|&(name, symbol)| this.env.symbols.bind(name, symbol));
            prototype.tags.iter().for_each(|&(name, tag)| this.env.tags.bind(name, tag));
            let prologue = this.parameter_lengths(&prototype.parameters, opening, &mut body);
            body.extend(this.block_items(items));
            prologue
        });
        if definition.has_syntax_error {
            return None;
        }
        self.check_jumps();
        let FunctionState { mentioned, first_private_use, usage, .. } = self.function.take()?;
        if !self.has_error {
            self.report_unused_variables(usage);
        }
        self.env.linked.entities[entity?].function.first_private_use = first_private_use;
        if !mentioned.is_empty() {
            self.env.types.ir.mentioned.insert(id?, mentioned);
        }
        let Signature { parameters: passed_as, result, .. } = signature?;
        let must_return =
            self.env.types.class(result) != Class::Void && &self.names[name.name] != "main";
        let function = id.filter(|_| !self.has_error)?;
        Some(Definition {
            function,
            passed_as,
            prologue,
            result,
            must_return,
            body,
            name: name.span,
            opening,
            closing,
        })
    }

    /// Checks all of a definition but its body.
    fn function_head(
        &mut self,
        definition: &FunctionDefinition,
        name: Identifier,
    ) -> (Prototype, Checked<EntityId>) {
        let specifiers = &self.ast.specifiers[definition.specifiers];
        let declarator = &self.ast.declarators[definition.declarator];
        let base = self.base(specifiers, false);
        let Base { ty: base, traits } = self.base_for(&base, declarator);
        let result = self.derive(base, declarator, 1);
        let derivation = &declarator.derivations[0];
        let mut prototype = self.prototype(result, derivation, declarator.span);
        let mut old_style = None;
        if let Derivation::OldStyleFunction(names) = derivation {
            let declared = self.old_style_parameters(names, &definition.parameter_declarations);
            prototype = Prototype { ty: prototype.ty, result: prototype.result, ..declared };
            old_style = self.old_style_signature(name, &mut prototype);
        }
        let entity = self.check_head(name, &prototype).and_then(|ty| {
            let declared = Declared {
                name,
                ty,
                specifiers,
                traits,
                initializer: None,
                value: None,
                span: declarator.span,
            };
            self.declare_function(declared, true)
        });
        match entity {
            Some(id) => {
                let entity = &mut self.env.linked.entities[id];
                entity.function.old_style = old_style;
                if specifiers.is_inline && entity.traits.behaviour.inlining == Inlining::Allowed {
                    entity.traits.behaviour.inlining = Inlining::Suggested;
                }
            }
            None => self.bind(name, Meaning::Poisoned),
        }
        (prototype, entity)
    }

    /// Gives the function's type, if it is one that can be defined.
    fn check_head(&mut self, name: Identifier, prototype: &Prototype) -> Checked<TypeId> {
        let result = prototype.result?;
        if prototype.parameters.len() > MAX_PARAMETERS {
            return self.report(Diagnostic::too_many_parameters(name.span));
        }
        if &self.names[name.name] == "main"
            && !self.env.types.are_alike(result, TypeId::INT)
            && !self.env.dialect.is_freestanding
        {
            let message = "`main` should return `int`, or the exit status is arbitrary";
            self.warn("main-type", "main", name.span, message);
        }
        if self.env.types.class(result) != Class::Void {
            self.passable(result, name.span, "the result")?;
        }
        for parameter in &prototype.parameters {
            self.passable(parameter.ty?, parameter.span, "this parameter")?;
        }
        prototype.ty
    }

    /// How an old-style definition takes its arguments: promoted, unless an earlier prototype says
    /// otherwise. That prototype then becomes the definition's type, as in gcc.
    fn old_style_signature(
        &mut self,
        name: Identifier,
        prototype: &mut Prototype,
    ) -> Option<Signature> {
        let declared: Vec<_> =
            prototype.parameters.iter().map(|it| it.ty).collect::<Option<_>>()?;
        let promoted: Vec<_> =
            declared.iter().map(|&ty| self.env.types.promoted_as_argument(ty)).collect();
        let result = prototype.result?;
        let known = self.env.linked.by_name.get(name.name).map(|&id| &self.env.linked.entities[id]);
        let types = &self.env.types;
        let earlier =
            known.filter(|it| !it.function.is_implicit).and_then(|it| types.signature(it.ty));
        let Some(earlier) = earlier.filter(|it| it.is_prototyped) else {
            return Some(Signature {
                parameters: promoted,
                result,
                variadic: false,
                is_prototyped: false,
            });
        };
        let fits = |(position, &ty): (usize, &TypeId)| {
            types.are_alike(ty, declared[position]) || types.are_alike(ty, promoted[position])
        };
        let agrees = earlier.parameters.len() == declared.len()
            && earlier.parameters.iter().enumerate().all(fits);
        // If it does not agree, a prototype of the promoted types makes the conflict show.
        let signature = match agrees {
            true => Signature { result, ..earlier.clone() },
            false => {
                Signature { parameters: promoted, result, variadic: false, is_prototyped: true }
            }
        };
        prototype.ty = Some(self.env.types.intern(Type::Function(signature)));
        None
    }

    fn defined_signature(&self, id: EntityId) -> Option<Signature> {
        let entity = &self.env.linked.entities[id];
        entity.function.old_style.as_ref().or(self.env.types.signature(entity.ty)).cloned()
    }

    /// Gives the parameters' arrays their lengths. What is plain calculation is given back, to be
    /// done before a debugger stops; any other is a statement at the `opening` brace.
    fn parameter_lengths(
        &mut self,
        parameters: &[Parameter],
        opening: Span,
        body: &mut Vec<StatementId>,
    ) -> Vec<NodeId> {
        let mut settings = Vec::new();
        for (position, parameter) in parameters.iter().enumerate() {
            let Some((base, declarator)) = parameter.variable else { continue };
            let declarator = &self.ast.declarators[declarator];
            // Whatever is wrong with it has been reported once.
            let reported = self.env.diagnostics.len();
            let written = self.parameter_type(Some(base), declarator);
            let Some(written) = written else { continue };
            self.env.diagnostics.truncate(reported);
            let ty = self.adjusted(written, declarator);
            let mut lengths = std::mem::take(&mut self.lengths);
            // The first length of an array that is passed as a pointer is only evaluated.
            if let Class::Array(_, Extent::Variable(_)) = self.env.types.class(written) {
                lengths.pop_if(|&mut last| self.sets_plainly(last));
            }
            settings.append(&mut lengths);
            let id = LocalId::new(position);
            self.env.tree.locals[id].ty = ty;
            if let Some(name) = parameter.name {
                self.rebind(name, Meaning::Local { id, ty, is_register: false });
            }
        }
        if settings.iter().all(|&setting| self.sets_plainly(setting)) {
            return settings;
        }
        for setting in settings {
            self.add_statement(body, Statement::Evaluate(setting, opening));
        }
        Vec::new()
    }

    fn sets_plainly(&self, setting: NodeId) -> bool {
        matches!(self.node(setting).kind, NodeKind::Assign { value, .. } if self.is_plain_calculation(value))
    }
}
