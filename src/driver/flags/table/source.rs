//! The flags that say how sources are read, and how their mistakes are reported.

use std::ffi::OsStr;

use super::Effect::{Action, Meaning};
use super::{Flag, FlagError, FlagReader, Given, flag, push, set};
use crate::c::{MacroOption, Standard};
use crate::ir::{UnknownTarget, Visibility};

pub const LANGUAGE: &[Flag] = &[
    flag(
        &["-x[ ]<LANGUAGE>"],
        "Read the files that follow as kaleidoscope, c, c-header, cpp-output, assembler or \
         assembler-with-cpp, or with none by their names",
        Action(FlagReader::set_file_kind),
    ),
    flag(
        &["-std=<NAME>", "--std=<NAME>", "--std <NAME>"],
        "The C standard: c89, c99, c11, c17 or c23, or the same with gnu; gnu17 by default",
        Meaning(set_standard),
    ),
    flag(&["-ansi"], "The same as -std=c89", Action(|reader, _| reader.imply(["-std=c89"]))),
    flag(
        &["--target <TRIPLE>", "--target=<TRIPLE>", "-target <TRIPLE>"],
        "The machine to compile for: x86_64-, aarch64- or riscv64-linux-gnu",
        Action(|reader, given| {
            let target = given
                .string()?
                .parse()
                .map_err(|why: UnknownTarget| given.bad_value(why.to_string()))?;
            set(&mut reader.c().target, target)
        }),
    ),
    flag(
        &["--quiet-results"],
        "Do not report the value of each top-level Kaleidoscope expression",
        Action(|reader, _| set(&mut reader.invocation.recipe.quiet_results, true)),
    ),
    flag(
        &["-ffreestanding", "-fhosted"],
        "Assume no C library, or assume one",
        Meaning(|reader, given| {
            let is_freestanding = given.name == "-ffreestanding";
            reader.code().no_builtins = is_freestanding;
            set(&mut reader.c().dialect.is_freestanding, is_freestanding)
        }),
    ),
    flag(
        &["-f[no-]signed-char", "-f[no-]unsigned-char"],
        "Choose whether plain char is signed",
        Meaning(|reader, given| {
            set(&mut reader.char_is_signed, Some(given.is_on != given.name.contains("unsigned")))
        }),
    ),
    flag(
        &["-f[no-]wrapv"],
        "Signed arithmetic wraps round",
        Meaning(|reader, given| set(&mut reader.c().dialect.signed_overflow_wraps, given.is_on)),
    ),
    flag(
        &["-f[no-]wrapv-pointer"],
        "Pointer arithmetic wraps round",
        Meaning(|reader, given| set(&mut reader.code().pointers_wrap, given.is_on)),
    ),
    flag(
        &["-f[no-]strict-overflow"],
        "With no-, both of those",
        Action(|reader, given| match given.is_on {
            true => reader.imply(["-fno-wrapv", "-fno-wrapv-pointer"]),
            false => reader.imply(["-fwrapv", "-fwrapv-pointer"]),
        }),
    ),
    flag(
        &["-f[no-]common"],
        "Tentative definitions in several files are one object",
        Meaning(|reader, given| set(&mut reader.c().dialect.has_common_symbols, given.is_on)),
    ),
    flag(
        &["-f[no-]gnu89-inline"],
        "Give inline the meaning that it has in GNU C89",
        Meaning(|reader, given| set(&mut reader.has_gnu89_inline, Some(given.is_on))),
    ),
    flag(
        &["-f[no-]short-enums"],
        "An enum takes only the bytes that its values need",
        Meaning(|reader, given| set(&mut reader.c().dialect.has_short_enums, given.is_on)),
    ),
    flag(
        &["-fvisibility=<KIND>"],
        "Which modules see a definition: default, protected, hidden or internal",
        Meaning(set_visibility),
    ),
];

pub const PREPROCESSOR: &[Flag] = &[
    flag(
        &["-D[ ]<NAME[=TEXT]>"],
        "Define a macro",
        Meaning(|reader, given| {
            push(&mut reader.c().macros, MacroOption::Define(given.string()?.to_owned()))
        }),
    ),
    flag(
        &["-U[ ]<NAME>"],
        "Undefine a macro",
        Meaning(|reader, given| {
            push(&mut reader.c().macros, MacroOption::Undefine(given.string()?.to_owned()))
        }),
    ),
    flag(
        &["-I[ ]<DIR>"],
        "Look here for included files",
        Meaning(|reader, given| push(&mut reader.c().include_folders, given.path())),
    ),
    flag(
        &["-iquote[ ]<DIR>"],
        "Look here first for those that are named in quotes",
        Meaning(|reader, given| push(&mut reader.c().quote_folders, given.path())),
    ),
    flag(
        &["-isystem[ ]<DIR>"],
        "Look here for system headers, before the standard folders",
        Meaning(|reader, given| push(&mut reader.c().system_folders, given.path())),
    ),
    flag(
        &["-idirafter[ ]<DIR>"],
        "Look here for system headers, after the standard folders",
        Meaning(|reader, given| push(&mut reader.c().last_folders, given.path())),
    ),
    flag(
        &["-nostdinc"],
        "Do not look in the standard folders",
        Meaning(|reader, _| set(&mut reader.c().no_standard_folders, true)),
    ),
    flag(
        &["-isysroot[ ]<DIR>"],
        "Find the system's headers below DIR",
        Meaning(|reader, given| set(&mut reader.c().sysroot, Some(given.path()))),
    ),
    flag(
        &["--sysroot=<DIR>", "--sysroot <DIR>"],
        "Find the system's headers and libraries below DIR",
        Action(|reader, given| {
            reader.invocation.link.sysroot = Some(given.path());
            reader.imply([OsStr::new("-isysroot"), &given.value])
        }),
    ),
    flag(
        &["-include[ ]<FILE>", "-include-pch <FILE>"],
        "Include FILE before each C file",
        Meaning(|reader, given| push(&mut reader.c().forced_includes, given.path())),
    ),
    flag(
        &["-imacros[ ]<FILE>"],
        "Take only the macros of FILE",
        Meaning(|reader, given| push(&mut reader.c().macro_files, given.path())),
    ),
    flag(
        &["-undef"],
        "Predefine only what the standard requires",
        Meaning(|reader, _| set(&mut reader.c().predefines_only_standard, true)),
    ),
    flag(
        &["-trigraphs"],
        "Replace trigraphs",
        Meaning(|reader, _| set(&mut reader.c().has_trigraphs, true)),
    ),
    flag(
        &["-f[no-]preprocessed"],
        "The C has been preprocessed already",
        Meaning(|reader, given| set(&mut reader.c().is_preprocessed, given.is_on)),
    ),
    flag(
        &["-pthread"],
        "Compile and link for POSIX threads",
        Action(|reader, _| {
            reader.invocation.link.uses_threads = true;
            reader.imply(["-D_REENTRANT"])
        }),
    ),
    flag(
        &["-Wp,<FLAGS>", "-Xpreprocessor <FLAG>"],
        "Flags for the preprocessor",
        Action(apply_preprocessor_flags),
    ),
];

pub const MESSAGES: &[Flag] = &[
    flag(&["-w"], "Show no warnings", Meaning(add_warning_flag)),
    flag(&["-Werror"], "Make warnings errors", Action(add_warning_flag)),
    flag(
        &["-W<NAME>", "-Werror=<NAME>"],
        "Switch a warning or a group on, or make it an error; a name that kaleidoc lacks does nothing",
        Action(add_warning_flag),
    ),
    flag(
        &["-Wno-<NAME>", "-Wno-error=<NAME>"],
        "Switch it off, or make it a warning",
        Meaning(add_warning_flag),
    ),
    flag(
        &["-pedantic", "-pedantic-errors", "--pedantic", "--pedantic-errors"],
        "Warn of what ISO C forbids, or refuse it",
        Action(|reader, given| push(&mut reader.c().warning_flags, given.name.replace("--", "-"))),
    ),
    flag(&["-fpermissive"], "Only warn of what old compilers allowed", Meaning(add_warning_flag)),
    flag(
        &["-fdiagnostics-color=<WHEN>", "-f[no-]diagnostics-color", "-f[no-]color-diagnostics"],
        "Colour messages always, never or, with auto, on a terminal",
        Action(|reader, given| {
            let has_colour = match given.string()? {
                "" => Some(given.is_on),
                "always" => Some(true),
                "never" => Some(false),
                "auto" => None,
                _ => return Err(given.bad_value("it must be always, never or auto")),
            };
            set(&mut reader.invocation.has_colour, has_colour)
        }),
    ),
];

fn set_standard(reader: &mut FlagReader, given: &Given) -> Result<(), FlagError> {
    let name = given.string()?;
    let year = ["gnu", "c", "iso9899:"].iter().find_map(|family| name.strip_prefix(family));
    let standard = match year {
        Some("89" | "90" | "1990" | "199409") => Standard::C89,
        Some("99" | "9x" | "1999" | "199x") => Standard::C99,
        Some("11" | "1x" | "2011") => Standard::C11,
        Some("17" | "18" | "2017" | "2018") => Standard::C17,
        Some("23" | "2x" | "2024") => Standard::C23,
        _ => {
            return Err(given
                .bad_value("the standards are c89, c99, c11, c17 and c23, and the same with gnu"));
        }
    };
    let dialect = &mut reader.c().dialect;
    dialect.is_gnu = name.starts_with("gnu");
    set(&mut dialect.standard, standard)
}

fn set_visibility(reader: &mut FlagReader, given: &Given) -> Result<(), FlagError> {
    let visibility = match given.string()? {
        "default" => Visibility::Default,
        "protected" => Visibility::Protected,
        // On our targets `internal` promises nothing more.
        "hidden" | "internal" => Visibility::Hidden,
        _ => return Err(given.bad_value("it must be default, protected, hidden or internal")),
    };
    set(&mut reader.c().dialect.visibility, visibility)
}

fn apply_preprocessor_flags(reader: &mut FlagReader, given: &Given) -> Result<(), FlagError> {
    if given.name == "-Xpreprocessor" {
        return reader.imply([&given.value]);
    }
    // The preprocessor's own `-MD` takes the file as an operand.
    let with_file_flag = |part| match part == "-MD" || part == "-MMD" {
        true => vec![part, OsStr::new("-MF")],
        false => vec![part],
    };
    reader.imply(given.parts().flat_map(with_file_flag))
}

/// `verify` needs only the flags that let more pass, so the others are not a [`Meaning`].
fn add_warning_flag(reader: &mut FlagReader, given: &Given) -> Result<(), FlagError> {
    push(&mut reader.c().warning_flags, given.text())
}
