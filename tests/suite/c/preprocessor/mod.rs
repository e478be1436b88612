//! The preprocessor, held against `gcc -E`, and the options that decide about warnings.

mod includes;
mod macros;
mod pragmas;
mod random;
mod text;
mod warnings;

use crate::support::Sandbox;

const LONG_PUNCTUATORS: [&str; 29] = [
    "%:%:", "...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
    "*=", "/=", "%=", "+=", "-=", "&=", "^=", "|=", "##", "<:", ":>", "<%", "%>", "%:",
];

/// The tokens of preprocessed text with a space between each two, so that layout does not count.
fn tokens(text: &str) -> String {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let is_word = |it: char| it.is_alphanumeric() || it == '_' || it == '$';
        let length = if first == '"' {
            let mut is_escaped = true;
            let closes = |it| {
                let closes = it == '"' && !is_escaped;
                is_escaped = it == '\\' && !is_escaped;
                closes
            };
            rest.find(closes).map_or(rest.len(), |quote| quote + 1)
        } else if is_word(first) {
            rest.find(|it| !is_word(it)).unwrap_or(rest.len())
        } else {
            let long = LONG_PUNCTUATORS.iter().find(|&it| rest.starts_with(it));
            long.map_or(first.len_utf8(), |it| it.len())
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens.join(" ")
}

/// The tokens that `a.c` preprocesses to.
#[track_caller]
fn preprocess(sandbox: &Sandbox, flags: &[&str]) -> String {
    tokens(&sandbox.kaleidoc(&[&["-E", "-P", "a.c"], flags].concat()).success().stdout)
}

/// Both kaleidoc and gcc must turn `a.c` into `expected`.
#[track_caller]
fn assert_gives(sandbox: &Sandbox, flags: &[&str], expected: &str) {
    let source = String::from_utf8_lossy(&sandbox.read("a.c")).into_owned();
    let by_gcc = sandbox.run("gcc", &[&["-E", "-P", "a.c"], flags].concat()).success().stdout;
    assert_eq!(tokens(&by_gcc), tokens(expected), "gcc {flags:?}:\n{source}");
    assert_eq!(preprocess(sandbox, flags), tokens(expected), "{flags:?}:\n{source}");
}
