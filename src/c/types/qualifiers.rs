//! Sets of type qualifiers.

use std::fmt;

use crate::c::token::TokenKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Qualifiers(u8);

impl Qualifiers {
    pub const NONE: Self = Self(0);
    pub const CONST: Self = Self(1);
    pub const VOLATILE: Self = Self(2);
    pub const RESTRICT: Self = Self(4);
    pub const ATOMIC: Self = Self(8);

    /// The qualifier that a keyword is.
    pub fn of(keyword: TokenKind) -> Option<Self> {
        match keyword {
            TokenKind::Const => Some(Self::CONST),
            TokenKind::Volatile => Some(Self::VOLATILE),
            TokenKind::Restrict => Some(Self::RESTRICT),
            TokenKind::Atomic => Some(Self::ATOMIC),
            _ => None,
        }
    }

    pub fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub fn has(self, qualifier: Self) -> bool {
        self.0 & qualifier.0 != 0
    }
}

/// Each keyword is followed by a space.
impl fmt::Display for Qualifiers {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let keywords = [
            (Self::CONST, "const "),
            (Self::VOLATILE, "volatile "),
            (Self::RESTRICT, "restrict "),
            (Self::ATOMIC, "_Atomic "),
        ];
        let mut present = keywords.into_iter().filter(|&(qualifier, _)| self.has(qualifier));
        present.try_for_each(|(_, keyword)| formatter.write_str(keyword))
    }
}
