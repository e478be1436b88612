//! The user's text, made fit for one line of a comment.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::source::{FileId, Sources, Span};

/// The most bytes of a line that are shown, so that a long line does not cost its length each time.
const MAX_LENGTH: usize = 120;

/// How many of those come before the span, where a line is cut.
const LEAD_IN: usize = 40;

/// Replaces whatever could end a comment, steer a terminal or reorder the text around it.
pub fn printable(text: &str) -> String {
    text.chars().map(printable_char).collect()
}

pub fn printable_char(character: char) -> char {
    match character {
        '\t' => ' ',
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// A float as a programmer would write it: `1`, `0.1`, `1e300`.
pub fn number(value: impl std::fmt::Debug) -> String {
    let text = format!("{value:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

pub fn file_name(sources: &Sources, file: FileId) -> String {
    printable(&sources.file(file).path().to_string_lossy())
}

/// `FILE:LINE`.
pub fn file_and_line(sources: &Sources, span: Span) -> String {
    format!("{}:{}", file_name(sources, span.file), sources.position(span).line)
}

/// The line that a span starts on, without its indentation.
pub struct Excerpt {
    pub file: FileId,
    pub line: u32,
    pub text: String,
    /// The terminal cells of `text` that the span covers.
    cells: Range<usize>,
    /// Whether the span goes on past the end of `text`.
    continues: bool,
}

impl Excerpt {
    pub fn new(sources: &Sources, span: Span) -> Self {
        let file = sources.file(span.file);
        let line = sources.position(span).line;
        let whole = file.line_text(line);
        let line_start = file.line_start(line) as usize;
        let start = (span.start as usize - line_start).min(whole.len());
        let end = span.end as usize - line_start;
        let from = match start + LEAD_IN {
            reach if reach.min(whole.len()) <= MAX_LENGTH => 0,
            _ => whole.floor_char_boundary(start - LEAD_IN),
        };
        let to = whole.floor_char_boundary(from + MAX_LENGTH);
        let cut = |is_cut| if is_cut { "..." } else { "" };
        let before = cut(from > 0).to_owned() + printable(&whole[from..start]).trim_start();
        let inside = printable(&whole[start..end.min(to)]);
        let after = printable(&whole[end.min(to)..to]);
        let cells = before.width()..before.width() + inside.trim_end().width().max(1);
        let text = [&before, &inside, &after, cut(to < whole.len())].concat().trim_end().to_owned();
        Self { file: span.file, line, text, cells, continues: end > to }
    }

    pub fn is_same_line(&self, other: &Self) -> bool {
        (self.file, self.line, &self.text) == (other.file, other.line, &other.text)
    }

    /// A line of `mark`s to put under the text.
    pub fn underline(&self, mark: &str) -> String {
        let more = if self.continues { "..." } else { "" };
        [&" ".repeat(self.cells.start), &mark.repeat(self.cells.len()), more].concat()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceLine {
    pub file: FileId,
    pub number: u32,
}

impl SourceLine {
    /// Its start, without its indentation.
    pub fn text(self, sources: &Sources) -> String {
        let start = sources.file(self.file).line_start(self.number);
        Excerpt::new(sources, Span::new(self.file, start, start)).text.trim_start().to_owned()
    }

    /// `12`, or `FILE:12` for a reader who is not in its file.
    pub fn gutter(self, sources: &Sources, within: Option<FileId>) -> String {
        match within == Some(self.file) {
            true => self.number.to_string(),
            false => format!("{}:{}", file_name(sources, self.file), self.number),
        }
    }

    /// `line 12`, or `FILE:12` for a reader who is not in its file.
    pub fn words(self, sources: &Sources, within: Option<FileId>) -> String {
        let word = if within == Some(self.file) { "line " } else { "" };
        word.to_owned() + &self.gutter(sources, within)
    }
}

/// The start of a span's own text.
pub fn snippet(sources: &Sources, span: Span) -> String {
    let text = sources.text(span);
    let start = &text[..text.floor_char_boundary(MAX_LENGTH / 2)];
    let line = start.split(['\r', '\n']).next().unwrap_or_default();
    printable(line) + if line.len() < text.len() { "..." } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::SourceFile;

    fn underlined(text: &str, part: &str) -> String {
        let mut sources = Sources::default();
        let file = sources.add(SourceFile::new("test".into(), text.into()));
        let start = text.find(part).unwrap() as u32;
        let excerpt = Excerpt::new(&sources, Span::new(file, start, start + part.len() as u32));
        format!("{}\n{}", excerpt.text, excerpt.underline("^"))
    }

    #[test]
    fn the_underline_counts_cells() {
        assert_eq!(underlined("\t/*日本*/\ta + b;", "a + b"), "/*日本*/ a + b;\n         ^^^^^");
        assert_eq!(underlined("x = f(a,\r\n b)", "f(a,\r\n b)"), "x = f(a,\n    ^^^^...");
    }

    #[test]
    fn a_long_line_is_cut_around_the_span() {
        let text = format!("{0}here{0}", "é".repeat(500));
        let expected = format!("...{}here{}...\n{:23}^^^^", "é".repeat(20), "é".repeat(38), "");
        assert_eq!(underlined(&text, "here"), expected);
    }
}
