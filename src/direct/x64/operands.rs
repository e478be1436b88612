//! Registers, memory and conditions.

use crate::ir::{Scalar, Symbol};

/// An integer register, by its number in an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gpr(pub u8);

pub const RAX: Gpr = Gpr(0);
pub const RCX: Gpr = Gpr(1);
pub const RDX: Gpr = Gpr(2);
pub const RSP: Gpr = Gpr(4);
pub const RBP: Gpr = Gpr(5);
pub const RSI: Gpr = Gpr(6);
pub const RDI: Gpr = Gpr(7);
pub const R8: Gpr = Gpr(8);
pub const R9: Gpr = Gpr(9);
pub const R10: Gpr = Gpr(10);
pub const R11: Gpr = Gpr(11);

/// An SSE register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Xmm(pub u8);

pub const XMM0: Xmm = Xmm(0);
pub const XMM1: Xmm = Xmm(1);

/// The size of an integer operand. Arithmetic on the first two is done on a `Long`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    Byte,
    Word,
    Long,
    Quad,
}

impl Size {
    /// For a scalar of 16 bytes, the size of each half.
    pub fn of(scalar: Scalar) -> Self {
        Self::within(scalar.size())
    }

    /// The largest that is at most `bytes`, which is not zero.
    pub fn within(bytes: u64) -> Self {
        match bytes {
            1 => Size::Byte,
            2..4 => Size::Word,
            4..8 => Size::Long,
            _ => Size::Quad,
        }
    }

    pub fn bytes(self) -> u8 {
        1 << self as u8
    }

    pub fn bits(self) -> u8 {
        8 * self.bytes()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    pub base: Base,
    pub offset: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Register(Gpr),
    /// `base + (index << shift)`.
    Indexed {
        base: Gpr,
        index: Gpr,
        shift: u8,
    },
    Symbol(Symbol, Route),
    /// The function's jump tables.
    Tables,
}

/// What an instruction reaches when it names a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// The symbol itself, which must be in the same executable or library.
    Direct,
    /// The function, or a stub that jumps to it.
    Call,
    /// A word that holds its address. The instruction must be a load of all of it.
    Table,
    /// A word that holds a thread-local's distance from the thread's pointer.
    ThreadOffset,
    /// The argument that `__tls_get_addr` wants for a thread-local.
    ThreadKey,
}

impl Memory {
    pub fn at(base: Gpr, offset: i32) -> Self {
        Self { base: Base::Register(base), offset }
    }

    pub fn frame(offset: i32) -> Self {
        Self::at(RBP, offset)
    }

    pub fn indexed(base: Gpr, index: Gpr, shift: u8) -> Self {
        Self { base: Base::Indexed { base, index, shift }, offset: 0 }
    }

    pub fn symbol(symbol: Symbol, route: Route) -> Self {
        Self { base: Base::Symbol(symbol, route), offset: 0 }
    }

    /// A few bytes further on. Offsets are kept far enough from their limit for that.
    pub fn plus(self, bytes: i32) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self }
    }

    /// Its offset, if it lies in the frame.
    pub fn in_frame(self) -> Option<i32> {
        (self.base == Base::Register(RBP)).then_some(self.offset)
    }
}

/// An operand that may be a register of kind `R`, or memory.
#[derive(Clone, Copy, Debug)]
pub enum Either<R> {
    Register(R),
    Memory(Memory),
}

impl<R> From<Memory> for Either<R> {
    fn from(memory: Memory) -> Self {
        Either::Memory(memory)
    }
}

impl From<Gpr> for Either<Gpr> {
    fn from(register: Gpr) -> Self {
        Either::Register(register)
    }
}

impl From<Xmm> for Either<Xmm> {
    fn from(register: Xmm) -> Self {
        Either::Register(register)
    }
}

/// A test of the flags, by its number in an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition(pub(super) u8);

impl Condition {
    pub const OVERFLOW: Self = Self(0x0);
    pub const BELOW: Self = Self(0x2);
    pub const ABOVE_OR_EQUAL: Self = Self(0x3);
    pub const EQUAL: Self = Self(0x4);
    pub const NOT_EQUAL: Self = Self(0x5);
    pub const BELOW_OR_EQUAL: Self = Self(0x6);
    pub const ABOVE: Self = Self(0x7);
    pub const SIGN: Self = Self(0x8);
    /// After a comparison of floats: one was a NaN.
    pub const PARITY: Self = Self(0xa);
    pub const LESS: Self = Self(0xc);
    pub const GREATER_OR_EQUAL: Self = Self(0xd);
    pub const LESS_OR_EQUAL: Self = Self(0xe);
    pub const GREATER: Self = Self(0xf);

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}
