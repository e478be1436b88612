//! `--emit` and the options that go with it.

use std::path::Path;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::driver::Recipe;
use crate::driver::emit::{self, Emit, Emitted, Request, View};
use crate::ir::OptLevel;

#[derive(clap::Args)]
pub struct EmitOptions {
    /// Write this form of the program; text goes to standard output unless -o is given
    #[arg(long, value_name = "FORM", help_heading = "Reading the code")]
    emit: Option<Emit>,

    /// Write what each optimisation pass changed, and which lines and variables it dropped
    #[arg(long, help_heading = "Reading the code")]
    print_changes: bool,

    /// Show the code of two levels side by side, as in --compare -O0 -O2
    #[arg(long, num_args = 2, value_names = ["LEVEL", "LEVEL"], allow_hyphen_values = true)]
    #[arg(value_parser = level_parser(), help_heading = "Reading the code")]
    compare: Vec<OptLevel>,

    /// Show only this function and its inlined copies; may be given more than once
    #[arg(long = "function", value_name = "NAME", help_heading = "Reading the code")]
    functions: Vec<String>,

    /// Leave debug metadata and directives out of annotated IR and assembly
    #[arg(long, help_heading = "Reading the code")]
    hide_metadata: bool,
}

/// Options that do not go together.
#[derive(Debug, thiserror::Error)]
enum Conflict {
    #[error("-O0 runs no passes: give --print-changes -Og, -O1, -O2 or -O3")]
    NoPasses,
    #[error("--print-changes shows only annotated IR: leave out --emit")]
    ChangesInOtherForm,
    #[error(
        "{0} needs --print-changes, --compare, or --emit annotated-ir, annotated-asm, cfg, cfg-dot \
         or html"
    )]
    NothingToNarrow(&'static str),
    #[error("--compare goes only with --emit annotated-asm, annotated-ir or html")]
    NothingToCompare,
}

fn level_parser() -> impl TypedValueParser<Value = OptLevel> {
    let levels = OptLevel::value_variants();
    PossibleValuesParser::new(levels.iter().map(|level| level.flag())).map(|flag| {
        *levels.iter().find(|level| level.flag() == flag).expect("it is one of the flags")
    })
}

impl EmitOptions {
    pub fn is_given(&self) -> bool {
        self.emit.is_some()
            || self.print_changes
            || self.levels().is_some()
            || self.narrows().is_some()
    }

    fn levels(&self) -> Option<[OptLevel; 2]> {
        self.compare.last_chunk().copied()
    }

    /// An option that was given, and that only the annotated forms take.
    fn narrows(&self) -> Option<&'static str> {
        let function = (!self.functions.is_empty()).then_some("--function");
        function.or(self.hide_metadata.then_some("--hide-metadata"))
    }

    fn form(&self, level: OptLevel) -> Result<Option<Emit>, Conflict> {
        if self.levels().is_some() {
            let form = self.emit.unwrap_or(Emit::AnnotatedAsm);
            let is_possible = form.can_compare() && !self.print_changes;
            return if is_possible { Ok(Some(form)) } else { Err(Conflict::NothingToCompare) };
        }
        let form = match (self.print_changes, self.emit) {
            (false, form) => form,
            (true, _) if level == OptLevel::O0 => return Err(Conflict::NoPasses),
            (true, None | Some(Emit::AnnotatedIr)) => Some(Emit::Changes),
            (true, Some(_)) => return Err(Conflict::ChangesInOtherForm),
        };
        match self.narrows() {
            Some(option) if !form.is_some_and(Emit::is_annotated) => {
                Err(Conflict::NothingToNarrow(option))
            }
            _ => Ok(form),
        }
    }

    /// `None` if no text form was asked for.
    pub(super) fn text(
        &self,
        recipe: &Recipe,
        output: Option<&Path>,
    ) -> super::Result<Option<Emitted>> {
        let Some(form) = self.form(recipe.opt_level())?.filter(|&form| form != Emit::LlvmBc) else {
            return Ok(None);
        };
        let has_colour = anstream::stdout().current_choice() != anstream::ColorChoice::Never;
        let view = View {
            functions: self.functions.clone(),
            hide_metadata: self.hide_metadata,
            colour: has_colour && output.is_none_or(|path| path == "-"),
        };
        Ok(Some(emit::text(&Request { form, levels: self.levels(), view }, recipe)?))
    }
}
