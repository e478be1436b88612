//! Compiles units side by side, and hands each object to its job's merger.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use inkwell::context::Context;
use inkwell::targets::FileType;

use super::machine::{self, Machine};
use super::merge::Merger;
use super::partition::{self, Unit};
use super::unit::Destination;
use super::{Error, Job, assembly};

/// Fewer operations than this do not repay another thread and its target machine.
const OPERATIONS_PER_THREAD: usize = 1_000;

struct Task<'a> {
    job: Job<'a>,
    unit: &'a Unit,
    /// The unit's place in its job.
    number: usize,
    merger: &'a Mutex<Merger<'a>>,
}

/// Compiles each job to one ELF object, on up to `threads` threads. The jobs agree in target,
/// level and settings, and the bytes depend only on the jobs.
pub fn objects(jobs: &[Job], threads: NonZeroUsize) -> Result<Vec<Vec<u8>>, Error> {
    jobs.iter().try_for_each(|&job| machine::check_processors(job))?;
    let partitions: Vec<_> = jobs.iter().map(|&job| partition::split(job)).collect();
    let mergers: Vec<_> =
        partitions.iter().map(|it| Mutex::new(Merger::new(&it.shared_internals))).collect();
    let mut tasks = Vec::new();
    for ((&job, partition), merger) in jobs.iter().zip(&partitions).zip(&mergers) {
        let units = partition.units.iter().enumerate();
        tasks.extend(units.map(|(number, unit)| Task { job, unit, number, merger }));
    }
    run(&tasks, threads)?;
    let finish = |merger: &Mutex<Merger>| merger.lock().expect("no thread has panicked").finish();
    mergers.iter().map(finish).collect()
}

fn run(tasks: &[Task], threads: NonZeroUsize) -> Result<(), Error> {
    let Some(stack_size) = tasks.iter().map(|it| it.unit.stack_size(it.job.module)).max() else {
        return Ok(());
    };
    // Units start in order, so that each object can be merged soon after it is made.
    let next = AtomicUsize::new(0);
    let work = || {
        let machine = Machine::new(tasks[0].job)?;
        std::iter::from_fn(|| tasks.get(next.fetch_add(1, Ordering::Relaxed)))
            .try_for_each(|task| task.compile(&machine))
    };
    let operations: usize = tasks.iter().map(|task| task.unit.size).sum();
    let threads = threads.get().min(tasks.len()).min(operations / OPERATIONS_PER_THREAD);
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn =
            |_| thread::Builder::new().stack_size(stack_size).spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        let outcome = stacker::grow(stack_size, work);
        // Only `join` waits until a thread is gone. lldb can lose a JIT program that stops while
        // one is still ending.
        others.into_iter().fold(outcome, |outcome, other| {
            outcome.and(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}

impl Task<'_> {
    fn compile(&self, machine: &Machine) -> Result<(), Error> {
        let object = {
            let context = Context::create();
            let module = self.job.optimised(&context, machine, self.unit, Destination::Object)?;
            machine.emit(&module, FileType::Object)
        };
        let object =
            object.map_err(|error| assembly::locate(error, self.job, self.unit, machine))?;
        self.merger.lock().expect("no thread has panicked").add(self.number, object)
    }
}
