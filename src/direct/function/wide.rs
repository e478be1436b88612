//! Arithmetic and comparisons on `__int128`. Its values are in the frame, and in `rdx:rax` while
//! they are worked on.

use super::integer::{self, Binary, Comparison};
use super::pieces::Piece;
use super::{Generator, Value};
use crate::direct::x64::*;
use crate::ir::{BinaryOp, Operand, Predicate, Scalar, Signedness, Temp};

pub fn low(slot: i32) -> Memory {
    Memory::frame(slot)
}

pub fn high(slot: i32) -> Memory {
    Memory::frame(slot).plus(8)
}

/// libgcc's function for a division.
fn divider(signedness: Signedness) -> &'static str {
    if signedness == Signedness::Signed { "__divti3" } else { "__udivti3" }
}

impl Generator<'_> {
    pub(super) fn wide_constant(&mut self, halves: [u64; 2], result: Temp) {
        let slot = self.define_stored(result);
        self.store_halves(slot, halves);
    }

    pub(super) fn store_halves(&mut self, slot: i32, halves: [u64; 2]) {
        for (to, half) in [low(slot), high(slot)].into_iter().zip(halves) {
            self.store_value(to, Value::Constant(half as i64), Scalar::I64);
        }
    }

    pub(super) fn load_pair(&mut self, slot: i32) {
        self.asm.load(Size::Quad, RAX, low(slot));
        self.asm.load(Size::Quad, RDX, high(slot));
    }

    pub(super) fn store_pair(&mut self, slot: i32) {
        self.asm.store(Size::Quad, low(slot), RAX);
        self.asm.store(Size::Quad, high(slot), RDX);
    }

    pub(super) fn define_pair(&mut self, result: Temp) {
        let slot = self.define_stored(result);
        self.store_pair(slot);
    }

    /// Fills `rdx` as widening `rax` would.
    pub(super) fn extend_pair(&mut self, signedness: Signedness) {
        match signedness {
            Signedness::Signed => self.asm.spread_sign(Size::Quad),
            Signedness::Unsigned => self.asm.constant(RDX, 0),
        }
    }

    pub(super) fn wide_binary(&mut self, binary: Binary, result: Temp) {
        let Binary { operator, signedness, left, right } = binary;
        let is_signed = signedness == Signedness::Signed;
        let function = match (operator, right) {
            (BinaryOp::Divide, _) => divider(signedness),
            (BinaryOp::Remainder, _) if is_signed => "__modti3",
            (BinaryOp::Remainder, _) => "__umodti3",
            // This is how C gets the high half of a product.
            (BinaryOp::ShiftRight, Operand::Integer(_, bits @ 64..128)) => {
                let slot = self.in_frame(left);
                self.asm.load(Size::Quad, RAX, high(slot));
                self.asm.shift(Shift::Right(signedness), Size::Quad, RAX, bits as u8 - 64);
                self.extend_pair(signedness);
                return self.define_pair(result);
            }
            (BinaryOp::ShiftRight, _) if is_signed => "__ashrti3",
            (BinaryOp::ShiftRight, _) => "__lshrti3",
            (BinaryOp::ShiftLeft, _) => "__ashlti3",
            _ => {
                let slots = [left, right].map(|operand| self.in_frame(operand));
                self.calculate_pair(operator, slots);
                return self.define_pair(result);
            }
        };
        // A shift takes only the low bits of its distance, which arrive in the same register.
        self.call_on_operands(function, &[left, right], Some(result));
    }

    /// Leaves the result in `rdx:rax`. After `+` or `-` the flags are those of the whole.
    fn calculate_pair(&mut self, operator: BinaryOp, [left, right]: [i32; 2]) {
        let Some(op) = integer::arithmetic(operator) else {
            self.asm.load(Size::Quad, RAX, low(left));
            self.asm.multiply_wide(Size::Quad, low(right));
            for [first, second] in [[left, right], [right, left]] {
                self.asm.load(Size::Quad, RCX, low(first));
                self.asm.multiply(Size::Quad, RCX, high(second));
                self.asm.calculate(Arithmetic::Add, Size::Quad, RDX, RCX);
            }
            return;
        };
        let with_carry = match op {
            Arithmetic::Add => Arithmetic::AddWithCarry,
            Arithmetic::Subtract => Arithmetic::SubtractWithBorrow,
            bitwise => bitwise,
        };
        self.load_pair(left);
        self.asm.calculate(op, Size::Quad, RAX, low(right));
        self.asm.calculate(with_carry, Size::Quad, RDX, high(right));
    }

    pub(super) fn compare_wide(&mut self, comparison: Comparison) -> Condition {
        let Comparison { predicate, signedness, left, right } = comparison;
        let [left, right] = [left, right].map(|operand| self.in_frame(operand));
        // A subtraction with a borrow leaves no flag for zero, so the operands may change places.
        let (predicate, slots) = match predicate {
            Predicate::Greater => (Predicate::Less, [right, left]),
            Predicate::LessOrEqual => (Predicate::GreaterOrEqual, [right, left]),
            other => (other, [left, right]),
        };
        self.calculate_pair(BinaryOp::Subtract, slots);
        if matches!(predicate, Predicate::Equal | Predicate::NotEqual) {
            self.asm.calculate(Arithmetic::Or, Size::Quad, RAX, RDX);
        }
        integer::condition(predicate, signedness)
    }

    pub(super) fn wide_overflows(&mut self, binary: Binary) -> Condition {
        let slots = [binary.left, binary.right].map(|operand| self.in_frame(operand));
        match (binary.operator, binary.signedness) {
            (BinaryOp::Multiply, signedness) => self.product_overflows(slots, signedness),
            (operator, signedness) => {
                self.calculate_pair(operator, slots);
                if signedness == Signedness::Signed {
                    Condition::OVERFLOW
                } else {
                    Condition::BELOW
                }
            }
        }
    }

    /// It has if dividing the product by one factor does not give the other. That would miss
    /// `-1 * MIN`, so a negative product of negative factors is caught first.
    fn product_overflows(&mut self, [left, right]: [i32; 2], signedness: Signedness) -> Condition {
        self.spill_all();
        let product = self.scratch_slot(Scalar::I128);
        let decided = self.asm.new_label();
        self.calculate_pair(BinaryOp::Multiply, [left, right]);
        self.store_pair(product);
        if signedness == Signedness::Signed {
            self.asm.calculate(Arithmetic::And, Size::Quad, RDX, high(left));
            self.asm.calculate(Arithmetic::And, Size::Quad, RDX, high(right));
            self.asm.jump_if(Condition::SIGN, decided);
        }
        self.load_pair(left);
        self.asm.calculate(Arithmetic::Or, Size::Quad, RAX, RDX);
        self.asm.jump_if(Condition::EQUAL, decided);
        let pieces = [product, left].map(|slot| Piece::new(Value::Stored(slot), Scalar::I128));
        self.call_library(divider(signedness), &pieces);
        self.asm.calculate(Arithmetic::Xor, Size::Quad, RAX, low(right));
        self.asm.calculate(Arithmetic::Xor, Size::Quad, RDX, high(right));
        self.asm.calculate(Arithmetic::Or, Size::Quad, RAX, RDX);
        self.asm.bind(decided);
        Condition::NOT_EQUAL
    }
}
