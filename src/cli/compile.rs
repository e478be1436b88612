//! `kaleidoc FILE...`: compile and link.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::diagnostic_options::DiagnosticOptions;
use super::emit::EmitOptions;
use super::signals::without_interruption;
use super::{Outcome, memory, questions, terminal};
use crate::backend::Form;
use crate::driver::assemble::{Assembled, assemble};
use crate::driver::build::Build;
use crate::driver::checks::{self, Home};
use crate::driver::dependencies::Rules;
use crate::driver::emit::Emitted;
use crate::driver::invocation::{Invocation, Stage};
use crate::driver::link::{self, Objects};
use crate::driver::output::{Product, check_destinations, default_name};
use crate::driver::phases::Phases;
use crate::driver::recipe::SourceForm;
use crate::driver::system_compiler::Transcript;
use crate::driver::{Error, Exports, Program, externs, read_source};
use crate::ir::{DebugLevel, Language};

const DEFAULT_OUTPUT: &str = "a.out";
const STANDARD_OUTPUT: &str = "-";

#[derive(clap::Args)]
pub struct Arguments {
    /// Print the time that each phase took
    #[arg(long)]
    time_phases: bool,

    #[command(flatten)]
    diagnostics: DiagnosticOptions,

    #[command(flatten)]
    emit: EmitOptions,
}

/// What a command made, and what it has to say.
struct Made {
    program: Program,
    products: Vec<Product>,
    unlocated_errors: Vec<String>,
    /// What the assembler and the linker printed.
    transcript: Transcript,
}

pub(super) fn run(arguments: Arguments, invocation: Invocation) -> super::Result {
    if let Some(question) = &invocation.question {
        return questions::answer(question, &invocation);
    }
    if invocation.link.is_verbose {
        questions::describe(&invocation);
        if invocation.link.items.is_empty() {
            return Ok(Outcome::Success);
        }
    }
    memory::choose_page_size(invocation.recipe.backend);
    let mut phases = Phases::start();
    let made = make(&invocation, &arguments.emit, &mut phases)?;
    let outcome = made.report(&arguments.diagnostics)?;
    let Made { program, mut products, .. } = made;
    if outcome != Outcome::Success {
        // Probes read the text of `-E` even after an `#error`.
        products.retain(|it| invocation.stage == Stage::Preprocess && is_printed(it));
    }
    check_destinations(&products, &program, &invocation)?;
    for product in &products {
        match is_printed(product) {
            true => terminal::print_verbatim(&product.contents)?,
            false => without_interruption(|| product.write())??,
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

/// Builds an executable with debug information in memory, or reports why there is none.
pub(super) fn build_for_debugging(
    mut invocation: Invocation,
    diagnostics: &DiagnosticOptions,
) -> super::Result<(Outcome, Program, Option<Vec<u8>>)> {
    if invocation.link.is_shared || invocation.link.is_partial {
        return Err("a debugger needs an executable, which -shared and -r do not make".into());
    }
    invocation.recipe.debug_level = DebugLevel::Full;
    invocation.link.records_folders = true;
    let made = linked(&invocation, &mut Phases::start())?;
    let outcome = made.report(diagnostics)?;
    Ok((outcome, made.program, made.products.into_iter().next().map(|product| product.contents)))
}

fn make(invocation: &Invocation, emit: &EmitOptions, phases: &mut Phases) -> super::Result<Made> {
    let inputs = &invocation.recipe.inputs;
    let is_header = inputs.first().is_some_and(|input| input.form == SourceForm::Header);
    if invocation.stage == Stage::Link && !emit.is_given() && !is_header {
        return linked(invocation, phases);
    }
    for file in invocation.link.files() {
        let unused =
            format!("{} is for the linker, which this command does not run", file.display());
        if !invocation.has_sources() || emit.is_given() {
            return Err(unused.into());
        } else if !invocation.recipe.hides_warnings() {
            terminal::print_warning(&unused);
        }
    }
    match invocation.stage {
        Stage::Dependencies | Stage::Preprocess | Stage::Check if emit.is_given() => {
            Err("--emit does not go with -E, -M or -fsyntax-only".into())
        }
        _ if emit.is_given() => emitted(invocation, emit, phases),
        Stage::Dependencies | Stage::Preprocess => preprocessed(invocation),
        Stage::Check => checked(invocation),
        _ if is_header => precompiled(invocation),
        Stage::Assembly => compiled(invocation, Some(Form::Assembly), phases),
        Stage::Object | Stage::Link => compiled(invocation, None, phases),
    }
}

fn preprocessed(invocation: &Invocation) -> super::Result<Made> {
    let recipe = &invocation.recipe;
    if let Some(input) = recipe.inputs.iter().find(|input| input.language != Language::C) {
        let path = input.path.display();
        return Err(format!("{path} is Kaleidoscope, which has no preprocessor").into());
    }
    let (program, texts) = Program::preprocess(recipe, &read_source, invocation.text_style)?;
    let (mut made, assembly_texts) = Made::new(program, invocation)?;
    if invocation.stage == Stage::Preprocess {
        let output = invocation.output.as_deref().unwrap_or(Path::new(STANDARD_OUTPUT));
        made.products
            .push(Product::file(output, [texts.concat(), assembly_texts.concat()].concat()));
    }
    Ok(made)
}

fn checked(invocation: &Invocation) -> super::Result<Made> {
    // Only a whole translation says which headers it read.
    let program = match invocation.dependencies.headers {
        Some(_) => Program::translate(&invocation.recipe, &read_source, Exports::Yes)?,
        None => Program::check(&invocation.recipe, &read_source)?,
    };
    Ok(Made::new(program, invocation)?.0)
}

/// A header is checked, and its "precompiled" form only includes it: headers are read each time.
fn precompiled(invocation: &Invocation) -> super::Result<Made> {
    let mut made = checked(invocation)?;
    for input in &invocation.recipe.inputs {
        let header = std::path::absolute(&input.path)?;
        let text = [b"#include \"", header.as_os_str().as_bytes(), b"\"\n"].concat();
        let output = invocation.output.clone();
        let output = output.unwrap_or_else(|| input.path.with_added_extension("gch"));
        made.products.push(Product::file(output, text));
    }
    Ok(made)
}

fn emitted(
    invocation: &Invocation,
    emit: &EmitOptions,
    phases: &mut Phases,
) -> super::Result<Made> {
    let output = invocation.output.as_deref();
    if let Some(input) = invocation.assembly.first() {
        return Err(format!("{} is assembly, which has no such form", input.path.display()).into());
    }
    let Some(Emitted { program, text }) = emit.text(&invocation.recipe, output)? else {
        return compiled(invocation, Some(Form::Bitcode), phases);
    };
    let (mut made, _) = Made::new(program, invocation)?;
    let output = output.unwrap_or(Path::new(STANDARD_OUTPUT));
    made.products.extend(text.map(|text| Product::file(output, text)));
    Ok(made)
}

/// `form` is `None` for objects.
fn compiled(
    invocation: &Invocation,
    form: Option<Form>,
    phases: &mut Phases,
) -> super::Result<Made> {
    let Invocation { recipe, assembly, output, .. } = invocation;
    if output.is_some() && !assembly.is_empty() && assembly.len() + recipe.inputs.len() > 1 {
        return Err("with -o, assembly must be the only input; -r joins several".into());
    }
    let mut program =
        memory::without_hoarding(|| Program::translate(recipe, &read_source, Exports::Yes))?;
    if output.is_some() {
        program.diagnostics.extend(externs::duplicates(&program));
    }
    phases.lap("front end");
    let (mut made, assembled) = Made::new(program, invocation)?;
    if made.has_errors() {
        return Ok(made);
    }
    let extension = if form.is_some() { "s" } else { "o" };
    for (input, contents) in assembly.iter().zip(assembled) {
        let path: PathBuf = output.clone().unwrap_or_else(|| default_name(&input.path, extension));
        made.products.push(Product::file(path, contents));
    }
    if !recipe.inputs.is_empty() {
        let runtime = checks::runtime(recipe, Home::OwnProcess)?;
        let build = Build::new(&made.program, recipe)?;
        let files = build.files(form, output.as_deref(), runtime.as_deref());
        phases.left_to_llvm = build.left_to_llvm();
        made.products.extend(made.program.absorb(files)?.into_iter().flatten());
    }
    phases.lap("code generation");
    Ok(made)
}

fn linked(invocation: &Invocation, phases: &mut Phases) -> super::Result<Made> {
    let Invocation { recipe, link, .. } = invocation;
    for input in link.files() {
        std::fs::File::open(input).map_err(|error| Error::Read(input.to_owned(), error))?;
    }
    let exports = invocation.exports();
    let mut program =
        memory::without_hoarding(|| Program::translate(recipe, &read_source, exports))?;
    externs::prepare_to_run(&mut program, exports);
    phases.lap("front end");
    let (mut made, assembled) = Made::new(program, invocation)?;
    if made.has_errors() {
        return Ok(made);
    }
    let mut build = Build::new(&made.program, recipe)?;
    let compiled = build.objects_to_link(link);
    phases.left_to_llvm = build.left_to_llvm();
    let Some(compiled) = made.program.absorb(compiled)? else { return Ok(made) };
    phases.lap("code generation");
    let objects =
        Objects { compiled, assembled, runtime: checks::runtime(recipe, Home::OwnProcess)? };
    let output = invocation.output.as_deref().unwrap_or(Path::new(DEFAULT_OUTPUT));
    match without_interruption(|| link::link(&made.program, objects, invocation, output))?? {
        Ok(linked) => {
            let is_executable = !link.is_partial;
            let product = |contents| Product { path: output.to_owned(), contents, is_executable };
            made.products.extend(linked.contents.map(product));
            made.transcript.append(linked.transcript);
        }
        Err(errors) => {
            made.program.diagnostics.extend(errors.located);
            made.unlocated_errors = errors.other;
        }
    }
    phases.lap("link");
    Ok(made)
}

impl Made {
    /// Does what every stage has in common: the Makefile rules, and the assembly files, whose
    /// outputs it gives too.
    fn new(program: Program, invocation: &Invocation) -> super::Result<(Self, Vec<Vec<u8>>)> {
        let mut rules = Rules::new(invocation, &program);
        let Assembled { outputs, transcript, errors } = assemble_all(invocation, &mut rules)?;
        let products = rules.into_products();
        Ok((Self { program, products, unlocated_errors: errors, transcript }, outputs))
    }

    fn has_errors(&self) -> bool {
        self.program.has_errors() || !self.unlocated_errors.is_empty()
    }

    fn report(&self, options: &DiagnosticOptions) -> super::Result {
        let Self { program, products, unlocated_errors, transcript } = self;
        let is_output_taken = products.iter().any(is_printed);
        match is_output_taken || options.takes_output() {
            true => terminal::print_to_stderr(&String::from_utf8_lossy(&transcript.stdout)),
            false => terminal::print_verbatim(&transcript.stdout)?,
        }
        terminal::print_to_stderr(&transcript.stderr);
        options.print(&program.sources, &program.diagnostics, unlocated_errors, is_output_taken)
    }
}

pub(super) fn assemble_all(invocation: &Invocation, rules: &mut Rules) -> super::Result<Assembled> {
    if invocation.assembly.is_empty() {
        return Ok(Assembled::default());
    }
    Ok(without_interruption(|| assemble(invocation, rules))??)
}

fn is_printed(product: &Product) -> bool {
    product.path == Path::new(STANDARD_OUTPUT)
}

fn phase_table(phases: &Phases) -> String {
    let total = phases.laps().iter().map(|&(_, time)| time).sum();
    let rows = phases.laps().iter().copied().chain([("total", total)]);
    let times =
        rows.map(|(name, time)| format!("{name:<16}{:>9.1} ms\n", time.as_secs_f64() * 1000.0));
    let count =
        phases.left_to_llvm.map(|count| format!("{:<16}{count:>7} functions\n", "left to LLVM"));
    times.chain(count).collect()
}
