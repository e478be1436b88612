//! The relational and equality operators (C17 6.5.8 and 6.5.9).

use super::*;
use crate::c::ast::BinaryOperator;
use crate::c::fold;
use crate::ir::Predicate;

impl Checker<'_> {
    pub(super) fn comparison(
        &mut self,
        predicate: Predicate,
        left: NodeId,
        right: NodeId,
        span: Span,
    ) -> Checked<NodeId> {
        let is_equality = matches!(predicate, Predicate::Equal | Predicate::NotEqual);
        let is_number = if is_equality { Class::is_arithmetic } else { Class::is_real };
        let ty = match (self.class(left), self.class(right)) {
            (a, b) if is_number(a) && is_number(b) => {
                self.env.types.common(self.node(left).ty, self.node(right).ty)
            }
            (Class::Pointer(_), Class::Pointer(_) | Class::Integer(..))
            | (Class::Integer(..), Class::Pointer(_)) => {
                self.check_compared_pointers(left, right, span);
                self.env.types.void_pointer
            }
            _ => {
                let symbol = BinaryOperator::Compare(predicate).symbol();
                return self.invalid_operands(symbol, left, right, span);
            }
        };
        let left = self.convert(left, ty);
        let right = self.convert(right, ty);
        let [left, right] = self.offsets_from_one_symbol(left, right).unwrap_or([left, right]);
        let signedness = self.class(left).signedness();
        let kind = match self.known_comparison(predicate, left, right) {
            Some(truth) => NodeKind::Integer(truth.into()),
            None => NodeKind::Compare(predicate, signedness, left, right),
        };
        Some(self.add(kind, TypeId::INT, span))
    }

    fn known_comparison(&self, predicate: Predicate, left: NodeId, right: NodeId) -> Option<bool> {
        let if_different = match predicate {
            Predicate::Equal => Some(false),
            Predicate::NotEqual => Some(true),
            _ => None,
        };
        match (self.node(left).kind, self.node(right).kind) {
            (NodeKind::Integer(a), NodeKind::Integer(b)) => {
                Some(fold::compare_integers(predicate, self.class(left).signedness(), a, b))
            }
            (NodeKind::Float(a), NodeKind::Float(b)) => Some(fold::holds(predicate, a.compare(b))),
            (NodeKind::Complex(a, b), NodeKind::Complex(c, d)) => {
                let is_equal = self.known_comparison(Predicate::Equal, a, c)?
                    & self.known_comparison(Predicate::Equal, b, d)?;
                Some(if_different? != is_equal)
            }
            (NodeKind::Address(..), NodeKind::Integer(0)) => self.truth(left).and(if_different),
            (NodeKind::Integer(0), NodeKind::Address(..)) => self.truth(right).and(if_different),
            (NodeKind::Address(_, 0), NodeKind::Address(_, 0))
                if self.evaluation.wants_constant() =>
            {
                self.truth(left).and(self.truth(right)).and(if_different)
            }
            _ => None,
        }
    }

    fn check_compared_pointers(&mut self, left: NodeId, right: NodeId, span: Span) {
        if self.is_null_pointer_constant(left) || self.is_null_pointer_constant(right) {
            return;
        }
        let types = &self.env.types;
        let switch = match (self.class(left), self.class(right)) {
            (Class::Pointer(a), Class::Pointer(b)) => {
                let is_void = |ty| types.class(ty) == Class::Void;
                if is_void(a) || is_void(b) || types.are_alike(a, b) {
                    return;
                }
                "compare-distinct-pointer-types"
            }
            _ => PEDANTIC_DEFAULT,
        };
        let left = self.describe(self.node(left).ty);
        let right = self.describe(self.node(right).ty);
        let message = format!("comparing {left} with {right} needs a cast");
        self.warn("invalid-operands", switch, span, message);
    }
}
