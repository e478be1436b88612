//! `#include`, and the headers that are built in.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{OpenFile, Preprocessor};
use crate::c::token::TokenKind;
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::ir::BUILT_IN_FOLDER;
use crate::source::{FileId, SourceFile, Span};

const MAX_DEPTH: usize = 200;
/// These two stop headers that multiply without being deep.
const MAX_INCLUSIONS: usize = 100_000;
const MAX_REPEATED_MIB: usize = 64;

const HEADERS: [(&str, &str); 8] = [
    ("stddef.h", include_str!("include/stddef.h")),
    ("stdio.h", include_str!("include/stdio.h")),
    ("stdlib.h", include_str!("include/stdlib.h")),
    ("string.h", include_str!("include/string.h")),
    ("math.h", include_str!("include/math.h")),
    ("ctype.h", include_str!("include/ctype.h")),
    ("limits.h", include_str!("include/limits.h")),
    ("stdint.h", include_str!("include/stdint.h")),
];

#[derive(Default)]
pub struct Totals {
    inclusions: usize,
    /// The size of the files that were read for a second time or more.
    repeated_bytes: usize,
}

/// The built-in header that declares `name`.
pub fn header_declaring(name: &str) -> Option<&'static str> {
    let declares = |line: &str| {
        let declared = match line.strip_prefix("#define ") {
            Some(definition) => definition.split(' ').next(),
            None => line.split_once(['(', ';']).and_then(|it| it.0.rsplit([' ', '*']).next()),
        };
        declared == Some(name)
    };
    let header = HEADERS.iter().find(|(_, text)| text.contains(name) && text.lines().any(declares));
    header.map(|&(header, _)| header)
}

impl Preprocessor<'_> {
    /// Reads the rest of an `#include`, and gives the file to enter.
    pub(super) fn include(&mut self, directive: Span) -> Option<FileId> {
        let Some((name, span)) = self.header_name(directive) else {
            let message = "expected `\"file\"` or `<file>` after `#include`";
            self.error("invalid-directive", directive, message);
            return None;
        };
        // Without the file's declarations, all that follows would be noise.
        let file = self.find(&name, span).map_err(|error| self.halt(*error)).ok()?;
        if !self.once.is_empty() && self.once.contains(&self.sources.file(file).md5()) {
            return None;
        }
        let origin = self.origins.get(&directive.file).copied().unwrap_or(span);
        self.origins.entry(file).or_insert(origin);
        self.inclusions.inclusions += 1;
        let excess = if self.includers.len() >= MAX_DEPTH {
            format!("`#include` is nested more than {MAX_DEPTH} levels deep")
        } else if self.inclusions.inclusions > MAX_INCLUSIONS {
            format!("files are included more than {MAX_INCLUSIONS} times")
        } else if self.inclusions.repeated_bytes > MAX_REPEATED_MIB << 20 {
            format!("more than {MAX_REPEATED_MIB} MiB of text is included repeatedly")
        } else {
            return Some(file);
        };
        self.halt(Diagnostic::error("too-large", span, excess));
        None
    }

    pub(super) fn enter_file(&mut self, file: FileId) {
        let includer = std::mem::replace(&mut self.file, OpenFile::new(file, self.sources));
        self.includers.push(includer);
    }

    /// The file's name with its delimiters, written out or made by macros.
    fn header_name(&mut self, directive: Span) -> Option<(String, Span)> {
        if let Some(written) = self.file.lexer.header_name() {
            self.expect_end_of_line();
            return Some(written);
        }
        let (mut name, mut span) = (String::new(), directive);
        loop {
            let token = self.expanded();
            if token.kind == TokenKind::End {
                break;
            }
            name += token.spelling(&self.names);
            span = token.span;
        }
        matches!(name.as_bytes(), [b'"', .., b'"'] | [b'<', .., b'>']).then_some((name, span))
    }

    fn find(&mut self, delimited: &str, span: Span) -> Result<FileId, Box<Diagnostic>> {
        let name = &delimited[1..delimited.len() - 1];
        let includer = self.sources.file(self.file.lexer.file()).path();
        let beside = includer.parent().filter(|_| delimited.starts_with('"')).map(Path::to_owned);
        let options = self.options;
        for folder in beside.iter().chain(&options.include_folders) {
            let path = folder.join(name);
            if let Some(file) = self.reuse(&path) {
                return Ok(file);
            }
            match (self.reader)(&path) {
                Ok(bytes) => {
                    let file = self.load(path, bytes);
                    self.included.push(crate::c::Included { file, is_system: false });
                    return Ok(file);
                }
                Err(error) => {
                    use ErrorKind::*;
                    if !matches!(error.kind(), NotFound | NotADirectory | IsADirectory) {
                        let message = format!("cannot read `{}`: {error}", path.display());
                        return Err(Diagnostic::error("missing-include", span, message).into());
                    }
                }
            }
        }
        if let Some(&(_, text)) = HEADERS.iter().find(|&&(header, _)| header == name) {
            let path = Path::new(BUILT_IN_FOLDER).join(name);
            return Ok(self.reuse(&path).unwrap_or_else(|| self.load(path, text.into())));
        }
        let name = abbreviate(name);
        Err(Box::new(if delimited.starts_with('<') {
            let headers = HEADERS.map(|(header, _)| header).join(", ");
            crate::c::unsupported(span, &format!("the header `<{name}>` is"))
                .help(format!("the built-in headers are {headers}; `-I` adds a folder of your own"))
        } else {
            Diagnostic::error("missing-include", span, format!("cannot find `{name}`"))
        }))
    }

    fn reuse(&mut self, path: &Path) -> Option<FileId> {
        let file = *self.loaded.get(path)?;
        self.inclusions.repeated_bytes += self.sources.file(file).text().len();
        Some(file)
    }

    fn load(&mut self, path: PathBuf, bytes: Vec<u8>) -> FileId {
        self.budget.allow_for(bytes.len());
        let file = self.sources.add(SourceFile::new(path.clone(), bytes));
        self.loaded.insert(path, file);
        file
    }
}

/// Who wrote a stretch of code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    Program,
    System,
    /// A system header reached through one that [`header_declaring`] knows. A program may use for
    /// itself the names that such a header declares beyond those.
    StandardHeader,
}

impl Preprocessor<'_> {
    /// Who wrote the file that the latest token was read from.
    pub fn provenance(&self) -> Provenance {
        let path = self.sources.file(self.file.lexer.file).path();
        if path.starts_with(BUILT_IN_FOLDER) { Provenance::System } else { Provenance::Program }
    }
}
