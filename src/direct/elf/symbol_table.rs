//! An object's symbols.

use object::write::{self, Object, SymbolId, SymbolSection};
use object::{SymbolFlags, SymbolKind, SymbolScope, elf};
use rustc_hash::FxHashMap;

use super::{ObjectFile, Place};
use crate::direct::symbols::{Declaration, Kind};
use crate::ir::{Definition, Layout, Linkage, Visibility};

#[derive(Default)]
pub struct SymbolTable<'a> {
    by_name: FxHashMap<&'a str, SymbolId>,
    definitions: FxHashMap<Definition, Defined>,
}

#[derive(Clone, Copy)]
struct Defined {
    place: Place,
    size: u64,
    /// No other object can refer to it, or replace it.
    is_private: bool,
}

/// Where a symbol is defined.
enum Spot {
    Elsewhere,
    /// The linker makes room for it.
    Common(Layout),
    Here(Defined),
}

impl<'a> SymbolTable<'a> {
    pub fn private_place(&self, definition: Definition) -> Option<Place> {
        self.definitions.get(&definition).filter(|it| it.is_private).map(|it| it.place)
    }

    /// It comes after every definition. What is left undefined is weak only if all its uses are.
    pub fn refer(&mut self, object: &mut Object, declaration: Declaration<'a>) -> SymbolId {
        let undefined = || symbol(declaration, Spot::Elsewhere);
        let id =
            *self.by_name.entry(declaration.name).or_insert_with(|| object.add_symbol(undefined()));
        let known = object.symbol_mut(id);
        if known.is_undefined() && known.weak && declaration.linkage != Linkage::Weak {
            *known = undefined();
        }
        id
    }
}

impl<'a> ObjectFile<'a> {
    pub(super) fn define(&mut self, definition: Definition, place: Place, size: u64) {
        let declaration = Declaration::of_definition(self.job, self.unit, definition);
        let is_private =
            declaration.linkage == Linkage::Internal && !self.unit.shares(declaration.name);
        let defined = Defined { place, size, is_private };
        self.symbols.definitions.insert(definition, defined);
        // A debugger would print a literal's symbol beside every pointer to it.
        let is_literal = |id| {
            let global = &self.job.module.globals[id];
            global.variable.is_none() && global.read_only
        };
        if !(is_private && matches!(definition, Definition::Global(id) if is_literal(id))) {
            self.add_symbol(declaration, Spot::Here(defined));
        }
    }

    pub(super) fn define_common(&mut self, definition: Definition, layout: Layout) {
        let declaration = Declaration::of_definition(self.job, self.unit, definition);
        self.add_symbol(declaration, Spot::Common(layout));
    }

    pub(super) fn define_alias(&mut self, index: usize) {
        let alias = Definition::Alias(index);
        let target = self.unit.definitions().behind_aliases(self.job.module, alias);
        let defined = target.and_then(|target| self.symbols.definitions.get(&target).copied());
        let Defined { place, size, .. } = defined.expect("an alias is in its target's unit");
        self.define(alias, place, size);
    }

    /// A symbol that stands for nothing in the IR, and that nothing refers to.
    pub(super) fn define_hidden(&mut self, name: &str, place: Place, size: u64) {
        let visibility = Visibility::Hidden;
        let declaration =
            Declaration { name, kind: Kind::Data, linkage: Linkage::External, visibility };
        let defined = Defined { place, size, is_private: false };
        self.object.add_symbol(symbol(declaration, Spot::Here(defined)));
    }

    fn add_symbol(&mut self, declaration: Declaration<'a>, spot: Spot) {
        let id = self.object.add_symbol(symbol(declaration, spot));
        self.symbols.by_name.insert(declaration.name, id);
    }
}

fn symbol(declaration: Declaration, spot: Spot) -> write::Symbol {
    let is_private = matches!(spot, Spot::Here(Defined { is_private: true, .. }));
    let is_weak = declaration.linkage == Linkage::Weak;
    let (kind, st_type) = match (declaration.kind, &spot) {
        (Kind::ThreadLocal, _) => (SymbolKind::Tls, elf::STT_TLS),
        (_, Spot::Elsewhere) => (SymbolKind::Unknown, elf::STT_NOTYPE),
        (Kind::Function, _) => (SymbolKind::Text, elf::STT_FUNC),
        (Kind::Data, _) => (SymbolKind::Data, elf::STT_OBJECT),
    };
    let st_bind = match (is_private, is_weak) {
        (true, _) => elf::STB_LOCAL,
        (false, true) => elf::STB_WEAK,
        (false, false) => elf::STB_GLOBAL,
    };
    let (scope, visibility) = match declaration.visibility {
        _ if is_private => (SymbolScope::Compilation, elf::STV_DEFAULT),
        Visibility::Default => (SymbolScope::Dynamic, elf::STV_DEFAULT),
        Visibility::Protected => (SymbolScope::Dynamic, elf::STV_PROTECTED),
        Visibility::Hidden => (SymbolScope::Linkage, elf::STV_HIDDEN),
    };
    let (section, value, size) = match spot {
        Spot::Elsewhere => (SymbolSection::Undefined, 0, 0),
        Spot::Common(layout) => (SymbolSection::Common, layout.align, layout.size),
        Spot::Here(Defined { place, size, .. }) => {
            (SymbolSection::Section(place.section), place.offset, size)
        }
    };
    let flags = SymbolFlags::Elf { st_info: st_bind | st_type, st_other: visibility.into() };
    let name = declaration.name.into();
    write::Symbol { name, value, size, kind, scope, weak: is_weak, section, flags }
}
