//! Reads a unit's macro information, to see that a debugger could.

use gimli::{AttributeValue as Value, DebugMacroOffset, MacroEntry, MacroIter, MacroString};
use rustc_hash::FxHashSet;

use super::Unit;
use super::tree::UnitRef;
use crate::verify::elf::Reader;
use crate::verify::rules::Rule;

/// Why a list was not read to its end.
enum Trouble {
    Malformed(String),
    Unknown(&'static str),
}

impl From<gimli::Error> for Trouble {
    fn from(error: gimli::Error) -> Self {
        match error {
            gimli::Error::UnsupportedOpcodeOperandsTable => {
                Self::Unknown("a vendor's kind of macro entry is unknown")
            }
            _ => Self::Malformed(format!("is malformed: {error}")),
        }
    }
}

struct Walker<'w, 'a> {
    source: UnitRef<'w, 'a>,
    unit: &'w Unit<'a>,
    /// A split unit numbers its files apart, and no linker has filled in its imports.
    is_split: bool,
    imported: FxHashSet<usize>,
    pending: Vec<DebugMacroOffset>,
}

pub(super) fn check<'a>(source: UnitRef<'_, 'a>, unit: &mut Unit<'a>) {
    let Ok(root) = source.entry(source.header.root_offset()) else { return };
    let list = root.attrs().iter().find_map(|attribute| match attribute.value() {
        Value::DebugMacinfoRef(offset) => Some(source.macinfo(offset)),
        Value::DebugMacroRef(offset) => Some(source.macros(offset)),
        Value::SecOffset(offset) if attribute.name() == gimli::DW_AT_GNU_macros => {
            Some(source.macros(DebugMacroOffset(offset)))
        }
        _ => None,
    });
    let Some(list) = list else { return };
    let is_split = matches!(unit.section, super::Section::Split(_));
    let mut walker =
        Walker { source, unit, is_split, imported: FxHashSet::default(), pending: Vec::new() };
    match walker.walk_all(list) {
        Ok(()) => {}
        Err(Trouble::Unknown(reason)) => unit.gap(Rule::MacroInfo, reason),
        Err(Trouble::Malformed(problem)) => {
            unit.fault(Rule::MacroInfo, None, format!("the unit's macro information {problem}"));
        }
    }
}

impl<'a> Walker<'_, 'a> {
    fn walk_all(&mut self, own: gimli::Result<MacroIter<Reader<'a>>>) -> Result<(), Trouble> {
        self.walk(own?)?;
        while let Some(offset) = self.pending.pop() {
            self.walk(self.source.macros(offset)?)?;
        }
        Ok(())
    }

    fn walk(&mut self, mut list: MacroIter<Reader<'a>>) -> Result<(), Trouble> {
        let malformed = |problem: &str| Trouble::Malformed(problem.to_owned());
        let mut open_files = 0_usize;
        while let Some(entry) = list.next()? {
            match entry {
                MacroEntry::Define { text, .. } | MacroEntry::Undef { name: text, .. } => {
                    self.check_text(text)?;
                }
                MacroEntry::StartFile { file, .. } => {
                    let listed = u32::try_from(file).ok().and_then(|it| self.unit.lines.file(it));
                    if listed.is_none() && !self.is_split {
                        return Err(malformed(&format!("starts file {file}, which is not listed")));
                    }
                    open_files += 1;
                }
                MacroEntry::EndFile => {
                    let unstarted = || malformed("ends a file that it did not start");
                    open_files = open_files.checked_sub(1).ok_or_else(unstarted)?;
                }
                // Zero is what a linker leaves when it discards a duplicate list.
                MacroEntry::Import { offset } if !self.is_split && offset.0 != 0 => {
                    self.pending.extend(self.imported.insert(offset.0).then_some(offset));
                }
                _ => {}
            }
        }
        if open_files > 0 { Err(malformed("starts a file that it does not end")) } else { Ok(()) }
    }

    fn check_text(&self, text: MacroString<Reader<'a>>) -> Result<(), Trouble> {
        if matches!(text, MacroString::Supplementary(_)) && self.source.dwarf.sup().is_none() {
            return Err(Trouble::Unknown(super::supplement::NOT_FOUND));
        }
        let problem = match text.string(self.source).map(|text| text.first().copied()) {
            Err(_) => "points past the end of the strings",
            Ok(None | Some(b' ' | b'(' | b'0'..=b'9')) => "has a macro with no name",
            Ok(Some(_)) => return Ok(()),
        };
        Err(Trouble::Malformed(problem.to_owned()))
    }
}
