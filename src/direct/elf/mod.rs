//! Lays a unit's code and data out in an ELF object.

mod data;
mod sections;
mod symbol_table;

use std::os::unix::ffi::OsStrExt;

use object::write::{self, SectionId};
use object::{RelocationFlags, SectionKind, elf};
use rustc_hash::FxHashMap;

use self::symbol_table::SymbolTable;
use super::function::Code;
use super::symbols::Declaration;
use super::x64::{Destination, Reference, Route};
use crate::backend::partition::Unit;
use crate::backend::storage::RUNTIME_SECTION;
use crate::backend::{Error, Job};
use crate::ir::{Definition, FunctionId, GlobalId, LandingId, Symbol};

pub const FUNCTION_ALIGN: u64 = 16;

/// A byte of the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub section: SectionId,
    pub offset: u64,
}

impl Place {
    pub fn plus(self, bytes: u64) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }
}

/// What a relocation leads to.
#[derive(Clone, Copy, Debug)]
pub enum Referent {
    Place(Place),
    Symbol(Symbol),
    /// A function that the program need not declare.
    Library(&'static str),
}

pub struct Relocation {
    pub at: Place,
    pub kind: elf::RelocationType,
    pub referent: Referent,
    pub addend: i64,
}

pub struct ObjectFile<'a> {
    job: Job<'a>,
    unit: &'a Unit,
    object: write::Object<'static>,
    sections: FxHashMap<String, SectionId>,
    symbols: SymbolTable<'a>,
    landings: FxHashMap<(FunctionId, LandingId), Place>,
    /// They wait until every definition has its place.
    relocations: Vec<Relocation>,
    /// The table through which a debugger calls libm, if the unit has it.
    pub prompt_table: Option<Place>,
}

impl<'a> ObjectFile<'a> {
    pub fn new(job: Job<'a>, unit: &'a Unit) -> Self {
        let mut object = write::Object::new(
            object::BinaryFormat::Elf,
            object::Architecture::X86_64,
            object::Endianness::Little,
        );
        let path = job.sources.file(job.only.unwrap_or(job.module.files[0])).path();
        let path = job.options.debug.recorded_path(path);
        object.add_file_symbol(path.file_name().unwrap_or_default().as_bytes().to_vec());
        // Without it the linker would make the stack executable.
        object.add_section(Vec::new(), b".note.GNU-stack".to_vec(), SectionKind::Other);
        if job.module.settings.protects_control_flow {
            let both = elf::GNU_PROPERTY_X86_FEATURE_1_IBT | elf::GNU_PROPERTY_X86_FEATURE_1_SHSTK;
            object.add_elf_gnu_property_u32(elf::GNU_PROPERTY_X86_FEATURE_1_AND, both);
        }
        Self {
            job,
            unit,
            object,
            sections: FxHashMap::default(),
            symbols: SymbolTable::default(),
            landings: FxHashMap::default(),
            relocations: Vec::new(),
            prompt_table: None,
        }
    }

    /// Gives the place of its first byte.
    pub fn add_function(&mut self, id: FunctionId, code: &Code) -> Place {
        let function = &self.job.module.functions[id];
        let own_name =
            Some(&*function.symbol).filter(|_| self.job.module.settings.function_sections);
        let section = match (&function.span, &function.placement.section) {
            (None, _) => self.section(RUNTIME_SECTION, SectionKind::Text),
            (_, Some(name)) => self.section(name, SectionKind::Text),
            (_, None) => self.usual_section(SectionKind::Text, own_name),
        };
        let align = function.placement.align.unwrap_or(1).max(FUNCTION_ALIGN);
        let start = self.append(section, &code.text.bytes, align);
        self.define(Definition::Function(id), start, code.text.bytes.len() as u64);
        for (landing, &block) in function.body.iter().flat_map(|body| body.landings.iter()) {
            let offset = code.blocks[block].expect("a landing counts as reachable");
            self.landings.insert((id, landing), start.plus(offset.into()));
        }
        let tables = (!code.tables.is_empty()).then(|| {
            let bytes: Vec<_> = code.tables.iter().flat_map(|entry| entry.to_le_bytes()).collect();
            let section = self.usual_section(SectionKind::ReadOnlyData, own_name);
            self.append(section, &bytes, size_of::<u32>() as u64)
        });
        for &Reference { offset, target, route, addend } in &code.text.references {
            let referent = match target {
                Destination::Symbol(symbol) => Referent::Symbol(symbol),
                Destination::Library(name) => Referent::Library(name),
                Destination::Tables => {
                    Referent::Place(tables.expect("what is read has been written"))
                }
            };
            let kind = match route {
                Route::Direct => elf::R_X86_64_PC32,
                Route::Call => elf::R_X86_64_PLT32,
                Route::Table => elf::R_X86_64_REX_GOTPCRELX,
                Route::ThreadOffset => elf::R_X86_64_GOTTPOFF,
                Route::ThreadKey => elf::R_X86_64_TLSGD,
            };
            self.relocate(Relocation { at: start.plus(offset.into()), kind, referent, addend });
        }
        start
    }

    pub fn append(&mut self, section: SectionId, bytes: &[u8], align: u64) -> Place {
        Place { section, offset: self.object.append_section_data(section, bytes, align) }
    }

    pub fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }

    pub fn is_thread_local(&self, referent: Referent) -> bool {
        let globals = &self.job.module.globals;
        matches!(referent, Referent::Symbol(Symbol::Global(id)) if globals[id].is_thread_local)
    }

    /// The globals that the unit defines or, so far, refers to. Some come more than once.
    pub fn globals_in_use(&self) -> impl Iterator<Item = GlobalId> {
        let used = self.relocations.iter().filter_map(|relocation| match relocation.referent {
            Referent::Symbol(symbol) => match self.unit.definitions().of(symbol)? {
                Definition::Global(id) => Some(id),
                _ => None,
            },
            _ => None,
        });
        used.chain(self.unit.globals.iter().copied())
    }

    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        for Relocation { at, kind, referent, addend } in std::mem::take(&mut self.relocations) {
            let is_relative = kind == elf::R_X86_64_PC32 || kind == elf::R_X86_64_PLT32;
            let (symbol, offset) = match self.fixed_place(referent, kind) {
                // A `static` function's calls are many, and each would cost the linker time.
                Ok(to) if is_relative && to.section == at.section => {
                    let distance = (to.offset as i64 + addend - at.offset as i64) as i32;
                    self.write_at(at, &distance.to_le_bytes());
                    continue;
                }
                Ok(to) => (self.object.section_symbol(to.section), to.offset as i64),
                Err(declaration) => (self.symbols.refer(&mut self.object, declaration), 0),
            };
            let flags = RelocationFlags::Elf { r_type: kind };
            let relocation =
                write::Relocation { offset: at.offset, symbol, addend: addend + offset, flags };
            self.object.add_relocation(at.section, relocation)?;
        }
        Ok(self.object.write()?)
    }

    /// Where `referent` is, or else the symbol that the linker must look up.
    fn fixed_place(
        &self,
        referent: Referent,
        kind: elf::RelocationType,
    ) -> Result<Place, Declaration<'a>> {
        let symbol = match referent {
            Referent::Place(place) => return Ok(place),
            Referent::Library(name) => return Err(Declaration::external(name)),
            Referent::Symbol(Symbol::Landing(function, landing)) => {
                return Ok(self.landings[&(function, landing)]);
            }
            Referent::Symbol(symbol) => symbol,
        };
        // The linker keeps its tables by symbol, so the other kinds need one even for a `static`.
        let is_plain = [elf::R_X86_64_PC32, elf::R_X86_64_PLT32, elf::R_X86_64_64].contains(&kind);
        let definition = self.unit.definitions().of(symbol).filter(|_| is_plain);
        let place = definition.and_then(|definition| self.symbols.private_place(definition));
        place.ok_or_else(|| Declaration::of(self.job, self.unit, symbol))
    }
}
