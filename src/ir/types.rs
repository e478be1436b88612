//! Types as the source names them, and their layout in memory.

use rustc_hash::FxHashMap;

use super::FunctionId;
use crate::source::Span;
use crate::support::{Table, define_id};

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

/// What a machine register holds. Signedness belongs to operations, not to values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// The result of a comparison. It is never stored.
    Bool,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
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
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::F32 | Scalar::F64)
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
    /// `char` with no sign written: a type of its own, whose signedness the target decides.
    PlainChar,
    Char,
    Short,
    Int,
    Long,
    LongLong,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Integer(Width, Signedness),
    Float,
    Double,
    Pointer(TypeId),
    /// The length is `None` in `extern int a[]` and in a flexible array member.
    Array {
        element: TypeId,
        length: Option<u64>,
    },
    Struct(StructId),
    Enum(EnumId),
    Typedef {
        name: String,
        span: Span,
        target: TypeId,
        /// Declared inside a function.
        is_local: bool,
    },
    Const(TypeId),
    Restrict(TypeId),
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub tag: Option<String>,
    pub span: Span,
    /// Declared inside a function.
    pub is_local: bool,
    /// `None` while it is incomplete.
    pub definition: Option<StructDefinition>,
}

#[derive(Clone, Debug)]
pub struct StructDefinition {
    pub members: Vec<Member>,
    pub layout: Layout,
}

#[derive(Clone, Debug)]
pub struct Member {
    /// Empty for an anonymous struct, whose members count as the outer one's.
    pub name: String,
    pub span: Span,
    pub ty: TypeId,
    pub offset: u64,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub tag: Option<String>,
    pub span: Span,
    /// Declared inside a function.
    pub is_local: bool,
    /// The integer type that holds it.
    pub underlying: TypeId,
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
        for ty in [Type::Void, Type::Integer(Width::Int, Signedness::Signed), Type::Double] {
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

    /// The type behind any typedefs and qualifiers.
    pub fn resolve(&self, mut id: TypeId) -> &Type {
        while let Type::Typedef { target, .. } | Type::Const(target) | Type::Restrict(target) =
            self[id]
        {
            id = target;
        }
        &self[id]
    }

    /// How a value of this type is held; `None` for `void` and aggregates.
    pub fn scalar(&self, id: TypeId) -> Option<Scalar> {
        Some(match *self.resolve(id) {
            Type::Integer(Width::PlainChar | Width::Char, _) => Scalar::I8,
            Type::Integer(Width::Short, _) => Scalar::I16,
            Type::Integer(Width::Int, _) => Scalar::I32,
            Type::Integer(Width::Long | Width::LongLong, _) => Scalar::I64,
            Type::Float => Scalar::F32,
            Type::Double => Scalar::F64,
            Type::Pointer(_) => Scalar::Pointer,
            Type::Enum(id) => return self.scalar(self.enums[id].underlying),
            _ => return None,
        })
    }

    /// `None` unless it is an integer or enum type.
    pub fn signedness(&self, id: TypeId) -> Option<Signedness> {
        match *self.resolve(id) {
            Type::Integer(_, signedness) => Some(signedness),
            Type::Enum(id) => self.signedness(self.enums[id].underlying),
            _ => None,
        }
    }

    /// `None` if the type is incomplete, or too large to measure.
    pub fn layout(&self, mut id: TypeId) -> Option<Layout> {
        let mut count = 1u64;
        while let Type::Array { element, length } = *self.resolve(id) {
            count = count.checked_mul(length?)?;
            id = element;
        }
        let element = match *self.resolve(id) {
            Type::Struct(id) => self.structs[id].definition.as_ref()?.layout,
            _ => self
                .scalar(id)
                .map(|scalar| Layout { size: scalar.size(), align: scalar.size() })?,
        };
        Some(Layout { size: element.size.checked_mul(count)?, ..element })
    }

    /// Sets each member's offset as the C ABI does; `None` if one has no layout.
    pub fn lay_out(&self, mut members: Vec<Member>) -> Option<StructDefinition> {
        let mut whole = Layout { size: 0, align: 1 };
        for member in &mut members {
            let layout = match *self.resolve(member.ty) {
                // A flexible array member takes no room, but is aligned.
                Type::Array { element, length: None } => {
                    Layout { size: 0, ..self.layout(element)? }
                }
                _ => self.layout(member.ty)?,
            };
            member.offset = whole.size.checked_next_multiple_of(layout.align)?;
            whole.size = member.offset.checked_add(layout.size)?;
            whole.align = whole.align.max(layout.align);
        }
        whole.size = whole.size.checked_next_multiple_of(whole.align)?;
        Some(StructDefinition { members, layout: whole })
    }
}

/// The name of an integer type, as clang spells it in DWARF.
pub fn integer_name(width: Width, signedness: Signedness) -> &'static str {
    let (signed, unsigned) = match width {
        Width::PlainChar => ("char", "char"),
        Width::Char => ("signed char", "unsigned char"),
        Width::Short => ("short", "unsigned short"),
        Width::Int => ("int", "unsigned int"),
        Width::Long => ("long", "unsigned long"),
        Width::LongLong => ("long long", "unsigned long long"),
    };
    if signedness == Signedness::Signed { signed } else { unsigned }
}
