//! Spares LLVM's optimisers a function with so many loops that they would take minutes.

use rustc_hash::FxHashSet;

use crate::diagnostic::Diagnostic;
use crate::ir::{Body, Function, OptLevel};

/// Their time grows with the square of the loops, or faster. Real functions have far fewer.
const MAX_OPTIMISED_LOOPS: usize = 2_000;

/// Marks `function` as not to be optimised if it is over the limit, and says so.
pub fn limit(function: &mut Function, level: OptLevel) -> Option<Diagnostic> {
    let is_optimised = level >= OptLevel::O1 && !function.behaviour.is_unoptimised;
    let body = function.body.as_ref().filter(|_| is_optimised)?;
    let span = function.span.filter(|_| count(body) > MAX_OPTIMISED_LOOPS)?;
    function.behaviour.is_unoptimised = true;
    let message =
        format!("this function has over {MAX_OPTIMISED_LOOPS} loops, so it is not optimised");
    let warning = Diagnostic::warning("not-optimised", span, message);
    Some(warning.help("split it, or build with `-Og`").switch("disabled-optimization"))
}

/// The blocks that some jump goes back to.
fn count(body: &Body) -> usize {
    let heads = body
        .blocks
        .iter()
        .flat_map(|(id, block)| block.terminator.successors().filter(move |&target| target <= id));
    heads.collect::<FxHashSet<_>>().len()
}
