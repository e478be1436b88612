//! Arithmetic on complex numbers, each of which is handled through its address.

use super::expression::Typed;
use super::*;
use crate::ir::Precision;

/// The real part, and the imaginary.
pub type Parts = [Operand; 2];

impl Lowerer<'_> {
    fn precision(&self, ty: TypeId) -> Precision {
        match self.types.class(ty) {
            Class::Complex(precision) | Class::Floating(precision) => precision,
            class => unreachable!("{class:?} is not a floating type"),
        }
    }

    pub(super) fn parts_of(&mut self, number: Typed, span: Span) -> Parts {
        let scalar = self.precision(number.ty).scalar();
        [0, scalar.size()].map(|offset| {
            let address = self.displace(number.value, offset as i64, span);
            self.emit(span, scalar, Op::Load(Place::at(address)))
        })
    }

    pub(super) fn complex_from(&mut self, parts: Parts, ty: TypeId, span: Span) -> Operand {
        let size = self.precision(ty).scalar().size();
        let start = self.scratch(ty, span);
        for (offset, part) in [0, size].into_iter().zip(parts) {
            let address = self.displace(start, offset as i64, span);
            self.effect(span, Op::Store(Place::at(address), part));
        }
        start
    }

    /// The predicate is `Equal` or `NotEqual`.
    pub(super) fn compare_parts(
        &mut self,
        predicate: Predicate,
        left: Parts,
        right: Parts,
        span: Span,
    ) -> Operand {
        let [real, imaginary] = [0, 1].map(|part| {
            self.emit(
                span,
                Scalar::Bool,
                Op::Compare(predicate, Signedness::Signed, left[part], right[part]),
            )
        });
        let op = if predicate == Predicate::Equal { BinaryOp::And } else { BinaryOp::Or };
        self.emit(span, Scalar::Bool, Op::Binary(op, Signedness::Unsigned, real, imaginary))
    }

    /// To or from a complex type.
    pub(super) fn convert_complex(&mut self, operand: Typed, to: TypeId, span: Span) -> Operand {
        let Class::Complex(precision) = self.types.class(to) else {
            let part = self.types.floating(self.precision(operand.ty));
            let real = self.emit(span, self.types.scalar(part), Op::Load(Place::at(operand.value)));
            return self.convert(Typed { value: real, ty: part }, to, span);
        };
        let scalar = precision.scalar();
        let parts = if self.types.class(operand.ty).is_complex() {
            self.parts_of(operand, span)
                .map(|part| self.resize(part, scalar, Signedness::Signed, span))
        } else {
            let part = self.types.floating(precision);
            [self.convert(operand, part, span), Operand::Float(scalar, 0.0)]
        };
        self.complex_from(parts, to, span)
    }

    /// One of the operands may be real.
    pub(super) fn complex_binary(
        &mut self,
        op: BinaryOp,
        left: Typed,
        right: Typed,
        ty: TypeId,
        span: Span,
    ) -> Operand {
        use BinaryOp::*;
        let scalar = self.precision(ty).scalar();
        let [(a, b), (c, d)] =
            [left, right].map(|operand| match self.types.class(operand.ty).is_complex() {
                true => {
                    let [real, imaginary] = self.parts_of(operand, span);
                    (real, Some(imaginary))
                }
                false => (operand.value, None),
            });
        let mut apply =
            |left, right| self.emit(span, scalar, Op::Binary(op, Signedness::Signed, left, right));
        let parts = match (op, b, d) {
            (Add | Subtract, Some(b), Some(d)) => [apply(a, c), apply(b, d)],
            (Add | Subtract, Some(only), None) | (Add, None, Some(only)) => [apply(a, c), only],
            (Subtract, None, Some(d)) => [apply(a, c), self.emit(span, scalar, Op::Negate(d))],
            (_, Some(b), None) => [apply(a, c), apply(b, c)],
            (Multiply, None, Some(d)) => [apply(a, c), apply(a, d)],
            _ => {
                let [b, d] = [b, d].map(|part| part.unwrap_or(Operand::Float(scalar, 0.0)));
                return self.product_or_quotient(op, [a, b, c, d], ty, span);
            }
        };
        self.complex_from(parts, ty, span)
    }

    /// libgcc's routines follow Annex G where a part is infinite or a NaN.
    fn product_or_quotient(
        &mut self,
        op: BinaryOp,
        parts: [Operand; 4],
        ty: TypeId,
        span: Span,
    ) -> Operand {
        let precision = self.precision(ty);
        let operation = if op == BinaryOp::Multiply { "mul" } else { "div" };
        let format = match precision.scalar() {
            Scalar::F32 => 's',
            Scalar::F64 => 'd',
            Scalar::F80 => 'x',
            _ => 't',
        };
        let part = self.types.floating(precision);
        let arguments = parts.map(|value| Typed { value, ty: part });
        self.library_call(&format!("__{operation}{format}c3"), &arguments, ty, span)
    }
}
