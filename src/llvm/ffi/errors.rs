//! Collects the errors that LLVM finds in a program. Left alone, it prints them and ends the process.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};

use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMDiagnosticInfoRef};
use inkwell::llvm_sys::{LLVMDiagnosticSeverity, core};

thread_local! {
    /// A context is used only on the thread that made it.
    static FIRST_ERROR: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// From now on, the first error in `context` is kept for [`take_error`].
pub(in crate::llvm) fn collect_errors(context: LLVMContextRef) {
    extern "C" fn remember(diagnostic: LLVMDiagnosticInfoRef, _: *mut c_void) {
        unsafe {
            if core::LLVMGetDiagInfoSeverity(diagnostic) != LLVMDiagnosticSeverity::LLVMDSError {
                return;
            }
            let message = core::LLVMGetDiagInfoDescription(diagnostic);
            let text = CStr::from_ptr(message).to_string_lossy().into_owned();
            core::LLVMDisposeMessage(message);
            FIRST_ERROR.with_borrow_mut(|first| _ = first.get_or_insert(text));
        }
    }
    unsafe { core::LLVMContextSetDiagnosticHandler(context, Some(remember), std::ptr::null_mut()) }
}

/// The first error on this thread since the last call.
pub fn take_error() -> Option<String> {
    FIRST_ERROR.take()
}
