//! What `dwz` leaves: partial units that others import, some of them in a supplementary file.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use gimli::{Reader as _, constants::*};

use super::{Program, Section};
use crate::verify::elf::{Elf, read_regular, separate};
use crate::verify::findings::{Findings, Site};
use crate::verify::rules::Rule;

pub(super) const NOT_FOUND: &str = "the supplementary file was not found";

/// The name of a supplementary file, and the bytes that tell it from another build's.
struct Link<'a> {
    name: &'a Path,
    identity: &'a [u8],
}

impl<'a> Link<'a> {
    /// `.debug_sup` (DWARF 5, section 7.3.6).
    fn standard(elf: &'a Elf) -> gimli::Result<Self> {
        let mut section = elf.section(".debug_sup");
        // The version, and whether this is the supplementary file itself.
        section.skip(3)?;
        let name = section.read_null_terminated_slice()?.slice();
        let length = section.read_uleb128()?;
        let identity = section.split(usize::try_from(length).unwrap_or(usize::MAX))?.slice();
        Ok(Self { name: OsStr::from_bytes(name).as_ref(), identity })
    }

    /// `.gnu_debugaltlink`, whose identity is a build id.
    fn gnu(elf: &'a Elf) -> gimli::Result<Self> {
        let mut section = elf.section(".gnu_debugaltlink");
        let name = section.read_null_terminated_slice()?.slice();
        Ok(Self { name: OsStr::from_bytes(name).as_ref(), identity: section.slice() })
    }

    fn is_to(&self, file: &Elf) -> bool {
        file.build_id.as_deref() == Some(self.identity)
            || Link::standard(file).is_ok_and(|own| own.identity == self.identity)
    }
}

/// The supplementary file of `elf`, which lies at `path`, if it has one.
pub(super) fn find(elf: &Elf, path: &Path, findings: &mut Findings) -> Option<Elf> {
    let link = Link::gnu(elf).or_else(|_| Link::standard(elf)).ok()?;
    let file_name = link.name.file_name()?;
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let places = [real.with_file_name("").join(link.name), path.with_file_name(file_name)];
    let places = places.into_iter().chain(separate::path_by_build_id(link.identity));
    let mut is_stale = false;
    for file in places.filter_map(|place| Elf::parse(&read_regular(&place).ok()?).ok()) {
        if link.is_to(&file) {
            return Some(file);
        }
        is_stale = true;
    }
    let name = link.name.display().to_string();
    if is_stale {
        let message = format!("the supplementary file {name} is from another build");
        findings.error(Rule::SupplementaryFile, Site::default(), message);
    } else {
        findings.skip([Rule::SupplementaryFile], NOT_FOUND, &name);
    }
    None
}

impl Program<'_> {
    /// A partial unit does not say who compiled it, so it is judged as a unit that imports it is.
    pub(super) fn adopt_partial_units(&mut self) {
        let is_partial = |index: &usize| {
            let root = self.units[*index].entries.values().next();
            root.is_some_and(|root| root.tag == DW_TAG_partial_unit)
        };
        let (partial, mut pending): (Vec<_>, Vec<_>) = (0..self.units.len()).partition(is_partial);
        let mut orphans: rustc_hash::FxHashSet<_> = partial.into_iter().collect();
        while let Some(importer) = pending.pop().filter(|_| !orphans.is_empty()) {
            let unit = &self.units[importer];
            let imports = unit.references.values().filter(|it| it.attribute == DW_AT_import);
            let imported = imports.filter_map(|it| self.unit_of(unit.section, it.target));
            let adopted: Vec<_> = imported.filter(|index| orphans.remove(index)).collect();
            for &index in &adopted {
                let [importer, unit] =
                    self.units.get_disjoint_mut([importer, index]).expect("an orphan imports none");
                unit.producer = importer.producer.clone();
                unit.name.clone_from(&importer.name);
                unit.lines.primary_path.clone_from(&importer.lines.primary_path);
            }
            pending.extend(adopted);
        }
        for index in orphans {
            self.units[index].serves_others = self.units[index].section == Section::Supplementary;
        }
    }
}
