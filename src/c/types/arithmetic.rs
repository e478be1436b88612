//! The arithmetic types, and how they are promoted (C17 6.3.1).

use super::*;
use crate::ir::{Architecture, Target};

/// A floating type as the source spells it. Its format depends on the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatName {
    Float,
    Double,
    LongDouble,
    Float128,
}

impl FloatName {
    pub fn precision(self, target: Target) -> Precision {
        match (self, target.architecture) {
            (FloatName::Float, _) => Precision::Float,
            (FloatName::Double, _) => Precision::Double,
            (FloatName::LongDouble, Architecture::X86_64) => Precision::X87LongDouble,
            (FloatName::Float128, Architecture::X86_64) => Precision::Float128,
            _ => Precision::QuadLongDouble,
        }
    }

    pub fn spelling(self) -> &'static str {
        ["float", "double", "long double", "__float128"][self as usize]
    }
}

impl Types {
    pub fn integer(&mut self, width: Width, signedness: Signedness) -> TypeId {
        match (width, signedness) {
            (Width::Int, Signedness::Signed) => TypeId::INT,
            (Width::PlainChar, _) => self.char,
            _ => self.intern(Type::Integer(width, signedness)),
        }
    }

    /// The first of C's integer types that has `size` bytes.
    pub fn integer_of_size(&mut self, size: u64, signedness: Signedness) -> Option<TypeId> {
        let widths = [Width::Char, Width::Short, Width::Int, Width::Long, Width::Int128];
        let width = widths.into_iter().find(|width| width.scalar().size() == size)?;
        Some(self.integer(width, signedness))
    }

    pub fn floating(&mut self, precision: Precision) -> TypeId {
        self.intern(Type::Floating(precision))
    }

    pub fn complex(&mut self, precision: Precision) -> TypeId {
        // Whoever handles a complex number needs the type of its parts too.
        self.floating(precision);
        self.intern(Type::Complex(precision))
    }

    /// The integer promotions.
    pub fn promoted(&mut self, ty: TypeId) -> TypeId {
        match self.class(ty) {
            Class::Integer(width, _) if width < Width::Int => TypeId::INT,
            Class::Integer(width, signedness) => self.integer(width, signedness),
            _ => ty,
        }
    }

    /// The default argument promotions.
    pub fn promoted_as_argument(&mut self, ty: TypeId) -> TypeId {
        match self.class(ty) {
            Class::Floating(Precision::Float) => TypeId::DOUBLE,
            Class::Integer(width, _) if width < Width::Int => TypeId::INT,
            _ => ty,
        }
    }

    /// The type that a bit-field has in an expression: `int` if that holds all its values.
    pub fn of_bit_field(&mut self, declared: TypeId, width: u8) -> TypeId {
        match width {
            ..32 => TypeId::INT,
            32 => self.integer(Width::Int, self.class(declared).signedness()),
            _ => self.unqualified(declared),
        }
    }

    /// The usual arithmetic conversions.
    #[inline]
    pub fn common(&mut self, left: TypeId, right: TypeId) -> TypeId {
        let classes = [self.class(left), self.class(right)];
        let precisions = classes.map(|class| match class {
            Class::Floating(precision) | Class::Complex(precision) => Some(precision),
            _ => None,
        });
        match precisions[0].max(precisions[1]) {
            None => self.common_integer(left, right),
            Some(precision) if classes.iter().any(|it| it.is_complex()) => self.complex(precision),
            Some(precision) => self.floating(precision),
        }
    }

    fn common_integer(&mut self, left: TypeId, right: TypeId) -> TypeId {
        let left = self.promoted(left);
        let right = self.promoted(right);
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
}
