//! Finds the operation that first makes a NaN, or an infinity from finite operands.

use super::*;

/// A call with more arguments shows only so many.
const MAX_SHOWN: usize = 6;

impl Guard<'_> {
    pub(super) fn check_float_result(&mut self, op: &Op, result: Operand) {
        let scalar = self.scalar(result);
        if !scalar.is_float() || !self.kinds.has(Kind::Nan) && !self.kinds.has(Kind::Infinity) {
            return;
        }
        let Some(calculation) = self.calculation(op) else { return };
        let operands: Vec<_> = op.operands().filter(|&it| self.scalar(it).is_float()).collect();
        // Only a finite number less itself is no NaN. LLVM makes more instructions of `is_finite`.
        let difference = self.binary(result, BinaryOp::Subtract, result);
        let suspect = self.compare(difference, Predicate::NotEqual, difference);
        let is_nan = self.compare(result, Predicate::NotEqual, result);
        let mut makes_nan = is_nan;
        let mut makes_infinity = self.not(is_nan);
        for &operand in &operands {
            let is_number = self.compare(operand, Predicate::Equal, operand);
            makes_nan = self.binary(makes_nan, BinaryOp::And, is_number);
            let is_finite = self.is_finite(operand);
            makes_infinity = self.binary(makes_infinity, BinaryOp::And, is_finite);
        }
        let titles = [(Kind::Nan, "this makes a NaN"), (Kind::Infinity, "this makes an infinity")];
        let [nan, infinity] = titles.map(|(kind, title)| {
            let report = self.show(Report::new(kind, title), calculation).label(" gives ");
            report.value(result, scalar, Signedness::Signed)
        });
        if !self.kinds.has(Kind::Infinity) {
            return self.check(Failure { suspect, confirmed: makes_nan }, nan);
        } else if !self.kinds.has(Kind::Nan) {
            return self.check(Failure { suspect, confirmed: makes_infinity }, infinity);
        }
        // One branch serves both kinds, and the result chooses the report.
        let Some((first, second)) = self.site(&nan).zip(self.site(&infinity)) else { return };
        let long = |value| Operand::Integer(Scalar::I64, value);
        // This is not `is_nan` again, since LLVM leaves on the usual path what two rare blocks share.
        let size = self.value(scalar, Op::Intrinsic(Intrinsic::Absolute, [result].into()));
        let is_infinite =
            self.compare(size, Predicate::Equal, Operand::Float(scalar, f64::INFINITY));
        let choice = self.value(Scalar::I64, Op::Convert(Signedness::Unsigned, is_infinite));
        let distance = self.binary(choice, BinaryOp::Multiply, long(second - first));
        let offset = self.binary(distance, BinaryOp::Add, long(first));
        let confirmed = self.binary(makes_nan, BinaryOp::Or, makes_infinity);
        self.check_at(Failure { suspect, confirmed }, offset, &nan.values);
    }

    fn is_finite(&mut self, value: Operand) -> Operand {
        let scalar = self.scalar(value);
        let size = self.value(scalar, Op::Intrinsic(Intrinsic::Absolute, [value].into()));
        self.compare(size, Predicate::Less, Operand::Float(scalar, f64::INFINITY))
    }

    /// `op`, if it is one that can make what is not finite out of what is.
    fn calculation<'o>(&self, op: &'o Op) -> Option<Calculation<'o>> {
        match *op {
            Op::Binary(operator, _, left, right) => {
                Some(Calculation::Binary(left, operator, right))
            }
            Op::Convert(_, value) if self.scalar(value).is_float() => {
                Some(Calculation::Conversion(value))
            }
            Op::Call(ref call)
                if op.callee().is_some_and(|it| runtime::is_modulo(&self.module.functions[it])) =>
            {
                Some(Calculation::Binary(
                    call.arguments[0].value,
                    BinaryOp::Remainder,
                    call.arguments[1].value,
                ))
            }
            Op::Call(ref call) => {
                let callee = op.callee().filter(|&it| self.is_library_function(it))?;
                Some(Calculation::Call(callee, &call.arguments))
            }
            _ => None,
        }
    }

    /// A function of the program has checks of its own, which come nearer to the fault.
    fn is_library_function(&self, id: FunctionId) -> bool {
        if self.shared.defined.contains(&id) {
            return false;
        }
        let symbol = self.module.functions[id].symbol.as_str();
        let is_libm = |symbol| runtime::libm().any(|(name, _)| name == symbol);
        self.module.language == Language::Kaleidoscope
            || is_libm(symbol)
            || symbol.strip_suffix(['f', 'l']).is_some_and(is_libm)
    }

    fn show(&self, mut report: Report, calculation: Calculation) -> Report {
        let with =
            |report: Report, value| report.value(value, self.scalar(value), Signedness::Signed);
        match calculation {
            Calculation::Binary(left, operator, right) => {
                with(with(report, left).label(&format!(" {} ", symbol(operator))), right)
            }
            Calculation::Conversion(value) => with(report.label("narrowing "), value),
            Calculation::Call(callee, arguments) => {
                report = report.label(&self.module.functions[callee].name).label("(");
                for (index, &Argument { ty, value }) in arguments.iter().enumerate() {
                    report = report.label(if index == 0 { "" } else { ", " });
                    if index == MAX_SHOWN {
                        return report.label("...)");
                    }
                    let signedness = self.module.types.signedness(ty).unwrap_or(Signedness::Signed);
                    report = match self.scalar(value) {
                        Scalar::Pointer => report.label("..."),
                        scalar => report.value(value, scalar, signedness),
                    };
                }
                report.label(")")
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Calculation<'o> {
    Binary(Operand, BinaryOp, Operand),
    Conversion(Operand),
    Call(FunctionId, &'o [Argument]),
}
