//! Statements, and where their jumps go (C17 6.8).

use super::conversion::Purpose;
use super::*;
use crate::c::ast::{Declaration, Derivation, ExpressionKind, Label, StatementKind, Storage};
use crate::c::fold;
use crate::c::typed::{Condition, Loop, Statement, StatementId, TargetId};
use crate::support::with_stack;

/// What is known inside a function's body.
pub struct FunctionState {
    pub name: Name,
    /// The undeclared names not to report, or not again.
    pub excused: FxHashSet<Name>,
    /// The names of its `static` variables so far.
    pub statics: FxHashSet<Name>,
    pub first_private_use: Option<Span>,
    pub mentioned: Vec<TypeId>,
    result: Checked<TypeId>,
    /// Each label, and where it was first mentioned.
    labels: FxHashMap<Name, (TargetId, Span)>,
    break_target: Option<TargetId>,
    continue_target: Option<TargetId>,
    switch: Option<Switch>,
}

impl FunctionState {
    pub fn new(name: Name, result: Checked<TypeId>, excused: &[Name]) -> Self {
        let excused = excused.iter().copied().collect();
        let (statics, mentioned, labels, break_target, continue_target, switch) =
            Default::default();
        Self {
            name,
            excused,
            statics,
            first_private_use: None,
            mentioned,
            result,
            labels,
            break_target,
            continue_target,
            switch,
        }
    }
}

#[derive(Default)]
struct Switch {
    ty: Checked<TypeId>,
    cases: Vec<(i64, TargetId)>,
    seen: FxHashMap<i64, Span>,
    default: Option<(TargetId, Span)>,
}

impl Checker<'_> {
    fn state(&mut self) -> &mut FunctionState {
        self.function.as_mut().expect("statements are in functions")
    }

    pub(super) fn block_items(&mut self, items: &[ast::StatementId]) -> Vec<StatementId> {
        let mut statements = Vec::with_capacity(items.len());
        for &item in items {
            match &self.ast.statements[item].kind {
                StatementKind::Declaration(declaration) => {
                    self.declaration(declaration, &mut statements)
                }
                _ => statements.push(self.statement(item)),
            }
        }
        statements
    }

    fn statement(&mut self, id: ast::StatementId) -> StatementId {
        let statement = with_stack(|| self.checked_statement(id));
        self.has_error |= statement.is_none();
        self.unit.tree.statements.push(statement.unwrap_or(Statement::Empty))
    }

    /// A controlled statement is a block, with braces or without.
    fn body(&mut self, id: ast::StatementId) -> StatementId {
        self.scoped(|this| this.statement(id))
    }

    fn checked_statement(&mut self, id: ast::StatementId) -> Checked<Statement> {
        let ast::Statement { ref kind, span } = self.ast.statements[id];
        match *kind {
            StatementKind::Empty => Some(Statement::Empty),
            // The parser has reported that a declaration cannot stand here.
            StatementKind::Declaration(_) => Some(Statement::Block(self.block_items(&[id]), span)),
            StatementKind::Expression(expression) => {
                Some(Statement::Evaluate(self.value(expression)?, span))
            }
            StatementKind::Block(ref block) => {
                Some(Statement::Block(self.scoped(|this| this.block_items(&block.items)), span))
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
            StatementKind::For { start, condition, step, body } => {
                self.scoped(|this| this.for_statement(start, condition, step, body, span))
            }
            StatementKind::Labeled { ref labels, body } => {
                let targets = self.labels(labels);
                Some(Statement::Labeled(targets, self.statement(body)))
            }
            StatementKind::Goto(label) => Some(Statement::Goto(self.label_target(label), span)),
            StatementKind::Break => match self.state().break_target {
                Some(target) => Some(Statement::Break(target, span)),
                None => {
                    self.fail("misplaced-statement", span, "`break` outside a loop or `switch`")
                }
            },
            StatementKind::Continue => match self.state().continue_target {
                Some(target) => Some(Statement::Goto(target, span)),
                None => self.fail("misplaced-statement", span, "`continue` outside a loop"),
            },
            StatementKind::Return(value) => self.return_statement(value, span),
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
        for &(condition, body) in arms {
            let (condition, body) = (self.condition(condition), self.body(body));
            self.has_error |= condition.is_none();
            checked.extend(condition.map(|condition| (condition, body)));
        }
        Statement::If { arms: checked, otherwise: otherwise.map(|body| self.body(body)) }
    }

    fn make_loop(
        &mut self,
        body: ast::StatementId,
        step: Option<(NodeId, Span)>,
        tests_first: bool,
        condition: impl FnOnce(&mut Self) -> Checked<Condition>,
    ) -> Checked<Statement> {
        let (next_round, end) =
            (self.unit.tree.targets.push(None), self.unit.tree.targets.push(None));
        let state = self.state();
        let outer = (state.continue_target.replace(next_round), state.break_target.replace(end));
        let body = self.body(body);
        let state = self.state();
        (state.continue_target, state.break_target) = outer;
        Some(Statement::Loop(Loop {
            tests_first,
            condition: condition(self)?,
            step,
            body,
            next_round,
            end,
        }))
    }

    fn for_statement(
        &mut self,
        start: ast::StatementId,
        condition: Option<ExpressionId>,
        step: Option<ExpressionId>,
        body: ast::StatementId,
        span: Span,
    ) -> Checked<Statement> {
        let mut statements = self.block_items(&[start]);
        self.check_loop_declaration(start);
        let condition = match condition {
            Some(condition) => self.condition(condition),
            None => {
                let span = Span { end: span.end.min(span.start + "for".len() as u32), ..span };
                Some(Condition {
                    node: self.add(NodeKind::Integer(1), TypeId::INT, span),
                    span,
                    is_configurable: false,
                })
            }
        };
        let step = step.and_then(|step| {
            let value = self.value(step);
            self.has_error |= value.is_none();
            Some((value?, self.ast.expressions[step].span))
        });
        let repetition = self.make_loop(body, step, true, |_| condition)?;
        statements.push(self.unit.tree.statements.push(repetition));
        Some(Statement::Block(statements, span))
    }

    fn check_loop_declaration(&mut self, start: ast::StatementId) {
        let ast::Statement {
            kind: StatementKind::Declaration(Declaration::Names { specifiers, ref declarators }),
            span,
        } = self.ast.statements[start]
        else {
            return;
        };
        let is_function = |it: &ast::InitDeclarator| {
            matches!(
                self.ast.declarators[it.declarator].derivations.first(),
                Some(Derivation::Function { .. })
            )
        };
        let storage = self.ast.specifiers[specifiers].storage;
        if matches!(storage, Some(Storage::Typedef | Storage::Extern | Storage::Static))
            || declarators.iter().any(is_function)
            || self.unit.tags.innermost().next().is_some()
        {
            self.complain(
                "invalid-storage-class",
                span,
                "a `for` loop can declare only automatic variables",
            );
        }
    }

    fn switch(&mut self, value: ExpressionId, body: ast::StatementId) -> Checked<Statement> {
        let span = self.ast.expressions[value].span;
        let node =
            self.value(value).and_then(|it| self.require(it, Class::is_integer, "an integer"));
        let node = node.map(|node| self.promote(node));
        let switch = Switch { ty: node.map(|node| self.node(node).ty), ..Switch::default() };
        let end = self.unit.tree.targets.push(None);
        let state = self.state();
        let outer = (state.switch.replace(switch), state.break_target.replace(end));
        let body = self.body(body);
        let state = self.state();
        state.break_target = outer.1;
        let Switch { cases, default, .. } = std::mem::replace(&mut state.switch, outer.0)?;
        let value = Condition { node: node?, span, is_configurable: true };
        Some(Statement::Switch { value, cases, default: default.map_or(end, |it| it.0), body, end })
    }

    /// Neighbouring cases share one target.
    fn labels(&mut self, labels: &[Label]) -> Vec<TargetId> {
        let (mut targets, mut shared) = (Vec::new(), None);
        for label in labels {
            let mut case_target =
                || *shared.get_or_insert_with(|| self.unit.tree.targets.push(None));
            let outcome = match *label {
                Label::Named(name) => self.define_label(name).map(|target| targets.push(target)),
                Label::Case(value) => {
                    let target = case_target();
                    self.case(value, target)
                }
                Label::Default(span) => {
                    let target = case_target();
                    self.default_case(span, target)
                }
            };
            self.has_error |= outcome.is_none();
        }
        targets.extend(shared);
        targets
    }

    fn case(&mut self, value: ExpressionId, target: TargetId) -> Checked<()> {
        let span = self.ast.expressions[value].span;
        let Some(&Switch { ty, .. }) = self.state().switch.as_ref() else {
            return self.fail("misplaced-statement", span, "`case` outside a `switch`");
        };
        let exact = self.integer_constant(value, "the value of a case")?;
        let signedness = self.unit.types.class(ty?).signedness();
        let bits = fold::wrap(exact as i64, self.unit.types.scalar(ty?), signedness);
        let switch = self.state().switch.as_mut()?;
        switch.cases.push((bits, target));
        let Some(earlier) = switch.seen.insert(bits, span) else { return Some(()) };
        let message =
            format!("this `switch` already has a case for {}", fold::widen(bits, signedness));
        self.report(
            Diagnostic::error("duplicate-case", span, message).related(earlier, "the earlier case"),
        )
    }

    fn default_case(&mut self, span: Span, target: TargetId) -> Checked<()> {
        let Some(switch) = &mut self.state().switch else {
            return self.fail("misplaced-statement", span, "`default` outside a `switch`");
        };
        let Some((_, earlier)) = switch.default.replace((target, span)) else { return Some(()) };
        let error =
            Diagnostic::error("duplicate-case", span, "this `switch` already has a `default`");
        self.report(error.related(earlier, "the earlier one"))
    }

    fn label_target(&mut self, label: Identifier) -> TargetId {
        if let Some(&(target, _)) = self.state().labels.get(&label.name) {
            return target;
        }
        let target = self.unit.tree.targets.push(None);
        self.state().labels.insert(label.name, (target, label.span));
        target
    }

    fn define_label(&mut self, label: Identifier) -> Checked<TargetId> {
        let target = self.label_target(label);
        match self.unit.tree.targets[target].replace(label) {
            Some(earlier) => self.redeclared(
                "redefinition",
                label,
                "is already a label in this function",
                earlier.span,
            ),
            None => Some(target),
        }
    }

    /// Reports each label that is jumped to and not defined.
    pub(super) fn check_labels(&mut self) {
        let labels = std::mem::take(&mut self.state().labels);
        for (&name, &(target, span)) in &labels {
            if self.unit.tree.targets[target].is_none() {
                let message = format!("this function has no label {}", self.quote(name));
                let mut error = Diagnostic::error("unknown-label", span, message);
                if self.may_suggest() {
                    let defined = self.unit.tree.targets.values().flatten();
                    error =
                        error.suggest(&self.names[name], defined.map(|it| &self.names[it.name]));
                }
                self.report::<()>(error);
            }
        }
    }

    fn return_statement(&mut self, value: Option<ExpressionId>, span: Span) -> Checked<Statement> {
        let value = match value {
            Some(value) => Some(self.value(value)?),
            None => None,
        };
        let result = self.state().result?;
        let value = match (value, self.unit.types.class(result)) {
            (None, Class::Void) => None,
            (Some(_), Class::Void) => {
                return self.fail(
                    "type-mismatch",
                    span,
                    "a function that returns `void` cannot return a value",
                );
            }
            (None, _) => {
                return self.fail(
                    "type-mismatch",
                    span,
                    format!("this function must return {}", self.describe(result)),
                );
            }
            (Some(value), _) => Some(self.assignable(value, result, Purpose::Return)?),
        };
        Some(Statement::Return(value, span))
    }
}
