//! The functions that need no `extern`.

use crate::ir::runtime::Routine;

pub const RUNTIME: [Routine; 2] = [Routine::Putchard, Routine::Printd];

/// libm's functions on doubles, by number of parameters.
const LIBM: [(usize, &str); 3] = [
    (
        1,
        "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs \
         floor j0 j1 lgamma log log10 log1p log2 logb nearbyint rint round roundeven sin sinh sqrt \
         tan tanh tgamma trunc y0 y1",
    ),
    (2, "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"),
    (3, "fma"),
];

/// Each function's name and number of parameters.
pub fn functions() -> impl Iterator<Item = (&'static str, usize)> {
    let libm = LIBM.into_iter().flat_map(|(arity, names)| names.split(' ').map(move |name| (name, arity)));
    RUNTIME.into_iter().map(|routine| (routine.name(), 1)).chain(libm)
}

/// The number of parameters of the library function `name`, if there is one.
pub fn arity(name: &str) -> Option<usize> {
    functions().find(|&(known, _)| known == name).map(|(_, arity)| arity)
}
