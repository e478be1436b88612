//! A pane of IR or of assembly.

use std::collections::BTreeMap;

use serde::Serialize;

use super::sites::Linker;
use crate::annotate::Annotator;
use crate::annotate::excerpt::printable;
use crate::annotate::listing::{Code, Homes, Kind, Line, Listing, Source};

#[derive(Default, Serialize)]
pub struct Pane {
    rows: Vec<Row>,
    /// What starts a comment.
    comment: &'static str,
    /// The row of each function's heading.
    starts: BTreeMap<usize, usize>,
    homes: Ranges,
    /// Why a variable is unavailable, where it has no home.
    gaps: Ranges,
}

/// By `VARIABLE` or `VARIABLE@CALL`: first row, last row and phrase.
type Ranges = BTreeMap<String, Vec<[usize; 3]>>;

#[derive(Default, Serialize)]
struct Row {
    text: String,
    /// Its class in the style sheet. Most rows are instructions, and have none here.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(skip_serializing_if = "String::is_empty")]
    note: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    site: Option<usize>,
    /// The phrase that says why an instruction has no site.
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stop: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    moved: bool,
}

impl Row {
    fn new(kind: &'static str, text: String) -> Self {
        Self { text, kind: Some(kind), ..Self::default() }
    }
}

impl Pane {
    pub fn new(annotator: &Annotator, listing: &Listing, linker: &mut Linker) -> Self {
        let mut this = Self { comment: listing.syntax.comment, ..Self::default() };
        for code in listing.functions().filter(|code| annotator.is_host(code)) {
            this.add_heading(listing, code, linker);
            let mut instructions = Vec::new();
            for line in code.lines.iter().chain(&code.constants) {
                if line.kind == Kind::Instruction {
                    instructions.push(this.rows.len());
                }
                this.add_line(line, linker);
            }
            this.rows.push(Row::new("blank", String::new()));
            add_ranges(&mut this.homes, &code.homes, &instructions, linker);
            add_ranges(&mut this.gaps, &code.gaps, &instructions, linker);
        }
        this
    }

    fn add_heading(&mut self, listing: &Listing, code: &Code, linker: &Linker) {
        let catalog = linker.catalog;
        let Some(key) = code.function else {
            return self.rows.push(Row::new("heading", printable(&code.symbol)));
        };
        let function = &catalog.functions[key];
        self.starts.insert(linker.function(key), self.rows.len());
        let origin = if function.span.is_none() { ", from the runtime" } else { "" };
        self.rows.push(Row::new("heading", printable(function.name) + origin));
        let lost = code.lost(catalog);
        // An inlined function's variables are told of where they are in scope.
        for variable in lost.into_iter().filter(|&it| catalog.variables[it].function == key) {
            let name = catalog.variable_name(variable, code.function);
            let loser = listing.history.loser(catalog, variable, key);
            let blame = loser.map(|pass| format!(" in {pass}")).unwrap_or_default();
            let text = printable(&format!("{} {name} is lost{blame}", self.comment));
            self.rows.push(Row::new("lost", text));
        }
    }

    fn add_line(&mut self, line: &Line, linker: &mut Linker) {
        let code = without_tabs(&line.without_attachments());
        let kind = match line.kind {
            Kind::Instruction => None,
            Kind::Label => Some("label"),
            Kind::Constant => Some("constant"),
            Kind::Other if !code.is_empty() && !code.trim_start().starts_with('.') => Some("plain"),
            _ => return,
        };
        let site = linker.trail(line.source.trail());
        let why = line.source.explanation().filter(|_| line.kind == Kind::Instruction);
        let why = why.map(|words| linker.phrase(words));
        let mut texts = code.lines().map(str::to_owned);
        self.rows.push(Row {
            text: texts.next().unwrap_or_default(),
            kind,
            note: match &*line.note {
                "" => String::new(),
                note => format!("{} {}", self.comment, printable(note)),
            },
            site,
            why,
            stop: line.stop.is_some(),
            moved: matches!(line.source, Source::Moved(_)),
        });
        self.rows.extend(texts.map(|text| Row { site, why, ..Row::new("continued", text) }));
    }
}

/// LLVM indents assembly with a tab, and puts another before the operands.
fn without_tabs(code: &str) -> String {
    let Some(rest) = code.strip_prefix('\t') else { return code.to_owned() };
    match rest.split_once('\t') {
        Some((mnemonic, operands)) => format!("  {mnemonic:7} {operands}"),
        None => format!("  {rest}"),
    }
}

/// `rows` has the row of each of the function's instructions.
fn add_ranges(ranges: &mut Ranges, homes: &Homes, rows: &[usize], linker: &mut Linker) {
    for (calls, variables) in homes.iter() {
        if calls.iter().any(|&call| linker.catalog.operations[call].span().is_none()) {
            continue;
        }
        let call = linker.trail(calls).map(|site| format!("@{site}")).unwrap_or_default();
        for (&variable, homes) in variables {
            let list = ranges.entry(format!("{}{call}", linker.variable(variable))).or_default();
            list.extend(homes.iter().map(|home| {
                let range = &home.instructions;
                [rows[range.start], rows[range.end - 1], linker.phrase(&home.place)]
            }));
        }
    }
}
