//! Who made a unit, from what, and how. That decides how much a rule can be sure of.

use std::path::Path;

use gimli::constants::*;

/// How kaleidoc's producer strings start.
pub(super) const KALEIDOC: &str = "kaleidoc ";

#[derive(Clone, Debug, Default)]
pub struct Producer {
    /// `DW_AT_producer`.
    pub text: String,
    pub compiler: Compiler,
    pub language: Language,
    pub is_optimised: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compiler {
    Kaleidoc,
    Gcc,
    Clang,
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Language {
    C,
    Kaleidoscope,
    Cpp,
    Rust,
    Fortran,
    /// Ada or Pascal.
    CaseBlind,
    Assembly,
    #[default]
    Other,
}

/// What a unit's entries betray of how it was compiled.
#[derive(Default)]
pub(super) struct Clues {
    pub language: Option<DwLang>,
    /// LLVM describes calls only when it optimises. GCC makes the claim regardless.
    pub claims_all_calls: bool,
    pub has_call_sites: bool,
    /// Whether a variable moves into a register, or becomes a computed value.
    pub has_moving_values: bool,
}

impl Producer {
    pub(super) fn new(text: String, file_name: &str, clues: &Clues) -> Self {
        let compiler = match &text {
            text if text.starts_with(KALEIDOC) => Compiler::Kaleidoc,
            text if text.starts_with("GNU ") => Compiler::Gcc,
            text if text.contains("clang") => Compiler::Clang,
            _ => Compiler::Other,
        };
        // Where a command line is recorded, the last level wins. kaleidoc records one, before any name.
        let mut levels = text.split(' ').filter(|word| word.starts_with("-O"));
        let level = if compiler == Compiler::Kaleidoc { levels.next() } else { levels.next_back() };
        let is_optimised = match (level, compiler) {
            (Some(level), Compiler::Kaleidoc) => level != "-O0",
            (Some(level), _) if level != "-O0" => true,
            (_, Compiler::Gcc) => clues.has_call_sites || clues.has_moving_values,
            // rustc keeps values in registers at every level.
            _ if clues.language == Some(DW_LANG_Rust) => {
                clues.has_call_sites || clues.claims_all_calls
            }
            _ => clues.has_call_sites || clues.claims_all_calls || clues.has_moving_values,
        };
        let language = language(clues.language, compiler, &text, file_name);
        Self { text, compiler, language, is_optimised }
    }

    /// Whether the language is simple enough for its source and its frames to be judged surely.
    pub fn is_plain(&self) -> bool {
        matches!(self.language, Language::C | Language::Kaleidoscope)
    }

    /// Whether it is kaleidoc's and its columns count bytes.
    pub fn has_our_byte_columns(&self) -> bool {
        self.compiler == Compiler::Kaleidoc && !counts_characters(&self.text)
    }

    pub fn has_byte_columns(&self) -> bool {
        self.has_our_byte_columns()
            || matches!(self.compiler, Compiler::Gcc | Compiler::Clang)
                && matches!(self.language, Language::C | Language::Cpp)
    }

    /// Whether each statement has code and each variable a home, in a plain language.
    pub fn is_literal(&self) -> bool {
        self.is_plain() && !self.is_optimised
    }
}

/// Whether `producer` is of kaleidoc's first release, the only one whose columns count characters.
pub fn counts_characters(producer: &str) -> bool {
    producer.strip_prefix(KALEIDOC).is_some_and(|rest| rest.starts_with("0.1.0 "))
}

fn language(code: Option<DwLang>, compiler: Compiler, text: &str, file_name: &str) -> Language {
    let extension = Path::new(file_name).extension().and_then(|extension| extension.to_str());
    match code {
        // Compilers of young languages claim to compile C, so that debuggers evaluate expressions.
        Some(DW_LANG_C | DW_LANG_C89 | DW_LANG_C99 | DW_LANG_C11 | DW_LANG_C17 | DW_LANG_C23) => {
            match (compiler, extension) {
                (Compiler::Kaleidoc, _) if text.contains(" -x kaleidoscope ") => {
                    Language::Kaleidoscope
                }
                (Compiler::Kaleidoc, _) if text.contains(" -x c ") => Language::C,
                (Compiler::Gcc | Compiler::Clang, _) | (_, Some("c" | "dc")) => Language::C,
                (Compiler::Kaleidoc, _) | (_, Some("ks" | "kal" | "kls")) => Language::Kaleidoscope,
                _ => Language::Other,
            }
        }
        Some(
            DW_LANG_C_plus_plus
            | DW_LANG_C_plus_plus_03
            | DW_LANG_C_plus_plus_11
            | DW_LANG_C_plus_plus_14
            | DW_LANG_C_plus_plus_17
            | DW_LANG_C_plus_plus_20
            | DW_LANG_C_plus_plus_23,
        ) => Language::Cpp,
        Some(DW_LANG_Rust) => Language::Rust,
        Some(
            DW_LANG_Fortran77 | DW_LANG_Fortran90 | DW_LANG_Fortran95 | DW_LANG_Fortran03
            | DW_LANG_Fortran08 | DW_LANG_Fortran18,
        ) => Language::Fortran,
        Some(
            DW_LANG_Ada83 | DW_LANG_Ada95 | DW_LANG_Ada2005 | DW_LANG_Ada2012 | DW_LANG_Pascal83,
        ) => Language::CaseBlind,
        Some(DW_LANG_Mips_Assembler | DW_LANG_Assembly) => Language::Assembly,
        _ => Language::Other,
    }
}
