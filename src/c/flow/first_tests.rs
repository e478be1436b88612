//! Finds the loops that are sure to run once, so that what they set counts as set:
//!
//! ```c
//! for (i = 0; i < 10; i++) last = read();
//! return last;
//! ```

use crate::c::fold::compare_integers;
use crate::ir::{Block, BlockId, Body, LocalId, Op, Operand, Place, Temp, Terminator};
use crate::support::Table;

/// Numbers in these ranges mean the same in every type that a counter or a comparison may have.
const STARTS: std::ops::Range<i64> = 0..128;
const BOUNDS: std::ops::Range<i64> = 0..1 << 31;

/// For each block that jumps to a test whose outcome it has decided, where that test leads.
/// `is_private` says whether only the function's own stores change a local.
pub fn outcomes(
    body: &Body,
    is_private: impl Fn(LocalId) -> bool,
) -> Table<BlockId, Option<BlockId>> {
    body.blocks.map(|block| {
        let Terminator::Goto(test) = block.terminator else { return None };
        outcome(body, &body.blocks[test], |counter| {
            last_store(block, counter).filter(|_| is_private(counter))
        })
    })
}

fn last_store(block: &Block, local: LocalId) -> Option<Operand> {
    block.operations.iter().rev().find_map(|operation| match operation.op {
        Op::Store(Place::Local(target), value) if target == local => Some(value),
        _ => None,
    })
}

/// `test` must do no more than compare one local with a constant.
fn outcome(
    body: &Body,
    test: &Block,
    value_of: impl Fn(LocalId) -> Option<Operand>,
) -> Option<BlockId> {
    let Terminator::Branch { condition, then, otherwise } = test.terminator else { return None };
    let mut known: Option<(Temp, i64)> = None;
    for operation in &test.operations {
        match (&operation.op, known) {
            (Op::Stop, _) => {}
            (&Op::Load(Place::Local(counter)), None) => {
                let Operand::Integer(_, start) = value_of(counter)? else { return None };
                known = Some((operation.result?, start)).filter(|_| STARTS.contains(&start));
                known?;
            }
            (&Op::Convert(_, Operand::Temp(from)), Some((temp, start))) if from == temp => {
                known = Some((operation.result.filter(|&it| body.temps[it].is_integer())?, start));
            }
            (
                &Op::Compare(
                    predicate,
                    signedness,
                    Operand::Temp(left),
                    Operand::Integer(_, bound),
                ),
                Some((temp, start)),
            ) if left == temp && BOUNDS.contains(&bound) => {
                let is_last = std::ptr::eq(operation, test.operations.last()?);
                let holds = compare_integers(predicate, signedness, start.into(), bound.into());
                let decides = is_last && condition == Operand::Temp(operation.result?);
                return decides.then_some(if holds { then } else { otherwise });
            }
            _ => return None,
        }
    }
    None
}
