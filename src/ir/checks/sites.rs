//! What a failed check prints, and the table that holds it until then.
//!
//! A function's table has a record for each check, and the strings that they share. A record is
//! `struct site` in the runtime: 32-bit numbers, of which the first four say how far from the
//! record a string starts. So the table needs no relocations, and stays on disk until it is read.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::Kind;
use crate::ir::{Operand, Scalar, Signedness};
use crate::source::{Sources, Span};
use crate::support::printable_source;

pub const ALIGN: u64 = 4;

/// Of a longer line, so many bytes are shown on each side of the place.
const CONTEXT: usize = 80;

/// Source that is longer is not quoted in a label.
const LONGEST_QUOTE: usize = 40;

/// The words of one check.
pub struct Report {
    title: String,
    /// `%` and a letter stand for the next of `values`.
    label: String,
    pub values: Vec<Operand>,
}

impl Report {
    pub fn new(kind: Kind, title: &str) -> Self {
        let title = format!("{title} [--check={}]", kind.name());
        Self { title, label: String::new(), values: Vec::new() }
    }

    /// Adds to the words under the operation.
    pub fn label(mut self, text: &str) -> Self {
        self.label += &printable_source(text).replace('%', "%%");
        self
    }

    /// Adds a value to the label.
    pub fn value(mut self, value: Operand, scalar: Scalar, signedness: Signedness) -> Self {
        let letter = match (scalar, signedness) {
            (Scalar::F32, _) => 'f',
            (Scalar::F64, _) => 'd',
            (Scalar::F80, _) => 'e',
            (Scalar::F128, _) => 'q',
            (Scalar::I128, Signedness::Signed) => 'w',
            (Scalar::I128, Signedness::Unsigned) => 'W',
            (Scalar::I8, Signedness::Signed) => 'b',
            (Scalar::I16, Signedness::Signed) => 'h',
            (Scalar::I32, Signedness::Signed) => 'i',
            (_, Signedness::Signed) => 'l',
            (_, Signedness::Unsigned) => 'L',
        };
        let _ = write!(self.label, "%{letter}");
        self.values.push(value);
        self
    }
}

/// The source at `span` in backquotes, unless it is long or comes out of a macro.
pub fn quote(sources: &Sources, span: Span) -> Option<String> {
    let text = sources.text(span);
    let is_plain = span.expansion.is_none() && !text.contains(['\n', '\r']);
    (is_plain && text.len() <= LONGEST_QUOTE).then(|| format!("`{text}`"))
}

#[derive(Default)]
pub struct Sites {
    bytes: Vec<u8>,
    strings: FxHashMap<String, u32>,
}

impl Sites {
    /// Gives the offset of the record.
    pub fn add(&mut self, sources: &Sources, span: Span, report: &Report) -> u32 {
        let position = sources.position(span);
        let excerpt = Excerpt::new(sources, span, position.line);
        let path = printable_source(&sources.file(span.file).path().to_string_lossy());
        let strings = [&path, &report.title, &excerpt.text, &report.label];
        let strings = strings.map(|text| self.string(text));
        self.bytes.resize(self.bytes.len().next_multiple_of(ALIGN as usize), 0);
        let record = self.bytes.len() as u32;
        let distances = strings.map(|start| start.wrapping_sub(record));
        let numbers = [position.line, position.column, excerpt.indent, excerpt.width];
        self.bytes.extend(distances.into_iter().chain(numbers).flat_map(u32::to_le_bytes));
        record
    }

    fn string(&mut self, text: &str) -> u32 {
        if let Some(&start) = self.strings.get(text) {
            return start;
        }
        let start = self.bytes.len() as u32;
        self.bytes.extend(text.bytes().chain([0]));
        self.strings.insert(text.to_owned(), start);
        start
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

/// The first line of a span, and the columns of a terminal that the span takes in it.
struct Excerpt {
    text: String,
    indent: u32,
    width: u32,
}

impl Excerpt {
    fn new(sources: &Sources, span: Span, line: u32) -> Self {
        let file = sources.file(span.file);
        let text = file.line_text(line);
        let offset = |at: u32| ((at - file.line_start(line)) as usize).min(text.len());
        let start = offset(span.start);
        let end = text.floor_char_boundary(offset(span.end).min(start + CONTEXT));
        let first = text.floor_char_boundary(start.saturating_sub(CONTEXT));
        let last = text.floor_char_boundary(end + CONTEXT);
        let dots = |is_cut| if is_cut { "..." } else { "" };
        let before = dots(first > 0).to_owned() + &printable_source(&text[first..start]);
        let marked = printable_source(&text[start..end]);
        let after = printable_source(&text[end..last]) + dots(last < text.len());
        Self {
            indent: before.width() as u32,
            width: marked.width().max(1) as u32,
            text: before + &marked + &after,
        }
    }
}
