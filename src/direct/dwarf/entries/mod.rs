//! The entries of one compile unit.

mod types;

use gimli::write::{
    Address, AttributeValue, DebuggingInformationEntry, DwarfUnit, FileId, FileInfo, LineProgram,
    LineString, Range, RangeList, Sections, UnitEntryId,
};
use gimli::{DwAt, DwTag, Encoding, Format, LineEncoding};
use rustc_hash::FxHashMap;

use super::sections::{Section, Start};
use crate::backend::Job;
use crate::backend::describe::{Name, RecordedFile};
use crate::direct::elf::FUNCTION_ALIGN;

/// The address of a global.
#[derive(Clone, Copy)]
pub struct Global {
    pub start: Start,
    pub is_thread_local: bool,
}

pub struct Entries {
    dwarf: DwarfUnit,
    /// As the line table numbers them.
    file_numbers: FxHashMap<FileId, u64>,
    /// The unit's code: each start, and its size.
    code: Vec<(Start, u64)>,
    /// The type of every array's index.
    index_type: Option<UnitEntryId>,
}

/// Adds attributes to an entry.
pub struct Entry<'a>(&'a mut DebuggingInformationEntry);

impl Entries {
    pub fn new(job: Job, main_file: crate::source::FileId) -> Self {
        let debug = &job.options.debug;
        let version = debug.dwarf_version.into();
        let encoding = Encoding { format: Format::Dwarf32, version, address_size: 8 };
        let file = RecordedFile::of(job, main_file);
        let folder = LineString::String(file.folder.clone());
        let name = LineString::String(file.name.clone());
        let mut dwarf = DwarfUnit::new(encoding);
        dwarf.unit.line_program =
            LineProgram::new(encoding, LineEncoding::default(), folder, None, name, None);
        dwarf.unit.line_program.file_has_md5 = file.md5.is_some();
        let file_numbers = FxHashMap::default();
        let mut this = Self { dwarf, file_numbers, code: Vec::new(), index_type: None };
        this.add_file(&file);
        this.entry(this.root())
            .text(gimli::DW_AT_producer, debug.producer.as_bytes())
            .set(gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_C))
            .text(gimli::DW_AT_name, &file.name)
            .text(gimli::DW_AT_comp_dir, &file.folder);
        this
    }

    fn add_file(&mut self, file: &RecordedFile) -> FileId {
        let program = &mut self.dwarf.unit.line_program;
        let info = file.md5.map(|md5| FileInfo { md5, ..FileInfo::default() });
        let name = LineString::String(file.name.clone());
        let id = program.add_file(name, program.default_directory(), info);
        let next = self.file_numbers.len() as u64 + u64::from(program.version() < 5);
        self.file_numbers.entry(id).or_insert(next);
        id
    }

    pub fn file_number(&self, file: FileId) -> u64 {
        self.file_numbers[&file]
    }

    pub fn line_program(&mut self) -> &mut LineProgram {
        &mut self.dwarf.unit.line_program
    }

    pub fn root(&self) -> UnitEntryId {
        self.dwarf.unit.root()
    }

    pub fn entry(&mut self, id: UnitEntryId) -> Entry<'_> {
        Entry(self.dwarf.unit.get_mut(id))
    }

    /// With no `parent` it belongs to the unit itself.
    pub fn add(&mut self, parent: Option<UnitEntryId>, tag: DwTag) -> Entry<'_> {
        let id = self.reserve();
        self.add_reserved(id, parent.unwrap_or(self.root()), tag)
    }

    /// An id to refer to, for an entry that must be added later.
    pub fn reserve(&mut self) -> UnitEntryId {
        self.dwarf.unit.reserve()
    }

    pub fn add_reserved(&mut self, id: UnitEntryId, parent: UnitEntryId, tag: DwTag) -> Entry<'_> {
        self.dwarf.unit.add_reserved(id, parent, tag);
        self.entry(id)
    }

    pub fn set_on_root(&mut self, name: DwAt, value: AttributeValue) {
        self.entry(self.root()).set(name, value);
    }

    /// Counts a function's code as the unit's, with any padding before it.
    pub fn cover(&mut self, start: Start, size: u64) {
        let follows = |first: Start, total: u64| {
            first.base == start.base
                && (first.offset + total).next_multiple_of(FUNCTION_ALIGN) == start.offset
        };
        match self.code.last_mut() {
            Some((first, total)) if follows(*first, *total) => {
                *total = start.offset + size - first.offset;
            }
            _ => self.code.push((start, size)),
        }
    }

    /// Says that the entry's code lies in `pieces`, of which each is a start and a size.
    pub fn set_code(&mut self, id: UnitEntryId, pieces: &[(Start, u64)]) {
        let [(start, size)] = *pieces else { return self.set_ranges(id, pieces) };
        self.entry(id)
            .set(gimli::DW_AT_low_pc, AttributeValue::Address(start.address()))
            .number(gimli::DW_AT_high_pc, size);
    }

    fn set_ranges(&mut self, id: UnitEntryId, pieces: &[(Start, u64)]) {
        let range =
            |&(start, length): &(Start, u64)| Range::StartLength { begin: start.address(), length };
        let list = self.dwarf.unit.ranges.add(RangeList(pieces.iter().map(range).collect()));
        self.entry(id).set(gimli::DW_AT_ranges, AttributeValue::RangeListRef(list));
    }

    pub fn write(mut self, sections: &mut Sections<Section>) -> gimli::write::Result<()> {
        let code = std::mem::take(&mut self.code);
        if !code.is_empty() {
            // DWARF 4 counts every range from the unit's own start, so that is 0.
            self.set_on_root(gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
            self.set_ranges(self.root(), &code);
        }
        self.dwarf.write(sections)
    }
}

impl Entry<'_> {
    pub fn id(&self) -> UnitEntryId {
        self.0.id()
    }

    pub fn set(&mut self, name: DwAt, value: AttributeValue) -> &mut Self {
        self.0.set(name, value);
        self
    }

    /// In the entry itself, which spares the linker a relocation.
    pub fn text(&mut self, name: DwAt, text: &[u8]) -> &mut Self {
        self.set(name, AttributeValue::String(text.to_vec()))
    }

    /// `None` leaves the attribute out, here and below.
    pub fn number(&mut self, name: DwAt, number: impl Into<Option<u64>>) -> &mut Self {
        self.maybe(name, number.into().map(AttributeValue::Udata))
    }

    pub fn flag(&mut self, name: DwAt, holds: bool) -> &mut Self {
        self.maybe(name, holds.then_some(AttributeValue::FlagPresent))
    }

    pub fn of_type(&mut self, ty: Option<UnitEntryId>) -> &mut Self {
        self.maybe(gimli::DW_AT_type, ty.map(AttributeValue::UnitRef))
    }

    pub fn named(&mut self, Name { name, at }: &Name<Entries>) -> &mut Self {
        // The usual number of attributes, so that their list need not grow.
        self.0.reserve(5);
        if !name.is_empty() {
            self.text(gimli::DW_AT_name, name.as_bytes());
        }
        if at.line != 0 {
            self.set(gimli::DW_AT_decl_file, AttributeValue::FileIndex(Some(at.file)));
            self.number(gimli::DW_AT_decl_line, u64::from(at.line));
        }
        self
    }

    fn maybe(&mut self, name: DwAt, value: Option<AttributeValue>) -> &mut Self {
        value.into_iter().for_each(|value| self.0.set(name, value));
        self
    }
}
