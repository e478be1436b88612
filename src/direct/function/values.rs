//! Keeps track of where each temp is, and hands out registers.
//!
//! No temp ever gets `rax`, `rcx`, `rdx` or `xmm0` to `xmm7`, so any operation may use those. A
//! register is free once its temp's last use has passed, and all are spilled before a call and at
//! the end of a block. Only this file moves a temp.

use super::Generator;
use crate::backend::locations::Plan;
use crate::direct::x64::*;
use crate::ir::{Body, Op, Operand, Scalar, Symbol, Temp};
use crate::support::Table;

/// Counts the operations and terminators of the reachable blocks, from 1.
pub type Position = u32;

const INTEGER_REGISTERS: [Gpr; 6] = [RSI, RDI, R8, R9, R10, R11];
const FLOAT_REGISTERS: [Xmm; 8] =
    [Xmm(8), Xmm(9), Xmm(10), Xmm(11), Xmm(12), Xmm(13), Xmm(14), Xmm(15)];

/// Where a value is, or how to make it. Bits beyond its scalar's size are undefined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// An integer, or the bits of a `float` or a `double`.
    Constant(i64),
    /// What the register holds, plus a number that has not been added yet.
    Integer(Gpr, i32),
    Float(Xmm),
    /// It is in the frame, at this offset. A scalar of 16 bytes always is.
    Stored(i32),
    /// A local's value that has not been loaded yet. It must be before the local can change.
    Borrowed(i32),
    /// The address of part of the frame, or of a symbol in the same executable or library.
    Address(Memory),
    /// The address of any other symbol.
    Far(Symbol),
    /// A comparison whose only use is the branch that follows it.
    Flags(Condition),
}

/// The temp that was last put in a register.
#[derive(Clone, Copy, Default)]
struct Holder {
    temp: Option<Temp>,
    last_use: Position,
}

pub struct Values {
    values: Table<Temp, Value>,
    /// 0 for a temp that nothing uses.
    last_uses: Table<Temp, Position>,
    now: Position,
    /// The position of the block's terminator.
    block_end: Position,
    /// By register number.
    integers: [Holder; 16],
    floats: [Holder; 16],
    borrowed: Vec<Temp>,
}

impl Values {
    pub fn new(body: &Body, plan: &Plan) -> Self {
        Self {
            values: body.temps.map(|_| Value::Constant(0)),
            last_uses: last_uses(body, plan),
            now: 1,
            block_end: 1,
            integers: Default::default(),
            floats: Default::default(),
            borrowed: Vec::new(),
        }
    }

    pub fn begin_block(&mut self, operations: usize) {
        self.block_end = self.now + operations as Position;
    }

    pub fn advance(&mut self) {
        self.now += 1;
    }

    pub fn of(&self, temp: Temp) -> Value {
        self.values[temp]
    }

    pub fn last_use(&self, temp: Temp) -> Position {
        self.last_uses[temp]
    }

    /// Whether anything after the current operation needs it.
    pub fn lives_on(&self, temp: Temp) -> bool {
        self.last_uses[temp] > self.now
    }

    /// Whether the terminator comes next, and is the last use of `temp`.
    fn is_for_terminator(&self, temp: Temp) -> bool {
        self.now + 1 == self.block_end && self.last_uses[temp] == self.block_end
    }
}

fn last_uses(body: &Body, plan: &Plan) -> Table<Temp, Position> {
    let mut last_uses = body.temps.map(|_| 0);
    let mut note = |operand, position| {
        if let Operand::Temp(temp) = operand {
            last_uses[temp] = position;
        }
    };
    let mut position = 1;
    for (block, steps) in body.blocks.values().zip(plan.values()).filter(|it| !it.1.is_empty()) {
        for (operation, step) in block.operations.iter().zip(steps) {
            if step.is_emitted {
                operation.op.operands().for_each(|operand| note(operand, position));
                // The result is written when the call is over, so its address must outlive it.
                if let Op::Call(call) = &operation.op {
                    call.result_address.into_iter().for_each(|it| note(it, position + 1));
                }
            }
            position += 1;
        }
        block.terminator.operand().into_iter().for_each(|operand| note(operand, position));
        position += 1;
    }
    last_uses
}

impl Generator<'_> {
    pub(super) fn define(&mut self, temp: Temp, value: Value) {
        let values = &mut self.values;
        values.values[temp] = value;
        let holder = Holder { temp: Some(temp), last_use: values.last_uses[temp] };
        match value {
            Value::Integer(Gpr(number), _) => values.integers[usize::from(number)] = holder,
            Value::Float(Xmm(number)) => values.floats[usize::from(number)] = holder,
            Value::Borrowed(_) => values.borrowed.push(temp),
            _ => {}
        }
    }

    /// Gives `result`, if there is one, what a scratch register holds.
    pub(super) fn define_copy(&mut self, result: Option<Temp>, from: Gpr) {
        if let Some(temp) = result.filter(|&temp| self.values.lives_on(temp)) {
            let register = self.free_integer();
            self.asm.copy(register, from);
            self.define(temp, Value::Integer(register, 0));
        }
    }

    pub(super) fn define_condition(&mut self, temp: Temp, condition: Condition) {
        if self.values.is_for_terminator(temp) {
            return self.define(temp, Value::Flags(condition));
        }
        let register = self.free_integer();
        self.asm.set_if(condition, register);
        self.define(temp, Value::Integer(register, 0));
    }

    /// Gives `temp` a slot, which the caller fills.
    pub(super) fn define_stored(&mut self, temp: Temp) -> i32 {
        let scalar = self.body.temps[temp];
        let last_use = self.values.last_uses[temp].max(self.values.now);
        // Any block may run between another block's uses, so then the slot is shared with nothing.
        let offset = match last_use > self.values.block_end {
            true => self.frame.add(if scalar.size() > 8 { scalar } else { Scalar::I64 }.layout()),
            false => self.frame.spill_slot(scalar, self.values.now, last_use),
        };
        self.define(temp, Value::Stored(offset));
        offset
    }

    /// A slot that lasts as long as the current operation.
    pub(super) fn scratch_slot(&mut self, scalar: Scalar) -> i32 {
        self.frame.spill_slot(scalar, self.values.now, self.values.now)
    }

    /// A register for a result. It may spill an operand, but leaves it in the register too.
    pub(super) fn free_integer(&mut self) -> Gpr {
        let holder = |Gpr(number)| self.values.integers[usize::from(number)];
        let register = choose(INTEGER_REGISTERS, self.values.now, holder);
        self.evict(holder(register), self.values.now);
        register
    }

    pub(super) fn free_float(&mut self) -> Xmm {
        let holder = |Xmm(number)| self.values.floats[usize::from(number)];
        let register = choose(FLOAT_REGISTERS, self.values.now, holder);
        self.evict(holder(register), self.values.now);
        register
    }

    /// Spills a register's temp, if that is needed at `position` or later.
    fn evict(&mut self, holder: Holder, position: Position) {
        if let Some(temp) = holder.temp.filter(|_| holder.last_use >= position) {
            self.spill(temp);
        }
    }

    fn spill(&mut self, temp: Temp) {
        let value = self.values.values[temp];
        let slot = Memory::frame(self.define_stored(temp));
        match value {
            Value::Integer(register, pending) => {
                // `lea` keeps the flags, and the register may still be read as it is.
                if pending != 0 {
                    self.asm.address_of(register, Memory::at(register, pending));
                }
                self.asm.store(Size::Quad, slot, register);
                if pending != 0 {
                    self.asm.address_of(register, Memory::at(register, -pending));
                }
                self.values.integers[usize::from(register.0)] = Holder::default();
            }
            Value::Float(register) => {
                self.asm.store_float(Scalar::F64, slot, register);
                self.values.floats[usize::from(register.0)] = Holder::default();
            }
            _ => unreachable!("only what is in a register is spilled"),
        }
    }

    /// Loads each borrowed value that outlives the current operation, which may change its local.
    #[inline]
    pub(super) fn load_borrowed(&mut self) {
        while let Some(temp) = self.values.borrowed.pop() {
            if let Value::Borrowed(offset) = self.values.values[temp]
                && self.values.lives_on(temp)
            {
                self.load_into_register(Memory::frame(offset), temp);
            }
        }
    }

    /// Puts in the frame all that outlives the current operation. It keeps the flags.
    pub(super) fn spill_all(&mut self) {
        self.load_borrowed();
        let later = self.values.now + 1;
        for Gpr(number) in INTEGER_REGISTERS {
            self.evict(self.values.integers[usize::from(number)], later);
        }
        for Xmm(number) in FLOAT_REGISTERS {
            self.evict(self.values.floats[usize::from(number)], later);
        }
    }

    /// After a call the registers hold nothing, not even its arguments.
    pub(super) fn forget_registers(&mut self) {
        self.values.integers = Default::default();
        self.values.floats = Default::default();
    }
}

/// The first register that is free at `now`, or else the one that is needed for longest.
fn choose<R: Copy, const N: usize>(
    registers: [R; N],
    now: Position,
    holder: impl Fn(R) -> Holder,
) -> R {
    let free = registers.into_iter().find(|&register| holder(register).last_use < now);
    free.or_else(|| registers.into_iter().max_by_key(|&register| holder(register).last_use))
        .expect("there are registers")
}
