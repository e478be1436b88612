//! Puts a unit's globals, aliases and tables of functions in its object.

use object::{SectionKind, elf};

use super::{ObjectFile, Place, Referent, Relocation};
use crate::backend::prompt;
use crate::backend::storage::{StartupList, global_alignment, startup_lists};
use crate::ir::{self, Data, Definition, Global, GlobalId, Layout, Linkage, Piece, Symbol};

const POINTER_SIZE: u64 = 8;

impl ObjectFile<'_> {
    /// It comes after the functions, whose labels an initial value may point at.
    pub fn add_data(&mut self) {
        self.unit.globals.iter().for_each(|&id| self.add_global(id));
        self.unit.aliases.iter().for_each(|&index| self.define_alias(index));
        if self.unit.is_first {
            for StartupList { section, functions } in startup_lists(self.job) {
                let section = self.section(&section, SectionKind::Data);
                let functions = functions.into_iter().map(Symbol::Function).map(Referent::Symbol);
                self.add_pointers(section, functions);
            }
        }
        if let Some(symbol) = prompt::table_symbol(self.job, self.unit) {
            let functions = self.job.module.prompt_functions.iter();
            let size = POINTER_SIZE * functions.len() as u64;
            let section = self.usual_section(SectionKind::ReadOnlyDataWithRel, None);
            let table = self.add_pointers(section, functions.map(|it| Referent::Library(it.0)));
            self.define_hidden(&symbol, table, size);
            self.prompt_table = Some(table);
        }
    }

    fn add_pointers(
        &mut self,
        section: object::write::SectionId,
        referents: impl Iterator<Item = Referent>,
    ) -> Place {
        let start = self.append(section, &[], POINTER_SIZE);
        for referent in referents {
            let at = self.append(section, &[0; POINTER_SIZE as usize], POINTER_SIZE);
            self.relocate(Relocation { at, kind: elf::R_X86_64_64, referent, addend: 0 });
        }
        start
    }

    fn add_global(&mut self, id: GlobalId) {
        let module = self.job.module;
        let global = &module.globals[id];
        let size = global.size(&module.types);
        let align = global_alignment(self.job, global);
        if global.linkage == Linkage::Common {
            return self.define_common(Definition::Global(id), Layout { size: size.max(1), align });
        }
        let kind = self.kind_of(global);
        let section = match &global.placement.section {
            Some(name) => self.section(name, kind),
            None => {
                let is_apart = module.settings.data_sections && global.variable.is_some();
                self.usual_section(kind, is_apart.then_some(&global.symbol))
            }
        };
        let place = if self.object.section(section).is_bss() {
            Place { section, offset: self.object.append_section_bss(section, size.max(1), align) }
        } else {
            let place = self.append(section, &vec![0; size as usize], align);
            global.contents.iter().flatten().for_each(|piece| self.fill(place, piece));
            place
        };
        self.define(Definition::Global(id), place, size);
    }

    fn kind_of(&self, global: &Global) -> SectionKind {
        let pieces = global.contents.as_deref().unwrap_or_default();
        let is_zero = |piece: &Piece| match &piece.data {
            Data::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
            _ => false,
        };
        let is_relocated = self.job.relocation() != ir::Relocation::Fixed
            && pieces.iter().any(|piece| matches!(piece.data, Data::Address { .. }));
        match pieces.iter().all(is_zero) {
            true if global.is_thread_local => SectionKind::UninitializedTls,
            false if global.is_thread_local => SectionKind::Tls,
            _ if global.read_only && is_relocated => SectionKind::ReadOnlyDataWithRel,
            _ if global.read_only => SectionKind::ReadOnlyData,
            true => SectionKind::UninitializedData,
            false => SectionKind::Data,
        }
    }

    fn fill(&mut self, global: Place, piece: &Piece) {
        let at = global.plus(piece.offset);
        match piece.data {
            Data::Bytes(ref bytes) => self.write_at(at, bytes),
            Data::Address { symbol, addend } => {
                let referent = Referent::Symbol(symbol);
                self.relocate(Relocation { at, kind: elf::R_X86_64_64, referent, addend });
            }
            Data::Distance { function, to, from, scalar } => {
                let [to, from] =
                    [to, from].map(|it| i128::from(self.landings[&(function, it)].offset));
                self.write_at(at, &(to - from).to_le_bytes()[..scalar.size() as usize]);
            }
        }
    }

    pub fn write_at(&mut self, at: Place, bytes: &[u8]) {
        let contents = self.object.section_mut(at.section).data_mut();
        contents[at.offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }
}
