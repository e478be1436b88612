//! Puts a crash into words.

use std::fmt::Write;

use signal_hook::low_level::signal_name;

use super::{Call, Crash, Entry, Place};
use crate::source::{self, SourceFile};
use crate::support::printable_source;

/// A fold names at most so many functions.
const MAX_NAMES: usize = 5;

/// Of a longer line of source, so many characters are shown.
const LONGEST_LINE: usize = 160;

/// The first page is never mapped, so a fault there is a null pointer's.
const FIRST_PAGE_END: u64 = 4096;

impl Crash {
    /// What happened, with the line of the innermost function that has source.
    pub fn headline(&self) -> String {
        let name = signal_name(self.signal).unwrap_or("a signal");
        let message = match self.address {
            _ if self.is_stack_overflow => "stack overflow in the program".to_owned(),
            Some(0..FIRST_PAGE_END) => {
                format!("the program crashed with {name}, on a null pointer")
            }
            Some(address) => format!("the program crashed with {name}, at address {address:#x}"),
            None => format!("the program crashed with {name}"),
        };
        let Some(Entry::Call(Call { place: place @ Place::Source { path, line, .. }, .. })) =
            self.entries.iter().find(|entry| entry.has_source())
        else {
            return format!("error: {message}\n");
        };
        let mut text = format!("{}: error: {message}\n", printable_source(&place.text()));
        let bytes = path.is_file().then(|| source::read(path).ok()).flatten();
        if let Some(bytes) = bytes {
            let file = SourceFile::new(path.clone(), bytes);
            let source: String = file.line_text(*line as u32).chars().take(LONGEST_LINE).collect();
            let margin = " ".repeat(line.to_string().len());
            let _ = writeln!(text, "{margin} |\n{line} | {}", printable_source(&source));
        }
        text
    }

    /// A line for each call, the innermost first.
    pub fn backtrace(&self) -> String {
        let mut text = String::from("backtrace:\n");
        let mut number = 0;
        for entry in &self.entries {
            let line = match entry {
                Entry::Call(call) => format!("#{number} {}", call.text()),
                Entry::Fold { count, names } => {
                    let more = if names.len() > MAX_NAMES { ", ..." } else { "" };
                    let names = names[..names.len().min(MAX_NAMES)].join(", ");
                    format!("... {count} more calls of {names}{more}")
                }
            };
            number += if let Entry::Fold { count, .. } = entry { *count } else { 1 };
            let _ = writeln!(text, "  {}", printable_source(&line));
        }
        text
    }
}

impl Call {
    fn text(&self) -> String {
        let name = self.name.as_deref().unwrap_or("??");
        let arguments = self.arguments.as_ref().map_or_else(String::new, |arguments| {
            let each = arguments.iter().map(|(name, value)| format!("{name}={value}"));
            format!("({})", each.collect::<Vec<_>>().join(", "))
        });
        let preposition = if matches!(self.place, Place::Binary(_)) { "in" } else { "at" };
        format!("{name}{arguments} {preposition} {}", self.place.text())
    }
}

impl Place {
    fn text(&self) -> String {
        match self {
            Place::Source { shown, line, .. } => format!("{}:{line}", shown.display()),
            Place::Binary(name) => name.clone(),
            Place::Address(address) => format!("{address:#x}"),
        }
    }
}
