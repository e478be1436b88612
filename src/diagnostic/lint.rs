//! Warnings of code that is valid, but probably not what its author meant.

use super::Diagnostic;
use crate::source::Span;

/// One kind of such warning. A front end declares each as a `static`, and reports it with
/// [`Lint::at`].
///
/// `-Werror` makes it an error only if a flag names it or one of its groups. So adding a lint
/// breaks no build that did not ask for it.
#[derive(Debug, PartialEq, Eq)]
pub struct Lint {
    /// Its stable code, and its name in `-WCODE` and `-Wno-CODE`.
    pub code: &'static str,
    /// The groups that it is in, the most particular first: `["unused", "all"]`.
    pub groups: &'static [&'static str],
    /// If there are any, a group asks for it only while one of these is on too.
    pub second_groups: &'static [&'static str],
    pub is_shown_unasked: bool,
}

impl Lint {
    /// One that is shown unless a flag hides it.
    pub const fn shown(code: &'static str, groups: &'static [&'static str]) -> Self {
        Self { code, groups, second_groups: &[], is_shown_unasked: true }
    }

    /// One that is shown only if a flag asks for it.
    pub const fn on_request(code: &'static str, groups: &'static [&'static str]) -> Self {
        Self { code, groups, second_groups: &[], is_shown_unasked: false }
    }

    /// gcc gives `unused-parameter` only for `-Wextra` together with `-Wunused` or `-Wall`.
    pub const fn also_in(self, second_groups: &'static [&'static str]) -> Self {
        Self { second_groups, ..self }
    }

    pub fn at(&'static self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { lint: Some(self), ..Diagnostic::warning(self.code, span, message) }
    }
}
