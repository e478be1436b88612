//! Conversions, implicit and explicit (C17 6.3, 6.5.4 and 6.5.16.1).
//!
//! Each node has one parent, so a conversion that needs no code changes the node in place.

use super::*;
use crate::c::fold;

/// Why a value is converted as if by assignment.
#[derive(Clone, Copy)]
pub enum Purpose {
    Assignment,
    Initializer,
    Argument,
    Return,
}

impl Checker<'_> {
    /// Checks an expression and takes its value.
    #[inline]
    pub(super) fn value(&mut self, expression: ExpressionId) -> Checked<NodeId> {
        let node = self.expression(expression)?;
        self.value_of(node)
    }

    /// An array becomes a pointer, and any other object what it holds (6.3.2.1).
    #[inline(always)]
    pub(super) fn value_of(&mut self, id: NodeId) -> Checked<NodeId> {
        let Node { ty, span, .. } = *self.node(id);
        match self.unit.types.class(ty) {
            Class::Array(element, _) => return Some(self.address_as(id, element)),
            Class::Struct(_) => drop(self.complete(ty, span, "this value")?),
            _ => {}
        }
        let node = &mut self.unit.tree.nodes[id];
        (node.ty, node.is_lvalue) = (self.unit.types.unqualified(ty), false);
        Some(id)
    }

    pub(super) fn complete(
        &mut self,
        ty: TypeId,
        span: Span,
        subject: &str,
    ) -> Checked<ir::Layout> {
        self.unit.types.layout(ty).or_else(|| {
            let message = format!("{subject} has the incomplete type {}", self.describe(ty));
            self.fail("incomplete-type", span, message)
        })
    }

    /// A value that is compared with zero.
    pub(super) fn test(&mut self, expression: ExpressionId) -> Checked<NodeId> {
        let value = self.value(expression)?;
        self.require_scalar(value)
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

    /// Whether a constant is other than zero.
    pub(super) fn truth(&self, value: NodeId) -> Option<bool> {
        match self.node(value).kind {
            NodeKind::Integer(bits) => Some(bits != 0),
            NodeKind::Float(value) => Some(value != 0.0),
            NodeKind::Address(..) => Some(true),
            _ => None,
        }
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
            NodeKind::Integer(bits) => Some(fold::widen(bits, self.class(value).signedness())),
            _ => None,
        }
    }

    pub(super) fn not_constant<T>(&mut self, value: NodeId, role: &str) -> Checked<T> {
        self.fail("not-constant", self.node(value).span, format!("{role} must be a constant"))
    }

    pub(super) fn is_null_pointer_constant(&self, value: NodeId) -> bool {
        let types = &self.unit.types;
        matches!(self.node(value).kind, NodeKind::Integer(0))
            && match self.class(value) {
                Class::Pointer(to) => types.class(to) == Class::Void && !types.is_const(to),
                _ => true,
            }
    }

    /// Converts a scalar value to a scalar type, in a way that C allows.
    #[inline(always)]
    pub(super) fn convert(&mut self, value: NodeId, ty: TypeId) -> NodeId {
        if self.node(value).ty == ty { value } else { self.change_type(value, ty) }
    }

    fn change_type(&mut self, value: NodeId, ty: TypeId) -> NodeId {
        let Node { kind, span, .. } = *self.node(value);
        let (from, to) = (self.class(value), self.unit.types.class(ty));
        let scalar = self.unit.types.scalar(ty);
        let kind = match kind {
            _ if from == to => kind,
            NodeKind::Integer(bits) if scalar.is_float() => {
                NodeKind::Float(fold::integer_to_float(bits, from.signedness(), scalar))
            }
            NodeKind::Integer(bits) => NodeKind::Integer(fold::wrap(bits, scalar, to.signedness())),
            NodeKind::Float(value) if scalar.is_float() => {
                NodeKind::Float(fold::round(value, scalar))
            }
            NodeKind::Float(value) => {
                NodeKind::Integer(fold::float_to_integer(value, scalar, to.signedness()))
            }
            _ if from.is_pointer() && to.is_pointer() => kind,
            _ => return self.add(NodeKind::Convert(value), ty, span),
        };
        self.unit.tree.nodes[value] = Node { kind, ty, span, is_lvalue: false };
        value
    }

    pub(super) fn promote(&mut self, value: NodeId) -> NodeId {
        let ty = self.unit.types.promoted(self.node(value).ty);
        self.convert(value, ty)
    }

    /// Converts `value` as if assigning it to an object of type `ty`.
    pub(super) fn assignable(
        &mut self,
        value: NodeId,
        ty: TypeId,
        purpose: Purpose,
    ) -> Checked<NodeId> {
        let types = &self.unit.types;
        let is_void = |ty| types.class(ty) == Class::Void;
        let reason = match (types.class(ty), self.class(value)) {
            (to, from) if to.is_arithmetic() && from.is_arithmetic() => None,
            (Class::Struct(to), Class::Struct(from)) if to == from => None,
            (Class::Pointer(_), _) if self.is_null_pointer_constant(value) => None,
            (Class::Pointer(to), Class::Pointer(from)) => {
                if !is_void(to) && !is_void(from) && !types.are_alike(to, from) {
                    Some("they point to different types")
                } else if types.is_const(from) && !types.is_const(to) {
                    Some("this would discard `const`")
                } else {
                    None
                }
            }
            (Class::Pointer(_), Class::Integer(..)) | (Class::Integer(..), Class::Pointer(_)) => {
                Some("this needs a cast")
            }
            _ => Some(""),
        };
        let Some(reason) = reason else {
            return Some(self.convert(value, self.unit.types.unqualified(ty)));
        };
        let (from, to) = (self.describe(self.node(value).ty), self.describe(ty));
        let message = match purpose {
            Purpose::Assignment => format!("cannot assign {from} to {to}"),
            Purpose::Initializer => format!("cannot initialise {to} with {from}"),
            Purpose::Argument => format!("cannot pass {from} for a parameter of type {to}"),
            Purpose::Return => format!("cannot return {from} from a function that returns {to}"),
        };
        self.report(
            Diagnostic::error("type-mismatch", self.node(value).span, message).label(reason),
        )
    }

    pub(super) fn cast(
        &mut self,
        ty: ast::TypeName,
        operand: ExpressionId,
        span: Span,
    ) -> Checked<NodeId> {
        let (ty, value) = (self.type_name(ty), self.value(operand));
        let (ty, value) = (self.unit.types.unqualified(ty?), value?);
        let is_allowed = match (self.class(value), self.unit.types.class(ty)) {
            (_, Class::Void) => return Some(self.add(NodeKind::Convert(value), ty, span)),
            (Class::Pointer(_), other) | (other, Class::Pointer(_)) => {
                other.is_pointer() || other.is_integer()
            }
            (from, to) => from.is_arithmetic() && to.is_arithmetic(),
        };
        if !is_allowed {
            let (from, to) = (self.describe(self.node(value).ty), self.describe(ty));
            return self.fail("invalid-cast", span, format!("cannot cast {from} to {to}"));
        }
        self.mention(ty);
        let converted = self.convert(value, ty);
        let node = &mut self.unit.tree.nodes[converted];
        // A call keeps its own span, which is where a backtrace points.
        if !matches!(node.kind, NodeKind::Call(..)) {
            node.span = span;
        }
        Some(converted)
    }
}
