//! At `-Og`, keeps gdb's breakpoint from firing again in the middle of its line.
//!
//! ```c
//! int a = f(), b = a && c ? *p : 0;
//! ```
//!
//! gdb breaks at a line's first statement row in each lexical block, and `*p` is in the block of `a`.
//! LLVM makes a row a statement if a block that leads to it has no line, as most have not at `-Og`.
//! This takes that flag off again where control can only have come from the row's own line.

use super::listing::{self, START_OF_INLINE_ASSEMBLY};
use super::pinned::Mark;

/// A `.loc` directive.
struct Row<'a> {
    /// The numbers of its file and its line.
    place: [&'a str; 2],
    /// Without one, it is a statement if the row before it was.
    flag: Option<bool>,
    /// All of it but the flag and the comment.
    words: Vec<&'a str>,
    comment: &'a [u8],
}

impl<'a> Row<'a> {
    fn parse(line: &'a [u8]) -> Option<Self> {
        let rest = line.strip_prefix(b"\t.loc\t")?;
        let end = rest.iter().position(|byte| b"#\n".contains(byte)).unwrap_or(rest.len());
        let (text, comment) = rest.split_at(end);
        let mut words: Vec<_> = str::from_utf8(text).ok()?.split_ascii_whitespace().collect();
        let flag = words.iter().position(|&word| word == "is_stmt");
        let flag = flag.map(|at| words.drain(at..at + 2).next_back() == Some("1"));
        Some(Self { place: *words.first_chunk()?, flag, words, comment })
    }

    fn has_line(&self) -> bool {
        self.place[1] != "0"
    }

    fn write(&self, flag: Option<bool>, output: &mut Vec<u8>) {
        output.extend(format!("\t.loc\t{}", self.words.join(" ")).bytes());
        if let Some(flag) = flag {
            output.extend(format!(" is_stmt {}", u8::from(flag)).bytes());
        }
        if self.comment.starts_with(b"#") {
            output.push(b'\t');
        }
        output.extend(self.comment);
    }
}

pub fn keep_only_true_ones(assembly: &[u8]) -> Vec<u8> {
    let lines = listing::lines(assembly);
    let mut output = Vec::with_capacity(assembly.len());
    // The flag as LLVM has it, and as it has been written.
    let mut is_statement = true;
    let mut written = true;
    let mut above = None;
    for (index, &line) in lines.iter().enumerate() {
        let Some(row) = Row::parse(line) else {
            // That comment has done its work, and would mean nothing to a reader.
            if Mark::on_line(line) != Some(Mark::RowWithinLine) {
                output.extend(line);
            }
            continue;
        };
        is_statement = row.flag.unwrap_or(is_statement);
        let goes_on = above == Some(row.place) && is_within_its_line(&lines, index);
        let wanted = is_statement && !goes_on;
        let flag = (std::mem::replace(&mut written, wanted) != wanted).then_some(wanted);
        if flag == row.flag {
            output.extend(line);
        } else {
            row.write(flag, &mut output);
        }
        if row.has_line() {
            above = Some(row.place);
        }
    }
    output
}

/// Whether the row that starts at `directive` starts with a mark that says so.
fn is_within_its_line(lines: &[&[u8]], directive: usize) -> bool {
    let first = listing::next_code(lines, directive);
    let assembly = first.filter(|&it| lines[it].trim_ascii() == START_OF_INLINE_ASSEMBLY);
    let mark = assembly.and_then(|start| Mark::on_line(lines.get(start + 1)?));
    matches!(mark, Some(Mark::AnchorWithinLine | Mark::RowWithinLine))
}

#[cfg(test)]
mod tests {
    const WITHIN: &str = "\t#APP\n\t# within its line\n\t#NO_APP\n";
    const EMPTY: &str = "\t#APP\n\t#NO_APP\n";

    fn mended(text: &str) -> String {
        String::from_utf8(super::keep_only_true_ones(text.as_bytes())).unwrap()
    }

    #[test]
    fn a_row_within_its_line_is_no_statement_and_the_next_line_still_is() {
        let start = "\t.loc\t0 8 3\n\t.loc\t0 0 3 is_stmt 0\n";
        assert_eq!(
            mended(&format!("{start}\t.loc\t0 8 9 is_stmt 1 # a.c:8:9\n{WITHIN}\t.loc\t0 9 3\n")),
            format!("{start}\t.loc\t0 8 9\t# a.c:8:9\n{EMPTY}\t.loc\t0 9 3 is_stmt 1\n")
        );
    }

    #[test]
    fn other_rows_stay() {
        for text in [
            format!("\t.loc\t0 7 3\n\t.loc\t0 8 9\n{WITHIN}"),
            format!("\t.loc\t1 8 3\n\t.loc\t0 8 9\n{WITHIN}"),
            format!("\t.loc\t0 8 3\n\t.loc\t0 8 9\n\tcallq\tf\n{WITHIN}"),
        ] {
            assert_eq!(mended(&text), text.replace(WITHIN, EMPTY));
        }
    }
}
