//! `kaleidoc -c`, as a function.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::{Error, Finding, Level};
use crate::driver::build::Build;
use crate::driver::flags::{FlagReader, Topic, Words};
use crate::driver::invocation::Stage;
use crate::driver::{self, Exports, Program, Recipe};
use crate::{report, source};

/// A language that kaleidoc compiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// The language of LLVM's tutorial.
    Kaleidoscope,
    /// C.
    C,
}

/// The options of `kaleidoc -c`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompileOptions {
    /// The source's language.
    pub language: Language,
    /// It starts as [`Level::O0`].
    pub level: Level,
    /// Whether the object has DWARF, as with `-g`. It starts as `true`.
    pub debug_info: bool,
    /// A triple such as `aarch64-linux-gnu`; `None` for this machine.
    pub target: Option<String>,
    /// Where C's headers are sought, as with `-I`.
    pub include_folders: Vec<PathBuf>,
    /// The names and bodies of C macros, as with `-D`.
    pub macros: Vec<(String, String)>,
}

impl CompileOptions {
    /// The defaults for `language`.
    pub fn new(language: Language) -> Self {
        Self {
            language,
            level: Level::O0,
            debug_info: true,
            target: None,
            include_folders: Vec::new(),
            macros: Vec::new(),
        }
    }

    /// By way of the command's flags, so that `DW_AT_producer` records what `verify` needs.
    fn recipe(&self, path: &Path) -> Result<Recipe, Error> {
        let language = if self.language == Language::C { "c" } else { "kaleidoscope" };
        let level = format!("-O{}", self.level.inner().suffix());
        let debug = if self.debug_info { "-g" } else { "-g0" };
        let mut words: Words = ["-x", language, &level, debug].map(OsString::from).into();
        words.extend(self.target.iter().map(|triple| format!("--target={triple}").into()));
        words.extend(self.include_folders.iter().flat_map(|it| ["-I".into(), it.into()]));
        words.extend(self.macros.iter().map(|(name, body)| format!("-D{name}={body}").into()));
        let has_nul = |word: &OsStr| word.as_encoded_bytes().contains(&0);
        if has_nul(path.as_os_str()) || words.iter().any(|word| has_nul(word)) {
            return Err(Error::Options("an option or the path holds a NUL".into()));
        }
        let mut reader = FlagReader::new(&[Topic::Source], Stage::Object);
        while !words.is_empty() {
            reader.read_next(&mut words).map_err(|error| Error::Options(error.to_string()))?;
        }
        reader.add_file(path.to_owned());
        Ok(reader.finish(|_| false).map_err(|error| Error::Options(error.to_string()))?.recipe)
    }
}

/// What [`compile`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// A relocatable ELF file.
    pub bytes: Vec<u8>,
    /// What the command would have printed.
    pub warnings: Vec<Finding>,
}

/// Compiles `source` to an object. `path` is its name in messages and in DWARF, and need not exist;
/// headers are read from disk.
///
/// ```
/// use kaleidoc::{CompileOptions, Error, Language, VerifyOptions, compile, verify_bytes};
///
/// let options = CompileOptions::new(Language::Kaleidoscope);
/// let object = compile("twice.ks", "def twice(x) x * 2;", &options)?;
/// assert!(verify_bytes("twice.o", &object.bytes, &VerifyOptions::default())?.passed());
///
/// let Err(Error::Source(mistakes)) = compile("oops.ks", "def f(x) y;", &options) else { panic!() };
/// assert_eq!(mistakes[0].rule, "unknown-variable");
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Options`], [`Error::Source`] and [`Error::Compiler`].
pub fn compile(
    path: impl AsRef<Path>,
    source: impl AsRef<[u8]>,
    options: &CompileOptions,
) -> Result<Object, Error> {
    let path = path.as_ref();
    let text = source.as_ref();
    let recipe = options.recipe(path)?;
    let read =
        |wanted: &Path| if wanted == path { Ok(text.to_vec()) } else { source::read(wanted) };
    let failed = |error: driver::Error| Error::Compiler(error.to_string());
    let mut program = Program::translate(&recipe, &read, Exports::Yes).map_err(failed)?;
    let mut products = None;
    if !program.has_errors() {
        let made =
            Build::new(&program, &recipe).and_then(|build| build.files(None, Some(path), None));
        products = program.absorb(made).map_err(failed)?;
    }
    match products.and_then(|mut products| products.pop()) {
        Some(product) => Ok(Object { bytes: product.contents, warnings: findings(&program) }),
        None => Err(Error::Source(findings(&program))),
    }
}

fn findings(program: &Program) -> Vec<Finding> {
    let finding = |diagnostic: &crate::diagnostic::Diagnostic| {
        let span = diagnostic.primary.span;
        let at = program.sources.position(span);
        let location = report::Location {
            path: program.path(span.file).display().to_string(),
            line: Some(at.line.into()),
            column: Some(at.column.into()),
        };
        Finding::of(report::Finding {
            severity: diagnostic.severity,
            location: Some(location),
            detail: diagnostic.help.clone(),
            ..report::Finding::error(diagnostic.code, &diagnostic.message)
        })
    };
    program.diagnostics.iter().map(finding).collect()
}
