//! `sizeof`, `_Alignof` and `offsetof`.

use super::*;
use crate::c::ast::{Designator, ExpressionKind, TypeName, TypeOrValue};
use crate::ir::BinaryOp;

impl Checker<'_> {
    pub(super) fn size_constant(&mut self, value: u64, span: Span) -> NodeId {
        self.add(NodeKind::Integer(value.into()), self.env.types.size, span)
    }

    /// The size of a type, as a `size_t` that is constant unless the type is variable.
    pub(super) fn size_of(&mut self, mut ty: TypeId, span: Span, subject: &str) -> Checked<NodeId> {
        if matches!(self.env.types.class(ty), Class::Void | Class::Function(_)) {
            self.tolerate(extension(span, "the sizes of `void` and of functions"), "pointer-arith");
            return Some(self.size_constant(1, span));
        }
        self.sized(ty, span, subject)?;
        let mut lengths = Vec::new();
        while let Class::Array(element, extent) = self.env.types.class(ty)
            && self.env.types.is_variable(ty)
        {
            lengths.push(match extent {
                Extent::Fixed(length) => self.size_constant(length, span),
                Extent::Variable(Some(crate::ir::Length::Local(_, local))) => {
                    self.local_value(local, span)
                }
                // Nothing in a prototype is evaluated, but this is no constant.
                _ if self.is_in_prototype => {
                    let unknown = self.temporary(self.env.types.size);
                    self.local_value(unknown, span)
                }
                _ => return self.fail("incomplete-type", span, "this array's length is unknown"),
            });
            ty = element;
        }
        let element = self.complete(ty, span, subject)?.size;
        let element = self.size_constant(element, span);
        let multiply = |size, length| self.arithmetic(BinaryOp::Multiply, size, length, span);
        lengths.into_iter().try_fold(element, multiply)
    }

    pub(super) fn size_operator(&mut self, operand: TypeOrValue, span: Span) -> Checked<NodeId> {
        let earlier = self.lengths.len();
        let ty = match operand {
            TypeOrValue::Type(name) => self.type_name(name),
            TypeOrValue::Value(expression) => {
                self.check_measured(expression, span);
                self.type_of_value(expression, "sizeof")
            }
        };
        let lengths = self.lengths.split_off(earlier);
        let size = self.size_of(ty?, span, "the operand")?;
        Some(if self.env.types.is_variable(ty?) { self.after(&lengths, size) } else { size })
    }

    /// The type of the operand of `sizeof` or `typeof`, which is evaluated if that has a variable
    /// length.
    pub(super) fn type_of_value(
        &mut self,
        operand: ExpressionId,
        keyword: &str,
    ) -> Checked<TypeId> {
        let node = self.measured(operand, keyword)?;
        let ty = self.node(node).ty;
        if self.env.types.is_variably_modified(ty) && !self.is_plain_calculation(node) {
            self.lengths.push(node);
        }
        Some(ty)
    }

    fn measured(&mut self, operand: ExpressionId, keyword: &str) -> Checked<NodeId> {
        let node = self.evaluated(Evaluation::Never, |this| this.expression(operand))?;
        if let NodeKind::BitField(..) = self.node(node).kind {
            let message = format!("`{keyword}` cannot be applied to a bit-field");
            return self.fail("invalid-operands", self.span_of(operand), message);
        }
        Some(node)
    }

    pub(super) fn align_operator(&mut self, operand: TypeOrValue, span: Span) -> Checked<NodeId> {
        let align = match operand {
            TypeOrValue::Type(name) => {
                self.unevaluated_type(name).and_then(|ty| self.align_of(ty, span))
            }
            TypeOrValue::Value(expression) => self.align_of_value(expression),
        };
        Some(self.size_constant(align?, span))
    }

    fn align_of(&mut self, ty: TypeId, span: Span) -> Checked<u64> {
        match (self.env.types.align(ty), self.env.types.class(ty)) {
            (Some(align), _) => Some(align),
            (None, Class::Void | Class::Function(_)) => Some(1),
            (None, _) => Some(self.complete(ty, span, "the operand")?.align),
        }
    }

    /// A variable or a member may be aligned otherwise than its type.
    fn align_of_value(&mut self, expression: ExpressionId) -> Checked<u64> {
        let ast::Expression { ref kind, span } = self.ast.expressions[expression];
        if let ExpressionKind::Member { base, member, through_pointer } = *kind {
            let whole = |this: &mut Self| this.aggregate_of(base, through_pointer, span);
            let whole = self.evaluated(Evaluation::Never, whole)?;
            return self.member_align(self.node(whole).ty, Identifier { name: member, span });
        }
        let node = self.measured(expression, "_Alignof")?;
        let symbol = match *kind {
            ExpressionKind::Name(name) => self.env.symbols.get(name),
            _ => None,
        };
        let asked = match symbol.map(|symbol| symbol.meaning) {
            Some(Meaning::Local { id, .. }) if !self.is_in_prototype => {
                self.env.tree.locals[id].align
            }
            Some(Meaning::Static(id, _)) => self.env.output.globals[id].placement.align,
            Some(Meaning::Linked(id, _)) => self.env.linked.entities[id].traits.align,
            _ => None,
        };
        Some(self.align_of(self.node(node).ty, span)?.max(asked.unwrap_or(1)))
    }

    /// It is the address of the member in an object at address zero.
    pub(super) fn offset_of(
        &mut self,
        ty: TypeName,
        path: &[Designator],
        span: Span,
    ) -> Checked<NodeId> {
        let ty = self.unevaluated_type(ty)?;
        let mut object = self.object_at(NodeKind::Integer(0), ty, span);
        let mut in_arrays = self.size_constant(0, span);
        for designator in path {
            match (designator, self.class(object)) {
                (&Designator::Member(name), Class::Struct(_)) => {
                    object = self.member_of(object, name)?;
                }
                (&Designator::Index(range), Class::Array(element, _)) => {
                    let index = self.value(range.first)?;
                    self.require(index, Class::is_integer, "an integer")?;
                    let size = self.size_of(element, span, "an element")?;
                    let bytes = self.arithmetic(BinaryOp::Multiply, size, index, span)?;
                    in_arrays = self.arithmetic(BinaryOp::Add, in_arrays, bytes, span)?;
                    let first = self.value_of(object)?;
                    object = self.dereference(first, span)?;
                }
                _ => {
                    let message =
                        format!("{} has no such part", self.describe(self.node(object).ty));
                    return self.fail("type-mismatch", span, message);
                }
            }
        }
        let NodeKind::Dereference(address) = self.node(object).kind else {
            return self.fail("invalid-operands", span, "a bit-field has no offset in bytes");
        };
        let in_structs = self.convert(address, self.env.types.size);
        let offset = self.arithmetic(BinaryOp::Add, in_structs, in_arrays, span)?;
        Some(self.convert(offset, self.env.types.size))
    }
}
