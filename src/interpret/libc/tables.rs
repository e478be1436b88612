//! The tables that the macros of glibc's `<ctype.h>` read.

use super::super::memory::{Memory, Storage};
use super::super::{Address, Fault};
use crate::ir::Scalar;

/// A table can be indexed by any `char`, signed or not, and by `EOF`.
const INDICES: std::ops::Range<i32> = -128..256;

/// Makes a table, and the pointer to it that `function` gives the address of; `None` if it is no such function.
pub fn make(function: &str, memory: &mut Memory) -> Result<Option<Address>, Fault> {
    let converted = |convert: fn(&u8) -> u8| {
        // glibc takes a negative `char` for the unsigned one, but leaves `EOF` alone.
        let entry =
            move |index| if index == super::EOF { index } else { convert(&(index as u8)).into() };
        INDICES.flat_map(move |index| i32::to_le_bytes(entry(index))).collect::<Vec<_>>()
    };
    let table = match function {
        "__ctype_b_loc" => INDICES.flat_map(|index| classes(index as u8).to_be_bytes()).collect(),
        "__ctype_tolower_loc" => converted(u8::to_ascii_lowercase),
        "__ctype_toupper_loc" => converted(u8::to_ascii_uppercase),
        _ => return Ok(None),
    };
    let start = memory.allocate(Storage::Static, table.len() as u64)?;
    memory.write(start, &table)?;
    let zeroth = table.len() / INDICES.len() * INDICES.start.unsigned_abs() as usize;
    let pointer = memory.allocate(Storage::Static, Scalar::Pointer.size())?;
    memory.store(pointer, Scalar::Pointer, start.plus(zeroth as u64).value())?;
    Ok(Some(pointer))
}

/// One bit for each class, in the order of glibc's `_ISupper` and its kin.
fn classes(byte: u8) -> u16 {
    let classes = [
        byte.is_ascii_uppercase(),
        byte.is_ascii_lowercase(),
        byte.is_ascii_alphabetic(),
        byte.is_ascii_digit(),
        byte.is_ascii_hexdigit(),
        matches!(byte, b' ' | b'\t'..=b'\r'),
        matches!(byte, b' '..=b'~'),
        byte.is_ascii_graphic(),
        matches!(byte, b' ' | b'\t'),
        byte.is_ascii_control(),
        byte.is_ascii_punctuation(),
        byte.is_ascii_alphanumeric(),
    ];
    classes.into_iter().rev().fold(0, |bits, holds| bits << 1 | u16::from(holds))
}
