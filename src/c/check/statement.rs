//! Statements (C17 6.8), and GNU C's statement expressions.

use super::assignment::Purpose;
use super::*;
use crate::c::ast::{Declaration, ExpressionKind, Label, StatementKind, Storage};
use crate::c::typed::{Condition, Loop, RegionKind, Statement, StatementId, TargetId};
use crate::support::with_stack;

/// The clauses of a `for`.
#[derive(Clone, Copy)]
struct Clauses {
    start: ast::StatementId,
    condition: Option<ExpressionId>,
    step: Option<ExpressionId>,
}

impl Checker<'_> {
    pub(super) fn block_items(&mut self, items: &[ast::StatementId]) -> Vec<StatementId> {
        let mut statements = Vec::with_capacity(items.len());
        for &item in items {
            match &self.ast.statements[item].kind {
                StatementKind::Declaration(it) => self.declaration(it, &mut statements),
                _ => statements.push(self.statement(item)),
            }
        }
        statements
    }

    fn statement(&mut self, id: ast::StatementId) -> StatementId {
        let statement = with_stack(|| self.checked_statement(id));
        self.has_error |= statement.is_none();
        self.env.tree.statements.push(statement.unwrap_or(Statement::Empty))
    }

    /// A controlled statement is a block, with braces or without.
    pub(super) fn body(&mut self, id: ast::StatementId) -> StatementId {
        self.scoped(|this| this.statement(id))
    }

    fn checked_statement(&mut self, id: ast::StatementId) -> Checked<Statement> {
        let ast::Statement { ref kind, span } = self.ast.statements[id];
        match *kind {
            StatementKind::Empty => Some(Statement::Empty),
            // The parser has reported that a declaration cannot stand here.
            StatementKind::Declaration(_) => Some(Statement::Block(self.block_items(&[id]), span)),
            StatementKind::Expression(expression) => {
                let value = self.value(expression)?;
                if self.value_statement != Some(id) {
                    self.check_dropped(expression, value);
                }
                Some(Statement::Evaluate(value, span))
            }
            StatementKind::Block(ref block) => {
                let items = |this: &mut Self| this.block_items(&block.items);
                Some(Statement::Block(self.scoped(|this| this.with_local_labels(items)), span))
            }
            StatementKind::If { ref arms, otherwise } => {
                Some(self.scoped(|this| this.if_statement(arms, otherwise)))
            }
            StatementKind::Switch { value, body } => self.scoped(|this| this.switch(value, body)),
            StatementKind::While { condition, body } => self.scoped(|this| {
                let condition = this.condition(condition);
                this.make_loop(body, None, true, |_| condition)
            }),
            StatementKind::DoWhile { body, condition } => self
                .scoped(|this| this.make_loop(body, None, false, |this| this.condition(condition))),
            StatementKind::For { start, condition, step, body } => self
                .scoped(|this| this.for_statement(Clauses { start, condition, step }, body, span)),
            StatementKind::Labeled { ref labels, body } => {
                let targets = self.labels(labels);
                Some(Statement::Labeled(targets, self.statement(body)))
            }
            StatementKind::LocalLabels(ref labels) => {
                labels.iter().for_each(|&label| self.declare_local_label(label));
                Some(Statement::Empty)
            }
            StatementKind::Goto(label) => Some(self.goto(label, span)),
            StatementKind::ComputedGoto(address) => {
                let address = self.value(address)?;
                self.require(address, Class::is_pointer, "a pointer")?;
                self.jumps().computed_goto.get_or_insert(span);
                Some(Statement::ComputedGoto(address, span))
            }
            StatementKind::Break => match self.jumps().break_target {
                Some(target) => Some(Statement::Break(target, span)),
                None => {
                    self.fail("misplaced-statement", span, "`break` outside a loop or `switch`")
                }
            },
            StatementKind::Continue => match self.jumps().continue_target {
                Some(target) => Some(Statement::Goto(target, span)),
                None => self.fail("misplaced-statement", span, "`continue` outside a loop"),
            },
            StatementKind::Return(value) => self.return_statement(value, span),
            StatementKind::Assembly(ref it) => {
                Some(Statement::Assembly(Box::new(self.assembly(it)?), span))
            }
        }
    }

    fn condition(&mut self, expression: ExpressionId) -> Checked<Condition> {
        let ast::Expression { ref kind, span } = self.ast.expressions[expression];
        let is_configurable = !matches!(kind, ExpressionKind::Number { from_macro: false, .. });
        Some(Condition { node: self.test(expression)?, span, is_configurable })
    }

    fn if_statement(
        &mut self,
        arms: &[(ExpressionId, ast::StatementId)],
        otherwise: Option<ast::StatementId>,
    ) -> Statement {
        let mut checked = Vec::with_capacity(arms.len());
        let outer = self.is_switched_off;
        let mut is_rest_off = outer;
        for &(condition, body) in arms {
            self.is_switched_off = is_rest_off;
            let condition = self.condition(condition);
            let truth = condition.and_then(|condition| self.truth(condition.node));
            self.is_switched_off |= truth == Some(false);
            is_rest_off |= truth == Some(true);
            let body = self.body(body);
            self.has_error |= condition.is_none();
            checked.extend(condition.map(|condition| (condition, body)));
        }
        self.is_switched_off = is_rest_off;
        let otherwise = otherwise.map(|body| self.body(body));
        self.is_switched_off = outer;
        Statement::If { arms: checked, otherwise }
    }

    fn make_loop(
        &mut self,
        body: ast::StatementId,
        step: Option<(NodeId, Span)>,
        tests_first: bool,
        condition: impl FnOnce(&mut Self) -> Checked<Condition>,
    ) -> Checked<Statement> {
        let next_round = self.new_target();
        let end = self.new_target();
        let outer_round = self.jumps().continue_target.replace(next_round);
        let outer_end = self.jumps().break_target.replace(end);
        let body = self.body(body);
        self.jumps().continue_target = outer_round;
        self.jumps().break_target = outer_end;
        let condition = condition(self)?;
        Some(Statement::Loop(Loop { tests_first, condition, step, body, next_round, end }))
    }

    fn for_statement(
        &mut self,
        clauses: Clauses,
        body: ast::StatementId,
        span: Span,
    ) -> Checked<Statement> {
        let mut statements = self.block_items(&[clauses.start]);
        self.check_loop_declaration(clauses.start);
        let condition = match clauses.condition {
            Some(condition) => self.condition(condition),
            None => {
                let span = Span { end: span.end.min(span.start + "for".len() as u32), ..span };
                Some(Condition { node: self.int(1, span), span, is_configurable: false })
            }
        };
        let step = clauses.step.and_then(|step| {
            let value = self.value(step);
            self.has_error |= value.is_none();
            self.check_dropped(step, value?);
            Some((value?, self.span_of(step)))
        });
        let repetition = self.make_loop(body, step, true, |_| condition)?;
        self.add_statement(&mut statements, repetition);
        Some(Statement::Block(statements, span))
    }

    fn check_loop_declaration(&mut self, start: ast::StatementId) {
        let ast::Statement {
            kind: StatementKind::Declaration(Declaration::Names { specifiers, .. }),
            span,
        } = self.ast.statements[start]
        else {
            return;
        };
        if self.env.dialect.standard == Standard::C89 && self.item.provenance == Provenance::Program
        {
            return self.complain(
                "syntax",
                span,
                "a `for` loop can declare a variable only from C99 on",
            );
        }
        let storage = self.ast.specifiers[specifiers].storage;
        let is_other = |(_, symbol): (Name, Symbol)| matches!(symbol.meaning, Meaning::Linked(..));
        if matches!(storage, Some(Storage::Typedef | Storage::Extern | Storage::Static))
            || self.env.symbols.innermost().any(is_other)
            || self.env.tags.innermost().next().is_some()
        {
            let message = "a `for` loop should declare only automatic variables";
            self.warn("invalid-storage-class", "pedantic", span, message);
        }
    }

    /// Neighbouring cases share one target.
    fn labels(&mut self, labels: &[Label]) -> Vec<TargetId> {
        let mut targets = Vec::new();
        let mut shared = None;
        for label in labels {
            let outcome = match *label {
                Label::Named(name) => self.define_label(name).map(|target| targets.push(target)),
                Label::Case(range) => {
                    let target = *shared.get_or_insert_with(|| self.new_target());
                    self.case(range, target)
                }
                Label::Default(span) => {
                    let target = *shared.get_or_insert_with(|| self.new_target());
                    self.default_case(span, target)
                }
            };
            self.has_error |= outcome.is_none();
        }
        targets.extend(shared);
        targets
    }

    fn return_statement(&mut self, value: Option<ExpressionId>, span: Span) -> Checked<Statement> {
        let value = match value {
            Some(value) => Some(self.value(value)?),
            None => None,
        };
        let result = self.function.as_ref()?.result?;
        let message = match (value, self.env.types.class(result)) {
            (None, Class::Void) => return Some(Statement::Return(None, span)),
            (Some(value), Class::Void) if self.class(value) == Class::Void => {
                return Some(Statement::Return(Some(value), span));
            }
            (Some(_), Class::Void) => {
                "a function that returns `void` cannot return a value".to_owned()
            }
            (None, _) => format!("this function must return {}", self.describe(result)),
            (Some(value), _) => {
                let value = self.assignable(value, result, Purpose::Return)?;
                self.check_returned_address(value, span);
                return Some(Statement::Return(Some(value), span));
            }
        };
        self.tolerate(Diagnostic::error("type-mismatch", span, message), "return-mismatch");
        Some(Statement::Return(value, span))
    }

    /// `({ ... })`. Its value is that of its last statement, if that is an expression.
    pub(super) fn statement_expression(
        &mut self,
        block: ast::StatementId,
        span: Span,
    ) -> Checked<NodeId> {
        if self.function.is_none() || self.is_in_prototype {
            let message = "a statement expression can stand only in a function's body";
            return self.fail("misplaced-statement", span, message);
        }
        let StatementKind::Block(ast::Block { ref items, .. }) = self.ast.statements[block].kind
        else {
            return None;
        };
        let evaluation =
            if self.evaluation.wants_constant() { Evaluation::AtRunTime } else { self.evaluation };
        let had_error = std::mem::take(&mut self.has_error);
        let unlabeled = |&id: &ast::StatementId| match self.ast.statements[id].kind {
            StatementKind::Labeled { body, .. } => body,
            _ => id,
        };
        let outer = std::mem::replace(&mut self.value_statement, items.last().map(unlabeled));
        let statements = self.scoped(|this| {
            let mut statements = Vec::new();
            this.enter_region(RegionKind::StatementExpression, span, &mut statements);
            let items = |this: &mut Self| this.with_local_labels(|this| this.block_items(items));
            statements.extend(this.evaluated(evaluation, items));
            statements
        });
        self.value_statement = outer;
        let has_own_error = self.has_error;
        self.has_error |= had_error;
        let result = self.keep_last_value(&statements, items.last().copied());
        let block = self
            .env
            .tree
            .statements
            .push(Statement::Block(statements, self.ast.statements[block].span));
        let effects = self.add(NodeKind::Statements(block), TypeId::VOID, span);
        let Some(result) = result else { return (!has_own_error).then_some(effects) };
        let value = self.local_value(result, span);
        Some(self.after(&[effects], value))
    }

    /// Has the last statement of a statement expression leave its value in a temporary.
    fn keep_last_value(
        &mut self,
        statements: &[StatementId],
        written: Option<ast::StatementId>,
    ) -> Option<LocalId> {
        if let StatementKind::Declaration(_) = self.ast.statements[written?].kind {
            return None;
        }
        let mut last = *statements.last()?;
        while let Statement::Labeled(_, inner) = self.env.tree.statements[last] {
            last = inner;
        }
        let Statement::Evaluate(value, span) = self.env.tree.statements[last] else { return None };
        let result =
            (self.class(value) != Class::Void).then(|| self.temporary(self.node(value).ty))?;
        self.env.tree.statements[last] = Statement::Bind(result, value, span);
        Some(result)
    }
}
