//! Which scopes a debugger can ever be in.

use super::{Location, Plan};
use crate::ir::{BlockId, Body, Op, Origin, ScopeId, Terminator};
use crate::support::Table;

/// For each scope, whether some step of `blocks` lies in it or in a scope within it.
pub fn with_code(
    body: &Body,
    plan: &Plan,
    blocks: impl Iterator<Item = BlockId>,
) -> Table<ScopeId, bool> {
    let mut has_code = body.scopes.map(|_| false);
    has_code[ScopeId::FUNCTION] = true;
    for step in blocks.flat_map(|block| &plan[block]).filter(|step| step.is_emitted) {
        if let Location::At(_, scope) | Location::NoLine(scope) = step.location {
            has_code[scope] = true;
        }
    }
    for (id, scope) in body.scopes.iter().rev() {
        if let Some(parent) = scope.parent {
            has_code[parent] |= has_code[id];
        }
    }
    has_code
}

/// Whether an inlined copy of the function is sure to keep some code in every variable's scope.
///
/// If a copy loses a scope to a constant argument, gdb shows that scope's variables in the scope
/// around it, where they hide others of the same name.
pub fn survive_inlining(body: &Body, plan: &Plan) -> bool {
    let next = |&block: &BlockId| match body.blocks[block].terminator {
        Terminator::Goto(target) if target > block => Some(target),
        _ => None,
    };
    let always = with_code(body, plan, std::iter::successors(Some(BlockId::ENTRY), next));
    let ever = with_code(body, plan, body.blocks.ids());
    let mut variables = body.locals.values().filter_map(|local| local.variable.as_ref());
    variables.all(|variable| always[variable.scope] || !ever[variable.scope])
}

/// For each scope, whether every stop point of the function lies in it.
pub fn around_every_stop(body: &Body) -> Table<ScopeId, bool> {
    let mut stops = body.scopes.map(|_| 0);
    for operation in body.operations() {
        if let (Op::Stop, Origin::Source { scope, .. }) = (&operation.op, operation.origin) {
            stops[scope] += 1;
        }
    }
    for (id, scope) in body.scopes.iter().rev() {
        if let Some(parent) = scope.parent {
            stops[parent] += stops[id];
        }
    }
    stops.map(|&count| count == stops[ScopeId::FUNCTION])
}
