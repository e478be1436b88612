//! C's view of the IR's types: what each is behind its typedefs, and which are compatible.

use super::ast::Qualifiers;
use crate::diagnostic::abbreviate;
use crate::ir::{self, EnumId, Layout, Scalar, Signedness, StructId, Type, TypeId, Width};
use crate::support::{Id, Table, with_stack};

/// The largest type, in bytes. DWARF's producers count its bits in 64.
pub const MAX_TYPE_SIZE: u64 = (1 << 61) - 1;

/// A type without its typedefs and qualifiers. An enum is the integer type that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Void,
    Integer(Width, Signedness),
    Float,
    Double,
    Pointer(TypeId),
    Array(TypeId, Option<u64>),
    Struct(StructId),
}

impl Class {
    pub fn is_integer(self) -> bool {
        matches!(self, Class::Integer(..))
    }

    pub fn is_arithmetic(self) -> bool {
        matches!(self, Class::Integer(..) | Class::Float | Class::Double)
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Class::Pointer(_))
    }

    pub fn is_scalar(self) -> bool {
        self.is_arithmetic() || self.is_pointer()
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
    /// `None` for a struct, which may be completed later.
    layout: Option<Layout>,
    enumeration: Option<EnumId>,
    /// An array is as `const` as its elements.
    is_const: bool,
    unqualified: TypeId,
}

pub struct Types {
    pub ir: ir::Types,
    facts: Table<TypeId, Facts>,
    pub char: TypeId,
    pub long: TypeId,
    /// `size_t`.
    pub size: TypeId,
    pub void_pointer: TypeId,
}

impl Types {
    pub fn new(target: ir::Target) -> Self {
        let [char, long, size, void_pointer] = [TypeId::VOID; 4];
        let (ir, facts) = Default::default();
        let mut this = Self { ir, facts, char, long, size, void_pointer };
        let sign = if target.char_is_signed() { Signedness::Signed } else { Signedness::Unsigned };
        this.char = this.intern(Type::Integer(Width::PlainChar, sign));
        this.long = this.intern(Type::Integer(Width::Long, Signedness::Signed));
        this.size = this.intern(Type::Integer(Width::Long, Signedness::Unsigned));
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

    fn work_out(&self, id: TypeId) -> Facts {
        let plain = |class| {
            let scalar = self.ir.scalar(id);
            let layout = scalar.map(|scalar| Layout { size: scalar.size(), align: scalar.size() });
            Facts { class, scalar, layout, enumeration: None, is_const: false, unqualified: id }
        };
        match self.ir[id] {
            Type::Void => plain(Class::Void),
            Type::Integer(width, signedness) => plain(Class::Integer(width, signedness)),
            Type::Floating(ir::Precision::Float) => plain(Class::Float),
            Type::Floating(_) => plain(Class::Double),
            Type::Complex(_)
            | Type::VariableArray { .. }
            | Type::Vector { .. }
            | Type::Function(_)
            | Type::Volatile(_)
            | Type::Atomic(_) => unreachable!("the checker makes no such type"),
            Type::Pointer(pointee) => plain(Class::Pointer(pointee)),
            Type::Struct(id) => plain(Class::Struct(id)),
            Type::Enum(id) => {
                Facts { enumeration: Some(id), ..plain(self.class(self.ir.enums[id].underlying)) }
            }
            Type::Array { element, length } => {
                let layout = self.layout(element).and_then(|one| {
                    let size = one.size.checked_mul(length?).filter(|&it| it <= MAX_TYPE_SIZE)?;
                    Some(Layout { size, ..one })
                });
                let is_const = self.is_const(element);
                Facts { layout, is_const, ..plain(Class::Array(element, length)) }
            }
            Type::Const(target) => Facts { is_const: true, ..self.facts[target] },
            Type::Restrict(target) => self.facts[target],
            Type::Typedef { target, .. } if self.is_const(target) => self.facts[target],
            Type::Typedef { target, .. } => Facts { unqualified: id, ..self.facts[target] },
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

    /// `None` if the type is incomplete.
    pub fn layout(&self, ty: TypeId) -> Option<Layout> {
        match self.class(ty) {
            Class::Struct(id) => Some(self.ir.structs[id].definition.as_ref()?.layout),
            _ => self.facts[ty].layout,
        }
    }

    pub fn is_const(&self, ty: TypeId) -> bool {
        self.facts[ty].is_const
    }

    /// An array stays as it is.
    #[inline]
    pub fn unqualified(&self, ty: TypeId) -> TypeId {
        self.facts[ty].unqualified
    }

    pub fn with_const(&mut self, ty: TypeId, is_const: bool) -> TypeId {
        match self.class(ty) {
            _ if !is_const || self.is_const(ty) => ty,
            Class::Array(element, length) => {
                let element = with_stack(|| self.with_const(element, true));
                let array = self.array_of(element, length);
                if matches!(self.ir[ty], Type::Array { .. }) {
                    return array;
                }
                // It is that array, but a debugger should show the typedef's name.
                let named = self.intern(Type::Const(ty));
                self.facts[named] = self.facts[array];
                named
            }
            _ => self.intern(Type::Const(ty)),
        }
    }

    pub fn qualified(&mut self, ty: TypeId, qualifiers: Qualifiers) -> TypeId {
        let ty = if qualifiers.is_restrict { self.intern(Type::Restrict(ty)) } else { ty };
        self.with_const(ty, qualifiers.is_const)
    }

    pub fn pointer_to(&mut self, pointee: TypeId) -> TypeId {
        self.intern(Type::Pointer(pointee))
    }

    pub fn array_of(&mut self, element: TypeId, length: Option<u64>) -> TypeId {
        self.intern(Type::Array { element, length })
    }

    pub fn integer(&mut self, width: Width, signedness: Signedness) -> TypeId {
        match (width, signedness) {
            (Width::Int, Signedness::Signed) => TypeId::INT,
            (Width::PlainChar, _) => self.char,
            _ => self.intern(Type::Integer(width, signedness)),
        }
    }

    /// The integer promotions (6.3.1.1).
    pub fn promoted(&mut self, ty: TypeId) -> TypeId {
        match self.class(ty) {
            Class::Integer(width, _) if width < Width::Int => TypeId::INT,
            Class::Integer(width, signedness) => self.integer(width, signedness),
            _ => ty,
        }
    }

    /// The usual arithmetic conversions (6.3.1.8).
    #[inline]
    pub fn common(&mut self, left: TypeId, right: TypeId) -> TypeId {
        match (self.class(left), self.class(right)) {
            (Class::Double, _) | (_, Class::Double) => TypeId::DOUBLE,
            (Class::Float, _) => left,
            (_, Class::Float) => right,
            _ => self.common_integer(left, right),
        }
    }

    fn common_integer(&mut self, left: TypeId, right: TypeId) -> TypeId {
        let (left, right) = (self.promoted(left), self.promoted(right));
        let (Class::Integer(left_width, left_sign), Class::Integer(right_width, right_sign)) =
            (self.class(left), self.class(right))
        else {
            return left;
        };
        let signedness = match self.scalar(left).size().cmp(&self.scalar(right).size()) {
            std::cmp::Ordering::Less => right_sign,
            std::cmp::Ordering::Equal if left_sign != right_sign => Signedness::Unsigned,
            _ => left_sign,
        };
        self.integer(left_width.max(right_width), signedness)
    }

    /// 6.2.7.
    pub fn are_compatible(&self, left: TypeId, right: TypeId) -> bool {
        self.is_const(left) == self.is_const(right) && self.are_alike(left, right)
    }

    /// Compatible but for an outermost `const`.
    pub fn are_alike(&self, mut left: TypeId, mut right: TypeId) -> bool {
        while left != right {
            (left, right) = match (self.class(left), self.class(right)) {
                (Class::Pointer(a), Class::Pointer(b)) if self.is_const(a) == self.is_const(b) => {
                    (a, b)
                }
                (Class::Array(a, m), Class::Array(b, n))
                    if m.zip(n).is_none_or(|(m, n)| m == n) =>
                {
                    (a, b)
                }
                (a, b) => {
                    let enums = self.facts[left].enumeration.zip(self.facts[right].enumeration);
                    return a == b && enums.is_none_or(|(a, b)| a == b);
                }
            };
        }
        true
    }

    /// `preferred`, with the array lengths that only the compatible `other` knows.
    pub fn composite(&mut self, preferred: TypeId, other: TypeId) -> TypeId {
        let rebuilt = match (self.class(preferred), self.class(other)) {
            _ if preferred == other => None,
            (Class::Pointer(a), Class::Pointer(b)) => {
                let pointee = with_stack(|| self.composite(a, b));
                (pointee != a).then(|| self.pointer_to(pointee))
            }
            (Class::Array(a, m), Class::Array(b, n)) => {
                let element = with_stack(|| self.composite(a, b));
                (element != a || m.or(n) != m).then(|| self.array_of(element, m.or(n)))
            }
            _ => None,
        };
        rebuilt.map_or(preferred, |ty| self.with_const(ty, self.is_const(preferred)))
    }

    /// The type as C writes it, in backquotes, for a message.
    pub fn describe(&self, mut ty: TypeId) -> String {
        const LONGEST_DECLARATOR: usize = 200;
        let tagged = |keyword, tag: &Option<String>| {
            format!("{keyword} {}", tag.as_deref().map_or("{...}".into(), abbreviate))
        };
        let (mut declarator, mut qualifier) = (String::new(), "");
        let base = loop {
            ty = match self.ir[ty] {
                _ if declarator.len() > LONGEST_DECLARATOR => break "...".to_owned(),
                Type::Const(target) => {
                    qualifier = "const ";
                    target
                }
                Type::Restrict(target) => target,
                Type::Pointer(pointee) => {
                    declarator = format!("*{}{declarator}", std::mem::take(&mut qualifier));
                    pointee
                }
                Type::Array { element, length } => {
                    if declarator.starts_with('*') {
                        declarator = format!("({})", declarator.trim_end());
                    }
                    declarator += &length.map_or("[]".to_owned(), |length| format!("[{length}]"));
                    element
                }
                Type::Void => break "void".to_owned(),
                Type::Integer(width, sign) => break ir::integer_name(width, sign).to_owned(),
                Type::Floating(precision) => break precision.name().to_owned(),
                Type::Struct(id) => break tagged("struct", &self.ir.structs[id].tag),
                Type::Enum(id) => break tagged("enum", &self.ir.enums[id].tag),
                Type::Typedef { ref name, .. } => break abbreviate(name).into_owned(),
                _ => unreachable!("the checker makes no such type"),
            };
        };
        let space = if declarator.starts_with(['*', '(']) { " " } else { "" };
        format!("`{qualifier}{base}{space}{}`", declarator.trim_end())
    }
}
