//! Lowers values: numbers, variables, operators and calls, from left to right.

use super::statement::Lowerer;
use crate::ir::*;
use crate::kaleidoscope::ast::{ExprId, ExprKind};
use crate::kaleidoscope::number_value;
use crate::kaleidoscope::operators::{self, Builtin};
use crate::kaleidoscope::resolve::Meaning;
use crate::source::Span;
use crate::support::with_stack;

/// The sign makes no difference to floats and truth values.
const ANY_SIGN: Signedness = Signedness::Unsigned;

impl Lowerer<'_> {
    /// The value of `id` as a double.
    pub(super) fn number(&mut self, id: ExprId) -> Operand {
        let value = self.value(id);
        self.as_number(value, id)
    }

    /// The value of `id` as a condition.
    pub(super) fn truth(&mut self, id: ExprId) -> Operand {
        let value = self.value(id);
        self.as_truth(value, id)
    }

    fn emit(&mut self, id: ExprId, scalar: Scalar, op: Op) -> Operand {
        self.builder.value(self.origin(self.tree[id].span), scalar, op)
    }

    fn as_number(&mut self, value: Operand, id: ExprId) -> Operand {
        if self.builder.scalar(value) == Scalar::F64 {
            return value;
        }
        let integer = self.emit(id, Scalar::I32, Op::Convert(Signedness::Unsigned, value));
        self.emit(id, Scalar::F64, Op::Convert(Signedness::Signed, integer))
    }

    fn as_truth(&mut self, value: Operand, id: ExprId) -> Operand {
        if self.builder.scalar(value) == Scalar::Bool {
            return value;
        }
        self.emit(
            id,
            Scalar::Bool,
            Op::Compare(Predicate::LessOrGreater, ANY_SIGN, value, Operand::double(0.0)),
        )
    }

    /// A double, or a `Bool` that stays one until a double is needed.
    fn value(&mut self, id: ExprId) -> Operand {
        with_stack(|| match self.tree[id].kind {
            ExprKind::Number => {
                Operand::double(number_value(self.sources.text(self.tree[id].span)))
            }
            ExprKind::Variable => self.emit(id, Scalar::F64, Op::Load(self.place(id))),
            ExprKind::Call { ref arguments, .. } => {
                let arguments = arguments.iter().map(|&argument| self.number(argument)).collect();
                self.call(id, self.tree[id].span, arguments)
            }
            ExprKind::Unary { operator, operand } => self.unary(id, operator, operand),
            ExprKind::Binary { builtin: Some(Builtin::Assign), left, right, .. } => {
                let value = self.number(right);
                self.builder.store(self.origin(self.tree[id].span), self.place(left), value);
                value
            }
            ExprKind::Binary { .. } => match self.sequence(id) {
                Some(sequence) => self.sequence_value(id, sequence),
                None => self.chain(id),
            },
            ExprKind::If { .. } => self.conditional_value(id),
            ExprKind::For(for_loop) => {
                self.for_loop(id, for_loop);
                Operand::double(0.0)
            }
            ExprKind::Var { ref bindings, body } => self.var(id, bindings, |this| this.step(body)),
            ExprKind::Error => unreachable!("a program with errors is not lowered"),
        })
    }

    fn place(&self, variable: ExprId) -> Place {
        let Meaning::Variable(binding) = self.meanings[variable] else {
            unreachable!("an unresolved variable")
        };
        Place::Local(self.locals[binding])
    }

    fn call(&mut self, id: ExprId, span: Span, arguments: Box<[Operand]>) -> Operand {
        let Meaning::Function(callee) = self.meanings[id] else {
            unreachable!("an unresolved function")
        };
        self.builder.value(
            self.origin(span),
            Scalar::F64,
            Op::uniform_call(callee, TypeId::DOUBLE, arguments),
        )
    }

    fn unary(&mut self, id: ExprId, operator: Span, operand: ExprId) -> Operand {
        if self.meanings[id] != Meaning::None {
            let operand = self.number(operand);
            self.call(id, self.tree[id].span, [operand].into())
        } else if operators::builtin_unary(self.sources.text(operator)) == Some(Builtin::Not) {
            let operand = self.truth(operand);
            self.emit(
                id,
                Scalar::Bool,
                Op::Binary(BinaryOp::Xor, ANY_SIGN, operand, Operand::Integer(Scalar::Bool, 1)),
            )
        } else {
            match self.number(operand) {
                Operand::Float(_, constant) => Operand::double(-constant),
                operand => self.emit(id, Scalar::F64, Op::Negate(operand)),
            }
        }
    }

    fn chain(&mut self, id: ExprId) -> Operand {
        let (mut left, links) = self.tree.chain(id, |link| {
            let assigns = matches!(
                self.tree[link].kind,
                ExprKind::Binary { builtin: Some(Builtin::Assign), .. }
            );
            !assigns && self.sequence(link).is_none()
        });
        let mut value = self.value(left);
        for (link, right) in links {
            value = self.binary(link, (left, value), right);
            left = link;
        }
        value
    }

    fn binary(
        &mut self,
        id: ExprId,
        (left, left_value): (ExprId, Operand),
        right: ExprId,
    ) -> Operand {
        let ExprKind::Binary { operator, builtin, .. } = self.tree[id].kind else {
            unreachable!("not a link")
        };
        if let Some(logic @ (Builtin::And | Builtin::Or)) = builtin {
            let (left, right) = (self.as_truth(left_value, left), self.truth(right));
            let operator = if logic == Builtin::And { BinaryOp::And } else { BinaryOp::Or };
            return self.emit(id, Scalar::Bool, Op::Binary(operator, ANY_SIGN, left, right));
        }
        let (left, right) = (self.as_number(left_value, left), self.number(right));
        let arithmetic = |operator| (Scalar::F64, Op::Binary(operator, ANY_SIGN, left, right));
        let compare =
            |predicate, left, right| (Scalar::Bool, Op::Compare(predicate, ANY_SIGN, left, right));
        let (scalar, op) = match builtin {
            Some(Builtin::Add) => arithmetic(BinaryOp::Add),
            Some(Builtin::Subtract) => arithmetic(BinaryOp::Subtract),
            Some(Builtin::Multiply) => arithmetic(BinaryOp::Multiply),
            Some(Builtin::Divide) => arithmetic(BinaryOp::Divide),
            Some(Builtin::Less) => compare(Predicate::LessOrUnordered, left, right),
            Some(Builtin::Greater) => compare(Predicate::LessOrUnordered, right, left),
            Some(Builtin::LessOrEqual) => compare(Predicate::LessOrEqual, left, right),
            Some(Builtin::GreaterOrEqual) => compare(Predicate::GreaterOrEqual, left, right),
            Some(Builtin::Equal) => compare(Predicate::Equal, left, right),
            Some(Builtin::NotEqual) => compare(Predicate::NotEqual, left, right),
            Some(other) => unreachable!("{other:?} is lowered elsewhere"),
            None => {
                return self.call(id, self.operator_call_span(id, operator), [left, right].into());
            }
        };
        self.emit(id, scalar, op)
    }

    /// The whole expression, unless it starts on an earlier line than the operator, whose line a
    /// backtrace must show.
    fn operator_call_span(&self, id: ExprId, operator: Span) -> Span {
        let whole = self.tree[id].span;
        if self.sources.position(whole).line == self.sources.position(operator).line {
            whole
        } else {
            operator.to(whole)
        }
    }
}
