//! Lowers `if`, loops, `var` and sequences. This is where Kaleidoscope's stop points are decided.
//!
//! A *step* is an expression that a debugger stops before. Those forms have no stop point of their
//! own: they begin with a step, so one more would only repeat it.

use super::lowerer::{Lowerer, Value, stored_scalar};
use crate::ir::*;
use crate::kaleidoscope::ast::*;
use crate::kaleidoscope::declarations::Sequence;
use crate::kaleidoscope::types::Ty;
use crate::source::Span;
use crate::support::{Id, with_stack};

/// What becomes of a value. Knowing it lets each branch of an `if` return or store its own, which
/// leaves no code after the branches that would belong to neither.
#[derive(Clone, Copy, PartialEq)]
pub enum Sink {
    Discard,
    /// From a function with this result.
    Return(Ty),
    /// An array's lengths go in the locals after this one.
    Slot(LocalId, Ty),
}

impl Sink {
    fn wanted(self) -> Option<Ty> {
        match self {
            Sink::Discard | Sink::Return(Ty::Void) => None,
            Sink::Return(ty) | Sink::Slot(_, ty) => Some(ty.as_value()),
        }
    }

    /// Whether code goes on after it.
    pub fn continues(self) -> bool {
        !matches!(self, Sink::Return(_))
    }
}

impl Lowerer<'_> {
    pub(super) fn stop(&mut self, span: Span) {
        *self.heading = None;
        self.row = span;
        self.builder.stop(span, self.scope);
    }

    /// Stops before `id`, and gives its value.
    pub(super) fn step(&mut self, id: ExprId, wanted: Ty) -> Value {
        self.stop_before(id);
        self.value(id, wanted)
    }

    fn stop_before(&mut self, id: ExprId) {
        use ExprKind::{For, If, Try, Var, While};
        let expr = &self.tree[id];
        let begins_with_step =
            matches!(expr.kind, If { .. } | For(_) | While { .. } | Try(_) | Var { .. });
        if !begins_with_step && self.sequence(id).is_none() {
            self.stop(expr.span);
        }
    }

    fn condition(&mut self, id: ExprId) -> Operand {
        let value = self.step(id, self.type_of(id));
        self.as_truth(value.operand, id)
    }

    pub(super) fn step_into(&mut self, id: ExprId, sink: Sink) {
        with_stack(|| match (&self.tree[id].kind, self.sequence(id)) {
            (&ExprKind::If { condition, then, otherwise }, _) => {
                self.conditional(condition, [then, otherwise], sink)
            }
            (ExprKind::Var { bindings, body }, _) => self.var_into(id, bindings, *body, sink),
            (&ExprKind::Try(attempt), _) => self.attempt(id, attempt, sink),
            (_, Some(Sequence::Right)) => {
                let last = self.all_but_last_step(id);
                self.step_into(last, sink);
            }
            (_, Some(sequence)) if sink.wanted().is_none() => {
                self.all_steps(id, sequence, None);
                self.deliver(id, None, sink);
            }
            _ => {
                let value = self.step(id, sink.wanted().unwrap_or(self.type_of(id)));
                self.deliver(id, Some(value), sink);
            }
        })
    }

    /// Runs `id`, and gives its value if `sink` takes one, to be delivered after some other code.
    pub(super) fn step_for(&mut self, id: ExprId, sink: Sink) -> Option<Value> {
        let Some(wanted) = sink.wanted() else {
            self.step_into(id, Sink::Discard);
            return None;
        };
        Some(self.step(id, wanted))
    }

    /// Hands the value of `id` to `sink`.
    pub(super) fn deliver(&mut self, id: ExprId, value: Option<Value>, sink: Sink) {
        let origin = self.origin_of(id);
        match (sink, value.filter(|_| sink.wanted().is_some())) {
            (Sink::Return(ty), value) => {
                let result = value.map(|value| self.narrow(origin, value.operand, ty));
                self.builder.terminate(origin, Terminator::Return(result));
            }
            (Sink::Slot(slot, ty), Some(value)) => {
                let first = self.narrow(origin, value.operand, ty);
                for (offset, part) in [first].into_iter().chain(value.lengths).enumerate() {
                    self.builder.store(
                        origin,
                        Place::Local(LocalId::new(slot.index() + offset)),
                        part,
                    );
                }
            }
            _ => {}
        }
    }

    /// Runs a chain of operators that give their right operand, up to the operand that it gives.
    fn all_but_last_step(&mut self, id: ExprId) -> ExprId {
        let (mut step, links) =
            self.tree.chain(id, |link| self.sequence(link) == Some(Sequence::Right));
        for (_, next) in links {
            self.step_into(step, Sink::Discard);
            step = next;
        }
        step
    }

    /// Runs a chain of one sequencing operator, and gives its first operand if that is `wanted`.
    fn all_steps(&mut self, id: ExprId, sequence: Sequence, wanted: Option<Ty>) -> Option<Value> {
        let (first, links) = self.tree.chain(id, |link| self.sequence(link) == Some(sequence));
        let value = wanted.map(|wanted| self.step(first, wanted));
        let rest = links.into_iter().map(|(_, step)| step);
        let steps = Some(first).filter(|_| value.is_none()).into_iter().chain(rest);
        steps.for_each(|step| self.step_into(step, Sink::Discard));
        value
    }

    pub(super) fn sequence_value(&mut self, id: ExprId, sequence: Sequence, wanted: Ty) -> Value {
        match sequence {
            Sequence::Right => {
                let last = self.all_but_last_step(id);
                self.step(last, wanted)
            }
            Sequence::Left => self.all_steps(id, sequence, Some(wanted)).expect("it is wanted"),
            Sequence::Constant(constant) => {
                self.all_steps(id, sequence, None);
                Operand::double(constant).into()
            }
        }
    }

    /// The value of an expression with branches, each of which leaves its own in one slot.
    pub(super) fn joined_value(&mut self, id: ExprId, ty: Ty) -> Value {
        let scalar = stored_scalar(ty);
        let mut new_local =
            |scalar| self.builder.new_local(self.output.module.types.holder(scalar), None);
        let slot = new_local(scalar);
        let lengths: Vec<_> =
            self.types.lengths(ty).iter().map(|_| new_local(Scalar::I64)).collect();
        let before = self.row;
        self.step_into(id, Sink::Slot(slot, ty));
        self.row = before;
        let stored = self.emit(id, scalar, Op::Load(Place::Local(slot)));
        let operand = self.widen(self.origin_of(id), stored, ty);
        let lengths =
            self.types.lengths(ty).iter().zip(lengths).map(|(fixed, local)| match fixed {
                Some(length) => runtime::integer(*length as i64),
                None => self.emit(id, Scalar::I64, Op::Load(Place::Local(local))),
            });
        Value { operand, lengths: lengths.collect() }
    }

    fn conditional(&mut self, condition: ExprId, branches: [ExprId; 2], sink: Sink) {
        let [then, otherwise, join] = self.new_blocks();
        let origin = self.origin_of(condition);
        let condition = self.condition(condition);
        let before = self.row;
        self.builder.terminate(origin, Terminator::Branch { condition, then, otherwise });
        for (block, branch) in [then, otherwise].into_iter().zip(branches) {
            self.builder.start(block);
            self.step_into(branch, sink);
            if sink.continues() {
                self.goto(join);
            }
        }
        if sink.continues() {
            self.builder.start(join);
            self.row = before;
        }
    }

    /// Each round is: body, step, condition, add the step, and branch on that condition.
    pub(super) fn for_loop(&mut self, id: ExprId, for_loop: Loop) {
        let Loop { variable, start, condition, step, body } = for_loop;
        let outer = self.scope;
        let whole = self.tree[id].span;
        let header = Span { end: self.tree[start].span.end, ..whole };
        self.bind(VarBinding { variable, initialiser: Some(start), span: header }, whole);

        let [round, exit] = self.new_blocks();
        self.builder.start(round);
        self.step_into(body, Sink::Discard);

        let ty = self.found.binding_types[variable].as_value();
        let increment = match step {
            Some(step) if matches!(self.tree[step].kind, ExprKind::Number) => self.scalar(step, ty),
            Some(step) => self.step(step, ty).operand,
            None if ty == Ty::Int => runtime::integer(1),
            None => Operand::double(1.0),
        };
        let goes_on = self.condition(condition);
        let origin =
            self.origin(step.map_or(self.tree.bindings[variable], |step| self.tree[step].span));
        let counter = self.local_target(origin, variable);
        let present = self.read(origin, counter.clone()).operand;
        let add = Op::Binary(BinaryOp::Add, Signedness::Unsigned, present, increment);
        let next = self.builder.value(origin, stored_scalar(ty), add);
        self.write(origin, &counter, next.into());
        let branch = Terminator::Branch { condition: goes_on, then: round, otherwise: exit };
        self.builder.terminate(self.origin_of(condition), branch);

        self.builder.start(exit);
        self.scope = outer;
    }

    pub(super) fn while_loop(&mut self, condition: ExprId, body: ExprId) {
        if let Some(heading) = self.heading.take() {
            self.builder.stop(heading, self.scope);
        }
        let [test, round, exit] = self.new_blocks();
        self.builder.start(test);
        let goes_on = self.condition(condition);
        let branch = Terminator::Branch { condition: goes_on, then: round, otherwise: exit };
        self.builder.terminate(self.origin_of(condition), branch);
        let tested = self.row;
        self.builder.start(round);
        self.step_into(body, Sink::Discard);
        self.goto(test);
        self.builder.start(exit);
        self.row = tested;
    }

    fn var_into(&mut self, id: ExprId, bindings: &[VarBinding], body: ExprId, sink: Sink) {
        let frees = bindings.iter().any(|binding| self.is_on_heap(binding.variable));
        if frees || matches!(sink, Sink::Slot(_, Ty::Struct(_))) {
            let value = self.var(id, bindings, |this| {
                let value = this.step_for(body, sink)?;
                Some(this.copy_out(body, value, sink.wanted()?))
            });
            self.deliver(body, value, sink);
        } else {
            self.var(id, bindings, |this| this.step_into(body, sink));
        }
    }

    pub(super) fn var_value(
        &mut self,
        id: ExprId,
        bindings: &[VarBinding],
        body: ExprId,
        ty: Ty,
    ) -> Value {
        self.var(id, bindings, |this| {
            let value = this.step(body, ty);
            this.copy_out(body, value, ty)
        })
    }

    fn var<R>(
        &mut self,
        id: ExprId,
        bindings: &[VarBinding],
        body: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let outer = self.scope;
        bindings.iter().for_each(|&binding| self.bind(binding, self.tree[id].span));
        let result = body(self);
        self.release(bindings);
        self.scope = outer;
        result
    }
}
