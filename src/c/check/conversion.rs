//! Conversions, implicit and explicit (C17 6.3 and 6.5.4).
//!
//! Each node has one parent, so a conversion that needs no code changes the node in place.

use super::*;
use crate::c::fold;
use crate::c::real::Real;
use crate::c::typed::{Initial, InitialPart};

impl Checker<'_> {
    /// Checks an expression and takes its value, which makes an array a pointer and widens a
    /// bit-field. [`Self::expression`] has the type as written.
    #[inline]
    pub(super) fn value(&mut self, expression: ExpressionId) -> Checked<NodeId> {
        let node = self.expression(expression)?;
        self.value_of(node)
    }

    /// An array or a function becomes a pointer, and any other object what it holds (6.3.2.1).
    #[inline]
    pub(super) fn value_of(&mut self, id: NodeId) -> Checked<NodeId> {
        let Node { ty, span, .. } = *self.node(id);
        let class = self.env.types.class(ty);
        match class {
            Class::Array(element, _) => return Some(self.address_as(id, element)),
            Class::Function(_) => return Some(self.address_as(id, ty)),
            Class::Vector(_) => return self.refuse(span, "values of vector types are"),
            Class::Struct(_) => drop(self.complete(ty, span, "this value")?),
            _ => {}
        }
        let may_fold = self.evaluation.wants_constant() && class.is_simple();
        let constant = if may_fold { self.constant_held_by(id) } else { None };
        let node = &mut self.env.tree.nodes[id];
        node.kind = constant.unwrap_or(node.kind);
        node.ty = self.env.types.unqualified(ty);
        node.is_lvalue = false;
        Some(self.widen_bit_field(id, id))
    }

    /// `value` has been read from or written to `object`. A bit-field's has a type of its own.
    #[inline]
    pub(super) fn widen_bit_field(&mut self, value: NodeId, object: NodeId) -> NodeId {
        let Node { kind: NodeKind::BitField(_, bits), ty, span, .. } = *self.node(object) else {
            return value;
        };
        let ty = self.env.types.of_bit_field(ty, bits.width);
        self.add(NodeKind::Convert(value), ty, span)
    }

    pub(super) fn complete(
        &mut self,
        ty: TypeId,
        span: Span,
        subject: &str,
    ) -> Checked<ir::Layout> {
        self.env.types.layout(ty).or_else(|| {
            let message = format!("{subject} has the incomplete type {}", self.describe(ty));
            self.fail("incomplete-type", span, message)
        })
    }

    /// Like [`Self::complete`], but the size may be known only at run time.
    pub(super) fn sized(&mut self, ty: TypeId, span: Span, subject: &str) -> Checked<()> {
        let types = &self.env.types;
        if types.is_variable(ty) && !matches!(types.class(ty), Class::Array(_, Extent::Unknown)) {
            return Some(());
        }
        self.complete(ty, span, subject).map(drop)
    }

    pub(super) fn require_scalar(&mut self, value: NodeId) -> Checked<NodeId> {
        self.require(value, Class::is_scalar, "a number or a pointer")
    }

    pub(super) fn require(
        &mut self,
        value: NodeId,
        is_fit: fn(Class) -> bool,
        wanted: &str,
    ) -> Checked<NodeId> {
        if is_fit(self.class(value)) {
            return Some(value);
        }
        let Node { ty, span, .. } = *self.node(value);
        self.fail("type-mismatch", span, format!("expected {wanted}, found {}", self.describe(ty)))
    }

    /// Converts a value in a way that C allows.
    #[inline(always)]
    pub(super) fn convert(&mut self, value: NodeId, ty: TypeId) -> NodeId {
        if self.node(value).ty == ty { value } else { self.change_type(value, ty) }
    }

    fn change_type(&mut self, value: NodeId, ty: TypeId) -> NodeId {
        let Node { kind, span, .. } = *self.node(value);
        let from = self.class(value);
        let to = self.env.types.class(ty);
        let scalar = self.env.types.scalar(ty);
        let changed = match (kind, to) {
            _ if from == to => Some(kind),
            (_, Class::Void) => None,
            (_, Class::BOOL) => self.truth(value).map(|truth| NodeKind::Integer(truth.into())),
            (_, Class::Complex(precision)) => return self.make_complex(value, precision, ty),
            (NodeKind::Complex(real, imaginary), _) if self.known_float(imaginary).is_some() => {
                return self.convert(real, ty);
            }
            (NodeKind::Integer(bits), Class::Floating(_)) => {
                Some(NodeKind::Float(Real::from_integer(bits, from.signedness(), scalar)))
            }
            (NodeKind::Integer(bits), _) => {
                Some(NodeKind::Integer(fold::wrap(bits, scalar, to.signedness())))
            }
            (NodeKind::Float(value), Class::Floating(_)) => {
                Some(NodeKind::Float(value.rounded(scalar)))
            }
            (NodeKind::Float(value), _) => {
                Some(NodeKind::Integer(value.to_integer(scalar, to.signedness())))
            }
            _ => (from.is_pointer() && to.is_pointer()).then_some(kind),
        };
        let Some(kind) = changed else { return self.add(NodeKind::Convert(value), ty, span) };
        let node = &mut self.env.tree.nodes[value];
        *node = Node { kind, ty, is_lvalue: false, ..*node };
        value
    }

    fn make_complex(&mut self, value: NodeId, precision: ir::Precision, ty: TypeId) -> NodeId {
        let Node { kind, span, .. } = *self.node(value);
        let part = self.env.types.floating(precision);
        let (real, imaginary) = match kind {
            NodeKind::Complex(real, imaginary) => (real, imaginary),
            _ if self.class(value).is_complex() => {
                return self.add(NodeKind::Convert(value), ty, span);
            }
            _ => (value, self.int(0, span)),
        };
        let kind = NodeKind::Complex(self.convert(real, part), self.convert(imaginary, part));
        self.add(kind, ty, span)
    }

    pub(super) fn promote(&mut self, value: NodeId) -> NodeId {
        let ty = self.env.types.promoted(self.node(value).ty);
        self.convert(value, ty)
    }

    pub(super) fn cast(
        &mut self,
        ty: ast::TypeName,
        operand: ExpressionId,
        span: Span,
    ) -> Checked<NodeId> {
        let ty = self.type_name(ty);
        let value = self.value(operand);
        let ty = self.env.types.unqualified(ty?);
        let value = value?;
        let is_allowed = match (self.class(value), self.env.types.class(ty)) {
            (_, Class::Void) => return Some(self.add(NodeKind::Convert(value), ty, span)),
            (_, Class::Vector(_)) => return self.refuse(span, "values of vector types are"),
            (Class::Struct(from), Class::Struct(to)) if from == to => true,
            _ if self.env.types.is_union(ty) => return self.cast_to_union(value, ty, span),
            (Class::Pointer(_), other) | (other, Class::Pointer(_)) => {
                other.is_pointer() || other.is_integer()
            }
            (from, to) => from.is_arithmetic() && to.is_arithmetic(),
        };
        if !is_allowed {
            return self.invalid_cast(value, ty, span);
        }
        self.mention(ty);
        let converted = self.convert(value, ty);
        let node = &mut self.env.tree.nodes[converted];
        // A call keeps its own span, which is where a backtrace points.
        if !matches!(node.kind, NodeKind::Call { .. }) {
            node.span = span;
        }
        Some(converted)
    }

    fn invalid_cast<T>(&mut self, value: NodeId, ty: TypeId, span: Span) -> Checked<T> {
        let from = self.describe(self.node(value).ty);
        self.fail("invalid-cast", span, format!("cannot cast {from} to {}", self.describe(ty)))
    }

    /// GNU C casts a value to a union that has a member of its type.
    fn cast_to_union(&mut self, value: NodeId, ty: TypeId, span: Span) -> Checked<NodeId> {
        let types = &self.env.types;
        let fits = |member: &ir::Member| types.are_alike(member.ty, self.node(value).ty);
        if !types.members(ty).iter().any(fits) {
            return self.invalid_cast(value, ty, span);
        }
        Some(self.union_holding(value, ty))
    }

    pub(super) fn union_holding(&mut self, value: NodeId, ty: TypeId) -> NodeId {
        let span = self.node(value).span;
        if self.evaluation == Evaluation::InStaticInitializer
            && let Some(data) = self.constant_data(value)
        {
            let contents = vec![ir::Piece { offset: 0, data }];
            let global = self.env.output.anonymous_global("literal", ty, contents);
            return self.global_object(global, ty, span);
        }
        let parts = vec![InitialPart { offset: 0, bits: None, value }];
        let initial = Initial { preparations: Vec::new(), needs_zeroing: true, parts };
        let initial = self.env.tree.initials.push(initial);
        let local = self.temporary(ty);
        self.add(NodeKind::CompoundLiteral(local, initial), ty, span)
    }
}
