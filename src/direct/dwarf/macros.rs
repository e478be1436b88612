//! Writes the history of a file's macros, for `-g3`. gimli has no writer for this section.

use gimli::write::{AttributeValue, Result, Writer};
use gimli::{DebugLineOffset, DebugMacinfoOffset, DebugMacroOffset, SectionId};

use super::CompileUnit;
use super::sections::Section;
use crate::backend::Job;
use crate::ir::MacroEvent;

pub fn section_id(job: Job) -> SectionId {
    if job.options.debug.dwarf_version >= 5 {
        SectionId::DebugMacro
    } else {
        SectionId::DebugMacinfo
    }
}

/// Each unit of a file gets the whole history, since a debugger looks only in the one it is in.
/// `lines` is where the unit's line table is about to be written.
pub fn write(unit: &mut CompileUnit, section: &mut Section, lines: DebugLineOffset) -> Result<()> {
    let events = &unit.job.module.macros;
    if events.is_empty() || !unit.describes_variables() {
        return Ok(());
    }
    if section_id(unit.job) == SectionId::DebugMacro {
        const HAS_LINE_TABLE: u8 = 2;
        let start = AttributeValue::DebugMacroRef(DebugMacroOffset(section.len()));
        unit.writer.set_on_root(gimli::DW_AT_macros, start);
        section.write_u16(5)?;
        section.write_u8(HAS_LINE_TABLE)?;
        section.write_offset(lines.0, SectionId::DebugLine, 4)?;
    } else {
        let start = AttributeValue::DebugMacinfoRef(DebugMacinfoOffset(section.len()));
        unit.writer.set_on_root(gimli::DW_AT_macro_info, start);
    }
    // Both versions give these records the same numbers.
    for event in events {
        match *event {
            MacroEvent::Define { line, ref name, ref replacement } => {
                directive(section, gimli::DW_MACRO_define, line, &format!("{name} {replacement}"))?;
            }
            MacroEvent::Undefine { line, ref name } => {
                directive(section, gimli::DW_MACRO_undef, line, name)?;
            }
            MacroEvent::EnterFile { line, file } => {
                let file = unit.file(file);
                section.write_u8(gimli::DW_MACRO_start_file.0)?;
                section.write_uleb128(line.into())?;
                section.write_uleb128(unit.writer.file_number(file))?;
            }
            MacroEvent::LeaveFile => section.write_u8(gimli::DW_MACRO_end_file.0)?,
        }
    }
    section.write_u8(0)
}

fn directive(section: &mut Section, kind: gimli::DwMacro, line: u32, text: &str) -> Result<()> {
    section.write_u8(kind.0)?;
    section.write_uleb128(line.into())?;
    section.write(text.replace('\0', " ").as_bytes())?;
    section.write_u8(0)
}
