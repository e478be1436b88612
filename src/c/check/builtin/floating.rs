//! The built-ins that `<math.h>` and `<complex.h>` are made of, which need no library.

use super::*;
use crate::c::ast::{BinaryOperator, FloatName};
use crate::c::check::sequence::Shared;
use crate::c::real::Real;
use crate::ir::{Precision, Predicate};

#[derive(Clone, Copy)]
pub enum Function {
    Infinity(FloatName),
    Nan(FloatName),
    Absolute(FloatName),
    CopySign(FloatName),
    Test(Test),
    /// `isless` and its kin.
    Compare(Predicate),
    IsUnordered,
    Classify,
    Complex,
}

#[derive(Clone, Copy)]
pub enum Test {
    Nan,
    /// Gives -1 for minus infinity.
    Infinite,
    Finite,
    Normal,
    Negative,
}

/// Finds `name`, or else it without the `f` or `l` that gives its type.
pub fn in_family<T>(name: &str, find: impl Fn(&str) -> Option<T>) -> Option<(T, FloatName)> {
    let suffixes = [("", FloatName::Double), ("f", FloatName::Float), ("l", FloatName::LongDouble)];
    suffixes
        .into_iter()
        .find_map(|(suffix, float)| Some((find(name.strip_suffix(suffix)?)?, float)))
}

impl Function {
    pub fn of(name: &str) -> Option<Function> {
        let typed = in_family(name, |name| -> Option<fn(FloatName) -> Function> {
            Some(match name {
                "inf" | "huge_val" => Function::Infinity,
                "nan" => Function::Nan,
                "fabs" => Function::Absolute,
                "copysign" => Function::CopySign,
                "isnan" => |_| Function::Test(Test::Nan),
                "isinf" => |_| Function::Test(Test::Infinite),
                "finite" => |_| Function::Test(Test::Finite),
                "signbit" => |_| Function::Test(Test::Negative),
                _ => return None,
            })
        });
        Some(match name {
            "isinf_sign" => Function::Test(Test::Infinite),
            "isfinite" => Function::Test(Test::Finite),
            "isnormal" => Function::Test(Test::Normal),
            "isgreater" => Function::Compare(Predicate::Greater),
            "isgreaterequal" => Function::Compare(Predicate::GreaterOrEqual),
            "isless" => Function::Compare(Predicate::Less),
            "islessequal" => Function::Compare(Predicate::LessOrEqual),
            "islessgreater" => Function::Compare(Predicate::LessOrGreater),
            "isunordered" => Function::IsUnordered,
            "fpclassify" => Function::Classify,
            "complex" => Function::Complex,
            _ => return typed.map(|(function, float)| function(float)),
        })
    }
}

/// A floating argument that is looked at more than once.
#[derive(Clone, Copy)]
struct Subject {
    value: Shared,
    precision: Precision,
    span: Span,
}

impl Checker<'_> {
    pub(super) fn floating_builtin(&mut self, function: Function, call: Use) -> Checked<NodeId> {
        let span = call.span;
        let target = self.env.types.target;
        match function {
            Function::Infinity(float) => self
                .exactly(call)
                .map(|[]| self.float(Real::infinity(), float.precision(target), span)),
            Function::Nan(float) => self
                .exactly(call)
                .and_then(|[payload]| self.nan(payload, float.precision(target), span)),
            Function::Absolute(float) => {
                let [value] = self.exactly(call)?;
                let ty = self.env.types.floating(float.precision(target));
                self.argument_as(value, ty).map(|value| self.absolute(value, span))
            }
            Function::CopySign(float) => {
                let ty = self.env.types.floating(float.precision(target));
                let [value, sign] = self.exactly(call)?.map(|it| self.argument_as(it, ty));
                Some(self.copy_sign(value?, sign?, span))
            }
            Function::Test(test) => {
                let [value] = self.exactly(call)?;
                let subject = self.subject(value, span)?;
                let result = self.test_of(subject, test)?;
                Some(self.prepared(&[subject.value], result))
            }
            Function::Compare(predicate) => {
                let [left, right] = self.two_floats(call)?;
                self.comparison(predicate, left, right, span)
            }
            Function::IsUnordered => {
                let shared = self.two_floats(call)?.map(|value| self.share(value));
                let [left, right] = shared.map(|value| self.differs_from_itself(value, span));
                let either = self.logical(BinaryOperator::Or, left?, right?, span)?;
                Some(self.prepared(&shared, either))
            }
            Function::Classify => self.classify_float(call),
            Function::Complex => {
                let [real, imaginary] = self.two_floats(call)?;
                let Class::Floating(precision) = self.class(real) else { return None };
                let ty = self.env.types.complex(precision);
                Some(self.add(NodeKind::Complex(real, imaginary), ty, span))
            }
        }
    }

    fn nan(&mut self, payload: ExpressionId, precision: Precision, span: Span) -> Checked<NodeId> {
        let text = self.words(payload)?;
        let payload = match (text.strip_prefix("0x"), text.starts_with('0')) {
            _ if text.is_empty() => Ok(0),
            (Some(digits), _) => u128::from_str_radix(digits, 16),
            (None, true) => u128::from_str_radix(&text, 8),
            (None, false) => text.parse(),
        };
        let payload = payload
            .ok()
            .or_else(|| self.fail("invalid-literal", span, "the payload of a NaN is a number"))?;
        Some(self.float(Real::nan(payload, precision.scalar()), precision, span))
    }

    /// Two arguments in their common type, which must be floating.
    fn two_floats(&mut self, call: Use) -> Checked<[NodeId; 2]> {
        let [left, right] = self.exactly(call)?.map(|argument| {
            let value = self.value(argument)?;
            self.require(value, Class::is_real, "a real number")
        });
        let ty = self.env.types.common(self.node(left?).ty, self.node(right?).ty);
        let left = self.convert(left?, ty);
        self.require(left, Class::is_floating, "a floating-point number")?;
        Some([left, self.convert(right?, ty)])
    }

    fn subject(&mut self, argument: ExpressionId, span: Span) -> Checked<Subject> {
        let value = self.value(argument)?;
        self.require(value, Class::is_floating, "a floating-point number")?;
        let Class::Floating(precision) = self.class(value) else { return None };
        Some(Subject { value: self.share(value), precision, span })
    }

    fn absolute(&mut self, value: NodeId, span: Span) -> NodeId {
        let ty = self.node(value).ty;
        match self.known_float(value) {
            Some(known) => self.add(NodeKind::Float(known.with_sign_of(Real::ZERO)), ty, span),
            None => self.intrinsic(Intrinsic::Absolute, &[value], ty, span),
        }
    }

    fn copy_sign(&mut self, value: NodeId, sign: NodeId, span: Span) -> NodeId {
        let ty = self.node(sign).ty;
        let value = self.convert(value, ty);
        match self.known_float(value).zip(self.known_float(sign)) {
            Some((value, sign)) => self.add(NodeKind::Float(value.with_sign_of(sign)), ty, span),
            None => self.intrinsic(Intrinsic::CopySign, &[value, sign], ty, span),
        }
    }

    fn differs_from_itself(&mut self, value: Shared, span: Span) -> Checked<NodeId> {
        let [left, right] = [value; 2].map(|it| self.use_of(it));
        self.comparison(Predicate::NotEqual, left, right, span)
    }

    /// Compares the subject's magnitude with `bound`.
    fn magnitude_is(
        &mut self,
        subject: Subject,
        predicate: Predicate,
        bound: Real,
    ) -> Checked<NodeId> {
        let value = self.use_of(subject.value);
        let magnitude = self.absolute(value, subject.span);
        let bound = self.float(bound, subject.precision, subject.span);
        self.comparison(predicate, magnitude, bound, subject.span)
    }

    fn test_of(&mut self, subject: Subject, test: Test) -> Checked<NodeId> {
        let span = subject.span;
        match test {
            Test::Nan => self.differs_from_itself(subject.value, span),
            Test::Finite => self.magnitude_is(subject, Predicate::Less, Real::infinity()),
            Test::Infinite => {
                let is_infinite = self.magnitude_is(subject, Predicate::Equal, Real::infinity())?;
                let sign = self.sign_of(subject);
                let sign = self.convert(sign, TypeId::INT);
                self.arithmetic(ir::BinaryOp::Multiply, is_infinite, sign, span)
            }
            Test::Normal => {
                let least = Real::smallest_normal(subject.precision.scalar());
                let is_large_enough =
                    self.magnitude_is(subject, Predicate::GreaterOrEqual, least)?;
                let is_finite = self.test_of(subject, Test::Finite)?;
                self.logical(BinaryOperator::And, is_large_enough, is_finite, span)
            }
            Test::Negative => {
                let sign = self.sign_of(subject);
                let zero = self.int(0, span);
                self.comparison(Predicate::Less, sign, zero, span)
            }
        }
    }

    /// 1 or -1, even for a zero or a NaN.
    fn sign_of(&mut self, subject: Subject) -> NodeId {
        let one = self.int(1, subject.span);
        let value = self.use_of(subject.value);
        self.copy_sign(one, value, subject.span)
    }

    fn classify_float(&mut self, call: Use) -> Checked<NodeId> {
        let [nan, infinite, normal, subnormal, zero, value] = self.exactly(call)?;
        let subject = self.subject(value, call.span)?;
        let choices = [
            (self.magnitude_is(subject, Predicate::Equal, Real::ZERO)?, zero),
            (self.test_of(subject, Test::Normal)?, normal),
            (self.magnitude_is(subject, Predicate::Equal, Real::infinity())?, infinite),
            (self.test_of(subject, Test::Nan)?, nan),
        ];
        let mut result = self.argument_as(subnormal, TypeId::INT)?;
        for (condition, class) in choices {
            let class = self.argument_as(class, TypeId::INT)?;
            result = self.select(condition, class, result, call.span)?;
        }
        Some(self.prepared(&[subject.value], result))
    }
}
