//! Runs passes under the eye of a [`Listener`], by way of the C++ in `watch/`.
//!
//! The structs here have the layout of those there. What they point at lasts for one call.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;

use inkwell::llvm_sys::error::{self, LLVMErrorRef};
use inkwell::llvm_sys::prelude::{LLVMMemoryBufferRef, LLVMModuleRef};
use inkwell::llvm_sys::target_machine::LLVMTargetMachineRef;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use inkwell::targets::TargetMachine;

#[repr(C)]
pub struct Slice<'a, T> {
    start: *const T,
    length: usize,
    lifetime: PhantomData<&'a T>,
}

impl<T> std::ops::Deref for Slice<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // An empty list of C++ may start at null, which a slice may not.
        if self.length == 0 {
            return &[];
        }
        unsafe { std::slice::from_raw_parts(self.start, self.length) }
    }
}

impl Slice<'_, u8> {
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self)
    }
}

/// A function as a pass has left it.
#[repr(C)]
pub struct Sighting<'a> {
    /// Empty before the first.
    pub pass: Slice<'a, u8>,
    pub file: Slice<'a, u8>,
    pub function: Slice<'a, u8>,
    /// Those that have an instruction, or an inlined call with one. They are sorted.
    pub lines: Slice<'a, u32>,
    /// Those of the instructions whose locations the pass took away.
    pub moved: Slice<'a, u32>,
    /// Those of the `select`s that the pass made.
    pub selects: Slice<'a, u32>,
    pub merges: Slice<'a, Merge>,
    pub variables: Slice<'a, Records<'a>>,
    /// How many instructions have no line.
    pub unlocated: u32,
    pub is_machine_code: bool,
}

/// The pass replaced an instruction of one line by one of another.
#[repr(C)]
pub struct Merge {
    pub from: u32,
    pub into: u32,
}

/// The debug records of one variable, in all of its inlined copies.
#[repr(C)]
pub struct Records<'a> {
    /// The one that declares it.
    pub function: Slice<'a, u8>,
    pub line: u32,
    /// How many give it a value.
    pub values: u32,
    /// How many say that it has none.
    pub gaps: u32,
}

#[repr(C)]
pub struct RawRemark<'a> {
    /// As `-Rpass` names it: `inline`.
    pub pass: Slice<'a, u8>,
    /// Which of that pass's remarks it is.
    pub name: Slice<'a, u8>,
    pub file: Slice<'a, u8>,
    pub function: Slice<'a, u8>,
    pub message: Slice<'a, u8>,
    /// For a remark about a loop, the line of its test. 0 if there is none.
    pub line: u32,
    pub is_success: bool,
}

pub trait Listener {
    fn sighting(&mut self, sighting: &Sighting);
    fn remark(&mut self, remark: &RawRemark);
    fn wants_remarks(&self, pass: &[u8]) -> bool;
}

#[repr(C)]
struct RawListener<'a> {
    state: *mut c_void,
    sighting: extern "C" fn(*mut c_void, &Sighting),
    remark: extern "C" fn(*mut c_void, &RawRemark),
    wants_remarks: extern "C" fn(*mut c_void, Slice<u8>) -> bool,
    lifetime: PhantomData<&'a mut ()>,
}

impl<'a> RawListener<'a> {
    /// `listener` stays borrowed, and C++ makes one call at a time.
    fn new<L: Listener>(listener: &'a mut L) -> Self {
        extern "C" fn sighting<L: Listener>(state: *mut c_void, sighting: &Sighting) {
            unsafe { &mut *state.cast::<L>() }.sighting(sighting);
        }
        extern "C" fn remark<L: Listener>(state: *mut c_void, remark: &RawRemark) {
            unsafe { &mut *state.cast::<L>() }.remark(remark);
        }
        extern "C" fn wants_remarks<L: Listener>(state: *mut c_void, pass: Slice<u8>) -> bool {
            unsafe { &*state.cast::<L>() }.wants_remarks(&pass)
        }
        Self {
            state: std::ptr::from_mut(listener).cast(),
            sighting: sighting::<L>,
            remark: remark::<L>,
            wants_remarks: wants_remarks::<L>,
            lifetime: PhantomData,
        }
    }
}

unsafe extern "C" {
    fn kaleidoc_reset_options();
    fn kaleidoc_watch_passes(
        module: LLVMModuleRef,
        machine: LLVMTargetMachineRef,
        pipeline: *const c_char,
        grows_loops: bool,
        listener: &RawListener,
    ) -> LLVMErrorRef;
    fn kaleidoc_watch_module(module: LLVMModuleRef, pass: *const c_char, listener: &RawListener);
    fn kaleidoc_watch_code_generation(
        module: LLVMModuleRef,
        machine: LLVMTargetMachineRef,
        listener: &RawListener,
    ) -> LLVMMemoryBufferRef;
}

#[derive(Debug, thiserror::Error)]
pub enum WatchError {
    #[error("{0}")]
    Pipeline(String),
    #[error("the target has no assembly")]
    NoAssembly,
}

/// Undoes every [`super::set_llvm_options`].
pub fn reset_llvm_options() {
    unsafe { kaleidoc_reset_options() }
}

/// Like [`Module::run_passes`]. An instruction whose location a pass takes away gets it back, with
/// column 1. `grows_loops` turns on unrolling and both vectorisers.
pub fn watch_passes(
    module: &Module,
    machine: &TargetMachine,
    pipeline: &CStr,
    grows_loops: bool,
    listener: &mut impl Listener,
) -> Result<(), WatchError> {
    let listener = RawListener::new(listener);
    unsafe {
        let failure = kaleidoc_watch_passes(
            module.as_mut_ptr(),
            machine.as_mut_ptr(),
            pipeline.as_ptr(),
            grows_loops,
            &listener,
        );
        if failure.is_null() {
            return Ok(());
        }
        let message = error::LLVMGetErrorMessage(failure);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        error::LLVMDisposeErrorMessage(message);
        Err(WatchError::Pipeline(text))
    }
}

/// Shows `listener` each function of `module`, as the work of `pass`.
pub fn watch_module(module: &Module, pass: &CStr, listener: &mut impl Listener) {
    let listener = RawListener::new(listener);
    unsafe { kaleidoc_watch_module(module.as_mut_ptr(), pass.as_ptr(), &listener) }
}

/// Writes `module` as assembly.
pub fn watch_code_generation(
    module: &Module,
    machine: &TargetMachine,
    listener: &mut impl Listener,
) -> Result<MemoryBuffer<'static>, WatchError> {
    let listener = RawListener::new(listener);
    unsafe {
        let text =
            kaleidoc_watch_code_generation(module.as_mut_ptr(), machine.as_mut_ptr(), &listener);
        if text.is_null() { Err(WatchError::NoAssembly) } else { Ok(MemoryBuffer::new(text)) }
    }
}
