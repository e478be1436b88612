//! Finds the installed debuggers.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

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

    /// The oldest major version that will do. Earlier ones lack parts of the Python API.
    pub fn least_version(self) -> u32 {
        match self {
            Self::Gdb => 12,
            Self::Lldb => 15,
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

/// How long a debugger may take to say its version.
const VERSION_LIMIT: Duration = Duration::from_secs(5);

/// An installed debugger.
#[derive(Clone, Debug)]
pub struct Debugger {
    pub kind: Kind,
    program: PathBuf,
    /// The major version; `None` if the program does not say, which is no reason to turn it down.
    version: Option<u32>,
}

impl Debugger {
    /// The program that [`Kind::variable`] names, or else the newest on `PATH`, whether under the
    /// plain name or one such as `lldb-22`. One that is too old is refused.
    pub fn find(kind: Kind) -> Result<Self> {
        let debugger = match std::env::var_os(kind.variable()).filter(|name| !name.is_empty()) {
            Some(name) => Self::named(kind, &name)?,
            None => Self::newest(kind)?,
        };
        match debugger.version {
            Some(version) if version < kind.least_version() => Err(Error::TooOld {
                kind,
                program: debugger.program.display().to_string(),
                version,
            }),
            _ => Ok(debugger),
        }
    }

    fn named(kind: Kind, name: &OsStr) -> Result<Self> {
        let program = which::which(name).map_err(|_| Error::CannotRun {
            program: name.display().to_string(),
            cause: std::io::Error::other(format!("{} names no program", kind.variable())),
        })?;
        Self::at(kind, &program)
    }

    fn newest(kind: Kind) -> Result<Self> {
        let plain = which::which(kind.name()).ok().map(|program| Self::at(kind, &program));
        let candidates = [newest_versioned(kind), plain.transpose()?].into_iter().flatten();
        // Of two with one major version the last wins, and the plain name is the user's choice.
        let newest = candidates.max_by_key(|it| it.version);
        newest.ok_or(Error::NotInstalled(kind))
    }

    /// Asks `program` for its version, unless the name of the file that it leads to says.
    fn at(kind: Kind, program: &Path) -> Result<Self> {
        let program = std::path::absolute(program)?;
        let real = program.canonicalize()?;
        let named = [&program, &real].into_iter().find_map(|it| version_in(it.file_name()?, kind));
        let version =
            named.map(|version| version[0]).or_else(|| version_said(&first_words(&program)?));
        Ok(Self { kind, program, version })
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

fn newest_versioned(kind: Kind) -> Option<Debugger> {
    let folders = std::env::var_os("PATH")?;
    let entries = std::env::split_paths(&folders).flat_map(std::fs::read_dir).flatten().flatten();
    let (version, program) = entries
        .filter_map(|entry| Some((version_in(&entry.file_name(), kind)?, entry.file_name())))
        .filter_map(|(version, name)| Some((version, which::which(name).ok()?)))
        .max()?;
    Some(Debugger { kind, program: std::path::absolute(program).ok()?, version: Some(version[0]) })
}

fn version_in(file_name: &OsStr, kind: Kind) -> Option<Vec<u32>> {
    let version = file_name.to_str()?.strip_prefix(kind.name())?.strip_prefix('-')?;
    version.split('.').map(|part| part.parse().ok()).collect()
}

/// The first line that `program --version` prints.
///
/// This runs before `kaleidoc debug` takes over Ctrl-C, so it must not be a `process::Child`, whose
/// watcher would end kaleidoc at that key.
fn first_words(program: &Path) -> Option<String> {
    let mut command = Command::new(program);
    command.arg("--version").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let output = BufReader::new(child.stdout.take()?);
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(output.lines().next()));
    let line = receiver.recv_timeout(VERSION_LIMIT);
    let _ = child.kill();
    let _ = child.wait();
    line.ok()??.ok()
}

/// The major version in a line such as `GNU gdb (Debian 13.1-3) 13.1` or `lldb version 22.1.8 (commit)`.
fn version_said(line: &str) -> Option<u32> {
    let rest = match line.split_once("lldb version ") {
        Some((_, rest)) => rest,
        // The brackets hold a vendor's name, which may have numbers of its own.
        None => line.strip_prefix("GNU gdb")?.rsplit(')').find(|part| !part.trim().is_empty())?,
    };
    let word = rest.split(' ').find(|word| word.starts_with(|it: char| it.is_ascii_digit()))?;
    word.split(['.', '-']).next()?.parse().ok()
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

    #[test]
    fn vendors_word_their_versions_differently() {
        assert_eq!(version_said("GNU gdb (Ubuntu 12.1-0ubuntu1~22.04) 12.1"), Some(12));
        assert_eq!(version_said("GNU gdb (GDB) Red Hat Enterprise Linux 8.2-20.el8"), Some(8));
        assert_eq!(version_said("GNU gdb (GDB; SUSE Linux Enterprise 15) 11.1"), Some(11));
        assert_eq!(version_said("lldb version 23.0.0git (revision 1234)"), Some(23));
        assert_eq!(version_said("true (GNU coreutils) 9.1"), None);
    }
}
