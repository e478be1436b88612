//! Gives each operation the location of the latest stop point or call.

use super::{Line, Location, Plan};
use crate::ir::{BlockId, Body, Op, Operation, Origin, ScopeId};
use crate::source::{Sources, Span};
use crate::support::Table;

/// The line that a debugger is on, over the paths to some point that are known so far.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    NoPath,
    On(Line),
    Various,
}

/// For each block, the line that control is on as it enters.
pub type Arrivals = Table<BlockId, Arrival>;

impl Arrival {
    fn meet(self, other: Arrival) -> Arrival {
        if self == Arrival::NoPath || self == other { other } else { Arrival::Various }
    }
}

pub fn stop_points(sources: &Sources, body: &Body, arrivals: &Arrivals, plan: &mut Plan) {
    // Where the blocks that jump forward to each block end, if that is in one scope.
    let mut handed_on: Table<BlockId, Option<Location>> = body.blocks.map(|_| None);
    let mut current = Location::NoLine(ScopeId::FUNCTION);
    let mut latest_stop = Location::None;
    // The line of the latest row, in the order of the blocks' addresses.
    let mut above = None;
    for (id, block) in body.blocks.iter() {
        let Some((last, steps)) = plan[id].split_last_mut() else { continue };
        // LLVM may start a block with reloads on line 0, which gdb takes to be on the line above.
        // If the block then went on with another line, gdb would stop on that a second time.
        let is_on_the_line = |location: &Location| {
            line_of(sources, *location)
                .is_some_and(|line| arrivals[id] == Arrival::On(line) && above == Some(line))
        };
        // Where paths differ, any line would be a lie on one of them: a bounce, or a visit to the
        // branch not taken. The scope above keeps that scope's address range in one piece.
        let no_line = Location::NoLine(scope_of(current).unwrap_or(ScopeId::FUNCTION));
        let mut candidates = handed_on[id].into_iter().chain([latest_stop]);
        current = candidates.find(is_on_the_line).unwrap_or(no_line);
        for (operation, step) in block.operations.iter().zip(steps) {
            match (&operation.op, step.location) {
                (Op::Stop, own) => {
                    current = own;
                    latest_stop = own;
                }
                (Op::Call(_), own @ Location::At(..)) if !is_same_place(own, current) => {
                    current = own;
                }
                _ => {}
            }
            if operation.origin != Origin::Prologue {
                step.location = current;
            }
        }
        last.location = current;
        above = line_of(sources, current).or(above);
        for successor in block.terminator.successors() {
            let known = handed_on[successor].get_or_insert(current);
            if scope_of(*known) != scope_of(current) {
                *known = Location::None;
            }
        }
    }
}

pub fn arrivals(sources: &Sources, body: &Body) -> Arrivals {
    let last_lines = body.blocks.map(|block| {
        let span = block.operations.iter().rev().find_map(row_start)?;
        Some(Arrival::On(Line::of(sources, span)))
    });
    let mut arrivals = body.blocks.map(|_| Arrival::NoPath);
    let mut pending: Vec<_> = body.landings.values().copied().chain([BlockId::ENTRY]).collect();
    pending.iter().for_each(|&block| arrivals[block] = Arrival::Various);
    while let Some(block) = pending.pop() {
        let leaving = last_lines[block].unwrap_or(arrivals[block]);
        for successor in body.blocks[block].terminator.successors() {
            let met = arrivals[successor].meet(leaving);
            if std::mem::replace(&mut arrivals[successor], met) != met {
                pending.push(successor);
            }
        }
    }
    arrivals
}

/// The place of `operation`, if it is one that starts a row in exact code.
pub fn row_start(operation: &Operation) -> Option<Span> {
    match (&operation.op, operation.origin) {
        (Op::Stop | Op::Call(_), Origin::Source { span, .. }) => Some(span),
        _ => None,
    }
}

fn line_of(sources: &Sources, location: Location) -> Option<Line> {
    match location {
        Location::At(span, _) => Some(Line::of(sources, span)),
        Location::NoLine(_) | Location::None => None,
    }
}

fn scope_of(location: Location) -> Option<ScopeId> {
    match location {
        Location::At(_, scope) | Location::NoLine(scope) => Some(scope),
        Location::None => None,
    }
}

fn is_same_place(first: Location, second: Location) -> bool {
    match (first, second) {
        (Location::At(first, first_scope), Location::At(second, second_scope)) => {
            (first.file, first.start, first_scope) == (second.file, second.start, second_scope)
        }
        _ => false,
    }
}
