//! Moves the end of a prologue to the first statement, where LLVM marks it too soon.
//!
//! LLVM looks for the first statement only as far as the first branch. But a variadic function
//! branches to save its registers, and a large frame is probed in a loop. LLVM then adds a second
//! row on the function's heading, and debuggers stop there before the arguments are stored.

use std::ops::Range;

use gimli::constants::*;
use gimli::{DebugLine, DebugLineOffset, EndianSlice, LineProgramHeader, LittleEndian, Reader};
use object::{Object, ObjectSection};

use crate::backend::Error;

type Bytes<'a> = EndianSlice<'a, LittleEndian>;

/// What one instruction of a line program does, as far as it matters here.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    /// Moves the address and the line, and adds a row.
    Row {
        advance: u64,
        lines: i64,
    },
    Advance(u64),
    Column(u64),
    EndOfPrologue,
    /// Starts or ends a sequence.
    Extended,
    Other,
}

struct Instruction {
    effect: Effect,
    bytes: Range<usize>,
}

/// Mends the line tables of an object in place. They must have no relocations between their rows.
pub fn mend(object: &mut [u8]) -> Result<(), Error> {
    let section = object::File::parse(&*object)?
        .section_by_name(".debug_line")
        .and_then(|section| section.file_range());
    let Some((start, size)) = section else { return Ok(()) };
    let tables = &mut object[start as usize..][..size as usize];
    let program = decode(EndianSlice::new(tables, LittleEndian)).map_err(Error::internal)?;
    let mut column = 0;
    for (index, instruction) in program.iter().enumerate() {
        match instruction.effect {
            Effect::Column(number) => column = number,
            Effect::Extended => column = 0,
            // Only statements and calls have columns.
            Effect::EndOfPrologue if column == 0 => {
                if let Some(text) = without_early_row(tables, &program[index + 1..]) {
                    tables[instruction.bytes.start..][..text.len()].copy_from_slice(&text);
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// What can replace a mark and the instructions `after` it, up to the one that adds the first
/// statement's row. It has just their length, and is `None` if they are not as expected.
fn without_early_row(tables: &[u8], after: &[Instruction]) -> Option<Vec<u8>> {
    let mut text = vec![DW_LNS_set_prologue_end.0];
    let mut distance = 0;
    let mut has_passed_row = false;
    let mut has_column = false;
    for instruction in after {
        match instruction.effect {
            Effect::Row { .. } if has_column => {
                let length = 1 + instruction.bytes.start - after[0].bytes.start;
                text.push(DW_LNS_advance_pc.0);
                text.extend(padded_leb128(distance, length.checked_sub(text.len())?)?);
                return Some(text);
            }
            Effect::Row { advance, lines: 0 } if !has_passed_row => {
                distance += advance;
                has_passed_row = true;
            }
            Effect::Advance(advance) => distance += advance,
            Effect::Column(_) | Effect::Other if has_passed_row => {
                has_column |= instruction.effect != Effect::Other;
                text.extend(&tables[instruction.bytes.clone()]);
            }
            _ => return None,
        }
    }
    None
}

/// `number` in just `length` bytes, if it fits.
fn padded_leb128(number: u64, length: usize) -> Option<Vec<u8>> {
    const MORE: u8 = 0x80;
    let mut bytes = Vec::new();
    gimli::leb128::write::unsigned(&mut bytes, number).ok()?;
    while bytes.len() < length {
        *bytes.last_mut()? |= MORE;
        bytes.push(0);
    }
    (bytes.len() == length).then_some(bytes)
}

/// gimli's own decoder does not say where an instruction lies.
fn decode(tables: Bytes) -> gimli::Result<Vec<Instruction>> {
    const ADDRESS_SIZE: u8 = 8;
    let mut instructions = Vec::new();
    let mut next_table = 0;
    while next_table < tables.len() {
        let offset = DebugLineOffset(next_table);
        let program = DebugLine::from(tables).program(offset, ADDRESS_SIZE, None, None)?;
        let mut input = program.header().raw_program_buf();
        next_table = input.offset_from(tables) + input.len();
        while !input.is_empty() {
            let start = input.offset_from(tables);
            let effect = read_effect(program.header(), &mut input)?;
            instructions.push(Instruction { effect, bytes: start..input.offset_from(tables) });
        }
    }
    Ok(instructions)
}

fn read_effect(header: &LineProgramHeader<Bytes>, input: &mut Bytes) -> gimli::Result<Effect> {
    let opcode = input.read_u8()?;
    let advance_of = |opcode: u8| u64::from((opcode - header.opcode_base()) / header.line_range());
    if let Some(special) = opcode.checked_sub(header.opcode_base()) {
        let lines = i64::from(header.line_base()) + i64::from(special % header.line_range());
        return Ok(Effect::Row { advance: advance_of(opcode), lines });
    }
    #[expect(non_upper_case_globals, reason = "they are DWARF's names")]
    Ok(match DwLns(opcode) {
        DwLns(0) => {
            let length = input.read_uleb128()?;
            input.skip(length as usize)?;
            Effect::Extended
        }
        DW_LNS_copy => Effect::Row { advance: 0, lines: 0 },
        DW_LNS_advance_pc => Effect::Advance(input.read_uleb128()?),
        DW_LNS_const_add_pc => Effect::Advance(advance_of(u8::MAX)),
        DW_LNS_fixed_advance_pc => input.read_u16().map(|_| Effect::Other)?,
        DW_LNS_set_column => Effect::Column(input.read_uleb128()?),
        DW_LNS_set_prologue_end => Effect::EndOfPrologue,
        _ => {
            let operands = header.standard_opcode_lengths()[usize::from(opcode) - 1];
            (0..operands).try_for_each(|_| input.skip_leb128())?;
            Effect::Other
        }
    })
}
