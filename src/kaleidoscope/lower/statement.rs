//! Lowers `if`, `for`, `var` and sequences. This is where Kaleidoscope's stop points and scopes
//! are decided.
//!
//! A *step* is an expression that a debugger stops before. Those four forms have no stop point of
//! their own: they begin with a step, so one more would only repeat it.

use crate::ir::*;
use crate::kaleidoscope::ast::*;
use crate::kaleidoscope::declarations::{Declarations, Sequence};
use crate::kaleidoscope::operators::Builtin;
use crate::kaleidoscope::resolve::{Meaning, Resolution};
use crate::source::{Sources, Span};
use crate::support::{Id, Table, with_stack};

/// What becomes of a value. Knowing it lets each branch of an `if` return or store its own, which
/// leaves no code after the branches that would belong to neither.
#[derive(Clone, Copy, PartialEq)]
enum Sink {
    Discard,
    Return,
    Slot(LocalId),
}

pub struct Lowerer<'a> {
    pub(super) sources: &'a Sources,
    pub(super) tree: &'a Tree,
    pub(super) meanings: &'a Table<ExprId, Meaning>,
    declarations: &'a Declarations,
    pub(super) builder: &'a mut BodyBuilder,
    pub(super) locals: Table<BindingId, LocalId>,
    scope: ScopeId,
}

impl<'a> Lowerer<'a> {
    pub fn new(
        sources: &'a Sources,
        item: &'a Item,
        resolution: &'a Resolution,
        declarations: &'a Declarations,
        builder: &'a mut BodyBuilder,
    ) -> Self {
        // Parameters come first in both tables. The other entries are set as they are bound.
        let locals = (0..item.tree.bindings.len()).map(LocalId::new).collect();
        let (tree, meanings) = (&item.tree, &resolution.meanings);
        let scope = ScopeId::FUNCTION;
        Self { sources, tree, meanings, declarations, builder, locals, scope }
    }

    pub fn function(&mut self, body: ExprId) {
        self.step_into(body, Sink::Return);
    }

    /// Stops before `id`, and gives its value.
    pub fn step(&mut self, id: ExprId) -> Operand {
        self.stop_before(id);
        self.number(id)
    }

    pub(super) fn origin(&self, span: Span) -> Origin {
        Origin::Source { span, scope: self.scope }
    }

    /// What `id` gives, if it applies a sequencing operator.
    pub(super) fn sequence(&self, id: ExprId) -> Option<Sequence> {
        match (&self.tree[id].kind, self.meanings[id]) {
            (ExprKind::Binary { builtin: Some(Builtin::Sequence), .. }, _) => Some(Sequence::Right),
            (ExprKind::Binary { .. }, Meaning::Function(function)) => {
                self.declarations.table[function].sequence
            }
            _ => None,
        }
    }

    fn stop_before(&mut self, id: ExprId) {
        let expr = &self.tree[id];
        let begins_with_step =
            matches!(expr.kind, ExprKind::If { .. } | ExprKind::For(_) | ExprKind::Var { .. });
        if !begins_with_step && self.sequence(id).is_none() {
            self.builder.stop(expr.span, self.scope);
        }
    }

    fn step_into(&mut self, id: ExprId, sink: Sink) {
        with_stack(|| match self.tree[id].kind {
            ExprKind::If { condition, then, otherwise } => {
                self.conditional(condition, [then, otherwise], sink)
            }
            ExprKind::Var { ref bindings, body } => {
                self.var(id, bindings, |this| this.step_into(body, sink))
            }
            _ if self.sequence(id) == Some(Sequence::Right) => {
                let last = self.all_but_last_step(id);
                self.step_into(last, sink);
            }
            _ => {
                let value = self.step(id);
                let origin = self.origin(self.tree[id].span);
                match sink {
                    Sink::Discard => {}
                    Sink::Return => self.builder.terminate(origin, Terminator::Return(Some(value))),
                    Sink::Slot(slot) => self.builder.store(origin, Place::Local(slot), value),
                }
            }
        })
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

    pub(super) fn sequence_value(&mut self, id: ExprId, sequence: Sequence) -> Operand {
        if sequence == Sequence::Right {
            let last = self.all_but_last_step(id);
            return self.step(last);
        }
        let (first, links) = self.tree.chain(id, |link| self.sequence(link) == Some(sequence));
        let value = match sequence {
            Sequence::Constant(constant) => {
                self.step_into(first, Sink::Discard);
                Operand::double(constant)
            }
            _ => self.step(first),
        };
        links.into_iter().for_each(|(_, step)| self.step_into(step, Sink::Discard));
        value
    }

    pub(super) fn conditional_value(&mut self, id: ExprId) -> Operand {
        let slot = self.builder.new_local(TypeId::DOUBLE, None);
        self.step_into(id, Sink::Slot(slot));
        self.builder.value(
            self.origin(self.tree[id].span),
            Scalar::F64,
            Op::Load(Place::Local(slot)),
        )
    }

    fn conditional(&mut self, condition: ExprId, branches: [ExprId; 2], sink: Sink) {
        let [then, otherwise, join] = std::array::from_fn(|_| self.builder.new_block());
        self.stop_before(condition);
        let origin = self.origin(self.tree[condition].span);
        let condition = self.truth(condition);
        self.builder.terminate(origin, Terminator::Branch { condition, then, otherwise });
        for (block, branch) in [then, otherwise].into_iter().zip(branches) {
            self.builder.start(block);
            self.step_into(branch, sink);
            if sink != Sink::Return {
                self.builder.terminate(Origin::Artificial, Terminator::Goto(join));
            }
        }
        if sink != Sink::Return {
            self.builder.start(join);
        }
    }

    /// Each round is: body, step, condition, add the step, and branch on that condition.
    pub(super) fn for_loop(
        &mut self,
        id: ExprId,
        Loop { variable, start, condition, step, body }: Loop,
    ) {
        let outer = self.scope;
        let whole = self.tree[id].span;
        let header = Span { end: self.tree[start].span.end, ..whole };
        self.bind(variable, Some(start), header, whole);

        let [round, exit] = std::array::from_fn(|_| self.builder.new_block());
        self.builder.start(round);
        self.step_into(body, Sink::Discard);

        let increment = match step {
            Some(step) if matches!(self.tree[step].kind, ExprKind::Number) => self.number(step),
            Some(step) => self.step(step),
            None => Operand::double(1.0),
        };
        self.stop_before(condition);
        let goes_on = self.truth(condition);
        let origin =
            self.origin(step.map_or(self.tree.bindings[variable], |step| self.tree[step].span));
        let place = Place::Local(self.locals[variable]);
        let present = self.builder.value(origin, Scalar::F64, Op::Load(place));
        let add = Op::Binary(BinaryOp::Add, Signedness::Signed, present, increment);
        let next = self.builder.value(origin, Scalar::F64, add);
        self.builder.store(origin, place, next);
        let branch = Terminator::Branch { condition: goes_on, then: round, otherwise: exit };
        self.builder.terminate(self.origin(self.tree[condition].span), branch);

        self.builder.start(exit);
        self.scope = outer;
    }

    pub(super) fn var<R>(
        &mut self,
        id: ExprId,
        bindings: &[VarBinding],
        body: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let outer = self.scope;
        for binding in bindings {
            self.bind(binding.variable, binding.initialiser, binding.span, self.tree[id].span);
        }
        let result = body(self);
        self.scope = outer;
        result
    }

    /// Stops at `statement`, sets the variable, and only then opens its scope, which ends with
    /// `extent`. So the initialiser sees an outer variable of that name, and so does the debugger.
    fn bind(
        &mut self,
        binding: BindingId,
        initialiser: Option<ExprId>,
        statement: Span,
        extent: Span,
    ) {
        self.builder.stop(statement, self.scope);
        let value =
            initialiser.map_or(Operand::double(0.0), |initialiser| self.number(initialiser));
        let name = self.tree.bindings[binding];
        let scope = self.builder.new_scope(self.scope, name.to(extent));
        let Local { ty, variable, .. } = super::variable(self.sources, name, scope);
        self.locals[binding] = self.builder.new_local(ty, variable);
        self.builder.store(self.origin(statement), Place::Local(self.locals[binding]), value);
        self.scope = scope;
    }
}
