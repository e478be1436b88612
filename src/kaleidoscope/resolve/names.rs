//! Looks variables up, and explains the names that mean nothing.

use super::*;
use crate::diagnostic::MAX_SUGGESTIONS;
use crate::kaleidoscope::library;
use crate::kaleidoscope::types::BUILT_IN;

impl Resolver<'_> {
    /// The type in which the variable that `id` names is stored.
    pub(super) fn variable(&mut self, id: ExprId, span: Span) -> Ty {
        let name = self.sources.text(span);
        let ty;
        (self.found.meanings[id], ty) = if let Some(&binding) = self.visible.get(name) {
            (Meaning::Variable(binding), self.found.binding_types[binding])
        } else if let Some(&global) = self.declarations.global_ids.get(name) {
            (Meaning::Global(global), self.declarations.globals[global].ty)
        } else if let Ok(truth) = name.parse() {
            (Meaning::Truth(truth), Ty::Bool)
        } else {
            if self.unknown.insert((name, "variable")) {
                self.diagnostics.push(self.unknown_variable(name, span));
            }
            return Ty::Error;
        };
        ty
    }

    fn unknown_variable(&self, name: &str, span: Span) -> Diagnostic {
        let shown = abbreviate(name);
        let error =
            Diagnostic::error("unknown-variable", span, format!("unknown variable `{shown}`"));
        if self.diagnostics.len() > MAX_SUGGESTIONS {
            return error;
        }
        if let Some((definition, bindings)) = &self.last_definition
            && bindings.values().any(|&binding| self.sources.text(binding) == name)
        {
            let end = Span { start: definition.end - 1, ..*definition };
            let error = error.related(end, format!("the function that has `{shown}` ends here"));
            return error.help("a body is one expression: join its steps with `:`");
        }
        if self.declarations.find(name).is_some() {
            return error.help(format!("`{shown}` is a function: call it with `{shown}(...)`"));
        }
        if self.declarations.types.find_struct(name).is_some() {
            return error.help(format!("`{shown}` is a struct: make one with `{shown}(...)`"));
        }
        let globals = self.declarations.global_ids.keys().map(String::as_str);
        error.suggest(name, self.visible.keys().copied().chain(globals).chain(["true", "false"]))
    }

    pub(super) fn unknown_function(&mut self, span: Span) {
        let name = self.sources.text(span);
        if !self.unknown.insert((name, "function")) {
            return;
        }
        let shown = abbreviate(name);
        let error =
            Diagnostic::error("unknown-function", span, format!("unknown function `{shown}`"));
        let known = &self.declarations;
        self.fail(if self.visible.contains_key(name) || known.global_ids.contains_key(name) {
            error.help(format!(
                "`{shown}` is a variable, and a `(` after a name always makes a call"
            ))
        } else if name == "double" {
            error.help("an `int` or a `bool` becomes a double by itself")
        } else if self.diagnostics.len() > MAX_SUGGESTIONS {
            error
        } else {
            error.suggest(
                name,
                known.names().chain(known.types.struct_names()).chain(library::names()),
            )
        });
    }

    pub(super) fn unknown_type(&mut self, span: Span) -> Ty {
        let name = self.sources.text(span);
        if !self.unknown.insert((name, "type")) {
            return Ty::Error;
        }
        let error = Diagnostic::error(
            "unknown-type",
            span,
            format!("unknown type `{}`", abbreviate(name)),
        )
        .help("a type is `double`, `int`, `bool`, `string`, or a struct that is defined above");
        if self.diagnostics.len() > MAX_SUGGESTIONS {
            return self.fail(error);
        }
        let built_in = BUILT_IN.map(|(name, _)| -> &str { name });
        let error = error.suggest(name, self.declarations.types.struct_names().chain(built_in));
        self.fail(error)
    }

    /// Explains each unknown function that turned out to be declared further on.
    pub fn explain_early_calls(&mut self) {
        for error in self.diagnostics.iter_mut().filter(|error| error.code == "unknown-function") {
            let name = self.sources.text(error.primary.span);
            if let Some(id) = self.declarations.find(name) {
                let name = abbreviate(name);
                let is_here = self.declarations.table[id].span.file == error.primary.span.file;
                let advice = if is_here { "move it up" } else { "name its file first" };
                let help = format!("{advice}, or declare it ahead with `extern {name}(...)`");
                *error = error
                    .clone()
                    .related(self.declarations.table[id].span, "declared here, after the call")
                    .help(help);
            }
        }
    }
}
