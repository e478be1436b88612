//! Decides where the lifetime of a variable in memory starts and ends, so that optimised code can
//! give the variables of different blocks one slot. It makes no LLVM calls.
//!
//! An end that is missed only costs room. So a variable ends at the first stop point that is plainly
//! outside its block, and gets no markers at all if a jump could skip its declaration.

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::source::Span;
use crate::support::Table;

/// Only so many variables of a function get markers, which bounds the work at each stop point.
const MAX_VARIABLES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    Start(LocalId),
    End(LocalId),
}

/// The markers that go before the operation at each index of each block.
pub type Markers = FxHashMap<(BlockId, usize), Vec<Marker>>;

/// A variable that is in memory, and whose declaration runs before every use.
struct Tracked {
    local: LocalId,
    scope: ScopeId,
    /// The source from its name to the end of its block.
    extent: Span,
    declared: (BlockId, usize),
}

pub fn markers(module: &Module, body: &Body) -> Markers {
    let mut markers = Markers::default();
    // After a `goto` or a `longjmp`, a variable can be alive in code above its declaration.
    let returns_twice =
        body.calls().any(|(callee, _)| module.functions[callee].behaviour.returns_twice);
    if !body.labels.is_empty() || returns_twice {
        return markers;
    }
    let tracked = tracked(&module.types, body);
    let stops = if tracked.is_empty() { Vec::new() } else { stops_and_their_forerunners(body) };
    for variable in tracked {
        let mut is_inside = body.scopes.map(|_| false);
        for (id, scope) in body.scopes.iter() {
            is_inside[id] =
                id == variable.scope || scope.parent.is_some_and(|parent| is_inside[parent]);
        }
        let is_after = |stop: &&Stop| {
            let is_in_text = stop.span.file != variable.extent.file
                || variable.extent.range().contains(&stop.span.range().start);
            !is_in_text
                && !is_inside[stop.scope]
                && stop.forerunners.iter().any(|&scope| is_inside[scope])
        };
        for stop in stops.iter().filter(is_after) {
            markers.entry(stop.at).or_default().push(Marker::End(variable.local));
        }
        markers.entry(variable.declared).or_default().push(Marker::Start(variable.local));
    }
    markers
}

fn tracked(types: &Types, body: &Body) -> Vec<Tracked> {
    let mut mentions = body.locals.map(|_| Vec::new());
    let mut is_in_memory = body.locals.map(|_| false);
    for (id, block) in body.blocks.iter() {
        for (index, operation) in block.operations.iter().enumerate() {
            if let Op::Unset(local)
            | Op::AddressOf(local)
            | Op::Load(Place::Local(local))
            | Op::Store(Place::Local(local), _) = operation.op
            {
                mentions[local].push((id, index));
                is_in_memory[local] |= matches!(operation.op, Op::AddressOf(_));
            }
        }
    }
    let dominators = std::cell::LazyCell::new(|| Dominators::new(body));
    let track = |(local, about): (LocalId, &Local)| {
        let scope = about
            .variable
            .as_ref()
            .filter(|_| is_in_memory[local] && !types.is_variable(about.ty))?
            .scope;
        let declared @ (block, index) = mentions[local][0];
        // A declaration lies in the scope around the variable's own.
        let Origin::Source { scope: around, .. } = body.blocks[block].origin(index) else {
            return None;
        };
        let is_declaration = body.scopes[scope].parent == Some(around);
        let comes_first = || {
            mentions[local]
                .iter()
                .all(|&(other, _)| other == block || dominators.dominates(block, other))
        };
        (is_declaration && comes_first()).then_some(Tracked {
            local,
            scope,
            extent: body.scopes[scope].span?,
            declared,
        })
    };
    body.locals.iter().filter_map(track).take(MAX_VARIABLES).collect()
}

struct Stop {
    at: (BlockId, usize),
    span: Span,
    scope: ScopeId,
    /// The scopes of some of the stop points that can come just before it.
    forerunners: Vec<ScopeId>,
}

fn stops_and_their_forerunners(body: &Body) -> Vec<Stop> {
    let mut stops = Vec::new();
    let mut arriving: Table<BlockId, Vec<ScopeId>> = body.blocks.map(|_| Vec::new());
    for (id, block) in body.blocks.iter() {
        let mut latest = std::mem::take(&mut arriving[id]);
        for (index, operation) in block.operations.iter().enumerate() {
            if let (Op::Stop, Origin::Source { span, scope }) = (&operation.op, operation.origin) {
                let forerunners = std::mem::replace(&mut latest, vec![scope]);
                stops.push(Stop { at: (id, index), span, scope, forerunners });
            }
        }
        match block.terminator {
            Terminator::Goto(next) => arriving[next].append(&mut latest),
            ref other => other.successors().for_each(|next| arriving[next].extend(latest.last())),
        }
    }
    stops
}
