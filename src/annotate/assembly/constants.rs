//! The numbers, strings and tables that instructions name by a label, and that lie outside their
//! function.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::annotate::listing::{Kind, Line, Listing, Part, Syntax};

const NUMBERS: [&str; 9] =
    [".byte", ".short", ".hword", ".half", ".long", ".word", ".quad", ".xword", ".dword"];
const OTHER_DATA: [&str; 3] = [".ascii", ".asciz", ".zero"];

/// The most lines of one constant that are repeated under each function that uses it.
const MAX_LINES: usize = 256;

/// The most bytes of its values that stand beside an instruction.
const MAX_SUMMARY: usize = 48;

/// Gives each function the constants that it uses, and each instruction the value that it names.
pub fn attach(listing: &mut Listing) {
    let syntax = listing.syntax;
    let pool = pool(listing);
    for code in listing.functions_mut() {
        let mut seen = FxHashSet::default();
        for line in code.lines.iter_mut().filter(|line| line.kind == Kind::Instruction) {
            let mut words = line.code.split(|it: char| !it.is_alphanumeric() && !"._".contains(it));
            let Some((label, data)) = words.find_map(|it| pool.get_key_value(it)) else { continue };
            // LLVM's own note on a vector says what each lane gets.
            if !line.note.contains(" = [") {
                let separator = if line.note.is_empty() { "" } else { "; " };
                line.note = format!("{}{separator}{}", summary(label, data), line.note);
            }
            if seen.insert(label) {
                code.constants.extend(definition(syntax, label, data));
            }
        }
    }
}

/// The data under each local label.
fn pool(listing: &Listing) -> FxHashMap<String, Vec<Line>> {
    let mut pool: FxHashMap<String, Vec<Line>> = FxHashMap::default();
    let mut open = None;
    for part in &listing.parts {
        let Part::Outside(line @ Line { kind: Kind::Other, .. }) = part else { continue };
        let directive = line.code.split_whitespace().next().unwrap_or_default();
        if let Some(label) = directive.strip_suffix(':') {
            open = Some(label).filter(|label| label.starts_with(".L"));
        } else if let Some(label) = open
            && (NUMBERS.contains(&directive) || OTHER_DATA.contains(&directive))
        {
            pool.entry(label.to_owned()).or_default().push(datum(listing.syntax, &line.code));
        } else if !directive.starts_with(listing.syntax.comment) {
            open = None;
        }
    }
    pool
}

fn datum(syntax: Syntax, text: &str) -> Line {
    // A string may hold what would start a comment.
    let parts = text.split_once(syntax.comment).filter(|_| !text.contains('"'));
    let (code, note) = parts.unwrap_or((text, ""));
    Line { note: note.trim().to_owned(), ..Line::new(Kind::Constant, code.trim_end()) }
}

fn definition(syntax: Syntax, label: &str, data: &[Line]) -> Vec<Line> {
    let mut lines = vec![Line::new(Kind::Constant, &format!("{label}:"))];
    lines.extend(data.iter().take(MAX_LINES).cloned());
    if data.len() > MAX_LINES {
        let rest = format!("\t{} and {} more", syntax.comment, data.len() - MAX_LINES);
        lines.push(Line::new(Kind::Constant, &rest));
    }
    lines
}

fn summary(label: &str, data: &[Line]) -> String {
    if label.starts_with(".LJTI") {
        return format!("a table of {} places to jump to", data.len());
    }
    let values: Vec<_> = data.iter().take(MAX_SUMMARY).map(value).collect();
    let text = values.join(", ");
    let shown = &text[..text.floor_char_boundary(MAX_SUMMARY)];
    format!("{shown}{}", if shown.len() < text.len() { "..." } else { "" })
}

fn value(line: &Line) -> String {
    let (directive, operand) = line.code.trim_start().split_once('\t').unwrap_or_default();
    match directive {
        ".zero" => {
            let (count, byte) = operand.split_once(',').unwrap_or((operand, "0"));
            format!("{count} bytes of {byte}")
        }
        // A float is written as its bits, with a note such as `double 2.5`.
        _ if line.note.contains(' ') => line.note.clone(),
        _ => operand.to_owned(),
    }
}
