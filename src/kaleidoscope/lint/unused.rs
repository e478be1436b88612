//! Finds values that are thrown away, and variables that are never read.

use crate::diagnostic::{Diagnostic, Lint, abbreviate};
use crate::kaleidoscope::ast::{ExprId, ExprKind, Loop};
use crate::kaleidoscope::declarations::Sequence;
use crate::kaleidoscope::library::{self, Special};
use crate::kaleidoscope::lower::Checked;
use crate::kaleidoscope::operators::Builtin;
use crate::kaleidoscope::resolve::Meaning;
use crate::support::Table;

static UNUSED_VALUE: Lint = Lint::shown("unused-value", &["unused", "all"]);
static UNUSED_VARIABLE: Lint = Lint::shown("unused-variable", &["unused", "all"]);

/// Such a variable is often there to be watched in a debugger.
static UNUSED_BUT_SET: Lint = Lint::on_request("unused-but-set-variable", &["unused", "all"]);

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Used,
    Dropped,
    /// It is what a loop's body gives, where its author may have meant it to follow the loop.
    EndsLoop,
    /// It is a whole branch, which must hold something even if it has nothing to do.
    FillsBranch,
}

pub fn values(checked: Checked) -> impl Iterator<Item = Diagnostic> {
    let tree = &checked.item.tree;
    let mut fates = tree.expressions.map(|_| Fate::Used);
    let mut warnings = Vec::new();
    let mut pure = None;
    // An expression comes after its parts.
    for (id, expr) in tree.expressions.iter().rev() {
        let fate = fates[id];
        let in_branch = if fate == Fate::Used { fate } else { Fate::FillsBranch };
        let as_step = if fate == Fate::FillsBranch { Fate::Dropped } else { fate };
        match (&expr.kind, checked.resolution.sequence(tree, id, checked.declarations)) {
            (&ExprKind::Binary { left, right, .. }, Some(sequence)) => {
                fates[left] = if sequence == Sequence::Left { as_step } else { Fate::Dropped };
                fates[right] = if sequence == Sequence::Right { as_step } else { Fate::Dropped };
            }
            (&(ExprKind::For(Loop { body, .. }) | ExprKind::While { body, .. }), _) => {
                fates[body] = Fate::EndsLoop
            }
            (&ExprKind::Var { body, .. }, _) => fates[body] = as_step,
            (&ExprKind::If { then, otherwise, .. }, _) => {
                [then, otherwise].into_iter().for_each(|it| fates[it] = in_branch)
            }
            (&ExprKind::Try(attempt), _) => {
                [attempt.body, attempt.handler].into_iter().for_each(|it| fates[it] = in_branch)
            }
            (ExprKind::Number | ExprKind::Binary { builtin: Some(Builtin::Assign), .. }, _) => {}
            (ExprKind::Variable, _) if fate == Fate::FillsBranch => {}
            _ if fate == Fate::Used => {}
            _ => warnings.extend(dropped(
                checked,
                id,
                fate,
                pure.get_or_insert_with(|| purity(checked)),
            )),
        }
    }
    warnings.into_iter().rev()
}

fn dropped(
    checked: Checked,
    id: ExprId,
    fate: Fate,
    pure: &Table<ExprId, bool>,
) -> Option<Diagnostic> {
    use Builtin::*;
    let expr = &checked.item.tree[id];
    let comparison = |help| {
        Some(UNUSED_VALUE.at(expr.span, "the result of this comparison is not used").help(help))
    };
    match expr.kind {
        ExprKind::Binary { builtin: Some(Equal), .. } => comparison("to assign, write `=`"),
        ExprKind::Binary { builtin: Some(NotEqual | Less | Greater | LessOrEqual | GreaterOrEqual), .. } => {
            comparison("test it with `if` or `assert`, or remove it")
        }
        ExprKind::Unary { operand, .. } if matches!(checked.item.tree[operand].kind, ExprKind::Number) => None,
        _ => pure[id].then(|| {
            UNUSED_VALUE.at(expr.span, "this value is not used").help(match fate {
                Fate::EndsLoop => "a loop's body reaches as far right as it can; put parentheses round the loop to end it sooner",
                _ => "assign it to a variable, or remove it",
            })
        }),
    }
}

/// For each expression, whether it is known to do nothing but give a value.
fn purity(checked: Checked) -> Table<ExprId, bool> {
    let mut pure = Table::with_capacity(checked.item.tree.expressions.len());
    for (id, expr) in checked.item.tree.expressions.iter() {
        let calls_nothing = match checked.resolution.meanings[id] {
            Meaning::Function(function) => {
                let declaration = &checked.declarations.table[function];
                declaration.is_implicit
                    && declaration.definition.is_none()
                    && library::routine(&declaration.name, declaration.signature.as_ref()).is_none()
            }
            Meaning::Special(special) => {
                matches!(special, Special::Int | Special::IsNan | Special::Len)
            }
            _ => true,
        };
        let has_pure_parts = match expr.kind {
            ExprKind::Number | ExprKind::String | ExprKind::Variable => true,
            ExprKind::Binary { builtin: Some(Builtin::Assign), .. } => false,
            ExprKind::Binary { left, right, .. }
            | ExprKind::Index { array: left, index: right } => pure[left] && pure[right],
            ExprKind::Unary { operand: only, .. } | ExprKind::Field { object: only, .. } => {
                pure[only]
            }
            ExprKind::Call { ref arguments, .. } => arguments.iter().all(|&it| pure[it]),
            _ => false,
        };
        pure.push(calls_nothing && has_pure_parts);
    }
    pure
}

/// Those that `var` binds. A loop's counter, a parameter and an error need a name even if unused.
pub fn variables(checked: Checked) -> Vec<Diagnostic> {
    let tree = &checked.item.tree;
    let mut mentions = tree.bindings.map(|_| 0u32);
    let mut assignments = tree.bindings.map(|_| 0u32);
    let mut bound = Vec::new();
    for (id, expr) in tree.expressions.iter() {
        match (&expr.kind, checked.resolution.meanings[id]) {
            (_, Meaning::Variable(binding)) => mentions[binding] += 1,
            (&ExprKind::Binary { builtin: Some(Builtin::Assign), left, .. }, _) => {
                if let Meaning::Variable(binding) = checked.resolution.meanings[left] {
                    assignments[binding] += 1;
                }
            }
            (ExprKind::Var { bindings, .. }, _) => {
                bound.extend(bindings.iter().map(|it| it.variable))
            }
            _ => {}
        }
    }
    let unread = bound.into_iter().filter(|&binding| mentions[binding] == assignments[binding]);
    let warnings = unread.filter_map(|binding| {
        let name = checked.sources.text(tree.bindings[binding]);
        let name = Some(abbreviate(name)).filter(|name| !name.starts_with('_'))?;
        let (lint, fate) = match mentions[binding] {
            0 => (&UNUSED_VARIABLE, "is never used"),
            _ => (&UNUSED_BUT_SET, "is set but never read"),
        };
        let warning = lint.at(tree.bindings[binding], format!("`{name}` {fate}"));
        Some(warning.help(format!("remove it, or call it `_{name}` to keep it")))
    });
    warnings.collect()
}
