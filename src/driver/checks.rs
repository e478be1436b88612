//! What `--check` and `-fsanitize=address` add to a build: a runtime each.

use std::ffi::OsString;
use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::build::Build;
use super::link_options::LinkOptions;
use super::system_compiler::joined;
use super::{Error, Exports, Program, Recipe, SourceInput, needs_llvm};
use crate::c::MacroOption;
use crate::ir::{CodeSettings, Linkage, Relocation, Target};

const RUNTIME: &str = include_str!("checks/runtime.c");

/// A function of the runtime in memory. It says whether a check has failed since its last call.
pub const TAKE_FAILURE_SYMBOL: &str = "kaleidoc.check.take_failure";

/// Where the LLVM that is linked in keeps its sanitizers' runtimes.
const SANITIZER_FOLDER: Option<&str> = option_env!("KALEIDOC_SANITIZER_FOLDER");

/// Where a program runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    OwnProcess,
    Memory,
}

/// The object that reports the failed checks of a build with `recipe`, if that has checks.
pub fn runtime(recipe: &Recipe, home: Home) -> Result<Option<Vec<u8>>, Error> {
    if recipe.c.code.checks.is_empty() {
        return Ok(None);
    }
    let definition = match home {
        Home::Memory => "IN_MEMORY".to_owned(),
        Home::OwnProcess => {
            let path = std::env::current_exe().map_err(|it| Error::Read("kaleidoc".into(), it))?;
            format!("EXPLAINER={}", string_literal(&path))
        }
    };
    let mut own = Recipe::new(vec![SourceInput::new("kaleidoc-check.c".into(), None)]);
    own.backend = recipe.backend;
    own.c = crate::c::Options::new(recipe.target());
    own.c.macros.push(MacroOption::Define(definition));
    own.c.macros.push(MacroOption::Define(format!("MACHINE=\"{}\"", machine(recipe.target()))));
    own.c.no_standard_folders = true;
    own.c.code = CodeSettings {
        relocation: Relocation::Library,
        protects_control_flow: recipe.c.code.protects_control_flow,
        ..CodeSettings::default()
    };
    let mut program = Program::translate(&own, &|_| Ok(RUNTIME.into()), Exports::Yes)?;
    assert!(!program.has_errors(), "the runtime is valid C: {:?}", program.diagnostics);
    for function in program.modules[0].functions.values_mut() {
        // Optimising it would take longer than a small build does.
        function.behaviour.is_unoptimised = true;
        // A breakpoint on a function of the program must not find a namesake here.
        if function.linkage == Linkage::Internal {
            function.symbol.insert_str(0, "kaleidoc.check.");
        }
    }
    let mut build = Build::new(&program, &own)?;
    // LLVM takes its options from the first job of a process, and they must be the program's.
    build.options[0].opt_level = recipe.opt_level();
    Ok(build.compile(&build.jobs())?.pop())
}

fn machine(target: Target) -> &'static str {
    target.triple().split('-').next().unwrap_or_default()
}

fn string_literal(path: &Path) -> String {
    let mut literal = String::from('"');
    for byte in path.as_os_str().as_bytes() {
        let _ = write!(literal, "\\{byte:03o}");
    }
    literal + "\""
}

/// What the linker needs for `-fsanitize=address`, ahead of all else. clang passes the same.
pub fn sanitizer_arguments(target: Target, link: &LinkOptions) -> Result<Vec<OsString>, Error> {
    let folder = SANITIZER_FOLDER.ok_or_else(|| needs_llvm("-fsanitize=address"))?;
    let machine = machine(target);
    let file = |name: &str, suffix: &str| {
        let path = PathBuf::from(format!("{folder}/libclang_rt.{name}-{machine}{suffix}"));
        match path.exists() {
            true => Ok(path.into_os_string()),
            false => Err(Error::Usage(format!(
                "-fsanitize=address needs LLVM's runtime, {}\n\
                 On Debian, libclang-rt-22-dev has the one for this machine.",
                path.display()
            ))),
        }
    };
    if link.is_partial {
        return Ok(Vec::new());
    }
    let mut arguments = vec!["-Wl,--whole-archive".into(), file("asan_static", ".a")?];
    // A shared library uses the runtime of the executable that loads it.
    if !link.is_shared {
        let exports = joined("--dynamic-list=", file("asan", ".a.syms")?);
        arguments.extend([file("asan", ".a")?, "-Xlinker".into(), exports]);
        let libraries = "-Wl,--no-whole-archive,--push-state,--no-as-needed,-lpthread,-lrt,-lm,-ldl,\
                         -lresolv,--pop-state";
        arguments.push(libraries.into());
    }
    arguments.push("-Wl,--no-whole-archive".into());
    Ok(arguments)
}
