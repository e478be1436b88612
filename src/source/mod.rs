//! Source files, byte spans, and their lines and columns.

mod bytes;
pub mod expansions;
pub mod lengths;
pub mod outline;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use md5::{Digest, Md5};

/// The largest source file, in bytes. Decoding can triple a text, and offsets are 32 bits wide.
pub const MAX_FILE_SIZE: u64 = 1 << 30;

/// Names one file of a [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
    /// Set if the bytes are the use of a macro, and this span stands for a token that came out of it.
    pub expansion: Option<ExpansionId>,
}

/// Names a record, kept by the preprocessor, of how a token came out of macros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExpansionId(pub std::num::NonZeroU32);

impl Span {
    pub fn new(file: FileId, start: u32, end: u32) -> Span {
        Span { file, start, end, expansion: None }
    }

    /// From the start of `self` to the end of `last`; just `self` if `last` lies elsewhere.
    pub fn to(self, last: Span) -> Span {
        if self.file != last.file || last.end <= self.end {
            return self;
        }
        // It now reaches past any macro that `self` came from.
        Span::new(self.file, self.start, last.end)
    }

    /// The span as a range that indexes the file's text.
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place as people count it: lines and characters, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// One file's name and text.
#[derive(Debug)]
pub struct SourceFile {
    path: PathBuf,
    text: String,
    /// The bytes on disk, kept only where decoding changed them: the checksum is theirs.
    undecoded: Option<Vec<u8>>,
    index: OnceLock<LineIndex>,
    replacements: OnceLock<Vec<bytes::Replacement>>,
    md5: OnceLock<[u8; 16]>,
}

impl SourceFile {
    /// Decodes `bytes` as UTF-8, or as a byte order mark says. Other bytes become U+FFFD.
    pub fn new(path: PathBuf, bytes: Vec<u8>) -> Self {
        let (text, undecoded) = match encoding_rs::UTF_8.decode(&bytes).0 {
            // Nothing has changed, so a large file need not be copied.
            Cow::Borrowed(text) if text.len() == bytes.len() => {
                (String::from_utf8(bytes).expect("it is its own text"), None)
            }
            text => (text.into_owned(), Some(bytes)),
        };
        Self {
            path,
            text,
            undecoded,
            index: OnceLock::new(),
            replacements: OnceLock::new(),
            md5: OnceLock::new(),
        }
    }

    /// The path as the user gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes on disk.
    pub fn bytes(&self) -> &[u8] {
        self.undecoded.as_deref().unwrap_or(self.text.as_bytes())
    }

    /// The MD5 digest of the bytes on disk, which is what DWARF 5 records.
    pub fn md5(&self) -> [u8; 16] {
        *self.md5.get_or_init(|| Md5::digest(self.bytes()).into())
    }

    /// Works out now what [`Self::md5`] and [`Self::position`] would on their first call.
    pub fn prepare_for_debug_info(&self) {
        self.index();
        self.md5();
    }

    /// The number of lines. A final line break does not start another.
    pub fn line_count(&self) -> u32 {
        let starts = &self.index().line_starts;
        starts.partition_point(|&start| (start as usize) < self.text.len()) as u32
    }

    /// The offset at which `line` starts, or the end of the text if there is no such line.
    pub fn line_start(&self, line: u32) -> u32 {
        let start = self.index().line_starts.get(line.wrapping_sub(1) as usize);
        start.copied().unwrap_or(self.text.len() as u32)
    }

    /// The text of `line` without its line break; empty if there is no such line.
    pub fn line_text(&self, line: u32) -> &str {
        let start = self.line_start(line);
        let end = self.line_start(line.saturating_add(1)).max(start);
        self.text[start as usize..end as usize].trim_end_matches(['\r', '\n'])
    }

    pub fn position(&self, offset: u32) -> Position {
        let index = self.index();
        let line = index.line_at(offset);
        let start = index.line_starts[line - 1];
        let continuations = index.continuations_before(offset) - index.continuations_before(start);
        Position { line: line as u32, column: offset - start - continuations + 1 }
    }

    fn index(&self) -> &LineIndex {
        self.index.get_or_init(|| LineIndex::new(&self.text))
    }
}

/// Bytes in each of the blocks by which [`LineIndex`] narrows its search.
const BLOCK_SIZE: usize = 128;

/// Finds a position quickly, however long its line or its file is.
#[derive(Debug)]
struct LineIndex {
    line_starts: Vec<u32>,
    /// For each block, and one more, the number of lines that start before it.
    lines_before: Vec<u32>,
    /// Offsets of the bytes that continue a character, and so take no column.
    continuations: Vec<u32>,
}

impl LineIndex {
    fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| !bytes[at..].starts_with(b"\r\n"))
            .map(|at| at as u32 + 1);
        let continuations = if text.is_ascii() {
            Vec::new()
        } else {
            (0..text.len() as u32).filter(|&at| !text.is_char_boundary(at as usize)).collect()
        };
        let line_starts: Vec<_> = std::iter::once(0).chain(breaks).collect();
        let mut lines_before = Vec::new();
        for (lines, &start) in (0..).zip(&line_starts) {
            lines_before.resize(start as usize / BLOCK_SIZE + 1, lines);
        }
        lines_before.resize(text.len() / BLOCK_SIZE + 2, line_starts.len() as u32);
        Self { line_starts, lines_before, continuations }
    }

    fn line_at(&self, offset: u32) -> usize {
        let block = offset as usize / BLOCK_SIZE;
        let [first, end] = [block, block + 1].map(|block| self.lines_before[block] as usize);
        first + self.line_starts[first..end].partition_point(|&start| start <= offset)
    }

    fn continuations_before(&self, offset: u32) -> u32 {
        self.continuations.partition_point(|&at| at < offset) as u32
    }
}

/// All the files of one compilation.
///
/// Each input has a shelf, for itself and the files that it includes. A [`FileId`] is a place on a
/// shelf, so inputs can be read side by side and still give every file the same number in each run.
#[derive(Debug, Default)]
pub struct Sources {
    // Shared, so that a lexer can hold a file's text while `#include` adds another.
    shelves: Vec<Vec<Arc<SourceFile>>>,
    /// The number of the first of `shelves`. It is 0 except in a part that [`Self::split`] made.
    first_shelf: u32,
    /// This many low bits of a [`FileId`] are its shelf, so inputs come before all other files.
    shelf_bits: u32,
}

impl Sources {
    pub fn of_inputs(inputs: Vec<SourceFile>) -> Self {
        let shelf_bits = inputs.len().next_power_of_two().trailing_zeros();
        let shelves = inputs.into_iter().map(|file| vec![file.into()]).collect();
        Self { shelves, first_shelf: 0, shelf_bits }
    }

    /// The first file of each shelf, in order.
    pub fn inputs(&self) -> impl Iterator<Item = FileId> + use<> {
        (self.first_shelf..).take(self.shelves.len()).map(FileId)
    }

    /// One part for each input, which knows only that input's files.
    pub fn split(self) -> Vec<Sources> {
        let shelf_bits = self.shelf_bits;
        let part = |(shelf, first_shelf)| Self { shelves: vec![shelf], first_shelf, shelf_bits };
        self.shelves.into_iter().zip(0..).map(part).collect()
    }

    /// Undoes [`Self::split`].
    pub fn join(parts: Vec<Sources>) -> Self {
        let shelf_bits = parts.first().map_or(0, |part| part.shelf_bits);
        let shelves = parts.into_iter().flat_map(|part| part.shelves).collect();
        Self { shelves, first_shelf: 0, shelf_bits }
    }

    /// Puts `file` on the first shelf.
    pub fn add(&mut self, file: SourceFile) -> FileId {
        if self.shelves.is_empty() {
            self.shelves.push(Vec::new());
        }
        let number = self.shelves[0].len() << self.shelf_bits | self.first_shelf as usize;
        self.shelves[0].push(file.into());
        FileId(number.try_into().expect("inputs times the files of one is below 2^31"))
    }

    pub fn file(&self, id: FileId) -> &Arc<SourceFile> {
        let shelf = (id.0 & ((1 << self.shelf_bits) - 1)) - self.first_shelf;
        &self.shelves[shelf as usize][(id.0 >> self.shelf_bits) as usize]
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.shelves.iter().flatten().map(|file| &**file)
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text()[span.range()]
    }

    /// Where `span` starts.
    pub fn position(&self, span: Span) -> Position {
        self.file(span.file).position(span.start)
    }
}

/// Reads a file, refusing one over [`MAX_FILE_SIZE`] without reading all of it.
pub fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    let expected = file.metadata()?.len();
    read_from(file, expected)
}

/// Reads a stream of about `expected` bytes, refusing more than [`MAX_FILE_SIZE`].
pub fn read_from(reader: impl std::io::Read, expected: u64) -> std::io::Result<Vec<u8>> {
    use std::io::Read;
    let too_large = || std::io::Error::other("it is larger than the limit of 1 GiB");
    if expected > MAX_FILE_SIZE {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected as usize);
    reader.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_SIZE { Err(too_large()) } else { Ok(bytes) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(bytes: &[u8]) -> SourceFile {
        SourceFile::new("test".into(), bytes.to_vec())
    }

    fn position_of_x(bytes: &[u8]) -> (u32, u32) {
        let file = file(bytes);
        let position = file.position(file.text().find('x').unwrap() as u32);
        (position.line, position.column)
    }

    #[test]
    fn every_kind_of_line_break_counts_once() {
        assert_eq!(position_of_x(b"a\nb\r\nc\r x"), (4, 2));
        assert_eq!(file(b"a\r\nb\r\n").line_count(), 2);
        assert_eq!(file(b"a\r\nb").line_text(1), "a");
        assert_eq!(file(b"a\r\nb").line_text(3), "");
    }

    #[test]
    fn lines_are_found_in_every_block() {
        let text: String = (0..300).map(|length| "x".repeat(length * 7 % 290) + "\n").collect();
        let file = file(text.as_bytes());
        let mut line = 1;
        for (offset, byte) in (0..).zip(text.bytes().chain([0])) {
            assert_eq!(file.position(offset).line, line, "at {offset}");
            line += u32::from(byte == b'\n');
        }
    }

    #[test]
    fn columns_count_characters() {
        assert_eq!(position_of_x("\u{feff}é\n日本\u{a0}x".as_bytes()), (2, 4));
        assert_eq!(position_of_x(b"\xe9 x"), (1, 3));
    }

    #[test]
    fn the_checksum_is_of_the_bytes_on_disk() {
        let bytes = b"\xef\xbb\xbfx \xe9";
        assert_eq!(file(bytes).md5(), <[u8; 16]>::from(Md5::digest(bytes)));
    }
}
