//! A command on a pseudo-terminal of its own, where Ctrl-C is a real signal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, ExitStatus};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};

use crate::support::Sandbox;

const TIME_LIMIT: Duration = Duration::from_secs(120);

pub struct Terminal {
    child: Child,
    keyboard: File,
    screen: Receiver<Vec<u8>>,
    /// Output that no expectation has consumed.
    unread: String,
}

impl Terminal {
    /// History goes to `state/` in the sandbox.
    pub fn start(sandbox: &Sandbox, command_line: &[&str]) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let keyboard = File::from(pty::openpt(flags).unwrap());
        pty::unlockpt(&keyboard).unwrap();
        let path = pty::ptsname(&keyboard, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = || rustix::fs::open(&path, flags, Mode::empty()).unwrap();
        let mut command = sandbox.command("setsid");
        command.arg("--ctty").args(command_line).stdin(device()).stdout(device()).stderr(device());
        command.env("TERM", "xterm").env("NO_COLOR", "1").env("TMPDIR", sandbox.path(""));
        let child = command.env("XDG_STATE_HOME", sandbox.path("state")).spawn().unwrap();
        let (mut reader, (sender, screen)) = (keyboard.try_clone().unwrap(), sync_channel(1));
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        });
        Self { child, keyboard, screen, unread: String::new() }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Waits for `text`, and gives what came before it.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> String {
        let deadline = Instant::now() + TIME_LIMIT;
        loop {
            if let Some(before) = self.take(text) {
                return before;
            }
            match self.screen.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) if Instant::now() < deadline => {
                    self.unread += &String::from_utf8_lossy(&bytes)
                }
                _ => panic!("no {text:?} in:\n{}", self.unread),
            }
        }
    }

    fn take(&mut self, text: &str) -> Option<String> {
        let (before, after) = self.unread.split_once(text)?;
        let before = before.to_owned();
        self.unread = after.to_owned();
        Some(before)
    }

    /// Presses `keys` again and again until `text` appears.
    #[track_caller]
    pub fn insist(&mut self, keys: &str, text: &str) {
        let deadline = Instant::now() + TIME_LIMIT;
        while self.take(text).is_none() {
            assert!(Instant::now() < deadline, "no {text:?} in:\n{}", self.unread);
            match self.screen.recv_timeout(Duration::from_millis(500)) {
                Ok(bytes) => self.unread += &String::from_utf8_lossy(&bytes),
                Err(_) => _ = self.press(keys),
            }
        }
    }

    /// Waits for the REPL's prompt, and types a line.
    #[track_caller]
    pub fn enter(&mut self, line: &str) -> &mut Self {
        self.wait_for_prompt();
        self.press(line).press("\r")
    }

    /// The editor turns bracketed paste on when it starts to read, but not when it redraws.
    #[track_caller]
    pub fn wait_for_prompt(&mut self) -> &mut Self {
        self.expect("\x1b[?2004h");
        self.expect("ready> ");
        self
    }

    pub fn wait(&mut self) -> ExitStatus {
        while self.screen.recv_timeout(TIME_LIMIT).is_ok() {}
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
