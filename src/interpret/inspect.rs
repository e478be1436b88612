//! What a truthful debugger would show of a paused [`Machine`].

use std::rc::Rc;

use super::machine::Frame;
use super::value::{Certainty, Value};
use super::{Address, Machine};
use crate::ir::{Bits, Length, Member, Scalar, ScopeId, Signedness, Type, TypeId, Types};
use crate::source::Span;
use crate::support::with_stack;

#[derive(Debug, PartialEq)]
pub struct FrameView<'a> {
    pub function: &'a str,
    /// The statement about to run, or the call that is under way.
    pub span: Span,
    /// What each name means here, innermost first. Only the innermost frame lists the globals.
    pub variables: Vec<VariableView<'a>>,
}

#[derive(Debug, PartialEq)]
pub struct VariableView<'a> {
    pub address: Address,
    pub name: &'a str,
    pub contents: Rc<Contents<'a>>,
}

#[derive(Debug, PartialEq)]
pub enum Contents<'a> {
    /// Unset, dangling, or not fixed by the source: a debugger may show anything.
    Unknown,
    Integer(i128),
    /// The bits of an `f64`, so that 0 and -0 are not equal.
    Float(u64),
    Null,
    /// The pointee is known only for a variable that is itself the pointer.
    Pointer {
        target: Address,
        pointee: Box<Contents<'a>>,
    },
    /// The leading elements of an array of `length`.
    Array {
        length: u64,
        elements: Vec<Contents<'a>>,
    },
    Struct(Vec<(&'a str, Contents<'a>)>),
}

impl<'a> Machine<'a> {
    /// The frames that have a source, innermost first. Each array is cut to `max_elements`.
    pub fn backtrace(&self, max_elements: u64) -> impl Iterator<Item = FrameView<'a>> {
        let frames = self.frames.iter().rev().filter_map(|frame| Some((frame, frame.position?)));
        frames.enumerate().map(move |(level, (frame, (span, scope)))| {
            let module = self.program.modules[frame.definition.module].module;
            let reader = Reader { machine: self, frame, types: &module.types, max_elements };
            let mut variables: Vec<VariableView> = Vec::new();
            for (name, ty, address) in self.names_in(frame, scope, level == 0) {
                if variables.iter().all(|inner| inner.name != name) {
                    let (address, contents) = reader.variable(ty, address);
                    let contents = contents.into();
                    variables.push(VariableView { name, address, contents });
                }
            }
            FrameView { function: &frame.definition.function.name, span, variables }
        })
    }

    /// The variables of `scope` and of the scopes around it, innermost first.
    fn names_in(
        &self,
        frame: &Frame<'a>,
        scope: ScopeId,
        with_globals: bool,
    ) -> Vec<(&'a str, TypeId, Address)> {
        let body = frame.definition.body;
        let linked = &self.program.modules[frame.definition.module];
        let mut is_open = body.scopes.map(|_| false);
        body.enclosing_scopes(scope).for_each(|scope| is_open[scope] = true);
        let locals = body.locals.iter().filter_map(|(id, local)| {
            let variable = local.variable.as_ref().filter(|variable| is_open[variable.scope])?;
            Some((Some(variable.scope), variable.name.as_str(), local.ty, frame.locals[id]))
        });
        let globals = linked.module.globals.iter().filter_map(|(id, global)| {
            let variable = global.variable.as_ref().filter(|_| global.contents.is_some())?;
            let scope = match variable.owner {
                Some((owner, scope)) if owner == frame.definition.id && is_open[scope] => {
                    Some(scope)
                }
                None if with_globals => None,
                _ => return None,
            };
            Some((scope, variable.name.as_str(), global.ty, linked.globals[id]?))
        });
        let mut names: Vec<_> = locals.chain(globals).collect();
        names.sort_by_key(|&(scope, ..)| std::cmp::Reverse(scope));
        names.into_iter().map(|(_, name, ty, address)| (name, ty, address)).collect()
    }
}

struct Reader<'m, 'a> {
    machine: &'m Machine<'a>,
    frame: &'m Frame<'a>,
    types: &'a Types,
    max_elements: u64,
}

impl<'a> Reader<'_, 'a> {
    /// Where a variable lies and what it holds. The `slot` of some holds only a pointer to that.
    fn variable(&self, ty: TypeId, slot: Address) -> (Address, Contents<'a>) {
        let memory = &self.machine.memory;
        let target = match *self.types.resolve(ty) {
            Type::Reference(target) => target,
            _ if self.types.is_variable(ty) => ty,
            _ => return (slot, self.read(ty, slot, true)),
        };
        match memory.load(slot, Scalar::Pointer).and_then(|pointer| memory.resolve(pointer)) {
            Ok(address) => (address, self.read(target, address, false)),
            Err(_) => (slot, Contents::Unknown),
        }
    }

    /// The element type and the length of an array, if it is one and its length is known.
    fn dimension(&self, ty: TypeId) -> Option<(TypeId, u64)> {
        let (element, length) = match *self.types.resolve(ty) {
            Type::Array { element, length } => return Some((element, length?)),
            Type::VariableArray { element, length } => (element, length?),
            _ => return None,
        };
        let address = match length {
            Length::Local(_, local) => self.frame.locals[local],
            Length::Global { global, word } => {
                let linked = &self.machine.program.modules[self.frame.definition.module];
                linked.globals[global]?.plus(u64::from(word) * Scalar::I64.size())
            }
        };
        let value = self.machine.memory.load(address, Scalar::I64).ok()?;
        (value.certainty == Certainty::Exact).then_some((element, value.bits))
    }

    fn size(&self, ty: TypeId) -> u64 {
        match self.dimension(ty) {
            Some((element, length)) => length.saturating_mul(with_stack(|| self.size(element))),
            None => self.types.layout(ty).map_or(0, |layout| layout.size),
        }
    }

    fn read(&self, ty: TypeId, address: Address, follow: bool) -> Contents<'a> {
        let part = |ty, offset| with_stack(|| self.read(ty, address.plus(offset), false));
        match *self.types.resolve(ty) {
            _ if let Some((element, length)) = self.dimension(ty) => {
                let size = self.size(element);
                let shown = length.min(self.max_elements);
                let elements = (0..shown).map(|index| part(element, index * size)).collect();
                Contents::Array { length, elements }
            }
            Type::Struct(id) => match &self.types.structs[id].definition {
                Some(definition) => {
                    let shown = definition
                        .members
                        .iter()
                        .filter(|it| it.bits.is_none() || !it.name.is_empty());
                    let read = |it: &Member| match it.bits {
                        Some(bits) => self
                            .bit_field(it.ty, address.plus(it.offset), bits)
                            .unwrap_or(Contents::Unknown),
                        None => part(it.ty, it.offset),
                    };
                    Contents::Struct(shown.map(|it| (&*it.name, read(it))).collect())
                }
                None => Contents::Unknown,
            },
            _ => self.scalar(ty, address, follow).unwrap_or(Contents::Unknown),
        }
    }

    fn bit_field(&self, ty: TypeId, address: Address, bits: Bits) -> Option<Contents<'a>> {
        let mut number = 0i128;
        for bit in (0..u64::from(bits.width)).rev().map(|bit| bit + u64::from(bits.start)) {
            let byte = self.machine.memory.load(address.plus(bit / 8), Scalar::I8).ok()?;
            let mask = 1 << (bit % 8);
            number = number << 1
                | i128::from((byte.exact_bits() & mask != 0).then_some(byte.bits & mask != 0)?);
        }
        let spare = i128::BITS - u32::from(bits.width);
        let is_signed = self.types.signedness(ty)? == Signedness::Signed;
        Some(Contents::Integer(if is_signed { number << spare >> spare } else { number }))
    }

    fn scalar(&self, ty: TypeId, address: Address, follow: bool) -> Option<Contents<'a>> {
        let memory = &self.machine.memory;
        let scalar = self.types.scalar(ty)?;
        let value = memory.load(address, scalar).ok()?;
        if let Type::Pointer(pointee) = *self.types.resolve(ty) {
            if value == Value::ZERO {
                return Some(Contents::Null);
            }
            let target = memory.resolve(value).ok()?;
            let pointee =
                if follow { self.read(pointee, target, false) } else { Contents::Unknown };
            return Some(Contents::Pointer { target, pointee: pointee.into() });
        }
        (value.certainty == Certainty::Exact).then(|| match self.types.signedness(ty) {
            Some(signedness) => Contents::Integer(value.as_integer(scalar, signedness)),
            None => Contents::Float(value.as_float(scalar).to_bits()),
        })
    }
}
