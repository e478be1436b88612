//! What each file on the command line is, by its name or by `-x`.

use std::path::{Path, PathBuf};

use super::spelling::Given;
use super::{FlagError, FlagReader};
use crate::driver::invocation::{AssemblyInput, Stage};
use crate::driver::link_options::LinkItem;
use crate::driver::recipe::{SourceForm, SourceInput};
use crate::ir::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileKind {
    Kaleidoscope,
    C(SourceForm),
    Assembly { has_macros: bool },
    ForLinker,
    Unsupported(&'static str),
}

pub(super) struct NamedFile {
    pub path: PathBuf,
    /// What `-x` says.
    pub kind: Option<FileKind>,
    /// The number of flags for the linker that came before it.
    pub link_position: usize,
}

fn kind_by_name(path: &Path) -> Option<FileKind> {
    if is_for_linker(path) {
        return Some(FileKind::ForLinker);
    }
    Some(match path.extension()?.to_str()? {
        "ks" => FileKind::Kaleidoscope,
        "c" | "dc" => FileKind::C(SourceForm::Plain),
        "h" => FileKind::C(SourceForm::Header),
        "i" => FileKind::C(SourceForm::Preprocessed),
        "s" => FileKind::Assembly { has_macros: false },
        "S" | "sx" => FileKind::Assembly { has_macros: true },
        "ld" | "lds" => FileKind::ForLinker,
        "cc" | "cpp" | "cxx" | "c++" | "C" | "ii" | "hh" | "hpp" => FileKind::Unsupported("C++"),
        "m" | "mm" => FileKind::Unsupported("Objective-C"),
        "f" | "f90" | "F" | "F90" => FileKind::Unsupported("Fortran"),
        _ => return None,
    })
}

/// Whether `path` names an object or a library, such as `a.o` or `libm.so.6`.
pub fn is_for_linker(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let unversioned =
        name.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.');
    name.ends_with(".o") || name.ends_with(".a") || unversioned.ends_with(".so")
}

/// The language of a source that no `-x` speaks for.
pub fn language_by_name(path: &Path) -> Language {
    match kind_by_name(path) {
        Some(FileKind::C(_)) => Language::C,
        _ => Language::Kaleidoscope,
    }
}

impl FlagReader {
    /// `-x`.
    pub(super) fn set_file_kind(&mut self, given: &Given) -> Result<(), FlagError> {
        self.file_kind = match given.string()? {
            "none" => None,
            "kaleidoscope" => Some(FileKind::Kaleidoscope),
            "c" => Some(FileKind::C(SourceForm::Plain)),
            "c-header" => Some(FileKind::C(SourceForm::Header)),
            "cpp-output" => Some(FileKind::C(SourceForm::Preprocessed)),
            "assembler" => Some(FileKind::Assembly { has_macros: false }),
            "assembler-with-cpp" => Some(FileKind::Assembly { has_macros: true }),
            _ => {
                return Err(given.bad_value(
                    "the languages are kaleidoscope, c, c-header, cpp-output, assembler, \
                     assembler-with-cpp and none",
                ));
            }
        };
        let first = self.file_kind.map(|kind| (kind, self.files.len()));
        self.first_file_kind = self.first_file_kind.or(first);
        Ok(())
    }

    /// Hands each file to the front ends, the assembler or the linker, keeping the linker's order.
    pub(super) fn sort_files(
        &mut self,
        is_binary: impl Fn(&Path) -> bool,
    ) -> Result<(), FlagError> {
        let kinds: Vec<_> = (0..self.files.len()).map(|it| self.kind_of(it, &is_binary)).collect();
        let header = FileKind::C(SourceForm::Header);
        let invocation = &mut self.invocation;
        // Makefiles pass all their prerequisites, and the headers among those make no code.
        let skips_headers =
            invocation.stage > Stage::Check && kinds.iter().any(|&kind| kind != header);
        let mut flags = std::mem::take(&mut invocation.link.items).into_iter();
        let mut flags_placed = 0;
        for (NamedFile { path, link_position, .. }, kind) in self.files.drain(..).zip(kinds) {
            invocation.link.items.extend(flags.by_ref().take(link_position - flags_placed));
            flags_placed = link_position;
            let mut add_source = |path, language, form| {
                invocation.recipe.inputs.push(SourceInput { path, language, form });
                LinkItem::Source(invocation.recipe.inputs.len() - 1)
            };
            let item = match kind {
                _ if kind == header && skips_headers => continue,
                FileKind::Kaleidoscope => {
                    add_source(path, Language::Kaleidoscope, SourceForm::Plain)
                }
                FileKind::C(form) => add_source(path, Language::C, form),
                FileKind::Assembly { has_macros } => {
                    invocation.assembly.push(AssemblyInput { path, has_macros });
                    LinkItem::Assembly(invocation.assembly.len() - 1)
                }
                FileKind::ForLinker => LinkItem::File(path),
                FileKind::Unsupported(language) => {
                    return Err(FlagError::OtherLanguage { path, language });
                }
            };
            invocation.link.items.push(item);
        }
        invocation.link.items.extend(flags);
        Ok(())
    }

    fn kind_of(&self, index: usize, is_binary: impl Fn(&Path) -> bool) -> FileKind {
        let NamedFile { path, kind, .. } = &self.files[index];
        let by_name = kind_by_name(path);
        if is_for_linker(path) {
            return FileKind::ForLinker;
        }
        // The first `-x` also reaches back: to every file if none follows it, and otherwise to
        // those whose names tell nothing.
        let by_later_flag = self.first_file_kind.filter(|&(_, files_before)| {
            index < files_before && (files_before == self.files.len() || by_name.is_none())
        });
        match kind.or(by_later_flag.map(|(kind, _)| kind)).or(by_name) {
            Some(kind) => kind,
            None if self.invocation.stage <= Stage::Preprocess => FileKind::C(SourceForm::Plain),
            None if is_binary(path) => FileKind::ForLinker,
            None => FileKind::Kaleidoscope,
        }
    }
}
