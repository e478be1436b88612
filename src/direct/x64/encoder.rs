//! Fits our operands and our buffer to Cranelift's encoder.

use cranelift_assembler_x64::{
    Amode, AmodeOffsetPlusKnownOffset, CodeSink, DeferredTarget, GprMem, KnownOffset, Registers,
    Scale, TrapCode, XmmMem,
};

use super::{Assembler, Base, Destination, Either, Gpr, Memory, Route, Xmm};

/// Tells the encoder that each register is given by its number.
pub struct Numbers;

impl Registers for Numbers {
    type ReadGpr = u8;
    type ReadWriteGpr = u8;
    type WriteGpr = u8;
    type ReadXmm = u8;
    type ReadWriteXmm = u8;
    type WriteXmm = u8;
}

impl CodeSink for Assembler {
    fn put1(&mut self, value: u8) {
        self.bytes.push(value);
    }

    fn put2(&mut self, value: u16) {
        self.raw(&value.to_le_bytes());
    }

    fn put4(&mut self, value: u32) {
        self.raw(&value.to_le_bytes());
    }

    fn put8(&mut self, value: u64) {
        self.raw(&value.to_le_bytes());
    }

    /// A fault is explained from the line table, so no list of them is kept.
    fn add_trap(&mut self, _: TrapCode) {}

    fn use_target(&mut self, _: DeferredTarget) {
        let Memory { base, offset } = self.referent.take().expect("`Self::memory` has set it");
        match base {
            Base::Symbol(symbol, route) => self.refer(Destination::Symbol(symbol), route, offset),
            _ => self.refer(Destination::Tables, Route::Direct, offset),
        }
    }

    fn known_offset(&self, _: KnownOffset) -> i32 {
        unreachable!("every offset is a number")
    }
}

impl Assembler {
    /// The operand for the very next instruction.
    #[inline]
    pub(super) fn memory(&mut self, memory: Memory) -> Amode<u8> {
        let simm32 = memory.offset.into();
        match memory.base {
            Base::Register(Gpr(base)) => {
                let simm32 = AmodeOffsetPlusKnownOffset { simm32, offset: None };
                Amode::ImmReg { base, simm32, trap: None }
            }
            Base::Indexed { base: Gpr(base), index: Gpr(index), shift } => {
                let scale = Scale::new(shift);
                Amode::ImmRegRegShift { base, index: index.into(), scale, simm32, trap: None }
            }
            Base::Symbol(..) | Base::Tables => {
                self.referent = Some(memory);
                Amode::RipRelative { target: DeferredTarget::None }
            }
        }
    }

    #[inline]
    pub(super) fn integer(&mut self, operand: Either<Gpr>) -> GprMem<u8, u8> {
        match operand {
            Either::Register(Gpr(number)) => GprMem::Gpr(number),
            Either::Memory(memory) => GprMem::Mem(self.memory(memory)),
        }
    }

    #[inline]
    pub(super) fn float(&mut self, operand: Either<Xmm>) -> XmmMem<u8, u8> {
        match operand {
            Either::Register(Xmm(number)) => XmmMem::Xmm(number),
            Either::Memory(memory) => XmmMem::Mem(self.memory(memory)),
        }
    }
}
