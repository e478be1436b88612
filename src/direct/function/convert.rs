//! Conversions between scalars.

use super::operands::extended;
use super::pieces::Piece;
use super::wide::low;
use super::{Generator, Value};
use crate::direct::x64::*;
use crate::ir::{Operand, Scalar, Signedness, Temp};

/// libgcc's conversions, for `float`, `double`, `long double` and `__float128` in turn.
const FROM_SIGNED: [&str; 4] = ["__floattisf", "__floattidf", "__floattixf", "__floattitf"];
const FROM_UNSIGNED: [&str; 4] =
    ["__floatuntisf", "__floatuntidf", "__floatuntixf", "__floatuntitf"];
const TO_SIGNED: [&str; 4] = ["__fixsfti", "__fixdfti", "__fixxfti", "__fixtfti"];
const TO_UNSIGNED: [&str; 4] = ["__fixunssfti", "__fixunsdfti", "__fixunsxfti", "__fixunstfti"];
const TO_QUAD: [&str; 3] = ["__extendsftf2", "__extenddftf2", "__extendxftf2"];
const FROM_QUAD: [&str; 3] = ["__trunctfsf2", "__trunctfdf2", "__trunctfxf2"];

/// The place of a float in those lists.
fn rank(float: Scalar) -> usize {
    float as usize - Scalar::F32 as usize
}

/// Whether the processor's own conversions, which take signed integers of 64 bits, cover `integer`.
fn fits_signed_quad(integer: Scalar, signedness: Signedness) -> bool {
    integer.size() < 8 || integer.size() == 8 && signedness == Signedness::Signed
}

impl Generator<'_> {
    pub(super) fn convert(&mut self, signedness: Signedness, operand: Operand, result: Temp) {
        let from = self.scalar(operand);
        let to = self.body.temps[result];
        match (from.is_float(), to.is_float()) {
            (false, false) if to.size() <= from.size() => self.alias(operand, result),
            (false, false) => self.widen(signedness, operand, result),
            (false, true) => self.integer_to_float(signedness, operand, result),
            (true, false) => self.float_to_integer(signedness, operand, result),
            (true, true) => self.float_to_float(operand, result),
        }
    }

    fn widen(&mut self, signedness: Signedness, operand: Operand, result: Temp) {
        if self.body.temps[result] == Scalar::I128 {
            self.extend_operand(RAX, operand, signedness);
            self.extend_pair(signedness);
            self.define_pair(result);
        } else if let Value::Constant(number) = self.value(operand) {
            let size = Size::of(self.scalar(operand));
            self.define(result, Value::Constant(extended(number, size, signedness)));
        } else {
            let register = self.successor(operand);
            self.extend_operand(register, operand, signedness);
            self.define(result, Value::Integer(register, 0));
        }
    }

    fn float_to_float(&mut self, operand: Operand, result: Temp) {
        match (self.scalar(operand), self.body.temps[result]) {
            (from, Scalar::F128) => {
                self.call_on_operands(TO_QUAD[rank(from)], &[operand], Some(result));
            }
            (Scalar::F128, to) => {
                self.call_on_operands(FROM_QUAD[rank(to)], &[operand], Some(result));
            }
            (Scalar::F80, _) | (_, Scalar::F80) => {
                self.push_x87(operand);
                self.pop_x87(result);
            }
            (_, to) => {
                let register = self.take_float(operand);
                self.asm.calculate_float(FloatOp::Convert, to, register, register.into());
                self.define(result, Value::Float(register));
            }
        }
    }

    fn integer_to_float(&mut self, signedness: Signedness, operand: Operand, result: Temp) {
        let from = self.scalar(operand);
        let to = self.body.temps[result];
        let fits = fits_signed_quad(from, signedness);
        if from != Scalar::I128 && to.size() <= 8 {
            let register = self.free_float();
            self.extend_operand(RAX, operand, signedness);
            self.asm.float_from_integer(to, register, RAX);
            if !fits {
                self.mend_large_unsigned(to, register);
            }
            return self.define(result, Value::Float(register));
        }
        let slot = if from == Scalar::I128 {
            self.in_frame(operand)
        } else {
            let slot = self.scratch_slot(Scalar::I128);
            self.extend_operand(RAX, operand, signedness);
            self.extend_pair(signedness);
            self.store_pair(slot);
            slot
        };
        if fits && to == Scalar::F80 {
            self.asm.x87(X87Memory::push(Scalar::I64), slot);
            return self.pop_x87(result);
        }
        let functions = if signedness == Signedness::Signed { FROM_SIGNED } else { FROM_UNSIGNED };
        self.call_library(functions[rank(to)], &[Piece::new(Value::Stored(slot), Scalar::I128)]);
        self.receive_scalar(to, Some(result));
    }

    /// Converts `rax` again if its top bit is set: halved, with its last bit kept for the rounding.
    fn mend_large_unsigned(&mut self, scalar: Scalar, register: Xmm) {
        let done = self.asm.new_label();
        self.asm.test(Size::Quad, RAX);
        self.asm.jump_if(Condition::SIGN.opposite(), done);
        self.asm.copy(RCX, RAX);
        self.asm.shift(Shift::Right(Signedness::Unsigned), Size::Quad, RAX, 1);
        self.asm.adjust(Arithmetic::And, Size::Long, RCX, 1);
        self.asm.calculate(Arithmetic::Or, Size::Quad, RAX, RCX);
        self.asm.float_from_integer(scalar, register, RAX);
        self.asm.calculate_float(FloatOp::Add, scalar, register, register.into());
        self.asm.bind(done);
    }

    fn float_to_integer(&mut self, signedness: Signedness, operand: Operand, result: Temp) {
        let from = self.scalar(operand);
        let to = self.body.temps[result];
        let fits = fits_signed_quad(to, signedness);
        if from.size() <= 8 && fits {
            let size = if signedness == Signedness::Signed { Size::of(to) } else { Size::Quad };
            let float = self.float_register(operand, XMM0);
            self.asm.integer_from_float(size, RAX, from, float);
        } else if from.size() <= 8 && to == Scalar::I64 {
            self.truncate_to_unsigned(operand);
        } else if from == Scalar::F80 && fits {
            self.truncate_x87(operand);
        } else {
            let functions = if signedness == Signedness::Signed { TO_SIGNED } else { TO_UNSIGNED };
            self.call_on_operands(functions[rank(from)], &[operand], None);
        }
        self.receive_scalar(to, Some(result));
    }

    /// Into `rax`. From 2^63 up a conversion gives just the top bit, and a second gives the rest.
    fn truncate_to_unsigned(&mut self, operand: Operand) {
        let scalar = self.scalar(operand);
        self.move_float(XMM0, self.value(operand), scalar);
        self.move_float(XMM1, self.value(Operand::Float(scalar, 2f64.powi(63))), scalar);
        self.asm.integer_from_float(Size::Quad, RAX, scalar, XMM0);
        self.asm.calculate_float(FloatOp::Subtract, scalar, XMM0, XMM1.into());
        self.asm.integer_from_float(Size::Quad, RCX, scalar, XMM0);
        self.asm.spread_sign(Size::Quad);
        self.asm.calculate(Arithmetic::And, Size::Quad, RCX, RDX);
        self.asm.calculate(Arithmetic::Or, Size::Quad, RAX, RCX);
    }

    /// Into `rax`. The x87 rounds as its control word says, so that is changed for a moment.
    fn truncate_x87(&mut self, operand: Operand) {
        const TOWARDS_ZERO: i32 = 0xc00;
        let usual = self.scratch_slot(Scalar::I64);
        let changed = self.scratch_slot(Scalar::I64);
        self.push_x87(operand);
        self.asm.x87(X87Memory::STORE_CONTROL, usual);
        self.asm.load(Size::Word, RAX, low(usual));
        self.asm.adjust(Arithmetic::Or, Size::Long, RAX, TOWARDS_ZERO);
        self.asm.store(Size::Word, low(changed), RAX);
        self.asm.x87(X87Memory::LOAD_CONTROL, changed);
        self.asm.x87(X87Memory::pop(Scalar::I64), changed);
        self.asm.x87(X87Memory::LOAD_CONTROL, usual);
        self.asm.load(Size::Quad, RAX, low(changed));
    }
}
