//! Enums (C17 6.7.2.2). As in GNU C and C23, an enumerator may be wider than an `int`.

use super::attributes::Traits;
use super::*;
use crate::c::ast::{EnumSpecifier, Enumerator, SpecifiersId};
use crate::ir::{EnumId, Signedness, Type, Width};

/// An enumerator whose value is known.
#[derive(Clone, Copy)]
struct Constant {
    name: Identifier,
    value: i128,
    ty: TypeId,
}

impl Checker<'_> {
    pub(super) fn enum_type(&mut self, specifier: &EnumSpecifier) -> Checked<TypeId> {
        let EnumSpecifier { underlying, ref tagged } = *specifier;
        let fixed = match underlying {
            Some(specifiers) => Some(self.fixed_type(specifiers)?),
            None => None,
        };
        let known = tagged.tag.and_then(|tag| self.known_tag(tag, tagged.body.is_some()));
        let is_excused = tagged.tag.is_some_and(|tag| self.env.excused.contains(&tag.name));
        if known.is_none() && tagged.body.is_none() && is_excused {
            return None;
        }
        let ty = known.unwrap_or_else(|| {
            let unsigned = self.env.types.integer(Width::Int, Signedness::Unsigned);
            let id = self.env.types.ir.enums.push(ir::Enum {
                tag: tagged.tag.map(|tag| self.names[tag.name].to_owned()),
                span: tagged.span,
                is_local: self.function.is_some(),
                underlying: fixed.unwrap_or(unsigned),
                enumerators: Vec::new(),
            });
            let ty = self.env.types.intern(Type::Enum(id));
            self.bind_tag(tagged.tag, ty);
            ty
        });
        let Type::Enum(id) = self.env.types.ir[ty] else {
            return self.wrong_tag(tagged.tag?, ty, "an enum");
        };
        let Some(body) = &tagged.body else { return Some(ty) };
        if !self.env.defined_enums.insert(id) {
            body.iter().for_each(|it| self.rebind(it.name, Meaning::Poisoned));
            return self.tag_clash(tagged.tag?, ty, "redefinition", "is already defined");
        }
        let traits = self.traits(Traits::default(), &tagged.attributes);
        let constants = self.enumerators(body, ty, fixed);
        let underlying = fixed.or_else(|| self.holding_type(&constants, &traits, tagged.span))?;
        self.env.types.ir.enums[id].span = tagged.span;
        self.define_enum(id, underlying, &constants);
        (!constants.is_empty()).then_some(ty)
    }

    fn fixed_type(&mut self, specifiers: SpecifiersId) -> Checked<TypeId> {
        let specifiers = &self.ast.specifiers[specifiers];
        let ty = self.base(specifiers, false).ty?;
        if !matches!(self.env.types.class(ty), Class::Integer(width, _) if width < Width::Int128) {
            let message = format!("an enum cannot have the type {}", self.describe(ty));
            return self.fail("invalid-type", specifiers.span, message);
        }
        Some(self.env.types.unqualified(ty))
    }

    fn enumerators(
        &mut self,
        body: &[Enumerator],
        enumeration: TypeId,
        fixed: Option<TypeId>,
    ) -> Vec<Constant> {
        let mut constants = Vec::with_capacity(body.len());
        let mut previous =
            body.first().map(|it| Constant { name: it.name, value: -1, ty: TypeId::INT });
        for &Enumerator { name, value } in body {
            let written = match value {
                Some(value) => self.written_enumerator(name, value),
                None => previous.map(|it| Constant { name, value: it.value.wrapping_add(1), ..it }),
            };
            previous = written.and_then(|constant| self.typed_enumerator(constant, fixed));
            let meaning = previous.map(|Constant { value, ty, .. }| Meaning::Enumerator {
                value,
                ty,
                enumeration,
            });
            self.bind(name, meaning.unwrap_or(Meaning::Poisoned));
            constants.extend(previous);
        }
        constants
    }

    fn written_enumerator(&mut self, name: Identifier, value: ExpressionId) -> Checked<Constant> {
        let node = self.constant_candidate(value)?;
        let value = self.known_integer(node);
        let value = value.or_else(|| self.not_constant(node, "the value of an enumerator"))?;
        Some(Constant { name, value, ty: self.node(node).ty })
    }

    fn typed_enumerator(&mut self, constant: Constant, fixed: Option<TypeId>) -> Checked<Constant> {
        let Constant { name, value, ty: written } = constant;
        let usual = if self.holds_value(TypeId::INT, value) { TypeId::INT } else { written };
        // Counting on from the greatest `int` takes a wider type.
        let usual = if self.holds_value(usual, value) { usual } else { self.env.types.long };
        let ty = fixed.unwrap_or(usual);
        if self.holds_value(ty, value) {
            return Some(Constant { ty, ..constant });
        }
        let message =
            format!("the value of {} does not fit in {}", self.quote(name.name), self.describe(ty));
        self.fail("invalid-enumerator", name.span, message)
    }

    /// As in gcc and clang, an enum is unsigned unless it needs a sign.
    fn holding_type(
        &mut self,
        constants: &[Constant],
        traits: &Traits,
        span: Span,
    ) -> Checked<TypeId> {
        let needs_sign = constants.iter().any(|constant| constant.value < 0);
        let signedness = if needs_sign { Signedness::Signed } else { Signedness::Unsigned };
        let is_short = traits.is_packed || self.env.dialect.has_short_enums;
        let widths = [Width::Char, Width::Short, Width::Int, Width::Long];
        for width in widths.into_iter().filter(|&width| is_short || width >= Width::Int) {
            let mut ty = self.env.types.integer(width, signedness);
            if let Some(mode) = traits.mode {
                ty = self.with_mode(ty, mode)?;
            }
            if constants.iter().all(|constant| self.holds_value(ty, constant.value)) {
                return Some(ty);
            }
        }
        self.fail("invalid-enumerator", span, "no integer type holds all the values of this enum")
    }

    fn define_enum(&mut self, id: EnumId, underlying: TypeId, constants: &[Constant]) {
        let named = |it: &Constant| (self.names[it.name.name].to_owned(), it.value as i64);
        let definition = &mut self.env.types.ir.enums[id];
        definition.underlying = underlying;
        definition.enumerators = constants.iter().map(named).collect();
        let enumeration = self.env.types.intern(Type::Enum(id));
        self.env.types.complete_enum(enumeration);
        // One that is no `int` has the enum's own type from now on.
        for &Constant { name, value, .. } in constants.iter().filter(|it| it.ty != TypeId::INT) {
            self.rebind(name, Meaning::Enumerator { value, ty: enumeration, enumeration });
        }
    }
}
