//! Finds the lines that can never run.
//!
//! A breakpoint on a line with no address moves to the next line, and fires there.

use rustc_hash::FxHashSet;

use super::follow::row_start;
use super::{Line, Plan, stop_point};
use crate::ir::{BlockId, Body};
use crate::source::{Sources, Span};

/// A stop point in an unreachable block.
pub struct Unreached {
    pub span: Span,
    pub block: BlockId,
    pub index: usize,
}

/// One stop point for each line that has code only in unreachable blocks.
pub fn lines(sources: &Sources, body: &Body, plan: &Plan) -> Vec<Unreached> {
    let mut unreached = Vec::new();
    for (block, contents) in body.blocks.iter().filter(|&(id, _)| plan[id].is_empty()) {
        for (index, operation) in contents.operations.iter().enumerate() {
            unreached.extend(stop_point(operation).map(|span| Unreached { span, block, index }));
        }
    }
    if unreached.is_empty() {
        return unreached;
    }
    let reached = body.blocks.iter().filter(|&(id, _)| !plan[id].is_empty());
    let rows = reached.flat_map(|(_, block)| &block.operations).filter_map(row_start);
    let mut known: FxHashSet<_> = rows.map(|span| Line::of(sources, span)).collect();
    unreached.retain(|stop| known.insert(Line::of(sources, stop.span)));
    unreached
}
