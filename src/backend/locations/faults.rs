//! Blames a fault on its own statement.
//!
//! Where paths from different lines join, the code has no line, since `next` would stop on it:
//!
//! ```c
//! if ((a ||
//!      f(b)) && *p)
//! ```
//!
//! Yet `*p` may crash there. A debugger stops only at the first byte of a row, so `*p` gets a silent
//! row: one on its statement's line whose first byte is jumped over.

use super::{Line, Location, Plan, Preface, stop_point};
use crate::ir::*;
use crate::source::{Sources, Span};
use crate::support::Table;

/// Whether `op`, which is no call, can raise a signal.
pub fn may_fault(body: &Body, op: &Op) -> bool {
    match *op {
        Op::Load(place) | Op::Store(place, _) => matches!(place, Place::Memory(..)),
        // It traps in a block that has a line of its own.
        Op::Intrinsic(Intrinsic::Check | Intrinsic::BeginRare | Intrinsic::EndRare, _) => false,
        Op::Intrinsic(intrinsic, _) => intrinsic.has_effect(),
        Op::Copy { .. } | Op::Zero { .. } | Op::NextArgument { .. } | Op::Assembly(_) => true,
        _ => risky_divisor(body, op).is_some(),
    }
}

/// Whether `op` is a division that `-Og` holds in its place. To LLVM a division has no effect, so
/// it would sink to wherever its result is used.
pub fn is_pinned_division(body: &Body, op: &Op) -> bool {
    // A wider one is a call, and does not fit the register that pins it.
    risky_divisor(body, op).is_some_and(|divisor| divisor.scalar(&body.temps) != Scalar::I128)
}

fn risky_divisor(body: &Body, op: &Op) -> Option<Operand> {
    let Op::Binary(BinaryOp::Divide | BinaryOp::Remainder, _, _, divisor) = *op else {
        return None;
    };
    let is_risky = match divisor {
        Operand::Integer(_, number) => matches!(number as i32, 0 | -1),
        _ => !divisor.scalar(&body.temps).is_float(),
    };
    is_risky.then_some(divisor)
}

pub fn give_lines_at_joins(sources: &Sources, body: &Body, plan: &mut Plan) {
    let statements = statements(body);
    let mut comes_round = None;
    for (id, block) in body.blocks.iter() {
        let steps = &mut plan[id];
        let unlocated = steps.iter().take_while(|it| matches!(it.location, Location::NoLine(_)));
        let length = unlocated.count();
        let risky = block
            .operations
            .iter()
            .zip(&steps[..length])
            .position(|(operation, step)| step.is_emitted && may_fault(body, &operation.op));
        let Some((first, statement)) = risky.zip(statements[id]) else { continue };
        let Origin::Source { scope, .. } = block.origin(first) else { continue };
        // A debugger that takes itself to be on a line does not stop there again.
        if comes_round.get_or_insert_with(|| returns_to_its_line(sources, body, &statements))[id] {
            continue;
        }
        steps[first].preface = Some(Preface::SilentRow(statement, scope));
        for (index, step) in steps[..length].iter_mut().enumerate().skip(first) {
            if !block.operations.get(index).is_some_and(|it| matches!(it.op, Op::Call(_))) {
                step.location = Location::None;
            }
        }
    }
}

/// For each block, the last stop point above it.
fn statements(body: &Body) -> Table<BlockId, Option<Span>> {
    let mut latest = None;
    let above = body.blocks.values().map(|block| {
        let next = block.operations.iter().rev().find_map(stop_point).or(latest);
        std::mem::replace(&mut latest, next)
    });
    above.collect()
}

/// For each block, whether the next stop point may be on the line of the statement that it is in.
fn returns_to_its_line(
    sources: &Sources,
    body: &Body,
    statements: &Table<BlockId, Option<Span>>,
) -> Table<BlockId, bool> {
    let line = |span: Option<Span>| span.map(|span| Line::of(sources, span));
    let first_stops = body.blocks.map(|block| line(block.operations.iter().find_map(stop_point)));
    let mut returns = body.blocks.map(|_| false);
    for (id, block) in body.blocks.iter().rev() {
        let own = line(statements[id]);
        let leads_there =
            |next: BlockId| first_stops[next].map_or(returns[next], |first| Some(first) == own);
        returns[id] = match first_stops[id] {
            Some(first) => Some(first) == own,
            None => block.terminator.successors().any(leads_there),
        };
    }
    returns
}
