//! Expressions that find or change an object: `&`, `*`, `[]`, members and assignments.

use super::conversion::Purpose;
use super::*;
use crate::c::ast::{BinaryOperator, ExpressionKind};
use crate::c::gnu_extension;
use crate::ir::BinaryOp;

impl Checker<'_> {
    pub(super) fn global_object(&mut self, global: GlobalId, ty: TypeId, span: Span) -> NodeId {
        let address = self.add(NodeKind::Address(global, 0), self.unit.types.void_pointer, span);
        self.add_object(NodeKind::Dereference(address), ty, span)
    }

    /// The address of an object, as a pointer to `pointee`.
    pub(super) fn address_as(&mut self, object: NodeId, pointee: TypeId) -> NodeId {
        let ty = self.unit.types.pointer_to(pointee);
        match *self.node(object) {
            Node { kind: NodeKind::Dereference(pointer), .. } => self.retyped(pointer, ty),
            Node { span, .. } => self.add(NodeKind::AddressOf(object), ty, span),
        }
    }

    /// The same address as another type of pointer.
    pub(super) fn retyped(&mut self, pointer: NodeId, ty: TypeId) -> NodeId {
        self.unit.tree.nodes[pointer].ty = ty;
        pointer
    }

    pub(super) fn address_of(&mut self, operand: ExpressionId, span: Span) -> Checked<NodeId> {
        let object = self.expression(operand)?;
        if !self.node(object).is_lvalue {
            return self.fail(
                "not-an-lvalue",
                span,
                "cannot take the address of a value that is not an object",
            );
        }
        let mut whole = &self.ast.expressions[operand].kind;
        while let ExpressionKind::Member { base, through_pointer: false, .. } = *whole {
            whole = &self.ast.expressions[base].kind;
        }
        if let ExpressionKind::Name(name) = *whole
            && let Some(Symbol { meaning: Meaning::Local { is_register: true, .. }, .. }) =
                self.unit.symbols.get(name)
        {
            let message =
                format!("cannot take the address of the `register` variable {}", self.quote(name));
            return self.fail("not-an-lvalue", span, message);
        }
        Some(self.address_as(object, self.node(object).ty))
    }

    pub(super) fn dereference(&mut self, pointer: NodeId, span: Span) -> Checked<NodeId> {
        let Class::Pointer(pointee) = self.class(pointer) else {
            return self.require(pointer, Class::is_pointer, "a pointer");
        };
        Some(self.add_object(NodeKind::Dereference(pointer), pointee, span))
    }

    pub(super) fn subscript(
        &mut self,
        base: ExpressionId,
        index: ExpressionId,
        span: Span,
    ) -> Checked<NodeId> {
        let (base, index) = (self.value(base), self.value(index));
        let (mut base, mut index) = (base?, index?);
        if self.class(index).is_pointer() && !self.class(base).is_pointer() {
            std::mem::swap(&mut base, &mut index);
        }
        self.require(base, Class::is_pointer, "an array or a pointer")?;
        self.require(index, Class::is_integer, "an integer")?;
        let address = self.offset(base, BinaryOp::Add, index, span)?;
        self.dereference(address, span)
    }

    /// The size of what `pointer` points to, for arithmetic on it.
    pub(super) fn stride(&mut self, pointer: NodeId, span: Span) -> Checked<i64> {
        let Class::Pointer(pointee) = self.class(pointer) else { return None };
        if self.unit.types.class(pointee) == Class::Void {
            return self.report(gnu_extension(span, "calculations on `void *`"));
        }
        self.complete(pointee, span, "what this points to").map(|layout| layout.size as i64)
    }

    /// `index` as a `long` to be added.
    fn signed_index(&mut self, op: BinaryOp, index: NodeId) -> NodeId {
        let index = self.convert(index, self.unit.types.long);
        if op == BinaryOp::Add { index } else { self.negate(index, self.node(index).span) }
    }

    /// `base + index` or `base - index`.
    pub(super) fn offset(
        &mut self,
        base: NodeId,
        op: BinaryOp,
        index: NodeId,
        span: Span,
    ) -> Checked<NodeId> {
        let stride = self.stride(base, span)?;
        let index = self.signed_index(op, index);
        Some(match self.node(index).kind {
            NodeKind::Integer(count) => self.displace(base, count.wrapping_mul(stride), span),
            _ => self.add(NodeKind::Offset { base, index }, self.node(base).ty, span),
        })
    }

    fn displace(&mut self, pointer: NodeId, bytes: i64, span: Span) -> NodeId {
        let kind = match self.node(pointer).kind {
            _ if bytes == 0 => return pointer,
            NodeKind::Integer(address) => NodeKind::Integer(address.wrapping_add(bytes)),
            NodeKind::Address(global, offset) => {
                NodeKind::Address(global, offset.wrapping_add(bytes))
            }
            NodeKind::Displace(base, offset) => {
                NodeKind::Displace(base, offset.wrapping_add(bytes))
            }
            _ => NodeKind::Displace(pointer, bytes),
        };
        self.add(kind, self.node(pointer).ty, span)
    }

    /// `member` has the span of the whole expression.
    pub(super) fn member(
        &mut self,
        base: ExpressionId,
        member: Identifier,
        through_pointer: bool,
    ) -> Checked<NodeId> {
        let span = member.span;
        let mut whole = self.expression(base)?;
        let written = self.node(whole).ty;
        let is_indirect = matches!(self.class(whole), Class::Pointer(_) | Class::Array(..));
        if is_indirect {
            whole = self.value_of(whole).and_then(|pointer| self.dereference(pointer, span))?;
        }
        let Node { ty: whole_type, is_lvalue, .. } = *self.node(whole);
        let is_struct = matches!(self.class(whole), Class::Struct(_));
        if !is_struct || is_indirect != through_pointer {
            let (wanted, other) = if through_pointer {
                ("`->` needs a pointer to a struct", ".")
            } else {
                ("`.` needs a struct", "->")
            };
            let mut error = Diagnostic::error(
                "type-mismatch",
                span,
                format!("{wanted}, not {}", self.describe(written)),
            );
            error.help = is_struct.then(|| format!("use `{other}`"));
            return self.report(error);
        }
        self.complete(whole_type, span, "this struct")?;
        let (mut ty, mut offset) = (whole_type, 0);
        for index in self.member_path(whole_type, member)? {
            let (member_type, member_offset) = self.part_of(ty, index)?;
            ty = self.unit.types.with_const(member_type, self.unit.types.is_const(ty));
            offset += member_offset;
        }
        let address = self.address_as(whole, ty);
        let address = self.displace(address, offset as i64, span);
        Some(self.unit.tree.nodes.push(Node {
            kind: NodeKind::Dereference(address),
            ty,
            span,
            is_lvalue,
        }))
    }

    /// An object that may be changed (6.3.2.1).
    fn modifiable(&mut self, expression: ExpressionId) -> Checked<NodeId> {
        let object = self.expression(expression)?;
        let Node { ty, is_lvalue, .. } = *self.node(object);
        let span = self.ast.expressions[expression].span;
        let subject = match self.ast.expressions[expression].kind {
            ExpressionKind::Name(name) => Some(name),
            _ => None,
        };
        let (code, problem) = match self.class(object) {
            _ if !is_lvalue => ("not-an-lvalue", "is a value, not an object"),
            Class::Array(..) => ("not-an-lvalue", "is an array"),
            _ if self.unit.types.is_const(ty) => ("read-only", "is `const`"),
            Class::Struct(id) if self.unit.structs[id].has_const_member => {
                ("read-only", "has a `const` member")
            }
            _ => return self.complete(ty, span, "this object").map(|_| object),
        };
        let subject = subject.map_or("this".to_owned(), |name| self.quote(name));
        self.fail(code, span, format!("{subject} cannot be changed: it {problem}"))
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ExpressionId,
        value: ExpressionId,
        span: Span,
    ) -> Checked<NodeId> {
        let (target, value) = (self.modifiable(target), self.value(value));
        let (target, value) = (target?, value?);
        if let Some(op) = op {
            return self.update(op, target, value, false, span);
        }
        let ty = self.node(target).ty;
        let value = self.assignable(value, ty, Purpose::Assignment)?;
        Some(self.add(NodeKind::Assign { target, value }, ty, span))
    }

    /// `++` and `--`.
    pub(super) fn step(
        &mut self,
        op: BinaryOp,
        is_postfix: bool,
        operand: ExpressionId,
        span: Span,
    ) -> Checked<NodeId> {
        let target = self.modifiable(operand)?;
        self.require_scalar(target)?;
        let one = self.add(NodeKind::Integer(1), TypeId::INT, span);
        self.update(op, target, one, is_postfix, span)
    }

    fn update(
        &mut self,
        op: BinaryOp,
        target: NodeId,
        operand: NodeId,
        gives_old: bool,
        span: Span,
    ) -> Checked<NodeId> {
        let is_additive = matches!(op, BinaryOp::Add | BinaryOp::Subtract);
        let operand =
            if is_additive && self.class(target).is_pointer() && self.class(operand).is_integer() {
                self.stride(target, span)?;
                self.signed_index(op, operand)
            } else {
                let Some(ty) = self.operation_type(op, target, operand) else {
                    let symbol = format!("{}=", BinaryOperator::Arithmetic(op).symbol());
                    return self.invalid_operands(&symbol, target, operand, span);
                };
                self.convert(operand, ty)
            };
        Some(self.add(
            NodeKind::Update { op, target, operand, gives_old },
            self.node(target).ty,
            span,
        ))
    }
}
