//! The functions and globals of the module being made, to which checking and lowering both add.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{self, FunctionId, GlobalId, Piece, Signature, TypeId};
use crate::support::Table;

#[derive(Default)]
pub struct Output {
    pub functions: Table<FunctionId, ir::Function>,
    /// The functions that have been lowered. A run for diagnostics alone does not keep their bodies.
    pub lowered: FxHashSet<FunctionId>,
    pub globals: Table<GlobalId, ir::Global>,
    /// The functions of the C library and of libgcc that are called without the program's asking.
    pub library: FxHashMap<String, FunctionId>,
    /// The functions with a call that may have been made without a prototype.
    pub loose_callers: FxHashSet<FunctionId>,
}

impl Output {
    /// Declares a library function apart from whatever the program declares under its name.
    pub fn library_function(&mut self, symbol: &str, signature: Signature) -> FunctionId {
        let entry = self.library.entry(symbol.to_owned());
        *entry.or_insert_with(|| self.functions.push(ir::Function::declaration(symbol, signature)))
    }

    /// Adds a global that is defined elsewhere.
    pub fn declare_global(&mut self, symbol: String, ty: TypeId) -> GlobalId {
        self.globals.push(ir::Global {
            symbol,
            ty,
            linkage: ir::Linkage::External,
            placement: ir::Placement::default(),
            read_only: false,
            is_thread_local: false,
            variable: None,
            contents: None,
        })
    }

    /// Adds a read-only global that has no name in the source.
    pub fn anonymous_global(&mut self, kind: &str, ty: TypeId, contents: Vec<Piece>) -> GlobalId {
        let id = self.declare_global(format!(".{kind}.{}", self.globals.len()), ty);
        let global = &mut self.globals[id];
        global.linkage = ir::Linkage::Internal;
        global.read_only = true;
        global.contents = Some(contents);
        id
    }
}
