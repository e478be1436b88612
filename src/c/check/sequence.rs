//! Temporaries and sequences, for constructs that are checked as if they were spelt out in C.

use super::*;
use crate::c::typed::Local;

/// A value that is evaluated once and used any number of times.
#[derive(Clone, Copy)]
pub struct Shared {
    /// What must be evaluated before any use. A constant needs nothing.
    pub preparation: Option<NodeId>,
    value: Node,
}

impl Checker<'_> {
    pub(super) fn temporary(&mut self, ty: TypeId) -> LocalId {
        self.env.tree.locals.push(Local { name: None, ty, align: None })
    }

    pub(super) fn local_value(&mut self, local: LocalId, span: Span) -> NodeId {
        self.add(NodeKind::Local(local), self.env.tree.locals[local].ty, span)
    }

    /// `target = value`, where the two have one type.
    pub(super) fn store(&mut self, target: NodeId, value: NodeId, span: Span) -> NodeId {
        self.add(NodeKind::Assign { target, value }, self.node(value).ty, span)
    }

    pub(super) fn share(&mut self, value: NodeId) -> Shared {
        let node = *self.node(value);
        if matches!(node.kind, NodeKind::Integer(_) | NodeKind::Float(_) | NodeKind::Address(..)) {
            return Shared { preparation: None, value: node };
        }
        let local = self.temporary(node.ty);
        let target = self.local_value(local, node.span);
        let preparation = Some(self.store(target, value, node.span));
        Shared { preparation, value: *self.node(target) }
    }

    /// A new node for one use, which a conversion is free to change.
    pub(super) fn use_of(&mut self, shared: Shared) -> NodeId {
        self.env.tree.nodes.push(shared.value)
    }

    /// `result`, once the shared values that it uses are prepared.
    pub(super) fn prepared(&mut self, shared: &[Shared], result: NodeId) -> NodeId {
        let preparations: Vec<_> = shared.iter().filter_map(|it| it.preparation).collect();
        self.after(&preparations, result)
    }

    /// `(first, second, ..., result)`.
    pub(super) fn after(&mut self, steps: &[NodeId], result: NodeId) -> NodeId {
        let Some((&first, rest)) = steps.split_first() else { return result };
        let span = self.node(result).span;
        rest.iter().chain([&result]).fold(first, |earlier, &step| {
            self.add(NodeKind::Comma(earlier, step), self.node(step).ty, span)
        })
    }

    /// Checks an expression that names types, and has their arrays' lengths set before it.
    pub(super) fn with_lengths(
        &mut self,
        check: impl FnOnce(&mut Self) -> Checked<NodeId>,
    ) -> Checked<NodeId> {
        let earlier = self.lengths.len();
        let result = check(self);
        let lengths = self.lengths.split_off(earlier);
        Some(self.after(&lengths, result?))
    }

    /// Checks a type that is only compared or measured, so that its lengths are not evaluated.
    pub(super) fn unevaluated_type(&mut self, name: ast::TypeName) -> Checked<TypeId> {
        let earlier = self.lengths.len();
        let ty = self.type_name(name);
        self.lengths.truncate(earlier);
        ty
    }

    /// Whether evaluating a node only reads and calculates, in a straight line.
    pub(super) fn is_plain_calculation(&self, id: NodeId) -> bool {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            let Node { kind, access, .. } = *self.node(id);
            match kind {
                _ if access.is_volatile || access.ordering.is_some() => return false,
                NodeKind::Integer(_)
                | NodeKind::Float(_)
                | NodeKind::Address(..)
                | NodeKind::Local(_) => {}
                NodeKind::Dereference(only)
                | NodeKind::BitField(only, _)
                | NodeKind::AddressOf(only)
                | NodeKind::Displace(only, _)
                | NodeKind::Convert(only)
                | NodeKind::Negate(only) => pending.push(only),
                NodeKind::Binary(_, left, right)
                | NodeKind::Offset { base: left, index: right, .. } => {
                    pending.extend([left, right])
                }
                _ => return false,
            }
        }
        true
    }
}
