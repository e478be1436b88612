//! Decides what a debugger is told of a unit's files, types, scopes and variables. A back end's
//! [`Writer`] puts that into its own form. Which line each instruction gets is left to `locations`.

mod blocks;
mod globals;
mod nesting;
mod types;
pub mod variables;
mod writer;

use std::os::unix::ffi::OsStringExt;

use rustc_hash::FxHashMap;

pub use self::blocks::{LexicalBlockId, LexicalBlocks};
pub use self::writer::*;
use super::Job;
use crate::ir::{DebugLevel, Function, Linkage};
use crate::source::{FileId, Span};

/// Describes one compile unit.
pub struct Describer<'a, W: Writer> {
    pub job: Job<'a>,
    pub writer: W,
    main_file: FileId,
    files: FxHashMap<FileId, W::File>,
    types: types::Described<W>,
}

impl<'a, W: Writer> Describer<'a, W> {
    pub fn new(job: Job<'a>, main_file: FileId, writer: W) -> Self {
        Self { job, writer, main_file, files: FxHashMap::default(), types: Default::default() }
    }

    /// False if only lines are asked for.
    pub fn describes_variables(&self) -> bool {
        self.job.options.debug.level == DebugLevel::Full
    }

    pub fn file(&mut self, id: FileId) -> W::File {
        *self.files.entry(id).or_insert_with(|| self.writer.file(&RecordedFile::of(self.job, id)))
    }

    /// The line that `span` starts on; with no span, line 0.
    pub fn line(&mut self, span: Option<Span>) -> Line<W> {
        Line {
            file: self.file(span.map_or(self.main_file, |span| span.file)),
            line: span.map_or(0, |span| self.job.sources.position(span).line),
        }
    }

    pub fn subprogram<'f>(&mut self, function: &'f Function) -> Subprogram<'f, W> {
        Subprogram {
            name: Name { name: &function.name, at: self.line(function.span) },
            prototype: self.describes_variables().then(|| self.prototype(&function.signature)),
            is_local: function.linkage == Linkage::Internal,
            is_artificial: function.span.is_none(),
            is_prototyped: function.signature.is_prototyped,
            never_returns: function.behaviour.never_returns,
        }
    }
}

impl RecordedFile {
    pub fn of(job: Job, id: FileId) -> Self {
        let file = job.sources.file(id);
        let options = &job.options.debug;
        let recorded = |path| options.recorded_path(path).into_os_string().into_vec();
        Self {
            name: recorded(file.path()),
            folder: recorded(&options.folder),
            md5: (options.dwarf_version >= 5).then(|| file.md5()),
        }
    }

    /// The checksum in hexadecimal.
    pub fn md5_digits(&self) -> Option<String> {
        self.md5.map(|md5| format!("{:032x}", u128::from_be_bytes(md5)))
    }
}
