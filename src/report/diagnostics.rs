//! Compiler diagnostics as text and JSON.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Label, Severity, count};
use crate::source::{SourceFile, Sources, Span};

/// The version of the JSON form. Fields may be added without changing it.
const JSON_VERSION: u32 = 1;

/// Bytes shown on each side of a place in a long line.
const CONTEXT: usize = 60;

/// Places in one file that are this close, in bytes, share an excerpt.
const MAX_EXCERPT: usize = 1000;

/// Each diagnostic with its excerpt, in ANSI colours.
pub fn text(sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    let mut out: String =
        diagnostics.iter().map(|diagnostic| render(sources, diagnostic) + "\n\n").collect();
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    if errors > 1 {
        out += &format!("{}\n", count(errors, "error"));
    }
    out
}

/// The first line is `file:line:column: error: message`, which editors know how to follow.
fn render(sources: &Sources, diagnostic: &Diagnostic) -> String {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let (near, far): (Vec<_>, Vec<_>) = diagnostic
        .related
        .iter()
        .partition(|label| are_near(sources, diagnostic.primary.span, label.span));
    let first = [&diagnostic.primary].into_iter().chain(near).collect::<Vec<_>>();
    let excerpts: Vec<_> = [first]
        .into_iter()
        .chain(far.into_iter().map(|label| vec![label]))
        .map(|labels| Excerpt::new(sources, labels))
        .collect();
    let message = match diagnostic.lint {
        Some(lint) => format!("{} [-W{}]", diagnostic.message, lint.code),
        None => diagnostic.message.clone(),
    };
    let mut groups = Vec::new();
    for excerpt in &excerpts {
        let title = match groups.is_empty() {
            true => level.clone().primary_title(&message),
            false => Level::NOTE
                .secondary_title(format!("at {}", place(sources, excerpt.labels[0].span))),
        };
        let help = diagnostic.help.as_ref().filter(|_| groups.is_empty());
        let group = Group::with_title(title).element(excerpt.snippet(&diagnostic.primary));
        groups.push(group.elements(help.map(|help| Level::HELP.message(help))));
    }
    let bold = anstyle::Style::new().bold();
    let backtrace = diagnostic.backtrace.as_ref().map(|text| format!("\n{}", text.trim_end()));
    let backtrace = backtrace.unwrap_or_default();
    format!(
        "{bold}{}:{bold:#} {}{backtrace}",
        place(sources, diagnostic.primary.span),
        Renderer::styled().render(&groups)
    )
}

fn place(sources: &Sources, span: Span) -> String {
    let path = sources.file(span.file).path().to_string_lossy();
    let position = sources.position(span);
    format!("{}:{}:{}", super::printable(&path), position.line, position.column)
}

fn are_near(sources: &Sources, first: Span, second: Span) -> bool {
    first.file == second.file && {
        let lines = whole_lines(
            sources.file(first.file),
            first.start.min(second.start),
            first.end.max(second.end),
        );
        lines.len() <= MAX_EXCERPT
    }
}

/// The lines that hold the bytes from `start` to `end`, without the last line break.
fn whole_lines(file: &SourceFile, start: u32, end: u32) -> Range<usize> {
    let first = file.position(start).line;
    let last = file.position(end).line;
    file.line_start(first) as usize
        ..(file.line_start(last) as usize + file.line_text(last).len()).max(end as usize)
}

/// The text around some labels. It is short however long the file and its lines are.
struct Excerpt<'a> {
    labels: Vec<&'a Label>,
    range: Range<usize>,
    first_line: u32,
    text: String,
    /// Bytes of `text` before those of `range`.
    indent: usize,
}

impl<'a> Excerpt<'a> {
    fn new(sources: &Sources, labels: Vec<&'a Label>) -> Self {
        let file = sources.file(labels[0].span.file);
        let start = labels.iter().map(|label| label.span.start).fold(u32::MAX, u32::min);
        let mut range =
            whole_lines(file, start, labels.iter().map(|label| label.span.end).fold(0, u32::max));
        let mut before = "";
        let mut after = "";
        if range.len() > MAX_EXCERPT {
            let line = whole_lines(file, start, start);
            let from = file.text().floor_char_boundary((start as usize).saturating_sub(CONTEXT));
            range = from.max(line.start)
                ..file.text().floor_char_boundary(start as usize + CONTEXT).min(line.end);
            (before, after) = (
                if range.start > line.start { "..." } else { "" },
                if range.end < line.end { "..." } else { "" },
            );
        }
        // The renderer knows only `\n` and `\r\n`. Each stand-in is as long as what it replaces.
        let shown = &file.text()[range.clone()];
        let lines = shown
            .split("\r\n")
            .map(|part| part.replace('\r', "\n"))
            .collect::<Vec<_>>()
            .join("\r\n");
        Self {
            labels,
            range,
            first_line: file.position(start).line,
            text: [before, &lines, after].concat(),
            indent: before.len(),
        }
    }

    fn snippet(&self, primary: &Label) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
        let offset = |at: u32| {
            (at as usize).clamp(self.range.start, self.range.end) - self.range.start + self.indent
        };
        let annotations = self.labels.iter().map(|&label| {
            let kind = if std::ptr::eq(label, primary) {
                AnnotationKind::Primary
            } else {
                AnnotationKind::Context
            };
            let message = Some(label.message.as_str()).filter(|message| !message.is_empty());
            kind.span(offset(label.span.start)..offset(label.span.end)).label(message)
        });
        Snippet::source(&self.text).line_start(self.first_line as usize).annotations(annotations)
    }
}

/// One JSON document. `unlocated` are errors that have no place in a source.
pub fn json(sources: &Sources, diagnostics: &[Diagnostic], unlocated: &[String]) -> String {
    let located = diagnostics.iter().map(|diagnostic| {
        let related: Vec<_> = diagnostic.related.iter().map(|label| with_place(sources, label.span, json!({ "message": label.message }))).collect();
        let Diagnostic { severity, code, message, help, primary, .. } = diagnostic;
        let mut object = json!({ "severity": severity, "code": code, "message": message, "help": help, "related": related });
        if let Some(backtrace) = &diagnostic.backtrace {
            object["backtrace"] = backtrace.as_ref().into();
        }
        with_place(sources, primary.span, object)
    });
    let unlocated = unlocated.iter().map(|message| json!({ "severity": Severity::Error, "code": "link", "message": message, "help": null, "related": [] }));
    format!(
        "{:#}\n",
        json!({ "version": JSON_VERSION, "diagnostics": located.chain(unlocated).collect::<Vec<_>>() })
    )
}

fn with_place(sources: &Sources, span: Span, mut object: Value) -> Value {
    let file = sources.file(span.file);
    let start = file.position(span.start);
    let end = file.position(span.end);
    object["file"] = file.path().to_string_lossy().into();
    for (key, number) in [
        ("line", start.line),
        ("column", start.column),
        ("end_line", end.line),
        ("end_column", end.column),
    ] {
        object[key] = number.into();
    }
    object
}
