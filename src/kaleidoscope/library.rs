//! The functions that need no `extern`.

use crate::ir::runtime::{self, Routine};

pub const RUNTIME: [Routine; 2] = [Routine::Putchard, Routine::Printd];

/// Each function's name and number of parameters.
pub fn functions() -> impl Iterator<Item = (&'static str, usize)> {
    RUNTIME.into_iter().map(|routine| (routine.name(), 1)).chain(runtime::libm())
}

/// The number of parameters of the library function `name`, if there is one.
pub fn arity(name: &str) -> Option<usize> {
    functions().find(|&(known, _)| known == name).map(|(_, arity)| arity)
}
