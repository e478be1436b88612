//! Labels, and where a jump may go (C17 6.8.1 and 6.8.6).

use super::*;
use crate::c::typed::{Region, RegionId, RegionKind, Statement, StatementId, Target, TargetId};
use crate::ir::LandingId;

/// What is known of a function's labels and of the statements around the present one.
#[derive(Default)]
pub struct Jumps {
    /// The innermost region that is open.
    pub region: Option<RegionId>,
    pub break_target: Option<TargetId>,
    pub continue_target: Option<TargetId>,
    pub switch: Option<switch::OpenSwitch>,
    /// Where the first `goto *address` stands.
    pub computed_goto: Option<Span>,
    /// What each name stands for. A name declared with `__label__` hides the function's own.
    visible: FxHashMap<Name, TargetId>,
    /// The names that `__label__` has hidden in the open blocks, with what they stood for.
    hidden: Vec<(Name, Option<TargetId>)>,
    /// Each label that is jumped to or has its address taken, and where that first happened.
    mentions: FxHashMap<TargetId, Identifier>,
    landings: FxHashMap<TargetId, LandingId>,
    gotos: Vec<Goto>,
}

struct Goto {
    from: Option<RegionId>,
    to: TargetId,
    span: Span,
}

impl Checker<'_> {
    pub(super) fn jumps(&mut self) -> &mut Jumps {
        &mut self.function.as_mut().expect("statements are in functions").jumps
    }

    /// A target in the present region.
    pub(super) fn new_target(&mut self) -> TargetId {
        let region = self.jumps().region;
        self.env.tree.targets.push(Target { label: None, region })
    }

    /// Puts the rest of the block in a new region.
    pub(super) fn enter_region(
        &mut self,
        kind: RegionKind,
        span: Span,
        statements: &mut Vec<StatementId>,
    ) {
        let Some(function) = &mut self.function else { return };
        let region =
            self.env.tree.regions.push(Region { parent: function.jumps.region, kind, span });
        function.jumps.region = Some(region);
        self.add_statement(statements, Statement::Enter(region));
    }

    /// Checks a block, at whose end the labels that it declares with `__label__` are forgotten.
    pub(super) fn with_local_labels<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.jumps().hidden.len();
        let checked = check(self);
        let jumps = self.jumps();
        for (name, target) in jumps.hidden.drain(outer..).rev() {
            match target {
                Some(target) => jumps.visible.insert(name, target),
                None => jumps.visible.remove(&name),
            };
        }
        checked
    }

    pub(super) fn declare_local_label(&mut self, label: Identifier) {
        let target = self.new_target();
        let jumps = self.jumps();
        jumps.hidden.push((label.name, jumps.visible.insert(label.name, target)));
    }

    fn label_target(&mut self, name: Name) -> TargetId {
        if let Some(&target) = self.jumps().visible.get(&name) {
            return target;
        }
        let target = self.new_target();
        self.jumps().visible.insert(name, target);
        target
    }

    fn mention_label(&mut self, label: Identifier) -> TargetId {
        let target = self.label_target(label.name);
        self.jumps().mentions.entry(target).or_insert(label);
        target
    }

    pub(super) fn define_label(&mut self, label: Identifier) -> Checked<TargetId> {
        let id = self.label_target(label.name);
        if let Some(earlier) = self.env.tree.targets[id].label {
            return self.redeclared(
                "redefinition",
                label,
                "is already a label in this function",
                earlier.span,
            );
        }
        self.env.tree.targets[id] = Target { label: Some(label), region: self.jumps().region };
        Some(id)
    }

    pub(super) fn goto(&mut self, label: Identifier, span: Span) -> Statement {
        let to = self.mention_label(label);
        let jumps = self.jumps();
        jumps.gotos.push(Goto { from: jumps.region, to, span });
        Statement::Goto(to, span)
    }

    pub(super) fn label_address(&mut self, label: Identifier, span: Span) -> Checked<NodeId> {
        let Some(function) = &self.function else {
            return self.fail(
                "misplaced-statement",
                span,
                "a label has no address outside a function",
            );
        };
        let function = function.id?;
        let target = self.mention_label(label);
        let landings = &mut self.function.as_mut()?.jumps.landings;
        let landing =
            *landings.entry(target).or_insert_with(|| self.env.tree.landings.push(target));
        let address = NodeKind::Address(ir::Symbol::Landing(function, landing), 0);
        Some(self.add(address, self.env.types.void_pointer, span))
    }

    /// Reports a jump that would enter a region which must be entered at its start.
    pub(super) fn check_entry(&mut self, from: Option<RegionId>, to: Option<RegionId>, span: Span) {
        let barrier = self.env.tree.regions_left(to, from).find_map(|region| match region.kind {
            RegionKind::Cleanup(_) => None,
            RegionKind::StatementExpression => Some(("a statement expression", region.span)),
            _ => Some(("the scope of an array's variable length", region.span)),
        });
        if let Some((what, start)) = barrier {
            let error = Diagnostic::error("invalid-jump", span, format!("cannot jump into {what}"));
            self.report::<()>(error.related(start, "it starts here"));
        }
    }

    /// Checks what can be known only at the end of the function.
    pub(super) fn check_jumps(&mut self) {
        let Jumps { mentions, gotos, computed_goto, .. } = std::mem::take(self.jumps());
        for (target, label) in mentions {
            if self.env.tree.targets[target].label.is_none() {
                self.unknown_label(label);
            }
        }
        for Goto { from, to, span } in gotos {
            if let Target { label: Some(_), region } = self.env.tree.targets[to] {
                self.check_entry(from, region, span);
            }
        }
        // Every computed `goto` can reach every landing, so no value can be waiting at one.
        let tree = &self.env.tree;
        let is_in_expression = |&target: &TargetId| {
            let mut regions = tree.regions_left(tree.targets[target].region, None);
            regions.any(|region| matches!(region.kind, RegionKind::StatementExpression))
        };
        if let Some(span) = computed_goto.filter(|_| tree.landings.values().any(is_in_expression)) {
            self.refuse::<()>(span, "a computed `goto` to a label in a statement expression is");
        }
    }

    fn unknown_label(&mut self, label: Identifier) {
        let message = format!("this function has no label {}", self.quote(label.name));
        let mut error = Diagnostic::error("unknown-label", label.span, message);
        if self.may_suggest() {
            let defined = self.env.tree.targets.values().filter_map(|target| target.label);
            error = error.suggest(&self.names[label.name], defined.map(|it| &self.names[it.name]));
        }
        self.report::<()>(error);
    }
}
