//! Decodes the attributes of one entry.

use gimli::constants::*;
use gimli::{AttributeValue as Value, Endianity};

use super::lists::CodeAttributes;
use super::tree::Decoder;
use super::*;
use crate::verify::elf::Reader;

pub(super) type Attribute<'a> = gimli::Attribute<Reader<'a>>;

/// Attributes that mean something only together.
#[derive(Default)]
struct Shape {
    byte_size: Option<u64>,
    bit_size: Option<u64>,
    /// DWARF 2's place of a bit-field, counted from the top of its storage unit.
    bit_offset: Option<i64>,
    lower_bound: Option<u64>,
    upper_bound: Option<u64>,
}

impl<'a> Decoder<'_, 'a> {
    /// The entry, and its `DW_AT_sibling`.
    pub fn read_entry(
        &mut self,
        offset: u64,
        tag: DwTag,
        parent: Option<EntryId>,
        attributes: &[Attribute<'a>],
    ) -> (Entry<'a>, Option<u64>) {
        let id = self.next_id();
        let outer = parent.map(|parent| &self.unit.entries[parent]);
        let is_function = tag == DW_TAG_subprogram;
        // A function nested in a discarded one may live on, but none outlives its unit.
        let inherits = |outer: &&Entry| !is_function || outer.function.is_none();
        let is_discarded = outer.filter(inherits).is_some_and(|outer| outer.flags.is_discarded);
        let mut entry = Entry {
            offset,
            tag,
            parent,
            end: id,
            function: if is_function { Some(id) } else { outer.and_then(|outer| outer.function) },
            own_name: None,
            origin: None,
            ty: None,
            declared: Coordinates::default(),
            called: Coordinates::default(),
            code: RangeSet::default(),
            location: Location::Nowhere,
            size: None,
            flags: Flags { is_discarded, ..Flags::default() },
        };
        let mut code = CodeAttributes::default();
        let mut shape = Shape::default();
        let mut sibling = None;
        for attribute in attributes {
            let name = attribute.name();
            let value = attribute.value();
            entry.flags.has_address |= name == DW_AT_low_pc;
            let suits = match (name, value) {
                (DW_AT_low_pc | DW_AT_call_return_pc | DW_AT_call_pc, _)
                    if attribute.form() == DW_FORM_exprloc && self.producer.contains("clang") =>
                {
                    self.unit.gap(Rule::AddressRange, "LLVM's computed addresses are not read");
                    code.is_unknown = true;
                    true
                }
                _ if !classes::suits(name, attribute.form(), self.unit.version) => false,
                (DW_AT_sibling, Value::UnitRef(target)) => {
                    sibling = Some(self.section_offset(target));
                    true
                }
                (DW_AT_low_pc | DW_AT_high_pc | DW_AT_ranges, _) => code.add(name, value),
                _ => self.read_attribute(&mut entry, &mut shape, attribute, value),
            };
            if !suits {
                let message = format!("{name} cannot have the form {}", attribute.form());
                self.fault(Rule::AttributeForm, message);
            }
        }
        self.clues.has_call_sites |= matches!(tag, DW_TAG_call_site | DW_TAG_GNU_call_site);
        self.read_code(self.source, code, &mut entry);
        self.apply_shape(&shape, &mut entry);
        (entry, sibling)
    }

    /// Says whether the attribute's form suits it.
    fn read_attribute(
        &mut self,
        entry: &mut Entry<'a>,
        shape: &mut Shape,
        attribute: &Attribute<'a>,
        value: Value<Reader<'a>>,
    ) -> bool {
        let name = attribute.name();
        let number = || attribute.udata_value();
        let small = || number().map(|number| u32::try_from(number).unwrap_or(u32::MAX));
        let set = |field: &mut u32| small().map(|number| *field = number).is_some();
        let is_set = matches!(value, Value::Flag(true));
        if let Some(number) = attribute.raw_value().udata_value()
            && !classes::is_meaningful(name, number)
        {
            self.fault(Rule::AttributeValue, format!("{name} cannot be {number:#x}"));
        }
        if let Some(target) = self.target(value) {
            let reference = Some(self.refer(name, target, None));
            match name {
                DW_AT_type => entry.ty = reference,
                DW_AT_abstract_origin | DW_AT_specification => entry.origin = reference,
                DW_AT_lower_bound | DW_AT_byte_stride | DW_AT_bit_stride | DW_AT_byte_size => {
                    entry.flags.is_irregular = true;
                }
                DW_AT_name | DW_AT_location | DW_AT_decl_line | DW_AT_decl_file => return false,
                _ => {}
            }
            return true;
        }
        if is_string(value) {
            let text = self.read_string(name, value);
            match name {
                DW_AT_name => entry.own_name = text,
                DW_AT_linkage_name | DW_AT_MIPS_linkage_name => {
                    let id = self.next_id();
                    self.unit.linkage_names.extend(text.map(|text| (id, text)));
                }
                DW_AT_producer => {
                    self.producer = String::from_utf8_lossy(text.unwrap_or_default()).into()
                }
                DW_AT_const_value => entry.location = Location::Single(Storage::Elsewhere),
                DW_AT_type | DW_AT_location | DW_AT_decl_line | DW_AT_decl_file => return false,
                _ => {}
            }
            return true;
        }
        match name {
            DW_AT_name
            | DW_AT_linkage_name
            | DW_AT_producer
            | DW_AT_comp_dir
            | DW_AT_type
            | DW_AT_abstract_origin
            | DW_AT_specification
            | DW_AT_sibling
            | DW_AT_import => return false,
            DW_AT_stmt_list => return matches!(value, Value::DebugLineRef(_)),
            DW_AT_decl_file => return set(entry.declared.file.insert(0)),
            DW_AT_decl_line => return set(&mut entry.declared.line),
            DW_AT_decl_column => return set(&mut entry.declared.column),
            DW_AT_call_file => return set(entry.called.file.insert(0)),
            DW_AT_call_line => return set(&mut entry.called.line),
            DW_AT_call_column => return set(&mut entry.called.column),
            DW_AT_location | DW_AT_frame_base => return self.read_location(entry, name, value),
            DW_AT_const_value => entry.location = Location::Single(Storage::Elsewhere),
            DW_AT_encoding => entry.flags.is_float = matches!(value, Value::Encoding(DW_ATE_float)),
            DW_AT_declaration => entry.flags.is_declaration = is_set,
            DW_AT_artificial => entry.flags.is_artificial = is_set,
            DW_AT_language => self.clues.language = attribute.u16_value().map(DwLang),
            DW_AT_call_all_calls | DW_AT_GNU_all_call_sites | DW_AT_APPLE_optimized => {
                self.clues.claims_all_calls = true;
            }
            DW_AT_byte_size => shape.byte_size = number(),
            DW_AT_bit_size => shape.bit_size = number(),
            DW_AT_bit_offset => {
                shape.bit_offset = number().map(|bits| bits as i64).or(attribute.sdata_value());
            }
            DW_AT_count => entry.size = number(),
            DW_AT_upper_bound => shape.upper_bound = number(),
            DW_AT_lower_bound => {
                shape.lower_bound = number();
                entry.flags.is_irregular |= number().is_none();
            }
            DW_AT_byte_stride | DW_AT_bit_stride | DW_AT_data_location | DW_AT_start_scope => {
                entry.flags.is_irregular = true;
            }
            DW_AT_data_bit_offset => {
                entry.location = number().map_or(entry.location, Location::Member)
            }
            DW_AT_data_member_location => {
                let bytes = number().or_else(|| self.constant_offset(value.exprloc_value()?));
                let bits = bytes.map(|bytes| bytes.saturating_mul(8));
                entry.location =
                    bits.map_or(Location::Single(Storage::Elsewhere), Location::Member);
            }
            _ => {}
        }
        match value {
            Value::Exprloc(expression) => drop(self.read_expression(entry, name, expression)),
            Value::LocationListsRef(_) => drop(self.read_list(entry, name, value)),
            Value::DebugAddrIndex(index) if self.source.address(index).is_err() => {
                self.fault(Rule::AddressRange, format!("{name} is not in .debug_addr"));
            }
            _ => {}
        }
        true
    }

    fn target(&self, value: Value<Reader<'a>>) -> Option<Target> {
        Some(match value {
            Value::UnitRef(offset) => Target::Local(self.section_offset(offset)),
            Value::DebugInfoRef(offset) => Target::Global(offset.0 as u64),
            Value::DebugTypesRef(signature) => Target::Signature(signature.0),
            Value::DebugInfoRefSup(offset) => Target::Supplementary(offset.0 as u64),
            _ => return None,
        })
    }

    pub fn refer(
        &mut self,
        attribute: DwAt,
        target: Target,
        operand: Option<Operand>,
    ) -> ReferenceId {
        self.unit.references.push(Reference { from: self.next_id(), attribute, target, operand })
    }

    fn read_string(&mut self, name: DwAt, value: Value<Reader<'a>>) -> Option<&'a [u8]> {
        if matches!(value, Value::DebugStrRefSup(_)) && self.source.dwarf.sup().is_none() {
            self.unit.gap(Rule::String, supplement::NOT_FOUND);
            self.unit.gap(Rule::DeclarationName, supplement::NOT_FOUND);
            return None;
        }
        // An offset into the middle of a string is fine: linkers merge common tails.
        let text = self.source.attr_string(value).ok().map(|text| text.slice());
        if text.is_none() {
            self.fault(Rule::String, format!("{name} points past the end of the strings"));
        }
        text
    }

    fn apply_shape(&self, shape: &Shape, entry: &mut Entry) {
        let storage_bits = shape.byte_size.map(|bytes| bytes.saturating_mul(8));
        entry.size = match entry.tag {
            DW_TAG_subrange_type if entry.flags.is_irregular => None,
            DW_TAG_subrange_type => entry.size.or_else(|| {
                let first = self.clues.language.and_then(DwLang::default_lower_bound);
                let first = shape.lower_bound.or(first.map(|first| first as u64))?;
                // An upper bound of -1 makes an empty array.
                let all_ones = u64::MAX >> (64 - 8 * self.unit.address_size);
                (shape.upper_bound?.wrapping_add(1) & all_ones).checked_sub(first)
            }),
            DW_TAG_member => shape.bit_size,
            _ => storage_bits.or(shape.bit_size),
        };
        if let (Some(from_top), Location::Member(start)) = (shape.bit_offset, entry.location) {
            let within = if self.elf.endian.is_big_endian() {
                Some(i128::from(from_top))
            } else {
                let sizes = storage_bits.zip(shape.bit_size);
                sizes.map(|(storage, own)| {
                    i128::from(storage) - i128::from(own) - i128::from(from_top)
                })
            };
            let start = within.and_then(|within| u64::try_from(i128::from(start) + within).ok());
            entry.location = start.map_or(Location::Single(Storage::Elsewhere), Location::Member);
        }
    }
}

fn is_string(value: Value<Reader>) -> bool {
    matches!(
        value,
        Value::String(_)
            | Value::DebugStrRef(_)
            | Value::DebugStrRefSup(_)
            | Value::DebugLineStrRef(_)
            | Value::DebugStrOffsetsIndex(_)
    )
}
