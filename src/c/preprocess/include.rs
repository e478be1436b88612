//! `#include`, and the stack of open files.

use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conditional::Conditional;
use super::listing::Marker;
use super::search::{Found, Unreadable};
use super::{Preprocessor, headers};
use crate::c::lexer::{Lexer, Rules, Text};
use crate::c::names::Name;
use crate::c::token::{TokenKind, spell};
use crate::c::{Included, Options, Standard, unsupported};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::ir::{BUILT_IN_FOLDER, Target};
use crate::source::{FileId, Sources, Span};

const MAX_DEPTH: usize = 200;
/// These two stop headers that multiply without being deep. One that its guard keeps out is free.
const MAX_INCLUSIONS: usize = 100_000;
const MAX_REPEATED_MIB: usize = 512;

/// Who wrote a stretch of code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    Program,
    System,
    /// A system header reached through one that [`super::header_declaring`] knows, in a program that
    /// defines no macro such as `_GNU_SOURCE`. The program may use for itself the names that such a
    /// header declares beyond those.
    StandardHeader,
}

pub struct OpenFile {
    pub lexer: Lexer,
    pub provenance: Provenance,
    pub conditionals: Vec<Conditional>,
    pub is_in_condition: bool,
    /// Where its first token starts.
    pub first_token: u32,
    /// What `#line` has done to `__LINE__` and `__FILE__`. The name is escaped as in a literal.
    pub line_shift: i64,
    pub presumed_name: Option<String>,
    /// Where `#include_next` starts to look; `None` in the main file.
    next_folder: Option<usize>,
}

impl OpenFile {
    pub fn main(file: FileId, sources: &Sources, options: &Options) -> Self {
        Self::new(Lexer::new(file, prepare(file, sources, options), Rules::new(options)), None)
    }

    fn new(lexer: Lexer, next_folder: Option<usize>) -> Self {
        Self {
            first_token: lexer.next_offset(),
            lexer,
            provenance: Provenance::Program,
            conditionals: Vec::new(),
            is_in_condition: false,
            line_shift: 0,
            presumed_name: None,
            next_folder,
        }
    }
}

fn prepare(file: FileId, sources: &Sources, options: &Options) -> Rc<Text> {
    let is_implied = !options.dialect.is_gnu && options.dialect.standard < Standard::C23;
    let has_trigraphs = (options.has_trigraphs || is_implied) && !options.is_preprocessed;
    Text::of_file(sources.file(file), has_trigraphs).into()
}

/// What is known of the files that have been entered.
#[derive(Default)]
pub struct Inclusions {
    entered: FxHashSet<FileId>,
    /// The texts of the files that were entered twice, and so may be again.
    repeated: FxHashMap<FileId, Rc<Text>>,
    /// For a file that is all one `#ifndef`, that macro.
    pub guards: FxHashMap<FileId, Name>,
    /// The files with `#pragma once`, by their length. Any path to the same text is the same file.
    once: FxHashMap<usize, Vec<FileId>>,
    count: usize,
    repeated_bytes: usize,
}

pub struct HeaderName {
    pub name: String,
    pub is_quoted: bool,
    pub span: Span,
}

impl Preprocessor<'_> {
    /// Who wrote the file that the latest token was read from.
    pub fn provenance(&self) -> Provenance {
        self.file.provenance
    }

    /// Reads the rest of an `#include` or an `#include_next`, and enters the file.
    pub(super) fn include(&mut self, directive: Span, is_next: bool) {
        let header = self.header_name(directive);
        if header.is_some() {
            let next = self.expanded();
            self.pending = Some(next);
            self.expect_end_of_line();
        }
        self.leave_directive();
        let Some(header) = header else { return };
        let outcome = self.find_header(&header, is_next);
        self.enter_header(&header, outcome);
    }

    /// Enters a file of `-include` or `-imacros`, if it is to be read.
    pub(super) fn include_from_command_line(&mut self, path: &Path) -> bool {
        let name = path.to_string_lossy().into_owned();
        let outcome = match self.search.at(path.to_owned(), self.sources) {
            Ok(None) => self.search.in_folders(&name, 0, self.sources),
            outcome => outcome,
        };
        self.enter_header(
            &HeaderName { name, is_quoted: true, span: self.file.lexer.here() },
            outcome,
        )
    }

    /// The name of a file, written out or made by macros.
    pub(super) fn header_name(&mut self, operator: Span) -> Option<HeaderName> {
        let reads_file = self.contexts.is_empty() && self.pending.is_none();
        let written = if reads_file { self.file.lexer.header_name() } else { None };
        let (text, span) = written.unwrap_or_else(|| self.computed_header_name());
        if !matches!(text.as_bytes(), [b'"', _, .., b'"'] | [b'<', _, .., b'>']) {
            return self.malformed(operator, "expected `\"file\"` or `<file>` after this");
        }
        let name = text[1..text.len() - 1].to_owned();
        Some(HeaderName { name, is_quoted: text.starts_with('"'), span })
    }

    fn computed_header_name(&mut self) -> (String, Span) {
        let was_in_condition = std::mem::take(&mut self.file.is_in_condition);
        let first = self.expanded();
        let mut tokens = vec![first];
        let mut is_open = first.kind == TokenKind::Less;
        while is_open {
            let token = self.expanded();
            tokens.push(token);
            is_open = !matches!(token.kind, TokenKind::Greater | TokenKind::End);
        }
        self.file.is_in_condition = was_in_condition;
        (spell(tokens, &self.names), first.span)
    }

    pub(super) fn find_header(
        &mut self,
        header: &HeaderName,
        is_next: bool,
    ) -> Result<Option<Found>, Unreadable> {
        let name = &header.name;
        if name.starts_with('/') {
            return self.search.at(name.into(), self.sources);
        }
        if let Some(next) = self.file.next_folder.filter(|_| is_next) {
            return self.search.in_folders(name, next, self.sources);
        }
        if !header.is_quoted {
            return self.search.in_folders(name, self.search.first_for_angles, self.sources);
        }
        let includer = self.sources.file(self.file.lexer.file).path();
        let beside = includer.parent().map_or_else(|| PathBuf::from(name), |it| it.join(name));
        match self.search.at(beside, self.sources)? {
            None => self.search.in_folders(name, 0, self.sources),
            found => Ok(found),
        }
    }

    /// Tells whether the file was entered.
    pub(super) fn enter_header(
        &mut self,
        header: &HeaderName,
        outcome: Result<Option<Found>, Unreadable>,
    ) -> bool {
        let error = match outcome {
            Ok(Some(found)) if self.is_kept_out(found.file) => return false,
            Ok(Some(found)) => match self.excess() {
                Some(excess) => Diagnostic::error("too-large", header.span, excess),
                None => {
                    self.enter_found(header, found);
                    return true;
                }
            },
            Ok(None) if self.list_missing_header(&header.name) => return false,
            Ok(None) => self.missing_header(header),
            Err(error) => Diagnostic::error("missing-include", header.span, error.to_string()),
        };
        // Without the file's declarations, all that follows would be noise.
        self.halt(error);
        false
    }

    fn missing_header(&self, header: &HeaderName) -> Diagnostic {
        let name = abbreviate(&header.name);
        if headers::holds_intrinsics(&header.name) {
            return unsupported(header.span, &format!("the intrinsics of `<{name}>` are"));
        }
        let error =
            Diagnostic::error("missing-include", header.span, format!("cannot find `{name}`"));
        if header.is_quoted {
            error
        } else if self.options.target != Target::HOST && self.options.sysroot.is_none() {
            error.help("install the target's headers, or name their root with `--sysroot`")
        } else {
            error.help("`-I` adds a folder to look in")
        }
    }

    fn is_kept_out(&self, file: FileId) -> bool {
        let guard = self.inclusions.guards.get(&file);
        let text = self.sources.file(file).text();
        let mut alike = self.inclusions.once.get(&text.len()).into_iter().flatten();
        guard.is_some_and(|&guard| self.macros.named(guard).is_some())
            || alike.any(|&other| other == file || self.sources.file(other).text() == text)
    }

    /// `#pragma once`.
    pub(super) fn include_only_once(&mut self) {
        let file = self.file.lexer.file;
        let alike = self.inclusions.once.entry(self.sources.file(file).text().len()).or_default();
        if alike.last() != Some(&file) {
            alike.push(file);
        }
    }

    /// The limit that one more `#include` would pass.
    fn excess(&self) -> Option<String> {
        if self.includers.len() >= MAX_DEPTH {
            Some(format!("`#include` is nested more than {MAX_DEPTH} levels deep"))
        } else if self.inclusions.count >= MAX_INCLUSIONS {
            Some(format!("files are included more than {MAX_INCLUSIONS} times"))
        } else if self.inclusions.repeated_bytes > MAX_REPEATED_MIB << 20 {
            Some(format!("more than {MAX_REPEATED_MIB} MiB of text is included repeatedly"))
        } else {
            None
        }
    }

    fn enter_found(&mut self, header: &HeaderName, found: Found) {
        let Found { file, next_folder, .. } = found;
        let is_system = found.is_system || self.file.provenance != Provenance::Program;
        self.inclusions.count += 1;
        if !self.inclusions.entered.contains(&file) && !self.is_built_in(file) {
            self.included.push(Included { file, is_system });
        }
        let directive = Span { expansion: None, ..header.span };
        if !directive.range().is_empty() {
            let origin = self.origins.get(&directive.file).copied().unwrap_or(directive);
            self.origins.entry(file).or_insert(origin);
        }
        let provenance = self.provenance_of_header(is_system, headers::is_standard(&header.name));
        self.enter_file(file, provenance, Some(next_folder));
    }

    /// The provenance of a header that the current file includes.
    pub(super) fn provenance_of_header(&self, is_system: bool, is_standard: bool) -> Provenance {
        match self.file.provenance {
            _ if !is_system => Provenance::Program,
            Provenance::Program if is_standard && !self.selects_features => {
                Provenance::StandardHeader
            }
            Provenance::Program => Provenance::System,
            inherited => inherited,
        }
    }

    pub(super) fn is_built_in(&self, file: FileId) -> bool {
        self.sources.file(file).path().starts_with(BUILT_IN_FOLDER)
    }

    pub(super) fn enter_file(
        &mut self,
        file: FileId,
        provenance: Provenance,
        next_folder: Option<usize>,
    ) {
        let size = self.sources.file(file).text().len();
        let prepare = || prepare(file, self.sources, self.options);
        let text = if self.inclusions.entered.insert(file) {
            self.budget.allow_for(size);
            prepare()
        } else {
            self.inclusions.repeated_bytes += size;
            self.inclusions.repeated.entry(file).or_insert_with(prepare).clone()
        };
        self.record_entering(file);
        let entered = OpenFile::new(Lexer::new(file, text, self.rules), next_folder);
        self.includers.push(std::mem::replace(&mut self.file, entered));
        self.set_provenance(provenance);
        self.list_marker(Marker::Enter);
    }

    /// At the end of a file, goes back to the one that included it, if any.
    #[cold]
    pub(super) fn leave_file(&mut self) -> bool {
        for conditional in std::mem::take(&mut self.file.conditionals) {
            self.error("unclosed", conditional.span, "this conditional has no `#endif`");
        }
        if let Some(span) =
            self.file.lexer.foreign_comment.take().filter(|_| self.listing.is_none())
        {
            self.error("stray-character", span, "C89 has no `//` comments");
        }
        if self.is_halted() || self.file.lexer.in_directive {
            return false;
        }
        let Some(includer) = self.includers.pop() else { return false };
        let left = std::mem::replace(&mut self.file, includer);
        self.record_leaving(left.lexer.file);
        self.set_provenance(self.file.provenance);
        self.list_marker(Marker::Return);
        if self.includers.is_empty() && self.is_past_definitions {
            self.enter_forced_include();
        }
        true
    }

    /// Enters the next file of `-include`, if there is one.
    pub(super) fn enter_forced_include(&mut self) {
        while let Some(path) = self.forced_includes.next() {
            if self.include_from_command_line(path) {
                return;
            }
        }
    }

    /// What `__LINE__` is at `span` of the current file.
    pub(super) fn presumed_line(&self, span: Span) -> i64 {
        i64::from(self.sources.position(span).line) + self.file.line_shift
    }

    /// What `__FILE__` is, between its quotes.
    pub(super) fn presumed_name(&self) -> String {
        let real = || escape(self.sources.file(self.file.lexer.file).path());
        self.file.presumed_name.clone().unwrap_or_else(real)
    }
}

/// `path` as the contents of a string literal.
pub fn escape(path: &Path) -> String {
    let mut escaped = String::new();
    for chunk in path.as_os_str().as_bytes().utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '\\' | '"' => write!(escaped, "\\{character}"),
                _ if character.is_ascii_control() => write!(escaped, "\\{:03o}", character as u8),
                _ => write!(escaped, "{character}"),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(escaped, "\\{byte:03o}");
        }
    }
    escaped
}
