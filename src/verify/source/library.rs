//! Reads each source file once, however many units and binaries name it.

use std::path::{Path, PathBuf};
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
pub struct Library(Mutex<FxHashMap<(PathBuf, Language), Shelf>>);

impl Library {
    pub fn open(&self, path: &Path, language: Language) -> Option<Arc<Text>> {
        let key = (path.to_owned(), language);
        let shelf = self.0.lock().expect("no holder panics").entry(key).or_default().clone();
        shelf.get_or_init(|| Some(Text::new(path, read(path).ok()?, language).into())).clone()
    }
}

/// Reads a source file. Debug information can name anything, and a pipe would never end.
pub fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(std::io::Error::other("it is not a regular file"));
    }
    crate::source::read(path)
}
