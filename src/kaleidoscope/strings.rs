//! String literals: where one ends, and the text that it stands for.

use std::ops::Range;

const ESCAPES: [(char, char); 5] =
    [('n', '\n'), ('t', '\t'), ('r', '\r'), ('"', '"'), ('\\', '\\')];

pub struct Literal {
    /// In bytes, with its quotes. One that is not closed ends with its line.
    pub length: usize,
    pub value: String,
    /// The first mistake, and its bytes in the literal.
    pub mistake: Option<(Mistake, Range<usize>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    Unclosed,
    UnknownEscape,
    /// A zero byte, which would end the string for C, or bytes that are not UTF-8.
    NotText,
}

/// Reads the literal at the start of `text`, which starts with a quote.
pub fn scan(text: &str) -> Literal {
    let mut literal = Literal { length: text.len(), value: String::new(), mistake: None };
    let mut is_escaped = false;
    for (offset, character) in text.char_indices().skip(1) {
        let end = offset + character.len_utf8();
        match character {
            '\n' | '\r' => {
                literal.length = offset;
                break;
            }
            _ if std::mem::take(&mut is_escaped) => {
                match ESCAPES.into_iter().find(|&(letter, _)| letter == character) {
                    Some((_, meaning)) => literal.value.push(meaning),
                    None => {
                        _ = literal.mistake.get_or_insert((Mistake::UnknownEscape, offset - 1..end))
                    }
                }
            }
            '\\' => is_escaped = true,
            '"' => return Literal { length: end, ..literal },
            '\0' | char::REPLACEMENT_CHARACTER => {
                literal.mistake.get_or_insert((Mistake::NotText, offset..end));
            }
            _ => literal.value.push(character),
        }
    }
    Literal { mistake: Some((Mistake::Unclosed, 0..literal.length)), ..literal }
}
