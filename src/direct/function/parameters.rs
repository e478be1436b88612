//! The callee's side of a call: receives the arguments, and returns the result.

use super::convention::{Seat, Seats};
use super::frame::STACK_ALIGN;
use super::pieces::Piece;
use super::variadic::Unnamed;
use super::{Generator, Home, Value};
use crate::direct::x64::*;
use crate::ir::abi::{Convention, Passing};
use crate::ir::*;
use crate::support::Id;

/// The saved `rbp` and the return address lie between the frame and the arguments on the stack.
pub const STACK_ARGUMENTS: i32 = 16;

/// What the prologue has learnt, and later code needs.
#[derive(Default)]
pub struct Arrival {
    result: Option<Passing>,
    /// The slot that points at the caller's memory for the result.
    result_address: i32,
    pub unnamed: Option<Unnamed>,
}

impl Generator<'_> {
    /// Puts every argument in the frame, and gives the first temps their values.
    pub(super) fn receive_arguments(&mut self) {
        let signature = &self.function.signature;
        let convention =
            Convention::of_function(Architecture::X86_64, &self.job.module.types, signature);
        let mut seats = Seats::for_arguments();
        if convention.result == Passing::Reference {
            self.arrival.result_address = self.frame.add(Scalar::Pointer.layout());
            self.unseat(
                seats.scalar(Scalar::Pointer),
                Scalar::Pointer,
                self.arrival.result_address,
            );
        }
        let variables = self.parameter_variables();
        for (index, passing) in convention.arguments.iter().enumerate() {
            let ty = signature.parameters[index];
            let value = self.receive(&mut seats, passing, ty, variables[index]);
            self.define(Temp::new(index), value);
        }
        self.arrival.unnamed = signature.variadic.then(|| self.save_unnamed(&seats));
        self.arrival.result = Some(convention.result);
    }

    /// For each parameter whose only use is to be stored in a variable first thing, that slot.
    fn parameter_variables(&self) -> Vec<Option<i32>> {
        let mut slots = vec![None; self.function.signature.parameters.len()];
        for (position, operation) in (1..).zip(&self.body.blocks[BlockId::ENTRY].operations) {
            let Op::Store(Place::Local(local), Operand::Temp(temp)) = operation.op else { break };
            if let Home::At(offset) = self.frame.homes[local]
                && local.index() == temp.index()
                && self.values.last_use(temp) == position
            {
                slots[temp.index()] = Some(offset);
            }
        }
        slots
    }

    fn receive(
        &mut self,
        seats: &mut Seats,
        passing: &Passing,
        ty: TypeId,
        variable: Option<i32>,
    ) -> Value {
        let in_frame = |offset| Value::Address(Memory::frame(offset));
        match *passing {
            Passing::Scalar(scalar, _) => match seats.scalar(scalar) {
                Seat::Stack(offset) => Value::Stored(STACK_ARGUMENTS + offset),
                seat => {
                    let slot = variable.unwrap_or_else(|| self.frame.add(scalar.layout()));
                    self.unseat(seat, scalar, slot);
                    Value::Stored(slot)
                }
            },
            Passing::Copied { align } => {
                in_frame(STACK_ARGUMENTS + seats.on_stack(Layout { align, ..self.layout(ty) }))
            }
            Passing::Parts(ref parts) => {
                // Whole registers are stored, which may reach past the aggregate.
                let whole = self.frame.add(Scalar::I128.layout());
                for part in parts {
                    self.unseat(seats.scalar(part.scalar), part.scalar, whole + part.offset as i32);
                }
                in_frame(whole)
            }
            _ => in_frame(self.frame.add(Layout { align: STACK_ALIGN, ..self.layout(ty) })),
        }
    }

    pub(super) fn leave(&mut self, result: Option<Operand>) {
        self.check_canary();
        let passing = self.arrival.result.clone().expect("the prologue has set it");
        let pieces = match (result, passing) {
            (Some(value), Passing::Scalar(scalar, extension)) => {
                vec![Piece { value: self.any_value(value), scalar, extension }]
            }
            (Some(address), Passing::Parts(parts)) => {
                parts.iter().map(|&part| self.part(address, part)).collect()
            }
            (Some(address), Passing::Reference) => {
                let pointer = Value::Stored(self.arrival.result_address);
                let from = self.pointee(address, RCX);
                self.move_value(RDX, pointer, Size::Quad);
                let size = self.layout(self.function.signature.result).size;
                self.copy(Memory::at(RDX, 0), from, size);
                vec![Piece::new(pointer, Scalar::Pointer)]
            }
            _ => Vec::new(),
        };
        let mut seats = Seats::for_result();
        let seated = pieces.into_iter().map(|piece| (piece, seats.scalar(piece.scalar)));
        self.seat_all(&mut seated.collect::<Vec<_>>());
        self.epilogue();
    }
}
