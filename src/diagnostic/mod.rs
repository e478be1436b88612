//! Located errors and warnings, as data. `report` turns them into text and JSON.

mod flags;
mod lint;

pub use self::flags::WarningFlags;
pub use self::lint::Lint;
use crate::source::Span;

/// How deep constructs may nest in either language.
pub const MAX_NESTING: u32 = 20_000;

/// LLVM numbers a parameter with 16 bits, and takes quadratic time over a long list.
pub const MAX_PARAMETERS: usize = 10_000;

/// A suggestion looks at every name, so a flood of errors gets none and stays linear.
pub const MAX_SUGGESTIONS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A place in the source, and what to say about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A stable name for this kind of mistake, such as `unknown-variable`.
    pub code: &'static str,
    pub message: String,
    pub primary: Label,
    pub related: Vec<Label>,
    pub help: Option<String>,
    /// gcc's name for it, as in `-Wno-int-conversion`. An error that has one can be made a warning
    /// or switched off, so whoever reports it carries on as gcc would.
    pub switch: Option<&'static str>,
    /// Set for a warning that [`Lint::at`] made.
    pub lint: Option<&'static Lint>,
    /// For a program that has stopped short: its calls, as text.
    pub backtrace: Option<Box<str>>,
}

impl Diagnostic {
    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            primary: Label { span, message: String::new() },
            related: Vec::new(),
            help: None,
            switch: None,
            lint: None,
            backtrace: None,
        }
    }

    pub fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message) }
    }

    /// The refusal of nesting past [`MAX_NESTING`].
    pub fn too_deep(span: Span) -> Self {
        Self::error("too-deep", span, format!("nested more than {MAX_NESTING} levels deep"))
    }

    /// The refusal of more than [`MAX_PARAMETERS`].
    pub fn too_many_parameters(span: Span) -> Self {
        let message = format!("a function has at most {MAX_PARAMETERS} parameters");
        Self::error("too-many-parameters", span, message)
    }

    /// Sets the words under the primary place.
    pub fn label(mut self, message: impl Into<String>) -> Self {
        self.primary.message = message.into();
        self
    }

    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push(Label { span, message: message.into() });
        self
    }

    pub fn help(mut self, message: impl Into<String>) -> Self {
        self.help = Some(message.into());
        self
    }

    pub fn switch(mut self, name: &'static str) -> Self {
        self.switch = Some(name);
        self
    }

    /// Adds "did you mean" if one of `candidates` is close to `name`.
    pub fn suggest<'a>(self, name: &str, candidates: impl Iterator<Item = &'a str>) -> Self {
        match closest(name, candidates) {
            Some(candidate) => self.help(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }

    /// The names by which a flag or a pragma reaches it, the most particular first.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let code = Some(self.code).filter(|_| !self.is_error());
        let groups = self.lint.map_or(&[][..], |lint| lint.groups);
        self.switch.into_iter().chain(code).chain(groups.iter().copied())
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody types such a name.
    const LONGEST_NAME: usize = 64;
    if name.len() > LONGEST_NAME {
        return None;
    }
    let tolerance = (name.len() + 1) / 3;
    let name = name.to_lowercase();
    candidates
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

/// `name` cut to a length that fits a message.
pub fn abbreviate(name: &str) -> std::borrow::Cow<'_, str> {
    match name.char_indices().nth(60) {
        Some((cut, _)) => format!("{}...", &name[..cut]).into(),
        None => name.into(),
    }
}

/// "1 argument", "2 arguments".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
