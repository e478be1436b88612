//! Objects and functions with linkage, which any number of declarations may name (C17 6.2.2, 6.9).
//!
//! Each enters the module when it is first defined or used, so a header costs the back end nothing.

use super::*;
use crate::c::ast::{Specifiers, Storage};
use crate::ir::runtime::{self, Routine as RuntimeRoutine};
use crate::ir::{Linkage, Signature};
use crate::source::FileId;
use crate::support::define_id;

define_id!(
    /// Names an [`Object`].
    ObjectId
);
define_id!(
    /// Names a [`Routine`].
    RoutineId
);

/// These never return, however they are declared.
const DIVERGING: [&str; 5] = ["exit", "abort", "_Exit", "_exit", "quick_exit"];

/// What the runtime calls, and what code generation may call to copy, fill or replace another call.
const CALLED_UNASKED: [&str; 19] = [
    "bcmp", "calloc", "fputc", "fputs", "fwrite", "malloc", "memchr", "memcmp", "memcpy",
    "memmove", "memset", "printf", "putchar", "puts", "sincos", "stpcpy", "strchr", "strcpy",
    "strlen",
];

#[derive(Default)]
pub struct Linked {
    by_name: NameMap<Entity>,
    pub objects: Table<ObjectId, Object>,
    pub routines: Table<RoutineId, Routine>,
}

#[derive(Clone, Copy)]
enum Entity {
    Object(ObjectId),
    Routine(RoutineId),
}

pub struct Object {
    /// In the definition, or else the first declaration.
    pub name: Identifier,
    pub ty: TypeId,
    pub state: ObjectState,
    linkage: Linkage,
    global: Option<GlobalId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ObjectState {
    Declared,
    /// It is zero, unless a later declaration has an initialiser.
    Tentative,
    Defined,
}

/// A function, whether or not the module has it.
pub struct Routine {
    /// In the definition, or else the first declaration.
    pub name: Identifier,
    pub signature: Signature,
    pub first_call: Option<Span>,
    pub is_defined: bool,
    /// `printnum`, called with no declaration.
    pub is_implicit: bool,
    /// Every declaration says `inline` and none `extern`, so other files do not see the body.
    is_inline_only: bool,
    /// The first thing in its body that each file would have its own copy of.
    pub first_private_use: Option<Span>,
    diverges: bool,
    linkage: Linkage,
    function: Option<FunctionId>,
}

impl Checker<'_> {
    /// The linkage that `extern` gives: that of the declaration in scope, if it has any.
    fn inherited_linkage(&self, name: Name) -> Linkage {
        match self.unit.symbols.get(name).map(|symbol| symbol.meaning) {
            Some(Meaning::Object(id, _)) => self.unit.linked.objects[id].linkage,
            Some(Meaning::Function(id)) => self.unit.linked.routines[id].linkage,
            _ => Linkage::External,
        }
    }

    /// Notes a use of a name with linkage.
    pub(super) fn note_use(&mut self, name: Identifier) {
        if self.inherited_linkage(name.name) == Linkage::Internal
            && let Some(function) = &mut self.function
        {
            function.first_private_use.get_or_insert(name.span);
        }
    }

    fn check_linkage(
        &mut self,
        name: Identifier,
        new: Linkage,
        old: Linkage,
        earlier: Span,
    ) -> Checked<()> {
        let problem = match new {
            _ if new == old => return Some(()),
            Linkage::Internal => "is `static` here, but was not before",
            _ => "was `static` before, but is not here",
        };
        self.redeclared("conflicting-linkage", name, problem, earlier)
    }

    /// The composite of two declarations' types, spelled as in the definition, which debuggers show.
    fn merged(&mut self, known: TypeId, new: TypeId, is_defined: bool) -> TypeId {
        if is_defined || !self.unit.symbols.is_file_scope() {
            self.unit.types.composite(known, new)
        } else {
            self.unit.types.composite(new, known)
        }
    }

    /// Gives the object, and its type in this scope.
    pub(super) fn link_object(
        &mut self,
        name: Identifier,
        ty: TypeId,
        storage: Option<Storage>,
    ) -> Checked<(ObjectId, TypeId)> {
        let linkage = match storage {
            Some(Storage::Static) => Linkage::Internal,
            Some(Storage::Extern) => self.inherited_linkage(name.name),
            _ => Linkage::External,
        };
        let linked = &mut self.unit.linked;
        let id = match linked.by_name.get(name.name).copied() {
            Some(Entity::Object(id)) => id,
            Some(Entity::Routine(id)) => {
                let earlier = linked.routines[id].name.span;
                return self.redeclared(
                    "redeclaration",
                    name,
                    "is already declared as a function",
                    earlier,
                );
            }
            None => {
                let state = ObjectState::Declared;
                let id = linked.objects.push(Object { name, ty, state, linkage, global: None });
                *linked.by_name.slot(name.name) = Some(Entity::Object(id));
                return Some((id, ty));
            }
        };
        let Object { name: earlier, ty: old_type, linkage: old_linkage, .. } = linked.objects[id];
        if !self.unit.types.are_compatible(ty, old_type) {
            let problem = format!(
                "is {} here, but was {} before",
                self.describe(ty),
                self.describe(old_type)
            );
            return self.redeclared("conflicting-types", name, &problem, earlier.span);
        }
        self.check_linkage(name, linkage, old_linkage, earlier.span)?;
        let is_final = self.unit.linked.objects[id].state == ObjectState::Defined;
        self.unit.linked.objects[id].ty = self.merged(old_type, ty, is_final);
        Some(match self.unit.symbols.get(name.name).map(|symbol| symbol.meaning) {
            Some(Meaning::Object(_, visible)) => (id, self.unit.types.composite(ty, visible)),
            _ => (id, ty),
        })
    }

    pub(super) fn link_routine(
        &mut self,
        name: Identifier,
        signature: Signature,
        specifiers: &Specifiers,
    ) -> Checked<RoutineId> {
        let linkage = match specifiers.storage {
            Some(Storage::Static) => Linkage::Internal,
            _ => self.inherited_linkage(name.name),
        };
        let id = self.routine_named(name, signature, linkage)?;
        let routine = &mut self.unit.linked.routines[id];
        if self.unit.symbols.is_file_scope() {
            routine.is_inline_only &= specifiers.is_inline && specifiers.storage.is_none();
        }
        routine.diverges |= specifiers.is_noreturn;
        Some(id)
    }

    fn routine_named(
        &mut self,
        name: Identifier,
        signature: Signature,
        linkage: Linkage,
    ) -> Checked<RoutineId> {
        let linked = &mut self.unit.linked;
        let id = match linked.by_name.get(name.name).copied() {
            Some(Entity::Routine(id)) => id,
            Some(Entity::Object(id)) => {
                let earlier = linked.objects[id].name.span;
                return self.redeclared(
                    "redeclaration",
                    name,
                    "is already declared as a variable",
                    earlier,
                );
            }
            None => {
                let id = linked.routines.push(Routine {
                    name,
                    signature,
                    first_call: None,
                    is_defined: false,
                    is_implicit: false,
                    is_inline_only: true,
                    first_private_use: None,
                    diverges: linkage == Linkage::External
                        && DIVERGING.contains(&&self.names[name.name]),
                    linkage,
                    function: None,
                });
                *linked.by_name.slot(name.name) = Some(Entity::Routine(id));
                return Some(id);
            }
        };
        let old = &self.unit.linked.routines[id];
        let (earlier, old_linkage) = (old.name.span, old.linkage);
        if !are_compatible(&self.unit.types, &signature, &old.signature) {
            let problem = if signature.parameters.is_empty() != old.signature.parameters.is_empty()
            {
                "has parameters in only one of its declarations; `()` means none"
            } else {
                "is declared with a different type than before"
            };
            return self.redeclared("conflicting-types", name, problem, earlier);
        }
        self.check_linkage(name, linkage, old_linkage, earlier)?;
        let Routine { signature: ref known, is_defined, .. } = self.unit.linked.routines[id];
        let mut known = known.clone();
        known.result = self.merged(known.result, signature.result, is_defined);
        for (known, new) in known.parameters.iter_mut().zip(signature.parameters) {
            *known = self.merged(*known, new, is_defined);
        }
        self.unit.linked.routines[id].signature = known;
        Some(id)
    }

    pub(super) fn declare_printnum(&mut self, name: Identifier) -> Checked<RoutineId> {
        let signature = RuntimeRoutine::Printnum.declaration().signature;
        let id = self.routine_named(name, signature, Linkage::External)?;
        let routine = &mut self.unit.linked.routines[id];
        routine.is_implicit |= routine.name.span == name.span;
        Some(id)
    }

    pub(super) fn global_of(&mut self, id: ObjectId) -> GlobalId {
        let object = &mut self.unit.linked.objects[id];
        *object.global.get_or_insert_with(|| {
            self.unit.globals.push(ir::Global {
                symbol: self.names[object.name.name].to_owned(),
                ty: object.ty,
                linkage: Linkage::External,
                placement: ir::Placement::default(),
                is_thread_local: false,
                read_only: false,
                variable: None,
                contents: None,
            })
        })
    }

    pub(super) fn function_of(&mut self, id: RoutineId) -> FunctionId {
        let routine = &mut self.unit.linked.routines[id];
        let function = *routine.function.get_or_insert_with(|| {
            // `Unit::finish` fills in what later declarations may change.
            let signature = Signature::fixed(Vec::new(), TypeId::VOID);
            self.unit.functions.push(ir::Function::declaration("", signature))
        });
        if routine.diverges {
            self.unit.diverging.insert(function);
        }
        function
    }
}

fn are_compatible(types: &Types, a: &Signature, b: &Signature) -> bool {
    a.variadic == b.variadic
        && a.parameters.len() == b.parameters.len()
        && types.are_alike(a.result, b.result)
        && a.parameters.iter().zip(&b.parameters).all(|(&a, &b)| types.are_alike(a, b))
}

impl Unit {
    /// Applies the rules for the end of a translation unit.
    pub fn finish(mut self, file: FileId, names: &Names) -> (ir::Module, Vec<Diagnostic>) {
        let Linked { objects, mut routines, .. } = std::mem::take(&mut self.linked);
        for object in objects.values() {
            self.finish_object(object, names);
        }
        let mut printnum = None;
        for routine in routines.values_mut() {
            let Some(id) = routine.function else { continue };
            let name = &names[routine.name.name];
            if let (Linkage::Internal, false, Some(call)) =
                (routine.linkage, routine.is_defined, routine.first_call)
            {
                let message =
                    format!("the `static` function `{}` is never defined", abbreviate(name));
                self.diagnostics.push(Diagnostic::error("undefined-function", call, message));
            }
            if let (Linkage::External, true, Some(span)) =
                (routine.linkage, routine.is_inline_only, routine.first_private_use)
            {
                self.diagnostics.push(private_use_in_inline(name, span));
            }
            let is_private = routine.linkage == Linkage::Internal || routine.is_inline_only;
            let function = &mut self.functions[id];
            (function.name, function.symbol) = (name.to_owned(), name.to_owned());
            function.span = Some(routine.name.span);
            function.linkage = if routine.is_defined && is_private {
                Linkage::Internal
            } else {
                Linkage::External
            };
            std::mem::swap(&mut function.signature, &mut routine.signature);
            if name == RuntimeRoutine::Printnum.name()
                && !routine.is_defined
                && are_compatible(
                    &self.types,
                    &function.signature,
                    &RuntimeRoutine::Printnum.declaration().signature,
                )
            {
                printnum = Some(id);
            }
        }
        let mut module = ir::Module::new(ir::Language::C, vec![file]);
        (module.types, module.functions, module.globals) =
            (self.types.ir, self.functions, self.globals);
        rename_private_namesakes(&mut module);
        let named = module
            .functions
            .map(|it| it.signature.variadic.then_some(it.signature.parameters.len()));
        let bodies = module.functions.values_mut().filter_map(|it| it.body.as_mut());
        for operation in
            bodies.flat_map(|it| it.blocks.values_mut()).flat_map(|it| &mut it.operations)
        {
            if let Some(callee) = operation.op.callee()
                && let ir::Op::Call(call) = &mut operation.op
            {
                call.named = named[callee];
            }
        }
        if let Some(id) = printnum {
            runtime::define(&mut module, id, RuntimeRoutine::Printnum);
        }
        (module, self.diagnostics)
    }

    fn finish_object(&mut self, object: &Object, names: &Names) {
        let Some(id) = object.global else { return };
        let Identifier { name, span } = object.name;
        let global = &mut self.globals[id];
        global.ty = object.ty;
        global.read_only = self.types.is_const(object.ty);
        global.variable =
            Some(ir::GlobalVariable { name: names[name].to_owned(), span, owner: None });
        if object.state == ObjectState::Declared {
            return;
        }
        global.linkage = object.linkage;
        global.contents.get_or_insert_default();
        if let Class::Array(element, None) = self.types.class(object.ty) {
            global.ty = self.types.array_of(element, Some(1));
        }
        if object.state == ObjectState::Tentative
            && let Err(error) = super::declaration::storable(&self.types, global.ty, span, || {
                format!("`{}`", abbreviate(&names[name]))
            })
        {
            self.diagnostics.push(*error);
        }
    }
}

/// C17 6.7.4: every file's copy of an `inline` function must do the same.
fn private_use_in_inline(function: &str, span: Span) -> Diagnostic {
    let message = format!("`{}` is `inline`, so it cannot use this `static`", abbreviate(function));
    Diagnostic::error("invalid-storage-class", span, message).help("make it `static inline`")
}

/// Gives another symbol to each `static` that could catch a call which the source did not make.
fn rename_private_namesakes(module: &mut ir::Module) {
    let functions = module.functions.values_mut().map(|it| (&mut it.symbol, it.linkage));
    let globals = module.globals.values_mut().map(|it| (&mut it.symbol, it.linkage));
    for (symbol, linkage) in functions.chain(globals) {
        if linkage == Linkage::Internal && CALLED_UNASKED.contains(&symbol.as_str()) {
            *symbol += ".static";
        }
    }
}
