//! Gives each operation the location of the latest stop point or call.

use super::{Line, Location, Plan};
use crate::ir::{BlockId, Body, Op, Operation, Origin, ScopeId, Terminator};
use crate::source::{Sources, Span};
use crate::support::{Id, Table};

/// The line that a debugger is on, over the paths to some point that are known so far.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrival {
    NoPath,
    On(Line),
    Various,
}

impl Arrival {
    fn meet(self, other: Arrival) -> Arrival {
        if self == Arrival::NoPath || self == other { other } else { Arrival::Various }
    }
}

pub fn stop_points(sources: &Sources, body: &Body, plan: &mut Plan) {
    let arrivals = arrivals(sources, body);
    // Where the blocks that jump forward to each block end, if that is in one scope.
    let mut handed_on: Table<BlockId, Option<Location>> = body.blocks.map(|_| None);
    let mut current = Location::NoLine(ScopeId::FUNCTION);
    let mut latest_stop = Location::None;
    for (id, block) in body.blocks.iter() {
        let Some((last, steps)) = plan[id].split_last_mut() else { continue };
        let is_on_the_line = |location: &Location| match *location {
            Location::At(span, _) => arrivals[id] == Arrival::On(Line::of(sources, span)),
            _ => false,
        };
        // Where paths differ, any line would be a lie on one of them: a bounce, or a visit to the
        // branch not taken. The scope above keeps that scope's address range in one piece.
        let no_line = Location::NoLine(scope_of(current).unwrap_or(ScopeId::FUNCTION));
        let mut candidates = handed_on[id].into_iter().chain([latest_stop]);
        let keeps_line = !is_way_out(body, id) && !goes_on_after_loop(body, id);
        current = candidates.find(is_on_the_line).filter(|_| keeps_line).unwrap_or(no_line);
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
        for successor in block.terminator.successors() {
            let known = handed_on[successor].get_or_insert(current);
            if scope_of(*known) != scope_of(current) {
                *known = Location::None;
            }
        }
    }
}

/// Whether the block is the compiler's own, frees or returns, and lies apart from the code that
/// leads to it. An error leaves a function so, and a line there would be stopped on a second time.
fn is_way_out(body: &Body, id: BlockId) -> bool {
    let block = &body.blocks[id];
    let is_written = |index| block.origin(index) != Origin::Artificial;
    if id == BlockId::ENTRY || (0..=block.operations.len()).any(is_written) {
        return false;
    }
    let above = &body.blocks[BlockId::new(id.index() - 1)].terminator;
    let has_call = block.operations.iter().any(|it| matches!(it.op, Op::Call(_)));
    (has_call || matches!(block.terminator, Terminator::Return(_)))
        && above.successors().all(|next| next != id)
}

/// Whether the block follows a `while`, and has work to do before its first stop point. LLVM starts
/// it with reloads on line 0, which gdb takes for the loop's last line. gdb would then stop again on
/// the line of the condition.
fn goes_on_after_loop(body: &Body, id: BlockId) -> bool {
    let Some(above) = id.index().checked_sub(1).map(BlockId::new) else { return false };
    let block = &body.blocks[id];
    let has_work = block
        .operations
        .first()
        .map_or(block.terminator.operand().is_some(), |it| !matches!(it.op, Op::Stop));
    has_work && matches!(body.blocks[above].terminator, Terminator::Goto(target) if target <= above)
}

/// For each block, the line that control is on as it enters.
fn arrivals(sources: &Sources, body: &Body) -> Table<BlockId, Arrival> {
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
