//! Collects the errors that LLVM finds in a program. Left alone, it prints them and ends the process.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::sync::OnceLock;

use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMDiagnosticInfoRef};
use inkwell::llvm_sys::{LLVMDiagnosticSeverity, core, error_handling};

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

/// Has `handler` called in place of LLVM's own report of an error that it cannot go on from.
pub fn on_fatal_error(handler: fn(&str) -> !) {
    static HANDLER: OnceLock<fn(&str) -> !> = OnceLock::new();
    extern "C" fn pass_on(reason: *const c_char) {
        let reason = unsafe { CStr::from_ptr(reason) }.to_string_lossy();
        HANDLER.get().expect("it is set before LLVM is told")(&reason)
    }
    if HANDLER.set(handler).is_ok() {
        unsafe { error_handling::LLVMInstallFatalErrorHandler(Some(pass_on)) }
    }
}

/// The first error on this thread since the last call.
pub fn take_error() -> Option<String> {
    FIRST_ERROR.take()
}
