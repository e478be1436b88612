//! Generates [`Intrinsic::Check`](crate::ir::Intrinsic::Check): a branch to code that reports, and
//! then traps on the guilty line. That code comes after all other, where it takes no breakpoint from
//! a statement.

use super::pieces::Piece;
use super::{Generator, Value};
use crate::backend::locations::Location;
use crate::direct::x64::*;
use crate::ir::checks::REPORT_SYMBOL;
use crate::ir::{Operand, Origin, Scalar, Signedness};

#[derive(Default)]
pub struct Checks {
    failures: Vec<Failure>,
    /// While rare code is generated: its end.
    after_rare: Option<Label>,
}

struct Failure {
    label: Label,
    location: Location,
    /// The site and the numbers, where they are at the branch.
    values: Vec<Piece>,
}

impl Generator<'_> {
    pub(super) fn check(&mut self, operands: &[Operand], origin: Origin) {
        let Origin::Source { span, scope } = origin else { unreachable!("only source is checked") };
        let &[suspect, confirmed, ref reported @ ..] = operands else {
            unreachable!("the validator requires two conditions");
        };
        let values = reported.iter().map(|&it| Piece::new(self.any_value(it), self.scalar(it)));
        let values = values.collect();
        let fails = if self.value(confirmed) == Value::Constant(1) {
            self.test(suspect)
        } else {
            self.move_operand(RAX, suspect);
            let confirmed = self.register(confirmed, RCX);
            self.asm.calculate(Arithmetic::And, Size::Long, RAX, confirmed);
            self.asm.test(Size::Byte, RAX);
            Condition::NOT_EQUAL
        };
        let label = self.asm.new_label();
        self.asm.jump_if(fails, label);
        self.checks.failures.push(Failure { label, location: Location::At(span, scope), values });
    }

    pub(super) fn begin_rare(&mut self, condition: Operand) {
        // What lives on must be in the same place whether or not the rare code runs.
        self.spill_all();
        let end = *self.checks.after_rare.insert(self.asm.new_label());
        let holds = self.test(condition);
        self.asm.jump_if(holds.opposite(), end);
    }

    pub(super) fn end_rare(&mut self) {
        self.asm.bind(self.checks.after_rare.take().expect("rare code has a beginning"));
    }

    pub(super) fn failures(&mut self) {
        let mut slots = Vec::new();
        for Failure { label, location, values } in std::mem::take(&mut self.checks.failures) {
            self.asm.bind(label);
            self.rows.locate(&mut self.asm, location);
            // The runtime takes the bits of each number in one or two words, the low one first.
            let mut words = Vec::new();
            for Piece { value, scalar, .. } in values {
                let word = |value| Piece::new(value, Scalar::I64);
                if let (Value::Stored(slot), 16) = (value, scalar.size()) {
                    words.extend([slot, slot + 8].map(Value::Stored).map(word));
                    continue;
                }
                slots.resize_with(slots.len().max(words.len() + 1), || {
                    self.frame.add(Scalar::I64.layout())
                });
                let slot = slots[words.len()];
                self.extend_value(RAX, value, Size::of(scalar), Signedness::Unsigned);
                self.asm.store(Size::Quad, Memory::frame(slot), RAX);
                words.push(word(Value::Stored(slot)));
            }
            self.call_library(REPORT_SYMBOL, &words);
            self.asm.trap();
        }
    }
}
