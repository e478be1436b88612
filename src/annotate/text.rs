//! Writes a listing as text, with all that is known about it in comments.

mod macros;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::mem::discriminant;

use anstyle::{AnsiColor, Style as Paint};
use rustc_hash::FxHashMap;

use super::Options;
use super::catalog::{Catalog, FunctionKey, OperationId, VariableId};
use super::excerpt::{self, Excerpt, SourceLine, printable};
use super::history::History;
use super::listing::{Code, Kind, Line, Listing, Part, Source, Syntax};
use super::llvm_ir;
use crate::llvm::inspect::Style;
use crate::source::{FileId, Span};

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

/// The most variables that are named as in scope.
const MAX_IN_SCOPE: usize = 12;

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

/// A line to put under an excerpt.
struct Mark {
    paint: Paint,
    text: String,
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

    fn start_paragraph(&mut self) {
        let above = self.text.lines().next_back().unwrap_or_default();
        if !above.is_empty() && !above.starts_with(llvm_ir::ATTRIBUTES_COMMENT) {
            self.text.push('\n');
        }
    }

    fn title(&mut self, function: Option<FunctionKey>, prefix: &str) {
        if let Some(function) = function.map(|key| &self.catalog.functions[key])
            && let Some(span) = function.span
        {
            let place = excerpt::file_and_line(self.catalog.sources, span);
            self.heading(HEADING, &format!("{prefix}{}, from {place}", function.name));
        }
    }

    /// Lists the variables that never move.
    fn slots(&mut self, code: &Code) {
        for &variable in code.slots.keys() {
            if let Some(home) = code.homes.of(&[], variable).first() {
                let name = self.catalog.variable_name(variable, code.function);
                self.heading(VARIABLE, &format!("  {name} is {}", home.place));
            }
        }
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

    /// Lists the variables and lines that are gone. Gives the remarks that can stand beside code.
    fn preamble(
        &mut self,
        code: &Code,
        host: FunctionKey,
        guest: Option<FunctionKey>,
    ) -> BTreeMap<SourceLine, Vec<String>> {
        let Self { catalog, history, .. } = *self;
        let is_wanted = |function| guest.is_none_or(|guest| guest == function);
        for variable in code.lost(catalog) {
            if is_wanted(catalog.variables[variable].function) {
                let name = catalog.variable_name(variable, code.function);
                let loser = history.loser(catalog, variable, host);
                let blame = loser.map(|pass| format!(" in {pass}")).unwrap_or_default();
                self.loss(&format!("  {name} is lost{blame}: a debugger cannot show it"));
            }
        }
        let file = catalog.functions[host].span.map(|span| span.file);
        let with_code = code.source_lines(catalog);
        self.silent_lines(guest.unwrap_or(host), Some(host), &with_code);
        let mut beside_code: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for remark in history.remarks.get(&host).into_iter().flatten() {
            let line = catalog.line(catalog.span(remark.operation));
            let words =
                format!("remark on {}: {}", line.words(catalog.sources, file), remark.words);
            if with_code.contains(&line) {
                beside_code.entry(line).or_default().push(words);
            } else if is_wanted(catalog.operations[remark.operation].function) {
                self.heading(OPTIMISER, &format!("  {words}"));
            }
        }
        beside_code
    }

    /// Says what became of the lines of `function` that have no code in `host`, or anywhere.
    pub fn silent_lines(
        &mut self,
        function: FunctionKey,
        host: Option<FunctionKey>,
        with_code: &BTreeSet<SourceLine>,
    ) {
        let catalog = self.catalog;
        let file = catalog.functions[host.unwrap_or(function)].span.map(|span| span.file);
        for (line, fate) in self.history.silent_lines(catalog, function, host, with_code) {
            self.loss(&format!("  {} has no code: {fate}", line.words(catalog.sources, file)));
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

    fn source<'c>(&mut self, line: &'c Line, told: &mut Told<'c>) {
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
