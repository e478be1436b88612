//! ORC's LLJIT, used as a linker into this process, and the means to call what it has linked.

mod guard;
mod library;
mod stack;

use std::ffi::{CStr, CString, c_void};
use std::ptr::null_mut;
use std::sync::{Mutex, mpsc};

use inkwell::llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use inkwell::llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use inkwell::llvm_sys::orc2::lljit::*;
use inkwell::llvm_sys::orc2::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use guard::{Call, Ending, Recovery, Runner, take_interrupt};
pub use library::{LoaderError, SharedLibrary, SystemLibraries};

/// ORC's own words.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct OrcError(String);

impl OrcError {
    /// Whether a relocation could not reach its symbol.
    pub fn is_out_of_range(&self) -> bool {
        self.0.contains("out of range")
    }
}

/// What went wrong while linking. A failed lookup says only that it failed.
static LINK_ERRORS: Mutex<Vec<OrcError>> = Mutex::new(Vec::new());

/// One namespace of linked objects. It is never freed: the program's `atexit` handlers run after
/// ours have returned, and a debugger loses its breakpoints when code goes.
pub struct Orc {
    jit: LLVMOrcLLJITRef,
    session: LLVMOrcExecutionSessionRef,
    dylib: LLVMOrcJITDylibRef,
}

type Addresses = FxHashMap<LLVMOrcSymbolStringPoolEntryRef, usize>;

impl Orc {
    /// The host's back end must have been initialised.
    pub fn new() -> Result<Self, OrcError> {
        extern "C" fn remember(_: *mut c_void, error: LLVMErrorRef) {
            LINK_ERRORS.lock().expect("no holder panics").extend(check(error).err());
        }
        let mut jit = null_mut();
        unsafe {
            check(LLVMOrcCreateLLJIT(&mut jit, null_mut()))?;
            check(LLVMOrcLLJITEnableDebugSupport(jit))?;
            let session = LLVMOrcLLJITGetExecutionSession(jit);
            LLVMOrcExecutionSessionSetErrorReporter(session, remember, null_mut());
            // LLJIT's main library would see all of kaleidoc's own symbols. A bare one sees none.
            let dylib = LLVMOrcExecutionSessionCreateBareJITDylib(session, c"program".as_ptr());
            Ok(Self { jit, session, dylib })
        }
    }

    /// Gives names to addresses outside the linked objects.
    pub fn define(&self, symbols: &[(String, usize)]) -> Result<(), OrcError> {
        if symbols.is_empty() {
            return Ok(());
        }
        let pair = |(name, address): &(String, usize)| {
            let exported = LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsExported as u8;
            let flags = LLVMJITSymbolFlags { GenericFlags: exported, TargetFlags: 0 };
            let symbol = LLVMJITEvaluatedSymbol { Address: *address as u64, Flags: flags };
            LLVMOrcCSymbolMapPair { Name: self.intern(name), Sym: symbol }
        };
        let mut pairs: Vec<_> = symbols.iter().map(pair).collect();
        unsafe {
            let unit = LLVMOrcAbsoluteSymbols(pairs.as_mut_ptr(), pairs.len());
            check(LLVMOrcJITDylibDefine(self.dylib, unit))
        }
    }

    /// Adds an ELF object. It is linked when one of its symbols is first looked up.
    pub fn add_object(&self, name: &str, bytes: &[u8]) -> Result<(), OrcError> {
        let name = c_string(name);
        unsafe {
            let start = bytes.as_ptr().cast();
            let copy = LLVMCreateMemoryBufferWithMemoryRangeCopy(start, bytes.len(), name.as_ptr());
            check(LLVMOrcLLJITAddObjectFile(self.jit, self.dylib, copy))
        }
    }

    /// The address of each symbol, hidden or not.
    pub fn look_up<'a>(
        &self,
        names: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<usize>, OrcError> {
        type Sender = mpsc::Sender<Result<Addresses, OrcError>>;
        extern "C" fn deliver(
            error: LLVMErrorRef,
            pairs: LLVMOrcCSymbolMapPairs,
            count: usize,
            sender: *mut c_void,
        ) {
            // ORC calls this once, with the box made below and, on success, `count` pairs.
            let sender = unsafe { Box::from_raw(sender.cast::<Sender>()) };
            let pairs = (0..count).map(|index| unsafe { &*pairs.add(index) });
            let addresses = pairs.map(|pair| (pair.Name, pair.Sym.Address as usize));
            let _ = sender.send(check(error).map(|()| addresses.collect()));
        }
        let element = |name| LLVMOrcCLookupSetElement {
            Name: self.intern(name),
            LookupFlags: LLVMOrcSymbolLookupFlags::LLVMOrcSymbolLookupFlagsRequiredSymbol,
        };
        let asked: Vec<_> = names.map(element).collect();
        // ORC must not be asked for a name twice.
        let mut seen = FxHashSet::default();
        let distinct = asked.iter().filter(|element| seen.insert(element.Name));
        let mut wanted: Vec<_> =
            distinct.map(|element| LLVMOrcCLookupSetElement { ..*element }).collect();
        let mut order = LLVMOrcCJITDylibSearchOrderElement {
            JD: self.dylib,
            JDLookupFlags: LLVMOrcJITDylibLookupFlags::LLVMOrcJITDylibLookupFlagsMatchAllSymbols,
        };
        let (sender, receiver): (Sender, _) = mpsc::channel();
        unsafe {
            LLVMOrcExecutionSessionLookup(
                self.session,
                LLVMOrcLookupKind::LLVMOrcLookupKindStatic,
                &mut order,
                1,
                wanted.as_mut_ptr(),
                wanted.len(),
                deliver,
                Box::into_raw(Box::new(sender)).cast(),
            );
        }
        let found = receiver.recv().expect("ORC answers every lookup");
        let causes = std::mem::take(&mut *LINK_ERRORS.lock().expect("no holder panics"));
        let found = found.map_err(|error| causes.into_iter().next().unwrap_or(error))?;
        Ok(asked.iter().map(|element| found[&element.Name]).collect())
    }

    fn intern(&self, name: &str) -> LLVMOrcSymbolStringPoolEntryRef {
        unsafe { LLVMOrcExecutionSessionIntern(self.session, c_string(name).as_ptr()) }
    }
}

fn c_string(name: &str) -> CString {
    CString::new(name).expect("neither a symbol nor a path holds a NUL")
}

/// Consumes an error.
fn check(error: LLVMErrorRef) -> Result<(), OrcError> {
    if error.is_null() {
        return Ok(());
    }
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(OrcError(text))
    }
}
