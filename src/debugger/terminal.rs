//! The terminal that the debugged program writes to.
//!
//! A file would not do: the C library would hold output back until the program ends, and lldb
//! would have standard output and standard error overwrite each other.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions};

/// Output past this many bytes is dropped, so that a program may print for ever.
const MAX_OUTPUT: usize = 16 << 20;

pub struct Terminal {
    path: String,
    reader: File,
    /// Held open, so that the settings last from one run of the program to the next.
    _device: OwnedFd,
    output: Vec<u8>,
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        let reader = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
        pty::unlockpt(&reader)?;
        rustix::fs::fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        let path = pty::ptsname(&reader, Vec::new())?.to_string_lossy().into_owned();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = rustix::fs::open(&path, flags, Mode::empty())?;
        // Otherwise every line would end in CR LF.
        let mut settings = termios::tcgetattr(&device)?;
        settings.make_raw();
        termios::tcsetattr(&device, OptionalActions::Now, &settings)?;
        Ok(Self { path, reader: reader.into(), _device: device, output: Vec::new() })
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// Reads what is waiting. The program blocks unless this is called now and then.
    pub fn drain(&mut self) {
        const AT_A_TIME: u64 = 1 << 20;
        // It ends in `WouldBlock`, and keeps what it has read by then.
        let _ = (&self.reader).take(AT_A_TIME).read_to_end(&mut self.output);
        self.output.truncate(MAX_OUTPUT);
    }

    pub fn take_output(&mut self) -> Vec<u8> {
        self.drain();
        std::mem::take(&mut self.output)
    }
}
