//! Makes a call: passes the arguments, and takes the result.

use super::convention::{Seat, Seats};
use super::frame::STACK_ALIGN;
use super::memory::significant_size;
use super::pieces::Piece;
use super::{Generator, Value};
use crate::direct::x64::*;
use crate::ir::abi::{Convention, Part, Passing};
use crate::ir::*;

/// Holds the address of a callee that has no name. No argument goes there.
const CALLEE: Gpr = R11;

/// The arguments of one call, each with its place.
struct Arguments {
    seats: Seats,
    pieces: Vec<(Piece, Seat)>,
    copies: Vec<StackCopy>,
}

/// An aggregate that is passed on the stack.
struct StackCopy {
    address: Operand,
    size: u64,
    offset: i32,
}

impl Arguments {
    fn with_capacity(count: usize) -> Self {
        Self {
            seats: Seats::for_arguments(),
            pieces: Vec::with_capacity(count),
            copies: Vec::new(),
        }
    }

    fn add(&mut self, piece: Piece) {
        self.pieces.push((piece, self.seats.scalar(piece.scalar)));
    }
}

impl Generator<'_> {
    pub(super) fn layout(&self, ty: TypeId) -> Layout {
        self.job.module.types.layout(ty).expect("the validator requires a complete type")
    }

    pub(super) fn call(&mut self, call: &Call, result: Option<Temp>) {
        let types = call.arguments.iter().map(|argument| argument.ty);
        let module = self.job.module;
        let convention = Convention::of_call(
            Architecture::X86_64,
            &module.types,
            call.result,
            types,
            call.named,
        );
        self.spill_all();
        let mut arguments = Arguments::with_capacity(call.arguments.len() + 2);
        if convention.result == Passing::Reference {
            let address = match call.result_address {
                Some(address) => self.value(address),
                None => self.room_for(self.layout(call.result)),
            };
            arguments.add(Piece::new(address, Scalar::Pointer));
        }
        for (argument, passing) in call.arguments.iter().zip(&convention.arguments) {
            self.add_argument(&mut arguments, *argument, passing);
        }
        let target = match call.callee {
            Operand::Function(id) => Some(Destination::Symbol(Symbol::Function(id))),
            pointer => {
                let address = Piece::new(self.value(pointer), Scalar::Pointer);
                arguments.pieces.push((address, Seat::Integer(CALLEE)));
                None
            }
        };
        self.invoke(target, arguments, call.named.is_some());
        match &convention.result {
            &Passing::Scalar(scalar, _) => self.receive_scalar(scalar, result),
            Passing::Parts(parts) => self.receive_parts(parts, call.result_address),
            _ => {}
        }
    }

    /// Calls a function of a runtime, and leaves its result where that arrives.
    pub(super) fn call_library(&mut self, name: &'static str, pieces: &[Piece]) {
        self.spill_all();
        let mut arguments = Arguments::with_capacity(pieces.len());
        pieces.iter().for_each(|&piece| arguments.add(piece));
        self.invoke(Some(Destination::Library(name)), arguments, true);
    }

    pub(super) fn call_on_operands(
        &mut self,
        name: &'static str,
        operands: &[Operand],
        result: Option<Temp>,
    ) {
        let pieces = self.pieces(operands);
        self.call_library(name, &pieces);
        if let Some(result) = result {
            self.receive_scalar(self.body.temps[result], Some(result));
        }
    }

    /// `operands` as the arguments of a call that comes next.
    pub(super) fn pieces(&mut self, operands: &[Operand]) -> Vec<Piece> {
        self.spill_all();
        operands.iter().map(|&it| Piece::new(self.any_value(it), self.scalar(it))).collect()
    }

    /// The address of new memory for a result that nobody wants.
    fn room_for(&mut self, layout: Layout) -> Value {
        let latest = self.frame.add_unaligned(layout);
        let pointer = self.scratch_slot(Scalar::Pointer);
        self.asm.address_of(RAX, Memory::frame(latest));
        self.align_down(RAX, layout.align);
        self.asm.store(Size::Quad, Memory::frame(pointer), RAX);
        Value::Stored(pointer)
    }

    fn add_argument(&mut self, arguments: &mut Arguments, argument: Argument, passing: &Passing) {
        match *passing {
            Passing::Ignored => {}
            Passing::Scalar(scalar, extension) => {
                arguments.add(Piece { value: self.any_value(argument.value), scalar, extension });
            }
            Passing::Parts(ref parts) => {
                parts.iter().for_each(|&part| arguments.add(self.part(argument.value, part)));
            }
            Passing::Copied { align } => {
                let size = self.layout(argument.ty).size;
                let offset = arguments.seats.on_stack(Layout { size, align });
                arguments.copies.push(StackCopy { address: argument.value, size, offset });
            }
            Passing::Padding | Passing::Run { .. } | Passing::Reference => {
                unreachable!("x86-64 passes no argument so")
            }
        }
    }

    /// Part of the aggregate at `address`, in a slot from which a whole register can be read.
    pub(super) fn part(&mut self, address: Operand, part: Part) -> Piece {
        let from = self.pointee(address, RCX).plus(part.offset as i32);
        let slot =
            from.in_frame().filter(|_| part.size == part.scalar.size()).unwrap_or_else(|| {
                let slot = self.scratch_slot(part.scalar);
                self.copy(Memory::frame(slot), from, part.size);
                slot
            });
        Piece::new(Value::Stored(slot), part.scalar)
    }

    /// With no `target`, the callee's address is among the pieces.
    fn invoke(&mut self, target: Option<Destination>, arguments: Arguments, is_variadic: bool) {
        let Arguments { seats, mut pieces, copies } = arguments;
        let stack_size = seats.stack.size.next_multiple_of(STACK_ALIGN) as i32;
        let saved_stack = (seats.stack.align > STACK_ALIGN).then(|| {
            let slot = Memory::frame(self.scratch_slot(Scalar::Pointer));
            self.asm.store(Size::Quad, slot, RSP);
            slot
        });
        if stack_size != 0 {
            self.asm.adjust(Arithmetic::Subtract, Size::Quad, RSP, stack_size);
        }
        if saved_stack.is_some() {
            self.asm.copy(RAX, RSP);
            self.align_down(RAX, seats.stack.align);
            self.asm.copy(RSP, RAX);
        }
        for StackCopy { address, size, offset } in copies {
            let from = self.pointee(address, RCX);
            self.copy(Memory::at(RSP, offset), from, size);
        }
        self.seat_all(&mut pieces);
        if is_variadic {
            self.asm.constant(RAX, seats.floats_taken.into());
        }
        if let Some(step) = self.call_step.take() {
            self.begin(&step);
        }
        match target {
            Some(target) => self.asm.call(target),
            None => self.asm.call_through(CALLEE.into()),
        }
        self.forget_registers();
        match saved_stack {
            Some(slot) => self.asm.load(Size::Quad, RSP, slot),
            None if stack_size != 0 => {
                self.asm.adjust(Arithmetic::Add, Size::Quad, RSP, stack_size);
            }
            None => {}
        }
    }

    /// Takes a scalar from where a function leaves it.
    pub(super) fn receive_scalar(&mut self, scalar: Scalar, result: Option<Temp>) {
        let seat = Seats::for_result().scalar(scalar);
        match (seat, result.filter(|&temp| self.values.lives_on(temp))) {
            (Seat::X87, None) => self.asm.x87_stack(X87Stack::DROP),
            (_, None) => {}
            (Seat::Integer(register), result) => self.define_copy(result, register),
            (Seat::Float(from), Some(result)) if scalar.size() <= 8 => {
                let register = self.free_float();
                self.asm.copy_float(register, from);
                self.define(result, Value::Float(register));
            }
            (_, Some(result)) => {
                let slot = self.define_stored(result);
                self.unseat(seat, scalar, slot);
            }
        }
    }

    fn receive_parts(&mut self, parts: &[Part], address: Option<Operand>) {
        let mut seats = Seats::for_result();
        let slots = parts.iter().map(|part| {
            let slot = self.scratch_slot(part.scalar);
            self.unseat(seats.scalar(part.scalar), part.scalar, slot);
            slot
        });
        let slots: Vec<_> = slots.collect();
        let Some(whole) = address.map(|address| self.pointee(address, RDX)) else { return };
        for (part, slot) in parts.iter().zip(slots) {
            let size = part.size.min(significant_size(part.scalar));
            self.copy(whole.plus(part.offset as i32), Memory::frame(slot), size);
        }
    }
}
