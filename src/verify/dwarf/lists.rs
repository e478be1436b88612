//! Decodes address ranges and location lists.
//!
//! gimli's own iterators pass over a backward range in silence, and take discarded code for code
//! near address zero, so the raw entries are read here.

use gimli::constants::*;
use gimli::{AttributeValue as Value, RawLocListEntry, RawRngListEntry};

use super::tree::{Decoder, UnitRef};
use super::{Entry, Location, RangeSet, Storage};
use crate::verify::addresses::{self, Range};
use crate::verify::elf::Reader;
use crate::verify::rules::Rule;

/// The attributes that say where an entry's code is.
#[derive(Default)]
pub(super) struct CodeAttributes<'a> {
    low: Option<Value<Reader<'a>>>,
    high: Option<Value<Reader<'a>>>,
    list: Option<Value<Reader<'a>>>,
    pub is_unknown: bool,
}

impl<'a> CodeAttributes<'a> {
    /// Says whether the value suits the attribute.
    pub fn add(&mut self, name: DwAt, value: Value<Reader<'a>>) -> bool {
        let is_address = matches!(value, Value::Addr(_) | Value::DebugAddrIndex(_));
        let is_list = matches!(value, Value::RangeListsRef(_) | Value::DebugRngListsIndex(_));
        let (field, suits) = match name {
            DW_AT_low_pc => (&mut self.low, is_address),
            DW_AT_high_pc => (&mut self.high, is_address || value.udata_value().is_some()),
            DW_AT_ranges => (&mut self.list, is_list),
            _ => return false,
        };
        *field = suits.then_some(value);
        suits
    }
}

/// The live ranges of one attribute, as they are found.
struct Collector {
    rule: Rule,
    /// What offsets count from; `None` if that was discarded.
    base: Option<u64>,
    live: Vec<Range>,
    has_discarded: bool,
}

impl<'u, 'a> Decoder<'u, 'a> {
    pub fn read_code(
        &mut self,
        unit: UnitRef<'u, 'a>,
        code: CodeAttributes<'a>,
        entry: &mut Entry,
    ) {
        if entry.flags.is_discarded || code.is_unknown || code.list.is_none() && code.high.is_none()
        {
            return;
        }
        let mut found = Collector::new(Rule::AddressRange, unit.low_pc);
        if let Err(error) = self.collect_code(unit, code, &mut found) {
            self.fault(Rule::AddressRange, format!("its addresses cannot be read: {error}"));
        }
        self.check_apart(&mut found.live, entry);
        entry.flags.is_discarded = found.has_discarded && found.live.is_empty();
        entry.code = self.store(found.live);
    }

    /// DWARF 5, section 2.17.3. A linker that folds functions makes a unit list the same code twice.
    fn check_apart(&mut self, ranges: &mut [Range], entry: &Entry) {
        ranges.sort_unstable_by_key(|range| (range.begin, range.end));
        let overlaps = |[first, second]: &&[Range; 2]| {
            second.begin < first.end && (first != second || entry.parent.is_some())
        };
        if let Some(&[first, second]) = ranges.array_windows().find(overlaps) {
            let [first, second] = [first, second].map(addresses::display);
            let message = format!("its own ranges {first} and {second} overlap");
            self.unit.doubt(Rule::RangeOverlap, Some(self.next_id()), message);
        }
    }

    pub fn read_skeleton_code(&mut self, skeleton: UnitRef<'u, 'a>, entry: &mut Entry) {
        let mut code = CodeAttributes::default();
        if let Ok(root) = skeleton.entry(skeleton.header.root_offset()) {
            for attribute in root.attrs() {
                code.add(attribute.name(), attribute.value());
            }
        }
        self.read_code(skeleton, code, entry);
    }

    fn collect_code(
        &mut self,
        unit: UnitRef<'u, 'a>,
        code: CodeAttributes<'a>,
        found: &mut Collector,
    ) -> gimli::Result<()> {
        if let Some(offset) =
            code.list.map(|list| unit.attr_ranges_offset(list)).transpose()?.flatten()
        {
            for item in unit.raw_ranges(offset)? {
                self.collect(unit, item?, found)?;
            }
            return Ok(());
        }
        let (Some(low), Some(high)) = (code.low, code.high) else {
            self.fault(Rule::AddressRange, "it has DW_AT_high_pc but no DW_AT_low_pc".to_owned());
            return Ok(());
        };
        let begin = unit.attr_address(low)?.unwrap_or_default();
        let item = match high.udata_value() {
            Some(length) => RawRngListEntry::StartLength { begin, length },
            None => RawRngListEntry::StartEnd {
                begin,
                end: unit.attr_address(high)?.unwrap_or_default(),
            },
        };
        self.collect(unit, item, found).map(drop)
    }

    /// Takes in one item of a list, and says whether it is a live range.
    fn collect(
        &mut self,
        unit: UnitRef<'u, 'a>,
        item: RawRngListEntry<usize>,
        found: &mut Collector,
    ) -> gimli::Result<bool> {
        use RawRngListEntry::*;
        let elf = self.elf;
        let is_discarded = |address| elf.is_tombstone(address, &elf.code);
        let (begin, end) = match item {
            BaseAddress { addr } => {
                // Before DWARF 5, a base of zero is also how absolute addresses are announced.
                let is_reset = addr == 0 && unit.header.version() < 5;
                found.base = (is_reset || !is_discarded(addr)).then_some(addr);
                return Ok(false);
            }
            BaseAddressx { addr } => {
                found.base = Some(unit.address(addr)?).filter(|&base| !is_discarded(base));
                return Ok(false);
            }
            AddressOrOffsetPair { begin, end } | OffsetPair { begin, end } => match found.base {
                Some(base) => (base.saturating_add(begin), base.saturating_add(end)),
                None => (u64::MAX, u64::MAX),
            },
            StartEnd { begin, end } => (begin, end),
            StartLength { begin, length } => (begin, begin.wrapping_add(length)),
            StartxEndx { begin, end } => (unit.address(begin)?, unit.address(end)?),
            StartxLength { begin, length } => {
                let begin = unit.address(begin)?;
                (begin, begin.wrapping_add(length))
            }
        };
        let range = Range { begin, end };
        let problem = match () {
            _ if is_discarded(begin) => {
                found.has_discarded = true;
                return Ok(false);
            }
            _ if begin == end => return Ok(false),
            // GCC ends a location one byte before a label, even if it began at that label.
            _ if found.rule == Rule::LocationRange
                && end.wrapping_sub(begin) as u32 == u32::MAX =>
            {
                return Ok(false);
            }
            _ if begin > end => "runs backwards",
            _ if !elf.is_code(range) => "is not within the code",
            _ => {
                found.live.push(range);
                return Ok(true);
            }
        };
        self.fault(found.rule, format!("the range {} {problem}", addresses::display(range)));
        Ok(false)
    }

    fn store(&mut self, mut ranges: Vec<Range>) -> RangeSet {
        addresses::normalize(&mut ranges);
        let start = self.unit.ranges.len() as u32;
        self.unit.ranges.extend(ranges);
        RangeSet { start, end: self.unit.ranges.len() as u32 }
    }

    /// Reads `DW_AT_location` or `DW_AT_frame_base`, and says whether `value` suits it.
    pub fn read_location(
        &mut self,
        entry: &mut Entry,
        name: DwAt,
        value: Value<Reader<'a>>,
    ) -> bool {
        let location = match value {
            Value::Exprloc(expression) => self
                .read_expression(entry, name, expression)
                .map_or(Location::Nowhere, Location::Single),
            Value::LocationListsRef(_) | Value::DebugLocListsIndex(_) => {
                self.read_list(entry, name, value)
            }
            // Before DWARF 4, a list's offset was a plain number.
            Value::Data4(_) | Value::Data8(_) if self.source.header.version() < 4 => {
                Location::Nowhere
            }
            _ => return false,
        };
        match name {
            DW_AT_frame_base => entry.flags.has_frame_base = true,
            _ => entry.location = location,
        }
        true
    }

    pub fn read_list(
        &mut self,
        entry: &mut Entry,
        name: DwAt,
        value: Value<Reader<'a>>,
    ) -> Location {
        if entry.flags.is_discarded {
            return Location::Nowhere;
        }
        let mut found = Collector::new(Rule::LocationRange, self.source.low_pc);
        match self.collect_locations(entry, name, value, &mut found) {
            Ok(true) => return Location::Single(Storage::Elsewhere),
            Ok(false) => {}
            // GCC's `DW_LLE_GNU_view_pair`.
            Err(gimli::Error::UnknownLocListsEntry(DwLle(0x09))) => {
                self.unit.gap(Rule::LocationRange, "a vendor's kind of list entry is unknown");
                return Location::Single(Storage::Elsewhere);
            }
            Err(error) => self
                .fault(Rule::LocationRange, format!("the list in {name} cannot be read: {error}")),
        }
        Location::List(self.store(found.live))
    }

    /// Says whether the list has a default location, which holds wherever no other does.
    fn collect_locations(
        &mut self,
        entry: &mut Entry,
        name: DwAt,
        value: Value<Reader<'a>>,
        found: &mut Collector,
    ) -> gimli::Result<bool> {
        use {RawLocListEntry as L, RawRngListEntry as R};
        let unit = self.source;
        let Some(offset) = unit.attr_locations_offset(value)? else { return Ok(false) };
        let mut has_default = false;
        for item in unit.raw_locations(offset)? {
            let (item, expression) = match item? {
                L::BaseAddress { addr } => (R::BaseAddress { addr }, None),
                L::BaseAddressx { addr } => (R::BaseAddressx { addr }, None),
                L::AddressOrOffsetPair { begin, end, data }
                | L::OffsetPair { begin, end, data } => (R::OffsetPair { begin, end }, Some(data)),
                L::StartEnd { begin, end, data } => (R::StartEnd { begin, end }, Some(data)),
                L::StartLength { begin, length, data } => {
                    (R::StartLength { begin, length }, Some(data))
                }
                L::StartxEndx { begin, end, data } => (R::StartxEndx { begin, end }, Some(data)),
                L::StartxLength { begin, length, data } => {
                    (R::StartxLength { begin, length }, Some(data))
                }
                L::DefaultLocation { data } => {
                    has_default = self.read_expression(entry, name, data).is_some();
                    continue;
                }
            };
            self.clues.has_moving_values |=
                name == DW_AT_location && expression.is_some_and(is_value);
            let is_live = self.collect(unit, item, found)?;
            if let Some(expression) = expression.filter(|_| is_live)
                && self.read_expression(entry, name, expression).is_none()
            {
                found.live.pop();
            }
        }
        Ok(has_default)
    }
}

/// Whether the expression names a register, or ends by saying that it names no memory.
fn is_value(expression: gimli::Expression<Reader>) -> bool {
    match *expression.0.slice() {
        [only] => (DW_OP_reg0.0..=DW_OP_reg31.0).contains(&only),
        [.., last] => last == DW_OP_stack_value.0,
        [] => false,
    }
}

impl Collector {
    fn new(rule: Rule, base: u64) -> Self {
        Self { rule, base: Some(base), live: Vec::new(), has_discarded: false }
    }
}
