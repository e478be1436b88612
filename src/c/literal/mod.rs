//! The values of numbers, character constants and string literals (C17 6.4.4 and 6.4.5).

mod number;
mod text;

pub use number::{Number, number};
pub use text::{Encoding, character, string};

use crate::diagnostic::Diagnostic;
use crate::source::Span;

type Outcome<T> = Result<T, Box<Diagnostic>>;

fn invalid<T>(span: Span, message: impl Into<String>) -> Outcome<T> {
    Err(Diagnostic::error("invalid-literal", span, message).into())
}
