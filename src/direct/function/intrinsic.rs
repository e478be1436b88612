//! The operations behind C's built-in functions.

use super::float::NewSign;
use super::integer::Binary;
use super::{Generator, Value};
use crate::direct::x64::*;
use crate::ir::{Intrinsic, Operand, Ordering, Scalar, Temp};

impl Generator<'_> {
    pub(super) fn intrinsic(
        &mut self,
        which: Intrinsic,
        operands: &[Operand],
        result: Option<Temp>,
    ) {
        let temp = || result.expect("what has no effect is emitted only for its result");
        match which {
            Intrinsic::LeadingZeros
            | Intrinsic::TrailingZeros
            | Intrinsic::CountOnes
            | Intrinsic::SwapBytes
            | Intrinsic::ReverseBits => self.bits(which, operands[0], temp()),
            Intrinsic::Overflows(operator, signedness) => {
                let binary = Binary { operator, signedness, left: operands[0], right: operands[1] };
                let condition = match self.scalar(binary.left) {
                    Scalar::I128 => self.wide_overflows(binary),
                    _ => self.overflows(binary),
                };
                self.define_condition(temp(), condition);
            }
            Intrinsic::Expect | Intrinsic::Index { .. } => self.alias(operands[0], temp()),
            Intrinsic::Check => unreachable!("a check needs its origin"),
            Intrinsic::BeginRare => self.begin_rare(operands[0]),
            Intrinsic::EndRare => self.end_rare(),
            Intrinsic::Absolute => self.change_sign(operands[0], NewSign::Positive, temp()),
            Intrinsic::CopySign => {
                self.change_sign(operands[0], NewSign::Like(operands[1]), temp())
            }
            // Without optimisation no size is known, as in gcc.
            Intrinsic::ObjectSize { is_minimum } => {
                self.define(temp(), Value::Constant(if is_minimum { 0 } else { -1 }));
            }
            Intrinsic::Trap => self.asm.trap(),
            Intrinsic::DebugTrap => self.asm.breakpoint(),
            Intrinsic::FrameAddress(up) => {
                self.find_frame(up);
                self.define_copy(result, RAX);
            }
            Intrinsic::ReturnAddress(up) => {
                self.find_frame(up);
                self.load_into_register(Memory::at(RAX, 8), temp());
            }
            Intrinsic::Allocate { align } => self.allocate(operands[0], align.into(), result),
            Intrinsic::SaveStack => self.define_copy(result, RSP),
            Intrinsic::RestoreStack => self.move_operand(RSP, operands[0]),
            Intrinsic::StartArguments => self.start_arguments(operands[0]),
            Intrinsic::AtomicUpdate(operator, _) => {
                self.atomic_update(operator, operands[0], operands[1], result);
            }
            Intrinsic::CompareExchange { .. } => self.compare_exchange(operands, result),
            Intrinsic::Fence { ordering: Ordering::Sequential, is_for_signals: false } => {
                self.asm.fence();
            }
            // The processor keeps every weaker order by itself, and a prefetch is only a hint.
            Intrinsic::Fence { .. } | Intrinsic::Prefetch { .. } => {}
        }
    }

    /// Points `rax` at the frame that is `up` calls away.
    fn find_frame(&mut self, up: u32) {
        self.asm.copy(RAX, RBP);
        (0..up).for_each(|_| self.asm.load(Size::Quad, RAX, Memory::at(RAX, 0)));
    }
}
