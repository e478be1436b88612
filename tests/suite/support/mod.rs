//! A scratch folder to run commands in.

#[cfg(feature = "llvm")]
mod terminal;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

#[cfg(feature = "llvm")]
pub use terminal::Terminal;

pub const KALEIDOC: &str = env!("CARGO_BIN_EXE_kaleidoc");

#[cfg(feature = "llvm")]
pub const LEVELS: [&str; 5] = ["-O0", "-Og", "-O1", "-O2", "-O3"];

/// It stands in for a level, since that back end has only one.
#[cfg(feature = "llvm")]
pub const DIRECT: &str = "--backend=direct";

/// Every way to make code for this machine.
#[cfg(feature = "llvm")]
pub const BUILDS: [&str; 6] = [DIRECT, "-O0", "-Og", "-O1", "-O2", "-O3"];

/// A path in the checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Where `scripts/setup` leaves a link to a gdb that can call functions on this machine.
const GDB_FOLDER: &str = "target/gdb/bin";

/// `PATH` for the commands of a test, on which `gdb` is the one that `scripts/setup` chose.
pub fn search_path() -> OsString {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let folders = [checkout(GDB_FOLDER)].into_iter().chain(std::env::split_paths(&inherited));
    std::env::join_paths(folders).unwrap()
}

/// The files of a folder of the checkout that end in `extension`, sorted. There must be some.
#[cfg(feature = "llvm")]
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(checkout(folder)).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = paths.filter(|path| path.extension() == Some(extension.as_ref())).collect();
    assert!(!files.is_empty(), "no .{extension} files in {folder}");
    files
}

#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// What a finished command did.
#[derive(Debug, PartialEq, Eq)]
pub struct Output {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Runs `command`. A program that is not installed fails the test.
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub fn expect_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn success(self) -> Self {
        self.expect_status(0)
    }
}

/// A temporary folder that is the working directory of the commands run in it.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    /// Writes a shell script that can be run.
    pub fn write_script(&self, name: &str, body: &str) -> &Self {
        // A file that this process wrote may still be open in a child that another test forked,
        // and could then not be run. So `install` makes the file.
        self.write("script", format!("#!/bin/sh\n{body}\n"));
        self.run("install", &["-D", "script", name]).success();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("PATH", search_path());
        let gdb = checkout(GDB_FOLDER).join("gdb");
        if gdb.exists() && std::env::var_os("KALEIDOC_GDB").is_none() {
            command.env("KALEIDOC_GDB", gdb);
        }
        command
    }

    #[track_caller]
    pub fn run(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Output {
        Output::of(self.command(program).args(arguments))
    }

    #[track_caller]
    pub fn kaleidoc(&self, arguments: &[&str]) -> Output {
        self.run(KALEIDOC, arguments)
    }
}
