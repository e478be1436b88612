//! Why a variable is unavailable where it is.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::History;
use crate::annotate::catalog::{Catalog, FunctionKey, OperationId, VariableId};
use crate::annotate::listing::{Code, Home, Homes};
use crate::llvm::trace::{INLINER, Loss, REGISTER_ALLOCATION};

/// What the IR says of a variable, at the operation that an instruction came from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum InIr {
    /// Neither it nor the code in hand has a value for the variable anywhere.
    Lost,
    Available,
    /// A record says that it has no value.
    Dropped,
    /// No record reaches here on every path.
    Unset,
    /// The IR has no instruction for the operation.
    Unknown,
}

impl History {
    /// The pass that took the last value of a variable in `host`.
    pub fn loser(&self, catalog: &Catalog, id: VariableId, host: FunctionKey) -> Option<&str> {
        let hosts = self.variables.get(&id)?;
        let Some(trace) = hosts.get(&host) else {
            let own = hosts.get(&catalog.variables[id].function)?;
            let loss = own.lost_by.as_ref().filter(|loss| !loss.is_in_machine_code);
            return Some(loss.map_or(INLINER, |loss| &loss.pass));
        };
        // Records that last to the end may still cover no instruction of the variable's scope.
        Some(trace.lost_by.as_ref().map_or("code generation", |loss| &loss.pass))
    }

    /// Gives a reason for each variable that is in scope at an instruction of `code`, and has no
    /// home there. `ir` is the same function as LLVM IR, and may be `code` itself.
    pub fn gaps(&self, catalog: &Catalog, code: &Code, ir: &Code) -> Homes {
        let mut gaps = Homes::default();
        let Some(host) = code.function else { return gaps };
        let is_ir = std::ptr::eq(code, ir);
        let mut in_ir = FxHashMap::default();
        for (index, line) in ir.instructions().enumerate() {
            in_ir.entry(line.source.trail()).or_insert(index);
        }
        let mut reasons: FxHashMap<_, Option<Rc<str>>> = FxHashMap::default();
        for (index, line) in code.instructions().enumerate() {
            let trail = line.source.trail();
            let counterpart = if is_ir { Some(index) } else { in_ir.get(trail).copied() };
            for (calls, id) in catalog.visible(trail) {
                let is_static = catalog.variables[id].symbol.is_some();
                if is_static || code.homes.at(calls, id, index).is_some() {
                    continue;
                }
                let is_located = code.located.as_ref().is_some_and(|all| all.contains(&id));
                let state = if is_located { state(ir, calls, id, counterpart) } else { InIr::Lost };
                let explain = || self.reason(catalog, id, host, state).map(Rc::from);
                if let Some(reason) = reasons.entry((id, state)).or_insert_with(explain) {
                    let gap = Home { instructions: index..index + 1, place: reason.clone() };
                    gaps.extend(calls, id, gap);
                }
            }
        }
        gaps
    }

    fn reason(
        &self,
        catalog: &Catalog,
        id: VariableId,
        host: FunctionKey,
        state: InIr,
    ) -> Option<String> {
        let is_suspect = |loss: &&Loss| match state {
            InIr::Lost => false,
            InIr::Available => loss.is_in_machine_code,
            InIr::Dropped | InIr::Unset => !loss.is_in_machine_code,
            InIr::Unknown => true,
        };
        let mut passes = Vec::new();
        for loss in self.interruptions(catalog, id, host).filter(is_suspect) {
            if !passes.contains(&&*loss.pass) {
                passes.push(&loss.pass);
            }
        }
        match state {
            InIr::Lost => passes.extend(self.loser(catalog, id, host)),
            InIr::Available | InIr::Unknown => passes.push(REGISTER_ALLOCATION),
            InIr::Unset => return Some("not set yet, or dropped where paths join".to_owned()),
            InIr::Dropped => {}
        }
        (!passes.is_empty()).then(|| format!("dropped by {}", passes.join(" or ")))
    }

    /// The passes that took some of a variable's values, in `host` or before it was inlined there.
    fn interruptions(
        &self,
        catalog: &Catalog,
        id: VariableId,
        host: FunctionKey,
    ) -> impl Iterator<Item = &Loss> {
        let trace = |function| self.variables.get(&id)?.get(&function);
        let arrival = trace(host).map_or(0, |trace| trace.first_seen);
        let losses = |function| trace(function).into_iter().flat_map(|it| &it.interrupted_by);
        let earlier = losses(catalog.variables[id].function).filter(move |it| it.time < arrival);
        earlier.chain(losses(host))
    }
}

fn state(ir: &Code, calls: &[OperationId], id: VariableId, index: Option<usize>) -> InIr {
    match index {
        None => InIr::Unknown,
        Some(index) if ir.homes.at(calls, id, index).is_some() => InIr::Available,
        Some(index) if ir.dropped.at(calls, id, index).is_some() => InIr::Dropped,
        Some(_) => InIr::Unset,
    }
}
