//! The kinds of check, and which of them a command asks for.

use clap::ValueEnum;

use crate::ir::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    Overflow,
    Division,
    Shift,
    Conversion,
    Null,
    Bounds,
    Unset,
    Return,
    Unreachable,
    Nan,
    Infinity,
}

impl Kind {
    pub fn name(self) -> String {
        self.to_possible_value().expect("no kind is hidden").get_name().to_owned()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KindSet(u16);

impl KindSet {
    pub const fn of(kinds: &[Kind]) -> Self {
        match kinds {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16 | Self::of(rest).0),
        }
    }

    pub fn all() -> Self {
        Self::of(Kind::value_variants())
    }

    /// What a plain `--check` gives. In C a NaN or an infinity is a value like any other.
    pub fn usual(language: Language) -> Self {
        match language {
            Language::Kaleidoscope => Self::of(&[Kind::Overflow, Kind::Nan, Kind::Infinity]),
            Language::C => Self::all().without(Self::of(&[Kind::Nan, Kind::Infinity])),
        }
    }

    /// What stands for one of the names that gcc and clang have for `-fsanitize`.
    pub fn of_sanitizer(name: &str) -> Option<Self> {
        Some(Self::of(&[match name {
            "all" => return Some(Self::all()),
            "undefined" => return Some(Self::usual(Language::C)),
            "signed-integer-overflow" => Kind::Overflow,
            "integer-divide-by-zero" => Kind::Division,
            "shift" | "shift-exponent" => Kind::Shift,
            "float-cast-overflow" => Kind::Conversion,
            "null" => Kind::Null,
            "bounds" | "array-bounds" => Kind::Bounds,
            "return" => Kind::Return,
            "unreachable" => Kind::Unreachable,
            _ => return None,
        }]))
    }

    pub fn has(self, kind: Kind) -> bool {
        self.0 & Self::of(&[kind]).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// The checks for each language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checks {
    kaleidoscope: KindSet,
    c: KindSet,
}

impl Checks {
    pub fn of(self, language: Language) -> KindSet {
        match language {
            Language::Kaleidoscope => self.kaleidoscope,
            Language::C => self.c,
        }
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn add_usual(&mut self) {
        self.add(KindSet::usual(Language::C));
        self.kaleidoscope = KindSet::usual(Language::Kaleidoscope);
    }

    /// Kaleidoscope gets only those that it has a use for: its front end guards the rest itself.
    pub fn add(&mut self, kinds: KindSet) {
        let applicable = kinds.within(KindSet::usual(Language::Kaleidoscope));
        self.kaleidoscope = self.kaleidoscope.with(applicable);
        self.c = self.c.with(kinds);
    }

    pub fn remove(&mut self, kinds: KindSet) {
        self.kaleidoscope = self.kaleidoscope.without(kinds);
        self.c = self.c.without(kinds);
    }
}
