//! Reads a recipe's sources and runs the front ends.

use std::path::{Path, PathBuf};

use super::{Error, Recipe};
use crate::c::{self, Reader};
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Language};
use crate::kaleidoscope;
use crate::source::{self, FileId, SourceFile, Sources};

/// What diagnostics and debuggers call standard input.
pub(super) const STANDARD_INPUT: &str = "<stdin>";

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

/// The sources of one command, and what the front ends made of them.
pub struct Program {
    pub sources: Sources,
    /// The recipe's inputs, in order.
    pub inputs: Vec<(FileId, Language)>,
    /// The files that each C input included.
    pub included: Vec<(FileId, Vec<FileId>)>,
    /// One for all the Kaleidoscope files, then one for each C file. Complete only without errors.
    pub modules: Vec<ir::Module>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Program {
    /// Reads the inputs and does no more.
    pub fn load(recipe: &Recipe, read: Reader) -> Result<Self, Error> {
        let (mut sources, mut inputs) = (Sources::default(), Vec::new());
        for input in &recipe.inputs {
            let bytes =
                read(&input.path).map_err(|error| Error::Read(input.path.clone(), error))?;
            let path = if input.path == Path::new("-") {
                PathBuf::from(STANDARD_INPUT)
            } else {
                input.path.clone()
            };
            inputs.push((sources.add(SourceFile::new(path, bytes)), input.language));
        }
        Ok(Self {
            sources,
            inputs,
            included: Vec::new(),
            modules: Vec::new(),
            diagnostics: Vec::new(),
        })
    }

    /// Reads the inputs and compiles them to IR.
    pub fn translate(recipe: &Recipe, read: Reader, exports: Exports) -> Result<Self, Error> {
        let mut program = Self::load(recipe, read)?;
        let (kaleidoscope_files, c_files) =
            (program.files(Language::Kaleidoscope), program.files(Language::C));
        if !kaleidoscope_files.is_empty() {
            let exports = exports == Exports::Yes || !c_files.is_empty();
            let options = kaleidoscope::Options { quiet_results: recipe.quiet_results, exports };
            let (module, diagnostics) =
                kaleidoscope::translate(&program.sources, &kaleidoscope_files, options);
            program.modules.extend(module);
            program.diagnostics.extend(diagnostics);
        }
        for file in c_files {
            let translation = c::translate(&mut program.sources, file, &recipe.c_options(), read);
            program.modules.extend(translation.module);
            program.diagnostics.extend(translation.diagnostics);
            program.included.push((file, translation.included.iter().map(|it| it.file).collect()));
        }
        debug_assert_eq!(program.modules.iter().try_for_each(ir::validate), Ok(()));
        Ok(program)
    }

    /// Reads the inputs and finds their mistakes, without making IR.
    pub fn check(recipe: &Recipe, read: Reader) -> Result<Self, Error> {
        let mut program = Self::load(recipe, read)?;
        program.diagnostics =
            kaleidoscope::check(&program.sources, &program.files(Language::Kaleidoscope));
        for file in program.files(Language::C) {
            program.diagnostics.extend(c::check(
                &mut program.sources,
                file,
                &recipe.c_options(),
                read,
            ));
        }
        Ok(program)
    }

    /// The inputs in one language.
    pub fn files(&self, language: Language) -> Vec<FileId> {
        self.inputs.iter().filter(|input| input.1 == language).map(|input| input.0).collect()
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn path(&self, file: FileId) -> &Path {
        self.sources.file(file).path()
    }
}

impl Recipe {
    pub(super) fn c_options(&self) -> c::Options {
        let (include_folders, definitions) =
            (self.include_folders.clone(), self.definitions.clone());
        let macros = definitions.into_iter().map(c::MacroOption::Define).collect();
        c::Options { include_folders, macros, ..c::Options::new(self.target) }
    }
}
