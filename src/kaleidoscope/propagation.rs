//! Finds the functions that an error can come out of, so that only their calls are tested for one.

use super::declarations::{DeclarationId, Declarations};
use super::library::{self, Special};
use super::lower::Raises;
use super::resolve::{Meaning, Resolution};
use crate::support::Table;

/// Who calls whom, and who raises.
#[derive(Default)]
pub struct CallGraph {
    /// Each as its callee and its caller.
    calls: Vec<(DeclarationId, DeclarationId)>,
    raisers: Vec<DeclarationId>,
}

pub struct Propagation(Table<DeclarationId, Raises>);

impl CallGraph {
    pub fn add(&mut self, resolution: &Resolution) {
        let Some(caller) = resolution.function() else { return };
        for meaning in resolution.meanings.values() {
            match *meaning {
                Meaning::Function(callee) => self.calls.push((callee, caller)),
                Meaning::Special(Special::Raise) => self.raisers.push(caller),
                _ => {}
            }
        }
    }

    pub fn solve(self, known: &Declarations) -> Propagation {
        let mut raises = known.table.map(|declaration| {
            let is_foreign =
                declaration.definition.is_none() && library::arity(&declaration.name).is_none();
            if is_foreign { Raises::Beneath } else { Raises::Never }
        });
        let mut callers = known.table.map(|_| Vec::new());
        self.calls.into_iter().for_each(|(callee, caller)| callers[callee].push(caller));
        let mut pending = self.raisers;
        while let Some(function) = pending.pop() {
            raises[function] = Raises::Maybe;
            pending.append(&mut callers[function]);
        }
        Propagation(raises)
    }
}

impl Propagation {
    pub fn raises(&self, function: DeclarationId) -> Raises {
        self.0[function]
    }
}
