//! Line editing, completion and history.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, CompletionType, Config, Context, Helper};

use super::commands::{self, COMMANDS, Command, Piece};
use crate::cli::terminal;
use crate::driver::jit::repl::Repl;

const PROMPT: &str = "ready> ";
const CONTINUATION_PROMPT: &str = "  ...> ";
const HISTORY_LENGTH: usize = 1000;

pub struct Editor {
    editor: rustyline::Editor<Names, FileHistory>,
    /// `None` if there is nowhere to keep it.
    history: Option<PathBuf>,
}

impl Editor {
    /// With `is_debugged`, Ctrl-C at the prompt is a signal too, which is how a debugger gets a word in.
    pub fn new(is_debugged: bool) -> rustyline::Result<Self> {
        let config = Config::builder()
            .max_history_size(HISTORY_LENGTH)?
            .completion_type(CompletionType::List)
            .behavior(Behavior::PreferTerm)
            .enable_signals(is_debugged);
        let mut editor = Self {
            editor: rustyline::Editor::with_config(config.build())?,
            history: history_path(),
        };
        editor.with_history(|editor, path| match path.parent() {
            Some(folder) if !path.exists() => Ok(std::fs::create_dir_all(folder)?),
            _ => editor.load_history(path),
        });
        Ok(editor)
    }

    /// Reads lines until they leave nothing unfinished. `None` at the end of the input.
    pub fn read(&mut self, repl: &mut Repl) -> rustyline::Result<Option<String>> {
        self.editor.set_helper(Some(Names::of(repl)));
        let mut text = String::new();
        loop {
            match self.editor.readline(if text.is_empty() { PROMPT } else { CONTINUATION_PROMPT }) {
                Ok(line) if text.is_empty() && line.trim().is_empty() => {}
                Ok(line) => {
                    text.extend([line.as_str(), "\n"]);
                    let Some(Piece::Code(last)) = commands::split(&text).pop() else { break };
                    if !repl.is_incomplete(&text[last]) {
                        break;
                    }
                }
                Err(ReadlineError::Interrupted) => self.remember(&std::mem::take(&mut text)),
                Err(ReadlineError::Eof) if text.is_empty() => return Ok(None),
                Err(ReadlineError::Eof) => break,
                Err(ReadlineError::Io(error))
                    if error.kind() == std::io::ErrorKind::InvalidData =>
                {
                    terminal::print_error(&"that line is not UTF-8 text");
                }
                Err(error) => return Err(error),
            }
        }
        self.remember(&text);
        Ok(Some(text))
    }

    /// Writes the entry out at once, since the program may call `exit`.
    fn remember(&mut self, entry: &str) {
        if self.editor.add_history_entry(entry.trim_end()).is_ok_and(|is_new| is_new) {
            self.with_history(|editor, path| editor.append_history(path));
        }
    }

    /// After one failure, which is reported, history lasts only for this session.
    fn with_history(
        &mut self,
        work: impl FnOnce(&mut rustyline::Editor<Names, FileHistory>, &PathBuf) -> rustyline::Result<()>,
    ) {
        let Some(path) = &self.history else { return };
        if let Err(error) = work(&mut self.editor, path) {
            let path = path.display();
            terminal::print_to_stderr(&format!(
                "warning: cannot keep history in {path}: {error}\n"
            ));
            self.history = None;
        }
    }
}

/// As the XDG Base Directory Specification has it, which says to ignore a relative path.
fn history_path() -> Option<PathBuf> {
    let state = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let state = state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?;
    Some(state.join("kaleidoc/history"))
}

/// What Tab can complete.
struct Names {
    words: BTreeSet<String>,
    definitions: BTreeSet<String>,
    files: FilenameCompleter,
}

impl Names {
    fn of(repl: &Repl) -> Self {
        Self {
            words: repl.session().words().map(str::to_owned).collect(),
            definitions: repl.session().defined_names().map(str::to_owned).collect(),
            files: FilenameCompleter::new(),
        }
    }
}

impl Completer for Names {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        end: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let is_in_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
        let before_word = line[..end].trim_end_matches(is_in_name);
        let first_word = line[..end].trim_start().split_once(' ').map(|(word, _)| word);
        let name = first_word.and_then(|word| word.strip_prefix(':')).filter(|it| !it.is_empty());
        let command = name.and_then(|name| COMMANDS.iter().find(|entry| entry.1.starts_with(name)));
        let (start, names): (_, BTreeSet<&str>) = match command.map(|entry| entry.0) {
            Some(Command::Load | Command::Save) => return self.files.complete_path(line, end),
            Some(Command::Ir) => {
                let start = line[..end].rfind(' ').map_or(0, |space| space + 1);
                (start, self.definitions.iter().map(String::as_str).collect())
            }
            _ if before_word.trim_start() == ":" => {
                (before_word.len(), COMMANDS.iter().map(|entry| entry.1).collect())
            }
            _ if line[..end].trim().is_empty() => {
                return Ok((end, vec![Pair { display: String::new(), replacement: "  ".into() }]));
            }
            _ => {
                // Parameters and variables are known only from the line itself.
                let in_line = before_word.split(|character| !is_in_name(character));
                let in_line = in_line.filter(|word| word.starts_with(|it: char| !it.is_numeric()));
                (before_word.len(), self.words.iter().map(String::as_str).chain(in_line).collect())
            }
        };
        let matches = names.into_iter().filter(|name| name.starts_with(&line[start..end]));
        Ok((start, matches.map(|it| Pair { display: it.into(), replacement: it.into() }).collect()))
    }
}

impl Helper for Names {}

impl rustyline::highlight::Highlighter for Names {}

impl rustyline::validate::Validator for Names {}

impl rustyline::hint::Hinter for Names {
    type Hint = String;
}
