//! The rules for the end of a translation unit, when every declaration is known.

use super::linkage::{Entity, EntityId, State};
use super::prune::prune;
use super::variable::storable;
use super::*;
use crate::c::preprocess::SymbolPragma;
use crate::ir::runtime::{self, Routine};
use crate::ir::{FunctionId, Inlining, Linkage, Op, Operand, Placement, Visibility};
use crate::source::FileId;

/// What the runtime calls, and what code generation may call to copy, fill or replace another call.
const CALLED_UNASKED: [&str; 19] = [
    "bcmp", "calloc", "fputc", "fputs", "fwrite", "malloc", "memchr", "memcmp", "memcpy",
    "memmove", "memset", "printf", "putchar", "puts", "sincos", "stpcpy", "strchr", "strcpy",
    "strlen",
];

impl Environment {
    pub fn finish(
        mut self,
        file: FileId,
        names: &Names,
        pragmas: &[SymbolPragma],
    ) -> (ir::Module, Vec<Diagnostic>) {
        pragmas.iter().for_each(|&pragma| self.apply_pragma(pragma, names));
        self.report_unused_statics(names);
        let mut inline = FxHashMap::default();
        for id in self.linked.entities.ids() {
            match self.linked.entities[id].emitted {
                Some(ir::Symbol::Global(global)) => self.finish_object(id, global, names),
                Some(ir::Symbol::Function(function)) => {
                    self.finish_function(id, function, names);
                    let entity = &self.linked.entities[id];
                    if entity.function.is_ever_inline {
                        inline.insert(function, self.may_have_own_copy(entity));
                    }
                }
                _ => {}
            }
        }
        let mut module = ir::Module::new(ir::Language::C, vec![file]);
        module.aliases = self.aliases(names);
        self.check_symbols_differ();
        let printnum = self.undefined_printnum(names);
        let Output { functions, globals, library, loose_callers, .. } = self.output;
        module.functions = functions;
        module.globals = globals;
        module.assembly = self.assembly;
        fit_calls_without_prototypes(&mut module, &loose_callers, &self.types);
        module.types = self.types.ir;
        prune(&mut module, &inline);
        rename_private_namesakes(&mut module, &library);
        if let Some(id) = printnum {
            module.functions[id].signature = Routine::Printnum.declaration().signature;
            runtime::define(&mut module, id, Routine::Printnum);
        }
        (module, self.diagnostics)
    }

    fn apply_pragma(&mut self, pragma: SymbolPragma, names: &Names) {
        let (SymbolPragma::Weak { name, .. } | SymbolPragma::Rename { name, .. }) = pragma;
        let id = match (self.linked.by_name.get(name.name), pragma) {
            (Some(&id), _) => id,
            // An alias needs no declaration.
            (None, SymbolPragma::Weak { target: Some(_), .. }) => {
                self.linked.entities.push(Entity::new(name, TypeId::VOID, Provenance::Program))
            }
            (None, _) => return,
        };
        let traits = &mut self.linked.entities[id].traits;
        match pragma {
            SymbolPragma::Weak { target, .. } => {
                traits.is_weak = true;
                let alias = target.map(|target| (names[target.name].to_owned(), target.span));
                traits.alias = traits.alias.take().or(alias);
            }
            SymbolPragma::Rename { symbol, .. } => {
                traits.symbol.get_or_insert_with(|| names[symbol.name].to_owned());
            }
        }
    }

    fn placement(&self, entity: &Entity) -> Placement {
        let traits = &entity.traits;
        let is_defined = entity.state > State::Declared && !entity.is_inline_only(&self.dialect);
        let usual = if is_defined || traits.alias.is_some() {
            self.dialect.visibility
        } else {
            Visibility::Default
        };
        Placement {
            visibility: if entity.is_internal {
                Visibility::Default
            } else {
                traits.visibility.unwrap_or(usual)
            },
            section: traits.section.clone(),
            align: traits.align.filter(|&align| Some(align) > self.types.align(entity.ty)),
            is_used: traits.is_used && is_defined,
        }
    }

    fn finish_object(&mut self, id: EntityId, global: GlobalId, names: &Names) {
        let entity = &self.linked.entities[id];
        let placement = self.placement(entity);
        let global = &mut self.output.globals[global];
        global.symbol = symbol_of(entity, names).to_owned();
        global.ty = entity.ty;
        global.read_only = self.types.is_read_only(entity.ty);
        global.linkage = linkage_of(entity);
        global.placement = placement;
        if let Some(variable) = &mut global.variable {
            variable.span = entity.name.span;
        }
        if entity.state != State::Tentative {
            return;
        }
        global.contents = Some(Vec::new());
        if let Class::Array(element, Extent::Unknown) = self.types.class(entity.ty) {
            global.ty = self.types.array_of(element, Extent::Fixed(1));
        }
        if entity.traits.is_common.unwrap_or(self.dialect.has_common_symbols)
            && global.linkage == Linkage::External
            && !global.is_thread_local
            && global.placement.section.is_none()
        {
            global.linkage = Linkage::Common;
            global.read_only = false;
        }
        let subject = || format!("`{}`", abbreviate(&names[entity.name.name]));
        if let Err(error) = storable(&self.types, global.ty, entity.name.span, subject) {
            self.diagnostics.push(*error);
        }
    }

    fn finish_function(&mut self, id: EntityId, function: FunctionId, names: &Names) {
        let entity = &self.linked.entities[id];
        let name = abbreviate(&names[entity.name.name]);
        let is_inline_only = entity.is_inline_only(&self.dialect);
        let is_missing =
            entity.is_internal && entity.state == State::Declared && entity.traits.alias.is_none();
        if let Some(span) = entity.first_use.filter(|_| is_missing) {
            let message = format!("the `static` function `{name}` is never defined");
            self.diagnostics.push(
                Diagnostic::warning("undefined-function", span, message).switch(PEDANTIC_DEFAULT),
            );
        }
        // C17 6.7.4: every file's copy of an `inline` function must do the same.
        if let Some(span) = entity.function.first_private_use.filter(|_| is_inline_only) {
            let message = format!("`{name}` is `inline`, so it should not use this `static`");
            let warning = Diagnostic::warning("invalid-storage-class", span, message);
            self.diagnostics.push(warning.help("make it `static inline`").switch(PEDANTIC_DEFAULT));
        }
        let placement = self.placement(entity);
        let function = &mut self.output.functions[function];
        function.symbol = symbol_of(entity, names).to_owned();
        function.span = Some(entity.name.span);
        function.linkage = if is_inline_only { Linkage::InlineOnly } else { linkage_of(entity) };
        function.placement = placement;
        function.behaviour = entity.traits.behaviour.clone();
        if entity.state != State::Defined {
            function.behaviour.constructor = None;
            function.behaviour.destructor = None;
        }
        if let Some(signature) =
            entity.function.old_style.as_ref().or(self.types.signature(entity.ty))
        {
            function.signature = signature.clone();
        }
    }

    /// Whether calls to a function that is only `inline` may go to a private copy, so that they
    /// link even when nothing is inlined. Those of system headers call the real one themselves.
    fn may_have_own_copy(&self, entity: &Entity) -> bool {
        !entity.has_gnu_inline(&self.dialect)
            || (entity.traits.behaviour.inlining == Inlining::Always
                && entity.provenance == Provenance::Program)
    }

    fn aliases(&mut self, names: &Names) -> Vec<ir::Alias> {
        let entities = &self.linked.entities;
        let is_alias = |entity: &&Entity| entity.traits.alias.is_some();
        if !entities.values().any(|entity| is_alias(&entity)) {
            return Vec::new();
        }
        let defining = entities.values().filter(|it| it.state > State::Declared || is_alias(it));
        let by_symbol: FxHashMap<_, _> = defining.map(|it| (symbol_of(it, names), it)).collect();
        let mut aliases = Vec::new();
        for entity in entities.values() {
            let Some((_, span)) = entity.traits.alias else { continue };
            let next = |it: &&Entity| by_symbol.get(it.traits.alias.as_ref()?.0.as_str()).copied();
            let mut chain = std::iter::successors(Some(entity), next).take(by_symbol.len() + 1);
            let target =
                chain.find(|it| !is_alias(it)).filter(|it| !it.is_inline_only(&self.dialect));
            let is_function = |it: &Entity| self.types.class(it.ty).is_function();
            let target = target
                .filter(|it| entity.ty == TypeId::VOID || is_function(it) == is_function(entity));
            let problem = match target.and_then(|it| it.emitted) {
                _ if entity.state > State::Declared => {
                    "an alias cannot have a definition of its own"
                }
                Some(ir::Symbol::Global(id))
                    if self.output.globals[id].linkage == Linkage::Common =>
                {
                    "a common symbol cannot have an alias"
                }
                Some(target) => {
                    let symbol = symbol_of(entity, names).to_owned();
                    let visibility = self.placement(entity).visibility;
                    aliases.push(ir::Alias {
                        symbol,
                        target,
                        linkage: entity.linkage(),
                        visibility,
                    });
                    continue;
                }
                None => "an alias must name something of its own kind that this file defines",
            };
            self.diagnostics.push(Diagnostic::error("invalid-attribute", span, problem));
        }
        aliases
    }

    /// `asm("symbol")` can give two definitions one symbol.
    fn check_symbols_differ(&mut self) {
        let functions = self.output.functions.iter().filter(|(id, it)| {
            self.output.lowered.contains(id) && it.linkage != Linkage::InlineOnly
        });
        let globals = self.output.globals.values().filter(|it| it.contents.is_some());
        let functions = functions.map(|(_, it)| (&it.symbol, it.span));
        let globals =
            globals.map(|it| (&it.symbol, it.variable.as_ref().map(|variable| variable.span)));
        let mut seen = FxHashMap::default();
        for (symbol, span) in functions.chain(globals) {
            if let Some(span) = seen.insert(symbol, span).and_then(|earlier| span.or(earlier)) {
                let message = format!("the symbol `{}` is defined twice", abbreviate(symbol));
                self.diagnostics.push(Diagnostic::error("redefinition", span, message));
            }
        }
    }

    /// The runtime's `printnum`, if the program calls it and has none of its own.
    fn undefined_printnum(&mut self, names: &Names) -> Option<FunctionId> {
        let is_printnum = |it: &&Entity| &names[it.name.name] == Routine::Printnum.name();
        let entity = self.linked.entities.values().find(is_printnum)?;
        let ir::Symbol::Function(id) = entity.emitted? else { return None };
        let ours = self.types.intern(ir::Type::Function(Routine::Printnum.declaration().signature));
        (entity.state == State::Declared && self.types.are_alike(entity.ty, ours)).then_some(id)
    }
}

fn symbol_of<'a>(entity: &'a Entity, names: &'a Names) -> &'a str {
    entity.traits.symbol.as_deref().unwrap_or(&names[entity.name.name])
}

/// What the module does not define cannot be private to it.
fn linkage_of(entity: &Entity) -> Linkage {
    match entity.linkage() {
        Linkage::Internal if entity.state == State::Declared => Linkage::External,
        linkage => linkage,
    }
}

/// A call made with no prototype is an ordinary one if it turns out to fit the callee, and can
/// then be inlined.
fn fit_calls_without_prototypes(
    module: &mut ir::Module,
    callers: &FxHashSet<FunctionId>,
    types: &Types,
) {
    let signatures = module.functions.map(|it| {
        (it.body.is_some() && !it.signature.variadic).then(|| it.signature.parameters.clone())
    });
    for &caller in callers {
        let blocks = module.functions[caller].body.iter_mut().flat_map(|it| it.blocks.values_mut());
        for operation in blocks.flat_map(|block| &mut block.operations) {
            if let Op::Call(call) = &mut operation.op
                && call.named == Some(call.arguments.len())
                && let Operand::Function(callee) = call.callee
                && let Some(parameters) = &signatures[callee]
                && parameters.len() == call.arguments.len()
                && parameters
                    .iter()
                    .zip(&call.arguments)
                    .all(|(&ty, it)| types.are_alike(ty, it.ty))
            {
                call.named = None;
            }
        }
    }
}

/// Gives another symbol to each `static` that could catch a call which the source did not make.
fn rename_private_namesakes(module: &mut ir::Module, library: &FxHashMap<String, FunctionId>) {
    let functions = module.functions.values_mut().map(|it| (&mut it.symbol, it.linkage));
    let globals = module.globals.values_mut().map(|it| (&mut it.symbol, it.linkage));
    for (symbol, linkage) in functions.chain(globals) {
        if linkage == Linkage::Internal
            && (CALLED_UNASKED.contains(&symbol.as_str()) || library.contains_key(symbol))
        {
            *symbol += ".static";
        }
    }
}
