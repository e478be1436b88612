//! Generates a `switch` at `-O0`, in time that grows with the logarithm of its cases.
//!
//! LLVM's fast instruction selector has no `switch`. Its slow one makes a jump table there only if
//! that takes every case, and otherwise tests them one by one.

use inkwell::IntPredicate;
use inkwell::basic_block::BasicBlock;
use inkwell::values::IntValue;

use super::{Built, FunctionBuilder};

/// No more cases than this are tested in turn.
const FEW: usize = 4;

/// Fewer cases than this do not repay the slow selector.
const SMALLEST_TABLE: usize = 16;

/// A jump table may have this many entries for each case, which is well within LLVM's own limit.
const MAX_SPREAD: u64 = 4;

#[derive(Clone, Copy)]
pub struct Case<'ctx> {
    pub value: IntValue<'ctx>,
    pub target: BasicBlock<'ctx>,
}

impl Case<'_> {
    fn number(&self) -> i64 {
        self.value.get_sign_extended_constant().expect("a case is a constant of at most 64 bits")
    }
}

impl<'ctx> FunctionBuilder<'_, '_, 'ctx> {
    pub(super) fn switch(
        &self,
        value: IntValue<'ctx>,
        cases: &[Case<'ctx>],
        default: BasicBlock<'ctx>,
    ) -> Built {
        let cases: Vec<_> = cases.iter().map(|case| (case.value, case.target)).collect();
        self.builder.build_switch(value, default, &cases).map(drop)
    }

    pub(super) fn unoptimised_switch(
        &self,
        value: IntValue<'ctx>,
        mut cases: Vec<Case<'ctx>>,
        default: BasicBlock<'ctx>,
    ) -> Built {
        cases.sort_by_key(Case::number);
        self.search(value, &cases, default)
    }

    fn search(
        &self,
        value: IntValue<'ctx>,
        cases: &[Case<'ctx>],
        default: BasicBlock<'ctx>,
    ) -> Built {
        if cases.len() <= FEW {
            return self.compare_in_turn(value, cases, default);
        }
        let spread = cases[cases.len() - 1].number().abs_diff(cases[0].number());
        if cases.len() >= SMALLEST_TABLE && spread < MAX_SPREAD * cases.len() as u64 {
            // The slow selector takes the whole of the block that it is called for.
            self.continue_in_new_block()?;
            return self.switch(value, cases, default);
        }
        let (low, high) = cases.split_at(cases.len() / 2);
        let above = self.block_after_this("higher_cases")?;
        let below = self.block_after_this("lower_cases")?;
        let is_lower =
            self.builder.build_int_compare(IntPredicate::SLT, value, high[0].value, "is_lower")?;
        self.builder.build_conditional_branch(is_lower, below, above)?;
        self.builder.position_at_end(below);
        self.search(value, low, default)?;
        self.builder.position_at_end(above);
        self.search(value, high, default)
    }

    fn compare_in_turn(
        &self,
        value: IntValue<'ctx>,
        cases: &[Case<'ctx>],
        default: BasicBlock<'ctx>,
    ) -> Built {
        for case in cases {
            let next = self.block_after_this("next_case")?;
            let matches =
                self.builder.build_int_compare(IntPredicate::EQ, value, case.value, "matches")?;
            self.builder.build_conditional_branch(matches, case.target, next)?;
            self.builder.position_at_end(next);
        }
        self.builder.build_unconditional_branch(default).map(drop)
    }
}
