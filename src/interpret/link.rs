//! Joins modules by symbol, as the linker would, and gives the globals their first values.

use rustc_hash::FxHashMap;

use super::libc::Library;
use super::memory::{Memory, Storage};
use super::value::Value;
use super::{Address, Fault};
use crate::ir::linking::{Claim, Outcome};
use crate::ir::{
    self, BlockId, Body, Data, Definitions, Function, FunctionId, Global, GlobalId, LandingId,
    Linkage, Module, Scalar, Symbol,
};
use crate::support::Table;

/// A function with a body.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    /// The index of its module.
    pub module: usize,
    pub id: FunctionId,
    pub function: &'a Function,
    pub body: &'a Body,
}

/// What the address of some code stands for. Each is an object of no size.
#[derive(Clone, Copy)]
pub enum Code<'a> {
    Defined(Definition<'a>),
    /// A function that no module defines.
    Library(&'a str),
    Label(Definition<'a>, BlockId),
}

/// A module, and what its names stand for. `None` is a name that nothing is known to define.
pub struct Linked<'a> {
    pub module: &'a Module,
    functions: Table<FunctionId, Option<Address>>,
    pub globals: Table<GlobalId, Option<Address>>,
    landings: FxHashMap<(FunctionId, LandingId), Address>,
}

pub struct Program<'a> {
    pub modules: Vec<Linked<'a>>,
    pub code: FxHashMap<Address, Code<'a>>,
    pub main: Definition<'a>,
}

/// The address of each thing that one module defines.
type Addresses = FxHashMap<ir::Definition, Address>;

struct Linker<'a, 'm> {
    memory: &'m mut Memory,
    code: FxHashMap<Address, Code<'a>>,
    /// The definitions that other modules can see.
    exports: FxHashMap<&'a str, (Claim, Address)>,
}

pub fn link<'a>(
    modules: &'a [Module],
    memory: &mut Memory,
    library: &Library,
) -> Result<Program<'a>, Fault> {
    let mut linker = Linker { memory, code: FxHashMap::default(), exports: FxHashMap::default() };
    let mut all = Vec::new();
    let mut defined = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        refuse_what_runs_unasked(module)?;
        let mut linked = Linked {
            module,
            functions: Table::default(),
            globals: Table::default(),
            landings: FxHashMap::default(),
        };
        defined.push(linker.define(index, &mut linked)?);
        all.push(linked);
    }
    for (linked, own) in all.iter_mut().zip(&defined) {
        linker.resolve(linked, own, library)?;
        for (id, global) in linked.module.globals.iter() {
            if let Some(&address) = own.get(&ir::Definition::Global(id)) {
                linked.initialise(global, address, linker.memory)?;
            }
        }
    }
    match linker.exports.get("main").and_then(|(_, address)| linker.code.get(address)) {
        Some(&Code::Defined(main)) => Ok(Program { modules: all, code: linker.code, main }),
        _ => Err(Fault::Link("the program has no entry point".to_owned())),
    }
}

fn refuse_what_runs_unasked(module: &Module) -> Result<(), Fault> {
    if !module.assembly.is_empty() {
        return Err(Fault::unsupported("`asm`"));
    }
    let mut behaviours = module.definitions().map(|(_, function, _)| &function.behaviour);
    if behaviours.any(|it| it.constructor.or(it.destructor).is_some()) {
        return Err(Fault::unsupported("constructors and destructors"));
    }
    Ok(())
}

impl<'a> Linker<'a, '_> {
    fn add_code(&mut self, code: Code<'a>) -> Result<Address, Fault> {
        let address = self.memory.allocate(Storage::ReadOnly, 0)?;
        self.code.insert(address, code);
        Ok(address)
    }

    fn define(&mut self, index: usize, linked: &mut Linked<'a>) -> Result<Addresses, Fault> {
        let module = linked.module;
        let definitions = Definitions::new(module);
        let mut own = Addresses::default();
        for definition in module.defined() {
            let address = match definition {
                ir::Definition::Function(id) => self.define_function(index, id, linked)?,
                ir::Definition::Global(id) => {
                    let size = module.globals[id].size(&module.types);
                    let address = self.memory.allocate(Storage::Static, size)?;
                    self.memory.fill(address, size, Value::ZERO)?;
                    address
                }
                // Aliases come last.
                ir::Definition::Alias(_) => {
                    own[&definitions
                        .behind_aliases(module, definition)
                        .expect("the validator requires a target")]
                }
            };
            own.insert(definition, address);
            self.export(module.symbol(definition), module.linkage(definition), address)?;
        }
        Ok(own)
    }

    fn define_function(
        &mut self,
        index: usize,
        id: FunctionId,
        linked: &mut Linked<'a>,
    ) -> Result<Address, Fault> {
        let function = &linked.module.functions[id];
        let body = function.body.as_ref().expect("it is defined");
        let definition = Definition { module: index, id, function, body };
        for (landing, &block) in body.landings.iter() {
            linked.landings.insert((id, landing), self.add_code(Code::Label(definition, block))?);
        }
        self.add_code(Code::Defined(definition))
    }

    fn export(&mut self, symbol: &'a str, linkage: Linkage, address: Address) -> Result<(), Fault> {
        let Some(claim) = Claim::of(linkage, self.memory.size(address)) else { return Ok(()) };
        match claim.against(self.exports.get(symbol).map(|&(earlier, _)| earlier)) {
            Outcome::Wins => drop(self.exports.insert(symbol, (claim, address))),
            Outcome::GivesWay => {}
            Outcome::Clashes => return Err(Fault::Link(format!("`{symbol}` is defined twice"))),
        }
        Ok(())
    }

    fn resolve(
        &mut self,
        linked: &mut Linked<'a>,
        own: &Addresses,
        library: &Library,
    ) -> Result<(), Fault> {
        let module = linked.module;
        let definitions = Definitions::new(module);
        let internal = |symbol| {
            let definition = definitions.of(symbol)?;
            (module.linkage(definition) == Linkage::Internal).then(|| own[&definition])
        };
        for (id, global) in module.globals.iter() {
            let defined = internal(Symbol::Global(id)).or_else(|| self.exported(&global.symbol));
            linked.globals.push(defined.or_else(|| library.global(&global.symbol)));
        }
        for (id, function) in module.functions.iter() {
            let mut address =
                internal(Symbol::Function(id)).or_else(|| self.exported(&function.symbol));
            // Whether a weak one is null depends on the libraries.
            if address.is_none() && function.linkage != Linkage::Weak {
                let added = self.add_code(Code::Library(&function.symbol))?;
                self.export(&function.symbol, Linkage::Weak, added)?;
                address = Some(added);
            }
            linked.functions.push(address);
        }
        Ok(())
    }

    fn exported(&self, symbol: &str) -> Option<Address> {
        self.exports.get(symbol).map(|&(_, address)| address)
    }
}

impl Linked<'_> {
    pub fn address_of(&self, symbol: Symbol) -> Result<Address, Fault> {
        let (address, kind, name) = match symbol {
            Symbol::Global(id) => {
                (self.globals[id], "the variable", &self.module.globals[id].symbol)
            }
            Symbol::Function(id) => {
                (self.functions[id], "the function", &self.module.functions[id].symbol)
            }
            Symbol::Landing(id, landing) => (
                self.landings.get(&(id, landing)).copied(),
                "the labels of",
                &self.module.functions[id].symbol,
            ),
        };
        address.ok_or_else(|| Fault::unsupported(format!("{kind} `{name}`")))
    }

    fn initialise(
        &self,
        global: &Global,
        address: Address,
        memory: &mut Memory,
    ) -> Result<(), Fault> {
        for piece in global.contents.iter().flatten() {
            let place = address.plus(piece.offset);
            match piece.data {
                Data::Bytes(ref bytes) => memory.write(place, bytes)?,
                Data::Address { symbol, addend } => {
                    let pointer = memory.offset(self.address_of(symbol)?.value(), addend.into())?;
                    memory.store(place, Scalar::Pointer, pointer)?;
                }
                Data::Distance { .. } => {
                    return Err(Fault::unsupported("distances between labels"));
                }
            }
        }
        if global.read_only {
            memory.make_read_only(address);
        }
        Ok(())
    }
}
