//! Columns that count bytes, which is how debuggers read those in DWARF.
//!
//! The bytes are those on disk, so a Latin-1 `é` is one and a UTF-8 `é` two. A byte order mark is
//! not counted, as in gcc. No debugger lists UTF-16, so such a file counts as its UTF-8 form.

use super::{Position, SourceFile, Sources, Span};

/// A place where decoding put U+FFFD for bytes that are not UTF-8.
#[derive(Debug)]
pub(super) struct Replacement {
    /// The offset in the text just after it.
    end: u32,
    /// How many bytes longer the text is than the file, up to there.
    growth: u32,
}

impl SourceFile {
    /// Like [`Self::position`], but the column counts bytes.
    pub fn byte_position(&self, offset: u32) -> Position {
        let line = self.index().line_at(offset) as u32;
        let column = self.bytes_before(offset) - self.bytes_before(self.line_start(line)) + 1;
        Position { line, column }
    }

    /// The column, in characters, of the character that holds byte `column` of `line`. Past the
    /// end of the line, each byte counts as a character.
    pub fn character_column(&self, line: u32, column: u32) -> u32 {
        let start = self.line_start(line);
        let end = start + self.line_text(line).len() as u32;
        let wanted = self.bytes_before(start).saturating_add(column.saturating_sub(1));
        if let Some(excess) = wanted.checked_sub(self.bytes_before(end)) {
            return self.position(end).column.saturating_add(excess);
        }
        let boundary = |offset: u32| self.text.floor_char_boundary(offset as usize) as u32;
        let mut range = start..end;
        while range.len() > 1 {
            let middle = range.start.midpoint(range.end);
            match self.bytes_before(boundary(middle)) <= wanted {
                true => range.start = middle,
                false => range.end = middle,
            }
        }
        self.position(boundary(range.start)).column
    }

    fn bytes_before(&self, offset: u32) -> u32 {
        let Some(undecoded) = &self.undecoded else { return offset };
        let all = self.replacements.get_or_init(|| replacements(undecoded));
        let before = &all[..all.partition_point(|replacement| replacement.end <= offset)];
        offset - before.last().map_or(0, |replacement| replacement.growth)
    }
}

impl Sources {
    /// Where `span` starts, as debug information records it.
    pub fn byte_position(&self, span: Span) -> Position {
        self.file(span.file).byte_position(span.start)
    }
}

fn replacements(bytes: &[u8]) -> Vec<Replacement> {
    const SIZE: u32 = char::REPLACEMENT_CHARACTER.len_utf8() as u32;
    let bytes = match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) if encoding != encoding_rs::UTF_8 => return Vec::new(),
        Some((_, mark_size)) => &bytes[mark_size..],
        None => bytes,
    };
    let mut end = 0;
    let mut growth = 0;
    let broken = bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty());
    let replacements = broken.map(|chunk| {
        end += chunk.valid().len() as u32 + SIZE;
        growth += SIZE - chunk.invalid().len() as u32;
        Replacement { end, growth }
    });
    replacements.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The column of `x` in bytes, which must lead back to its column in characters.
    fn column_of_x(bytes: &[u8]) -> u32 {
        let file = SourceFile::new("test".into(), bytes.to_vec());
        let offset = file.text().find('x').unwrap() as u32;
        let Position { line, column } = file.byte_position(offset);
        assert_eq!(file.character_column(line, column), file.position(offset).column);
        column
    }

    #[test]
    fn columns_count_the_bytes_on_disk() {
        assert_eq!(column_of_x("é\n日本 x é".as_bytes()), 8);
        assert_eq!(column_of_x(b"\xe9\xe9\r\n\xe9 \xe6\x97 \xc3\xa9x\xe9"), 8);
        assert_eq!(column_of_x(b"\xef\xbb\xbf\xe9 x"), 3);
        let utf16: Vec<_> = "\u{feff}é x".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(column_of_x(&utf16), 4);
    }

    #[test]
    fn every_byte_of_a_character_leads_to_it() {
        let file = SourceFile::new("test".into(), "a日b\n".into());
        let columns = [1, 2, 3, 4, 5, 6, 7].map(|column| file.character_column(1, column));
        assert_eq!(columns, [1, 2, 2, 2, 3, 4, 5]);
    }
}
