//! `-E`: writes the tokens as text that compiles to the same program.

use std::collections::VecDeque;
use std::fmt::Write;
use std::path::PathBuf;

use super::macros::MacroId;
use super::{Preprocessor, Provenance};
use crate::c::lexer::Rules;
use crate::c::names::Name;
use crate::c::token::{Token, TokenKind, spell};
use crate::c::{MacroListing, Options, Preprocessed, Reader, TextStyle};
use crate::source::{FileId, Sources, Span};

/// A longer gap is bridged by a line marker.
const MAX_BLANK_LINES: i64 = 7;

#[derive(Default)]
pub struct Listing {
    style: TextStyle,
    text: String,
    /// What the text's last line is taken to be: its number, its file, and whether that is the system's.
    line: i64,
    file_name: String,
    is_system: bool,
    /// The last token, if nothing has been written since.
    previous: Option<Token>,
    /// Comments that have been read, and wait for the tokens before them.
    comments: VecDeque<Comment>,
    missing: Vec<PathBuf>,
}

struct Comment {
    text: String,
    span: Span,
    line: i64,
}

#[derive(Clone, Copy)]
pub enum Marker {
    Plain,
    Enter,
    Return,
}

/// `-E`: the preprocessed text.
pub fn preprocess_text(
    sources: &mut Sources,
    file: FileId,
    options: &Options,
    reader: Reader,
    style: TextStyle,
) -> Preprocessed {
    let listing = Listing { style, ..Listing::default() };
    let mut preprocessor =
        Preprocessor::with_listing(sources, file, options, reader, Some(listing));
    loop {
        let token = preprocessor.preprocessed();
        if token.kind == TokenKind::End {
            break;
        }
        preprocessor.list_token(token);
    }
    let mut listing = preprocessor.listing.take().unwrap_or_default();
    listing.write_comments(None);
    listing.end_line();
    if style.macros == MacroListing::Only {
        let lines =
            preprocessor.macros.in_force().map(|id| preprocessor.definition_line(id) + "\n");
        listing.text = lines.collect();
    }
    Preprocessed {
        text: listing.text,
        diagnostics: preprocessor.conclude(Vec::new()),
        included: preprocessor.included,
        missing: listing.missing,
    }
}

impl Preprocessor<'_> {
    fn list_token(&mut self, token: Token) {
        let position = self.sources.position(token.span);
        let line = i64::from(position.line) + self.file.line_shift;
        let Some(listing) = &mut self.listing else { return };
        listing.write_comments(Some(token.span));
        // Without markers, a line that was joined stays joined: it may be a linker script's.
        let may_move = token.follows_space && !listing.style.omits_line_markers;
        if token.starts_line || listing.is_at_line_start() || may_move && line > listing.line {
            listing.move_to(line);
        }
        let spelling = token.spelling(&self.names);
        if listing.is_at_line_start() {
            // A `#` in the first column would be read as a directive.
            let least = usize::from(token.kind == TokenKind::Hash);
            let indent = if token.starts_line { position.column as usize - 1 } else { 0 };
            listing.text.extend(std::iter::repeat_n(' ', indent.max(least)));
        } else if token.follows_space
            || listing.previous.is_some_and(|previous| {
                (previous.from_macro || token.from_macro || previous.span.end != token.span.start)
                    && would_join(previous.spelling(&self.names), spelling, self.rules)
            })
        {
            listing.text.push(' ');
        }
        listing.text += spelling;
        listing.previous = Some(token);
    }

    /// Queues the comments that the lexer is about to skip.
    pub(super) fn list_comments(&mut self) {
        let keeps_comments = self.listing.as_ref().is_some_and(|it| it.style.keeps_comments);
        if !keeps_comments || self.file.lexer.in_directive || !self.is_past_definitions {
            return;
        }
        for (text, span) in self.file.lexer.comments_ahead() {
            let line = self.presumed_line(span);
            if let Some(listing) = &mut self.listing {
                listing.comments.push_back(Comment { text, span, line });
            }
        }
    }

    /// Says which line of which file comes next.
    pub(super) fn list_marker(&mut self, marker: Marker) {
        let Some(mut listing) = self.listing.take() else { return };
        let here = self.file.lexer.here();
        listing.write_comments(None);
        listing.file_name = self.presumed_name();
        listing.is_system = self.file.provenance != Provenance::Program;
        // Unless the file is yet to start, the lexer is at the end of a directive's line.
        listing.write_marker(self.presumed_line(here) + i64::from(here.start > 0), marker);
        self.listing = Some(listing);
    }

    /// Moves to the line of the `#include` that is being obeyed, which a reader of the text counts on.
    pub(super) fn list_include(&mut self) {
        let Some(mut listing) = self.listing.take() else { return };
        listing.write_comments(None);
        listing.move_to(self.presumed_line(self.file.lexer.here()));
        self.listing = Some(listing);
    }

    /// Passes on a directive that is for the compiler.
    pub(super) fn list_directive(&mut self, name: &str, tokens: &[Token], span: Span) {
        if self.listing.is_some() {
            let text = format!("#{name} {}", spell(tokens.iter().copied(), &self.names));
            self.list_line(&text, span);
        }
    }

    /// For `-dD`, writes what `name` has just become.
    pub(super) fn list_definition(&mut self, name: Name, span: Span) {
        if self.listing.as_ref().is_some_and(|it| it.style.macros == MacroListing::InPlace) {
            let text = match self.macros.named(name) {
                Some(id) => self.definition_line(id),
                None => format!("#undef {}", &self.names[name]),
            };
            self.list_line(&text, span);
        }
    }

    fn definition_line(&self, id: MacroId) -> String {
        let head = self.macros.head(id, &self.names);
        format!("#define {head} {}", self.macros.replacement_text(id, &self.names))
    }

    fn list_line(&mut self, text: &str, span: Span) {
        let line = self.presumed_line(span);
        let Some(listing) = &mut self.listing else { return };
        listing.write_comments(None);
        listing.end_line();
        listing.move_to(line);
        listing.text += text;
        listing.end_line();
    }

    /// Notes a header that is yet to be generated, if `-MG` allows that.
    pub(super) fn list_missing_header(&mut self, name: &str) -> bool {
        let listing = self.listing.as_mut().filter(|it| it.style.allows_missing_headers);
        listing.map(|listing| listing.missing.push(name.into())).is_some()
    }
}

/// Whether two tokens would be read as something else without a space between them.
fn would_join(left: &str, right: &str, rules: Rules) -> bool {
    // These start a longer token only with a third: `...` and `%:%:`.
    if left.is_empty() || matches!((left, right), (".", ".") | ("%:", "%")) {
        return true;
    }
    rules.first_token(&[left, right].concat()).is_none_or(|(_, length)| length != left.len())
}

impl Listing {
    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    fn end_line(&mut self) {
        if !self.is_at_line_start() {
            // A backslash at the end of a line would join the next one to it.
            self.text += if self.text.ends_with('\\') { "/**/\n" } else { "\n" };
            self.line += 1;
        }
        self.previous = None;
    }

    fn move_to(&mut self, line: i64) {
        if line == self.line {
            return;
        }
        self.end_line();
        match line - self.line {
            _ if self.style.omits_line_markers => {}
            gap @ 0..=MAX_BLANK_LINES => self.text.extend((0..gap).map(|_| '\n')),
            _ => self.write_marker(line, Marker::Plain),
        }
        self.line = line;
    }

    fn write_marker(&mut self, line: i64, marker: Marker) {
        self.end_line();
        self.line = line;
        if self.style.omits_line_markers {
            return;
        }
        let flag = match marker {
            Marker::Plain => "",
            Marker::Enter => " 1",
            Marker::Return => " 2",
        };
        let system = if self.is_system { " 3 4" } else { "" };
        let _ = writeln!(self.text, "# {line} \"{}\"{flag}{system}", self.file_name);
    }

    /// Writes the comments that come before `next`, or all of them.
    fn write_comments(&mut self, next: Option<Span>) {
        let is_due = |it: &mut Comment| next.is_none_or(|next| it.span.start < next.start);
        while let Some(comment) = self.comments.pop_front_if(is_due) {
            self.move_to(comment.line);
            if !self.is_at_line_start() {
                self.text.push(' ');
            }
            let text = comment.text.replace("\r\n", "\n").replace('\r', "\n");
            self.line += text.matches('\n').count() as i64;
            self.text += &text;
            self.previous = None;
            if text.starts_with("//") {
                self.end_line();
            }
        }
    }
}
