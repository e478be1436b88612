//! Structs and unions, and the tags that they share with enums (C17 6.7.2.1 and 6.7.2.3).

use super::attributes::Traits;
use super::declarator::Base;
use super::members::StructFacts;
use super::*;
use crate::c::ast::{BaseType, Declaration, Declarator, Specifiers, StructSpecifier};
use crate::c::types::MAX_TYPE_SIZE;
use crate::ir::layout::{Arrangement, Field, lay_out};
use crate::ir::{Bits, Layout, Type};

/// A member of an anonymous struct is entered in each struct around it, so their depth is limited.
const MAX_ANONYMOUS_DEPTH: u32 = 63;

#[derive(Clone, Copy)]
pub struct Tag {
    ty: TypeId,
    provenance: Provenance,
}

/// A struct whose members are being read.
struct Draft {
    id: StructId,
    fields: Vec<Field>,
    is_packed: bool,
}

impl Checker<'_> {
    /// The type that a tag names. One that `is_defined` here is new unless this scope has it.
    pub(super) fn known_tag(&self, tag: Identifier, is_defined: bool) -> Option<TypeId> {
        if !is_defined {
            return Some(self.env.tags.get(tag.name)?.ty);
        }
        let Tag { ty, provenance } = self.env.tags.get_innermost(tag.name)?;
        let is_taken_over =
            self.env.types.layout(ty).is_some() && self.may_take_over(tag.name, provenance);
        (!is_taken_over).then_some(ty)
    }

    pub(super) fn bind_tag(&mut self, tag: Option<Identifier>, ty: TypeId) {
        if let Some(tag) = tag {
            self.env.tags.bind(tag.name, Tag { ty, provenance: self.item.provenance });
        }
    }

    pub(super) fn struct_type(
        &mut self,
        specifier: &StructSpecifier,
        stands_alone: bool,
    ) -> Checked<TypeId> {
        let StructSpecifier { is_union, ref tagged, .. } = *specifier;
        let known = tagged.tag.and_then(|tag| match tagged.body {
            None if stands_alone => self.env.tags.get_innermost(tag.name).map(|it| it.ty),
            _ => self.known_tag(tag, tagged.body.is_some()),
        });
        let ty = known.unwrap_or_else(|| {
            let id = self.env.types.ir.structs.push(ir::Struct {
                is_union,
                tag: tagged.tag.map(|tag| self.names[tag.name].to_owned()),
                span: Some(tagged.span),
                is_local: self.function.is_some(),
                definition: None,
            });
            let ty = self.env.types.intern(Type::Struct(id));
            self.bind_tag(tagged.tag, ty);
            ty
        });
        let id = match self.env.types.class(ty) {
            Class::Struct(id) if self.env.types.is_union(ty) == is_union => id,
            _ => {
                return self.wrong_tag(
                    tagged.tag?,
                    ty,
                    if is_union { "a union" } else { "a struct" },
                );
            }
        };
        if let Some(body) = &tagged.body {
            if std::mem::replace(&mut self.facts_of(id).has_body, true) {
                self.facts_of(id).is_damaged = true;
                return self.tag_clash(tagged.tag?, ty, "redefinition", "is already defined");
            }
            self.env.types.ir.structs[id].span = Some(tagged.span);
            self.facts_of(id).is_damaged = tagged.has_syntax_error;
            self.define_struct(id, specifier, body);
        }
        Some(ty)
    }

    pub(super) fn wrong_tag<T>(
        &mut self,
        tag: Identifier,
        known: TypeId,
        wanted: &str,
    ) -> Checked<T> {
        let kind = match self.env.types.class(known) {
            Class::Struct(_) if self.env.types.is_union(known) => "a union",
            Class::Struct(_) => "a struct",
            _ => "an enum",
        };
        self.tag_clash(tag, known, "redeclaration", &format!("is the tag of {kind}, not {wanted}"))
    }

    pub(super) fn tag_clash<T>(
        &mut self,
        tag: Identifier,
        known: TypeId,
        code: &'static str,
        problem: &str,
    ) -> Checked<T> {
        let types = &self.env.types.ir;
        let earlier = match types[known] {
            Type::Struct(id) => types.structs[id].span?,
            Type::Enum(id) => types.enums[id].span,
            _ => return None,
        };
        self.redeclared(code, tag, problem, earlier)
    }

    fn define_struct(&mut self, id: StructId, specifier: &StructSpecifier, body: &[Declaration]) {
        let StructSpecifier { is_union, pack, ref tagged } = *specifier;
        let traits = self.traits(Traits::default(), &tagged.attributes);
        let mut draft = Draft { id, fields: Vec::new(), is_packed: traits.is_packed };
        for declaration in body {
            if self.member_declaration(&mut draft, declaration).is_none() {
                self.facts_of(id).is_damaged = true;
            }
        }
        self.check_flexible_members(&draft.fields, is_union);
        self.facts_of(id).aligns = draft.fields.iter().map(|it| it.member_align(pack)).collect();
        let arrangement = Arrangement { is_union, align: traits.align, pack };
        let laid_out = lay_out(draft.fields, arrangement, self.env.types.target);
        let definition =
            laid_out.filter(|it| it.layout.size <= MAX_TYPE_SIZE).unwrap_or_else(|| {
                self.complain("too-large", tagged.span, "this struct is too large");
                *self.facts_of(id) =
                    StructFacts { is_damaged: true, has_body: true, ..StructFacts::default() };
                let layout = Layout { size: 1, align: 1 };
                ir::StructDefinition { members: Vec::new(), layout, natural_align: 1 }
            });
        self.env.types.ir.structs[id].definition = Some(definition);
        if traits.is_transparent && is_union {
            self.env.types.transparent_unions.insert(id);
        }
    }

    fn check_flexible_members(&mut self, fields: &[Field], is_union: bool) {
        let is_misplaced = |&(position, field): &(usize, &Field)| {
            self.env.types.layout(field.member.ty).is_none()
                && (is_union || position == 0 || position + 1 < fields.len())
        };
        let misplaced = fields.iter().enumerate().find(is_misplaced);
        if let Some(span) = misplaced.and_then(|(_, field)| field.member.span) {
            let message = "an array with no length must be the last member, and not the only one";
            self.complain("incomplete-type", span, message);
        }
    }

    fn member_declaration(&mut self, draft: &mut Draft, declaration: &Declaration) -> Checked<()> {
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
        let base = self.base(specifiers, false);
        if declarators.is_empty() {
            return self.anonymous_member(draft, specifiers, &base);
        }
        let mut outcome = Some(());
        for declarator in declarators {
            let declarator = &self.ast.declarators[declarator.declarator];
            outcome = self.declared_member(draft, &base, declarator).and(outcome);
        }
        outcome
    }

    fn declared_member(
        &mut self,
        draft: &mut Draft,
        base: &Base,
        declarator: &Declarator,
    ) -> Checked<()> {
        let span = declarator.name.map_or(declarator.span, |name| name.span);
        let Base { ty, traits } = self.base_for(base, declarator);
        let ty = self.derive(ty, declarator, 0)?;
        if self.env.types.class(ty).is_function() {
            return self.fail("invalid-type", span, "a member cannot be a function");
        }
        if self.env.types.is_variably_modified(ty) {
            return self.refuse(span, "members with a variable length are");
        }
        let is_flexible = matches!(self.env.types.class(ty), Class::Array(_, Extent::Unknown));
        if !is_flexible && self.env.types.layout(ty).is_none() {
            let subject = declarator.name.map_or("this member".into(), |it| self.quote(it.name));
            self.complete(ty, span, &subject)?;
        }
        let bits = match declarator.width {
            Some(width) => Some(self.bit_field(ty, width, declarator, &traits)?),
            None => None,
        };
        let mut name = String::new();
        if let Some(identifier) = declarator.name {
            self.enter_member(draft.id, identifier, draft.fields.len())?;
            name.push_str(&self.names[identifier.name]);
        }
        self.add_field(draft, ir::Member { name, span: Some(span), ty, offset: 0, bits }, &traits)
    }

    fn bit_field(
        &mut self,
        ty: TypeId,
        width: ExpressionId,
        declarator: &Declarator,
        traits: &Traits,
    ) -> Checked<Bits> {
        self.forbid_alignas(traits, "a bit-field");
        let types = &self.env.types;
        let widest = match types.class(ty) {
            Class::BOOL => 1,
            Class::Integer(width, _) if !types.qualifiers(ty).has(Qualifiers::ATOMIC) => {
                8 * i128::from(width.scalar().size())
            }
            _ => {
                let message = format!("a bit-field cannot have the type {}", self.describe(ty));
                return self.fail("invalid-type", declarator.span, message);
            }
        };
        let narrowest = i128::from(declarator.name.is_some());
        let value = self.integer_constant(width, "the width of a bit-field")?;
        if !(narrowest..=widest).contains(&value) {
            let message =
                format!("the width of this bit-field must be from {narrowest} to {widest}");
            return self.fail("invalid-type", self.span_of(width), message);
        }
        Some(Bits { start: 0, width: value as u8 })
    }

    fn anonymous_member(
        &mut self,
        draft: &mut Draft,
        specifiers: &Specifiers,
        base: &Base,
    ) -> Checked<()> {
        let span = specifiers.span;
        let ty = base.ty?;
        let inner = match (&specifiers.base, self.env.types.class(ty)) {
            (BaseType::Struct(it), Class::Struct(inner)) if it.tagged.tag.is_none() => inner,
            _ => {
                self.warn("empty-declaration", PEDANTIC_DEFAULT, span, "this declares no member");
                return Some(());
            }
        };
        let StructFacts { anonymous_depth, is_damaged, .. } = *self.facts_of(inner);
        if anonymous_depth == MAX_ANONYMOUS_DEPTH {
            let message =
                format!("anonymous structs are nested more than {MAX_ANONYMOUS_DEPTH} levels deep");
            return self.fail("too-deep", span, message);
        }
        if is_damaged {
            return None;
        }
        let depth = &mut self.facts_of(draft.id).anonymous_depth;
        *depth = (anonymous_depth + 1).max(*depth);
        let members = self.facts_of(inner).members.iter();
        let names: Vec<_> = members.map(|(&name, &(_, span))| Identifier { name, span }).collect();
        for name in names {
            self.enter_member(draft.id, name, draft.fields.len());
        }
        let member =
            ir::Member { name: String::new(), span: Some(span), ty, offset: 0, bits: None };
        self.add_field(draft, member, &base.traits)
    }

    fn add_field(&mut self, draft: &mut Draft, member: ir::Member, traits: &Traits) -> Checked<()> {
        let ty = member.ty;
        let types = &self.env.types;
        let layout = types.layout(ty).unwrap_or(Layout { size: 0, align: types.align(ty)? });
        let mut has_const_member = types.is_const(ty);
        let class = types.class(types.innermost(ty));
        let mut has_vector = matches!(class, Class::Vector(_));
        if let Class::Struct(inner) = class {
            has_const_member |= self.facts_of(inner).has_const_member;
            has_vector |= self.facts_of(inner).has_vector;
        }
        let facts = self.facts_of(draft.id);
        facts.has_const_member |= has_const_member;
        facts.has_vector |= has_vector;
        self.check_alignas(ty, traits);
        let is_packed = draft.is_packed || traits.is_packed;
        draft.fields.push(Field { member, layout, align: traits.align, is_packed });
        Some(())
    }

    fn enter_member(&mut self, id: StructId, name: Identifier, position: usize) -> Checked<()> {
        if let Some(&(_, earlier)) = self.facts_of(id).members.get(&name.name) {
            return self.redeclared("redeclaration", name, "is already a member", earlier);
        }
        self.facts_of(id).members.insert(name.name, (position as u64, name.span));
        Some(())
    }
}
