//! `--emit` and the options that go with it.

use std::path::Path;

use crate::annotate;
use crate::driver::emit::{self, Emit};
use crate::driver::{Program, Recipe};
use crate::ir::OptLevel;

#[derive(clap::Args)]
pub struct EmitOptions {
    /// Write this form of the program; text goes to standard output unless -o is given
    #[arg(long, value_name = "FORM", help_heading = "Reading the code")]
    emit: Option<Emit>,

    /// Write what each optimisation pass changed, and which lines and variables it dropped
    #[arg(long, help_heading = "Reading the code")]
    print_changes: bool,

    /// Show only this function; may be given more than once
    #[arg(long = "function", value_name = "NAME", help_heading = "Reading the code")]
    functions: Vec<String>,

    /// Leave debug metadata and directives out of annotated IR and assembly
    #[arg(long, help_heading = "Reading the code")]
    hide_metadata: bool,
}

impl EmitOptions {
    pub fn is_given(&self) -> bool {
        self.emit.is_some() || self.print_changes || self.narrows().is_some()
    }

    /// An option that was given, and that only the annotated forms take.
    fn narrows(&self) -> Option<&str> {
        let function = (!self.functions.is_empty()).then_some("--function");
        function.or(self.hide_metadata.then_some("--hide-metadata"))
    }

    fn form(&self, level: OptLevel) -> Result<Option<Emit>, String> {
        let form = match (self.print_changes, self.emit) {
            (false, form) => form,
            (true, _) if level == OptLevel::O0 => {
                return Err("-O0 runs no passes: give --print-changes -Og, -O1, -O2 or -O3".into());
            }
            (true, None | Some(Emit::AnnotatedIr)) => Some(Emit::Changes),
            (true, Some(_)) => {
                return Err("--print-changes shows only annotated IR: leave out --emit".into());
            }
        };
        match self.narrows() {
            Some(option) if !form.is_some_and(Emit::is_annotated) => Err(format!(
                "{option} needs --print-changes, or --emit annotated-ir, annotated-asm, cfg, \
                 cfg-dot or html"
            )),
            _ => Ok(form),
        }
    }

    /// The program and, unless it has errors, its text. `None` if no text form was asked for.
    pub(super) fn text(
        &self,
        recipe: &Recipe,
        output: Option<&Path>,
    ) -> super::Result<Option<(Program, Option<Vec<u8>>)>> {
        let Some(form) = self.form(recipe.opt_level())?.filter(|&form| form != Emit::LlvmBc) else {
            return Ok(None);
        };
        let has_colour = anstream::stdout().current_choice() != anstream::ColorChoice::Never;
        let view = annotate::Options {
            functions: self.functions.clone(),
            hide_metadata: self.hide_metadata,
            colour: has_colour && output.is_none_or(|path| path == "-"),
        };
        Ok(Some(emit::text(form, recipe, &view)?))
    }
}
