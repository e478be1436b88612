//! `--emit`: the program at some stage on its way to machine code.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::build::Build;
use super::program::Reader;
use super::{Error, Exports, Program, Recipe, externs, read_source};
use crate::annotate::{self, Annotator, Preprocessed};
use crate::ir::{self, Language, OptLevel};
use crate::llvm::{self, Form};
use crate::{c, kaleidoscope};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Emit {
    /// Tokens, one to a line
    Tokens,
    /// The syntax tree, with locations
    Ast,
    /// kaleidoc's own IR, with its scopes and stop points
    Ir,
    /// Basic blocks, with their edges and source lines
    Cfg,
    /// The same graph for Graphviz
    CfgDot,
    /// LLVM IR
    LlvmIr,
    /// LLVM bitcode
    LlvmBc,
    /// LLVM IR, with the source of each instruction in comments
    AnnotatedIr,
    /// Assembly, with the source of each instruction and the place of each variable
    AnnotatedAsm,
    /// A page with source, IR and assembly side by side
    Html,
    /// What `--print-changes` writes.
    #[value(skip)]
    Changes,
}

impl Emit {
    /// Whether it relates code to source, and so can be narrowed to some functions.
    pub fn is_annotated(self) -> bool {
        !matches!(self, Emit::Tokens | Emit::Ast | Emit::Ir | Emit::LlvmIr | Emit::LlvmBc)
    }

    /// Whether it can show two levels side by side.
    pub fn can_compare(self) -> bool {
        matches!(self, Emit::AnnotatedIr | Emit::AnnotatedAsm | Emit::Html)
    }
}

/// Why there is no text, though the program may be right.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Build(#[from] Error),
    #[error(transparent)]
    Annotation(#[from] annotate::Error),
}

/// What to write.
pub struct Request {
    pub form: Emit,
    /// The levels of `--compare`, for a form that [`Emit::can_compare`].
    pub levels: Option<[OptLevel; 2]>,
    pub view: annotate::Options,
}

/// A program and, unless it has errors, its text.
pub struct Emitted {
    pub program: Program,
    pub text: Option<Vec<u8>>,
}

/// Runs as much of the pipeline as the form needs.
pub fn text(request: &Request, recipe: &Recipe) -> Result<Emitted, Failure> {
    let form = request.form;
    if let Emit::Tokens | Emit::Ast = form {
        let mut program = Program::load(recipe, &read_source)?;
        let text = syntax(form, recipe, &mut program);
        return Ok(Emitted { program, text: Some(text.into_bytes()) });
    }
    if form.is_annotated() {
        return annotated(request, recipe);
    }
    let mut program = translate(recipe, &read_source)?;
    if program.has_errors() {
        return Ok(Emitted { program, text: None });
    }
    let text = if form == Emit::Ir {
        let texts = program.modules.iter().map(|module| ir::text::print(module, &program.sources));
        Ok(texts.collect::<Vec<_>>().join("\n").into_bytes())
    } else {
        llvm::whole(&Build::new(&program, recipe)?.jobs(), Form::LlvmIr)
    };
    let text = program.absorb(text.map_err(Error::from))?;
    Ok(Emitted { program, text })
}

fn translate(recipe: &Recipe, read: Reader) -> Result<Program, Error> {
    let mut program = Program::translate(recipe, read, Exports::Yes)?;
    program.diagnostics.extend(externs::duplicates(&program));
    Ok(program)
}

fn annotated(request: &Request, recipe: &Recipe) -> Result<Emitted, Failure> {
    let files = ReadOnce::default();
    let read = |path: &Path| files.read(path);
    let recipes = match request.levels {
        Some(levels) => levels.map(|level| at_level(recipe, level)).to_vec(),
        None => vec![recipe.clone()],
    };
    let mut reported = None;
    let mut programs = Vec::new();
    for recipe in &recipes {
        let program = translate(recipe, &read)?;
        if program.has_errors() {
            return Ok(Emitted { program, text: None });
        }
        reported = Some(program);
        // Keeping expansions changes what diagnostics say, so it takes a translation of its own.
        let c = c::Options { keeps_expansions: true, ..recipe.c.clone() };
        let mut quiet = Recipe { c, ..recipe.clone() };
        quiet.c.warning_flags.push("-w".to_owned());
        programs.push(translate(&quiet, &read)?);
    }
    let mut program = reported.expect("there is a recipe");
    let builds = programs.iter().zip(&recipes).map(|(program, recipe)| Build::new(program, recipe));
    let text = match annotate(request, &builds.collect::<Result<Vec<_>, _>>()?) {
        Err(annotate::Error::CodeGeneration(error)) => Err(Error::from(error)),
        other => Ok(other?.into_bytes()),
    };
    let text = program.absorb(text)?;
    Ok(Emitted { program, text })
}

/// The preprocessor tells the levels apart, so each is translated on its own.
fn at_level(recipe: &Recipe, level: OptLevel) -> Recipe {
    let mut recipe = recipe.clone();
    recipe.c.opt_level = level;
    recipe.c.code.favours_size = false;
    recipe
}

/// Keeps each file that is read, since a pipe cannot be read again.
#[derive(Default)]
struct ReadOnce(Mutex<FxHashMap<PathBuf, Vec<u8>>>);

impl ReadOnce {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(match files.entry(path.to_owned()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unknown) => unknown.insert(read_source(path)?).clone(),
        })
    }
}

fn annotate(request: &Request, builds: &[Build]) -> Result<String, annotate::Error> {
    let jobs: Vec<_> = builds.iter().map(Build::jobs).collect();
    let annotators = builds
        .iter()
        .zip(&jobs)
        .map(|(build, jobs)| Annotator::new(jobs, &preprocessed(build.program), &request.view));
    let annotators = annotators.collect::<Result<Vec<_>, _>>()?;
    match (request.form, &annotators[..]) {
        (Emit::Html, all) => annotate::html(all),
        (Emit::AnnotatedIr, [left, right]) => {
            annotate::comparison([left, right], annotate::Language::LlvmIr)
        }
        (Emit::AnnotatedAsm, [left, right]) => {
            annotate::comparison([left, right], annotate::Language::Assembly)
        }
        (Emit::AnnotatedIr, [only]) => only.annotated_ir(),
        (Emit::AnnotatedAsm, [only]) => only.annotated_assembly(),
        (Emit::Cfg, [only]) => only.cfg(),
        (Emit::CfgDot, [only]) => only.cfg_dot(),
        (Emit::Changes, [only]) => only.changes(),
        (form, all) => unreachable!("{form:?} is not an annotated form of {} builds", all.len()),
    }
}

/// For each module.
fn preprocessed(program: &Program) -> Vec<Preprocessed<'_>> {
    let of_module = |module: &ir::Module| {
        let inclusions = program.inclusions.iter().find(|it| module.files.contains(&it.input));
        let found = inclusions.into_iter().flat_map(|it| &it.found);
        Preprocessed {
            headers: found.filter(|it| !it.is_system).map(|it| it.file).collect(),
            expansions: inclusions.map(|it| &it.expansions),
        }
    };
    program.modules.iter().map(of_module).collect()
}

fn syntax(form: Emit, recipe: &Recipe, program: &mut Program) -> String {
    let print =
        if form == Emit::Tokens { kaleidoscope::print_tokens } else { kaleidoscope::print_ast };
    let (mut text, diagnostics) = print(&program.sources, &program.files(Language::Kaleidoscope));
    program.diagnostics = diagnostics;
    recipe.apply_warning_flags(&mut program.diagnostics);
    let print = if form == Emit::Tokens { c::print_tokens } else { c::print_ast };
    let printed = program.for_each_c_input(recipe, |sources, file, options| {
        print(sources, file, options, &read_source)
    });
    for (_, (more, diagnostics)) in printed {
        text.push_str(&more);
        program.diagnostics.extend(diagnostics);
    }
    text
}
