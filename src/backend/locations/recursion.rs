//! Keeps gdb from running past a statement when a recursive call returns.
//!
//! ```text
//! sort(left) :
//! sort(right)
//! ```
//!
//! gdb steps for as long as the address stays in the row, whatever the frame. The inner call leaves
//! from the second row, and returns to the start of that same row, so gdb misses the stop there. A
//! `nop` after the first call gives it somewhere else to return to.

use rustc_hash::FxHashSet;

use super::{Line, Location, Plan, stop_point};
use crate::ir::{Body, Module, Terminator};
use crate::source::Sources;

pub fn pad_returns(sources: &Sources, module: &Module, body: &Body, plan: &mut Plan) {
    let is_itself =
        |callee| module.functions[callee].body.as_ref().is_some_and(|it| std::ptr::eq(it, body));
    if !body.calls().any(|(callee, _)| is_itself(callee)) {
        return;
    }
    let exits = exit_lines(sources, body, plan);
    for (block, steps) in body.blocks.values().zip(plan.values_mut()) {
        let mut exits_next = false;
        for (operation, step) in block.operations.iter().zip(steps).rev() {
            if let Some(span) = stop_point(operation) {
                exits_next = exits.contains(&Line::of(sources, span));
            } else if let Some(callee) = operation.op.callee() {
                step.is_padded = std::mem::take(&mut exits_next) && is_itself(callee);
            }
        }
    }
}

/// The lines that gdb can be on as the function returns. It takes line 0 for the line above.
fn exit_lines(sources: &Sources, body: &Body, plan: &Plan) -> FxHashSet<Line> {
    let mut lines = FxHashSet::default();
    let mut above = None;
    for (block, steps) in body.blocks.values().zip(plan.values()) {
        let last = steps.iter().rev().find_map(|step| match step.location {
            Location::At(span, _) => Some(Line::of(sources, span)),
            _ => None,
        });
        above = last.or(above);
        if matches!(block.terminator, Terminator::Return(_)) {
            lines.extend(above);
        }
    }
    lines
}
