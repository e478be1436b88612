//! Joins modules by symbol, as the linker would, and gives the globals their first values.

use rustc_hash::FxHashMap;

use super::libc::Library;
use super::memory::{Memory, Storage};
use super::value::Value;
use super::{Address, Fault};
use crate::ir::{Body, Data, Function, FunctionId, GlobalId, Linkage, Module, Scalar};
use crate::support::Table;

/// A function with a body.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    /// The index of its module.
    pub unit: usize,
    pub id: FunctionId,
    pub function: &'a Function,
    pub body: &'a Body,
}

/// A module, and what its names stand for. `None` is a name that no module defines.
pub struct Unit<'a> {
    pub module: &'a Module,
    pub functions: Table<FunctionId, Option<Definition<'a>>>,
    pub globals: Table<GlobalId, Option<Address>>,
}

pub struct Program<'a> {
    pub units: Vec<Unit<'a>>,
    pub main: Definition<'a>,
}

/// The definitions that other modules can see.
struct Exports<'a, T>(FxHashMap<&'a str, (Linkage, T)>);

impl<'a, T: Copy> Exports<'a, T> {
    fn add(&mut self, symbol: &'a str, linkage: Linkage, item: T) -> Result<(), Fault> {
        match (self.0.get(symbol), linkage) {
            (_, Linkage::Internal) | (Some(_), Linkage::Weak) => {}
            (Some((Linkage::External, _)), _) => {
                return Err(Fault::Link(format!("`{symbol}` is defined twice")));
            }
            _ => drop(self.0.insert(symbol, (linkage, item))),
        }
        Ok(())
    }

    fn resolve(&self, symbol: &str, linkage: Linkage, own: Option<T>) -> Option<T> {
        let exported = || self.0.get(symbol).map(|&(_, item)| item);
        if linkage == Linkage::Internal { own } else { exported() }
    }
}

pub fn link<'a>(
    modules: &'a [Module],
    memory: &mut Memory,
    library: &Library,
) -> Result<Program<'a>, Fault> {
    let (mut functions, mut globals) = (Exports(Default::default()), Exports(Default::default()));
    let mut units = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        let (own_functions, own_globals) =
            (module.functions.map(|_| None), module.globals.map(|_| None));
        let mut unit = Unit { module, functions: own_functions, globals: own_globals };
        for (id, function, body) in module.definitions() {
            let definition = Definition { unit: index, id, function, body };
            functions.add(&function.symbol, function.linkage, definition)?;
            unit.functions[id] = Some(definition);
        }
        for (id, global) in module.globals.iter().filter(|(_, it)| it.contents.is_some()) {
            let size = module.types.layout(global.ty).ok_or(Fault::MemoryLimit)?.size;
            let address = memory.allocate(Storage::Static, size)?;
            memory.fill(address, size, Value::ZERO)?;
            globals.add(&global.symbol, global.linkage, address)?;
            unit.globals[id] = Some(address);
        }
        units.push(unit);
    }
    for unit in &mut units {
        let own_globals = unit.globals.clone();
        for (id, function) in unit.module.functions.iter() {
            let own = unit.functions[id];
            unit.functions[id] = functions.resolve(&function.symbol, function.linkage, own);
        }
        for (id, global) in unit.module.globals.iter() {
            let defined = globals.resolve(&global.symbol, global.linkage, own_globals[id]);
            unit.globals[id] = defined.or_else(|| library.global(&global.symbol));
        }
        for (id, address) in own_globals.iter() {
            address.map_or(Ok(()), |address| unit.initialise(id, address, memory))?;
        }
    }
    let main = functions.resolve("main", Linkage::External, None);
    let main = main.ok_or_else(|| Fault::Link("the program has no entry point".to_owned()))?;
    Ok(Program { units, main })
}

impl Unit<'_> {
    pub fn address_of(&self, global: GlobalId) -> Result<Address, Fault> {
        let symbol = &self.module.globals[global].symbol;
        self.globals[global].ok_or_else(|| Fault::Unsupported(format!("the variable `{symbol}`")))
    }

    fn initialise(&self, id: GlobalId, address: Address, memory: &mut Memory) -> Result<(), Fault> {
        let global = &self.module.globals[id];
        for piece in global.contents.iter().flatten() {
            let place = address.plus(piece.offset);
            match piece.data {
                Data::Bytes(ref bytes) => memory.write(place, bytes)?,
                Data::Address { symbol: crate::ir::Symbol::Global(global), addend } => {
                    let pointer = memory.offset(self.address_of(global)?.value(), addend.into())?;
                    memory.store(place, Scalar::Pointer, pointer)?;
                }
                _ => return Err(Fault::Unsupported("pointers to code".into())),
            }
        }
        if global.read_only {
            memory.make_read_only(address);
        }
        Ok(())
    }
}
