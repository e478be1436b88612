//! The source pane: every file once, under a heading.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::annotate::catalog::Catalog;
use crate::annotate::excerpt::{self, printable_char};
use crate::source::FileId;

#[derive(Serialize)]
pub struct File {
    name: String,
    lines: Vec<String>,
}

#[derive(Default)]
pub struct Files {
    pub list: Vec<File>,
    /// The row of each file's heading, by its name and checksum.
    headings: FxHashMap<(PathBuf, [u8; 16]), usize>,
    rows: usize,
}

impl Files {
    /// Gives the row of the heading of each of the catalog's files.
    pub fn add(&mut self, catalog: &Catalog) -> FxHashMap<FileId, usize> {
        let inputs: FxHashSet<_> = catalog.sources.inputs().collect();
        let add = |&id: &FileId| {
            let file = catalog.sources.file(id);
            // A header has an id for each time that it is included, and perhaps several paths.
            let name = file.path().file_name().filter(|_| !inputs.contains(&id));
            let key = (name.map_or(file.path().into(), PathBuf::from), file.md5());
            let heading = *self.headings.entry(key).or_insert(self.rows);
            if heading == self.rows {
                let lines = (1..=file.line_count()).map(|line| readable(file.line_text(line)));
                let name = excerpt::file_name(catalog.sources, id);
                self.list.push(File { name, lines: lines.collect() });
                self.rows += 1 + file.line_count() as usize;
            }
            (id, heading)
        };
        catalog.files.iter().map(add).collect()
    }
}

fn readable(line: &str) -> String {
    line.chars().map(|it| if it == '\t' { it } else { printable_char(it) }).collect()
}
