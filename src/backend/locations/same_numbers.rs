//! Keeps apart lines that have the same number.
//!
//! LLVM marks a row as a statement only if its line number differs from the row before, whatever
//! their files and functions. gdb neither stops nor breaks at a row without that mark.

use rustc_hash::{FxHashMap, FxHashSet};

use super::follow::row_start;
use crate::ir::{Body, FunctionId, Module};
use crate::source::{Sources, Span};

/// A function is not inlined if it and all that it inlines have more lines. This bounds the work.
const MAX_INLINED_LINES: usize = 500;

fn rows(body: &Body) -> impl Iterator<Item = Span> {
    body.operations().filter_map(row_start)
}

/// Whether `body` has lines of one number in two files.
pub fn are_within(sources: &Sources, body: &Body) -> bool {
    let first_file = rows(body).next().map(|span| span.file);
    let mut files = FxHashMap::default();
    rows(body).any(|span| Some(span.file) != first_file)
        && rows(body)
            .any(|span| *files.entry(sources.position(span).line).or_insert(span.file) != span.file)
}

/// The pairs of caller and callee that inlining must leave apart, since it might bring such lines
/// together. `callees_first` has every definition, and `is_inlinable` rules out the large ones.
pub fn calls_to_keep(
    sources: &Sources,
    module: &Module,
    callees_first: &[FunctionId],
    is_inlinable: impl Fn(FunctionId) -> bool,
) -> FxHashSet<(FunctionId, FunctionId)> {
    let mut kept = FxHashSet::default();
    // For each function so far, its lines and those of all that may be inlined into it.
    let mut lines: FxHashMap<FunctionId, FxHashSet<u32>> = FxHashMap::default();
    let has_source =
        |id: FunctionId| module.functions[id].body.is_some() && module.functions[id].span.is_some();
    for &caller in callees_first {
        let body = module.functions[caller].body.as_ref().expect("it is a definition");
        let own: FxHashSet<_> = rows(body).map(|span| sources.position(span).line).collect();
        let mut inlined = FxHashSet::<u32>::default();
        let mut seen = FxHashSet::from_iter([caller]);
        for (callee, _) in body.calls().filter(|&(id, _)| has_source(id) && seen.insert(id)) {
            match lines.get(&callee).filter(|theirs| theirs.is_disjoint(&own)) {
                Some(theirs) if inlined.len() <= MAX_INLINED_LINES => inlined.extend(theirs),
                Some(_) => {}
                None => drop(kept.insert((caller, callee))),
            }
        }
        inlined.extend(own);
        if is_inlinable(caller) && inlined.len() <= MAX_INLINED_LINES {
            lines.insert(caller, inlined);
        }
    }
    kept
}
