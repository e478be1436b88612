//! Finds, reads and writes objects.

use super::expression::Typed;
use super::*;
use crate::ir::Bits;

/// An object that has been found, so that reading and writing it evaluates nothing again.
#[derive(Clone, Copy)]
pub struct Object {
    pub location: Location,
    pub ty: TypeId,
    pub access: Access,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum Location {
    Local(LocalId),
    At(Operand),
    /// With the address of its first byte.
    Field(Operand, Bits),
}

impl Object {
    pub fn at(address: Operand, ty: TypeId, span: Span) -> Self {
        Self { location: Location::At(address), ty, access: Access::PLAIN, span }
    }
}

impl Lowerer<'_> {
    #[inline]
    pub(super) fn object(&mut self, id: NodeId) -> Object {
        let Node { kind, ty, span, access, .. } = self.tree.nodes[id];
        let location = match kind {
            NodeKind::Local(local) => Location::Local(local),
            NodeKind::Dereference(pointer) => Location::At(self.value(pointer)),
            NodeKind::BitField(pointer, bits) => Location::Field(self.value(pointer), bits),
            NodeKind::CompoundLiteral(local, initial) => {
                self.initialize(local, initial, span);
                Location::Local(local)
            }
            // The value of an aggregate is the address of an object that holds it.
            _ => Location::At(self.value(id)),
        };
        Object { location, ty, access, span }
    }

    pub(super) fn address_of(&mut self, id: NodeId, span: Span) -> Operand {
        let object = self.object(id);
        self.address(Object { span, ..object })
    }

    pub(super) fn address(&mut self, object: Object) -> Operand {
        match object.location {
            Location::Local(local) => self.emit(object.span, Scalar::Pointer, Op::AddressOf(local)),
            Location::At(address) | Location::Field(address, _) => address,
        }
    }

    /// Where an object of a simple type is, in the IR's terms.
    fn place(&mut self, object: Object) -> Place {
        match object.location {
            Location::Local(local) if !object.access.is_volatile => Place::Local(local),
            _ => Place::Memory(self.address(object), object.access),
        }
    }

    #[inline]
    pub(super) fn value_in(&mut self, id: NodeId) -> Operand {
        let object = self.object(id);
        self.read(object)
    }

    #[inline]
    pub(super) fn read(&mut self, object: Object) -> Operand {
        let Object { location, ty, access, span } = object;
        if let Location::Field(address, bits) = location {
            return self.read_field(object, address, bits);
        }
        if let Some(ordering) = access.ordering {
            return self.atomic_load(object, ordering);
        }
        if self.types.class(ty).is_simple() {
            let place = self.place(object);
            return self.emit(span, self.types.scalar(ty), Op::Load(place));
        }
        let from = self.address(object);
        if access == Access::PLAIN {
            return from;
        }
        // Whoever gets the value may read it at will, and counts on its alignment.
        let to = self.scratch(ty, span);
        self.copy(to, from, object);
        to
    }

    /// Copies the bytes of `object`, which one of the two addresses is that of.
    fn copy(&mut self, to: Operand, from: Operand, object: Object) {
        let mut layout = self.layout(object.ty);
        if object.access.is_unaligned {
            layout.align = 1;
        }
        if layout.size > 0 {
            self.effect(
                object.span,
                Op::Copy {
                    to,
                    from,
                    layout: layout.into(),
                    is_volatile: object.access.is_volatile,
                },
            );
        }
    }

    pub(super) fn write(&mut self, object: Object, value: Operand, span: Span) {
        let object = Object { span, ..object };
        if let Location::Field(address, bits) = object.location {
            self.write_field(object, address, bits, value);
        } else if let Some(ordering) = object.access.ordering {
            self.atomic_store(object, ordering, value);
        } else if self.types.class(object.ty).is_simple() {
            let place = self.place(object);
            self.effect(span, Op::Store(place, value));
        } else {
            let to = self.address(object);
            // The value is aligned for the plain type, which may be less than this one asks.
            let ty = self.types.unqualified(object.ty);
            let is_unaligned = object.access.is_unaligned || self.types.is_underaligned(ty);
            self.copy(
                to,
                value,
                Object { ty, access: Access { is_unaligned, ..object.access }, ..object },
            );
        }
    }

    /// The value that an object has once `value` is written to it.
    pub(super) fn as_stored(&mut self, object: Object, value: Operand) -> Operand {
        match object.location {
            Location::Field(_, bits) => self.extend_field(object, value, bits.width),
            _ => value,
        }
    }

    /// An aggregate's value as it is now, whatever becomes of the object that holds it.
    pub(super) fn copy_of(&mut self, aggregate: Typed, span: Span) -> Operand {
        let copy = self.scratch(aggregate.ty, span);
        self.write(Object::at(copy, aggregate.ty, span), aggregate.value, span);
        copy
    }
}
