//! Keeps the lexical blocks of a huge function shallow.
//!
//! Each variable opens a block inside that of the one before, and LLVM and the debuggers walk out
//! through all of them for every statement. So where they nest very deep, the code after a run of blocks goes on
//! in a summary: a block beside the run's first, which declares all the run's variables again.

use rustc_hash::FxHashSet;

use crate::ir::{Body, FunctionId, Module, ScopeId};
use crate::support::Table;

/// No scope that is nested less deep is repeated. Real functions stay far below it.
const DEPTH: usize = 500;

/// How many scopes a summary stands for.
const RUN: usize = 100;

/// For each scope, the one at the end of the run that it is in, if that run has a summary.
pub fn summaries(module: &Module, id: FunctionId, body: &Body) -> Table<ScopeId, Option<ScopeId>> {
    let mut ends = body.scopes.map(|_| None);
    if body.scopes.len() <= DEPTH {
        return ends;
    }
    let names = repeatable_names(module, id, body);
    let mut depths = body.scopes.map(|_| 0);
    // How many scopes up to each are in one run.
    let mut lengths = body.scopes.map(|_| 0);
    for (scope, about) in body.scopes.iter() {
        let Some(parent) = about.parent else { continue };
        depths[scope] = depths[parent] + 1;
        if depths[scope] < DEPTH || names[scope].is_none() {
            continue;
        }
        lengths[scope] = lengths[parent] % RUN + 1;
        if lengths[scope] < RUN {
            continue;
        }
        let run = || body.enclosing_scopes(scope).take(RUN);
        // In one block, a name could not hide its namesake.
        let mut seen = FxHashSet::default();
        let is_distinct = run().flat_map(|it| names[it].iter().flatten()).all(|it| seen.insert(it));
        if is_distinct && run().all(|it| ends[it].is_none()) {
            run().for_each(|it| ends[it] = Some(scope));
        }
    }
    ends
}

/// The names of each scope's variables; `None` if one of them is `static` or of variable length.
fn repeatable_names<'a>(
    module: &Module,
    id: FunctionId,
    body: &'a Body,
) -> Table<ScopeId, Option<Vec<&'a str>>> {
    let mut names = body.scopes.map(|_| Some(Vec::new()));
    for local in body.locals.values() {
        let Some(variable) = &local.variable else { continue };
        if module.types.lengths(local.ty).next().is_some() {
            names[variable.scope] = None;
        }
        names[variable.scope].iter_mut().for_each(|names| names.push(variable.name.as_str()));
    }
    let owners = module.globals.values().filter_map(|global| global.variable.as_ref()?.owner);
    owners.filter(|&(owner, _)| owner == id).for_each(|(_, scope)| names[scope] = None);
    names
}
