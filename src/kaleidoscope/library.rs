//! What a program can use without declaring it.

use super::types::Signature;
use crate::ir::runtime::{self, Routine};

pub const RUNTIME: [Routine; 2] = [Routine::Putchard, Routine::Printd];

/// What is written like a call, but is no function: each has typing rules of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Assert,
    Int,
    IsNan,
    Len,
    Print,
    Raise,
}

pub const SPECIALS: [(&str, Special); 6] = [
    ("assert", Special::Assert),
    ("int", Special::Int),
    ("isnan", Special::IsNan),
    ("len", Special::Len),
    ("print", Special::Print),
    ("raise", Special::Raise),
];

pub fn special(name: &str) -> Option<Special> {
    SPECIALS.into_iter().find(|&(known, _)| known == name).map(|(_, special)| special)
}

/// Each function's name and number of parameters.
pub fn functions() -> impl Iterator<Item = (&'static str, usize)> {
    RUNTIME.into_iter().map(|routine| (routine.name(), 1)).chain(runtime::libm())
}

/// All that can be called by name.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    let names = functions().map(|(name, _)| name).chain(SPECIALS.map(|(name, _)| name));
    names.map(|name| -> &str { name })
}

/// The routine that stands in for a function that is declared so, and never defined.
pub fn routine(name: &str, signature: Option<&Signature>) -> Option<Routine> {
    let routine = RUNTIME.into_iter().find(|routine| routine.name() == name)?;
    (*signature? == Signature::plain(1)).then_some(routine)
}

/// The number of parameters of the library function `name`, if there is one.
pub fn arity(name: &str) -> Option<usize> {
    functions().find(|&(known, _)| known == name).map(|(_, arity)| arity)
}
