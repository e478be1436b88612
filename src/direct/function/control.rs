//! Terminators.

use super::operands::extended;
use super::{Generator, Value};
use crate::direct::x64::*;
use crate::ir::{BlockId, Operand, Signedness, Terminator};

/// No more cases than this are tested in turn.
const FEW: usize = 4;

/// A jump table may have this many entries for each case.
const MAX_SPREAD: u64 = 8;

#[derive(Clone, Copy)]
struct Case {
    number: i64,
    target: Label,
}

impl Generator<'_> {
    /// `next` is the block whose code follows.
    pub(super) fn terminator(&mut self, terminator: &Terminator, next: Option<BlockId>) {
        match *terminator {
            Terminator::Goto(target) => self.go_to(target, next),
            Terminator::Branch { condition, then, otherwise } => {
                let condition = self.test(condition);
                if next == Some(then) {
                    self.asm.jump_if(condition.opposite(), self.blocks[otherwise]);
                } else {
                    self.asm.jump_if(condition, self.blocks[then]);
                    self.go_to(otherwise, next);
                }
            }
            Terminator::Switch { ref cases, default, .. } if cases.is_empty() => {
                self.go_to(default, next);
            }
            Terminator::Switch { value, ref cases, default } => {
                let size = Size::of(self.scalar(value));
                let case = |&(number, target): &(i64, BlockId)| Case {
                    number: extended(number, size, Signedness::Signed),
                    target: self.blocks[target],
                };
                let mut cases: Vec<_> = cases.iter().map(case).collect();
                cases.sort_unstable_by_key(|case| case.number);
                self.extend_operand(RAX, value, Signedness::Signed);
                self.search(&cases, self.blocks[default]);
            }
            Terminator::ComputedGoto { address, .. } => {
                let address = self.register(address, RAX);
                self.asm.jump_to(address);
            }
            Terminator::Return(result) => self.leave(result),
            Terminator::Unreachable => self.asm.trap(),
        }
    }

    fn go_to(&mut self, target: BlockId, next: Option<BlockId>) {
        if next != Some(target) {
            self.asm.jump(self.blocks[target]);
        }
    }

    /// Gives the condition that holds if the `Bool` does.
    pub(super) fn test(&mut self, truth: Operand) -> Condition {
        if let Value::Flags(condition) = self.value(truth) {
            return condition;
        }
        let register = self.register(truth, RAX);
        self.asm.test(Size::Byte, register);
        Condition::NOT_EQUAL
    }

    /// Jumps by the number in `rax`, in time that grows with the logarithm of the sorted `cases`.
    fn search(&mut self, cases: &[Case], default: Label) {
        if cases.len() <= FEW {
            for case in cases {
                self.with_constant(Arithmetic::Compare, case.number);
                self.asm.jump_if(Condition::EQUAL, case.target);
            }
            return self.asm.jump(default);
        }
        let spread = cases[cases.len() - 1].number.abs_diff(cases[0].number);
        if spread < MAX_SPREAD * cases.len() as u64 {
            return self.jump_table(cases, spread as usize, default);
        }
        let (lower, higher) = cases.split_at(cases.len() / 2);
        let is_higher = self.asm.new_label();
        self.with_constant(Arithmetic::Compare, higher[0].number);
        self.asm.jump_if(Condition::GREATER_OR_EQUAL, is_higher);
        self.search(lower, default);
        self.asm.bind(is_higher);
        self.search(higher, default);
    }

    /// Each entry is an offset from the function's start, so the table needs no relocations.
    fn jump_table(&mut self, cases: &[Case], last_index: usize, default: Label) {
        let first = cases[0].number;
        let start = self.tables.len();
        self.tables.resize(start + last_index + 1, default);
        for case in cases {
            self.tables[start + case.number.abs_diff(first) as usize] = case.target;
        }
        self.with_constant(Arithmetic::Subtract, first);
        self.with_constant(Arithmetic::Compare, last_index as i64);
        self.asm.jump_if(Condition::ABOVE, default);
        self.asm.address_of(RCX, Memory { base: Base::Tables, offset: 4 * start as i32 });
        self.asm.load(Size::Long, RAX, Memory::indexed(RCX, RAX, 2));
        self.asm.address_of_label(RCX, self.start);
        self.asm.calculate(Arithmetic::Add, Size::Quad, RAX, RCX);
        match self.job.module.settings.protects_control_flow {
            true => self.asm.jump_untracked(RAX),
            false => self.asm.jump_to(RAX),
        }
    }

    /// On `rax`. A large number goes by way of `rcx`.
    pub(super) fn with_constant(&mut self, op: Arithmetic, number: i64) {
        match i32::try_from(number) {
            Ok(number) => self.asm.adjust(op, Size::Quad, RAX, number),
            Err(_) => {
                self.asm.constant(RCX, number);
                self.asm.calculate(op, Size::Quad, RAX, RCX);
            }
        }
    }
}
