//! The names that the linker sees. A debugger always sees the name in the source.

use super::{externs, library};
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

/// The same for a global, which would also stand in for a function that LLVM calls on its own.
pub fn is_reserved_for_data(name: &str) -> bool {
    is_reserved(name)
        || externs::is_variable(name)
        || library::arity(name).is_some()
        || ["ldexp", "fwrite", "fputs", "fputc", "puts"].contains(&name)
}

/// A symbol for a global that no function can have.
pub fn private_global(name: &str) -> String {
    private(&format!("var.{name}"))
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
