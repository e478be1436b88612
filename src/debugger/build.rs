//! Builds the program to debug by running a command, such as the one given to `--cc`.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::process::Child;
use super::{Error, Result};

const SOURCE: &str = "{source}";
const OUTPUT: &str = "{output}";

/// A compiler's command line, split as a shell would split it but never given to one.
#[derive(Clone, Debug)]
pub struct Template {
    words: Vec<OsString>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadTemplate {
    #[error("the command has an unclosed quote")]
    UnclosedQuote,
    #[error("the command is empty")]
    Empty,
}

impl std::str::FromStr for Template {
    type Err = BadTemplate;

    fn from_str(command: &str) -> std::result::Result<Self, Self::Err> {
        let words = shlex::split(command).ok_or(BadTemplate::UnclosedQuote)?;
        if words.is_empty() { Err(BadTemplate::Empty) } else { Ok(Self::new(words)) }
    }
}

impl Template {
    /// `words` must start with a program.
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self { words: words.into_iter().map(Into::into).collect() }
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.to_string_lossy().contains(placeholder))
    }

    /// The template with `value` wherever `placeholder` stands.
    pub fn fill(&self, placeholder: &str, value: impl AsRef<OsStr>) -> Self {
        Self::new(self.words.iter().map(|word| fill_word(word, placeholder, value.as_ref())))
    }

    /// The command that builds `output`. `inputs` replace the word `{source}`, and `output`
    /// replaces `{output}`; without those, `INPUTS -o OUTPUT` is appended.
    pub fn command(&self, inputs: &[impl AsRef<OsStr>], output: &Path) -> Command {
        let filled = self.fill(OUTPUT, output);
        let mut command = Command::new(&filled.words[0]);
        for word in &filled.words[1..] {
            if word == SOURCE {
                command.args(inputs)
            } else {
                command.arg(word)
            };
        }
        if !self.words.iter().any(|word| word == SOURCE) {
            command.args(inputs);
        }
        if !self.mentions(OUTPUT) {
            command.arg("-o").arg(output);
        }
        command
    }

    /// Builds `output`. The compiler's failure is [`Error::Refused`], with all that it printed.
    pub fn run(&self, inputs: &[impl AsRef<OsStr>], output: &Path, limit: Duration) -> Result<()> {
        let mut command = self.command(inputs, output);
        let log_path = output.with_added_extension("log");
        let log = std::fs::File::create(&log_path)?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        // A compiler that is killed cannot remove its temporary files, so they go where ours do.
        command.env("TMPDIR", std::path::absolute(output)?.with_file_name(""));
        let program = command.get_program().display().to_string();
        let child = Child::spawn(&mut command)
            .map_err(|cause| Error::CannotRun { program: program.clone(), cause })?;
        let status = child.finish(limit)?.ok_or(Error::TimedOut(limit))?;
        if status.success() && output.exists() {
            return Ok(());
        }
        let what = if status.success() { "wrote no output" } else { "failed" };
        let said = String::from_utf8_lossy(&std::fs::read(log_path)?).into_owned();
        Err(Error::Refused(format!("`{program}` {what} ({status})\n{said}")))
    }
}

/// `word` with `value` wherever `placeholder` stands. `value` need not be Unicode.
pub fn fill_word(word: &OsStr, placeholder: &str, value: &OsStr) -> OsString {
    let Some(text) = word.to_str() else { return word.to_owned() };
    text.split(placeholder).map(OsStr::new).collect::<Vec<_>>().join(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(template: &str) -> Vec<String> {
        let command = template.parse::<Template>().unwrap().command(&["a b.c"], "out".as_ref());
        command.get_args().map(|word| word.display().to_string()).collect()
    }

    #[test]
    fn what_has_no_placeholder_is_appended() {
        assert_eq!(arguments("cc '-DX=1 2'"), ["-DX=1 2", "a b.c", "-o", "out"]);
        assert_eq!(arguments("cc {source} -lm"), ["a b.c", "-lm", "-o", "out"]);
        assert_eq!(arguments("zig -femit-bin={output}"), ["-femit-bin=out", "a b.c"]);
    }
}
