//! Checks on integers: overflow, division, shifts, conversions from floats, and indices.

use super::*;

impl Guard<'_> {
    /// `result` is the type that `op` gives.
    pub(super) fn check_operands(&mut self, op: &Op, result: Scalar) {
        match *op {
            Op::Binary(operator, signedness, left, right) if result.is_integer() => {
                // Kaleidoscope's `int` has a sign. Its operations say otherwise only so as to wrap.
                let is_kaleidoscope = self.module.language == Language::Kaleidoscope;
                let signedness = if is_kaleidoscope { Signedness::Signed } else { signedness };
                self.check_binary(Binary { operator, signedness, scalar: result, left, right });
            }
            Op::Convert(signedness, value)
                if self.kinds.has(Kind::Conversion)
                    && self.scalar(value).is_float()
                    && result.is_integer() =>
            {
                self.check_conversion(value, result, signedness);
            }
            Op::Intrinsic(Intrinsic::Index { allows_end }, ref operands)
                if self.kinds.has(Kind::Bounds) =>
            {
                self.check_index(operands[0], operands[1], allows_end);
            }
            _ => {}
        }
    }

    fn check_binary(&mut self, binary: Binary) {
        use BinaryOp::*;
        let may_overflow =
            binary.signedness == Signedness::Signed && self.kinds.has(Kind::Overflow);
        match binary.operator {
            Add | Subtract | Multiply if may_overflow => {
                let test = Intrinsic::Overflows(binary.operator, Signedness::Signed);
                let test = Op::Intrinsic(test, [binary.left, binary.right].into());
                let overflows = self.value(Scalar::Bool, test);
                self.check(overflows, binary.overflow());
            }
            Divide | Remainder => {
                if self.kinds.has(Kind::Division) && may_be(binary.right, 0) {
                    let is_zero = self.compare(binary.right, Predicate::Equal, binary.integer(0));
                    self.check(is_zero, binary.report(Kind::Division, "division by zero"));
                }
                if may_overflow && may_be(binary.right, -1) {
                    self.check_quotient(binary);
                }
            }
            ShiftLeft | ShiftRight if self.kinds.has(Kind::Shift) => self.check_count(binary),
            _ => {}
        }
    }

    /// Only the least integer overflows, when it is divided by -1.
    fn check_quotient(&mut self, binary: Binary) {
        let least =
            self.binary(binary.integer(1), BinaryOp::ShiftLeft, binary.integer(binary.bits() - 1));
        let suspect = self.compare(binary.right, Predicate::Equal, binary.integer(-1));
        let confirmed = self.compare(binary.left, Predicate::Equal, least);
        self.check(Failure { suspect, confirmed }, binary.overflow());
    }

    fn check_count(&mut self, binary: Binary) {
        let bits = binary.bits();
        if matches!(binary.right, Operand::Integer(_, count) if (0..bits).contains(&count)) {
            return;
        }
        let is_bad = self.compare(binary.right, Predicate::GreaterOrEqual, binary.integer(bits));
        let report = Report::new(Kind::Shift, "invalid shift")
            .value(binary.left, binary.scalar, binary.signedness)
            .label(&format!(" {} ", symbol(binary.operator)))
            .value(binary.right, binary.scalar, Signedness::Signed)
            .label(&format!(": the count must be from 0 to {}", bits - 1));
        self.check(is_bad, report);
    }

    /// GNU C lets `<<` reach the sign bit and take a negative number, and much code relies on that.
    /// So a signed shift overflows only if it loses bits whichever way its result is read.
    pub(super) fn check_shifted_bits(&mut self, op: &Op, result: Operand) {
        let Op::Binary(
            operator @ BinaryOp::ShiftLeft,
            signedness @ Signedness::Signed,
            left,
            right,
        ) = *op
        else {
            return;
        };
        if !self.kinds.has(Kind::Overflow) {
            return;
        }
        let scalar = self.scalar(result);
        let [suspect, confirmed] = [Signedness::Signed, Signedness::Unsigned].map(|reading| {
            let back = self.value(scalar, Op::Binary(BinaryOp::ShiftRight, reading, result, right));
            self.compare(back, Predicate::NotEqual, left)
        });
        let binary = Binary { operator, signedness, scalar, left, right };
        self.check(Failure { suspect, confirmed }, binary.overflow());
    }

    fn check_conversion(&mut self, value: Operand, to: Scalar, signedness: Signedness) {
        let from = self.scalar(value);
        let bits = to.size() as i32 * 8;
        let (limit, height, words) = match signedness {
            // The least integer less one may be no float. This sum is exact wherever it is near -1.
            Signedness::Signed => {
                let limit = 2f64.powi(bits - 1);
                (limit, self.binary(value, BinaryOp::Add, Operand::Float(from, limit)), "a signed")
            }
            Signedness::Unsigned => (2f64.powi(bits), value, "an unsigned"),
        };
        let limit = if from == Scalar::F32 { f64::from(limit as f32) } else { limit };
        let is_above = self.compare(height, Predicate::Greater, Operand::Float(from, -1.0));
        let is_below = self.compare(value, Predicate::Less, Operand::Float(from, limit));
        let fits = self.binary(is_above, BinaryOp::And, is_below);
        let misfits = self.not(fits);
        let report = Report::new(Kind::Conversion, "invalid conversion")
            .value(value, from, signedness)
            .label(&format!(" does not fit in {words} integer of {bits} bits"));
        self.check(misfits, report);
    }

    fn check_index(&mut self, index: Operand, length: Operand, allows_end: bool) {
        let beyond = if allows_end { Predicate::Greater } else { Predicate::GreaterOrEqual };
        let is_outside = self.compare(index, beyond, length);
        let report = Report::new(Kind::Bounds, "index out of bounds")
            .label("the index is ")
            .value(index, Scalar::I64, Signedness::Signed)
            .label(", and the length ")
            .value(length, Scalar::I64, Signedness::Unsigned);
        self.check(is_outside, report);
    }
}

/// An operation on two integers.
#[derive(Clone, Copy)]
struct Binary {
    operator: BinaryOp,
    signedness: Signedness,
    scalar: Scalar,
    left: Operand,
    right: Operand,
}

impl Binary {
    fn bits(self) -> i64 {
        self.scalar.size() as i64 * 8
    }

    fn integer(self, value: i64) -> Operand {
        Operand::Integer(self.scalar, value)
    }

    /// Shows the operation with its operands' values.
    fn report(self, kind: Kind, title: &str) -> Report {
        Report::new(kind, title)
            .value(self.left, self.scalar, self.signedness)
            .label(&format!(" {} ", symbol(self.operator)))
            .value(self.right, self.scalar, self.signedness)
    }

    fn overflow(self) -> Report {
        let report = self.report(Kind::Overflow, "signed overflow");
        report.label(&format!(" does not fit in {} bits", self.bits()))
    }
}

/// Whether `operand` is anything but a constant other than `value`.
fn may_be(operand: Operand, value: i64) -> bool {
    let Operand::Integer(scalar, constant) = operand else { return true };
    let spare = 64 - scalar.size().min(8) * 8;
    constant << spare == value << spare
}
