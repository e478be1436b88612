//! Code generation: from our IR, through LLVM, to objects and text.
//!
//! Each of a module's units becomes an LLVM module (`unit`) and then an object (`machine`).

mod abi;
mod assembly;
mod attributes;
mod call;
mod debug_info;
mod ffi;
mod function;
mod globals;
pub mod inspect;
mod intrinsic;
pub mod jit;
mod machine;
mod memory;
mod operation;
mod pipeline;
mod processor;
mod prompt;
mod stderr;
mod symbols;
pub mod trace;
mod unit;
mod variadic;

use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::FileType;

pub use ffi::on_fatal_error;
use machine::Machine;
pub use machine::check_processors;
use unit::Destination;

use crate::backend::partition::{self, Unit};
use crate::backend::{Error, Form, Job};

impl Job<'_> {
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
    jobs.iter().try_for_each(|&job| machine::check_processors(job))?;
    whole_on(&Machine::new(jobs[0])?, jobs, form)
}

fn whole_on(machine: &Machine, jobs: &[Job], form: Form) -> Result<Vec<u8>, Error> {
    let units: Vec<_> = jobs.iter().map(|&job| (job, partition::whole(job))).collect();
    let stack_size =
        units.iter().map(|(job, unit)| unit.stack_size(job.module)).max().expect("there is a job");
    let destination = if form == Form::Assembly { Destination::Assembly } else { Destination::Ir };
    stacker::grow(stack_size, || {
        let context = Context::create();
        let mut modules =
            units.iter().map(|(job, unit)| job.optimised(&context, machine, unit, destination));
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
                        assembly::locate(error, *job, unit, machine)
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

/// Makes objects of units, on one thread.
pub struct Generator(Machine);

impl Generator {
    /// For `job`, and any other that agrees with it in target, level and settings.
    pub fn new(job: Job) -> Result<Self, Error> {
        Machine::new(job).map(Self)
    }

    pub fn object(&self, job: Job, unit: &Unit) -> Result<Vec<u8>, Error> {
        let Self(machine) = self;
        let object = {
            let context = Context::create();
            let module = job.optimised(&context, machine, unit, Destination::Object)?;
            machine.emit(&module, FileType::Object)
        };
        object.map_err(|error| assembly::locate(error, job, unit, machine))
    }
}

/// The version of the LLVM that is linked in.
pub fn version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}
