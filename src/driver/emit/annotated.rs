//! The forms that relate code to source.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Emit, Emitted, Failure, Request, View, translate};
use crate::annotate::{self, Annotator, Preprocessed};
use crate::c;
use crate::driver::build::Build;
use crate::driver::{Error, Program, Recipe, read_source};
use crate::ir::{self, OptLevel};

pub fn text(request: &Request, recipe: &Recipe) -> Result<Emitted, Failure> {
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
    let View { ref functions, hide_metadata, colour } = request.view;
    let view = annotate::Options { functions: functions.clone(), hide_metadata, colour };
    let jobs: Vec<_> = builds.iter().map(Build::jobs).collect();
    let annotators = builds
        .iter()
        .zip(&jobs)
        .map(|(build, jobs)| Annotator::new(jobs, &preprocessed(build.program), &view));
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
