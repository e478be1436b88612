//! C's view of the IR's types: what each is behind its typedefs, and how it is qualified.

mod arithmetic;
mod compatibility;
mod describe;
mod qualifiers;
mod va_list;

pub use arithmetic::FloatName;
pub use qualifiers::Qualifiers;
use rustc_hash::FxHashSet;

use super::Dialect;
use crate::ir::{
    self, EnumId, Layout, Precision, Scalar, Signature, Signedness, StructId, Type, TypeId, Width,
};
use crate::support::{Id, Table, with_stack};

/// The largest type, in bytes. DWARF's producers count its bits in 64.
pub const MAX_TYPE_SIZE: u64 = (1 << 61) - 1;

/// A type without its typedefs and qualifiers. An enum is the integer type that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Void,
    Integer(Width, Signedness),
    Floating(Precision),
    Complex(Precision),
    Pointer(TypeId),
    Array(TypeId, Extent),
    /// With the id of the vector type itself.
    Vector(TypeId),
    /// With the id of the function type itself.
    Function(TypeId),
    /// A struct or a union.
    Struct(StructId),
}

/// How many elements an array has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Unknown,
    Fixed(u64),
    /// With the local that holds it, except in a prototype.
    Variable(Option<ir::Length>),
}

impl Class {
    pub const BOOL: Class = Class::Integer(Width::Bool, Signedness::Unsigned);

    pub fn is_integer(self) -> bool {
        matches!(self, Class::Integer(..))
    }

    pub fn is_floating(self) -> bool {
        matches!(self, Class::Floating(_))
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Class::Complex(_))
    }

    pub fn is_real(self) -> bool {
        matches!(self, Class::Integer(..) | Class::Floating(_))
    }

    pub fn is_arithmetic(self) -> bool {
        self.is_real() || self.is_complex()
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Class::Pointer(_))
    }

    pub fn is_function(self) -> bool {
        matches!(self, Class::Function(_))
    }

    /// In C's sense, which takes in complex numbers.
    pub fn is_scalar(self) -> bool {
        self.is_arithmetic() || self.is_pointer()
    }

    /// Whether a value is one operand of the IR. Any other is handled through its address.
    pub fn is_simple(self) -> bool {
        self.is_real() || self.is_pointer()
    }

    /// Pointers count as unsigned.
    pub fn signedness(self) -> Signedness {
        match self {
            Class::Integer(_, signedness) => signedness,
            Class::Pointer(_) => Signedness::Unsigned,
            _ => Signedness::Signed,
        }
    }
}

/// What is worked out once for each type, so that no question walks a chain of them.
#[derive(Clone, Copy)]
struct Facts {
    class: Class,
    scalar: Option<Scalar>,
    /// `None` for a struct that was incomplete when the type was made.
    layout: Option<Layout>,
    /// What the attribute of a typedef made of the alignment.
    align: Option<u64>,
    enumeration: Option<EnumId>,
    /// An array is qualified as its elements are.
    qualifiers: Qualifiers,
    unqualified: TypeId,
    /// A variable-length array is part of it, even behind a pointer.
    is_variably_modified: bool,
    /// It is an array whose size is known only at run time.
    is_variable: bool,
    /// Another declaration could add a length or a prototype to it.
    is_vague: bool,
}

pub struct Types {
    pub ir: ir::Types,
    pub target: ir::Target,
    facts: Table<TypeId, Facts>,
    pub bool: TypeId,
    pub char: TypeId,
    pub long: TypeId,
    /// `size_t`.
    pub size: TypeId,
    pub void_pointer: TypeId,
    pub transparent_unions: FxHashSet<StructId>,
    /// Made when it is first named.
    va_list: Option<TypeId>,
}

impl Types {
    pub fn new(target: ir::Target, dialect: &Dialect) -> Self {
        let mut ir = ir::Types::default();
        let sign = if dialect.char_is_signed { Signedness::Signed } else { Signedness::Unsigned };
        let mut this = Self {
            bool: ir.intern(Type::Integer(Width::Bool, Signedness::Unsigned)),
            char: ir.intern(Type::Integer(Width::PlainChar, sign)),
            long: ir.intern(Type::Integer(Width::Long, Signedness::Signed)),
            size: ir.intern(Type::Integer(Width::Long, Signedness::Unsigned)),
            void_pointer: TypeId::VOID,
            ir,
            target,
            facts: Table::default(),
            transparent_unions: FxHashSet::default(),
            va_list: None,
        };
        this.void_pointer = this.pointer_to(TypeId::VOID);
        this
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        let id = self.ir.intern(ty);
        while self.facts.len() <= id.index() {
            self.facts.push(self.work_out(TypeId::new(self.facts.len())));
        }
        id
    }

    /// Takes in the definition of an enum, on which the types made since may depend.
    pub fn complete_enum(&mut self, ty: TypeId) {
        for id in self.facts.ids().skip(ty.index()) {
            if self.facts[id].enumeration == self.facts[ty].enumeration {
                self.facts[id] = self.work_out(id);
            }
        }
    }

    fn work_out(&self, id: TypeId) -> Facts {
        let layout = self.ir.layout_from(id, |inner| self.layout(inner));
        let layout = layout.filter(|it| it.size <= MAX_TYPE_SIZE);
        let plain = |class| Facts {
            class,
            scalar: self.ir.scalar(id),
            layout,
            align: None,
            enumeration: None,
            qualifiers: Qualifiers::NONE,
            unqualified: id,
            is_variably_modified: false,
            is_variable: false,
            is_vague: false,
        };
        let derived = |class, inner: TypeId| {
            let Facts { is_variably_modified, is_vague, .. } = self.facts[inner];
            Facts { is_variably_modified, is_vague, ..plain(class) }
        };
        let array = |element: TypeId, extent| {
            let Facts { qualifiers, is_variable, .. } = self.facts[element];
            Facts { qualifiers, is_variable, ..derived(Class::Array(element, extent), element) }
        };
        let qualified = |target: TypeId, qualifier| {
            let facts = self.facts[target];
            Facts { layout, qualifiers: facts.qualifiers.with(qualifier), ..facts }
        };
        match self.ir[id] {
            Type::Void => plain(Class::Void),
            Type::Integer(width, signedness) => plain(Class::Integer(width, signedness)),
            Type::Floating(precision) => plain(Class::Floating(precision)),
            Type::Complex(precision) => plain(Class::Complex(precision)),
            Type::Vector { .. } => plain(Class::Vector(id)),
            Type::Struct(id) => plain(Class::Struct(id)),
            Type::Pointer(pointee) | Type::Reference(pointee) => {
                derived(Class::Pointer(pointee), pointee)
            }
            Type::Enum(id) => {
                let definition = &self.ir.enums[id];
                let layout = layout.filter(|_| !definition.enumerators.is_empty());
                Facts { layout, enumeration: Some(id), ..plain(self.class(definition.underlying)) }
            }
            Type::Array { element, length: Some(length) } => array(element, Extent::Fixed(length)),
            Type::Array { element, length: None } => {
                Facts { is_vague: true, ..array(element, Extent::Unknown) }
            }
            Type::VariableArray { element, length } => {
                let facts = array(element, Extent::Variable(length));
                Facts { is_variably_modified: true, is_variable: true, ..facts }
            }
            Type::Function(ref signature) => {
                let facts = derived(Class::Function(id), signature.result);
                let is_vague = facts.is_vague
                    || !signature.is_prototyped
                    || signature.parameters.iter().any(|&it| self.facts[it].is_vague);
                Facts { is_vague, ..facts }
            }
            Type::Const(target) => qualified(target, Qualifiers::CONST),
            Type::Volatile(target) => qualified(target, Qualifiers::VOLATILE),
            Type::Restrict(target) => qualified(target, Qualifiers::RESTRICT),
            Type::Atomic(target) => qualified(target, Qualifiers::ATOMIC),
            Type::Typedef { target, align, .. } => {
                let facts = self.facts[target];
                let unqualified = if facts.unqualified == target { id } else { facts.unqualified };
                Facts { layout, align: align.or(facts.align), unqualified, ..facts }
            }
        }
    }

    #[inline]
    pub fn class(&self, ty: TypeId) -> Class {
        self.facts[ty].class
    }

    /// How a value of the type is held. An aggregate is handled through its address.
    #[inline]
    pub fn scalar(&self, ty: TypeId) -> Scalar {
        self.facts[ty].scalar.unwrap_or(Scalar::Pointer)
    }

    /// `None` if the type is incomplete or variable.
    pub fn layout(&self, ty: TypeId) -> Option<Layout> {
        let facts = &self.facts[ty];
        let (None, Class::Struct(id)) = (facts.layout, facts.class) else { return facts.layout };
        let Layout { size, align } = self.ir.structs[id].definition.as_ref()?.layout;
        let atomic = Scalar::integer(size).filter(|_| facts.qualifiers.has(Qualifiers::ATOMIC));
        Some(Layout {
            size,
            align: facts.align.unwrap_or(align).max(atomic.map_or(1, Scalar::size)),
        })
    }

    /// The alignment, which even an array of unknown or variable length has.
    pub fn align(&self, mut ty: TypeId) -> Option<u64> {
        while let (None, Class::Array(element, _)) = (self.layout(ty), self.class(ty)) {
            ty = element;
        }
        self.layout(ty).map(|layout| layout.align)
    }

    /// Whether a typedef lets an object of the type lie at an address unfit for its class.
    #[inline]
    pub fn is_underaligned(&self, ty: TypeId) -> bool {
        let facts = &self.facts[ty];
        facts.align.is_some_and(|align| facts.scalar.is_none_or(|scalar| align < scalar.size()))
    }

    pub fn is_variable(&self, ty: TypeId) -> bool {
        self.facts[ty].is_variable
    }

    pub fn is_variably_modified(&self, ty: TypeId) -> bool {
        self.facts[ty].is_variably_modified
    }

    pub fn signature(&self, ty: TypeId) -> Option<&Signature> {
        let Class::Function(function) = self.class(ty) else { return None };
        match &self.ir[function] {
            Type::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// Empty unless it is a complete struct or union.
    pub fn members(&self, ty: TypeId) -> &[ir::Member] {
        let Class::Struct(id) = self.class(ty) else { return &[] };
        self.ir.structs[id].definition.as_ref().map_or(&[], |it| &it.members)
    }

    pub fn is_union(&self, ty: TypeId) -> bool {
        matches!(self.class(ty), Class::Struct(id) if self.ir.structs[id].is_union)
    }

    /// The type of the elements, however many dimensions there are; or else `ty` itself.
    pub fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Class::Array(element, _) = self.class(ty) {
            ty = element;
        }
        ty
    }

    #[inline]
    pub fn qualifiers(&self, ty: TypeId) -> Qualifiers {
        self.facts[ty].qualifiers
    }

    pub fn is_const(&self, ty: TypeId) -> bool {
        self.qualifiers(ty).has(Qualifiers::CONST)
    }

    /// Whether an object of the type never changes, and so can lie in read-only memory.
    pub fn is_read_only(&self, ty: TypeId) -> bool {
        self.qualifiers(ty).without(Qualifiers::RESTRICT) == Qualifiers::CONST
    }

    /// An array stays as it is.
    #[inline]
    pub fn unqualified(&self, ty: TypeId) -> TypeId {
        self.facts[ty].unqualified
    }

    #[inline]
    pub fn qualified(&mut self, ty: TypeId, qualifiers: Qualifiers) -> TypeId {
        let missing = qualifiers.without(self.qualifiers(ty));
        if missing == Qualifiers::NONE { ty } else { self.add_qualifiers(ty, missing) }
    }

    fn add_qualifiers(&mut self, ty: TypeId, qualifiers: Qualifiers) -> TypeId {
        let (element, extent) = match self.class(ty) {
            Class::Array(element, extent) => (element, extent),
            Class::Function(_) => return ty,
            _ => return self.wrap_in(ty, qualifiers),
        };
        let element = with_stack(|| self.qualified(element, qualifiers));
        let array = self.array_of(element, extent);
        if self.ir[ty].underlying().is_none() {
            return array;
        }
        // It is that array, but a debugger should show the typedef's name.
        let named = self.wrap_in(ty, qualifiers);
        self.facts[named] = Facts { layout: self.facts[ty].layout, ..self.facts[array] };
        named
    }

    /// The order is clang's, so that debuggers print the same.
    fn wrap_in(&mut self, mut ty: TypeId, qualifiers: Qualifiers) -> TypeId {
        let wrappers = [
            (Qualifiers::ATOMIC, Type::Atomic as fn(TypeId) -> Type),
            (Qualifiers::RESTRICT, Type::Restrict),
            (Qualifiers::VOLATILE, Type::Volatile),
            (Qualifiers::CONST, Type::Const),
        ];
        for (qualifier, wrapper) in wrappers {
            if qualifiers.has(qualifier) {
                ty = self.intern(wrapper(ty));
            }
        }
        ty
    }

    pub fn pointer_to(&mut self, pointee: TypeId) -> TypeId {
        self.intern(Type::Pointer(pointee))
    }

    pub fn array_of(&mut self, element: TypeId, extent: Extent) -> TypeId {
        self.intern(match extent {
            Extent::Unknown => Type::Array { element, length: None },
            Extent::Fixed(length) => Type::Array { element, length: Some(length) },
            Extent::Variable(length) => Type::VariableArray { element, length },
        })
    }
}
