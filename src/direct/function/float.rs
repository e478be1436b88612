//! Arithmetic and comparisons on floats. `long double` is the x87's, and `__float128` is libgcc's.

use super::integer::{self, Binary, Comparison};
use super::memory::significant_size;
use super::{Generator, Value};
use crate::direct::x64::*;
use crate::ir::{BinaryOp, Operand, Predicate, Scalar, Signedness, Temp};

#[derive(Clone, Copy)]
pub enum NewSign {
    Opposite,
    Positive,
    Like(Operand),
}

impl Generator<'_> {
    pub(super) fn float_binary(&mut self, binary: Binary, result: Temp) {
        let Binary { operator, left, right, .. } = binary;
        let (sse, x87, function) = match operator {
            BinaryOp::Add => (FloatOp::Add, X87Stack::ADD, "__addtf3"),
            BinaryOp::Subtract => (FloatOp::Subtract, X87Stack::SUBTRACT, "__subtf3"),
            BinaryOp::Multiply => (FloatOp::Multiply, X87Stack::MULTIPLY, "__multf3"),
            _ => (FloatOp::Divide, X87Stack::DIVIDE, "__divtf3"),
        };
        match self.scalar(left) {
            Scalar::F128 => self.call_on_operands(function, &[left, right], Some(result)),
            Scalar::F80 => {
                self.push_x87(left);
                self.push_x87(right);
                self.asm.x87_stack(x87);
                self.pop_x87(result);
            }
            scalar => {
                let register = self.take_float(left);
                let right = self.float_source(right, XMM0);
                self.asm.calculate_float(sse, scalar, register, right);
                self.define(result, Value::Float(register));
            }
        }
    }

    pub(super) fn push_x87(&mut self, operand: Operand) {
        let slot = self.in_frame(operand);
        self.asm.x87(X87Memory::push(self.scalar(operand)), slot);
    }

    /// It rounds to the type of `result`.
    pub(super) fn pop_x87(&mut self, result: Temp) {
        let slot = self.define_stored(result);
        self.asm.x87(X87Memory::pop(self.body.temps[result]), slot);
    }

    /// Sets the flags, and gives the condition that stands for true.
    pub(super) fn compare_floats(&mut self, comparison: Comparison) -> Condition {
        let Comparison { predicate, left, right, .. } = comparison;
        let scalar = self.scalar(left);
        if scalar == Scalar::F128 {
            return self.compare_quads(comparison);
        }
        // A NaN makes the flags say both "below" and "equal", so only "above" is false for one.
        let (predicate, left, right) = match predicate {
            Predicate::Less => (Predicate::Greater, right, left),
            Predicate::LessOrEqual => (Predicate::GreaterOrEqual, right, left),
            other => (other, left, right),
        };
        if scalar == Scalar::F80 {
            self.push_x87(right);
            self.push_x87(left);
            self.asm.x87_stack(X87Stack::COMPARE);
            self.asm.x87_stack(X87Stack::DROP);
        } else {
            let left = self.float_register(left, XMM0);
            let right = self.float_source(right, XMM1);
            self.asm.calculate_float(FloatOp::Compare, scalar, left, right);
        }
        if matches!(predicate, Predicate::Equal | Predicate::NotEqual) {
            self.asm.set_if(Condition::NOT_EQUAL, RAX);
            self.asm.set_if(Condition::PARITY, RCX);
            self.asm.calculate(Arithmetic::Or, Size::Long, RAX, RCX);
            self.asm.test(Size::Byte, RAX);
        }
        integer::condition(predicate, Signedness::Unsigned)
    }

    /// libgcc gives a number that compares with zero as the operands do. For a NaN, the first
    /// function here gives a positive one, and the second a negative one.
    fn compare_quads(&mut self, comparison: Comparison) -> Condition {
        const NAN_IS_GREATER: &str = "__letf2";
        const NAN_IS_LESS: &str = "__getf2";
        let Comparison { predicate, left, right, .. } = comparison;
        if predicate == Predicate::LessOrGreater {
            let is_less = Memory::frame(self.scratch_slot(Scalar::I64));
            let less = self.compare_quads(Comparison { predicate: Predicate::Less, ..comparison });
            self.store_value(is_less, Value::Flags(less), Scalar::I32);
            let more =
                self.compare_quads(Comparison { predicate: Predicate::Greater, ..comparison });
            self.asm.set_if(more, RAX);
            self.asm.calculate(Arithmetic::Or, Size::Long, RAX, is_less);
            self.asm.test(Size::Byte, RAX);
            return Condition::NOT_EQUAL;
        }
        let function = match predicate {
            Predicate::Greater | Predicate::GreaterOrEqual | Predicate::LessOrUnordered => {
                NAN_IS_LESS
            }
            _ => NAN_IS_GREATER,
        };
        self.call_on_operands(function, &[left, right], None);
        self.asm.test(Size::Long, RAX);
        integer::condition(predicate, Signedness::Signed)
    }

    /// Only the sign bit changes, even in a NaN.
    pub(super) fn change_sign(&mut self, operand: Operand, sign: NewSign, result: Temp) {
        let scalar = self.scalar(operand);
        let size = Size::of(scalar);
        let value = self.any_value(operand);
        let model = match sign {
            NewSign::Like(model) => self.any_value(model),
            NewSign::Positive => Value::Constant(0),
            NewSign::Opposite => value,
        };
        // The sign is the top bit of the last word.
        let last_word = significant_size(scalar).saturating_sub(8) as i32;
        let top = |value| match value {
            Value::Stored(slot) => Value::Stored(slot + last_word),
            other => other,
        };
        self.move_value(RDX, top(value), size);
        // `rcx` gets just the sign bit if that has to change.
        if let NewSign::Opposite = sign {
            self.asm.constant(RCX, -1);
        } else {
            self.move_value(RCX, top(model), size);
            self.asm.calculate(Arithmetic::Xor, size, RCX, RDX);
        }
        self.asm.shift(Shift::Right(Signedness::Unsigned), size, RCX, size.bits() - 1);
        self.asm.shift(Shift::Left, size, RCX, size.bits() - 1);
        self.asm.calculate(Arithmetic::Xor, size, RDX, RCX);
        if scalar.size() > 8 {
            let slot = Memory::frame(self.define_stored(result));
            self.store_value(slot, value, scalar);
            self.asm.store(size, slot.plus(last_word), RDX);
        } else {
            let register = self.free_float();
            self.asm.float_from_bits(register, RDX);
            self.define(result, Value::Float(register));
        }
    }
}
