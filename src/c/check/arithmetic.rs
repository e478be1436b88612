//! Operators on numbers, folded where their operands are constant (C17 6.5.3 to 6.5.12).

use super::*;
use crate::c::ast::{BinaryOperator, ExpressionKind, UnaryOperator};
use crate::c::fold::{self, Undefined};
use crate::c::real::Real;
use crate::ir::{BinaryOp, Scalar};

/// A complex constant, or a real one that is an operand beside a complex one.
#[derive(Clone, Copy)]
struct ComplexConstant {
    real: Real,
    imaginary: Option<Real>,
}

impl Checker<'_> {
    pub(super) fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: ExpressionId,
        span: Span,
    ) -> Checked<NodeId> {
        match operator {
            UnaryOperator::AddressOf => self.address_of(operand, span),
            UnaryOperator::RealPart | UnaryOperator::ImaginaryPart => {
                let whole = self.expression(operand)?;
                self.complex_part(whole, operator == UnaryOperator::ImaginaryPart, span)
            }
            UnaryOperator::Dereference => {
                let pointer = self.value(operand)?;
                self.dereference(pointer, span)
            }
            UnaryOperator::Not => self.test(operand).map(|value| self.not(value, span)),
            UnaryOperator::Complement => {
                let value = self.value(operand)?;
                if self.class(value).is_complex() {
                    return self.conjugate(value, span);
                }
                self.require(value, Class::is_integer, "an integer")?;
                let ones = self.int(-1, span);
                self.arithmetic(BinaryOp::Xor, value, ones, span)
            }
            UnaryOperator::Plus | UnaryOperator::Minus => {
                let value = self.value(operand)?;
                self.require(value, Class::is_arithmetic, "a number")?;
                let value = self.promote(value);
                match (operator, self.node(value).kind) {
                    (UnaryOperator::Plus, _) => Some(value),
                    // As a subtraction, it is checked for overflow.
                    (_, NodeKind::Integer(_)) => {
                        let zero = self.int(0, span);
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
            NodeKind::Integer(bits) => NodeKind::Integer((bits as i64).wrapping_neg().into()),
            NodeKind::Float(value) => NodeKind::Float(value.negated()),
            NodeKind::Complex(real, imaginary) => {
                NodeKind::Complex(self.negate(real, span), self.negate(imaginary, span))
            }
            _ => NodeKind::Negate(value),
        };
        self.add(kind, ty, span)
    }

    fn conjugate(&mut self, value: NodeId, span: Span) -> Checked<NodeId> {
        let Node { kind, ty, .. } = *self.node(value);
        if let NodeKind::Complex(real, imaginary) = kind {
            let kind = NodeKind::Complex(real, self.negate(imaginary, span));
            return Some(self.add(kind, ty, span));
        }
        let shared = self.share(value);
        let [real, imaginary] = [false, true].map(|is_imaginary| {
            let whole = self.use_of(shared);
            self.complex_part(whole, is_imaginary, span)
        });
        let kind = NodeKind::Complex(real?, self.negate(imaginary?, span));
        let conjugate = self.add(kind, ty, span);
        Some(self.prepared(&[shared], conjugate))
    }

    /// A binary expression. It loops over the left operands, so `a + b + ...` can be any length.
    pub(super) fn chain(&mut self, mut id: ExpressionId) -> Checked<NodeId> {
        let expressions = &self.ast.expressions;
        let waiting = self.env.spine.len();
        while let ExpressionKind::Binary(_, left, _) = expressions[id].kind {
            self.env.spine.push(id);
            id = left;
        }
        let mut result = self.value(id);
        while self.env.spine.len() > waiting
            && let Some(id) = self.env.spine.pop()
            && let ast::Expression { kind: ExpressionKind::Binary(operator, left, right), span } =
                expressions[id]
        {
            let is_skipped = match operator {
                BinaryOperator::And => result.and_then(|left| self.truth(left)) == Some(false),
                BinaryOperator::Or => result.and_then(|left| self.truth(left)) == Some(true),
                _ => false,
            };
            let operands = result.zip(self.operand(right, is_skipped));
            if let (BinaryOperator::Compare(_), Some(values)) = (operator, operands) {
                self.check_compared_addresses([left, right], values.into(), span);
            }
            result = operands.and_then(|(left, right)| self.binary(operator, left, right, span));
        }
        result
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
            BinaryOperator::And | BinaryOperator::Or => self.logical(operator, left, right, span),
            BinaryOperator::Comma => {
                Some(self.add(NodeKind::Comma(left, right), self.node(right).ty, span))
            }
        }
    }

    /// The type in which `op` works on two numbers; `None`, unreported, if it does not apply.
    #[inline(always)]
    pub(super) fn operation_type(
        &mut self,
        op: BinaryOp,
        left: TypeId,
        right: TypeId,
    ) -> Option<TypeId> {
        use BinaryOp::*;
        let types = &mut self.env.types;
        let is_fit = match op {
            Add | Subtract | Multiply | Divide => Class::is_arithmetic,
            _ => Class::is_integer,
        };
        (is_fit(types.class(left)) && is_fit(types.class(right))).then(|| match op {
            ShiftLeft | ShiftRight => types.promoted(left),
            _ => types.common(left, right),
        })
    }

    /// Converts an operand for an operation in `ty`. A real one stays real: `2 * z` must not
    /// multiply an infinite part by zero.
    #[inline]
    pub(super) fn operand_for(&mut self, operand: NodeId, mut ty: TypeId) -> NodeId {
        if let Class::Complex(precision) = self.env.types.class(ty)
            && self.class(operand).is_real()
        {
            ty = self.env.types.floating(precision);
        }
        self.convert(operand, ty)
    }

    pub(super) fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: NodeId,
        right: NodeId,
        span: Span,
    ) -> Checked<NodeId> {
        let Some(ty) = self.operation_type(op, self.node(left).ty, self.node(right).ty) else {
            return self.pointer_arithmetic(op, left, right, span);
        };
        let left = self.operand_for(left, ty);
        let right = self.operand_for(right, ty);
        let class = self.env.types.class(ty);
        let scalar = self.env.types.scalar(ty);
        let folded = match (self.node(left).kind, self.node(right).kind, class) {
            (NodeKind::Integer(a), NodeKind::Integer(b), _) => {
                match fold::integers(op, scalar, class.signedness(), a, b) {
                    Ok(bits) => Some(NodeKind::Integer(bits)),
                    Err(problem) => self.undefined(problem, span)?,
                }
            }
            (NodeKind::Float(a), NodeKind::Float(b), _) => {
                Some(NodeKind::Float(a.apply(op, b, scalar)))
            }
            (_, _, Class::Complex(precision)) => self.fold_complex(op, [left, right], precision),
            _ => None,
        };
        Some(self.add(folded.unwrap_or(NodeKind::Binary(op, left, right)), ty, span))
    }

    /// Reports arithmetic on constants that C does not define. Gives its value, if it has any.
    #[cold]
    fn undefined(&mut self, problem: Undefined, span: Span) -> Checked<Option<NodeKind>> {
        let value = match problem {
            Undefined::Overflow(bits) => Some(NodeKind::Integer(bits)),
            _ => None,
        };
        let is_defined = value.is_some() && self.env.dialect.signed_overflow_wraps;
        if value.is_none() && self.evaluation.wants_constant() {
            return self.fail("not-constant", span, problem.description());
        }
        if self.evaluation != Evaluation::Never && !is_defined {
            self.warn("undefined-arithmetic", problem.switch(), span, problem.description());
        }
        Some(value)
    }

    fn complex_constant(&self, value: NodeId) -> Option<ComplexConstant> {
        let NodeKind::Complex(real, imaginary) = self.node(value).kind else {
            return Some(ComplexConstant { real: self.known_float(value)?, imaginary: None });
        };
        let imaginary = Some(self.known_float(imaginary)?);
        Some(ComplexConstant { real: self.known_float(real)?, imaginary })
    }

    fn fold_complex(
        &mut self,
        op: BinaryOp,
        operands: [NodeId; 2],
        precision: ir::Precision,
    ) -> Option<NodeKind> {
        use BinaryOp::*;
        let ComplexConstant { real: a, imaginary: b } = self.complex_constant(operands[0])?;
        let ComplexConstant { real: c, imaginary: d } = self.complex_constant(operands[1])?;
        let apply = |left: Real, op, right| left.apply(op, right, precision.scalar());
        // Products are worked out in the widest format, and rounded once.
        let wide = |left: Real, op, right| left.apply(op, right, Scalar::F128);
        let products = |[a, b]: [Real; 2], op, [c, d]: [Real; 2]| {
            wide(wide(a, Multiply, b), op, wide(c, Multiply, d))
        };
        let parts = match (op, b, d) {
            (Add | Subtract, Some(b), Some(d)) => [apply(a, op, c), apply(b, op, d)],
            (Add | Subtract, Some(b), None) => [apply(a, op, c), b],
            (Add, None, Some(d)) => [apply(a, op, c), d],
            (Subtract, None, Some(d)) => [apply(a, op, c), d.negated()],
            (_, Some(b), None) => [apply(a, op, c), apply(b, op, c)],
            (Multiply, None, Some(d)) => [apply(a, op, c), apply(a, op, d)],
            // Only the library knows what to do about infinities.
            _ if !self.evaluation.wants_constant() => return None,
            (Multiply, Some(b), Some(d)) => {
                [products([a, c], Subtract, [b, d]), products([a, d], Add, [b, c])]
            }
            (_, b, d) => {
                let b = b.unwrap_or(Real::ZERO);
                let d = d?;
                let norm = products([c, c], Add, [d, d]);
                [products([a, c], Add, [b, d]), products([b, c], Subtract, [a, d])]
                    .map(|part| wide(part, Divide, norm))
            }
        };
        let span = self.node(operands[0]).span;
        let [real, imaginary] =
            parts.map(|part| self.float(part.rounded(precision.scalar()), precision, span));
        Some(NodeKind::Complex(real, imaginary))
    }

    pub(super) fn invalid_operands<T>(
        &mut self,
        symbol: &str,
        left: NodeId,
        right: NodeId,
        span: Span,
    ) -> Checked<T> {
        self.report(self.operand_error(symbol, left, right, span))
    }

    pub(super) fn operand_error(
        &self,
        symbol: &str,
        left: NodeId,
        right: NodeId,
        span: Span,
    ) -> Diagnostic {
        let left = self.describe(self.node(left).ty);
        let right = self.describe(self.node(right).ty);
        let message = format!("`{symbol}` cannot be applied to {left} and {right}");
        Diagnostic::error("invalid-operands", span, message)
    }
}
