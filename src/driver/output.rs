//! The files that a command writes: their names, and what they must not replace.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::invocation::Invocation;
use super::program::STANDARD_INPUT;
use super::{Error, Program};
use crate::support::{file_identity, write_atomically};

/// A file to write. The path `-` is standard output.
pub struct Product {
    pub path: PathBuf,
    pub contents: Vec<u8>,
    pub is_executable: bool,
}

impl Product {
    pub fn file(path: impl Into<PathBuf>, contents: Vec<u8>) -> Self {
        Self { path: path.into(), contents, is_executable: false }
    }

    pub fn write(&self) -> Result<(), Error> {
        let mode = if self.is_executable { 0o777 } else { 0o666 };
        write_atomically(&self.path, &self.contents, mode)
            .map_err(|error| Error::Write(self.path.clone(), error))
    }
}

/// `dir/name.ks` gives `name.EXTENSION` in the working folder.
pub fn default_name(input: &Path, extension: &str) -> PathBuf {
    let name = input
        .file_name()
        .filter(|&name| name != STANDARD_INPUT && name != "-")
        .unwrap_or("stdin".as_ref());
    Path::new(name).with_extension(extension)
}

/// Refuses products that would replace an input, under any name, or one another.
pub fn check_destinations(
    products: &[Product],
    program: &Program,
    invocation: &Invocation,
) -> Result<(), Error> {
    let replaced: FxHashMap<_, _> =
        products.iter().filter_map(|it| Some((file_identity(&it.path)?, &it.path))).collect();
    if !replaced.is_empty() {
        let sources = program.sources.files().map(|file| file.path());
        let assembly = invocation.assembly.iter().map(|input| input.path.as_path());
        let mut inputs = sources.chain(assembly).chain(invocation.link.files());
        if let Some(&path) = inputs.find_map(|input| replaced.get(&file_identity(input)?)) {
            return Err(Error::OutputIsInput(path.clone()));
        }
    }
    let mut taken = FxHashSet::default();
    for Product { path, .. } in products {
        let is_shared = path == "-" || path == "/dev/null";
        if !is_shared && !taken.insert(path) {
            return Err(Error::Usage(format!(
                "two outputs would both be written to {}",
                path.display()
            )));
        }
    }
    Ok(())
}
