//! Finds indentation that disagrees with the parse.
//!
//! A body reaches as far right as it can, so here the function gives 0:
//!
//! ```text
//! for i = 1, i < n in
//!   sum = sum + i :
//! sum
//! ```

use crate::diagnostic::{Diagnostic, Lint};
use crate::kaleidoscope::ast::{ExprId, ExprKind};
use crate::kaleidoscope::lower::Checked;
use crate::source::{Sources, Span};
use crate::support::width_with_tabs;

static MISLEADING: Lint = Lint::shown("misleading-indentation", &["all"]);

#[derive(Clone, Copy)]
struct Line {
    number: u32,
    indentation: usize,
}

/// A construct whose last part reaches as far right as it can.
#[derive(Clone, Copy)]
struct OpenEnded {
    whole: Span,
    keyword: &'static str,
    /// Its last part.
    body: ExprId,
}

fn line_at(sources: &Sources, span: Span, offset: u32) -> Line {
    let file = sources.file(span.file);
    let number = file.position(offset).line;
    let text = &file.text()[file.line_start(number) as usize..];
    let rest = text.trim_start_matches(|it: char| it.is_whitespace() && it != '\n' && it != '\r');
    Line { number, indentation: width_with_tabs(&text[..text.len() - rest.len()]) }
}

fn first_line(sources: &Sources, span: Span) -> Line {
    line_at(sources, span, span.start)
}

fn last_line(sources: &Sources, span: Span) -> Line {
    line_at(sources, span, span.end - 1)
}

fn open_ended(checked: Checked, id: ExprId) -> Option<OpenEnded> {
    let expr = &checked.item.tree[id];
    let (keyword, body) = match expr.kind {
        ExprKind::For(for_loop) => ("for", for_loop.body),
        ExprKind::While { body, .. } => ("while", body),
        ExprKind::If { otherwise, .. } => ("else", otherwise),
        ExprKind::Try(attempt) => ("catch", attempt.handler),
        _ => return None,
    };
    Some(OpenEnded { whole: expr.span, keyword, body })
}

/// Each operand is a step, if `id` applies a sequencing operator.
fn steps_of(checked: Checked, id: ExprId) -> Option<(ExprId, ExprId)> {
    let tree = &checked.item.tree;
    let ExprKind::Binary { left, right, .. } = tree[id].kind else { return None };
    checked.resolution.sequence(tree, id, checked.declarations).map(|_| (left, right))
}

pub fn within(checked: Checked) -> Vec<Diagnostic> {
    let ids = checked.item.tree.expressions.ids();
    let warnings = ids.filter_map(|id| match open_ended(checked, id) {
        Some(construct) => swallowed(checked, construct),
        None => left_out(checked, id),
    });
    warnings.collect()
}

/// The first step of the body that stands no further right than the construct itself.
fn swallowed(checked: Checked, construct: OpenEnded) -> Option<Diagnostic> {
    let sources = checked.sources;
    let tree = &checked.item.tree;
    let is_outdented = |id: ExprId| {
        first_line(sources, tree[id].span).indentation
            <= first_line(sources, construct.whole).indentation
    };
    let mut body = construct.body;
    loop {
        let (first, links) = tree.chain(body, |link| steps_of(checked, link).is_some());
        // Parentheses say where the body ends, and a body that is not indented says nothing.
        let span = tree[body].span;
        if span.end < construct.whole.end
            || is_parenthesised(sources, construct.whole)
            || starts_its_line(sources, span) && is_outdented(body)
        {
            return None;
        }
        let mut before = first;
        for (_, step) in links {
            let starts_later = first_line(sources, tree[step].span).number
                > last_line(sources, tree[before].span).number;
            if starts_later && is_outdented(step) {
                return Some(swallowed_warning(tree[step].span, construct));
            }
            before = step;
        }
        let ExprKind::Var { body: inner, .. } = tree[before].kind else { return None };
        body = inner;
    }
}

fn is_parenthesised(sources: &Sources, span: Span) -> bool {
    let text = sources.file(span.file).text();
    text[span.end as usize..].starts_with(')')
        && text[..span.start as usize].trim_end().ends_with('(')
}

fn swallowed_warning(step: Span, construct: OpenEnded) -> Diagnostic {
    let opener = match construct.keyword {
        "else" => "if",
        "catch" => "try",
        other => other,
    };
    let message =
        format!("this is part of the `{}` above, but is not indented so", construct.keyword);
    let start = Span { end: construct.whole.start + opener.len() as u32, ..construct.whole };
    MISLEADING
        .at(step, message)
        .related(start, "this reaches as far right as it can")
        .help(format!("put parentheses round the `{opener}` to end it sooner, or indent this step"))
}

/// A step that is indented like the body of the construct that a parenthesis has just closed.
fn left_out(checked: Checked, sequence: ExprId) -> Option<Diagnostic> {
    let (left, step) = steps_of(checked, sequence)?;
    let tree = &checked.item.tree;
    let before = steps_of(checked, left).map_or(left, |(_, last)| last);
    let construct = open_ended(checked, before)?;
    let [head, body, line] =
        [before, construct.body, step].map(|id| first_line(checked.sources, tree[id].span));
    let looks_inside = body.indentation > head.indentation
        && line.indentation == body.indentation
        && line.number > last_line(checked.sources, construct.whole).number
        && starts_its_line(checked.sources, construct.whole);
    let message =
        || format!("this is indented as part of the `{}` above, but follows it", construct.keyword);
    looks_inside.then(|| {
        MISLEADING
            .at(tree[step].span, message())
            .help("move the closing parenthesis after this step, or indent it less")
    })
}

/// Whether only parentheses come before `span` on its line.
fn starts_its_line(sources: &Sources, span: Span) -> bool {
    let before =
        sources.file(span.file).text()[..span.start as usize].trim_end_matches([' ', '\t', '(']);
    before.is_empty() || before.ends_with(['\n', '\r'])
}

/// A top-level `expression` that looks like one more step of the `body` before it.
pub fn after_definition(
    sources: &Sources,
    definition: Span,
    body: Span,
    expression: Span,
) -> Option<Diagnostic> {
    if definition.file != expression.file || expression.start < definition.end {
        return None;
    }
    let [head, first, line] = [definition, body, expression].map(|span| first_line(sources, span));
    let looks_inside = first.indentation > head.indentation
        && line.indentation >= first.indentation
        && line.number > last_line(sources, definition).number;
    looks_inside.then(|| {
        MISLEADING
            .at(
                expression,
                "this is indented as part of the function above, but runs at the top level",
            )
            .related(Span { start: definition.end - 1, ..definition }, "the function ends here")
            .help("a body is one expression: join its steps with `:`")
    })
}
