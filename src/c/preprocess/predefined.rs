//! What comes before the main file: the predefined macros, `-D` and `-U`, and the implicit headers.

use std::fmt::Write;

use super::include::HeaderName;
use super::listing::Marker;
use super::macros::Form;
use super::{Preprocessor, Provenance};
use crate::c::token::TokenKind;
use crate::c::{MacroOption, Options, Standard};
use crate::ir::{Architecture, BUILT_IN_FOLDER, OptLevel, Relocation, StackProtector};
use crate::source::SourceFile;

const COMMON: &str = include_str!("predefined/common.h");
const X86_64: &str = include_str!("predefined/x86_64.h");
const AARCH64: &str = include_str!("predefined/aarch64.h");
const RISCV64: &str = include_str!("predefined/riscv64.h");
/// The `long double` of AArch64 and RISC-V.
const BINARY128: &str = include_str!("predefined/binary128.h");

const SYSTEM_NAMES: [&str; 2] = ["linux", "unix"];

impl Preprocessor<'_> {
    pub(super) fn start(&mut self) {
        self.list_marker(Marker::Plain);
        self.define_builtins();
        if self.options.is_preprocessed {
            return self.record_beginning();
        }
        self.read_definitions(BUILT_IN_FOLDER, predefined(self.options), Provenance::System);
        for name in SYSTEM_NAMES {
            if let Some(id) = self.macros.named(self.names.intern(name)) {
                self.macros.definitions[id].form = Form::SystemName;
            }
        }
        self.read_definitions("<command line>", command_line(self.options), Provenance::Program);
        self.record_beginning();
        for path in &self.options.macro_files {
            if self.include_from_command_line(path) {
                self.skip_entered_file();
            }
        }
        self.read_library_predefinitions();
        self.is_past_definitions = true;
        self.enter_forced_include();
    }

    fn read_definitions(&mut self, name: &str, text: String, provenance: Provenance) {
        let file = self.sources.add(SourceFile::new(name.into(), text.into()));
        self.enter_file(file, provenance, None);
        self.skip_entered_file();
    }

    /// The C library says in this header which optional parts of the standard it has.
    fn read_library_predefinitions(&mut self) {
        let name = "stdc-predef.h".to_owned();
        let header = HeaderName { name, is_quoted: false, span: self.file.lexer.here() };
        if !self.options.dialect.is_freestanding
            && !self.options.no_standard_folders
            && let found @ Ok(Some(_)) = self.find_header(&header, false)
            && self.enter_header(&header, found)
        {
            self.skip_entered_file();
        }
    }

    /// Obeys the directives of the file that was just entered, and drops its other tokens.
    fn skip_entered_file(&mut self) {
        while !self.includers.is_empty() {
            if self.preprocessed_in_file().kind == TokenKind::End && !self.leave_file() {
                return;
            }
        }
    }
}

fn predefined(options: &Options) -> String {
    let mut text = String::new();
    let mut define = |name: &str, value: &str| {
        let _ = writeln!(text, "#define {name} {value}");
    };
    standard_macros(options, &mut define);
    if options.predefines_only_standard {
        return text;
    }
    dialect_macros(options, &mut define);
    code_macros(options, &mut define);
    let target: &[&str] = match options.target.architecture {
        Architecture::X86_64 => &[X86_64],
        Architecture::AArch64 => &[AARCH64, BINARY128],
        Architecture::RiscV64 => &[RISCV64, BINARY128],
    };
    text + COMMON + &target.concat()
}

fn standard_macros(options: &Options, define: &mut impl FnMut(&str, &str)) {
    define("__STDC__", "1");
    define("__STDC_HOSTED__", if options.dialect.is_freestanding { "0" } else { "1" });
    let version = match options.dialect.standard {
        Standard::C89 => return,
        Standard::C99 => "199901L",
        Standard::C11 => "201112L",
        Standard::C17 => "201710L",
        Standard::C23 => "202311L",
    };
    define("__STDC_VERSION__", version);
    define("__STDC_UTF_16__", "1");
    define("__STDC_UTF_32__", "1");
}

fn dialect_macros(options: &Options, define: &mut impl FnMut(&str, &str)) {
    let dialect = options.dialect;
    // Programs that parse this expect it to start with gcc's version.
    define("__VERSION__", concat!("\"4.2.1 Compatible kaleidoc ", env!("CARGO_PKG_VERSION"), "\""));
    if dialect.is_gnu {
        SYSTEM_NAMES.into_iter().for_each(|name| define(name, "1"));
    } else {
        define("__STRICT_ANSI__", "1");
    }
    let has_gnu89_inline = dialect.has_gnu89_inline || dialect.standard == Standard::C89;
    define(if has_gnu89_inline { "__GNUC_GNU_INLINE__" } else { "__GNUC_STDC_INLINE__" }, "1");
    if !dialect.char_is_signed {
        define("__CHAR_UNSIGNED__", "1");
    }
    if options.target.architecture == Architecture::AArch64 {
        define("__ARM_SIZEOF_MINIMAL_ENUM", if dialect.has_short_enums { "1" } else { "4" });
    }
}

fn code_macros(options: &Options, define: &mut impl FnMut(&str, &str)) {
    let code = &options.code;
    let is_optimised = options.opt_level != OptLevel::O0;
    if is_optimised {
        define("__OPTIMIZE__", "1");
    }
    if code.favours_size {
        define("__OPTIMIZE_SIZE__", "1");
    }
    // This also keeps the C library's inline functions out of a `-Og` build, where `step` would
    // enter them.
    if matches!(options.opt_level, OptLevel::O0 | OptLevel::Og) || code.no_inlining {
        define("__NO_INLINE__", "1");
    }
    let position_independence: &[&str] = match code.relocation {
        Relocation::Fixed => &[],
        Relocation::Executable => &["__PIC__", "__pic__", "__PIE__", "__pie__"],
        Relocation::Library => &["__PIC__", "__pic__"],
    };
    position_independence.iter().for_each(|name| define(name, "2"));
    if code.sanitizes_addresses {
        define("__SANITIZE_ADDRESS__", "1");
    }
    match code.stack_protector {
        StackProtector::None => {}
        StackProtector::Basic => define("__SSP__", "1"),
        StackProtector::All => define("__SSP_ALL__", "2"),
        StackProtector::Strong => define("__SSP_STRONG__", "3"),
    }
}

fn command_line(options: &Options) -> String {
    let mut text = String::new();
    for option in &options.macros {
        let (MacroOption::Define(given) | MacroOption::Undefine(given)) = option;
        let line = given.split(['\n', '\r']).next().unwrap_or_default();
        let (name, value) = line.split_once('=').unwrap_or((line, "1"));
        // The blank line keeps a final backslash from joining the next directive.
        let _ = match option {
            MacroOption::Define(_) => writeln!(text, "#define {name} {value}\n"),
            MacroOption::Undefine(_) => writeln!(text, "#undef {line}\n"),
        };
    }
    text
}
