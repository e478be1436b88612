//! Structs and enums (C17 6.7.2.1 to 6.7.2.3).

use super::*;
use crate::c::ast::{BaseType, Declaration, Derivation, Enumerator, Specifiers, Tagged};
use crate::c::types::MAX_TYPE_SIZE;
use crate::ir::{Signedness, Type, Width};

/// A member of an anonymous struct is entered in each struct around it, so their depth is limited.
const MAX_ANONYMOUS_DEPTH: u32 = 63;

#[derive(Default)]
pub struct StructFacts {
    /// For each name, the position of the member that has it or is an anonymous struct that does.
    members: FxHashMap<Name, (u64, Span)>,
    has_body: bool,
    anonymous_depth: u32,
    pub has_const_member: bool,
    /// A mistake may have cost it a member.
    pub is_damaged: bool,
}

impl Checker<'_> {
    pub(super) fn struct_type(
        &mut self,
        tagged: &Tagged<Declaration>,
        stands_alone: bool,
    ) -> Checked<TypeId> {
        let Tagged { tag, ref body, span, .. } = *tagged;
        let known = tag.and_then(|tag| match body.is_some() || stands_alone {
            true => self.unit.tags.get_innermost(tag.name),
            false => self.unit.tags.get(tag.name),
        });
        let ty = known.unwrap_or_else(|| {
            let name = tag.map(|tag| self.names[tag.name].to_owned());
            self.unit.structs.push(StructFacts::default());
            let id = self.unit.types.ir.structs.push(ir::Struct {
                is_union: false,
                tag: name,
                span: Some(span),
                is_local: self.function.is_some(),
                definition: None,
            });
            let ty = self.unit.types.intern(Type::Struct(id));
            tag.into_iter().for_each(|tag| self.unit.tags.bind(tag.name, ty));
            ty
        });
        let Class::Struct(id) = self.unit.types.class(ty) else {
            return self.tag_clash(
                tag?,
                ty,
                "redeclaration",
                "is the tag of an enum, not a struct",
            );
        };
        if let Some(body) = body {
            if std::mem::replace(&mut self.unit.structs[id].has_body, true) {
                self.unit.structs[id].is_damaged = true;
                return self.tag_clash(tag?, ty, "redefinition", "is already defined");
            }
            self.unit.types.ir.structs[id].span = Some(span);
            self.unit.structs[id].is_damaged = tagged.has_syntax_error;
            self.define_struct(id, body, span);
        }
        Some(ty)
    }

    fn tag_clash<T>(
        &mut self,
        tag: Identifier,
        known: TypeId,
        code: &'static str,
        problem: &str,
    ) -> Checked<T> {
        let types = &self.unit.types.ir;
        let earlier = match types[known] {
            Type::Struct(id) => types.structs[id].span?,
            Type::Enum(id) => types.enums[id].span,
            _ => return None,
        };
        self.redeclared(code, tag, problem, earlier)
    }

    fn define_struct(&mut self, id: StructId, body: &[Declaration], span: Span) {
        let mut members = Vec::new();
        for declaration in body {
            if self.member_declaration(id, declaration, &mut members).is_none() {
                self.unit.structs[id].is_damaged = true;
            }
        }
        let types = &self.unit.types;
        let count = members.len();
        let misplaced = members.iter().enumerate().find(|&(position, member)| {
            types.layout(member.ty).is_none() && (position == 0 || position + 1 < count)
        });
        if let Some((_, member)) = misplaced {
            let message = "an array with no length must be the last member, and not the only one";
            self.complain("incomplete-type", member.span.unwrap_or(span), message);
        }
        let laid_out =
            lay_out(&self.unit.types.ir, members).filter(|it| it.layout.size <= MAX_TYPE_SIZE);
        let mut definition = laid_out.unwrap_or_else(|| {
            self.complain("too-large", span, "this struct is too large");
            self.unit.structs[id] =
                StructFacts { is_damaged: true, has_body: true, ..StructFacts::default() };
            ir::StructDefinition {
                members: Vec::new(),
                layout: ir::Layout { size: 1, align: 1 },
                natural_align: 1,
            }
        });
        // Only a struct with a mistake is empty, and nothing should divide by its size.
        definition.layout.size = definition.layout.size.max(1);
        self.unit.types.ir.structs[id].definition = Some(definition);
    }

    fn member_declaration(
        &mut self,
        id: StructId,
        declaration: &Declaration,
        members: &mut Vec<ir::Member>,
    ) -> Checked<()> {
        let (specifiers, declarators) = match *declaration {
            Declaration::Names { specifiers, ref declarators } => {
                (&self.ast.specifiers[specifiers], declarators)
            }
            Declaration::StaticAssert { condition, message } => {
                self.static_assertion(condition, message);
                return Some(());
            }
        };
        self.check_specifiers(specifiers, &[], "a member");
        let base = self.base_type(specifiers, false);
        if declarators.is_empty() {
            return self.anonymous_member(id, specifiers, base?, members);
        }
        let mut outcome = Some(());
        for declarator in declarators {
            outcome = self
                .named_member(id, base, &self.ast.declarators[declarator.declarator], members)
                .and(outcome);
        }
        outcome
    }

    fn named_member(
        &mut self,
        id: StructId,
        base: Checked<TypeId>,
        declarator: &ast::Declarator,
        members: &mut Vec<ir::Member>,
    ) -> Checked<()> {
        let name = declarator.name?;
        if let Some(Derivation::Function { .. }) = declarator.derivations.first() {
            return self.fail("invalid-type", name.span, "a member cannot be a function");
        }
        let ty = self.object_type(base, declarator, "")?;
        if !matches!(self.unit.types.class(ty), Class::Array(_, None)) {
            self.complete(ty, name.span, &self.quote(name.name))?;
        }
        self.check_member_type(id, ty, name.span)?;
        self.enter_member(id, name, members.len())?;
        members.push(ir::Member {
            name: self.names[name.name].to_owned(),
            span: Some(name.span),
            ty,
            offset: 0,
            bits: None,
        });
        Some(())
    }

    fn anonymous_member(
        &mut self,
        id: StructId,
        specifiers: &Specifiers,
        ty: TypeId,
        members: &mut Vec<ir::Member>,
    ) -> Checked<()> {
        let span = specifiers.span;
        let (BaseType::Struct(Tagged { tag: None, .. }), Class::Struct(inner)) =
            (&specifiers.base, self.unit.types.class(ty))
        else {
            return self.fail("empty-declaration", span, "this declares no member");
        };
        let StructFacts { anonymous_depth, is_damaged, .. } = self.unit.structs[inner];
        if anonymous_depth == MAX_ANONYMOUS_DEPTH {
            return self.fail(
                "too-deep",
                span,
                format!("anonymous structs are nested more than {MAX_ANONYMOUS_DEPTH} levels deep"),
            );
        }
        if is_damaged {
            return None;
        }
        self.check_member_type(id, ty, span)?;
        let depth = &mut self.unit.structs[id].anonymous_depth;
        *depth = (anonymous_depth + 1).max(*depth);
        members.push(ir::Member {
            name: String::new(),
            span: Some(span),
            ty,
            offset: 0,
            bits: None,
        });
        let names = self.unit.structs[inner]
            .members
            .iter()
            .map(|(&name, &(_, span))| Identifier { name, span });
        for name in names.collect::<Vec<_>>() {
            self.enter_member(id, name, members.len() - 1);
        }
        Some(())
    }

    fn check_member_type(&mut self, id: StructId, ty: TypeId, span: Span) -> Checked<()> {
        if self.ends_in_flexible_array(ty) {
            return self.fail(
                "invalid-type",
                span,
                "a struct with a flexible array member cannot be a member",
            );
        }
        let mut element = ty;
        while let Class::Array(inner, _) = self.unit.types.class(element) {
            element = inner;
        }
        self.unit.structs[id].has_const_member |= self.unit.types.is_const(ty)
            || matches!(self.unit.types.class(element), Class::Struct(it) if self.unit.structs[it].has_const_member);
        Some(())
    }

    fn enter_member(&mut self, id: StructId, name: Identifier, position: usize) -> Checked<()> {
        if let Some(&(_, earlier)) = self.unit.structs[id].members.get(&name.name) {
            return self.redeclared("redeclaration", name, "is already a member", earlier);
        }
        self.unit.structs[id].members.insert(name.name, (position as u64, name.span));
        Some(())
    }

    fn members_of(&self, ty: TypeId) -> &[ir::Member] {
        let Class::Struct(id) = self.unit.types.class(ty) else { return &[] };
        self.unit.types.ir.structs[id].definition.as_ref().map_or(&[], |it| &it.members)
    }

    pub(super) fn ends_in_flexible_array(&self, ty: TypeId) -> bool {
        self.members_of(ty).last().is_some_and(|last| self.unit.types.layout(last.ty).is_none())
    }

    /// The type and offset of an aggregate's member or element; `None`, unreported, past its end.
    pub(super) fn part_of(&self, ty: TypeId, position: u64) -> Option<(TypeId, u64)> {
        match self.unit.types.class(ty) {
            Class::Array(element, length) if length.is_none_or(|length| position < length) => {
                let offset = self.unit.types.layout(element)?.size.checked_mul(position)?;
                (offset < MAX_TYPE_SIZE).then_some((element, offset))
            }
            _ => self.members_of(ty).get(position as usize).map(|it| (it.ty, it.offset)),
        }
    }

    /// The positions that lead to a member, through any anonymous structs.
    pub(super) fn member_path(&mut self, whole: TypeId, name: Identifier) -> Checked<Vec<u64>> {
        let (mut path, mut ty) = (Vec::new(), whole);
        while let Class::Struct(id) = self.unit.types.class(ty) {
            let Some(&(position, _)) = self.unit.structs[id].members.get(&name.name) else {
                if self.unit.structs[id].is_damaged {
                    return None;
                }
                break;
            };
            path.push(position);
            let member = &self.members_of(ty)[position as usize];
            if !member.name.is_empty() {
                return Some(path);
            }
            ty = member.ty;
        }
        let message = format!("{} has no member {}", self.describe(whole), self.quote(name.name));
        let mut error = Diagnostic::error("unknown-member", name.span, message);
        if self.may_suggest() {
            error = error.suggest(
                &self.names[name.name],
                self.members_of(whole).iter().map(|it| it.name.as_str()),
            );
        }
        self.report(error)
    }

    pub(super) fn enum_type(&mut self, tagged: &Tagged<Enumerator>) -> Checked<TypeId> {
        let Tagged { tag, ref body, span, .. } = *tagged;
        let Some(body) = body else { return self.known_enum(tag?) };
        // The enumerators refer to the type, so it comes first and is filled in afterwards.
        let id = self.unit.types.ir.enums.push(ir::Enum {
            tag: tag.map(|tag| self.names[tag.name].to_owned()),
            span,
            is_local: self.function.is_some(),
            underlying: TypeId::INT,
            enumerators: Vec::new(),
        });
        let mut enumerators = Vec::with_capacity(body.len());
        let mut next = Some(0);
        for enumerator in body {
            let name = enumerator.name;
            let exact = enumerator
                .value
                .map_or(next, |it| self.integer_constant(it, "the value of an enumerator"));
            let value = exact.and_then(|exact| {
                i32::try_from(exact).ok().or_else(|| {
                    let message =
                        format!("the value of {} does not fit in an `int`", self.quote(name.name));
                    self.fail("invalid-enumerator", name.span, message)
                })
            });
            self.bind(
                name,
                value.map_or(Meaning::Poisoned, |value| Meaning::Enumerator(value, id)),
            );
            enumerators.extend(value.map(|value| (self.names[name.name].to_owned(), value.into())));
            next = value.map(|value| i128::from(value) + 1);
        }
        // As in gcc and clang, an enum is unsigned unless it needs a sign.
        let needs_sign = enumerators.iter().any(|&(_, value)| value < 0);
        let signedness = if needs_sign { Signedness::Signed } else { Signedness::Unsigned };
        let underlying = self.unit.types.integer(Width::Int, signedness);
        let definition = &mut self.unit.types.ir.enums[id];
        (definition.underlying, definition.enumerators) = (underlying, enumerators);
        let ty = self.unit.types.intern(Type::Enum(id));
        if let Some(tag) = tag {
            if let Some(known) = self.unit.tags.get_innermost(tag.name) {
                return self.tag_clash(
                    tag,
                    known,
                    "redefinition",
                    "is already a tag in this scope",
                );
            }
            self.unit.tags.bind(tag.name, ty);
        }
        Some(ty)
    }

    fn known_enum(&mut self, tag: Identifier) -> Checked<TypeId> {
        match self.unit.tags.get(tag.name) {
            Some(ty) if self.unit.types.class(ty).is_integer() => Some(ty),
            Some(ty) => {
                self.tag_clash(tag, ty, "redeclaration", "is the tag of a struct, not an enum")
            }
            None if self.unit.excused.contains(&tag.name) => None,
            None => {
                let error = Diagnostic::error(
                    "unknown-type",
                    tag.span,
                    format!("the enum {} is not defined", self.quote(tag.name)),
                );
                self.report(error.help("using an enum before its definition is a GNU extension, which is not supported"))
            }
        }
    }
}

/// Sets each member's offset as the C ABI does; `None` if one has no layout.
fn lay_out(types: &ir::Types, mut members: Vec<ir::Member>) -> Option<ir::StructDefinition> {
    let mut whole = ir::Layout { size: 0, align: 1 };
    for member in &mut members {
        let layout = match *types.resolve(member.ty) {
            // A flexible array member takes no room, but is aligned.
            Type::Array { element, length: None } => {
                ir::Layout { size: 0, ..types.layout(element)? }
            }
            _ => types.layout(member.ty)?,
        };
        member.offset = whole.size.checked_next_multiple_of(layout.align)?;
        whole.size = member.offset.checked_add(layout.size)?;
        whole.align = whole.align.max(layout.align);
    }
    whole.size = whole.size.checked_next_multiple_of(whole.align)?;
    Some(ir::StructDefinition { members, layout: whole, natural_align: whole.align })
}
