//! The folders that `#include` looks in, and the files that have been found there.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::headers::{self, Shelf};
use crate::c::{Options, Reader};
use crate::ir::{BUILT_IN_FOLDER, Target};
use crate::source::{FileId, SourceFile, Sources};

pub struct Search<'a> {
    reader: Reader<'a>,
    folders: Vec<Folder>,
    /// The folders before this one are only for `#include "file"`.
    pub first_for_angles: usize,
    /// Every path that was tried.
    files: FxHashMap<PathBuf, Option<FileId>>,
    /// The outcome of each search, by its first folder and the name.
    outcomes: FxHashMap<(usize, String), Option<Found>>,
}

#[derive(PartialEq, Eq)]
enum Folder {
    User(PathBuf),
    System(PathBuf),
    BuiltIn(Shelf),
}

#[derive(Clone, Copy)]
pub struct Found {
    pub file: FileId,
    pub is_system: bool,
    /// Where an `#include_next` in the file starts to look.
    pub next_folder: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read `{}`: {cause}", path.display())]
pub struct Unreadable {
    path: PathBuf,
    cause: std::io::Error,
}

impl<'a> Search<'a> {
    pub fn new(options: &Options, reader: Reader<'a>) -> Self {
        let has_standard = !options.no_standard_folders;
        let built_in = |shelf| has_standard.then_some(Folder::BuiltIn(shelf));
        let mut system: Vec<_> =
            options.system_folders.iter().cloned().map(Folder::System).collect();
        system.extend(built_in(Shelf::Compiler));
        system.extend(library_folders(options, reader).into_iter().map(Folder::System));
        system.extend(options.last_folders.iter().cloned().map(Folder::System));
        system.extend(built_in(Shelf::Fallback));
        // As in gcc, `-I /usr/include` does not move a system folder ahead of the compiler's own.
        let user = |paths: &[PathBuf]| {
            let own = paths.iter().filter(|&path| !system.contains(&Folder::System(path.clone())));
            without_repeats(own.cloned().map(Folder::User))
        };
        let mut folders = user(&options.quote_folders);
        let first_for_angles = folders.len();
        folders.extend(user(&options.include_folders));
        folders.extend(without_repeats(system));
        Self { reader, folders, first_for_angles, files: <_>::default(), outcomes: <_>::default() }
    }

    /// Looks for `name` in the folders from `first` on.
    pub fn in_folders(
        &mut self,
        name: &str,
        first: usize,
        sources: &mut Sources,
    ) -> Result<Option<Found>, Unreadable> {
        let key = (first, name.to_owned());
        if let Some(&outcome) = self.outcomes.get(&key) {
            return Ok(outcome);
        }
        let mut outcome = None;
        for at in first..self.folders.len() {
            let file = match &self.folders[at] {
                Folder::User(path) | Folder::System(path) => self.open(path.join(name), sources)?,
                &Folder::BuiltIn(shelf) => self.open_built_in(shelf, name, sources),
            };
            if let Some(file) = file {
                let is_system = !matches!(self.folders[at], Folder::User(_));
                outcome = Some(Found { file, is_system, next_folder: at + 1 });
                break;
            }
        }
        self.outcomes.insert(key, outcome);
        Ok(outcome)
    }

    /// Looks for a file outside the folders.
    pub fn at(
        &mut self,
        path: PathBuf,
        sources: &mut Sources,
    ) -> Result<Option<Found>, Unreadable> {
        let file = self.open(path, sources)?;
        Ok(file.map(|file| Found { file, is_system: false, next_folder: 0 }))
    }

    fn open(&mut self, path: PathBuf, sources: &mut Sources) -> Result<Option<FileId>, Unreadable> {
        use ErrorKind::*;
        if let Some(&known) = self.files.get(&path) {
            return Ok(known);
        }
        let file = match (self.reader)(&path) {
            Ok(bytes) => Some(sources.add(SourceFile::new(path.clone(), bytes))),
            Err(cause) if matches!(cause.kind(), NotFound | NotADirectory | IsADirectory) => None,
            Err(cause) => return Err(Unreadable { path, cause }),
        };
        self.files.insert(path, file);
        Ok(file)
    }

    fn open_built_in(&mut self, shelf: Shelf, name: &str, sources: &mut Sources) -> Option<FileId> {
        let text = headers::text(shelf, name)?;
        let folder = Path::new(BUILT_IN_FOLDER);
        let path = match shelf {
            Shelf::Compiler => folder.join(name),
            Shelf::Fallback => folder.join("fallback").join(name),
        };
        let load = |path: &PathBuf| Some(sources.add(SourceFile::new(path.clone(), text.into())));
        *self.files.entry(path).or_insert_with_key(load)
    }
}

/// The folders on disk that are searched, in order, as `-v` lists them.
pub struct SearchPath {
    /// Those only for `#include "file"`.
    pub quoted: Vec<PathBuf>,
    pub angled: Vec<PathBuf>,
}

pub fn search_path(options: &Options, reader: Reader) -> SearchPath {
    let Search { mut folders, first_for_angles, .. } = Search::new(options, reader);
    let on_disk = |folder| match folder {
        Folder::User(path) | Folder::System(path) => Some(path),
        Folder::BuiltIn(_) => None,
    };
    let angled = folders.split_off(first_for_angles).into_iter().filter_map(on_disk).collect();
    SearchPath { quoted: folders.into_iter().filter_map(on_disk).collect(), angled }
}

fn without_repeats(folders: impl IntoIterator<Item = Folder>) -> Vec<Folder> {
    let mut kept = Vec::new();
    for folder in folders {
        if !kept.contains(&folder) {
            kept.push(folder);
        }
    }
    kept
}

/// Where the headers of the target's C library may be, in the order in which they are searched.
fn library_folders(options: &Options, reader: Reader) -> Vec<PathBuf> {
    if options.no_standard_folders {
        return Vec::new();
    }
    let triple = options.target.triple().replace("-unknown", "");
    let multiarch = format!("usr/include/{triple}");
    let under = |root: &Path, folders: &[&str]| folders.iter().map(|it| root.join(it)).collect();
    if let Some(root) = &options.sysroot {
        return under(root, &["usr/local/include", &multiarch, "include", "usr/include"]);
    }
    let root = Path::new("/");
    if options.target == Target::HOST {
        return under(root, &["usr/local/include", &multiarch, "usr/include"]);
    }
    // `/usr/include` serves every target, but only together with that target's own `bits`.
    let cross = format!("usr/{triple}/include");
    let has_library = |folder: &str| reader(&root.join(folder).join("bits/wordsize.h")).is_ok();
    if has_library(&cross) || has_library(&multiarch) {
        return under(root, &[&cross, &multiarch, "usr/include"]);
    }
    Vec::new()
}
