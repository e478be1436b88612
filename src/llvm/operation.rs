//! Generates the instructions for one operation.

use inkwell::attributes::AttributeLoc;
use inkwell::values::{
    BasicValue, BasicValueEnum, InstructionOpcode, InstructionValue, PointerValue,
};
use inkwell::{FloatPredicate, IntPredicate};

use super::function::{Built, FunctionBuilder, Slot};
use super::locations::Style;
use super::{abi, ffi, names};
use crate::ir::*;

impl<'ctx> FunctionBuilder<'_, '_, 'ctx> {
    pub fn operation(&mut self, operation: &Operation) -> Built<Option<BasicValueEnum<'ctx>>> {
        let (context, module) = (self.unit.context, self.unit.job.module);
        let name = if self.unit.has_readable_names() {
            names::value(module, self.body, &operation.op)
        } else {
            ""
        };
        let result = operation.result.map(|temp| self.body.temps[temp]);
        Ok(Some(match (&operation.op, result) {
            (&Op::Load(place), Some(scalar)) => {
                let slot = self.place(place);
                let value = self.builder.build_load(
                    abi::scalar_type(context, scalar),
                    slot.address,
                    name,
                )?;
                value
                    .as_instruction_value()
                    .filter(|_| slot.is_volatile)
                    .into_iter()
                    .for_each(make_volatile);
                value
            }
            (&Op::AddressOf(local), _) => self.slots[local].address.into(),
            (&Op::Offset { base, index, stride }, _) => {
                let (base, index) = (self.pointer(base), self.operand(index).into_int_value());
                ffi::build_offset((context, &self.builder), base, (index, stride), name)?.into()
            }
            (&Op::Binary(operator, signedness, left, right), _) => {
                self.binary((operator, signedness), left, right, name)?
            }
            (&Op::Negate(value), _) => {
                let value = self.operand(value).into_float_value();
                self.builder.build_float_neg(value, name)?.into()
            }
            (&Op::Compare(predicate, signedness, left, right), _) => {
                self.compare((predicate, signedness), left, right, name)?
            }
            (&Op::Convert(signedness, value), Some(to)) => {
                let opcode = conversion(value.scalar(&self.body.temps), to, signedness);
                let value = self.operand(value);
                self.builder.build_cast(opcode, value, abi::scalar_type(context, to), name)?
            }
            (Op::Call(call), _) => {
                let arguments: Vec<_> = call.arguments.iter().map(|it| it.value).collect();
                return self.call(
                    operation.op.callee().expect("calls are direct"),
                    &arguments,
                    name,
                );
            }
            (op, _) => return self.write(op).map(|()| None),
        }))
    }

    fn pointer(&mut self, operand: Operand) -> PointerValue<'ctx> {
        self.operand(operand).into_pointer_value()
    }

    fn place(&mut self, place: Place) -> Slot<'ctx> {
        match place {
            Place::Local(local) => self.slots[local],
            Place::Memory(address, _) => Slot {
                address: self.pointer(address),
                home: None,
                is_volatile: self.style == Style::Anchored,
            },
        }
    }

    fn write(&mut self, op: &Op) -> Built {
        let context = self.unit.context;
        let size = |layout: Layout| context.i64_type().const_int(layout.size, false);
        let intrinsic = match *op {
            Op::Store(place, value) => {
                let (slot, value) = (self.place(place), self.operand(value));
                let store = self.builder.build_store(slot.address, value)?;
                if slot.is_volatile {
                    make_volatile(store);
                }
                if let Some(home) = slot.home {
                    make_volatile(self.builder.build_store(home, value)?);
                }
                return Ok(());
            }
            Op::Copy { to, from, layout, .. } => {
                let (to, from, align) = (self.pointer(to), self.pointer(from), layout.align as u32);
                self.builder.build_memcpy(to, align, from, align, size(layout))?
            }
            Op::Zero { to, layout } => {
                let to = self.pointer(to);
                self.builder.build_memset(
                    to,
                    layout.align as u32,
                    context.i8_type().const_zero(),
                    size(layout),
                )?
            }
            _ => unreachable!("{op:?} writes nothing"),
        };
        if let Some(call) = intrinsic.as_instruction().filter(|_| self.style == Style::Anchored) {
            const IS_VOLATILE: u32 = 3;
            call.set_operand(IS_VOLATILE, context.bool_type().const_all_ones());
        }
        Ok(())
    }

    fn binary(
        &mut self,
        (operator, signedness): (BinaryOp, Signedness),
        left: Operand,
        right: Operand,
        name: &str,
    ) -> Built<BasicValueEnum<'ctx>> {
        use InstructionOpcode::*;
        let (left, right) = (self.operand(left), self.operand(right));
        let (is_float, is_signed) = (left.is_float_value(), signedness == Signedness::Signed);
        if is_signed && !is_float {
            let (left, right) = (left.into_int_value(), right.into_int_value());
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
        (predicate, signedness): (Predicate, Signedness),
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

    fn call(
        &mut self,
        callee: FunctionId,
        arguments: &[Operand],
        name: &str,
    ) -> Built<Option<BasicValueEnum<'ctx>>> {
        let (context, module) = (self.unit.context, self.unit.job.module);
        let signature = &module.functions[callee].signature;
        // The type is the call's own, since declarations that share a symbol may differ.
        let ty = abi::function_type(context, &module.types, signature);
        let address = self.unit.function(callee).as_global_value().as_pointer_value();
        let values: Vec<_> =
            arguments.iter().map(|&argument| self.operand(argument).into()).collect();
        let call = self.builder.build_indirect_call(ty, address, &values, name)?;
        let extra = arguments[signature.parameters.len()..]
            .iter()
            .map(|argument| argument.scalar(&self.body.temps));
        for (place, name) in abi::extensions(
            self.unit.job.options.target.architecture,
            &module.types,
            signature,
            extra,
        ) {
            call.add_attribute(place, abi::attribute(context, name, 0));
        }
        let flag =
            |name| call.add_attribute(AttributeLoc::Function, abi::attribute(context, name, 0));
        if self.style == Style::Anchored {
            // Two calls made into one would have neither's line.
            flag("nomerge");
            if self.unit.unit.keeps_calls(self.id, callee) {
                flag("noinline");
            }
        }
        Ok(call.try_as_basic_value().basic())
    }
}

fn make_volatile(access: InstructionValue) {
    access.set_volatile(true).expect("loads and stores can be volatile");
}

fn conversion(from: Scalar, to: Scalar, signedness: Signedness) -> InstructionOpcode {
    use InstructionOpcode::*;
    let is_signed = signedness == Signedness::Signed;
    match (from, to) {
        (Scalar::Pointer, _) => PtrToInt,
        (_, Scalar::Pointer) => IntToPtr,
        (Scalar::F32, Scalar::F64) => FPExt,
        (Scalar::F64, Scalar::F32) => FPTrunc,
        _ if from.is_float() && is_signed => FPToSI,
        _ if from.is_float() => FPToUI,
        _ if to.is_float() && is_signed => SIToFP,
        _ if to.is_float() => UIToFP,
        _ if to.size() < from.size() => Trunc,
        _ if is_signed => SExt,
        _ => ZExt,
    }
}
