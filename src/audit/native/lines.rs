//! The lines that get a breakpoint, and their text.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::executable::Executable;
use crate::debugger::Frame;
use crate::debugger::sample::Target;

use crate::report::Location;
use crate::source::SourceFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    file: usize,
    pub number: u32,
}

struct File {
    /// Where the reference's source is.
    path: PathBuf,
    /// The shortest end of that which names no other file. It holds for a copy of the tree too.
    name: PathBuf,
    text: OnceLock<Option<SourceFile>>,
}

pub struct Lines {
    files: Vec<File>,
    /// Each line that has code, with the starts of the reference's functions that hold it.
    functions: BTreeMap<Line, BTreeSet<u64>>,
    /// The lines on which functions start, unless all of the function is there.
    headings: FxHashSet<Line>,
}

impl Lines {
    pub fn of(reference: &Executable) -> Self {
        let paths = &reference.debug.files;
        let file = |path: &PathBuf| File {
            path: path.clone(),
            name: shortest_name(path, paths),
            text: OnceLock::new(),
        };
        let mut functions: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        let mut headings = FxHashSet::default();
        for function in reference.functions() {
            let rows = reference.rows_in(&function.addresses).iter();
            let statements = rows.filter(|row| row.is_statement && row.line != 0);
            let lines: Vec<_> =
                statements.map(|it| Line { file: it.file, number: it.line }).collect();
            for &line in &lines {
                functions.entry(line).or_default().insert(function.addresses.start);
            }
            headings.extend(lines.first().filter(|&first| lines.iter().any(|line| line != first)));
        }
        Self { files: paths.iter().map(file).collect(), functions, headings }
    }

    /// Adds the lines that only `subject` has code for, where it might stop and must not.
    pub fn add_those_of(&mut self, subject: &Executable) {
        let files: Vec<_> = subject.debug.files.iter().map(|path| self.file_at(path)).collect();
        for row in subject.debug.rows.iter().filter(|row| row.is_statement && row.line != 0) {
            if let Some(file) = files[row.file] {
                self.functions.entry(Line { file, number: row.line }).or_default();
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = Line> {
        self.functions.keys().copied()
    }

    /// The starts of the functions that hold `lines`, each once.
    pub fn functions_of(&self, lines: &[Line]) -> Vec<u64> {
        let starts: BTreeSet<_> = lines.iter().flat_map(|line| &self.functions[line]).collect();
        starts.into_iter().copied().collect()
    }

    /// Whether the reference has a statement on `line`.
    pub fn has_code(&self, line: Line) -> bool {
        !self.functions[&line].is_empty()
    }

    /// Whether `line` lies only in functions that are not among `called`.
    pub fn is_outside(&self, line: Line, called: &FxHashSet<u64>) -> bool {
        self.has_code(line) && self.functions[&line].iter().all(|start| !called.contains(start))
    }

    pub fn target(&self, line: Line) -> Target {
        Target::Line { file: self.files[line.file].name.display().to_string(), line: line.number }
    }

    fn file_at(&self, path: &Path) -> Option<usize> {
        self.files.iter().position(|file| path.ends_with(&file.name))
    }

    pub fn line_of(&self, frame: &Frame) -> Option<Line> {
        Some(Line { file: self.file_at(frame.file.as_ref()?)?, number: frame.line? })
    }

    pub fn location(&self, line: Line) -> Location {
        let path = &self.files[line.file].path;
        let here = std::env::current_dir().unwrap_or_default();
        let path = path.strip_prefix(here).unwrap_or(path).display().to_string();
        Location { path, line: Some(line.number.into()), column: None }
    }

    fn text(&self, line: Line) -> Option<&str> {
        let File { path, text, .. } = &self.files[line.file];
        // Debug information can name anything, and a pipe would never end.
        let read = || path.is_file().then(|| crate::source::read(path).ok()).flatten();
        let text = text.get_or_init(|| Some(SourceFile::new(path.clone(), read()?)));
        Some(text.as_ref()?.line_text(line.number).trim())
    }

    /// The line as findings show it.
    pub fn quote(&self, line: Line) -> Option<String> {
        Some(format!(
            "{} | {}\n",
            line.number,
            self.text(line)?.chars().take(200).collect::<String>()
        ))
    }

    /// Whether it seems to assign to `name`, or to a part of it.
    pub fn assigns(&self, line: Line, name: &str) -> bool {
        self.text(line).is_some_and(|text| assigns(text, name))
    }

    /// Whether it computes nothing, so that another compiler need have no stop for it.
    pub fn is_idle(&self, line: Line) -> bool {
        const IDLE_WORDS: [&str; 7] = ["", "break", "continue", "return", "do", "else", "default"];
        self.headings.contains(&line)
            || self.text(line).is_some_and(|text| {
                let code =
                    text.split("/*").next().and_then(|it| it.split("//").next()).unwrap_or(text);
                let code = code.trim_matches(|it: char| it.is_whitespace() || "{};:".contains(it));
                IDLE_WORDS.contains(&code) && !text.starts_with("/*") || code.starts_with("goto ")
            })
    }
}

fn shortest_name(path: &Path, all: &[PathBuf]) -> PathBuf {
    let parts: Vec<_> = path.iter().collect();
    let mut ends = (0..parts.len()).rev().map(|start| parts[start..].iter().collect::<PathBuf>());
    let is_unique = |end: &PathBuf| all.iter().all(|other| other == path || !other.ends_with(end));
    ends.find(is_unique).unwrap_or_else(|| path.to_owned())
}

fn assigns(text: &str, name: &str) -> bool {
    let is_letter = |it: char| it.is_alphanumeric() || it == '_';
    text.match_indices(name).any(|(at, _)| {
        let before = &text[..at];
        let after = &text[at + name.len()..];
        if before.ends_with(is_letter) || before.ends_with('.') || after.starts_with(is_letter) {
            return false;
        }
        let rest = after.trim_start_matches(|it| is_letter(it) || ".[] \t".contains(it));
        let operand = rest.trim_start_matches(['+', '-', '*', '/', '%', '&', '|', '^']);
        let operators = ["++", "--", "<<=", ">>="];
        operand.starts_with('=') && !operand.starts_with("==")
            || operators.iter().any(|it| rest.starts_with(it) || before.ends_with(it))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_assignment_is_told_from_a_use() {
        for text in ["n = 1;", "f(n++)", "--n", "n.x[i] += 2", "n >>= 1"] {
            assert!(super::assigns(text, "n"), "{text}");
        }
        for text in ["m = n;", "n == 1", "n <= 1", "n != 1", "len = 1", "s.n = 1", "n->x = 1"] {
            assert!(!super::assigns(text, "n"), "{text}");
        }
    }
}
