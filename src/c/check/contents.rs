//! Turns the parts of an initialiser into a global's bytes, or into stores to a local.

use std::collections::BTreeMap;

use super::*;
use crate::c::ast::{Initializer, ListId, TypeName};
use crate::c::typed::{Initial, InitialId};
use crate::ir::{Data, Piece, Scalar};

/// With this many constants, copying a local from a global is less code than storing each.
const FEWEST_CONSTANTS_TO_COPY: usize = 8;

pub enum Part {
    Value(NodeId),
    Bytes(Box<[u8]>),
}

/// What is put where, by offset and with its size. The parts do not overlap.
#[derive(Default)]
pub struct Parts {
    by_offset: BTreeMap<u64, (u64, Part)>,
    /// No part reaches further.
    end: u64,
}

impl Parts {
    pub fn insert(&mut self, offset: u64, size: u64, part: Part) {
        self.erase(offset, size);
        self.by_offset.insert(offset, (size, part));
        self.end = self.end.max(offset + size);
    }

    /// Forgets what earlier items put in a range that a designator has come back to.
    pub fn erase(&mut self, start: u64, size: u64) {
        let end = start + size;
        while start < self.end
            && let Some((&offset, &(length, _))) = self.by_offset.range(..end).next_back()
            && offset + length > start
        {
            // Only a string can be overridden in part.
            let Some((_, Part::Bytes(bytes))) = self.by_offset.remove(&offset) else { continue };
            for (from, to) in [(offset, start), (end, offset + length)] {
                if from < to {
                    let kept = bytes[(from - offset) as usize..(to - offset) as usize].into();
                    self.by_offset.insert(from, (to - from, Part::Bytes(kept)));
                }
            }
        }
    }
}

impl Checker<'_> {
    /// Gives the completed type and the contents of a global.
    pub(super) fn static_initializer(
        &mut self,
        ty: TypeId,
        initializer: Initializer,
        span: Span,
    ) -> Checked<(TypeId, Vec<Piece>)> {
        let (ty, parts) =
            self.evaluated(Evaluation::Now, |this| this.flatten(ty, initializer, span))?;
        let (mut pieces, mut outcome) = (Vec::new(), Some(()));
        for (offset, (_, part)) in parts.by_offset {
            match self.constant_data(part) {
                Ok(data) => append(&mut pieces, offset, data),
                Err(value) => {
                    outcome = self.not_constant(value, "the initialiser of a static object")
                }
            }
        }
        outcome.map(|()| (ty, pieces))
    }

    /// Gives the completed type and the first value of a local.
    pub(super) fn automatic_initializer(
        &mut self,
        ty: TypeId,
        initializer: Initializer,
        span: Span,
    ) -> Checked<(TypeId, InitialId)> {
        let (ty, Parts { by_offset: parts, .. }) = self.flatten(ty, initializer, span)?;
        let (mut count, mut bytes, mut extent) = (0, 0, 0);
        for (offset, (size, _)) in parts.iter().filter(|(_, (_, part))| self.is_constant(part)) {
            (count, bytes, extent) = (count + 1, bytes + size, offset + size);
        }
        // A template that was mostly zeros would waste more than it saves.
        let has_template = count >= FEWEST_CONSTANTS_TO_COPY && bytes * 8 >= extent;
        let (mut stores, mut template) = (Vec::new(), Vec::new());
        let mut covered = if has_template { extent } else { 0 };
        for (offset, (size, part)) in parts {
            if offset == covered {
                covered += size;
            }
            match part {
                _ if has_template && self.is_constant(&part) => {
                    append(&mut template, offset, self.constant_data(part).ok()?)
                }
                Part::Value(value) => stores.push((offset, value)),
                Part::Bytes(bytes) => {
                    let string = vec![Piece { offset: 0, data: Data::Bytes(bytes.into()) }];
                    stores.push((offset, self.bytes_to_copy(string, size, span)));
                }
            }
        }
        if has_template {
            stores.insert(0, (0, self.bytes_to_copy(template, extent, span)));
        }
        let needs_zeroing = covered < self.unit.types.layout(ty)?.size;
        Some((ty, self.unit.tree.initials.push(Initial { needs_zeroing, parts: stores })))
    }

    fn is_constant(&self, part: &Part) -> bool {
        !matches!(*part, Part::Value(value) if self.truth(value).is_none())
    }

    fn bytes_to_copy(&mut self, contents: Vec<Piece>, size: u64, span: Span) -> NodeId {
        let ty = self.unit.types.array_of(self.unit.types.char, Some(size));
        let global = self.anonymous_global("initial", ty, contents, true);
        self.global_object(global, ty, span)
    }

    pub(super) fn compound_literal(
        &mut self,
        ty: TypeName,
        list: ListId,
        span: Span,
    ) -> Checked<NodeId> {
        let ty = self.type_name(ty)?;
        if !matches!(self.unit.types.class(ty), Class::Array(_, None)) {
            self.storable(ty, span, None)?;
        }
        if self.function.is_none() {
            let (ty, contents) = self.static_initializer(ty, Initializer::List(list), span)?;
            let global =
                self.anonymous_global("literal", ty, contents, self.unit.types.is_const(ty));
            return Some(self.global_object(global, ty, span));
        }
        let (ty, initial) = self.automatic_initializer(ty, Initializer::List(list), span)?;
        let local = self.unit.tree.locals.push((None, ty));
        Some(self.add_object(NodeKind::CompoundLiteral(local, initial), ty, span))
    }

    /// The bytes or the address that a part stands for, or else the value that is not constant.
    fn constant_data(&self, part: Part) -> Result<Data, NodeId> {
        let value = match part {
            Part::Bytes(bytes) => return Ok(Data::Bytes(bytes.into())),
            Part::Value(value) => value,
        };
        let scalar = self.unit.types.scalar(self.node(value).ty);
        let bits = match self.node(value).kind {
            NodeKind::Integer(bits) => bits as u64,
            NodeKind::Float(value) if scalar == Scalar::F32 => (value as f32).to_bits().into(),
            NodeKind::Float(value) => value.to_bits(),
            NodeKind::Address(global, addend) => {
                return Ok(Data::Address { symbol: crate::ir::Symbol::Global(global), addend });
            }
            // gcc and clang also take an address as a `long`.
            NodeKind::Convert(address)
                if scalar == Scalar::I64 && self.class(address).is_pointer() =>
            {
                return self.constant_data(Part::Value(address));
            }
            _ => return Err(value),
        };
        Ok(Data::Bytes(bits.to_le_bytes()[..scalar.size() as usize].to_vec()))
    }
}

/// Adds a piece after the others, joining bytes that touch and leaving out lone zeros.
fn append(pieces: &mut Vec<Piece>, offset: u64, data: Data) {
    match (pieces.last_mut(), &data) {
        (Some(Piece { offset: start, data: Data::Bytes(earlier) }), Data::Bytes(bytes))
            if *start + earlier.len() as u64 == offset =>
        {
            earlier.extend(bytes);
        }
        (_, Data::Bytes(bytes)) if bytes.iter().all(|&byte| byte == 0) => {}
        _ => pieces.push(Piece { offset, data }),
    }
}
