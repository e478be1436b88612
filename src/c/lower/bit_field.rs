//! Reads and writes bit-fields. Only the bytes that hold a field's own bits are touched, since
//! another thread may be writing the member beside it.

use super::place::Object;
use super::*;
use crate::ir::Bits;

/// Some bytes of a bit-field that one access covers.
#[derive(Clone, Copy)]
struct Chunk {
    offset: u64,
    scalar: Scalar,
    /// The field's bits in it start here,
    start: u32,
    /// are this many,
    width: u32,
    /// and stand this far up in the field's value.
    significance: u32,
}

fn chunks(bits: Bits) -> impl Iterator<Item = Chunk> {
    let first = u32::from(bits.start);
    let end = first + u32::from(bits.width);
    let mut offset = 0;
    std::iter::from_fn(move || {
        let size = 1 << (end.div_ceil(8) - offset).checked_ilog2()?.min(3);
        let low = first.max(8 * offset);
        let high = end.min(8 * (offset + size));
        let chunk = Chunk {
            offset: offset.into(),
            scalar: Scalar::integer(size.into())?,
            start: low - 8 * offset,
            width: high - low,
            significance: low - first,
        };
        offset += size;
        Some(chunk)
    })
}

impl Chunk {
    fn is_whole(self) -> bool {
        u64::from(self.width) == 8 * self.scalar.size()
    }

    fn mask(self) -> i64 {
        (u64::MAX >> (64 - self.width) << self.start) as i64
    }
}

impl Lowerer<'_> {
    fn chunk_place(&mut self, object: Object, address: Operand, chunk: Chunk) -> Place {
        let address = self.displace(address, chunk.offset as i64, object.span);
        Place::Memory(address, Access { is_unaligned: true, ..object.access })
    }

    fn bitwise(&mut self, op: BinaryOp, left: Operand, right: Operand, span: Span) -> Operand {
        self.emit(
            span,
            self.builder.scalar(left),
            Op::Binary(op, Signedness::Unsigned, left, right),
        )
    }

    fn shift(&mut self, op: BinaryOp, value: Operand, count: u32, span: Span) -> Operand {
        if count == 0 {
            return value;
        }
        self.bitwise(op, value, Operand::Integer(self.builder.scalar(value), count.into()), span)
    }

    pub(super) fn read_field(&mut self, object: Object, address: Operand, bits: Bits) -> Operand {
        let span = object.span;
        let scalar = self.types.scalar(object.ty);
        let mut value = None;
        for chunk in chunks(bits) {
            let place = self.chunk_place(object, address, chunk);
            let bytes = self.emit(span, chunk.scalar, Op::Load(place));
            let part = self.shift(BinaryOp::ShiftRight, bytes, chunk.start, span);
            let part = self.resize(part, scalar, Signedness::Unsigned, span);
            let part = self.shift(BinaryOp::ShiftLeft, part, chunk.significance, span);
            value = Some(value.map_or(part, |lower| self.bitwise(BinaryOp::Or, lower, part, span)));
        }
        self.extend_field(object, value.expect("a bit-field with a name has a width"), bits.width)
    }

    /// Keeps the low `width` bits of a value, and extends them as the field's type says.
    pub(super) fn extend_field(&mut self, object: Object, value: Operand, width: u8) -> Operand {
        let scalar = self.types.scalar(object.ty);
        let spare = 8 * scalar.size() as u32 - u32::from(width);
        if spare == 0 {
            return value;
        }
        let raised = self.shift(BinaryOp::ShiftLeft, value, spare, object.span);
        let signedness = self.types.class(object.ty).signedness();
        let count = Operand::Integer(scalar, spare.into());
        self.emit(object.span, scalar, Op::Binary(BinaryOp::ShiftRight, signedness, raised, count))
    }

    pub(super) fn write_field(
        &mut self,
        object: Object,
        address: Operand,
        bits: Bits,
        value: Operand,
    ) {
        let span = object.span;
        for chunk in chunks(bits) {
            let place = self.chunk_place(object, address, chunk);
            let part = self.shift(BinaryOp::ShiftRight, value, chunk.significance, span);
            let mut bytes = self.resize(part, chunk.scalar, Signedness::Unsigned, span);
            if !chunk.is_whole() {
                let placed = self.shift(BinaryOp::ShiftLeft, bytes, chunk.start, span);
                let ours = self.bitwise(
                    BinaryOp::And,
                    placed,
                    Operand::Integer(chunk.scalar, chunk.mask()),
                    span,
                );
                let old = self.emit(span, chunk.scalar, Op::Load(place));
                let others = self.bitwise(
                    BinaryOp::And,
                    old,
                    Operand::Integer(chunk.scalar, !chunk.mask()),
                    span,
                );
                bytes = self.bitwise(BinaryOp::Or, others, ours, span);
            }
            self.effect(span, Op::Store(place, bytes));
        }
    }
}
