//! The options of code generation and linking, which `kaleidoc`, `run` and `debug` share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::options::{DiagnosticOptions, SourceOptions};
use crate::driver::Recipe;
use crate::driver::build::BuildOptions;
use crate::driver::link::{DEFAULT_LINKER, LinkOptions};
use crate::ir::{DebugLevel, OptLevel};

/// Everything that it takes to build a program.
#[derive(clap::Args)]
pub struct ProgramOptions {
    #[command(flatten)]
    pub sources: SourceOptions,
    #[command(flatten)]
    pub code: CodeOptions,
    #[command(flatten)]
    pub libraries: LibraryOptions,
    #[command(flatten)]
    pub diagnostics: DiagnosticOptions,
}

impl ProgramOptions {
    pub fn recipe(&self) -> Recipe {
        Recipe {
            opt_level: self.code.opt_level,
            debug_level: self.code.debug_level(),
            ..self.sources.recipe()
        }
    }

    pub fn link_options(&self) -> LinkOptions {
        self.libraries.link_options(self.sources.linker_inputs())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum DebugForm {
    #[value(hide = true, aliases = ["2", "3", "gdb", "gdb3", "lldb", "dwarf"])]
    Full,
    #[value(name = "0")]
    None,
    #[value(alias = "1")]
    LineTablesOnly,
    #[value(name = "dwarf-4")]
    Dwarf4,
    #[value(name = "dwarf-5")]
    Dwarf5,
}

#[derive(Clone)]
enum Feature {
    PrefixMap(PathBuf, PathBuf),
    /// Asks for what is always so.
    Default,
}

fn parse_feature(text: &str) -> Result<Feature, String> {
    match text.split_once('=') {
        Some(("file-prefix-map" | "debug-prefix-map", map)) => {
            let (old, new) =
                map.rsplit_once('=').ok_or("it takes the form -ffile-prefix-map=OLD=NEW")?;
            Ok(Feature::PrefixMap(old.into(), new.into()))
        }
        _ if ["PIC", "pic", "PIE", "pie", "fp-contract=off"].contains(&text) => {
            Ok(Feature::Default)
        }
        _ => Err("the only -f option is -ffile-prefix-map=OLD=NEW".to_owned()),
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Code")]
pub struct CodeOptions {
    /// Optimise: -O0, -Og (fast, and still exact in a debugger), -O1, -O2 or -O3
    #[arg(
        short = 'O',
        value_name = "LEVEL",
        default_value = "0",
        hide_possible_values = true,
        overrides_with = "opt_level"
    )]
    pub opt_level: OptLevel,

    /// Describe the program to debuggers: -g, -g0, -gline-tables-only, -gdwarf-4 or -gdwarf-5
    #[arg(short = 'g', value_name = "FORM", num_args = 0..=1, require_equals = true, default_missing_value = "full", hide_possible_values = true)]
    debug_forms: Vec<DebugForm>,

    /// Record paths that start with OLD as starting with NEW
    #[arg(short = 'f', value_name = "file-prefix-map=OLD=NEW", value_parser = parse_feature)]
    features: Vec<Feature>,

    /// Compile on N threads [default: one for each core]
    #[arg(short = 'j', value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl CodeOptions {
    /// As for `cc`, the last word wins, and a DWARF version implies `-g`.
    pub fn debug_level(&self) -> DebugLevel {
        self.debug_forms.iter().fold(DebugLevel::None, |level, form| match form {
            DebugForm::None => DebugLevel::None,
            DebugForm::LineTablesOnly => DebugLevel::LineTables,
            DebugForm::Dwarf4 | DebugForm::Dwarf5 if level != DebugLevel::None => level,
            _ => DebugLevel::Full,
        })
    }

    pub fn build_options(&self) -> BuildOptions {
        let version = self
            .debug_forms
            .iter()
            .rfind(|form| matches!(form, DebugForm::Dwarf4 | DebugForm::Dwarf5));
        let prefix_map = self.features.iter().filter_map(|feature| match feature {
            Feature::PrefixMap(old, new) => Some((old.clone(), new.clone())),
            Feature::Default => None,
        });
        let dwarf_version = if version == Some(&DebugForm::Dwarf4) { 4 } else { 5 };
        BuildOptions { dwarf_version, prefix_map: prefix_map.collect(), threads: self.threads }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Linking")]
pub struct LibraryOptions {
    /// Use the library LIB; libm is always there
    #[arg(short = 'l', value_name = "LIB")]
    pub names: Vec<String>,

    /// Look here for libraries
    #[arg(short = 'L', value_name = "DIR")]
    pub folders: Vec<PathBuf>,

    /// The C compiler that links executables [default: cc]
    #[arg(long, value_name = "PROGRAM")]
    pub linker: Option<PathBuf>,
}

impl LibraryOptions {
    pub fn link_options(&self, inputs: Vec<PathBuf>) -> LinkOptions {
        let linker = self.linker.clone().unwrap_or_else(|| DEFAULT_LINKER.into());
        LinkOptions {
            linker,
            inputs,
            library_folders: self.folders.clone(),
            libraries: self.names.clone(),
            records_folders: false,
        }
    }
}
