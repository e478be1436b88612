//! `--emit`: the program at some stage on its way to machine code.

use super::build::Build;
use super::{Error, Exports, Program, Recipe, externs, read_source};
use crate::annotate::{self, Annotator};
use crate::ir::{self, Language};
use crate::llvm::{self, Form, Job};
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
}

/// Why there is no text, though the program may be right.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Build(#[from] Error),
    #[error(transparent)]
    Annotation(#[from] annotate::Error),
}

/// Runs as much of the pipeline as the text `form` needs. The text is `None` after an error.
pub fn text(
    form: Emit,
    recipe: &Recipe,
    view: &annotate::Options,
) -> Result<(Program, Option<Vec<u8>>), Failure> {
    if let Emit::Tokens | Emit::Ast = form {
        let mut program = Program::load(recipe, &read_source)?;
        let text = syntax(form, recipe, &mut program);
        return Ok((program, Some(text.into_bytes())));
    }
    let mut program = Program::translate(recipe, &read_source, Exports::Yes)?;
    program.diagnostics.extend(externs::duplicates(&program));
    if program.has_errors() {
        return Ok((program, None));
    }
    let build = Build::new(&program, recipe)?;
    let text = match form {
        Emit::Ir => {
            let texts =
                program.modules.iter().map(|module| ir::text::print(module, &program.sources));
            Ok(texts.collect::<Vec<_>>().join("\n").into_bytes())
        }
        Emit::LlvmIr => llvm::whole(&build.jobs(), Form::LlvmIr),
        _ => match annotated(form, &build.jobs(), view) {
            Err(annotate::Error::CodeGeneration(error)) => Err(error),
            other => Ok(other?.into_bytes()),
        },
    };
    let text = program.absorb(text.map_err(Error::from))?;
    Ok((program, text))
}

fn annotated(
    form: Emit,
    jobs: &[Job],
    view: &annotate::Options,
) -> Result<String, annotate::Error> {
    let annotator = Annotator::new(jobs, view)?;
    match form {
        Emit::Cfg => annotator.cfg(),
        Emit::CfgDot => annotator.cfg_dot(),
        Emit::AnnotatedIr => annotator.annotated_ir(),
        Emit::AnnotatedAsm => annotator.annotated_assembly(),
        Emit::Html => annotator.html(),
        Emit::Changes => annotator.changes(),
        Emit::Tokens | Emit::Ast | Emit::Ir | Emit::LlvmIr | Emit::LlvmBc => {
            unreachable!("{form:?} is not annotated")
        }
    }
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
