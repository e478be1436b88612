//! `va_start` and `va_arg`.

use super::Generator;
use super::convention::{FLOAT_ARGUMENTS, INTEGER_ARGUMENTS, Seats};
use super::frame::STACK_ALIGN;
use super::parameters::STACK_ARGUMENTS;
use crate::direct::x64::*;
use crate::ir::abi::{self, Bank, ListLayout, Part};
use crate::ir::{Architecture, Layout, Operand, Scalar, Temp, TypeId};

/// Where a variadic function's unnamed arguments start.
#[derive(Clone, Copy)]
pub struct Unnamed {
    /// The slot with every argument register.
    saved: i32,
    /// For the integer registers and then the floating ones, how far into that slot.
    positions: [i32; 2],
    /// Those on the stack, from `rbp`.
    stack: i32,
}

fn list_layout() -> ListLayout {
    ListLayout::of(Architecture::X86_64)
}

fn bank_of(part: &Part) -> &'static Bank {
    &list_layout().banks[usize::from(part.scalar.is_float())]
}

/// What `part` takes of the saved registers.
fn room(part: &Part) -> i32 {
    part.size.next_multiple_of(bank_of(part).step) as i32
}

impl Generator<'_> {
    /// `seats` are those that the named parameters have left.
    pub(super) fn save_unnamed(&mut self, seats: &Seats) -> Unnamed {
        let [integers, floats] = list_layout().banks else { unreachable!("x86-64 has two") };
        let saved = self.frame.add(Layout { size: floats.end as u64, align: STACK_ALIGN });
        let integer_position = |index: usize| index as i32 * integers.step as i32;
        let float_position = |index: u8| integers.end + i32::from(index) * floats.step as i32;
        for (index, &register) in INTEGER_ARGUMENTS.iter().enumerate().skip(seats.integers_taken) {
            self.asm.store(Size::Quad, Memory::frame(saved + integer_position(index)), register);
        }
        for index in seats.floats_taken..FLOAT_ARGUMENTS {
            let to = Memory::frame(saved + float_position(index));
            self.asm.store_float(Scalar::F128, to, Xmm(index));
        }
        Unnamed {
            saved,
            positions: [integer_position(seats.integers_taken), float_position(seats.floats_taken)],
            stack: STACK_ARGUMENTS + seats.stack.size as i32,
        }
    }

    pub(super) fn start_arguments(&mut self, list: Operand) {
        let unnamed = self.arrival.unnamed.expect("the validator requires a variadic function");
        let layout = list_layout();
        let list = self.pointee(list, RDX);
        for (bank, position) in layout.banks.iter().zip(unnamed.positions) {
            self.asm.store_constant(Size::Long, list.plus(bank.position as i32), position);
        }
        for (field, offset) in
            [(layout.stack, unnamed.stack), (layout.banks[0].area, unnamed.saved)]
        {
            self.asm.address_of(RAX, Memory::frame(offset));
            self.asm.store(Size::Quad, list.plus(field as i32), RAX);
        }
    }

    pub(super) fn next_argument(
        &mut self,
        list: Operand,
        ty: TypeId,
        to: Option<Operand>,
        result: Option<Temp>,
    ) {
        let argument = abi::Unnamed::of(Architecture::X86_64, &self.job.module.types, ty);
        let list = self.pointee(list, RDX);
        let found = self.asm.new_label();
        if !argument.parts.is_empty() {
            let on_stack = self.asm.new_label();
            self.find_in_registers(list, &argument.parts, on_stack);
            self.asm.jump(found);
            self.asm.bind(on_stack);
        }
        self.find_on_stack(list, argument.slot);
        self.asm.bind(found);
        if let Some(result) = result {
            self.load_into_register(Memory::at(RCX, 0), result);
        } else if let Some(to) = to {
            let to = self.pointee(to, RDX);
            self.copy(to, Memory::at(RCX, 0), self.layout(ty).size);
        }
    }

    /// Gathers `parts` and points `rcx` at them, or jumps to `too_few`.
    fn find_in_registers(&mut self, list: Memory, parts: &[Part], too_few: Label) {
        for bank in list_layout().banks {
            let own = parts.iter().filter(|part| part.scalar.is_float() == bank.is_float);
            let needed: i32 = own.map(room).sum();
            if needed > 0 {
                let position = list.plus(bank.position as i32);
                self.asm.adjust(Arithmetic::Compare, Size::Long, position, bank.end - needed);
                self.asm.jump_if(Condition::ABOVE, too_few);
            }
        }
        let gathered = Memory::frame(self.scratch_slot(Scalar::I128));
        for part in parts {
            let bank = bank_of(part);
            let position = list.plus(bank.position as i32);
            self.asm.load(Size::Long, RCX, position);
            self.asm.calculate(Arithmetic::Add, Size::Quad, RCX, list.plus(bank.area as i32));
            self.copy(gathered.plus(part.offset as i32), Memory::at(RCX, 0), part.size);
            self.asm.adjust(Arithmetic::Add, Size::Long, position, room(part));
        }
        self.asm.address_of(RCX, gathered);
    }

    /// Points `rcx` at the next argument on the stack, and moves the list past it.
    fn find_on_stack(&mut self, list: Memory, slot: Layout) {
        let next = list.plus(list_layout().stack as i32);
        self.asm.load(Size::Quad, RCX, next);
        if slot.align > Scalar::Pointer.size() {
            self.asm.adjust(Arithmetic::Add, Size::Quad, RCX, slot.align as i32 - 1);
            self.align_down(RCX, slot.align);
        }
        self.asm.address_of(RAX, Memory::at(RCX, slot.size as i32));
        self.asm.store(Size::Quad, next, RAX);
    }
}
