//! Addresses, loads, stores and copies.

use super::{Generator, Home, Value};
use crate::backend::locations::transfers::Transfer;
use crate::direct::x64::*;
use crate::ir::*;

/// An offset is folded into an address only up to this size, which leaves room to add a little more.
const LARGEST_OFFSET: i64 = 1 << 24;

/// In bytes. A longer copy or fill is a loop. None calls the C library, where a fault or a
/// watchpoint would have a frame that the source does not.
const LONGEST_UNROLLED: u64 = 128;

/// What one SSE register moves.
const CHUNK: u64 = 16;

/// The bytes of a scalar that hold its value.
pub fn significant_size(scalar: Scalar) -> u64 {
    if scalar == Scalar::F80 { 10 } else { scalar.size() }
}

impl Generator<'_> {
    fn local(&mut self, local: LocalId, scratch: Gpr) -> Memory {
        match self.frame.homes[local] {
            Home::At(offset) => Memory::frame(offset),
            Home::Behind(pointer) => {
                self.asm.load(Size::Quad, scratch, Memory::frame(pointer));
                Memory::at(scratch, 0)
            }
        }
    }

    pub(super) fn address_of_local(&mut self, local: LocalId, result: Temp) {
        let value = match self.frame.homes[local] {
            Home::At(offset) => Value::Address(Memory::frame(offset)),
            Home::Behind(pointer) => Value::Stored(pointer),
        };
        self.define(result, value);
    }

    pub(super) fn thread_address(&mut self, global: GlobalId, result: Temp) {
        let symbol = Symbol::Global(global);
        if self.job.relocation() == Relocation::Library {
            self.spill_all();
            self.asm.find_thread_local(symbol);
            self.forget_registers();
        } else {
            self.asm.load(Size::Quad, RCX, Memory::symbol(symbol, Route::ThreadOffset));
            let thread = self.asm.load_thread_word(0);
            self.asm.calculate(Arithmetic::Add, Size::Quad, thread, RCX);
        }
        self.define_copy(Some(result), RAX);
    }

    pub(super) fn offset(&mut self, base: Operand, index: Operand, stride: u64, result: Temp) {
        let Value::Constant(index) = self.value(index) else {
            return self.index(base, index, stride, result);
        };
        let bytes = index.wrapping_mul(stride as i64);
        let added = |offset: i32| {
            let sum = bytes.checked_add(offset.into())?;
            (-LARGEST_OFFSET..LARGEST_OFFSET).contains(&sum).then_some(sum as i32)
        };
        if let Value::Address(memory) = self.value(base)
            && let Some(offset) = added(memory.offset)
        {
            return self.define(result, Value::Address(Memory { offset, ..memory }));
        }
        if let Some(Value::Integer(register, pending)) = self.dying(base)
            && let Some(offset) = added(pending)
        {
            return self.define(result, Value::Integer(register, offset));
        }
        let register = self.take(base);
        if added(0).is_none() {
            self.asm.constant(RAX, bytes);
            self.asm.calculate(Arithmetic::Add, Size::Quad, register, RAX);
        }
        self.define(result, Value::Integer(register, added(0).unwrap_or(0)));
    }

    fn index(&mut self, base: Operand, index: Operand, stride: u64, result: Temp) {
        let to = self.successor(index);
        let mut index = self.register(index, RAX);
        let mut shift = stride.trailing_zeros() as u8;
        if !matches!(stride, 1 | 2 | 4 | 8) {
            match i32::try_from(stride) {
                Ok(stride) => self.asm.multiply_by_constant(Size::Quad, RAX, index, stride),
                Err(_) => {
                    self.asm.copy(RAX, index);
                    self.asm.constant(RCX, stride as i64);
                    self.asm.multiply(Size::Quad, RAX, RCX);
                }
            }
            index = RAX;
            shift = 0;
        }
        let memory = match self.pointee(base, RCX) {
            Memory { base: Base::Register(base), offset } => {
                Memory::indexed(base, index, shift).plus(offset)
            }
            symbol => {
                self.asm.address_of(RCX, symbol);
                Memory::indexed(RCX, index, shift)
            }
        };
        self.asm.address_of(to, memory);
        self.define(result, Value::Integer(to, 0));
    }

    pub(super) fn load(&mut self, place: Place, result: Temp) {
        let scalar = self.body.temps[result];
        let (from, may_wait) = match place {
            Place::Local(local) => (self.local(local, RCX), true),
            Place::Memory(pointer, Access { ordering: Some(_), .. }) if scalar == Scalar::I128 => {
                return self.wide_atomic("__atomic_load_16", &[pointer], Some(result));
            }
            Place::Memory(pointer, access) => {
                (self.pointee(pointer, RCX), !access.is_volatile && access.ordering.is_none())
            }
        };
        match from.in_frame().filter(|_| may_wait && scalar.size() <= 8) {
            Some(offset) => self.define(result, Value::Borrowed(offset)),
            None => self.load_into_register(from, result),
        }
    }

    /// A scalar of 16 bytes goes into a slot instead, by way of `rax` and `xmm0`.
    pub(super) fn load_into_register(&mut self, from: Memory, result: Temp) {
        let scalar = self.body.temps[result];
        if scalar.size() > 8 {
            let slot = self.define_stored(result);
            self.copy(Memory::frame(slot), from, significant_size(scalar));
        } else if scalar.is_float() {
            let register = self.free_float();
            self.asm.load_float(scalar, register, from);
            self.define(result, Value::Float(register));
        } else {
            let register = self.free_integer();
            self.asm.load(Size::of(scalar), register, from);
            self.define(result, Value::Integer(register, 0));
        }
    }

    pub(super) fn store(&mut self, place: Place, operand: Operand) {
        let scalar = self.scalar(operand);
        let value = self.any_value(operand);
        let to = match place {
            Place::Local(local) => self.local(local, RDX),
            Place::Memory(pointer, Access { ordering: Some(_), .. }) if scalar == Scalar::I128 => {
                return self.wide_atomic("__atomic_store_16", &[pointer, operand], None);
            }
            // Only an exchange keeps later loads from passing the store.
            Place::Memory(pointer, Access { ordering: Some(Ordering::Sequential), .. }) => {
                return self.atomic_update(AtomicOp::Exchange, pointer, operand, None);
            }
            Place::Memory(pointer, _) => self.pointee(pointer, RDX),
        };
        // A parameter has been received straight into its variable.
        if to.in_frame().map(Value::Stored) != Some(value) {
            self.store_value(to, value, scalar);
        }
    }

    /// It may use `rax` and `xmm0`.
    pub(super) fn store_value(&mut self, to: Memory, value: Value, scalar: Scalar) {
        let size = Size::of(scalar);
        match value {
            Value::Stored(from) if scalar.size() > 8 => {
                self.copy(to, Memory::frame(from), significant_size(scalar));
            }
            Value::Float(register) => self.asm.store_float(scalar, to, register),
            Value::Constant(number) if size < Size::Quad || i32::try_from(number).is_ok() => {
                self.asm.store_constant(size, to, number as i32);
            }
            _ => {
                let register = self.register_of(value, size, RAX);
                self.asm.store(size, to, register);
            }
        }
    }

    pub(super) fn transfer(&mut self, transfer: Transfer, result: Option<Temp>) {
        match transfer.from {
            Some(from) => self.copy_between(transfer.to, from, transfer.size),
            None => self.zero(transfer.to, transfer.size),
        }
        if let Some(result) = result.filter(|&result| self.values.lives_on(result)) {
            self.alias(transfer.to, result);
        }
    }

    pub(super) fn copy_between(&mut self, to: Operand, from: Operand, size: u64) {
        let to = self.pointee(to, RDX);
        let from = self.pointee(from, RCX);
        self.copy(to, from, size);
    }

    /// It uses `rax` and `xmm0`, and for a long copy `rdx` and `rcx`, in that order, for the addresses.
    pub(super) fn copy(&mut self, to: Memory, from: Memory, size: u64) {
        self.fill(to, Some(from), size);
    }

    pub(super) fn zero(&mut self, to: Operand, size: u64) {
        let to = self.pointee(to, RDX);
        if size >= CHUNK {
            self.asm.clear_float(XMM0);
        }
        self.fill(to, None, size);
    }

    /// With no source it writes zeros, which `xmm0` must hold.
    fn fill(&mut self, mut to: Memory, mut from: Option<Memory>, mut size: u64) {
        if size > LONGEST_UNROLLED {
            self.asm.address_of(RDX, to);
            to = Memory::at(RDX, 0);
            from = from.map(|from| {
                self.asm.address_of(RCX, from);
                Memory::at(RCX, 0)
            });
            self.asm.constant(RAX, (size / CHUNK) as i64);
            let again = self.asm.here();
            self.move_piece(to, from, CHUNK);
            for pointer in [RDX].into_iter().chain(from.map(|_| RCX)) {
                self.asm.adjust(Arithmetic::Add, Size::Quad, pointer, CHUNK as i32);
            }
            self.asm.adjust(Arithmetic::Subtract, Size::Quad, RAX, 1);
            self.asm.jump_if(Condition::NOT_EQUAL, again);
            size %= CHUNK;
        }
        let mut done = 0;
        while size > 0 {
            let piece = if size >= CHUNK { CHUNK } else { Size::within(size).bytes().into() };
            self.move_piece(to.plus(done), from.map(|from| from.plus(done)), piece);
            done += piece as i32;
            size -= piece;
        }
    }

    fn move_piece(&mut self, to: Memory, from: Option<Memory>, bytes: u64) {
        let size = Size::within(bytes);
        match from {
            _ if bytes == CHUNK => {
                from.into_iter().for_each(|from| self.asm.load_float(Scalar::F128, XMM0, from));
                self.asm.store_float(Scalar::F128, to, XMM0);
            }
            Some(from) => {
                self.asm.load(size, RAX, from);
                self.asm.store(size, to, RAX);
            }
            None => self.asm.store_constant(size, to, 0),
        }
    }
}
