//! AAPCS64: up to four floats of one format go in floating registers, any other aggregate of up to
//! two words in integer registers, and the rest by reference.

use rustc_hash::FxHashMap;

use super::*;
use crate::support::with_stack;

const MAX_FLOATS: u64 = 4;

pub const LIST: ListLayout = ListLayout {
    stack: 0,
    banks: &[
        Bank { is_float: false, area: 8, position: 24, end: 0, step: 8 },
        Bank { is_float: true, area: 16, position: 28, end: 0, step: 16 },
    ],
    closes_banks: true,
    aligns_pairs: true,
};

pub fn convention(
    types: &Types,
    result: TypeId,
    arguments: impl Iterator<Item = TypeId>,
) -> Convention {
    let arguments = arguments.map(|ty| passing(types, ty)).collect();
    Convention { result: passing(types, result), arguments }
}

fn passing(types: &Types, ty: TypeId) -> Passing {
    if let Some(scalar) = types.scalar(ty) {
        // Whoever receives a narrow value widens it.
        return Passing::Scalar(scalar, None);
    }
    let layout = plain_layout(types, ty);
    if layout.size == 0 {
        return Passing::Ignored;
    }
    let natural_align = match *types.resolve(ty) {
        Type::Struct(id) => types.structs[id].definition.as_ref().map_or(1, |it| it.natural_align),
        _ => layout.align,
    };
    let mut counter = FloatCounter { types, format: None, known: FxHashMap::default() };
    if let (Some(count @ 1..=MAX_FLOATS), Some(format)) = (counter.count(ty), counter.format) {
        let parts = (0..count).map(|index| Part::whole(index * format.size(), format)).collect();
        return Passing::Run { parts, align: natural_align.clamp(WORD, 2 * WORD) };
    }
    if layout.size > 2 * WORD {
        Passing::Reference
    } else {
        in_integers(layout.size, natural_align)
    }
}

struct FloatCounter<'a> {
    types: &'a Types,
    /// That of the first float met.
    format: Option<Scalar>,
    /// Without it, unions of unions take exponential time.
    known: FxHashMap<StructId, u64>,
}

impl FloatCounter<'_> {
    /// The floats that `ty` consists of; `None` if it holds anything else, padding included.
    fn count(&mut self, ty: TypeId) -> Option<u64> {
        let count = match *self.types.resolve(ty) {
            Type::Floating(precision) => self.agree_on(precision.scalar()).then_some(1)?,
            Type::Complex(precision) => self.agree_on(precision.scalar()).then_some(2)?,
            Type::Array { element, length: Some(length @ 1..) } => {
                with_stack(|| self.count(element))?.checked_mul(length)?
            }
            Type::Struct(id) => self.count_members(id)?,
            _ => return None,
        };
        let filled = count.checked_mul(self.format.map_or(0, Scalar::size))?;
        (filled == plain_layout(self.types, ty).size).then_some(count)
    }

    fn count_members(&mut self, id: StructId) -> Option<u64> {
        if let Some(&known) = self.known.get(&id) {
            return Some(known);
        }
        let is_union = self.types.structs[id].is_union;
        let mut total = 0;
        for member in members(self.types, id).iter().filter(|it| is_union || !is_zero_width(it)) {
            let count = with_stack(|| self.count(member.ty))?;
            total = if is_union { count.max(total) } else { total + count };
        }
        self.known.insert(id, total);
        Some(total)
    }

    fn agree_on(&mut self, format: Scalar) -> bool {
        *self.format.get_or_insert(format) == format
    }
}
