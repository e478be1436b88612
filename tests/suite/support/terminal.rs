//! A command on a pseudo-terminal of its own, where Ctrl-C is a real signal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};

use super::Sandbox;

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
        Self::start_with(sandbox, command_line, |_| {})
    }

    /// `adjust` has the last word on the command's environment.
    pub fn start_with(
        sandbox: &Sandbox,
        command_line: &[&str],
        adjust: impl FnOnce(&mut Command),
    ) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let keyboard = File::from(pty::openpt(flags).unwrap());
        pty::unlockpt(&keyboard).unwrap();
        let path = pty::ptsname(&keyboard, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = || rustix::fs::open(&path, flags, Mode::empty()).unwrap();
        let mut command = sandbox.command("setsid");
        command.arg("--ctty").args(command_line).stdin(device()).stdout(device()).stderr(device());
        command.env("TERM", "xterm").env("NO_COLOR", "1").env("TMPDIR", sandbox.path(""));
        adjust(command.env("XDG_STATE_HOME", sandbox.path("state")));
        let child = command.spawn().unwrap();
        let mut reader = keyboard.try_clone().unwrap();
        let (sender, screen) = sync_channel(1);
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
        self.read_until(text, Self::take)
    }

    /// Waits for `text`, whatever colours it comes in.
    #[track_caller]
    pub fn expect_plain(&mut self, text: &str) -> String {
        self.read_until(text, |terminal, text| {
            let plain = anstream::adapter::strip_str(&terminal.unread).to_string();
            let (before, after) = plain.split_once(text)?;
            terminal.unread = after.to_owned();
            Some(before.to_owned())
        })
    }

    #[track_caller]
    fn read_until(&mut self, text: &str, take: fn(&mut Self, &str) -> Option<String>) -> String {
        let deadline = Instant::now() + TIME_LIMIT;
        loop {
            if let Some(before) = take(self, text) {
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

    /// Waits until the command has let go of the terminal and ended.
    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        let deadline = Instant::now() + TIME_LIMIT;
        while self.screen.recv_timeout(TIME_LIMIT) != Err(RecvTimeoutError::Disconnected) {
            assert!(Instant::now() < deadline, "the command does not end");
        }
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
