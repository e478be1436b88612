//! What units share: abbreviations, string offsets and line tables. An unused part counts too.

use gimli::{Format, Reader as _};
use rustc_hash::FxHashMap;

use crate::verify::dwarf::{Program, UnitView};
use crate::verify::elf::Reader;
use crate::verify::findings::{Findings, Site};
use crate::verify::rules::Rule;

pub fn check(program: &Program, units: &[UnitView], findings: &mut Findings) {
    let elf = program.elf;
    let mut report = |rule, section: &str, outcome: gimli::Result<Option<String>>| {
        let problem = outcome.unwrap_or_else(|error| Some(format!("is malformed: {error}")));
        if let Some(problem) = problem {
            findings.error(rule, Site::default(), format!("{section} {problem}"));
        }
    };
    report(Rule::AttributeForm, ".debug_abbrev", repeated_attribute(elf.section(".debug_abbrev")));
    // Before DWARF 5 the table is GNU's, which has no headers.
    if units.iter().any(|unit| unit.version >= 5) {
        let outcome = stray_offset(elf.section(".debug_str_offsets"), elf.section(".debug_str"));
        report(Rule::String, ".debug_str_offsets", outcome);
    }
    check_line_tables_apart(units, findings);
}

/// gimli gives abbreviations only by code, so the section is walked here.
fn repeated_attribute(mut section: Reader) -> gimli::Result<Option<String>> {
    let mut names = Vec::new();
    while !section.is_empty() {
        let code = section.read_uleb128()?;
        if code == 0 {
            continue;
        }
        // The tag, and whether it has children.
        section.skip_leb128()?;
        section.skip(1)?;
        names.clear();
        loop {
            let name = gimli::DwAt(section.read_uleb128_u16()?);
            let form = gimli::DwForm(section.read_uleb128_u16()?);
            if form == gimli::DW_FORM_implicit_const {
                section.skip_leb128()?;
            }
            if name.0 == 0 {
                break;
            }
            names.push(name);
        }
        names.sort_unstable();
        if let Some([name, _]) = names.array_windows().find(|[first, second]| first == second) {
            return Ok(Some(format!("has {name} twice in abbreviation {code}")));
        }
    }
    Ok(None)
}

fn stray_offset(mut section: Reader, strings: Reader) -> gimli::Result<Option<String>> {
    let end = strings.iter().rposition(|&byte| byte == 0).map_or(0, |last| last + 1);
    while !section.is_empty() {
        let (length, format): (usize, Format) = section.read_initial_length()?;
        let mut table = section.split(length)?;
        let version = table.read_u16()?;
        if version != 5 {
            return Err(gimli::Error::UnknownVersion(version.into()));
        }
        table.skip(2)?;
        while !table.is_empty() {
            let offset = table.read_offset(format)?;
            if offset >= end {
                return Ok(Some(format!(
                    "holds {offset:#x}, which is past the end of the strings"
                )));
            }
        }
    }
    Ok(None)
}

/// Only a warning, since an assembler makes one table for all the units of its input.
fn check_line_tables_apart(units: &[UnitView], findings: &mut Findings) {
    let mut owners = FxHashMap::default();
    for &unit in units {
        if let Some(owner) = unit.lines.own_offset.and_then(|offset| owners.insert(offset, unit)) {
            let message = format!("the unit has the same line table as {}", owner.name);
            findings.report(Rule::LineProgram, false, unit.site(), message);
        }
    }
}
