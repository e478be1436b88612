//! Instructions on floats: SSE's, and the x87's for `long double`.

use super::{Assembler, Either, Gpr, Memory, Size, Xmm};
use crate::ir::Scalar;

#[derive(Clone, Copy, Debug)]
pub enum FloatOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Compare,
    /// From the other of `float` and `double`.
    Convert,
}

/// An x87 instruction on memory: its opcode, and the digit that goes in its register field.
#[derive(Clone, Copy, Debug)]
pub struct X87Memory(u8, u8);

impl X87Memory {
    pub const LOAD_CONTROL: Self = Self(0xd9, 5);
    pub const STORE_CONTROL: Self = Self(0xd9, 7);

    /// For a float or an `I64`.
    pub fn push(scalar: Scalar) -> Self {
        match scalar {
            Scalar::F32 => Self(0xd9, 0),
            Scalar::F64 => Self(0xdd, 0),
            Scalar::F80 => Self(0xdb, 5),
            _ => Self(0xdf, 5),
        }
    }

    pub fn pop(scalar: Scalar) -> Self {
        match scalar {
            Scalar::F32 => Self(0xd9, 3),
            Scalar::F64 => Self(0xdd, 3),
            Scalar::F80 => Self(0xdb, 7),
            _ => Self(0xdf, 7),
        }
    }
}

/// An x87 instruction on the top of its stack, which it pops.
#[derive(Clone, Copy, Debug)]
pub struct X87Stack([u8; 2]);

impl X87Stack {
    /// `second = second + top`, and likewise the next three.
    pub const ADD: Self = Self([0xde, 0xc1]);
    pub const SUBTRACT: Self = Self([0xde, 0xe9]);
    pub const MULTIPLY: Self = Self([0xde, 0xc9]);
    pub const DIVIDE: Self = Self([0xde, 0xf9]);
    /// Compares the top with the second, and sets the flags as SSE does.
    pub const COMPARE: Self = Self([0xdf, 0xe9]);
    pub const DROP: Self = Self([0xdd, 0xd8]);
}

/// Encodes the first instruction for a `float`, and the second for a `double`.
macro_rules! by_precision {
    ($assembler:expr, $scalar:expr, $single:ident | $double:ident $operands:tt) => {
        match $scalar {
            Scalar::F32 => encode!($assembler, $single $operands),
            _ => encode!($assembler, $double $operands),
        }
    };
}

impl Assembler {
    /// An `F128` stands for any 16 bytes.
    pub fn load_float(&mut self, scalar: Scalar, Xmm(to): Xmm, from: Memory) {
        let from = self.memory(from);
        match scalar {
            Scalar::F128 => encode!(self, movups_a(to, from)),
            _ => by_precision!(self, scalar, movss_a_m | movsd_a_m(to, from)),
        }
    }

    pub fn store_float(&mut self, scalar: Scalar, to: Memory, Xmm(from): Xmm) {
        let to = self.memory(to);
        match scalar {
            Scalar::F128 => encode!(self, movups_b(to, from)),
            _ => by_precision!(self, scalar, movss_c_m | movsd_c_m(to, from)),
        }
    }

    pub fn copy_float(&mut self, to: Xmm, from: Xmm) {
        if to != from {
            encode!(self, movaps_a(to.0, from.0));
        }
    }

    pub fn clear_float(&mut self, Xmm(register): Xmm) {
        encode!(self, xorps_a(register, register));
    }

    pub fn float_from_bits(&mut self, Xmm(to): Xmm, Gpr(from): Gpr) {
        encode!(self, movq_a(to, from));
    }

    pub fn bits_of_float(&mut self, Gpr(to): Gpr, Xmm(from): Xmm) {
        encode!(self, movq_b(to, from));
    }

    /// `scalar` is that of `to`.
    pub fn calculate_float(&mut self, op: FloatOp, scalar: Scalar, to: Xmm, with: Either<Xmm>) {
        let Xmm(to) = to;
        let with = self.float(with);
        match op {
            FloatOp::Add => by_precision!(self, scalar, addss_a | addsd_a(to, with)),
            FloatOp::Subtract => by_precision!(self, scalar, subss_a | subsd_a(to, with)),
            FloatOp::Multiply => by_precision!(self, scalar, mulss_a | mulsd_a(to, with)),
            FloatOp::Divide => by_precision!(self, scalar, divss_a | divsd_a(to, with)),
            FloatOp::Compare => by_precision!(self, scalar, ucomiss_a | ucomisd_a(to, with)),
            FloatOp::Convert => by_precision!(self, scalar, cvtsd2ss_a | cvtss2sd_a(to, with)),
        }
    }

    /// From a signed integer of 64 bits.
    pub fn float_from_integer(&mut self, scalar: Scalar, to: Xmm, Gpr(from): Gpr) {
        // The conversion keeps the rest of the register, and so would wait for it.
        self.clear_float(to);
        by_precision!(self, scalar, cvtsi2ssq_a | cvtsi2sdq_a(to.0, from));
    }

    /// To a signed integer, rounding towards zero.
    pub fn integer_from_float(&mut self, size: Size, Gpr(to): Gpr, scalar: Scalar, from: Xmm) {
        match size {
            Size::Quad => by_precision!(self, scalar, cvttss2si_aq | cvttsd2si_aq(to, from.0)),
            _ => by_precision!(self, scalar, cvttss2si_a | cvttsd2si_a(to, from.0)),
        }
    }

    /// The encoder has no x87 instructions. But each has the shape of a load with another opcode,
    /// which in the frame is the first byte.
    pub fn x87(&mut self, X87Memory(opcode, digit): X87Memory, frame_offset: i32) {
        let start = self.bytes.len();
        self.load(Size::Long, Gpr(digit), Memory::frame(frame_offset));
        self.bytes[start] = opcode;
    }

    pub fn x87_stack(&mut self, X87Stack(bytes): X87Stack) {
        self.raw(&bytes);
    }
}
