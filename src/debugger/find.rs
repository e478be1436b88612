//! Finds the installed debuggers.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Gdb,
    Lldb,
}

impl Kind {
    pub const ALL: [Self; 2] = [Self::Gdb, Self::Lldb];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gdb => "gdb",
            Self::Lldb => "lldb",
        }
    }

    /// The environment variable that names the program to use.
    pub fn variable(self) -> &'static str {
        match self {
            Self::Gdb => "KALEIDOC_GDB",
            Self::Lldb => "KALEIDOC_LLDB",
        }
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

/// An installed debugger.
#[derive(Clone, Debug)]
pub struct Debugger {
    pub kind: Kind,
    program: PathBuf,
}

impl Debugger {
    /// The program that [`Kind::variable`] names, else the one on `PATH` under the plain name,
    /// else the newest with a version in its name, such as `lldb-22`.
    pub fn find(kind: Kind) -> Result<Self> {
        let program = match std::env::var_os(kind.variable()).filter(|name| !name.is_empty()) {
            Some(name) => which::which(&name).map_err(|_| Error::CannotRun {
                program: name.display().to_string(),
                cause: std::io::Error::other(format!("{} names no program", kind.variable())),
            })?,
            None => which::which(kind.name())
                .ok()
                .or_else(|| newest_versioned(kind))
                .ok_or(Error::NotInstalled(kind))?,
        };
        Ok(Self { kind, program: std::path::absolute(program)? })
    }

    /// The debuggers of these kinds, each once; both if there are none.
    pub fn find_all(kinds: &[Kind]) -> Result<Vec<Self>> {
        let wanted = |kind: &Kind| kinds.is_empty() || kinds.contains(kind);
        Kind::ALL.into_iter().filter(wanted).map(Self::find).collect()
    }

    /// A command that runs the debugger, with no arguments yet.
    pub fn command(&self) -> Command {
        Command::new(&self.program)
    }

    pub fn program(&self) -> &Path {
        &self.program
    }
}

fn newest_versioned(kind: Kind) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    let entries = std::env::split_paths(&folders).flat_map(std::fs::read_dir).flatten().flatten();
    entries
        .filter_map(|entry| Some((version_in(&entry.file_name(), kind)?, entry.file_name())))
        .filter_map(|(version, name)| Some((version, which::which(name).ok()?)))
        .max()
        .map(|(_, program)| program)
}

fn version_in(file_name: &OsStr, kind: Kind) -> Option<Vec<u32>> {
    let version = file_name.to_str()?.strip_prefix(kind.name())?.strip_prefix('-')?;
    version.split('.').map(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_debugger_itself_has_a_version() {
        let version = |name: &str| version_in(name.as_ref(), Kind::Lldb);
        assert!(version("lldb-22") > version("lldb-9.1"));
        assert_eq!(version("lldb-9.1"), Some(vec![9, 1]));
        assert_eq!(version("lldb-dap-22"), None);
    }
}
