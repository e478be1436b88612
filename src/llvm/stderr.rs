//! Reads what LLVM writes to standard error and nowhere else.

use std::io::{Read, Seek};
use std::sync::{Mutex, PoisonError};

/// Runs `work` with the whole process's standard error going to a file.
pub fn capture<R>(work: impl FnOnce() -> R) -> std::io::Result<(R, Vec<u8>)> {
    static IN_USE: Mutex<()> = Mutex::new(());
    let _turn = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    let mut file = tempfile::tempfile()?;
    let original = rustix::io::dup(std::io::stderr())?;
    rustix::stdio::dup2_stderr(&file)?;
    let result = work();
    rustix::stdio::dup2_stderr(original)?;
    let mut captured = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut captured)?;
    Ok((result, captured))
}
