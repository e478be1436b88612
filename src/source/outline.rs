//! The lines of `--emit tokens` and `--emit ast`, which look the same in every language.

use std::fmt::Write;

use super::{SourceFile, Span};

/// Deeper nodes show their depth as a number, so that the text stays linear in the tree's size.
const MAX_INDENTATION: usize = 60;

/// Where a token or a node is.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub source: &'a SourceFile,
    pub span: Span,
    /// An included file is named; the file being printed is not.
    pub is_included: bool,
}

impl Place<'_> {
    fn first(self) -> String {
        let first = self.line_and_column(self.span.start);
        if self.is_included {
            format!("{}:{first}", escaped(&self.source.path().to_string_lossy()))
        } else {
            first
        }
    }

    fn last(self) -> String {
        let starts_character = |&at: &u32| self.source.text().is_char_boundary(at as usize);
        let last = (self.span.start..self.span.end).rfind(starts_character);
        self.line_and_column(last.unwrap_or(self.span.start))
    }

    fn line_and_column(self, offset: u32) -> String {
        let position = self.source.position(offset);
        format!("{}:{}", position.line, position.column)
    }
}

/// Writes a token's place, class and spelling in columns.
pub fn write_token(out: &mut String, place: Place, class: &str, spelling: &str) {
    let _ = writeln!(out, "{:<8} {class:<12} {}", place.first(), escaped(spelling));
}

/// Writes `text <first-last>`, where both ends are characters of the span.
pub fn write_node(out: &mut String, place: Place, depth: usize, text: &str) {
    out.push_str(&"  ".repeat(depth.min(MAX_INDENTATION)));
    if depth > MAX_INDENTATION {
        let _ = write!(out, "[{depth}] ");
    }
    let _ = writeln!(out, "{} <{}-{}>", escaped(text), place.first(), place.last());
}

/// Spells out what cannot be seen, so that a file cannot drive the terminal.
fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_ascii_graphic() {
            out.push(character);
        } else {
            out.extend(character.escape_debug());
        }
    }
    out
}
