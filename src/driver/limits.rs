//! Spares LLVM's optimisers the functions that they would take minutes over.

use rustc_hash::FxHashSet;

use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Body, Module, Op, OptLevel};

/// Register allocation is quadratic in a chain of calculations. Unrolled ciphers have thousands.
const MAX_CALCULATIONS: usize = 10_000;

/// From `-O1` up, time grows with the square of the loops, or faster.
const MAX_LOOPS: usize = 2_000;

/// Marks the functions that are over a limit as not to be optimised, and warns of each.
pub fn spare_optimisers(module: &mut Module, level: OptLevel) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for function in module.functions.values_mut().filter(|it| !it.behaviour.is_unoptimised) {
        let excess = function.body.as_ref().and_then(|body| excess(body, level));
        if let Some((excess, span)) = excess.zip(function.span) {
            function.behaviour.is_unoptimised = true;
            let message = format!("this function has over {excess}, so it is not optimised");
            warnings.push(Diagnostic::warning("not-optimised", span, message).help("split it"));
        }
    }
    warnings
}

/// The limit that `body` is over, in words.
fn excess(body: &Body, level: OptLevel) -> Option<String> {
    if level >= OptLevel::O1 && loops(body) > MAX_LOOPS {
        return Some(format!("{MAX_LOOPS} loops"));
    }
    let is_long = |block| calculations(block) > MAX_CALCULATIONS;
    (level != OptLevel::O0 && body.blocks.values().any(is_long))
        .then(|| format!("{MAX_CALCULATIONS} calculations with no branch between them"))
}

/// Counts the blocks that some jump goes back to.
fn loops(body: &Body) -> usize {
    let blocks = body.blocks.iter();
    let heads =
        blocks.flat_map(|(id, block)| block.terminator.successors().filter(move |&it| it <= id));
    heads.collect::<FxHashSet<_>>().len()
}

fn calculations(block: &Block) -> usize {
    block.operations.iter().filter(|operation| matches!(operation.op, Op::Binary(..))).count()
}
