//! Sets up a frame and takes it down.

use super::Generator;
use super::frame::{Aligned, STACK_ALIGN};
use crate::direct::x64::*;
use crate::ir::{Operand, Signedness, Temp};

/// Where glibc keeps the stack protector's secret, from the thread's pointer.
const CANARY: u8 = 0x28;

const PAGE_SIZE: i32 = 4096;

/// The offsets in the code at which the way to find the caller changes.
#[derive(Default)]
pub struct FrameMarks {
    /// `rbp` has been pushed.
    pub saved: u32,
    /// `rbp` points at the frame.
    pub set: u32,
    /// Each `ret`, at which the frame is gone.
    pub returns: Vec<u32>,
}

impl Generator<'_> {
    /// Gives the end of the field that is to hold the frame's size.
    pub(super) fn prologue(&mut self) -> u32 {
        if self.job.module.settings.protects_control_flow {
            self.asm.landing_pad();
        }
        self.asm.push_frame_pointer();
        self.marks.saved = self.asm.offset();
        self.asm.set_frame_pointer();
        self.marks.set = self.asm.offset();
        let size_field = if self.job.module.settings.probes_stack {
            self.asm.copy(RAX, RSP);
            let field = self.asm.subtract_later(RAX);
            self.lower_stack_to_rax();
            field
        } else {
            self.asm.subtract_later(RSP)
        };
        if let Some(canary) = self.frame.canary {
            let secret = self.asm.load_thread_word(CANARY);
            self.asm.store(Size::Quad, Memory::frame(canary), secret);
        }
        for Aligned { pointer, latest, align } in std::mem::take(&mut self.frame.aligned) {
            self.asm.address_of(RAX, Memory::frame(latest));
            self.align_down(RAX, align);
            self.asm.store(Size::Quad, Memory::frame(pointer), RAX);
        }
        size_field
    }

    /// It uses `rax`, so it comes before the result is put there.
    pub(super) fn check_canary(&mut self) {
        let Some(canary) = self.frame.canary else { return };
        let intact = self.asm.new_label();
        let secret = self.asm.load_thread_word(CANARY);
        self.asm.calculate(Arithmetic::Compare, Size::Quad, secret, Memory::frame(canary));
        self.asm.jump_if(Condition::EQUAL, intact);
        self.asm.call(Destination::Library("__stack_chk_fail"));
        self.asm.bind(intact);
    }

    pub(super) fn epilogue(&mut self) {
        self.rows.begin_epilogue(&self.asm);
        self.asm.leave();
        self.marks.returns.push(self.asm.offset());
        self.asm.ret();
    }

    /// Takes `size` more bytes of the stack.
    pub(super) fn allocate(&mut self, size: Operand, align: u64, result: Option<Temp>) {
        let size = self.integer_source(size, RCX);
        self.asm.copy(RAX, RSP);
        self.asm.calculate(Arithmetic::Subtract, Size::Quad, RAX, size);
        self.align_down(RAX, align.max(STACK_ALIGN));
        self.lower_stack_to_rax();
        self.define_copy(result, RAX);
    }

    pub(super) fn align_down(&mut self, address: Gpr, align: u64) {
        let bits = align.trailing_zeros() as u8;
        self.asm.shift(Shift::Right(Signedness::Unsigned), Size::Quad, address, bits);
        self.asm.shift(Shift::Left, Size::Quad, address, bits);
    }

    /// With `-fstack-clash-protection` it touches each page on the way, so that it cannot jump over
    /// the one that guards the stack.
    fn lower_stack_to_rax(&mut self) {
        if self.job.module.settings.probes_stack {
            let again = self.asm.here();
            self.asm.adjust(Arithmetic::Or, Size::Quad, Memory::at(RSP, 0), 0);
            self.asm.adjust(Arithmetic::Subtract, Size::Quad, RSP, PAGE_SIZE);
            self.asm.calculate(Arithmetic::Compare, Size::Quad, RSP, RAX);
            self.asm.jump_if(Condition::ABOVE_OR_EQUAL, again);
        }
        self.asm.copy(RSP, RAX);
    }
}
