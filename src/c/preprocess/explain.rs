//! Settles which diagnostics are shown, and adds the macros and the `#include` that led to each.

use super::{Preprocessor, Provenance};
use crate::c::token::TokenKind;
use crate::c::warnings::Policy;
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::ir::BUILT_IN_FOLDER;
use crate::source::Span;

/// Of a longer chain of macros, this many are shown at each end.
const NOTES_AT_EACH_END: usize = 3;

impl Preprocessor<'_> {
    /// The diagnostics of the later stages and of this one, as the user is to see them.
    pub fn conclude(&mut self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        diagnostics.append(&mut self.diagnostics);
        let policy = Policy::new(self.options);
        let judged = diagnostics.into_iter().filter_map(|diagnostic| {
            let span = diagnostic.primary.span;
            policy.judge(diagnostic, &self.regions.at(span), self.is_from_system_macro(span))
        });
        judged.map(|diagnostic| self.explain(diagnostic)).collect()
    }

    fn is_from_system_macro(&self, span: Span) -> bool {
        let spelt_in = self.trace.steps(span, &self.macros).next().and_then(|step| step.within);
        spelt_in.is_some_and(|id| self.macros[id].provenance != Provenance::Program)
    }

    fn explain(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let span = diagnostic.primary.span;
        for label in std::iter::once(&mut diagnostic.primary).chain(&mut diagnostic.related) {
            label.span = self.trace.written(label.span, &self.macros);
        }
        let steps: Vec<_> = self.trace.steps(span, &self.macros).collect();
        for (at, step) in steps.iter().enumerate().rev() {
            if at >= NOTES_AT_EACH_END && at + NOTES_AT_EACH_END < steps.len() {
                continue;
            }
            let Some(id) = step.within else {
                diagnostic = self.note_outermost_use(diagnostic, span);
                continue;
            };
            // The text of a predefined macro says nothing that its name does not.
            if self.sources.file(step.span.file).path() != BUILT_IN_FOLDER {
                let name = abbreviate(&self.names[self.macros[id].name]);
                diagnostic = diagnostic.related(step.span, format!("expanded from macro `{name}`"));
            }
        }
        match self.origins.get(&diagnostic.primary.span.file) {
            Some(&origin) => diagnostic.related(origin, "included from here"),
            None => diagnostic,
        }
    }

    fn note_outermost_use(&self, diagnostic: Diagnostic, used: Span) -> Diagnostic {
        let text = self.sources.file(used.file).text().get(used.range()).unwrap_or_default();
        let Some((TokenKind::Identifier, length)) = self.rules.first_token(text) else {
            return diagnostic;
        };
        let name = Span::new(used.file, used.start, used.start + length as u32);
        let message = format!("in an argument of macro `{}`", abbreviate(&text[..length]));
        diagnostic.related(name, message)
    }
}
