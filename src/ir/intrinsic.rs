//! The operations behind C's built-in functions.

use super::{BinaryOp, Ordering, Signedness};

/// An operation that C has a built-in function for. Each says what operands it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    /// An integer, giving one of its type, like the four that follow. Undefined for zero.
    LeadingZeros,
    /// Undefined for zero.
    TrailingZeros,
    CountOnes,
    SwapBytes,
    ReverseBits,
    /// Two integers of one type. Gives a `Bool`: whether `+`, `-` or `*` overflows.
    Overflows(BinaryOp, Signedness),
    /// An integer, and the constant that it probably equals. Gives the first.
    Expect,
    /// An index and the length of its array, as `I64`s. Gives the first; `checks` guards it.
    Index {
        allows_end: bool,
    },
    /// Two `Bool`s, a site and some numbers. If both hold, it prints the site's report with the
    /// numbers in it, and traps. Only `checks` makes it.
    Check,
    /// A `Bool` that seldom holds. The operations up to `EndRare`, in the same block, are only
    /// checks that pass unless it holds, so they may be skipped. Their temps end there.
    BeginRare,
    EndRare,
    /// A float, giving one of its type.
    Absolute,
    /// Two floats. Gives the first with the sign of the second.
    CopySign,
    /// A pointer. Gives as an `I64` the bytes left in its object, or else the bound asked for.
    ObjectSize {
        is_minimum: bool,
    },
    /// A pointer. The locality is from 0 to 3.
    Prefetch {
        is_write: bool,
        locality: u8,
    },
    /// Stops the program with a signal. [`Terminator::Unreachable`] follows it.
    Trap,
    /// Stops in a debugger, which can go on.
    DebugTrap,
    /// Gives the pointer for the frame this many calls up.
    FrameAddress(u32),
    ReturnAddress(u32),
    /// An `I64` number of bytes. Gives a pointer to that much of the stack.
    Allocate {
        align: u32,
    },
    /// Gives a pointer that stands for the top of the stack.
    SaveStack,
    /// A result of `SaveStack`. Frees what has been allocated since.
    RestoreStack,
    /// A pointer to a `va_list`, which it sets to the function's first unnamed argument.
    StartArguments,
    /// A pointer and an integer. Gives the old value. With `Exchange` the value may be a pointer.
    AtomicUpdate(AtomicOp, Ordering),
    /// A pointer, the expected integer and the desired one. Gives the old value, and never fails
    /// spuriously.
    CompareExchange {
        success: Ordering,
        failure: Ordering,
    },
    /// The ordering is not `Relaxed`. One for signals only holds back the compiler.
    Fence {
        ordering: Ordering,
        is_for_signals: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOp {
    Exchange,
    Add,
    Subtract,
    And,
    Or,
    Xor,
    Nand,
}

impl Intrinsic {
    /// Whether it does more than give a value.
    pub fn has_effect(self) -> bool {
        use Intrinsic::*;
        match self {
            LeadingZeros
            | TrailingZeros
            | CountOnes
            | SwapBytes
            | ReverseBits
            | Overflows(..)
            | Expect
            | Index { .. }
            | Absolute
            | CopySign
            | ObjectSize { .. }
            | FrameAddress(_)
            | ReturnAddress(_)
            | SaveStack => false,
            Prefetch { .. }
            | Check
            | BeginRare
            | EndRare
            | Trap
            | DebugTrap
            | Allocate { .. }
            | RestoreStack
            | StartArguments
            | AtomicUpdate(..)
            | CompareExchange { .. }
            | Fence { .. } => true,
        }
    }
}
