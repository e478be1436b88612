//! The library's functions on blocks of memory, strings and characters.

use super::{Answer, Arguments, int, pointer, sign};
use crate::interpret::memory::{Memory, Storage};
use crate::interpret::value::Value;
use crate::interpret::{Address, Fault};
use crate::ir::Scalar;

/// `malloc` and its relatives.
pub fn heap(arguments: &mut Arguments, memory: &mut Memory) -> Answer {
    pointer(Some(match arguments.function {
        "malloc" => memory.allocate(Storage::Heap, arguments.size()?)?,
        "calloc" => {
            let size = arguments.size()?.saturating_mul(arguments.size()?);
            let new = memory.allocate(Storage::Heap, size)?;
            memory.fill(new, size, Value::ZERO)?;
            new
        }
        "realloc" => {
            let old = heap_block(arguments, memory)?;
            let size = arguments.size()?;
            let new = memory.allocate(Storage::Heap, size)?;
            if let Some(old) = old {
                memory.copy(new, old, size.min(memory.size(old)))?;
                memory.release(old);
            }
            new
        }
        "strdup" => {
            let text = [arguments.string(memory)?, vec![0]].concat();
            let new = memory.allocate(Storage::Heap, text.len() as u64)?;
            memory.write(new, &text)?;
            new
        }
        "free" => {
            heap_block(arguments, memory)?.into_iter().for_each(|old| memory.release(old));
            return int(0);
        }
        _ => return Ok(None),
    }))
}

/// The next argument, which must be null or have come from `malloc`.
fn heap_block(arguments: &mut Arguments, memory: &Memory) -> Result<Option<Address>, Fault> {
    match arguments.next(Scalar::Pointer)? {
        Value::ZERO => Ok(None),
        value => match memory.resolve(value)? {
            start if start.offset == 0 && memory.storage(start) == Storage::Heap => Ok(Some(start)),
            _ => Err(Fault::undefined("freeing what `malloc` did not give")),
        },
    }
}

/// The functions of `string.h` that write.
pub fn copying(arguments: &mut Arguments, memory: &mut Memory) -> Answer {
    let name = arguments.function;
    if !matches!(
        name,
        "memset" | "memcpy" | "memmove" | "strcpy" | "strncpy" | "strcat" | "strncat"
    ) {
        return Ok(None);
    }
    let to = arguments.address(memory)?;
    if name == "memset" {
        let byte = arguments.exact(Scalar::I32)?;
        memory.fill(to, arguments.size()?, byte)?;
        return pointer(Some(to));
    }
    let from = arguments.address(memory)?;
    let limit = if matches!(name, "strcpy" | "strcat") { u64::MAX } else { arguments.size()? };
    match name {
        "memcpy" | "memmove" => memory.copy(to, from, limit)?,
        "strncpy" => {
            let text = memory.string(from, limit as usize)?;
            memory.fill(to, limit, Value::ZERO)?;
            memory.write(to, &text)?;
        }
        _ => {
            let kept = if name == "strcpy" { 0 } else { memory.string(to, usize::MAX)?.len() };
            let text = [memory.string(from, limit as usize)?, vec![0]].concat();
            memory.write(to.plus(kept as u64), &text)?;
        }
    }
    pointer(Some(to))
}

/// The functions of `string.h` that only read.
pub fn searching(arguments: &mut Arguments, memory: &Memory) -> Answer {
    let name = arguments.function;
    match name {
        "strlen" => {
            let length = arguments.string(memory)?.len();
            Ok(Some((Scalar::I64, Value::integer(Scalar::I64, length as i128))))
        }
        "strcmp" | "strncmp" | "memcmp" => {
            let left = arguments.address(memory)?;
            let right = arguments.address(memory)?;
            let limit = if name == "strcmp" { usize::MAX } else { arguments.size()? as usize };
            let read = |address| match name {
                "memcmp" => memory.scan(address).take(limit).collect(),
                _ => memory.string(address, limit),
            };
            sign(read(left)?.cmp(&read(right)?) as i32)
        }
        "strchr" | "strrchr" | "strstr" | "memchr" => {
            let start = arguments.address(memory)?;
            let needle = match name {
                "strstr" => arguments.string(memory)?,
                _ => vec![arguments.int()? as u8],
            };
            let text = match name {
                "memchr" => memory.scan(start).take(arguments.size()? as usize).collect(),
                _ => memory.string(start, usize::MAX).map(|text| [text, vec![0]].concat()),
            }?;
            let found = match name {
                "strrchr" => memchr::memmem::rfind(&text, &needle),
                _ => memchr::memmem::find(&text, &needle),
            };
            pointer(found.map(|at| start.plus(at as u64)))
        }
        _ => Ok(None),
    }
}

/// The functions of `ctype.h`.
pub fn characters(arguments: &mut Arguments) -> Answer {
    let test: fn(&u8) -> bool = match arguments.function {
        "isalnum" => u8::is_ascii_alphanumeric,
        "isalpha" => u8::is_ascii_alphabetic,
        "isdigit" => u8::is_ascii_digit,
        "islower" | "toupper" => u8::is_ascii_lowercase,
        "isprint" => |byte| (b' '..=b'~').contains(byte),
        "ispunct" => u8::is_ascii_punctuation,
        "isspace" => |byte| b" \t\n\x0b\x0c\r".contains(byte),
        "isupper" | "tolower" => u8::is_ascii_uppercase,
        "isxdigit" => u8::is_ascii_hexdigit,
        _ => return Ok(None),
    };
    let character = arguments.int()?;
    let holds = u8::try_from(character).is_ok_and(|byte| test(&byte));
    match arguments.function {
        "toupper" | "tolower" => int(if holds { character ^ 0x20 } else { character }),
        _ => sign(holds.into()),
    }
}
