//! Applies an object file's relocations to its debug and unwind sections.
//!
//! `object::RelocationMap` knows only absolute relocations. `.eh_frame` needs relative ones, and
//! RISC-V and LoongArch, whose linkers shrink code, store each length as a pair that adds one
//! address and subtracts another.

use gimli::Endianity;
use object::{
    Architecture, Object, ObjectSection, ObjectSymbol, Relocation, RelocationFlags, RelocationKind,
    RelocationTarget, SymbolKind, elf,
};

use super::{Contents, Elf, Layout, address_of};

/// A GNU extension, which `object` does not name.
const R_MIPS_PC32: elf::RelocationType = elf::RelocationType(248);

#[derive(Clone, Copy)]
enum Action {
    Set,
    SetRelative,
    Add,
    Subtract,
}

#[derive(Clone, Copy)]
enum Field {
    Bytes(usize),
    LowSixBits,
    /// It keeps the length that the assembler gave it.
    Uleb128,
}

impl Elf {
    pub(super) fn relocate(&mut self, file: &object::File, layout: &Layout, part: &mut Contents) {
        let Ok(section) = file.section_by_index(part.index) else { return };
        let base = layout.get(&part.index).copied().unwrap_or(0);
        for (offset, relocation) in section.relocations() {
            let mut fault = |what| {
                self.faults.push(format!("the relocation at {}+{offset:#x} {what}", part.name));
            };
            let symbol = match relocation.target() {
                RelocationTarget::Symbol(index) => match file.symbol_by_index(index) {
                    // No rule reads an offset into thread-local storage.
                    Ok(symbol) if symbol.kind() == SymbolKind::Tls => continue,
                    Ok(symbol) => address_of(&symbol, layout),
                    Err(_) => {
                        fault("names no symbol");
                        continue;
                    }
                },
                _ => 0,
            };
            let Some((action, field)) = meaning(file.architecture(), &relocation) else {
                if let RelocationFlags::Elf { r_type } = relocation.flags()
                    && !is_hint(file.architecture(), &relocation)
                {
                    self.unknown_relocation = Some(format!("type {} in {}", r_type.0, part.name));
                }
                continue;
            };
            let value = symbol.wrapping_add_signed(relocation.addend());
            let update = |old: u64| {
                let implicit = if relocation.has_implicit_addend() { old } else { 0 };
                let sum = value.wrapping_add(implicit);
                match action {
                    Action::Set => sum,
                    Action::SetRelative => sum.wrapping_sub(base.wrapping_add(offset)),
                    Action::Add => old.wrapping_add(value),
                    Action::Subtract => old.wrapping_sub(value),
                }
            };
            let bytes = part.bytes.to_mut().get_mut(offset as usize..);
            if bytes.and_then(|bytes| field.rewrite(bytes, self.endian, update)).is_none() {
                fault("lies outside the section");
            }
        }
    }
}

/// Whether it changes no byte.
fn is_hint(architecture: Architecture, relocation: &Relocation) -> bool {
    let relax = RelocationFlags::Elf { r_type: elf::R_RISCV_RELAX };
    let is_riscv = matches!(architecture, Architecture::Riscv32 | Architecture::Riscv64);
    relocation.kind() == RelocationKind::None || is_riscv && relocation.flags() == relax
}

fn meaning(architecture: Architecture, relocation: &Relocation) -> Option<(Action, Field)> {
    use {Action::*, Field::*};
    let RelocationFlags::Elf { r_type } = relocation.flags() else { return None };
    let size = usize::from(relocation.size() / 8);
    Some(match (relocation.kind(), architecture) {
        (RelocationKind::Absolute, _) if size > 0 => (Set, Bytes(size)),
        (RelocationKind::Relative, _) if size > 0 => (SetRelative, Bytes(size)),
        (_, Architecture::Riscv32 | Architecture::Riscv64) => match r_type {
            elf::R_RISCV_ADD8 => (Add, Bytes(1)),
            elf::R_RISCV_ADD16 => (Add, Bytes(2)),
            elf::R_RISCV_ADD32 => (Add, Bytes(4)),
            elf::R_RISCV_ADD64 => (Add, Bytes(8)),
            elf::R_RISCV_SUB6 => (Subtract, LowSixBits),
            elf::R_RISCV_SUB8 => (Subtract, Bytes(1)),
            elf::R_RISCV_SUB16 => (Subtract, Bytes(2)),
            elf::R_RISCV_SUB32 => (Subtract, Bytes(4)),
            elf::R_RISCV_SUB64 => (Subtract, Bytes(8)),
            elf::R_RISCV_SUB_ULEB128 => (Subtract, Uleb128),
            elf::R_RISCV_SET6 => (Set, LowSixBits),
            elf::R_RISCV_SET8 => (Set, Bytes(1)),
            elf::R_RISCV_SET16 => (Set, Bytes(2)),
            elf::R_RISCV_SET32 => (Set, Bytes(4)),
            elf::R_RISCV_SET_ULEB128 => (Set, Uleb128),
            elf::R_RISCV_32_PCREL => (SetRelative, Bytes(4)),
            _ => return None,
        },
        (_, Architecture::LoongArch32 | Architecture::LoongArch64) => match r_type {
            elf::R_LARCH_ADD6 => (Add, LowSixBits),
            elf::R_LARCH_ADD8 => (Add, Bytes(1)),
            elf::R_LARCH_ADD16 => (Add, Bytes(2)),
            elf::R_LARCH_ADD32 => (Add, Bytes(4)),
            elf::R_LARCH_ADD64 => (Add, Bytes(8)),
            elf::R_LARCH_ADD_ULEB128 => (Add, Uleb128),
            elf::R_LARCH_SUB6 => (Subtract, LowSixBits),
            elf::R_LARCH_SUB8 => (Subtract, Bytes(1)),
            elf::R_LARCH_SUB16 => (Subtract, Bytes(2)),
            elf::R_LARCH_SUB32 => (Subtract, Bytes(4)),
            elf::R_LARCH_SUB64 => (Subtract, Bytes(8)),
            elf::R_LARCH_SUB_ULEB128 => (Subtract, Uleb128),
            _ => return None,
        },
        (_, Architecture::PowerPc | Architecture::PowerPc64) if r_type == elf::R_PPC_REL32 => {
            (SetRelative, Bytes(4))
        }
        (_, Architecture::Mips | Architecture::Mips64) if r_type == R_MIPS_PC32 => {
            (SetRelative, Bytes(4))
        }
        _ => return None,
    })
}

impl Field {
    /// Updates the field at the start of `bytes`. `None` if it does not fit in them.
    fn rewrite(
        self,
        bytes: &mut [u8],
        endian: gimli::RunTimeEndian,
        update: impl Fn(u64) -> u64,
    ) -> Option<()> {
        let (length, bits_per_byte) = match self {
            Field::Bytes(length) => (length, 8),
            Field::LowSixBits => (1, 6),
            Field::Uleb128 => (bytes.iter().position(|byte| byte & 0x80 == 0)? + 1, 7),
        };
        let field = bytes.get_mut(..length)?;
        let is_reversed = matches!(self, Field::Bytes(_)) && endian.is_big_endian();
        if is_reversed {
            field.reverse();
        }
        let mask = u8::MAX >> (8 - bits_per_byte);
        let old =
            field.iter().rfold(0, |high, byte| high << bits_per_byte | u64::from(byte & mask));
        let mut new = update(old);
        for byte in field.iter_mut() {
            *byte = *byte & !mask | new as u8 & mask;
            new >>= bits_per_byte;
        }
        if is_reversed {
            field.reverse();
        }
        Some(())
    }
}
