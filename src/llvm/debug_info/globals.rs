//! Describes global variables and `static` locals.

use inkwell::values::GlobalValue;

use super::{CompileUnit, FunctionDebugInfo};
use crate::ir::{Global, Linkage, ScopeId};
use crate::llvm::ffi::{DiName, DiScope};

impl<'ctx> CompileUnit<'_, 'ctx> {
    /// Describes a variable at file scope.
    pub fn global(&mut self, global: &Global, value: GlobalValue<'ctx>) {
        self.global_in(None, global, value);
    }

    fn global_in(
        &mut self,
        scope: Option<DiScope<'ctx>>,
        global: &Global,
        value: GlobalValue<'ctx>,
    ) {
        if let Some(variable) = global.variable.as_ref().filter(|_| self.describes_variables()) {
            let name = DiName { name: &variable.name, at: self.line(Some(variable.span)) };
            let ty = self.describe_type(global.ty);
            let is_local = global.linkage == Linkage::Internal;
            self.builder.global(value, name, ty, scope, is_local, global.placement.align);
        }
    }
}

impl<'ctx> FunctionDebugInfo<'_, '_, 'ctx> {
    /// Describes a `static` local of this function. It is called while the entry block is built.
    pub fn static_local(&mut self, global: &Global, value: GlobalValue<'ctx>) {
        // LLVM cannot place a global in a lexical block.
        let scope = self.scope(ScopeId::FUNCTION);
        self.unit.global_in(Some(scope), global, value);
    }
}
