//! The table by which debuggers and unwinders find a function's caller, at any instruction.

use gimli::write::CallFrameInstruction::*;
use gimli::write::{CieId, CommonInformationEntry, EhFrame, FrameDescriptionEntry, FrameTable};
use gimli::{Encoding, Format, X86_64};

use super::sections::{Section, Start};
use crate::direct::function::Code;

const WORD: i32 = 8;

pub struct UnwindTable {
    table: FrameTable,
    common: CieId,
}

impl UnwindTable {
    pub fn new() -> Self {
        let encoding = Encoding { format: Format::Dwarf32, version: 1, address_size: WORD as u8 };
        let mut entry = CommonInformationEntry::new(encoding, 1, -WORD as i8, X86_64::RA);
        entry.fde_address_encoding = gimli::DW_EH_PE_pcrel | gimli::DW_EH_PE_sdata4;
        entry.add_instruction(Cfa(X86_64::RSP, WORD));
        entry.add_instruction(Offset(X86_64::RA, -WORD));
        let mut table = FrameTable::default();
        Self { common: table.add_cie(entry), table }
    }

    pub fn add(&mut self, start: Start, code: &Code) {
        let size = code.text.bytes.len() as u32;
        let mut entry = FrameDescriptionEntry::new(start.address(), size);
        entry.add_instruction(code.marks.saved, CfaOffset(2 * WORD));
        entry.add_instruction(code.marks.saved, Offset(X86_64::RBP, -2 * WORD));
        entry.add_instruction(code.marks.set, CfaRegister(X86_64::RBP));
        for &offset in &code.marks.returns {
            entry.add_instruction(offset, Cfa(X86_64::RSP, WORD));
            if offset + 1 < size {
                entry.add_instruction(offset + 1, Cfa(X86_64::RBP, 2 * WORD));
            }
        }
        self.table.add_fde(self.common, entry);
    }

    pub fn write(&self, section: &mut EhFrame<Section>) -> gimli::write::Result<()> {
        self.table.write_eh_frame(section)
    }
}
