//! Types, constants, symbols and instructions.

use std::ffi::CString;

use inkwell::basic_block::BasicBlock;
use inkwell::builder::{Builder, BuilderError};
use inkwell::context::Context;
use inkwell::llvm_sys::{LLVMAtomicOrdering, LLVMAtomicRMWBinOp, core};
use inkwell::module::Module;
use inkwell::types::{ArrayType, AsTypeRef, FloatType, IntType};
use inkwell::values::{
    AsValueRef, BasicValueEnum, FloatValue, FunctionValue, GlobalValue, InstructionValue, IntValue,
    PointerValue,
};

use crate::ir::{AtomicOp, Ordering};

/// `[length x i8]`. inkwell's array lengths have only 32 bits.
pub fn byte_array(context: &Context, length: u64) -> ArrayType<'_> {
    unsafe { ArrayType::new(core::LLVMArrayType2(context.i8_type().as_type_ref(), length)) }
}

/// The integer type of `size` bytes, from 1 to 16.
pub fn integer_type(context: &Context, size: u64) -> IntType<'_> {
    unsafe { IntType::new(core::LLVMIntTypeInContext(context.raw(), size as u32 * 8)) }
}

/// The float with the low bits of `bits`, a NaN's payload included.
pub fn float_from_bits(ty: FloatType, bits: u128) -> FloatValue {
    // No format is wider than these two words.
    let words = [bits as u64, (bits >> 64) as u64];
    unsafe { FloatValue::new(core::LLVMConstFPFromBits(ty.as_type_ref(), words.as_ptr())) }
}

/// The address `base + index * stride`. `is_within` promises that it stays in one object.
pub fn build_offset<'ctx>(
    builder: &Builder<'ctx>,
    base: PointerValue<'ctx>,
    index: IntValue<'ctx>,
    stride: u64,
    is_within: bool,
    name: &str,
) -> Result<PointerValue<'ctx>, BuilderError> {
    let byte = base.get_type().get_context().i8_type();
    // A single index is valid for any sized type.
    unsafe {
        let element = ArrayType::new(core::LLVMArrayType2(byte.as_type_ref(), stride));
        if is_within {
            builder.build_in_bounds_gep(element, base, &[index], name)
        } else {
            builder.build_gep(element, base, &[index], name)
        }
    }
}

/// Calls `assembly`, which has no operands, and goes on in `taken` unless it jumps to `label`.
pub fn build_assembly_branch<'ctx>(
    builder: &Builder<'ctx>,
    assembly: PointerValue<'ctx>,
    taken: BasicBlock<'ctx>,
    label: BasicBlock<'ctx>,
) {
    let ty = taken.get_context().void_type().fn_type(&[], false);
    let mut labels = [label.as_mut_ptr()];
    unsafe {
        core::LLVMBuildCallBr(
            builder.as_mut_ptr(),
            ty.as_type_ref(),
            assembly.as_value_ref(),
            taken.as_mut_ptr(),
            labels.as_mut_ptr(),
            labels.len() as u32,
            std::ptr::null_mut(),
            0,
            std::ptr::null_mut(),
            0,
            c"".as_ptr(),
        );
    }
}

/// The constant address `base + offset`.
pub fn constant_offset<'ctx>(
    context: &'ctx Context,
    base: PointerValue<'ctx>,
    offset: i64,
) -> PointerValue<'ctx> {
    // A single index is valid for any sized type.
    unsafe {
        base.const_gep(context.i8_type(), &[context.i64_type().const_int(offset as u64, true)])
    }
}

/// The address of a block of `function` other than its entry.
pub fn block_address<'ctx>(
    function: FunctionValue<'ctx>,
    block: BasicBlock<'ctx>,
) -> PointerValue<'ctx> {
    unsafe {
        PointerValue::new(core::LLVMBlockAddress(function.as_value_ref(), block.as_mut_ptr()))
    }
}

/// Adds `name` as a second symbol for `target`. Only what every global value has may be set on it:
/// linkage, visibility and the thread-local mode.
pub fn add_alias<'ctx>(
    module: &Module<'ctx>,
    target: GlobalValue<'ctx>,
    name: &str,
) -> GlobalValue<'ctx> {
    let name = CString::new(name).expect("no symbol holds a NUL");
    unsafe {
        let ty = core::LLVMGlobalGetValueType(target.as_value_ref());
        GlobalValue::new(core::LLVMAddAlias2(
            module.as_mut_ptr(),
            ty,
            0,
            target.as_value_ref(),
            name.as_ptr(),
        ))
    }
}

/// Removes the array of pointers called `name`, which nothing refers to, and gives its elements.
pub fn take_pointer_list<'ctx>(module: &Module<'ctx>, name: &str) -> Vec<PointerValue<'ctx>> {
    let Some(list) = module.get_global(name) else { return Vec::new() };
    unsafe {
        let array = core::LLVMGetInitializer(list.as_value_ref());
        let indices = 0..core::LLVMGetNumOperands(array) as u32;
        let elements =
            indices.map(|index| PointerValue::new(core::LLVMGetOperand(array, index))).collect();
        list.delete();
        elements
    }
}

fn ordering(ordering: Ordering) -> LLVMAtomicOrdering {
    use LLVMAtomicOrdering::*;
    match ordering {
        Ordering::Relaxed => LLVMAtomicOrderingMonotonic,
        Ordering::Acquire => LLVMAtomicOrderingAcquire,
        Ordering::Release => LLVMAtomicOrderingRelease,
        Ordering::AcquireRelease => LLVMAtomicOrderingAcquireRelease,
        Ordering::Sequential => LLVMAtomicOrderingSequentiallyConsistent,
    }
}

/// Makes a load or a store atomic.
pub fn set_ordering(access: InstructionValue, order: Ordering) {
    unsafe { core::LLVMSetOrdering(access.as_value_ref(), ordering(order)) }
}

/// Gives the old value. inkwell's own takes no pointer as the value.
pub fn build_atomic_update<'ctx>(
    builder: &Builder<'ctx>,
    operator: AtomicOp,
    address: PointerValue<'ctx>,
    value: BasicValueEnum<'ctx>,
    order: Ordering,
) -> BasicValueEnum<'ctx> {
    use LLVMAtomicRMWBinOp::*;
    let operator = match operator {
        AtomicOp::Exchange => LLVMAtomicRMWBinOpXchg,
        AtomicOp::Add => LLVMAtomicRMWBinOpAdd,
        AtomicOp::Subtract => LLVMAtomicRMWBinOpSub,
        AtomicOp::And => LLVMAtomicRMWBinOpAnd,
        AtomicOp::Or => LLVMAtomicRMWBinOpOr,
        AtomicOp::Xor => LLVMAtomicRMWBinOpXor,
        AtomicOp::Nand => LLVMAtomicRMWBinOpNand,
    };
    let address = address.as_value_ref();
    unsafe {
        BasicValueEnum::new(core::LLVMBuildAtomicRMW(
            builder.as_mut_ptr(),
            operator,
            address,
            value.as_value_ref(),
            ordering(order),
            0,
        ))
    }
}

/// Gives the old value and whether it was the expected one. inkwell's own refuses a failure that is
/// ordered more strongly than success, which C allows.
pub fn build_compare_exchange<'ctx>(
    builder: &Builder<'ctx>,
    address: PointerValue<'ctx>,
    [expected, desired]: [BasicValueEnum<'ctx>; 2],
    [success, failure]: [Ordering; 2],
) -> BasicValueEnum<'ctx> {
    unsafe {
        BasicValueEnum::new(core::LLVMBuildAtomicCmpXchg(
            builder.as_mut_ptr(),
            address.as_value_ref(),
            expected.as_value_ref(),
            desired.as_value_ref(),
            ordering(success),
            ordering(failure),
            0,
        ))
    }
}

pub fn build_fence(builder: &Builder, order: Ordering, is_for_signals: bool) {
    unsafe {
        core::LLVMBuildFence(
            builder.as_mut_ptr(),
            ordering(order),
            is_for_signals.into(),
            c"".as_ptr(),
        )
    };
}

/// Adds to the assembly that stands at the top of `module`.
pub fn append_assembly(module: &Module, text: &[u8]) {
    unsafe {
        core::LLVMAppendModuleInlineAsm(module.as_mut_ptr(), text.as_ptr().cast(), text.len())
    }
}
