//! Gives out the registers and the stack for the values of one call, in order. `ir::abi` has
//! already said how each aggregate travels.

use crate::direct::x64::*;
use crate::ir::{Layout, Scalar};

pub const INTEGER_ARGUMENTS: [Gpr; 6] = [RDI, RSI, RDX, RCX, R8, R9];
pub const FLOAT_ARGUMENTS: u8 = 8;
const INTEGER_RESULTS: [Gpr; 2] = [RAX, RDX];

/// The least room that an argument takes on the stack.
const WORD: u64 = 8;

#[derive(Clone, Copy)]
pub enum Seat {
    Integer(Gpr),
    /// The low half, then the high one.
    Pair([Gpr; 2]),
    Float(Xmm),
    /// This far from the first argument on the stack.
    Stack(i32),
    /// Only a result: the x87's stack.
    X87,
}

pub struct Seats {
    integers: &'static [Gpr],
    is_for_result: bool,
    pub integers_taken: usize,
    pub floats_taken: u8,
    /// What the arguments on the stack take, and the most alignment that one needs.
    pub stack: Layout,
}

impl Seats {
    pub fn for_arguments() -> Self {
        Self {
            integers: &INTEGER_ARGUMENTS,
            is_for_result: false,
            integers_taken: 0,
            floats_taken: 0,
            stack: Layout { size: 0, align: WORD },
        }
    }

    pub fn for_result() -> Self {
        Self { integers: &INTEGER_RESULTS, is_for_result: true, ..Self::for_arguments() }
    }

    pub fn scalar(&mut self, scalar: Scalar) -> Seat {
        match (scalar, &self.integers[self.integers_taken..]) {
            (Scalar::F80, _) if self.is_for_result => Seat::X87,
            (Scalar::F32 | Scalar::F64 | Scalar::F128, _)
                if self.floats_taken < FLOAT_ARGUMENTS =>
            {
                self.floats_taken += 1;
                Seat::Float(Xmm(self.floats_taken - 1))
            }
            (Scalar::I128, &[low, high, ..]) => {
                self.integers_taken += 2;
                Seat::Pair([low, high])
            }
            (_, &[next, ..]) if !scalar.is_float() && scalar != Scalar::I128 => {
                self.integers_taken += 1;
                Seat::Integer(next)
            }
            _ => Seat::Stack(self.on_stack(scalar.layout())),
        }
    }

    pub fn on_stack(&mut self, layout: Layout) -> i32 {
        let start = self.stack.size.next_multiple_of(layout.align.max(WORD));
        self.stack.size = start + layout.size.next_multiple_of(WORD);
        self.stack.align = self.stack.align.max(layout.align);
        start as i32
    }
}
