//! Subscripts of arrays whose length is known: marks them for `--check`, and warns of a constant
//! one that is outside.

use super::*;
use crate::c::ast::ExpressionKind;
use crate::c::lints::ARRAY_BOUNDS;
use crate::ir::Intrinsic;

/// What becomes of the element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ElementUse {
    /// `&a[n]` may point just past the end.
    Address,
    /// It is subscripted in turn.
    Row,
    Other,
}

impl Checker<'_> {
    /// The type of `array`, which `written` gave, if it says how far the array really goes.
    pub(super) fn bounded_type(&self, array: NodeId, written: ExpressionId) -> Option<TypeId> {
        let ty = self.node(array).ty;
        let is_last = self.last_member == Some(array);
        let kind = &self.ast.expressions[written].kind;
        let is_indirect = matches!(kind, ExpressionKind::Member { through_pointer: true, .. });
        let is_byte = |element| self.env.types.layout(element).is_some_and(|it| it.size == 1);
        match self.env.types.class(ty) {
            // Before C99, these were the ways to write a flexible array member.
            Class::Array(_, Extent::Fixed(0)) => None,
            Class::Array(_, Extent::Fixed(1)) if is_last => None,
            Class::Array(element, Extent::Fixed(2..=8))
                if is_last && is_indirect && is_byte(element) =>
            {
                None
            }
            Class::Array(_, Extent::Fixed(_) | Extent::Variable(Some(_))) => Some(ty),
            _ => None,
        }
    }

    /// `index`, held to the length of an array of type `ty`.
    pub(super) fn bounded_index(
        &mut self,
        index: NodeId,
        ty: TypeId,
        usage: ElementUse,
        span: Span,
    ) -> NodeId {
        let Class::Array(element, extent) = self.env.types.class(ty) else { return index };
        if self.evaluation != Evaluation::AtRunTime || self.function.is_none() {
            return index;
        }
        // A row that is not subscripted decays, so `grid[n]` is an address too.
        let decays = matches!(self.env.types.class(element), Class::Array(..));
        let allows_end = usage == ElementUse::Address || decays && usage == ElementUse::Other;
        if let (Some(constant), Extent::Fixed(length)) = (self.known_integer(index), extent) {
            if (0..i128::from(length) + i128::from(allows_end)).contains(&constant) {
                return index;
            }
            let message = format!("the index {constant} is outside {}", self.describe(ty));
            let help = format!("its indices are from 0 to {}", length - 1);
            if !self.is_switched_off {
                self.lint(ARRAY_BOUNDS.at(span, message).help(help));
            }
        }
        if !self.env.checks_bounds {
            return index;
        }
        let length = match extent {
            Extent::Fixed(length) => self.size_constant(length, span),
            Extent::Variable(Some(crate::ir::Length::Local(_, local))) => {
                self.local_value(local, span)
            }
            _ => return index,
        };
        let long = self.env.types.long;
        let operands = [index, length].map(|it| self.convert(it, long));
        let operands = self.env.tree.argument_lists.push(operands.into());
        self.add(NodeKind::Intrinsic(Intrinsic::Index { allows_end }, operands), long, span)
    }
}
