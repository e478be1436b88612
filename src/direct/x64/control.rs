//! Labels, jumps, calls and the instructions that have no operands.

use cranelift_assembler_x64::inst;

use super::{Assembler, Condition, Destination, Either, Gpr, Memory, RAX, RBP, RDI, RSP, Route};
use crate::ir::Symbol;
use crate::support::define_id;

define_id!(
    /// A place in a function's code.
    Label
);

impl Assembler {
    pub fn new_label(&mut self) -> Label {
        self.labels.push(None)
    }

    /// Makes `label` stand for the next instruction.
    pub fn bind(&mut self, label: Label) {
        self.labels[label] = Some(self.offset());
    }

    /// A new label for the next instruction.
    pub fn here(&mut self) -> Label {
        self.labels.push(Some(self.offset()))
    }

    pub fn offset_of(&self, label: Label) -> u32 {
        self.labels[label].expect("each label that is used gets bound")
    }

    pub fn jump(&mut self, label: Label) {
        match self.short_distance(label) {
            Some(distance) => inst::jmp_d8::new(distance).encode(self),
            None => {
                inst::jmp_d32::new(0).encode(self);
                self.jumps.push((self.offset(), label));
            }
        }
    }

    /// The encoder has a type for each condition, where the processor has a field.
    pub fn jump_if(&mut self, Condition(condition): Condition, label: Label) {
        match self.short_distance(label) {
            Some(distance) => self.raw(&[0x70 | condition, distance as u8]),
            None => {
                self.raw(&[0x0f, 0x80 | condition, 0, 0, 0, 0]);
                self.jumps.push((self.offset(), label));
            }
        }
    }

    /// In one pass only a jump backwards is known to be short.
    fn short_distance(&self, label: Label) -> Option<i8> {
        const LENGTH: i64 = 2;
        (i64::from(self.labels[label]?) - i64::from(self.offset()) - LENGTH).try_into().ok()
    }

    /// Sets the low byte of `to` to 1 or 0.
    pub fn set_if(&mut self, Condition(condition): Condition, to: Gpr) {
        encode!(self, seto_m(to.0));
        let opcode = self.bytes.len() - 2;
        self.bytes[opcode] |= condition;
    }

    pub fn jump_over_next_byte(&mut self) {
        inst::jmp_d8::new(1i8).encode(self);
    }

    pub fn jump_to(&mut self, address: Gpr) {
        encode!(self, jmpq_m(address.0));
    }

    /// A jump whose target need not be marked by [`Self::landing_pad`].
    pub fn jump_untracked(&mut self, address: Gpr) {
        const NOTRACK: u8 = 0x3e;
        self.raw(&[NOTRACK]);
        self.jump_to(address);
    }

    pub fn address_of_label(&mut self, to: Gpr, label: Label) {
        let unknown = cranelift_assembler_x64::DeferredTarget::None;
        let memory = cranelift_assembler_x64::Amode::RipRelative { target: unknown };
        encode!(&mut self.bytes, leaq_rm(to.0, memory));
        self.jumps.push((self.offset(), label));
    }

    pub fn call(&mut self, target: Destination) {
        const CALL: u8 = 0xe8;
        self.raw(&[CALL]);
        self.refer(target, Route::Call, 0);
        self.raw(&[0; 4]);
    }

    pub fn call_through(&mut self, address: Either<Gpr>) {
        encode!(self, callq_m(self.integer(address)));
    }

    /// Puts the address of a thread-local in `rax`, by a call. Linkers look for just these bytes.
    pub fn find_thread_local(&mut self, symbol: Symbol) {
        const PADDING: u8 = 0x66;
        const REX_W: u8 = 0x48;
        self.raw(&[PADDING]);
        self.address_of(RDI, Memory::symbol(symbol, Route::ThreadKey));
        self.raw(&[PADDING, PADDING, REX_W]);
        self.call(Destination::Library("__tls_get_addr"));
    }

    /// `mov %fs:offset, %rax`
    pub fn load_thread_word(&mut self, offset: u8) -> Gpr {
        self.raw(&[0x64, 0x48, 0x8b, 0x04, 0x25, offset, 0, 0, 0]);
        RAX
    }

    pub fn push_frame_pointer(&mut self) {
        encode!(self, pushq_o(RBP.0));
    }

    /// In the encoding that other compilers use, which tools that read prologues expect.
    pub fn set_frame_pointer(&mut self) {
        encode!(self, movq_mr(RBP.0, RSP.0));
    }

    pub fn leave(&mut self) {
        self.raw(&[0xc9]);
    }

    /// `endbr64`
    pub fn landing_pad(&mut self) {
        self.raw(&[0xf3, 0x0f, 0x1e, 0xfa]);
    }

    pub fn ret(&mut self) {
        inst::retq_zo::new().encode(self);
    }

    pub fn nop(&mut self) {
        inst::nop_zo::new().encode(self);
    }

    pub fn trap(&mut self) {
        inst::ud2_zo::new(super::integer::ANY_TRAP).encode(self);
    }

    pub fn breakpoint(&mut self) {
        inst::int3_zo::new().encode(self);
    }

    pub fn fence(&mut self) {
        inst::mfence_zo::new().encode(self);
    }
}
