//! Decodes a unit's tree of entries in one pass, without recursion.

use gimli::constants::*;

use super::producer::Clues;
use super::{EntryId, Producer, Unit};
use crate::support::Id;
use crate::verify::elf::{Elf, Reader};
use crate::verify::rules::Rule;

pub(super) type UnitRef<'u, 'a> = gimli::UnitRef<'u, Reader<'a>>;

pub(super) struct Decoder<'u, 'a> {
    pub elf: &'a Elf,
    pub source: UnitRef<'u, 'a>,
    pub unit: Unit<'a>,
    pub clues: Clues,
    pub producer: String,
    /// Whether the expression being read is the operand of a `DW_OP_entry_value`.
    pub is_in_entry_value: bool,
}

pub(super) const VENDOR_FORM: &str = "a vendor's form is unknown";

/// The size of an attribute in such a form is unknown, so nothing after it can be read.
pub(super) fn is_vendor_form(error: gimli::Error) -> bool {
    matches!(error, gimli::Error::UnknownForm(DwForm(0x1f00..)))
}

/// Why the rest of a unit cannot be read.
enum Obstacle {
    Malformed(String),
    VendorForm,
}

/// An entry whose children are being read.
struct Open {
    id: EntryId,
    /// Where `DW_AT_sibling` says that they end.
    sibling: Option<u64>,
}

impl<'u, 'a> Decoder<'u, 'a> {
    pub fn new(elf: &'a Elf, source: UnitRef<'u, 'a>, unit: Unit<'a>) -> Self {
        Self {
            elf,
            source,
            unit,
            clues: Clues::default(),
            producer: String::new(),
            is_in_entry_value: false,
        }
    }

    /// `skeleton` holds the addresses of a split unit's root.
    pub fn decode(mut self, skeleton: Option<UnitRef<'u, 'a>>) -> Unit<'a> {
        if let Some(name) = self.source.name {
            // rustc adds the name of its code generation unit.
            let name = name.to_string_lossy();
            self.unit.name = name.split("/@/").next().unwrap_or_default().to_owned();
        }
        self.unit.start = self.source.header.offset().0 as u64;
        let mut open = Vec::new();
        if let Err(obstacle) = self.read_tree(&mut open, skeleton) {
            match obstacle {
                Obstacle::VendorForm => self.unit.gap(Rule::EntryTree, VENDOR_FORM),
                Obstacle::Malformed(message) => {
                    self.unit.fault(Rule::EntryTree, open.last().map(|parent| parent.id), message);
                }
            }
            self.unit.is_truncated = true;
        }
        let end = self.next_id();
        for unfinished in open {
            self.unit.entries[unfinished.id].end = end;
        }
        self.unit.resolve_local_references();
        self.unit.producer = Producer::new(self.producer, &self.unit.name, &self.clues);
        self.unit
    }

    /// The id of the entry being read.
    pub fn next_id(&self) -> EntryId {
        EntryId::new(self.unit.entries.len())
    }

    /// Records a fault of the entry being read.
    pub fn fault(&mut self, rule: Rule, message: String) {
        self.unit.fault(rule, Some(self.next_id()), message);
    }

    pub fn section_offset(&self, offset: gimli::UnitOffset) -> u64 {
        (self.source.header.offset().0 as u64).wrapping_add(offset.0 as u64)
    }

    fn read_tree(
        &mut self,
        open: &mut Vec<Open>,
        skeleton: Option<UnitRef<'u, 'a>>,
    ) -> Result<(), Obstacle> {
        let mut input = self
            .source
            .unit
            .entries_raw(None)
            .map_err(|error| Obstacle::Malformed(error.to_string()))?;
        let mut attributes = Vec::new();
        while !input.is_empty() {
            let offset = self.section_offset(input.next_offset());
            let malformed = |error| match is_vendor_form(error) {
                true => Obstacle::VendorForm,
                false => {
                    Obstacle::Malformed(format!("the entry at {offset:#x} is malformed: {error}"))
                }
            };
            let Some(abbreviation) = input.read_abbreviation().map_err(malformed)? else {
                // With nothing open, a null entry is padding.
                if let Some(finished) = open.pop() {
                    self.close(finished, self.section_offset(input.next_offset()));
                }
                continue;
            };
            input.read_attributes(abbreviation.attributes(), &mut attributes).map_err(malformed)?;
            let tag = abbreviation.tag();
            let parent = open.last().map(|parent| parent.id);
            if parent.is_none() && self.unit.entries.len() > 0 {
                let message =
                    format!("the entry at {offset:#x} follows the end of the unit's tree");
                return Err(Obstacle::Malformed(message));
            }
            self.check_placement(tag, parent);
            let (mut entry, sibling) = self.read_entry(offset, tag, parent, &attributes);
            if let (None, Some(skeleton)) = (parent, skeleton) {
                self.read_skeleton_code(skeleton, &mut entry);
            }
            let this = Open { id: self.unit.entries.push(entry), sibling };
            if abbreviation.has_children() {
                open.push(this);
            } else {
                self.close(this, self.section_offset(input.next_offset()));
            }
        }
        if !open.is_empty() {
            let message = "the unit ends before this entry's list of children does".to_owned();
            self.unit.fault(Rule::EntryTree, open.last().map(|parent| parent.id), message);
        }
        Ok(())
    }

    fn check_placement(&mut self, tag: DwTag, parent: Option<EntryId>) {
        let is_unit = matches!(
            tag,
            DW_TAG_compile_unit | DW_TAG_partial_unit | DW_TAG_type_unit | DW_TAG_skeleton_unit
        );
        match (is_unit, parent) {
            (false, None) => self.fault(Rule::UnitHeader, format!("the unit's root is a {tag}")),
            (true, None) if !self.suits_header(tag) => {
                self.fault(Rule::UnitHeader, format!("the header is not that of a {tag}"));
            }
            (true, Some(_)) => self.fault(Rule::EntryTree, format!("a {tag} lies within a unit")),
            _ => {}
        }
    }

    fn suits_header(&self, root: DwTag) -> bool {
        use gimli::UnitType::*;
        match self.source.header.type_() {
            Type { .. } | SplitType { .. } => root == DW_TAG_type_unit,
            // Before DWARF 5, a header does not tell a partial unit from a full one.
            Compilation if self.unit.version < 5 => root != DW_TAG_type_unit,
            Compilation | SplitCompilation(_) => root == DW_TAG_compile_unit,
            Partial => root == DW_TAG_partial_unit,
            Skeleton(_) => root == DW_TAG_skeleton_unit,
        }
    }

    fn close(&mut self, Open { id, sibling }: Open, next: u64) {
        self.unit.entries[id].end = self.next_id();
        if let Some(sibling) = sibling.filter(|&sibling| sibling != next) {
            let message = format!("DW_AT_sibling is {sibling:#x}, but the entry ends at {next:#x}");
            self.unit.fault(Rule::Reference, Some(id), message);
        }
    }
}
