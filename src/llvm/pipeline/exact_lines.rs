//! At `-Og`, undoes what the optimiser does to lines: it loses some, and spreads others.
//!
//! A breakpoint on a line with no address moves to the next line, and fires there for code that
//! did not run. So the lost lines get anchors in a block that is never entered.

use inkwell::builder::{Builder, BuilderError};
use inkwell::debug_info::DILocation;
use inkwell::module::{Linkage, Module};
use inkwell::values::{BasicValue, FunctionValue, InstructionOpcode, InstructionValue};
use rustc_hash::FxHashSet;

use super::pinned::{Mark, Pinned};
use super::{instructions, is_left_alone};
use crate::llvm::ffi;
use crate::llvm::symbols::keep;

pub struct Lines<'ctx> {
    /// The stop points and calls of each function, before optimisation.
    functions: Vec<(FunctionValue<'ctx>, Vec<DILocation<'ctx>>)>,
    /// See `DebugOptions::number_operations`. Such a build must get the code of the real one.
    is_numbered: bool,
}

impl<'ctx> Lines<'ctx> {
    /// Notes the lines, and keeps each function from being removed once it is inlined everywhere:
    /// its own copy is the one that is sure to have them all, and that a debugger can call.
    pub fn note(module: &Module<'ctx>, is_numbered: bool) -> Self {
        let is_ours = |it: &FunctionValue| it.get_linkage() != Linkage::AvailableExternally;
        let functions = module.get_functions().filter(is_ours);
        let functions: Vec<_> = functions.filter(|it| it.get_subprogram().is_some()).collect();
        let internal = functions.iter().filter(|it| it.get_linkage() == Linkage::Internal);
        let kept: Vec<_> = internal.map(|it| it.as_global_value().as_pointer_value()).collect();
        keep(module, &kept);
        let functions =
            functions.into_iter().map(|it| (it, call_locations(it).collect())).collect();
        Self { functions, is_numbered }
    }

    /// Gives an address to each noted line that no longer has one.
    pub fn restore(self, module: &Module<'ctx>) -> Result<(), BuilderError> {
        let line_of = |location: &DILocation| match self.is_numbered {
            true => location.get_column().saturating_sub(1),
            false => location.get_line(),
        };
        for (function, mut lost) in self.functions {
            // What was inlined here has other locations, even on the same line.
            let left: FxHashSet<_> = call_locations(function).map(|it| it.as_mut_ptr()).collect();
            let alive = lost.iter().filter(|location| left.contains(&location.as_mut_ptr()));
            let mut lines: FxHashSet<_> = alive.map(line_of).chain([0]).collect();
            lost.retain(|location| lines.insert(line_of(location)));
            if !lost.is_empty() {
                bury(module, function, &lost)?;
            }
        }
        Ok(())
    }
}

/// Anchors are calls too.
fn is_call(instruction: InstructionValue) -> bool {
    instruction.get_opcode() == InstructionOpcode::Call
}

/// The code generator makes several blocks of a division, which take their line from it.
fn is_pinned_division(instruction: InstructionValue) -> bool {
    use InstructionOpcode::*;
    let divisor = || instruction.get_operand(1)?.value()?.as_instruction_value();
    matches!(instruction.get_opcode(), SDiv | UDiv | SRem | URem) && divisor().is_some_and(is_call)
}

fn call_locations(function: FunctionValue) -> impl Iterator<Item = DILocation> {
    let calls = instructions(function).filter(|&it| is_call(it));
    calls.filter_map(InstructionValue::get_debug_location)
}

/// Leaves lines only on calls and pinned divisions. A pass gives a new instruction the location of
/// its neighbour, and may then move it anywhere.
///
/// The marks that this adds change which registers LLVM picks. So it is done without `-g` too, to
/// give both builds the same code.
pub fn clear_borrowed_locations<'ctx>(
    module: &Module<'ctx>,
    function: FunctionValue<'ctx>,
    is_numbered: bool,
) -> Result<(), BuilderError> {
    if is_left_alone(function) {
        return Ok(());
    }
    let others = instructions(function).filter(|&it| !is_call(it) && !is_pinned_division(it));
    // No debugger reads a numbered build, whose purpose is to locate every instruction.
    if !is_numbered {
        others.for_each(|instruction| instruction.set_debug_location(None));
    }
    // The code generator's passes are still to come. They add their code just after the phis.
    let builder = module.get_context().create_builder();
    for block in function.get_basic_block_iter() {
        let phis =
            block.get_instructions().take_while(|it| it.get_opcode() == InstructionOpcode::Phi);
        if let Some(first) = phis.last().and_then(InstructionValue::get_next_instruction) {
            builder.position_before(&first);
            builder.unset_current_debug_location();
            Pinned::bare(module.get_context(), Mark::Empty.text()).call(&builder, &[])?;
        }
    }
    Ok(())
}

/// Whether it can move to a block of its own. No phi may name the block that it leaves.
fn is_movable(terminator: InstructionValue) -> bool {
    let operands = terminator.get_operands().flatten();
    let mut firsts = operands.filter_map(|it| it.block()?.get_first_instruction());
    firsts.all(|first| first.get_opcode() != InstructionOpcode::Phi)
}

/// Adds a branch that is never taken, to a block with an anchor for each of `lost`.
fn bury<'ctx>(
    module: &Module<'ctx>,
    function: FunctionValue<'ctx>,
    lost: &[DILocation<'ctx>],
) -> Result<(), BuilderError> {
    let context = module.get_context();
    let builder: Builder = context.create_builder();
    let ends: Vec<_> =
        function.get_basic_block_iter().filter_map(|it| it.get_terminator()).collect();
    let is_jump = |it: &InstructionValue| {
        it.get_opcode() == InstructionOpcode::Br && it.get_num_operands() == 1
    };
    // A return is the best place, since it runs once in a call.
    let is_return = |it: &InstructionValue| it.get_opcode() == InstructionOpcode::Return;
    let movable = ends.iter().copied().rfind(is_return);
    let movable = movable.or_else(|| ends.iter().copied().find(|&it| is_movable(it)));
    let Some(end) = movable.or_else(|| ends.iter().copied().find(is_jump)) else { return Ok(()) };
    let block = end.get_parent().ok_or(BuilderError::UnsetPosition)?;
    let leave = if movable.is_some() {
        let leave = context.insert_basic_block_after(block, "leave");
        end.remove_from_basic_block();
        builder.position_at_end(leave);
        builder.insert_instruction(&end, None);
        leave
    } else {
        let target = end.get_operand(0).and_then(|it| it.block()).expect("a jump has a target");
        end.erase_from_basic_block();
        target
    };
    let never = context.append_basic_block(function, "never");

    builder.position_at_end(block);
    ffi::build_assembly_branch(&builder, Pinned::false_branch(context).callee(), leave, never);

    builder.position_at_end(never);
    for &location in lost {
        builder.set_current_debug_location(location);
        Pinned::bare(context, Mark::Nop.text()).call(&builder, &[])?;
    }
    builder.build_unreachable().map(drop)
}
