//! Expressions: for their value, or for their effects alone.

use super::*;
use crate::c::real::Real;
use crate::c::typed::Update;

/// A value, and its type in C.
#[derive(Clone, Copy)]
pub struct Typed {
    pub value: Operand,
    pub ty: TypeId,
}

impl Lowerer<'_> {
    #[inline]
    pub(super) fn value(&mut self, id: NodeId) -> Operand {
        let node = &self.tree.nodes[id];
        match node.kind {
            NodeKind::Integer(bits) => self.integer(bits, self.types.scalar(node.ty), node.span),
            NodeKind::Float(value) => self.float(value, self.types.scalar(node.ty), node.span),
            NodeKind::Local(_) => self.value_in(id),
            _ => with_stack(|| self.chain(id)),
        }
    }

    pub(super) fn typed(&mut self, id: NodeId) -> Typed {
        Typed { value: self.value(id), ty: self.tree.nodes[id].ty }
    }

    #[inline]
    pub(super) fn integer(&mut self, bits: i128, scalar: Scalar, span: Span) -> Operand {
        if scalar != Scalar::I128 || i64::try_from(bits).is_ok() {
            return Operand::Integer(scalar, bits as i64);
        }
        self.wide_constant(bits as u128, scalar, span)
    }

    fn float(&mut self, value: Real, scalar: Scalar, span: Span) -> Operand {
        match value.to_double() {
            Some(double) => Operand::Float(scalar, double),
            None => self.wide_constant(value.to_bits(scalar), scalar, span),
        }
    }

    fn wide_constant(&mut self, bits: u128, scalar: Scalar, span: Span) -> Operand {
        self.emit(span, scalar, Op::Constant([bits as u64, (bits >> 64) as u64]))
    }

    /// The operand that is evaluated first and whose value the node only transforms.
    #[inline]
    fn first_operand(&self, node: &Node) -> Option<NodeId> {
        match node.kind {
            NodeKind::Convert(_) if self.types.class(node.ty) == Class::Void => None,
            NodeKind::Binary(_, first, _)
            | NodeKind::Compare(_, _, first, _)
            | NodeKind::Offset { base: first, .. }
            | NodeKind::Displace(first, _)
            | NodeKind::Convert(first) => Some(first),
            _ => None,
        }
    }

    /// It loops over the first operands, so `a + b + ...` can be any length.
    fn chain(&mut self, mut id: NodeId) -> Operand {
        let nodes = &self.tree.nodes;
        let waiting = self.spine.len();
        while let Some(first) = self.first_operand(&nodes[id]) {
            self.spine.push(id);
            id = first;
        }
        let mut current = Typed { value: self.start_of_chain(id), ty: nodes[id].ty };
        while self.spine.len() > waiting
            && let Some(id) = self.spine.pop()
        {
            current = Typed { value: self.apply(&nodes[id], current), ty: nodes[id].ty };
        }
        current.value
    }

    #[inline]
    fn apply(&mut self, node: &Node, first: Typed) -> Operand {
        let Node { kind, ty, span, .. } = *node;
        match kind {
            NodeKind::Binary(op, _, right) => {
                let right = self.typed(right);
                self.binary(op, first, right, ty, span)
            }
            NodeKind::Compare(predicate, signedness, _, right) => {
                let right = self.value(right);
                let truth = self.compare(predicate, signedness, first, right, span);
                self.truth_as(truth, ty, span)
            }
            NodeKind::Offset { index, stride, .. } => {
                let index = self.value(index);
                self.emit(span, Scalar::Pointer, Op::Offset { base: first.value, index, stride })
            }
            NodeKind::Displace(_, bytes) => self.displace(first.value, bytes, span),
            NodeKind::Convert(_) => self.convert(first, ty, span),
            _ => unreachable!("{kind:?} has no first operand"),
        }
    }

    fn start_of_chain(&mut self, id: NodeId) -> Operand {
        let Node { kind, ty, span, .. } = self.tree.nodes[id];
        if self.types.class(ty) == Class::Void {
            self.discard(id);
            return NOTHING;
        }
        match kind {
            NodeKind::Integer(_) | NodeKind::Float(_) => self.value(id),
            NodeKind::Address(symbol, bytes) => {
                let start = match symbol {
                    ir::Symbol::Global(global) => Operand::Global(global),
                    ir::Symbol::Function(function) => Operand::Function(function),
                    ir::Symbol::Landing(_, landing) => Operand::Landing(landing),
                };
                self.displace(start, bytes, span)
            }
            NodeKind::ThreadAddress(global) => {
                self.emit(span, Scalar::Pointer, Op::ThreadAddress(global))
            }
            NodeKind::Local(_)
            | NodeKind::Dereference(_)
            | NodeKind::BitField(..)
            | NodeKind::CompoundLiteral(..) => self.value_in(id),
            NodeKind::AddressOf(object) => self.address_of(object, span),
            NodeKind::Complex(real, imaginary) => {
                let parts = [real, imaginary].map(|part| self.value(part));
                self.complex_from(parts, ty, span)
            }
            NodeKind::Negate(operand) => {
                let operand = self.typed(operand);
                self.negate(operand, span)
            }
            NodeKind::Not(operand) => {
                let operand = self.typed(operand);
                let truth = self.compare_with_zero(Predicate::Equal, operand, span);
                self.truth_as(truth, ty, span)
            }
            NodeKind::And(..) | NodeKind::Or(..) => {
                self.select(id, ty, span, |_, holds| Operand::int(holds.into()))
            }
            NodeKind::Conditional(condition, then, otherwise) => {
                self.select(condition, ty, span, |this, holds| {
                    this.value(if holds { then } else { otherwise })
                })
            }
            NodeKind::Comma(left, right) => {
                self.discard(left);
                self.value(right)
            }
            NodeKind::Assign { target, value } => {
                let value = self.value(value);
                let object = self.object(target);
                self.write(object, value, span);
                self.as_stored(object, value)
            }
            NodeKind::Update(update) => self.update(update, span),
            NodeKind::Call { .. } | NodeKind::Intrinsic(..) | NodeKind::NextArgument(_) => {
                self.call(id, true)
            }
            NodeKind::AtomicUpdate { op, ordering, pointer, value } => {
                let pointer = self.value(pointer);
                let value = self.typed(value);
                self.atomic_update(op, ordering, pointer, value, span)
            }
            NodeKind::CompareExchange(exchange) => {
                let truth = self.compare_exchange(exchange, span);
                self.truth_as(truth, ty, span)
            }
            _ => unreachable!("{kind:?} has a first operand, or no value"),
        }
    }

    /// Evaluates an expression for its effects.
    pub(super) fn discard(&mut self, mut id: NodeId) {
        let waiting = self.spine.len();
        while let NodeKind::Comma(left, right) = self.tree.nodes[id].kind {
            self.spine.push(right);
            id = left;
        }
        self.spine.push(id);
        while self.spine.len() > waiting
            && let Some(id) = self.spine.pop()
        {
            with_stack(|| self.effects(id));
        }
    }

    fn effects(&mut self, id: NodeId) {
        let Node { kind, ty, span, access, .. } = self.tree.nodes[id];
        // Reading a volatile or atomic object is an effect, unless it has no value to read.
        let has_value =
            self.types.class(ty).is_scalar() || matches!(self.types.class(ty), Class::Struct(_));
        let is_read = has_value && (access.is_volatile || access.ordering.is_some());
        match kind {
            NodeKind::Integer(_) | NodeKind::Float(_) | NodeKind::Address(..) => {}
            NodeKind::Local(_) if !is_read => {}
            NodeKind::Dereference(pointer) if !is_read => self.discard(pointer),
            NodeKind::Convert(operand) => self.discard(operand),
            NodeKind::Comma(..) => self.discard(id),
            NodeKind::Assign { target, value } => {
                let value = self.value(value);
                let object = self.object(target);
                self.write(object, value, span);
            }
            NodeKind::Call { .. } | NodeKind::Intrinsic(..) => drop(self.call(id, false)),
            NodeKind::And(left, right) => self.choose_effects(left, [Some(right), None]),
            NodeKind::Or(left, right) => self.choose_effects(left, [None, Some(right)]),
            NodeKind::Conditional(condition, then, otherwise) => {
                self.choose_effects(condition, [Some(then), Some(otherwise)])
            }
            NodeKind::Statements(block) => self.statement(block),
            NodeKind::Unreachable => self.terminate(span, Terminator::Unreachable),
            _ => drop(self.value(id)),
        }
    }

    /// `truth` is a `Bool`, and `ty` an integer type.
    pub(super) fn truth_as(&mut self, truth: Operand, ty: TypeId, span: Span) -> Operand {
        self.emit(span, self.types.scalar(ty), Op::Convert(Signedness::Unsigned, truth))
    }

    /// Gives a `Bool`. The two operands have one type.
    pub(super) fn compare(
        &mut self,
        predicate: Predicate,
        signedness: Signedness,
        left: Typed,
        right: Operand,
        span: Span,
    ) -> Operand {
        if self.types.class(left.ty).is_complex() {
            let [left, right] =
                [left.value, right].map(|value| self.parts_of(Typed { value, ..left }, span));
            return self.compare_parts(predicate, left, right, span);
        }
        self.emit(span, Scalar::Bool, Op::Compare(predicate, signedness, left.value, right))
    }

    pub(super) fn compare_with_zero(
        &mut self,
        predicate: Predicate,
        operand: Typed,
        span: Span,
    ) -> Operand {
        if let Class::Complex(precision) = self.types.class(operand.ty) {
            let parts = self.parts_of(operand, span);
            return self.compare_parts(
                predicate,
                parts,
                [Operand::Float(precision.scalar(), 0.0); 2],
                span,
            );
        }
        self.compare(predicate, Signedness::Signed, operand, self.zero(operand.ty), span)
    }

    #[inline]
    fn binary(
        &mut self,
        op: BinaryOp,
        left: Typed,
        right: Typed,
        ty: TypeId,
        span: Span,
    ) -> Operand {
        let class = self.types.class(ty);
        if class.is_complex() {
            return self.complex_binary(op, left, right, ty, span);
        }
        let wraps = self.signed_overflow_wraps
            && matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply);
        let signedness = if wraps { Signedness::Unsigned } else { class.signedness() };
        self.emit(span, self.types.scalar(ty), Op::Binary(op, signedness, left.value, right.value))
    }

    fn negate(&mut self, operand: Typed, span: Span) -> Operand {
        let Typed { value, ty } = operand;
        match self.types.class(ty) {
            Class::Floating(precision) => self.emit(span, precision.scalar(), Op::Negate(value)),
            Class::Complex(precision) => {
                let parts = self
                    .parts_of(operand, span)
                    .map(|part| self.emit(span, precision.scalar(), Op::Negate(part)));
                self.complex_from(parts, ty, span)
            }
            _ => self.binary(
                BinaryOp::Subtract,
                Typed { value: self.zero(ty), ty },
                operand,
                ty,
                span,
            ),
        }
    }

    pub(super) fn convert(&mut self, operand: Typed, to: TypeId, span: Span) -> Operand {
        let source = self.types.class(operand.ty);
        let result = self.types.class(to);
        if source == result {
            return operand.value;
        }
        if result == Class::BOOL {
            let truth = self.compare_with_zero(Predicate::NotEqual, operand, span);
            return self.truth_as(truth, to, span);
        }
        if source.is_complex() || result.is_complex() {
            return self.convert_complex(operand, to, span);
        }
        let signedness = if source.is_floating() { result } else { source }.signedness();
        self.resize(operand.value, self.types.scalar(to), signedness, span)
    }

    /// Converts between scalars. The signedness is as in [`Op::Convert`].
    pub(super) fn resize(
        &mut self,
        mut value: Operand,
        to: Scalar,
        signedness: Signedness,
        span: Span,
    ) -> Operand {
        let from = self.builder.scalar(value);
        if from == to {
            return value;
        }
        // A pointer converts to and from other integers by way of one of its own size.
        if [from, to].contains(&Scalar::Pointer) && ![from, to].contains(&Scalar::I64) {
            value = self.emit(span, Scalar::I64, Op::Convert(signedness, value));
        }
        self.emit(span, to, Op::Convert(signedness, value))
    }

    pub(super) fn displace(&mut self, base: Operand, bytes: i64, span: Span) -> Operand {
        if bytes == 0 {
            return base;
        }
        let index = Operand::Integer(Scalar::I64, bytes);
        self.emit(span, Scalar::Pointer, Op::Offset { base, index, stride: 1 })
    }

    fn update(&mut self, update: Update, span: Span) -> Operand {
        // As in gcc and clang, `x += f()` reads `x` after the call.
        let operand = self.typed(update.operand);
        let object = self.object(update.target);
        if object.access.ordering.is_some() {
            return self.update_atomically(update, object, operand, span);
        }
        let mut old = self.read(object);
        if update.gives_old && self.types.class(object.ty).is_complex() {
            old = self.copy_of(Typed { value: old, ty: object.ty }, span);
        }
        let new = self.updated(update, Typed { value: old, ty: object.ty }, operand, span);
        self.write(object, new, span);
        if update.gives_old { old } else { self.as_stored(object, new) }
    }

    /// What an update makes of `old`, in its type.
    pub(super) fn updated(
        &mut self,
        update: Update,
        old: Typed,
        operand: Typed,
        span: Span,
    ) -> Operand {
        let Update { op, working, stride, target, .. } = update;
        let class = self.types.class(old.ty);
        if class.is_pointer() {
            return self.emit(
                span,
                Scalar::Pointer,
                Op::Offset { base: old.value, index: operand.value, stride },
            );
        }
        let ty = match self.types.class(working) {
            Class::Complex(precision) if class.is_real() => self.types.floating(precision),
            _ => working,
        };
        let left = Typed { value: self.convert(old, ty, self.tree.nodes[target].span), ty };
        let value = self.binary(op, left, operand, working, span);
        self.convert(Typed { value, ty: working }, old.ty, span)
    }
}
