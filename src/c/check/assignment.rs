//! Assignments, and the conversions that work as if by assignment (C17 6.5.16).

use super::*;
use crate::c::ast::{BinaryOperator, ExpressionKind};
use crate::c::typed::Update;
use crate::diagnostic::Severity;
use crate::ir::{BinaryOp, Width};

/// Why a value is converted as if by assignment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Assignment,
    Initializer,
    Argument,
    Return,
}

/// A conversion that C forbids and gcc makes, with a warning or with an error that can be waived.
struct Misfit {
    severity: Severity,
    switch: &'static str,
    reason: String,
}

impl Checker<'_> {
    /// Converts `value` as if assigning it to an object of type `ty`.
    pub(super) fn assignable(
        &mut self,
        value: NodeId,
        ty: TypeId,
        purpose: Purpose,
    ) -> Checked<NodeId> {
        let misfit = match (self.env.types.class(ty), self.class(value)) {
            (to, from) if to.is_arithmetic() && from.is_arithmetic() => None,
            (Class::Struct(to), Class::Struct(from)) if to == from => None,
            (Class::BOOL, Class::Pointer(_)) => None,
            (Class::Pointer(_), _) if self.is_null_pointer_constant(value) => None,
            (Class::Pointer(to), Class::Pointer(from)) => self.pointer_misfit(to, from),
            (Class::Pointer(_), Class::Integer(..)) | (Class::Integer(..), Class::Pointer(_)) => {
                let reason = "this needs a cast".to_owned();
                Some(Misfit { severity: Severity::Error, switch: "int-conversion", reason })
            }
            _ => {
                let Some(member) = self.transparent_member(value, ty, purpose) else {
                    return self.report(self.mismatch(value, ty, purpose, Severity::Error));
                };
                let value = self.convert(value, member);
                return Some(self.union_holding(value, ty));
            }
        };
        if let Some(Misfit { severity, switch, reason }) = misfit {
            self.tolerate(self.mismatch(value, ty, purpose, severity).label(reason), switch);
        }
        Some(self.convert(value, self.env.types.unqualified(ty)))
    }

    /// The arguments are what the two pointers point to.
    fn pointer_misfit(&self, to: TypeId, from: TypeId) -> Option<Misfit> {
        let types = &self.env.types;
        let classes = [types.class(to), types.class(from)];
        let is_atomic = |ty| types.qualifiers(ty).has(Qualifiers::ATOMIC);
        let is_alike = types.are_alike(to, from) && is_atomic(to) == is_atomic(from);
        let rank = |width| if width == Width::PlainChar { Width::Char } else { width };
        let differ_in_sign = matches!(classes, [Class::Integer(a, m), Class::Integer(b, n)]
            if rank(a) == rank(b) && (a, m) != (b, n));
        let misfit = |severity, switch, reason: &str| {
            Some(Misfit { severity, switch, reason: reason.to_owned() })
        };
        let lost = types.qualifiers(from).without(types.qualifiers(to).with(Qualifiers::ATOMIC));
        if !is_alike && !differ_in_sign && !classes.contains(&Class::Void) {
            misfit(Severity::Error, "incompatible-pointer-types", "they point to different types")
        } else if lost != Qualifiers::NONE {
            let reason = format!("this would discard `{}`", lost.to_string().trim_end());
            misfit(Severity::Warning, "discarded-qualifiers", &reason)
        } else if differ_in_sign {
            misfit(Severity::Warning, "pointer-sign", "what they point to differs in sign")
        } else {
            None
        }
    }

    /// The member of a transparent union that an argument is meant for.
    fn transparent_member(&self, value: NodeId, union: TypeId, purpose: Purpose) -> Option<TypeId> {
        let types = &self.env.types;
        if purpose != Purpose::Argument || !types.is_transparent(union) {
            return None;
        }
        let fits = |&member: &TypeId| match (types.class(member), self.class(value)) {
            (Class::Pointer(_), _) if self.is_null_pointer_constant(value) => true,
            (Class::Pointer(to), Class::Pointer(from)) => {
                self.pointer_misfit(to, from).is_none_or(|it| it.severity == Severity::Warning)
            }
            _ => types.are_alike(member, self.node(value).ty),
        };
        types.members(union).iter().map(|member| types.unqualified(member.ty)).find(fits)
    }

    #[cold]
    fn mismatch(
        &self,
        value: NodeId,
        ty: TypeId,
        purpose: Purpose,
        severity: Severity,
    ) -> Diagnostic {
        let from = self.describe(self.node(value).ty);
        let to = self.describe(ty);
        let verdict = if severity == Severity::Error { "cannot" } else { "should not" };
        let message = match purpose {
            Purpose::Assignment => format!("{verdict} assign {from} to {to}"),
            Purpose::Initializer => format!("{verdict} initialise {to} with {from}"),
            Purpose::Argument => format!("{verdict} pass {from} for a parameter of type {to}"),
            Purpose::Return => format!("{verdict} return {from} from a function that returns {to}"),
        };
        Diagnostic {
            severity,
            ..Diagnostic::error("type-mismatch", self.node(value).span, message)
        }
    }

    /// An object that may be changed (6.3.2.1).
    pub(super) fn modifiable(&mut self, expression: ExpressionId) -> Checked<NodeId> {
        let object = self.expression(expression)?;
        let Node { ty, is_lvalue, .. } = *self.node(object);
        let span = self.span_of(expression);
        let (code, problem) = match self.class(object) {
            Class::Function(_) => ("not-an-lvalue", "is a function"),
            _ if !is_lvalue => ("not-an-lvalue", "is a value, not an object"),
            Class::Array(..) => ("not-an-lvalue", "is an array"),
            Class::Vector(_) => return self.refuse(span, "values of vector types are"),
            _ if self.env.types.is_const(ty) => ("read-only", "is `const`"),
            Class::Struct(id) if self.facts_of(id).has_const_member => {
                ("read-only", "has a `const` member")
            }
            _ => return self.complete(ty, span, "this object").map(|_| object),
        };
        let subject = match self.ast.expressions[expression].kind {
            ExpressionKind::Name(name) => self.quote(name),
            _ => "this".to_owned(),
        };
        self.fail(code, span, format!("{subject} cannot be changed: it {problem}"))
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ExpressionId,
        value: ExpressionId,
        span: Span,
    ) -> Checked<NodeId> {
        let target = self.modifiable(target);
        let (target, value) = target.zip(self.value(value))?;
        if let Some(op) = op {
            return self.update(op, target, value, false, span);
        }
        let value = self.assignable(value, self.node(target).ty, Purpose::Assignment)?;
        let assigned = self.store(target, value, span);
        Some(self.widen_bit_field(assigned, target))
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
        let one = self.int(1, span);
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
        let ty = self.env.types.unqualified(self.node(target).ty);
        let mut update = Update { op, target, operand, working: ty, stride: 0, gives_old };
        let is_additive = matches!(op, BinaryOp::Add | BinaryOp::Subtract);
        if is_additive && self.class(target).is_pointer() && self.class(operand).is_integer() {
            let steps = self.steps(target, op, operand, span)?;
            update.operand = steps.index;
            update.stride = steps.stride;
        } else {
            let current = match self.node(target).kind {
                NodeKind::BitField(_, bits) => self.env.types.of_bit_field(ty, bits.width),
                _ => ty,
            };
            let Some(working) = self.operation_type(op, current, self.node(operand).ty) else {
                let symbol = format!("{}=", BinaryOperator::Arithmetic(op).symbol());
                return self.invalid_operands(&symbol, target, operand, span);
            };
            update.operand = self.operand_for(operand, working);
            update.working = working;
        }
        let updated = self.add(NodeKind::Update(update), ty, span);
        Some(self.widen_bit_field(updated, target))
    }
}
