//! How much to optimise, and how much to tell a debugger.

use super::checks::Checks;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum OptLevel {
    /// No optimisation: the fastest build, and exact debugging
    #[default]
    #[value(name = "0")]
    O0,
    /// Optimised code that still debugs exactly
    #[value(name = "g")]
    Og,
    #[value(name = "1")]
    O1,
    #[value(name = "2")]
    O2,
    #[value(name = "3")]
    O3,
}

impl OptLevel {
    /// The option that selects it.
    pub fn flag(self) -> &'static str {
        ["-O0", "-Og", "-O1", "-O2", "-O3"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum DebugLevel {
    #[default]
    None,
    LineTables,
    Full,
}

impl DebugLevel {
    /// The option that selects it.
    pub fn flag(self) -> &'static str {
        ["-g0", "-gline-tables-only", "-g"][self as usize]
    }
}

/// Which other modules of a process see a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Default,
    /// All, but none can replace it.
    Protected,
    /// None.
    Hidden,
}

/// What the `-f` and `-m` options ask of code generation. The default is what no option gives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CodeSettings {
    pub relocation: Relocation,
    /// `-march` or `-mcpu`, as given. It may be `native`.
    pub processor: Option<String>,
    /// `-mavx2` is `+avx2` and `-mno-avx2` is `-avx2`, in order.
    pub features: Vec<String>,
    /// `-Os` and `-Oz`, which otherwise mean `-O2`.
    pub favours_size: bool,
    pub function_sections: bool,
    pub data_sections: bool,
    pub stack_protector: StackProtector,
    /// `-fstack-clash-protection`.
    pub probes_stack: bool,
    /// `-fcf-protection` and `-mbranch-protection`.
    pub protects_control_flow: bool,
    /// `-fomit-frame-pointer` or its opposite, if either was given.
    pub omits_frame_pointer: Option<bool>,
    pub no_red_zone: bool,
    /// `-fno-builtin` and `-ffreestanding`: nothing is assumed of a function from its name.
    pub no_builtins: bool,
    /// `-fno-builtin-NAME`.
    pub no_builtins_named: Vec<String>,
    pub no_inlining: bool,
    /// `-fno-delete-null-pointer-checks`.
    pub keeps_null_checks: bool,
    /// `-fno-strict-overflow` and `-fwrapv-pointer`.
    pub pointers_wrap: bool,
    /// `--check`.
    pub checks: Checks,
    /// `-fsanitize=address`.
    pub sanitizes_addresses: bool,
}

/// Where code must be able to be loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Relocation {
    /// `-fno-pie`: at a fixed address.
    Fixed,
    /// Anywhere, in an executable.
    #[default]
    Executable,
    /// `-fPIC`: anywhere, in a shared library whose symbols others may replace.
    Library,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StackProtector {
    #[default]
    None,
    Basic,
    Strong,
    All,
}
