//! Decides which line each instruction gets, and where a stop point needs an instruction of its
//! own. This is what makes stepping exact; it makes no LLVM calls.
//!
//! A debugger stops wherever the line changes. So in code that must step exactly, the line changes
//! only at a stop point, or at a call, whose own line a backtrace must show.

mod anchors;
mod decoys;
pub mod faults;
mod fences;
mod follow;
pub mod inlining;
mod recursion;
pub mod same_numbers;
pub mod scopes;
#[cfg(test)]
mod tests;
pub mod transfers;
pub mod unreached;
mod witnesses;

use crate::ir::*;
use crate::source::{FileId, Sources, Span};
use crate::support::Table;

/// How one function is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `-O0`: every variable is in memory and every instruction stays where it is put.
    Plain,
    /// `-Og`: only what is sure not to move has a location.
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
            OptLevel::Og if same_numbers::are_within(sources, body) => Style::Plain,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Line {
    file: FileId,
    number: u32,
}

impl Line {
    fn of(sources: &Sources, span: Span) -> Self {
        Self { file: span.file, number: sources.position(span).line }
    }
}

/// What to do for one operation or terminator.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub location: Location,
    /// False for a value that nothing uses, and for a stop point that needs no anchor.
    pub is_emitted: bool,
    /// A load or a store that gives a stop point its address. See [`witnesses`].
    pub is_witness: bool,
    /// A call that is not made. See [`transfers`].
    pub is_written_out: bool,
    /// A call that a `nop` follows. See [`recursion`].
    pub is_padded: bool,
    /// At `-Og`, a stop point or a call that starts its block's first row, on the line that every
    /// path to the block is on already. A debugger has no new line to stop for there.
    pub is_within_line: bool,
    /// It comes before the preface.
    pub fence: Option<Fence>,
    pub preface: Option<Preface>,
}

/// A row of the line table that covers no code, and is no statement. See [`fences`].
#[derive(Clone, Copy, Debug)]
pub struct Fence {
    pub line: u32,
    pub scope: ScopeId,
}

/// What goes before an operation for the debugger's sake alone.
#[derive(Clone, Copy, Debug)]
pub enum Preface {
    /// An anchor with the same location.
    Anchor,
    /// The start of a row, for the code that follows with no location of its own.
    Row(Span, ScopeId),
    /// The same, but no debugger stops there. See [`faults`].
    SilentRow(Span, ScopeId),
    /// A point that no load may sink past.
    Barrier,
}

impl Step {
    fn new(location: Location, is_emitted: bool) -> Self {
        Self {
            location,
            is_emitted,
            is_witness: false,
            is_written_out: false,
            is_padded: false,
            is_within_line: false,
            fence: None,
            preface: None,
        }
    }

    /// The row of the line table that it is known to lie in.
    fn row(&self) -> Option<(Span, ScopeId)> {
        match (self.location, self.preface) {
            (Location::At(span, scope), _)
            | (_, Some(Preface::Row(span, scope) | Preface::SilentRow(span, scope))) => {
                Some((span, scope))
            }
            _ => None,
        }
    }
}

/// The steps of each block: its operations, then its terminator. An unreachable block has none.
pub type Plan = Table<BlockId, Vec<Step>>;

pub fn plan(sources: &Sources, module: &Module, body: &Body, style: Style) -> Plan {
    let mut plan = own_locations(body);
    if style == Style::Optimised {
        return plan;
    }
    let arrivals = follow::arrivals(sources, body);
    follow::stop_points(sources, body, &arrivals, &mut plan);
    transfers::choose(sources, module, body, &mut plan);
    recursion::pad_returns(sources, module, body, &mut plan);
    faults::give_lines_at_joins(sources, body, &mut plan);
    decoys::place(sources, body, &mut plan);
    match style {
        Style::Plain => witnesses::choose(body, &mut plan),
        _ => anchors::keep_what_cannot_move(sources, module, body, &arrivals, &mut plan),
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
        steps.push(Step::new(locate(block.terminator_origin, false), true));
        if let Some(operand) = block.terminator.operand().filter(|_| has_effect(&block.terminator))
        {
            mark_used(&mut is_used, operand);
        }
        for operation in block.operations.iter().rev() {
            let is_call = matches!(operation.op, Op::Call(..));
            let is_emitted =
                operation.op.has_effect() || operation.result.is_some_and(|temp| is_used[temp]);
            if is_emitted {
                operation.op.operands().for_each(|operand| mark_used(&mut is_used, operand));
            }
            steps.push(Step::new(locate(operation.origin, is_call), is_emitted));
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

/// The place of `operation`, if it is a stop point.
fn stop_point(operation: &Operation) -> Option<Span> {
    match (&operation.op, operation.origin) {
        (Op::Stop, Origin::Source { span, .. }) => Some(span),
        _ => None,
    }
}
