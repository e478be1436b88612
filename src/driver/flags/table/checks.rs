//! The flags that add run-time checks.

use clap::ValueEnum;

use super::Effect::Action;
use super::{Flag, FlagError, FlagReader, Given, Topic, flag};
use crate::driver::recipe::RecordedFlag;
use crate::ir::DebugLevel;
use crate::ir::checks::{Kind, KindSet};

pub const CHECKS: &[Flag] = &[
    flag(
        &["--check"],
        "Stop at the first operation that goes wrong, and explain that or a crash; it implies -g",
        Action(|reader, _| {
            reader.code().checks.add_usual();
            describe_program(reader)
        }),
    ),
    flag(
        &["--check=<KIND,...>"],
        "The same with these checks: overflow, division, shift, conversion, null, bounds, unset, \
         return, unreachable, nan, infinity or all",
        Action(add_kinds),
    ),
    flag(
        &["-f[no-]sanitize=<NAME,...>"],
        "address adds LLVM's checker of memory; undefined and its parts are checks of --check",
        Action(set_sanitizers),
    ),
];

/// A backtrace is read from the debug information, which a program in memory has anyway. A later
/// `-g0` still leaves it out.
fn describe_program(reader: &mut FlagReader) -> Result<(), FlagError> {
    let level = &mut reader.invocation.recipe.debug_level;
    if *level == DebugLevel::None && reader.topics.contains(&Topic::Output) {
        *level = DebugLevel::Full;
    }
    Ok(())
}

fn add_kinds(reader: &mut FlagReader, given: &Given) -> Result<(), FlagError> {
    for name in given.string()?.split(',') {
        let kinds = match Kind::from_str(name, false) {
            Ok(kind) => KindSet::of(&[kind]),
            Err(_) if name == "all" => KindSet::all(),
            Err(_) => {
                let names: Vec<_> = Kind::value_variants().iter().map(|kind| kind.name()).collect();
                return Err(given.bad_value(format!("the kinds are {} and all", names.join(", "))));
            }
        };
        reader.code().checks.add(kinds);
    }
    describe_program(reader)
}

fn set_sanitizers(reader: &mut FlagReader, given: &Given) -> Result<(), FlagError> {
    for name in given.string()?.split(',') {
        // It decides `__SANITIZE_ADDRESS__`.
        if name == "address" || name == "all" && !given.is_on {
            reader.code().sanitizes_addresses = given.is_on;
            let flag = RecordedFlag::Plain(vec![format!("{}address", given.name).into()]);
            reader.invocation.recipe.recorded_flags.push(flag);
        }
        match (KindSet::of_sanitizer(name), given.is_on) {
            (Some(kinds), false) => reader.code().checks.remove(kinds),
            (Some(kinds), true) if name != "all" => {
                reader.code().checks.add(kinds);
                describe_program(reader)?;
            }
            (_, true) if name != "address" => {
                let flag = format!("-fsanitize={name}");
                let reason = "kaleidoc has address, undefined, and the parts of undefined that \
                              --check has";
                return Err(FlagError::Refused { flag, reason });
            }
            _ => {}
        }
    }
    Ok(())
}
