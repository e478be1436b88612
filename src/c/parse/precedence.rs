//! Warns of operators that do not group as they seem to, and of `=` where `==` was meant.

use super::*;
use crate::c::lints::{PARENTHESES, PARENTHESES_FOR_CLARITY};
use crate::diagnostic::Lint;
use crate::ir::{BinaryOp, Predicate};

/// An operand that is itself a binary expression, with no parentheses round it.
#[derive(Clone, Copy)]
pub struct Bare {
    operator: BinaryOperator,
    span: Span,
}

impl Parser<'_> {
    /// `id` is the expression that was read last.
    #[inline]
    pub(super) fn bare(&self, id: ExpressionId) -> Option<Bare> {
        let Expression { kind: ExpressionKind::Binary(operator, ..), span } =
            self.ast.expressions[id]
        else {
            return None;
        };
        (self.parenthesized != Some(id)).then_some(Bare { operator, span })
    }

    pub(super) fn check_grouping(&mut self, outer: BinaryOperator, operands: [Option<Bare>; 2]) {
        let is_comparison = |it: Option<Bare>| {
            matches!(it, Some(Bare { operator: BinaryOperator::Compare(_), .. }))
        };
        let mut inners = operands.into_iter().flatten();
        let Some((inner, mut lint)) = inners.find_map(|it| Some((it, doubt(outer, it.operator)?)))
        else {
            return;
        };
        // `a < b & c < d` does what it says.
        if operands.into_iter().all(is_comparison) {
            lint = &PARENTHESES_FOR_CLARITY;
        }
        let [first, second] = [inner.operator, outer].map(BinaryOperator::symbol);
        let warning = match (outer, inner.operator) {
            (BinaryOperator::Compare(_), _) => lint
                .at(inner.span, format!("`{second}` compares the 0 or 1 that this `{first}` gives"))
                .help("join two comparisons with `&&`, or put this one in parentheses"),
            _ => lint
                .at(inner.span, format!("this `{first}` is worked out before the `{second}`"))
                .help(format!(
                    "put the `{second}` in parentheses, or this `{first}` if that is what is meant"
                )),
        };
        self.preprocessor.report(warning);
    }

    /// `id` is the expression that was read last, and is tested for truth.
    pub(super) fn check_condition(&mut self, id: ExpressionId) {
        if let Expression { kind: ExpressionKind::Assign(None, ..), span } =
            self.ast.expressions[id]
            && self.parenthesized != Some(id)
        {
            let warning = PARENTHESES.at(span, "this condition is an assignment");
            let help = "use `==` to compare, or a second pair of parentheses to assign";
            self.preprocessor.report(warning.help(help));
        }
    }
}

/// The lint for an operand of `outer` whose own operator is `inner`.
fn doubt(outer: BinaryOperator, inner: BinaryOperator) -> Option<&'static Lint> {
    use BinaryOp::*;
    use BinaryOperator::{Arithmetic, Compare};
    let is_equality = |predicate| matches!(predicate, Predicate::Equal | Predicate::NotEqual);
    match (outer, inner) {
        (Arithmetic(ShiftLeft | ShiftRight), Arithmetic(Add | Subtract))
        | (Arithmetic(And | Or | Xor), Compare(_)) => Some(&PARENTHESES),
        (Compare(outer), Compare(_)) if !is_equality(outer) => Some(&PARENTHESES),
        (Compare(_), Compare(_))
        | (Arithmetic(And | Or | Xor), Arithmetic(Add | Subtract))
        | (Arithmetic(Or | Xor), Arithmetic(And))
        | (Arithmetic(Or), Arithmetic(Xor))
        | (BinaryOperator::Or, BinaryOperator::And) => Some(&PARENTHESES_FOR_CLARITY),
        _ => None,
    }
}
