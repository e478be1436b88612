//! Makes a copy of the reference in which each function fills its new frame with one byte.
//!
//! An unset variable holds whatever an earlier call left, which is the same in every run and so
//! looks like a value. With two different paints it differs, and a variable that is set does not.
//!
//! A jump to the filling code replaces the instructions just after `push %rbp; mov %rsp,%rbp`.
//! Those two must stay, since gdb finds the end of a prologue by them.

use object::elf::{PF_R, PF_X, PT_GNU_RELRO, PT_LOAD, PT_NOTE};
use object::read::elf::{FileHeader, ProgramHeader};
use object::{LittleEndian, U32, U64};

use super::executable::{Elf, Executable, Symbol};
use crate::debugger::sample::BareFunction;

const PAGE: u64 = 4096;
const POT_SIZE: usize = 16;
const JUMP_SIZE: usize = 5;
const ENDBR64: &[u8] = b"\xf3\x0f\x1e\xfa";
const SET_UP_FRAME: &[u8] = b"\x55\x48\x89\xe5";
/// What a frame may hold beyond what its prologue subtracts: the red zone, saved registers and
/// padding.
const SLACK: u32 = 256;

pub struct Painted {
    pub bytes: Vec<u8>,
    /// The address of the bytes that are copied into each frame.
    pub pot: u64,
    /// The functions whose prologue has no room for a jump.
    pub bare: Vec<BareFunction>,
}

/// `None` if the file has no program header to spare for the new code.
pub fn paint(reference: &Executable) -> Option<Painted> {
    let pot = reference.addresses.end.next_multiple_of(PAGE);
    let mut painted = Painted { bytes: reference.bytes.clone(), pot, bare: Vec::new() };
    let mut code = vec![0; POT_SIZE];
    let spare = spare_header(reference)?;
    let mut previous = None;
    for function in reference.functions() {
        let start = function.addresses.start;
        let is_alias = previous.replace(start) == Some(start);
        let has_source = !reference.rows_in(&function.addresses).is_empty();
        if is_alias || !has_source || reference.debug.without_locals.contains(&start) {
            continue;
        }
        let frame_size = frame_size(reference.bytes_at(start));
        match room_for_jump(reference, function) {
            Some(room) => painted.divert(reference, room, frame_size, &mut code),
            None => {
                painted.bare.push(BareFunction { start, end: function.addresses.end, frame_size });
            }
        }
    }
    painted.add_segment(spare, &code);
    Some(painted)
}

/// Instructions that may run from another address.
struct Room {
    address: u64,
    size: usize,
}

impl Painted {
    fn divert(&mut self, reference: &Executable, room: Room, frame_size: u32, code: &mut Vec<u8>) {
        let pot = self.pot;
        let here = |code: &[u8]| pot + code.len() as u64;
        let offset = reference.file_range(room.address).expect("its bytes were read").start;
        self.bytes[offset..][..JUMP_SIZE].copy_from_slice(&jump(room.address, here(code)));
        // No call passes anything in %xmm15 or %r11.
        code.extend(b"\x44\x0f\x10\x3d"); // movups pot(%rip), %xmm15
        code.extend(distance(here(code) + 4, pot));
        code.extend(b"\x49\xc7\xc3"); // mov $-frame_size, %r11
        code.extend(frame_size.wrapping_neg().to_le_bytes());
        code.extend(b"\x46\x0f\x11\x3c\x1c"); // 1: movups %xmm15, (%rsp,%r11)
        code.extend(b"\x49\x83\xc3\x10\x75\xf5"); // add $16, %r11; jnz 1b
        code.extend(&reference.bytes_at(room.address)[..room.size]);
        code.extend(jump(here(code), room.address + room.size as u64));
    }

    /// Appends `code` to the file, and has the program header at `header` load it at the pot.
    fn add_segment(&mut self, header: usize, code: &[u8]) {
        let offset = (self.bytes.len() as u64).next_multiple_of(PAGE);
        self.bytes.resize(offset as usize, 0);
        self.bytes.extend(code);
        let wide = |number| U64::new(LittleEndian, number);
        let segment = object::elf::ProgramHeader64 {
            p_type: U32::new(LittleEndian, PT_LOAD),
            p_flags: U32::new(LittleEndian, PF_R | PF_X),
            p_offset: wide(offset),
            p_vaddr: wide(self.pot),
            p_paddr: wide(self.pot),
            p_filesz: wide(code.len() as u64),
            p_memsz: wide(code.len() as u64),
            p_align: wide(PAGE),
        };
        let segment = object::bytes_of(&segment);
        self.bytes[header..][..segment.len()].copy_from_slice(segment);
    }
}

/// Where a program header lies that the loader does not need, and that comes after all that it
/// loads, as a new segment must.
fn spare_header(reference: &Executable) -> Option<usize> {
    let elf = Elf::parse(&*reference.bytes).ok()?;
    let headers = elf.elf_program_headers();
    let last = |kind| headers.iter().rposition(|header| header.p_type(LittleEndian) == kind);
    let index = last(PT_NOTE).or(last(PT_GNU_RELRO)).filter(|&it| Some(it) > last(PT_LOAD))?;
    Some(elf.elf_header().e_phoff(LittleEndian) as usize + index * size_of_val(&headers[0]))
}

fn distance(from: u64, to: u64) -> [u8; 4] {
    (to.wrapping_sub(from) as u32).to_le_bytes()
}

fn jump(from: u64, to: u64) -> [u8; JUMP_SIZE] {
    let [a, b, c, d] = distance(from + JUMP_SIZE as u64, to);
    [0xe9, a, b, c, d]
}

fn after_frame_set_up(code: &[u8]) -> Option<&[u8]> {
    code.strip_prefix(ENDBR64).unwrap_or(code).strip_prefix(SET_UP_FRAME)
}

fn room_for_jump(reference: &Executable, function: &Symbol) -> Option<Room> {
    let whole = reference.bytes_at(function.addresses.start);
    let code = after_frame_set_up(whole)?;
    let address = function.addresses.start + (whole.len() - code.len()) as u64;
    let mut size = 0;
    while size < JUMP_SIZE {
        size += movable_length(code.get(size..)?)?;
    }
    // A row may get a breakpoint, or be jumped to.
    let is_free =
        size <= code.len() && reference.rows_in(&(address..address + size as u64)).is_empty();
    is_free.then_some(Room { address, size })
}

/// How far below the stack pointer a function's variables may lie, as a multiple of 16.
fn frame_size(code: &[u8]) -> u32 {
    const LARGEST: u32 = 1 << 20;
    let mut rest = after_frame_set_up(code).unwrap_or(code);
    let mut size = SLACK;
    while let Some((instruction, after)) =
        movable_length(rest).and_then(|length| rest.split_at_checked(length))
    {
        let taken = match *instruction {
            // `sub $n, %rsp`; `add $-n, %rsp` and `and $-n, %rsp`.
            [0x48, 0x83, 0xec | 0xc4 | 0xe4, small] => (small as i8).unsigned_abs().into(),
            [0x48, 0x81, 0xec | 0xc4 | 0xe4, a, b, c, d] => {
                i32::from_le_bytes([a, b, c, d]).unsigned_abs()
            }
            _ => 0,
        };
        size = size.saturating_add(taken);
        rest = after;
    }
    size.min(LARGEST).next_multiple_of(POT_SIZE as u32)
}

/// The length of the first instruction, if it is one that prologues use and that does not depend
/// on its own address.
fn movable_length(code: &[u8]) -> Option<usize> {
    let prefixes = code.iter().take_while(|byte| matches!(byte, 0x64 | 0x66 | 0xf2 | 0xf3)).count();
    let has_rex = matches!(code.get(prefixes)?, 0x40..=0x4f);
    let opcode_at = prefixes + usize::from(has_rex);
    let (opcode_size, immediate_size) = match code[opcode_at..] {
        [0x50..=0x57, ..] => return Some(opcode_at + 1),
        [0x31 | 0x88..=0x8b | 0x8d, ..] => (1, 0),
        [0x83 | 0xc6, ..] => (1, 1),
        [0x81 | 0xc7, ..] if prefixes == 0 => (1, 4),
        [0x0f, 0x10 | 0x11 | 0x28 | 0x29 | 0x7e | 0x7f | 0xb6 | 0xb7 | 0xd6, ..] => (2, 0),
        _ => return None,
    };
    let operand_at = opcode_at + opcode_size;
    Some(operand_at + operand_length(&code[operand_at..])? + immediate_size)
}

/// The length of a ModRM byte with its index and displacement; `None` if it counts from `%rip`.
fn operand_length(code: &[u8]) -> Option<usize> {
    let byte = code.first()?;
    let has_index = byte & 7 == 4;
    let displacement = match byte >> 6 {
        3 => return Some(1),
        0 if byte & 7 == 5 => return None,
        0 if has_index && code.get(1)? & 7 == 5 => 4,
        0 => 0,
        1 => 1,
        _ => 4,
    };
    Some(1 + usize::from(has_index) + displacement)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_instructions_that_can_move_have_a_length() {
        let movable: [&[u8]; 5] = [
            b"\x41\x57",                             // push %r15
            b"\x48\x81\xec\x00\x01\x00\x00",         // sub $256, %rsp
            b"\xf2\x0f\x11\x45\xf8",                 // movsd %xmm0, -8(%rbp)
            b"\xc7\x85\x00\xff\xff\xff\x01\0\0\0",   // movl $1, -256(%rbp)
            b"\x64\x48\x8b\x04\x25\x28\x00\x00\x00", // mov %fs:40, %rax
        ];
        for code in movable {
            assert_eq!(movable_length(code), Some(code.len()), "{code:x?}");
        }
        assert_eq!(movable_length(b"\x48\x8d\x05\0\0\0\0"), None); // lea 0(%rip), %rax
        assert_eq!(movable_length(b"\xe8\0\0\0\0"), None); // call
    }

    #[test]
    fn a_frame_is_as_large_as_its_prologue_makes_it() {
        assert_eq!(frame_size(b"\x55\x48\x89\xe5\x53\x48\x81\xec\x08\x10\0\0\xc3"), 4112 + SLACK);
    }
}
