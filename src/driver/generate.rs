//! Gives each unit of a build to the back end that is to compile it.

use std::num::NonZeroUsize;

use super::{Error, Recipe};
use crate::backend::partition::{self, Partition, Unit};
use crate::backend::workers::{self, Worker};
use crate::backend::{self, Backend, Job};
use crate::direct::{self, Obstacle};
use crate::ir::{Architecture, OptLevel};
#[cfg(feature = "llvm")]
use crate::llvm;

/// What [`objects`] made.
pub struct Generated {
    /// An ELF object for each job.
    pub objects: Vec<Vec<u8>>,
    /// How many functions the direct back end left to LLVM.
    pub left_to_llvm: usize,
}

/// Refuses a level or a target that the recipe's back end does not have.
pub fn check_reach(recipe: &Recipe) -> Result<(), Error> {
    match recipe.backend {
        Backend::Llvm if !Backend::HAS_LLVM => Err(needs_llvm("--backend llvm")),
        Backend::Llvm => Ok(()),
        Backend::Direct if recipe.c.code.favours_size => Err(needs_llvm("-Os")),
        Backend::Direct if recipe.opt_level() != OptLevel::O0 => {
            Err(needs_llvm(recipe.opt_level().flag()))
        }
        Backend::Direct if recipe.target().architecture != Architecture::X86_64 => {
            Err(needs_llvm(&format!("code for {}", recipe.target().triple())))
        }
        Backend::Direct => Ok(()),
    }
}

/// The error for something that the direct back end was asked for.
pub fn needs_llvm(what: &str) -> Error {
    Error::Usage(lacks_llvm(what))
}

fn lacks_llvm(what: &str) -> String {
    match Backend::HAS_LLVM {
        true => format!("{what} needs LLVM: leave out --backend direct"),
        false => format!("{what} needs LLVM, and this kaleidoc was built without it"),
    }
}

pub fn objects(jobs: &[Job], backend: Backend, threads: NonZeroUsize) -> Result<Generated, Error> {
    #[cfg(feature = "llvm")]
    jobs.iter().try_for_each(|&job| llvm::check_processors(job))?;
    let partition = |&job: &Job| match backend {
        Backend::Llvm => Ok(partition::split(job)),
        Backend::Direct => split_between_back_ends(job, threads),
    };
    let partitions = jobs.iter().map(partition).collect::<Result<Vec<_>, _>>()?;
    let units = partitions.iter().flat_map(|partition| &partition.units);
    let for_llvm = units.filter(|unit| unit.backend == Backend::Llvm);
    let left_to_llvm = for_llvm.map(|unit| unit.functions.len()).sum();
    Ok(Generated {
        objects: workers::objects::<Generators>(jobs, &partitions, threads)?,
        left_to_llvm,
    })
}

fn split_between_back_ends(job: Job, threads: NonZeroUsize) -> Result<Partition, backend::Error> {
    let leave_to_llvm = |obstacle: Option<Obstacle>| match obstacle {
        Some(Obstacle { what, span }) if !Backend::HAS_LLVM => Err(match span {
            Some(span) => {
                backend::Error::Rejected { code: "unsupported", span, message: lacks_llvm(what) }
            }
            None => backend::Error::Unsupported(lacks_llvm(what)),
        }),
        _ => Ok(obstacle.is_some()),
    };
    if leave_to_llvm(direct::obstacle_in_module(job))? {
        return Ok(partition::split(job));
    }
    partition::split_for_direct(job, threads, |id| {
        leave_to_llvm(direct::obstacle_in_function(job, id))
    })
}

/// One thread's back ends.
#[derive(Default)]
struct Generators {
    /// It is started for the first unit that needs it.
    #[cfg(feature = "llvm")]
    llvm: Option<llvm::Generator>,
}

impl Worker for Generators {
    fn object(&mut self, job: Job, unit: &Unit) -> Result<Vec<u8>, backend::Error> {
        #[cfg(feature = "llvm")]
        if unit.backend == Backend::Llvm {
            let generator = match &mut self.llvm {
                Some(generator) => generator,
                unset => unset.insert(llvm::Generator::new(job)?),
            };
            return generator.object(job, unit);
        }
        direct::object(job, unit)
    }
}
