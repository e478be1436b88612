//! The functions that need no `extern`.

use crate::ir::runtime::{self, Routine};

pub const RUNTIME: [Routine; 2] = [Routine::Putchard, Routine::Printd];

/// Each function's name and number of parameters.
pub fn functions() -> impl Iterator<Item = (&'static str, usize)> {
    RUNTIME.into_iter().map(|routine| (routine.name(), 1)).chain(runtime::libm())
}

/// The routine that stands in for a function that is declared so, and never defined.
pub fn routine(name: &str, arity: Option<usize>) -> Option<Routine> {
    RUNTIME.into_iter().find(|routine| routine.name() == name && arity == Some(1))
}

/// The number of parameters of the library function `name`, if there is one.
pub fn arity(name: &str) -> Option<usize> {
    functions().find(|&(known, _)| known == name).map(|(_, arity)| arity)
}
