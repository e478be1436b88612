//! Readable names for LLVM's values and blocks. LLVM numbers any that repeat.

use crate::ir::*;
use crate::support::{Id, Table};

pub fn local(body: &Body, local: LocalId) -> &str {
    body.locals[local].variable.as_ref().map_or("tmp", |variable| &variable.name)
}

/// The name of an operation's result.
pub fn value<'a>(module: &'a Module, body: &'a Body, op: &Op) -> &'a str {
    match *op {
        Op::Load(Place::Local(id)) => local(body, id),
        Op::Load(Place::Memory(..)) => "loaded",
        Op::Offset { .. } => "address",
        Op::Binary(BinaryOp::Add, ..) => "added",
        Op::Binary(BinaryOp::Subtract, ..) => "subtracted",
        Op::Binary(BinaryOp::Multiply, ..) => "multiplied",
        Op::Binary(BinaryOp::Divide, ..) => "divided",
        Op::Binary(BinaryOp::Remainder, ..) => "remainder",
        Op::Binary(BinaryOp::And, ..) => "and",
        Op::Binary(BinaryOp::Or, ..) => "or",
        Op::Binary(BinaryOp::Xor, ..) => "xor",
        Op::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, ..) => "shifted",
        Op::Negate(_) => "negated",
        Op::Compare(..) => "test",
        Op::Convert(..) => "converted",
        Op::Call(_) => op.callee().map_or("called", |callee| &module.functions[callee].symbol),
        _ => "",
    }
}

/// Names each block for the way that control reaches it.
pub fn blocks(body: &Body) -> Table<BlockId, &str> {
    let predecessors = body.predecessors();
    let leaves_loop = |head: BlockId, target: BlockId| {
        predecessors[head].last().is_some_and(|&last| head <= last && last < target)
    };
    let name = |id: BlockId| match predecessors[id][..] {
        [] => "entry",
        [.., last] if last.index() >= id.index() => "loop",
        [only] => match body.blocks[only].terminator {
            Terminator::Branch { then, otherwise, .. }
                if then > only && leaves_loop(only, otherwise) =>
            {
                if then == id {
                    "body"
                } else {
                    "done"
                }
            }
            Terminator::Branch { then, .. } if then == id => "then",
            Terminator::Branch { then, .. } if then.index() <= only.index() => "done",
            Terminator::Branch { .. } => "else",
            Terminator::Switch { .. } => "case",
            _ => "next",
        },
        _ => "join",
    };
    let mut names: Table<BlockId, &str> = body.blocks.ids().map(name).collect();
    body.labels.iter().for_each(|label| names[label.block] = &label.name);
    names
}
