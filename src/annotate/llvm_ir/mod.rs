//! Reads the text of LLVM IR, as LLVM prints it.

mod homes;
mod metadata;
mod records;

use super::catalog::Catalog;
use super::listing::{Code, Kind, Line, Listing, Part, Source, Syntax};
pub use homes::find_homes;
pub use metadata::{Metadata, unquote};
use records::{Record, Stores};

pub const SYNTAX: Syntax = Syntax { comment: ";", indent: "  " };

/// Starts the line above a function.
pub const ATTRIBUTES_COMMENT: &str = "; Function Attrs:";

/// Reads a real build, and puts its metadata into words.
pub fn read(text: &str) -> Listing {
    let metadata = Metadata::read(text);
    let mut listing = Listing::new(SYNTAX, split(text));
    for part in &mut listing.parts {
        match part {
            Part::Outside(line) if line.kind == Kind::Metadata => {
                let id = line.code.split(' ').next().unwrap_or_default();
                line.note = metadata.describe(id).unwrap_or_default();
            }
            Part::Outside(_) => {}
            Part::Function(code) => describe_metadata(code, &metadata),
        }
    }
    listing
}

fn describe_metadata(code: &mut Code, metadata: &Metadata) {
    let stores = Stores::of(code);
    let mut latest = String::new();
    let within = debug_attachment(&code.lines[0]).unwrap_or_default().to_owned();
    for line in &mut code.lines {
        if line.kind == Kind::Record {
            line.note = records::describe(&line.code, &stores, metadata, |id| {
                metadata.variable_name(id, &within)
            });
        } else if line.kind == Kind::Instruction
            && let Some(id) = debug_attachment(line).filter(|&id| id != latest)
        {
            latest = id.to_owned();
            line.attachment_note = metadata.describe(&latest).unwrap_or_default();
        }
    }
}

/// Reads the functions in a twin's text, which `metadata` may have come from or preceded.
pub fn read_twin(catalog: &Catalog, text: &str, metadata: &Metadata) -> Vec<Code> {
    let mut functions = Vec::new();
    for part in split(text) {
        let Part::Function(code) = part else { continue };
        let mut code = *code;
        let description = debug_attachment(&code.lines[0]);
        code.function = description.and_then(|id| metadata.function(catalog, id));
        let stores = Stores::of(&code);
        let located = code.located.insert(Default::default());
        for line in &mut code.lines {
            if line.kind == Kind::Instruction {
                line.source = match Source::parse(catalog, &std::mem::take(&mut line.note)) {
                    Source::Unlocated if line.code.contains(" = alloca ") => Source::Entry,
                    Source::Unlocated if line.code.contains(" = phi ") => Source::Join,
                    source => source,
                };
            } else if line.kind == Kind::Record {
                let name = |id: &str| match metadata.variable(catalog, id) {
                    Some(variable) => Some(catalog.variable_name(variable, code.function)),
                    None => metadata.name(id),
                };
                line.note = records::describe(&line.code, &stores, metadata, name);
                if let Some(record) = Record::parse(&line.code, &stores) {
                    let set = if record.is_lost() { &mut code.interrupted } else { &mut *located };
                    set.extend(metadata.variable(catalog, record.variable));
                }
            }
        }
        code.finish_sources(catalog);
        functions.push(code);
    }
    functions
}

/// Takes out each `#3`. Dumps of single functions number their attribute groups afresh.
pub fn remove_attribute_numbers(line: &mut Line) {
    let is_number = |word: &str| word.strip_prefix('#').is_some_and(|it| it.parse::<u32>().is_ok());
    let code = line.without_attachments();
    line.code = code.split(' ').filter(|word| !is_number(word)).collect::<Vec<_>>().join(" ");
    line.attachments = 0..0;
}

/// A basic block of a function.
pub struct Block<'c> {
    pub name: &'c str,
    /// What follows its label.
    pub lines: &'c [Line],
    /// Indices among the function's blocks, in the order that its terminator names them.
    pub successors: Vec<usize>,
}

pub fn blocks(code: &Code) -> Vec<Block<'_>> {
    let body = &code.lines[1..code.lines.len() - 1];
    let mut blocks: Vec<_> = body
        .chunk_by(|_, next| next.kind != Kind::Label)
        .map(|lines| match lines {
            [label, rest @ ..] if label.kind == Kind::Label => {
                (label.code.trim_end_matches(':'), rest)
            }
            // An entry block without a name has no label.
            _ => ("entry", lines),
        })
        .map(|(name, lines)| Block { name, lines, successors: Vec::new() })
        .collect();
    let indices: rustc_hash::FxHashMap<_, _> =
        blocks.iter().enumerate().map(|(index, block)| (block.name, index)).collect();
    for block in &mut blocks {
        let Some(end) = block.lines.iter().rfind(|line| line.kind == Kind::Instruction) else {
            continue;
        };
        let names =
            end.code.split("label %").skip(1).filter_map(|it| it.split([',', ' ', '\n']).next());
        block.successors = names.filter_map(|name| indices.get(name).copied()).collect();
    }
    blocks
}

fn split(text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        parts.push(if line.starts_with("define ") {
            Part::Function(function(line, &mut lines).into())
        } else if line.starts_with('!') || line.starts_with(ATTRIBUTES_COMMENT) {
            Part::Outside(Line::new(Kind::Metadata, line))
        } else {
            Part::Outside(with_attachments(Line::new(Kind::Other, line)))
        });
    }
    parts
}

fn function(header: &str, rest: &mut std::str::Lines) -> Code {
    let name = header.split_once('@').map_or("", |(_, name)| name);
    let symbol = name.split('(').next().unwrap_or_default().to_owned();
    let mut first = Line::new(Kind::Other, header);
    if let Some(start) = find_unquoted(header, " !") {
        first.attachments = start..header.len() - " {".len();
    }
    let mut lines = vec![first];
    while let Some(text) = rest.next().filter(|&text| text != "}") {
        let mut text = text.to_owned();
        // The cases of a `switch` are on lines of their own.
        if text.ends_with('[') {
            for case in rest.by_ref() {
                text.extend(["\n", case]);
                if case.trim_start().starts_with(']') {
                    break;
                }
            }
        }
        // So are the targets of a `callbr`.
        if text.starts_with("  callbr ") {
            text.extend(["\n", rest.next().unwrap_or_default()]);
        }
        lines.push(line_of_body(&text));
    }
    lines.push(Line::new(Kind::Other, "}"));
    Code { symbol, lines, ..Code::default() }
}

fn line_of_body(text: &str) -> Line {
    let (code, comment) = text.split_at(find_unquoted(text, ";").unwrap_or(text.len()));
    let code = code.trim_end();
    let note = comment.trim_start_matches([';', ' ']).to_owned();
    let line = match code.trim_start() {
        "" => Line::default(),
        record if record.starts_with("#dbg_") => Line::new(Kind::Record, code),
        fence if fence.contains("asm sideeffect \".loc ") => {
            let note = "no code: only rows of the line table".to_owned();
            return Line { note, ..Line::new(Kind::Metadata, code) };
        }
        _ if code.starts_with(' ') => with_attachments(Line::new(Kind::Instruction, code)),
        _ => Line::new(Kind::Label, code),
    };
    Line { note, ..line }
}

fn with_attachments(line: Line) -> Line {
    let start = find_unquoted(&line.code, ", !").filter(|_| !line.code.starts_with(';'));
    Line { attachments: start.map_or(0..0, |start| start..line.code.len()), ..line }
}

fn debug_attachment(line: &Line) -> Option<&str> {
    attachment(line, "!dbg ")
}

/// The node that follows `kind` among a line's attachments.
fn attachment<'l>(line: &'l Line, kind: &str) -> Option<&'l str> {
    line.code[line.attachments.clone()].split_once(kind)?.1.split([',', ' ']).next()
}

/// LLVM writes a quote within quotes as `\22`, so every quote opens or closes a string.
fn find_unquoted(text: &str, pattern: &str) -> Option<usize> {
    let mut start = 0;
    for (index, piece) in text.split('"').enumerate() {
        if index % 2 == 0
            && let Some(offset) = piece.find(pattern)
        {
            return Some(start + offset);
        }
        start += piece.len() + 1;
    }
    None
}
