//! Makes one use of a macro one stop point, however many statements it holds.
//!
//! All of them stand at the place of the use, so stopping at each would only make `next` stutter
//! and a breakpoint fire again and again. A stop is kept wherever control can come to it from
//! somewhere else, as at the condition of a loop whose body is written outside the macro.

use crate::ir::{BlockId, Body, Op, Operation, Origin};
use crate::source::FileId;

/// Where the debugger last stopped, on the paths to some point that are known so far.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Latest {
    NoPath,
    At(FileId, u32),
    Various,
}

impl Latest {
    fn of(operation: &Operation) -> Option<Latest> {
        match (&operation.op, operation.origin) {
            (Op::Stop, Origin::Source { span, .. }) => Some(Latest::At(span.file, span.start)),
            _ => None,
        }
    }

    fn meet(self, other: Latest) -> Latest {
        if self == Latest::NoPath || self == other { other } else { Latest::Various }
    }
}

pub fn merge_stops_of_macros(body: &mut Body) {
    let last_stops = body.blocks.map(|block| block.operations.iter().rev().find_map(Latest::of));
    let mut on_entry = body.blocks.map(|_| Latest::NoPath);
    let mut pending: Vec<_> = body.landings.values().copied().chain([BlockId::ENTRY]).collect();
    pending.iter().for_each(|&block| on_entry[block] = Latest::Various);
    while let Some(block) = pending.pop() {
        let on_exit = last_stops[block].unwrap_or(on_entry[block]);
        for successor in body.blocks[block].terminator.successors() {
            let met = on_entry[successor].meet(on_exit);
            if std::mem::replace(&mut on_entry[successor], met) != met {
                pending.push(successor);
            }
        }
    }
    for (block, &entry) in body.blocks.values_mut().zip(on_entry.values()) {
        let mut latest = entry;
        block.operations.retain(|operation| {
            Latest::of(operation).is_none_or(|here| std::mem::replace(&mut latest, here) != here)
        });
    }
}
