//! Hands the user's terminal to a debugger.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, ExitStatus};

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::{Debugger, Error, Kind, Result};

impl Debugger {
    /// Opens the debugger on `program`, stopped at the start of the function `entry`, and waits
    /// for the user to leave it.
    pub fn open(&self, program: &Path, arguments: &[OsString], entry: &str) -> Result<ExitStatus> {
        let mut signals =
            signal_hook::iterator::Signals::new([SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        let mut child =
            self.stopping_at(entry)?.arg(program).args(arguments).spawn().map_err(|cause| {
                Error::CannotRun { program: self.program().display().to_string(), cause }
            })?;
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            // The terminal sends Ctrl-C to the debugger too, which pauses the program with it.
            if signals.wait().any(|signal| matches!(signal, SIGHUP | SIGTERM)) {
                let _ = kill_process(Pid::from_child(&child), Signal::TERM);
            }
        }
    }

    /// The command line as far as the program.
    fn stopping_at(&self, entry: &str) -> Result<Command> {
        let mut command = self.command();
        match self.kind {
            // gdb steps into any function that it has lines for. `skip` would need a list of the
            // C library's files, so gdb is kept from finding its debug symbols at all.
            Kind::Gdb => command
                .args(["-quiet", "-iex", "set debug-file-directory"])
                .args(["-iex", "set debuginfod enabled off"])
                .args(["-ex", &format!("tbreak -qualified {entry}"), "-ex", "run", "--args"]),
            Kind::Lldb => command
                .args(["--source-quietly", "-O", LLDB_AVOIDS_LIBC])
                // Containers often forbid it, and lldb then refuses to launch.
                .args(["-O", "settings set target.disable-aslr false"])
                .args(["-o", &format!("breakpoint set --one-shot true --name {entry}")])
                .args(lldb_launch()?)
                .arg("--"),
        };
        Ok(command)
    }
}

/// The arguments that start the program in lldb.
fn lldb_launch() -> Result<Vec<String>> {
    if !std::io::stdin().is_terminal() {
        // At its prompt, lldb would not wait for one piped command to finish before the next.
        let piped = std::io::read_to_string(std::io::stdin())?;
        let commands = ["process launch"].into_iter().chain(piped.lines());
        let arguments = ["--batch"].into_iter().chain(commands.flat_map(|line| ["-o", line]));
        return Ok(arguments.map(String::from).collect());
    }
    // A JSON string is a Python string too. lldb would evaluate what stands between backticks.
    let script = serde_json::Value::from(include_str!("python/lldb_launch.py")).to_string();
    let script = script.replace('`', "\\x60");
    Ok(vec!["-o".into(), format!("script --language python -- exec({script}, {{}})")])
}

const LLDB_AVOIDS_LIBC: &str =
    "settings append target.process.thread.step-avoid-libraries libc.so.6 libm.so.6";
