//! Which functions `-Og` may inline.
//!
//! An inlined call has no value for `finish` to show. And inside an inlined `f`, gdb takes the name
//! `f` for that copy, so `print f(5)` crashes the program. That leaves Kaleidoscope's operators,
//! which are small, run often, and have no name that an expression could call.

use crate::ir::{FunctionId, Language, Module, Terminator};

pub fn is_allowed(module: &Module, id: FunctionId) -> bool {
    let function = &module.functions[id];
    let is_operator = module.language == Language::Kaleidoscope
        && function.name.contains(|it: char| !it.is_alphanumeric() && it != '_');
    let Some(body) = function.body.as_ref().filter(|_| is_operator) else { return false };
    // Without a loop, the caller goes on after the last block, and the copy stays in one piece.
    // Debuggers take the start of each further piece for a new call.
    body.blocks.iter().all(|(id, block)| {
        !matches!(block.terminator, Terminator::Unreachable)
            && block.terminator.successors().all(|next| next > id)
    })
}
