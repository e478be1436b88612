//! Arithmetic on pointers (C17 6.5.6). As in GNU C, `void` and functions have the size 1.

use super::*;
use crate::c::ast::BinaryOperator;
use crate::ir::BinaryOp;

/// How far a pointer moves: `index` times `stride` bytes.
pub struct Steps {
    /// A `long`.
    pub index: NodeId,
    pub stride: u64,
}

impl Checker<'_> {
    pub(super) fn pointer_arithmetic(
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
                if self.env.types.are_alike(a, b) =>
            {
                self.difference(left, right, span)
            }
            _ => self.invalid_operands(BinaryOperator::Arithmetic(op).symbol(), left, right, span),
        }
    }

    /// The size of what `pointer` points to, as a `long`.
    fn stride(&mut self, pointer: NodeId, span: Span) -> Checked<NodeId> {
        let Class::Pointer(pointee) = self.class(pointer) else { return None };
        let size = self.size_of(pointee, span, "what this points to")?;
        Some(self.convert(size, self.env.types.long))
    }

    /// The move of `pointer + count` or `pointer - count`.
    pub(super) fn steps(
        &mut self,
        pointer: NodeId,
        op: BinaryOp,
        count: NodeId,
        span: Span,
    ) -> Checked<Steps> {
        let stride = self.stride(pointer, span)?;
        let mut index = self.convert(count, self.env.types.long);
        if op == BinaryOp::Subtract {
            index = self.negate(index, self.node(index).span);
        }
        Some(match self.known_integer(stride) {
            Some(stride) => Steps { index, stride: stride as u64 },
            None => Steps {
                index: self.arithmetic(BinaryOp::Multiply, index, stride, span)?,
                stride: 1,
            },
        })
    }

    /// `base + index` or `base - index`.
    pub(super) fn offset(
        &mut self,
        base: NodeId,
        op: BinaryOp,
        index: NodeId,
        span: Span,
    ) -> Checked<NodeId> {
        let Steps { index, stride } = self.steps(base, op, index, span)?;
        Some(match self.known_integer(index) {
            Some(count) => self.displace(base, (count as i64).wrapping_mul(stride as i64), span),
            None => self.moved(base, NodeKind::Offset { base, index, stride }, span),
        })
    }

    pub(super) fn displace(&mut self, pointer: NodeId, bytes: i64, span: Span) -> NodeId {
        let kind = match self.node(pointer).kind {
            _ if bytes == 0 => return pointer,
            NodeKind::Integer(address) => {
                NodeKind::Integer((address as u64).wrapping_add_signed(bytes).into())
            }
            NodeKind::Address(symbol, offset) => {
                NodeKind::Address(symbol, offset.wrapping_add(bytes))
            }
            NodeKind::Displace(base, offset) => {
                NodeKind::Displace(base, offset.wrapping_add(bytes))
            }
            _ => NodeKind::Displace(pointer, bytes),
        };
        self.moved(pointer, kind, span)
    }

    /// A pointer that is derived from `base`, and no better aligned.
    fn moved(&mut self, base: NodeId, kind: NodeKind, span: Span) -> NodeId {
        let Node { ty, access, .. } = *self.node(base);
        let moved = self.add(kind, ty, span);
        self.env.tree.nodes[moved].access.is_unaligned = access.is_unaligned;
        moved
    }

    fn difference(&mut self, left: NodeId, right: NodeId, span: Span) -> Checked<NodeId> {
        self.stride(right, span)?;
        let stride = self.stride(left, span)?;
        let [left, right] = self.offsets_from_one_symbol(left, right).unwrap_or([left, right]);
        let left = self.convert(left, self.env.types.long);
        let right = self.convert(right, self.env.types.long);
        let bytes = self.arithmetic(BinaryOp::Subtract, left, right, span)?;
        match self.known_integer(stride) {
            Some(0) => self.fail("invalid-operands", span, "what these point to has no size"),
            Some(1) => Some(bytes),
            // The division is exact, so a shift does it.
            Some(size) if size.count_ones() == 1 => {
                let count = self.int(size.trailing_zeros().into(), span);
                self.arithmetic(BinaryOp::ShiftRight, bytes, count, span)
            }
            _ => self.arithmetic(BinaryOp::Divide, bytes, stride, span),
        }
    }

    /// Two addresses in one global differ and compare as their offsets do, which are constants.
    pub(super) fn offsets_from_one_symbol(
        &mut self,
        left: NodeId,
        right: NodeId,
    ) -> Option<[NodeId; 2]> {
        let Node { kind, span, .. } = *self.node(left);
        let long = self.env.types.long;
        match (kind, self.node(right).kind) {
            (NodeKind::Address(a, m), NodeKind::Address(b, n)) if a == b => {
                Some([m, n].map(|offset| self.add(NodeKind::Integer(offset.into()), long, span)))
            }
            _ => None,
        }
    }
}
