//! Finds the calls of `memcpy` and `memset` that are better written out, like a struct's copy.
//!
//! `memcpy(&word, bytes, 4)` is how portable C spells a load, and a call costs many times that.

use super::{Line, Location, Plan};
use crate::ir::{Body, Module, Op, Operand, Scalar};
use crate::source::Sources;

/// In bytes.
const LARGEST: i64 = 64;

#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    pub to: Operand,
    /// Without one, it writes zeros.
    pub from: Option<Operand>,
    pub size: u64,
}

impl Transfer {
    pub fn of(module: &Module, body: &Body, op: &Op) -> Option<Self> {
        let Op::Call(call) = op else { return None };
        let [to, source, size] = &call.arguments[..] else { return None };
        let Operand::Integer(_, size @ 1..=LARGEST) = size.value else { return None };
        let callee = &module.functions[op.callee()?];
        let is_pointer = |operand: Operand| operand.scalar(&body.temps) == Scalar::Pointer;
        let from = match (callee.symbol.as_str(), source.value) {
            ("memcpy", from) if is_pointer(from) => Some(from),
            ("memset", Operand::Integer(_, 0)) => None,
            _ => return None,
        };
        let settings = &module.settings;
        let is_the_library_s = !callee.is_defined()
            && !settings.no_builtins
            && !settings.no_builtins_named.contains(&callee.symbol)
            && module.types.slot_scalar(call.result) == Some(Scalar::Pointer);
        let transfer = Self { to: to.value, from, size: size as u64 };
        (is_the_library_s && is_pointer(to.value)).then_some(transfer)
    }
}

/// A call that changes the line or the scope stays, since its row needs an instruction that cannot
/// move.
pub fn choose(sources: &Sources, module: &Module, body: &Body, plan: &mut Plan) {
    let row = |location| match location {
        Location::At(span, scope) => Some((Line::of(sources, span), scope)),
        Location::None | Location::NoLine(_) => None,
    };
    for (block, steps) in body.blocks.values().zip(plan.values_mut()) {
        for (index, operation) in block.operations.iter().enumerate().take(steps.len()).skip(1) {
            let keeps_its_row = |_: &Transfer| {
                let above = row(steps[index - 1].location);
                above.is_some() && above == row(steps[index].location)
            };
            let transfer = Transfer::of(module, body, &operation.op).filter(keeps_its_row);
            steps[index].is_written_out = transfer.is_some();
        }
    }
}
