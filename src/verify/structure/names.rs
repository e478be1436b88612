//! A name index leads to the entries that it names, and omits none that a debugger would look up.

use gimli::constants::*;
use gimli::{NameEntry, NameTableIndex, NameTypeUnit, Reader as _};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::verify::dwarf::{Die, Location, Program, Storage, UnitView, display_name};
use crate::verify::elf::Reader;
use crate::verify::findings::{Findings, Site};
use crate::verify::rules::Rule;

const ANONYMOUS_NAMESPACE: &[u8] = b"(anonymous namespace)";

type Header<'a> = gimli::NameIndexHeader<Reader<'a>>;

pub fn check<'a>(program: &'a Program<'a>) -> Findings {
    let mut findings = Findings::default();
    let mut headers = Vec::new();
    let mut input = gimli::DebugNames::from(program.elf.section(".debug_names")).headers();
    loop {
        match input.next() {
            Ok(Some(header)) => headers.push(header),
            Ok(None) => break,
            Err(error) => break report(&mut findings, format!("is malformed: {error}")),
        }
    }
    check_indexed_once(&headers, &mut findings);
    let check_one = |header: Header<'a>| {
        let mut findings = Findings::default();
        // gdb writes qualified names, and says only which unit has each.
        if header.augmentation_string().is_some_and(|text| text.starts_with(b"GDB")) {
            findings.skip([Rule::NameIndex], "the index is in gdb's own dialect", "");
            return findings;
        }
        if !ends_abbreviations(&header, program.elf.section(".debug_names")) {
            report(&mut findings, "has abbreviations that do not end".to_owned());
        }
        let checked = header.index().and_then(|table| {
            Index { program, table, indexed: FxHashSet::default(), findings: &mut findings }.check()
        });
        if let Err(error) = checked {
            report(&mut findings, format!("is malformed: {error}"));
        }
        findings
    };
    let checked = headers.into_par_iter().map(check_one);
    findings.merge(checked.reduce(Findings::default, Findings::merge))
}

fn report(findings: &mut Findings, problem: String) {
    findings.error(Rule::NameIndex, Site::default(), format!(".debug_names {problem}"));
}

/// gimli takes the end of the table for its final zero. The layout is that of section 6.1.1.4.
fn ends_abbreviations(header: &Header, mut section: Reader) -> bool {
    const FIXED_FIELDS: u64 = 32;
    let word = u64::from(header.format().word_size());
    let names = u64::from(header.name_count());
    let buckets = u64::from(header.bucket_count());
    let units = u64::from(header.compile_unit_count()) + u64::from(header.local_type_unit_count());
    let start = header.offset().0 as u64
        + u64::from(header.format().initial_length_size())
        + FIXED_FIELDS
        + header.augmentation_string().map_or(0, |text| text.len().next_multiple_of(4) as u64)
        + units * word
        + u64::from(header.foreign_type_unit_count()) * 8
        + if buckets > 0 { (buckets + names) * 4 } else { 0 }
        + names * 2 * word;
    let mut walk = || {
        section.skip(start as usize)?;
        let mut table = section.split(header.abbrev_table_size() as usize)?;
        // Each has a code and a tag, then pairs of an attribute and a form up to two zeros.
        while table.read_uleb128()? != 0 {
            table.skip_leb128()?;
            while [table.read_uleb128()?, table.read_uleb128()?] != [0, 0] {}
        }
        gimli::Result::Ok(())
    };
    walk().is_ok()
}

fn check_indexed_once(headers: &[Header], findings: &mut Findings) {
    let mut seen = FxHashSet::default();
    for table in headers.iter().filter_map(|header| header.clone().index().ok()) {
        for offset in (0..table.compile_unit_count()).filter_map(|it| table.compile_unit(it).ok()) {
            if !seen.insert(offset.0) {
                report(findings, format!("indexes the unit at {:#x} twice", offset.0));
            }
        }
    }
}

struct Index<'a, 'f> {
    program: &'a Program<'a>,
    table: gimli::NameIndex<Reader<'a>>,
    /// The offsets of a unit's header and of an entry in it, with a name that leads there.
    indexed: FxHashSet<(u64, u64, &'a [u8])>,
    findings: &'f mut Findings,
}

impl<'a> Index<'a, '_> {
    fn check(&mut self) -> gimli::Result<()> {
        let units = self.units()?;
        self.check_abbreviations();
        self.check_hashes()?;
        for number in self.table.names() {
            let name = self.name(number)?;
            let entries: Vec<_> = self.table.name_entries(number)?.collect::<Result<_, _>>()?;
            if entries.is_empty() {
                self.report(format!("has no entry for `{}`", display_name(name)));
            }
            entries.iter().try_for_each(|entry| self.check_entry(name, entry))?;
        }
        units.into_iter().for_each(|unit| self.check_complete(unit));
        Ok(())
    }

    fn report(&mut self, problem: String) {
        report(self.findings, problem);
    }

    fn name(&self, number: NameTableIndex) -> gimli::Result<&'a [u8]> {
        let strings = gimli::DebugStr::from(self.program.elf.section(".debug_str"));
        Ok(self.table.name_string(number, &strings)?.slice())
    }

    fn units(&mut self) -> gimli::Result<Vec<UnitView<'a>>> {
        if self.table.compile_unit_count() == 0 {
            self.report("has an index of no unit".to_owned());
        }
        let mut units = Vec::new();
        for number in 0..self.table.compile_unit_count() {
            let offset = self.table.compile_unit(number)?.0;
            match self.program.unit_at(offset as u64) {
                Some(unit) => units.push(unit),
                None => self.report(format!("names a unit at {offset:#x}, where none starts")),
            }
        }
        Ok(units)
    }

    fn check_abbreviations(&mut self) {
        for abbreviation in self.table.abbreviations().abbreviations() {
            let mut seen = FxHashSet::default();
            let misfit = abbreviation.attributes().iter().find(|attribute| {
                !seen.insert(attribute.name()) || !suits(attribute.name(), attribute.form())
            });
            if let Some(misfit) = misfit {
                let problem = format!("repeats {}, or gives it the wrong form", misfit.name());
                report(self.findings, problem);
            }
        }
    }

    /// A debugger finds a name only through the bucket of its hash.
    fn check_hashes(&mut self) -> gimli::Result<()> {
        if !self.table.has_hash_table() {
            return Ok(());
        }
        let mut reached = FxHashSet::default();
        for bucket in 0..self.table.bucket_count() {
            let Some(names) = self.table.find_by_bucket(bucket)? else { continue };
            let names: Vec<_> = names.collect::<Result<_, _>>()?;
            if names.is_empty() {
                self.report(format!("has a bucket, {bucket}, that leads to no name of its own"));
            }
            for (number, hash) in names {
                let text = String::from_utf8_lossy(self.name(number)?);
                if gimli::case_folding_djb_hash(&text) == hash {
                    reached.insert(number.0);
                }
            }
        }
        for number in self.table.names().filter(|number| !reached.contains(&number.0)) {
            let name = display_name(self.name(number)?);
            self.report(format!("has `{name}` where its hash does not lead"));
        }
        Ok(())
    }

    fn check_entry(&mut self, name: &'a [u8], entry: &NameEntry<Reader<'a>>) -> gimli::Result<()> {
        if let Some(Some(parent)) = entry.parent()? {
            self.table.name_entry(parent)?;
        }
        let Ok(type_unit) = entry.type_unit(&self.table) else {
            self.report(format!(
                "puts `{}` in a type unit that it does not list",
                display_name(name)
            ));
            return Ok(());
        };
        let header = match type_unit {
            Some(NameTypeUnit::Foreign(_)) => {
                self.findings.skip([Rule::NameIndex], "it names type units of split files", "");
                return Ok(());
            }
            // The linker keeps one copy of a type unit, and the others' offsets lead nowhere.
            Some(NameTypeUnit::Local(offset)) => match self.program.unit_at(offset.0 as u64) {
                Some(unit) if unit.is_type_unit() => Some(offset),
                _ => return Ok(()),
            },
            None => entry.compile_unit(&self.table)?.or(self.table.default_compile_unit()?),
        };
        let Some((header, offset)) = header.zip(entry.die_offset()?) else {
            self.report(format!("does not say which entry `{}` is", display_name(name)));
            return Ok(());
        };
        let unit = self.program.unit_at(header.0 as u64);
        let Some(unit) = unit.filter(|unit| unit.has_all_entries()) else { return Ok(()) };
        let problem = match unit.die_at(offset.0 as u64) {
            None => "where no entry starts".to_owned(),
            Some(die) if die.tag != entry.tag => format!("a {}, as a {}", die.tag, entry.tag),
            Some(die) if !answers_to(die, name) => format!("which is `{}`", die.label()),
            Some(die) => {
                self.indexed.insert((unit.header_offset, die.offset, name));
                return Ok(());
            }
        };
        let name = display_name(name);
        self.report(format!("leads from `{name}` to {:#x} of {}, {problem}", offset.0, unit.name));
        Ok(())
    }

    fn check_complete(&mut self, unit: UnitView<'a>) {
        if !unit.has_all_entries() {
            return self.findings.skip([Rule::NameIndex], "entries could not be read", &unit.name);
        }
        for die in unit.dies().filter(|&die| must_be_indexed(die)) {
            let is_anonymous = die.tag == DW_TAG_namespace && die.name().is_none();
            let own = if is_anonymous { Some(ANONYMOUS_NAMESPACE) } else { die.name() };
            let linkage = die.linkage_name().filter(|_| die.is_scope() && own.is_some());
            for name in own.into_iter().chain(linkage).filter(|name| !name.is_empty()) {
                if !self.indexed.contains(&(unit.header_offset, die.offset, name)) {
                    let message = format!(".debug_names omits `{}`", display_name(name));
                    self.findings.error(Rule::NameIndex, die.site(), message);
                }
            }
        }
    }
}

/// DWARF 5, table 6.1. LLVM says with a flag that an entry has no indexed parent.
fn suits(attribute: DwIdx, form: DwForm) -> bool {
    let is_constant = matches!(
        form,
        DW_FORM_data1 | DW_FORM_data2 | DW_FORM_data4 | DW_FORM_data8 | DW_FORM_udata
    );
    let is_reference = matches!(
        form,
        DW_FORM_ref1 | DW_FORM_ref2 | DW_FORM_ref4 | DW_FORM_ref8 | DW_FORM_ref_udata
    );
    match attribute {
        DW_IDX_compile_unit | DW_IDX_type_unit => is_constant,
        DW_IDX_die_offset => is_reference,
        DW_IDX_parent => is_constant || is_reference || form == DW_FORM_flag_present,
        DW_IDX_type_hash => form == DW_FORM_data8,
        _ => true,
    }
}

fn answers_to(die: Die, name: &[u8]) -> bool {
    let is_template_of = |long: &[u8], short: &[u8]| {
        long.strip_prefix(short).is_some_and(|arguments: &[u8]| arguments.starts_with(b"<"))
    };
    let is_own = |own: &[u8]| {
        // A method of Objective-C is also found by its class and by its selector.
        let is_method = matches!(own, [b'-' | b'+', b'[', ..]);
        own == name || is_method || is_template_of(own, name) || is_template_of(name, own)
    };
    die.name().map_or(name == ANONYMOUS_NAMESPACE, is_own) || die.linkage_name() == Some(name)
}

/// DWARF 5, section 6.1.1.1.
fn must_be_indexed(die: Die) -> bool {
    match die.tag {
        _ if die.flags.is_declaration => false,
        DW_TAG_subprogram | DW_TAG_inlined_subroutine => !die.code().is_empty(),
        DW_TAG_variable => match die.location {
            Location::Single(Storage::Static(address)) => {
                let elf = die.unit.program.elf;
                !elf.is_tombstone(address, &elf.memory)
            }
            Location::Single(storage) => storage == Storage::ThreadLocal,
            _ => false,
        },
        DW_TAG_label => die.flags.has_address && !die.flags.is_discarded,
        // LLVM makes these for `DW_OP_convert`, and nobody looks them up.
        DW_TAG_base_type => !die.name().is_some_and(|name| name.starts_with(b"DW_ATE_")),
        DW_TAG_namespace
        | DW_TAG_structure_type
        | DW_TAG_class_type
        | DW_TAG_union_type
        | DW_TAG_enumeration_type
        | DW_TAG_typedef => true,
        _ => false,
    }
}
