//! Atomic objects of any type. The IR's atomic operations take integers, so other values go by
//! their bytes, and those of a size that no integer has go through libatomic.

use super::expression::Typed;
use super::place::Object;
use super::*;
use crate::c::typed::{CompareExchange, Update};
use crate::ir::{AtomicOp, Intrinsic, Ordering};

/// The orderings of a compare-and-exchange.
#[derive(Clone, Copy)]
struct Orderings {
    success: Ordering,
    failure: Ordering,
}

impl Lowerer<'_> {
    /// The integer that has the size of `ty`.
    fn word_for(&self, ty: TypeId) -> Option<Scalar> {
        Scalar::integer(self.layout(ty).size)
    }

    fn is_word(&self, ty: TypeId) -> bool {
        matches!(self.types.class(ty), Class::Integer(..) | Class::Pointer(_))
    }

    /// A slot that holds a copy of the value.
    fn spill(&mut self, value: Typed, span: Span) -> Operand {
        let slot = self.scratch(value.ty, span);
        self.write(Object::at(slot, value.ty, span), value.value, span);
        slot
    }

    fn bytes_of(&mut self, value: Typed, word: Scalar, span: Span) -> Operand {
        if self.is_word(value.ty) {
            return self.resize(value.value, word, Signedness::Unsigned, span);
        }
        let slot = self.spill(value, span);
        self.emit(span, word, Op::Load(unaligned(slot)))
    }

    fn value_with_bytes(&mut self, bytes: Operand, ty: TypeId, span: Span) -> Operand {
        if self.is_word(ty) {
            return self.resize(bytes, self.types.scalar(ty), Signedness::Unsigned, span);
        }
        let slot = self.scratch(ty, span);
        self.effect(span, Op::Store(unaligned(slot), bytes));
        self.read(Object::at(slot, ty, span))
    }

    /// Calls one of libatomic's routines that take the size, some pointers and some orderings.
    fn call_libatomic(
        &mut self,
        symbol: &str,
        object: Object,
        others: &[Operand],
        orderings: &[Ordering],
    ) -> Operand {
        let size = Operand::Integer(Scalar::I64, self.layout(object.ty).size as i64);
        let mut arguments = vec![Typed { value: size, ty: self.types.size }];
        let pointers = [self.address(object)].into_iter().chain(others.iter().copied());
        arguments.extend(pointers.map(|value| Typed { value, ty: self.types.void_pointer }));
        arguments.extend(
            orderings
                .iter()
                .map(|&it| Typed { value: Operand::int(number_of(it)), ty: TypeId::INT }),
        );
        let result = if orderings.len() == 2 { self.types.bool } else { TypeId::VOID };
        self.library_call(symbol, &arguments, result, object.span)
    }

    fn atomic_place(&mut self, object: Object) -> Place {
        Place::Memory(self.address(object), Access { is_unaligned: false, ..object.access })
    }

    pub(super) fn atomic_load(&mut self, object: Object, ordering: Ordering) -> Operand {
        let span = object.span;
        let ty = self.types.unqualified(object.ty);
        let Some(word) = self.word_for(ty) else {
            let result = self.scratch(ty, span);
            self.call_libatomic("__atomic_load", object, &[result], &[ordering]);
            return result;
        };
        let place = self.atomic_place(object);
        let bytes = self.emit(span, word, Op::Load(place));
        self.value_with_bytes(bytes, ty, span)
    }

    pub(super) fn atomic_store(&mut self, object: Object, ordering: Ordering, value: Operand) {
        let Some(word) = self.word_for(object.ty) else {
            self.call_libatomic("__atomic_store", object, &[value], &[ordering]);
            return;
        };
        let bytes = self.bytes_of(
            Typed { value, ty: self.types.unqualified(object.ty) },
            word,
            object.span,
        );
        let place = self.atomic_place(object);
        self.effect(object.span, Op::Store(place, bytes));
    }

    /// Gives the old value. Only an exchange takes other than integers.
    pub(super) fn atomic_update(
        &mut self,
        op: AtomicOp,
        ordering: Ordering,
        pointer: Operand,
        value: Typed,
        span: Span,
    ) -> Operand {
        let Some(word) = self.word_for(value.ty) else {
            let old = self.scratch(value.ty, span);
            let object = Object::at(pointer, value.ty, span);
            self.call_libatomic("__atomic_exchange", object, &[value.value, old], &[ordering]);
            return old;
        };
        let bytes = self.bytes_of(value, word, span);
        let update = Op::Intrinsic(Intrinsic::AtomicUpdate(op, ordering), [pointer, bytes].into());
        let old = self.emit(span, word, update);
        self.value_with_bytes(old, value.ty, span)
    }

    /// Gives a `Bool`.
    pub(super) fn compare_exchange(&mut self, exchange: CompareExchange, span: Span) -> Operand {
        let CompareExchange { pointer, expected, desired, success, failure } = exchange;
        let pointer = self.value(pointer);
        let expected = self.value(expected);
        let desired = self.typed(desired);
        self.exchange_if_equal(
            Object::at(pointer, desired.ty, span),
            expected,
            desired,
            Orderings { success, failure },
        )
    }

    fn exchange_if_equal(
        &mut self,
        object: Object,
        expected: Operand,
        desired: Typed,
        orderings: Orderings,
    ) -> Operand {
        let Orderings { success, failure } = orderings;
        let span = object.span;
        let Some(word) = self.word_for(desired.ty) else {
            let others = [expected, desired.value];
            let value = self.call_libatomic(
                "__atomic_compare_exchange",
                object,
                &others,
                &[success, failure],
            );
            return self.compare_with_zero(
                Predicate::NotEqual,
                Typed { value, ty: self.types.bool },
                span,
            );
        };
        let wanted = self.emit(span, word, Op::Load(unaligned(expected)));
        let operands = [self.address(object), wanted, self.bytes_of(desired, word, span)];
        let exchange = Intrinsic::CompareExchange { success, failure };
        let found = self.emit(span, word, Op::Intrinsic(exchange, operands.into()));
        let condition = self.emit(
            span,
            Scalar::Bool,
            Op::Compare(Predicate::Equal, Signedness::Unsigned, found, wanted),
        );
        // After a success another thread may own `*expected`, so it must not be written.
        let [failed, end] = [(); 2].map(|()| self.builder.new_block());
        self.terminate(span, Terminator::Branch { condition, then: end, otherwise: failed });
        self.start(failed);
        self.effect(span, Op::Store(unaligned(expected), found));
        self.start(end);
        condition
    }

    /// `target op= operand`, `++` or `--` on an `_Atomic` object.
    pub(super) fn update_atomically(
        &mut self,
        update: Update,
        object: Object,
        operand: Typed,
        span: Span,
    ) -> Operand {
        let ty = self.types.unqualified(object.ty);
        let are_integers =
            self.types.class(ty).is_integer() && self.types.class(operand.ty).is_integer();
        let op = match update.op {
            _ if !are_integers || self.types.class(ty) == Class::BOOL => None,
            BinaryOp::Add => Some(AtomicOp::Add),
            BinaryOp::Subtract => Some(AtomicOp::Subtract),
            BinaryOp::And => Some(AtomicOp::And),
            BinaryOp::Or => Some(AtomicOp::Or),
            BinaryOp::Xor => Some(AtomicOp::Xor),
            _ => None,
        };
        let Some(op) = op else {
            return self.update_by_retrying(update, Object { ty, span, ..object }, operand);
        };
        let value = self.convert(operand, ty, span);
        let pointer = self.address(object);
        let old = self.atomic_update(op, Ordering::Sequential, pointer, Typed { value, ty }, span);
        if update.gives_old {
            return old;
        }
        self.emit(
            span,
            self.types.scalar(ty),
            Op::Binary(update.op, Signedness::Unsigned, old, value),
        )
    }

    /// Works out the new value, and starts again if the object has changed meanwhile.
    fn update_by_retrying(&mut self, update: Update, object: Object, operand: Typed) -> Operand {
        let Object { ty, span, .. } = object;
        let first = self.read(object);
        let expected = self.spill(Typed { value: first, ty }, span);
        let [attempt, done] = [(); 2].map(|()| self.builder.new_block());
        self.start(attempt);
        let old = self.read(Object::at(expected, ty, span));
        let new = self.updated(update, Typed { value: old, ty }, operand, span);
        let orderings = Orderings { success: Ordering::Sequential, failure: Ordering::Sequential };
        let condition =
            self.exchange_if_equal(object, expected, Typed { value: new, ty }, orderings);
        self.terminate(span, Terminator::Branch { condition, then: done, otherwise: attempt });
        self.start(done);
        if update.gives_old { old } else { new }
    }
}

fn unaligned(address: Operand) -> Place {
    Place::Memory(address, Access { is_unaligned: true, ..Access::PLAIN })
}

/// The value of its `__ATOMIC_` macro.
fn number_of(ordering: Ordering) -> i32 {
    match ordering {
        Ordering::Relaxed => 0,
        Ordering::Acquire => 2,
        Ordering::Release => 3,
        Ordering::AcquireRelease => 4,
        Ordering::Sequential => 5,
    }
}
