//! Statements and declarations.

use super::*;
use crate::c::typed::{Condition, InitialId, Loop, NodeKind, Statement, StatementId};
use crate::ir::{LocalId, Op, Place, Scalar};
use crate::support::with_stack;

impl Lowerer<'_> {
    pub(super) fn statement(&mut self, id: StatementId) {
        match self.tree.statements[id] {
            Statement::Empty => {}
            Statement::Evaluate(node, span) => {
                self.stop(span);
                self.discard(node);
            }
            Statement::Bind(local, value, span) => {
                self.stop(span);
                let value = self.value(value);
                self.builder.store(self.origin(span), Place::Local(local), value);
                self.reveal(local, span);
            }
            Statement::Declare(local, initial, span) => {
                if let Some(initial) = initial {
                    self.stop(span);
                    self.initialize(local, initial, span);
                } else if self.builder.is_open() {
                    self.builder.effect(self.origin(span), Op::Unset(local));
                }
                self.reveal(local, span);
            }
            Statement::DeclareStatic(global, span) => {
                self.open_scope(span);
                if let Some(variable) = &mut self.globals[global].variable {
                    variable.owner = Some((self.function, self.scope));
                }
            }
            Statement::Goto(target, span) => {
                self.stop(span);
                self.terminate(span, Terminator::Goto(self.targets[target]));
            }
            Statement::Break(target, span) => {
                self.quiet_stop(span);
                self.terminate(span, Terminator::Goto(self.targets[target]));
            }
            Statement::Return(value, span) => {
                self.stop(span);
                let value = value.map(|value| self.value(value));
                self.terminate(span, Terminator::Return(value));
            }
            Statement::Block(ref items, span) => with_stack(|| self.block(items, span)),
            Statement::If { ref arms, otherwise } => {
                with_stack(|| self.if_statement(arms, otherwise))
            }
            Statement::Switch { value, ref cases, default, body, end } => {
                self.dispatch(value, cases, default);
                let is_constant = matches!(self.tree.nodes[value.node].kind, NodeKind::Integer(_));
                with_stack(|| self.configured(is_constant, body));
                self.start(self.targets[end]);
            }
            Statement::Loop(ref repetition) => with_stack(|| self.repeat(repetition)),
            Statement::Labeled(ref targets, body) => {
                targets.iter().for_each(|&target| self.label(target));
                with_stack(|| self.statement(body));
            }
        }
    }

    fn block(&mut self, items: &[StatementId], span: Span) {
        let outer = (self.scope, std::mem::replace(&mut self.enclosing, span));
        items.iter().for_each(|&item| self.statement(item));
        (self.scope, self.enclosing) = outer;
    }

    /// Opens a scope from the end of a declarator to the end of its block.
    fn open_scope(&mut self, declarator: Span) {
        let span = Span { start: declarator.end, ..declarator }.to(self.enclosing);
        self.scope = self.builder.new_scope(self.scope, span);
    }

    /// Makes a variable visible from here on.
    fn reveal(&mut self, local: LocalId, declarator: Span) {
        self.open_scope(declarator);
        if let Some(variable) = &mut self.builder.local_mut(local).variable {
            variable.scope = self.scope;
        }
    }

    pub(super) fn initialize(&mut self, local: LocalId, initial: InitialId, span: Span) {
        let (initial, ty) = (&self.tree.initials[initial], self.tree.locals[local].1);
        if self.types.class(ty).is_scalar() {
            let value = self.value(initial.parts[0].1);
            return self.builder.store(self.origin(span), Place::Local(local), value);
        }
        let start = self.emit(span, Scalar::Pointer, Op::AddressOf(local));
        if initial.needs_zeroing {
            self.builder.effect(self.origin(span), Op::Zero { to: start, layout: self.layout(ty) });
        }
        for &(offset, part) in &initial.parts {
            let value = self.value(part);
            let part = &self.tree.nodes[part];
            let address = self.displace(start, offset as i64, part.span);
            self.write(Place::at(address), value, part.ty, part.span);
        }
    }

    fn label(&mut self, target: TargetId) {
        let block = self.targets[target];
        self.start(block);
        if let Some(label) = self.tree.targets[target] {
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

    fn configured(&mut self, is_configured: bool, body: StatementId) {
        let outer = self.is_configured;
        self.is_configured |= is_configured;
        self.statement(body);
        self.is_configured = outer;
    }

    fn if_statement(&mut self, arms: &[(Condition, StatementId)], otherwise: Option<StatementId>) {
        let (end, outer) = (self.builder.new_block(), self.is_configured);
        for (position, &(condition, body)) in arms.iter().enumerate() {
            let is_last = position + 1 == arms.len() && otherwise.is_none();
            let (then, next) =
                (self.builder.new_block(), if is_last { end } else { self.builder.new_block() });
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

    fn dispatch(&mut self, value: Condition, cases: &[(i64, TargetId)], default: TargetId) {
        self.stop(value.span);
        let terminator = match self.tree.nodes[value.node].kind {
            NodeKind::Integer(known) => {
                let case = cases.iter().find(|case| case.0 == known);
                Terminator::Goto(self.targets[case.map_or(default, |case| case.1)])
            }
            _ => Terminator::Switch {
                value: self.value(value.node),
                cases: cases.iter().map(|&(bits, target)| (bits, self.targets[target])).collect(),
                default: self.targets[default],
            },
        };
        self.terminate(value.span, terminator);
    }

    fn repeat(&mut self, repetition: &Loop) {
        let Loop { tests_first, condition, step, body, next_round, end } = *repetition;
        let (next_round, end) = (self.targets[next_round], self.targets[end]);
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
