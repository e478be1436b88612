//! Records what happens to macros, for `-dD` and for the debugger under `-g3`.

use super::Preprocessor;
use crate::c::names::Name;
use crate::ir::MacroEvent;
use crate::source::{FileId, Span};

/// A debugger is told only of the files on disk. What the others define counts as part of the line
/// that includes them.
#[derive(Default)]
pub struct History {
    events: Vec<MacroEvent>,
    /// The main file has been entered.
    has_begun: bool,
}

impl Preprocessor<'_> {
    /// The history of macros, if it was asked for.
    pub fn macro_events(&mut self) -> Vec<MacroEvent> {
        let mut events = std::mem::take(&mut self.history.events);
        if self.options.records_macros {
            events.push(MacroEvent::LeaveFile);
        }
        events
    }

    /// The predefined macros and those of the command line have all been recorded.
    pub(super) fn record_beginning(&mut self) {
        if self.options.records_macros {
            self.history.has_begun = true;
            self.history.events.push(MacroEvent::EnterFile { line: 0, file: self.file.lexer.file });
        }
    }

    /// `name` has been defined or undefined at `span`.
    pub(super) fn record_definition(&mut self, name: Name, span: Span) {
        self.list_definition(name, span);
        if !self.options.records_macros {
            return;
        }
        let line = self.recorded_line(span);
        self.history.events.push(match self.macros.named(name) {
            Some(id) => MacroEvent::Define {
                line,
                name: self.macros.head(id, &self.names),
                replacement: self.macros.replacement_text(id, &self.names),
            },
            None => MacroEvent::Undefine { line, name: self.names[name].to_owned() },
        });
    }

    /// `file` is about to be entered.
    pub(super) fn record_entering(&mut self, file: FileId) {
        self.list_include();
        if self.history.has_begun && !self.is_built_in(file) {
            let line = self.recorded_line(self.file.lexer.here());
            self.history.events.push(MacroEvent::EnterFile { line, file });
        }
    }

    pub(super) fn record_leaving(&mut self, file: FileId) {
        if self.history.has_begun && !self.is_built_in(file) {
            self.history.events.push(MacroEvent::LeaveFile);
        }
    }

    fn recorded_line(&self, span: Span) -> u32 {
        let includes = self.includers.iter().rev().map(|includer| includer.lexer.here());
        let on_disk = std::iter::once(span).chain(includes).find(|it| !self.is_built_in(it.file));
        // Only what the command line includes is read before a file's first byte.
        let within = on_disk.filter(|it| self.history.has_begun && it.start > 0);
        within.map_or(0, |span| self.sources.position(span).line)
    }
}
