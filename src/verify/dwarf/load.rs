//! Finds the units of a binary, split ones included, and decodes them in parallel.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gimli::{Dwarf, SectionId, UnitHeader, UnitType};
use object::Architecture;
use rayon::prelude::*;

use super::producer::KALEIDOC;
use super::tree::{Decoder, VENDOR_FORM, is_vendor_form};
use super::{Program, Section, Unit, lines, macros, supplement};
use crate::verify::SourceMap;
use crate::verify::elf::{Elf, Reader, read_regular};
use crate::verify::findings::{Findings, Site};
use crate::verify::rules::{Rule, Tier};

/// Keeps the `.dwo`, `.dwp` and supplementary files that a [`Program`] borrows from.
pub struct SplitFiles<'a> {
    binary: &'a Path,
    package: Option<Elf>,
    supplement: Option<Elf>,
    /// A place for each unit's own file.
    objects: OnceLock<Vec<OnceLock<Option<Elf>>>>,
}

impl<'a> SplitFiles<'a> {
    pub fn beside(binary: &'a Path, debug_file: &Elf, findings: &mut Findings) -> Self {
        let debug_path = debug_file.separate_path.as_deref().unwrap_or(binary);
        let supplement = supplement::find(debug_file, debug_path, findings);
        let package = open(&binary.with_added_extension("dwp"));
        Self { binary, package, supplement, objects: OnceLock::new() }
    }
}

fn open(path: &Path) -> Option<Elf> {
    Elf::parse(&read_regular(path).ok()?).ok()
}

pub(super) fn path_of(bytes: Reader<'_>) -> &Path {
    Path::new(OsStr::from_bytes(bytes.slice()))
}

struct Loader<'a> {
    elf: &'a Elf,
    dwarf: Dwarf<Reader<'a>>,
    /// Where the units of `dwarf` lie, unless they are in `.debug_types`.
    section: Section,
    split_files: &'a SplitFiles<'a>,
    objects: &'a [OnceLock<Option<Elf>>],
    source_map: &'a SourceMap,
}

type GimliUnit<'a> = gimli::Unit<Reader<'a>>;

impl<'a> Program<'a> {
    pub fn decode(
        elf: &'a Elf,
        split_files: &'a SplitFiles,
        source_map: &'a SourceMap,
        findings: &mut Findings,
    ) -> Self {
        let mut dwarf = sections(elf);
        let supplement = split_files.supplement.as_ref();
        dwarf.sup = supplement.map(|file| sections(file).into());
        dwarf.populate_abbreviations_cache(gimli::AbbreviationsCacheStrategy::Duplicates);
        let mut headers = read_headers(dwarf.units(), ".debug_info", findings);
        headers.extend(read_headers(dwarf.type_units(), ".debug_types", findings));
        let places = || headers.iter().map(|_| OnceLock::new()).collect();
        let objects = split_files.objects.get_or_init(places);

        let loader =
            Loader { elf, dwarf, section: Section::Info, split_files, objects, source_map };
        let numbered = headers.into_par_iter().enumerate();
        let mut units: Vec<_> =
            numbered.map(|(number, header)| loader.unit(number, header)).collect();
        if let Some(mut dwarf) = supplement.map(sections) {
            dwarf.populate_abbreviations_cache(gimli::AbbreviationsCacheStrategy::Duplicates);
            let headers = read_headers(dwarf.units(), "the supplementary .debug_info", findings);
            let loader = Loader { dwarf, section: Section::Supplementary, ..loader };
            units.par_extend(headers.into_par_iter().map(|header| loader.unit(0, header)));
        }
        units.sort_by_key(|unit| (unit.section, unit.header_offset));
        let signatures = units.iter().enumerate().filter_map(|(index, unit)| {
            unit.signature.map(|(signature, offset)| (signature, (index, offset)))
        });
        let headers = units.iter().enumerate().filter_map(|(index, unit)| {
            let is_in_info = matches!(unit.section, Section::Info | Section::Split(_));
            is_in_info.then_some((unit.header_offset, index))
        });
        let mut program = Self {
            elf,
            signatures: signatures.collect(),
            headers: headers.collect(),
            has_supplement: supplement.is_some(),
            units,
        };
        program.adopt_partial_units();
        program
    }
}

/// The producer and folder of each unit that kaleidoc made, read from the root entries alone.
pub fn kaleidoc_compilations(elf: &Elf) -> BTreeSet<(String, PathBuf)> {
    let mentions = |name| memchr::memmem::find(&elf.section(name), KALEIDOC.as_bytes()).is_some();
    if !mentions(".debug_str") && !mentions(".debug_info") {
        return BTreeSet::new();
    }
    let dwarf = sections(elf);
    let compilation = |header: UnitHeader<_>| {
        let unit = dwarf.unit(header).ok()?;
        let producer = unit.entry(header.root_offset()).ok()?.attr_value(gimli::DW_AT_producer)?;
        let producer = dwarf.attr_string(&unit, producer).ok()?.to_string_lossy().into_owned();
        producer.starts_with(KALEIDOC).then(|| (producer, folder_of(&unit)))
    };
    dwarf.units().map_while(Result::ok).filter_map(compilation).collect()
}

fn sections(elf: &Elf) -> Dwarf<Reader<'_>> {
    let Ok(dwarf) = Dwarf::load(|id| Ok::<_, Infallible>(elf.section(id.name())));
    dwarf
}

fn folder_of(unit: &GimliUnit) -> PathBuf {
    unit.comp_dir.map(path_of).unwrap_or(Path::new("")).to_owned()
}

fn read_headers<'a>(
    headers: impl Iterator<Item = gimli::Result<UnitHeader<Reader<'a>>>>,
    section: &str,
    findings: &mut Findings,
) -> Vec<UnitHeader<Reader<'a>>> {
    let mut read: Vec<UnitHeader<_>> = Vec::new();
    for header in headers {
        match header {
            Ok(header) => read.push(header),
            Err(error) => {
                let offset =
                    read.last().map_or(0, |last| last.offset().0 + last.length_including_self());
                let message = format!("the unit at {section}+{offset:#x} is malformed: {error}");
                findings.error(Rule::UnitHeader, Site::default(), message);
                let rules = Tier::Structure.rules().chain(Tier::Source.rules());
                let rules = rules.filter(|&rule| rule > Rule::UnitHeader);
                findings.skip(rules, "units after a malformed header cannot be found", "");
                break;
            }
        }
    }
    read
}

impl<'a> Loader<'a> {
    fn unit(&self, number: usize, header: UnitHeader<Reader<'a>>) -> Unit<'a> {
        let header_offset = header.offset().0 as u64;
        let is_types = header.section() == SectionId::DebugTypes;
        let section = if is_types { Section::Types } else { self.section };
        let name = format!("the unit at {}+{header_offset:#x}", header.section().name());
        let address_size = header.address_size();
        let version = header.version();
        let mut unit =
            Unit { section, header_offset, version, address_size, name, ..Unit::default() };
        if let UnitType::Type { type_signature, type_offset } = header.type_() {
            unit.signature =
                Some((type_signature.0, header_offset.wrapping_add(type_offset.0 as u64)));
        }
        // AVR has 32-bit ELF, and compilers differ on the size of its addresses.
        let is_narrow = header.address_size() == 2 && self.elf.architecture == Architecture::Avr;
        if header.address_size() != self.elf.address_size && !is_narrow {
            let own = header.address_size();
            let expected = self.elf.address_size;
            let message = format!("{} has {own}-byte addresses, not {expected}", unit.name);
            return unit.given_up(Rule::UnitHeader, message);
        }
        let skeleton = match self.dwarf.unit(header) {
            Ok(skeleton) => skeleton,
            Err(error) if is_vendor_form(error) => {
                unit.gap(Rule::EntryTree, VENDOR_FORM);
                return Unit { is_truncated: true, ..unit };
            }
            Err(error) => {
                let (rule, part) = self.blame(&header);
                let message = format!("{part} of {} is malformed: {error}", unit.name);
                return unit.given_up(rule, message);
            }
        };
        unit.folder = folder_of(&skeleton);
        let folder = unit.folder.clone();
        let split = self.split_unit(number, &skeleton, &mut unit);
        unit.lacks_split_part = skeleton.dwo_id.is_some() && split.is_none();
        let outer = skeleton.unit_ref(&self.dwarf);
        let inner = split.as_ref().map_or(outer, |(dwarf, split)| split.unit_ref(dwarf));
        // Type units and partial units borrow another unit's table for its file names.
        let owns_rows = skeleton.entry(header.root_offset()).is_ok_and(|root| {
            matches!(root.tag(), gimli::DW_TAG_compile_unit | gimli::DW_TAG_skeleton_unit)
        });
        let (mut unit, (mut lines, faults)) = rayon::join(
            || Decoder::new(self.elf, inner, unit).decode(split.is_some().then_some(outer)),
            || lines::decode(self.elf, outer, &folder, self.source_map, owns_rows),
        );
        lines.primary_path =
            inner.name.map(|name| self.source_map.apply(folder.join(path_of(name))));
        unit.lines = lines;
        unit.faults.extend(faults);
        macros::check(inner, &mut unit);
        // clang's -fsplit-dwarf-inlining puts entries there on purpose.
        if skeleton
            .entry(header.root_offset())
            .is_ok_and(|root| root.tag() == gimli::DW_TAG_skeleton_unit && root.has_children())
        {
            unit.doubt(Rule::UnitHeader, None, "the skeleton unit has children".to_owned());
        }
        unit
    }

    /// gimli reads three things to open a unit. Which of them failed?
    fn blame(&self, header: &UnitHeader<Reader<'a>>) -> (Rule, &'static str) {
        let Ok(abbreviations) = self.dwarf.abbreviations(header) else {
            return (Rule::EntryTree, "the abbreviation table");
        };
        let root = header.entry(&abbreviations, header.root_offset());
        if let Ok(root) = root
            && let Some(gimli::AttributeValue::DebugLineRef(offset)) =
                root.attr_value(gimli::DW_AT_stmt_list)
            && self.dwarf.debug_line.program(offset, header.address_size(), None, None).is_err()
        {
            return (Rule::LineProgram, "the line table's header");
        }
        (Rule::UnitHeader, "the root entry")
    }

    /// The unit that holds the entries of `skeleton`, if it is one and that can be found.
    fn split_unit(
        &self,
        number: usize,
        skeleton: &GimliUnit<'a>,
        unit: &mut Unit,
    ) -> Option<(Dwarf<Reader<'a>>, GimliUnit<'a>)> {
        let id = skeleton.dwo_id.filter(|_| self.section == Section::Info)?;
        let name = skeleton.dwo_name().ok().flatten();
        let name = name.and_then(|name| self.dwarf.attr_string(skeleton, name).ok());
        let name = name.map(path_of).unwrap_or(Path::new(""));
        let dwarf = self.packaged(id).or_else(|| self.unpackaged(number, &unit.folder.join(name)));
        let Some(dwarf) = dwarf else {
            unit.name = name.display().to_string();
            for &rule in Rule::ALL.iter().filter(|rule| rule.reads_entries()) {
                unit.gap(rule, "split DWARF was not found");
            }
            return None;
        };
        let mut candidates =
            dwarf.units().map_while(Result::ok).flat_map(|header| dwarf.unit(header));
        let Some(mut split) = candidates.find(|candidate| candidate.dwo_id == Some(id)) else {
            let message =
                format!("{} is from another build: it has no unit {:#x}", name.display(), id.0);
            unit.fault(Rule::SplitUnit, None, message);
            return None;
        };
        split.copy_relocated_attributes(skeleton);
        unit.section = Section::Split(number);
        Some((dwarf, split))
    }

    fn packaged(&self, id: gimli::DwoId) -> Option<Dwarf<Reader<'a>>> {
        let file = self.split_files.package.as_ref()?;
        let section = |id| Ok::<_, gimli::Error>(split_section(file, id));
        let package = gimli::DwarfPackage::load(section, file.section("")).ok()?;
        package.find_cu(id, &self.dwarf).ok()?
    }

    fn unpackaged(&self, number: usize, path: &Path) -> Option<Dwarf<Reader<'a>>> {
        let beside = self.split_files.binary.with_file_name(path.file_name()?);
        let places: [PathBuf; 2] = [self.source_map.apply(path.to_owned()), beside];
        let file = self.objects[number].get_or_init(|| places.iter().find_map(|path| open(path)));
        let file = file.as_ref()?;
        let Ok(mut dwarf) = Dwarf::load(|id| Ok::<_, Infallible>(split_section(file, id)));
        dwarf.make_dwo(&self.dwarf);
        Some(dwarf)
    }
}

fn split_section(file: &Elf, id: SectionId) -> Reader<'_> {
    file.section(id.dwo_name().unwrap_or_default())
}

impl Unit<'_> {
    fn given_up(mut self, rule: Rule, message: String) -> Self {
        self.fault(rule, None, message);
        self.is_truncated = true;
        self
    }
}
