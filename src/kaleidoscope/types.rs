//! Kaleidoscope's types, their names and their sizes.

use rustc_hash::FxHashMap;

use crate::diagnostic::abbreviate;
use crate::ir::{Layout, Scalar};
use crate::source::Span;
use crate::support::{Table, define_id};

define_id!(
    /// Names a [`Struct`].
    StructId
);
define_id!(
    /// Names an [`Array`]. Equal arrays have equal ids.
    ArrayId
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Double,
    Int,
    Bool,
    String,
    /// C's 32-bit `int`. It is a way to store an `int`, so no expression has this type.
    CInt,
    /// The result of a function that gives nothing. A call of one gives 0.
    Void,
    Struct(StructId),
    Array(ArrayId),
    /// An expression of whole literals: an `int` where one is wanted, and a double elsewhere.
    Whole,
    /// A `raise`, which fits wherever it stands.
    Never,
    /// An expression that is fine as a step but has no value, like an `if` whose branches disagree.
    Unusable,
    /// A mistake has been reported, and no other should follow from it.
    Error,
}

/// The types that have a name without being defined.
pub const BUILT_IN: [(&str, Ty); 6] = [
    ("double", Ty::Double),
    ("int", Ty::Int),
    ("bool", Ty::Bool),
    ("string", Ty::String),
    ("cint", Ty::CInt),
    ("void", Ty::Void),
];

impl Ty {
    /// Whether it becomes a double by itself.
    pub fn is_number(self) -> bool {
        matches!(self, Ty::Double | Ty::Int | Ty::Bool | Ty::Whole | Ty::Never)
    }

    /// Whether it can stand for an `int`.
    pub fn is_whole(self) -> bool {
        matches!(self, Ty::Int | Ty::Whole | Ty::Never)
    }

    /// Whether it is handled through its address.
    pub fn is_aggregate(self) -> bool {
        matches!(self, Ty::Struct(_) | Ty::Array(_))
    }

    /// The type of an expression that reads something of this type.
    pub fn as_value(self) -> Ty {
        match self {
            Ty::CInt => Ty::Int,
            Ty::Void => Ty::Whole,
            other => other,
        }
    }

    /// What an expression of this type is computed as, where `wanted` is asked of it.
    pub fn settled(self, wanted: Ty) -> Ty {
        match (self, wanted) {
            (Ty::Whole, Ty::Int) => Ty::Int,
            (Ty::Whole, _) | (Ty::Never, Ty::Never | Ty::Whole) => Ty::Double,
            (Ty::Never, _) => wanted,
            _ => self,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: String,
    pub span: Span,
    pub fields: Vec<Field>,
    pub layout: Layout,
    /// A mistake has left its fields unknown.
    pub is_broken: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub span: Span,
    pub ty: Ty,
    pub offset: u64,
}

/// The elements of all dimensions lie end to end, as in C.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// Never an array.
    pub base: Ty,
    /// Outermost first. `None` is known only at run time.
    pub lengths: Vec<Option<u64>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub parameters: Vec<Ty>,
    pub result: Ty,
}

impl Signature {
    /// That of a function with no annotations.
    pub fn plain(arity: usize) -> Self {
        Self { parameters: vec![Ty::Double; arity], result: Ty::Double }
    }

    pub fn is_plain(&self) -> bool {
        self.parameters.iter().chain([&self.result]).all(|&ty| ty == Ty::Double)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Types {
    pub structs: Table<StructId, Struct>,
    /// The struct that each name means now.
    struct_ids: FxHashMap<String, StructId>,
    arrays: Table<ArrayId, Array>,
    array_ids: FxHashMap<Array, ArrayId>,
}

impl Types {
    pub fn find_struct(&self, name: &str) -> Option<StructId> {
        self.struct_ids.get(name).copied()
    }

    pub fn struct_names(&self) -> impl Iterator<Item = &str> {
        self.struct_ids.keys().map(String::as_str)
    }

    pub fn add_struct(&mut self, definition: Struct) -> StructId {
        let name = definition.name.clone();
        let id = self.structs.push(definition);
        self.struct_ids.insert(name, id);
        id
    }

    /// Makes `name` mean `id`, or no struct.
    pub fn rebind(&mut self, name: &str, id: Option<StructId>) {
        match id {
            Some(id) => self.struct_ids.insert(name.to_owned(), id),
            None => self.struct_ids.remove(name),
        };
    }

    /// With no lengths it is `base` itself.
    pub fn array(&mut self, base: Ty, lengths: Vec<Option<u64>>) -> Ty {
        if lengths.is_empty() || base == Ty::Error {
            return base;
        }
        let entry = self.array_ids.entry(Array { base, lengths });
        Ty::Array(*entry.or_insert_with_key(|array| self.arrays.push(array.clone())))
    }

    /// What an array is made of, or else the type itself.
    pub fn base(&self, ty: Ty) -> Ty {
        if let Ty::Array(id) = ty { self.arrays[id].base } else { ty }
    }

    /// Empty unless it is an array.
    pub fn lengths(&self, ty: Ty) -> &[Option<u64>] {
        if let Ty::Array(id) = ty { &self.arrays[id].lengths } else { &[] }
    }

    /// How many of its lengths are known only at run time.
    pub fn open_lengths(&self, ty: Ty) -> usize {
        self.lengths(ty).iter().filter(|length| length.is_none()).count()
    }

    /// `None` if it is known only at run time, or does not fit 64 bits.
    pub fn layout(&self, ty: Ty) -> Option<Layout> {
        let one = self.base_layout(ty);
        let mut lengths = self.lengths(ty).iter();
        let size = lengths.try_fold(one.size, |size, &length| size.checked_mul(length?))?;
        Some(Layout { size, ..one })
    }

    /// The layout of [`Self::base`].
    pub fn base_layout(&self, ty: Ty) -> Layout {
        match self.base(ty) {
            Ty::Struct(id) => self.structs[id].layout,
            Ty::Bool => Scalar::I8.layout(),
            Ty::CInt => Scalar::I32.layout(),
            _ => Scalar::I64.layout(),
        }
    }

    /// Whether two arrays differ at most in their lengths.
    pub fn have_one_shape(&self, first: Ty, second: Ty) -> bool {
        self.base(first) == self.base(second)
            && self.lengths(first).len() == self.lengths(second).len()
    }

    /// Whether a value of type `found` can be used as a `wanted`. Lengths that are not known yet
    /// are compared at run time.
    pub fn converts(&self, found: Ty, wanted: Ty) -> bool {
        match (found, wanted) {
            (Ty::Error | Ty::Never, _) | (_, Ty::Error) => true,
            (_, Ty::Double) => found.is_number(),
            (_, Ty::Int) => found.is_whole(),
            (Ty::Array(_), Ty::Array(_)) => {
                let mut pairs = self.lengths(found).iter().zip(self.lengths(wanted));
                self.have_one_shape(found, wanted)
                    && pairs.all(|(&a, &b)| a.zip(b).is_none_or(|(a, b)| a == b))
            }
            _ => found == wanted,
        }
    }

    /// The type of an expression that gives one of two values.
    pub fn join(&mut self, first: Ty, second: Ty) -> Ty {
        match (first, second) {
            _ if first == second => first,
            (Ty::Error, _) | (_, Ty::Error) => Ty::Error,
            (Ty::Never, other) | (other, Ty::Never) => other,
            _ if first.is_whole() && second.is_whole() => Ty::Int,
            _ if first.is_number() && second.is_number() => Ty::Double,
            (Ty::Array(_), Ty::Array(_)) if self.have_one_shape(first, second) => {
                let pairs = self.lengths(first).iter().zip(self.lengths(second));
                let lengths = pairs.map(|(&a, &b)| a.filter(|_| a == b)).collect();
                self.array(self.base(first), lengths)
            }
            _ => Ty::Unusable,
        }
    }

    /// As a message shows it, with its quotes.
    pub fn describe(&self, ty: Ty) -> String {
        let is_replaced = matches!(self.base(ty), Ty::Struct(id) if !self.has_name(id));
        format!("{}`{}`", if is_replaced { "an earlier " } else { "" }, self.spell(ty))
    }

    /// Whether the struct's name still means it.
    pub fn has_name(&self, id: StructId) -> bool {
        self.find_struct(&self.structs[id].name) == Some(id)
    }

    /// As an annotation would be written.
    pub fn spell(&self, ty: Ty) -> String {
        let base = match self.base(ty) {
            Ty::Struct(id) => abbreviate(&self.structs[id].name),
            base => BUILT_IN.iter().find(|it| it.1 == base).map_or("double", |it| it.0).into(),
        };
        let brackets = self.lengths(ty).iter().map(|length| match length {
            Some(length) => format!("[{length}]"),
            None => "[]".to_owned(),
        });
        base.into_owned() + &brackets.collect::<String>()
    }

    /// As in `(int, double[]) -> double`.
    pub fn spell_signature(&self, signature: &Signature) -> String {
        let parameters: Vec<_> = signature.parameters.iter().map(|&ty| self.spell(ty)).collect();
        format!("({}) -> {}", abbreviate(&parameters.join(", ")), self.spell(signature.result))
    }
}
