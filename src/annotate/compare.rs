//! `--compare`: one function at two levels, side by side under each line of its source.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use anstyle::Style as Paint;
use unicode_width::UnicodeWidthStr;

use super::Annotator;
use super::catalog::FunctionKey;
use super::excerpt::{self, SourceLine, printable};
use super::listing::{Code, Kind, Line, Listing, Source};
use super::text::{HEADING, REMARK, SOURCE};

/// A longer instruction on the left pushes its neighbour aside.
const MAX_WIDTH: usize = 72;

/// Instructions start under the text of their source line.
const INDENT: &str = "       ";

pub struct Side<'s> {
    pub annotator: &'s Annotator<'s>,
    pub listing: Listing,
}

/// What some instructions stand under. The two builds number their files apart, since a header may
/// be included at one level only.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Topic<'s> {
    Entry,
    Line { path: &'s Path, number: u32, title: String },
    Unlocated,
}

type Column<'s> = BTreeMap<Topic<'s>, Vec<String>>;

pub fn write(sides: &[Side; 2]) -> String {
    // By where each is defined, which is the same in both builds.
    let mut functions: BTreeMap<_, [Option<FunctionKey>; 2]> = BTreeMap::new();
    for (index, Side { annotator, .. }) in sides.iter().enumerate() {
        let catalog = &annotator.catalog;
        for (key, function) in catalog.functions.iter() {
            let Some(span) = function.span.filter(|_| annotator.is_shown(Some(key))) else {
                continue;
            };
            let path = catalog.sources.file(span.file).path();
            let place = excerpt::file_and_line(catalog.sources, span);
            let title = format!("{}, from {place}", printable(function.name));
            functions.entry((function.module, path, span.start, title)).or_default()[index] =
                Some(key);
        }
    }
    let hosts = sides.each_ref().map(|side| side.listing.hosts(&side.annotator.catalog));
    let mut text = String::new();
    for ((.., title), keys) in functions {
        let columns = [0, 1].map(|index| {
            let Some(key) = keys[index] else { return Column::new() };
            column(&sides[index], key, hosts[index].get(&key).map_or(&[], Vec::as_slice))
        });
        table(sides, &title, &columns, &mut text);
    }
    text
}

/// The function's own code, or if it has none, its inlined copies.
fn column<'s>(side: &'s Side, function: FunctionKey, hosts: &[&Code]) -> Column<'s> {
    let catalog = &side.annotator.catalog;
    let file = catalog.functions[function].span.map(|span| span.file);
    let topic = |line: SourceLine| Topic::Line {
        path: catalog.sources.file(line.file).path(),
        number: line.number,
        title: format!(
            "{:>4} | {}",
            line.gutter(catalog.sources, file),
            line.text(catalog.sources)
        ),
    };
    let own = hosts.iter().find(|code| code.function == Some(function));
    let mut column = Column::new();
    let mut with_code = BTreeSet::new();
    for code in own.map_or(hosts, std::slice::from_ref) {
        let mut label = None;
        let mut number = 0;
        for line in &code.lines {
            if line.kind == Kind::Label && line.code.ends_with(':') && !line.code.contains("%bb.") {
                label = Some(format!("{INDENT}   {}", line.code));
            }
            if line.kind != Kind::Instruction {
                continue;
            }
            number += 1;
            let label = label.take();
            let trail = line.source.trail();
            let frame = trail.iter().rfind(|&&it| catalog.operations[it].function == function);
            let place = frame.map(|&it| catalog.line(catalog.span(it)));
            with_code.extend(place);
            let under = match place {
                Some(place) => topic(place),
                None if own.is_none() => continue,
                None if line.source == Source::Entry => Topic::Entry,
                None => Topic::Unlocated,
            };
            let note = match (own, trail) {
                (None, [.., last]) => format!("  (in {})", catalog.function_of(*last).name),
                (_, [first, _, ..]) => format!("  (from {})", catalog.function_of(*first).name),
                _ => String::new(),
            };
            let cells = column.entry(under).or_default();
            cells.extend(label);
            cells.push(printable(&format!("{INDENT}{number:<4} {}{note}", on_one_line(line))));
        }
    }
    let history = &side.listing.history;
    for (line, fate) in history.silent_lines(catalog, function, own.map(|_| function), &with_code) {
        column.insert(topic(line), vec![format!("{INDENT}no code: {fate}")]);
    }
    column
}

fn on_one_line(line: &Line) -> String {
    let text = line.without_attachments();
    match text.trim_start().split_once('\t') {
        Some((mnemonic, operands)) => format!("{mnemonic:7} {operands}"),
        None => text.lines().map(str::trim).collect::<Vec<_>>().join(" "),
    }
}

fn table(sides: &[Side; 2], title: &str, [left, right]: &[Column; 2], text: &mut String) {
    let has_colour = sides[0].annotator.options.colour;
    let width = left.values().flatten().map(|cell| cell.width()).max().unwrap_or(0);
    let width = width.clamp(12, MAX_WIDTH);
    let row = |left: &str, right: &str| {
        let padding = " ".repeat(width.saturating_sub(left.width()));
        format!("{left}{padding}  : {}", right.strip_prefix(INDENT).unwrap_or(right))
    };
    if !text.is_empty() {
        text.push('\n');
    }
    let mut print = |paint: Paint, line: &str| {
        let paint = if has_colour { paint } else { Paint::new() };
        let _ = writeln!(text, "{paint}{}{paint:#}", line.trim_end());
    };
    let levels = sides.each_ref().map(|side| format!("{INDENT}{}", side.annotator.level().flag()));
    print(HEADING, title);
    print(HEADING, &row(&levels[0], &levels[1]));
    for topic in left.keys().chain(right.keys()).collect::<BTreeSet<_>>() {
        match topic {
            Topic::Entry => print(REMARK, "on entry"),
            Topic::Line { title, .. } => print(SOURCE, title),
            Topic::Unlocated => print(REMARK, "from no one line"),
        }
        let cells = [left, right].map(|column| column.get(topic).map_or(&[][..], Vec::as_slice));
        for index in 0..cells[0].len().max(cells[1].len()) {
            let [left, right] = cells.map(|cells| cells.get(index).map_or("", String::as_str));
            print(Paint::new(), &row(left, right));
        }
    }
}
