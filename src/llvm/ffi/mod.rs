//! Safe wrappers over LLVM's C API, for what inkwell lacks or gets wrong. All of the crate's
//! `unsafe` is in this module.
//!
//! Unless a comment says more, a call is sound because its handles come from inkwell values that
//! are alive for the call, and each string or slice is passed with its own length.

#![allow(unsafe_code)]

mod debug;
mod debug_types;
pub mod orc;

use std::ffi::CStr;

use inkwell::builder::{Builder, BuilderError};
use inkwell::context::Context;
use inkwell::llvm_sys::{core, support};
use inkwell::types::{ArrayType, AsTypeRef};
use inkwell::values::{IntValue, PointerValue};

pub use debug::*;
pub use debug_types::*;

/// Sets options as on `llc`'s command line. LLVM ignores those it does not know, so each needs a
/// test or a benchmark of its effect.
pub fn set_llvm_options(options: &[&CStr]) {
    let arguments: Vec<_> =
        [c"kaleidoc"].iter().chain(options).map(|option| option.as_ptr()).collect();
    unsafe {
        support::LLVMParseCommandLineOptions(
            arguments.len() as i32,
            arguments.as_ptr(),
            c"".as_ptr(),
        )
    }
}

/// Stops LLVM keeping the names of values and blocks.
pub fn discard_value_names(context: &Context) {
    unsafe { core::LLVMContextSetDiscardValueNames(context.raw(), 1) }
}

/// `[length x i8]`. inkwell's array lengths have only 32 bits.
pub fn byte_array(context: &Context, length: u64) -> ArrayType<'_> {
    unsafe { ArrayType::new(core::LLVMArrayType2(context.i8_type().as_type_ref(), length)) }
}

/// The address `base + index * stride`, within one object.
pub fn build_offset<'ctx>(
    (context, builder): (&'ctx Context, &Builder<'ctx>),
    base: PointerValue<'ctx>,
    (index, stride): (IntValue<'ctx>, u64),
    name: &str,
) -> Result<PointerValue<'ctx>, BuilderError> {
    // A single index is valid for any sized type.
    unsafe { builder.build_in_bounds_gep(byte_array(context, stride), base, &[index], name) }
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
