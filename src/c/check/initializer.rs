//! Works out what an initialiser puts at each offset: braces, omitted braces, designators and
//! strings (C17 6.7.9).

use super::assignment::Purpose;
use super::literal::Text;
use super::members::Subobject;
use super::parts::{Content, Parts, Stretch};
use super::*;
use crate::c::ast::{Designator, ExpressionKind, Initializer, ListId, Range};
use crate::ir::{Data, Width};
use crate::support::with_stack;

/// How many values ranges such as `[0 ... 255]` may stand for in one initialiser.
const MAX_REPEATED_PARTS: u64 = 1 << 22;

/// An initialiser without its braces.
#[derive(Default)]
pub struct Flattened {
    pub parts: Parts,
    /// What must be evaluated before the parts.
    pub preparations: Vec<NodeId>,
    /// Where the whole object has an array of unknown length. One nested elsewhere has no room.
    open_end: Option<u64>,
    /// For each union that a designator has entered, the member that it chose.
    chosen: FxHashMap<(u64, TypeId), u64>,
}

/// An aggregate being filled, and its next member or element.
#[derive(Clone, Copy)]
struct Cursor {
    ty: TypeId,
    offset: u64,
    position: u64,
}

/// A range in a designator. Its last element is filled, and then copied to those before.
#[derive(Clone, Copy)]
struct Repetition {
    copies: u64,
    /// In bits.
    stride: u64,
    span: Span,
}

impl<'a> Checker<'a> {
    /// Gives the completed type too.
    pub(super) fn flatten(
        &mut self,
        ty: TypeId,
        initializer: Initializer,
        span: Span,
    ) -> Checked<(TypeId, Flattened)> {
        let last = self.env.types.members(ty).last().map(|member| (member.ty, member.offset));
        let (last_type, offset) = last.unwrap_or((ty, 0));
        let open_end = self.is_open_ended(last_type).then_some(offset);
        let mut flat = Flattened { open_end, ..Flattened::default() };
        let whole = Subobject { ty, offset: 0, bits: None };
        let length = self.whole_object(&mut flat, whole, initializer)?;
        let Class::Array(element, Extent::Unknown) = self.env.types.class(ty) else {
            return Some((ty, flat));
        };
        let ty = self.array_of(element, Extent::Fixed(length), span)?;
        self.storable(ty, span, None).map(|()| (ty, flat))
    }

    fn is_open_ended(&self, ty: TypeId) -> bool {
        matches!(self.env.types.class(ty), Class::Array(_, Extent::Unknown))
    }

    /// Checks that something can be put in `object`.
    fn check_room(&mut self, flat: &Flattened, object: Subobject, span: Span) -> Checked<()> {
        if self.is_open_ended(object.ty) && flat.open_end != Some(object.offset) {
            return self.fail(
                "invalid-initializer",
                span,
                "a nested flexible array member has no room",
            );
        }
        Some(())
    }

    fn stretch_of(&self, object: Subobject) -> Stretch {
        let size = self.env.types.layout(object.ty).map_or(0, |layout| layout.size);
        let bytes = Stretch::of_bytes(object.offset, size);
        object.bits.map_or(bytes, |bits| Stretch {
            start: bytes.start.saturating_add(bits.start.into()),
            length: bits.width.into(),
        })
    }

    /// Initialises an object from exactly one initialiser. Gives the length that an array needs.
    fn whole_object(
        &mut self,
        flat: &mut Flattened,
        object: Subobject,
        initializer: Initializer,
    ) -> Checked<u64> {
        let expression = match initializer {
            Initializer::List(list) => return with_stack(|| self.list(flat, object, list)),
            Initializer::Expression(expression) => expression,
        };
        if let Some(literals) = self.string_for(object.ty, expression) {
            return self.string_part(flat, object, literals, self.span_of(expression));
        }
        if !matches!(self.env.types.class(object.ty), Class::Array(..)) {
            let value = self.value(expression)?;
            return self.value_part(flat, object, value).map(|()| 1);
        }
        // GNU C lets a compound literal stand for its braces.
        if let ExpressionKind::CompoundLiteral(ty, list) = self.ast.expressions[expression].kind
            && let Some(ty) = self.unevaluated_type(ty)
            && self.env.types.are_alike(ty, object.ty)
        {
            return self.list(flat, object, list);
        }
        self.value(expression)?;
        let array = self.describe(object.ty);
        let message = format!("an array of type {array} needs an initialiser in braces");
        self.fail("invalid-initializer", self.span_of(expression), message)
    }

    fn value_part(
        &mut self,
        flat: &mut Flattened,
        object: Subobject,
        value: NodeId,
    ) -> Checked<()> {
        let value = self.assignable(value, object.ty, Purpose::Initializer)?;
        let stretch = self.stretch_of(object);
        if self.evaluation == Evaluation::InStaticInitializer
            && let Some(pieces) = self.constant_contents(value)
        {
            flat.parts.erase(stretch);
            for ir::Piece { offset, data } in pieces {
                let stretch = Stretch::of_bytes(object.offset + offset, data.size());
                flat.parts.insert(stretch, Content::Data(data));
            }
        } else if stretch.length == 0 {
            flat.preparations.push(value);
        } else {
            let content = if object.bits.is_some() { Content::Field } else { Content::Value };
            flat.parts.insert(stretch, content(value));
        }
        Some(())
    }

    /// The literals of `expression`, if it is a string that can fill an array of type `ty`.
    fn string_for(&self, ty: TypeId, expression: ExpressionId) -> Option<&'a [Identifier]> {
        let types = &self.env.types;
        let ExpressionKind::String(literals) = &self.ast.expressions[expression].kind else {
            return None;
        };
        let Class::Array(element, _) = types.class(ty) else { return None };
        let fits = match (self.encoding_of(literals), types.class(element)) {
            (it, Class::Integer(Width::PlainChar | Width::Char, _)) => it.unit_size() == 1,
            (it, Class::Integer(width, signedness)) => {
                it.unit_size() > 1 && it.character_type(types.target) == (width, signedness)
            }
            _ => false,
        };
        fits.then_some(literals)
    }

    fn string_part(
        &mut self,
        flat: &mut Flattened,
        object: Subobject,
        literals: &[Identifier],
        span: Span,
    ) -> Checked<u64> {
        self.check_room(flat, object, span)?;
        let Text { mut bytes, encoding } = self.text(literals)?;
        let written = bytes.len() as u64;
        let unit_size = encoding.unit_size() as u64;
        let room = self.env.types.layout(object.ty).map_or(written + unit_size, |it| it.size);
        if written > room {
            let array = self.describe(object.ty);
            let message = format!("a string of {written} bytes does not fit in {array}");
            self.warn("invalid-initializer", PEDANTIC_DEFAULT, span, message);
        }
        bytes.resize(room.min(written + unit_size) as usize, 0);
        flat.parts.erase(Stretch::of_bytes(object.offset, room));
        let stretch = Stretch::of_bytes(object.offset, bytes.len() as u64);
        flat.parts.insert(stretch, Content::Data(Data::Bytes(bytes)));
        Some(room / unit_size)
    }

    fn list(&mut self, flat: &mut Flattened, object: Subobject, list: ListId) -> Checked<u64> {
        let ast::InitializerList { ref items, span } = self.ast.lists[list];
        let ty = object.ty;
        flat.parts.erase(self.stretch_of(object));
        let Some((designators, first)) = items.first() else { return Some(0) };
        self.check_room(flat, object, span)?;
        if let Class::Vector(_) = self.env.types.class(ty) {
            return self.refuse(span, "values of vector types are");
        }
        let is_whole = self.env.types.class(ty).is_scalar()
            || matches!(*first, Initializer::Expression(it) if self.string_for(ty, it).is_some());
        if is_whole && designators.is_empty() {
            let length = self.whole_object(flat, object, *first);
            items.get(1).into_iter().for_each(|&(_, extra)| self.too_many(ty, extra));
            return length;
        }
        let mut path = vec![self.cursor_in(object)];
        let mut length = 0;
        let mut outcome = Some(());
        let mut is_overfull = false;
        for (designators, initializer) in items {
            let repetitions = self.designate(flat, &mut path, designators)?;
            if self.current(&path).is_none() {
                if !std::mem::replace(&mut is_overfull, true) {
                    self.too_many(ty, *initializer);
                }
                continue;
            }
            length = length.max(path[0].position.saturating_add(1));
            let placed = self.item(flat, &mut path, *initializer);
            outcome = placed.and_then(|()| self.repeat(flat, &path, &repetitions)).and(outcome);
            self.advance(path.last_mut()?);
        }
        outcome.map(|()| length)
    }

    fn cursor_in(&self, object: Subobject) -> Cursor {
        let mut cursor = Cursor { ty: object.ty, offset: object.offset, position: 0 };
        self.skip_padding(&mut cursor);
        cursor
    }

    /// Only one member of a union is initialised.
    fn advance(&self, cursor: &mut Cursor) {
        let is_union = self.env.types.is_union(cursor.ty);
        cursor.position = if is_union { u64::MAX } else { cursor.position.saturating_add(1) };
        self.skip_padding(cursor);
    }

    /// Passes the bit-fields that have no name.
    fn skip_padding(&self, cursor: &mut Cursor) {
        let members = self.env.types.members(cursor.ty);
        let only_pads = |member: &ir::Member| member.name.is_empty() && member.bits.is_some();
        while members.get(cursor.position as usize).is_some_and(only_pads) {
            cursor.position += 1;
        }
    }

    /// What is filled next.
    fn current(&self, path: &[Cursor]) -> Option<Subobject> {
        let cursor = path.last()?;
        let part = self.part_of(cursor.ty, cursor.position)?;
        Some(Subobject { offset: cursor.offset.saturating_add(part.offset), ..part })
    }

    /// Puts one item in the current place, or in its first part if the braces are left out.
    fn item(
        &mut self,
        flat: &mut Flattened,
        path: &mut Vec<Cursor>,
        initializer: Initializer,
    ) -> Checked<()> {
        let Initializer::Expression(expression) = initializer else {
            return self.whole_object(flat, self.current(path)?, initializer).map(drop);
        };
        let is_string = matches!(self.ast.expressions[expression].kind, ExpressionKind::String(_));
        let checked = if is_string { None } else { Some(self.value(expression)?) };
        while let Some(object) = self.current(path) {
            let class = self.env.types.class(object.ty);
            if let Some(literals) = self.string_for(object.ty, expression) {
                return self
                    .string_part(flat, object, literals, self.span_of(expression))
                    .map(drop);
            }
            if class.is_scalar() || checked.is_some_and(|value| self.class(value) == class) {
                let value = checked.or_else(|| self.value(expression))?;
                return self.value_part(flat, object, value);
            }
            self.check_room(flat, object, self.span_of(expression))?;
            path.push(self.cursor_in(object));
        }
        // It was meant for an empty struct or array. The 0 of `{0}` is meant for whatever is first.
        if checked.and_then(|value| self.known_integer(value)) != Some(0) {
            self.too_many(path.last()?.ty, initializer);
        }
        Some(())
    }

    /// Moves to where the next item goes.
    fn designate(
        &mut self,
        flat: &mut Flattened,
        path: &mut Vec<Cursor>,
        designators: &[Designator],
    ) -> Checked<Vec<Repetition>> {
        let mut repetitions = Vec::new();
        if designators.is_empty() {
            while path.len() > 1 && self.current(path).is_none() {
                path.pop();
                self.advance(path.last_mut()?);
            }
            return Some(repetitions);
        }
        let mut object = Subobject { ty: path[0].ty, offset: path[0].offset, bits: None };
        path.clear();
        for designator in designators {
            let positions = match *designator {
                Designator::Member(name) => self.member_path(object.ty, name)?,
                Designator::Index(range) => {
                    self.check_room(flat, object, self.span_of(range.first))?;
                    vec![self.designated_index(object.ty, range, &mut repetitions)?]
                }
            };
            for position in positions {
                if self.env.types.is_union(object.ty) {
                    let earlier = flat.chosen.insert((object.offset, object.ty), position);
                    if earlier.unwrap_or(0) != position {
                        flat.parts.erase(self.stretch_of(object));
                    }
                }
                path.push(Cursor { ty: object.ty, offset: object.offset, position });
                object = self.current(path)?;
            }
        }
        Some(repetitions)
    }

    fn designated_index(
        &mut self,
        ty: TypeId,
        range: Range,
        repetitions: &mut Vec<Repetition>,
    ) -> Checked<u64> {
        let first = self.element_index(ty, range.first)?;
        let Some(last) = range.last else { return Some(first) };
        let span = self.span_of(range.first).to(self.span_of(last));
        let last = self.element_index(ty, last)?;
        let Some(copies) = last.checked_sub(first) else {
            return self.fail("invalid-initializer", span, "this range is empty");
        };
        let stride = self.stretch_of(self.part_of(ty, last)?).length;
        repetitions.push(Repetition { copies, stride, span });
        Some(last)
    }

    fn element_index(&mut self, ty: TypeId, index: ExpressionId) -> Checked<u64> {
        let value = self.integer_constant(index, "an index in an initialiser")?;
        let is_array = matches!(self.env.types.class(ty), Class::Array(..));
        let position = u64::try_from(value).ok();
        position.filter(|&it| is_array && self.part_of(ty, it).is_some()).or_else(|| {
            let message = format!("{} has no element {value}", self.describe(ty));
            self.fail("invalid-initializer", self.span_of(index), message)
        })
    }

    /// Copies the item just placed to the other elements of each range. It is evaluated once.
    fn repeat(
        &mut self,
        flat: &mut Flattened,
        path: &[Cursor],
        repetitions: &[Repetition],
    ) -> Checked<()> {
        let Some(first) = repetitions.first() else { return Some(()) };
        let Some(object) = self.current(path) else { return Some(()) };
        let stretch = self.stretch_of(object);
        let mut originals = Vec::new();
        for part in flat.parts.within(stretch) {
            if let Content::Value(value) | Content::Field(value) = &mut part.content
                && self.constant_data(*value).is_none()
            {
                let shared = self.share(*value);
                flat.preparations.extend(shared.preparation);
                *value = self.use_of(shared);
            }
            originals.push(part.clone());
        }
        let places = repetitions
            .iter()
            .fold(1u64, |all, it| all.saturating_mul(it.copies.saturating_add(1)));
        let added = places.saturating_mul(originals.len().max(1) as u64);
        if added.saturating_add(flat.parts.len() as u64) > MAX_REPEATED_PARTS {
            let message = format!("ranges can stand for at most {MAX_REPEATED_PARTS} values");
            return self.fail("too-large", first.span, message);
        }
        let mut distances = vec![0u64];
        for &Repetition { copies, stride, .. } in repetitions {
            let each = |distance: u64| {
                (0..=copies).map(move |copy| distance.saturating_add(copy * stride))
            };
            distances = distances.into_iter().flat_map(each).collect();
        }
        for distance in distances.into_iter().skip(1) {
            let moved = |stretch: Stretch| Stretch { start: stretch.start - distance, ..stretch };
            flat.parts.erase(moved(stretch));
            originals
                .iter()
                .for_each(|it| flat.parts.insert(moved(it.stretch), it.content.clone()));
        }
        Some(())
    }

    fn too_many(&mut self, ty: TypeId, extra: Initializer) {
        if matches!(self.env.types.class(ty), Class::Struct(id) if self.facts_of(id).is_damaged) {
            return;
        }
        let span = match extra {
            Initializer::Expression(expression) => self.span_of(expression),
            Initializer::List(list) => self.ast.lists[list].span,
        };
        let message = format!("too many initialisers for {}", self.describe(ty));
        self.warn("invalid-initializer", PEDANTIC_DEFAULT, span, message);
    }
}
