//! Lowers values: literals, operators and conversions, from left to right.

use super::lowerer::{Lowerer, Value, stored_scalar};
use crate::ir::runtime::{Helper, integer};
use crate::ir::*;
use crate::kaleidoscope::ast::{ExprId, ExprKind};
use crate::kaleidoscope::operators::{self, Builtin};
use crate::kaleidoscope::resolve::Meaning;
use crate::kaleidoscope::types::Ty;
use crate::kaleidoscope::{number_value, strings};
use crate::source::Span;
use crate::support::with_stack;

/// In the IR it is unsigned arithmetic that wraps. Floats and truth values ignore the sign.
const WRAPS: Signedness = Signedness::Unsigned;

/// One operator of a chain such as `a + b - c`.
#[derive(Clone, Copy)]
struct Link {
    id: ExprId,
    right: ExprId,
    /// What it gives.
    ty: Ty,
    /// What it takes on each side.
    operands: [Ty; 2],
}

impl Lowerer<'_> {
    pub(super) fn scalar(&mut self, id: ExprId, wanted: Ty) -> Operand {
        self.value(id, wanted).operand
    }

    /// The value of `id` as a condition.
    pub(super) fn truth(&mut self, id: ExprId) -> Operand {
        let value = self.scalar(id, self.type_of(id));
        self.as_truth(value, id)
    }

    pub(super) fn as_truth(&mut self, value: Operand, id: ExprId) -> Operand {
        let test = match self.builder.scalar(value) {
            Scalar::Bool => return value,
            Scalar::I64 => Op::Compare(Predicate::NotEqual, WRAPS, value, integer(0)),
            _ => Op::Compare(Predicate::LessOrGreater, WRAPS, value, Operand::double(0.0)),
        };
        self.emit(id, Scalar::Bool, test)
    }

    /// The value of `id`, which the checker has found to convert to `wanted`.
    pub(super) fn value(&mut self, id: ExprId, wanted: Ty) -> Value {
        with_stack(|| match (&self.tree[id].kind, self.sequence(id)) {
            (ExprKind::If { .. } | ExprKind::Try(_), _) => self.joined_value(id, wanted),
            (ExprKind::Var { bindings, body }, _) => self.var_value(id, bindings, *body, wanted),
            (_, Some(sequence)) => self.sequence_value(id, sequence, wanted),
            _ if wanted == Ty::Int
                && let Some(literal) = self.found.whole_literal(self.sources, self.tree, id) =>
            {
                integer(literal).into()
            }
            _ => {
                let own = self.found.types[id].settled(wanted);
                let value = self.compute(id, own);
                if let Some(evidence) = self.evidence.get_mut(&id) {
                    *evidence = Some(value.clone());
                }
                self.convert(id, value, own, wanted)
            }
        })
    }

    fn convert(&mut self, id: ExprId, value: Value, own: Ty, wanted: Ty) -> Value {
        let signed = match (own, wanted) {
            (Ty::Int, Ty::Double) => value.operand,
            (Ty::Bool, Ty::Double) => {
                self.emit(id, Scalar::I32, Op::Convert(Signedness::Unsigned, value.operand))
            }
            (Ty::Array(_), _) => return self.conform(id, value, wanted),
            _ => return value,
        };
        self.emit(id, Scalar::F64, Op::Convert(Signedness::Signed, signed)).into()
    }

    /// The value of an expression that holds no steps of its own, or is a loop.
    fn compute(&mut self, id: ExprId, ty: Ty) -> Value {
        let span = self.tree[id].span;
        match self.tree[id].kind {
            ExprKind::Number => Operand::double(number_value(self.sources.text(span))).into(),
            ExprKind::String => self.text(&strings::scan(self.sources.text(span)).value).into(),
            ExprKind::Variable if let Meaning::Truth(truth) = self.found.meanings[id] => {
                Operand::Integer(Scalar::Bool, truth.into()).into()
            }
            ExprKind::Variable | ExprKind::Index { .. } | ExprKind::Field { .. } => {
                let target = self.locate(id);
                self.read(self.origin(span), target)
            }
            ExprKind::Call { ref arguments, .. } => self.call(id, arguments, ty),
            ExprKind::Unary { operator, operand } => self.unary(id, operator, operand, ty),
            ExprKind::Binary { builtin: Some(Builtin::Assign), left, right, .. } => {
                self.assign(id, left, right).unwrap_or_else(|| self.zero(ty))
            }
            ExprKind::Binary { .. } => self.chain(id, ty),
            ExprKind::For(for_loop) => {
                self.for_loop(id, for_loop);
                self.zero(ty)
            }
            ExprKind::While { condition, body } => {
                self.while_loop(condition, body);
                self.zero(ty)
            }
            ExprKind::If { .. } | ExprKind::Try(_) | ExprKind::Var { .. } => self.value(id, ty),
            ExprKind::Error => unreachable!("a program with errors is not lowered"),
        }
    }

    fn unary(&mut self, id: ExprId, operator: Span, operand: ExprId, ty: Ty) -> Value {
        if self.found.meanings[id] != Meaning::None {
            return self.call(id, &[operand], ty);
        }
        let op = match operators::builtin_unary(self.sources.text(operator)) {
            Some(Builtin::Not) => Op::Binary(
                BinaryOp::Xor,
                WRAPS,
                self.truth(operand),
                Operand::Integer(Scalar::Bool, 1),
            ),
            _ => match self.scalar(operand, ty) {
                Operand::Float(_, constant) => return Operand::double(-constant).into(),
                value if ty == Ty::Int => Op::Binary(BinaryOp::Subtract, WRAPS, integer(0), value),
                value => Op::Negate(value),
            },
        };
        self.emit(id, if ty == Ty::Bool { Scalar::Bool } else { stored_scalar(ty) }, op).into()
    }

    fn chain(&mut self, id: ExprId, mut ty: Ty) -> Value {
        let (first, pairs) = self.tree.chain(id, |link| {
            let assigns = matches!(
                self.tree[link].kind,
                ExprKind::Binary { builtin: Some(Builtin::Assign), .. }
            );
            !assigns && self.sequence(link).is_none()
        });
        // What whole literals become is decided from the outside in.
        let mut links = Vec::with_capacity(pairs.len());
        for (index, &(id, right)) in pairs.iter().enumerate().rev() {
            let left = index.checked_sub(1).map_or(first, |before| pairs[before].0);
            let operands = self.operand_types(id, [left, right], ty);
            links.push(Link { id, right, ty, operands });
            ty = self.found.types[left].settled(operands[0]);
        }
        let innermost = links.pop().expect("a chain has a link");
        let left = self.value(first, innermost.operands[0]);
        let mut value = self.binary(innermost, first, left);
        let mut inner = innermost;
        for link in links.into_iter().rev() {
            let left = self.convert(inner.id, value, inner.ty, link.operands[0]);
            value = self.binary(link, inner.id, left);
            inner = link;
        }
        value
    }

    /// What the operator `id`, which gives a `ty`, takes its `operands` as.
    fn operand_types(&self, id: ExprId, operands: [ExprId; 2], ty: Ty) -> [Ty; 2] {
        use Builtin::*;
        let found = operands.map(|operand| self.found.types[operand]);
        match (&self.tree[id].kind, self.found.meanings[id]) {
            (_, Meaning::Function(function)) => {
                let parameters = &self.declarations.table[function].known_signature().parameters;
                std::array::from_fn(|side| parameters[side].as_value())
            }
            (ExprKind::Binary { builtin: Some(And | Or), .. }, _) => {
                found.map(|it| it.settled(Ty::Double))
            }
            (
                ExprKind::Binary {
                    builtin: Some(Add | Subtract | Multiply | Divide | Remainder),
                    ..
                },
                _,
            ) => [ty; 2],
            _ if found[0] == Ty::String => [Ty::String; 2],
            _ if found.contains(&Ty::Int) && found.iter().all(|it| it.is_whole()) => [Ty::Int; 2],
            _ => [Ty::Double; 2],
        }
    }

    /// Applies `link` to `value`, which is that of its left operand.
    fn binary(&mut self, link: Link, left: ExprId, value: Value) -> Value {
        let id = link.id;
        let ExprKind::Binary { operator, builtin, .. } = self.tree[id].kind else {
            unreachable!("not a link")
        };
        if let Some(logic @ (Builtin::And | Builtin::Or)) = builtin {
            let left = self.as_truth(value.operand, left);
            let right = self.truth(link.right);
            let operator = if logic == Builtin::And { BinaryOp::And } else { BinaryOp::Or };
            return self.emit(id, Scalar::Bool, Op::Binary(operator, WRAPS, left, right)).into();
        }
        let right = self.value(link.right, link.operands[1]);
        let Some(builtin) = builtin else {
            return self.invoke(
                id,
                self.operator_call_span(id, operator),
                vec![value, right],
                link.ty,
            );
        };
        let operands = [value.operand, right.operand];
        let arithmetic = match builtin {
            Builtin::Add => BinaryOp::Add,
            Builtin::Subtract => BinaryOp::Subtract,
            Builtin::Multiply => BinaryOp::Multiply,
            Builtin::Divide => BinaryOp::Divide,
            Builtin::Remainder => return self.remainder(link, operator, operands).into(),
            _ => return self.comparison(link, builtin, operands).into(),
        };
        let op = Op::Binary(arithmetic, WRAPS, value.operand, right.operand);
        self.emit(id, stored_scalar(link.ty), op).into()
    }

    fn comparison(&mut self, link: Link, builtin: Builtin, operands: [Operand; 2]) -> Operand {
        let [left, right] = match link.operands[0] {
            Ty::String => {
                [self.ask(Origin::Artificial, Helper::Differ, &operands), Operand::int(0)]
            }
            _ => operands,
        };
        let is_float = link.operands[0] == Ty::Double;
        let less = if is_float { Predicate::LessOrUnordered } else { Predicate::Less };
        let sign = if is_float { WRAPS } else { Signedness::Signed };
        let op = match builtin {
            Builtin::Less => Op::Compare(less, sign, left, right),
            Builtin::Greater => Op::Compare(less, sign, right, left),
            Builtin::LessOrEqual => Op::Compare(Predicate::LessOrEqual, sign, left, right),
            Builtin::GreaterOrEqual => Op::Compare(Predicate::GreaterOrEqual, sign, left, right),
            Builtin::Equal => Op::Compare(Predicate::Equal, sign, left, right),
            Builtin::NotEqual => Op::Compare(Predicate::NotEqual, sign, left, right),
            other => unreachable!("{other:?} is lowered elsewhere"),
        };
        self.emit(link.id, Scalar::Bool, op)
    }

    /// It has the sign of the dividend, as in C and at a debugger's prompt.
    fn remainder(&mut self, link: Link, operator: Span, operands: [Operand; 2]) -> Operand {
        let [dividend, mut divisor] = operands;
        if link.ty == Ty::Double {
            let origin = self.origin(self.operator_call_span(link.id, operator));
            return self.ask(origin, Helper::Modulo, &operands);
        }
        if !matches!(divisor, Operand::Integer(_, 1..)) {
            self.require_divisor(link.right, dividend, divisor);
            // The least `int` divided by -1 would trap, and the remainder by 1 is the same.
            let is_minus_one = self.test(divisor, Predicate::Equal, integer(-1));
            let flag = self.scratch(Scalar::I64, Op::Convert(Signedness::Unsigned, is_minus_one));
            let step = self.scratch(Scalar::I64, Op::Binary(BinaryOp::Add, WRAPS, flag, flag));
            divisor = self.scratch(Scalar::I64, Op::Binary(BinaryOp::Add, WRAPS, divisor, step));
        }
        let op = Op::Binary(BinaryOp::Remainder, Signedness::Signed, dividend, divisor);
        self.emit(link.id, Scalar::I64, op)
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
