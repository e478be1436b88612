//! Writes a listing as text, with all that is known about it in comments.

mod heading;
mod macros;
mod source;

use std::collections::BTreeMap;
use std::fmt::Write;

use anstyle::{AnsiColor, Style as Paint};
use rustc_hash::FxHashMap;

use super::Options;
use super::catalog::{Catalog, FunctionKey, OperationId, VariableId};
use super::excerpt::{SourceLine, printable};
use super::history::History;
use super::listing::{Code, Kind, Line, Listing, Part, Source, Syntax};
use super::llvm_ir;
use crate::backend::locations::Style;
use crate::source::FileId;

pub const HEADING: Paint = Paint::new().bold();
pub const SOURCE: Paint = AnsiColor::Cyan.on_default();
const UNDERLINE: Paint = AnsiColor::Green.on_default().bold();
const STOP: Paint = AnsiColor::Red.on_default();
const VARIABLE: Paint = AnsiColor::Magenta.on_default();
const OPTIMISER: Paint = AnsiColor::Blue.on_default();
pub const REMARK: Paint = Paint::new().dimmed();
const LOST: Paint = AnsiColor::Yellow.on_default();

/// The column of a comment that follows code.
const NOTE_COLUMN: usize = 48;

/// The places of several variables share a comment up to this length.
const NEWS_WIDTH: usize = 80;

pub struct Printer<'p> {
    catalog: &'p Catalog<'p>,
    history: &'p History,
    syntax: Syntax,
    options: &'p Options,
    text: String,
}

/// What the comments of a function have said so far.
#[derive(Default)]
struct Told<'c> {
    /// The function's, which needs no name.
    file: Option<FileId>,
    /// Those that are still to be told.
    remarks: BTreeMap<SourceLine, Vec<String>>,
    source: Option<&'c Source>,
    calls: &'c [OperationId],
    scope: Option<(FunctionKey, Option<VariableId>)>,
    places: FxHashMap<(&'c [OperationId], VariableId), Option<&'c str>>,
}

impl Told<'_> {
    fn forget_source(&mut self) {
        self.source = None;
        self.calls = &[];
    }
}

impl<'p> Printer<'p> {
    pub fn new(
        catalog: &'p Catalog,
        history: &'p History,
        syntax: Syntax,
        options: &'p Options,
    ) -> Self {
        Self { catalog, history, syntax, options, text: String::new() }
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
        self.start_paragraph();
        if let Some(runtime) = function.filter(|function| function.span.is_none()) {
            self.heading(HEADING, &format!("{}, from the runtime", runtime.name));
            return code.lines.iter().for_each(|line| self.line(line));
        }
        self.title(code.function, "");
        self.slots(code);
        self.body(code, None);
    }

    /// Only the instructions of `code` that are `function`'s, inlined.
    pub fn copies(&mut self, code: &Code, function: FunctionKey) {
        self.start_paragraph();
        let name = self.catalog.functions[function].name;
        self.title(code.function, &format!("{name}, inlined into "));
        self.body(code, Some(function));
    }

    /// The constants that a function uses, for a reader who does not get the whole file.
    pub fn constants(&mut self, code: &Code) {
        code.constants.iter().for_each(|line| self.line(line));
    }

    /// With `guest`, only what that function brought when it was inlined.
    fn body(&mut self, code: &Code, guest: Option<FunctionKey>) {
        let catalog = self.catalog;
        let file = code.function.and_then(|key| catalog.functions[key].span).map(|span| span.file);
        let mut told = Told { file, ..Told::default() };
        if let Some(host) = code.function {
            told.remarks = self.preamble(code, host, guest);
        }
        let mut is_skipping = false;
        // Labels and records go with the instruction that follows them.
        let runs = code.lines.split_inclusive(|line| line.kind == Kind::Instruction);
        for (index, run) in runs.enumerate() {
            let trail = run.last().map_or(&[][..], |line| line.source.trail());
            let is_from = |guest| trail.iter().any(|&it| catalog.operations[it].function == guest);
            if guest.is_none_or(is_from) {
                run.iter().for_each(|line| self.annotated_line(code, line, index, &mut told));
                is_skipping = false;
            } else if !std::mem::replace(&mut is_skipping, true) {
                self.comment(REMARK, "...");
                told.forget_source();
                told.places.clear();
            }
        }
    }

    /// `index` is that of the next instruction.
    fn annotated_line<'c>(
        &mut self,
        code: &'c Code,
        line: &'c Line,
        index: usize,
        told: &mut Told<'c>,
    ) {
        match line.kind {
            Kind::Label => {
                told.forget_source();
                // A reader may arrive by a jump, unless the label is only a comment.
                if !line.code.starts_with(self.syntax.comment) {
                    told.places.clear();
                }
            }
            Kind::Instruction => {
                for &operation in line.source.trail().iter().rev() {
                    let place = self.catalog.line(self.catalog.span(operation));
                    for remark in told.remarks.remove(&place).unwrap_or_default() {
                        self.comment(OPTIMISER, &remark);
                    }
                }
                self.source(line, told);
                // In LLVM IR the records say where variables are.
                if self.syntax != llvm_ir::SYNTAX {
                    self.moves(code, line, index, told);
                }
            }
            _ => {}
        }
        self.line(line);
    }

    /// Says where each variable in scope is, if that is news.
    fn moves<'c>(&mut self, code: &'c Code, line: &'c Line, index: usize, told: &mut Told<'c>) {
        let catalog = self.catalog;
        let trail = line.source.trail();
        if code.function.is_none_or(|key| catalog.functions[key].style == Style::Plain) {
            return;
        }
        let Some(located) = &code.located else { return };
        let mut news: Vec<String> = Vec::new();
        for (calls, variable) in catalog.visible(trail).collect::<Vec<_>>().into_iter().rev() {
            let is_in_heading = calls.is_empty() && code.slots.contains_key(&variable);
            if !located.contains(&variable) || is_in_heading {
                continue;
            }
            let place = code.homes.at(calls, variable, index);
            if told.places.insert((calls, variable), place) == Some(place) {
                continue;
            }
            let name = catalog.variable_name(variable, code.function);
            let item = match (place, code.gaps.at(calls, variable, index)) {
                (Some(place), _) => format!("{name} is {place}"),
                (None, Some(reason)) => format!("{name} is unavailable: {reason}"),
                (None, None) => format!("{name} is unavailable"),
            };
            match news.last_mut().filter(|last| last.len() + item.len() < NEWS_WIDTH) {
                Some(last) => last.extend(["; ", &item]),
                None => news.push(item),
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
