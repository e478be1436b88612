//! Moves scalars to the seats in which they are passed, and back.

use super::convention::Seat;
use super::wide::{high, low};
use super::{Generator, Value};
use crate::direct::x64::*;
use crate::ir::{Scalar, Signedness};

/// A scalar on its way to a register or to the stack.
#[derive(Clone, Copy)]
pub struct Piece {
    pub value: Value,
    pub scalar: Scalar,
    /// How it must fill its register.
    pub extension: Option<Signedness>,
}

impl Piece {
    pub fn new(value: Value, scalar: Scalar) -> Self {
        Self { value, scalar, extension: None }
    }
}

impl Generator<'_> {
    /// Puts each piece in its seat, in an order in which none destroys another.
    pub(super) fn seat_all(&mut self, pieces: &mut [(Piece, Seat)]) {
        for &(piece, seat) in pieces.iter() {
            if let Seat::Stack(offset) = seat {
                self.push_piece(piece, Memory::at(RSP, offset));
            }
        }
        // The x87's stack is popped from the top, so the last is pushed first.
        for &(piece, seat) in pieces.iter().rev() {
            match (seat, piece.value) {
                (Seat::Float(to), value) => self.move_float(to, value, piece.scalar),
                (Seat::X87, Value::Stored(slot)) => {
                    self.asm.x87(X87Memory::push(Scalar::F80), slot)
                }
                _ => {}
            }
        }
        self.shuffle_registers(pieces);
        for &(piece, seat) in pieces.iter() {
            match (seat, piece.value, piece.extension) {
                (Seat::Integer(to), value, Some(signedness)) => {
                    self.extend_value(to, value, Size::of(piece.scalar), signedness);
                }
                (Seat::Integer(to), value, None) => {
                    self.move_value(to, value, Size::of(piece.scalar));
                }
                (Seat::Pair([first, second]), Value::Stored(slot), _) => {
                    self.asm.load(Size::Quad, first, low(slot));
                    self.asm.load(Size::Quad, second, high(slot));
                }
                _ => {}
            }
        }
    }

    fn push_piece(&mut self, piece: Piece, to: Memory) {
        let Some(signedness) = piece.extension else {
            return self.store_value(to, piece.value, piece.scalar);
        };
        self.extend_value(RAX, piece.value, Size::of(piece.scalar), signedness);
        self.asm.store(Size::Quad, to, RAX);
    }

    /// Moves the pieces that are in registers to their own. Some of those hold other pieces.
    fn shuffle_registers(&mut self, pieces: &mut [(Piece, Seat)]) {
        let unmoved = |&(piece, seat): &(Piece, Seat)| match (piece.value, seat) {
            (Value::Integer(from, offset), Seat::Integer(to)) if from != to || offset != 0 => {
                Some((from, to))
            }
            _ => None,
        };
        while let Some((first_source, _)) = pieces.iter().find_map(unmoved) {
            let can_move = |index: usize| {
                let (_, to) = unmoved(&pieces[index])?;
                let mut others = pieces.iter().enumerate().filter(|&(other, _)| other != index);
                let reads_it = |it| unmoved(it).is_some_and(|(from, _)| from == to);
                (!others.any(|(_, it)| reads_it(it))).then_some((index, to))
            };
            if let Some((index, to)) = (0..pieces.len()).find_map(can_move) {
                self.move_value(to, pieces[index].0.value, Size::Quad);
                pieces[index].0.value = Value::Integer(to, 0);
                continue;
            }
            // They form a ring, which is cut by setting one register aside.
            self.asm.copy(RAX, first_source);
            for piece in pieces.iter_mut().filter(|piece| unmoved(piece).is_some()) {
                if let Value::Integer(from, _) = &mut piece.0.value
                    && *from == first_source
                {
                    *from = RAX;
                }
            }
        }
    }

    /// Stores a scalar that has arrived in registers.
    pub(super) fn unseat(&mut self, seat: Seat, scalar: Scalar, slot: i32) {
        match seat {
            Seat::Integer(register) => self.asm.store(Size::of(scalar), low(slot), register),
            Seat::Pair([first, second]) => {
                self.asm.store(Size::Quad, low(slot), first);
                self.asm.store(Size::Quad, high(slot), second);
            }
            Seat::Float(register) => self.asm.store_float(scalar, low(slot), register),
            Seat::X87 => self.asm.x87(X87Memory::pop(scalar), slot),
            Seat::Stack(_) => unreachable!("it is in registers"),
        }
    }
}
