//! What a name of a module stands for, given that declarations may share a symbol with a
//! definition.

use rustc_hash::FxHashMap;

use super::*;

/// What gives a symbol its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    Function(FunctionId),
    Global(GlobalId),
    /// An index into [`Module::aliases`].
    Alias(usize),
}

/// The definition, within one module, of each of its functions and globals.
#[derive(Debug, Default)]
pub struct Definitions {
    functions: Table<FunctionId, Option<Definition>>,
    globals: Table<GlobalId, Option<Definition>>,
}

impl Definitions {
    pub fn new(module: &Module) -> Self {
        let by_symbol: FxHashMap<_, _> =
            module.defined().map(|it| (module.symbol(it), it)).collect();
        let find = |symbol: &str| by_symbol.get(symbol).copied();
        Self {
            functions: module.functions.map(|function| find(&function.symbol)),
            globals: module.globals.map(|global| find(&global.symbol)),
        }
    }

    /// `None` if another object must define it. A landing belongs to its function.
    pub fn of(&self, symbol: Symbol) -> Option<Definition> {
        match symbol {
            Symbol::Function(id) | Symbol::Landing(id, _) => self.functions[id],
            Symbol::Global(id) => self.globals[id],
        }
    }

    /// The function or global behind any aliases; `None` if they lead out of the module, or round
    /// in a circle.
    pub fn behind_aliases(
        &self,
        module: &Module,
        mut definition: Definition,
    ) -> Option<Definition> {
        for _ in 0..=module.aliases.len() {
            let Definition::Alias(index) = definition else { return Some(definition) };
            definition = self.of(module.aliases[index].target)?;
        }
        None
    }
}

impl Module {
    /// Everything that the module's object defines.
    pub fn defined(&self) -> impl Iterator<Item = Definition> {
        let functions = self.functions.iter().filter(|(_, function)| function.is_defined());
        let globals = self.globals.iter().filter(|(_, global)| global.contents.is_some());
        let functions = functions.map(|(id, _)| Definition::Function(id));
        let globals = globals.map(|(id, _)| Definition::Global(id));
        functions.chain(globals).chain((0..self.aliases.len()).map(Definition::Alias))
    }

    pub fn symbol(&self, definition: Definition) -> &str {
        match definition {
            Definition::Function(id) => &self.functions[id].symbol,
            Definition::Global(id) => &self.globals[id].symbol,
            Definition::Alias(index) => &self.aliases[index].symbol,
        }
    }

    pub fn linkage(&self, definition: Definition) -> Linkage {
        match definition {
            Definition::Function(id) => self.functions[id].linkage,
            Definition::Global(id) => self.globals[id].linkage,
            Definition::Alias(index) => self.aliases[index].linkage,
        }
    }
}

impl Function {
    /// Whether the module's object has code for it.
    pub fn is_defined(&self) -> bool {
        self.body.is_some() && self.linkage != Linkage::InlineOnly
    }
}

impl Global {
    /// The bytes that it takes, with any flexible array member.
    pub fn size(&self, types: &Types) -> u64 {
        let last = self.contents.as_ref().and_then(|pieces| pieces.last());
        let filled = last.map_or(0, |piece| piece.offset + piece.data.size());
        types.global_layout(self.ty).map_or(0, |layout| layout.size).max(filled)
    }

    /// What its initial value points at.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.contents.iter().flatten().filter_map(|piece| match piece.data {
            Data::Bytes(_) => None,
            Data::Address { symbol, .. } => Some(symbol),
            Data::Distance { function, to, .. } => Some(Symbol::Landing(function, to)),
        })
    }
}

impl Body {
    /// Calls `visit` for each mention of a function or a global.
    pub fn for_each_symbol(&self, mut visit: impl FnMut(Symbol)) {
        let mut visit_operand = |operand| match operand {
            Operand::Global(id) => visit(Symbol::Global(id)),
            Operand::Function(id) => visit(Symbol::Function(id)),
            _ => {}
        };
        for block in self.blocks.values() {
            for operation in &block.operations {
                match operation.op {
                    Op::ThreadAddress(id) => visit_operand(Operand::Global(id)),
                    ref op => op.operands().for_each(&mut visit_operand),
                }
            }
            block.terminator.operand().into_iter().for_each(&mut visit_operand);
        }
    }
}
