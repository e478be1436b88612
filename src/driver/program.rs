//! Reads a recipe's sources and runs the front ends.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::Builder;

use super::{Error, Recipe};
use crate::c::{self, Included, TextStyle};
use crate::diagnostic::Diagnostic;
use crate::ir::checks::{Kind, KindSet};
use crate::ir::{self, DebugLevel, Language, OptLevel};
use crate::kaleidoscope;
use crate::source::expansions::Expansions;
use crate::source::{self, FileId, SourceFile, Sources};
use crate::support::activity;
use crate::support::parallel;

/// What diagnostics and debuggers call standard input.
pub(super) const STANDARD_INPUT: &str = "<stdin>";

/// Reads a source for any of the threads that translate.
pub type Reader<'a> = &'a (dyn Fn(&Path) -> std::io::Result<Vec<u8>> + Sync);

type TranslateC = fn(&mut Sources, FileId, &c::Options, c::Reader) -> c::Translation;

/// Reads a file, or standard input for `-`. It is the usual [`Reader`].
pub fn read_source(path: &Path) -> std::io::Result<Vec<u8>> {
    if path == "-" { source::read_from(std::io::stdin(), 0) } else { source::read(path) }
}

/// Whether code that we do not see may call the program's functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exports {
    Yes,
    No,
}

/// The headers and macros of one C input.
pub struct Inclusions {
    pub input: FileId,
    pub found: Vec<Included>,
    /// Those that `-MG` let pass.
    pub missing: Vec<PathBuf>,
    pub expansions: Expansions,
}

/// The sources of one command, and what the front ends made of them.
pub struct Program {
    pub sources: Sources,
    /// The recipe's inputs, in order.
    pub inputs: Vec<(FileId, Language)>,
    pub inclusions: Vec<Inclusions>,
    /// One for all the Kaleidoscope files, then one for each C file. Complete only without errors.
    pub modules: Vec<ir::Module>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Program {
    /// Reads the inputs and does no more.
    pub fn load(recipe: &Recipe, read: Reader) -> Result<Self, Error> {
        let mut files = Vec::new();
        for input in &recipe.inputs {
            let bytes =
                read(&input.path).map_err(|error| Error::Read(input.path.clone(), error))?;
            let is_piped = input.path == Path::new("-");
            let path = if is_piped { PathBuf::from(STANDARD_INPUT) } else { input.path.clone() };
            files.push(SourceFile::new(path, bytes));
        }
        let sources = Sources::of_inputs(files);
        let languages = recipe.inputs.iter().map(|input| input.language);
        Ok(Self {
            inputs: sources.inputs().zip(languages).collect(),
            sources,
            inclusions: Vec::new(),
            modules: Vec::new(),
            diagnostics: Vec::new(),
        })
    }

    /// Reads the inputs and compiles them to IR.
    pub fn translate(recipe: &Recipe, read: Reader, exports: Exports) -> Result<Self, Error> {
        let mut program = Self::load(recipe, read)?;
        let large = program.large_inputs(recipe);
        std::thread::scope(|scope| {
            // The back end would wait for these. If the system refuses a thread, it does.
            let index = || large.iter().for_each(|file| file.prepare_for_debug_info());
            let indexer = (!large.is_empty()).then(|| Builder::new().spawn_scoped(scope, index));
            program.run_front_ends(recipe, read, exports, c::translate);
            // Only `join` waits until the thread is gone, which a debugger of `run` needs.
            indexer.into_iter().flatten().for_each(|it| it.join().expect("indexing cannot panic"));
        });
        for module in &mut program.modules {
            module.settings = recipe.c.code.clone();
            // Nothing is wrong with the program, so `-Werror` leaves these as they are.
            let warnings = super::limits::spare_optimisers(module, recipe.opt_level());
            program.diagnostics.extend(warnings.into_iter().filter(|_| !recipe.hides_warnings()));
        }
        if !program.has_errors() {
            program.add_checks(recipe);
            for module in &program.modules {
                ir::validate(module, recipe.thread_count())?;
            }
        }
        Ok(program)
    }

    /// The inputs whose checksums and line tables are worth a thread.
    fn large_inputs(&self, recipe: &Recipe) -> Vec<Arc<SourceFile>> {
        const LARGE: usize = 1 << 20;
        let is_wanted = recipe.debug_level != DebugLevel::None && recipe.thread_count().get() > 1;
        let files = self.inputs.iter().map(|&(file, _)| self.sources.file(file));
        files.filter(|file| is_wanted && file.text().len() > LARGE).cloned().collect()
    }

    /// The front ends' IR, with nothing added for a back end and no validation.
    pub(super) fn lower(
        recipe: &Recipe,
        read: Reader,
        exports: Exports,
        translate_c: TranslateC,
    ) -> Result<Self, Error> {
        let mut program = Self::load(recipe, read)?;
        program.run_front_ends(recipe, read, exports, translate_c);
        Ok(program)
    }

    fn run_front_ends(
        &mut self,
        recipe: &Recipe,
        read: Reader,
        exports: Exports,
        translate_c: TranslateC,
    ) {
        let kaleidoscope_files = self.files(Language::Kaleidoscope);
        if !kaleidoscope_files.is_empty() {
            let has_c = kaleidoscope_files.len() < self.inputs.len();
            let exports = exports == Exports::Yes || has_c;
            let options = kaleidoscope::Options {
                quiet_results: recipe.quiet_results,
                exports,
                has_checks: !recipe.c.code.checks.is_empty(),
            };
            let (module, diagnostics) =
                kaleidoscope::translate(&self.sources, &kaleidoscope_files, options);
            self.modules.extend(module);
            self.diagnostics = diagnostics;
            recipe.apply_warning_flags(&mut self.diagnostics);
        }
        let translations = self.for_each_c_input(recipe, |sources, file, options| {
            translate_c(sources, file, options, read)
        });
        for (input, c::Translation { module, diagnostics, included, expansions }) in translations {
            self.modules.extend(module);
            self.diagnostics.extend(diagnostics);
            let missing = Vec::new();
            self.inclusions.push(Inclusions { input, found: included, missing, expansions });
        }
    }

    /// Gives the modules what `--check` and `-fsanitize` ask for.
    pub(super) fn add_checks(&mut self, recipe: &Recipe) {
        for module in &mut self.modules {
            // At `-Og` a load has no line of its own, so the sanitizer's report would have none.
            if recipe.c.code.sanitizes_addresses && recipe.opt_level() == OptLevel::Og {
                module.functions.values_mut().for_each(|it| it.behaviour.is_unoptimised = true);
            }
            let mut kinds = recipe.c.code.checks.of(module.language);
            if module.language == Language::C && recipe.c.dialect.signed_overflow_wraps {
                kinds = kinds.without(KindSet::of(&[Kind::Overflow]));
            }
            if !kinds.is_empty() {
                ir::checks::add(module, &self.sources, kinds);
            }
        }
    }

    /// Reads the inputs and finds their mistakes. No IR is kept.
    pub fn check(recipe: &Recipe, read: Reader) -> Result<Self, Error> {
        let mut program = Self::load(recipe, read)?;
        program.diagnostics =
            kaleidoscope::check(&program.sources, &program.files(Language::Kaleidoscope));
        recipe.apply_warning_flags(&mut program.diagnostics);
        let checked = program.for_each_c_input(recipe, |sources, file, options| {
            c::check(sources, file, options, read)
        });
        program.diagnostics.extend(checked.into_iter().flat_map(|(_, diagnostics)| diagnostics));
        Ok(program)
    }

    /// Reads the inputs, and gives the preprocessed text of each that is C.
    pub fn preprocess(
        recipe: &Recipe,
        read: Reader,
        style: TextStyle,
    ) -> Result<(Self, Vec<Vec<u8>>), Error> {
        let mut program = Self::load(recipe, read)?;
        let results = program.for_each_c_input(recipe, |sources, file, options| {
            c::preprocess_text(sources, file, options, read, style)
        });
        let mut texts = Vec::new();
        for (input, c::Preprocessed { text, diagnostics, included, missing }) in results {
            texts.push(text.into());
            program.diagnostics.extend(diagnostics);
            let expansions = Expansions::default();
            program.inclusions.push(Inclusions { input, found: included, missing, expansions });
        }
        Ok((program, texts))
    }

    /// Runs `job` on the C inputs side by side, and gives the results in the inputs' order.
    pub(super) fn for_each_c_input<R: Send>(
        &mut self,
        recipe: &Recipe,
        job: impl Fn(&mut Sources, FileId, &c::Options) -> R + Sync,
    ) -> Vec<(FileId, R)> {
        let mut parts = std::mem::take(&mut self.sources).split();
        let inputs = parts.iter_mut().zip(&self.inputs).zip(&recipe.inputs);
        let c_inputs = inputs.filter(|(_, input)| input.language == Language::C).collect();
        let results =
            parallel::map(c_inputs, recipe.thread_count(), |((sources, &(file, _)), input)| {
                let _activity = activity::begin("reading", &input.path.to_string_lossy());
                (file, job(sources, file, &recipe.c_options(input)))
            });
        self.sources = Sources::join(parts);
        results
    }

    /// The inputs in one language.
    pub fn files(&self, language: Language) -> Vec<FileId> {
        self.inputs.iter().filter(|input| input.1 == language).map(|input| input.0).collect()
    }

    /// Which of the recipe's inputs `module` starts with. The REPL's modules start with none.
    pub fn first_input(&self, module: &ir::Module) -> Option<usize> {
        let first = module.files.first()?;
        self.inputs.binary_search_by_key(first, |&(file, _)| file).ok()
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn path(&self, file: FileId) -> &Path {
        self.sources.file(file).path()
    }
}
