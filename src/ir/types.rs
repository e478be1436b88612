//! Types as the source names them, and their layout in memory.

use rustc_hash::FxHashMap;

use super::{FunctionId, GlobalId, LocalId};
use crate::source::Span;
use crate::support::{Table, define_id, with_stack};

define_id!(
    /// Names a [`Type`]. Equal types have equal ids.
    TypeId
);
define_id!(
    /// Names a [`Struct`].
    StructId
);
define_id!(
    /// Names an [`Enum`].
    EnumId
);

/// Where the headers that are part of the compiler seem to be. No such files are on disk.
pub const BUILT_IN_FOLDER: &str = "<built-in>";

/// How the name of a local that holds an array's length starts, for us as for clang.
pub const LENGTH_PREFIX: &str = "__vla_expr";

/// What a machine register holds. Signedness belongs to operations, not to values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// The result of a comparison. It is never stored.
    Bool,
    I8,
    I16,
    I32,
    I64,
    I128,
    F32,
    F64,
    /// The x87's extended format: ten bytes, and six of padding.
    F80,
    F128,
    Pointer,
}

impl Scalar {
    /// The size in bytes, which is also the alignment.
    pub fn size(self) -> u64 {
        match self {
            Scalar::Bool | Scalar::I8 => 1,
            Scalar::I16 => 2,
            Scalar::I32 | Scalar::F32 => 4,
            Scalar::I64 | Scalar::F64 | Scalar::Pointer => 8,
            Scalar::I128 | Scalar::F80 | Scalar::F128 => 16,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::F32 | Scalar::F64 | Scalar::F80 | Scalar::F128)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 | Scalar::I128)
    }

    /// The integer of `size` bytes, if there is one.
    pub fn integer(size: u64) -> Option<Scalar> {
        use Scalar::*;
        [I8, I16, I32, I64, I128].into_iter().find(|scalar| scalar.size() == size)
    }

    pub fn layout(self) -> Layout {
        Layout { size: self.size(), align: self.size() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signed,
    Unsigned,
}

/// C's integer types without their sign, in order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    /// `_Bool`: an unsigned byte that holds 0 or 1.
    Bool,
    /// `char` with no sign written: a type of its own, whose signedness the target decides.
    PlainChar,
    Char,
    Short,
    Int,
    Long,
    LongLong,
    Int128,
}

impl Width {
    pub fn scalar(self) -> Scalar {
        match self {
            Width::Bool | Width::PlainChar | Width::Char => Scalar::I8,
            Width::Short => Scalar::I16,
            Width::Int => Scalar::I32,
            Width::Long | Width::LongLong => Scalar::I64,
            Width::Int128 => Scalar::I128,
        }
    }
}

/// C's real floating types, in order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Precision {
    Float,
    Double,
    /// `long double` on x86-64.
    X87LongDouble,
    /// `long double` on the other targets.
    QuadLongDouble,
    /// `__float128`.
    Float128,
}

impl Precision {
    pub fn scalar(self) -> Scalar {
        match self {
            Precision::Float => Scalar::F32,
            Precision::Double => Scalar::F64,
            Precision::X87LongDouble => Scalar::F80,
            Precision::QuadLongDouble | Precision::Float128 => Scalar::F128,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Precision::Float => "float",
            Precision::Double => "double",
            Precision::X87LongDouble | Precision::QuadLongDouble => "long double",
            Precision::Float128 => "__float128",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Integer(Width, Signedness),
    Floating(Precision),
    /// Two floats, the real part first. Like a struct, it is handled through its address.
    Complex(Precision),
    Pointer(TypeId),
    /// A pointer that a debugger follows by itself: how Kaleidoscope passes a struct.
    Reference(TypeId),
    /// The length is `None` in `extern int a[]` and in a flexible array member.
    Array {
        element: TypeId,
        length: Option<u64>,
    },
    /// An array whose length is known only at run time. It is never a member. A local or a global
    /// of this type holds a pointer to the elements.
    VariableArray {
        element: TypeId,
        /// `None` in a prototype.
        length: Option<Length>,
    },
    /// A GNU vector. System headers declare these, but no operation takes one, and no aggregate
    /// that holds one is passed by value.
    Vector {
        element: TypeId,
        length: u64,
    },
    Function(Signature),
    /// A struct or a union.
    Struct(StructId),
    Enum(EnumId),
    Typedef {
        name: String,
        /// `None` for one that the compiler declares, such as `__builtin_va_list`.
        span: Option<Span>,
        target: TypeId,
        /// Declared inside a function.
        is_local: bool,
        /// From an `aligned` attribute, which can also lower the alignment.
        align: Option<u64>,
    },
    Const(TypeId),
    Volatile(TypeId),
    Restrict(TypeId),
    Atomic(TypeId),
}

/// The 64-bit integer that holds the length of a [`Type::VariableArray`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Local(FunctionId, LocalId),
    /// A global array's lengths follow its pointer, so the first is word 1.
    Global {
        global: GlobalId,
        word: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// As they are passed: no arrays, and promoted in an old-style definition.
    pub parameters: Vec<TypeId>,
    pub result: TypeId,
    pub variadic: bool,
    /// False for `int f()` and an old-style definition, which tell a caller nothing.
    pub is_prototyped: bool,
}

impl Signature {
    /// With a prototype, and not variadic.
    pub fn fixed(parameters: Vec<TypeId>, result: TypeId) -> Self {
        Self { parameters, result, variadic: false, is_prototyped: true }
    }
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub is_union: bool,
    pub tag: Option<String>,
    /// `None` for one that the compiler declares, such as `__va_list_tag`.
    pub span: Option<Span>,
    /// Declared inside a function.
    pub is_local: bool,
    /// `None` while it is incomplete.
    pub definition: Option<StructDefinition>,
}

#[derive(Clone, Debug)]
pub struct StructDefinition {
    pub members: Vec<Member>,
    pub layout: Layout,
    /// The alignment that the members alone ask for, without an attribute on the whole. AArch64
    /// passes arguments by it.
    pub natural_align: u64,
}

#[derive(Clone, Debug)]
pub struct Member {
    /// Empty for an anonymous struct or union, whose members count as the outer one's, and for a
    /// bit-field that only pads.
    pub name: String,
    pub span: Option<Span>,
    pub ty: TypeId,
    /// For a bit-field, that of the byte which holds its first bit.
    pub offset: u64,
    pub bits: Option<Bits>,
}

/// Where a bit-field lies, from the least significant bit of the byte at its offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    /// Less than 8.
    pub start: u8,
    /// Zero for a bit-field that only aligns the next.
    pub width: u8,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub tag: Option<String>,
    pub span: Span,
    /// Declared inside a function.
    pub is_local: bool,
    /// The integer type that holds it.
    pub underlying: TypeId,
    /// Each value is to be read with the signedness of `underlying`. Empty while it is incomplete.
    pub enumerators: Vec<(String, i64)>,
}

/// Size and alignment, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

/// The types of one module.
#[derive(Clone, Debug)]
pub struct Types {
    types: Table<TypeId, Type>,
    ids: FxHashMap<Type, TypeId>,
    pub structs: Table<StructId, Struct>,
    pub enums: Table<EnumId, Enum>,
    /// The types that each function names in a cast or through an enumerator. Debuggers should know
    /// them even if no variable has them.
    pub mentioned: FxHashMap<FunctionId, Vec<TypeId>>,
}

impl TypeId {
    pub const VOID: TypeId = TypeId(0);
    pub const INT: TypeId = TypeId(1);
    pub const DOUBLE: TypeId = TypeId(2);
}

impl Default for Types {
    fn default() -> Self {
        let (types, ids, structs, enums, mentioned) = Default::default();
        let mut this = Self { types, ids, structs, enums, mentioned };
        for ty in [
            Type::Void,
            Type::Integer(Width::Int, Signedness::Signed),
            Type::Floating(Precision::Double),
        ] {
            this.intern(ty);
        }
        this
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id]
    }
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        *self.ids.entry(ty).or_insert_with_key(|ty| self.types.push(ty.clone()))
    }

    /// A plain type whose values are held as `scalar`.
    pub fn holder(&mut self, scalar: Scalar) -> TypeId {
        let integer = |width| Type::Integer(width, Signedness::Signed);
        self.intern(match scalar {
            Scalar::Bool | Scalar::I8 => integer(Width::Char),
            Scalar::I16 => integer(Width::Short),
            Scalar::I32 => integer(Width::Int),
            Scalar::I64 => integer(Width::Long),
            Scalar::I128 => integer(Width::Int128),
            Scalar::F32 => Type::Floating(Precision::Float),
            Scalar::F64 => Type::Floating(Precision::Double),
            Scalar::F80 => Type::Floating(Precision::X87LongDouble),
            Scalar::F128 => Type::Floating(Precision::Float128),
            Scalar::Pointer => Type::Pointer(TypeId::VOID),
        })
    }

    /// The type behind any typedefs and qualifiers.
    pub fn resolve(&self, mut id: TypeId) -> &Type {
        while let Some(target) = self[id].underlying() {
            id = target;
        }
        &self[id]
    }

    /// How a value of this type is held; `None` for `void`, functions and aggregates.
    pub fn scalar(&self, id: TypeId) -> Option<Scalar> {
        match *self.resolve(id) {
            Type::Integer(width, _) => Some(width.scalar()),
            Type::Floating(precision) => Some(precision.scalar()),
            Type::Pointer(_) | Type::Reference(_) => Some(Scalar::Pointer),
            Type::Enum(id) => self.scalar(self.enums[id].underlying),
            _ => None,
        }
    }

    /// Whether it is an array whose size is known only at run time.
    pub fn is_variable(&self, mut id: TypeId) -> bool {
        while let Type::Array { element, .. } = *self.resolve(id) {
            id = element;
        }
        matches!(self.resolve(id), Type::VariableArray { .. })
    }

    /// The locals among [`Self::all_lengths`].
    pub fn lengths(&self, id: TypeId) -> impl Iterator<Item = (FunctionId, LocalId)> {
        self.all_lengths(id).filter_map(|length| match length {
            Length::Local(function, local) => Some((function, local)),
            Length::Global { .. } => None,
        })
    }

    /// What holds the lengths of the arrays that it is, holds or points at.
    pub fn all_lengths(&self, id: TypeId) -> impl Iterator<Item = Length> {
        let inner = |&id: &TypeId| match *self.resolve(id) {
            Type::Pointer(inner)
            | Type::Array { element: inner, .. }
            | Type::VariableArray { element: inner, .. } => Some(inner),
            _ => None,
        };
        std::iter::successors(Some(id), inner).filter_map(|id| match *self.resolve(id) {
            Type::VariableArray { length, .. } => length,
            _ => None,
        })
    }

    /// What [`Place::Local`](super::Place::Local) holds for a local of this type.
    pub fn slot_scalar(&self, id: TypeId) -> Option<Scalar> {
        self.scalar(id).or_else(|| self.is_variable(id).then_some(Scalar::Pointer))
    }

    /// The room that a global of this type takes.
    pub fn global_layout(&self, id: TypeId) -> Option<Layout> {
        let word = Scalar::Pointer.layout();
        let with_lengths =
            || Layout { size: word.size * (1 + self.all_lengths(id).count() as u64), ..word };
        self.layout(id).or_else(|| self.is_variable(id).then(with_lengths))
    }

    /// `None` unless it is an integer or enum type.
    pub fn signedness(&self, id: TypeId) -> Option<Signedness> {
        match *self.resolve(id) {
            Type::Integer(_, signedness) => Some(signedness),
            Type::Enum(id) => self.signedness(self.enums[id].underlying),
            _ => None,
        }
    }

    /// `None` if the type is incomplete or variable, or too large to measure.
    pub fn layout(&self, id: TypeId) -> Option<Layout> {
        with_stack(|| self.layout_from(id, |inner| self.layout(inner)))
    }

    /// One step of [`Self::layout`], for a caller who remembers the layouts of the `inner` types.
    pub fn layout_from(
        &self,
        id: TypeId,
        inner: impl Fn(TypeId) -> Option<Layout>,
    ) -> Option<Layout> {
        match self[id] {
            Type::Void | Type::Function(_) | Type::VariableArray { .. } => None,
            Type::Integer(..)
            | Type::Floating(_)
            | Type::Pointer(_)
            | Type::Reference(_)
            | Type::Enum(_) => self.scalar(id).map(Scalar::layout),
            Type::Complex(precision) => {
                let part = precision.scalar().size();
                Some(Layout { size: 2 * part, align: part })
            }
            Type::Array { element, length } => {
                let one = inner(element)?;
                Some(Layout { size: one.size.checked_mul(length?)?, ..one })
            }
            Type::Vector { element, length } => {
                let size = inner(element)?.size.checked_mul(length)?;
                Some(Layout { size, align: size.min(16) })
            }
            Type::Struct(id) => Some(self.structs[id].definition.as_ref()?.layout),
            Type::Typedef { target, align, .. } => {
                let layout = inner(target)?;
                Some(Layout { align: align.unwrap_or(layout.align), ..layout })
            }
            Type::Const(target) | Type::Volatile(target) | Type::Restrict(target) => inner(target),
            // As in gcc, what fits an atomic instruction is aligned for one, and nothing is padded.
            Type::Atomic(target) => {
                let layout = inner(target)?;
                let whole = Scalar::integer(layout.size).map_or(1, Scalar::size);
                Some(Layout { align: layout.align.max(whole), ..layout })
            }
        }
    }
}

impl Type {
    /// What a typedef names, or a qualifier qualifies.
    pub fn underlying(&self) -> Option<TypeId> {
        match *self {
            Type::Typedef { target, .. }
            | Type::Const(target)
            | Type::Volatile(target)
            | Type::Restrict(target)
            | Type::Atomic(target) => Some(target),
            _ => None,
        }
    }
}

/// The name of an integer type, as clang spells it in DWARF.
pub fn integer_name(width: Width, signedness: Signedness) -> &'static str {
    let (signed, unsigned) = match width {
        Width::Bool => ("_Bool", "_Bool"),
        Width::PlainChar => ("char", "char"),
        Width::Char => ("signed char", "unsigned char"),
        Width::Short => ("short", "unsigned short"),
        Width::Int => ("int", "unsigned int"),
        Width::Long => ("long", "unsigned long"),
        Width::LongLong => ("long long", "unsigned long long"),
        Width::Int128 => ("__int128", "unsigned __int128"),
    };
    if signedness == Signedness::Signed { signed } else { unsigned }
}
