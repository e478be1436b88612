//! Gives each unit of a build to the back end that is to compile it.

use std::num::NonZeroUsize;

use crate::backend::partition::{self, Unit};
use crate::backend::workers::{self, Worker};
use crate::backend::{Error, Job};
use crate::llvm;

/// Compiles each job to one ELF object.
pub fn objects(jobs: &[Job], threads: NonZeroUsize) -> Result<Vec<Vec<u8>>, Error> {
    jobs.iter().try_for_each(|&job| llvm::check_processors(job))?;
    let partitions: Vec<_> = jobs.iter().map(|&job| partition::split(job)).collect();
    workers::objects::<Generators>(jobs, &partitions, threads)
}

/// One thread's back ends.
#[derive(Default)]
struct Generators {
    llvm: Option<llvm::Generator>,
}

impl Worker for Generators {
    fn object(&mut self, job: Job, unit: &Unit) -> Result<Vec<u8>, Error> {
        let generator = match &mut self.llvm {
            Some(generator) => generator,
            unset => unset.insert(llvm::Generator::new(job)?),
        };
        generator.object(job, unit)
    }
}
