//! Describes one function: its subprogram, lexical blocks, variables and labels.

use std::collections::BTreeMap;

use inkwell::basic_block::BasicBlock;
use inkwell::values::{FunctionValue, PointerValue};
use rustc_hash::FxHashMap;

use super::{CompileUnit, nesting};
use crate::ir::{
    Body, Function, FunctionId, GlobalVariable, Label, Language, Length, Linkage, LocalId, Origin,
    ScopeId, TypeId,
};
use crate::llvm::ffi::{
    DiFile, DiFunction, DiLocal, DiLocation, DiScope, DiType, DiVariable, Record,
};
use crate::llvm::locations::Location;
use crate::source::Span;
use crate::support::{Id, Table};

pub struct FunctionDebugInfo<'unit, 'a, 'ctx> {
    pub(super) unit: &'unit mut CompileUnit<'a, 'ctx>,
    function: &'a Function,
    body: &'a Body,
    /// Each scope, and the file that LLVM takes its lines to be in.
    scopes: Table<ScopeId, (DiScope<'ctx>, DiFile<'ctx>)>,
    /// For each scope, the block that declares its variables again. See [`nesting`].
    summaries: Table<ScopeId, Option<DiScope<'ctx>>>,
    scopes_in_other_files: FxHashMap<(DiScope<'ctx>, DiFile<'ctx>), DiScope<'ctx>>,
    /// Most instructions share the location of the one before.
    latest: Option<(Location, DiLocation<'ctx>)>,
    /// That of the latest instruction with a line. lldb steps through line 0 only in the same file.
    file: DiFile<'ctx>,
    /// That of the latest numbered operation with a source.
    numbered_scope: ScopeId,
    first_variable: Option<(DiVariable<'ctx>, PointerValue<'ctx>, DiLocation<'ctx>)>,
}

impl<'unit, 'a, 'ctx> FunctionDebugInfo<'unit, 'a, 'ctx> {
    pub fn new(
        unit: &'unit mut CompileUnit<'a, 'ctx>,
        id: FunctionId,
        value: FunctionValue<'ctx>,
    ) -> Self {
        let function = &unit.job.module.functions[id];
        let body = function.body.as_ref().expect("only definitions are described");
        let about = DiFunction {
            name: &function.name,
            declared: unit.line(function.span),
            signature: unit.signature(&function.signature),
            is_local: function.linkage == Linkage::Internal,
            is_artificial: function.span.is_none(),
            is_prototyped: function.signature.is_prototyped,
            never_returns: function.behaviour.never_returns,
        };
        let subprogram = (unit.builder.subprogram(value, &about), about.declared.file);
        let ends = nesting::summaries(unit.job.module, id, body);
        let mut scopes = Table::default();
        // For each scope, the block that those within it go in.
        let mut hosts: Table<ScopeId, DiScope> = Table::default();
        for (id, scope) in body.scopes.iter() {
            let opening = scope.parent.zip(scope.span).filter(|_| unit.describes_variables());
            let Some((parent, span)) = opening else {
                scopes.push(subprogram);
                hosts.push(subprogram.0);
                continue;
            };
            let at = unit.line(Some(span));
            let column = unit.job.sources.byte_position(span).column;
            let block = unit.builder.lexical_block(hosts[parent], at, column);
            scopes.push((block, at.file));
            let outside_run = body.enclosing_scopes(id).find(|&it| ends[it] != Some(id));
            hosts.push(match outside_run.filter(|&outside| outside != id) {
                Some(outside) => unit.builder.lexical_block(hosts[outside], at, column),
                None => block,
            });
        }
        let summaries = ends.map(|end| end.map(|end| hosts[end]));
        Self {
            unit,
            function,
            body,
            scopes,
            summaries,
            scopes_in_other_files: FxHashMap::default(),
            latest: None,
            file: subprogram.1,
            numbered_scope: ScopeId::FUNCTION,
            first_variable: None,
        }
    }

    pub(super) fn scope(&self, scope: ScopeId) -> DiScope<'ctx> {
        self.scopes[scope].0
    }

    pub fn location(&mut self, location: Location) -> Option<DiLocation<'ctx>> {
        if let Some((latest, described)) = self.latest
            && latest == location
        {
            return Some(described);
        }
        let described = match location {
            Location::None => return None,
            Location::NoLine(scope) => {
                let scope = self.scope_in(self.file, scope);
                self.unit.builder.location(0, 0, scope)
            }
            Location::At(span, scope) => {
                self.file = self.unit.file(span.file);
                self.location_at(span, scope)
            }
        };
        self.latest = Some((location, described));
        Some(described)
    }

    /// The location of an operation for `DebugOptions::number_operations`. `real` is the one that it
    /// would otherwise have.
    pub fn numbered(&mut self, number: u32, origin: Origin, real: Location) -> DiLocation<'ctx> {
        // Code without a source stays in the scope above, which keeps that scope in one piece.
        if let Origin::Source { scope, .. } = origin {
            self.numbered_scope = scope;
        }
        let line = match real {
            Location::At(span, _) => self.unit.job.sources.position(span).line,
            Location::None | Location::NoLine(_) => 0,
        };
        // LLVM keeps 16 bits of a column.
        self.unit.builder.location(1 + number, 1 + line % 0xffff, self.scope(self.numbered_scope))
    }

    fn location_at(&mut self, span: Span, scope: ScopeId) -> DiLocation<'ctx> {
        let file = self.unit.file(span.file);
        let (scope, position) =
            (self.scope_in(file, scope), self.unit.job.sources.byte_position(span));
        self.unit.builder.location(position.line, position.column, scope)
    }

    fn scope_in(&mut self, file: DiFile<'ctx>, scope: ScopeId) -> DiScope<'ctx> {
        let (scope, own_file) = self.scopes[scope];
        if file == own_file {
            return scope;
        }
        let describe = || self.unit.builder.scope_in_file(scope, file);
        *self.scopes_in_other_files.entry((scope, file)).or_insert_with(describe)
    }

    /// Says that the variable in `local`, if it holds one, is in `slot`.
    ///
    /// If the slot is only a copy, it is described as a value and not as a place. Debuggers then
    /// refuse to write it, where they would otherwise show a value that the program does not have.
    pub fn variable(
        &mut self,
        local: LocalId,
        slot: PointerValue<'ctx>,
        is_copy: bool,
        entry: BasicBlock<'ctx>,
    ) {
        let about = &self.body.locals[local];
        let number = (local.index() < self.function.signature.parameters.len())
            .then(|| local.index() as u32 + 1);
        let unnamed;
        let (name, span, scope) = match &about.variable {
            Some(variable) => (variable.name.as_str(), Some(variable.span), variable.scope),
            // A debugger that calls the runtime takes the argument's type from here.
            None if let Some(number) = number.filter(|_| self.function.span.is_none()) => {
                unnamed = if number == 1 { "value".to_owned() } else { format!("value{number}") };
                (unnamed.as_str(), None, ScopeId::FUNCTION)
            }
            None => return,
        };
        let Some(ty) = self.describe_type(about.ty) else { return };
        let mut at = self.unit.line(span);
        if self.unit.job.options.debug.number_operations {
            at.line = local.index() as u32 + 1;
        }
        let local =
            DiLocal { name, declared: at, ty, number, align: about.align, is_artificial: false };
        let described = self.unit.builder.variable(self.scope(scope), &local);
        let is_pointer_to_it = self.unit.job.module.types.is_variable(about.ty);
        let expression: &[_] = match (is_pointer_to_it, is_copy) {
            (true, _) => &[gimli::DW_OP_deref],
            (false, true) => &[gimli::DW_OP_deref, gimli::DW_OP_stack_value],
            (false, false) => &[],
        };
        let location = match span {
            Some(span) => self.location_at(span, scope),
            None => self.unit.builder.location(0, 0, self.scope(scope)),
        };
        self.unit.builder.record(Record::Declare, described, (slot, expression), location, entry);
        if let Some(summary) = self.summaries[scope] {
            let again = self.unit.builder.variable(summary, &local);
            let location = self.unit.builder.location(0, 0, summary);
            self.unit.builder.record(Record::Declare, again, (slot, expression), location, entry);
        }
        if !is_pointer_to_it {
            self.first_variable.get_or_insert((described, slot, location));
        }
    }

    /// Describes the locals that hold the lengths of the variables' arrays, which must come before
    /// their types. lldb finds such a length only by its name, so each has one: in C, clang's.
    pub fn lengths(&mut self, slots: &Table<LocalId, PointerValue<'ctx>>, entry: BasicBlock<'ctx>) {
        let types = &self.unit.job.module.types;
        let mut scopes = BTreeMap::new();
        let mut names = FxHashMap::default();
        for local in self.body.locals.values() {
            let Some(variable) = &local.variable else { continue };
            for (dimension, length @ (_, slot)) in types.lengths(local.ty).enumerate() {
                if self.unit.job.module.language == Language::Kaleidoscope {
                    names.insert(slot, super::length_name(&variable.name, dimension));
                }
                // Only the whole function is sure to hold all the variables that share a length.
                scopes
                    .entry(length)
                    .and_modify(|scope| *scope = ScopeId::FUNCTION)
                    .or_insert(variable.scope);
            }
        }
        for (number, ((function, length), scope)) in scopes.into_iter().enumerate() {
            let Some(ty) = self.describe_type(self.body.locals[length].ty) else { return };
            let declared = self.unit.line(None);
            let declare = |name: &str, number: Option<u32>| {
                let is_artificial = number.is_none();
                let local = DiLocal { name, declared, ty, number, align: None, is_artificial };
                let described = self.unit.builder.variable(self.scope(scope), &local);
                let location = self.unit.builder.location(0, 0, self.scope(scope));
                let slot = (slots[length], &[][..]);
                self.unit.builder.record(Record::Declare, described, slot, location, entry);
                described
            };
            // A call from the prompt must pass a length that is a parameter. But lldb takes no
            // parameter as an array's length, so that gets a variable too.
            let is_parameter = length.index() < self.function.signature.parameters.len();
            let described = match names.remove(&length) {
                Some(name) if is_parameter => {
                    declare(&name, Some(length.index() as u32 + 1));
                    declare(&format!("{name}_"), None)
                }
                Some(name) => declare(&name, None),
                None => declare(&format!("{}{number}", crate::ir::LENGTH_PREFIX), None),
            };
            self.unit.types.lengths.insert(Length::Local(function, length), described);
        }
    }

    /// Says again, as a value, where the first variable is. That changes no DWARF, but puts the
    /// function over the limit that `pipeline::llvm_options` sets for LiveDebugValues.
    pub fn skip_value_tracking(&self, entry: BasicBlock<'ctx>) {
        if let Some((variable, slot, location)) = self.first_variable {
            let contents = (slot, &[gimli::DW_OP_deref][..]);
            self.unit.builder.record(Record::Value, variable, contents, location, entry);
        }
    }

    /// Describes a `static` local as a variable of its own scope, which `pointer` points at.
    ///
    /// LLVM can put a global only in a whole function, where it would be visible too soon.
    pub fn static_in_its_scope(
        &mut self,
        (variable, scope): (&GlobalVariable, ScopeId),
        ty: TypeId,
        pointer: Option<PointerValue<'ctx>>,
        entry: BasicBlock<'ctx>,
    ) {
        let Some(ty) = self.describe_type(ty) else { return };
        let mut at = self.unit.line(Some(variable.span));
        if self.unit.job.options.debug.number_operations {
            at.line = 0;
        }
        let local = DiLocal {
            name: &variable.name,
            declared: at,
            ty,
            number: None,
            align: None,
            is_artificial: false,
        };
        let described = self.unit.builder.variable(self.scope(scope), &local);
        if let Some(pointer) = pointer {
            let location = self.location_at(variable.span, scope);
            let address = (pointer, &[gimli::DW_OP_deref][..]);
            self.unit.builder.record(Record::Declare, described, address, location, entry);
        }
    }

    /// A variable's type; `None` if variables are not described.
    fn describe_type(&mut self, ty: TypeId) -> Option<DiType<'ctx>> {
        self.unit.describes_variables().then(|| self.unit.describe_type(ty)).flatten()
    }

    pub fn label(&mut self, label: &Label, block: BasicBlock<'ctx>) {
        if self.unit.describes_variables() {
            // With a line, LLVM would mark the label as the block's statement, and it has no row.
            let location = self.unit.builder.location(0, 0, self.scope(label.scope));
            let at = self.unit.line(Some(label.span));
            self.unit.builder.label(self.scope(label.scope), (&label.name, at), location, block);
        }
    }
}
