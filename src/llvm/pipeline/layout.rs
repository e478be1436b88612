//! The one move of a block that is safe at `-Og`, where LLVM's block placement is off.

use inkwell::basic_block::BasicBlock;
use inkwell::values::{FunctionValue, InstructionOpcode};

use super::is_left_alone;

/// LLVM merges a function's returns into a block before the first of them, which every path then
/// jumps to or over. A block without calls has no line, so no breakpoint depends on its place.
pub fn put_return_last(function: FunctionValue) {
    let is_bare_return = |block: &BasicBlock| {
        let opcodes = || block.get_instructions().map(|it| it.get_opcode());
        opcodes().last() == Some(InstructionOpcode::Return)
            && opcodes().all(|opcode| opcode != InstructionOpcode::Call)
    };
    if !is_left_alone(function)
        && let Some(block) = function.get_basic_block_iter().skip(1).find(is_bare_return)
        && let Some(last) = function.get_last_basic_block().filter(|&last| last != block)
    {
        block.move_after(last).expect("both blocks are in the function");
    }
}
