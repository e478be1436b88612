//! DWARF decoded once into plain tables, which all the rules then read.
//!
//! Decoding never fails. What is malformed becomes a [`Fault`] of its unit, and the rest is kept.

mod attributes;
mod classes;
mod die;
mod expression;
mod flaw;
mod lines;
mod lists;
mod load;
mod macros;
mod producer;
mod supplement;
mod tree;

use std::path::PathBuf;

use gimli::{DwAt, DwOp, DwTag};
use rustc_hash::FxHashMap;

pub use die::{Die, SourcePlace, display_name, display_path};
pub use expression::Storage;
pub use lines::{LineTable, Row};
pub use load::{SplitFiles, kaleidoc_compilations};
pub use producer::{Compiler, Language, Producer, counts_characters};

use super::addresses::Range;
use super::elf::Elf;
use super::findings::Site;
use super::rules::Rule;
use crate::support::{Table, define_id};

define_id!(
    /// Names an [`Entry`] of a unit. Ids follow the order of the file, so parents come first.
    EntryId
);
define_id!(
    /// Names a [`Reference`] of a unit.
    ReferenceId
);

/// All the units of one binary.
pub struct Program<'a> {
    pub elf: &'a Elf,
    /// Sorted by section and offset.
    pub units: Vec<Unit<'a>>,
    /// For each type signature, the index of its unit and the offset of its type.
    signatures: FxHashMap<u64, (usize, u64)>,
    /// For each offset in `.debug_info` where a unit or its skeleton starts, its index.
    headers: FxHashMap<u64, usize>,
    /// Whether there is a supplementary file, and it was found.
    pub has_supplement: bool,
}

/// The section that an offset counts from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    #[default]
    Info,
    Types,
    /// The `.debug_info` of the supplementary file.
    Supplementary,
    /// That of the split file of the skeleton unit with this number.
    Split(usize),
}

#[derive(Default)]
pub struct Unit<'a> {
    pub section: Section,
    /// Where its header lies; for a split unit, where its skeleton's does.
    pub header_offset: u64,
    /// What offsets within the unit count from.
    start: u64,
    pub version: u16,
    pub address_size: u8,
    /// The primary source file, as the producer wrote it.
    pub name: String,
    /// The folder that the compiler ran in.
    pub folder: PathBuf,
    pub producer: Producer,
    pub entries: Table<EntryId, Entry<'a>>,
    pub references: Table<ReferenceId, Reference>,
    pub lines: LineTable,
    pub faults: Vec<Fault>,
    /// Rules that part of the unit escaped, and why.
    pub gaps: Vec<(Rule, &'static str)>,
    /// Whether decoding stopped early, so that entries are missing.
    pub is_truncated: bool,
    /// Whether it is a skeleton whose entries were not found.
    lacks_split_part: bool,
    /// Whether it lies in a supplementary file for the sake of other binaries only.
    serves_others: bool,
    /// In the order of the entries.
    linkage_names: Vec<(EntryId, &'a [u8])>,
    /// What every [`RangeSet`] indexes.
    ranges: Vec<Range>,
    /// A type unit's signature, and the offset of its type.
    signature: Option<(u64, u64)>,
}

/// Something malformed that decoding met.
pub struct Fault {
    pub rule: Rule,
    pub entry: Option<EntryId>,
    pub message: String,
    /// False if honest toolchains are known to cause it.
    pub is_certain: bool,
}

/// A debugging information entry, with the attributes that some rule reads.
pub struct Entry<'a> {
    pub offset: u64,
    pub tag: DwTag,
    pub parent: Option<EntryId>,
    /// The id after its last descendant.
    end: EntryId,
    /// The innermost subprogram that is or holds it.
    function: Option<EntryId>,
    pub own_name: Option<&'a [u8]>,
    /// Its abstract origin or specification, from which it inherits attributes.
    origin: Option<ReferenceId>,
    ty: Option<ReferenceId>,
    pub declared: Coordinates,
    pub called: Coordinates,
    code: RangeSet,
    pub location: Location,
    /// In bits. For a subrange, the number of elements.
    pub size: Option<u64>,
    pub flags: Flags,
}

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub is_declaration: bool,
    pub is_artificial: bool,
    /// The linker dropped its code, or that of a scope around it.
    pub is_discarded: bool,
    pub is_float: bool,
    pub has_address: bool,
    pub has_frame_base: bool,
    pub needs_frame_base: bool,
    /// Its size is not the plain product of its parts, or its life not the whole of its scope.
    pub is_irregular: bool,
}

/// A place in the source. Zero stands for an unknown line or column.
#[derive(Clone, Copy, Default)]
pub struct Coordinates {
    pub file: Option<u32>,
    pub line: u32,
    pub column: u32,
}

/// Where a variable or member is.
#[derive(Clone, Copy, PartialEq)]
pub enum Location {
    Nowhere,
    /// The same throughout its scope.
    Single(Storage),
    /// Known at these addresses.
    List(RangeSet),
    /// This many bits into its struct.
    Member(u64),
}

/// A set of addresses, stored in its unit.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct RangeSet {
    start: u32,
    end: u32,
}

/// An attribute, or an operation within one, that names another entry.
pub struct Reference {
    pub from: EntryId,
    pub attribute: DwAt,
    pub target: Target,
    pub operand: Option<Operand>,
}

/// The operation of an expression that holds a [`Reference`].
#[derive(Clone, Copy)]
pub struct Operand {
    pub operation: DwOp,
    /// How many bytes the operation takes its type to have; zero if it does not say.
    pub size: u8,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// An entry of the same unit. Once a unit is decoded, each `Local` that is sound is one of these.
    Entry(EntryId),
    /// The section offset of an entry that must be in the same unit.
    Local(u64),
    /// An offset in `.debug_info`.
    Global(u64),
    Signature(u64),
    /// An offset in a supplementary file, such as `dwz` makes.
    Supplementary(u64),
}

impl<'a> Unit<'a> {
    pub fn ranges(&self, set: RangeSet) -> &[Range] {
        &self.ranges[set.start as usize..set.end as usize]
    }

    pub fn is_type_unit(&self) -> bool {
        self.signature.is_some()
    }

    pub fn has_all_entries(&self) -> bool {
        !self.is_truncated && !self.lacks_split_part
    }

    fn entry_at(&self, offset: u64) -> Option<EntryId> {
        let entries = self.entries.values().as_slice();
        let index = entries.binary_search_by_key(&offset, |entry| entry.offset).ok()?;
        Some(crate::support::Id::new(index))
    }

    /// Looks each local reference up once, while the entries are still in the cache.
    fn resolve_local_references(&mut self) {
        for id in self.references.ids() {
            if let Target::Local(offset) = self.references[id].target
                && let Some(entry) = self.entry_at(offset)
            {
                self.references[id].target = Target::Entry(entry);
            }
        }
    }

    fn fault(&mut self, rule: Rule, entry: Option<EntryId>, message: String) {
        self.faults.push(Fault { rule, entry, message, is_certain: true });
    }

    fn doubt(&mut self, rule: Rule, entry: Option<EntryId>, message: String) {
        self.faults.push(Fault { rule, entry, message, is_certain: false });
    }

    fn gap(&mut self, rule: Rule, reason: &'static str) {
        if !self.gaps.contains(&(rule, reason)) {
            self.gaps.push((rule, reason));
        }
    }
}

/// A unit, with the program that its references lead into.
#[derive(Clone, Copy)]
pub struct UnitView<'a> {
    pub program: &'a Program<'a>,
    pub unit: &'a Unit<'a>,
}

impl<'a> std::ops::Deref for UnitView<'a> {
    type Target = &'a Unit<'a>;

    fn deref(&self) -> &Self::Target {
        &self.unit
    }
}

impl<'a> Program<'a> {
    pub fn views(&'a self) -> Vec<UnitView<'a>> {
        let own = self.units.iter().filter(|unit| !unit.serves_others);
        own.map(|unit| UnitView { program: self, unit }).collect()
    }

    /// The unit whose header, or whose skeleton's, lies at `offset` in `.debug_info`.
    pub fn unit_at(&'a self, offset: u64) -> Option<UnitView<'a>> {
        Some(UnitView { program: self, unit: &self.units[*self.headers.get(&offset)?] })
    }

    /// The index of the unit into which an offset leads, from a unit of the section `from`.
    fn unit_of(&self, from: Section, target: Target) -> Option<usize> {
        let key = match (target, from) {
            (Target::Supplementary(offset), _)
            | (Target::Global(offset), Section::Supplementary) => (Section::Supplementary, offset),
            (Target::Global(offset), _) => (Section::Info, offset),
            _ => return None,
        };
        let after = self.units.partition_point(|unit| (unit.section, unit.header_offset) <= key);
        after.checked_sub(1).filter(|&index| self.units[index].section == key.0)
    }
}

impl<'a> UnitView<'a> {
    pub fn die(self, id: EntryId) -> Die<'a> {
        Die::new(self, id)
    }

    /// The entry that starts `offset` bytes after the unit does.
    pub fn die_at(self, offset: u64) -> Option<Die<'a>> {
        Some(self.die(self.entry_at(self.start.checked_add(offset)?)?))
    }

    pub fn dies(self) -> impl Iterator<Item = Die<'a>> {
        self.unit.entries.ids().map(move |id| self.die(id))
    }

    /// The subprograms that have code in the binary.
    pub fn functions(self) -> impl Iterator<Item = Die<'a>> {
        self.dies().filter(|die| die.tag == gimli::DW_TAG_subprogram && !die.code().is_empty())
    }

    /// Names the unit as a whole.
    pub fn site(self) -> Site {
        self.dies().next().map(Die::site).unwrap_or_default()
    }

    pub fn resolve(self, target: Target) -> Option<Die<'a>> {
        let units = &self.program.units;
        let (unit, offset) = match target {
            Target::Entry(id) => return Some(self.die(id)),
            Target::Local(_) => return None,
            Target::Global(offset) if matches!(self.section, Section::Split(_)) => {
                (self.unit, offset)
            }
            Target::Global(offset) | Target::Supplementary(offset) => {
                (&units[self.program.unit_of(self.section, target)?], offset)
            }
            Target::Signature(signature) => {
                let &(index, offset) = self.program.signatures.get(&signature)?;
                (&units[index], offset)
            }
        };
        Some(UnitView { unit, ..self }.die(unit.entry_at(offset)?))
    }
}
