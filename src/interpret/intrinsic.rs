//! The operations behind C's built-in functions. There is one thread, so an atomic one is plain.

use super::machine::Machine;
use super::memory::Storage;
use super::value::{Certainty, Value, width};
use super::{Fault, arithmetic};
use crate::ir::{AtomicOp, BinaryOp, Intrinsic, Operand, Predicate, Scalar, Signedness};

impl Machine<'_> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        operands: &[Operand],
    ) -> Result<Value, Fault> {
        let values = operands.iter().map(|&it| self.value(it)).collect::<Result<Vec<_>, _>>()?;
        // That of the values that it works on, which come last.
        let scalar = operands.last().map_or(Scalar::Pointer, |&last| self.scalar(last));
        match intrinsic {
            Intrinsic::Expect | Intrinsic::Index { .. } => Ok(values[0]),
            Intrinsic::Check if values[..2].iter().all(|it| it.bits != 0) => Err(Fault::Abort),
            Intrinsic::Check | Intrinsic::BeginRare | Intrinsic::EndRare => Ok(Value::UNSET),
            Intrinsic::Prefetch { .. } | Intrinsic::Fence { .. } => Ok(Value::UNSET),
            Intrinsic::Trap | Intrinsic::DebugTrap => Err(Fault::Abort),
            // Only a compiled program has these, and its optimiser decides the first.
            Intrinsic::ObjectSize { .. } => Err(Fault::unsupported("`__builtin_object_size`")),
            Intrinsic::FrameAddress(_) | Intrinsic::ReturnAddress(_) => {
                Ok(Value::ZERO.with(Certainty::Opaque))
            }
            Intrinsic::Allocate { .. } => {
                let size = values[0].exact("the size of an array")?.bits;
                let memory = self.memory.allocate(Storage::Stack, size)?;
                self.frame_mut().allocations.push(memory);
                Ok(memory.value())
            }
            Intrinsic::SaveStack => {
                Ok(Value::integer(Scalar::Pointer, self.frame().allocations.len() as i128))
            }
            Intrinsic::RestoreStack => {
                let allocations = &mut self.frame_mut().allocations;
                let kept =
                    allocations.len().min(values[0].exact("the top of the stack")?.bits as usize);
                allocations.split_off(kept).into_iter().for_each(|it| self.memory.release(it));
                Ok(Value::UNSET)
            }
            Intrinsic::StartArguments => {
                let first =
                    self.frame().unnamed.ok_or_else(|| Fault::unsupported("a variadic `main`"))?;
                self.memory.store(
                    self.memory.resolve(values[0])?,
                    Scalar::Pointer,
                    first.value(),
                )?;
                Ok(Value::UNSET)
            }
            Intrinsic::AtomicUpdate(operator, _) => {
                let address = self.memory.resolve(values[0])?;
                let old = self.memory.load(address, scalar)?;
                self.memory.store(address, scalar, update(operator, scalar, old, values[1])?)?;
                Ok(old)
            }
            Intrinsic::CompareExchange { .. } => {
                let address = self.memory.resolve(values[0])?;
                let old = self.memory.load(address, scalar)?;
                let matches = arithmetic::compare(
                    Predicate::Equal,
                    Signedness::Unsigned,
                    scalar,
                    old,
                    values[1],
                );
                if matches.exact("a comparison")? != Value::ZERO {
                    self.memory.store(address, scalar, values[2])?;
                }
                Ok(old)
            }
            _ => match values.iter().map(|value| value.certainty).max() {
                Some(weakest) if weakest != Certainty::Exact => {
                    Ok(Value::ZERO.with(weakest.derived()))
                }
                _ => calculate(intrinsic, scalar, &values),
            },
        }
    }
}

fn update(operator: AtomicOp, scalar: Scalar, old: Value, operand: Value) -> Result<Value, Fault> {
    let apply = |operator, left, right| {
        arithmetic::binary(operator, Signedness::Unsigned, scalar, left, right)
    };
    match operator {
        AtomicOp::Exchange => Ok(operand),
        AtomicOp::Add => apply(BinaryOp::Add, old, operand),
        AtomicOp::Subtract => apply(BinaryOp::Subtract, old, operand),
        AtomicOp::And => apply(BinaryOp::And, old, operand),
        AtomicOp::Or => apply(BinaryOp::Or, old, operand),
        AtomicOp::Xor => apply(BinaryOp::Xor, old, operand),
        AtomicOp::Nand => {
            apply(BinaryOp::Xor, apply(BinaryOp::And, old, operand)?, Value::integer(scalar, -1))
        }
    }
}

/// Those that only compute, on exact values.
fn calculate(intrinsic: Intrinsic, scalar: Scalar, values: &[Value]) -> Result<Value, Fault> {
    let bits = values[0].bits;
    let spare = u64::BITS - width(scalar);
    let sign = 1 << (width(scalar) - 1);
    let result: u64 = match intrinsic {
        Intrinsic::LeadingZeros | Intrinsic::TrailingZeros if bits == 0 => {
            return Err(Fault::undefined("a count of the leading or trailing zeros of 0"));
        }
        Intrinsic::LeadingZeros => (bits.leading_zeros() - spare).into(),
        Intrinsic::TrailingZeros => bits.trailing_zeros().into(),
        Intrinsic::CountOnes => bits.count_ones().into(),
        Intrinsic::SwapBytes => bits.swap_bytes() >> spare,
        Intrinsic::ReverseBits => bits.reverse_bits() >> spare,
        Intrinsic::Absolute => bits & !sign,
        Intrinsic::CopySign => bits & !sign | values[1].bits & sign,
        Intrinsic::Overflows(operator, signedness) => {
            let [a, b] = [values[0], values[1]].map(|value| value.as_integer(scalar, signedness));
            let whole = match operator {
                BinaryOp::Add => Some(a + b),
                BinaryOp::Subtract => Some(a - b),
                _ => a.checked_mul(b),
            };
            let fits =
                |whole| Value::integer(scalar, whole).as_integer(scalar, signedness) == whole;
            (!whole.is_some_and(fits)).into()
        }
        _ => unreachable!("{intrinsic:?} does more than compute"),
    };
    Ok(Value::integer(scalar, result.into()))
}
