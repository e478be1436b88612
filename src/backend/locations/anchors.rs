//! At `-Og`, leaves a location only on what the optimiser cannot move: anchors, calls and pinned
//! divisions. Any other instruction lies in the row above it.

use super::follow::{Arrival, Arrivals};
use super::{Line, Location, Plan, Preface, faults, inlining};
use crate::ir::{Block, Body, Module, Op, Place, Scalar, Signedness, Terminator};
use crate::source::Sources;

pub fn keep_what_cannot_move(
    sources: &Sources,
    module: &Module,
    body: &Body,
    arrivals: &Arrivals,
    plan: &mut Plan,
) {
    for ((id, block), steps) in body.blocks.iter().zip(plan.values_mut()) {
        let Some((last, steps)) = steps.split_last_mut() else { continue };
        last.location = Location::None;
        last.preface = ends_in_a_load(block).then_some(Preface::Barrier);
        // The latest stop point, unless a call has come since.
        let mut stop = None;
        // Whether the row above is the right one. LLVM starts a block on line 0.
        let mut is_in_its_row = false;
        // It says where control is only until the block's first stop point or call.
        let mut arrival = Some(arrivals[id]);
        let mut is_within_line =
            |span| arrival.take() == Some(Arrival::On(Line::of(sources, span)));
        for (operation, step) in block.operations.iter().zip(steps) {
            let op = &operation.op;
            match (op, step.location) {
                (Op::Stop, Location::At(span, _)) => {
                    step.is_emitted = true;
                    step.is_within_line = is_within_line(span);
                    stop = Some(span);
                    is_in_its_row = true;
                }
                (Op::Call(_), Location::At(span, _)) if !step.is_written_out => {
                    let is_inlined = op.callee().is_some_and(|it| inlining::is_allowed(module, it));
                    // An inlined call leaves no code on its line. It could not take a breakpoint,
                    // and would run together with another inlined call just before it.
                    let is_covered = stop
                        .take()
                        .is_some_and(|stop| Line::of(sources, stop) == Line::of(sources, span));
                    if is_inlined && !is_covered {
                        step.preface = Some(Preface::Anchor);
                    }
                    step.is_within_line = is_within_line(span) && !is_inlined;
                    is_in_its_row = !is_inlined;
                }
                (Op::Call(_), _) if !step.is_written_out => {}
                _ if !step.is_emitted => step.location = Location::None,
                (_, Location::At(..)) if faults::is_pinned_division(body, op) => {
                    is_in_its_row = true;
                }
                (_, location) => {
                    if let Location::At(span, scope) = location
                        && !is_in_its_row
                        && (faults::may_fault(body, op)
                            || step.is_written_out
                            || sets_a_variable(body, op))
                    {
                        step.preface = Some(Preface::Row(span, scope));
                        is_in_its_row = true;
                    }
                    step.location = Location::None;
                    is_in_its_row &= !may_become_blocks(body, op);
                }
            }
        }
    }
}

/// If two blocks that join both end in a load, LLVM makes one load of them after the join, even if
/// they are volatile. A fault there would have the wrong line. The returns of a function join too.
fn ends_in_a_load(block: &Block) -> bool {
    let last_access = block.operations.iter().rev().find_map(|operation| match operation.op {
        Op::Load(Place::Memory(..)) => Some(true),
        Op::Store(Place::Memory(..), _) | Op::Call(_) | Op::Stop => Some(false),
        _ => None,
    });
    matches!(block.terminator, Terminator::Goto(_) | Terminator::Return(_))
        && last_access == Some(true)
}

/// Such a store needs a line, since a watchpoint on the variable stops after it.
fn sets_a_variable(body: &Body, op: &Op) -> bool {
    matches!(*op, Op::Store(Place::Local(local), _) if body.locals[local].variable.is_some())
}

/// Whether the code for `op` may have branches of its own, like a loop for an atomic update.
fn may_become_blocks(body: &Body, op: &Op) -> bool {
    match *op {
        Op::Intrinsic(..) | Op::NextArgument { .. } => true,
        Op::Convert(Signedness::Unsigned, value) => value.scalar(&body.temps) == Scalar::I64,
        _ => false,
    }
}
