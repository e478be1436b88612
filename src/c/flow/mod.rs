//! Warnings from a function's control-flow graph: unreachable code, a missing `return`, and a
//! variable that is read before it is assigned.

mod first_tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::lower::Lowered;
use super::typed::Definition;
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::ir::{
    Block, BlockId, Body, Function, FunctionId, LocalId, Op, Origin, Place, Terminator,
};
use crate::source::Span;
use crate::support::{Id, Table};

pub fn warn(
    definition: &Definition,
    lowered: &Lowered,
    functions: &Table<FunctionId, Function>,
    warnings: &mut Vec<Diagnostic>,
) {
    let body = &lowered.body;
    let graph = Graph::new(body, definition.passed_as.len(), functions);
    let reachable = body.reachable();
    if reachable.values().any(|&it| !it) {
        unreachable_code(lowered, reachable, warnings);
    }
    if body.open_end.is_some_and(|last| graph.returns_from(last)) {
        let message = "control can reach the end of this function without returning a value";
        let warning = Diagnostic::warning("missing-return", definition.closing, message);
        warnings.push(warning.switch("return-type"));
    }
    graph.unset_reads(warnings);
}

/// Warns once of each stretch of dead code, at its first statement.
fn unreachable_code(
    lowered: &Lowered,
    mut covered: Table<BlockId, bool>,
    warnings: &mut Vec<Diagnostic>,
) {
    let blocks = &lowered.body.blocks;
    let mut may_be_dead = lowered.may_be_dead.iter();
    let mut is_in_stretch = false;
    for (id, block) in blocks.iter() {
        let mut first = None;
        for operation in block.operations.iter().filter(|it| matches!(it.op, Op::Stop)) {
            if let (Some(false), Origin::Source { span, .. }) =
                (may_be_dead.next(), operation.origin)
                && span.expansion.is_none()
            {
                first.get_or_insert(span);
            }
        }
        if covered[id] {
            is_in_stretch = hides_its_exit(block);
        } else if let Some(span) = first {
            if !std::mem::replace(&mut is_in_stretch, true) {
                warnings.push(Diagnostic::warning(
                    "unreachable-code",
                    span,
                    "this code can never run",
                ));
            }
            covered[id] = true;
        }
    }
}

/// Whether a block ends in a macro or in `__builtin_unreachable`. Another configuration may well
/// carry on from there.
fn hides_its_exit(block: &Block) -> bool {
    matches!(block.terminator, Terminator::Unreachable)
        || matches!(block.terminator_origin, Origin::Source { span, .. } if span.expansion.is_some())
}

/// What a block does to a variable.
#[derive(Clone, Copy)]
struct Access {
    local: LocalId,
    block: BlockId,
    kind: AccessKind,
}

#[derive(Clone, Copy)]
enum AccessKind {
    Read(Span),
    Assign,
    Unset,
}

/// For up to 64 variables, one bit each.
#[derive(Clone, Copy, Default, PartialEq)]
struct State {
    may_be_unset: u64,
    may_be_set: u64,
}

impl State {
    fn apply(&mut self, bit: u64, kind: AccessKind) {
        let (gains, loses) = match kind {
            AccessKind::Read(_) => return,
            AccessKind::Assign => (&mut self.may_be_set, &mut self.may_be_unset),
            AccessKind::Unset => (&mut self.may_be_unset, &mut self.may_be_set),
        };
        *gains |= bit;
        *loses &= !bit;
    }

    /// The state after a block that leaves `effect` in the variables it touches.
    fn then(self, effect: State) -> State {
        let untouched = !(effect.may_be_set | effect.may_be_unset);
        State {
            may_be_unset: self.may_be_unset & untouched | effect.may_be_unset,
            may_be_set: self.may_be_set & untouched | effect.may_be_set,
        }
    }
}

struct Graph<'a> {
    body: &'a Body,
    /// The blocks that call a function that never returns.
    diverges: Table<BlockId, bool>,
    /// See [`first_tests::outcomes`].
    outcomes: Table<BlockId, Option<BlockId>>,
    /// In layout order, to the variables that could be read too early.
    accesses: Vec<Access>,
}

impl<'a> Graph<'a> {
    fn new(
        body: &'a Body,
        parameter_count: usize,
        functions: &Table<FunctionId, Function>,
    ) -> Self {
        let mut diverges = body.blocks.map(|_| false);
        let mut accesses = Vec::new();
        let is_watched: Table<LocalId, bool> = body
            .locals
            .iter()
            .map(|(id, local)| id.index() >= parameter_count && local.variable.is_some())
            .collect();
        let mut is_exposed = body.locals.map(|_| false);
        // The block that assigned each variable last: reads after that in the same block are safe.
        let mut assigned_in = body.locals.map(|_| None);
        let mut has_escaped = body.locals.map(|_| false);
        for (block, contents) in body.blocks.iter() {
            for operation in &contents.operations {
                let (local, kind) = match (&operation.op, operation.origin) {
                    (&Op::Load(Place::Local(local)), Origin::Source { span, .. })
                        if is_watched[local] && assigned_in[local] != Some(block) =>
                    {
                        is_exposed[local] = true;
                        (local, AccessKind::Read(span))
                    }
                    (&Op::Store(Place::Local(local), _), _) => {
                        assigned_in[local] = Some(block);
                        (local, AccessKind::Assign)
                    }
                    (&Op::Unset(local), _) => {
                        assigned_in[local] = None;
                        (local, AccessKind::Unset)
                    }
                    (&Op::AddressOf(local), _) => {
                        has_escaped[local] = true;
                        continue;
                    }
                    (Op::Call(_), _) => {
                        let callee = operation.op.callee().map(|id| &functions[id]);
                        diverges[block] |= callee.is_some_and(|it| it.behaviour.never_returns);
                        continue;
                    }
                    _ => continue,
                };
                if !diverges[block] {
                    accesses.push(Access { local, block, kind });
                }
            }
        }
        // Anything may assign through a pointer.
        accesses
            .retain(|it| is_watched[it.local] && is_exposed[it.local] && !has_escaped[it.local]);
        let outcomes = first_tests::outcomes(body, |local| !has_escaped[local]);
        Self { body, diverges, outcomes, accesses }
    }

    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let successors = self.body.blocks[block].terminator.successors();
        let successors = successors.map(move |next| self.outcomes[block].unwrap_or(next));
        successors.filter(move |_| !self.diverges[block])
    }

    fn returns_from(&self, last: BlockId) -> bool {
        let mut reached = self.body.blocks.map(|_| false);
        let mut pending = vec![BlockId::ENTRY];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut reached[block], true) {
                pending.extend(self.successors(block));
            }
        }
        reached[last] && !self.diverges[last]
    }

    /// Follows 64 variables at a time, so that memory does not grow with variables times blocks.
    fn unset_reads(mut self, warnings: &mut Vec<Diagnostic>) {
        let mut accesses = std::mem::take(&mut self.accesses);
        let group = |access: &Access| access.local.index() / 64;
        accesses.sort_by_key(group);
        for accesses in accesses.chunk_by(|a, b| group(a) == group(b)) {
            let bit = |access: &Access| 1u64 << (access.local.index() % 64);
            let mut effects = self.body.blocks.map(|_| State::default());
            accesses.iter().for_each(|it| effects[it.block].apply(bit(it), it.kind));
            let mut states = self.states_on_entry(&effects);
            let mut reported = 0;
            for access in accesses {
                let state = &mut states[access.block];
                let bit = bit(access);
                // A block that nothing reaches has no state, and gains none.
                if *state == State::default() {
                    continue;
                }
                state.apply(bit, access.kind);
                if let AccessKind::Read(span) = access.kind
                    && state.may_be_unset & bit & !reported != 0
                {
                    reported |= bit;
                    warnings.extend(self.unset_read(
                        access.local,
                        span,
                        state.may_be_set & bit != 0,
                    ));
                }
            }
        }
    }

    fn states_on_entry(&self, effects: &Table<BlockId, State>) -> Table<BlockId, State> {
        let mut states = self.body.blocks.map(|_| State::default());
        states[BlockId::ENTRY].may_be_unset = !0;
        let mut is_pending = self.body.blocks.map(|_| false);
        let mut pending = BinaryHeap::from([Reverse(BlockId::ENTRY)]);
        while let Some(Reverse(block)) = pending.pop() {
            is_pending[block] = false;
            let after = states[block].then(effects[block]);
            for successor in self.successors(block) {
                let before = states[successor];
                states[successor].may_be_unset |= after.may_be_unset;
                states[successor].may_be_set |= after.may_be_set;
                if states[successor] != before
                    && !std::mem::replace(&mut is_pending[successor], true)
                {
                    pending.push(Reverse(successor));
                }
            }
        }
        states
    }

    fn unset_read(
        &self,
        local: LocalId,
        span: Span,
        only_on_some_paths: bool,
    ) -> Option<Diagnostic> {
        let variable = self.body.locals[local].variable.as_ref()?;
        let verb = if only_on_some_paths { "may be" } else { "is" };
        let message = format!("`{}` {verb} read before it is assigned", abbreviate(&variable.name));
        Some(
            Diagnostic::warning("read-before-assignment", span, message)
                .related(variable.span, "it is declared here")
                .switch(if only_on_some_paths { "maybe-uninitialized" } else { "uninitialized" }),
        )
    }
}
