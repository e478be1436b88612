//! Places the members of a struct or union, as gcc does on each target.

use super::{Architecture, Bits, Layout, Member, StructDefinition, Target, TypeId};

/// A member that has no offset yet. Of its [`Bits`], only the width is known.
pub struct Field {
    pub member: Member,
    /// Of its type. A flexible array member has the size 0.
    pub layout: Layout,
    /// From `_Alignas` or an attribute.
    pub align: Option<u64>,
    /// It has the attribute `packed`, or its struct does.
    pub is_packed: bool,
}

impl Field {
    /// Its alignment in the struct, unless it is a bit-field.
    pub fn member_align(&self, pack: Option<u64>) -> u64 {
        let usual = if self.is_packed { 1 } else { self.layout.align };
        usual.max(self.align.unwrap_or(1)).min(pack.unwrap_or(u64::MAX))
    }
}

/// What is said of the whole struct.
#[derive(Clone, Copy, Default)]
pub struct Arrangement {
    pub is_union: bool,
    /// From an attribute.
    pub align: Option<u64>,
    /// `#pragma pack`: no member is aligned to more than this.
    pub pack: Option<u64>,
}

/// `None` if its size in bits overflows.
pub fn lay_out(
    fields: Vec<Field>,
    arrangement: Arrangement,
    target: Target,
) -> Option<StructDefinition> {
    let mut members = Vec::with_capacity(fields.len());
    let mut end = 0u64;
    let mut natural_align = 1;
    for field in fields {
        let free = if arrangement.is_union { 0 } else { end };
        let slot = match field.member.bits {
            Some(bits) => bit_field_slot(&field, bits.width.into(), free, arrangement.pack)?,
            None => plain_slot(&field, free, arrangement.pack)?,
        };
        end = end.max(slot.start.checked_add(slot.length)?);
        let only_pads = field.member.bits.is_some() && field.member.name.is_empty();
        if !only_pads || target.architecture == Architecture::AArch64 {
            natural_align = natural_align.max(slot.align);
        }
        let bits = field.member.bits.map(|bits| Bits { start: (slot.start % 8) as u8, ..bits });
        members.push(Member { offset: slot.start / 8, bits, ..field.member });
    }
    let align = natural_align.max(arrangement.align.unwrap_or(1));
    let size = end.checked_next_multiple_of(8 * align)? / 8;
    Some(StructDefinition { members, layout: Layout { size, align }, natural_align })
}

/// The offsets of members that have no attributes and are no bit-fields, and the layout of their
/// struct. Every target agrees on those. `None` if its size in bits overflows.
pub fn lay_out_plain(layouts: impl Iterator<Item = Layout>) -> Option<(Vec<u64>, Layout)> {
    let member =
        Member { name: String::new(), span: None, ty: TypeId::VOID, offset: 0, bits: None };
    let field = |layout| Field { member: member.clone(), layout, align: None, is_packed: false };
    let whole = lay_out(layouts.map(field).collect(), Arrangement::default(), Target::HOST)?;
    Some((whole.members.iter().map(|member| member.offset).collect(), whole.layout))
}

/// The bits that a member takes, and the alignment in bytes that it asks of its struct.
struct Slot {
    start: u64,
    length: u64,
    align: u64,
}

fn plain_slot(field: &Field, free: u64, pack: Option<u64>) -> Option<Slot> {
    let align = field.member_align(pack);
    let start = free.checked_next_multiple_of(8 * align)?;
    Some(Slot { start, length: field.layout.size.checked_mul(8)?, align })
}

fn bit_field_slot(field: &Field, length: u64, free: u64, pack: Option<u64>) -> Option<Slot> {
    let alignment = 8 * field.layout.align;
    // `int : 0` aligns what follows, however tightly the struct is packed.
    if length == 0 {
        let align = field.layout.align.max(field.align.unwrap_or(1));
        return Some(Slot { start: free.checked_next_multiple_of(8 * align)?, length, align });
    }
    let limit = pack.unwrap_or(u64::MAX);
    let asked = field.align.map(|align| align.min(limit));
    let mut start = free.checked_next_multiple_of(asked.map_or(1, |align| 8 * align))?;
    let straddles = start % alignment + length > 8 * field.layout.size;
    if straddles && !field.is_packed && pack.is_none() {
        start = start.checked_next_multiple_of(alignment)?;
    }
    let usual = if field.is_packed && pack.is_none() { 1 } else { field.layout.align.min(limit) };
    Some(Slot { start, length, align: usual.max(asked.unwrap_or(1)) })
}
