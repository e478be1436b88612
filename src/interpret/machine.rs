//! Runs one operation at a time. The call stack is data, so a deep recursion needs none of ours.

use super::libc::Library;
use super::link::{Code, Definition, Program, link};
use super::memory::{Memory, Storage};
use super::value::{Value, require_narrow};
use super::{Address, Exit, Fault, arithmetic};
use crate::ir::*;
use crate::source::Span;
use crate::support::Table;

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
    /// What it has taken from the stack since it began, in order.
    pub allocations: Vec<Address>,
    /// The unnamed arguments of a variadic function.
    pub unnamed: Option<Address>,
    pub temps: Table<Temp, Value>,
    block: BlockId,
    /// The index of the next operation in `block`.
    next: usize,
    has_jumped_back: bool,
}

impl<'a> Frame<'a> {
    pub fn new(
        definition: Definition<'a>,
        locals: Table<LocalId, Address>,
        temps: Table<Temp, Value>,
    ) -> Self {
        Self {
            definition,
            position: None,
            locals,
            allocations: Vec::new(),
            unnamed: None,
            temps,
            block: BlockId::ENTRY,
            next: 0,
            has_jumped_back: false,
        }
    }

    /// The operation that has begun last, such as the call that the frame is waiting in.
    pub fn latest_operation(&self) -> &'a Operation {
        &self.definition.body.blocks[self.block].operations[self.next - 1]
    }
}

pub struct Machine<'a> {
    pub(super) program: Program<'a>,
    pub(super) memory: Memory,
    pub(super) frames: Vec<Frame<'a>>,
    pub(super) library: Library,
}

pub(super) type Observer<'o, 'a> = &'o mut dyn FnMut(&Machine<'a>, Event) -> Result<(), Fault>;

/// The exit status, once the program has ended.
pub(super) type Progress = Result<Option<u8>, Fault>;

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

    pub(super) fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("a running program has a frame")
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame<'a> {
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
        if let Some(temp) = operation.result {
            require_narrow(self.scalar(Operand::Temp(temp)))?;
        }
        let value = self.compute(operation)?;
        match (operation.result, &operation.op) {
            (Some(temp), _) => self.frame_mut().temps[temp] = value,
            (None, Op::Stop) => {}
            (None, _) => self.announce(operation.origin, Event::Stored, observe)?,
        }
        Ok(None)
    }

    pub(super) fn announce(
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

    pub(super) fn scalar(&self, operand: Operand) -> Scalar {
        operand.scalar(&self.frame().definition.body.temps)
    }

    pub(super) fn value(&self, operand: Operand) -> Result<Value, Fault> {
        let frame = self.frame();
        let symbol = match operand {
            Operand::Temp(temp) => return Ok(frame.temps[temp]),
            Operand::Integer(scalar, number) => {
                return Ok(Value::integer(require_narrow(scalar)?, number.into()));
            }
            Operand::Float(scalar, number) => {
                return Ok(Value::float(require_narrow(scalar)?, number));
            }
            Operand::Global(id) => Symbol::Global(id),
            Operand::Function(id) => Symbol::Function(id),
            Operand::Landing(id) => Symbol::Landing(frame.definition.id, id),
        };
        Ok(self.program.modules[frame.definition.module].address_of(symbol)?.value())
    }

    pub(super) fn target(&self, pointer: Operand) -> Result<Address, Fault> {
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
                let left = self.value(left)?;
                let right = self.value(right)?;
                arithmetic::binary(operator, signedness, result(), left, right)
            }
            Op::Negate(value) => Ok(arithmetic::negate(result(), self.value(value)?)),
            Op::Compare(predicate, signedness, left, right) => {
                let a = self.value(left)?;
                let b = self.value(right)?;
                Ok(arithmetic::compare(predicate, signedness, self.scalar(left), a, b))
            }
            Op::Convert(signedness, value) => {
                arithmetic::convert(signedness, self.scalar(value), result(), self.value(value)?)
            }
            Op::Copy { to, from, ref layout, .. } => {
                self.memory.copy(self.target(to)?, self.target(from)?, layout.size).map(done)
            }
            Op::Zero { to, layout } => {
                self.memory.fill(self.target(to)?, layout.size, Value::ZERO).map(done)
            }
            Op::ThreadAddress(global) => self.value(Operand::Global(global)),
            Op::Constant(_) => unreachable!("its scalar has been refused"),
            Op::Intrinsic(intrinsic, ref operands) => self.intrinsic(intrinsic, operands),
            Op::NextArgument { list, ty, to } => self.next_argument(list, ty, to),
            Op::Assembly(_) => Err(Fault::unsupported("`asm`")),
        }
    }

    fn terminate(&mut self, terminator: &Terminator, observe: Observer<'_, 'a>) -> Progress {
        let value = terminator.operand().map_or(Ok(Value::ZERO), |operand| self.value(operand))?;
        let target = match *terminator {
            Terminator::Goto(target) => target,
            Terminator::ComputedGoto { .. } => {
                match self.program.code.get(&self.memory.resolve(value)?) {
                    Some(&Code::Label(owner, block))
                        if std::ptr::eq(owner.body, self.frame().definition.body) =>
                    {
                        block
                    }
                    _ => {
                        return Err(Fault::undefined(
                            "a jump to what is not a label of this function",
                        ));
                    }
                }
            }
            Terminator::Unreachable => return Err(Fault::undefined("unreachable code is reached")),
            Terminator::Branch { then, otherwise, .. } => {
                if value.exact("a condition")? == Value::ZERO { otherwise } else { then }
            }
            Terminator::Switch { value: operand, ref cases, default } => {
                let value = value.exact("a `switch`")?;
                let scalar = self.scalar(operand);
                let case = cases.iter().find(|case| Value::integer(scalar, case.0.into()) == value);
                case.map_or(default, |&(_, target)| target)
            }
            Terminator::Return(_) if self.frames.len() == 1 => {
                return Ok(Some(value.exact("the exit status")?.bits as u8));
            }
            Terminator::Return(_) => return self.leave(value, observe),
        };
        let frame = self.frame_mut();
        frame.has_jumped_back |= target <= frame.block;
        (frame.block, frame.next) = (target, 0);
        Ok(None)
    }
}
