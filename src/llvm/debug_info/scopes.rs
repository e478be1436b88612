//! Describes one function: its subprogram, lexical blocks, variables and labels.

use inkwell::basic_block::BasicBlock;
use inkwell::values::{FunctionValue, GlobalValue, PointerValue};
use rustc_hash::FxHashMap;

use super::CompileUnit;
use crate::backend::describe::variables::{self, LengthVariable, Variable};
use crate::backend::describe::{LexicalBlocks, Name};
use crate::backend::locations::Location;
use crate::ir::{
    Body, Function, FunctionId, Global, GlobalVariable, Label, LocalId, Origin, ScopeId, TypeId,
};
use crate::llvm::ffi::{DiFile, DiLocation, DiScope, DiVariable, FromSlot, Record};
use crate::source::Span;
use crate::support::{Id, Table};

pub struct FunctionDebugInfo<'unit, 'a, 'ctx> {
    unit: &'unit mut CompileUnit<'a, 'ctx>,
    function: &'a Function,
    body: &'a Body,
    /// Each scope, and the file that LLVM takes its lines to be in.
    scopes: Table<ScopeId, (DiScope<'ctx>, DiFile<'ctx>)>,
    /// For each scope, the block that declares its variables again.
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
        let about = unit.subprogram(function);
        let subprogram = (unit.writer.subprogram(value, &about), about.name.at.file);
        let blocks = LexicalBlocks::new(unit.job, id, body);
        let mut described = Table::from_iter([subprogram]);
        for opening in blocks.openings.values().flatten() {
            let at = unit.line(Some(opening.span));
            let column = unit.job.sources.byte_position(opening.span).column;
            let (parent, _) = described[opening.parent];
            described.push((unit.writer.lexical_block(parent, &at, column), at.file));
        }
        let scopes = blocks.of_scope.map(|&block| described[block]);
        let summaries = blocks.summaries.map(|block| block.map(|block| described[block].0));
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

    fn scope(&self, scope: ScopeId) -> DiScope<'ctx> {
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
                self.unit.writer.location(0, 0, scope)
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
        self.unit.writer.location(1 + number, 1 + line % 0xffff, self.scope(self.numbered_scope))
    }

    fn location_at(&mut self, span: Span, scope: ScopeId) -> DiLocation<'ctx> {
        let file = self.unit.file(span.file);
        let scope = self.scope_in(file, scope);
        let position = self.unit.job.sources.byte_position(span);
        self.unit.writer.location(position.line, position.column, scope)
    }

    fn scope_in(&mut self, file: DiFile<'ctx>, scope: ScopeId) -> DiScope<'ctx> {
        let (scope, own_file) = self.scopes[scope];
        if file == own_file {
            return scope;
        }
        let describe = || self.unit.writer.scope_in_file(scope, file);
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
        let Some(about) = Variable::of_local(self.function, self.body, local) else { return };
        let Variable { span, scope, .. } = about;
        let number = local.index() as u32 + 1;
        let Some(mut local) = self.unit.local(&about) else { return };
        if self.unit.job.options.debug.number_operations {
            local.name.at.line = number;
        }
        let described = self.unit.writer.variable(self.scope(scope), &local);
        let is_pointer_to_it = self.unit.job.module.types.is_variable(about.ty);
        let expression: &[_] = match (is_pointer_to_it, is_copy) {
            (true, _) => &[gimli::DW_OP_deref],
            (false, true) => &[gimli::DW_OP_deref, gimli::DW_OP_stack_value],
            (false, false) => &[],
        };
        let location = match span {
            Some(span) => self.location_at(span, scope),
            None => self.unit.writer.location(0, 0, self.scope(scope)),
        };
        let address = FromSlot { slot, expression };
        self.unit.writer.record(Record::Declare, described, address, location, entry);
        if let Some(summary) = self.summaries[scope] {
            let again = self.unit.writer.variable(summary, &local);
            let location = self.unit.writer.location(0, 0, summary);
            self.unit.writer.record(Record::Declare, again, address, location, entry);
        }
        if !is_pointer_to_it {
            self.first_variable.get_or_insert((described, slot, location));
        }
    }

    /// Describes the locals that hold the lengths of the variables' arrays.
    pub fn lengths(&mut self, slots: &Table<LocalId, PointerValue<'ctx>>, entry: BasicBlock<'ctx>) {
        let lengths = variables::lengths(self.unit.job.module, self.function, self.body);
        for LengthVariable { variable, local, length } in lengths {
            let Some(about) = self.unit.local(&variable) else { return };
            let scope = self.scope(variable.scope);
            let described = self.unit.writer.variable(scope, &about);
            let location = self.unit.writer.location(0, 0, scope);
            let slot = FromSlot { slot: slots[local], expression: &[] };
            self.unit.writer.record(Record::Declare, described, slot, location, entry);
            if let Some(length) = length {
                self.unit.note_length(length, described);
            }
        }
    }

    /// Describes the types that the function mentions. It must come before its variables.
    pub fn types(&mut self, function: FunctionId) {
        self.unit.enter_function(function, self.scope(ScopeId::FUNCTION));
    }

    /// Describes a `static` local that is visible in the whole function.
    pub fn static_local(&mut self, global: &Global, value: GlobalValue<'ctx>) {
        self.unit.global(Some(self.scope(ScopeId::FUNCTION)), global, value);
    }

    /// Says again, as a value, where the first variable is. That changes no DWARF, but puts the
    /// function over the limit that `pipeline::llvm_options` sets for LiveDebugValues.
    pub fn skip_value_tracking(&self, entry: BasicBlock<'ctx>) {
        if let Some((variable, slot, location)) = self.first_variable {
            let contents = FromSlot { slot, expression: &[gimli::DW_OP_deref] };
            self.unit.writer.record(Record::Value, variable, contents, location, entry);
        }
    }

    /// Describes a `static` local as a variable of its own scope, which `pointer` points at.
    ///
    /// LLVM can put a global only in a whole function, where it would be visible too soon.
    pub fn static_in_its_scope(
        &mut self,
        variable: &GlobalVariable,
        scope: ScopeId,
        ty: TypeId,
        pointer: Option<PointerValue<'ctx>>,
        entry: BasicBlock<'ctx>,
    ) {
        let about = Variable::of_static(variable, scope, ty);
        let Some(mut local) = self.unit.local(&about) else { return };
        if self.unit.job.options.debug.number_operations {
            local.name.at.line = 0;
        }
        let described = self.unit.writer.variable(self.scope(scope), &local);
        if let Some(pointer) = pointer {
            let location = self.location_at(variable.span, scope);
            let address = FromSlot { slot: pointer, expression: &[gimli::DW_OP_deref] };
            self.unit.writer.record(Record::Declare, described, address, location, entry);
        }
    }

    pub fn label(&mut self, label: &Label, block: BasicBlock<'ctx>) {
        if self.unit.describes_variables() {
            // With a line, LLVM would mark the label as the block's statement, and it has no row.
            let location = self.unit.writer.location(0, 0, self.scope(label.scope));
            let at = self.unit.line(Some(label.span));
            self.unit.writer.label(
                self.scope(label.scope),
                Name { name: &label.name, at },
                location,
                block,
            );
        }
    }
}
