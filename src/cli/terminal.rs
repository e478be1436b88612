//! The standard streams. Colour is stripped unless they are terminals and `NO_COLOR` is unset.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::OnceLock;

use anstream::{AutoStream, ColorChoice};

static MESSAGES_HAVE_COLOUR: OnceLock<bool> = OnceLock::new();

/// Settles whether standard error gets colour, whatever it is.
pub fn force_colour(has_colour: bool) {
    MESSAGES_HAVE_COLOUR.get_or_init(|| has_colour);
}

/// Writes text, which may hold ANSI colours, to standard output.
pub fn print(text: &str) -> std::io::Result<()> {
    write_to(anstream::stdout().lock(), text.as_bytes())
}

/// Writes bytes to standard output exactly as they are.
pub fn print_verbatim(bytes: &[u8]) -> std::io::Result<()> {
    write_to(std::io::stdout().lock(), bytes)
}

/// Writes text, which may hold ANSI colours, to standard error.
pub fn print_to_stderr(text: &str) {
    let choice = match MESSAGES_HAVE_COLOUR.get() {
        Some(true) => ColorChoice::Always,
        Some(false) => ColorChoice::Never,
        None => ColorChoice::Auto,
    };
    // There is nowhere left to report a failure.
    let _ = write_to(AutoStream::new(std::io::stderr().lock(), choice), text.as_bytes());
}

/// Says why a job could not be done.
pub fn print_error(trouble: &dyn Display) {
    let style = anstyle::AnsiColor::BrightRed.on_default().bold();
    print_to_stderr(&format!("{style}error{style:#}: {trouble}\n"));
}

/// Warns of something that has no place in a source.
pub fn print_warning(doubt: &dyn Display) {
    let style = anstyle::AnsiColor::Yellow.on_default().bold();
    print_to_stderr(&format!("{style}warning{style:#}: {doubt}\n"));
}

/// A reader that has seen enough and closed the pipe is no failure.
fn write_to(mut stream: impl Write, bytes: &[u8]) -> std::io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// A bar on standard error for `length` jobs. It is drawn only on a terminal.
pub fn progress_bar(length: usize) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}");
    indicatif::ProgressBar::new(length as u64).with_style(style.expect("the template is valid"))
}

/// A line on standard error that says what is under way. It is drawn only on a terminal.
pub fn spinner() -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{elapsed} {wide_msg}");
    indicatif::ProgressBar::no_length().with_style(style.expect("the template is valid"))
}
