//! Hands `.s` and `.S` files to the system's compiler.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use super::Error;
use super::dependencies::{Headers, Rules};
use super::invocation::{AssemblyInput, Invocation, Stage};
use super::system_compiler::{SystemCompiler, Transcript, as_operand, joined};
use crate::c::{self, MacroListing, MacroOption};
use crate::ir::{Architecture, DebugLevel, Relocation};

/// What became of a command's assembly files.
#[derive(Default)]
pub struct Assembled {
    /// For each file its object or, before that stage, its preprocessed text.
    pub outputs: Vec<Vec<u8>>,
    pub transcript: Transcript,
    pub errors: Vec<String>,
}

/// Takes each file as far as the command's stage, and adds its Makefile rule to `rules`.
pub fn assemble(invocation: &Invocation, rules: &mut Rules) -> Result<Assembled, Error> {
    let mut assembled = Assembled::default();
    for input in &invocation.assembly {
        let is_piped = input.path == Path::new("-");
        if !is_piped {
            std::fs::File::open(&input.path).map_err(|it| Error::Read(input.path.clone(), it))?;
        }
        let compiler = SystemCompiler::new(&invocation.link, invocation.recipe.target())?;
        let output = compiler.write("output", b"")?;
        let rule = compiler.write("rule", b"")?;
        let mut arguments = flags(invocation, input);
        arguments.extend(rule_flags(invocation, &rule, &rules.targets(&input.path)));
        arguments.extend(["-o".into(), output.clone().into()]);
        arguments.push(if is_piped { "-".into() } else { as_operand(&input.path) });
        let stdin = if is_piped { Stdio::inherit() } else { Stdio::null() };
        let (has_succeeded, transcript) = compiler.run(&arguments, stdin)?;
        if !has_succeeded {
            let path = input.path.display();
            let why = transcript.stderr.trim_end();
            assembled.errors.push(format!("cannot assemble {path}:\n{why}"));
            continue;
        }
        let read = |path: PathBuf| std::fs::read(&path).map_err(|error| Error::Read(path, error));
        assembled.outputs.push(read(output)?);
        assembled.transcript.append(transcript);
        if invocation.dependencies.headers.is_some() {
            rules.add(&input.path, read(rule)?);
        }
    }
    Ok(assembled)
}

fn flags(invocation: &Invocation, input: &AssemblyInput) -> Vec<OsString> {
    let Invocation { recipe, text_style, stage, .. } = invocation;
    let language = if input.has_macros { "assembler-with-cpp" } else { "assembler" };
    let is_preprocessing =
        matches!(stage, Stage::Dependencies | Stage::Preprocess | Stage::Assembly);
    let is_x86 = recipe.target().architecture == Architecture::X86_64;
    let switches = [
        (true, if is_preprocessing { "-E" } else { "-c" }),
        (text_style.omits_line_markers, "-P"),
        (text_style.macros == MacroListing::Only, "-dM"),
        (text_style.macros == MacroListing::InPlace, "-dD"),
        (recipe.hides_warnings(), "-w"),
        (recipe.c.no_standard_folders, "-nostdinc"),
        (recipe.c.code.relocation == Relocation::Library, "-fPIC"),
        (recipe.c.code.relocation == Relocation::Fixed, "-fno-pie"),
        (recipe.c.code.protects_control_flow && is_x86, "-fcf-protection"),
    ];
    let mut flags = vec![joined("-x", language)];
    flags.extend(switches.iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.into()));
    if recipe.debug_level != DebugLevel::None {
        flags.push(format!("-gdwarf-{}", recipe.dwarf_version).into());
    }
    flags.extend(recipe.c.code.processor.iter().map(|name| joined("-march=", name)));
    flags.extend(recipe.prefix_map.iter().map(|(old, new)| {
        joined("-fdebug-prefix-map=", [old.as_os_str(), new.as_os_str()].join(OsStr::new("=")))
    }));
    for flag in &invocation.assembler_flags {
        flags.extend(["-Xassembler".into(), flag.clone()]);
    }
    flags.extend(preprocessor_flags(&recipe.c));
    flags
}

fn preprocessor_flags(options: &c::Options) -> Vec<OsString> {
    let lists = [
        ("-iquote", &options.quote_folders),
        ("-I", &options.include_folders),
        ("-isystem", &options.system_folders),
        ("-idirafter", &options.last_folders),
        ("-imacros", &options.macro_files),
        ("-include", &options.forced_includes),
    ];
    let paths = lists.into_iter().flat_map(|(flag, paths)| {
        paths.iter().flat_map(move |path| [flag.into(), as_operand(path)])
    });
    let macros = options.macros.iter().map(|option| match option {
        MacroOption::Define(definition) => joined("-D", definition),
        MacroOption::Undefine(name) => joined("-U", name),
    });
    paths.chain(macros).collect()
}

fn rule_flags(invocation: &Invocation, file: &Path, targets: &[u8]) -> Vec<OsString> {
    let kind = match invocation.dependencies.headers {
        None => return Vec::new(),
        Some(Headers::All) => "-MD",
        Some(Headers::Own) => "-MMD",
    };
    let mut flags =
        vec![kind.into(), joined("-MF", file), joined("-MT", OsStr::from_bytes(targets))];
    flags.extend(invocation.dependencies.has_empty_rules.then(|| "-MP".into()));
    flags
}
