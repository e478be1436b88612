//! Statements.

use super::expression::Typed;
use super::*;
use crate::c::typed::{Condition, Loop, Statement, StatementId};

impl Lowerer<'_> {
    pub(super) fn statement(&mut self, id: StatementId) {
        match self.tree.statements[id] {
            Statement::Empty => {}
            Statement::Evaluate(node, span) => {
                // Such as `assert(0);`, whose own span takes in the semicolon.
                match self.tree.nodes[node].span.expansion {
                    Some(_) => self.quiet_stop(span),
                    None => self.stop(span),
                }
                self.discard(node);
            }
            Statement::Bind(local, value, span) => {
                self.stop(span);
                let value = self.value(value);
                self.bind(local, value, span);
                self.reveal(local, span);
            }
            Statement::Declare(local, initial, span) => {
                if let Some(initial) = initial {
                    self.stop(span);
                    self.initialize(local, initial, span);
                } else if self.builder.is_open() {
                    self.effect(span, Op::Unset(local));
                }
                self.reveal(local, span);
            }
            Statement::DeclareVariableArray(array) => {
                self.stop(array.span);
                self.allocate_array(array);
                self.reveal(array.local, array.span);
            }
            Statement::DeclareStatic(global, span) => self.reveal_static(global, span),
            Statement::Enter(region) => self.region = Some(region),
            Statement::Goto(target, span) => {
                self.stop(span);
                self.jump(target, span);
            }
            Statement::Break(target, span) => {
                self.quiet_stop(span);
                self.jump(target, span);
            }
            Statement::ComputedGoto(address, span) => {
                self.stop(span);
                let address = self.value(address);
                self.computed_goto(address, span);
            }
            Statement::Return(value, span) => {
                self.stop(span);
                self.leave_function(value, span);
            }
            Statement::Assembly(ref assembly, span) => {
                self.stop(span);
                self.assembly(assembly, span);
            }
            Statement::Block(ref items, span) => with_stack(|| self.block(items, span)),
            Statement::If { ref arms, otherwise } => {
                with_stack(|| self.if_statement(arms, otherwise))
            }
            Statement::Switch(ref switch) => with_stack(|| self.switch(switch)),
            Statement::Loop(ref repetition) => with_stack(|| self.repeat(repetition)),
            Statement::Labeled(ref targets, body) => {
                targets.iter().for_each(|&target| self.label(target));
                with_stack(|| self.statement(body));
            }
        }
    }

    fn block(&mut self, items: &[StatementId], span: Span) {
        let scope = self.scope;
        let region = self.region;
        let enclosing = std::mem::replace(&mut self.enclosing, span);
        items.iter().for_each(|&item| self.statement(item));
        if self.builder.is_open() && self.has_cleanups(region) {
            // The calls are made at the closing brace, which is then a stop.
            let start = if span.expansion.is_some() { span.start } else { span.end - 1 };
            let closing = Span { start, ..span };
            self.quiet_stop(closing);
            self.unwind(region, self.origin(closing));
        } else if self.builder.is_open() {
            self.unwind(region, Origin::Artificial);
        }
        self.scope = scope;
        self.region = region;
        self.enclosing = enclosing;
    }

    fn jump(&mut self, target: TargetId, span: Span) {
        self.unwind(self.tree.targets[target].region, self.origin(span));
        self.terminate(span, Terminator::Goto(self.targets[target]));
    }

    pub(super) fn leave_function(&mut self, value: Option<NodeId>, span: Span) {
        let class = self.types.class(self.result);
        let has_cleanups = self.has_cleanups(None);
        let result = match value {
            _ if class == Class::Void => {
                value.into_iter().for_each(|value| self.discard(value));
                None
            }
            Some(value) if has_cleanups && !class.is_simple() => {
                let value = self.value(value);
                Some(self.copy_of(Typed { value, ty: self.result }, span))
            }
            Some(value) => Some(self.value(value)),
            // C asks for zero only from `main`; any other result must not be used.
            None if class.is_simple() => Some(self.zero(self.result)),
            None => Some(self.scratch(self.result, span)),
        };
        // The return itself frees the arrays.
        if has_cleanups {
            self.unwind(None, self.origin(span));
        }
        self.terminate(span, Terminator::Return(result));
    }

    fn label(&mut self, target: TargetId) {
        let block = self.targets[target];
        self.start(block);
        self.is_placed[target] = true;
        if let Some(label) = self.tree.targets[target].label {
            let name = self.names[label.name].to_owned();
            // A label belongs to the whole function, and gdb looks for it nowhere else.
            let scope = ScopeId::FUNCTION;
            self.builder.add_label(ir::Label { name, span: label.span, scope, block });
        }
    }

    fn is_switched_by(&self, condition: Condition) -> bool {
        condition.is_configurable && self.has_constant_operand(condition.node)
    }

    /// Whether a constant decides this condition or part of it, as in `DEBUG && x`.
    fn has_constant_operand(&self, mut id: NodeId) -> bool {
        let is_constant = |id| matches!(self.tree.nodes[id].kind, NodeKind::Integer(_));
        while let NodeKind::And(left, right) | NodeKind::Or(left, right) = self.tree.nodes[id].kind
        {
            if is_constant(right) {
                return true;
            }
            id = left;
        }
        is_constant(id)
    }

    pub(super) fn configured(&mut self, is_configured: bool, body: StatementId) {
        let outer = self.is_configured;
        self.is_configured |= is_configured;
        self.statement(body);
        self.is_configured = outer;
    }

    fn if_statement(&mut self, arms: &[(Condition, StatementId)], otherwise: Option<StatementId>) {
        let end = self.builder.new_block();
        let outer = self.is_configured;
        for (position, &(condition, body)) in arms.iter().enumerate() {
            let is_last = position + 1 == arms.len() && otherwise.is_none();
            let then = self.builder.new_block();
            let next = if is_last { end } else { self.builder.new_block() };
            self.stop(condition.span);
            self.branch(condition.node, then, next);
            self.is_configured |= self.is_switched_by(condition);
            self.start(then);
            self.statement(body);
            if !is_last {
                self.join(end);
                self.start(next);
            }
        }
        otherwise.into_iter().for_each(|body| self.statement(body));
        self.is_configured = outer;
        self.start(end);
    }

    fn repeat(&mut self, repetition: &Loop) {
        let Loop { tests_first, condition, step, body, next_round, end } = *repetition;
        let next_round = self.targets[next_round];
        let end = self.targets[end];
        let first = self.builder.new_block();
        if tests_first {
            let test = if step.is_some() { self.builder.new_block() } else { next_round };
            self.start(test);
            self.stop(condition.span);
            self.branch(condition.node, first, end);
            self.start(first);
            self.configured(self.is_switched_by(condition), body);
            if let Some((step, span)) = step {
                self.start(next_round);
                self.quiet_stop(span);
                self.discard(step);
            }
            self.join(test);
        } else {
            self.start(first);
            self.statement(body);
            self.start(next_round);
            self.quiet_stop(condition.span);
            self.branch(condition.node, first, end);
        }
        self.start(end);
    }
}
