//! Runs one operation at a time. The call stack is data, so a deep recursion needs none of ours.

use super::libc::{Library, Returned};
use super::link::{Definition, Program, link};
use super::memory::{Memory, Storage};
use super::value::Value;
use super::{Address, Exit, Fault, arithmetic};
use crate::ir::*;
use crate::source::Span;
use crate::support::{Id, Table};

/// What is happening in the innermost frame. Only code with a source causes events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A stop point is reached. `repeats` if a jump backwards led to it.
    Statement { stop: StopId, repeats: bool },
    /// A call is about to be made.
    Call,
    /// The call has returned.
    Returned,
    /// Any other operation is about to run.
    Compute,
    /// It has written to memory.
    Stored,
}

/// Tells stop points apart. Their spans do not: all the statements of a macro share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StopId(*const Operation);

impl StopId {
    pub fn of(stop: &Operation) -> Self {
        Self(stop)
    }
}

pub(super) struct Frame<'a> {
    pub definition: Definition<'a>,
    /// The source that ran last; `None` until some has.
    pub position: Option<(Span, ScopeId)>,
    pub locals: Table<LocalId, Address>,
    temps: Table<Temp, Value>,
    block: BlockId,
    /// The index of the next operation in `block`.
    next: usize,
    has_jumped_back: bool,
}

pub struct Machine<'a> {
    pub(super) program: Program<'a>,
    pub(super) memory: Memory,
    pub(super) frames: Vec<Frame<'a>>,
    library: Library,
}

type Observer<'o, 'a> = &'o mut dyn FnMut(&Machine<'a>, Event) -> Result<(), Fault>;

/// The exit status, once the program has ended.
type Progress = Result<Option<u8>, Fault>;

impl<'a> Machine<'a> {
    pub(super) fn new(modules: &'a [Module]) -> Result<Self, Fault> {
        let mut memory = Memory::default();
        let library = Library::new(&mut memory)?;
        let program = link(modules, &mut memory, &library)?;
        // The text of `argv[0]` stays unset: it is wherever the executable happens to lie.
        let name = memory.allocate(Storage::Static, 1)?;
        let argv = memory.allocate(Storage::Static, 16)?;
        memory.store(argv, Scalar::Pointer, name.value())?;
        memory.store(argv.plus(8), Scalar::Pointer, Value::ZERO)?;
        let main = program.main;
        let mut machine = Self { program, memory, frames: Vec::new(), library };
        let count = main.function.signature.parameters.len();
        machine.enter(main, [Value::int(1), argv.value()].into_iter().take(count))?;
        Ok(machine)
    }

    pub(super) fn into_exit(self, status: u8) -> Exit {
        let Library { stdout, stderr, .. } = self.library;
        Exit { status, stdout, stderr }
    }

    pub fn has_called_libm(&self) -> bool {
        self.library.has_called_libm
    }

    /// The source that is running, in the innermost frame that has any.
    pub fn span(&self) -> Option<Span> {
        self.frames.iter().rev().find_map(|frame| Some(frame.position?.0))
    }

    /// The number of calls that have not returned.
    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("a running program has a frame")
    }

    fn frame_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("a running program has a frame")
    }

    pub(super) fn step(&mut self, observe: Observer<'_, 'a>) -> Progress {
        let frame = self.frame_mut();
        let block = &frame.definition.body.blocks[frame.block];
        let Some(operation) = block.operations.get(frame.next) else {
            self.announce(block.terminator_origin, Event::Compute, observe)?;
            return self.terminate(&block.terminator, observe);
        };
        frame.next += 1;
        let event = match operation.op {
            Op::Stop => Event::Statement {
                stop: StopId::of(operation),
                repeats: std::mem::take(&mut frame.has_jumped_back),
            },
            Op::Call(..) => Event::Call,
            _ => Event::Compute,
        };
        self.announce(operation.origin, event, observe)?;
        if let Op::Call(call) = &operation.op {
            return self.call(call, operation.result, observe);
        }
        let value = self.compute(operation)?;
        match (operation.result, &operation.op) {
            (Some(temp), _) => self.frame_mut().temps[temp] = value,
            (None, Op::Stop) => {}
            (None, _) => self.announce(operation.origin, Event::Stored, observe)?,
        }
        Ok(None)
    }

    fn announce(
        &mut self,
        origin: Origin,
        event: Event,
        observe: Observer<'_, 'a>,
    ) -> Result<(), Fault> {
        let frame = self.frame_mut();
        match (origin, frame.definition.function.span) {
            (Origin::Source { span, scope }, Some(_)) => {
                frame.position = Some((span, scope));
                observe(self, event)
            }
            _ => Ok(()),
        }
    }

    fn scalar(&self, operand: Operand) -> Scalar {
        operand.scalar(&self.frame().definition.body.temps)
    }

    fn value(&self, operand: Operand) -> Result<Value, Fault> {
        let frame = self.frame();
        Ok(match operand {
            Operand::Temp(temp) => frame.temps[temp],
            Operand::Integer(scalar, number) => Value::integer(scalar, number.into()),
            Operand::Float(scalar, number) => Value::float(scalar, number),
            Operand::Global(id) => {
                self.program.units[frame.definition.unit].address_of(id)?.value()
            }
            Operand::Function(_) | Operand::Landing(_) => {
                return Err(Fault::Unsupported("pointers to code".into()));
            }
        })
    }

    fn target(&self, pointer: Operand) -> Result<Address, Fault> {
        self.memory.resolve(self.value(pointer)?)
    }

    fn address(&self, place: Place) -> Result<Address, Fault> {
        match place {
            Place::Local(local) => Ok(self.frame().locals[local]),
            Place::Memory(pointer, _) => self.target(pointer),
        }
    }

    /// Runs anything but a call. An operation with no result gives an unset value.
    fn compute(&mut self, operation: &Operation) -> Result<Value, Fault> {
        let temps = &self.frame().definition.body.temps;
        let result = || temps[operation.result.expect("the validator requires a result")];
        let done = |()| Value::UNSET;
        match operation.op {
            Op::Stop | Op::Call(..) => Ok(Value::UNSET),
            Op::Unset(local) => {
                let address = self.frame().locals[local];
                self.memory.fill(address, self.memory.size(address), Value::UNSET).map(done)
            }
            Op::Load(place) => self.memory.load(self.address(place)?, result()),
            Op::Store(place, value) => {
                let address = self.address(place)?;
                self.memory.store(address, self.scalar(value), self.value(value)?).map(done)
            }
            Op::AddressOf(local) => Ok(self.frame().locals[local].value()),
            Op::Offset { base, index, stride } => {
                let index = self.value(index)?.exact("an index")?;
                let bytes = index.as_integer(Scalar::I64, Signedness::Signed) * i128::from(stride);
                self.memory.offset(self.value(base)?, bytes)
            }
            Op::Binary(operator, signedness, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                arithmetic::binary(operator, signedness, result(), left, right)
            }
            Op::Negate(value) => Ok(arithmetic::negate(result(), self.value(value)?)),
            Op::Compare(predicate, signedness, left, right) => {
                let (a, b) = (self.value(left)?, self.value(right)?);
                Ok(arithmetic::compare(predicate, signedness, self.scalar(left), a, b))
            }
            Op::Convert(signedness, value) => {
                arithmetic::convert(signedness, self.scalar(value), result(), self.value(value)?)
            }
            Op::Copy { to, from, layout, .. } => {
                self.memory.copy(self.target(to)?, self.target(from)?, layout.size).map(done)
            }
            Op::Zero { to, layout } => {
                self.memory.fill(self.target(to)?, layout.size, Value::ZERO).map(done)
            }
            _ => Err(Fault::Unsupported("this operation".into())),
        }
    }

    fn call(&mut self, call: &Call, result: Option<Temp>, observe: Observer<'_, 'a>) -> Progress {
        let Operand::Function(callee) = call.callee else {
            return Err(Fault::Unsupported("pointers to code".into()));
        };
        let typed = |it: &Argument| Ok((self.scalar(it.value), self.value(it.value)?));
        let arguments = call.arguments.iter().map(typed).collect::<Result<Vec<_>, Fault>>()?;
        let result = result.map(|temp| self.scalar(Operand::Temp(temp)));
        let unit = &self.program.units[self.frame().definition.unit];
        let symbol = &unit.module.functions[callee].symbol;
        let Some(definition) = unit.functions[callee] else {
            return match self.library.call(symbol, &arguments, result, &mut self.memory)? {
                Returned::Value(value) => self.resume(value, observe),
                Returned::Exit(status) => Ok(Some(status)),
            };
        };
        let types = &self.program.units[definition.unit].module.types;
        let signature = &definition.function.signature;
        let parameters = signature.parameters.iter().map(|&ty| types.scalar(ty));
        if !parameters.eq(arguments.iter().map(|&(scalar, _)| Some(scalar)))
            || result.is_some() && result != types.scalar(signature.result)
        {
            return Err(Fault::undefined(format!("`{symbol}` is defined with another type")));
        }
        self.enter(definition, arguments.into_iter().map(|(_, value)| value))?;
        Ok(None)
    }

    fn enter(
        &mut self,
        definition: Definition<'a>,
        arguments: impl Iterator<Item = Value>,
    ) -> Result<(), Fault> {
        let types = &self.program.units[definition.unit].module.types;
        let allocate = |local: &Local| {
            let layout = types.layout(local.ty).ok_or(Fault::MemoryLimit)?;
            self.memory.allocate(Storage::Stack, layout.size)
        };
        let locals = definition.body.locals.values().map(allocate).collect::<Result<_, _>>()?;
        let mut temps = definition.body.temps.map(|_| Value::UNSET);
        arguments.enumerate().for_each(|(index, value)| temps[Temp::new(index)] = value);
        self.frames.push(Frame {
            definition,
            position: None,
            locals,
            temps,
            block: BlockId::ENTRY,
            next: 0,
            has_jumped_back: false,
        });
        Ok(())
    }

    /// Hands `value` to the call that the innermost frame is waiting in.
    fn resume(&mut self, value: Value, observe: Observer<'_, 'a>) -> Progress {
        let frame = self.frame_mut();
        let call = &frame.definition.body.blocks[frame.block].operations[frame.next - 1];
        call.result.into_iter().for_each(|temp| frame.temps[temp] = value);
        self.announce(call.origin, Event::Returned, observe)?;
        Ok(None)
    }

    fn terminate(&mut self, terminator: &Terminator, observe: Observer<'_, 'a>) -> Progress {
        let value = terminator.operand().map_or(Ok(Value::ZERO), |operand| self.value(operand))?;
        let target = match *terminator {
            Terminator::Goto(target) => target,
            Terminator::ComputedGoto { .. } => {
                return Err(Fault::Unsupported("computed `goto`".into()));
            }
            Terminator::Unreachable => return Err(Fault::undefined("unreachable code is reached")),
            Terminator::Branch { then, otherwise, .. } => {
                if value.exact("a condition")? == Value::ZERO { otherwise } else { then }
            }
            Terminator::Switch { value: operand, ref cases, default } => {
                let (value, scalar) = (value.exact("a `switch`")?, self.scalar(operand));
                let case = cases.iter().find(|case| Value::integer(scalar, case.0.into()) == value);
                case.map_or(default, |&(_, target)| target)
            }
            Terminator::Return(_) if self.frames.len() == 1 => {
                return Ok(Some(value.exact("the exit status")?.bits as u8));
            }
            Terminator::Return(_) => {
                let finished = self.frames.pop().expect("a running program has a frame");
                finished.locals.values().for_each(|&local| self.memory.release(local));
                return self.resume(value, observe);
            }
        };
        let frame = self.frame_mut();
        frame.has_jumped_back |= target <= frame.block;
        (frame.block, frame.next) = (target, 0);
        Ok(None)
    }
}
