//! Where and how the two builds run, so that nothing but their code differs.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::executable::Executable;
use crate::debugger::process::{Child, Scratch};
use crate::support::write_atomically;

/// What the program is given.
pub struct Invocation {
    pub arguments: Vec<OsString>,
    /// Its standard input. Without one it gets ours, unless that is a terminal.
    pub input: Option<PathBuf>,
    /// Each run works in a fresh copy of this. Without one, all work in the current folder.
    pub folder: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Build {
    Reference,
    /// The reference, made to paint its frames.
    Painted,
    Subject,
}

pub struct Stage<'a> {
    pub invocation: &'a Invocation,
    pub time_limit: Duration,
    /// One run could spoil another's files, by overlapping it or by being killed half way.
    pub shares_files: bool,
    scratch: Scratch,
}

/// What a run with no debugger did.
pub struct Effects {
    /// `None` if the time ran out.
    pub status: Option<ExitStatus>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Whether it may have written anywhere else.
    pub writes_files: bool,
}

impl<'a> Stage<'a> {
    pub fn new(invocation: &'a Invocation, time_limit: Duration) -> io::Result<Self> {
        Ok(Self { invocation, time_limit, shares_files: true, scratch: Scratch::new()? })
    }

    /// The paths are of one length, so that each build can be given the same `argv[0]`.
    pub fn program(&self, build: Build) -> PathBuf {
        self.path(format!("{}/program", build as u8))
    }

    pub fn input(&self) -> PathBuf {
        self.path("input")
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        let path = self.scratch.path().join(name);
        std::path::absolute(&path).unwrap_or(path)
    }

    pub fn install(&self, build: Build, bytes: &[u8]) -> io::Result<()> {
        let path = self.program(build);
        std::fs::create_dir_all(path.with_file_name(""))?;
        write_atomically(&path, bytes, 0o777)
    }

    /// The folder for the next run. Runs that may overlap must have different `scratch` folders.
    pub fn fresh_folder(&self, scratch: &Scratch) -> io::Result<PathBuf> {
        let Some(original) = &self.invocation.folder else { return std::env::current_dir() };
        let copy = std::path::absolute(scratch.path())?.join("work");
        if copy.exists() {
            std::fs::remove_dir_all(&copy)?;
        }
        let entries = walkdir::WalkDir::new(original).into_iter();
        for entry in entries.filter_entry(|entry| entry.path() != scratch.path()) {
            let entry = entry?;
            let target = copy.join(entry.path().strip_prefix(original).expect("it lies there"));
            match entry.file_type() {
                kind if kind.is_dir() || entry.depth() == 0 => std::fs::create_dir(target)?,
                kind if kind.is_symlink() => {
                    std::os::unix::fs::symlink(entry.path().read_link()?, target)?;
                }
                kind if kind.is_file() => drop(std::fs::copy(entry.path(), target)?),
                _ => {}
            }
        }
        Ok(copy)
    }

    /// Runs the reference for the first time, and keeps its input for all later runs.
    pub fn first_run(&self, reference: &Executable) -> io::Result<Effects> {
        if self.invocation.input.is_some() || io::stdin().is_terminal() {
            let given = self.invocation.input.as_ref().map(std::fs::read).transpose()?;
            std::fs::write(self.input(), given.unwrap_or_default())?;
            return self.run(Build::Reference, reference);
        }
        // Our input may never end, and that must not matter to a program that does not read it.
        let (reader, writer) = io::pipe()?;
        let kept = Arc::new(Mutex::new(Vec::new()));
        let copy = kept.clone();
        std::thread::Builder::new().spawn(move || pass_on_input(writer, &copy))?;
        let effects = self.run_with(Build::Reference, reference, reader.into())?;
        std::fs::write(self.input(), &*kept.lock().unwrap_or_else(PoisonError::into_inner))?;
        // A program can tell a pipe from a file, so this run is like no other.
        if effects.status.is_some() { self.run(Build::Reference, reference) } else { Ok(effects) }
    }

    pub fn run(&self, build: Build, executable: &Executable) -> io::Result<Effects> {
        self.run_with(build, executable, File::open(self.input())?.into())
    }

    fn run_with(&self, build: Build, executable: &Executable, input: Stdio) -> io::Result<Effects> {
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.path(name));
        let mut command = Command::new(self.program(build));
        command
            .arg0(self.program(Build::Reference))
            .args(&self.invocation.arguments)
            .current_dir(self.fresh_folder(&self.scratch)?)
            .envs(library_path(executable))
            .stdin(input)
            .stdout(File::create(&stdout)?)
            .stderr(File::create(&stderr)?);
        let child = Child::spawn(&mut command)?;
        child.ends_within(self.time_limit)?;
        let written = child.bytes_written();
        let status = child.finish(Duration::ZERO)?;
        let stdout = std::fs::read(stdout)?;
        let stderr = std::fs::read(stderr)?;
        let writes_files = written != Some((stdout.len() + stderr.len()) as u64);
        Ok(Effects { status, stdout, stderr, writes_files })
    }
}

fn pass_on_input(mut program: impl Write, kept: &Mutex<Vec<u8>>) -> io::Result<()> {
    let mut block = [0; 4096];
    loop {
        let size = io::stdin().read(&mut block)?;
        if size == 0 {
            return Ok(());
        }
        kept.lock().unwrap_or_else(PoisonError::into_inner).extend(&block[..size]);
        program.write_all(&block[..size])?;
    }
}

/// The variable that lets a copy of `executable` find the libraries that lie beside the original.
pub fn library_path(executable: &Executable) -> Option<(String, String)> {
    const NAME: &str = "LD_LIBRARY_PATH";
    let own = executable.library_folders.iter().map(|folder| folder.display().to_string());
    let inherited = std::env::var(NAME).ok().filter(|list| !list.is_empty());
    let folders: Vec<_> = inherited.into_iter().chain(own).collect();
    (!folders.is_empty()).then(|| (NAME.to_owned(), folders.join(":")))
}
