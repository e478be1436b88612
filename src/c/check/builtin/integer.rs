//! The built-ins that count bits, and those that tell whether arithmetic overflows.

use super::*;
use crate::c::check::sequence::Shared;
use crate::ir::{BinaryOp, Predicate, Scalar, Signedness, Width};

#[derive(Clone, Copy)]
pub enum Function {
    Count(Count, Width),
    /// Gives a value of the same unsigned type.
    Permute(Intrinsic, Width),
    /// With the type of its operands, unless it takes any.
    Overflow(BinaryOp, Option<(Width, Signedness)>),
    /// The same, but the third argument only gives the type.
    WouldOverflow(BinaryOp),
}

#[derive(Clone, Copy)]
pub enum Count {
    LeadingZeros,
    TrailingZeros,
    Ones,
    Parity,
    FirstOne,
    RedundantSignBits,
}

impl Function {
    pub fn of(name: &str) -> Option<Function> {
        let operation = |name: &str| match name {
            "add" => Some(BinaryOp::Add),
            "sub" => Some(BinaryOp::Subtract),
            "mul" => Some(BinaryOp::Multiply),
            _ => None,
        };
        if let Some(name) = name.strip_suffix("_overflow_p") {
            return operation(name).map(Function::WouldOverflow);
        }
        if let Some(name) = name.strip_suffix("_overflow") {
            return operation(name).map(|op| Function::Overflow(op, None)).or_else(|| {
                let signedness =
                    if name.starts_with('s') { Signedness::Signed } else { Signedness::Unsigned };
                let (op, width) = with_width(name.strip_prefix(['s', 'u'])?, operation)?;
                Some(Function::Overflow(op, Some((width, signedness))))
            });
        }
        Function::permutation(name).or_else(|| {
            let (count, width) = with_width(name, |name| match name {
                "clz" => Some(Count::LeadingZeros),
                "ctz" => Some(Count::TrailingZeros),
                "popcount" => Some(Count::Ones),
                "parity" => Some(Count::Parity),
                "ffs" => Some(Count::FirstOne),
                "clrsb" => Some(Count::RedundantSignBits),
                _ => None,
            })?;
            Some(Function::Count(count, width))
        })
    }

    fn permutation(name: &str) -> Option<Function> {
        let swap = name
            .strip_prefix("bswap")
            .filter(|&bits| bits != "8")
            .map(|bits| (Intrinsic::SwapBytes, bits));
        let (intrinsic, bits) =
            swap.or(name.strip_prefix("bitreverse").map(|bits| (Intrinsic::ReverseBits, bits)))?;
        let width = match bits {
            "8" => Width::Char,
            "16" => Width::Short,
            "32" => Width::Int,
            "64" => Width::Long,
            "128" => Width::Int128,
            _ => return None,
        };
        Some(Function::Permute(intrinsic, width))
    }
}

/// Finds `name`, or else it without the `l` or `ll` that gives its type.
fn with_width<T>(name: &str, find: impl Fn(&str) -> Option<T>) -> Option<(T, Width)> {
    let suffixes = [("", Width::Int), ("l", Width::Long), ("ll", Width::LongLong)];
    suffixes
        .into_iter()
        .find_map(|(suffix, width)| Some((find(name.strip_suffix(suffix)?)?, width)))
}

/// The result of an operation wrapped to a type, and whether that changed it.
struct Wrapped {
    operands: [Shared; 2],
    value: NodeId,
    has_overflowed: NodeId,
}

impl Checker<'_> {
    pub(super) fn integer_builtin(&mut self, function: Function, call: Use) -> Checked<NodeId> {
        let span = call.span;
        match function {
            Function::Count(count, width) => {
                let [value] = self.exactly(call)?;
                let ty = self.env.types.integer(width, Signedness::Unsigned);
                let value = self.argument_as(value, ty)?;
                let result = self.count_bits(count, value, span)?;
                Some(self.convert(result, TypeId::INT))
            }
            Function::Permute(intrinsic, width) => {
                let [value] = self.exactly(call)?;
                let ty = self.env.types.integer(width, Signedness::Unsigned);
                self.argument_as(value, ty).map(|value| self.on_bits(intrinsic, value, span))
            }
            Function::Overflow(op, fixed) => {
                let ty = fixed.map(|(width, signedness)| self.env.types.integer(width, signedness));
                self.checked_arithmetic(op, ty, call)
            }
            Function::WouldOverflow(op) => {
                let [left, right, model] =
                    self.exactly(call)?.map(|it| self.integer_argument(it, None));
                let wrapped = self.wrapped(op, [left?, right?], self.node(model?).ty, span)?;
                let answer = self.convert(wrapped.has_overflowed, self.env.types.bool);
                Some(self.prepared(&wrapped.operands, answer))
            }
        }
    }

    /// Applies an intrinsic to an unsigned integer.
    fn on_bits(&mut self, intrinsic: Intrinsic, value: NodeId, span: Span) -> NodeId {
        let ty = self.node(value).ty;
        let Some(bits) = self.known_integer(value).map(|bits| bits as u128) else {
            return self.intrinsic(intrinsic, &[value], ty, span);
        };
        let width = 8 * self.env.types.scalar(ty).size() as u32;
        let spare = 128 - width;
        let result = match intrinsic {
            Intrinsic::LeadingZeros => (bits.leading_zeros() - spare).into(),
            Intrinsic::TrailingZeros => bits.trailing_zeros().min(width).into(),
            Intrinsic::CountOnes => bits.count_ones().into(),
            Intrinsic::SwapBytes => bits.swap_bytes() >> spare,
            _ => bits.reverse_bits() >> spare,
        };
        self.add(NodeKind::Integer(result as i128), ty, span)
    }

    fn with_constant(
        &mut self,
        value: NodeId,
        op: BinaryOp,
        constant: i128,
        span: Span,
    ) -> Checked<NodeId> {
        let constant = self.int(constant, span);
        self.arithmetic(op, value, constant, span)
    }

    fn count_bits(&mut self, count: Count, value: NodeId, span: Span) -> Checked<NodeId> {
        match count {
            Count::LeadingZeros => Some(self.on_bits(Intrinsic::LeadingZeros, value, span)),
            Count::TrailingZeros => Some(self.on_bits(Intrinsic::TrailingZeros, value, span)),
            Count::Ones => Some(self.on_bits(Intrinsic::CountOnes, value, span)),
            Count::Parity => {
                let ones = self.on_bits(Intrinsic::CountOnes, value, span);
                self.with_constant(ones, BinaryOp::And, 1, span)
            }
            // `x ? ctz(x) + 1 : 0`
            Count::FirstOne => {
                let shared = self.share(value);
                let [condition, value] = [shared; 2].map(|it| self.use_of(it));
                let zeros = self.on_bits(Intrinsic::TrailingZeros, value, span);
                let position = self.with_constant(zeros, BinaryOp::Add, 1, span)?;
                let zero = self.int(0, span);
                let result = self.select(condition, position, zero, span)?;
                Some(self.prepared(&[shared], result))
            }
            // `clz(x ^ x << 1 | 1)`
            Count::RedundantSignBits => {
                let shared = self.share(value);
                let [value, copy] = [shared; 2].map(|it| self.use_of(it));
                let shifted = self.with_constant(copy, BinaryOp::ShiftLeft, 1, span)?;
                let changes = self.arithmetic(BinaryOp::Xor, value, shifted, span)?;
                let changes = self.with_constant(changes, BinaryOp::Or, 1, span)?;
                let result = self.on_bits(Intrinsic::LeadingZeros, changes, span);
                Some(self.prepared(&[shared], result))
            }
        }
    }

    fn integer_argument(&mut self, argument: ExpressionId, ty: Option<TypeId>) -> Checked<NodeId> {
        let value = match ty {
            Some(ty) => self.argument_as(argument, ty)?,
            None => self.value(argument)?,
        };
        self.require(value, Class::is_integer, "an integer")
    }

    fn checked_arithmetic(
        &mut self,
        op: BinaryOp,
        fixed: Option<TypeId>,
        call: Use,
    ) -> Checked<NodeId> {
        let span = call.span;
        let [left, right, result] = self.exactly(call)?;
        let [left, right] = [left, right].map(|it| self.integer_argument(it, fixed));
        let pointer = match fixed.map(|ty| self.env.types.pointer_to(ty)) {
            Some(ty) => self.argument_as(result, ty)?,
            None => self.value(result)?,
        };
        let target = self.dereference(pointer, span)?;
        let ty = self.node(target).ty;
        if !self.class(target).is_integer()
            || self.class(target) == Class::BOOL
            || self.env.types.is_const(ty)
        {
            return self.fail(
                "type-mismatch",
                self.span_of(result),
                "this must point to an integer that can be changed",
            );
        }
        let wrapped = self.wrapped(op, [left?, right?], self.env.types.unqualified(ty), span)?;
        let stored = self.store(target, wrapped.value, span);
        let answer = self.convert(wrapped.has_overflowed, self.env.types.bool);
        let answer = self.after(&[stored], answer);
        Some(self.prepared(&wrapped.operands, answer))
    }

    /// Works `op` out exactly, and wraps the result to `ty`.
    fn wrapped(
        &mut self,
        op: BinaryOp,
        operands: [NodeId; 2],
        ty: TypeId,
        span: Span,
    ) -> Checked<Wrapped> {
        // 128 bits hold any sum or product of narrower operands, but a product may need the sign bit.
        let are_unsigned =
            operands.iter().all(|&it| self.class(it).signedness() == Signedness::Unsigned);
        let signedness = if are_unsigned && op != BinaryOp::Subtract {
            Signedness::Unsigned
        } else {
            Signedness::Signed
        };
        let wide = self.env.types.integer(Width::Int128, signedness);
        let is_huge = |ty| self.env.types.scalar(ty) == Scalar::I128;
        let are_known = operands.iter().all(|&it| self.known_integer(it).is_some());
        let has_huge = is_huge(ty) || operands.iter().any(|&it| is_huge(self.node(it).ty));
        let is_direct =
            operands.iter().all(|&it| self.always_fits(it, ty)) && (has_huge || !are_known);
        if has_huge && !is_direct {
            return self
                .refuse(span, "a check for overflow that mixes `__int128` with other signs is");
        }
        let working = if is_direct { ty } else { wide };
        let operands = operands.map(|it| {
            let converted = self.convert(it, working);
            self.share(converted)
        });
        let value = self.wrapping(op, operands, ty, span)?;
        let has_overflowed = if is_direct {
            let intrinsic = Intrinsic::Overflows(op, self.env.types.class(ty).signedness());
            let values = operands.map(|it| self.use_of(it));
            self.intrinsic(intrinsic, &values, TypeId::INT, span)
        } else {
            let exact = self.wrapping(op, operands, wide, span)?;
            let kept = self.wrapping(op, operands, ty, span)?;
            let kept = self.convert(kept, wide);
            self.comparison(Predicate::NotEqual, exact, kept, span)?
        };
        Some(Wrapped { operands, value, has_overflowed })
    }

    /// `op` in an unsigned type at least as wide as `ty`, converted to `ty`.
    fn wrapping(
        &mut self,
        op: BinaryOp,
        operands: [Shared; 2],
        ty: TypeId,
        span: Span,
    ) -> Checked<NodeId> {
        let size = self.env.types.scalar(ty).size().max(Scalar::I32.size());
        let unsigned = self.env.types.integer_of_size(size, Signedness::Unsigned)?;
        let [left, right] = operands.map(|it| {
            let value = self.use_of(it);
            self.convert(value, unsigned)
        });
        let result = self.arithmetic(op, left, right, span)?;
        Some(self.convert(result, ty))
    }

    /// Whether `ty` holds every value that an integer can have.
    fn always_fits(&self, value: NodeId, ty: TypeId) -> bool {
        let types = &self.env.types;
        let from = self.class(value).signedness();
        let to = types.class(ty).signedness();
        if let Some(known) = self.known_integer(value).filter(|&it| it >= 0) {
            return self.holds_value(ty, known);
        }
        match types.scalar(self.node(value).ty).size().cmp(&types.scalar(ty).size()) {
            std::cmp::Ordering::Less => from == Signedness::Unsigned || to == Signedness::Signed,
            std::cmp::Ordering::Equal => from == to,
            std::cmp::Ordering::Greater => false,
        }
    }
}
