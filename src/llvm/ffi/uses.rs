//! Follows the uses of a global's address. inkwell cannot look into a constant expression.

use std::ops::Range;

use inkwell::llvm_sys::prelude::LLVMValueRef;
use inkwell::llvm_sys::{LLVMOpcode, core, target};
use inkwell::values::{AsValueRef, GlobalValue};

/// The ranges of bytes in which a defined global can ever hold anything but zeros.
pub fn bytes_that_may_be_set(global: GlobalValue) -> Vec<Range<u64>> {
    let global = global.as_value_ref();
    unsafe {
        let layout = target::LLVMGetModuleDataLayout(core::LLVMGetGlobalParent(global));
        let whole = 0..target::LLVMABISizeOfType(layout, core::LLVMGlobalGetValueType(global));
        let initial = core::LLVMGetInitializer(global);
        let starts_as_zeros = !initial.is_null() && core::LLVMIsNull(initial) != 0;
        let stores = starts_as_zeros.then(|| stores_through(global, layout)).flatten();
        stores.unwrap_or_else(|| std::iter::once(whole).collect())
    }
}

/// `None` if the address is used for more than loads and stores at constant offsets.
unsafe fn stores_through(
    global: LLVMValueRef,
    layout: target::LLVMTargetDataRef,
) -> Option<Vec<Range<u64>>> {
    let mut stores = Vec::new();
    let mut pending = vec![(global, 0_u64)];
    while let Some((address, offset)) = pending.pop() {
        for user in unsafe { users(address) } {
            let operand = |index| unsafe { core::LLVMGetOperand(user, index) };
            match unsafe { opcode(user) }? {
                LLVMOpcode::LLVMLoad => {}
                LLVMOpcode::LLVMStore if operand(0) != address => {
                    let size = unsafe {
                        target::LLVMStoreSizeOfType(layout, core::LLVMTypeOf(operand(0)))
                    };
                    stores.push(offset..offset.checked_add(size)?);
                }
                LLVMOpcode::LLVMGetElementPtr => {
                    let distance = unsafe { constant_distance(user, layout) }?;
                    pending.push((user, offset.wrapping_add(distance)));
                }
                _ => return None,
            }
        }
    }
    Some(stores)
}

unsafe fn users(value: LLVMValueRef) -> impl Iterator<Item = LLVMValueRef> {
    let first = unsafe { core::LLVMGetFirstUse(value) };
    std::iter::successors((!first.is_null()).then_some(first), |&edge| {
        Some(unsafe { core::LLVMGetNextUse(edge) }).filter(|next| !next.is_null())
    })
    .map(|edge| unsafe { core::LLVMGetUser(edge) })
}

/// That of an instruction or a constant expression.
unsafe fn opcode(value: LLVMValueRef) -> Option<LLVMOpcode> {
    unsafe {
        if !core::LLVMIsAInstruction(value).is_null() {
            return Some(core::LLVMGetInstructionOpcode(value));
        }
        (!core::LLVMIsAConstantExpr(value).is_null()).then(|| core::LLVMGetConstOpcode(value))
    }
}

/// How many bytes a `getelementptr` adds, if it has one index and that is a constant.
unsafe fn constant_distance(step: LLVMValueRef, layout: target::LLVMTargetDataRef) -> Option<u64> {
    unsafe {
        let index = (core::LLVMGetNumOperands(step) == 2).then(|| core::LLVMGetOperand(step, 1))?;
        if core::LLVMIsAConstantInt(index).is_null() {
            return None;
        }
        let stride = target::LLVMABISizeOfType(layout, core::LLVMGetGEPSourceElementType(step));
        Some(stride.wrapping_mul(core::LLVMConstIntGetSExtValue(index) as u64))
    }
}
