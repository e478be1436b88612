//! The `__atomic` built-ins, and the older `__sync` ones, which are sequentially consistent.

use super::*;
use crate::c::typed::CompareExchange;
use crate::ir::{AtomicOp, BinaryOp, Ordering, Scalar};

#[derive(Clone, Copy)]
pub enum Function {
    Load(Passing),
    Store(Passing),
    Exchange(Passing),
    CompareExchange(Passing),
    Update { op: AtomicOp, gives_old: bool, is_sync: bool },
    TestAndSet,
    Clear,
    Fence { is_for_signals: bool },
    IsLockFree { is_always: bool },
    SyncCompareAndSwap { gives_old: bool },
    SyncLock,
    SyncRelease,
    Synchronize,
}

/// How values other than the atomic object are given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    ByValue,
    ByPointer,
}

impl Function {
    pub fn of(name: &str) -> Option<Function> {
        let operation = |name: &str| match name {
            "add" => Some(AtomicOp::Add),
            "sub" => Some(AtomicOp::Subtract),
            "and" => Some(AtomicOp::And),
            "or" => Some(AtomicOp::Or),
            "xor" => Some(AtomicOp::Xor),
            "nand" => Some(AtomicOp::Nand),
            _ => None,
        };
        let update = |old: Option<&str>, new: Option<&str>, is_sync| {
            Some(Function::Update {
                op: operation(old.or(new)?)?,
                gives_old: old.is_some(),
                is_sync,
            })
        };
        if let Some(name) = name.strip_prefix("__sync_") {
            let name = ["_1", "_2", "_4", "_8", "_16"]
                .iter()
                .find_map(|size| name.strip_suffix(size))
                .unwrap_or(name);
            return match name {
                "bool_compare_and_swap" => Some(Function::SyncCompareAndSwap { gives_old: false }),
                "val_compare_and_swap" => Some(Function::SyncCompareAndSwap { gives_old: true }),
                "lock_test_and_set" => Some(Function::SyncLock),
                "lock_release" => Some(Function::SyncRelease),
                "synchronize" => Some(Function::Synchronize),
                _ => update(name.strip_prefix("fetch_and_"), name.strip_suffix("_and_fetch"), true),
            };
        }
        let name = name.strip_prefix("__atomic_")?;
        let passing = if name.ends_with("_n") { Passing::ByValue } else { Passing::ByPointer };
        match name {
            "load" | "load_n" => Some(Function::Load(passing)),
            "store" | "store_n" => Some(Function::Store(passing)),
            "exchange" | "exchange_n" => Some(Function::Exchange(passing)),
            "compare_exchange" | "compare_exchange_n" => Some(Function::CompareExchange(passing)),
            "test_and_set" => Some(Function::TestAndSet),
            "clear" => Some(Function::Clear),
            "thread_fence" => Some(Function::Fence { is_for_signals: false }),
            "signal_fence" => Some(Function::Fence { is_for_signals: true }),
            "always_lock_free" => Some(Function::IsLockFree { is_always: true }),
            "is_lock_free" => Some(Function::IsLockFree { is_always: false }),
            _ => update(name.strip_prefix("fetch_"), name.strip_suffix("_fetch"), false),
        }
    }
}

/// The object that a built-in works on.
#[derive(Clone, Copy)]
struct Object {
    pointer: NodeId,
    /// Without its qualifiers.
    ty: TypeId,
    span: Span,
}

/// Checks one use. An ordering that is not constant is evaluated first, and taken as the strongest.
struct Atomic<'a, 'b> {
    checker: &'a mut Checker<'b>,
    call: Use<'a>,
    effects: Vec<NodeId>,
}

impl Checker<'_> {
    pub(super) fn atomic_builtin(&mut self, function: Function, call: Use) -> Checked<NodeId> {
        let mut atomic = Atomic { checker: self, call, effects: Vec::new() };
        let result = atomic.check(function)?;
        let effects = atomic.effects;
        Some(self.after(&effects, result))
    }
}

impl Atomic<'_, '_> {
    fn check(&mut self, function: Function) -> Checked<NodeId> {
        let call = self.call;
        let span = call.span;
        match function {
            Function::Load(Passing::ByValue) => {
                let [object, order] = self.checker.exactly(call)?;
                self.load(object, order)
            }
            Function::Load(Passing::ByPointer) => {
                let [object, result, order] = self.checker.exactly(call)?;
                let value = self.load(object, order)?;
                self.deliver(value, result)
            }
            Function::Store(passing) => {
                let [object, value, order] = self.checker.exactly(call)?;
                let object = self.object(object)?;
                let value = self.value(value, object, passing)?;
                let ordering = self.ordering(order)?;
                self.store(object, value, ordering)
            }
            Function::Exchange(Passing::ByValue) => {
                let [object, value, order] = self.checker.exactly(call)?;
                self.exchange([object, value, order], Passing::ByValue)
            }
            Function::Exchange(Passing::ByPointer) => {
                let [object, value, result, order] = self.checker.exactly(call)?;
                let old = self.exchange([object, value, order], Passing::ByPointer)?;
                self.deliver(old, result)
            }
            Function::CompareExchange(passing) => self.compare_exchange(passing),
            Function::Update { op, gives_old, is_sync } => self.arithmetic(op, gives_old, is_sync),
            Function::TestAndSet => {
                let [flag, order] = self.checker.exactly(call)?;
                let flag = self.flag(flag)?;
                let one = self.constant(1, flag);
                let ordering = self.ordering(order)?;
                let old = self.update(AtomicOp::Exchange, flag, one, ordering);
                Some(self.checker.convert(old, self.checker.env.types.bool))
            }
            Function::Clear => {
                let [flag, order] = self.checker.exactly(call)?;
                let flag = self.flag(flag)?;
                let zero = self.constant(0, flag);
                let ordering = self.ordering(order)?;
                self.store(flag, zero, ordering)
            }
            Function::Fence { is_for_signals } => {
                let [order] = self.checker.exactly(call)?;
                self.ordering(order).map(|ordering| self.fence(ordering, is_for_signals))
            }
            Function::Synchronize => Some(self.fence(Ordering::Sequential, false)),
            Function::IsLockFree { is_always } => self.is_lock_free(is_always),
            Function::SyncCompareAndSwap { gives_old } => self.compare_and_swap(gives_old),
            Function::SyncLock => {
                let [object, value] = self.checker.at_least(call)?;
                let object = self.integer_object(object)?;
                let value = self.value(value, object, Passing::ByValue)?;
                Some(self.update(AtomicOp::Exchange, object, value, Ordering::Sequential))
            }
            Function::SyncRelease => {
                let [object] = self.checker.at_least(call)?;
                let object = self.integer_object(object)?;
                let zero = self.constant(0, object);
                self.store(Object { span, ..object }, zero, Ordering::Release)
            }
        }
    }

    fn object(&mut self, argument: ExpressionId) -> Checked<Object> {
        let checker = &mut *self.checker;
        let pointer = checker.value(argument)?;
        checker.require(pointer, Class::is_pointer, "a pointer")?;
        let Class::Pointer(pointee) = checker.class(pointer) else { return None };
        let ty = checker.env.types.unqualified(pointee);
        let span = checker.span_of(argument);
        checker.passable(ty, span, "what this points to")?;
        if let Class::Array(..) = checker.env.types.class(ty) {
            return checker.refuse(span, "an atomic operation on an array is");
        }
        Some(Object { pointer, ty, span: self.call.span })
    }

    fn integer_object(&mut self, argument: ExpressionId) -> Checked<Object> {
        let object = self.object(argument)?;
        match self.checker.env.types.class(object.ty) {
            Class::Integer(..) | Class::Pointer(_) => Some(object),
            _ => self.checker.fail(
                "type-mismatch",
                self.checker.span_of(argument),
                "this must point to an integer or a pointer",
            ),
        }
    }

    /// The first byte of whatever the argument points to.
    fn flag(&mut self, argument: ExpressionId) -> Checked<Object> {
        let pointer = self.checker.any_pointer(argument)?;
        Some(Object { pointer, ty: self.checker.env.types.char, span: self.call.span })
    }

    fn constant(&mut self, value: i128, object: Object) -> NodeId {
        self.checker.add(NodeKind::Integer(value), object.ty, object.span)
    }

    /// The object at `pointer`, taken to have the type `ty`.
    fn viewed_as(&mut self, pointer: NodeId, ty: TypeId) -> NodeId {
        self.checker.add_object(NodeKind::Dereference(pointer), ty, self.call.span)
    }

    /// An argument that points to as many bytes as an object of type `ty` has.
    fn companion(&mut self, argument: ExpressionId, ty: TypeId) -> Checked<NodeId> {
        let other = self.object(argument)?;
        let size = |ty| self.checker.env.types.layout(ty).map(|layout| layout.size);
        if size(other.ty) != size(ty) {
            let message = format!("this must point to {}", self.checker.describe(ty));
            return self.checker.fail("type-mismatch", self.checker.span_of(argument), message);
        }
        Some(other.pointer)
    }

    fn value(
        &mut self,
        argument: ExpressionId,
        object: Object,
        passing: Passing,
    ) -> Checked<NodeId> {
        if passing == Passing::ByPointer {
            let pointer = self.companion(argument, object.ty)?;
            let value = self.viewed_as(pointer, object.ty);
            return self.checker.value_of(value);
        }
        // As in gcc, integers and pointers stand for each other here.
        let value = self.checker.value(argument)?;
        let is_word = |class: Class| class.is_integer() || class.is_pointer();
        match is_word(self.checker.class(value)) && is_word(self.checker.env.types.class(object.ty))
        {
            true => Some(self.checker.convert(value, object.ty)),
            false => self.checker.assignable(value, object.ty, Purpose::Argument),
        }
    }

    /// `*result = value`.
    fn deliver(&mut self, value: NodeId, result: ExpressionId) -> Checked<NodeId> {
        let ty = self.checker.node(value).ty;
        let pointer = self.companion(result, ty)?;
        let target = self.viewed_as(pointer, ty);
        let stored = self.checker.store(target, value, self.call.span);
        Some(self.nothing_from(stored))
    }

    fn nothing_from(&mut self, effect: NodeId) -> NodeId {
        self.checker.add(NodeKind::Convert(effect), TypeId::VOID, self.call.span)
    }

    fn ordering(&mut self, argument: ExpressionId) -> Checked<Ordering> {
        let value = self.checker.argument_as(argument, TypeId::INT)?;
        let known = self.checker.known_integer(value);
        self.effects.extend(known.is_none().then_some(value));
        Some(match known {
            Some(0) => Ordering::Relaxed,
            Some(1 | 2) => Ordering::Acquire,
            Some(3) => Ordering::Release,
            Some(4) => Ordering::AcquireRelease,
            _ => Ordering::Sequential,
        })
    }

    fn accessed(&mut self, object: Object, ordering: Ordering) -> NodeId {
        let is_volatile = matches!(self.checker.class(object.pointer), Class::Pointer(it) if self.checker.env.types.qualifiers(it).has(Qualifiers::VOLATILE));
        let node = self.viewed_as(object.pointer, object.ty);
        self.checker.env.tree.nodes[node].access =
            Access { is_unaligned: false, is_volatile, ordering: Some(ordering) };
        node
    }

    fn load(&mut self, object: ExpressionId, order: ExpressionId) -> Checked<NodeId> {
        let object = self.object(object)?;
        let ordering = for_load(self.ordering(order)?);
        let node = self.accessed(object, ordering);
        self.checker.value_of(node)
    }

    fn store(&mut self, object: Object, value: NodeId, ordering: Ordering) -> Checked<NodeId> {
        let is_fit = matches!(ordering, Ordering::Relaxed | Ordering::Release);
        let target = self.accessed(object, if is_fit { ordering } else { Ordering::Sequential });
        let stored = self.checker.store(target, value, object.span);
        Some(self.nothing_from(stored))
    }

    fn update(
        &mut self,
        op: AtomicOp,
        object: Object,
        value: NodeId,
        ordering: Ordering,
    ) -> NodeId {
        let Object { pointer, ty, span } = object;
        self.checker.add(NodeKind::AtomicUpdate { op, ordering, pointer, value }, ty, span)
    }

    fn exchange(&mut self, arguments: [ExpressionId; 3], passing: Passing) -> Checked<NodeId> {
        let [object, value, order] = arguments;
        let object = self.object(object)?;
        let value = self.value(value, object, passing)?;
        let ordering = self.ordering(order)?;
        Some(self.update(AtomicOp::Exchange, object, value, ordering))
    }

    /// A pointer counts in bytes, whatever it points to.
    fn arithmetic(&mut self, op: AtomicOp, gives_old: bool, is_sync: bool) -> Checked<NodeId> {
        let span = self.call.span;
        let [object, value] = self.checker.at_least(self.call)?;
        let ordering = match is_sync {
            true => Ordering::Sequential,
            false => {
                self.checker.exactly(self.call).and_then(|[_, _, order]| self.ordering(order))?
            }
        };
        let object = self.integer_object(object)?;
        let types = &mut self.checker.env.types;
        let bits = Object {
            ty: types.integer_of_size(types.scalar(object.ty).size(), ir::Signedness::Unsigned)?,
            ..object
        };
        let value = self.value(value, bits, Passing::ByValue)?;
        if gives_old {
            let old = self.update(op, bits, value, ordering);
            return Some(self.checker.convert(old, object.ty));
        }
        let shared = self.checker.share(value);
        self.effects.extend(shared.preparation);
        let [value, again] = [shared; 2].map(|it| self.checker.use_of(it));
        let old = self.update(op, bits, value, ordering);
        let repeated = match op {
            AtomicOp::Add => BinaryOp::Add,
            AtomicOp::Subtract => BinaryOp::Subtract,
            AtomicOp::Or => BinaryOp::Or,
            AtomicOp::Xor => BinaryOp::Xor,
            _ => BinaryOp::And,
        };
        let mut new = self.checker.arithmetic(repeated, old, again, span)?;
        if op == AtomicOp::Nand {
            let ones = self.checker.int(-1, span);
            new = self.checker.arithmetic(BinaryOp::Xor, new, ones, span)?;
        }
        Some(self.checker.convert(new, object.ty))
    }

    fn compare_exchange(&mut self, passing: Passing) -> Checked<NodeId> {
        let [object, expected, desired, is_weak, success, failure] =
            self.checker.exactly(self.call)?;
        let object = self.object(object)?;
        let expected = self.companion(expected, object.ty)?;
        let desired = self.value(desired, object, passing)?;
        let is_weak = self.checker.test(is_weak)?;
        self.effects.push(is_weak);
        let success = self.ordering(success)?;
        let failure = for_load(self.ordering(failure)?);
        Some(self.exchange_if_equal(CompareExchange {
            pointer: object.pointer,
            expected,
            desired,
            success,
            failure,
        }))
    }

    fn exchange_if_equal(&mut self, exchange: CompareExchange) -> NodeId {
        self.checker.add(
            NodeKind::CompareExchange(exchange),
            self.checker.env.types.bool,
            self.call.span,
        )
    }

    fn compare_and_swap(&mut self, gives_old: bool) -> Checked<NodeId> {
        let span = self.call.span;
        let [object, expected, desired] = self.checker.at_least(self.call)?;
        let object = self.integer_object(object)?;
        let first = self.value(expected, object, Passing::ByValue)?;
        let desired = self.value(desired, object, Passing::ByValue)?;
        let seen = self.checker.temporary(object.ty);
        let [target, place, old] = [(); 3].map(|()| self.checker.local_value(seen, span));
        let setting = self.checker.store(target, first, span);
        self.effects.push(setting);
        let expected = self.checker.address_as(place, object.ty);
        let [success, failure] = [Ordering::Sequential; 2];
        let exchange = self.exchange_if_equal(CompareExchange {
            pointer: object.pointer,
            expected,
            desired,
            success,
            failure,
        });
        Some(if gives_old { self.checker.after(&[exchange], old) } else { exchange })
    }

    fn fence(&mut self, ordering: Ordering, is_for_signals: bool) -> NodeId {
        let span = self.call.span;
        if ordering == Ordering::Relaxed {
            let zero = self.checker.int(0, span);
            return self.nothing_from(zero);
        }
        self.checker.intrinsic(
            Intrinsic::Fence { ordering, is_for_signals },
            &[],
            TypeId::VOID,
            span,
        )
    }

    /// What no instruction can do is up to the library, which is asked at run time.
    fn is_lock_free(&mut self, is_always: bool) -> Checked<NodeId> {
        let checker = &mut *self.checker;
        let span = self.call.span;
        let [size, object] = checker.exactly(self.call)?;
        let size = checker.argument_as(size, checker.env.types.size)?;
        let object = checker.any_pointer(object)?;
        let known = checker.known_integer(size);
        let has_instruction =
            known.and_then(|it| Scalar::integer(it as u64)).is_some_and(|it| it != Scalar::I128);
        let bool = checker.env.types.bool;
        if has_instruction || is_always {
            return Some(checker.add(NodeKind::Integer(has_instruction.into()), bool, span));
        }
        let parameters = vec![checker.env.types.size, checker.env.types.void_pointer];
        let signature =
            ir::Signature { parameters, result: bool, variadic: false, is_prototyped: true };
        let function = checker.env.output.library_function("__atomic_is_lock_free", signature);
        let callee = checker.add(
            NodeKind::Address(ir::Symbol::Function(function), 0),
            checker.env.types.void_pointer,
            span,
        );
        let arguments = checker.env.tree.argument_lists.push(vec![size, object]);
        Some(checker.add(NodeKind::Call { callee, arguments, named: None }, bool, span))
    }
}

/// A load cannot release, so one that is asked to is made as strong as it can be.
fn for_load(ordering: Ordering) -> Ordering {
    match ordering {
        Ordering::Relaxed | Ordering::Acquire => ordering,
        _ => Ordering::Sequential,
    }
}
