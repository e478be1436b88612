//! Counts and rearranges bits, with only the instructions that every x86-64 has.

use super::Generator;
use super::wide::{high, low};
use crate::direct::x64::*;
use crate::ir::{Intrinsic, Operand, Scalar, Signedness, Temp};

const DOWN: Shift = Shift::Right(Signedness::Unsigned);

/// The low half of each group of 2, 4 and 8 bits, and the size of that half.
const HALVES: [(i64, u8); 3] =
    [(0x5555_5555_5555_5555, 1), (0x3333_3333_3333_3333, 2), (0x0f0f_0f0f_0f0f_0f0f, 4)];

impl Generator<'_> {
    pub(super) fn bits(&mut self, which: Intrinsic, operand: Operand, result: Temp) {
        let scalar = self.scalar(operand);
        if scalar == Scalar::I128 {
            return self.wide_bits(which, operand, result);
        }
        self.extend_operand(RAX, operand, Signedness::Unsigned);
        self.bits_of_rax(which);
        let unused = 64 - Size::of(scalar).bits();
        match which {
            Intrinsic::LeadingZeros => self.with_constant(Arithmetic::Subtract, unused.into()),
            Intrinsic::SwapBytes | Intrinsic::ReverseBits => {
                self.asm.shift(DOWN, Size::Quad, RAX, unused);
            }
            _ => {}
        }
        self.define_copy(Some(result), RAX);
    }

    fn wide_bits(&mut self, which: Intrinsic, operand: Operand, result: Temp) {
        let from = self.in_frame(operand);
        let to = self.define_stored(result);
        let on_half = |this: &mut Self, half: Memory| {
            this.asm.load(Size::Quad, RAX, half);
            this.bits_of_rax(which);
        };
        let [first, second] = match which {
            Intrinsic::TrailingZeros => [low(from), high(from)],
            _ => [high(from), low(from)],
        };
        on_half(self, first);
        self.asm.store(Size::Quad, low(to), RAX);
        on_half(self, second);
        match which {
            Intrinsic::SwapBytes | Intrinsic::ReverseBits => {
                return self.asm.store(Size::Quad, high(to), RAX);
            }
            Intrinsic::CountOnes => {
                self.asm.calculate(Arithmetic::Add, Size::Quad, RAX, low(to));
                self.asm.store(Size::Quad, low(to), RAX);
            }
            _ => {
                let counted = self.asm.new_label();
                self.asm.adjust(Arithmetic::Compare, Size::Quad, first, 0);
                self.asm.jump_if(Condition::NOT_EQUAL, counted);
                self.with_constant(Arithmetic::Add, 64);
                self.asm.store(Size::Quad, low(to), RAX);
                self.asm.bind(counted);
            }
        }
        self.asm.store_constant(Size::Quad, high(to), 0);
    }

    /// On all 64 bits. It uses `rcx` and `rdx`.
    fn bits_of_rax(&mut self, which: Intrinsic) {
        match which {
            Intrinsic::LeadingZeros => {
                self.asm.unary(Unary::HighestBit, RAX);
                self.with_constant(Arithmetic::Xor, 63);
            }
            Intrinsic::TrailingZeros => self.asm.unary(Unary::LowestBit, RAX),
            Intrinsic::SwapBytes => self.asm.unary(Unary::SwapBytes, RAX),
            Intrinsic::ReverseBits => {
                for (mask, distance) in HALVES {
                    self.split_groups(mask, distance);
                    self.asm.shift(Shift::Left, Size::Quad, RAX, distance);
                    self.asm.calculate(Arithmetic::Or, Size::Quad, RAX, RDX);
                }
                self.asm.unary(Unary::SwapBytes, RAX);
            }
            _ => {
                for (mask, distance) in HALVES {
                    self.split_groups(mask, distance);
                    self.asm.calculate(Arithmetic::Add, Size::Quad, RAX, RDX);
                }
                // Each byte now holds its own count, and this adds them all up in the top one.
                self.asm.constant(RCX, 0x0101_0101_0101_0101);
                self.asm.multiply(Size::Quad, RAX, RCX);
                self.asm.shift(DOWN, Size::Quad, RAX, 56);
            }
        }
    }

    /// Leaves the low half of each group in `rax`, and the high half, moved down, in `rdx`.
    fn split_groups(&mut self, mask: i64, distance: u8) {
        self.asm.constant(RCX, mask);
        self.asm.copy(RDX, RAX);
        self.asm.shift(DOWN, Size::Quad, RDX, distance);
        self.asm.calculate(Arithmetic::And, Size::Quad, RAX, RCX);
        self.asm.calculate(Arithmetic::And, Size::Quad, RDX, RCX);
    }
}
