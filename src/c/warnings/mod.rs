//! Decides what becomes of each warning, and of each error that gcc 14 lets a user turn into one.

mod regions;

use self::regions::Place;
pub use self::regions::Regions;
use super::{Options, Standard};
use crate::diagnostic::{Diagnostic, Severity, WarningFlags};

/// The warnings for what the standard forbids, which `-pedantic-errors` makes errors.
const CONSTRAINTS: [&str; 9] = [
    "pedantic",
    "pedantic-default",
    "compare-distinct-pointer-types",
    "discarded-array-qualifiers",
    "discarded-qualifiers",
    "endif-labels",
    "macro-redefined",
    "pointer-arith",
    "pointer-sign",
];

/// C89 allows what these report.
const IMPLICIT: [&str; 2] = ["implicit-function-declaration", "implicit-int"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Ignored,
    Warning,
    Error,
}

/// What the command line asks for.
#[derive(Default)]
pub struct Policy<'a> {
    flags: WarningFlags<'a>,
    /// `-pedantic-errors`.
    raises_constraints: bool,
    is_permissive: bool,
    is_c89: bool,
}

impl<'a> Policy<'a> {
    pub fn new(options: &'a Options) -> Self {
        let is_c89 = options.dialect.standard == Standard::C89;
        let mut this = Self { is_c89, is_permissive: is_c89, ..Self::default() };
        for flag in &options.warning_flags {
            this.apply(flag);
        }
        this
    }

    fn apply(&mut self, flag: &'a str) {
        match flag {
            "-fpermissive" => self.is_permissive = true,
            "-fno-permissive" => self.is_permissive = false,
            "-pedantic" => self.apply("-Wpedantic"),
            "-pedantic-errors" => {
                self.raises_constraints = true;
                self.apply("-Wpedantic");
            }
            "-Werror-implicit-function-declaration" => {
                self.apply("-Werror=implicit-function-declaration");
            }
            _ => self.flags.apply(flag),
        }
    }

    /// `diagnostic` with the severity that it is to have, or `None` if it is not to be shown.
    pub fn judge(
        &self,
        mut diagnostic: Diagnostic,
        place: &Place,
        is_from_system_macro: bool,
    ) -> Option<Diagnostic> {
        if diagnostic.is_error() && diagnostic.switch.is_none() {
            return Some(diagnostic);
        }
        let by_pragma = names(&diagnostic).find_map(|name| place.level(name));
        if by_pragma.map_or(!self.is_enabled(&diagnostic), |level| level == Level::Ignored) {
            return None;
        }
        let by_flag = self.flags.raises(names(&diagnostic));
        let is_raised = by_pragma.map(|level| level == Level::Error).or(by_flag);
        if diagnostic.is_error() && !self.is_permissive && is_raised != Some(false) {
            let advice = |name| format!("`-Wno-error={name}` makes this a warning");
            diagnostic.help = diagnostic.help.or(diagnostic.switch.map(advice));
            return Some(diagnostic);
        }
        // `int n = NULL;` is the program's mistake, though the token is a system header's.
        let is_system = place.is_system || is_from_system_macro && !diagnostic.is_error();
        let is_addressed_to_user =
            matches!(diagnostic.code, "warning-directive" | "pragma-message");
        if self.flags.is_silent() || is_system && !is_addressed_to_user {
            return None;
        }
        let is_raised = is_raised.unwrap_or_else(|| self.is_raised_with_others(&diagnostic));
        diagnostic.severity = if is_raised { Severity::Error } else { Severity::Warning };
        Some(diagnostic)
    }

    fn is_enabled(&self, diagnostic: &Diagnostic) -> bool {
        if let Some(lint) = diagnostic.lint {
            return self.flags.shows(lint);
        }
        let is_on = |group| self.flags.enables([group]) == Some(true);
        let by_flag = self.flags.enables(names(diagnostic));
        by_flag.unwrap_or_else(|| match diagnostic.switch {
            Some("pedantic" | "pointer-arith") => is_on("pedantic"),
            Some("pointer-sign") => is_on("pedantic") || is_on("all"),
            _ if self.is_allowed_in_c89(diagnostic) => is_on("all"),
            _ => true,
        })
    }

    fn is_raised_with_others(&self, diagnostic: &Diagnostic) -> bool {
        let is_constraint = diagnostic.is_error() && !self.is_allowed_in_c89(diagnostic)
            || diagnostic.switch.is_some_and(|it| CONSTRAINTS.contains(&it));
        // To gcc, a message is a note and no warning.
        self.flags.raises_with_all(diagnostic)
            && diagnostic.code != "pragma-message"
            && !self.is_news_to_build(diagnostic)
            || self.raises_constraints && is_constraint
    }

    /// A build that asks for gcc's `-Wall` was kept clean of gcc's warnings. It cannot be expected
    /// to be clean of these two, which gcc does not give for the same code.
    fn is_news_to_build(&self, diagnostic: &Diagnostic) -> bool {
        self.flags.enables(["all"]) == Some(true)
            && (diagnostic.code == "unreachable-code"
                || diagnostic.switch == Some("maybe-uninitialized"))
    }

    fn is_allowed_in_c89(&self, diagnostic: &Diagnostic) -> bool {
        self.is_c89 && diagnostic.switch.is_some_and(|it| IMPLICIT.contains(&it))
    }
}

/// The names by which a flag or a pragma reaches `diagnostic`, the most particular first.
fn names(diagnostic: &Diagnostic) -> impl Iterator<Item = &'static str> + use<> {
    let group = diagnostic.switch.filter(|it| IMPLICIT.contains(it)).map(|_| "implicit");
    diagnostic.names().chain(group)
}
