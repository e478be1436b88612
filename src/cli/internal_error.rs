//! Turns a panic, or a fatal error in LLVM, into one message that is worth reporting.
//!
//! No output can be left half-written, since each is put in its place in one step.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::fmt::Write;
use std::sync::Once;

use super::terminal;
use crate::support::{activity, printable};

/// That of any job which could not be done.
pub const EXIT_STATUS: u8 = 2;

pub fn install_handlers() {
    std::panic::set_hook(Box::new(|panic| {
        let cause = panic.payload_as_str().unwrap_or("a panic");
        report(&panic.location().map_or(cause.to_owned(), |place| format!("{cause} ({place})")));
    }));
    #[cfg(feature = "llvm")]
    crate::llvm::on_fatal_error(|cause| {
        report(&format!("LLVM gave up: {}", cause.trim_end()));
        // LLVM would abort, and its destructors must not run while other threads are still in it.
        signal_hook::low_level::exit(EXIT_STATUS.into())
    });
}

/// Only the first counts: one failure makes the threads that wait for it fail too.
fn report(cause: &str) {
    static REPORTED: Once = Once::new();
    REPORTED.call_once(|| {
        let words: Vec<_> =
            std::env::args_os().map(|it| it.to_string_lossy().into_owned()).collect();
        let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
        let mut message = format!("internal compiler error: {}\n", printable(cause));
        if let Some(activity) = activity::current() {
            let _ = writeln!(message, "  while:   {}", printable(&activity));
        }
        let _ = writeln!(message, "  version: kaleidoc {}", super::version());
        let _ = writeln!(message, "  command: {}", printable(&command));
        message += "This is a bug in kaleidoc. Please report it with these lines and the source.";
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            let _ = write!(message, "\n{backtrace}");
        }
        terminal::print_error(&message);
    });
}
