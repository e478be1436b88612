//! The Small C front end.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::ir;
use crate::source::{FileId, Sources};

/// What the command line says about C.
#[derive(Clone, Debug)]
pub struct Options {
    pub target: ir::Target,
    /// `-I`, in order.
    pub include_folders: Vec<PathBuf>,
    /// `-D`: `NAME` or `NAME=TEXT`.
    pub definitions: Vec<String>,
}

/// What one translation unit became.
pub struct Translation {
    /// `None` if there is an error.
    pub module: Option<ir::Module>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files on disk that it included, for `-MD`.
    pub included: Vec<FileId>,
}

/// Reads an included file. The front end does no I/O of its own.
pub type Reader<'a> = &'a dyn Fn(&Path) -> std::io::Result<Vec<u8>>;

/// Compiles `file` to IR.
pub fn translate(_: &mut Sources, _: FileId, _: &Options, _: Reader) -> Translation {
    unimplemented!()
}

/// Only the diagnostics of [`translate`], as fast as they can be had.
pub fn check(_: &mut Sources, _: FileId, _: &Options, _: Reader) -> Vec<Diagnostic> {
    unimplemented!()
}

/// `--emit tokens`: the preprocessed tokens, one to a line.
pub fn print_tokens(
    _: &mut Sources,
    _: FileId,
    _: &Options,
    _: Reader,
) -> (String, Vec<Diagnostic>) {
    unimplemented!()
}

/// `--emit ast`: an indented tree with locations.
pub fn print_ast(_: &mut Sources, _: FileId, _: &Options, _: Reader) -> (String, Vec<Diagnostic>) {
    unimplemented!()
}
