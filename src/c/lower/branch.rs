//! Expressions that choose where control goes.

use super::*;

/// An operand of `&&` or `||` that waits for the one to its left.
struct Pending {
    block: BlockId,
    operand: NodeId,
    then: BlockId,
    otherwise: BlockId,
}

impl Lowerer<'_> {
    /// Ends the block with jumps to `then` if the value is not zero, and to `otherwise` if it is.
    pub(super) fn branch(&mut self, mut id: NodeId, mut then: BlockId, mut otherwise: BlockId) {
        let mut pending = Vec::new();
        loop {
            match self.tree.nodes[id].kind {
                NodeKind::Not(operand) => {
                    std::mem::swap(&mut then, &mut otherwise);
                    id = operand;
                }
                NodeKind::Comma(left, right) => {
                    self.discard(left);
                    id = right;
                }
                kind @ (NodeKind::And(left, right) | NodeKind::Or(left, right)) => {
                    let block = self.builder.new_block();
                    pending.push(Pending { block, operand: right, then, otherwise });
                    let goes_on =
                        if matches!(kind, NodeKind::And(..)) { &mut then } else { &mut otherwise };
                    *goes_on = block;
                    id = left;
                }
                _ => break,
            }
        }
        self.branch_on_value(id, then, otherwise);
        for Pending { block, operand, then, otherwise } in pending.into_iter().rev() {
            self.start(block);
            with_stack(|| self.branch(operand, then, otherwise));
        }
    }

    fn branch_on_value(&mut self, id: NodeId, then: BlockId, otherwise: BlockId) {
        let Node { kind, span, .. } = self.tree.nodes[id];
        let known = |holds| Terminator::Goto(if holds { then } else { otherwise });
        let condition = match kind {
            NodeKind::Integer(bits) => return self.terminate(span, known(bits != 0)),
            NodeKind::Float(value) => return self.terminate(span, known(!value.is_zero())),
            // Each choice goes its own way, so `ok ? (n = 1, 1) : 0` is seen to set `n`.
            NodeKind::Conditional(condition, first, second) => {
                let arms = [first, second].map(|arm| (arm, self.builder.new_block()));
                with_stack(|| self.branch(condition, arms[0].1, arms[1].1));
                for (arm, block) in arms {
                    self.start(block);
                    with_stack(|| self.branch(arm, then, otherwise));
                }
                return;
            }
            NodeKind::Compare(predicate, signedness, left, right) => {
                let left = self.typed(left);
                let right = self.value(right);
                self.compare(predicate, signedness, left, right, span)
            }
            _ => {
                let operand = self.typed(id);
                self.compare_with_zero(Predicate::NotEqual, operand, span)
            }
        };
        self.terminate(span, Terminator::Branch { condition, then, otherwise });
    }

    /// One of two values, as `condition` decides. They meet in a slot of their own.
    pub(super) fn select(
        &mut self,
        condition: NodeId,
        ty: TypeId,
        span: Span,
        arm: impl Fn(&mut Self, bool) -> Operand,
    ) -> Operand {
        let held = if self.types.class(ty).is_simple() { ty } else { self.types.void_pointer };
        let slot = Place::Local(self.builder.new_local(held, None));
        let [then, otherwise, end] = [(); 3].map(|()| self.builder.new_block());
        self.branch(condition, then, otherwise);
        for (block, holds) in [(then, true), (otherwise, false)] {
            self.start(block);
            let value = arm(self, holds);
            self.effect(span, Op::Store(slot, value));
            self.join(end);
        }
        self.start(end);
        self.emit(span, self.types.scalar(held), Op::Load(slot))
    }

    /// Evaluates the first of `arms` if `condition` holds, and else the second.
    pub(super) fn choose_effects(&mut self, condition: NodeId, arms: [Option<NodeId>; 2]) {
        let end = self.builder.new_block();
        let arms = arms.map(|arm| arm.map(|arm| (arm, self.builder.new_block())));
        let [then, otherwise] = arms.map(|arm| arm.map_or(end, |(_, block)| block));
        self.branch(condition, then, otherwise);
        for (arm, block) in arms.into_iter().flatten() {
            self.start(block);
            self.discard(arm);
            self.join(end);
        }
        self.start(end);
    }
}
