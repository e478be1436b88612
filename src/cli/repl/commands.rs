//! The REPL's commands, and finding them among Kaleidoscope, where `:` is also an operator.

use std::ops::Range;
use std::path::PathBuf;

use crate::diagnostic::{abbreviate, closest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Help,
    Load,
    Save,
    Ir,
    Ast,
    Quit,
}

/// Each with its name, its argument and what it does.
pub const COMMANDS: [(Command, &str, &str, &str); 6] = [
    (Command::Help, "help", "", "show this list"),
    (Command::Load, "load", "FILE", "read a file's definitions, and run its expressions"),
    (Command::Save, "save", "FILE", "write the session as a program"),
    (Command::Ir, "ir", "NAME", "show a function's LLVM IR beside its source"),
    (Command::Ast, "ast", "[NAME or CODE]", "show a syntax tree; by default the last item's"),
    (Command::Quit, "quit", "", "leave, as Ctrl-D does"),
];

pub fn help() -> String {
    let line = |&(_, name, argument, purpose): &(Command, &str, &str, &str)| {
        format!("  {:<21}{purpose}\n", format!(":{name} {argument}"))
    };
    let commands: String = COMMANDS.iter().map(line).collect();
    format!(
        "Enter a definition (def square(x) x * x) or an expression (square(3)), or a command:\n\
         {commands}\
         Tab completes a name. Ctrl-C stops a running expression, or drops what you are typing.\n\
         When you define a function again, its callers call the new one.\n"
    )
}

/// Part of an input. The ranges index its text.
#[derive(Debug, PartialEq, Eq)]
pub enum Piece {
    Code(Range<usize>),
    /// With its argument, which may be empty.
    Command(Command, Range<usize>),
    /// What is wrong with a command, and where it is.
    Mistake(String, Range<usize>),
}

/// Cuts `text` at each line that is a command.
pub fn split(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut code_start = 0;
    let mut line_start = 0;
    let mut is_between_items = true;
    for line in text.split_inclusive(['\n', '\r']) {
        let end = line_start + line.len();
        if let Some(command) = command(line, line_start, is_between_items) {
            pieces.extend([Piece::Code(code_start..line_start), command]);
            (code_start, is_between_items) = (end, true);
        } else if let Some(last) =
            line.split('#').next().and_then(|it| it.trim_end().chars().next_back())
        {
            is_between_items = last == ';';
        }
        line_start = end;
    }
    pieces.push(Piece::Code(code_start..text.len()));
    pieces.retain(
        |piece| !matches!(piece, Piece::Code(code) if text[code.clone()].trim().is_empty()),
    );
    pieces
}

/// Within an item, `:x` goes on with a sequence, so there only a command's whole name counts.
fn command(line: &str, offset: usize, is_between_items: bool) -> Option<Piece> {
    let rest = line.trim_start().strip_prefix(':')?;
    let word = &rest[..rest.bytes().take_while(u8::is_ascii_alphabetic).count()];
    let after = &rest[word.len()..];
    let argument = Some(after.trim()).filter(|&argument| argument != ";").unwrap_or_default();
    if word.is_empty() || !(argument.is_empty() || after.starts_with(char::is_whitespace)) {
        return None;
    }
    let name_end = offset + line.len() - after.len();
    let mistake = |message| Some(Piece::Mistake(message, name_end - word.len() - 1..name_end));
    let is_meant = |name: &str| name == word || is_between_items && name.starts_with(word);
    let Some(&(command, name, usage, _)) = COMMANDS.iter().find(|entry| is_meant(entry.1)) else {
        let meant = closest(word, COMMANDS.iter().map(|entry| entry.1));
        let hint = meant.map_or("`:help` lists them".into(), |it| format!("did you mean `:{it}`?"));
        let message = format!("there is no command `:{}`; {hint}", abbreviate(word));
        return mistake(message).filter(|_| is_between_items);
    };
    if argument.is_empty() && !usage.is_empty() && command != Command::Ast {
        return mistake(format!("write it as `:{name} {usage}`"));
    }
    let start = offset + line.len() - after.trim_start().len();
    Some(Piece::Command(command, start..start + argument.len()))
}

/// A file's name, which may be quoted as in a shell but need not be.
pub fn path(argument: &str) -> PathBuf {
    let words = shlex::split(argument).filter(|words| words.len() == 1);
    let name = words.as_ref().map_or(argument, |words| &words[0]);
    match name.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_that_goes_on_in_the_next_line_is_code() {
        let text = "def f(x h)\n  x\n  :h\n  :printd(x)\n  : quit\n  :loaded";
        assert_eq!(split(text), [Piece::Code(0..text.len())]);
    }

    #[test]
    fn commands_cut_the_code() {
        let ir = Piece::Command(Command::Ir, 8..9);
        let quit = Piece::Command(Command::Quit, 20..20);
        assert_eq!(
            split("1\r :ir  f \r\n2; #c\n:q"),
            [Piece::Code(0..2), ir, Piece::Code(11..18), quit]
        );
    }

    #[test]
    fn a_name_with_spaces_needs_no_quotes() {
        for argument in ["a b.ks", "'a b.ks'", "a\\ b.ks"] {
            assert_eq!(path(argument), PathBuf::from("a b.ks"));
        }
    }
}
