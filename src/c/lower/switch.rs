//! `switch`, and computed `goto`.

use super::*;
use crate::c::fold;
use crate::c::typed::{Case, Switch};

/// A range with up to this many values is a case for each, which can go in a jump table.
const LONGEST_LISTED_RANGE: u128 = 256;

impl Lowerer<'_> {
    pub(super) fn switch(&mut self, switch: &Switch) {
        let Switch { value, ref cases, default, body, end } = *switch;
        let Node { kind, ty, .. } = self.tree.nodes[value.node];
        self.stop(value.span);
        if let NodeKind::Integer(known) = kind {
            let rank = |bits| fold::rank(bits, self.types.class(ty).signedness());
            let case = cases
                .iter()
                .find(|case| (rank(case.first)..=rank(case.last)).contains(&rank(known)));
            self.terminate(
                value.span,
                Terminator::Goto(self.targets[case.map_or(default, |it| it.target)]),
            );
        } else {
            let operand = self.value(value.node);
            self.dispatch(operand, cases, self.targets[default], value.span);
        }
        self.configured(matches!(kind, NodeKind::Integer(_)), body);
        self.start(self.targets[end]);
    }

    fn dispatch(&mut self, value: Operand, cases: &[Case], default: BlockId, span: Span) {
        let is_wide = self.builder.scalar(value) == Scalar::I128;
        let mut listed = Vec::with_capacity(cases.len());
        for case in cases {
            let extra = case.last.wrapping_sub(case.first) as u128;
            let target = self.targets[case.target];
            if is_wide || extra >= LONGEST_LISTED_RANGE {
                self.test_range(value, case, span);
            } else {
                listed.extend((case.first..=case.last).map(|bits| (bits as i64, target)));
            }
        }
        let terminator = match is_wide {
            true => Terminator::Goto(default),
            false => Terminator::Switch { value, cases: listed.into(), default },
        };
        self.terminate(span, terminator);
    }

    /// Goes to the case if `value - first <= last - first`, and else carries on.
    fn test_range(&mut self, value: Operand, case: &Case, span: Span) {
        let scalar = self.builder.scalar(value);
        let first = self.integer(case.first, scalar, span);
        let extra = self.integer(case.last.wrapping_sub(case.first), scalar, span);
        let distance = self.emit(
            span,
            scalar,
            Op::Binary(BinaryOp::Subtract, Signedness::Unsigned, value, first),
        );
        let compare = Op::Compare(Predicate::LessOrEqual, Signedness::Unsigned, distance, extra);
        let condition = self.emit(span, Scalar::Bool, compare);
        let otherwise = self.builder.new_block();
        self.terminate(
            span,
            Terminator::Branch { condition, then: self.targets[case.target], otherwise },
        );
        self.start(otherwise);
    }

    /// All share one jump, or the edges would number the `goto`s times the labels.
    pub(super) fn computed_goto(&mut self, address: Operand, span: Span) {
        let (slot, block) = *self.dispatcher.get_or_insert_with(|| {
            (self.builder.new_local(self.types.void_pointer, None), self.builder.new_block())
        });
        self.effect(span, Op::Store(Place::Local(slot), address));
        self.terminate(span, Terminator::Goto(block));
    }

    /// Lays out the jump that computed `goto`s share, and gives every landing a block.
    pub(super) fn finish_landings(&mut self) {
        let landings = self.tree.landings.values();
        for &target in landings.clone().filter(|&&target| !self.is_placed[target]) {
            self.builder.start(self.targets[target]);
            self.builder.terminate(Origin::Artificial, Terminator::Unreachable);
        }
        let Some((slot, block)) = self.dispatcher else { return };
        self.builder.start(block);
        let address =
            self.builder.value(Origin::Artificial, Scalar::Pointer, Op::Load(Place::Local(slot)));
        let targets: Box<[_]> = landings.map(|&target| self.targets[target]).collect();
        let jump = if targets.is_empty() {
            Terminator::Unreachable
        } else {
            Terminator::ComputedGoto { address, targets }
        };
        self.builder.terminate(Origin::Artificial, jump);
    }
}
