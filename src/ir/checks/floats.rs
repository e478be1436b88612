//! Finds the operation that first makes a NaN, or an infinity from finite operands.
//!
//! What is not finite stays so through `+`, `-` and `*`. So a run of arithmetic such as
//! `a * b + c` gets one test, of its last result, and only if that fails is each step looked at.

use super::*;

/// A call with more arguments shows only so many.
const MAX_SHOWN: usize = 6;

/// A longer run is tested in parts, so that few values are kept for it.
const MAX_STEPS: usize = 8;

/// The run of arithmetic that has not been tested yet.
#[derive(Default)]
pub struct Run {
    steps: Vec<Step>,
    /// The results that no later step would pass on.
    ends: Vec<Operand>,
}

struct Step {
    op: Op,
    result: Operand,
    origin: Origin,
}

impl Guard<'_> {
    /// Tests the run so far, unless `op` can join it: nothing may be seen to happen after a fault.
    pub(super) fn end_run_before(&mut self, op: &Op) {
        let is_quiet = match *op {
            Op::Load(Place::Local(_)) | Op::Negate(_) => true,
            Op::Binary(_, _, left, _) => self.scalar(left).is_float(),
            _ => false,
        };
        if !is_quiet || self.run.steps.len() == MAX_STEPS {
            self.end_run();
        }
    }

    pub(super) fn extend_run(&mut self, op: Op, result: Operand) {
        let is_asked = self.kinds.has(Kind::Nan) || self.kinds.has(Kind::Infinity);
        if !is_asked || !self.scalar(result).is_float() || self.calculation(&op).is_none() {
            return;
        }
        if let Op::Binary(operator, _, left, right) = op {
            // One divided by an infinity is finite.
            self.run
                .ends
                .retain(|&end| end != left && (end != right || operator == BinaryOp::Divide));
        }
        self.run.ends.push(result);
        self.run.steps.push(Step { op, result, origin: self.origin });
    }

    pub(super) fn end_run(&mut self) {
        let Run { steps, ends } = std::mem::take(&mut self.run);
        let Some(last) = steps.last() else { return };
        let outer = std::mem::replace(&mut self.origin, last.origin);
        let mut suspect = Operand::Integer(Scalar::Bool, 0);
        for end in ends {
            // Only a finite number less itself is no NaN. LLVM makes more instructions of `is_finite`.
            let difference = self.binary(end, BinaryOp::Subtract, end);
            let is_nan = self.compare(difference, Predicate::NotEqual, difference);
            suspect = self.binary(suspect, BinaryOp::Or, is_nan);
        }
        self.effect(Op::Intrinsic(Intrinsic::BeginRare, [suspect].into()));
        for Step { op, result, origin } in steps {
            self.origin = origin;
            self.check_step(&op, result);
        }
        self.effect(Op::Intrinsic(Intrinsic::EndRare, [].into()));
        self.origin = outer;
    }

    fn check_step(&mut self, op: &Op, result: Operand) {
        let scalar = self.scalar(result);
        let Some(calculation) = self.calculation(op) else { return };
        let operands: Vec<_> = op.operands().filter(|&it| self.scalar(it).is_float()).collect();
        let mut makes_nan = self.compare(result, Predicate::NotEqual, result);
        let size = self.value(scalar, Op::Intrinsic(Intrinsic::Absolute, [result].into()));
        let infinity = Operand::Float(scalar, f64::INFINITY);
        let mut makes_infinity = self.compare(size, Predicate::Equal, infinity);
        for &operand in &operands {
            let is_number = self.compare(operand, Predicate::Equal, operand);
            makes_nan = self.binary(makes_nan, BinaryOp::And, is_number);
            let is_finite = self.is_finite(operand);
            makes_infinity = self.binary(makes_infinity, BinaryOp::And, is_finite);
        }
        for (kind, fails, title) in [
            (Kind::Nan, makes_nan, "this makes a NaN"),
            (Kind::Infinity, makes_infinity, "this makes an infinity"),
        ] {
            if self.kinds.has(kind) {
                let report = self.show(Report::new(kind, title), calculation).label(" gives ");
                self.check(fails, report.value(result, scalar, Signedness::Signed));
            }
        }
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
