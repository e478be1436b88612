//! What is said above a run of instructions: their source, and the calls and scope that it is in.

use std::mem::discriminant;

use anstyle::Style as Paint;

use super::{Printer, REMARK, SOURCE, STOP, Told, UNDERLINE, macros};
use crate::annotate::catalog::OperationId;
use crate::annotate::excerpt::{self, Excerpt, SourceLine};
use crate::annotate::listing::{Line, Source};
use crate::backend::locations::Style;
use crate::source::{FileId, Span};

/// The most variables that are named as in scope.
const MAX_IN_SCOPE: usize = 12;

/// A line to put under an excerpt.
struct Mark {
    paint: Paint,
    text: String,
}

impl Printer<'_> {
    /// Whether two sources would get the same comments.
    fn look_alike(&self, first: &Source, second: &Source) -> bool {
        let look = |source: &Source| {
            let &id = source.trail().first()?;
            let is_moved = matches!(source, Source::Moved(_));
            Some((self.catalog.span(id), self.catalog.operations[id].is_return, is_moved))
        };
        first == second
            || look(first).is_some()
                && look(first) == look(second)
                && first.trail()[1..] == second.trail()[1..]
    }

    pub(super) fn source<'c>(&mut self, line: &'c Line, told: &mut Told<'c>) {
        let catalog = self.catalog;
        let before = told.source.replace(&line.source);
        if line.stop.is_none() && before.is_some_and(|it| self.look_alike(it, &line.source)) {
            return;
        }
        let Some((&operation, calls)) = line.source.trail().split_first() else {
            return self.comment(REMARK, line.source.explanation().unwrap_or_default());
        };
        self.context(operation, calls, told);
        let expansion = catalog.expansion(operation);
        // The use of a macro is shown once for all the tokens of its expansion.
        let extent = |id: &OperationId| Span { expansion: None, ..catalog.span(*id) };
        let is_same_use = expansion.is_some()
            && line.stop.is_none()
            && before.is_some_and(|before| {
                before.trail().first().map(extent) == Some(extent(&operation))
                    && before.trail()[1..] == *calls
                    && discriminant(before) == discriminant(&line.source)
            });
        if !is_same_use {
            self.underlined(line, operation, told.file);
        }
        if let Some(expansion) = expansion {
            let window = macros::window(catalog, expansion);
            self.comment(SOURCE, &format!("  = | {}", window.text));
            self.comment(UNDERLINE, &format!("    | {}", window.underline));
        }
    }

    /// The source line of an instruction, with its own part and any stop point marked.
    fn underlined(&mut self, line: &Line, operation: OperationId, file: Option<FileId>) {
        let catalog = self.catalog;
        let is_return = catalog.operations[operation].is_return;
        let own = Excerpt::new(catalog.sources, catalog.span(operation));
        let mut labels = Vec::new();
        labels.extend(is_return.then_some("is returned"));
        labels.extend((line.source.trail().len() > 1).then_some("inlined"));
        labels.extend(matches!(line.source, Source::Moved(_)).then_some("moved or shared"));
        let mut marks = Vec::new();
        if let Some(stop) = line.stop {
            let statement = Excerpt::new(catalog.sources, catalog.span(stop));
            let is_exact = catalog.function_of(operation).style != Style::Optimised;
            let words = if is_exact { "stop point" } else { "stop point, roughly" };
            let mark = Mark { paint: STOP, text: format!("{} {words}", statement.underline("-")) };
            let extent = |id| (catalog.span(id).file, catalog.span(id).range());
            if extent(stop) == extent(operation) {
                labels.push(words);
            } else if statement.is_same_line(&own) {
                marks.push(mark);
            } else {
                self.excerpt(&statement, file, &[mark]);
            }
        }
        let underline = own.underline(if is_return { "~" } else { "^" });
        let text = format!("{underline} {}", labels.join(", ")).trim_end().to_owned();
        marks.push(Mark { paint: UNDERLINE, text });
        self.excerpt(&own, file, &marks);
    }

    /// Names the inlined calls and the variables in scope, where they change.
    fn context<'c>(
        &mut self,
        operation: OperationId,
        calls: &'c [OperationId],
        told: &mut Told<'c>,
    ) {
        let catalog = self.catalog;
        if std::mem::replace(&mut told.calls, calls) != calls {
            let callees = std::iter::once(&operation).chain(calls);
            for (&callee, &call) in callees.zip(calls) {
                let callee = catalog.function_of(callee).name;
                let caller = catalog.function_of(call).name;
                let span = catalog.span(call);
                let text = excerpt::snippet(catalog.sources, span);
                let line = catalog.line(span).number;
                self.comment(
                    REMARK,
                    &format!("{callee} is inlined into {caller} for `{text}`, line {line}"),
                );
            }
        }
        let about = &catalog.operations[operation];
        let scope = Some((about.function, about.innermost));
        if std::mem::replace(&mut told.scope, scope) != scope {
            let in_scope = catalog.in_scope(operation).take(MAX_IN_SCOPE + 1);
            let mut names: Vec<_> = in_scope.map(|it| catalog.variables[it].name).collect();
            if let Some(outermost) = names.get_mut(MAX_IN_SCOPE) {
                *outermost = "...";
            }
            names.reverse();
            let names = if names.is_empty() { "no variables".to_owned() } else { names.join(", ") };
            self.comment(
                REMARK,
                &format!("scope in {}: {names}", catalog.functions[about.function].name),
            );
        }
    }

    fn excerpt(&mut self, excerpt: &Excerpt, file: Option<FileId>, marks: &[Mark]) {
        let line = SourceLine { file: excerpt.file, number: excerpt.line };
        let gutter = line.gutter(self.catalog.sources, file);
        let width = unicode_width::UnicodeWidthStr::width(&*gutter).max(3);
        self.comment(SOURCE, &format!("{gutter:>3} | {}", excerpt.text));
        for Mark { paint, text } in marks {
            self.comment(*paint, &format!("{:width$} | {text}", ""));
        }
    }
}
