//! Reads each source file once, however many units and binaries name it.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::text::Text;
use crate::verify::dwarf::Language;

/// `--source-map`: where trees that the debug information names are now.
#[derive(Debug, Default)]
pub struct SourceMap(pub Vec<(PathBuf, PathBuf)>);

impl SourceMap {
    /// As with `-ffile-prefix-map`, the last pair that matches wins.
    pub fn apply(&self, path: PathBuf) -> PathBuf {
        let mut pairs = self.0.iter().rev();
        let mapped = pairs.find_map(|(old, new)| Some(new.join(path.strip_prefix(old).ok()?)));
        mapped.unwrap_or(path)
    }
}

type Shelf = Arc<OnceLock<Option<Arc<Text>>>>;

#[derive(Default)]
pub struct Library {
    shelves: Mutex<FxHashMap<(PathBuf, Language), Shelf>>,
    /// `--only-under`, with links resolved.
    folders: Vec<PathBuf>,
}

impl Library {
    /// The source rules look only at files under `folders`, if there are any.
    pub fn only_under(folders: &[PathBuf]) -> Self {
        Self { folders: folders.iter().map(|it| resolve(it)).collect(), ..Self::default() }
    }

    pub fn is_restricted(&self) -> bool {
        !self.folders.is_empty()
    }

    /// Whether the source rules are for this file.
    pub fn is_wanted(&self, path: &Path) -> bool {
        !self.is_restricted() || {
            let real = resolve(path);
            self.folders.iter().any(|folder| real.starts_with(folder))
        }
    }

    pub fn open(&self, path: &Path, language: Language) -> Option<Arc<Text>> {
        let key = (path.to_owned(), language);
        let shelf = self.shelves.lock().expect("no holder panics").entry(key).or_default().clone();
        shelf.get_or_init(|| Some(Text::new(path, read(path).ok()?, language).into())).clone()
    }
}

/// `path` from the root, with links resolved as far as it exists, and `..` taken out of the rest.
fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_default();
    let existing = path.ancestors().find_map(|part| Some((part.canonicalize().ok()?, part)));
    let Some((mut real, part)) = existing else { return path };
    for component in path.components().skip(part.components().count()) {
        match component {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(component),
        }
    }
    real
}

/// Reads a source file. Debug information can name anything, and a pipe would never end.
pub fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(std::io::Error::other("it is not a regular file"));
    }
    crate::source::read(path)
}
