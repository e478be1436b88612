//! GNU C's built-in functions. Most are checked as the C that they stand for.

mod atomic;
mod floating;
mod integer;
mod library;
mod variadic;

use super::assignment::Purpose;
use super::attributes::{BIGGEST_ALIGN, MAX_ALIGN};
use super::call::Arity;
use super::linkage::State;
use super::*;
use crate::c::ast::ExpressionKind;
use crate::ir::Intrinsic;

#[derive(Clone, Copy)]
pub enum Builtin {
    General(General),
    Integer(integer::Function),
    Floating(floating::Function),
    Atomic(atomic::Function),
    Variadic(variadic::Function),
}

#[derive(Clone, Copy)]
pub enum General {
    Allocate,
    AllocateAligned,
    AssumeAligned,
    Choose,
    Classify,
    DebugTrap,
    Expect,
    FrameAddress,
    FunctionName,
    /// Gives the pointer that it is given.
    Identity,
    IsConstant,
    ObjectSize,
    Prefetch,
    ReturnAddress,
    /// `strlen` of a literal, which is a constant.
    StringLength,
    Trap,
    Unreachable,
}

/// A use of a built-in.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    name: Name,
    arguments: &'a [ExpressionId],
    span: Span,
}

/// `__has_builtin`.
pub fn has_builtin(name: &str) -> bool {
    let has_own_syntax =
        matches!(name, "__builtin_offsetof" | "__builtin_va_arg" | "__builtin_types_compatible_p");
    has_own_syntax
        || Builtin::of(name).is_some()
        || name.strip_prefix("__builtin_").is_some_and(library::has)
}

impl Builtin {
    fn of(name: &str) -> Option<Builtin> {
        let Some(name) = name.strip_prefix("__builtin_") else {
            return atomic::Function::of(name).map(Builtin::Atomic);
        };
        General::of(name)
            .map(Builtin::General)
            .or_else(|| variadic::Function::of(name).map(Builtin::Variadic))
            .or_else(|| integer::Function::of(name).map(Builtin::Integer))
            .or_else(|| floating::Function::of(name).map(Builtin::Floating))
    }
}

impl General {
    fn of(name: &str) -> Option<General> {
        Some(match name {
            "alloca" => General::Allocate,
            "alloca_with_align" => General::AllocateAligned,
            "assume_aligned" => General::AssumeAligned,
            "choose_expr" => General::Choose,
            "classify_type" => General::Classify,
            "constant_p" => General::IsConstant,
            "debugtrap" => General::DebugTrap,
            "expect" | "expect_with_probability" => General::Expect,
            "extract_return_addr" | "frob_return_addr" => General::Identity,
            "frame_address" => General::FrameAddress,
            "FUNCTION" => General::FunctionName,
            "object_size" | "dynamic_object_size" => General::ObjectSize,
            "prefetch" => General::Prefetch,
            "return_address" => General::ReturnAddress,
            "trap" => General::Trap,
            "unreachable" => General::Unreachable,
            _ => return None,
        })
    }
}

impl Checker<'_> {
    /// The built-in that a call to `name` is, unless the program has taken the name for itself.
    pub(super) fn builtin_named(&self, name: Name, arguments: &[ExpressionId]) -> Option<Builtin> {
        let is_literal = |&argument| matches!(&self.ast.expressions[argument].kind, ExpressionKind::String(parts) if self.encoding_of(parts).unit_size() == 1);
        let is_hosted = !self.env.dialect.is_freestanding;
        let builtin = match (&self.names[name], arguments) {
            ("alloca", [_]) if is_hosted => Builtin::General(General::Allocate),
            ("__builtin_strlen", [it]) if is_literal(it) => Builtin::General(General::StringLength),
            ("strlen", [it]) if is_literal(it) && is_hosted && self.evaluation.wants_constant() => {
                Builtin::General(General::StringLength)
            }
            (spelling, _) => Builtin::of(spelling)?,
        };
        match self.env.symbols.get(name).map(|symbol| symbol.meaning) {
            None => Some(builtin),
            Some(Meaning::Linked(id, ty)) if self.env.types.class(ty).is_function() => {
                let entity = &self.env.linked.entities[id];
                (entity.state == State::Declared && !entity.is_internal).then_some(builtin)
            }
            Some(_) => None,
        }
    }

    pub(super) fn builtin_call(
        &mut self,
        builtin: Builtin,
        name: Name,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Checked<NodeId> {
        // `alloca` needs a declaration, like any function of the library.
        if !self.names[name].starts_with("__") && self.env.symbols.get(name).is_none() {
            self.evaluated(Evaluation::Never, |this| {
                this.implicit_function(Identifier { name, span })
            })?;
        }
        let call = Use { name, arguments, span };
        match builtin {
            Builtin::General(function) => self.general_builtin(function, call),
            Builtin::Integer(function) => self.integer_builtin(function, call),
            Builtin::Floating(function) => self.floating_builtin(function, call),
            Builtin::Atomic(function) => self.atomic_builtin(function, call),
            Builtin::Variadic(function) => self.variadic_builtin(function, call),
        }
    }

    /// The arguments, of which there must be exactly `N`.
    fn exactly<const N: usize>(&mut self, call: Use) -> Checked<[ExpressionId; N]> {
        self.counted(call, false)
    }

    /// The first `N` arguments, of which there may be more.
    fn at_least<const N: usize>(&mut self, call: Use) -> Checked<[ExpressionId; N]> {
        self.counted(call, true)
    }

    fn counted<const N: usize>(
        &mut self,
        call: Use,
        takes_more: bool,
    ) -> Checked<[ExpressionId; N]> {
        let arity = Arity { least: N, takes_more };
        self.check_argument_count(arity, Some(call.name), call.arguments.len(), call.span)?;
        call.arguments.first_chunk().copied()
    }

    /// An argument for a parameter of type `ty`.
    fn argument_as(&mut self, argument: ExpressionId, ty: TypeId) -> Checked<NodeId> {
        let value = self.value(argument)?;
        self.assignable(value, ty, Purpose::Argument)
    }

    /// An argument that may point to anything.
    fn any_pointer(&mut self, argument: ExpressionId) -> Checked<NodeId> {
        let pointee =
            self.env.types.qualified(TypeId::VOID, Qualifiers::CONST.with(Qualifiers::VOLATILE));
        let ty = self.env.types.pointer_to(pointee);
        let pointer = self.argument_as(argument, ty)?;
        Some(self.convert(pointer, self.env.types.void_pointer))
    }

    /// An argument that must be a constant from 0 to `most`.
    fn small_constant(&mut self, argument: ExpressionId, most: u32) -> Checked<u32> {
        let value = self.integer_constant(argument, "this argument")?;
        u32::try_from(value).ok().filter(|&value| value <= most).or_else(|| {
            let message = format!("this argument must be from 0 to {most}");
            self.fail("invalid-operands", self.span_of(argument), message)
        })
    }

    fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        operands: &[NodeId],
        ty: TypeId,
        span: Span,
    ) -> NodeId {
        let operands = self.env.tree.argument_lists.push(operands.to_vec());
        self.add(NodeKind::Intrinsic(intrinsic, operands), ty, span)
    }

    fn general_builtin(&mut self, function: General, call: Use) -> Checked<NodeId> {
        let span = call.span;
        let pointer = self.env.types.void_pointer;
        match function {
            General::Allocate => {
                self.exactly(call).and_then(|[size]| self.allocate(size, BIGGEST_ALIGN, span))
            }
            General::AllocateAligned => {
                let [size, bits] = self.exactly(call)?;
                let bits = self.small_constant(bits, (8 * MAX_ALIGN) as u32)?;
                self.allocate(size, u64::from(bits / 8).next_power_of_two(), span)
            }
            General::AssumeAligned => {
                self.at_least(call).and_then(|[address, _]| self.any_pointer(address))
            }
            General::Identity => self.exactly(call).and_then(|[address]| self.any_pointer(address)),
            General::Choose => {
                let [condition, then, otherwise] = self.exactly(call)?;
                let holds = self.integer_constant(condition, "this condition")? != 0;
                self.check_unchosen(if holds { otherwise } else { then });
                self.expression(if holds { then } else { otherwise })
            }
            General::Classify => self.exactly(call).and_then(|[value]| self.classify(value, span)),
            General::IsConstant => {
                let [value] = self.exactly(call)?;
                let is_string =
                    matches!(self.ast.expressions[value].kind, ExpressionKind::String(_));
                let value = self.operand(value, true)?;
                let is_number =
                    matches!(self.node(value).kind, NodeKind::Integer(_) | NodeKind::Float(_));
                Some(self.int((is_string || is_number).into(), span))
            }
            General::Expect => {
                self.at_least(call).and_then(|[value, likely]| self.expect(value, likely, span))
            }
            General::FrameAddress | General::ReturnAddress => {
                const MOST_FRAMES: u32 = 0xffff;
                let [level] = self.exactly(call)?;
                let level = self.small_constant(level, MOST_FRAMES)?;
                let intrinsic = match function {
                    General::FrameAddress => Intrinsic::FrameAddress(level),
                    _ => Intrinsic::ReturnAddress(level),
                };
                Some(self.intrinsic(intrinsic, &[], pointer, span))
            }
            General::FunctionName => {
                let [] = self.exactly(call)?;
                let name = self.function_name(span);
                self.value_of(name)
            }
            General::ObjectSize => {
                self.exactly(call).and_then(|[address, kind]| self.object_size(address, kind, span))
            }
            General::Prefetch => self.prefetch(call),
            General::StringLength => {
                let ExpressionKind::String(parts) = &self.ast.expressions[call.arguments[0]].kind
                else {
                    return None;
                };
                let length = self.text(parts)?.bytes.iter().take_while(|&&byte| byte != 0).count();
                Some(self.size_constant(length as u64, span))
            }
            General::DebugTrap => self
                .exactly(call)
                .map(|[]| self.intrinsic(Intrinsic::DebugTrap, &[], TypeId::VOID, span)),
            General::Trap => {
                let [] = self.exactly(call)?;
                let trap = self.intrinsic(Intrinsic::Trap, &[], TypeId::VOID, span);
                let end = self.add(NodeKind::Unreachable, TypeId::VOID, span);
                Some(self.after(&[trap], end))
            }
            General::Unreachable => {
                self.exactly(call).map(|[]| self.add(NodeKind::Unreachable, TypeId::VOID, span))
            }
        }
    }

    fn allocate(&mut self, size: ExpressionId, align: u64, span: Span) -> Checked<NodeId> {
        let size = self.argument_as(size, self.env.types.size)?;
        let allocate = Intrinsic::Allocate { align: align as u32 };
        Some(self.intrinsic(allocate, &[size], self.env.types.void_pointer, span))
    }

    /// The numbers are gcc's.
    fn classify(&mut self, value: ExpressionId, span: Span) -> Checked<NodeId> {
        let value = self.operand(value, true)?;
        let number = match self.class(value) {
            Class::Void => 0,
            Class::Integer(..) => 1,
            Class::Floating(_) => 8,
            Class::Complex(_) => 9,
            Class::Struct(_) if self.env.types.is_union(self.node(value).ty) => 13,
            Class::Struct(_) => 12,
            _ => 5,
        };
        Some(self.int(number, span))
    }

    fn expect(&mut self, value: ExpressionId, likely: ExpressionId, span: Span) -> Checked<NodeId> {
        let long = self.env.types.long;
        let value = self.argument_as(value, long);
        let (value, likely) = value.zip(self.argument_as(likely, long))?;
        Some(match (self.known_integer(value), self.known_integer(likely)) {
            (_, None) => self.after(&[likely], value),
            (Some(_), _) => value,
            _ => self.intrinsic(Intrinsic::Expect, &[value, likely], long, span),
        })
    }

    /// Its operand is not evaluated, so the size is unknown if finding the object has effects.
    fn object_size(
        &mut self,
        address: ExpressionId,
        kind: ExpressionId,
        span: Span,
    ) -> Checked<NodeId> {
        let address = self.any_pointer(address)?;
        let kind = self.small_constant(kind, 3)?;
        let is_minimum = kind >= 2;
        // Kind 3 asks for the least size of a member, and only whole objects can be measured.
        if kind == 3 || self.evaluation.wants_constant() || !self.is_plain_address(address) {
            return Some(self.size_constant(if is_minimum { 0 } else { u64::MAX }, span));
        }
        Some(self.intrinsic(
            Intrinsic::ObjectSize { is_minimum },
            &[address],
            self.env.types.size,
            span,
        ))
    }

    /// Whether a pointer is worked out with no read that could fault.
    fn is_plain_address(&self, mut pointer: NodeId) -> bool {
        loop {
            pointer = match self.node(pointer).kind {
                NodeKind::Displace(inner, _) | NodeKind::AddressOf(inner) => inner,
                NodeKind::Local(_) | NodeKind::Address(..) => {
                    return self.is_plain_calculation(pointer);
                }
                _ => return false,
            };
        }
    }

    fn prefetch(&mut self, call: Use) -> Checked<NodeId> {
        let [address] = self.at_least(call)?;
        let address = self.any_pointer(address)?;
        let is_write =
            call.arguments.get(1).map_or(Some(0), |&it| self.small_constant(it, 1))? == 1;
        let locality =
            call.arguments.get(2).map_or(Some(3), |&it| self.small_constant(it, 3))? as u8;
        Some(self.intrinsic(
            Intrinsic::Prefetch { is_write, locality },
            &[address],
            TypeId::VOID,
            call.span,
        ))
    }
}
