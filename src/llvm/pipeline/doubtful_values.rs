//! From `-O1` up, makes a variable unavailable where LLVM's description of it may be wrong.
//!
//! - An unused `a % b` is described with `DW_OP_mod`, which debuggers take as unsigned.
//! - Where only some bits of a value are used, as in `x & 6`, LLVM feels free to compute only
//!   those, and still calls the result the variable.
//! - A part of a `static` aggregate is lost; see [`super::split_globals`].
//! - A variable is shown in the place of another; see [`hidden_variables`].

use std::ops::Range;

use inkwell::module::Module;
use inkwell::values::{
    BasicValue, BasicValueEnum, FunctionValue, InstructionOpcode, InstructionValue,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::split_globals::{SplitGlobals, fragment};
use super::{hidden_variables, instructions};
use crate::llvm::ffi::{self, ValueRecord};

const ALL: u64 = u64::MAX;

/// What must be known of a module from before it was optimised.
pub struct Doubts<'ctx> {
    globals: SplitGlobals<'ctx>,
}

impl<'ctx> Doubts<'ctx> {
    pub fn note(module: &Module<'ctx>) -> Self {
        Self { globals: SplitGlobals::note(module) }
    }

    pub fn withdraw(self, module: &Module<'ctx>) {
        withdraw_miscomputed(module);
        hidden_variables::separate(module);
        self.globals.withdraw_incomplete(module);
    }
}

fn withdraw_miscomputed<'ctx>(module: &Module<'ctx>) {
    let mut formulas = FxHashMap::default();
    for function in module.get_functions().filter(|it| it.get_subprogram().is_some()) {
        let used = used_bits(function);
        let is_partial = |source| {
            let bits = used.get(&source).copied().unwrap_or(0);
            may_be_cut_short(source) && mask(source).is_some_and(|mask| bits & mask != mask)
        };
        for instruction in instructions(function) {
            // Only the last record for each part of a variable counts.
            let mut seen = FxHashSet::default();
            let is_doubtful = |record: &ValueRecord<'ctx>| {
                let expression = record.expression();
                let read = || Formula::read(&expression.text(module));
                let formula = formulas.entry(expression).or_insert_with(read);
                seen.insert((record.variable(), formula.part.clone()))
                    && (formula.has_remainder || record.source().is_some_and(is_partial))
            };
            let doubtful: Vec<_> = ffi::value_records(instruction).filter(is_doubtful).collect();
            doubtful.into_iter().for_each(|record| record.overrule(module));
        }
    }
}

/// What matters here of a record's expression.
struct Formula {
    has_remainder: bool,
    /// The bytes of the variable that it gives, unless that is all of them.
    part: Option<Range<u64>>,
}

impl Formula {
    fn read(expression: &str) -> Self {
        Self { has_remainder: expression.contains("DW_OP_mod"), part: fragment(expression) }
    }
}

/// What is read from memory or returned by a call is whole.
fn may_be_cut_short(instruction: InstructionValue) -> bool {
    !matches!(instruction.get_opcode(), InstructionOpcode::Load | InstructionOpcode::Call)
}

/// The bits of its result, if that is an integer that fits a `u64`.
fn mask(instruction: InstructionValue) -> Option<u64> {
    let ty = instruction.get_type();
    let width = ty.is_int_type().then(|| ty.into_int_type().get_bit_width())?;
    Some(ALL >> u64::BITS.checked_sub(width)?)
}

/// For each instruction, the bits of its result that can change what the function does.
fn used_bits(function: FunctionValue) -> FxHashMap<InstructionValue, u64> {
    let mut used = FxHashMap::default();
    let mut pending: Vec<_> = instructions(function).collect();
    while let Some(user) = pending.pop() {
        let wanted = mask(user).map(|mask| used.get(&user).map_or(0, |bits| bits & mask));
        for index in 0..user.get_num_operands() {
            let Some(source) = operand(user, index).and_then(|it| it.as_instruction_value()) else {
                continue;
            };
            let needed = wanted.map_or(ALL, |wanted| needed_bits(user, index, wanted));
            let known = used.entry(source).or_insert(0);
            if needed & !*known != 0 {
                *known |= needed;
                pending.push(source);
            }
        }
    }
    used
}

/// The bits of the operand at `index` that the `wanted` bits of `user` depend on.
fn needed_bits(user: InstructionValue, index: u32, wanted: u64) -> u64 {
    use InstructionOpcode::*;
    let constant = || match operand(user, 1)? {
        BasicValueEnum::IntValue(value) => value.get_zero_extended_constant(),
        _ => None,
    };
    let shift = || constant().filter(|&by| by < u64::BITS.into());
    match user.get_opcode() {
        Trunc | ZExt | Phi | Xor | Freeze => wanted,
        Select if index > 0 => wanted,
        And => wanted & constant().unwrap_or(ALL),
        Or => wanted & !constant().unwrap_or(0),
        // A carry goes only upwards.
        Add | Sub | Mul => ALL.checked_shr(wanted.leading_zeros()).unwrap_or(0),
        Shl => shift().map_or(ALL, |by| wanted >> by),
        LShr => shift().map_or(ALL, |by| wanted << by),
        AShr => shift().map_or(ALL, |by| ALL << by),
        _ => ALL,
    }
}

fn operand(user: InstructionValue, index: u32) -> Option<BasicValueEnum> {
    user.get_operand(index)?.value()
}
