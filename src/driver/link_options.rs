//! What the command line says about linking.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// One part of the link line, where order matters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkItem {
    /// The object of this one of the recipe's inputs.
    Source(usize),
    /// The object of this one of the assembly files.
    Assembly(usize),
    /// An object, a library or a linker script.
    File(PathBuf),
    /// `-l`.
    Library(String),
    /// Any other flag, or its operand.
    Word(OsString),
}

#[derive(Clone, Debug, Default)]
pub struct LinkOptions {
    /// `--linker`.
    pub linker: Option<PathBuf>,
    pub items: Vec<LinkItem>,
    /// `-L`.
    pub library_folders: Vec<PathBuf>,
    /// Whether the program also looks in `library_folders` when it starts.
    pub records_folders: bool,
    pub sysroot: Option<PathBuf>,
    pub uses_threads: bool,
    /// `-shared`.
    pub is_shared: bool,
    /// `-r`.
    pub is_partial: bool,
    /// `-nostdlib` and its kin.
    pub omits_libc: bool,
    /// `-v`.
    pub is_verbose: bool,
}

impl LinkOptions {
    /// Whether it names only files and libraries.
    pub fn is_plain(&self) -> bool {
        self.words().next().is_none()
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.items.iter().filter_map(|item| match item {
            LinkItem::File(path) => Some(path.as_path()),
            _ => None,
        })
    }

    pub fn libraries(&self) -> impl Iterator<Item = &str> {
        self.items.iter().filter_map(|item| match item {
            LinkItem::Library(name) => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn words(&self) -> impl Iterator<Item = &OsStr> {
        self.items.iter().filter_map(|item| match item {
            LinkItem::Word(word) => Some(word.as_os_str()),
            _ => None,
        })
    }
}
