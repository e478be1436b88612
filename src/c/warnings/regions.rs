//! Which stretches of source are a system header's, and what `#pragma GCC diagnostic` says in each.
//!
//! Diagnostics are judged when the whole file has been read, so the pragmas are kept as a history.
//! A moment is the number of changes that have been made so far.

use rustc_hash::FxHashMap;

use super::Level;
use crate::source::{ExpansionId, FileId, Span};

#[derive(Default)]
pub struct Regions {
    /// In order. For a file that was read more than once, they are those of its last reading.
    files: FxHashMap<FileId, Vec<Region>>,
    /// For each warning's name, its changes in order.
    changes: FxHashMap<String, Vec<Change>>,
    moment: usize,
    /// What each `pop` has to restore, and for each `push`, how much of that was there already.
    replaced: Vec<(String, Option<Level>)>,
    pushes: Vec<usize>,
    /// The latest use of a macro that held such a `_Pragma`. All its tokens have one span, so those
    /// after the pragma are told apart by their expansions.
    macro_use: Option<Span>,
    tokens: FxHashMap<ExpansionId, usize>,
}

#[derive(Clone, Copy, Default)]
struct Region {
    start: u32,
    is_system: bool,
    moment: usize,
}

struct Change {
    moment: usize,
    /// `None` leaves it to the command line.
    level: Option<Level>,
}

/// What holds at one place.
pub struct Place<'a> {
    pub is_system: bool,
    moment: usize,
    regions: &'a Regions,
}

impl Regions {
    /// Starts a region at the end of `span`.
    pub fn mark(&mut self, span: Span, is_system: bool) {
        let regions = self.files.entry(span.file).or_default();
        regions.truncate(regions.partition_point(|region| region.start < span.end));
        regions.push(Region { start: span.end, is_system, moment: self.moment });
    }

    /// Makes the changes so far apply to what follows the pragma at `span`.
    pub fn mark_pragma(&mut self, span: Span, is_system: bool) {
        self.mark(span, is_system);
        self.macro_use = span.expansion.map(|_| span);
    }

    /// Notes a token that leaves the preprocessor.
    #[inline]
    pub fn note_token(&mut self, span: Span) {
        let Some(used) = self.macro_use else { return };
        match span.expansion {
            Some(id) if (span.file, span.start) == (used.file, used.start) => {
                self.tokens.insert(id, self.moment);
            }
            _ => self.macro_use = None,
        }
    }

    pub fn set(&mut self, name: &str, level: Level) {
        let before = self.level(name, self.moment);
        self.replaced.push((name.to_owned(), before));
        self.change(name.to_owned(), Some(level));
    }

    pub fn push(&mut self) {
        self.pushes.push(self.replaced.len());
    }

    /// With nothing pushed, this goes back to the command line's choices.
    pub fn pop(&mut self) {
        let undone = self.replaced.split_off(self.pushes.pop().unwrap_or(0));
        for (name, level) in undone.into_iter().rev() {
            self.change(name, level);
        }
    }

    fn change(&mut self, name: String, level: Option<Level>) {
        self.moment += 1;
        self.changes.entry(name).or_default().push(Change { moment: self.moment, level });
    }

    fn level(&self, name: &str, moment: usize) -> Option<Level> {
        let changes = self.changes.get(name)?;
        changes[..changes.partition_point(|change| change.moment <= moment)].last()?.level
    }

    pub fn at(&self, span: Span) -> Place<'_> {
        let regions = self.files.get(&span.file).map_or(&[][..], Vec::as_slice);
        let begun = &regions[..regions.partition_point(|region| region.start <= span.start)];
        let region = begun.last().copied().unwrap_or_default();
        let of_token = span.expansion.and_then(|id| self.tokens.get(&id).copied());
        Place {
            is_system: region.is_system,
            moment: of_token.unwrap_or(region.moment),
            regions: self,
        }
    }
}

impl Place<'_> {
    /// What a pragma has made of the warning `name` here.
    pub fn level(&self, name: &str) -> Option<Level> {
        self.regions.level(name, self.moment)
    }
}
