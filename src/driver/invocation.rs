//! What one command line asks for.

use std::ffi::OsString;
use std::path::PathBuf;

use super::dependencies::DependencyOptions;
use super::link_options::LinkOptions;
use super::{Exports, Recipe};
use crate::c::TextStyle;
use crate::ir::Language;

/// Where the pipeline stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Dependencies,
    Preprocess,
    Check,
    Assembly,
    Object,
    Link,
}

/// What a build system asks in place of a build.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    Machine,
    GnuVersion,
    /// A `-print-` flag.
    ForLinker(OsString),
}

/// A `.s` or `.S` file.
#[derive(Clone, Debug)]
pub struct AssemblyInput {
    pub path: PathBuf,
    pub has_macros: bool,
}

#[derive(Clone, Debug)]
pub struct Invocation {
    pub stage: Stage,
    pub question: Option<Question>,
    pub output: Option<PathBuf>,
    pub recipe: Recipe,
    pub assembly: Vec<AssemblyInput>,
    pub assembler_flags: Vec<OsString>,
    pub link: LinkOptions,
    pub text_style: TextStyle,
    pub dependencies: DependencyOptions,
    /// `None` leaves it to the terminal.
    pub has_colour: Option<bool>,
    /// Warnings about the flags themselves.
    pub warnings: Vec<String>,
    /// The flags, but for those that name outputs, as another compiler would take them.
    pub flags: Vec<OsString>,
}

impl Invocation {
    pub(super) fn new(stage: Stage) -> Self {
        Self {
            stage,
            question: None,
            output: None,
            recipe: Recipe::new(Vec::new()),
            assembly: Vec::new(),
            assembler_flags: Vec::new(),
            link: LinkOptions::default(),
            text_style: TextStyle::default(),
            dependencies: DependencyOptions::default(),
            has_colour: None,
            warnings: Vec::new(),
            flags: Vec::new(),
        }
    }

    /// Whether a source, an object or a library is named by its path.
    pub fn has_files(&self) -> bool {
        self.has_sources() || self.link.files().next().is_some()
    }

    pub fn has_sources(&self) -> bool {
        !self.recipe.inputs.is_empty() || !self.assembly.is_empty()
    }

    /// Whether the linked program has code that we do not see, which may hold `main`.
    pub fn exports(&self) -> Exports {
        // A Kaleidoscope program uses a library, but in C one such as `-ll` may be the program.
        let is_c = self.recipe.inputs.iter().all(|input| input.language == Language::C);
        let has_other_code = self.link.files().next().is_some()
            || !self.link.is_plain()
            || !self.assembly.is_empty()
            || is_c && self.link.libraries().any(|name| name != "m");
        if has_other_code { Exports::Yes } else { Exports::No }
    }
}
