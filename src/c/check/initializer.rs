//! Works out what an initialiser puts at each offset: braces, omitted braces, designators and
//! strings (C17 6.7.9).

use super::contents::{Part, Parts};
use super::conversion::Purpose;
use super::*;
use crate::c::ast::{Designator, ExpressionKind, Initializer, ListId};
use crate::ir::Width;
use crate::support::with_stack;

/// An aggregate being filled, and its next member or element.
#[derive(Clone, Copy)]
struct Cursor {
    ty: TypeId,
    offset: u64,
    position: u64,
}

impl Checker<'_> {
    /// Gives the completed type too.
    pub(super) fn flatten(
        &mut self,
        ty: TypeId,
        initializer: Initializer,
        span: Span,
    ) -> Checked<(TypeId, Parts)> {
        let mut parts = Parts::default();
        let length = self.whole_object(&mut parts, ty, 0, initializer)?;
        let Class::Array(element, None) = self.unit.types.class(ty) else {
            return Some((ty, parts));
        };
        let ty = self.array_of(element, Some(length), span)?;
        self.storable(ty, span, None).map(|()| (ty, parts))
    }

    /// Initialises an object from exactly one initialiser. Gives the length that an array needs.
    fn whole_object(
        &mut self,
        parts: &mut Parts,
        ty: TypeId,
        offset: u64,
        initializer: Initializer,
    ) -> Checked<u64> {
        let expression = match initializer {
            Initializer::List(list) => return with_stack(|| self.list(parts, ty, offset, list)),
            Initializer::Expression(expression) => expression,
        };
        if self.is_string_for(ty, expression) {
            return self.string_part(parts, ty, offset, expression);
        }
        let value = self.value(expression)?;
        if let Class::Array(..) = self.unit.types.class(ty) {
            let message =
                format!("an array of type {} needs an initialiser in braces", self.describe(ty));
            return self.fail(
                "invalid-initializer",
                self.ast.expressions[expression].span,
                message,
            );
        }
        self.value_part(parts, ty, offset, value).map(|()| 1)
    }

    fn value_part(
        &mut self,
        parts: &mut Parts,
        ty: TypeId,
        offset: u64,
        value: NodeId,
    ) -> Checked<()> {
        let value = self.assignable(value, ty, Purpose::Initializer)?;
        parts.insert(offset, self.unit.types.layout(ty)?.size, Part::Value(value));
        Some(())
    }

    fn is_string_for(&self, ty: TypeId, expression: ExpressionId) -> bool {
        let types = &self.unit.types;
        matches!(self.ast.expressions[expression].kind, ExpressionKind::String(_))
            && matches!(types.class(ty), Class::Array(element, _)
                if matches!(types.class(element), Class::Integer(Width::PlainChar | Width::Char, _)))
    }

    fn string_part(
        &mut self,
        parts: &mut Parts,
        ty: TypeId,
        offset: u64,
        expression: ExpressionId,
    ) -> Checked<u64> {
        let ast::Expression { kind: ExpressionKind::String(ref literals), span } =
            self.ast.expressions[expression]
        else {
            return None;
        };
        let mut bytes = self.string_bytes(literals)?;
        let written = bytes.len() as u64;
        let length = self.unit.types.layout(ty).map_or(written + 1, |layout| layout.size);
        if written > length {
            let message =
                format!("a string of {written} bytes does not fit in {}", self.describe(ty));
            return self.fail("invalid-initializer", span, message);
        }
        bytes.extend((written < length).then_some(0));
        parts.erase(offset, length);
        parts.insert(offset, bytes.len() as u64, Part::Bytes(bytes.into()));
        Some(length)
    }

    fn list(&mut self, parts: &mut Parts, ty: TypeId, offset: u64, list: ListId) -> Checked<u64> {
        let items = &self.ast.lists[list].items;
        parts.erase(offset, self.unit.types.layout(ty).map_or(0, |layout| layout.size));
        let (designators, first) = items.first()?;
        let is_whole = self.unit.types.class(ty).is_scalar()
            || matches!(*first, Initializer::Expression(it) if self.is_string_for(ty, it));
        if is_whole && designators.is_empty() {
            let length = self.whole_object(parts, ty, offset, *first);
            return items.get(1).map_or(length, |&(_, extra)| self.too_many(ty, extra));
        }
        let mut path = vec![Cursor { ty, offset, position: 0 }];
        let (mut length, mut outcome) = (0, Some(()));
        for (designators, initializer) in items {
            if designators.is_empty() {
                while path.len() > 1 && self.current(&path).is_none() {
                    path.pop();
                    path.last_mut()?.position += 1;
                }
            } else {
                self.designate(&mut path, designators)?;
            }
            if self.current(&path).is_none() {
                return outcome.and_then(|()| self.too_many(ty, *initializer));
            }
            length = length.max(path[0].position + 1);
            outcome = self.item(parts, &mut path, *initializer).and(outcome);
            path.last_mut()?.position += 1;
        }
        outcome.map(|()| length)
    }

    /// The type and offset of what is filled next. A flexible array member never is.
    fn current(&self, path: &[Cursor]) -> Option<(TypeId, u64)> {
        let cursor = path.last()?;
        let (ty, offset) = self.part_of(cursor.ty, cursor.position)?;
        self.unit.types.layout(ty).map(|_| (ty, cursor.offset + offset))
    }

    fn descend(&self, path: &mut Vec<Cursor>) -> Option<()> {
        let (ty, offset) = self.current(path)?;
        path.push(Cursor { ty, offset, position: 0 });
        Some(())
    }

    /// Puts one item in the current place, or in its first part if the braces are left out.
    fn item(
        &mut self,
        parts: &mut Parts,
        path: &mut Vec<Cursor>,
        initializer: Initializer,
    ) -> Checked<()> {
        let Initializer::Expression(expression) = initializer else {
            let (ty, offset) = self.current(path)?;
            return self.whole_object(parts, ty, offset, initializer).map(drop);
        };
        let is_string = matches!(self.ast.expressions[expression].kind, ExpressionKind::String(_));
        let checked = if is_string { None } else { Some(self.value(expression)?) };
        loop {
            let (ty, offset) = self.current(path)?;
            let class = self.unit.types.class(ty);
            if self.is_string_for(ty, expression) {
                return self.string_part(parts, ty, offset, expression).map(drop);
            }
            if class.is_scalar() || checked.is_some_and(|value| self.class(value) == class) {
                let value = checked.or_else(|| self.value(expression))?;
                return self.value_part(parts, ty, offset, value);
            }
            self.descend(path)?;
        }
    }

    fn designate(&mut self, path: &mut Vec<Cursor>, designators: &[Designator]) -> Checked<()> {
        path.truncate(1);
        let mut is_first = true;
        for designator in designators {
            let span = match *designator {
                Designator::Index(index) => self.ast.expressions[index].span,
                Designator::Member(name) => name.span,
            };
            let ty = if is_first { path[0].ty } else { self.current(path)?.0 };
            let positions = match *designator {
                Designator::Member(name) => self.member_path(ty, name)?,
                Designator::Index(index) => vec![self.designated_index(ty, index, span)?],
            };
            for position in positions {
                if !std::mem::take(&mut is_first) {
                    self.descend(path)?;
                }
                path.last_mut()?.position = position;
            }
            if self.current(path).is_none() {
                return self.fail(
                    "invalid-initializer",
                    span,
                    format!("{} has no room here", self.describe(ty)),
                );
            }
        }
        Some(())
    }

    fn designated_index(&mut self, ty: TypeId, index: ExpressionId, span: Span) -> Checked<u64> {
        let index = self.integer_constant(index, "an index in an initialiser")?;
        match (self.unit.types.class(ty), u64::try_from(index)) {
            (Class::Array(..), Ok(index)) => Some(index),
            _ => self.fail(
                "invalid-initializer",
                span,
                format!("{} has no element {index}", self.describe(ty)),
            ),
        }
    }

    fn too_many<T>(&mut self, ty: TypeId, extra: Initializer) -> Checked<T> {
        if matches!(self.unit.types.class(ty), Class::Struct(id) if self.unit.structs[id].is_damaged)
        {
            return None;
        }
        let span = match extra {
            Initializer::Expression(expression) => self.ast.expressions[expression].span,
            Initializer::List(list) => self.ast.lists[list].span,
        };
        self.fail(
            "invalid-initializer",
            span,
            format!("too many initialisers for {}", self.describe(ty)),
        )
    }
}
