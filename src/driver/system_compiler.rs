//! The system's C compiler, which links and assembles for us because it knows where its start-up
//! files and libraries are.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::Error;
use super::link_options::LinkOptions;
use crate::ir::Target;
use crate::support::is_one_of;

/// In order of preference. `cc` will not do where it is a link to kaleidoc.
const USUAL_NAMES: [&str; 3] = ["cc", "gcc", "clang"];

/// Set for the compiler, so that a `cc` which is a script round kaleidoc is not run without end.
const NESTING_MARK: &str = "KALEIDOC_IS_LINKING";

/// A longer command line goes in a file. Linux guarantees only 128 KiB.
const MAX_COMMAND_BYTES: usize = 100_000;

/// What the compiler printed, to be passed on.
#[derive(Debug, Default)]
pub struct Transcript {
    pub stdout: Vec<u8>,
    pub stderr: String,
}

pub struct SystemCompiler {
    pub program: PathBuf,
    /// Where it works, so that the user's output file is only ever replaced whole.
    folder: tempfile::TempDir,
    sysroot: Option<PathBuf>,
}

/// What `--linker` names, or else the first usual name that is not kaleidoc itself.
pub fn find(options: &LinkOptions) -> PathBuf {
    if let Some(linker) = &options.linker {
        return linker.clone();
    }
    let own = std::env::current_exe().unwrap_or_default();
    let is_own = |path: &PathBuf| is_one_of(path, std::iter::once(own.as_path()));
    let mut found = USUAL_NAMES.iter().filter_map(|name| which::which_all(name).ok()).flatten();
    found.find(|path| !is_own(path)).unwrap_or_else(|| USUAL_NAMES[0].into())
}

impl SystemCompiler {
    pub fn new(options: &LinkOptions, target: Target) -> Result<Self, Error> {
        if target != Target::HOST && options.linker.is_none() {
            return Err(Error::Usage(format!(
                "`cc` cannot link or assemble for {}: use -c on sources, or name a cross compiler \
                 with --linker",
                target.triple()
            )));
        }
        if std::env::var_os(NESTING_MARK).is_some() {
            let advice = "kaleidoc was run as its own linker: name gcc or clang with --linker";
            return Err(Error::Usage(advice.to_owned()));
        }
        let folder = tempfile::TempDir::with_prefix("kaleidoc")
            .map_err(|error| Error::Write(std::env::temp_dir(), error))?;
        Ok(Self { program: find(options), folder, sysroot: options.sysroot.clone() })
    }

    /// A path for a file that lasts as long as this does.
    pub fn scratch(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: &[u8]) -> Result<PathBuf, Error> {
        let path = self.scratch(name);
        std::fs::write(&path, contents).map_err(|error| Error::Write(path.clone(), error))?;
        Ok(path)
    }

    /// Runs it. The flag says whether it succeeded.
    pub fn run(&self, arguments: &[OsString], input: Stdio) -> Result<(bool, Transcript), Error> {
        let mut command = Command::new(&self.program);
        command.args(self.sysroot.iter().map(|sysroot| joined("--sysroot=", sysroot)));
        if arguments.iter().map(|argument| argument.len() + 1).sum::<usize>() > MAX_COMMAND_BYTES {
            command.arg(joined("@", self.write("arguments", &response_file(arguments))?));
        } else {
            command.args(arguments);
        }
        // The linker's words are read, so they must not be translated.
        command.env("LC_ALL", "C").env("TMPDIR", self.folder.path()).env(NESTING_MARK, "1");
        let Output { status, stdout, stderr } = command
            .stdin(input)
            .output()
            .map_err(|error| Error::NoLinker(self.program.clone(), error))?;
        let folder = format!("{}/", self.folder.path().display());
        let stderr = String::from_utf8_lossy(&stderr).replace(&folder, "");
        Ok((status.success(), Transcript { stdout, stderr }))
    }
}

impl Transcript {
    pub fn append(&mut self, other: Transcript) {
        self.stdout.extend(other.stdout);
        self.stderr += &other.stderr;
    }
}

fn response_file(arguments: &[OsString]) -> Vec<u8> {
    let mut text = Vec::new();
    for argument in arguments {
        text.push(b'"');
        for &byte in argument.as_bytes() {
            text.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
            text.push(byte);
        }
        text.extend(b"\"\n");
    }
    text
}

/// A path that `cc` cannot take for an option or for a file of options.
pub fn as_operand(path: &Path) -> OsString {
    match path.as_os_str().as_bytes() {
        [b'-' | b'@', ..] => Path::new(".").join(path).into(),
        _ => path.into(),
    }
}

pub fn joined(option: &str, value: impl AsRef<OsStr>) -> OsString {
    OsString::from_iter([option.as_ref(), value.as_ref()])
}
