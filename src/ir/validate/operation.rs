//! The types that each operation and terminator takes and gives.

use rustc_hash::FxHashSet;

use crate::ir::*;
use crate::support::Id;

pub struct Typing<'a> {
    module: &'a Module,
    function: &'a Function,
    body: &'a Body,
    landings: FxHashSet<BlockId>,
}

impl<'a> Typing<'a> {
    pub fn new(module: &'a Module, function: &'a Function, body: &'a Body) -> Self {
        Self { module, function, body, landings: body.landings.values().copied().collect() }
    }

    pub fn is_sound_constant(&self, operand: Operand) -> bool {
        match operand {
            Operand::Temp(_) | Operand::Function(_) => true,
            Operand::Integer(scalar, _) => !scalar.is_float(),
            Operand::Float(scalar, _) => scalar.is_float(),
            Operand::Global(id) => !self.module.globals[id].is_thread_local,
            Operand::Landing(id) => id.index() < self.body.landings.len(),
        }
    }

    fn of(&self, operand: Operand) -> Scalar {
        operand.scalar(&self.body.temps)
    }

    fn is_pointer(&self, operand: Operand) -> bool {
        self.of(operand) == Scalar::Pointer
    }

    /// Whether `value` is a scalar of type `ty`, or can be the address of an aggregate of it.
    fn carries(&self, value: Operand, ty: TypeId) -> bool {
        match self.module.types.scalar(ty) {
            Some(scalar) => self.of(value) == scalar,
            None => self.is_aggregate(ty) && self.is_pointer(value),
        }
    }

    fn is_aggregate(&self, ty: TypeId) -> bool {
        let types = &self.module.types;
        matches!(types.resolve(ty), Type::Struct(_) | Type::Complex(_))
            && types.layout(ty).is_some()
    }

    /// Whether a value of type `ty` can come out as `result`, or be written to `address`.
    fn delivers(&self, ty: TypeId, result: Option<Scalar>, address: Option<Operand>) -> bool {
        match self.module.types.scalar(ty) {
            Some(scalar) => address.is_none() && result.is_none_or(|result| result == scalar),
            None if self.is_aggregate(ty) => {
                result.is_none() && address.is_none_or(|it| self.is_pointer(it))
            }
            None => {
                result.is_none()
                    && address.is_none()
                    && *self.module.types.resolve(ty) == Type::Void
            }
        }
    }

    /// `barred` is the ordering that makes no sense in this direction.
    fn holds(&self, place: Place, scalar: Scalar, barred: Ordering) -> bool {
        match place {
            Place::Local(local) => {
                self.module.types.slot_scalar(self.body.locals[local].ty) == Some(scalar)
            }
            Place::Memory(address, access) => {
                let is_sound = |ordering| {
                    !scalar.is_float() && ordering != barred && ordering != Ordering::AcquireRelease
                };
                self.is_pointer(address)
                    && scalar != Scalar::Bool
                    && access.ordering.is_none_or(is_sound)
            }
        }
    }

    pub fn allows(&self, operation: &Operation) -> bool {
        let result = operation.result.map(|temp| self.body.temps[temp]);
        let has_source = matches!(operation.origin, Origin::Source { .. });
        match (&operation.op, result) {
            (Op::Stop, None) => has_source,
            (Op::Unset(_), None) | (Op::AddressOf(_), Some(Scalar::Pointer)) => true,
            (&Op::ThreadAddress(id), Some(Scalar::Pointer)) => {
                self.module.globals[id].is_thread_local
            }
            (Op::Constant(_), Some(Scalar::I128 | Scalar::F80 | Scalar::F128)) => true,
            (&Op::Load(place), Some(result)) => self.holds(place, result, Ordering::Release),
            (&Op::Store(place, value), None) => {
                self.holds(place, self.of(value), Ordering::Acquire)
            }
            (&Op::Offset { base, index, .. }, Some(Scalar::Pointer)) => {
                self.is_pointer(base) && self.of(index) == Scalar::I64
            }
            (&Op::Binary(operator, _, left, right), Some(result)) => {
                applies(operator, result) && self.of(left) == result && self.of(right) == result
            }
            (&Op::Negate(value), Some(result)) => result.is_float() && self.of(value) == result,
            (&Op::Compare(predicate, _, left, right), Some(Scalar::Bool)) => {
                let needs_floats =
                    matches!(predicate, Predicate::LessOrUnordered | Predicate::LessOrGreater);
                self.of(left) == self.of(right) && (self.of(left).is_float() || !needs_floats)
            }
            (&Op::Convert(signedness, value), Some(to)) => match (self.of(value), to) {
                (_, Scalar::Bool) => false,
                (Scalar::Pointer, other) | (other, Scalar::Pointer) => other == Scalar::I64,
                (Scalar::Bool, to) => !to.is_float() && signedness == Signedness::Unsigned,
                (from, to) => from != to,
            },
            (Op::Call(call), result) => {
                self.is_pointer(call.callee)
                    && call.named.is_none_or(|named| named <= call.arguments.len())
                    && call.arguments.iter().all(|it| self.carries(it.value, it.ty))
                    && self.delivers(call.result, result, call.result_address)
            }
            (Op::Intrinsic(intrinsic, operands), result) => {
                let scalars: Vec<_> = operands.iter().map(|&operand| self.of(operand)).collect();
                let is_placed =
                    *intrinsic != Intrinsic::StartArguments || self.function.signature.variadic;
                is_placed
                    && gives(*intrinsic, &scalars)
                        .is_some_and(|given| result.is_none() || result == given)
            }
            (&Op::NextArgument { list, ty, to }, result) => {
                self.is_pointer(list)
                    && self.module.types.layout(ty).is_some()
                    && self.delivers(ty, result, to)
            }
            (Op::Assembly(assembly), None) => has_source && self.allows_assembly(assembly),
            (&Op::Copy { to, from, ref layout, .. }, None) => {
                self.is_pointer(to) && self.is_pointer(from) && layout.align.is_power_of_two()
            }
            (&Op::Zero { to, layout }, None) => {
                self.is_pointer(to) && layout.align.is_power_of_two()
            }
            _ => false,
        }
    }

    fn allows_assembly(&self, assembly: &Assembly) -> bool {
        let is_sound = |input: &AssemblyOperand| {
            let scalar = self.module.types.scalar(input.ty).filter(|_| !input.is_in_memory);
            self.of(input.value) == scalar.unwrap_or(Scalar::Pointer)
        };
        assembly.outputs.iter().all(|output| self.is_pointer(output.value))
            && assembly.inputs.iter().all(is_sound)
    }

    pub fn allows_terminator(&self, terminator: &Terminator) -> bool {
        let result = self.function.signature.result;
        match *terminator {
            Terminator::Goto(_) | Terminator::Unreachable => true,
            Terminator::Branch { condition, .. } => self.of(condition) == Scalar::Bool,
            Terminator::Switch { value, ref cases, .. } => match self.of(value) {
                Scalar::I32 => are_distinct(cases.iter().map(|&(case, _)| case as i32)),
                Scalar::I64 => are_distinct(cases.iter().map(|&(case, _)| case)),
                _ => false,
            },
            Terminator::ComputedGoto { address, ref targets } => {
                self.is_pointer(address)
                    && are_distinct(targets.iter())
                    && targets.iter().all(|it| self.landings.contains(it))
            }
            Terminator::Return(Some(value)) => self.carries(value, result),
            Terminator::Return(None) => *self.module.types.resolve(result) == Type::Void,
        }
    }
}

fn are_distinct<T: std::hash::Hash + Eq>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = FxHashSet::default();
    items.all(|item| seen.insert(item))
}

fn applies(operator: BinaryOp, scalar: Scalar) -> bool {
    use BinaryOp::*;
    match scalar {
        Scalar::Bool => matches!(operator, And | Or | Xor),
        _ if scalar.is_float() => matches!(operator, Add | Subtract | Multiply | Divide),
        _ => scalar.is_integer(),
    }
}

/// What an intrinsic gives for these operands, which may be nothing; `None` if it refuses them.
fn gives(intrinsic: Intrinsic, operands: &[Scalar]) -> Option<Option<Scalar>> {
    use Intrinsic::*;
    use Scalar::{Bool, I64, Pointer};
    let (is_sound, given) = match (intrinsic, operands) {
        (LeadingZeros | TrailingZeros | CountOnes | SwapBytes | ReverseBits, &[only]) => {
            (only.is_integer(), Some(only))
        }
        (Overflows(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply, _), &[left, right]) => {
            (left.is_integer() && left == right, Some(Bool))
        }
        (Expect, &[value, expected]) => (value.is_integer() && value == expected, Some(value)),
        (BeginRare, [Bool]) | (EndRare, []) => (true, None),
        (Index { .. }, [I64, I64]) => (true, Some(I64)),
        (Check, [Bool, Bool, Pointer, numbers @ ..]) => {
            (numbers.iter().all(|it| it.is_integer() || it.is_float()), None)
        }
        (Absolute, &[only]) => (only.is_float(), Some(only)),
        (CopySign, &[value, sign]) => (value.is_float() && value == sign, Some(value)),
        (ObjectSize { .. }, [Pointer]) => (true, Some(I64)),
        (Prefetch { locality, .. }, [Pointer]) => (locality <= 3, None),
        (Trap | DebugTrap, []) | (RestoreStack | StartArguments, [Pointer]) => (true, None),
        (FrameAddress(_) | ReturnAddress(_) | SaveStack, []) => (true, Some(Pointer)),
        (Allocate { align }, [I64]) => (align.is_power_of_two(), Some(Pointer)),
        (AtomicUpdate(operator, _), &[Pointer, value]) => {
            (value.is_integer() || value == Pointer && operator == AtomicOp::Exchange, Some(value))
        }
        (CompareExchange { failure, .. }, &[Pointer, expected, desired]) => {
            let only_reads = !matches!(failure, Ordering::Release | Ordering::AcquireRelease);
            (expected.is_integer() && expected == desired && only_reads, Some(expected))
        }
        (Fence { ordering, .. }, []) => (ordering != Ordering::Relaxed, None),
        _ => return None,
    };
    is_sound.then_some(given)
}
