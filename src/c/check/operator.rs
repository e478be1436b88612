//! Operators on values, folded where their operands are constant (C17 6.5.3 to 6.5.17).

use super::*;
use crate::c::ast::{BinaryOperator, ExpressionKind, UnaryOperator};
use crate::c::fold::{self, Undefined};
use crate::ir::{BinaryOp, Predicate};

impl Checker<'_> {
    pub(super) fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: ExpressionId,
        span: Span,
    ) -> Checked<NodeId> {
        if operator == UnaryOperator::AddressOf {
            return self.address_of(operand, span);
        }
        let value = self.value(operand)?;
        match operator {
            UnaryOperator::Dereference => self.dereference(value, span),
            UnaryOperator::Not => {
                self.require_scalar(value)?;
                Some(match self.truth(value) {
                    Some(truth) => self.boolean(!truth, span),
                    None => self.add(NodeKind::Not(value), TypeId::INT, span),
                })
            }
            UnaryOperator::Complement => {
                self.require(value, Class::is_integer, "an integer")?;
                let ones = self.add(NodeKind::Integer(-1), TypeId::INT, span);
                self.arithmetic(BinaryOp::Xor, value, ones, span)
            }
            _ => {
                self.require(value, Class::is_arithmetic, "a number")?;
                let value = self.promote(value);
                match (operator, self.node(value).kind) {
                    (UnaryOperator::Plus, _) => Some(value),
                    // As a subtraction, it is checked for overflow.
                    (_, NodeKind::Integer(_)) => {
                        let zero = self.add(NodeKind::Integer(0), TypeId::INT, span);
                        self.arithmetic(BinaryOp::Subtract, zero, value, span)
                    }
                    _ => Some(self.negate(value, span)),
                }
            }
        }
    }

    /// An integer constant must be a `long`.
    pub(super) fn negate(&mut self, value: NodeId, span: Span) -> NodeId {
        let Node { kind, ty, .. } = *self.node(value);
        let kind = match kind {
            NodeKind::Integer(bits) => NodeKind::Integer(bits.wrapping_neg()),
            NodeKind::Float(value) => NodeKind::Float(-value),
            _ => NodeKind::Negate(value),
        };
        self.add(kind, ty, span)
    }

    fn boolean(&mut self, truth: bool, span: Span) -> NodeId {
        self.add(NodeKind::Integer(truth.into()), TypeId::INT, span)
    }

    /// A binary expression. It loops over the left operands, so `a + b + ...` can be any length.
    pub(super) fn chain(&mut self, mut id: ExpressionId) -> Checked<NodeId> {
        let expressions = &self.ast.expressions;
        let waiting = self.unit.spine.len();
        while let ExpressionKind::Binary(_, left, _) = expressions[id].kind {
            self.unit.spine.push(id);
            id = left;
        }
        let mut result = self.value(id);
        while self.unit.spine.len() > waiting
            && let Some(id) = self.unit.spine.pop()
            && let ast::Expression { kind: ExpressionKind::Binary(operator, _, right), span } =
                expressions[id]
        {
            let is_skipped = match operator {
                BinaryOperator::And => result.and_then(|left| self.truth(left)) == Some(false),
                BinaryOperator::Or => result.and_then(|left| self.truth(left)) == Some(true),
                _ => false,
            };
            let right = self.operand(right, is_skipped);
            result = result
                .zip(right)
                .and_then(|(left, right)| self.binary(operator, left, right, span));
        }
        result
    }

    /// The value of an operand that a constant may keep from being evaluated.
    #[inline]
    fn operand(&mut self, expression: ExpressionId, is_skipped: bool) -> Checked<NodeId> {
        if is_skipped {
            self.evaluated(Evaluation::Never, |this| this.value(expression))
        } else {
            self.value(expression)
        }
    }

    #[inline]
    fn binary(
        &mut self,
        operator: BinaryOperator,
        left: NodeId,
        right: NodeId,
        span: Span,
    ) -> Checked<NodeId> {
        match operator {
            BinaryOperator::Arithmetic(op) => self.arithmetic(op, left, right, span),
            BinaryOperator::Compare(predicate) => self.comparison(predicate, left, right, span),
            BinaryOperator::Comma => {
                Some(self.add(NodeKind::Comma(left, right), self.node(right).ty, span))
            }
            BinaryOperator::And | BinaryOperator::Or => {
                self.require_scalar(left).and(self.require_scalar(right))?;
                let is_or = operator == BinaryOperator::Or;
                Some(match (self.truth(left), self.truth(right)) {
                    (Some(truth), _) if truth == is_or => self.boolean(truth, span),
                    (Some(_), Some(truth)) => self.boolean(truth, span),
                    _ if is_or => self.add(NodeKind::Or(left, right), TypeId::INT, span),
                    _ => self.add(NodeKind::And(left, right), TypeId::INT, span),
                })
            }
        }
    }

    /// The type in which `op` works on two numbers; `None`, unreported, if it does not apply.
    #[inline(always)]
    pub(super) fn operation_type(
        &mut self,
        op: BinaryOp,
        left: NodeId,
        right: NodeId,
    ) -> Option<TypeId> {
        use BinaryOp::*;
        let (first, second) = (self.class(left), self.class(right));
        let applies = match op {
            Add | Subtract | Multiply | Divide => first.is_arithmetic() && second.is_arithmetic(),
            _ => first.is_integer() && second.is_integer(),
        };
        let (left, right) = (self.node(left).ty, self.node(right).ty);
        applies.then(|| match op {
            ShiftLeft | ShiftRight => self.unit.types.promoted(left),
            _ => self.unit.types.common(left, right),
        })
    }

    fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: NodeId,
        right: NodeId,
        span: Span,
    ) -> Checked<NodeId> {
        let Some(ty) = self.operation_type(op, left, right) else {
            return self.pointer_arithmetic(op, left, right, span);
        };
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        let types = &self.unit.types;
        let folded = match (self.node(left).kind, self.node(right).kind) {
            (NodeKind::Integer(a), NodeKind::Integer(b)) => {
                match fold::integers(op, types.scalar(ty), types.class(ty).signedness(), a, b) {
                    Ok(bits) => Some(NodeKind::Integer(bits)),
                    Err(problem) => self.undefined(problem, span)?,
                }
            }
            (NodeKind::Float(a), NodeKind::Float(b)) => {
                fold::floats(op, types.scalar(ty), a, b).map(NodeKind::Float)
            }
            _ => None,
        };
        Some(self.add(folded.unwrap_or(NodeKind::Binary(op, left, right)), ty, span))
    }

    /// Reports arithmetic on constants that C does not define. Gives its value, if it has any.
    #[cold]
    fn undefined(&mut self, problem: Undefined, span: Span) -> Checked<Option<NodeKind>> {
        match self.evaluation {
            Evaluation::Never => {}
            Evaluation::AtRunTime => self.warn("undefined-arithmetic", span, problem.description()),
            Evaluation::Now => return self.fail("not-constant", span, problem.description()),
        }
        Some(match problem {
            Undefined::Overflow(bits) => Some(NodeKind::Integer(bits)),
            _ => None,
        })
    }

    fn pointer_arithmetic(
        &mut self,
        op: BinaryOp,
        left: NodeId,
        right: NodeId,
        span: Span,
    ) -> Checked<NodeId> {
        match (self.class(left), op, self.class(right)) {
            (Class::Pointer(_), BinaryOp::Add | BinaryOp::Subtract, Class::Integer(..)) => {
                self.offset(left, op, right, span)
            }
            (Class::Integer(..), BinaryOp::Add, Class::Pointer(_)) => {
                self.offset(right, op, left, span)
            }
            (Class::Pointer(a), BinaryOp::Subtract, Class::Pointer(b))
                if self.unit.types.are_alike(a, b) =>
            {
                let stride = self.stride(left, span).and_then(|_| self.stride(right, span))?;
                let (left, right) =
                    self.offsets_in_one_global(left, right).unwrap_or((left, right));
                let long = self.unit.types.long;
                let (left, right) = (self.convert(left, long), self.convert(right, long));
                let bytes = self.arithmetic(op, left, right, span)?;
                if stride == 1 {
                    return Some(bytes);
                }
                let stride = self.add(NodeKind::Integer(stride), long, span);
                self.arithmetic(BinaryOp::Divide, bytes, stride, span)
            }
            _ => self.invalid_operands(BinaryOperator::Arithmetic(op).symbol(), left, right, span),
        }
    }

    /// Two addresses in one global differ and compare as their offsets do, which are constants.
    fn offsets_in_one_global(&mut self, left: NodeId, right: NodeId) -> Option<(NodeId, NodeId)> {
        let Node { kind, span, .. } = *self.node(left);
        let long = self.unit.types.long;
        match (kind, self.node(right).kind) {
            (NodeKind::Address(a, m), NodeKind::Address(b, n)) if a == b => Some((
                self.add(NodeKind::Integer(m), long, span),
                self.add(NodeKind::Integer(n), long, span),
            )),
            _ => None,
        }
    }

    pub(super) fn invalid_operands<T>(
        &mut self,
        symbol: &str,
        left: NodeId,
        right: NodeId,
        span: Span,
    ) -> Checked<T> {
        let (left, right) = (self.describe(self.node(left).ty), self.describe(self.node(right).ty));
        self.fail(
            "invalid-operands",
            span,
            format!("`{symbol}` cannot be applied to {left} and {right}"),
        )
    }

    fn comparison(
        &mut self,
        predicate: Predicate,
        left: NodeId,
        right: NodeId,
        span: Span,
    ) -> Checked<NodeId> {
        let is_equality = matches!(predicate, Predicate::Equal | Predicate::NotEqual);
        let ty = match (self.class(left), self.class(right)) {
            (a, b) if a.is_arithmetic() && b.is_arithmetic() => {
                Some(self.unit.types.common(self.node(left).ty, self.node(right).ty))
            }
            _ if is_equality => self.common_pointer(left, right),
            (Class::Pointer(a), Class::Pointer(b)) if self.unit.types.are_alike(a, b) => {
                Some(self.node(left).ty)
            }
            _ => None,
        };
        let Some(ty) = ty else {
            return self.invalid_operands(
                BinaryOperator::Compare(predicate).symbol(),
                left,
                right,
                span,
            );
        };
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        let (left, right) = self.offsets_in_one_global(left, right).unwrap_or((left, right));
        let signedness = self.class(left).signedness();
        let truth = match (self.node(left).kind, self.node(right).kind) {
            (NodeKind::Integer(a), NodeKind::Integer(b)) => {
                fold::compare_integers(predicate, signedness, a, b)
            }
            (NodeKind::Float(a), NodeKind::Float(b)) => fold::holds(predicate, a.partial_cmp(&b)),
            _ => {
                return Some(self.add(
                    NodeKind::Compare(predicate, signedness, left, right),
                    TypeId::INT,
                    span,
                ));
            }
        };
        Some(self.boolean(truth, span))
    }

    /// The type in which two pointers meet in `==` or `?:`; `None`, unreported, if they cannot.
    fn common_pointer(&mut self, left: NodeId, right: NodeId) -> Option<TypeId> {
        match (self.class(left), self.class(right)) {
            (Class::Pointer(_), _) if self.is_null_pointer_constant(right) => {
                Some(self.node(left).ty)
            }
            (_, Class::Pointer(_)) if self.is_null_pointer_constant(left) => {
                Some(self.node(right).ty)
            }
            (Class::Pointer(a), Class::Pointer(b)) => {
                let types = &mut self.unit.types;
                let pointee = if types.class(a) == Class::Void || types.class(b) == Class::Void {
                    TypeId::VOID
                } else {
                    types.are_alike(a, b).then(|| types.composite(a, b))?
                };
                let pointee = types.with_const(pointee, types.is_const(a) || types.is_const(b));
                Some(types.pointer_to(pointee))
            }
            _ => None,
        }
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
        let (then, otherwise) = (
            self.operand(then, truth == Some(false)),
            self.operand(otherwise, truth == Some(true)),
        );
        let (then, otherwise) = (then?, otherwise?);
        let (first, second) = (self.node(then).ty, self.node(otherwise).ty);
        let ty = match (self.class(then), self.class(otherwise)) {
            (a, b) if a.is_arithmetic() && b.is_arithmetic() => {
                Some(self.unit.types.common(first, second))
            }
            (a @ (Class::Void | Class::Struct(_)), b) if a == b => Some(first),
            _ => self.common_pointer(then, otherwise),
        };
        let Some(ty) = ty else { return self.invalid_operands("?:", then, otherwise, span) };
        let (then, otherwise) = (self.convert(then, ty), self.convert(otherwise, ty));
        Some(match truth {
            Some(true) => then,
            Some(false) => otherwise,
            None => self.add(NodeKind::Conditional(condition?, then, otherwise), ty, span),
        })
    }
}
