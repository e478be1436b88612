//! The operators that test a value: `!`, `&&`, `||` and `?:` (C17 6.5.13 to 6.5.15).

use super::*;
use crate::c::ast::BinaryOperator;

impl Checker<'_> {
    /// A value that is compared with zero.
    pub(super) fn test(&mut self, expression: ExpressionId) -> Checked<NodeId> {
        let value = self.value(expression)?;
        self.testable(value)
    }

    fn testable(&mut self, value: NodeId) -> Checked<NodeId> {
        match self.class(value) {
            Class::Complex(_) => Some(self.convert(value, self.env.types.bool)),
            _ => self.require_scalar(value),
        }
    }

    pub(super) fn not(&mut self, value: NodeId, span: Span) -> NodeId {
        match self.truth(value) {
            Some(truth) => self.int((!truth).into(), span),
            None => self.add(NodeKind::Not(value), TypeId::INT, span),
        }
    }

    /// The value of an operand that a constant may keep from being evaluated.
    #[inline]
    pub(super) fn operand(
        &mut self,
        expression: ExpressionId,
        is_skipped: bool,
    ) -> Checked<NodeId> {
        if is_skipped {
            self.evaluated(Evaluation::Never, |this| this.value(expression))
        } else {
            self.value(expression)
        }
    }

    pub(super) fn logical(
        &mut self,
        operator: BinaryOperator,
        left: NodeId,
        right: NodeId,
        span: Span,
    ) -> Checked<NodeId> {
        let left = self.testable(left);
        let (left, right) = left.zip(self.testable(right))?;
        let is_or = operator == BinaryOperator::Or;
        Some(match (self.truth(left), self.truth(right)) {
            (Some(truth), _) if truth == is_or => self.int(truth.into(), span),
            (Some(_), Some(truth)) => self.int(truth.into(), span),
            _ if is_or => self.add(NodeKind::Or(left, right), TypeId::INT, span),
            _ => self.add(NodeKind::And(left, right), TypeId::INT, span),
        })
    }

    pub(super) fn conditional(
        &mut self,
        condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
        span: Span,
    ) -> Checked<NodeId> {
        let condition = self.test(condition);
        let truth = condition.and_then(|condition| self.truth(condition));
        let then = self.operand(then, truth == Some(false));
        let otherwise = self.operand(otherwise, truth == Some(true));
        self.select(condition?, then?, otherwise?, span)
    }

    /// GNU C's `value ?: otherwise`.
    pub(super) fn value_or_else(
        &mut self,
        value: ExpressionId,
        otherwise: ExpressionId,
        span: Span,
    ) -> Checked<NodeId> {
        let value = self.value(value);
        let truth = value.and_then(|value| self.truth(value));
        let otherwise = self.operand(otherwise, truth == Some(true));
        let shared = self.share(value?);
        let condition = self.use_of(shared);
        let condition = self.testable(condition)?;
        let then = self.use_of(shared);
        let result = self.select(condition, then, otherwise?, span)?;
        Some(self.prepared(&[shared], result))
    }

    pub(super) fn select(
        &mut self,
        condition: NodeId,
        then: NodeId,
        otherwise: NodeId,
        span: Span,
    ) -> Checked<NodeId> {
        let ty = self.meeting_type(then, otherwise, span)?;
        let then = self.convert(then, ty);
        let otherwise = self.convert(otherwise, ty);
        Some(match self.truth(condition) {
            Some(true) => then,
            Some(false) => otherwise,
            None => self.add(NodeKind::Conditional(condition, then, otherwise), ty, span),
        })
    }

    /// The type of `?:` with these two as its choices.
    fn meeting_type(&mut self, left: NodeId, right: NodeId, span: Span) -> Checked<TypeId> {
        let first = self.node(left).ty;
        let second = self.node(right).ty;
        let (ty, switch) = match (self.class(left), self.class(right)) {
            (a, b) if a.is_arithmetic() && b.is_arithmetic() => {
                return Some(self.env.types.common(first, second));
            }
            (Class::Void, _) | (_, Class::Void) => return Some(TypeId::VOID),
            (Class::Struct(a), Class::Struct(b)) if a == b => return Some(first),
            (Class::Pointer(_), _) if self.is_null_pointer_constant(right) => return Some(first),
            (_, Class::Pointer(_)) if self.is_null_pointer_constant(left) => return Some(second),
            (Class::Pointer(a), Class::Pointer(b)) => match self.common_pointer(a, b) {
                Some(ty) => return Some(ty),
                None => (self.env.types.void_pointer, "incompatible-pointer-types"),
            },
            (Class::Pointer(_), Class::Integer(..)) => (first, "int-conversion"),
            (Class::Integer(..), Class::Pointer(_)) => (second, "int-conversion"),
            _ => return self.invalid_operands("?:", left, right, span),
        };
        self.tolerate(self.operand_error("?:", left, right, span), switch);
        Some(ty)
    }

    /// The arguments are what the two pointers point to.
    fn common_pointer(&mut self, left: TypeId, right: TypeId) -> Option<TypeId> {
        let types = &mut self.env.types;
        let mut qualifiers = types.qualifiers(left).with(types.qualifiers(right));
        let pointee = if types.class(left) == Class::Void || types.class(right) == Class::Void {
            qualifiers = qualifiers.without(Qualifiers::ATOMIC);
            TypeId::VOID
        } else {
            types.are_alike(left, right).then(|| types.composite(left, right))?
        };
        let pointee = types.qualified(pointee, qualifiers);
        Some(types.pointer_to(pointee))
    }
}
