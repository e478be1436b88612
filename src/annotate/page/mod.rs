//! `--emit html`: one page with source, IR and assembly side by side.
//!
//! The program is in the page as JSON, and its script draws only the rows in view.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Annotator;
use super::catalog::{Catalog, OperationId, VariableId};
use super::excerpt::{self, printable, printable_char};
use super::listing::{Code, Kind, Line, Listing};
use crate::source::{FileId, Span};
use crate::support::Id;

/// The page is made in one piece, so this changes only with its script.
const DATA_VERSION: u32 = 1;

/// Each part may use those before it as the page loads, and any other later.
const SCRIPT: [&str; 11] = [
    include_str!("glossary.js"),
    include_str!("pane.js"),
    include_str!("sites.js"),
    include_str!("selection.js"),
    include_str!("details.js"),
    include_str!("lifetime.js"),
    include_str!("places.js"),
    include_str!("search.js"),
    include_str!("address.js"),
    include_str!("layout.js"),
    include_str!("page.js"),
];

#[derive(Serialize)]
struct Data {
    version: u32,
    title: String,
    settings: String,
    source: Vec<Row>,
    ir: Pane,
    assembly: Pane,
    sites: Vec<Site>,
    functions: Vec<Function>,
    variables: Vec<Variable>,
}

#[derive(Default, Serialize)]
struct Row {
    text: String,
    /// Its class in the style sheet.
    #[serde(skip_serializing_if = "str::is_empty")]
    kind: &'static str,
    #[serde(skip_serializing_if = "String::is_empty")]
    note: String,
    /// Its source line.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    site: Option<usize>,
    /// Why an instruction has no site.
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stop: bool,
}

#[derive(Default, Serialize)]
struct Pane {
    rows: Vec<Row>,
    /// What starts a comment.
    comment: String,
    /// The row of each function's heading.
    starts: BTreeMap<usize, usize>,
    /// By `VARIABLE` or `VARIABLE@CALL`: first row, last row and place.
    homes: BTreeMap<String, Vec<(usize, usize, String)>>,
}

/// A piece of source, in one scope and one chain of inlined calls.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
struct Site {
    /// A row of the source pane, and a count of characters.
    from: (usize, u32),
    to: (usize, u32),
    function: usize,
    /// The innermost in scope.
    #[serde(skip_serializing_if = "Option::is_none")]
    variable: Option<usize>,
    /// The site of the inlined call that this is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    call: Option<usize>,
}

#[derive(Serialize)]
struct Function {
    name: String,
    row: Option<usize>,
}

#[derive(Serialize)]
struct Variable {
    name: String,
    line: u32,
    outer: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
}

pub fn write(annotator: &Annotator, ir: &Listing, assembly: &Listing) -> String {
    let data = data(annotator, ir, assembly);
    let json = serde_json::to_string(&data).expect("every key is a string or a number");
    // Nothing but `<` can end a script element, or start a comment in it.
    let json = json.replace('<', "\\u003c");
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = SCRIPT.concat(),
        data = json,
    )
}

fn data(annotator: &Annotator, ir: &Listing, assembly: &Listing) -> Data {
    let catalog = &annotator.catalog;
    let job = annotator.jobs[0];
    let (source, headings) = source_rows(catalog);
    let mut sites = Sites { catalog, headings, list: Vec::new(), indices: FxHashMap::default() };
    let [ir, assembly] = [ir, assembly].map(|listing| {
        let mut pane = Pane { comment: listing.syntax.comment.into(), ..Pane::default() };
        annotator
            .shown(listing)
            .for_each(|code| pane.add(code, listing.syntax.comment, &mut sites));
        pane
    });
    // Source that left no instruction can still be pointed at.
    for (id, operation) in catalog.operations.iter() {
        if operation.span().is_some() && annotator.is_shown(Some(operation.function)) {
            sites.intern(&[id]);
        }
    }
    let functions = catalog.functions.values().map(|function| Function {
        name: printable(function.name),
        row: function.span.map(|span| sites.position(span.file, span.start).0),
    });
    let variables = catalog.variables.values().map(|variable| Variable {
        name: printable(variable.name),
        line: catalog.line(variable.span).1,
        outer: variable.outer.map(Id::index),
        symbol: variable.symbol.map(printable),
    });
    let inputs = annotator.jobs.iter().flat_map(|job| &job.module.files);
    let names: Vec<_> = inputs.map(|&file| excerpt::file_name(catalog.sources, file)).collect();
    Data {
        version: DATA_VERSION,
        title: names.join(", "),
        settings: format!("{} {}", job.options.opt_level.flag(), job.options.target.triple()),
        source,
        ir,
        assembly,
        functions: functions.collect(),
        variables: variables.collect(),
        sites: sites.list,
    }
}

/// Every file under a heading, and the row of each heading.
fn source_rows(catalog: &Catalog) -> (Vec<Row>, FxHashMap<FileId, usize>) {
    let mut rows = Vec::new();
    let mut headings = FxHashMap::default();
    let mut by_path = FxHashMap::default();
    for &id in &catalog.files {
        // A header has an id for each time that it is included.
        let heading = *by_path.entry(catalog.sources.file(id).path()).or_insert(rows.len());
        headings.insert(id, heading);
        if heading < rows.len() {
            continue;
        }
        rows.push(Row {
            text: excerpt::file_name(catalog.sources, id),
            kind: "heading",
            ..Row::default()
        });
        let file = catalog.sources.file(id);
        rows.extend((1..=file.line_count()).map(|line| {
            let characters = file.line_text(line).chars();
            let text =
                characters.map(|it| if it == '\t' { it } else { printable_char(it) }).collect();
            Row { text, line: Some(line), ..Row::default() }
        }));
    }
    (rows, headings)
}

struct Sites<'s> {
    catalog: &'s Catalog<'s>,
    headings: FxHashMap<FileId, usize>,
    list: Vec<Site>,
    indices: FxHashMap<Site, usize>,
}

impl Sites<'_> {
    fn position(&self, file: FileId, offset: u32) -> (usize, u32) {
        let position = self.catalog.sources.file(file).position(offset);
        (self.headings[&file] + position.line as usize, position.column - 1)
    }

    fn intern(&mut self, trail: &[OperationId]) -> Option<usize> {
        trail.iter().rev().fold(None, |call, &id| {
            let (operation, Span { file, start, end, .. }) =
                (&self.catalog.operations[id], self.catalog.span(id));
            let site = Site {
                from: self.position(file, start),
                to: self.position(file, end),
                function: operation.function.index(),
                variable: operation.innermost.map(VariableId::index),
                call,
            };
            Some(*self.indices.entry(site).or_insert_with(|| {
                self.list.push(site);
                self.list.len() - 1
            }))
        })
    }
}

impl Pane {
    fn add(&mut self, code: &Code, comment: &str, sites: &mut Sites) {
        let catalog = sites.catalog;
        let function = code.function.map(|key| &catalog.functions[key]);
        self.starts.extend(code.function.map(|key| (key.index(), self.rows.len())));
        let mut text = printable(function.map_or(&code.symbol, |function| function.name));
        if function.is_some_and(|function| function.span.is_none()) {
            text.push_str(", from the runtime");
        }
        self.rows.push(Row { text, kind: "heading", ..Row::default() });
        for variable in code.lost(catalog) {
            let name = catalog.variable_name(variable, code.function);
            let text = format!("{comment} {name} is lost");
            self.rows.push(Row { text, kind: "lost", ..Row::default() });
        }
        let mut instructions = Vec::new();
        for line in &code.lines {
            if line.kind == Kind::Instruction {
                instructions.push(self.rows.len());
            }
            self.add_line(line, comment, sites);
        }
        self.rows.push(Row::default());
        for (calls, variables) in &code.homes {
            if calls.iter().any(|&call| catalog.operations[call].span().is_none()) {
                continue;
            }
            let call = sites.intern(calls).map(|site| format!("@{site}")).unwrap_or_default();
            for (variable, homes) in variables {
                let rows = homes.iter().map(|home| {
                    let range = &home.instructions;
                    (instructions[range.start], instructions[range.end - 1], home.place.clone())
                });
                self.homes.entry(format!("{}{call}", variable.index())).or_default().extend(rows);
            }
        }
    }

    fn add_line(&mut self, line: &Line, comment: &str, sites: &mut Sites) {
        let code = line.without_attachments().replacen('\t', "  ", 1);
        let kind = match line.kind {
            Kind::Instruction => "instruction",
            Kind::Label => "label",
            Kind::Other if !code.is_empty() && !code.trim_start().starts_with('.') => "plain",
            _ => return,
        };
        let trail = line.source.trail();
        let site = sites.intern(trail);
        let catalog = sites.catalog;
        let mut note = match &*line.note {
            "" => String::new(),
            note => format!("{comment} {}", printable(note)),
        };
        for (index, text) in code.lines().enumerate() {
            self.rows.push(Row {
                text: text.to_owned(),
                kind: if index == 0 { kind } else { "" },
                note: std::mem::take(&mut note),
                line: trail.first().map(|&operation| catalog.line(catalog.span(operation)).1),
                site,
                why: line.source.explanation().filter(|_| line.kind == Kind::Instruction),
                stop: line.stop.is_some() && index == 0,
            });
        }
    }
}
