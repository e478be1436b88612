//! Arithmetic and comparisons on integers of up to 64 bits.

use super::operands::extended;
use super::{Generator, Value};
use crate::direct::x64::*;
use crate::ir::{BinaryOp, Operand, Predicate, Signedness, Temp};

#[derive(Clone, Copy)]
pub struct Binary {
    pub operator: BinaryOp,
    pub signedness: Signedness,
    pub left: Operand,
    pub right: Operand,
}

#[derive(Clone, Copy)]
pub struct Comparison {
    pub predicate: Predicate,
    pub signedness: Signedness,
    pub left: Operand,
    pub right: Operand,
}

/// The instruction for an operator that needs only one, whatever its operands.
pub fn arithmetic(operator: BinaryOp) -> Option<Arithmetic> {
    Some(match operator {
        BinaryOp::Add => Arithmetic::Add,
        BinaryOp::Subtract => Arithmetic::Subtract,
        BinaryOp::And => Arithmetic::And,
        BinaryOp::Or => Arithmetic::Or,
        BinaryOp::Xor => Arithmetic::Xor,
        _ => return None,
    })
}

/// What holds after `cmp` if `predicate` does.
pub fn condition(predicate: Predicate, signedness: Signedness) -> Condition {
    let [signed, unsigned] = match predicate {
        Predicate::Equal => [Condition::EQUAL; 2],
        Predicate::NotEqual | Predicate::LessOrGreater => [Condition::NOT_EQUAL; 2],
        Predicate::Less | Predicate::LessOrUnordered => [Condition::LESS, Condition::BELOW],
        Predicate::LessOrEqual => [Condition::LESS_OR_EQUAL, Condition::BELOW_OR_EQUAL],
        Predicate::Greater => [Condition::GREATER, Condition::ABOVE],
        Predicate::GreaterOrEqual => [Condition::GREATER_OR_EQUAL, Condition::ABOVE_OR_EQUAL],
    };
    if signedness == Signedness::Signed { signed } else { unsigned }
}

impl Generator<'_> {
    pub(super) fn integer_binary(&mut self, binary: Binary, result: Temp) {
        let Binary { operator, left, right, .. } = binary;
        let size = Size::of(self.scalar(left));
        let register = match operator {
            BinaryOp::Divide | BinaryOp::Remainder => return self.divide(binary, result),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => return self.shift(binary, result),
            _ => self.take(left),
        };
        match (arithmetic(operator), self.immediate(right)) {
            (Some(op), Some(number)) => self.asm.adjust(op, size, register, number),
            (None, Some(number)) => self.asm.multiply_by_constant(size, register, register, number),
            (op, None) => {
                let right = self.integer_source(right, RCX);
                match op {
                    Some(op) => self.asm.calculate(op, size, register, right),
                    None => self.asm.multiply(size, register, right),
                }
            }
        }
        self.define(result, Value::Integer(register, 0));
    }

    fn shift(&mut self, Binary { operator, signedness, left, right }: Binary, result: Temp) {
        let size = Size::of(self.scalar(left));
        let register = self.take(left);
        let bits = self.immediate(right);
        if bits.is_none() {
            self.move_operand(RCX, right);
        }
        let shift = match operator {
            BinaryOp::ShiftLeft => Shift::Left,
            _ => Shift::Right(signedness),
        };
        if size < Size::Long {
            self.asm.extend(signedness, size, register, register.into());
        }
        match bits {
            Some(bits) => self.asm.shift(shift, size, register, bits as u8),
            None => self.asm.shift_by_rcx(shift, size, register),
        }
        self.define(result, Value::Integer(register, 0));
    }

    fn divide(&mut self, Binary { operator, signedness, left, right }: Binary, result: Temp) {
        let size = Size::of(self.scalar(left));
        self.extend_operand(RAX, left, signedness);
        let power = self.immediate(right).filter(|&it| it > 0 && it.count_ones() == 1);
        if let Some(divisor) = power {
            self.divide_by_power_of_two(operator, signedness, divisor);
            return self.define_copy(Some(result), RAX);
        }
        let divisor = if size < Size::Long {
            self.extend_operand(RCX, right, signedness);
            RCX.into()
        } else {
            self.integer_source(right, RCX)
        };
        self.asm.divide(signedness, size, divisor);
        self.define_copy(Some(result), if operator == BinaryOp::Divide { RAX } else { RDX });
    }

    /// On all of `rax`. Every difference of pointers is such a division, and `idiv` is slow.
    fn divide_by_power_of_two(&mut self, operator: BinaryOp, signedness: Signedness, divisor: i32) {
        let is_signed = signedness == Signedness::Signed;
        // A shift rounds down, so a negative number is first moved up by this bias.
        if is_signed {
            self.asm.spread_sign(Size::Quad);
            self.asm.adjust(Arithmetic::And, Size::Quad, RDX, divisor - 1);
            self.asm.calculate(Arithmetic::Add, Size::Quad, RAX, RDX);
        }
        if operator == BinaryOp::Divide {
            let bits = divisor.trailing_zeros() as u8;
            return self.asm.shift(Shift::Right(signedness), Size::Quad, RAX, bits);
        }
        self.asm.adjust(Arithmetic::And, Size::Quad, RAX, divisor - 1);
        if is_signed {
            self.asm.calculate(Arithmetic::Subtract, Size::Quad, RAX, RDX);
        }
    }

    /// Sets the flags, and gives the condition that stands for true.
    pub(super) fn compare_integers(&mut self, comparison: Comparison) -> Condition {
        let Comparison { predicate, signedness, left, right } = comparison;
        let size = Size::of(self.scalar(left));
        let constant = self.immediate(right);
        if size < Size::Long {
            self.extend_operand(RAX, left, signedness);
            if let Some(number) = constant {
                let number = extended(number.into(), size, signedness) as i32;
                self.asm.adjust(Arithmetic::Compare, size, RAX, number);
            } else {
                self.extend_operand(RCX, right, signedness);
                self.asm.calculate(Arithmetic::Compare, size, RAX, RCX);
            }
        } else if let Some(number) = constant {
            let left = self.integer_source(left, RAX);
            self.asm.adjust(Arithmetic::Compare, size, left, number);
        } else {
            let left = self.register(left, RAX);
            let right = self.integer_source(right, RCX);
            self.asm.calculate(Arithmetic::Compare, size, left, right);
        }
        condition(predicate, signedness)
    }

    /// Sets the flags, and gives the condition that stands for an overflow.
    pub(super) fn overflows(&mut self, binary: Binary) -> Condition {
        let Binary { operator, signedness, left, right } = binary;
        let size = Size::of(self.scalar(left));
        self.extend_operand(RAX, left, signedness);
        self.extend_operand(RCX, right, signedness);
        match arithmetic(operator) {
            Some(op) => self.asm.calculate(op, Size::Quad, RAX, RCX),
            None if signedness == Signedness::Signed => self.asm.multiply(Size::Quad, RAX, RCX),
            None => self.asm.multiply_wide(Size::Quad, RCX),
        }
        match signedness {
            Signedness::Signed if size == Size::Quad => Condition::OVERFLOW,
            Signedness::Unsigned if size == Size::Quad => Condition::BELOW,
            // The result is exact in 64 bits, so it has overflowed if narrowing would change it.
            _ => {
                self.asm.extend(signedness, size, RCX, RAX.into());
                self.asm.calculate(Arithmetic::Compare, Size::Quad, RAX, RCX);
                Condition::NOT_EQUAL
            }
        }
    }
}
