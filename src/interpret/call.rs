//! Calls and returns, and the unnamed arguments of a variadic function.

use super::libc::Returned;
use super::link::{Code, Definition};
use super::machine::{Event, Frame, Machine, Observer, Progress};
use super::memory::Storage;
use super::value::Value;
use super::{Address, Fault};
use crate::ir::*;
use crate::support::Id;

/// How a value of some type is held, which is all that caller and callee must agree on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Scalar(Scalar),
    /// So many bytes in memory; none for `void`.
    Bytes(u64),
}

impl Shape {
    fn of(types: &Types, ty: TypeId) -> Self {
        let bytes = || Shape::Bytes(types.layout(ty).map_or(0, |layout| layout.size));
        types.scalar(ty).map_or_else(bytes, Shape::Scalar)
    }

    fn size(self) -> u64 {
        match self {
            Shape::Scalar(scalar) => scalar.size(),
            Shape::Bytes(size) => size,
        }
    }

    /// The room that it takes among the unnamed arguments.
    fn slot(self) -> u64 {
        self.size().next_multiple_of(Scalar::Pointer.size())
    }
}

impl<'a> Machine<'a> {
    fn shape(&self, definition: Definition, ty: TypeId) -> Shape {
        Shape::of(&self.program.modules[definition.module].module.types, ty)
    }

    pub(super) fn call(
        &mut self,
        call: &Call,
        result: Option<Temp>,
        observe: Observer<'_, 'a>,
    ) -> Progress {
        let caller = self.frame().definition;
        let shaped = |it: &Argument| Ok((self.shape(caller, it.ty), self.value(it.value)?));
        let arguments = call.arguments.iter().map(shaped).collect::<Result<Vec<_>, Fault>>()?;
        let wants_result = result.is_some() || call.result_address.is_some();
        let result = wants_result.then(|| self.shape(caller, call.result));
        let callee = match self.program.code.get(&self.target(call.callee)?) {
            Some(&Code::Defined(callee)) => callee,
            Some(&Code::Library(symbol)) => {
                return self.call_library(symbol, &arguments, result, observe);
            }
            _ => return Err(Fault::undefined("a call of what is not a function")),
        };
        let Signature { parameters, result: given, variadic, .. } = &callee.function.signature;
        let (named, unnamed) = arguments.split_at(parameters.len().min(arguments.len()));
        let agrees =
            parameters.iter().map(|&ty| self.shape(callee, ty)).eq(named.iter().map(|it| it.0))
                && (*variadic || unnamed.is_empty())
                && result.is_none_or(|result| result == self.shape(callee, *given));
        if !agrees {
            return Err(Fault::undefined(format!(
                "`{}` is defined with another type",
                callee.function.symbol
            )));
        }
        let unnamed = variadic.then(|| self.gather(unnamed)).transpose()?;
        self.enter(callee, named.iter().map(|&(_, value)| value))?;
        self.frame_mut().unnamed = unnamed;
        Ok(None)
    }

    fn call_library(
        &mut self,
        symbol: &str,
        arguments: &[(Shape, Value)],
        result: Option<Shape>,
        observe: Observer<'_, 'a>,
    ) -> Progress {
        let scalar = |shape| match shape {
            Shape::Scalar(scalar) => Ok(scalar),
            Shape::Bytes(_) => Err(Fault::unsupported(format!("the function `{symbol}`"))),
        };
        let typed = arguments.iter().map(|&(shape, value)| Ok((scalar(shape)?, value)));
        let arguments = typed.collect::<Result<Vec<_>, Fault>>()?;
        match self.library.call(
            symbol,
            &arguments,
            result.map(scalar).transpose()?,
            &mut self.memory,
        )? {
            Returned::Value(value) => self.resume(value, observe),
            Returned::Exit(status) => Ok(Some(status)),
        }
    }

    /// Lays unnamed arguments end to end. Here a `va_list` starts with a pointer to the next.
    fn gather(&mut self, arguments: &[(Shape, Value)]) -> Result<Address, Fault> {
        let size = arguments.iter().map(|(shape, _)| shape.slot()).sum();
        let start = self.memory.allocate(Storage::Stack, size)?;
        let mut next = start;
        for &(shape, value) in arguments {
            match shape {
                Shape::Scalar(scalar) => self.memory.store(next, scalar, value)?,
                Shape::Bytes(size) => self.memory.copy(next, self.memory.resolve(value)?, size)?,
            }
            next = next.plus(shape.slot());
        }
        Ok(start)
    }

    pub(super) fn next_argument(
        &mut self,
        list: Operand,
        ty: TypeId,
        to: Option<Operand>,
    ) -> Result<Value, Fault> {
        let list = self.target(list)?;
        let next = self.memory.resolve(self.memory.load(list, Scalar::Pointer)?)?;
        let shape = self.shape(self.frame().definition, ty);
        if u64::from(next.offset) + shape.size() > self.memory.size(next) {
            return Err(Fault::undefined("`va_arg` reads past the last argument"));
        }
        self.memory.store(list, Scalar::Pointer, next.plus(shape.slot()).value())?;
        match (shape, to) {
            (Shape::Scalar(scalar), _) => return self.memory.load(next, scalar),
            (Shape::Bytes(size), Some(to)) => self.memory.copy(self.target(to)?, next, size)?,
            (Shape::Bytes(_), None) => {}
        }
        Ok(Value::UNSET)
    }

    pub(super) fn enter(
        &mut self,
        definition: Definition<'a>,
        arguments: impl Iterator<Item = Value>,
    ) -> Result<(), Fault> {
        let types = &self.program.modules[definition.module].module.types;
        let allocate = |local: &Local| {
            // That of a variable-length array holds a pointer.
            let layout = types.layout(local.ty).unwrap_or(Scalar::Pointer.layout());
            self.memory.allocate(Storage::Stack, layout.size)
        };
        let locals = definition.body.locals.values().map(allocate).collect::<Result<_, _>>()?;
        let mut temps = definition.body.temps.map(|_| Value::UNSET);
        arguments.enumerate().for_each(|(index, value)| temps[Temp::new(index)] = value);
        self.frames.push(Frame::new(definition, locals, temps));
        Ok(())
    }

    /// Returns from any function but `main`.
    pub(super) fn leave(&mut self, value: Value, observe: Observer<'_, 'a>) -> Progress {
        let finished = self.frames.pop().expect("a running program has a frame");
        if let Op::Call(call) = &self.frame().latest_operation().op
            && let Some(to) = call.result_address
        {
            let size = self.shape(self.frame().definition, call.result).size();
            self.memory.copy(self.target(to)?, self.memory.resolve(value)?, size)?;
        }
        let objects =
            finished.locals.values().chain(&finished.allocations).chain(&finished.unnamed);
        objects.for_each(|&object| self.memory.release(object));
        self.resume(value, observe)
    }

    /// Hands `value` to the call that the innermost frame is waiting in.
    fn resume(&mut self, value: Value, observe: Observer<'_, 'a>) -> Progress {
        let frame = self.frame_mut();
        let call = frame.latest_operation();
        call.result.into_iter().for_each(|temp| frame.temps[temp] = value);
        self.announce(call.origin, Event::Returned, observe)?;
        Ok(None)
    }
}
