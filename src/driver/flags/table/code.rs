//! The flags of code generation. Many also decide a macro, such as `__PIC__` or `__AVX2__`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use super::Effect::{Action, Meaning};
use super::{Flag, FlagError, FlagReader, Given, flag, push, set};
use crate::ir::{DebugLevel, OptLevel, Relocation, StackProtector};

pub const CODE: &[Flag] = &[
    flag(
        &["-O<LEVEL>"],
        "Optimise: -O0, -Og (fast, and still exact in a debugger), -O1, -O2, -O3, or for size -Os",
        Action(set_opt_level),
    ),
    flag(
        &["--backend <NAME>", "--backend=<NAME>"],
        "What makes the code: llvm, or direct for the fastest builds at -O0 on x86-64",
        Action(|reader, given| {
            let backend = clap::ValueEnum::from_str(given.string()?, false);
            let backend = backend.map_err(|_| given.bad_value("it must be llvm or direct"))?;
            set(&mut reader.invocation.recipe.backend, backend)
        }),
    ),
    flag(
        &["-j[ ]<N>"],
        "Compile on N threads; one for each core by default",
        Action(|reader, given| {
            let threads = given.string()?.parse();
            let threads = threads.map_err(|_| given.bad_value("it must be 1 or more"))?;
            set(&mut reader.invocation.recipe.threads, Some(threads))
        }),
    ),
    flag(
        &["-f[no-]PIC", "-f[no-]pic"],
        "Make code for a shared library",
        Meaning(|reader, given| set_relocation(reader, given, Relocation::Library)),
    ),
    flag(
        &["-f[no-]PIE", "-f[no-]pie"],
        "Make code for an executable that loads anywhere; the default",
        Meaning(|reader, given| set_relocation(reader, given, Relocation::Executable)),
    ),
    flag(
        &["-f[no-]function-sections"],
        "Give each function a section",
        Action(|reader, given| set(&mut reader.code().function_sections, given.is_on)),
    ),
    flag(
        &["-f[no-]data-sections"],
        "Give each variable a section",
        Action(|reader, given| set(&mut reader.code().data_sections, given.is_on)),
    ),
    flag(
        &["-f[no-]stack-protector", "-fstack-protector-strong", "-fstack-protector-all"],
        "Detect writes past a local array",
        Meaning(|reader, given| {
            let protector = match given.name {
                "-fstack-protector" => StackProtector::Basic,
                "-fstack-protector-strong" => StackProtector::Strong,
                "-fstack-protector-all" => StackProtector::All,
                _ => StackProtector::None,
            };
            set(&mut reader.code().stack_protector, protector)
        }),
    ),
    flag(
        &["-f[no-]stack-clash-protection"],
        "Touch each page of a large frame",
        Action(|reader, given| set(&mut reader.code().probes_stack, given.is_on)),
    ),
    flag(
        &["-fcf-protection", "-fcf-protection=<KIND>", "-mbranch-protection=<KIND>"],
        "Mark where jumps and returns may land; none for not",
        Meaning(|reader, given| {
            set(&mut reader.code().protects_control_flow, given.value != "none")
        }),
    ),
    flag(
        &["-f[no-]omit-frame-pointer"],
        "Choose whether frames have a pointer",
        Action(|reader, given| set(&mut reader.code().omits_frame_pointer, Some(given.is_on))),
    ),
    flag(
        &["-f[no-]builtin"],
        "With no-, assume nothing of a function from its name",
        Meaning(|reader, given| set(&mut reader.code().no_builtins, !given.is_on)),
    ),
    flag(
        &["-fno-builtin-<NAME>"],
        "The same for one function",
        Meaning(|reader, given| {
            push(&mut reader.code().no_builtins_named, given.string()?.to_owned())
        }),
    ),
    flag(
        &["-f[no-]inline"],
        "With no-, inline only what must be",
        Meaning(|reader, given| set(&mut reader.code().no_inlining, !given.is_on)),
    ),
    flag(
        &["-f[no-]delete-null-pointer-checks"],
        "With no-, do not assume that a pointer which was followed is not null",
        Action(|reader, given| set(&mut reader.code().keeps_null_checks, !given.is_on)),
    ),
    flag(
        &["-Wa,<FLAGS>"],
        "Flags for the assembler of .s and .S files",
        Action(|reader, given| {
            reader.invocation.assembler_flags.extend(given.parts().map(OsStr::to_owned));
            Ok(())
        }),
    ),
    flag(
        &["-Xassembler <FLAG>"],
        "One such flag",
        Action(|reader, given| push(&mut reader.invocation.assembler_flags, given.value.clone())),
    ),
];

/// The x86-64 extensions that leave the calling convention alone.
#[rustfmt::skip]
const X86_FEATURES: &[&str] = &[
    "-m[no-]mmx", "-msse", "-msse2", "-m[no-]sse3", "-m[no-]ssse3", "-m[no-]sse4", "-m[no-]sse4.1",
    "-m[no-]sse4.2", "-m[no-]sse4a", "-m[no-]avx", "-m[no-]avx2", "-m[no-]avx512<PART>",
    "-m[no-]fma", "-m[no-]f16c", "-m[no-]bmi", "-m[no-]bmi2", "-m[no-]popcnt", "-m[no-]lzcnt",
    "-m[no-]movbe", "-m[no-]cx16", "-m[no-]crc32", "-m[no-]adx", "-m[no-]aes", "-m[no-]pclmul",
    "-m[no-]sha", "-m[no-]rdrnd", "-m[no-]rdseed", "-m[no-]xsave", "-m[no-]fxsr", "-m[no-]gfni",
    "-m[no-]vaes", "-m[no-]vpclmulqdq", "-m[no-]rtm", "-m[no-]shstk",
];

const AVX512_PARTS: [&str; 11] =
    ["f", "bw", "cd", "dq", "vl", "ifma", "vbmi", "vbmi2", "vnni", "bitalg", "vpopcntdq"];

pub const PROCESSOR: &[Flag] = &[
    flag(
        &["-march=<NAME>"],
        "Use all the instructions of this processor, which may be native",
        Meaning(|reader, given| {
            set(&mut reader.code().processor, Some(given.string()?.to_owned()))
        }),
    ),
    flag(
        &["-mcpu=<NAME>"],
        "The same if there is no -march; on x86-64 it only tunes, and is ignored",
        Meaning(|reader, given| set(&mut reader.cpu, Some(given.string()?.to_owned()))),
    ),
    flag(X86_FEATURES, "Use an extension of x86-64, or do not", Meaning(add_feature)),
    flag(
        &["-m[no-]red-zone"],
        "With no-, keep nothing below the stack pointer",
        Action(|reader, given| set(&mut reader.code().no_red_zone, !given.is_on)),
    ),
];

pub const DEBUG: &[Flag] = &[
    flag(
        &["-g", "-ggdb", "-glldb", "-gdwarf"],
        "Describe the program to debuggers",
        Action(|reader, _| set(&mut reader.invocation.recipe.debug_level, DebugLevel::Full)),
    ),
    flag(
        &["-g0", "-ggdb0"],
        "Describe nothing",
        Action(|reader, _| set_debug_level(reader, DebugLevel::None)),
    ),
    flag(
        &["-g1", "-ggdb1", "-gline-tables-only", "-gmlt"],
        "Describe only functions and lines",
        Action(|reader, _| set_debug_level(reader, DebugLevel::LineTables)),
    ),
    flag(
        &["-g2", "-ggdb2"],
        "Describe all but macros, as -g does",
        Action(|reader, _| set_debug_level(reader, DebugLevel::Full)),
    ),
    flag(
        &["-g3", "-ggdb3"],
        "Describe macros too",
        Action(|reader, _| {
            reader.invocation.recipe.debug_level = DebugLevel::Full;
            set(&mut reader.c().records_macros, true)
        }),
    ),
    flag(
        &["-gdwarf-<VERSION>"],
        "Write DWARF 4, or 5 as by default; it implies -g",
        Action(set_dwarf_version),
    ),
    flag(
        &["-fdebug-prefix-map=<OLD=NEW>"],
        "In debug information, write paths that start with OLD as starting with NEW",
        Action(|reader, given| push(&mut reader.invocation.recipe.prefix_map, prefixes(given)?)),
    ),
    flag(
        &["-fmacro-prefix-map=<OLD=NEW>"],
        "The same in __FILE__",
        Action(|reader, given| push(&mut reader.c().prefix_maps, prefixes(given)?)),
    ),
    flag(
        &["-ffile-prefix-map=<OLD=NEW>"],
        "Both of those",
        Action(|reader, given| {
            reader.invocation.recipe.prefix_map.push(prefixes(given)?);
            push(&mut reader.c().prefix_maps, prefixes(given)?)
        }),
    ),
];

fn set_opt_level(reader: &mut FlagReader, given: &Given) -> Result<(), FlagError> {
    let name = given.string()?;
    let level = match (name, name.parse::<u32>()) {
        (_, Ok(0)) => OptLevel::O0,
        ("g", _) => OptLevel::Og,
        ("", _) | (_, Ok(1)) => OptLevel::O1,
        ("s" | "z", _) | (_, Ok(2)) => OptLevel::O2,
        // `-Ofast` allows inexact arithmetic, and does not demand it.
        ("fast", _) | (_, Ok(_)) => OptLevel::O3,
        _ => return Err(given.bad_value("the levels are 0, g, 1, 2, 3, s, z and fast")),
    };
    reader.code().favours_size = matches!(name, "s" | "z");
    set(&mut reader.c().opt_level, level)
}

fn set_relocation(reader: &mut FlagReader, given: &Given, on: Relocation) -> Result<(), FlagError> {
    reader.has_chosen_relocation = true;
    set(&mut reader.code().relocation, if given.is_on { on } else { Relocation::Fixed })
}

fn add_feature(reader: &mut FlagReader, given: &Given) -> Result<(), FlagError> {
    let part = given.string()?;
    if given.name.ends_with("avx512") && !AVX512_PARTS.contains(&part) {
        return Err(given.bad_value(format!("the parts are {}", AVX512_PARTS.join(", "))));
    }
    let feature = match (given.name["-m".len()..].trim_start_matches("no-"), given.is_on) {
        ("sse4", true) => "+sse4.2".to_owned(),
        ("sse4", false) => "-sse4.1".to_owned(),
        (name, true) => format!("+{name}{part}"),
        (name, false) => format!("-{name}{part}"),
    };
    reader.x86_flag = Some(given.text());
    push(&mut reader.code().features, feature)
}

/// A level that is spelt out replaces `-g3`, which a plain `-g` leaves in force.
fn set_debug_level(reader: &mut FlagReader, level: DebugLevel) -> Result<(), FlagError> {
    reader.c().records_macros = false;
    set(&mut reader.invocation.recipe.debug_level, level)
}

fn set_dwarf_version(reader: &mut FlagReader, given: &Given) -> Result<(), FlagError> {
    let invocation = &mut reader.invocation;
    invocation.recipe.dwarf_version = match given.string()? {
        "2" | "3" => {
            let oldest = "gives DWARF 4, the oldest version that kaleidoc writes";
            invocation.warnings.push(format!("`{}` {oldest}", given.text()));
            4
        }
        "4" => 4,
        "5" => 5,
        _ => return Err(given.bad_value("the versions are 4 and 5")),
    };
    if invocation.recipe.debug_level == DebugLevel::None {
        invocation.recipe.debug_level = DebugLevel::Full;
    }
    Ok(())
}

/// Splits `OLD=NEW`. A folder's name is likelier to hold `=` than what replaces it.
fn prefixes(given: &Given) -> Result<(PathBuf, PathBuf), FlagError> {
    let bytes = given.value.as_bytes();
    let at = memchr::memrchr(b'=', bytes).ok_or_else(|| given.bad_value("it must be OLD=NEW"))?;
    let path = |bytes| PathBuf::from(OsStr::from_bytes(bytes));
    Ok((path(&bytes[..at]), path(&bytes[at + 1..])))
}
