//! Decides which unit defines each global and alias, and finds the internal symbols that must
//! cross between units. Whatever is defined once has one address, wherever that is taken.

use rustc_hash::FxHashSet;

use super::{Unit, body, owner};
use crate::backend::Job;
use crate::ir::{Definition, Definitions, FunctionId, Global, GlobalId, Linkage, Module, Symbol};
use crate::support::Table;

struct Homes<'a> {
    module: &'a Module,
    definitions: &'a Definitions,
    functions: Table<FunctionId, Option<usize>>,
    /// `None` until some unit uses it.
    globals: Table<GlobalId, Option<usize>>,
    shared: FxHashSet<String>,
}

/// Gives each global to its function's unit, or else to the first that uses it. Returns the internal
/// symbols that a unit other than their own may refer to.
pub fn settle(job: Job, units: &mut [Unit]) -> FxHashSet<String> {
    let module = job.module;
    let definitions = units[0].definitions.clone();
    let mut functions = module.functions.map(|_| None);
    for (index, unit) in units.iter().enumerate() {
        unit.functions.iter().for_each(|&id| functions[id] = Some(index));
    }
    let globals = module.globals.map(|global| functions[labelled(global).or(owner(global))?]);
    let mut homes = Homes {
        module,
        definitions: &definitions,
        functions,
        globals,
        shared: FxHashSet::default(),
    };
    // With one unit, everything is at home.
    if units.len() > 1 || job.only.is_some() {
        homes.follow_references(units);
    }
    // The globals go with the module's first file. Each other file gets the strings that it uses.
    if job.only.is_some_and(|file| file != module.files[0]) {
        let used = homes.globals.iter();
        for (id, home) in used.filter(|&(id, _)| module.globals[id].linkage == Linkage::Internal) {
            home.iter().for_each(|&home| units[home].add_global(module, id));
        }
        return homes.shared;
    }
    for definition in module.defined() {
        let Some(home) = homes.home(definition, 0) else { continue };
        match definition {
            // The labels of a function that is only there to be inlined have no address.
            Definition::Global(id)
                if labelled(&module.globals[id])
                    .is_some_and(|it| homes.functions[it].is_none()) => {}
            Definition::Global(id) => units[home].add_global(module, id),
            Definition::Alias(index) => units[home].aliases.push(index),
            Definition::Function(_) => {}
        }
    }
    homes.shared
}

/// The function whose labels the global points at. Only that function's unit can name them.
fn labelled(global: &Global) -> Option<FunctionId> {
    global.symbols().find_map(|symbol| match symbol {
        Symbol::Landing(function, _) => Some(function),
        _ => None,
    })
}

impl Homes<'_> {
    fn follow_references(&mut self, units: &[Unit]) {
        let module = self.module;
        for (index, unit) in units.iter().enumerate() {
            for &id in unit.functions.iter().chain(&unit.imports) {
                body(module, id).for_each_symbol(|symbol| self.refer_to(symbol, index));
            }
        }
        for definition in module.defined() {
            let home = self.home(definition, 0).unwrap_or(0);
            let is_used = match definition {
                Definition::Global(id) => {
                    module.globals[id].symbols().for_each(|symbol| self.refer_to(symbol, home));
                    module.globals[id].placement.is_used
                }
                Definition::Function(id) => {
                    let function = &module.functions[id];
                    if function.behaviour.constructor.or(function.behaviour.destructor).is_some() {
                        self.refer_to(Symbol::Function(id), 0);
                    }
                    function.placement.is_used
                }
                Definition::Alias(_) => false,
            };
            if is_used || units[0].is_named_in_assembly(module.symbol(definition)) {
                self.share(definition);
            }
        }
    }

    /// The unit of `definition`. A global that has none yet goes to `user`.
    fn home(&mut self, definition: Definition, user: usize) -> Option<usize> {
        match self.definitions.behind_aliases(self.module, definition)? {
            Definition::Function(id) => self.functions[id],
            Definition::Global(id) => Some(*self.globals[id].get_or_insert(user)),
            Definition::Alias(_) => None,
        }
    }

    fn refer_to(&mut self, symbol: Symbol, user: usize) {
        if let Some(definition) = self.definitions.of(symbol)
            && self.home(definition, user) != Some(user)
        {
            self.share(definition);
        }
    }

    fn share(&mut self, definition: Definition) {
        let symbol = self.module.symbol(definition);
        if self.module.linkage(definition) == Linkage::Internal && !self.shared.contains(symbol) {
            self.shared.insert(symbol.to_owned());
        }
    }
}
