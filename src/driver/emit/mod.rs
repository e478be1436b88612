//! `--emit`: the program at some stage on its way to machine code.

#[cfg(feature = "llvm")]
mod annotated;

use super::build::Build;
use super::program::Reader;
use super::{Error, Exports, Program, Recipe, externs, needs_llvm, read_source};
use crate::backend::{Backend, Form};
use crate::ir::{self, Language, OptLevel};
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
    #[cfg(feature = "llvm")]
    #[error(transparent)]
    Annotation(#[from] crate::annotate::Error),
}

/// What to write.
pub struct Request {
    pub form: Emit,
    /// The levels of `--compare`, for a form that [`Emit::can_compare`].
    pub levels: Option<[OptLevel; 2]>,
    pub view: View,
}

/// How an annotated form is shown.
pub struct View {
    /// All, if there are none.
    pub functions: Vec<String>,
    pub hide_metadata: bool,
    pub colour: bool,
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
    if form != Emit::Ir && (recipe.backend != Backend::Llvm || !Backend::HAS_LLVM) {
        return Err(needs_llvm("any --emit but tokens, ast and ir").into());
    }
    #[cfg(feature = "llvm")]
    if form.is_annotated() {
        return annotated::text(request, recipe);
    }
    let mut program = translate(recipe, &read_source)?;
    if program.has_errors() {
        return Ok(Emitted { program, text: None });
    }
    let text = if form == Emit::Ir {
        let texts = program.modules.iter().map(|module| ir::text::print(module, &program.sources));
        Ok(texts.collect::<Vec<_>>().join("\n").into_bytes())
    } else {
        let build = Build::new(&program, recipe)?;
        build.whole(&build.jobs(), Form::LlvmIr)
    };
    let text = program.absorb(text)?;
    Ok(Emitted { program, text })
}

fn translate(recipe: &Recipe, read: Reader) -> Result<Program, Error> {
    let mut program = Program::translate(recipe, read, Exports::Yes)?;
    program.diagnostics.extend(externs::duplicates(&program));
    Ok(program)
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
