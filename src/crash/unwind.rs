//! Walks a stack by its unwind tables.

use gimli::{CfaRule, Register, RegisterRule, UnwindContext, UnwindExpression};
use rustc_hash::FxHashMap;

use super::Process;
use super::expression::Evaluator;
use super::process::Code;
use super::registers::Registers;

#[derive(Clone, Copy)]
pub struct Frame {
    pub registers: Registers,
    /// A signal stopped it, and not a call of its own.
    pub is_interrupted: bool,
    /// The canonical frame address: the stack pointer of its caller.
    pub base: Option<u64>,
    /// Where its function starts.
    pub function: u64,
}

impl Frame {
    /// The instruction that is running. What follows a call may be another line's.
    pub fn instruction(&self) -> u64 {
        self.registers.counter.wrapping_sub(u64::from(!self.is_interrupted))
    }
}

/// How to find the caller of a frame that is at one instruction.
struct Rules<'a> {
    code: Code<'a>,
    function: u64,
    base: CfaRule<usize>,
    saved: Vec<(Register, RegisterRule<usize>)>,
    return_address: Register,
    encoding: gimli::Encoding,
    returns_from_signal: bool,
}

pub struct Unwinder<'a> {
    process: &'a Process,
    /// By instruction. A recursion meets the same few again and again.
    rules: FxHashMap<u64, Option<Rules<'a>>>,
}

impl<'a> Unwinder<'a> {
    pub fn new(process: &'a Process) -> Self {
        Self { process, rules: FxHashMap::default() }
    }

    /// The innermost first. It ends early on a damaged stack.
    pub fn frames(&mut self, registers: Registers) -> impl Iterator<Item = Frame> {
        let mut next = Some(Frame::new(registers, true));
        std::iter::from_fn(move || {
            let mut frame = next.take()?;
            next = self.caller(&mut frame).filter(|caller| caller.registers.counter != 0);
            Some(frame)
        })
    }

    /// Also fills in what the tables say of `frame` itself.
    fn caller(&mut self, frame: &mut Frame) -> Option<Frame> {
        let process = self.process;
        let instruction = frame.instruction();
        let rules =
            self.rules.entry(instruction).or_insert_with(|| Rules::at(process, instruction));
        let Some(rules) = rules else {
            // A call through a bad pointer has gone where there is no code.
            let has_strayed = frame.is_interrupted && process.code_at(instruction).is_none();
            let registers = frame.registers.before_call(process).filter(|_| has_strayed)?;
            return Some(Frame::new(registers, false));
        };
        frame.function = rules.function;
        frame.base = rules.base(process, frame);
        let registers = rules.restore(process, frame)?;
        // Only a signal leads to another stack, and only a leaf can have no frame.
        let growth = registers.stack_pointer().checked_sub(frame.registers.stack_pointer());
        let is_progress = growth.is_some_and(|bytes| bytes > 0 || frame.is_interrupted);
        let is_first_signal = rules.returns_from_signal && !frame.is_interrupted;
        (is_progress || is_first_signal).then(|| Frame::new(registers, rules.returns_from_signal))
    }
}

impl Frame {
    fn new(registers: Registers, is_interrupted: bool) -> Self {
        Self { registers, is_interrupted, base: None, function: registers.counter }
    }
}

impl<'a> Rules<'a> {
    fn at(process: &'a Process, instruction: u64) -> Option<Self> {
        let code @ Code { image, address } = process.code_at(instruction)?;
        let entry = image.frame_description(address)?;
        let mut context = UnwindContext::new();
        let row = entry.unwind_info_for_address(&image.frames, &image.bases, &mut context, address);
        let row = row.ok()?;
        Some(Self {
            code,
            function: instruction - (address - entry.initial_address()),
            base: row.cfa().clone(),
            saved: row.registers().cloned().collect(),
            return_address: entry.cie().return_address_register(),
            encoding: entry.cie().encoding(),
            returns_from_signal: entry.is_signal_trampoline(),
        })
    }

    fn base(&self, process: &Process, frame: &Frame) -> Option<u64> {
        match &self.base {
            CfaRule::RegisterAndOffset { register, offset } => {
                Some(frame.registers.get(*register)?.wrapping_add_signed(*offset))
            }
            CfaRule::Expression(expression) => self.evaluate(process, frame, expression),
        }
    }

    fn restore(&self, process: &Process, frame: &Frame) -> Option<Registers> {
        let base = frame.base?;
        let mut caller = frame.registers.of_caller(base);
        // A leaf may leave its return address in the register.
        let mut return_address = frame.registers.get(self.return_address);
        for (register, rule) in &self.saved {
            let value = match rule {
                RegisterRule::SameValue => frame.registers.get(*register),
                RegisterRule::Offset(offset) => {
                    process.number(base.wrapping_add_signed(*offset), 8)
                }
                RegisterRule::ValOffset(offset) => Some(base.wrapping_add_signed(*offset)),
                RegisterRule::Register(other) => frame.registers.get(*other),
                RegisterRule::Expression(expression) => {
                    self.evaluate(process, frame, expression).and_then(|it| process.number(it, 8))
                }
                RegisterRule::ValExpression(expression) => {
                    self.evaluate(process, frame, expression)
                }
                _ => None,
            };
            match *register == self.return_address {
                true => return_address = value,
                false => caller.set(*register, value),
            }
        }
        caller.counter = return_address?;
        Some(caller)
    }

    fn evaluate(
        &self,
        process: &Process,
        frame: &Frame,
        expression: &UnwindExpression<usize>,
    ) -> Option<u64> {
        let mut evaluation =
            expression.get(&self.code.image.frames).ok()?.evaluation(self.encoding);
        frame.base.into_iter().for_each(|base| evaluation.set_initial_value(base));
        Evaluator { process, frame, frame_base: None }.address(evaluation)
    }
}
