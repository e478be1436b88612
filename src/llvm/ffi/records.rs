//! Reads the records that say where a variable's value is, and overrules them.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::ptr::null_mut;

use inkwell::llvm_sys::prelude::{LLVMDbgRecordRef, LLVMMetadataRef};
use inkwell::llvm_sys::{LLVMDbgRecordKind, core, debuginfo};
use inkwell::module::Module;
use inkwell::values::{AsValueRef, InstructionValue};

use super::{LocationNode, VariableNode};

/// A `#dbg_value` or a `#dbg_assign`. It must not be kept while a pass runs.
#[derive(Clone, Copy)]
pub struct ValueRecord<'ctx> {
    raw: LLVMDbgRecordRef,
    before: InstructionValue<'ctx>,
}

/// One variable, in one inlined copy of its function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RecordedVariable<'ctx> {
    pub variable: VariableNode<'ctx>,
    pub inlined_at: Option<LocationNode<'ctx>>,
}

/// Equal expressions are one node, which lives as long as its context.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Expression<'ctx>(LLVMMetadataRef, PhantomData<&'ctx ()>);

/// The records just before `instruction`, last first.
fn records(instruction: InstructionValue) -> impl Iterator<Item = LLVMDbgRecordRef> {
    let some = |raw: LLVMDbgRecordRef| (!raw.is_null()).then_some(raw);
    let last = some(unsafe { core::LLVMGetLastDbgRecord(instruction.as_value_ref()) });
    std::iter::successors(last, move |&raw| some(unsafe { core::LLVMGetPreviousDbgRecord(raw) }))
}

/// The records of values just before `instruction`, last first.
pub fn value_records(instruction: InstructionValue) -> impl Iterator<Item = ValueRecord> {
    use LLVMDbgRecordKind::*;
    let has_value = |&raw: &LLVMDbgRecordRef| {
        let kind = unsafe { core::LLVMDbgRecordGetKind(raw) };
        matches!(kind, LLVMDbgRecordValue | LLVMDbgRecordAssign)
    };
    records(instruction).filter(has_value).map(move |raw| ValueRecord { raw, before: instruction })
}

/// The variables that get a value or a place just before `instruction`.
pub fn described_variables(
    instruction: InstructionValue,
) -> impl Iterator<Item = RecordedVariable> {
    use LLVMDbgRecordKind::*;
    let describes = |&raw: &LLVMDbgRecordRef| unsafe {
        match core::LLVMDbgRecordGetKind(raw) {
            LLVMDbgRecordLabel => false,
            LLVMDbgRecordValue => {
                let value = core::LLVMDbgVariableRecordGetValue(raw, 0);
                !value.is_null() && core::LLVMIsAUndefValue(value).is_null()
            }
            _ => true,
        }
    };
    records(instruction).filter(describes).map(move |raw| variable_of(raw, instruction))
}

fn variable_of(record: LLVMDbgRecordRef, before: InstructionValue) -> RecordedVariable {
    let neighbour = before.as_value_ref();
    let variable = unsafe { core::LLVMDbgVariableRecordGetVariable(record) };
    let location = unsafe { core::LLVMDbgRecordGetDebugLoc(record) };
    RecordedVariable {
        variable: VariableNode::from_raw(neighbour, variable),
        inlined_at: LocationNode::from_raw(neighbour, location).and_then(LocationNode::inlined_at),
    }
}

impl<'ctx> Expression<'ctx> {
    pub(super) fn from_raw(raw: LLVMMetadataRef) -> Self {
        Self(raw, PhantomData)
    }

    /// As in the text of a module: `!DIExpression(DW_OP_deref)`.
    pub fn text(self, module: &Module<'ctx>) -> String {
        unsafe {
            let value = core::LLVMMetadataAsValue(module.get_context().raw(), self.0);
            let raw = core::LLVMPrintValueToString(value);
            let text = CStr::from_ptr(raw).to_string_lossy().into_owned();
            core::LLVMDisposeMessage(raw);
            text
        }
    }
}

impl<'ctx> ValueRecord<'ctx> {
    pub fn variable(self) -> RecordedVariable<'ctx> {
        variable_of(self.raw, self.before)
    }

    pub fn expression(self) -> Expression<'ctx> {
        Expression(unsafe { core::LLVMDbgVariableRecordGetExpression(self.raw) }, PhantomData)
    }

    /// The instruction that the expression starts from, if it is one.
    pub fn source(self) -> Option<InstructionValue<'ctx>> {
        // LLVM's optimisers never leave a record with an empty list of operands.
        unsafe {
            let value = core::LLVMDbgVariableRecordGetValue(self.raw, 0);
            let is_instruction = !value.is_null() && !core::LLVMIsAInstruction(value).is_null();
            is_instruction.then(|| InstructionValue::new(value))
        }
    }

    /// Adds a record after all those of its instruction, which says that the value is not known.
    pub fn overrule(self, module: &Module<'ctx>) {
        unsafe {
            let builder = debuginfo::LLVMCreateDIBuilder(module.as_mut_ptr());
            let unknown =
                core::LLVMGetPoison(core::LLVMInt1TypeInContext(module.get_context().raw()));
            debuginfo::LLVMDIBuilderInsertDbgValueRecordBefore(
                builder,
                unknown,
                core::LLVMDbgVariableRecordGetVariable(self.raw),
                debuginfo::LLVMDIBuilderCreateExpression(builder, null_mut(), 0),
                core::LLVMDbgRecordGetDebugLoc(self.raw),
                self.before.as_value_ref(),
            );
            debuginfo::LLVMDisposeDIBuilder(builder);
        }
    }
}
