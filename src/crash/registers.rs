//! The general registers of one frame, by their numbers in DWARF.

use gimli::Register;

use super::Process;

/// That of the process, which an emulator may be running.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Machine {
    #[value(name = "x86_64")]
    X86_64,
    #[value(name = "aarch64")]
    AArch64,
    #[value(name = "riscv64")]
    RiscV64,
}

/// For each of DWARF's registers, its place in the `gregs` of x86-64's `ucontext_t`.
const X86_64_ORDER: [u64; 16] = [13, 12, 14, 11, 9, 8, 10, 15, 0, 1, 2, 3, 4, 5, 6, 7];

const COUNT: usize = 33;

#[derive(Clone, Copy)]
pub struct Registers {
    machine: Machine,
    pub counter: u64,
    values: [u64; COUNT],
    /// A bit for each of `values` that is known.
    known: u64,
}

impl Registers {
    /// From the `ucontext_t` at `context`.
    pub fn read(process: &Process, context: u64) -> Option<Self> {
        let machine = process.machine;
        // Where the registers start, in bytes, and where the program counter is among them.
        let (start, counter, count) = match machine {
            Machine::X86_64 => (40, 16, 16),
            Machine::AArch64 => (184, 32, 32),
            Machine::RiscV64 => (176, 0, 32),
        };
        let word = |index: u64| process.number(context + start + 8 * index, 8);
        let mut this = Self { machine, counter: word(counter)?, values: [0; COUNT], known: 0 };
        for number in 0..count {
            let value = match machine {
                Machine::X86_64 => word(X86_64_ORDER[usize::from(number)]),
                Machine::RiscV64 if number == 0 => Some(0),
                _ => word(number.into()),
            };
            this.set(Register(number), value);
        }
        Some(this)
    }

    pub fn get(&self, Register(number): Register) -> Option<u64> {
        let value = *self.values.get(usize::from(number))?;
        (self.known >> number & 1 == 1).then_some(value)
    }

    pub fn set(&mut self, Register(number): Register, value: Option<u64>) {
        if let Some(slot) = self.values.get_mut(usize::from(number)) {
            *slot = value.unwrap_or(0);
            self.known = self.known & !(1 << number) | u64::from(value.is_some()) << number;
        }
    }

    pub fn stack_pointer(&self) -> u64 {
        self.get(self.machine.stack_pointer()).unwrap_or(0)
    }

    /// What a caller has if its callee has saved nothing, and its stack pointer was `stack`.
    pub fn of_caller(&self, stack: u64) -> Self {
        let mut caller = Self { known: self.known & self.machine.preserved(), ..*self };
        caller.set(self.machine.stack_pointer(), Some(stack));
        caller
    }

    /// Those of the caller, taking it that the callee has not run an instruction yet.
    pub fn before_call(&self, process: &Process) -> Option<Self> {
        let stack = self.stack_pointer();
        let (counter, stack) = match self.machine {
            Machine::X86_64 => (process.number(stack, 8)?, stack + 8),
            Machine::AArch64 => (self.get(gimli::AArch64::X30)?, stack),
            Machine::RiscV64 => (self.get(gimli::RiscV::RA)?, stack),
        };
        Some(Self { counter, ..self.of_caller(stack) })
    }
}

impl Machine {
    pub(super) const HOST: Self = if cfg!(target_arch = "aarch64") {
        Self::AArch64
    } else if cfg!(target_arch = "riscv64") {
        Self::RiscV64
    } else {
        Self::X86_64
    };

    fn stack_pointer(self) -> Register {
        match self {
            Machine::X86_64 => gimli::X86_64::RSP,
            Machine::AArch64 => gimli::AArch64::SP,
            Machine::RiscV64 => gimli::RiscV::SP,
        }
    }

    /// A bit for each register that a call leaves as it was.
    fn preserved(self) -> u64 {
        match self {
            // rbx, rbp and r12 to r15.
            Machine::X86_64 => 1 << 3 | 1 << 6 | 0b1111 << 12,
            // x19 to x29.
            Machine::AArch64 => 0b111_1111_1111 << 19,
            // s0 to s11.
            Machine::RiscV64 => 0b11 << 8 | 0b11_1111_1111 << 18,
        }
    }
}
