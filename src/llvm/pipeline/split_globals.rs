//! From `-O1` up, makes a `static` aggregate unavailable if it has lost a part that the program sets.
//!
//! ```c
//! static int counts[2];
//! counts[0] = 7;
//! return counts[1]++;
//! ```
//!
//! LLVM makes each part a global of its own, and drops the one that nothing reads. lldb would show
//! zeros there.

use std::ops::Range;

use inkwell::module::{Linkage, Module};
use inkwell::values::GlobalValue;
use rustc_hash::FxHashMap;

use crate::llvm::ffi::{self, VariableNode};

pub struct SplitGlobals<'ctx> {
    /// For each variable that LLVM may split, the bytes that can be other than zero.
    set: FxHashMap<VariableNode<'ctx>, Vec<Range<u64>>>,
}

/// What is left of a variable.
#[derive(Default)]
struct Parts<'ctx> {
    globals: Vec<GlobalValue<'ctx>>,
    bytes: Vec<Range<u64>>,
}

impl<'ctx> SplitGlobals<'ctx> {
    /// It must see the module before the optimiser does.
    pub fn note(module: &Module<'ctx>) -> Self {
        let mut set = FxHashMap::default();
        for global in module.get_globals().filter(|it| it.get_linkage() == Linkage::Internal) {
            for description in ffi::descriptions(global) {
                set.insert(description.variable, ffi::bytes_that_may_be_set(global));
            }
        }
        Self { set }
    }

    pub fn withdraw_incomplete(self, module: &Module<'ctx>) {
        let mut split: FxHashMap<_, Parts> = FxHashMap::default();
        for global in module.get_globals() {
            for description in ffi::descriptions(global) {
                let Some(bytes) = fragment(&description.expression.text(module)) else { continue };
                let parts = split.entry(description.variable).or_default();
                parts.globals.push(global);
                parts.bytes.push(bytes);
            }
        }
        for (variable, parts) in split {
            let mut set = self.set.get(&variable).into_iter().flatten();
            if !set.all(|bytes| is_covered(bytes, &parts.bytes)) {
                parts.globals.into_iter().for_each(ffi::erase_descriptions);
            }
        }
    }
}

/// The bytes that an expression such as `!DIExpression(DW_OP_LLVM_fragment, 32, 16)` is about.
pub fn fragment(expression: &str) -> Option<Range<u64>> {
    let (_, operands) = expression.strip_suffix(')')?.split_once("DW_OP_LLVM_fragment, ")?;
    let (offset, size) = operands.split_once(", ")?;
    let start = offset.parse::<u64>().ok()? / 8;
    Some(start..start + size.parse::<u64>().ok()? / 8)
}

/// No two of `parts` may overlap.
fn is_covered(bytes: &Range<u64>, parts: &[Range<u64>]) -> bool {
    let shared =
        |part: &Range<u64>| part.end.min(bytes.end).saturating_sub(part.start.max(bytes.start));
    parts.iter().map(shared).sum::<u64>() == bytes.end - bytes.start
}
