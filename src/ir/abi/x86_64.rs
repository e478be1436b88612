//! The System V convention: each word of a small aggregate gets a class from what lies in it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;
use crate::ir::{Bits, Precision};
use crate::support::with_stack;

const INTEGER_REGISTERS: usize = 6;
const FLOAT_REGISTERS: usize = 8;

pub const LIST: ListLayout = ListLayout {
    stack: 8,
    banks: &[
        Bank { is_float: false, area: 16, position: 0, end: 48, step: 8 },
        Bank { is_float: true, area: 16, position: 4, end: 176, step: 16 },
    ],
    closes_banks: false,
    aligns_pairs: false,
};

pub fn convention(
    types: &Types,
    result: TypeId,
    arguments: impl Iterator<Item = TypeId>,
) -> Convention {
    let result = result_passing(types, result);
    let integers = INTEGER_REGISTERS - usize::from(result == Passing::Reference);
    let mut free = Free { integers, floats: FLOAT_REGISTERS };
    Convention { result, arguments: arguments.map(|ty| free.argument(types, ty)).collect() }
}

fn result_passing(types: &Types, ty: TypeId) -> Passing {
    if let Some(scalar) = types.scalar(ty) {
        return Passing::Scalar(scalar, narrow_extension(types, ty, scalar));
    }
    if *types.resolve(ty) == Type::Complex(Precision::X87LongDouble) {
        return Passing::Parts(vec![Part::whole(0, Scalar::F80), Part::whole(16, Scalar::F80)]);
    }
    match parts(types, ty) {
        Some(parts) if parts.is_empty() => Passing::Ignored,
        Some(parts) => Passing::Parts(parts),
        None if is_all_padding(types, ty) => Passing::Ignored,
        None => Passing::Reference,
    }
}

/// The argument registers that are left.
struct Free {
    integers: usize,
    floats: usize,
}

impl Free {
    fn argument(&mut self, types: &Types, ty: TypeId) -> Passing {
        if let Some(scalar) = types.scalar(ty) {
            self.take(&[Part::whole(0, scalar)]);
            return Passing::Scalar(scalar, narrow_extension(types, ty, scalar));
        }
        match parts(types, ty) {
            Some(parts) if parts.is_empty() => Passing::Ignored,
            Some(parts) if self.take(&parts) => Passing::Parts(parts),
            _ if is_all_padding(types, ty) => Passing::Ignored,
            _ => Passing::Copied { align: plain_layout(types, ty).align.max(WORD) },
        }
    }

    /// Takes registers for all of `parts`, or for none.
    fn take(&mut self, parts: &[Part]) -> bool {
        let floats = parts.iter().filter(|part| part.scalar.is_float()).count();
        let integer_parts = parts.iter().filter(|part| !part.scalar.is_float());
        let integers: usize = integer_parts.map(|part| part.size.div_ceil(WORD) as usize).sum();
        let is_x87 = parts.iter().any(|part| part.scalar == Scalar::F80);
        let fits = !is_x87 && integers <= self.integers && floats <= self.floats;
        if fits {
            self.integers -= integers;
            self.floats -= floats;
        }
        fits
    }
}

/// Whether it holds nothing but unnamed bit-fields and arrays of no length. gcc gives such an
/// aggregate its registers, but no memory.
pub fn is_all_padding(types: &Types, ty: TypeId) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = vec![ty];
    while let Some(ty) = pending.pop() {
        match *types.resolve(ty) {
            Type::Array { length: None | Some(0), .. } => {}
            Type::Array { element, .. } => pending.push(element),
            Type::Struct(id) if seen.insert(id) => {
                let held =
                    members(types, id).iter().filter(|it| it.bits.is_none() || !it.name.is_empty());
                pending.extend(held.map(|member| member.ty));
            }
            Type::Struct(_) => {}
            _ => return false,
        }
    }
    true
}

/// What an aggregate has in registers; `None` if it belongs in memory.
fn parts(types: &Types, ty: TypeId) -> Option<Vec<Part>> {
    let size = plain_layout(types, ty).size;
    if size == 0 {
        return Some(Vec::new());
    }
    let classes = Classifier { types, known: FxHashMap::default() }.classify(ty, 0)?;
    let part = |(class, offset): (Class, u64)| {
        let left = size.saturating_sub(offset);
        let scalar = match class {
            Class::Padding | Class::FloatUp | Class::X87Up => return None,
            Class::Integer => Scalar::integer(left.min(WORD).next_power_of_two())?,
            Class::Float if offset == 0 && classes[1] == Class::FloatUp => Scalar::F128,
            Class::Float if left <= 4 => Scalar::F32,
            Class::Float => Scalar::F64,
            Class::X87 => Scalar::F80,
        };
        Some(Part::within(size, offset, scalar))
    };
    Some(classes.into_iter().zip([0, WORD]).filter_map(part).collect())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Padding,
    Integer,
    Float,
    /// The second word of a value that one SSE register holds.
    FloatUp,
    X87,
    X87Up,
}

impl Class {
    /// The class of a word that holds both; `None` sends the aggregate to memory.
    fn merge(self, other: Class) -> Option<Class> {
        match (self, other) {
            _ if self == other => Some(self),
            (Class::Padding, only) | (only, Class::Padding) => Some(only),
            (Class::Integer, _) | (_, Class::Integer) => Some(Class::Integer),
            (Class::X87 | Class::X87Up, _) | (_, Class::X87 | Class::X87Up) => None,
            _ => Some(Class::Float),
        }
    }
}

/// The classes of the word in which a value starts, and of the next.
type Classes = [Class; 2];

const NOTHING: Classes = [Class::Padding; 2];

struct Classifier<'a> {
    types: &'a Types,
    /// By offset. Without it, unions of unions take exponential time.
    known: FxHashMap<(StructId, u64), Option<Classes>>,
}

impl Classifier<'_> {
    /// The classes of a `ty` at `offset` in the argument; `None` sends the argument to memory.
    fn classify(&mut self, ty: TypeId, offset: u64) -> Option<Classes> {
        if let Some(scalar) = self.types.scalar(ty) {
            return classify_scalar(scalar, offset);
        }
        let words = words_spanned(offset, plain_layout(self.types, ty).size);
        let mut classes = match *self.types.resolve(ty) {
            _ if words > 2 => return None,
            _ if words == 0 => return Some(NOTHING),
            Type::Array { length: None, .. } => return Some(NOTHING),
            Type::Complex(precision) => [classify_scalar(precision.scalar(), offset)?[0]; 2],
            // gcc looks at the first element alone, even where the length is zero.
            Type::Array { element, .. } => {
                let first = with_stack(|| self.classify(element, offset))?;
                let spans_two = words_spanned(offset, plain_layout(self.types, element).size) == 2;
                if spans_two { first } else { [first[0]; 2] }
            }
            Type::Struct(id) => self.classify_struct(id, offset)?,
            _ => return None,
        };
        classes[words as usize..].fill(Class::Padding);
        match classes {
            [first, Class::X87Up] if first != Class::X87 => None,
            [first, Class::FloatUp] if first != Class::Float => Some([first, Class::Float]),
            _ => Some(classes),
        }
    }

    fn classify_struct(&mut self, id: StructId, offset: u64) -> Option<Classes> {
        if let Some(&known) = self.known.get(&(id, offset)) {
            return known;
        }
        let classes = members(self.types, id).iter().try_fold(NOTHING, |mut classes, member| {
            let start = offset + member.offset;
            let own = match member.bits {
                // In a union gcc takes a bit-field for a whole integer, even one of no width.
                Some(bits) if self.types.structs[id].is_union => {
                    classify_scalar(bit_field_scalar(bits.width), start)?
                }
                Some(bits) => classify_bits(bits, start),
                None => with_stack(|| self.classify(member.ty, start))?,
            };
            let first_word = (start / WORD - offset / WORD) as usize;
            for (class, own) in classes.iter_mut().skip(first_word).zip(own) {
                *class = class.merge(own)?;
            }
            Some(classes)
        });
        self.known.insert((id, offset), classes);
        classes
    }
}

fn words_spanned(offset: u64, size: u64) -> u64 {
    (offset % WORD + size).div_ceil(WORD)
}

fn classify_scalar(scalar: Scalar, offset: u64) -> Option<Classes> {
    offset.is_multiple_of(scalar.size()).then_some(match scalar {
        Scalar::I128 => [Class::Integer; 2],
        Scalar::F80 => [Class::X87, Class::X87Up],
        Scalar::F128 => [Class::Float, Class::FloatUp],
        Scalar::F32 | Scalar::F64 => [Class::Float, Class::Padding],
        _ => [Class::Integer, Class::Padding],
    })
}

fn classify_bits(bits: Bits, offset: u64) -> Classes {
    let size = (u64::from(bits.start) + u64::from(bits.width)).div_ceil(8);
    match words_spanned(offset, size) {
        _ if bits.width == 0 => NOTHING,
        1 => [Class::Integer, Class::Padding],
        _ => [Class::Integer; 2],
    }
}
