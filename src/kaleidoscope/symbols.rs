//! The names that the linker sees. A debugger always sees the name in the source.

use crate::ir::runtime::LIBC_SYMBOLS;

/// What start-up code and the C library's own workings look up by name. A function exported under
/// one of these would be used in its place.
const STARTUP_SYMBOLS: [&str; 18] = [
    "main",
    "_start",
    "_init",
    "_fini",
    "_end",
    "_edata",
    "data_start",
    "_DYNAMIC",
    "_GLOBAL_OFFSET_TABLE_",
    "_IO_stdin_used",
    "malloc",
    "calloc",
    "realloc",
    "free",
    "environ",
    "_environ",
    "stdin",
    "sincos",
];

/// Whether a definition named `name` must go by another symbol.
pub fn is_reserved(name: &str) -> bool {
    name.starts_with("__") || LIBC_SYMBOLS.contains(&name) || STARTUP_SYMBOLS.contains(&name)
}

/// A symbol that no name in the source can equal.
pub fn private(name: &str) -> String {
    format!("ks.{name}")
}

/// Spells out an operator, as `binary_pipe` for `binary|`: C can then call it, and linkers give
/// some punctuation a meaning of their own.
pub fn spell_out(name: &str) -> String {
    let mut symbol = String::new();
    for character in name.chars() {
        match punctuation_name(character) {
            Some(word) => symbol.extend(["_", word]),
            None => symbol.push(character),
        }
    }
    symbol
}

fn punctuation_name(character: char) -> Option<&'static str> {
    Some(match character {
        '!' => "bang",
        '"' => "quote",
        '$' => "dollar",
        '%' => "percent",
        '&' => "ampersand",
        '\'' => "apostrophe",
        '*' => "star",
        '+' => "plus",
        ',' => "comma",
        '-' => "minus",
        '/' => "slash",
        ':' => "colon",
        ';' => "semicolon",
        '<' => "less",
        '=' => "equal",
        '>' => "greater",
        '?' => "question",
        '@' => "at",
        '[' => "lbracket",
        '\\' => "backslash",
        ']' => "rbracket",
        '^' => "caret",
        '`' => "backtick",
        '{' => "lbrace",
        '|' => "pipe",
        '}' => "rbrace",
        '~' => "tilde",
        _ => return None,
    })
}
