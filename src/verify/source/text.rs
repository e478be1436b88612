//! A source file as the rules see it: its code, with comments and literals blanked out.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::source::SourceFile;
use crate::verify::dwarf::Language;

/// Stands in the code for any character outside ASCII.
const WIDE: u8 = 0x80;
/// Stands in the code for each character after a literal's opening quote.
pub const QUOTED: u8 = 0x01;
/// Searching a longer line once for each name on it would take quadratic time.
pub const LONG_LINE: usize = 2000;

pub struct Text {
    pub file: SourceFile,
    /// One byte for each character, so that a column is an index.
    pub code: Vec<u8>,
    line_starts: Vec<u32>,
    pub line_count: u32,
    /// The line breaks within comments, which do not end a directive.
    comment_breaks: Vec<usize>,
    /// Some compilers count the bytes of a byte order mark as columns.
    mark_size: usize,
    long_line_words: OnceLock<FxHashSet<(u32, Box<[u8]>)>>,
    /// Each pair of braces, in the order in which they open.
    braces: OnceLock<Vec<Range<usize>>>,
    pub(super) directives: OnceLock<super::macros::Directives>,
}

impl Text {
    pub fn new(path: &std::path::Path, bytes: Vec<u8>, language: Language) -> Self {
        let mark_size = encoding_rs::Encoding::for_bom(&bytes).map_or(0, |(_, size)| size);
        let file = SourceFile::new(path.to_owned(), bytes);
        let mut code = narrow(file.text());
        let line_count = file.line_count();
        let mut line_starts = vec![0];
        let breaks = memchr::memchr2_iter(b'\n', b'\r', &code);
        line_starts
            .extend(breaks.filter(|&at| !code[at..].starts_with(b"\r\n")).map(|at| at as u32 + 1));
        let comment_breaks = blank(&mut code, language);
        let (long_line_words, braces, directives) = Default::default();
        Self {
            file,
            code,
            line_starts,
            line_count,
            comment_breaks,
            mark_size,
            long_line_words,
            braces,
            directives,
        }
    }

    pub fn md5(&self) -> [u8; 16] {
        self.file.md5()
    }

    /// GNU as 2.40 writes a checksum with its bytes reversed.
    pub fn has_md5(&self, recorded: [u8; 16]) -> bool {
        recorded == self.md5() || recorded.into_iter().rev().eq(self.md5())
    }

    /// Where `line` starts in the code, or the end of the code if there is no such line.
    pub fn start_of(&self, line: u32) -> usize {
        let start = self.line_starts.get(line.wrapping_sub(1) as usize);
        start.map_or(self.code.len(), |&start| start as usize)
    }

    pub fn line_at(&self, index: usize) -> u32 {
        self.line_starts.partition_point(|&start| start as usize <= index) as u32
    }

    /// The code of `line`, without its line break.
    pub fn line(&self, line: u32) -> &[u8] {
        let start = self.start_of(line);
        let code = &self.code[start..self.start_of(line.saturating_add(1)).max(start)];
        let code = code.strip_suffix(b"\n").unwrap_or(code);
        code.strip_suffix(b"\r").unwrap_or(code)
    }

    /// The code from `start` to the end of the directive that it is in.
    pub fn rest_of_directive(&self, start: usize) -> &[u8] {
        let mut end = start + line_length(&self.code[start..], true);
        while self.comment_breaks.binary_search(&end).is_ok() {
            end += 1 + line_length(&self.code[end + 1..], true);
        }
        &self.code[start..end]
    }

    /// Whether a backslash or a comment joins code on `line` to the next.
    pub fn is_continued(&self, line: u32) -> bool {
        let code = self.line(line);
        let end = self.start_of(line) + self.line(line).len();
        code.ends_with(b"\\")
            || !code.trim_ascii().is_empty() && self.comment_breaks.binary_search(&end).is_ok()
    }

    /// Whether `line` is part of a `#pragma`, whose words a compiler may point at as it likes.
    pub fn is_pragma(&self, line: u32) -> bool {
        let first = (1..line).rev().take_while(|&earlier| self.is_continued(earlier)).last();
        let directive = self.line(first.unwrap_or(line)).trim_ascii_start().strip_prefix(b"#");
        directive.is_some_and(|rest| rest.trim_ascii_start().starts_with(b"pragma"))
            || self.mentions(line, b"_Pragma")
    }

    /// The most bytes that `line` can have on disk.
    pub fn byte_length(&self, line: u32) -> usize {
        let mark = if line == 1 { self.mark_size } else { 0 };
        self.file.line_text(line).len() + mark
    }

    /// Whether `word`, which is [`narrow`], is a whole word of `line`.
    pub fn mentions(&self, line: u32, word: &[u8]) -> bool {
        if self.line(line).len() <= LONG_LINE {
            return find_word(self.line(line), word).is_some();
        }
        let index = self.long_line_words.get_or_init(|| {
            let long = (1..=self.line_count).filter(|&line| self.line(line).len() > LONG_LINE);
            long.flat_map(|line| words(self.line(line)).map(move |(_, word)| (line, word.into())))
                .collect()
        });
        index.contains(&(line, word.into()))
    }

    /// The first block that opens at or after `index`, from one brace to the other.
    pub fn block_after(&self, index: usize) -> Option<Range<usize>> {
        let braces = self.braces.get_or_init(|| {
            let mut pairs = Vec::<Range<usize>>::new();
            let mut open = Vec::new();
            for at in memchr::memchr2_iter(b'{', b'}', &self.code) {
                if self.code[at] == b'{' {
                    open.push(pairs.len());
                    pairs.push(at..at);
                } else if let Some(pair) = open.pop() {
                    pairs[pair].end = at;
                }
            }
            pairs
        });
        braces
            .get(braces.partition_point(|pair| pair.start < index))
            .filter(|pair| !pair.is_empty())
            .cloned()
    }
}

/// `text` with one byte for each character.
pub fn narrow(text: &str) -> Vec<u8> {
    if text.is_ascii() {
        return text.into();
    }
    text.chars()
        .map(|character| if character.is_ascii() { character as u8 } else { WIDE })
        .collect()
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | WIDE)
}

/// The identifiers and keywords of `code`, each with its index.
pub fn words(code: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut next = 0;
    let runs = code.chunk_by(|&left, &right| is_word_byte(left) == is_word_byte(right));
    runs.map(move |run| {
        next += run.len();
        (next - run.len(), run)
    })
    .filter(|(_, run)| is_word_byte(run[0]) && !run[0].is_ascii_digit())
}

/// Where `word` stands in `code` with no letter or digit joined to it.
pub fn find_word(code: &[u8], word: &[u8]) -> Option<usize> {
    // A wide character beside it may as well be a space as a letter.
    let is_joined =
        |at: usize| code.get(at).is_some_and(|&byte| byte != WIDE && is_word_byte(byte));
    memchr::memchr_iter(*word.first()?, code).find(|&at| {
        code[at..].starts_with(word)
            && !is_joined(at.wrapping_sub(1))
            && !is_joined(at + word.len())
    })
}

/// The index after the parenthesis that closes the first one in `code`.
pub fn after_parentheses(code: &[u8]) -> Option<usize> {
    let mut depth = 0_isize;
    let closes = |&at: &usize| {
        depth += if code[at] == b'(' { 1 } else { -1 };
        depth <= 0
    };
    memchr::memchr2_iter(b'(', b')', code).find(closes).map(|at| at + 1)
}

/// Turns comments into spaces, and the insides of literals into [`QUOTED`]. Says where the line
/// breaks within comments are.
fn blank(code: &mut [u8], language: Language) -> Vec<usize> {
    let openers = match language {
        Language::Kaleidoscope => *b"###",
        Language::C | Language::Cpp | Language::Rust => *b"/\"'",
        Language::Fortran | Language::CaseBlind | Language::Assembly | Language::Other => {
            return Vec::new();
        }
    };
    let mut comment_breaks = Vec::new();
    let mut at = 0;
    while let Some(skipped) = memchr::memchr3(openers[0], openers[1], openers[2], &code[at..]) {
        at += skipped;
        let rest = &code[at..];
        let is_c_family = matches!(language, Language::C | Language::Cpp);
        let (kept, length, filler) = match rest {
            [b'#', ..] | [b'/', b'/', ..] => (0, line_length(rest, is_c_family), b' '),
            [b'/', b'*', inside @ ..] => {
                (0, memchr::memmem::find(inside, b"*/").map_or(rest.len(), |end| end + 4), b' ')
            }
            // Any other apostrophe is a lifetime, a digit separator or prose in `#if 0`.
            [b'"', ..] | [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => {
                (1, literal_length(rest, is_c_family), QUOTED)
            }
            [b'\'', inside @ ..]
                if language == Language::C
                    && inside.iter().take(5).any(|&byte| byte == b'\'')
                    && !at
                        .checked_sub(1)
                        .is_some_and(|before| code[before].is_ascii_hexdigit()) =>
            {
                (1, literal_length(rest, true), QUOTED)
            }
            _ => (1, 1, QUOTED),
        };
        let content = code[at + kept..at + length].iter_mut();
        content.filter(|byte| !matches!(byte, b'\n' | b'\r')).for_each(|byte| *byte = filler);
        if filler == b' ' {
            let breaks = memchr::memchr2_iter(b'\n', b'\r', &code[at..at + length]);
            comment_breaks.extend(breaks.map(|offset| at + offset));
        }
        at += length;
    }
    comment_breaks
}

/// How far the line goes, with any lines that backslashes join to it if `splices`.
fn line_length(code: &[u8], splices: bool) -> usize {
    let is_spliced = |at: usize| {
        code[..at].ends_with(b"\\") || code[at] == b'\n' && code[..at].ends_with(b"\\\r")
    };
    let mut breaks = memchr::memchr2_iter(b'\n', b'\r', code);
    breaks.find(|&at| !splices || !is_spliced(at)).unwrap_or(code.len())
}

fn literal_length(code: &[u8], ends_with_line: bool) -> usize {
    let mut at = 1;
    while let Some(&byte) = code.get(at) {
        match byte {
            b'\\' if code[at + 1..].starts_with(b"\r\n") => at += 3,
            b'\\' => at += 2,
            b'\n' | b'\r' if ends_with_line => return at,
            _ if byte == code[0] => return at + 1,
            _ => at += 1,
        }
    }
    code.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(source: &str, language: Language) -> String {
        let text = Text::new("test".as_ref(), source.into(), language);
        text.code
            .iter()
            .map(|&byte| if matches!(byte, QUOTED | WIDE) { '~' } else { byte.into() })
            .collect()
    }

    #[test]
    fn comments_and_literals_keep_their_width() {
        assert_eq!(
            code("a /* é\n*/ b // c \\\r\nd\ne", Language::C),
            "a     \n   b       \r\n \ne"
        );
        assert_eq!(code(r#"f("/*\"", '"', 'a"') / é"#, Language::C), r#"f("~~~~~, '~~, '~~~) / ~"#);
        assert_eq!(code("fn f<'a>(x: &'a u8) {'{'}", Language::Rust), "fn f<'a>(x: &'a u8) {'~~}");
        assert_eq!(code("a / b # c \\\nd", Language::Kaleidoscope), "a / b      \nd");
    }
}
