//! Joins objects into one, as `ld -r` would, but for any target and with no tool to run.
//!
//! It handles what our own code generation writes, a program's assembly included: ELF with
//! explicit addends.

use object::read::elf::{ElfFile64, ElfSection64, ElfSymbol64};
use object::write::{self, SectionId, SymbolId, SymbolSection};
use object::{
    LittleEndian, Object, ObjectComdat, ObjectSection, ObjectSymbol, RelocationTarget,
    SectionFlags, SectionKind, SymbolFlags, SymbolKind, SymbolScope, elf,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Error;
use crate::ir::linking::{Claim, Outcome};

type Input<'data> = ElfFile64<'data, LittleEndian>;

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        Error::internal(error)
    }
}

impl From<write::Error> for Error {
    fn from(error: write::Error) -> Self {
        Error::internal(error)
    }
}

/// Takes objects in any order and joins them in the order of their numbers, so that threads can
/// hand theirs in as they finish, and only a few are in memory at a time.
pub struct Merger<'a> {
    /// `None` until the first object says which machine it is for.
    joined: Option<Joined<'a>>,
    to_localise: &'a FxHashSet<String>,
    early: FxHashMap<usize, Vec<u8>>,
    next: usize,
}

impl<'a> Merger<'a> {
    /// The symbols in `to_localise` become local.
    pub fn new(to_localise: &'a FxHashSet<String>) -> Self {
        Self { joined: None, to_localise, early: FxHashMap::default(), next: 0 }
    }

    /// Objects are numbered from 0.
    pub fn add(&mut self, number: usize, object: Vec<u8>) -> Result<(), Error> {
        self.early.insert(number, object);
        while let Some(bytes) = self.early.remove(&self.next) {
            let input = Input::parse(&bytes)?;
            self.joined.get_or_insert_with(|| Joined::new(&input, self.to_localise)).add(&input)?;
            self.next += 1;
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<Vec<u8>, Error> {
        let joined = self.joined.take().ok_or_else(|| Error::internal("there is no object"))?;
        Ok(joined.output.write()?)
    }
}

/// Joins the objects of several modules into one.
pub fn join(mut objects: Vec<Vec<u8>>) -> Result<Vec<u8>, Error> {
    if objects.len() == 1 {
        return Ok(objects.swap_remove(0));
    }
    let none = Default::default();
    let mut merger = Merger::new(&none);
    objects.into_iter().enumerate().try_for_each(|(number, object)| merger.add(number, object))?;
    merger.finish()
}

struct Joined<'a> {
    output: write::Object<'static>,
    sections: FxHashMap<SectionKey, SectionId>,
    globals: FxHashMap<Vec<u8>, SymbolId>,
    to_localise: &'a FxHashSet<String>,
}

/// Sections are joined only if they agree in all of these.
#[derive(PartialEq, Eq, Hash)]
struct SectionKey {
    name: Vec<u8>,
    flags: SectionFlags,
}

/// Each is one record for the whole object, and the same in every unit.
const SINGLE_RECORDS: [&[u8]; 2] = [b".riscv.attributes", b".note.gnu.property"];

/// Where an input section went, and at what offset; by section index.
type Placements = FxHashMap<usize, (SectionId, u64)>;

impl<'a> Joined<'a> {
    fn new(first: &Input, to_localise: &'a FxHashSet<String>) -> Self {
        let mut output = write::Object::new(
            object::BinaryFormat::Elf,
            first.architecture(),
            object::Endianness::Little,
        );
        output.flags = first.flags();
        Self { output, sections: FxHashMap::default(), globals: FxHashMap::default(), to_localise }
    }

    fn add(&mut self, input: &Input) -> Result<(), Error> {
        let mut placements = Placements::default();
        let grouped: FxHashSet<_> = input.comdats().flat_map(|group| group.sections()).collect();
        for section in input.sections().filter(|section| section.kind() != SectionKind::Metadata) {
            let is_grouped = grouped.contains(&section.index());
            placements.insert(section.index().0, self.add_section(&section, is_grouped)?);
        }
        // Each symbol's stand-in, and what to add to a relocation's addend. Index 0 is no symbol.
        let mut symbols = vec![None];
        for symbol in input.symbols() {
            symbols.push(Some(self.add_symbol(&symbol, &placements)?));
        }
        for group in input.comdats() {
            let (symbol, _) =
                symbols[group.symbol().0].ok_or_else(|| Error::internal("a group has no name"))?;
            let sections =
                group.sections().filter_map(|index| Some(placements.get(&index.0)?.0)).collect();
            self.output.add_comdat(write::Comdat { kind: group.kind(), symbol, sections });
        }
        for section in input.sections() {
            let Some(&(id, start)) = placements.get(&section.index().0) else { continue };
            for (offset, relocation) in section.relocations() {
                let target = match relocation.target() {
                    RelocationTarget::Symbol(index) => symbols[index.0],
                    _ => None,
                };
                // RISC-V's hints for relaxation have no symbol, and the writer needs one.
                let (symbol, shift) = target.unwrap_or_else(|| (self.output.section_symbol(id), 0));
                let offset = start + offset;
                let addend = relocation.addend() + shift as i64;
                self.output.add_relocation(
                    id,
                    write::Relocation { offset, symbol, addend, flags: relocation.flags() },
                )?;
            }
        }
        Ok(())
    }

    /// `is_grouped` if the linker may discard it with the rest of its group. Any other group is
    /// dissolved.
    fn add_section(
        &mut self,
        section: &ElfSection64<LittleEndian>,
        is_grouped: bool,
    ) -> Result<(SectionId, u64), Error> {
        let name = section.name_bytes()?;
        let mut flags = section.flags();
        if let SectionFlags::Elf { sh_flags, .. } = &mut flags {
            // The writer has an entry size only for strings of bytes. And merging debug strings takes
            // GNU ld long, and makes `llvm-dwarfdump --verify` reject them.
            let is_bytes = section.elf_section_header().sh_entsize.get(LittleEndian) == 1;
            if !(is_bytes && sh_flags.contains(elf::SHF_STRINGS | elf::SHF_ALLOC)) {
                sh_flags.remove(elf::SHF_MERGE | elf::SHF_STRINGS);
            }
            if !is_grouped {
                sh_flags.remove(elf::SHF_GROUP);
            }
        }
        let key = SectionKey { name: name.to_vec(), flags };
        let id = match self.sections.get(&key).filter(|_| !is_grouped) {
            Some(&id) if SINGLE_RECORDS.contains(&name) => return Ok((id, 0)),
            Some(&id) => id,
            None => {
                let id = self.output.add_section(Vec::new(), name.to_vec(), section.kind());
                self.output.section_mut(id).flags = flags;
                self.sections.insert(key, id);
                id
            }
        };
        let align = section.align().max(1);
        Ok(match section.kind().is_bss() {
            true => (id, self.output.append_section_bss(id, section.size(), align)),
            false => (id, self.output.append_section_data(id, section.data()?, align)),
        })
    }

    fn add_symbol(
        &mut self,
        symbol: &ElfSymbol64<LittleEndian>,
        placements: &Placements,
    ) -> Result<(SymbolId, u64), Error> {
        let name = symbol.name_bytes()?;
        let placement = symbol.section_index().and_then(|index| placements.get(&index.0).copied());
        // For a common symbol the value is its alignment.
        let info = symbol.elf_symbol();
        let value = placement.map_or(0, |(_, start)| start) + info.st_value.get(LittleEndian);
        // A constant's label is only a way to reach it, and there are many.
        let is_label = name.starts_with(b".LCPI");
        if let Some((section, _)) =
            placement.filter(|_| symbol.kind() == SymbolKind::Section || is_label)
        {
            return Ok((self.output.section_symbol(section), value));
        }
        let is_localised = !symbol.is_undefined()
            && symbol.name().is_ok_and(|name| self.to_localise.contains(name));
        let mut info = *info;
        if is_localised {
            info.set_st_info(elf::STB_LOCAL, info.st_type());
            info.st_other = Default::default();
        }
        let merged = write::Symbol {
            name: name.to_vec(),
            value,
            size: symbol.size(),
            kind: symbol.kind(),
            scope: if is_localised { SymbolScope::Compilation } else { symbol.scope() },
            weak: symbol.is_weak(),
            section: match placement {
                Some((section, _)) => SymbolSection::Section(section),
                None if symbol.is_undefined() => SymbolSection::Undefined,
                None if symbol.is_common() => SymbolSection::Common,
                None => SymbolSection::Absolute,
            },
            flags: SymbolFlags::Elf { st_info: info.st_info, st_other: info.st_other },
        };
        if symbol.is_local() {
            return Ok((self.output.add_symbol(merged), 0));
        }
        let Some(&id) = self.globals.get(name) else {
            let id = self.output.add_symbol(merged);
            self.globals.insert(name.to_vec(), id);
            return Ok((id, 0));
        };
        resolve(self.output.symbol_mut(id), merged);
        Ok((id, 0))
    }
}

/// Makes `known` what a linker would make of it and `new`.
fn resolve(known: &mut write::Symbol, new: write::Symbol) {
    let claim = |it: &write::Symbol| match it.section {
        SymbolSection::Undefined => None,
        SymbolSection::Common => Some(Claim::Common { size: it.size }),
        _ => Some(if it.weak { Claim::Weak } else { Claim::Strong }),
    };
    // A common symbol's value is its alignment, and it needs the most that any asks for.
    let alignment = (known.is_common() && new.is_common()).then(|| known.value.max(new.value));
    let replaces = match claim(&new) {
        Some(new) => new.against(claim(known)) == Outcome::Wins,
        // What stays undefined is weak only if all its uses are.
        None => known.is_undefined() && known.weak && !new.weak,
    };
    if replaces {
        *known = new;
    }
    known.value = alignment.unwrap_or(known.value);
}
