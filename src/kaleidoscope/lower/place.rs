//! Finds, reads and writes variables, elements and fields.

use super::lowerer::{Lowerer, Value, stored_scalar};
use crate::ir::runtime::{Helper, integer};
use crate::ir::*;
use crate::kaleidoscope::ast::{ExprId, ExprKind};
use crate::kaleidoscope::resolve::Meaning;
use crate::kaleidoscope::types::{self, Ty};
use crate::support::with_stack;

/// Something that holds a value.
#[derive(Clone)]
pub struct Target {
    pub place: Place,
    /// What is stored there; for an array, what its elements are made of.
    pub base: Ty,
    /// An array's, outermost first.
    pub lengths: Vec<Operand>,
}

impl Target {
    pub fn at(address: Operand, base: Ty, lengths: Vec<Operand>) -> Self {
        Self { place: Place::at(address), base, lengths }
    }

    /// `None` unless it is an aggregate.
    fn address(&self) -> Option<Operand> {
        let Place::Memory(address, _) = self.place else { return None };
        (self.base.is_aggregate() || !self.lengths.is_empty()).then_some(address)
    }
}

impl Lowerer<'_> {
    /// What the variable, element or field `id` stands for.
    pub(super) fn locate(&mut self, id: ExprId) -> Target {
        let origin = self.origin_of(id);
        match (&self.tree[id].kind, self.found.meanings[id]) {
            (_, Meaning::Variable(binding)) => self.local_target(origin, binding),
            (_, Meaning::Global(global)) => self.global_target(origin, global),
            (&ExprKind::Field { object, .. }, Meaning::Field(index)) => {
                let Ty::Struct(structure) = self.type_of(object) else { unreachable!("no struct") };
                let whole = self.whole(object).operand;
                self.field(origin, whole, &self.types.structs[structure].fields[index as usize])
            }
            (&ExprKind::Index { array, index }, _) => {
                let base = self.types.base(self.type_of(array));
                let Value { operand, mut lengths } = self.whole(array);
                let index = self.checked_index(index, lengths.remove(0));
                let size = self.types.base_layout(base).size;
                let element = match self.product(&lengths) {
                    Operand::Integer(_, count @ 0..) if count <= i64::from(u32::MAX) => {
                        Op::Offset { base: operand, index, stride: size * count as u64 }
                    }
                    count => Op::Offset {
                        base: operand,
                        index: self.product(&[index, count]),
                        stride: size,
                    },
                };
                Target::at(self.emit(id, Scalar::Pointer, element), base, lengths)
            }
            _ => unreachable!("it has no place"),
        }
    }

    /// The array or struct that something is part of.
    fn whole(&mut self, id: ExprId) -> Value {
        with_stack(|| self.value(id, self.type_of(id)))
    }

    fn field(&mut self, origin: Origin, whole: Operand, field: &types::Field) -> Target {
        let offset = Op::Offset { base: whole, index: integer(field.offset as i64), stride: 1 };
        let address = self.builder.value(origin, Scalar::Pointer, offset);
        self.fixed_target(address, field.ty)
    }

    /// What lies at `address`, if its type has a fixed size.
    pub(super) fn fixed_target(&self, address: Operand, ty: Ty) -> Target {
        Target::at(address, self.types.base(ty), self.zero(ty).lengths)
    }

    /// Multiplies lengths of an array that exists, which cannot overflow.
    fn product(&mut self, factors: &[Operand]) -> Operand {
        factors.iter().fold(integer(1), |product, &factor| match (product, factor) {
            (Operand::Integer(_, 1), _) => factor,
            (Operand::Integer(_, a), Operand::Integer(_, b)) => integer(a.wrapping_mul(b)),
            _ => self.scratch(
                Scalar::I64,
                Op::Binary(BinaryOp::Multiply, Signedness::Unsigned, product, factor),
            ),
        })
    }

    pub(super) fn read(&mut self, origin: Origin, target: Target) -> Value {
        if let Some(operand) = target.address() {
            return Value { operand, lengths: target.lengths };
        }
        let stored = self.builder.value(origin, stored_scalar(target.base), Op::Load(target.place));
        self.widen(origin, stored, target.base).into()
    }

    /// An array must have the target's lengths. For a number, gives what is now stored.
    pub(super) fn write(&mut self, origin: Origin, target: &Target, value: Value) -> Option<Value> {
        let Some(to) = target.address() else {
            let stored = self.narrow(origin, value.operand, target.base);
            self.builder.store(origin, target.place, stored);
            return match target.base {
                Ty::String => None,
                Ty::CInt => Some(self.widen(origin, stored, Ty::CInt).into()),
                _ => Some(value),
            };
        };
        match self.extent(target) {
            Ok(layout) => self.builder.effect(
                origin,
                Op::Copy { to, from: value.operand, layout: layout.into(), is_volatile: false },
            ),
            Err(size) => self.perform(Helper::Copy, &[to, value.operand, size]),
        }
        None
    }

    pub(super) fn clear(&mut self, origin: Origin, target: &Target) {
        let Some(to) = target.address() else {
            let zero = if target.base == Ty::String {
                self.text("").into()
            } else {
                self.zero(target.base)
            };
            self.write(origin, target, zero);
            return;
        };
        match self.extent(target) {
            Ok(layout) => self.builder.effect(origin, Op::Zero { to, layout }),
            Err(size) => self.perform(Helper::Clear, &[to, size]),
        }
    }

    /// The layout of an aggregate that is small enough to be moved in line, or else its size.
    fn extent(&mut self, target: &Target) -> Result<Layout, Operand> {
        let one = self.types.base_layout(target.base);
        match self.product(&[&target.lengths[..], &[integer(one.size as i64)]].concat()) {
            Operand::Integer(_, size) if size as u64 <= LARGEST_INLINE_TRANSFER => {
                Ok(Layout { size: size as u64, ..one })
            }
            size => Err(size),
        }
    }

    /// Gives what it assigns, if that is a number.
    pub(super) fn assign(&mut self, id: ExprId, left: ExprId, right: ExprId) -> Option<Value> {
        let target = self.locate(left);
        let value = self.value(right, self.type_of(left));
        self.require_lengths(right, &value.lengths, &target.lengths);
        self.write(self.origin_of(id), &target, value)
    }

    /// Gives an array the lengths that `wanted` fixes, which it must have.
    pub(super) fn conform(&mut self, id: ExprId, value: Value, wanted: Ty) -> Value {
        let pairs = self.types.lengths(wanted).iter().zip(&value.lengths);
        let lengths: Vec<_> =
            pairs.map(|(fixed, &own)| fixed.map_or(own, |it| integer(it as i64))).collect();
        self.require_lengths(id, &value.lengths, &lengths);
        Value { lengths, ..value }
    }

    /// The address of room in the frame for a struct that has no name.
    pub(super) fn temporary(&mut self, origin: Origin, ty: Ty) -> Operand {
        let ty = self.ir_type(ty);
        let local = self.builder.new_local(ty, None);
        self.builder.value(origin, Scalar::Pointer, Op::AddressOf(local))
    }

    /// The value of `id` in a form that outlives the variables in scope.
    pub(super) fn copy_out(&mut self, id: ExprId, value: Value, ty: Ty) -> Value {
        if !matches!(ty, Ty::Struct(_)) {
            return value;
        }
        let copy = self.temporary(self.origin_of(id), ty);
        self.write(self.origin_of(id), &self.fixed_target(copy, ty), value);
        copy.into()
    }

    /// Each field is set as its argument is computed, in a struct that no argument can reach.
    pub(super) fn construct(
        &mut self,
        id: ExprId,
        structure: types::StructId,
        arguments: &[ExprId],
    ) -> Value {
        let origin = self.origin_of(id);
        let whole = self.temporary(origin, Ty::Struct(structure));
        if arguments.is_empty() {
            self.clear(origin, &self.fixed_target(whole, Ty::Struct(structure)));
        }
        for (&argument, field) in arguments.iter().zip(&self.types.structs[structure].fields) {
            let value = self.value(argument, field.ty.as_value());
            let target = self.field(origin, whole, field);
            self.write(origin, &target, value);
        }
        whole.into()
    }
}
