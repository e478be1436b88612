//! Safe wrappers over LLVM's C API, for what inkwell lacks or gets wrong. All of the crate's
//! `unsafe` is here, but for the JIT's calls of the three functions that run the user's code.
//!
//! Unless a comment says more, a call is sound because its handles come from inkwell values that
//! are alive for the call, and each string or slice is passed with its own length.

#![allow(unsafe_code)]

mod code;
mod debug;
mod debug_macros;
mod debug_types;
mod errors;
mod nodes;
pub mod orc;
mod records;
mod uses;
mod watch;

use std::ffi::CStr;

use inkwell::context::Context;
use inkwell::llvm_sys::{core, support, target_machine};
use inkwell::targets::TargetMachine;

pub use code::*;
pub use debug::*;
pub use errors::*;
pub use nodes::*;
pub use records::*;
pub use uses::*;
pub use watch::*;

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

/// Keeps `machine` from using GlobalISel.
pub fn disable_global_selector(machine: &TargetMachine) {
    unsafe { target_machine::LLVMSetTargetMachineGlobalISel(machine.as_mut_ptr(), 0) }
}

/// Stops LLVM keeping the names of values and blocks.
pub fn discard_value_names(context: &Context) {
    unsafe { core::LLVMContextSetDiscardValueNames(context.raw(), 1) }
}
