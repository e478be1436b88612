//! Adds a function's rows to the line table.

use super::CompileUnit;
use super::sections::Start;
use crate::direct::function::Code;

/// Each function is a sequence of its own, so that no row reaches into the next.
pub fn add_sequence(unit: &mut CompileUnit, start: Start, code: &Code) {
    let size = code.text.bytes.len() as u64;
    let mut file = unit.line(None).file;
    let mut source = None;
    unit.writer.cover(start, size);
    unit.writer.line_program().begin_sequence(Some(start.address()));
    for row in &code.rows {
        if let Some(id) = row.file.filter(|&id| source.replace(id) != Some(id)) {
            file = unit.file(id);
        }
        let program = unit.writer.line_program();
        let next = program.row();
        next.address_offset = row.offset.into();
        next.file = file;
        next.line = row.position.line.into();
        next.column = row.position.column.into();
        next.is_statement = row.is_statement;
        next.prologue_end = row.ends_prologue;
        next.epilogue_begin = row.begins_epilogue;
        program.generate_row();
    }
    unit.writer.line_program().end_sequence(size);
}
