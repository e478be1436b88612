//! Warns of variables, functions and values that nothing uses.

use super::attributes::Traits;
use super::linkage::{Entity, State};
use super::*;
use crate::c::ast::{BinaryOperator, ExpressionKind, UnaryOperator};
use crate::c::lints::*;
use crate::ir::Predicate;
use crate::support::Id;

/// What one function does with its variables.
#[derive(Default)]
pub struct Usage {
    /// By [`LocalId`].
    locals: Vec<Counts>,
    watched: Vec<Watched>,
    mentioned_statics: FxHashSet<GlobalId>,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    mentions: u32,
    /// Of those, the ones as the target of an `=` whose own value is dropped.
    assignments: u32,
}

struct Watched {
    name: Identifier,
    subject: Subject,
}

#[derive(Clone, Copy)]
pub enum Subject {
    Parameter(LocalId),
    Local(LocalId),
    Static(GlobalId),
}

impl Usage {
    fn counts(&mut self, local: LocalId) -> &mut Counts {
        if self.locals.len() <= local.index() {
            self.locals.resize(local.index() + 1, Counts::default());
        }
        &mut self.locals[local.index()]
    }

    #[inline]
    pub fn mention(&mut self, meaning: Meaning) {
        match meaning {
            Meaning::Local { id, .. } => self.counts(id).mentions += 1,
            Meaning::Static(id, _) => drop(self.mentioned_statics.insert(id)),
            _ => {}
        }
    }

    pub fn watch(&mut self, name: Identifier, subject: Subject) {
        self.watched.push(Watched { name, subject });
    }
}

impl Traits {
    /// Whether an attribute gives it a use, or says that it needs none.
    pub fn excuses_disuse(&self) -> bool {
        let runs_itself = self.behaviour.constructor.or(self.behaviour.destructor).is_some();
        self.is_maybe_unused || self.is_used || self.cleanup.is_some() || runs_itself
    }
}

impl Checker<'_> {
    pub(super) fn report_unused_variables(&mut self, mut usage: Usage) {
        for Watched { name, subject } in std::mem::take(&mut usage.watched) {
            let remedy = "remove it, or mark it `__attribute__((unused))`";
            let (lint, problem, help) = match subject {
                Subject::Static(id) if !usage.mentioned_statics.contains(&id) => {
                    (&UNUSED_VARIABLE, "is never used", remedy)
                }
                Subject::Parameter(id) if usage.counts(id).mentions == 0 => (
                    &UNUSED_PARAMETER,
                    "is never used",
                    "remove it, or cast it to `void` in the body",
                ),
                Subject::Local(id) => match *usage.counts(id) {
                    Counts { mentions: 0, .. } => (&UNUSED_VARIABLE, "is never used", remedy),
                    Counts { mentions, assignments } if mentions == assignments => {
                        (&UNUSED_BUT_SET_VARIABLE, "is set, but never read", remedy)
                    }
                    _ => continue,
                },
                _ => continue,
            };
            self.lint(
                lint.at(name.span, format!("{} {problem}", self.quote(name.name))).help(help),
            );
        }
    }

    /// `written`, which gave `value`, is evaluated only for its effects.
    pub(super) fn check_dropped(&mut self, mut written: ExpressionId, mut value: NodeId) {
        while let ExpressionKind::Binary(BinaryOperator::Comma, left, right) =
            self.ast.expressions[written].kind
            && let NodeKind::Comma(first, second) = self.node(value).kind
        {
            self.check_dropped_operand(right, second);
            written = left;
            value = first;
        }
        self.check_dropped_operand(written, value);
    }

    fn check_dropped_operand(&mut self, written: ExpressionId, value: NodeId) {
        use ExpressionKind::*;
        let ast::Expression { ref kind, span } = self.ast.expressions[written];
        let Node { access, .. } = *self.node(value);
        let is_function = matches!(self.class(value), Class::Pointer(it) if self.env.types.class(it).is_function());
        let help = match *kind {
            Assign(None, target, _) => return self.note_assignment(target),
            // A macro that has a value is often used without it.
            _ if span.expansion.is_some() || access.is_volatile => return,
            _ if self.class(value) == Class::Void => return,
            Binary(BinaryOperator::Compare(Predicate::Equal), ..) => "use `=` to assign",
            Name(_) | Member { .. } if is_function => "add `()` to call it",
            Unary(UnaryOperator::Dereference, operand)
                if matches!(self.ast.expressions[operand].kind, Step { .. }) =>
            {
                "`++` and `--` bind tighter than `*`: write `(*p)++` to change what `p` points to"
            }
            Binary(BinaryOperator::Compare(_) | BinaryOperator::Arithmetic(_), ..)
            | Name(_)
            | Number { .. }
            | Character(_)
            | String(_)
            | Unary(..)
            | Index(..)
            | Member { .. } => "assign it to something, or cast it to `void`",
            _ => return,
        };
        self.lint(UNUSED_VALUE.at(span, "this value is not used").help(help));
    }

    fn note_assignment(&mut self, target: ExpressionId) {
        if let ExpressionKind::Name(name) = self.ast.expressions[target].kind
            && let Some(Symbol { meaning: Meaning::Local { id, ty, .. }, .. }) =
                self.env.symbols.get(name)
            && !self.env.types.qualifiers(ty).has(Qualifiers::VOLATILE)
            && let Some(function) = &mut self.function
        {
            function.usage.counts(id).assignments += 1;
        }
    }
}

impl Environment {
    /// Warns of each `static` outside a function that nothing names. A constant and an `inline`
    /// function are let off, since headers are full of them.
    pub(super) fn report_unused_statics(&mut self, names: &Names) {
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return;
        }
        let entities = self.linked.entities.values();
        let aliased: FxHashSet<_> =
            entities.clone().filter_map(|it| Some(it.traits.alias.as_ref()?.0.as_str())).collect();
        let is_idle = |entity: &&Entity| {
            entity.is_internal
                && !entity.is_mentioned
                && entity.state > State::Declared
                && entity.provenance == Provenance::Program
                && !entity.function.is_ever_inline
                && !entity.traits.excuses_disuse()
                && !aliased.contains(&names[entity.name.name])
        };
        for entity in entities.filter(is_idle) {
            let lint = match self.types.class(entity.ty) {
                Class::Function(_) => &UNUSED_FUNCTION,
                _ if self.types.is_read_only(entity.ty) => continue,
                _ => &UNUSED_VARIABLE,
            };
            let message = format!("`{}` is never used", abbreviate(&names[entity.name.name]));
            let help = "remove it, or mark it `__attribute__((unused))`";
            self.diagnostics.push(lint.at(entity.name.span, message).help(help));
        }
    }
}
