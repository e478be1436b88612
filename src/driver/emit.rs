//! `--emit`: the program at some stage on its way to machine code.

use super::build::{Build, BuildOptions};
use super::{Error, Exports, Program, Recipe, externs, read_source};
use crate::ir::Language;
use crate::llvm::{self, Form};
use crate::{c, kaleidoscope};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Emit {
    /// Tokens, one to a line
    Tokens,
    /// The syntax tree, with locations
    Ast,
    /// LLVM IR
    LlvmIr,
    /// LLVM bitcode
    LlvmBc,
}

/// Runs as much of the pipeline as the text `form` needs. The text is `None` after an error.
pub fn text(
    form: Emit,
    recipe: &Recipe,
    options: &BuildOptions,
) -> Result<(Program, Option<Vec<u8>>), Error> {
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
    let text = llvm::whole(&Build::new(&program, recipe, options)?.jobs(), Form::LlvmIr)?;
    Ok((program, Some(text)))
}

fn syntax(form: Emit, recipe: &Recipe, program: &mut Program) -> String {
    let print =
        if form == Emit::Tokens { kaleidoscope::print_tokens } else { kaleidoscope::print_ast };
    let (mut text, diagnostics) = print(&program.sources, &program.files(Language::Kaleidoscope));
    program.diagnostics = diagnostics;
    for file in program.files(Language::C) {
        let print = if form == Emit::Tokens { c::print_tokens } else { c::print_ast };
        let (more, diagnostics) =
            print(&mut program.sources, file, &recipe.c_options(), &read_source);
        text.push_str(&more);
        program.diagnostics.extend(diagnostics);
    }
    text
}
