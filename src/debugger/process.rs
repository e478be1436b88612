//! Child processes and scratch folders that do not outlive their job, even if kaleidoc is
//! interrupted.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group};
use signal_hook::consts::{SIGINT, SIGTERM};

/// What an interruption must clean up.
struct Live {
    /// A program that calls us as a library keeps its signals to itself.
    may_watch_signals: bool,
    watching_signals: bool,
    processes: Vec<Pid>,
    folders: Vec<PathBuf>,
}

static LIVE: Mutex<Live> = Mutex::new(Live {
    may_watch_signals: false,
    watching_signals: false,
    processes: Vec::new(),
    folders: Vec::new(),
});

fn live() -> MutexGuard<'static, Live> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets the first process or folder install a handler, which cleans up at Ctrl-C or `SIGTERM`.
pub fn allow_signal_handler() {
    live().may_watch_signals = true;
}

/// The register, once a thread waits to act on it, if one may.
fn watched() -> io::Result<MutexGuard<'static, Live>> {
    let mut register = live();
    if register.may_watch_signals && !register.watching_signals {
        let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
        std::thread::Builder::new().spawn(move || signals.forever().for_each(clean_up_and_die))?;
        register.watching_signals = true;
    }
    Ok(register)
}

fn clean_up_and_die(signal: i32) {
    // The lock is held to the end, so that no other thread starts or reports anything more.
    let live = live();
    live.processes.iter().copied().for_each(kill_tree);
    for folder in &live.folders {
        remove_folder(folder);
    }
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}

/// A process that was just killed may yet finish making a file there.
fn remove_folder(folder: &Path) {
    const ATTEMPTS: usize = 20;
    for _ in 0..ATTEMPTS {
        match std::fs::remove_dir_all(folder) {
            Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => {
                std::thread::sleep(Duration::from_millis(5));
            }
            _ => return,
        }
    }
}

/// A temporary folder.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut live = watched()?;
        let folder = tempfile::Builder::new().prefix("kaleidoc-").tempdir()?.keep();
        live.folders.push(folder.clone());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove_folder(&self.0);
        live().folders.retain(|folder| *folder != self.0);
    }
}

/// A child process. Dropping it kills it and all that it started.
pub struct Child(std::process::Child);

impl Child {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut live = watched()?;
        let child = command.process_group(0).spawn()?;
        live.processes.push(Pid::from_child(&child));
        Ok(Self(child))
    }

    /// Waits for the process to end, and kills it if it has not after `limit`.
    pub fn finish(mut self, limit: Duration) -> io::Result<Option<ExitStatus>> {
        if self.ends_within(limit)? { self.kill().map(Some) } else { Ok(None) }
    }

    /// How many bytes the process and the children that it waited for have written, to any file.
    pub fn bytes_written(&self) -> Option<u64> {
        let counts = std::fs::read_to_string(format!("/proc/{}/io", self.0.id())).ok()?;
        counts.lines().find_map(|line| line.strip_prefix("wchar: "))?.parse().ok()
    }

    pub fn ends_within(&self, limit: Duration) -> io::Result<bool> {
        let started = Instant::now();
        // Not reaping it keeps its id from being reused before its group has been killed.
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        while rustix::process::waitid(WaitId::Pid(Pid::from_child(&self.0)), peek)?.is_none() {
            if started.elapsed() > limit {
                return Ok(false);
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(true)
    }

    fn kill(&mut self) -> io::Result<ExitStatus> {
        let pid = Pid::from_child(&self.0);
        let mut live = live();
        if let Some(index) = live.processes.iter().position(|&process| process == pid) {
            kill_tree(live.processes.swap_remove(index));
        }
        drop(live);
        self.0.wait()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.kill();
    }
}

/// Kills `root`, its descendants, and the process groups that they lead. One group is not enough:
/// debuggers put the program, and lldb its server, in groups of their own.
fn kill_tree(root: Pid) {
    let mut tree = vec![root];
    let mut visited = 0;
    while let Some(&process) = tree.get(visited) {
        // A stopped process cannot start another behind our back.
        let _ = kill_process(process, Signal::STOP);
        tree.extend(children_of(process));
        visited += 1;
    }
    for &process in tree.iter().rev() {
        let _ = kill_process_group(process, Signal::KILL);
        let _ = kill_process(process, Signal::KILL);
    }
}

fn children_of(parent: Pid) -> Vec<Pid> {
    let threads = std::fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero()));
    let lists = threads.into_iter().flatten().flatten().map(|task| task.path().join("children"));
    let children = lists.flat_map(std::fs::read_to_string).collect::<Vec<_>>().join(" ");
    children.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}
