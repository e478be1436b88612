//! Describes one function: its subprogram, lexical blocks, variables and labels.

use inkwell::basic_block::BasicBlock;
use inkwell::values::{FunctionValue, PointerValue};
use rustc_hash::FxHashMap;

use super::CompileUnit;
use crate::ir::{Body, Function, Label, Linkage, LocalId, ScopeId};
use crate::llvm::ffi::{DiFile, DiFunction, DiLocation, DiScope};
use crate::llvm::locations::Location;
use crate::source::Span;
use crate::support::{Id, Table};

pub struct FunctionDebugInfo<'unit, 'a, 'ctx> {
    pub(super) unit: &'unit mut CompileUnit<'a, 'ctx>,
    function: &'a Function,
    body: &'a Body,
    /// Each scope, and the file that LLVM takes its lines to be in.
    scopes: Table<ScopeId, (DiScope<'ctx>, DiFile<'ctx>)>,
    scopes_in_other_files: FxHashMap<(DiScope<'ctx>, DiFile<'ctx>), DiScope<'ctx>>,
    /// Most instructions share the location of the one before.
    latest: Option<(Location, DiLocation<'ctx>)>,
}

impl<'unit, 'a, 'ctx> FunctionDebugInfo<'unit, 'a, 'ctx> {
    pub fn new(
        unit: &'unit mut CompileUnit<'a, 'ctx>,
        (function, body): (&'a Function, &'a Body),
        value: FunctionValue<'ctx>,
    ) -> Self {
        let about = DiFunction {
            name: &function.name,
            declared: unit.line(function.span),
            signature: unit.signature(&function.signature),
            is_local: function.linkage == Linkage::Internal,
            is_artificial: function.span.is_none(),
        };
        let subprogram = (unit.builder.subprogram(value, &about), about.declared.file);
        let mut scopes = Table::default();
        for scope in body.scopes.values() {
            scopes.push(match scope.parent.zip(scope.span) {
                Some((parent, span)) if unit.describes_variables() => {
                    let (at, column) =
                        (unit.line(Some(span)), unit.job.sources.position(span).column);
                    let (parent, _) = scopes[parent];
                    (unit.builder.lexical_block(parent, at, column), at.file)
                }
                _ => subprogram,
            });
        }
        Self {
            unit,
            function,
            body,
            scopes,
            scopes_in_other_files: FxHashMap::default(),
            latest: None,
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
            Location::NoLine(scope) => self.unit.builder.location(0, 0, self.scope(scope)),
            Location::At(span, scope) => self.location_at(span, scope),
            Location::Number(number, scope) => {
                self.unit.builder.location(number, 0, self.scope(scope))
            }
        };
        self.latest = Some((location, described));
        Some(described)
    }

    fn location_at(&mut self, span: Span, scope: ScopeId) -> DiLocation<'ctx> {
        let ((mut scope, scope_file), file) = (self.scopes[scope], self.unit.file(span.file));
        if file != scope_file {
            let describe = || self.unit.builder.scope_in_file(scope, file);
            scope = *self.scopes_in_other_files.entry((scope, file)).or_insert_with(describe);
        }
        let position = self.unit.job.sources.position(span);
        self.unit.builder.location(position.line, position.column, scope)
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
        let Some(variable) = about.variable.as_ref().filter(|_| self.unit.describes_variables())
        else {
            return;
        };
        let Some(ty) = self.unit.describe_type(about.ty) else { return };
        let number = (local.index() < self.function.signature.parameters.len())
            .then(|| local.index() as u32 + 1);
        let at = self.unit.line(Some(variable.span));
        let described = self.unit.builder.variable(
            self.scope(variable.scope),
            (&variable.name, number),
            at,
            ty,
        );
        let expression: &[_] =
            if is_copy { &[gimli::DW_OP_deref, gimli::DW_OP_stack_value] } else { &[] };
        let location = self.location_at(variable.span, variable.scope);
        self.unit.builder.declare(described, (slot, expression), location, entry);
    }

    pub fn label(&mut self, label: &Label, block: BasicBlock<'ctx>) {
        if self.unit.describes_variables() {
            let (at, location) =
                (self.unit.line(Some(label.span)), self.location_at(label.span, label.scope));
            self.unit.builder.label(self.scope(label.scope), (&label.name, at), location, block);
        }
    }
}
