//! Takes the sections that gimli writes into the object, with their relocations.

use gimli::write::{Address, EndianVec, RelocateWriter, RelocationTarget};
use gimli::{LittleEndian, SectionId};
use object::{SectionKind, elf};

use crate::direct::elf::{ObjectFile, Place, Referent, Relocation};

#[derive(Clone)]
pub struct Section {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<gimli::write::Relocation>,
}

impl Default for Section {
    fn default() -> Self {
        Self { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() }
    }
}

impl RelocateWriter for Section {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: gimli::write::Relocation) {
        self.relocations.push(relocation);
    }
}

/// An address that the linker will fill in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    /// An index into the [`Addresses`].
    pub base: usize,
    pub offset: u64,
}

impl Start {
    pub fn plus(self, bytes: impl Into<u64>) -> Address {
        Address::Symbol { symbol: self.base, addend: (self.offset + bytes.into()) as i64 }
    }

    pub fn address(self) -> Address {
        self.plus(0u8)
    }
}

/// gimli knows a symbol by a number, and this is what each stands for.
#[derive(Default)]
pub struct Addresses {
    bases: Vec<Referent>,
    sections: rustc_hash::FxHashMap<object::write::SectionId, usize>,
}

impl Addresses {
    pub fn of(&mut self, referent: Referent) -> Start {
        self.bases.push(referent);
        Start { base: self.bases.len() - 1, offset: 0 }
    }

    /// Places in one section get one base.
    pub fn of_place(&mut self, Place { section, offset }: Place) -> Start {
        let base = *self.sections.entry(section).or_insert_with(|| {
            self.bases.push(Referent::Place(Place { section, offset: 0 }));
            self.bases.len() - 1
        });
        Start { base, offset }
    }
}

pub fn add_to(file: &mut ObjectFile, sections: &[(SectionId, &Section)], addresses: &Addresses) {
    let filled = sections.iter().filter(|(_, section)| !section.bytes.slice().is_empty());
    let place = |&(id, section): &(SectionId, _)| {
        let (kind, align) = match id {
            SectionId::EhFrame => (SectionKind::ReadOnlyData, 8),
            _ => (SectionKind::Debug, 1),
        };
        let output = file.section(id.name(), kind);
        (id, section, file.append(output, Section::writer(section).slice(), align))
    };
    let placed: Vec<_> = filled.map(place).collect();
    let start_of = |wanted| {
        let found = placed.iter().find(|&&(id, ..)| id == wanted);
        found.expect("gimli refers only to what it has written").2
    };
    for &(_, section, start) in &placed {
        for relocation in &section.relocations {
            let at = start.plus(relocation.offset as u64);
            let referent = match relocation.target {
                RelocationTarget::Symbol(index) => addresses.bases[index],
                RelocationTarget::Section(id) => Referent::Place(start_of(id)),
            };
            let kind = match (relocation.eh_pe, relocation.size) {
                (Some(_), _) => elf::R_X86_64_PC32,
                (None, 4) => elf::R_X86_64_32,
                _ if file.is_thread_local(referent) => {
                    // gimli can relocate only the operand of `DW_OP_addr`, and this is an offset.
                    file.write_at(Place { offset: at.offset - 1, ..at }, &[gimli::DW_OP_const8u.0]);
                    elf::R_X86_64_DTPOFF64
                }
                _ => elf::R_X86_64_64,
            };
            file.relocate(Relocation { at, kind, referent, addend: relocation.addend });
        }
    }
}
