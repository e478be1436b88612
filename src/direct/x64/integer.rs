//! Instructions on integers. The destination comes first, and no move changes the flags.

use std::num::NonZeroU8;

use cranelift_assembler_x64::TrapCode;

use super::{Assembler, Either, Gpr, Memory, RAX, RCX, RDX, Size};
use crate::ir::Signedness;

/// The encoder wants a number for each instruction that can trap. We do not use it.
pub(super) const ANY_TRAP: TrapCode = TrapCode(NonZeroU8::MIN);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    AddWithCarry,
    Subtract,
    SubtractWithBorrow,
    And,
    Or,
    Xor,
    Compare,
}

#[derive(Clone, Copy, Debug)]
pub enum Shift {
    Left,
    Right(Signedness),
}

#[derive(Clone, Copy, Debug)]
pub enum Unary {
    Not,
    SwapBytes,
    /// The number of the lowest bit that is set.
    LowestBit,
    HighestBit,
}

/// Encodes the first instruction for a `Long` or less, and the second for a `Quad`.
macro_rules! long_or_quad {
    ($assembler:expr, $size:expr, $long:ident | $quad:ident $operands:tt) => {
        match $size {
            Size::Quad => encode!($assembler, $quad $operands),
            _ => encode!($assembler, $long $operands),
        }
    };
}

macro_rules! by_size {
    ($assembler:expr, $size:expr, $byte:ident | $word:ident | $long:ident | $quad:ident $operands:tt) => {
        match $size {
            Size::Byte => encode!($assembler, $byte $operands),
            Size::Word => encode!($assembler, $word $operands),
            Size::Long => encode!($assembler, $long $operands),
            Size::Quad => encode!($assembler, $quad $operands),
        }
    };
}

impl Assembler {
    /// Fills the rest of the register with zeros.
    pub fn load(&mut self, size: Size, to: Gpr, from: impl Into<Either<Gpr>>) {
        self.extend(Signedness::Unsigned, size, to, from.into());
    }

    /// Widens `from` to fill the register.
    pub fn extend(&mut self, signedness: Signedness, size: Size, Gpr(to): Gpr, from: Either<Gpr>) {
        let from = self.integer(from);
        match signedness {
            Signedness::Signed => {
                by_size!(self, size, movsbq_rm | movswq_rm | movslq_rm | movq_rm(to, from));
            }
            Signedness::Unsigned => {
                by_size!(self, size, movzbl_rm | movzwl_rm | movl_rm | movq_rm(to, from));
            }
        }
    }

    pub fn copy(&mut self, to: Gpr, from: Gpr) {
        if to != from {
            self.load(Size::Quad, to, from);
        }
    }

    pub fn constant(&mut self, Gpr(to): Gpr, value: i64) {
        if let Ok(value) = u32::try_from(value) {
            encode!(self, movl_oi(to, value));
        } else if let Ok(value) = i32::try_from(value) {
            encode!(self, movq_mi_sxl(to, value));
        } else {
            encode!(self, movabsq_oi(to, value as u64));
        }
    }

    pub fn store(&mut self, size: Size, to: Memory, Gpr(from): Gpr) {
        let to = self.memory(to);
        by_size!(self, size, movb_mr | movw_mr | movl_mr | movq_mr(to, from));
    }

    pub fn store_constant(&mut self, size: Size, to: Memory, value: i32) {
        let to = self.memory(to);
        match size {
            Size::Byte => encode!(self, movb_mi(to, value as u8)),
            Size::Word => encode!(self, movw_mi(to, value as u16)),
            _ => long_or_quad!(self, size, movl_mi | movq_mi_sxl(to, value)),
        }
    }

    pub fn address_of(&mut self, Gpr(to): Gpr, memory: Memory) {
        encode!(self, leaq_rm(to, self.memory(memory)));
    }

    pub fn calculate(&mut self, op: Arithmetic, size: Size, to: Gpr, with: impl Into<Either<Gpr>>) {
        let Gpr(to) = to;
        let with = self.integer(with.into());
        match op {
            Arithmetic::Add => long_or_quad!(self, size, addl_rm | addq_rm(to, with)),
            Arithmetic::AddWithCarry => long_or_quad!(self, size, adcl_rm | adcq_rm(to, with)),
            Arithmetic::Subtract => long_or_quad!(self, size, subl_rm | subq_rm(to, with)),
            Arithmetic::SubtractWithBorrow => {
                long_or_quad!(self, size, sbbl_rm | sbbq_rm(to, with));
            }
            Arithmetic::And => long_or_quad!(self, size, andl_rm | andq_rm(to, with)),
            Arithmetic::Or => long_or_quad!(self, size, orl_rm | orq_rm(to, with)),
            Arithmetic::Xor => long_or_quad!(self, size, xorl_rm | xorq_rm(to, with)),
            Arithmetic::Compare => long_or_quad!(self, size, cmpl_rm | cmpq_rm(to, with)),
        }
    }

    /// With a constant, in one byte if it fits.
    pub fn adjust(&mut self, op: Arithmetic, size: Size, to: impl Into<Either<Gpr>>, by: i32) {
        let to = self.integer(to.into());
        macro_rules! fitted {
            ($long:ident | $quad:ident, $short_long:ident | $short_quad:ident) => {
                match i8::try_from(by) {
                    Ok(by) => long_or_quad!(self, size, $short_long | $short_quad(to, by)),
                    Err(_) => long_or_quad!(self, size, $long | $quad(to, by)),
                }
            };
        }
        match op {
            Arithmetic::Add => fitted!(addl_mi | addq_mi_sxl, addl_mi_sxb | addq_mi_sxb),
            Arithmetic::AddWithCarry => fitted!(adcl_mi | adcq_mi_sxl, adcl_mi_sxb | adcq_mi_sxb),
            Arithmetic::Subtract => fitted!(subl_mi | subq_mi_sxl, subl_mi_sxb | subq_mi_sxb),
            Arithmetic::SubtractWithBorrow => {
                fitted!(sbbl_mi | sbbq_mi_sxl, sbbl_mi_sxb | sbbq_mi_sxb);
            }
            Arithmetic::And => fitted!(andl_mi | andq_mi_sxl, andl_mi_sxb | andq_mi_sxb),
            Arithmetic::Or => fitted!(orl_mi | orq_mi_sxl, orl_mi_sxb | orq_mi_sxb),
            Arithmetic::Xor => fitted!(xorl_mi | xorq_mi_sxl, xorl_mi_sxb | xorq_mi_sxb),
            Arithmetic::Compare => fitted!(cmpl_mi | cmpq_mi, cmpl_mi_sxb | cmpq_mi_sxb),
        }
    }

    /// Subtracts a number that is still to be patched in. Gives where it ends.
    pub fn subtract_later(&mut self, Gpr(from): Gpr) -> u32 {
        encode!(self, subq_mi_sxl(from, 0));
        self.offset()
    }

    /// Sets the flags from the value itself.
    pub fn test(&mut self, size: Size, Gpr(value): Gpr) {
        by_size!(self, size, testb_mr | testw_mr | testl_mr | testq_mr(value, value));
    }

    pub fn multiply(&mut self, size: Size, Gpr(to): Gpr, by: impl Into<Either<Gpr>>) {
        let by = self.integer(by.into());
        long_or_quad!(self, size, imull_rm | imulq_rm(to, by));
    }

    pub fn multiply_by_constant(&mut self, size: Size, Gpr(to): Gpr, from: Gpr, by: i32) {
        long_or_quad!(self, size, imull_rmi | imulq_rmi_sxl(to, from.0, by));
    }

    /// `rdx:rax = rax * by`, unsigned.
    pub fn multiply_wide(&mut self, size: Size, by: impl Into<Either<Gpr>>) {
        let by = self.integer(by.into());
        long_or_quad!(self, size, mull_m | mulq_m(RAX.0, RDX.0, by));
    }

    /// Fills `rdx` with the sign of `rax`.
    pub fn spread_sign(&mut self, size: Size) {
        long_or_quad!(self, size, cltd_zo | cqto_zo(RDX.0, RAX.0));
    }

    /// Divides `rax`, and leaves the remainder in `rdx`.
    pub fn divide(&mut self, signedness: Signedness, size: Size, by: Either<Gpr>) {
        match signedness {
            Signedness::Signed => self.spread_sign(size),
            Signedness::Unsigned => self.constant(RDX, 0),
        }
        let by = self.integer(by);
        match signedness {
            Signedness::Signed => {
                long_or_quad!(self, size, idivl_m | idivq_m(RAX.0, RDX.0, by, ANY_TRAP));
            }
            Signedness::Unsigned => {
                long_or_quad!(self, size, divl_m | divq_m(RAX.0, RDX.0, by, ANY_TRAP));
            }
        }
    }

    pub fn shift(&mut self, shift: Shift, size: Size, Gpr(value): Gpr, bits: u8) {
        match shift {
            Shift::Left => long_or_quad!(self, size, shll_mi | shlq_mi(value, bits)),
            Shift::Right(Signedness::Signed) => {
                long_or_quad!(self, size, sarl_mi | sarq_mi(value, bits));
            }
            Shift::Right(Signedness::Unsigned) => {
                long_or_quad!(self, size, shrl_mi | shrq_mi(value, bits));
            }
        }
    }

    pub fn shift_by_rcx(&mut self, shift: Shift, size: Size, Gpr(value): Gpr) {
        match shift {
            Shift::Left => long_or_quad!(self, size, shll_mc | shlq_mc(value, RCX.0)),
            Shift::Right(Signedness::Signed) => {
                long_or_quad!(self, size, sarl_mc | sarq_mc(value, RCX.0));
            }
            Shift::Right(Signedness::Unsigned) => {
                long_or_quad!(self, size, shrl_mc | shrq_mc(value, RCX.0));
            }
        }
    }

    /// On all 64 bits.
    pub fn unary(&mut self, op: Unary, Gpr(value): Gpr) {
        match op {
            Unary::Not => encode!(self, notq_m(value)),
            Unary::SwapBytes => encode!(self, bswapq_o(value)),
            Unary::LowestBit => encode!(self, bsfq_rm(value, value)),
            Unary::HighestBit => encode!(self, bsrq_rm(value, value)),
        }
    }

    /// Atomic, like the next one.
    pub fn exchange(&mut self, size: Size, memory: Memory, Gpr(value): Gpr) {
        let memory = self.memory(memory);
        by_size!(self, size, xchgb_rm | xchgw_rm | xchgl_rm | xchgq_rm(value, memory));
    }

    /// Stores `value` if `memory` equals `rax`, and sets the flags so. `rax` gets the old value.
    pub fn compare_exchange(&mut self, size: Size, memory: Memory, Gpr(value): Gpr) {
        let memory = self.memory(memory);
        by_size!(
            self,
            size,
            lock_cmpxchgb_mr
                | lock_cmpxchgw_mr
                | lock_cmpxchgl_mr
                | lock_cmpxchgq_mr(memory, value, RAX.0)
        );
    }
}
