//! What is known of a value before the program runs (C17 6.6, and what gcc adds to it).

use super::*;
use crate::c::fold;
use crate::c::real::Real;
use crate::ir::{BinaryOp, Data, Piece, Scalar, Signedness};

/// A number of bytes past a symbol.
#[derive(Clone, Copy)]
struct Address {
    symbol: ir::Symbol,
    addend: i64,
}

impl Checker<'_> {
    /// Whether a constant is other than zero.
    pub(super) fn truth(&self, value: NodeId) -> Option<bool> {
        match self.node(value).kind {
            NodeKind::Integer(bits) => Some(bits != 0),
            NodeKind::Float(value) => Some(!value.is_zero()),
            NodeKind::Complex(real, imaginary) => Some(self.truth(real)? | self.truth(imaginary)?),
            NodeKind::Address(symbol, _) => self.is_never_null(symbol).then_some(true),
            _ => None,
        }
    }

    /// A later declaration can still make a symbol weak, so only a constant counts on it.
    fn is_never_null(&self, symbol: ir::Symbol) -> bool {
        let linkage = match symbol {
            ir::Symbol::Global(id) => self.env.output.globals[id].linkage,
            ir::Symbol::Function(id) => self.env.output.functions[id].linkage,
            ir::Symbol::Landing(..) => ir::Linkage::Internal,
        };
        linkage == ir::Linkage::Internal
            || (linkage != ir::Linkage::Weak && self.evaluation.wants_constant())
    }

    /// The value of an integer constant expression, which is to be `role`.
    pub(super) fn integer_constant(
        &mut self,
        expression: ExpressionId,
        role: &str,
    ) -> Checked<i128> {
        let value = self.constant_candidate(expression)?;
        self.known_integer(value).or_else(|| self.not_constant(value, role))
    }

    /// An integer that ought to be constant.
    pub(super) fn constant_candidate(&mut self, expression: ExpressionId) -> Checked<NodeId> {
        let value = self.evaluated(Evaluation::Now, |this| this.value(expression))?;
        self.require(value, Class::is_integer, "an integer")
    }

    pub(super) fn known_integer(&self, value: NodeId) -> Option<i128> {
        match self.node(value).kind {
            NodeKind::Integer(bits) => Some(bits),
            _ => None,
        }
    }

    pub(super) fn known_float(&self, value: NodeId) -> Option<Real> {
        match self.node(value).kind {
            NodeKind::Float(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn not_constant<T>(&mut self, value: NodeId, role: &str) -> Checked<T> {
        self.fail("not-constant", self.node(value).span, format!("{role} must be a constant"))
    }

    pub(super) fn is_null_pointer_constant(&self, value: NodeId) -> bool {
        let types = &self.env.types;
        matches!(self.node(value).kind, NodeKind::Integer(0))
            && match self.class(value) {
                Class::Pointer(to) => {
                    types.class(to) == Class::Void && types.qualifiers(to) == Qualifiers::NONE
                }
                _ => true,
            }
    }

    /// The bytes or the address that a scalar stands for, if it is constant.
    pub(super) fn constant_data(&self, value: NodeId) -> Option<Data> {
        let scalar = self.env.types.scalar(self.node(value).ty);
        let bytes = |bits: u128| Data::Bytes(bits.to_le_bytes()[..scalar.size() as usize].to_vec());
        match self.node(value).kind {
            NodeKind::Integer(bits) => Some(bytes(bits as u128)),
            NodeKind::Float(value) => Some(bytes(value.to_bits(scalar))),
            NodeKind::Complex(real, imaginary) => {
                match (self.constant_data(real)?, self.constant_data(imaginary)?) {
                    (Data::Bytes(real), Data::Bytes(imaginary)) => {
                        Some(Data::Bytes([real, imaginary].concat()))
                    }
                    _ => None,
                }
            }
            _ => match self.constant_address(value) {
                Some(Address { symbol, addend }) => Some(Data::Address { symbol, addend }),
                None => self.distance_between_labels(value, scalar),
            },
        }
    }

    /// gcc and clang also take an address that has been made a `long` and added to.
    fn constant_address(&self, mut value: NodeId) -> Option<Address> {
        let mut addend = 0i64;
        loop {
            let Node { kind, ty, .. } = *self.node(value);
            if !self.class(value).is_simple()
                || !matches!(self.env.types.scalar(ty), Scalar::Pointer | Scalar::I64)
            {
                return None;
            }
            let (inner, step) = match kind {
                NodeKind::Address(symbol, offset) => {
                    return Some(Address { symbol, addend: addend.wrapping_add(offset) });
                }
                NodeKind::Convert(inner) => (inner, 0),
                NodeKind::Displace(inner, bytes) => (inner, bytes.into()),
                NodeKind::Binary(BinaryOp::Add, left, right) => match self.known_integer(left) {
                    Some(step) => (right, step),
                    None => (left, self.known_integer(right)?),
                },
                NodeKind::Binary(BinaryOp::Subtract, left, right) => {
                    (left, -self.known_integer(right)?)
                }
                _ => return None,
            };
            value = inner;
            addend = addend.wrapping_add(step as i64);
        }
    }

    /// `&&a - &&b`, with which a table of jumps needs no relocations.
    fn distance_between_labels(&self, mut value: NodeId, scalar: Scalar) -> Option<Data> {
        while let NodeKind::Convert(inner) = self.node(value).kind
            && self.class(value).is_integer()
        {
            value = inner;
        }
        let NodeKind::Binary(BinaryOp::Subtract, to, from) = self.node(value).kind else {
            return None;
        };
        match [self.constant_address(to)?, self.constant_address(from)?] {
            [
                Address { symbol: ir::Symbol::Landing(function, to), addend: 0 },
                Address { symbol: ir::Symbol::Landing(_, from), addend: 0 },
            ] if scalar.size() <= 8 => Some(Data::Distance { function, to, from, scalar }),
            _ => None,
        }
    }

    /// The parts of an object that are not zero, if a constant may read it here.
    pub(super) fn constant_contents(&self, object: NodeId) -> Option<Vec<Piece>> {
        let Node { kind: NodeKind::Dereference(pointer), ty, access, .. } = *self.node(object)
        else {
            return None;
        };
        let NodeKind::Address(ir::Symbol::Global(id), offset) = self.node(pointer).kind else {
            return None;
        };
        let global = &self.env.output.globals[id];
        let is_readable = match (&global.variable, self.evaluation) {
            _ if access.is_volatile || global.linkage == ir::Linkage::Weak => false,
            (None, _) => true,
            (Some(_), Evaluation::InStaticInitializer) => global.read_only,
            (Some(_), _) => self.env.named_constants.contains(&id),
        };
        let pieces = global.contents.as_ref().filter(|_| is_readable)?;
        let start = u64::try_from(offset).ok()?;
        let end = start + self.env.types.layout(ty)?.size;
        (end <= self.env.types.layout(global.ty)?.size).then(|| slice(pieces, start, end))?
    }

    /// The value of a scalar object, if a constant may read it here.
    pub(super) fn constant_held_by(&self, object: NodeId) -> Option<NodeKind> {
        if let NodeKind::Local(local) = self.node(object).kind {
            let constant = self.function.as_ref()?.constants.get(&local)?;
            let is_readable =
                constant.is_constexpr || self.evaluation == Evaluation::InStaticInitializer;
            return (is_readable && !self.is_in_prototype).then_some(constant.value);
        }
        let scalar = self.env.types.scalar(self.node(object).ty);
        let mut bytes = [0; 16];
        for Piece { offset, data } in self.constant_contents(object)? {
            match data {
                Data::Bytes(part) => bytes[offset as usize..][..part.len()].copy_from_slice(&part),
                Data::Address { symbol, addend } if self.class(object).is_pointer() => {
                    return Some(NodeKind::Address(symbol, addend));
                }
                _ => return None,
            }
        }
        let bits = u128::from_le_bytes(bytes);
        Some(match self.class(object) {
            Class::Floating(_) => NodeKind::Float(Real::from_bits(bits, scalar)),
            class => NodeKind::Integer(fold::wrap(bits as i128, scalar, class.signedness())),
        })
    }

    /// Whether a type holds the value of a constant exactly.
    pub(super) fn holds_value(&self, ty: TypeId, value: i128) -> bool {
        let class = self.env.types.class(ty);
        let is_unsigned = class.signedness() == Signedness::Unsigned;
        fold::wrap(value, self.env.types.scalar(ty), class.signedness()) == value
            && (value >= 0 || !is_unsigned)
            && (value <= 1 || class != Class::BOOL)
    }
}

/// What lies from `start` to `end`, with offsets from `start`; `None` if that splits an address.
fn slice(pieces: &[Piece], start: u64, end: u64) -> Option<Vec<Piece>> {
    let first = pieces.partition_point(|piece| piece.offset + piece.data.size() <= start);
    let inside = pieces[first..].iter().take_while(|piece| piece.offset < end);
    let cut = |piece: &Piece| {
        let from = piece.offset.max(start);
        let to = (piece.offset + piece.data.size()).min(end);
        let data = match &piece.data {
            Data::Bytes(bytes) => Data::Bytes(
                bytes[(from - piece.offset) as usize..][..(to - from) as usize].to_vec(),
            ),
            address => (to - from == address.size()).then(|| address.clone())?,
        };
        Some(Piece { offset: from - start, data })
    };
    inside.map(cut).collect()
}
