//! The runtime, written in the IR so that every target, the JIT and the interpreter share it.
//!
//! A [`Routine`] is weak, so any number of objects can carry it and a program can bring its own.
//! A [`Helper`] is what the compiler calls for Kaleidoscope's data.

mod decimal;
mod helpers;
mod writer;

pub use self::helpers::{ErrorWord, FAIL_SYMBOL, Helper, is_modulo};
pub use self::writer::{Runtime, Writer, integer};
use super::*;

/// What the routines use of the C library.
pub const LIBC_SYMBOLS: [&str; 6] = ["printf", "fprintf", "putchar", "fflush", "stdout", "stderr"];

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

/// One of libm's functions on doubles: its name, and its number of parameters.
pub type MathFunction = (&'static str, usize);

pub fn libm() -> impl Iterator<Item = MathFunction> {
    LIBM.into_iter().flat_map(|(arity, names)| names.split(' ').map(move |name| (name, arity)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// `double putchard(double)` writes one byte.
    Putchard,
    /// `double printd(double)` writes `%f\n`.
    Printd,
    /// `int printnum(int)` writes `%d\n`, and returns what `printf` does.
    Printnum,
    /// Reports the value of a top-level expression on standard error.
    Report,
}

impl Routine {
    pub fn name(self) -> &'static str {
        match self {
            Routine::Putchard => "putchard",
            Routine::Printd => "printd",
            Routine::Printnum => "printnum",
            Routine::Report => "kaleidoc.report",
        }
    }

    /// The routine as a declaration, to be completed by [`define`].
    pub fn declaration(self) -> Function {
        let ty = if self == Routine::Printnum { TypeId::INT } else { TypeId::DOUBLE };
        Function::declaration(self.name(), Signature::fixed(vec![ty], ty))
    }
}

/// Gives `function`, which has the signature of [`Routine::declaration`], the routine's body.
pub fn define(module: &mut Module, function: FunctionId, routine: Routine) {
    module.functions[function].linkage = Linkage::Weak;
    module.functions[function].span = None;
    Runtime::default().write(module, function, |writer| {
        let argument = writer.argument(0);
        match routine {
            Routine::Putchard => {
                let byte = writer.convert(argument, Scalar::I32);
                writer.libc("putchar", Some(Scalar::I32), &[byte]);
            }
            Routine::Printd => _ = writer.printf("%f\n", argument),
            Routine::Printnum => return Some(writer.printf("%d\n", argument)),
            Routine::Report => {
                let stderr = writer.error_stream();
                writer.fprintf(stderr, "Evaluated to %f\n", &[argument]);
            }
        }
        Some(Operand::double(0.0))
    });
}
