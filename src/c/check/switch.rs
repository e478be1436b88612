//! `switch`, and its labels (C17 6.8.4.2).

use std::collections::BTreeMap;

use super::*;
use crate::c::ast::Range;
use crate::c::fold;
use crate::c::typed::{Case, Condition, RegionId, Statement, Switch, TargetId};

/// A `switch` whose body is being checked.
pub struct OpenSwitch {
    ty: Checked<TypeId>,
    region: Option<RegionId>,
    cases: Vec<Case>,
    /// By the rank of a case's first value: that of its last, and where it stands.
    seen: BTreeMap<i128, (i128, Span)>,
    default: Option<(TargetId, Span)>,
}

impl Checker<'_> {
    pub(super) fn switch(
        &mut self,
        value: ExpressionId,
        body: ast::StatementId,
    ) -> Checked<Statement> {
        let span = self.span_of(value);
        let node =
            self.value(value).and_then(|it| self.require(it, Class::is_integer, "an integer"));
        let node = node.map(|node| self.promote(node));
        let ty = node.map(|node| self.node(node).ty);
        let end = self.new_target();
        let jumps = self.jumps();
        let open = OpenSwitch {
            ty,
            region: jumps.region,
            cases: Vec::new(),
            seen: BTreeMap::new(),
            default: None,
        };
        let outer_switch = jumps.switch.replace(open);
        let outer_end = jumps.break_target.replace(end);
        let body = self.body(body);
        let jumps = self.jumps();
        jumps.break_target = outer_end;
        let OpenSwitch { cases, default, .. } = std::mem::replace(&mut jumps.switch, outer_switch)?;
        let value = Condition { node: node?, span, is_configurable: true };
        let default = default.map_or(end, |(target, _)| target);
        Some(Statement::Switch(Switch { value, cases, default, body, end }))
    }

    /// Checks that a label of a `switch` can stand here.
    fn enclosing_switch(&mut self, keyword: &str, span: Span) -> Checked<&mut OpenSwitch> {
        let jumps = self.jumps();
        let Some(OpenSwitch { region: from, .. }) = jumps.switch else {
            return self.fail(
                "misplaced-statement",
                span,
                format!("`{keyword}` outside a `switch`"),
            );
        };
        let to = jumps.region;
        self.check_entry(from, to, span);
        self.jumps().switch.as_mut()
    }

    pub(super) fn case(&mut self, range: Range, target: TargetId) -> Checked<()> {
        let span = self.span_of(range.first).to(self.span_of(range.last.unwrap_or(range.first)));
        let ty = self.enclosing_switch("case", span)?.ty;
        let first = self.case_value(range.first, ty)?;
        let last = range.last.map_or(Some(first), |last| self.case_value(last, ty))?;
        let signedness = self.env.types.class(ty?).signedness();
        let [low, high] = [first, last].map(|bits| fold::rank(bits, signedness));
        if low > high {
            self.warn("empty-range", "switch", span, "this range holds no value");
            return Some(());
        }
        let switch = self.jumps().switch.as_mut()?;
        if let Some((&start, &(end, earlier))) = switch.seen.range(..=high).next_back()
            && end >= low
        {
            let shared = fold::rank(start.max(low), signedness);
            let message = format!("this `switch` already has a case for {shared}");
            return self.report(
                Diagnostic::error("duplicate-case", span, message)
                    .related(earlier, "the earlier case"),
            );
        }
        switch.seen.insert(low, (high, span));
        switch.cases.push(Case { first, last, target });
        Some(())
    }

    fn case_value(&mut self, value: ExpressionId, ty: Checked<TypeId>) -> Checked<i128> {
        let exact = self.integer_constant(value, "the value of a case")?;
        let types = &self.env.types;
        Some(fold::wrap(exact, types.scalar(ty?), types.class(ty?).signedness()))
    }

    pub(super) fn default_case(&mut self, span: Span, target: TargetId) -> Checked<()> {
        let switch = self.enclosing_switch("default", span)?;
        let Some((_, earlier)) = switch.default.replace((target, span)) else { return Some(()) };
        let error =
            Diagnostic::error("duplicate-case", span, "this `switch` already has a `default`");
        self.report(error.related(earlier, "the earlier one"))
    }
}
