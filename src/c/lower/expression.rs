//! Expressions: for their value, for their effects alone, or to choose a branch.

use super::*;
use crate::c::typed::{ArgumentsId, Node, NodeKind};
use crate::ir::{BinaryOp, Layout, Op, Place, Predicate, Scalar, Signedness};
use crate::support::with_stack;

/// What a `void` expression gives. Nothing reads it.
const NOTHING: Operand = Operand::Integer(Scalar::I32, 0);

impl Lowerer<'_> {
    #[inline(always)]
    pub(super) fn emit(&mut self, span: Span, scalar: Scalar, op: Op) -> Operand {
        let matters_to_flow =
            matches!(op, Op::Load(Place::Local(_)) | Op::AddressOf(_) | Op::Call(..));
        if self.goal != Goal::Code && !matters_to_flow {
            return NOTHING;
        }
        self.builder.value(self.origin(span), scalar, op)
    }

    pub(super) fn layout(&self, ty: TypeId) -> Layout {
        self.types.layout(ty).expect("the checker requires a complete type")
    }

    #[inline]
    pub(super) fn value(&mut self, id: NodeId) -> Operand {
        let node = &self.tree.nodes[id];
        match node.kind {
            NodeKind::Integer(bits) => Operand::Integer(self.types.scalar(node.ty), bits),
            NodeKind::Float(value) => Operand::Float(self.types.scalar(node.ty), value),
            NodeKind::Local(local) => self.read(Place::Local(local), node.ty, node.span),
            _ => with_stack(|| self.chain(id)),
        }
    }

    /// The operand that is evaluated first and whose value the node only transforms.
    #[inline]
    fn first_operand(&self, node: &Node) -> Option<NodeId> {
        match node.kind {
            NodeKind::Convert(_) if self.types.class(node.ty) == Class::Void => None,
            NodeKind::Binary(_, first, _)
            | NodeKind::Compare(_, _, first, _)
            | NodeKind::Offset { base: first, .. }
            | NodeKind::Displace(first, _)
            | NodeKind::Convert(first) => Some(first),
            _ => None,
        }
    }

    /// It loops over the first operands, so `a + b + ...` can be any length.
    fn chain(&mut self, mut id: NodeId) -> Operand {
        let nodes = &self.tree.nodes;
        let waiting = self.spine.len();
        while let Some(first) = self.first_operand(&nodes[id]) {
            self.spine.push(id);
            id = first;
        }
        let mut value = self.start_of_chain(id);
        while self.spine.len() > waiting
            && let Some(id) = self.spine.pop()
        {
            value = self.apply(&nodes[id], value);
        }
        value
    }

    #[inline]
    fn apply(&mut self, node: &Node, first: Operand) -> Operand {
        let Node { kind, ty, span, .. } = *node;
        match kind {
            NodeKind::Binary(op, _, right) => {
                let right = self.value(right);
                self.binary(op, first, right, ty, span)
            }
            NodeKind::Compare(predicate, signedness, _, right) => {
                let op = Op::Compare(predicate, signedness, first, self.value(right));
                self.comparison_as_int(op, span)
            }
            NodeKind::Offset { base, index } => {
                let index = self.value(index);
                self.offset(first, index, self.tree.nodes[base].ty, span)
            }
            NodeKind::Displace(_, bytes) => self.displace(first, bytes, span),
            NodeKind::Convert(operand) => {
                self.convert(first, self.tree.nodes[operand].ty, ty, span)
            }
            _ => unreachable!("{kind:?} has no first operand"),
        }
    }

    fn start_of_chain(&mut self, id: NodeId) -> Operand {
        let Node { kind, ty, span, .. } = self.tree.nodes[id];
        match kind {
            NodeKind::Integer(_) | NodeKind::Float(_) | NodeKind::Local(_) => self.value(id),
            NodeKind::Address(global, bytes) => self.displace(Operand::Global(global), bytes, span),
            NodeKind::Dereference(_) | NodeKind::CompoundLiteral(..) => {
                let place = self.place(id);
                self.read(place, ty, span)
            }
            NodeKind::AddressOf(object)
                if self.types.class(self.tree.nodes[object].ty).is_scalar() =>
            {
                let place = self.place(object);
                self.address(place, span)
            }
            NodeKind::AddressOf(aggregate) => self.value(aggregate),
            NodeKind::Negate(operand) => match self.value(operand) {
                value if self.types.scalar(ty).is_float() => {
                    self.emit(span, self.types.scalar(ty), Op::Negate(value))
                }
                value => self.binary(BinaryOp::Subtract, self.zero(ty), value, ty, span),
            },
            NodeKind::Not(operand) => {
                let op = self.compare_with_zero(Predicate::Equal, operand);
                self.comparison_as_int(op, span)
            }
            NodeKind::And(..) | NodeKind::Or(..) => {
                self.select(id, ty, span, |_, holds| Operand::int(holds.into()))
            }
            NodeKind::Conditional(condition, then, otherwise)
                if self.types.class(ty) != Class::Void =>
            {
                self.select(condition, ty, span, |this, holds| {
                    this.value(if holds { then } else { otherwise })
                })
            }
            NodeKind::Comma(left, right) => {
                self.discard(left);
                self.value(right)
            }
            NodeKind::Assign { target, value } => {
                let value = self.value(value);
                let place = self.place(target);
                self.write(place, value, ty, span)
            }
            NodeKind::Update { op, target, operand, gives_old } => {
                self.update(op, target, operand, gives_old, span)
            }
            NodeKind::Call(function, arguments) if self.types.class(ty) != Class::Void => {
                let call = self.call(function, arguments, self.tree.nodes[id].ty);
                self.emit(span, self.types.scalar(ty), call)
            }
            NodeKind::Convert(_) | NodeKind::Conditional(..) | NodeKind::Call(..) => {
                self.discard(id);
                NOTHING
            }
            _ => unreachable!("{kind:?} has a first operand"),
        }
    }

    /// Evaluates an expression for its effects.
    pub(super) fn discard(&mut self, mut id: NodeId) {
        let waiting = self.spine.len();
        while let NodeKind::Comma(left, right) = self.tree.nodes[id].kind {
            self.spine.push(right);
            id = left;
        }
        self.spine.push(id);
        while self.spine.len() > waiting
            && let Some(id) = self.spine.pop()
        {
            with_stack(|| self.effects(id));
        }
    }

    fn effects(&mut self, id: NodeId) {
        let Node { kind, span, .. } = self.tree.nodes[id];
        let (condition, then, otherwise) = match kind {
            NodeKind::Local(_) | NodeKind::Address(..) => return,
            NodeKind::Comma(..) => return self.discard(id),
            NodeKind::Convert(operand) | NodeKind::Dereference(operand) => {
                return self.discard(operand);
            }
            NodeKind::Call(function, arguments) => {
                let call = self.call(function, arguments, self.tree.nodes[id].ty);
                return self.builder.effect(self.origin(span), call);
            }
            NodeKind::And(left, right) => (left, Some(right), None),
            NodeKind::Or(left, right) => (left, None, Some(right)),
            NodeKind::Conditional(condition, then, otherwise) => {
                (condition, Some(then), Some(otherwise))
            }
            _ => {
                self.value(id);
                return;
            }
        };
        let end = self.builder.new_block();
        let arms = [then, otherwise].map(|arm| arm.map(|arm| (arm, self.builder.new_block())));
        let [then, otherwise] = arms.map(|arm| arm.map_or(end, |(_, block)| block));
        self.branch(condition, then, otherwise);
        for (arm, block) in arms.into_iter().flatten() {
            self.start(block);
            self.discard(arm);
            self.join(end);
        }
        self.start(end);
    }

    /// Ends the block with jumps to `then` if the value is not zero, and to `otherwise` if it is.
    pub(super) fn branch(&mut self, mut id: NodeId, mut then: BlockId, mut otherwise: BlockId) {
        let mut right_operands = Vec::new();
        loop {
            match self.tree.nodes[id].kind {
                NodeKind::Not(operand) => (id, then, otherwise) = (operand, otherwise, then),
                kind @ (NodeKind::And(left, right) | NodeKind::Or(left, right)) => {
                    let block = self.builder.new_block();
                    right_operands.push((block, right, then, otherwise));
                    *(if matches!(kind, NodeKind::And(..)) { &mut then } else { &mut otherwise }) =
                        block;
                    id = left;
                }
                _ => break,
            }
        }
        self.branch_on_value(id, then, otherwise);
        for (block, right, then, otherwise) in right_operands.into_iter().rev() {
            self.start(block);
            with_stack(|| self.branch(right, then, otherwise));
        }
    }

    fn branch_on_value(&mut self, id: NodeId, then: BlockId, otherwise: BlockId) {
        let Node { kind, span, .. } = self.tree.nodes[id];
        let known = |holds| Terminator::Goto(if holds { then } else { otherwise });
        let comparison = match kind {
            NodeKind::Integer(bits) => return self.terminate(span, known(bits != 0)),
            NodeKind::Float(value) => return self.terminate(span, known(value != 0.0)),
            NodeKind::Compare(predicate, signedness, left, right) => {
                Op::Compare(predicate, signedness, self.value(left), self.value(right))
            }
            _ => self.compare_with_zero(Predicate::NotEqual, id),
        };
        let condition = self.emit(span, Scalar::Bool, comparison);
        self.terminate(span, Terminator::Branch { condition, then, otherwise });
    }

    /// One of two values, as `condition` decides. They meet in a slot of their own.
    fn select(
        &mut self,
        condition: NodeId,
        ty: TypeId,
        span: Span,
        arm: impl Fn(&mut Self, bool) -> Operand,
    ) -> Operand {
        let held = if self.types.class(ty).is_scalar() { ty } else { self.types.void_pointer };
        let slot = Place::Local(self.builder.new_local(held, None));
        let [then, otherwise, end] = [(); 3].map(|()| self.builder.new_block());
        self.branch(condition, then, otherwise);
        for (block, holds) in [(then, true), (otherwise, false)] {
            self.start(block);
            let value = arm(self, holds);
            self.builder.store(self.origin(span), slot, value);
            self.join(end);
        }
        self.start(end);
        self.read(slot, held, span)
    }

    fn compare_with_zero(&mut self, predicate: Predicate, id: NodeId) -> Op {
        Op::Compare(
            predicate,
            Signedness::Signed,
            self.value(id),
            self.zero(self.tree.nodes[id].ty),
        )
    }

    fn comparison_as_int(&mut self, comparison: Op, span: Span) -> Operand {
        let truth = self.emit(span, Scalar::Bool, comparison);
        self.emit(span, Scalar::I32, Op::Convert(Signedness::Unsigned, truth))
    }

    #[inline]
    fn binary(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        ty: TypeId,
        span: Span,
    ) -> Operand {
        let op = Op::Binary(op, self.types.class(ty).signedness(), left, right);
        self.emit(span, self.types.scalar(ty), op)
    }

    fn convert(&mut self, mut value: Operand, from: TypeId, to: TypeId, span: Span) -> Operand {
        let (mut source, result) = (self.types.scalar(from), self.types.scalar(to));
        let signedness = self.types.class(if source.is_float() { to } else { from }).signedness();
        // A pointer converts to and from a narrow integer by way of a wide one.
        let is_narrow = |scalar: Scalar| scalar.size() < Scalar::Pointer.size();
        if (source == Scalar::Pointer && is_narrow(result))
            || (result == Scalar::Pointer && is_narrow(source))
        {
            (value, source) =
                (self.emit(span, Scalar::I64, Op::Convert(signedness, value)), Scalar::I64);
        }
        if source == result {
            value
        } else {
            self.emit(span, result, Op::Convert(signedness, value))
        }
    }

    fn offset(&mut self, base: Operand, index: Operand, pointer: TypeId, span: Span) -> Operand {
        let Class::Pointer(element) = self.types.class(pointer) else {
            unreachable!("only pointers are offset")
        };
        self.emit(
            span,
            Scalar::Pointer,
            Op::Offset { base, index, stride: self.layout(element).size },
        )
    }

    pub(super) fn displace(&mut self, base: Operand, bytes: i64, span: Span) -> Operand {
        let index = Operand::Integer(Scalar::I64, bytes);
        if bytes == 0 {
            base
        } else {
            self.emit(span, Scalar::Pointer, Op::Offset { base, index, stride: 1 })
        }
    }

    fn call(&mut self, function: FunctionId, arguments: ArgumentsId, result: TypeId) -> Op {
        let tree = self.tree;
        let argument = |&it: &NodeId| ir::Argument { ty: tree.nodes[it].ty, value: self.value(it) };
        Op::Call(Box::new(ir::Call {
            callee: Operand::Function(function),
            arguments: tree.argument_lists[arguments].iter().map(argument).collect(),
            // The checker fills this in once every declaration is known.
            named: None,
            result,
            result_address: None,
        }))
    }

    fn update(
        &mut self,
        op: BinaryOp,
        target: NodeId,
        operand: NodeId,
        gives_old: bool,
        span: Span,
    ) -> Operand {
        let (Node { ty, span: target_span, .. }, working) =
            (self.tree.nodes[target], self.tree.nodes[operand].ty);
        // As in gcc and clang, `x += f()` reads `x` after the call.
        let operand = self.value(operand);
        let place = self.place(target);
        let old = self.read(place, ty, target_span);
        let new = if self.types.class(ty).is_pointer() {
            self.offset(old, operand, ty, span)
        } else {
            let widened = self.convert(old, ty, working, target_span);
            let result = self.binary(op, widened, operand, working, span);
            self.convert(result, working, ty, span)
        };
        self.write(place, new, ty, span);
        if gives_old { old } else { new }
    }

    fn place(&mut self, object: NodeId) -> Place {
        match self.tree.nodes[object] {
            Node { kind: NodeKind::Local(local), .. } => Place::Local(local),
            Node { kind: NodeKind::Dereference(pointer), .. } => Place::at(self.value(pointer)),
            Node { kind: NodeKind::CompoundLiteral(local, initial), span, .. } => {
                self.initialize(local, initial, span);
                Place::Local(local)
            }
            Node { kind, .. } => unreachable!("{kind:?} is not an object"),
        }
    }

    fn address(&mut self, place: Place, span: Span) -> Operand {
        match place {
            Place::Local(local) => self.emit(span, Scalar::Pointer, Op::AddressOf(local)),
            Place::Memory(address, _) => address,
        }
    }

    #[inline]
    fn read(&mut self, place: Place, ty: TypeId, span: Span) -> Operand {
        if self.types.class(ty).is_scalar() {
            self.emit(span, self.types.scalar(ty), Op::Load(place))
        } else {
            self.address(place, span)
        }
    }

    /// Gives the value that the place now has.
    pub(super) fn write(
        &mut self,
        place: Place,
        value: Operand,
        ty: TypeId,
        span: Span,
    ) -> Operand {
        if self.types.class(ty).is_scalar() {
            self.builder.store(self.origin(span), place, value);
            return value;
        }
        let to = self.address(place, span);
        self.builder.effect(
            self.origin(span),
            Op::Copy { to, from: value, layout: self.layout(ty), is_volatile: false },
        );
        to
    }
}
