//! What a back end is asked to compile, and how.

use std::path::{Path, PathBuf};

use crate::ir::{self, DebugLevel, OptLevel, Relocation};
use crate::source::{FileId, Sources};

#[derive(Clone, Debug)]
pub struct Options {
    pub target: ir::Target,
    pub opt_level: OptLevel,
    pub debug: DebugOptions,
    /// Keep functions out of the dynamic symbol table, where they could replace the C library's.
    pub hide_functions: bool,
    /// The code is for the JIT, which puts it anywhere and has no thread-local storage. libgcc
    /// emulates that.
    pub runs_in_memory: bool,
}

#[derive(Clone, Debug)]
pub struct DebugOptions {
    pub level: DebugLevel,
    /// 4 or 5.
    pub dwarf_version: u8,
    /// `DW_AT_producer`.
    pub producer: String,
    /// `DW_AT_comp_dir`, before `prefix_map` is applied.
    pub folder: PathBuf,
    /// Prefixes of paths, and what to write in their place. The last match wins.
    pub prefix_map: Vec<(PathBuf, PathBuf)>,
    /// Give each instruction the number of the operation it came from in place of a line. Counting
    /// starts at 1 and runs through the module's bodies, with each terminator after its block.
    /// The column is then 1 more than the line that the instruction would have had, and a variable's
    /// line is the number of its local, from 1.
    pub number_operations: bool,
    /// Make the code of a build without debug information: no rows in fences, no lines kept at `-Og`.
    pub adds_no_code: bool,
}

/// A module, and everything needed to compile it.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub module: &'a ir::Module,
    pub sources: &'a Sources,
    pub options: &'a Options,
    /// Compile only what belongs to this one of the module's files.
    pub only: Option<FileId>,
}

impl Job<'_> {
    pub fn relocation(self) -> Relocation {
        match self.module.settings.relocation {
            Relocation::Fixed if self.options.runs_in_memory => Relocation::Executable,
            asked => asked,
        }
    }
}

impl DebugOptions {
    /// `path` as the debug information records it.
    pub fn recorded_path(&self, path: &Path) -> PathBuf {
        let mapped = self
            .prefix_map
            .iter()
            .rev()
            .find_map(|(old, new)| Some((new, path.strip_prefix(old).ok()?)));
        match mapped {
            Some((new, rest)) if rest.as_os_str().is_empty() => new.clone(),
            Some((new, rest)) => new.join(rest),
            None => path.to_owned(),
        }
    }
}
