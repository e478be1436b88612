//! Warns of code that compiles, but is probably not what its author meant.

mod indentation;
mod loop_count;
mod unused;

use super::ast::{Item, ItemKind};
use super::lower::Checked;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// Looks at the items of a program, in order.
#[derive(Default)]
pub struct Linter {
    /// The item before, if it was a definition, and that definition's body.
    previous: Option<(Span, Span)>,
}

impl Linter {
    /// `checked` has no errors.
    pub fn item(&mut self, checked: Checked) -> Vec<Diagnostic> {
        let Item { kind, span, tree } = checked.item;
        let mut warnings = indentation::within(checked);
        if let (Some((definition, body)), ItemKind::Expression(_)) = (self.previous, kind) {
            warnings.extend(indentation::after_definition(
                checked.sources,
                definition,
                body,
                *span,
            ));
        }
        self.previous = match *kind {
            ItemKind::Definition(_, body) => Some((*span, tree[body].span)),
            _ => None,
        };
        // A step that a loop has swallowed is one mistake, not two.
        let misplaced: rustc_hash::FxHashSet<_> =
            warnings.iter().map(|it| it.primary.span).collect();
        warnings.extend(unused::values(checked).filter(|it| !misplaced.contains(&it.primary.span)));
        warnings.extend(unused::variables(checked));
        warnings.extend(loop_count::all(checked));
        warnings.sort_by_key(|warning| warning.primary.span);
        warnings
    }
}
