//! What the linker is told of each function, global and alias.

use crate::backend::Job;
use crate::backend::partition::Unit;
use crate::backend::storage::function_visibility;
use crate::ir::{Definition, Linkage, Relocation, Symbol, Visibility};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Data,
    ThreadLocal,
}

#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub name: &'a str,
    pub kind: Kind,
    pub linkage: Linkage,
    pub visibility: Visibility,
}

impl<'a> Declaration<'a> {
    /// That of the module's definition of `symbol`, or else its own.
    pub fn of(job: Job<'a>, unit: &Unit, symbol: Symbol) -> Self {
        let own = match symbol {
            Symbol::Function(id) | Symbol::Landing(id, _) => Definition::Function(id),
            Symbol::Global(id) => Definition::Global(id),
        };
        Self::of_definition(job, unit, unit.definitions().of(symbol).unwrap_or(own))
    }

    pub fn of_definition(job: Job<'a>, unit: &Unit, definition: Definition) -> Self {
        let module = job.module;
        let visibility = match definition {
            Definition::Function(id) => function_visibility(job, &module.functions[id]),
            Definition::Global(id) => module.globals[id].placement.visibility,
            Definition::Alias(index) => module.aliases[index].visibility,
        };
        let kind = match unit.definitions().behind_aliases(module, definition) {
            Some(Definition::Global(id)) if module.globals[id].is_thread_local => Kind::ThreadLocal,
            Some(Definition::Global(_)) => Kind::Data,
            _ => Kind::Function,
        };
        let linkage = module.linkage(definition);
        Self {
            name: module.symbol(definition),
            kind,
            linkage,
            // It stays hidden until the units that share it are merged.
            visibility: if linkage == Linkage::Internal { Visibility::Hidden } else { visibility },
        }
    }

    /// A function of a library.
    pub fn external(name: &'a str) -> Self {
        let visibility = Visibility::Default;
        Self { name, kind: Kind::Function, linkage: Linkage::External, visibility }
    }
}

/// Whether `symbol` is sure to be in the same executable or library as the unit's code. Any other
/// is reached through a table, so that the object can go into either. The linker takes those steps
/// out of an executable.
pub fn is_near(job: Job, unit: &Unit, symbol: Symbol) -> bool {
    let Declaration { linkage, visibility, .. } = Declaration::of(job, unit, symbol);
    let is_defined = unit.definitions().of(symbol).is_some();
    match symbol {
        Symbol::Landing(..) => true,
        // Its address may be null.
        _ if linkage == Linkage::Weak && !is_defined => false,
        _ if job.relocation() == Relocation::Fixed && is_defined => true,
        _ => visibility == Visibility::Hidden || visibility == Visibility::Protected && is_defined,
    }
}
