//! Writes a listing as text, with all that is known about it in comments.

use std::fmt::Write;

use anstyle::{AnsiColor, Style as Paint};
use rustc_hash::FxHashMap;

use super::Options;
use super::catalog::{Catalog, FunctionKey, OperationId, VariableId};
use super::excerpt::{self, Excerpt, printable};
use super::listing::{Code, Kind, Line, Listing, Part, Source, Syntax};
use super::llvm_ir;
use crate::llvm::inspect::Style;
use crate::source::FileId;

const HEADING: Paint = Paint::new().bold();
const SOURCE: Paint = AnsiColor::Cyan.on_default();
const UNDERLINE: Paint = AnsiColor::Green.on_default().bold();
const STOP: Paint = AnsiColor::Red.on_default();
const VARIABLE: Paint = AnsiColor::Magenta.on_default();
const REMARK: Paint = Paint::new().dimmed();
const LOST: Paint = AnsiColor::Yellow.on_default();

/// The column of a comment that follows code.
const NOTE_COLUMN: usize = 48;

/// The places of several variables share a comment up to this length.
const NEWS_WIDTH: usize = 80;

/// The most variables that are named as in scope.
const MAX_IN_SCOPE: usize = 12;

pub struct Printer<'p> {
    catalog: &'p Catalog<'p>,
    syntax: Syntax,
    options: &'p Options,
    text: String,
}

/// What the comments of a function have said so far.
#[derive(Default)]
struct Told<'c> {
    source: Option<&'c Source>,
    calls: &'c [OperationId],
    scope: Option<(FunctionKey, Option<VariableId>)>,
    places: FxHashMap<(&'c [OperationId], VariableId), Option<&'c str>>,
}

impl<'p> Printer<'p> {
    pub fn new(catalog: &'p Catalog, syntax: Syntax, options: &'p Options) -> Self {
        Self { catalog, syntax, options, text: String::new() }
    }

    pub fn finish(mut self) -> String {
        self.text.truncate(self.text.trim_end().len());
        self.text + "\n"
    }

    pub fn listing(&mut self, listing: &Listing) {
        for part in &listing.parts {
            match part {
                Part::Function(code) => self.function(code),
                Part::Outside(line) => self.line(line),
            }
        }
    }

    /// Tells of something that optimisation removed.
    pub fn loss(&mut self, words: &str) {
        self.heading(LOST, words);
    }

    pub fn function(&mut self, code: &Code) {
        let function = code.function.map(|key| &self.catalog.functions[key]);
        let above = self.text.lines().next_back().unwrap_or_default();
        if !above.is_empty() && !above.starts_with(llvm_ir::ATTRIBUTES_COMMENT) {
            self.text.push('\n');
        }
        if let Some(runtime) = function.filter(|function| function.span.is_none()) {
            self.heading(HEADING, &format!("{}, from the runtime", runtime.name));
            return code.lines.iter().for_each(|line| self.line(line));
        }
        let span = function.and_then(|function| function.span);
        if let Some((function, span)) = function.zip(span) {
            let place = excerpt::file_and_line(self.catalog.sources, span);
            self.heading(HEADING, &format!("{}, from {place}", function.name));
        }
        self.variables(code);
        let mut told = Told::default();
        let mut index = 0;
        for line in &code.lines {
            match line.kind {
                Kind::Label => {
                    // A reader may arrive by a jump, unless the label is only a comment.
                    let is_target = !line.code.starts_with(self.syntax.comment);
                    let places = if is_target { Default::default() } else { told.places };
                    told = Told { scope: told.scope, places, ..Told::default() };
                }
                Kind::Instruction => {
                    self.source(line, span.map(|span| span.file), &mut told);
                    // In LLVM IR the records say where variables are.
                    if self.syntax != llvm_ir::SYNTAX {
                        self.moves(code, (index, line), &mut told);
                    }
                    index += 1;
                }
                _ => {}
            }
            self.line(line);
        }
    }

    /// Lists the variables that never move, and those that are nowhere.
    fn variables(&mut self, code: &Code) {
        for &variable in code.slots.keys() {
            if let Some(home) = code.homes.get(&[][..]).and_then(|it| it.get(&variable)?.first()) {
                let name = self.catalog.variable_name(variable, code.function);
                self.heading(VARIABLE, &format!("  {name} is {}", home.place));
            }
        }
        for variable in code.lost(self.catalog) {
            let name = self.catalog.variable_name(variable, code.function);
            self.loss(&format!("  {name} is lost: a debugger cannot show it"));
        }
    }

    fn source<'c>(&mut self, line: &'c Line, file: Option<FileId>, told: &mut Told<'c>) {
        let sources = self.catalog.sources;
        let span = |source: &Source| source.trail().first().map(|&it| self.catalog.span(it));
        let is_same_run = told.source.replace(&line.source).is_some_and(|before| {
            *before == line.source
                || span(before).is_some()
                    && span(before) == span(&line.source)
                    && before.trail()[1..] == line.source.trail()[1..]
        });
        if is_same_run && line.stop.is_none() {
            return;
        }
        let Some((&operation, calls)) = line.source.trail().split_first() else {
            return self.comment(REMARK, line.source.explanation().unwrap_or_default());
        };
        let function = self.catalog.function_of(operation);
        self.context(operation, calls, told);
        let own = Excerpt::new(sources, self.catalog.span(operation));
        let mut marks = Vec::new();
        let mut label = if calls.is_empty() { "" } else { " inlined" }.to_owned();
        if let Some(stop) = line.stop {
            let statement = Excerpt::new(sources, self.catalog.span(stop));
            let is_exact = function.style != Style::Optimised;
            let words = if is_exact { " stop point" } else { " stop point, roughly" };
            let mark = (STOP, statement.underline("-") + words);
            if self.catalog.span(stop) == self.catalog.span(operation) {
                label =
                    if calls.is_empty() { words.to_owned() } else { format!("{label},{words}") };
            } else if statement.is_same_line(&own) {
                marks.push(mark);
            } else {
                self.excerpt(&statement, file, &[mark]);
            }
        }
        marks.push((UNDERLINE, own.underline("^") + &label));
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
                let line = catalog.line(span).1;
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

    fn excerpt(&mut self, excerpt: &Excerpt, file: Option<FileId>, marks: &[(Paint, String)]) {
        let mut gutter = excerpt.line.to_string();
        if file != Some(excerpt.file) {
            gutter = format!("{}:{gutter}", excerpt::file_name(self.catalog.sources, excerpt.file));
        }
        let width = unicode_width::UnicodeWidthStr::width(&*gutter).max(3);
        self.comment(SOURCE, &format!("{gutter:>3} | {}", excerpt.text));
        for (paint, mark) in marks {
            self.comment(*paint, &format!("{:width$} | {mark}", ""));
        }
    }

    /// Says where each variable in scope is, if that is news.
    fn moves<'c>(&mut self, code: &'c Code, (index, line): (usize, &'c Line), told: &mut Told<'c>) {
        let catalog = self.catalog;
        let trail = line.source.trail();
        if code.function.is_none_or(|key| catalog.functions[key].style == Style::Plain) {
            return;
        }
        let Some(located) = &code.located else { return };
        let mut news: Vec<String> = Vec::new();
        for (depth, &operation) in trail.iter().enumerate().rev() {
            let calls = &trail[depth + 1..];
            let in_scope: Vec<_> = catalog.in_scope(operation).collect();
            for variable in in_scope.into_iter().rev() {
                if !located.contains(&variable)
                    || calls.is_empty() && code.slots.contains_key(&variable)
                {
                    continue;
                }
                let place = code.place(calls, variable, index);
                if told.places.insert((calls, variable), place) != Some(place) {
                    let name = catalog.variable_name(variable, code.function);
                    let item = format!("{name} is {}", place.unwrap_or("unavailable"));
                    match news.last_mut().filter(|last| last.len() + item.len() < NEWS_WIDTH) {
                        Some(last) => last.extend(["; ", &item]),
                        None => news.push(item),
                    }
                }
            }
        }
        news.iter().for_each(|line| self.comment(VARIABLE, line));
    }

    fn line(&mut self, line: &Line) {
        let hides = self.options.hide_metadata;
        let (code, note) = match line.kind {
            Kind::Metadata if hides => return,
            Kind::Record if line.note.is_empty() && (hides || line.code.is_empty()) => return,
            Kind::Record if hides || line.code.is_empty() => {
                return self.comment(VARIABLE, &line.note);
            }
            _ if hides => (line.without_attachments(), &line.note),
            _ if line.note.is_empty() => (line.code.clone(), &line.attachment_note),
            _ => (line.code.clone(), &line.note),
        };
        self.text.push_str(&code);
        if !note.is_empty() {
            let last_line = code.rsplit('\n').next().unwrap_or_default();
            let column = last_line
                .chars()
                .fold(0, |at, it| if it == '\t' { at / 8 * 8 + 8 } else { at + 1 });
            self.text.push_str(&" ".repeat(NOTE_COLUMN.saturating_sub(column).max(2)));
            return self.heading(if line.kind == Kind::Record { VARIABLE } else { REMARK }, note);
        }
        self.text.push('\n');
    }

    /// A comment among instructions.
    fn comment(&mut self, paint: Paint, words: &str) {
        self.text.push_str(self.syntax.indent);
        self.heading(paint, words);
    }

    /// A comment that starts where the text now ends. Every comment is written here, so none can
    /// hold a line break.
    fn heading(&mut self, paint: Paint, words: &str) {
        let paint = if self.options.colour { paint } else { Paint::new() };
        let _ = writeln!(self.text, "{paint}{} {}{paint:#}", self.syntax.comment, printable(words));
    }
}
