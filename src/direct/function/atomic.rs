//! Atomic updates. Each is a locked instruction, which keeps the strictest order. Those on 16
//! bytes are libatomic's, as in gcc.

use super::pieces::Piece;
use super::{Generator, Value};
use crate::direct::x64::*;
use crate::ir::{AtomicOp, Operand, Scalar, Temp};

/// `__ATOMIC_SEQ_CST`.
const STRICTEST: Piece = Piece { value: Value::Constant(5), scalar: Scalar::I32, extension: None };

impl Generator<'_> {
    pub(super) fn atomic_update(
        &mut self,
        operator: AtomicOp,
        pointer: Operand,
        operand: Operand,
        result: Option<Temp>,
    ) {
        let (op, function) = match operator {
            AtomicOp::Exchange => (None, "__atomic_exchange_16"),
            AtomicOp::Add => (Some(Arithmetic::Add), "__atomic_fetch_add_16"),
            AtomicOp::Subtract => (Some(Arithmetic::Subtract), "__atomic_fetch_sub_16"),
            AtomicOp::And => (Some(Arithmetic::And), "__atomic_fetch_and_16"),
            AtomicOp::Or => (Some(Arithmetic::Or), "__atomic_fetch_or_16"),
            AtomicOp::Xor => (Some(Arithmetic::Xor), "__atomic_fetch_xor_16"),
            AtomicOp::Nand => (Some(Arithmetic::And), "__atomic_fetch_nand_16"),
        };
        let scalar = self.scalar(operand);
        if scalar == Scalar::I128 {
            return self.wide_atomic(function, &[pointer, operand], result);
        }
        let size = Size::of(scalar);
        let Some(op) = op else {
            let memory = self.pointee(pointer, RDX);
            self.move_operand(RAX, operand);
            self.asm.exchange(size, memory, RAX);
            return self.define_copy(result, RAX);
        };
        let desired = self.free_integer();
        let memory = self.pointee(pointer, RDX);
        let operand = self.register(operand, RCX);
        self.asm.load(size, RAX, memory);
        let again = self.asm.here();
        self.asm.copy(desired, RAX);
        self.asm.calculate(op, size, desired, operand);
        if operator == AtomicOp::Nand {
            self.asm.unary(Unary::Not, desired);
        }
        self.asm.compare_exchange(size, memory, desired);
        self.asm.jump_if(Condition::NOT_EQUAL, again);
        self.define_copy(result, RAX);
    }

    pub(super) fn compare_exchange(&mut self, operands: &[Operand], result: Option<Temp>) {
        let &[pointer, expected, desired] = operands else { unreachable!("it takes three") };
        let scalar = self.scalar(expected);
        if scalar == Scalar::I128 {
            // libatomic takes the expected value by its address, and leaves the old one there.
            let pieces = self.pieces(operands);
            let old = Memory::frame(self.scratch_slot(scalar));
            self.store_value(old, pieces[1].value, scalar);
            let address = Piece::new(Value::Address(old), Scalar::Pointer);
            let pieces = [pieces[0], address, pieces[2], STRICTEST, STRICTEST];
            self.call_library("__atomic_compare_exchange_16", &pieces);
            return result.into_iter().for_each(|result| self.load_into_register(old, result));
        }
        let memory = self.pointee(pointer, RDX);
        let desired = self.register(desired, RCX);
        self.move_operand(RAX, expected);
        self.asm.compare_exchange(Size::of(scalar), memory, desired);
        self.define_copy(result, RAX);
    }

    pub(super) fn wide_atomic(
        &mut self,
        function: &'static str,
        operands: &[Operand],
        result: Option<Temp>,
    ) {
        let mut pieces = self.pieces(operands);
        pieces.push(STRICTEST);
        self.call_library(function, &pieces);
        self.receive_scalar(Scalar::I128, result);
    }
}
