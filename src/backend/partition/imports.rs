//! Chooses the functions of other units that a unit gets a copy of, to inline.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{OPTIMISED_UNIT_SIZE, Unit, body};
use crate::backend::Job;
use crate::backend::locations::{Style, inlining, operation_count};
use crate::ir::*;
use crate::support::{Id, Table};

/// A function is copied for inlining if its cheapest path costs no more. LLVM's threshold comes to
/// about 50 instructions, so this leaves a wide margin for what simplifies away.
const MAX_INLINE_COST: usize = 500;

/// What a call costs LLVM's inliner, in instructions, with its arguments.
const CALL_COST: usize = 12;

/// Copies may add this many operations to a unit, which keeps the total work linear.
const MAX_IMPORT_SIZE: usize = 4 * OPTIMISED_UNIT_SIZE;

/// Whether a copy of `body` in another unit would do the same as a call of `id`.
fn can_be_copied(job: Job, definitions: &Definitions, id: FunctionId, body: &Body) -> bool {
    let functions = &job.module.functions;
    let function = &functions[id];
    let can_be_replaced = job.relocation() == Relocation::Library
        && function.placement.visibility == Visibility::Default;
    let is_final = match function.linkage {
        Linkage::Internal => true,
        Linkage::External => !can_be_replaced,
        Linkage::Weak | Linkage::Common => false,
        // A header may wrap the real function, which it reaches under another name.
        Linkage::InlineOnly => {
            job.options.opt_level >= OptLevel::O1
                && definitions.of(Symbol::Function(id)).is_none()
                && body.calls().all(|(callee, _)| functions[callee].symbol != function.symbol)
        }
    };
    is_final && body.landings.len() == 0
}

pub fn is_inlinable(job: Job, definitions: &Definitions, id: FunctionId) -> bool {
    let function = &job.module.functions[id];
    let Some(body) = &function.body else { return false };
    if function.behaviour.inlining == Inlining::Never || !can_be_copied(job, definitions, id, body)
    {
        return false;
    }
    if job.options.opt_level == OptLevel::Og && !inlining::is_allowed(job.module, id) {
        return false;
    }
    let cost_of = |operation: &Operation| match operation.op {
        Op::Call(..) => CALL_COST,
        Op::Stop
        | Op::Unset(_)
        | Op::AddressOf(_)
        | Op::Load(Place::Local(_))
        | Op::Store(Place::Local(_), _) => 0,
        _ => 1,
    };
    // Constant arguments can leave just one path. Following forward jumps finds the cheapest.
    let mut costs = body.blocks.map(|_| usize::MAX);
    costs[BlockId::ENTRY] = 0;
    let mut cheapest = usize::MAX;
    for (id, block) in body.blocks.iter() {
        let cost = costs[id].saturating_add(block.operations.iter().map(cost_of).sum());
        block.terminator.successors().for_each(|next| costs[next] = costs[next].min(cost));
        if block.terminator.successors().all(|next| next.index() <= id.index()) {
            cheapest = cheapest.min(cost);
        }
    }
    (cheapest <= MAX_INLINE_COST || function.behaviour.inlining == Inlining::Always)
        && Style::of(job.sources, function, job.options.opt_level) != Style::Plain
}

/// The inlinable functions of other units that `unit` reaches, nearest first.
pub fn of_unit(
    module: &Module,
    unit: &Unit,
    is_inlinable: &Table<FunctionId, bool>,
) -> Vec<FunctionId> {
    let mut seen: FxHashSet<_> = unit.functions.iter().copied().collect();
    let mut pending: VecDeque<_> = unit.functions.iter().copied().collect();
    let mut imports = Vec::new();
    let mut size = 0;
    while let Some(caller) = pending.pop_front() {
        for (callee, _) in body(module, caller).calls() {
            if is_inlinable[callee] && size < MAX_IMPORT_SIZE && seen.insert(callee) {
                size += operation_count(body(module, callee));
                imports.push(callee);
                pending.push_back(callee);
            }
        }
    }
    imports
}
