//! Finds the members of a struct or union, and the elements of an array.

use super::*;
use crate::c::types::MAX_TYPE_SIZE;
use crate::ir::Bits;
use crate::support::Id;

#[derive(Default)]
pub struct StructFacts {
    /// For each name, the position of the member that has it or is an anonymous struct that does.
    pub members: FxHashMap<Name, (u64, Span)>,
    /// The alignment of each member, by position.
    pub aligns: Vec<u64>,
    pub has_body: bool,
    pub anonymous_depth: u32,
    pub has_const_member: bool,
    pub has_vector: bool,
    /// A mistake may have cost it a member.
    pub is_damaged: bool,
}

/// A member or an element, and where it lies in its aggregate.
#[derive(Clone, Copy)]
pub struct Subobject {
    pub ty: TypeId,
    pub offset: u64,
    pub bits: Option<Bits>,
}

impl Checker<'_> {
    pub(super) fn facts_of(&mut self, id: StructId) -> &mut StructFacts {
        while self.env.structs.len() <= id.index() {
            self.env.structs.push(StructFacts::default());
        }
        &mut self.env.structs[id]
    }

    /// An aggregate's member or element; `None`, unreported, past its end.
    pub(super) fn part_of(&self, ty: TypeId, position: u64) -> Option<Subobject> {
        let Class::Array(element, extent) = self.env.types.class(ty) else {
            let member = self.env.types.members(ty).get(position as usize)?;
            return Some(Subobject { ty: member.ty, offset: member.offset, bits: member.bits });
        };
        if matches!(extent, Extent::Fixed(length) if position >= length) {
            return None;
        }
        let offset = self.env.types.layout(element)?.size.checked_mul(position)?;
        (offset < MAX_TYPE_SIZE).then_some(Subobject { ty: element, offset, bits: None })
    }

    /// The positions that lead to a member, through any anonymous structs.
    pub(super) fn member_path(&mut self, whole: TypeId, name: Identifier) -> Checked<Vec<u64>> {
        let mut path = Vec::new();
        let mut ty = whole;
        while let Class::Struct(id) = self.env.types.class(ty) {
            let Some(position) = self.position_of(id, ty, name.name) else {
                if self.facts_of(id).is_damaged {
                    return None;
                }
                break;
            };
            path.push(position);
            let member = self.env.types.members(ty).get(position as usize)?;
            if !member.name.is_empty() {
                return Some(path);
            }
            ty = member.ty;
        }
        let message = format!("{} has no member {}", self.describe(whole), self.quote(name.name));
        let mut error = Diagnostic::error("unknown-member", name.span, message);
        if self.may_suggest() {
            let members = self.env.types.members(whole).iter().map(|it| it.name.as_str());
            error = error.suggest(&self.names[name.name], members);
        }
        self.report(error)
    }

    fn position_of(&mut self, id: StructId, ty: TypeId, name: Name) -> Option<u64> {
        if self.facts_of(id).has_body {
            return self.facts_of(id).members.get(&name).map(|&(position, _)| position);
        }
        // The compiler's own structs have members, but no body in the source.
        let mut members = self.env.types.members(ty).iter();
        members.position(|member| member.name == self.names[name]).map(|position| position as u64)
    }

    /// The alignment of a member, which attributes and packing may have changed.
    pub(super) fn member_align(&mut self, mut ty: TypeId, name: Identifier) -> Checked<u64> {
        self.complete(ty, name.span, "this struct")?;
        let mut align = None;
        for position in self.member_path(ty, name)? {
            let Class::Struct(id) = self.env.types.class(ty) else { break };
            align = self.facts_of(id).aligns.get(position as usize).copied();
            ty = self.part_of(ty, position)?.ty;
        }
        align.or(self.env.types.align(ty))
    }
}
