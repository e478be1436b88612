//! Decides which line each instruction gets, and where a stop point needs an instruction of its
//! own. This is what makes stepping exact; it makes no LLVM calls.
//!
//! A debugger stops wherever the line changes. So in code that must step exactly, the line changes
//! only at a stop point, or at a call, whose own line a backtrace must show.

mod fences;
pub mod scopes;
pub mod twins;

use crate::ir::*;
use crate::source::{Sources, Span};
use crate::support::{Id, Table};

/// Above this many operations LLVM's optimisers take more than linear time.
pub const MAX_OPTIMISED_OPERATIONS: usize = 10_000;

/// How one function is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `-O0`: every variable is in memory and every instruction stays where it is put.
    Plain,
    /// `-Og`: only anchors and calls have locations, since only they are sure not to move.
    Anchored,
    /// `-O1` and up: each instruction has its expression's location, wherever it ends up.
    Optimised,
}

impl Style {
    pub fn of(sources: &Sources, function: &Function, level: OptLevel) -> Self {
        let body = function.body.as_ref().expect("only a definition has a style");
        match level {
            OptLevel::O0 => Style::Plain,
            _ if function.behaviour.is_unoptimised => Style::Plain,
            _ if operation_count(body) > MAX_OPTIMISED_OPERATIONS => Style::Plain,
            OptLevel::Og if twins::are_within(sources, body) => Style::Plain,
            OptLevel::Og => Style::Anchored,
            _ => Style::Optimised,
        }
    }
}

/// Operations and terminators.
pub fn operation_count(body: &Body) -> usize {
    body.blocks.values().map(|block| block.operations.len() + 1).sum()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// The prologue, or code that joins whatever row comes before it.
    None,
    /// Line 0, which debuggers step through.
    NoLine(ScopeId),
    At(Span, ScopeId),
}

/// What to do for one operation or terminator.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub location: Location,
    /// False for a value that nothing uses, and for a stop point that needs no anchor.
    pub is_emitted: bool,
    pub preface: Option<Preface>,
}

/// What goes before an operation or terminator for the debugger's sake alone.
#[derive(Clone, Copy, Debug)]
pub enum Preface {
    /// An anchor with the same location.
    Anchor,
    /// A row of the line table that covers no code, and is no statement. See [`fences`].
    Fence { line: u32, scope: ScopeId },
}

/// The steps of each block: its operations, then its terminator. An unreachable block has none.
pub type Plan = Table<BlockId, Vec<Step>>;

pub fn plan(sources: &Sources, body: &Body, style: Style) -> Plan {
    let mut plan = own_locations(body);
    match style {
        Style::Plain => follow_stop_points(sources, body, &mut plan),
        Style::Anchored => keep_only_anchors(sources, body, &mut plan),
        Style::Optimised => return plan,
    }
    fences::place(sources, body, style, &mut plan);
    plan
}

/// Gives each operation the location of its origin, and leaves out unused values.
fn own_locations(body: &Body) -> Plan {
    let reachable = body.reachable();
    let mut is_used = body.temps.map(|_| false);
    let mut plan = body.blocks.map(|_| Vec::new());
    let locate = |origin, is_call| match origin {
        Origin::Source { span, scope } => Location::At(span, scope),
        // LLVM requires a location on every call that it might inline.
        Origin::Artificial | Origin::Prologue if is_call => Location::NoLine(ScopeId::FUNCTION),
        Origin::Artificial | Origin::Prologue => Location::None,
    };
    let mark_used = |is_used: &mut Table<Temp, bool>, operand| {
        if let Operand::Temp(temp) = operand {
            is_used[temp] = true;
        }
    };
    for (id, block) in body.blocks.iter().rev().filter(|&(id, _)| reachable[id]) {
        let steps = &mut plan[id];
        steps.reserve_exact(block.operations.len() + 1);
        let location = locate(block.terminator_origin, false);
        steps.push(Step { location, is_emitted: true, preface: None });
        if has_effect(&block.terminator) {
            block
                .terminator
                .operand()
                .into_iter()
                .for_each(|operand| mark_used(&mut is_used, operand));
        }
        for operation in block.operations.iter().rev() {
            let is_call = matches!(operation.op, Op::Call(..));
            let is_emitted =
                operation.op.has_effect() || operation.result.is_some_and(|temp| is_used[temp]);
            if is_emitted {
                operation.op.operands().for_each(|operand| mark_used(&mut is_used, operand));
            }
            let location = locate(operation.origin, is_call);
            steps.push(Step { location, is_emitted, preface: None });
        }
        steps.reverse();
    }
    plan
}

/// Whether it is more than a jump, which takes no instruction if its target comes next.
fn has_effect(terminator: &Terminator) -> bool {
    match terminator {
        Terminator::Goto(_) | Terminator::Unreachable => false,
        Terminator::Switch { cases, .. } => !cases.is_empty(),
        Terminator::Branch { .. } | Terminator::ComputedGoto { .. } | Terminator::Return(_) => true,
    }
}

/// Gives each instruction the location of the latest stop point or call, and anchors each stop
/// point that no instruction would otherwise carry.
fn follow_stop_points(sources: &Sources, body: &Body, plan: &mut Plan) {
    let predecessors = body.predecessors();
    let mut current = Location::NoLine(ScopeId::FUNCTION);
    for (id, block) in body.blocks.iter() {
        if plan[id].is_empty() {
            continue;
        }
        current = inherited(sources, plan, (id, &predecessors[id]), current);
        let steps = &mut plan[id];
        // The latest stop point, while no instruction is sure to have its location.
        let mut bare_stop: Option<usize> = None;
        let (mut latest_stop, mut unchanged) = (None, None);
        for (index, operation) in block.operations.iter().enumerate() {
            let own = steps[index].location;
            let moves = match (&operation.op, own) {
                (Op::Stop, _) => true,
                (Op::Call(..), Location::At(..)) => !same_place(own, current),
                _ => false,
            };
            if moves {
                bare_stop.take().into_iter().for_each(|stop| steps[stop].is_emitted = true);
                current = own;
            }
            if stores_what_is_there(operation, &mut unchanged) {
                latest_stop.into_iter().for_each(|stop: usize| steps[stop].is_emitted = true);
            }
            match operation.op {
                Op::Stop => (bare_stop, latest_stop) = (Some(index), Some(index)),
                // The others can fold into a constant or an address.
                Op::Load(_) | Op::Store(..) | Op::Call(..) | Op::NextArgument { .. }
                    if steps[index].is_emitted =>
                {
                    bare_stop = None
                }
                _ => {}
            }
            if operation.origin != Origin::Prologue {
                steps[index].location = current;
            }
        }
        if let Some(stop) = bare_stop.filter(|_| !has_effect(&block.terminator)) {
            steps[stop].is_emitted = true;
        }
        steps[block.operations.len()].location = current;
    }
}

/// Whether `operation` may end a statement such as `x = x` or `x += 0`, which LLVM can drop even at
/// `-O0`. `unchanged` follows the latest loaded value through operations that may not alter it.
fn stores_what_is_there(operation: &Operation, unchanged: &mut Option<(Operand, Place)>) -> bool {
    let may_keep = |operator, operand| match (operator, operand) {
        // Only the low byte is sure to survive a narrowing.
        (BinaryOp::Multiply | BinaryOp::Divide, Operand::Integer(_, number)) => number as u8 == 1,
        (BinaryOp::And, Operand::Integer(_, number)) => number as u8 == u8::MAX,
        (_, Operand::Integer(_, number)) => number as u8 == 0,
        (BinaryOp::Multiply | BinaryOp::Divide, Operand::Float(_, number)) => number == 1.0,
        (_, Operand::Float(_, number)) => number == 0.0,
        _ => false,
    };
    let source = |value| unchanged.filter(|&(it, _)| it == value).map(|(_, place)| place);
    let place = match operation.op {
        Op::Load(place) => Some(place),
        Op::Convert(_, value) => source(value),
        Op::Binary(operator, _, left, right) if may_keep(operator, right) => source(left),
        Op::Binary(operator, _, left, right) if may_keep(operator, left) => source(right),
        Op::Store(Place::Memory(..), value) => {
            return matches!(source(value), Some(Place::Memory(..)));
        }
        Op::Store(place, value) => return source(value) == Some(place),
        _ => None,
    };
    *unchanged = operation.result.map(Operand::Temp).zip(place).or(*unchanged);
    false
}

/// A block goes on with the line that all its predecessors end on. Where they differ, any line
/// would be a lie on some path: a bounce, or a visit to the branch not taken.
fn inherited(
    sources: &Sources,
    plan: &Plan,
    (block, predecessors): (BlockId, &[BlockId]),
    above: Location,
) -> Location {
    let line = |location| match location {
        Location::At(span, scope) => Some((span.file, sources.position(span).line, scope)),
        _ => None,
    };
    // The scope of the code above keeps that scope's address range in one piece.
    let no_line = match above {
        Location::At(_, scope) => Location::NoLine(scope),
        other => other,
    };
    let mut ends = predecessors.iter().filter_map(|&predecessor| {
        let end = plan[predecessor].last()?.location;
        Some(if predecessor.index() < block.index() { end } else { no_line })
    });
    match ends.next() {
        Some(first @ Location::At(..)) if ends.all(|other| line(other) == line(first)) => first,
        _ => no_line,
    }
}

fn same_place(first: Location, second: Location) -> bool {
    match (first, second) {
        (Location::At(first, first_scope), Location::At(second, second_scope)) => {
            (first.file, first.start, first_scope) == (second.file, second.start, second_scope)
        }
        _ => false,
    }
}

/// Anchors every stop point, and takes the location from everything else but calls.
fn keep_only_anchors(sources: &Sources, body: &Body, plan: &mut Plan) {
    let line = |span: Span| (span.file, sources.position(span).line);
    for (block, steps) in body.blocks.values().zip(plan.values_mut()) {
        let ops = block.operations.iter().map(|operation| Some(&operation.op)).chain([None]);
        // The latest stop point, unless a call has come since.
        let mut stop = None;
        for (step, op) in steps.iter_mut().zip(ops) {
            match (op, step.location) {
                (Some(Op::Stop), Location::At(span, _)) => {
                    (step.is_emitted, stop) = (true, Some(span));
                }
                // An inlined call leaves no code on its line. It could not take a breakpoint, and
                // would run together with another inlined call just before it.
                (Some(Op::Call(..)), Location::At(span, _)) => {
                    let is_covered = stop.take().is_some_and(|stop| line(stop) == line(span));
                    step.preface = (!is_covered).then_some(Preface::Anchor);
                }
                (Some(Op::Call(..)), _) => {}
                _ => step.location = Location::None,
            }
        }
    }
}
