//! Reads assembly, as LLVM prints it.

pub mod constants;
mod dwarf;
mod places;

use rustc_hash::FxHashMap;

use super::Error;
use super::catalog::Catalog;
use super::listing::{Code, Kind, Line, Listing, Part, Source, Syntax};
use crate::backend;
use crate::ir::Architecture;

/// Directives, labels and comments that change no instruction.
const METADATA_PREFIXES: [&str; 5] = [".loc\t", ".file\t", ".cfi_", ".Ltmp", ".Lfunc_begin"];
const METADATA_COMMENTS: [&str; 4] = ["APP", "NO_APP", "kill:", "implicit-def:"];

fn syntax(options: &backend::Options) -> Syntax {
    let comment = if options.target.architecture == Architecture::AArch64 { "//" } else { "#" };
    Syntax { comment, indent: "\t" }
}

/// Reads a real build.
pub fn read(options: &backend::Options, text: &str) -> Listing {
    let syntax = syntax(options);
    Listing::new(syntax, split(syntax, text))
}

/// Reads the functions of a twin.
pub fn read_twin(catalog: &Catalog, job: backend::Job, text: &str) -> Result<Vec<Code>, Error> {
    let mut functions = Vec::new();
    let mut outside = Vec::new();
    for part in split(syntax(job.options), text) {
        match part {
            Part::Function(code) => functions.push(*code),
            Part::Outside(line) => outside.push(line),
        }
    }
    dwarf::find_homes(catalog, job, &mut functions, &outside)?;
    for code in &mut functions {
        find_sources(catalog, code);
        code.finish_sources(catalog);
    }
    Ok(functions)
}

fn find_sources(catalog: &Catalog, code: &mut Code) {
    let mut source = Source::Entry;
    let mut frame_size = 0;
    let mut latest = None;
    let mut has_begun = false;
    for index in 0..code.lines.len() {
        let line = &mut code.lines[index];
        let directive = line.code.trim_start();
        if line.kind == Kind::Instruction {
            let is_spill = line.note.contains("-byte Spill") || line.note.contains("-byte Reload");
            line.source = if is_spill && source == Source::Unlocated {
                Source::Spill
            } else {
                source.clone()
            };
            latest = Some(index);
        } else if let Some(operands) = directive.strip_prefix(".loc\t") {
            // With a line but no column it is the function's own line, and no operation.
            let is_own_line = matches!(
                operands.split(' ').collect::<Vec<_>>()[..],
                [_, line, "0", ..] if line != "0"
            );
            source = match Source::parse(catalog, &line.note) {
                Source::Unlocated if is_own_line && !has_begun && latest.is_none() => Source::Entry,
                source => source,
            };
        } else if let Some(Ok(size)) =
            directive.strip_prefix(".cfi_def_cfa_offset ").map(str::parse::<u64>)
        {
            // LLVM gives no location to what builds the frame, even where it puts that off until
            // a branch needs one.
            if let Some(latest) = latest.filter(|_| size > frame_size) {
                code.lines[latest].source = Source::Entry;
            }
            frame_size = size;
        } else if line.kind == Kind::Label && latest.is_some() {
            // What follows a label restates the frame, and says nothing of the instruction above.
            (latest, has_begun) = (None, true);
        }
    }
}

/// Notes the variable that each instruction reads or writes in the stack frame.
pub fn name_slots(catalog: &Catalog, code: &mut Code) {
    let names: FxHashMap<_, _> =
        code.slots.iter().map(|(&id, slot)| (slot.as_str(), catalog.variables[id].name)).collect();
    for line in code.lines.iter_mut().filter(|line| line.kind == Kind::Instruction) {
        let operand = match line.code.find('[') {
            Some(start) => Some(&line.code[start..]),
            None => line
                .code
                .split(['\t', ' '])
                .map(|it| it.trim_end_matches(','))
                .find(|it| it.ends_with(')')),
        };
        if let Some(name) = operand.and_then(|operand| names.get(operand)) {
            let separator = if line.note.is_empty() { "" } else { "; " };
            line.note = format!("{name}{separator}{}", line.note);
        }
    }
}

fn split(syntax: Syntax, text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut announced = None;
    let mut function = None::<Code>;
    let mut is_debug_section = false;
    let mut is_beginning = false;
    for text in text.lines() {
        let directive = text.trim_start();
        if [".section", ".text", ".data", ".bss"].iter().any(|name| directive.starts_with(name)) {
            is_debug_section = directive.starts_with(".section\t.debug_");
        }
        // An alias, or the program's own assembly, has a `.type` too, but no such comment.
        is_beginning |= text
            .split_once(syntax.comment)
            .is_some_and(|(_, it)| it.starts_with(" -- Begin function "));
        if let Some((symbol, _)) =
            directive.strip_prefix(".type\t").and_then(|it| it.split_once(",@function"))
            && std::mem::take(&mut is_beginning)
        {
            announced = Some(symbol);
        }
        if let Some(symbol) = announced.take_if(|symbol| text.starts_with(*symbol)) {
            function = Some(Code { symbol: symbol.to_owned(), ..Code::default() });
        }
        match &mut function {
            Some(code) => code.lines.extend(line_of_function(syntax, text)),
            None => {
                let is_metadata = is_debug_section || is_metadata(directive);
                let kind = if is_metadata { Kind::Metadata } else { Kind::Other };
                parts.push(Part::Outside(Line::new(kind, text)));
            }
        }
        if text.starts_with(".Lfunc_end") {
            parts.extend(function.take().map(|code| Part::Function(code.into())));
        }
    }
    parts
}

fn is_metadata(directive: &str) -> bool {
    METADATA_PREFIXES.iter().any(|prefix| directive.starts_with(prefix))
}

/// `None` for a comment of LLVM's that ours say better.
fn line_of_function(syntax: Syntax, text: &str) -> Option<Line> {
    // The strings of a `.file` may hold anything.
    if text.starts_with("\t.file\t") {
        return Some(Line::new(Kind::Metadata, text));
    }
    let (code, comment) = text.split_once(syntax.comment).unwrap_or((text, ""));
    let code = code.trim_end();
    let comment = comment.trim();
    let comment = if comment.contains(" = mem[0],zero") { "" } else { comment };
    let kind = match code.trim_start() {
        "" if comment.is_empty() || comment.starts_with("DEBUG_") => return None,
        "" if comment.starts_with("%bb.") => {
            let (label, name) = comment.split_once(syntax.comment).unwrap_or((comment, ""));
            let code = format!("{} {}", syntax.comment, label.trim());
            return Some(Line { note: name.trim().to_owned(), ..Line::new(Kind::Label, &code) });
        }
        "" if METADATA_COMMENTS.iter().any(|prefix| comment.starts_with(prefix)) => {
            return Some(Line::new(Kind::Metadata, text));
        }
        "" => Kind::Other,
        _ if comment == "Block address taken" => Kind::Other,
        directive if is_metadata(directive) => Kind::Metadata,
        _ if code.starts_with(".LBB") => Kind::Label,
        directive if directive.starts_with('.') || !code.starts_with('\t') => Kind::Other,
        _ => Kind::Instruction,
    };
    Some(Line { note: comment.to_owned(), ..Line::new(kind, code) })
}
