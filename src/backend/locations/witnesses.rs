//! Makes sure that each stop point has an instruction at `-O0`.
//!
//! Even there instruction selection drops `x = x`, and folds a load into the call that takes its
//! value. So each stop point gets a witness that no selector may drop, or give to another line:
//!
//! - a call at the stop point's own place, or a return;
//! - a store, made volatile;
//! - a load, made volatile, if all the rest of its block has the stop point's location. Whatever
//!   it is folded into then has it too;
//! - or else an anchor, which costs far more to compile.

use super::{Plan, Step};
use crate::ir::{Body, Op, Operation, Terminator};

pub fn choose(body: &Body, plan: &mut Plan) {
    for (block, steps) in body.blocks.values().zip(plan.values_mut()) {
        for (index, operation) in block.operations.iter().enumerate() {
            if matches!(operation.op, Op::Stop) && !steps.is_empty() {
                let rest = &block.operations[index + 1..];
                let (stop, after) = steps[index..].split_first_mut().expect("it has a step");
                stop.is_emitted = !find_witness(stop, rest, &block.terminator, after);
            }
        }
    }
}

/// Whether `stop` has a witness among the operations after it, whose steps are `steps`.
fn find_witness(
    stop: &Step,
    operations: &[Operation],
    terminator: &Terminator,
    steps: &mut [Step],
) -> bool {
    let mut first_load = None;
    for (operation, step) in operations.iter().zip(steps) {
        match operation.op {
            Op::Stop => return false,
            _ if step.location != stop.location => return false,
            Op::Call(_) => return true,
            Op::Store(..) => {
                step.is_witness = true;
                return true;
            }
            Op::Load(_) if step.is_emitted => first_load = first_load.or(Some(step)),
            _ => {}
        }
    }
    matches!(terminator, Terminator::Return(_))
        || first_load.map(|load| load.is_witness = true).is_some()
}
