//! Turns the parts of an initialiser into a global's bytes, or into stores to a local.

use super::initializer::Flattened;
use super::parts::{Content, Part, Stretch};
use super::variable::MAX_OBJECT_SIZE;
use super::*;
use crate::c::ast::{Initializer, ListId, TypeName};
use crate::c::fold;
use crate::c::typed::{Initial, InitialId, InitialPart};
use crate::ir::{Bits, Data, Piece, Signedness};

/// With this many constants, copying a local from a global is less code than storing each.
const FEWEST_CONSTANTS_TO_COPY: usize = 8;

/// Bytes to be copied from a global.
struct Template {
    pieces: Vec<Piece>,
    size: u64,
}

impl Checker<'_> {
    /// Gives the completed type and the contents of a global.
    pub(super) fn static_initializer(
        &mut self,
        ty: TypeId,
        initializer: Initializer,
        span: Span,
    ) -> Checked<(TypeId, Vec<Piece>)> {
        const ROLE: &str = "the initialiser of a static object";
        let flatten = |this: &mut Self| this.flatten(ty, initializer, span);
        let (ty, flat) = self.evaluated(Evaluation::InStaticInitializer, flatten)?;
        if let Some(&value) = flat.preparations.first() {
            return self.not_constant(value, ROLE);
        }
        let mut pieces = Vec::new();
        let mut outcome = Some(());
        for part in flat.parts.into_sorted() {
            if part.stretch.end() / 8 > MAX_OBJECT_SIZE {
                return self.fail("too-large", span, "an object must be smaller than 2 GiB");
            }
            let is_past_type =
                self.env.types.layout(ty).is_some_and(|it| part.stretch.end() > 8 * it.size);
            match self.piece_of(part) {
                // Even zeros count in a flexible array member, since they give the object its size.
                Ok(piece) => append(&mut pieces, piece, is_past_type),
                Err(value) => outcome = self.not_constant(value, ROLE),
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
        let (ty, Flattened { parts, preparations, .. }) = self.flatten(ty, initializer, span)?;
        let size = self.env.types.layout(ty)?.size;
        let parts: Vec<_> = parts.into_sorted().collect();
        if parts.last().is_some_and(|last| last.stretch.end() > 8 * size) {
            let message = "only a static object can initialise its flexible array member";
            return self.fail("invalid-initializer", span, message);
        }
        let template = self.template(&parts);
        let has_template = template.is_some();
        let mut covered = template.as_ref().map_or(0, |template| template.size);
        let mut stores = Vec::new();
        stores.extend(template.map(|template| self.copy_of(template, 0, span)));
        for part in parts {
            let Stretch { start, length } = part.stretch;
            let offset = start / 8;
            // A bit-field is stored beside its neighbours' bits, which must be set by then.
            if offset == covered && !matches!(part.content, Content::Field(_)) {
                covered += length / 8;
            }
            stores.push(match part.content {
                _ if has_template && self.is_constant(&part.content) => continue,
                Content::Value(value) => InitialPart { offset, bits: None, value },
                Content::Field(value) => {
                    let bits = Some(Bits { start: (start % 8) as u8, width: length as u8 });
                    InitialPart { offset, bits, value }
                }
                Content::Data(data) => {
                    let pieces = vec![Piece { offset: 0, data }];
                    self.copy_of(Template { pieces, size: length / 8 }, offset, span)
                }
            });
        }
        let initial = Initial { preparations, needs_zeroing: covered < size, parts: stores };
        Some((ty, self.env.tree.initials.push(initial)))
    }

    /// The constant parts, if copying those is worth it.
    fn template(&self, parts: &[Part]) -> Option<Template> {
        let constants: Vec<_> = parts.iter().filter(|it| self.is_constant(&it.content)).collect();
        let bits: u64 = constants.iter().map(|part| part.stretch.length).sum();
        let size = constants.last()?.stretch.end().div_ceil(8);
        // A template that was mostly zeros would waste more than it saves.
        if constants.len() < FEWEST_CONSTANTS_TO_COPY || bits < size {
            return None;
        }
        let mut pieces = Vec::new();
        for part in constants {
            append(&mut pieces, self.piece_of(part.clone()).ok()?, false);
        }
        Some(Template { pieces, size })
    }

    fn is_constant(&self, content: &Content) -> bool {
        match *content {
            Content::Value(value) => matches!(
                self.node(value).kind,
                NodeKind::Integer(_)
                    | NodeKind::Float(_)
                    | NodeKind::Address(ir::Symbol::Global(_) | ir::Symbol::Function(_), _)
            ),
            Content::Field(value) => self.known_integer(value).is_some(),
            Content::Data(_) => true,
        }
    }

    fn copy_of(&mut self, template: Template, offset: u64, span: Span) -> InitialPart {
        let ty = self.env.types.array_of(self.env.types.char, Extent::Fixed(template.size));
        let global = self.env.output.anonymous_global("initial", ty, template.pieces);
        InitialPart { offset, bits: None, value: self.global_object(global, ty, span) }
    }

    pub(super) fn compound_literal(
        &mut self,
        ty: TypeName,
        list: ListId,
        span: Span,
    ) -> Checked<NodeId> {
        let ty = self.type_name(ty)?;
        if self.env.types.is_variable(ty) {
            return self.fail(
                "invalid-type",
                span,
                "a compound literal cannot have a variable length",
            );
        }
        if !matches!(self.env.types.class(ty), Class::Array(_, Extent::Unknown)) {
            self.storable(ty, span, None)?;
        }
        let is_at_file_scope = self.function.is_none() && self.evaluation != Evaluation::Never;
        if is_at_file_scope || self.evaluation == Evaluation::InStaticInitializer {
            let (ty, contents) = self.static_initializer(ty, Initializer::List(list), span)?;
            let global = self.env.output.anonymous_global("literal", ty, contents);
            self.env.output.globals[global].read_only = self.env.types.is_const(ty);
            return Some(self.global_object(global, ty, span));
        }
        let (ty, initial) = self.automatic_initializer(ty, Initializer::List(list), span)?;
        let local = self.temporary(ty);
        Some(self.add_object(NodeKind::CompoundLiteral(local, initial), ty, span))
    }

    /// The bytes or the address that a part stands for, or else the value that is not constant.
    fn piece_of(&self, part: Part) -> Result<Piece, NodeId> {
        let Stretch { start, length } = part.stretch;
        let data = match part.content {
            Content::Data(data) => data,
            Content::Value(value) => self.constant_data(value).ok_or(value)?,
            Content::Field(value) => {
                let bits = self.known_integer(value).ok_or(value)?;
                let bits = fold::wrap_to_width(bits, length as u32, Signedness::Unsigned) as u128;
                let shift = (start % 8) as u32;
                let mut bytes = (bits << shift).to_le_bytes().to_vec();
                bytes.push(bits.checked_shr(128 - shift).unwrap_or(0) as u8);
                bytes.truncate((start % 8 + length).div_ceil(8) as usize);
                Data::Bytes(bytes)
            }
        };
        Ok(Piece { offset: start / 8, data })
    }
}

/// Adds a piece after the others, joining bytes that touch.
fn append(pieces: &mut Vec<Piece>, piece: Piece, keeps_lone_zeros: bool) {
    match (pieces.last_mut(), &piece.data) {
        (Some(Piece { offset: start, data: Data::Bytes(earlier) }), Data::Bytes(bytes))
            if *start + earlier.len() as u64 >= piece.offset =>
        {
            // Two bit-fields can share a byte.
            let shared = earlier.split_off((piece.offset - *start) as usize);
            let mixed = |(at, byte): (usize, &u8)| byte | shared.get(at).unwrap_or(&0);
            earlier.extend(bytes.iter().enumerate().map(mixed));
        }
        (_, Data::Bytes(bytes)) if !keeps_lone_zeros && bytes.iter().all(|&byte| byte == 0) => {}
        _ => pieces.push(piece),
    }
}
