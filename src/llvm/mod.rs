//! Code generation: from our IR, through LLVM, to objects and text.
//!
//! A module is split into units (`partition`), each of which becomes an LLVM module (`unit`) and
//! then an object (`machine`) on one of the `workers`. `merge` joins the objects again.

mod abi;
mod assembly;
mod attributes;
mod call;
mod debug_info;
mod ffi;
mod function;
mod globals;
mod imports;
pub mod inspect;
mod intrinsic;
pub mod jit;
mod lifetimes;
mod locations;
mod machine;
mod memory;
mod merge;
mod names;
mod operation;
mod partition;
mod pipeline;
mod processor;
mod prompt;
mod stderr;
mod symbols;
mod unit;
mod variadic;
mod workers;

use std::path::PathBuf;

use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::FileType;

use crate::ir::{self, DebugLevel, OptLevel, Relocation};
use crate::source::{FileId, Sources, Span};
pub use imports::need_only_libc;
use machine::Machine;
use merge::Merger;
use partition::Unit;
use unit::Destination;
pub use workers::objects;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A failure inside LLVM or in what it wrote. It is our fault, never the program's.
    #[error("internal error in code generation: {0}")]
    Internal(String),
    /// The options, or the program as a whole, ask for what the target cannot do.
    #[error("{0}")]
    Unsupported(String),
    /// A mistake in the program that only code generation can find, with its diagnostic's code.
    #[error("{message}")]
    Rejected { code: &'static str, span: Span, message: String },
}

impl Error {
    fn internal(cause: impl ToString) -> Self {
        Error::Internal(cause.to_string())
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    pub target: ir::Target,
    pub opt_level: OptLevel,
    pub debug: DebugOptions,
    /// Keep functions out of the dynamic symbol table, where they could replace the C library's.
    pub hide_functions: bool,
    /// The code is for the JIT, which puts it anywhere and has no thread-local storage. libgcc
    /// emulates that.
    pub runs_in_memory: bool,
}

#[derive(Clone, Debug)]
pub struct DebugOptions {
    pub level: DebugLevel,
    /// 4 or 5.
    pub dwarf_version: u8,
    /// `DW_AT_producer`.
    pub producer: String,
    /// `DW_AT_comp_dir`, before `prefix_map` is applied.
    pub folder: PathBuf,
    /// Prefixes of paths, and what to write in their place. The last match wins.
    pub prefix_map: Vec<(PathBuf, PathBuf)>,
    /// Give each instruction the number of the operation it came from in place of a line. Counting
    /// starts at 1 and runs through the module's bodies, with each terminator after its block.
    /// The column is then 1 more than the line that the instruction would have had, and a variable's
    /// line is the number of its local, from 1.
    pub number_operations: bool,
    /// Make the code of a build without debug information: no rows in fences, no lines kept at `-Og`.
    pub adds_no_code: bool,
}

/// A module, and everything needed to compile it.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub module: &'a ir::Module,
    pub sources: &'a Sources,
    pub options: &'a Options,
    /// Compile only what belongs to this one of the module's files.
    pub only: Option<FileId>,
}

/// What [`whole`] can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Assembly,
    LlvmIr,
    Bitcode,
}

impl Job<'_> {
    fn relocation(self) -> Relocation {
        match self.module.settings.relocation {
            Relocation::Fixed if self.options.runs_in_memory => Relocation::Executable,
            asked => asked,
        }
    }

    /// The optimised LLVM module for one of the job's units.
    fn optimised<'ctx>(
        self,
        context: &'ctx Context,
        machine: &Machine,
        unit: &Unit,
        destination: Destination,
    ) -> Result<Module<'ctx>, Error> {
        let module = unit::generate(context, machine, self, unit, destination, Default::default())?;
        machine.optimise(&module)?;
        Ok(module)
    }
}

/// Compiles `jobs`, of which there is at least one, to a single file with readable names.
pub fn whole(jobs: &[Job], form: Form) -> Result<Vec<u8>, Error> {
    let units: Vec<_> = jobs.iter().map(|&job| (job, partition::whole(job))).collect();
    let stack_size =
        units.iter().map(|(job, unit)| unit.stack_size(job.module)).max().expect("there is a job");
    jobs.iter().try_for_each(|&job| machine::check_processors(job))?;
    let destination = if form == Form::Assembly { Destination::Assembly } else { Destination::Ir };
    stacker::grow(stack_size, || {
        let (context, machine) = (Context::create(), Machine::new(jobs[0])?);
        let mut modules =
            units.iter().map(|(job, unit)| job.optimised(&context, &machine, unit, destination));
        let module = modules.next().expect("there is a job")?;
        for other in modules {
            module.link_in_module(other?).map_err(Error::internal)?;
        }
        // Linking puts a handler of its own in the place of ours.
        ffi::collect_errors(context.raw());
        match form {
            Form::Assembly => {
                let text = machine.emit(&module, FileType::Assembly).map_err(|error| {
                    units.iter().fold(error, |error, (job, unit)| {
                        assembly::locate(error, *job, unit, &machine)
                    })
                })?;
                Ok(mend_comments(jobs[0], text))
            }
            Form::LlvmIr => Ok(module.print_to_string().to_bytes().to_vec()),
            Form::Bitcode => Ok(module.write_bitcode_to_memory().as_slice().to_vec()),
        }
    })
}

/// LLVM copies file names into comments as they are, where a line break would end the comment.
fn mend_comments(job: Job, assembly: Vec<u8>) -> Vec<u8> {
    let paths = job.sources.files().map(|file| job.options.debug.recorded_path(file.path()));
    let names = paths.map(|path| path.to_string_lossy().into_owned());
    names.filter(|name| name.contains(char::is_control)).fold(assembly, |assembly, name| {
        let mended = format!(" {}:", name.replace(char::is_control, "?"));
        String::from_utf8_lossy(&assembly).replace(&format!(" {name}:"), &mended).into_bytes()
    })
}

/// Joins the objects of several modules into one.
pub fn join_objects(mut objects: Vec<Vec<u8>>) -> Result<Vec<u8>, Error> {
    if objects.len() == 1 {
        return Ok(objects.swap_remove(0));
    }
    let none = Default::default();
    let mut merger = Merger::new(&none);
    objects.into_iter().enumerate().try_for_each(|(number, object)| merger.add(number, object))?;
    merger.finish()
}

/// The version of the LLVM that is linked in.
pub fn version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}
