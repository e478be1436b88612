//! One run of a debugger: starting it, the exchange of JSON lines, and its end.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::process::{Child, Scratch};
use super::terminal::Terminal;
use super::{Debugger, Error, Kind, Result};

const SCRIPTS: [(&str, &str); 6] = [
    ("driver", include_str!("python/driver.py")),
    ("server", include_str!("python/server.py")),
    ("gdb_driver", include_str!("python/gdb_driver.py")),
    ("gdb_values", include_str!("python/gdb_values.py")),
    ("lldb_driver", include_str!("python/lldb_driver.py")),
    ("lldb_values", include_str!("python/lldb_values.py")),
];

/// The scripts' folder is named in the environment, where a path needs no quoting.
const START_SERVER: &str = "import os, sys; sys.path.insert(0, os.environ['KALEIDOC_SCRIPTS']); \
                            import server; server.serve";

/// What gdb says when the kernel wants more of the processor's state than gdb knows of.
const REGISTERS_REFUSED: &str = "Couldn't write extended state status";

const TRANSCRIPT: &str = "transcript";
/// How often the program's terminal is emptied during the wait for a reply.
const DRAIN_INTERVAL: Duration = Duration::from_millis(10);

/// What to debug.
#[derive(Clone, Debug)]
pub struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    /// The program makes the code of interest while it runs.
    pub jit: bool,
    /// For the whole session.
    pub time_limit: Duration,
}

/// A debugger with a program loaded. Both work in an empty scratch folder, and dropping the
/// session ends both. It must end before the thread that started it does.
pub struct Session {
    kind: Kind,
    channel: BufReader<UnixStream>,
    transcript: File,
    terminal: Terminal,
    started: Instant,
    time_limit: Duration,
    /// No request is under way, so the debugger will notice a request to leave.
    idle: bool,
    child: Option<Child>,
    scratch: Scratch,
}

/// One line from `server.py`.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply<T> {
    /// One of the things that a generator yields.
    Item(T),
    /// A generator has ended.
    End,
    Result(T),
    Refused(String),
    Lost(String),
    Failed(String),
}

impl Session {
    /// Starts `debugger` and loads the program, without running it.
    pub fn start(debugger: &Debugger, launch: &Launch) -> Result<Self> {
        let scratch = Scratch::new()?;
        let folder = std::path::absolute(scratch.path())?;
        for (module, source) in SCRIPTS {
            std::fs::write(folder.join(module).with_extension("py"), source)?;
        }
        std::fs::create_dir(folder.join("work"))?;
        let transcript = File::options().create(true).append(true).open(folder.join(TRANSCRIPT))?;
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(DRAIN_INTERVAL))?;
        ours.set_write_timeout(Some(launch.time_limit))?;
        let child = Child::spawn(
            server_command(debugger, &folder)
                .stdin(OwnedFd::from(theirs))
                .stdout(transcript.try_clone()?)
                .stderr(transcript.try_clone()?),
        )
        .map_err(|cause| Error::CannotRun {
            program: debugger.program().display().to_string(),
            cause,
        })?;
        let mut session = Self {
            kind: debugger.kind,
            channel: BufReader::new(ours),
            transcript,
            terminal: Terminal::open()?,
            started: Instant::now(),
            time_limit: launch.time_limit,
            idle: false,
            child: Some(child),
            scratch,
        };
        let kind = session.kind;
        match session.receive::<String>() {
            Ok(Reply::Result(word)) if word == "ready" => {}
            Err(Error::TimedOut(limit)) => {
                return Err(Error::Slow { kind, limit, said: session.last_words() });
            }
            _ => return Err(Error::Mute { kind, said: session.last_words() }),
        }
        let arguments: Vec<_> =
            launch.arguments.iter().map(|word| word.to_string_lossy()).collect();
        let request = json!({
            "program": std::path::absolute(&launch.program)?.to_string_lossy(),
            "arguments": arguments,
            "terminal": session.terminal.path(),
            "jit": launch.jit,
        });
        session.call::<()>("load", request)?;
        Ok(session)
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// A folder that lasts as long as the session.
    pub(super) fn folder(&self) -> &Path {
        self.scratch.path()
    }

    /// Starts the time limit afresh.
    pub fn restart_clock(&mut self) {
        self.started = Instant::now();
    }

    /// Makes a Python module available, whose functions can then be called as `module.function`.
    /// They take the `Driver` as their first argument.
    pub fn add_module(&mut self, module: &str, source: &str) -> Result<()> {
        Ok(std::fs::write(self.scratch.path().join(module).with_extension("py"), source)?)
    }

    /// Calls a method of the `Driver`, or a function of an added module, with named arguments.
    pub fn call<T: DeserializeOwned>(
        &mut self,
        function: &str,
        arguments: serde_json::Value,
    ) -> Result<T> {
        self.send(function, arguments)?;
        match self.receive()? {
            Reply::Result(result) => Ok(result),
            other => Err(other.into_error()),
        }
    }

    /// Calls a generator, and hands over each item as it arrives. Items stay out of the transcript.
    pub fn stream<T: DeserializeOwned>(
        &mut self,
        function: &str,
        arguments: serde_json::Value,
        mut take: impl FnMut(T),
    ) -> Result<()> {
        self.send(function, arguments)?;
        loop {
            match self.receive()? {
                Reply::Item(item) => take(item),
                Reply::End => return Ok(()),
                other => return Err(other.into_error()),
            }
        }
    }

    /// What the program has written to standard output and standard error since the last call.
    pub fn take_output(&mut self) -> Vec<u8> {
        let output = self.terminal.take_output();
        if !output.is_empty() {
            let start = String::from_utf8_lossy(&output[..output.len().min(10_000)]);
            // The transcript is an aid; the output is the answer.
            let _ = self.note(&format!("the program wrote:\n{start}"));
        }
        output
    }

    /// The requests, the replies, and all that the debugger printed between them.
    pub fn transcript(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&std::fs::read(self.scratch.path().join(TRANSCRIPT))?)
            .into_owned())
    }

    /// Fails if a call from the prompt or from a condition has gone wrong through no fault of the
    /// program's. gdb only prints the failure of a condition, so the transcript has to tell.
    pub fn require_working_calls(&self) -> Result<()> {
        let has_failed = self.kind == Kind::Gdb && self.transcript()?.contains(REGISTERS_REFUSED);
        if has_failed { Err(Error::CannotCall) } else { Ok(()) }
    }

    /// Adds a remark to the transcript.
    pub fn note(&mut self, remark: &str) -> Result<()> {
        Ok(self.transcript.write_all(format!("\n## {remark}\n").as_bytes())?)
    }

    fn send(&mut self, function: &str, arguments: serde_json::Value) -> Result<()> {
        let line = format!("{}\n", json!([function, arguments]));
        self.transcript.write_all(format!("-> {line}").as_bytes())?;
        self.idle = false;
        self.channel.get_ref().write_all(line.as_bytes()).map_err(|_| self.died())
    }

    fn receive<T: DeserializeOwned>(&mut self) -> Result<Reply<T>> {
        let line = self.read_line()?;
        let reply = serde_json::from_str(&line);
        if !matches!(reply, Ok(Reply::Item(_))) {
            self.idle = true;
            self.transcript.write_all(format!("<- {line}").as_bytes())?;
        }
        reply.map_err(|error| Error::Script(error.to_string()))
    }

    fn read_line(&mut self) -> Result<String> {
        let mut line = Vec::new();
        while self.started.elapsed() < self.time_limit {
            self.terminal.drain();
            match self.channel.read_until(b'\n', &mut line) {
                Ok(_) if line.ends_with(b"\n") => return Ok(String::from_utf8_lossy(&line).into()),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                _ => return Err(self.died()),
            }
        }
        Err(Error::TimedOut(self.time_limit))
    }

    fn died(&self) -> Error {
        Error::Died { kind: self.kind, said: self.last_words() }
    }

    /// The end of the transcript, ready to follow a message.
    fn last_words(&self) -> String {
        let transcript = self.transcript().unwrap_or_default();
        let lines: Vec<_> = transcript.lines().filter(|line| !line.trim().is_empty()).collect();
        lines[lines.len().saturating_sub(6)..].iter().flat_map(|line| ["\n  ", line]).collect()
    }
}

impl Drop for Session {
    /// A debugger that leaves by itself reaps its children; a killed one leaves that to `init`,
    /// which a container may not have.
    fn drop(&mut self) {
        const GRACE: Duration = Duration::from_secs(10);
        let _ = self.channel.get_ref().shutdown(std::net::Shutdown::Both);
        if let Some(child) = self.child.take().filter(|_| self.idle) {
            let _ = child.finish(GRACE);
        }
    }
}

impl<T> Reply<T> {
    fn into_error(self) -> Error {
        match self {
            Self::Refused(reason) => Error::Refused(reason),
            Self::Lost(reason) => Error::Lost(reason),
            Self::Failed(traceback) => Error::Script(traceback),
            Self::Item(_) | Self::End | Self::Result(_) => Error::Script("unexpected reply".into()),
        }
    }
}

/// The variables that `server_command` sets for the debugger's sake, and a program might heed.
pub(super) const VARIABLES_CHANGED: [&str; 4] =
    ["KALEIDOC_SCRIPTS", "PYTHONNOUSERSITE", "SHELL", "LC_ALL"];

/// Runs the debugger on `server.py`, with no start-up file and no symbol server.
fn server_command(debugger: &Debugger, folder: &Path) -> Command {
    let mut command = debugger.command();
    match debugger.kind {
        Kind::Gdb => {
            command.args(["-nx", "-batch", "-ex", &format!("python {START_SERVER}('gdb')")])
        }
        Kind::Lldb => command
            .args(["--no-lldbinit", "--no-use-colors", "--batch", "--source-quietly", "-o"])
            .arg(format!("script --language python -- {START_SERVER}('lldb')")),
    };
    command
        .current_dir(folder.join("work"))
        .env("KALEIDOC_SCRIPTS", folder)
        .env("PYTHONNOUSERSITE", "1")
        .env_remove("DEBUGINFOD_URLS")
        // gdb starts the program through this shell, and others would read start-up files.
        .env("SHELL", "/bin/sh")
        // gdb reads file names and expressions in the locale's encoding.
        .env("LC_ALL", "C.UTF-8");
    command
}
