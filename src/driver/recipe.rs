//! What to compile, and how. A build records its recipe in `DW_AT_producer`, so that `verify` can
//! work out from a binary alone what its source requires.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::flags::{FlagReader, Topic, Words, language_by_name};
use super::invocation::Stage;
use crate::backend::Backend;
use crate::c;
use crate::diagnostic::{Diagnostic, WarningFlags};
use crate::ir::{DebugLevel, Language, OptLevel, Target};

/// The first word of a producer string. The second is the release, which versions the rest.
const PRODUCER: &str = "kaleidoc";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceForm {
    Plain,
    /// A `.h` file.
    Header,
    /// A `.i` file.
    Preprocessed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceInput {
    /// `-` is standard input.
    pub path: PathBuf,
    pub language: Language,
    pub form: SourceForm,
}

impl SourceInput {
    /// The name tells the language, unless `language` is given.
    pub fn new(path: PathBuf, language: Option<Language>) -> Self {
        let language = language.unwrap_or_else(|| language_by_name(&path));
        Self { path, language, form: SourceForm::Plain }
    }
}

/// A flag that the C front end must be given again to come to the same result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RecordedFlag {
    Plain(Vec<OsString>),
    /// `-ffile-prefix-map` applies to its operand.
    WithPath(String, PathBuf),
}

/// Everything that decides a program's IR, and how that is compiled.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub inputs: Vec<SourceInput>,
    /// Its target, level and code settings hold for Kaleidoscope too.
    pub c: c::Options,
    pub recorded_flags: Vec<RecordedFlag>,
    pub quiet_results: bool,
    pub backend: Backend,
    pub debug_level: DebugLevel,
    pub dwarf_version: u8,
    /// `-fdebug-prefix-map`.
    pub prefix_map: Vec<(PathBuf, PathBuf)>,
    /// `None` for one thread on each core.
    pub threads: Option<NonZeroUsize>,
}

impl Recipe {
    /// `inputs` with every option at its default.
    pub fn new(inputs: Vec<SourceInput>) -> Self {
        Self {
            inputs,
            c: c::Options::new(Target::HOST),
            recorded_flags: Vec::new(),
            quiet_results: false,
            backend: Backend::default(),
            debug_level: DebugLevel::None,
            dwarf_version: 5,
            prefix_map: Vec::new(),
            threads: None,
        }
    }

    pub fn target(&self) -> Target {
        self.c.target
    }

    pub fn opt_level(&self) -> OptLevel {
        self.c.opt_level
    }

    pub fn thread_count(&self) -> NonZeroUsize {
        let threads = self.threads.or_else(|| std::thread::available_parallelism().ok());
        threads.unwrap_or(NonZeroUsize::MIN)
    }

    pub fn hides_warnings(&self) -> bool {
        self.c.warning_flags.iter().any(|flag| flag == "-w")
    }

    /// Obeys `-w` and the `-W` flags for Kaleidoscope. The C front end does so itself.
    pub fn apply_warning_flags(&self, diagnostics: &mut Vec<Diagnostic>) {
        let mut flags = WarningFlags::default();
        self.c.warning_flags.iter().for_each(|flag| flags.apply(flag));
        diagnostics.retain_mut(|diagnostic| flags.admit(diagnostic));
    }

    pub(super) fn c_options(&self, input: &SourceInput) -> c::Options {
        let is_preprocessed = self.c.is_preprocessed || input.form == SourceForm::Preprocessed;
        c::Options { is_preprocessed, ..self.c.clone() }
    }

    /// The command line that makes one module from `files`, as a shell would read it.
    /// `recorded` applies the prefix map.
    pub fn producer(
        &self,
        language: Language,
        form: SourceForm,
        files: &[&Path],
        recorded: impl Fn(&Path) -> PathBuf,
    ) -> String {
        let level = if self.c.code.favours_size { "-Os" } else { self.opt_level().flag() };
        let debug = if self.c.records_macros { "-g3" } else { self.debug_level.flag() };
        let release = env!("CARGO_PKG_VERSION");
        let fixed = [PRODUCER, release, level, debug, "--target", self.target().triple()];
        let mut words = fixed.map(OsString::from).to_vec();
        if self.backend != Backend::Llvm {
            words.extend(["--backend", self.backend.name()].map(OsString::from));
        }
        if language == Language::C {
            words.extend(self.recorded_flags.iter().flat_map(|flag| match flag {
                RecordedFlag::Plain(words) => words.clone(),
                RecordedFlag::WithPath(name, path) => vec![name.into(), recorded(path).into()],
            }));
        } else if self.quiet_results {
            words.push("--quiet-results".into());
        }
        if form == SourceForm::Preprocessed {
            words.push("-fpreprocessed".into());
        }
        words.extend(["-x", language.name(), "--"].map(OsString::from));
        words.extend(files.iter().map(|file| recorded(file).into()));
        let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        shlex::try_join(words.iter().map(AsRef::as_ref)).expect("arguments hold no NUL")
    }

    /// Reads what [`Self::producer`] wrote; `None` for any other compiler's.
    pub fn from_producer(producer: &str) -> Option<Self> {
        let words = shlex::split(producer.strip_prefix(PRODUCER)?.strip_prefix(' ')?)?;
        let mut words: Words = words.into_iter().skip(1).map(OsString::from).collect();
        let mut reader = FlagReader::new(&[Topic::Source], Stage::Check);
        while words.front()? != "--" {
            reader.read_next(&mut words).ok()?;
        }
        words.into_iter().skip(1).for_each(|path| reader.add_file(path.into()));
        Some(reader.finish(|_| false).ok()?.recipe)
    }
}
