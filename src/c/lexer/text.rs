//! A file after trigraphs are replaced and lines are joined (C17 5.1.1.2, phases 1 and 2).

use std::fmt::Write;
use std::ops::Range;

use crate::source::SourceFile;

const TRIGRAPHS: [(u8, char); 9] = [
    (b'=', '#'),
    (b'(', '['),
    (b'/', '\\'),
    (b')', ']'),
    (b'\'', '^'),
    (b'<', '{'),
    (b'!', '|'),
    (b'>', '}'),
    (b'-', '~'),
];

#[derive(Default)]
pub struct Text {
    pub joined: String,
    pub cuts: Vec<Cut>,
    undecoded: Vec<Undecoded>,
    /// Some token may need another spelling than its text: there is a `\u`, or an undecoded byte.
    pub is_unusual: bool,
}

/// Where bytes of the file were left out.
pub struct Cut {
    /// An offset in the joined text.
    pub at: usize,
    /// The bytes left out here and earlier.
    pub removed: usize,
}

/// Bytes that are not UTF-8, for which the file's text has one U+FFFD.
struct Undecoded {
    /// An offset in the file's text.
    at: usize,
    bytes: Box<[u8]>,
}

impl Text {
    pub fn of_line(joined: String) -> Self {
        Self { joined, ..Self::default() }
    }

    pub fn of_file(source: &SourceFile, has_trigraphs: bool) -> Self {
        let text = source.text();
        let undecoded = find_undecoded(source);
        let is_unusual = !undecoded.is_empty();
        let joined = String::with_capacity(text.len());
        let mut this = Self { joined, cuts: Vec::new(), undecoded, is_unusual };
        let mut copied = 0;
        let second = if has_trigraphs { b'?' } else { b'\\' };
        for at in memchr::memchr2_iter(b'\\', second, text.as_bytes()) {
            let (character, mut length) = match text.as_bytes()[at..] {
                [b'\\', ..] => ('\\', 1),
                [b'?', b'?', last, ..] => match TRIGRAPHS.iter().find(|it| it.0 == last) {
                    Some(&(_, character)) => (character, 3),
                    None => continue,
                },
                _ => continue,
            };
            let rest = &text[at + length..];
            this.is_unusual |= character == '\\' && rest.starts_with(['u', 'U']);
            let line_break = if character == '\\' { line_break_length(rest) } else { None };
            if line_break.is_none() && length == 1 {
                continue;
            }
            this.joined += &text[copied..at];
            match line_break {
                Some(line_break) => length += line_break,
                None => this.joined.push(character),
            }
            copied = at + length;
            this.cuts.push(Cut { at: this.joined.len(), removed: copied - this.joined.len() });
        }
        this.joined += &text[copied..];
        this
    }

    /// The literal that was written at `range` of the file, with an octal escape for each byte that
    /// is not UTF-8. That is how a Latin-1 string keeps its bytes.
    pub fn restore_bytes(&self, literal: &str, range: Range<usize>) -> String {
        let first = self.undecoded.partition_point(|it| it.at < range.start);
        let mut originals = self.undecoded[first..].iter();
        let mut restored = String::new();
        let mut is_escaped = false;
        for character in literal.chars() {
            let is_replaced = character == char::REPLACEMENT_CHARACTER;
            match is_replaced.then(|| originals.next()).flatten() {
                Some(original) => {
                    // An unknown escape stands for its second byte.
                    if is_escaped {
                        restored.pop();
                    }
                    for byte in &original.bytes {
                        let _ = write!(restored, "\\{byte:03o}");
                    }
                }
                None => restored.push(character),
            }
            is_escaped = character == '\\' && !is_escaped;
        }
        restored
    }
}

/// The length of the line break that `rest` starts with. Like gcc and clang, this overlooks blanks
/// before it, which nobody can see.
fn line_break_length(rest: &str) -> Option<usize> {
    let after_blanks = rest.trim_start_matches([' ', '\t']);
    let length = match after_blanks.as_bytes() {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => return None,
    };
    Some(rest.len() - after_blanks.len() + length)
}

/// One entry for each U+FFFD in the text of a file that is not valid UTF-8.
fn find_undecoded(source: &SourceFile) -> Vec<Undecoded> {
    const REPLACEMENT: &str = "\u{fffd}";
    let bytes = match encoding_rs::Encoding::for_bom(source.bytes()) {
        Some((encoding, _)) if encoding != encoding_rs::UTF_8 => return Vec::new(),
        Some((_, length)) => &source.bytes()[length..],
        None => source.bytes(),
    };
    if str::from_utf8(bytes).is_ok() {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut at = 0;
    for chunk in bytes.utf8_chunks() {
        for (offset, written) in chunk.valid().match_indices(REPLACEMENT) {
            found.push(Undecoded { at: at + offset, bytes: written.as_bytes().into() });
        }
        at += chunk.valid().len();
        found.push(Undecoded { at, bytes: chunk.invalid().into() });
        at += REPLACEMENT.len();
    }
    found
}
