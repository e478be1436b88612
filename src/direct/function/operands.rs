//! Brings an operand into the form that an instruction takes.

use rustc_apfloat::{Float, FloatConvert, ieee};

use super::{Generator, Value};
use crate::direct::symbols::is_near;
use crate::direct::x64::*;
use crate::ir::{Operand, Scalar, Signedness, Symbol, Temp};

impl Generator<'_> {
    pub(super) fn scalar(&self, operand: Operand) -> Scalar {
        operand.scalar(&self.body.temps)
    }

    /// For a scalar of at most 8 bytes.
    #[inline]
    pub(super) fn value(&self, operand: Operand) -> Value {
        let address = |symbol| match is_near(self.job, self.unit, symbol) {
            true => Value::Address(Memory::symbol(symbol, Route::Direct)),
            false => Value::Far(symbol),
        };
        match operand {
            Operand::Temp(temp) => self.values.of(temp),
            Operand::Integer(Scalar::Bool, truth) => Value::Constant(truth & 1),
            Operand::Integer(scalar, number) => {
                Value::Constant(extended(number, Size::of(scalar), Signedness::Signed))
            }
            Operand::Float(Scalar::F32, number) => {
                Value::Constant((number as f32).to_bits().into())
            }
            Operand::Float(_, number) => Value::Constant(number.to_bits() as i64),
            Operand::Global(id) => address(Symbol::Global(id)),
            Operand::Function(id) => address(Symbol::Function(id)),
            Operand::Landing(id) => address(Symbol::Landing(self.id, id)),
        }
    }

    /// For any scalar. A wide constant is written to the frame, by way of `rax`.
    pub(super) fn any_value(&mut self, operand: Operand) -> Value {
        match self.scalar(operand).size() > 8 {
            true => Value::Stored(self.in_frame(operand)),
            false => self.value(operand),
        }
    }

    /// The offset of a slot that holds `operand`. It may use `rax`.
    pub(super) fn in_frame(&mut self, operand: Operand) -> i32 {
        let scalar = self.scalar(operand);
        let bits = match operand {
            Operand::Integer(Scalar::I128, number) => i128::from(number) as u128,
            Operand::Float(Scalar::F80, number) => widened::<ieee::X87DoubleExtended>(number),
            Operand::Float(Scalar::F128, number) => widened::<ieee::Quad>(number),
            _ => {
                let value = self.value(operand);
                if let Value::Stored(offset) | Value::Borrowed(offset) = value {
                    return offset;
                }
                let slot = self.scratch_slot(scalar);
                self.store_value(Memory::frame(slot), value, scalar);
                return slot;
            }
        };
        let slot = self.scratch_slot(scalar);
        self.store_halves(slot, [bits as u64, (bits >> 64) as u64]);
        slot
    }

    /// The constant, if an instruction on the operand's size can hold it.
    pub(super) fn immediate(&self, operand: Operand) -> Option<i32> {
        match self.value(operand) {
            Value::Constant(number) => number.try_into().ok(),
            _ => None,
        }
    }

    /// Puts the bits of `value` in `to`. It keeps the flags, and every other register.
    pub(super) fn move_value(&mut self, to: Gpr, value: Value, size: Size) {
        match value {
            Value::Constant(number) if size == Size::Quad => self.asm.constant(to, number),
            Value::Constant(number) => self.asm.constant(to, (number as u32).into()),
            Value::Integer(register, 0) => self.asm.copy(to, register),
            Value::Integer(base, offset) => self.asm.address_of(to, Memory::at(base, offset)),
            Value::Float(register) => self.asm.bits_of_float(to, register),
            Value::Stored(offset) | Value::Borrowed(offset) => {
                self.asm.load(size, to, Memory::frame(offset));
            }
            Value::Address(memory) => self.asm.address_of(to, memory),
            Value::Far(symbol) => {
                self.asm.load(Size::Quad, to, Memory::symbol(symbol, Route::Table));
            }
            Value::Flags(condition) => self.asm.set_if(condition, to),
        }
    }

    pub(super) fn move_operand(&mut self, to: Gpr, operand: Operand) {
        self.move_value(to, self.value(operand), Size::of(self.scalar(operand)));
    }

    /// Like [`Self::move_value`], but it fills all 64 bits.
    pub(super) fn extend_value(&mut self, to: Gpr, value: Value, size: Size, sign: Signedness) {
        match value {
            Value::Constant(number) => self.asm.constant(to, extended(number, size, sign)),
            _ if size == Size::Quad => self.move_value(to, value, size),
            Value::Stored(offset) | Value::Borrowed(offset) => {
                self.asm.extend(sign, size, to, Memory::frame(offset).into());
            }
            _ => {
                let register = self.register_of(value, size, to);
                self.asm.extend(sign, size, to, register.into());
            }
        }
    }

    pub(super) fn extend_operand(&mut self, to: Gpr, operand: Operand, sign: Signedness) {
        self.extend_value(to, self.value(operand), Size::of(self.scalar(operand)), sign);
    }

    /// A register that holds `value`, and must not be changed unless it is `scratch`.
    pub(super) fn register_of(&mut self, value: Value, size: Size, scratch: Gpr) -> Gpr {
        if let Value::Integer(register, 0) = value {
            return register;
        }
        self.move_value(scratch, value, size);
        scratch
    }

    pub(super) fn register(&mut self, operand: Operand, scratch: Gpr) -> Gpr {
        self.register_of(self.value(operand), Size::of(self.scalar(operand)), scratch)
    }

    /// For an instruction that reads at least a `Long`.
    pub(super) fn integer_source(&mut self, operand: Operand, scratch: Gpr) -> Either<Gpr> {
        match self.value(operand) {
            Value::Stored(offset) | Value::Borrowed(offset) if self.scalar(operand).size() >= 4 => {
                Memory::frame(offset).into()
            }
            _ => self.register(operand, scratch).into(),
        }
    }

    /// What `pointer` points at.
    pub(super) fn pointee(&mut self, pointer: Operand, scratch: Gpr) -> Memory {
        match self.value(pointer) {
            Value::Address(memory) => memory,
            Value::Integer(base, offset) => Memory::at(base, offset),
            value => Memory::at(self.register_of(value, Size::Quad, scratch), 0),
        }
    }

    /// The value of `operand`, if this is its last use and a result may take its register.
    pub(super) fn dying(&self, operand: Operand) -> Option<Value> {
        let Operand::Temp(temp) = operand else { return None };
        (!self.values.lives_on(temp)).then(|| self.values.of(temp))
    }

    /// A register for a result: that of `operand`, if it has one to give up.
    pub(super) fn successor(&mut self, operand: Operand) -> Gpr {
        match self.dying(operand) {
            Some(Value::Integer(register, _)) => register,
            _ => self.free_integer(),
        }
    }

    /// A register for a result, which starts as `operand`. It must come before the other operands.
    pub(super) fn take(&mut self, operand: Operand) -> Gpr {
        let register = match self.dying(operand) {
            Some(Value::Integer(register, 0)) => return register,
            _ => self.free_integer(),
        };
        self.move_operand(register, operand);
        register
    }

    pub(super) fn take_float(&mut self, operand: Operand) -> Xmm {
        if let Some(Value::Float(register)) = self.dying(operand) {
            return register;
        }
        let register = self.free_float();
        self.move_float(register, self.value(operand), self.scalar(operand));
        register
    }

    /// A constant goes by way of `rax`.
    pub(super) fn move_float(&mut self, to: Xmm, value: Value, scalar: Scalar) {
        match value {
            Value::Float(register) => self.asm.copy_float(to, register),
            Value::Stored(offset) | Value::Borrowed(offset) => {
                self.asm.load_float(scalar, to, Memory::frame(offset));
            }
            Value::Constant(0) => self.asm.clear_float(to),
            _ => {
                let bits = self.register_of(value, Size::Quad, RAX);
                self.asm.float_from_bits(to, bits);
            }
        }
    }

    pub(super) fn float_register(&mut self, operand: Operand, scratch: Xmm) -> Xmm {
        if let Value::Float(register) = self.value(operand) {
            return register;
        }
        self.move_float(scratch, self.value(operand), self.scalar(operand));
        scratch
    }

    pub(super) fn float_source(&mut self, operand: Operand, scratch: Xmm) -> Either<Xmm> {
        match self.value(operand) {
            Value::Stored(offset) | Value::Borrowed(offset) => Memory::frame(offset).into(),
            _ => self.float_register(operand, scratch).into(),
        }
    }

    /// Makes `result` the low bits of the integer or pointer `operand`.
    pub(super) fn alias(&mut self, operand: Operand, result: Temp) {
        let value = match self.any_value(operand) {
            Value::Stored(offset) => return self.load_into_register(Memory::frame(offset), result),
            Value::Constant(number) => {
                let size = Size::of(self.body.temps[result]);
                Value::Constant(extended(number, size, Signedness::Signed))
            }
            Value::Integer(..) => Value::Integer(self.take(operand), 0),
            value => value,
        };
        self.define(result, value);
    }
}

/// The low bits of `number`, widened again.
pub fn extended(number: i64, size: Size, signedness: Signedness) -> i64 {
    let spare = 64 - size.bits();
    match signedness {
        Signedness::Signed => number << spare >> spare,
        Signedness::Unsigned => ((number as u64) << spare >> spare) as i64,
    }
}

/// The bits of `number` in a format that holds every double.
fn widened<Wide: Float>(number: f64) -> u128
where
    ieee::Double: FloatConvert<Wide>,
{
    ieee::Double::from_bits(number.to_bits().into()).convert(&mut false).value.to_bits()
}
