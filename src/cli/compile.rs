//! `kaleidoc FILE...`: compile and link.

use std::path::{Path, PathBuf};

use super::build_options::ProgramOptions;
use super::emit::EmitOptions;
use super::signals::without_interruption;
use super::{Outcome, terminal};
use crate::driver::build::Build;
use crate::driver::dependencies::dependency_files;
use crate::driver::link::{self, LinkOptions};
use crate::driver::output::{Product, check_destinations};
use crate::driver::phases::Phases;
use crate::driver::{Error, Exports, Program, Recipe, externs, read_source};
use crate::ir::{DebugLevel, Target};
use crate::llvm::Form;

const DEFAULT_OUTPUT: &str = "a.out";

#[derive(clap::Args)]
pub struct Arguments {
    /// Write to OUT; - is standard output [default: a.out, or the input's name for -c and -S]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Make object files, and do not link
    #[arg(short = 'c')]
    objects: bool,

    /// Make assembly files
    #[arg(short = 'S')]
    assembly: bool,

    #[command(flatten)]
    emit: EmitOptions,

    /// Also write a Makefile rule with the headers that each C file includes (spelled -MD too)
    #[arg(long = "MD", aliases = ["MMD", "MP"], overrides_with = "dependencies")]
    dependencies: bool,

    /// Write that rule to FILE (spelled -MF too)
    #[arg(long = "MF", requires = "dependencies", value_name = "FILE")]
    dependency_file: Option<PathBuf>,

    /// Print the time that each phase took
    #[arg(long)]
    time_phases: bool,

    #[command(flatten)]
    program: ProgramOptions,
}

/// What a command made, and what it has to say.
struct Made {
    program: Program,
    products: Vec<Product>,
    unlocated_errors: Vec<String>,
}

pub(super) fn run(arguments: Arguments) -> super::Result {
    // Huge pages would add a fifth to the memory of a middling build, and save it little time.
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    let mut phases = Phases::start();
    let made = make(&arguments, &mut phases)?;
    let Made { program, mut products, unlocated_errors } = made;
    if arguments.dependencies {
        products.extend(dependency_files(
            &program,
            arguments.output.as_deref(),
            arguments.dependency_file.as_deref(),
        ));
    }
    let is_printed = |product: &Product| product.path == Path::new("-");
    let diagnostics = &arguments.program.diagnostics;
    let outcome = diagnostics.print(
        &program.sources,
        &program.diagnostics,
        &unlocated_errors,
        products.iter().any(is_printed),
    )?;
    if outcome == Outcome::Success {
        check_destinations(&products, &program, &arguments.program.link_options())?;
        for product in &products {
            match is_printed(product) {
                true => terminal::print_verbatim(&product.contents)?,
                false => without_interruption(|| product.write())??,
            }
        }
    }
    phases.lap("write");
    if arguments.time_phases {
        terminal::print_to_stderr(&phase_table(&phases));
    }
    // The process is about to end, and freeing a large program piece by piece takes time.
    std::mem::forget(program);
    Ok(outcome)
}

fn make(arguments: &Arguments, phases: &mut Phases) -> super::Result<Made> {
    let (options, output) = (&arguments.program, arguments.output.as_deref());
    let is_linked = !(arguments.objects || arguments.assembly || arguments.emit.is_given());
    if is_linked {
        return executable(
            options,
            (options.recipe(), options.link_options()),
            output.unwrap_or(Path::new(DEFAULT_OUTPUT)),
            phases,
        );
    }
    if let Some(input) = options.sources.linker_inputs().first() {
        return Err(format!(
            "{} is for the linker, which this command does not run",
            input.display()
        )
        .into());
    }
    if let Some((mut program, text)) = arguments.emit.text(options, output)? {
        options.diagnostics.apply(&mut program.diagnostics);
        let products = text
            .map(|text| Product::file(output.unwrap_or(Path::new("-")), text))
            .into_iter()
            .collect();
        return Ok(Made { program, products, unlocated_errors: Vec::new() });
    }
    let recipe = options.recipe();
    let mut program = Program::translate(&recipe, &read_source, Exports::Yes)?;
    if output.is_some() {
        program.diagnostics.extend(externs::duplicates(&program));
    }
    options.diagnostics.apply(&mut program.diagnostics);
    phases.lap("front end");
    let mut products = Vec::new();
    if !program.has_errors() {
        let form = if arguments.emit.is_given() {
            Some(Form::Bitcode)
        } else {
            arguments.assembly.then_some(Form::Assembly)
        };
        products =
            Build::new(&program, &recipe, &options.code.build_options())?.files(form, output)?;
        phases.lap("code generation");
    }
    Ok(Made { program, products, unlocated_errors: Vec::new() })
}

/// Builds an executable with debug information in memory, or reports why there is none.
pub(super) fn build_for_debugging(
    options: &ProgramOptions,
) -> super::Result<(Outcome, Program, Option<Vec<u8>>)> {
    let recipe = Recipe { debug_level: DebugLevel::Full, ..options.recipe() };
    let link = LinkOptions { records_folders: true, ..options.link_options() };
    let Made { program, products, unlocated_errors } =
        executable(options, (recipe, link), Path::new(DEFAULT_OUTPUT), &mut Phases::start())?;
    let outcome = options.diagnostics.print(
        &program.sources,
        &program.diagnostics,
        &unlocated_errors,
        false,
    )?;
    Ok((outcome, program, products.into_iter().next().map(|product| product.contents)))
}

fn executable(
    options: &ProgramOptions,
    (recipe, link): (Recipe, LinkOptions),
    output: &Path,
    phases: &mut Phases,
) -> super::Result<Made> {
    if recipe.target != Target::HOST && options.libraries.linker.is_none() {
        return Err(format!(
            "`cc` cannot link for {}: use -c, or name a cross compiler with --linker",
            recipe.target.triple()
        )
        .into());
    }
    for input in &link.inputs {
        std::fs::File::open(input).map_err(|error| Error::Read(input.clone(), error))?;
    }
    let exports = if link.inputs.is_empty() { Exports::No } else { Exports::Yes };
    let mut program = Program::translate(&recipe, &read_source, exports)?;
    externs::prepare_to_run(&mut program, exports);
    options.diagnostics.apply(&mut program.diagnostics);
    phases.lap("front end");
    let mut made = Made { program, products: Vec::new(), unlocated_errors: Vec::new() };
    if made.program.has_errors() {
        return Ok(made);
    }
    let objects = Build::new(&made.program, &recipe, &options.code.build_options())?
        .objects_to_link(&link)?;
    phases.lap("code generation");
    match without_interruption(|| link::link(&made.program, objects, &link))?? {
        Ok(contents) => {
            made.products.push(Product { path: output.to_owned(), contents, is_executable: true })
        }
        Err(errors) => {
            made.program.diagnostics.extend(errors.located);
            made.unlocated_errors = errors.other;
        }
    }
    phases.lap("link");
    Ok(made)
}

fn phase_table(phases: &Phases) -> String {
    let total = phases.laps().iter().map(|&(_, time)| time).sum();
    let rows = phases.laps().iter().copied().chain([("total", total)]);
    rows.map(|(name, time)| format!("{name:<16}{:>9.1} ms\n", time.as_secs_f64() * 1000.0))
        .collect()
}
