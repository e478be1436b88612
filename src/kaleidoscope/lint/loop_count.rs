//! Finds a `for` that is written as in C, where it would run one round less.

use crate::diagnostic::{Diagnostic, Lint, abbreviate};
use crate::kaleidoscope::ast::{ExprId, ExprKind, Loop};
use crate::kaleidoscope::lower::Checked;
use crate::kaleidoscope::operators::Builtin;
use crate::kaleidoscope::resolve::Meaning;

static LOOP_COUNT: Lint = Lint::shown("loop-count", &["all"]);

/// The author of a literal bound may well have counted the rounds.
static LITERAL_LOOP_COUNT: Lint = Lint::on_request("loop-count", &["all"]);

pub fn all(checked: Checked) -> impl Iterator<Item = Diagnostic> {
    checked.item.tree.expressions.values().filter_map(move |expr| match expr.kind {
        ExprKind::For(for_loop) => review(checked, for_loop),
        _ => None,
    })
}

/// C's two ways to count `n` rounds are `i = 0, i < n` and `i = 1, i <= n`.
fn review(checked: Checked, for_loop: Loop) -> Option<Diagnostic> {
    let Checked { sources, item, resolution, .. } = checked;
    let tree = &item.tree;
    let literal = |id: ExprId| resolution.whole_literal(sources, tree, id);
    let ExprKind::Binary { builtin: Some(comparison), left, right, .. } =
        tree[for_loop.condition].kind
    else {
        return None;
    };
    let counts_by_one = for_loop.step.is_none_or(|step| literal(step) == Some(1))
        && resolution.meanings[left] == Meaning::Variable(for_loop.variable);
    // `n - 1` and 99 show that the author knows of the extra round.
    let is_count = match tree[right].kind {
        ExprKind::Number => literal(right).is_some_and(|count| count % 10 != 9),
        ExprKind::Variable | ExprKind::Field { .. } | ExprKind::Call { .. } => true,
        _ => false,
    };
    let start = literal(for_loop.start).filter(|_| counts_by_one && is_count)?;
    let [counter, bound] = [left, right].map(|id| abbreviate(sources.text(tree[id].span)));
    let (last, fix) = match (start, comparison) {
        (0, Builtin::Less) => (bound.to_string(), format!("{counter} < {bound} - 1")),
        (1, Builtin::LessOrEqual) => (format!("{bound} + 1"), format!("{counter} < {bound}")),
        _ => return None,
    };
    let message = format!("this loop runs once more than in C: last with `{counter}` = `{last}`");
    let help = format!("`for` tests after its body; write `{fix}`, or use `while`");
    let lint = if literal(right).is_some() { &LITERAL_LOOP_COUNT } else { &LOOP_COUNT };
    Some(lint.at(tree[for_loop.condition].span, message).help(help))
}
