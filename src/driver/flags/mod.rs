//! The `cc` command line, which is too irregular for clap.
//!
//! `table` lists each flag with what it does, `spelling` finds a word's row, and [`FlagReader`]
//! applies the rows in order. The same table reads a recipe back from `DW_AT_producer`.

mod inputs;
mod response_files;
mod spelling;
mod table;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

#[cfg(feature = "llvm")]
pub use self::inputs::is_for_linker;
pub use self::inputs::language_by_name;
use self::inputs::{FileKind, NamedFile};
pub use self::response_files::expand_response_files;
use self::spelling::Given;
use self::table::Effect;
pub use self::table::{GROUPS, Group, Topic};
use super::invocation::{Invocation, Stage};
use super::link_options::LinkItem;
use super::recipe::RecordedFlag;
use crate::c::Standard;
use crate::ir::{Architecture, Language};

/// The words of a command line that are still to be read.
pub type Words = VecDeque<OsString>;

/// Why a command line cannot be obeyed.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum FlagError {
    #[error("`{flag}` is not an option that kaleidoc has{}", hint(.closest))]
    Unknown { flag: String, closest: Option<&'static str> },
    #[error("`{flag}` is not supported: {reason}")]
    Refused { flag: String, reason: &'static str },
    #[error("`{0}` does not apply to this subcommand")]
    OutOfPlace(String),
    #[error("`{flag}` must be followed by {operand}")]
    MissingOperand { flag: String, operand: &'static str },
    #[error("invalid value '{value}' for `{flag}`: {reason}")]
    BadValue { flag: String, value: String, reason: String },
    #[error("`{flag}` needs {other}")]
    Needs { flag: String, other: &'static str },
    #[error("{} is {language}, which kaleidoc does not compile", .path.display())]
    OtherLanguage { path: PathBuf, language: &'static str },
    #[error("cannot read the options in {}: {}", .0.display(), .1)]
    ResponseFile(PathBuf, String),
}

fn hint(closest: &Option<&str>) -> String {
    closest.map_or_else(String::new, |flag| format!("; did you mean `{flag}`?"))
}

/// Turns words into an [`Invocation`].
pub struct FlagReader {
    invocation: Invocation,
    topics: &'static [Topic],
    files: Vec<NamedFile>,
    /// The `-x` in force.
    file_kind: Option<FileKind>,
    /// The first `-x`, and the number of files that came before it.
    first_file_kind: Option<(FileKind, usize)>,
    /// Whatever depends on the target or the standard is settled last, since they may come last.
    char_is_signed: Option<bool>,
    has_gnu89_inline: Option<bool>,
    cpu: Option<String>,
    has_chosen_relocation: bool,
    /// A flag that only x86-64 has.
    x86_flag: Option<String>,
}

impl FlagReader {
    /// Reads the flags of `topics`, for a command that stops at `stage` or before.
    pub fn new(topics: &'static [Topic], stage: Stage) -> Self {
        Self {
            invocation: Invocation::new(stage),
            topics,
            files: Vec::new(),
            file_kind: None,
            first_file_kind: None,
            char_is_signed: None,
            has_gnu89_inline: None,
            cpu: None,
            has_chosen_relocation: false,
            x86_flag: None,
        }
    }

    /// Reads the first of `words`, and its operand if that is the next.
    pub fn read_next(&mut self, words: &mut Words) -> Result<(), FlagError> {
        let Some(word) = words.pop_front() else { return Ok(()) };
        if !matches!(word.as_encoded_bytes(), [b'-', _, ..]) {
            self.add_file(word.into());
            return Ok(());
        }
        let given = spelling::recognise(word, words)?;
        if !self.topics.contains(&given.topic) {
            return Err(FlagError::OutOfPlace(given.text()));
        }
        if given.topic != Topic::Output {
            self.invocation.flags.extend(given.words());
        }
        self.apply(&given)
    }

    /// Takes `path` as a file, whatever it starts with.
    pub fn add_file(&mut self, path: PathBuf) {
        let link_position = self.invocation.link.items.len();
        self.files.push(NamedFile { path, kind: self.file_kind, link_position });
    }

    /// Adds what `cc` takes from the environment. It comes after the flags.
    pub fn read_environment(
        &mut self,
        variable: impl Fn(&str) -> Option<OsString>,
    ) -> Result<(), FlagError> {
        let variable = |name| variable(name).filter(|value| !value.is_empty());
        for (name, flag) in [("CPATH", "-I"), ("C_INCLUDE_PATH", "-isystem")] {
            for folder in variable(name).iter().flat_map(std::env::split_paths) {
                let folder = if folder == Path::new("") { ".".into() } else { folder };
                self.imply([OsString::from(flag), folder.into()])?;
            }
        }
        if let Some(seconds) = variable("SOURCE_DATE_EPOCH") {
            let value = seconds.to_string_lossy().into_owned();
            self.invocation.recipe.c.timestamp =
                value.parse().map_err(|_| FlagError::BadValue {
                    flag: "SOURCE_DATE_EPOCH".to_owned(),
                    value,
                    reason: "it must be a number of seconds".to_owned(),
                })?;
        }
        Ok(())
    }

    /// `is_binary` says whether a file whose name tells nothing is an object or an archive.
    pub fn finish(mut self, is_binary: impl Fn(&Path) -> bool) -> Result<Invocation, FlagError> {
        if self.invocation.link.is_shared && !self.has_chosen_relocation {
            self.imply(["-fPIC"])?;
        }
        self.sort_files(is_binary)?;
        self.settle_target()?;
        self.settle_sysroot();
        self.check_dependency_flags()?;
        self.check_assembler_flags()?;
        Ok(self.invocation)
    }

    /// Applies flags that another flag, or the environment, stands for.
    fn imply(&mut self, words: impl IntoIterator<Item: Into<OsString>>) -> Result<(), FlagError> {
        let mut words: Words = words.into_iter().map(Into::into).collect();
        while let Some(word) = words.pop_front() {
            self.apply(&spelling::recognise(word, &mut words)?)?;
        }
        Ok(())
    }

    fn apply(&mut self, given: &Given) -> Result<(), FlagError> {
        match given.flag.effect {
            Effect::Meaning(set) => {
                self.record(given);
                set(self, given)
            }
            Effect::Action(set) => set(self, given),
            Effect::Link => {
                self.invocation.link.items.extend(given.words().into_iter().map(LinkItem::Word));
                Ok(())
            }
            Effect::Ignore => Ok(()),
            Effect::Refuse => {
                Err(FlagError::Refused { flag: given.text(), reason: given.flag.help })
            }
        }
    }

    /// Keeps a flag for `DW_AT_producer`.
    fn record(&mut self, given: &Given) {
        let recorded = match given.path_operand() {
            Some(path) => {
                RecordedFlag::WithPath(given.name.trim_end_matches('=').to_owned(), path.to_owned())
            }
            None => RecordedFlag::Plain(given.words()),
        };
        self.invocation.recipe.recorded_flags.push(recorded);
    }

    fn settle_target(&mut self) -> Result<(), FlagError> {
        let options = &mut self.invocation.recipe.c;
        let target = options.target;
        let is_x86 = target.architecture == Architecture::X86_64;
        let is_c89 = options.dialect.standard == Standard::C89;
        options.dialect.char_is_signed = self.char_is_signed.unwrap_or(target.char_is_signed());
        options.dialect.has_gnu89_inline = self.has_gnu89_inline.unwrap_or(is_c89);
        if options.code.processor.is_none() && !is_x86 {
            options.code.processor = self.cpu.take();
        }
        match self.x86_flag.take() {
            Some(flag) if !is_x86 => Err(FlagError::Refused { flag, reason: "only x86-64 has it" }),
            _ => Ok(()),
        }
    }

    /// `-I=/usr/include` names a folder below `--sysroot`. The linker knows this of `-L` itself.
    fn settle_sysroot(&mut self) {
        let options = &mut self.invocation.recipe.c;
        let sysroot = options.sysroot.as_deref().map_or(OsStr::new(""), Path::as_os_str);
        let lists = [
            &mut options.quote_folders,
            &mut options.include_folders,
            &mut options.system_folders,
            &mut options.last_folders,
        ];
        for folder in lists.into_iter().flatten() {
            if let Some(rest) = spelling::strip_prefix(folder.as_os_str(), "=") {
                *folder = OsString::from_iter([sysroot, rest]).into();
            }
        }
    }

    fn check_dependency_flags(&self) -> Result<(), FlagError> {
        let Invocation { dependencies, text_style, stage, .. } = &self.invocation;
        let needs = |flag: &str, other| Err(FlagError::Needs { flag: flag.to_owned(), other });
        if text_style.allows_missing_headers && *stage != Stage::Dependencies {
            return needs("-MG", "-M or -MM");
        }
        match dependencies.headers {
            None if dependencies.file.is_some() => needs("-MF", "-M, -MM, -MD or -MMD"),
            None if !dependencies.targets.is_empty() => needs("-MT", "-M, -MM, -MD or -MMD"),
            _ => Ok(()),
        }
    }

    /// C goes straight to machine code, so no assembler is there to obey `-Wa`.
    fn check_assembler_flags(&self) -> Result<(), FlagError> {
        const HARMLESS: [&str; 6] = [
            "--noexecstack",
            "--gdwarf",
            "--compress-debug-sections",
            "--fatal-warnings",
            "--no-warn",
            "-mrelax-relocations",
        ];
        let Invocation { recipe, assembler_flags, .. } = &self.invocation;
        if !recipe.inputs.iter().any(|input| input.language == Language::C) {
            return Ok(());
        }
        let mut flags = assembler_flags.iter().map(|flag| flag.to_string_lossy());
        match flags.find(|flag| !HARMLESS.iter().any(|start| flag.starts_with(start))) {
            Some(flag) => Err(FlagError::Refused {
                flag: format!("-Wa,{flag}"),
                reason: "C is compiled without an assembler",
            }),
            None => Ok(()),
        }
    }
}
