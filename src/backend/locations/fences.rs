//! Keeps gdb from stepping past a statement that shares its line with the end of a branch.
//!
//! gdb ignores line 0, so it takes the code at a join to be on the line above it:
//!
//! ```text
//! x = (if c then 1
//!      else 2) : f(x)
//! ```
//!
//! Coming from `1`, it lands on the store to `x`, believes that it is already on the second line,
//! and so does not stop at `f(x)`. A fence after `2` makes the join seem to be on another line.
//! It is no statement, so no debugger stops there or puts a breakpoint on it.

use super::{Fence, Location, Plan, Step, Style};
use crate::ir::{Body, Terminator};
use crate::source::Sources;

/// Stands for a set of lines by its least and its greatest. `None` is the empty set.
type Lines = Option<(u32, u32)>;

fn union(sets: impl IntoIterator<Item = Lines>) -> Lines {
    sets.into_iter().flatten().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

pub fn place(sources: &Sources, body: &Body, style: Style, plan: &mut Plan) {
    if body.blocks.len() == 1 {
        return;
    }
    let line = |step: &Step| step.row().map(|(span, scope)| (sources.position(span).line, scope));
    let only = |(line, _)| (line, line);
    let last = plan.map(|steps| steps.iter().rev().find_map(line));
    // The lines that a debugger may stop on next, from the start of each block.
    let mut ahead = plan.map(|steps| steps.iter().find_map(line).map(only));
    for (id, block) in body.blocks.iter().rev() {
        ahead[id] = ahead[id].or_else(|| union(block.terminator.successors().map(|it| ahead[it])));
    }
    // The lines that it may have come from, at the start of each block. Jumps forward are all
    // known by the time that their target is reached.
    let mut behind = plan.map(|_| None);
    for (id, block) in body.blocks.iter() {
        let leaving = last[id].map(only).or(behind[id]);
        block.terminator.successors().for_each(|it| behind[it] = union([behind[it], leaving]));
    }

    // The block that holds the latest row so far, and that row's line.
    let mut above = None;
    for id in body.blocks.ids() {
        if let (Some((host, (row, scope))), Some((least, greatest))) = (above, behind[id])
            && ahead[id].is_some_and(|(first, last)| (first..=last).contains(&row))
            && (least, greatest) != (row, row)
        {
            let line = if least == row { greatest } else { least };
            let fence = Some(Fence { line, scope });
            let only_jumps = matches!(body.blocks[host].terminator, Terminator::Goto(_));
            // It belongs at the end of the block above, since LLVM may put code at the start of
            // this one. But at `-O0` a branch or a return needs its line, which would undo it.
            if style == Style::Anchored || only_jumps {
                let terminator = plan[host].last_mut().expect("the block has a row");
                terminator.fence = fence;
                if let Location::At(_, scope) = terminator.location {
                    terminator.location = Location::NoLine(scope);
                }
            }
            // After a return, LLVM marks an unwinding directive as the statement, unless the block
            // starts with no line.
            if let Some(first) = plan[id].iter_mut().find(|step| step.is_emitted && !only_jumps) {
                first.fence = fence;
            }
        }
        above = last[id].map(|row| (id, row)).or(above);
    }
}
