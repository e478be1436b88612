//! LP64D: a struct of one or two floats, or of a float and an integer, goes in registers of those
//! kinds while they last. Any other aggregate of up to two words goes in integer registers.

use rustc_hash::FxHashMap;

use super::*;
use crate::support::with_stack;

const REGISTERS: u64 = 8;

pub const LIST: ListLayout =
    ListLayout { stack: 0, banks: &[], closes_banks: false, aligns_pairs: false };

pub fn convention(
    types: &Types,
    result: TypeId,
    arguments: impl Iterator<Item = TypeId>,
    named: Option<usize>,
) -> Convention {
    let result = Free { integers: 2, floats: 2, stacked: 0 }.pass(types, result);
    let integers = REGISTERS - u64::from(result == Passing::Reference);
    let mut free = Free { integers, floats: REGISTERS, stacked: 0 };
    let argument = |(index, ty)| {
        // An unnamed argument never goes in a floating register.
        if Some(index) == named {
            free.floats = 0;
        }
        match free.pass(types, ty) {
            // gcc's `va_arg` skips nothing for an empty aggregate.
            Passing::Padding if named.is_some_and(|named| index >= named) => Passing::Ignored,
            passing => passing,
        }
    };
    Convention { result, arguments: arguments.enumerate().map(argument).collect() }
}

/// The registers that are left.
struct Free {
    integers: u64,
    floats: u64,
    /// The words that have gone on the stack.
    stacked: u64,
}

impl Free {
    fn pass(&mut self, types: &Types, ty: TypeId) -> Passing {
        if let Some(scalar) = types.scalar(ty) {
            if !self.take(&[Part::whole(0, scalar)]) {
                self.take_words(scalar.layout());
            }
            // Even an unsigned 32-bit value is kept sign-extended.
            let extension = (scalar == Scalar::I32).then_some(Signedness::Signed);
            return Passing::Scalar(scalar, extension.or(narrow_extension(types, ty, scalar)));
        }
        let layout = plain_layout(types, ty);
        if layout.size == 0 {
            let before = self.stacked;
            self.take_words(layout);
            return if self.stacked == before { Passing::Ignored } else { Passing::Padding };
        }
        let fields = Flattener { types, known: FxHashMap::default() }.flatten(ty);
        if let Some(parts) = fields.or_else(|| sole_float(types, ty)).filter(|it| self.take(it)) {
            return Passing::Parts(parts);
        }
        if layout.size > 2 * WORD {
            self.take_words(Scalar::Pointer.layout());
            return Passing::Reference;
        }
        self.take_words(layout);
        in_integers(layout.size, layout.align)
    }

    /// Takes a register for each of `parts`, if one is a float and there are enough.
    fn take(&mut self, parts: &[Part]) -> bool {
        let is_float = |part: &&Part| matches!(part.scalar, Scalar::F32 | Scalar::F64);
        let floats = parts.iter().filter(is_float).count() as u64;
        let integers = parts.len() as u64 - floats;
        let fits = (1..=self.floats).contains(&floats) && integers <= self.integers;
        if fits {
            self.floats -= floats;
            self.integers -= integers;
        }
        fits
    }

    fn take_words(&mut self, layout: Layout) {
        if self.integers == 0 && layout.align > WORD {
            self.stacked = self.stacked.next_multiple_of(2);
        }
        let words = layout.size.div_ceil(WORD);
        self.stacked += words.saturating_sub(self.integers);
        self.integers = self.integers.saturating_sub(words);
    }
}

struct Flattener<'a> {
    types: &'a Types,
    /// Without it, empty structs of empty structs take exponential time.
    known: FxHashMap<StructId, Vec<Part>>,
}

impl Flattener<'_> {
    /// The numbers in `ty`, if there are at most two and it holds nothing else.
    fn flatten(&mut self, ty: TypeId) -> Option<Vec<Part>> {
        let parts = match *self.types.resolve(ty) {
            Type::Integer(..) | Type::Enum(_) | Type::Floating(_) => {
                vec![Part::whole(0, self.types.scalar(ty)?)]
            }
            Type::Complex(precision) => {
                let scalar = precision.scalar();
                vec![Part::whole(0, scalar), Part::whole(scalar.size(), scalar)]
            }
            Type::Array { element, length: Some(length @ 1..=2) } => {
                let one = with_stack(|| self.flatten(element)).filter(|one| !one.is_empty())?;
                let stride = plain_layout(self.types, element).size;
                (0..length).flat_map(|index| shifted(&one, index * stride)).collect()
            }
            Type::Struct(id) if !self.types.structs[id].is_union => {
                self.flatten_members(id, plain_layout(self.types, ty).size)?
            }
            _ => return None,
        };
        (parts.len() <= 2 && parts.iter().all(|part| part.scalar.size() <= WORD)).then_some(parts)
    }

    fn flatten_members(&mut self, id: StructId, size: u64) -> Option<Vec<Part>> {
        if let Some(known) = self.known.get(&id) {
            return Some(known.clone());
        }
        let mut parts = Vec::new();
        for member in members(self.types, id).iter().filter(|member| !is_zero_width(member)) {
            match member.bits {
                Some(bits) => {
                    parts.push(Part::within(size, member.offset, bit_field_scalar(bits.width)))
                }
                None => {
                    parts.extend(shifted(&with_stack(|| self.flatten(member.ty))?, member.offset))
                }
            }
        }
        self.known.insert(id, parts.clone());
        Some(parts)
    }
}

fn shifted(parts: &[Part], bytes: u64) -> impl Iterator<Item = Part> {
    parts.iter().map(move |&part| Part { offset: part.offset + bytes, ..part })
}

/// gcc takes an aligned struct that one real or complex float fills for that float, even beside
/// members of no size that keep it from being flattened, as in `struct { float f; int rest[0]; }`.
fn sole_float(types: &Types, mut ty: TypeId) -> Option<Vec<Part>> {
    let Layout { size, mut align } = plain_layout(types, ty);
    loop {
        align = align.min(plain_layout(types, ty).align);
        ty = match *types.resolve(ty) {
            Type::Array { element, length: Some(1) } => element,
            Type::Struct(id) if !types.structs[id].is_union => {
                let members = members(types, id);
                let fills =
                    |it: &&Member| it.bits.is_none() && plain_layout(types, it.ty).size == size;
                let is_complete = members.iter().all(|member| types.layout(member.ty).is_some());
                members.iter().find(fills).filter(|_| is_complete)?.ty
            }
            Type::Floating(precision) | Type::Complex(precision) => {
                let is_aligned = align >= precision.scalar().size();
                return Flattener { types, known: FxHashMap::default() }
                    .flatten(ty)
                    .filter(|_| is_aligned);
            }
            _ => return None,
        };
    }
}
