//! Describes global variables and `static` locals.

use inkwell::values::GlobalValue;

use super::{CompileUnit, FunctionDebugInfo};
use crate::ir::{Global, Length, Linkage, Scalar, ScopeId, Signature};
use crate::llvm::ffi::{DiGlobal, DiName, DiScope};

impl<'ctx> CompileUnit<'_, 'ctx> {
    /// Describes a variable at file scope.
    pub fn global(&mut self, global: &Global, value: GlobalValue<'ctx>) {
        self.global_in(None, global, value);
    }

    /// Describes one of a `table` of pointers to functions, which is declared nowhere in the source.
    pub fn function_pointer(
        &mut self,
        name: &str,
        signature: &Signature,
        table: GlobalValue<'ctx>,
        index: usize,
    ) {
        let signature = self.signature(signature);
        let about = DiGlobal {
            name: DiName { name, at: self.line(None) },
            ty: Some(self.builder.pointer_type(Some(self.builder.function_type(signature)))),
            scope: None,
            is_local: true,
            align: None,
            path: &[gimli::DW_OP_plus_uconst.0.into(), index as u64 * Scalar::Pointer.size()],
        };
        self.builder.global(table, about);
    }

    fn global_in(
        &mut self,
        scope: Option<DiScope<'ctx>>,
        global: &Global,
        value: GlobalValue<'ctx>,
    ) {
        let Some(variable) = global.variable.as_ref().filter(|_| self.describes_variables()) else {
            return;
        };
        self.global_lengths(global, &variable.name, value);
        let is_pointer_to_it = self.job.module.types.is_variable(global.ty);
        let about = DiGlobal {
            name: DiName { name: &variable.name, at: self.line(Some(variable.span)) },
            ty: self.describe_type(global.ty),
            scope,
            is_local: global.linkage == Linkage::Internal,
            align: global.placement.align,
            path: if is_pointer_to_it { &[gimli::DW_OP_deref.0 as u64] } else { &[] },
        };
        self.builder.global(value, about);
    }

    /// Describes the lengths of the array `name`, which must come before its type.
    fn global_lengths(&mut self, global: &Global, name: &str, value: GlobalValue<'ctx>) {
        for (dimension, length) in self.job.module.types.all_lengths(global.ty).enumerate() {
            let Length::Global { word, .. } = length else { continue };
            let offset = u64::from(word) * Scalar::I64.size();
            let about = DiGlobal {
                name: DiName { name: &super::length_name(name, dimension), at: self.line(None) },
                ty: Some(self.builder.base_type("int", Scalar::I64.size(), gimli::DW_ATE_signed)),
                scope: None,
                is_local: false,
                align: None,
                path: &[gimli::DW_OP_plus_uconst.0.into(), offset],
            };
            self.types.lengths.insert(length, self.builder.global(value, about));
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
