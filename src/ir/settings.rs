//! How much to optimise, and how much to tell a debugger.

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
