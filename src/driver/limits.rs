//! Spares LLVM's optimisers the functions that they would take minutes over.

use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Module, Op};

/// Register allocation is quadratic in a chain of calculations. Unrolled ciphers have thousands.
const MAX_CALCULATIONS: usize = 10_000;

/// Marks the functions that are over the limit as not to be optimised, and warns of each.
pub fn spare_optimisers(module: &mut Module) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for function in module.functions.values_mut().filter(|it| !it.behaviour.is_unoptimised) {
        let (Some(body), Some(span)) = (&function.body, function.span) else { continue };
        if body.blocks.values().any(|block| calculations(block) > MAX_CALCULATIONS) {
            function.behaviour.is_unoptimised = true;
            let message = format!(
                "this function has over {MAX_CALCULATIONS} calculations with no branch between \
                 them, so it is not optimised"
            );
            warnings.push(Diagnostic::warning("not-optimised", span, message).help("split it"));
        }
    }
    warnings
}

fn calculations(block: &Block) -> usize {
    block.operations.iter().filter(|operation| matches!(operation.op, Op::Binary(..))).count()
}
