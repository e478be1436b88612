//! Expressions that find an object: `&`, `*`, `[]`, members, and the parts of a complex number.

use super::bounds::ElementUse;
use super::*;
use crate::c::ast::ExpressionKind;
use crate::ir::BinaryOp;
use crate::support::with_stack;

impl Checker<'_> {
    pub(super) fn global_object(&mut self, global: GlobalId, ty: TypeId, span: Span) -> NodeId {
        let kind = match self.env.output.globals[global].is_thread_local {
            true => NodeKind::ThreadAddress(global),
            false => NodeKind::Address(ir::Symbol::Global(global), 0),
        };
        self.object_at(kind, ty, span)
    }

    /// The object or function at the address that `pointer` stands for.
    pub(super) fn object_at(&mut self, pointer: NodeKind, ty: TypeId, span: Span) -> NodeId {
        let address = self.add(pointer, self.env.types.void_pointer, span);
        self.add_object(NodeKind::Dereference(address), ty, span)
    }

    /// The address of an object, as a pointer to `pointee`.
    pub(super) fn address_as(&mut self, object: NodeId, pointee: TypeId) -> NodeId {
        let ty = self.env.types.pointer_to(pointee);
        let Node { kind, span, access, .. } = *self.node(object);
        let pointer = match kind {
            NodeKind::Dereference(pointer) => pointer,
            _ => self.add(NodeKind::AddressOf(object), ty, span),
        };
        let node = &mut self.env.tree.nodes[pointer];
        node.ty = ty;
        node.access.is_unaligned |= access.is_unaligned;
        pointer
    }

    pub(super) fn address_of(&mut self, operand: ExpressionId, span: Span) -> Checked<NodeId> {
        let object = self.object_for(operand, ElementUse::Address)?;
        self.require_address(object, operand, span)?;
        Some(self.address_as(object, self.node(object).ty))
    }

    /// Checks that `object`, which `written` gave, has an address.
    fn require_address(
        &mut self,
        object: NodeId,
        written: ExpressionId,
        span: Span,
    ) -> Checked<()> {
        let mut whole = &self.ast.expressions[written].kind;
        while let ExpressionKind::Member { base, through_pointer: false, .. } = *whole {
            whole = &self.ast.expressions[base].kind;
        }
        let subject = if !self.node(object).is_lvalue {
            "a value that is not an object".to_owned()
        } else if let NodeKind::BitField(..) = self.node(object).kind {
            "a bit-field".to_owned()
        } else if let ExpressionKind::Name(name) = *whole
            && let Some(Symbol { meaning: Meaning::Local { is_register: true, .. }, .. }) =
                self.env.symbols.get(name)
        {
            format!("the `register` variable {}", self.quote(name))
        } else {
            return Some(());
        };
        self.fail("not-an-lvalue", span, format!("cannot take the address of {subject}"))
    }

    pub(super) fn dereference(&mut self, pointer: NodeId, span: Span) -> Checked<NodeId> {
        let Class::Pointer(pointee) = self.class(pointer) else {
            return self.require(pointer, Class::is_pointer, "a pointer");
        };
        let is_unaligned = self.node(pointer).access.is_unaligned;
        let object = self.add_object(NodeKind::Dereference(pointer), pointee, span);
        self.env.tree.nodes[object].access.is_unaligned |= is_unaligned;
        Some(object)
    }

    /// Checks an expression which, if it is an element, is put to this use.
    fn object_for(&mut self, id: ExpressionId, usage: ElementUse) -> Checked<NodeId> {
        match self.ast.expressions[id] {
            ast::Expression { kind: ExpressionKind::Index(base, index), span } => {
                with_stack(|| self.subscript(base, index, usage, span))
            }
            _ => self.expression(id),
        }
    }

    pub(super) fn subscript(
        &mut self,
        written: ExpressionId,
        index: ExpressionId,
        usage: ElementUse,
        span: Span,
    ) -> Checked<NodeId> {
        let base = self.object_for(written, ElementUse::Row);
        let array = base.and_then(|base| self.bounded_type(base, written));
        let base = base.and_then(|base| self.value_of(base));
        let (mut base, mut index) = base.zip(self.value(index))?;
        if self.class(index).is_pointer() && !self.class(base).is_pointer() {
            std::mem::swap(&mut base, &mut index);
        }
        self.require(base, Class::is_pointer, "an array or a pointer")?;
        self.require(index, Class::is_integer, "an integer")?;
        if matches!(self.class(base), Class::Pointer(it) if self.env.types.class(it).is_function())
        {
            return self.fail("type-mismatch", span, "a function has no elements");
        }
        let index = array.map_or(index, |ty| self.bounded_index(index, ty, usage, span));
        let address = self.offset(base, BinaryOp::Add, index, span)?;
        self.dereference(address, span)
    }

    /// `member` has the span of the whole expression.
    pub(super) fn member(
        &mut self,
        base: ExpressionId,
        member: Identifier,
        through_pointer: bool,
    ) -> Checked<NodeId> {
        let whole = self.aggregate_of(base, through_pointer, member.span)?;
        self.member_of(whole, member)
    }

    /// The struct or union to the left of `.` or `->`.
    pub(super) fn aggregate_of(
        &mut self,
        base: ExpressionId,
        through_pointer: bool,
        span: Span,
    ) -> Checked<NodeId> {
        let mut whole = self.expression(base)?;
        let written = self.node(whole).ty;
        let is_indirect = matches!(self.class(whole), Class::Pointer(_) | Class::Array(..));
        if is_indirect {
            let pointer = self.value_of(whole)?;
            whole = self.dereference(pointer, span)?;
        }
        let is_struct = matches!(self.class(whole), Class::Struct(_));
        if is_struct && is_indirect == through_pointer {
            return Some(whole);
        }
        let (wanted, other) = match through_pointer {
            true => ("`->` needs a pointer to a struct", "."),
            false => ("`.` needs a struct", "->"),
        };
        let message = format!("{wanted}, not {}", self.describe(written));
        let mut error = Diagnostic::error("type-mismatch", span, message);
        error.help = is_struct.then(|| format!("use `{other}`"));
        self.report(error)
    }

    pub(super) fn member_of(&mut self, whole: NodeId, member: Identifier) -> Checked<NodeId> {
        let span = member.span;
        let whole_type = self.node(whole).ty;
        let whole_align = self.complete(whole_type, span, "this struct")?.align;
        let mut ty = whole_type;
        let mut offset = 0;
        let mut bits = None;
        let mut is_last = true;
        for position in self.member_path(whole_type, member)? {
            let part = self.part_of(ty, position)?;
            is_last &= self.env.types.is_union(ty) || self.part_of(ty, position + 1).is_none();
            let inherited = self.env.types.qualifiers(ty).without(Qualifiers::ATOMIC);
            ty = self.env.types.qualified(part.ty, inherited);
            offset += part.offset;
            bits = part.bits;
        }
        let object = self.part_at(whole, offset, ty, span);
        self.last_member = is_last.then_some(object);
        let align = self.env.types.align(ty).unwrap_or(1);
        let node = &mut self.env.tree.nodes[object];
        node.access.is_unaligned |= whole_align < align || offset % align != 0;
        if let (Some(bits), NodeKind::Dereference(address)) = (bits, node.kind) {
            node.kind = NodeKind::BitField(address, bits);
        }
        Some(object)
    }

    /// What lies `offset` bytes into an aggregate. It is an lvalue if the aggregate is.
    fn part_at(&mut self, whole: NodeId, offset: u64, ty: TypeId, span: Span) -> NodeId {
        let Node { is_lvalue, access, .. } = *self.node(whole);
        let address = self.address_as(whole, ty);
        let address = self.displace(address, offset as i64, span);
        let part = self.add_object(NodeKind::Dereference(address), ty, span);
        let node = &mut self.env.tree.nodes[part];
        node.is_lvalue = is_lvalue;
        node.access.is_unaligned |= access.is_unaligned;
        part
    }

    /// `__real__ z` or `__imag__ z`.
    pub(super) fn complex_part(
        &mut self,
        whole: NodeId,
        is_imaginary: bool,
        span: Span,
    ) -> Checked<NodeId> {
        self.require(whole, Class::is_arithmetic, "a number")?;
        let Class::Complex(precision) = self.class(whole) else {
            if !is_imaginary {
                return Some(whole);
            }
            let value = self.value_of(whole)?;
            let zero = self.int(0, span);
            let zero = self.convert(zero, self.node(value).ty);
            return Some(self.after(&[value], zero));
        };
        if let NodeKind::Complex(real, imaginary) = self.node(whole).kind
            && self.truth(whole).is_some()
        {
            return Some(if is_imaginary { imaginary } else { real });
        }
        let part = self.env.types.floating(precision);
        let inherited = self.env.types.qualifiers(self.node(whole).ty).without(Qualifiers::ATOMIC);
        let part = self.env.types.qualified(part, inherited);
        let offset = u64::from(is_imaginary) * precision.scalar().size();
        Some(self.part_at(whole, offset, part, span))
    }
}
