//! Generates the instructions for one operation.

use inkwell::values::{BasicValueEnum, InstructionOpcode, InstructionValue, PointerValue};
use inkwell::{FloatPredicate, IntPredicate};

use super::function::{Built, FunctionBuilder, Slot};
use super::memory::{Address, instruction_of, make_volatile, set_alignment};
use super::{abi, ffi};
use crate::backend::locations::{Style, faults};
use crate::backend::names;
use crate::ir::*;

impl<'ctx> FunctionBuilder<'_, '_, 'ctx> {
    pub fn operation(&mut self, operation: &Operation) -> Built<Option<BasicValueEnum<'ctx>>> {
        let context = self.unit.context;
        let module = self.unit.job.module;
        let name = if self.unit.has_readable_names() {
            names::value(module, self.body, &operation.op)
        } else {
            ""
        };
        let result = operation.result.map(|temp| self.body.temps[temp]);
        Ok(Some(match (&operation.op, result) {
            (&Op::Load(place), Some(scalar)) => {
                let slot = self.place(place);
                let ty = abi::scalar_type(context, scalar);
                let value = self.builder.build_load(ty, slot.address, name)?;
                qualify(instruction_of(value), place, slot);
                value
            }
            (&Op::ThreadAddress(global), _) => self.global_address(global)?.into(),
            (&Op::Constant([low, high]), Some(scalar)) => {
                self.unit.constant(scalar, u128::from(high) << 64 | u128::from(low))
            }
            (&Op::AddressOf(local), _) => self.slots[local].address.into(),
            (&Op::Offset { base, index, stride }, _) => {
                let base = self.pointer(base);
                let index = self.operand(index).into_int_value();
                let is_within = !module.settings.pointers_wrap;
                ffi::build_offset(&self.builder, base, index, stride, is_within, name)?.into()
            }
            (&Op::Binary(operator, signedness, left, right), _) => {
                let left = self.operand(left);
                let right = self.operand(right);
                if self.style == Style::Anchored
                    && faults::is_pinned_division(self.body, &operation.op)
                {
                    let divisor = self.hold_back(right)?;
                    let value = self.binary(operator, signedness, left, divisor, name)?;
                    self.demand(value)?;
                    return Ok(Some(value));
                }
                self.binary(operator, signedness, left, right, name)?
            }
            (&Op::Negate(value), _) => {
                let value = self.operand(value).into_float_value();
                self.builder.build_float_neg(value, name)?.into()
            }
            (&Op::Compare(predicate, signedness, left, right), _) => {
                self.compare(predicate, signedness, left, right, name)?
            }
            (&Op::Convert(signedness, value), Some(to)) => {
                let opcode = conversion(value.scalar(&self.body.temps), to, signedness);
                let value = self.operand(value);
                self.builder.build_cast(opcode, value, abi::scalar_type(context, to), name)?
            }
            (Op::Call(call), _) => return self.call(call, name),
            (Op::Intrinsic(Intrinsic::Check, operands), _) => {
                return self.check(operands, operation.origin).map(|()| None);
            }
            (Op::Intrinsic(intrinsic, operands), _) => return self.intrinsic(*intrinsic, operands),
            (&Op::NextArgument { list, ty, to }, _) => return self.next_argument(list, ty, to),
            (Op::Assembly(assembly), _) => {
                return self.assembly(assembly, operation.origin).map(|()| None);
            }
            (op, _) => return self.write(op).map(|()| None),
        }))
    }

    pub fn pointer(&mut self, operand: Operand) -> PointerValue<'ctx> {
        self.operand(operand).into_pointer_value()
    }

    fn place(&mut self, place: Place) -> Slot<'ctx> {
        match place {
            Place::Local(local) => self.slots[local],
            Place::Memory(address, access) => Slot {
                address: self.pointer(address),
                home: None,
                is_volatile: access.is_volatile || self.style == Style::Anchored,
            },
        }
    }

    fn write(&mut self, op: &Op) -> Built {
        match *op {
            Op::Store(place, value) => {
                let slot = self.place(place);
                let value = self.operand(value);
                qualify(self.builder.build_store(slot.address, value)?, place, slot);
                if let Some(home) = slot.home {
                    make_volatile(self.builder.build_store(home, value)?);
                }
                Ok(())
            }
            Op::Copy { to, from, ref layout, is_volatile } => {
                let [to, from] =
                    [to, from].map(|it| Address { pointer: self.pointer(it), align: layout.align });
                self.copy(to, from, layout.size, is_volatile)
            }
            Op::Zero { to, layout } => {
                let to = Address { pointer: self.pointer(to), align: layout.align };
                self.zero(to, layout.size)
            }
            _ => unreachable!("{op:?} writes nothing"),
        }
    }

    fn binary(
        &self,
        operator: BinaryOp,
        signedness: Signedness,
        left: BasicValueEnum<'ctx>,
        right: BasicValueEnum<'ctx>,
        name: &str,
    ) -> Built<BasicValueEnum<'ctx>> {
        use InstructionOpcode::*;
        let is_float = left.is_float_value();
        let is_signed = signedness == Signedness::Signed;
        if is_signed && !is_float {
            let left = left.into_int_value();
            let right = right.into_int_value();
            match operator {
                BinaryOp::Add => {
                    return Ok(self.builder.build_int_nsw_add(left, right, name)?.into());
                }
                BinaryOp::Subtract => {
                    return Ok(self.builder.build_int_nsw_sub(left, right, name)?.into());
                }
                BinaryOp::Multiply => {
                    return Ok(self.builder.build_int_nsw_mul(left, right, name)?.into());
                }
                _ => {}
            }
        }
        let (float, signed, unsigned) = match operator {
            BinaryOp::Add => (FAdd, Add, Add),
            BinaryOp::Subtract => (FSub, Sub, Sub),
            BinaryOp::Multiply => (FMul, Mul, Mul),
            BinaryOp::Divide => (FDiv, SDiv, UDiv),
            BinaryOp::Remainder => (FRem, SRem, URem),
            BinaryOp::And => (And, And, And),
            BinaryOp::Or => (Or, Or, Or),
            BinaryOp::Xor => (Xor, Xor, Xor),
            BinaryOp::ShiftLeft => (Shl, Shl, Shl),
            BinaryOp::ShiftRight => (AShr, AShr, LShr),
        };
        let opcode = if is_float {
            float
        } else if is_signed {
            signed
        } else {
            unsigned
        };
        self.builder.build_binop(opcode, left, right, name)
    }

    fn compare(
        &mut self,
        predicate: Predicate,
        signedness: Signedness,
        left: Operand,
        right: Operand,
        name: &str,
    ) -> Built<BasicValueEnum<'ctx>> {
        use {FloatPredicate as Float, IntPredicate as Int};
        let (float, signed, unsigned) = match predicate {
            Predicate::Equal => (Float::OEQ, Int::EQ, Int::EQ),
            Predicate::NotEqual => (Float::UNE, Int::NE, Int::NE),
            Predicate::Less => (Float::OLT, Int::SLT, Int::ULT),
            Predicate::LessOrEqual => (Float::OLE, Int::SLE, Int::ULE),
            Predicate::Greater => (Float::OGT, Int::SGT, Int::UGT),
            Predicate::GreaterOrEqual => (Float::OGE, Int::SGE, Int::UGE),
            Predicate::LessOrUnordered => (Float::ULT, Int::SLT, Int::ULT),
            Predicate::LessOrGreater => (Float::ONE, Int::NE, Int::NE),
        };
        let integer = if signedness == Signedness::Signed { signed } else { unsigned };
        let test = match (self.operand(left), self.operand(right)) {
            (BasicValueEnum::FloatValue(left), right) => {
                self.builder.build_float_compare(float, left, right.into_float_value(), name)
            }
            (BasicValueEnum::PointerValue(left), right) => {
                self.builder.build_int_compare(integer, left, right.into_pointer_value(), name)
            }
            (left, right) => self.builder.build_int_compare(
                integer,
                left.into_int_value(),
                right.into_int_value(),
                name,
            ),
        };
        Ok(test?.into())
    }
}

/// Gives a load or a store what its place asks for.
fn qualify(instruction: InstructionValue, place: Place, slot: Slot) {
    if slot.is_volatile {
        make_volatile(instruction);
    }
    let Place::Memory(_, access) = place else { return };
    if access.is_unaligned {
        set_alignment(instruction, 1);
    }
    if let Some(ordering) = access.ordering {
        ffi::set_ordering(instruction, ordering);
    }
}

fn conversion(from: Scalar, to: Scalar, signedness: Signedness) -> InstructionOpcode {
    use InstructionOpcode::*;
    let is_signed = signedness == Signedness::Signed;
    match (from, to) {
        (Scalar::Pointer, _) => PtrToInt,
        (_, Scalar::Pointer) => IntToPtr,
        (Scalar::F80, Scalar::F128) => FPExt,
        _ if from.is_float() && to.is_float() && from.size() < to.size() => FPExt,
        _ if from.is_float() && to.is_float() => FPTrunc,
        _ if from.is_float() && is_signed => FPToSI,
        _ if from.is_float() => FPToUI,
        _ if to.is_float() && is_signed => SIToFP,
        _ if to.is_float() => UIToFP,
        _ if to.size() < from.size() => Trunc,
        _ if is_signed => SExt,
        _ => ZExt,
    }
}
