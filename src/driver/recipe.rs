//! What to compile, and how. A build records its recipe in `DW_AT_producer`, so that `verify` can
//! work out from a binary alone what its source requires.

use std::path::{Path, PathBuf};

use crate::ir::{DebugLevel, Language, OptLevel, Target};

/// The first word of a producer string. The second is the release, which versions the rest.
const PRODUCER: &str = "kaleidoc";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceInput {
    /// `-` is standard input.
    pub path: PathBuf,
    pub language: Language,
}

impl SourceInput {
    /// `.c` and `.dc` are C, and any other file is Kaleidoscope, unless `language` is given.
    pub fn new(path: PathBuf, language: Option<Language>) -> Self {
        let is_c = path.extension().is_some_and(|extension| extension == "c" || extension == "dc");
        let by_name = if is_c { Language::C } else { Language::Kaleidoscope };
        Self { path, language: language.unwrap_or(by_name) }
    }
}

/// Whether `path` names an object or a library, such as `a.o` or `libm.so.6`.
pub fn is_for_linker(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let unversioned =
        name.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.');
    name.ends_with(".o") || name.ends_with(".a") || unversioned.ends_with(".so")
}

/// Everything that decides a program's IR, and how that is compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub inputs: Vec<SourceInput>,
    pub target: Target,
    pub opt_level: OptLevel,
    pub debug_level: DebugLevel,
    pub quiet_results: bool,
    /// `-I`.
    pub include_folders: Vec<PathBuf>,
    /// `-D`.
    pub definitions: Vec<String>,
}

impl Recipe {
    /// `inputs` with every option at its default.
    pub fn new(inputs: Vec<SourceInput>) -> Self {
        let (opt_level, debug_level, quiet_results, include_folders, definitions) =
            Default::default();
        Self {
            inputs,
            target: Target::HOST,
            opt_level,
            debug_level,
            quiet_results,
            include_folders,
            definitions,
        }
    }

    /// The command line that makes one module from `files`, as a shell would read it.
    pub fn producer(
        &self,
        language: Language,
        files: &[&Path],
        recorded: impl Fn(&Path) -> PathBuf,
    ) -> String {
        let path = |path: &Path| recorded(path).to_string_lossy().into_owned();
        let fixed =
            [PRODUCER, env!("CARGO_PKG_VERSION"), self.opt_level.flag(), self.debug_level.flag()];
        let mut words = fixed.map(str::to_owned).to_vec();
        words.extend(["--target".to_owned(), self.target.triple().to_owned()]);
        if language == Language::C {
            words.extend(
                self.include_folders.iter().flat_map(|folder| ["-I".to_owned(), path(folder)]),
            );
            words.extend(
                self.definitions
                    .iter()
                    .flat_map(|definition| ["-D".to_owned(), definition.clone()]),
            );
        } else if self.quiet_results {
            words.push("--quiet-results".to_owned());
        }
        words.extend(["-x", language.name(), "--"].map(str::to_owned));
        words.extend(files.iter().map(|file| path(file)));
        shlex::try_join(words.iter().map(String::as_str)).expect("arguments hold no NUL")
    }

    /// Reads what [`Self::producer`] wrote; `None` for any other compiler's.
    pub fn from_producer(producer: &str) -> Option<Self> {
        use clap::ValueEnum;
        let mut words =
            shlex::split(producer.strip_prefix(PRODUCER)?.strip_prefix(' ')?)?.into_iter().skip(1);
        let (mut recipe, mut language) = (Self::new(Vec::new()), None);
        loop {
            match words.next()?.as_str() {
                "--" => break,
                "-g" => recipe.debug_level = DebugLevel::Full,
                "-gline-tables-only" => recipe.debug_level = DebugLevel::LineTables,
                "--quiet-results" => recipe.quiet_results = true,
                "--target" => recipe.target = words.next()?.parse().ok()?,
                "-I" => recipe.include_folders.push(words.next()?.into()),
                "-D" => recipe.definitions.push(words.next()?),
                "-x" => language = Some(Language::from_str(&words.next()?, false).ok()?),
                other => {
                    recipe.opt_level = OptLevel::from_str(other.strip_prefix("-O")?, false).ok()?
                }
            }
        }
        recipe.inputs = words.map(|path| SourceInput::new(path.into(), language)).collect();
        Some(recipe)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_producer_gives_back_its_recipe() {
        let path = PathBuf::from("-odd 'name' 日本.txt");
        let recipe = Recipe {
            target: "riscv64".parse().unwrap(),
            opt_level: OptLevel::Og,
            debug_level: DebugLevel::Full,
            include_folders: vec!["my headers".into()],
            definitions: vec!["TEXT=\"a $b\"".into()],
            ..Recipe::new(vec![SourceInput::new(path.clone(), Some(Language::C))])
        };
        let producer = recipe.producer(Language::C, &[&path], Path::to_owned);
        assert_eq!(Recipe::from_producer(&producer), Some(recipe));
        assert_eq!(Recipe::from_producer("clang version 22.1.8"), None);
    }

    #[test]
    fn the_first_release_s_producer_is_read() {
        let producer = "kaleidoc 0.1.0 -O2 -g --target aarch64-unknown-linux-gnu --quiet-results -x kaleidoscope -- a.ks b.c";
        let recipe = Recipe::from_producer(producer).unwrap();
        assert_eq!((recipe.opt_level, recipe.quiet_results), (OptLevel::O2, true));
        assert_eq!(
            recipe.inputs[1],
            SourceInput { path: "b.c".into(), language: Language::Kaleidoscope }
        );
    }
}
