//! Compiles units side by side, and hands each object to its job's merger.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::merge::Merger;
use super::partition::{Partition, Unit};
use super::{Error, Job};
use crate::support::activity;

/// Fewer operations than this do not repay another thread and its target machine.
const OPERATIONS_PER_THREAD: usize = 1_000;

struct Task<'a> {
    job: Job<'a>,
    unit: &'a Unit,
    /// The unit's place in its job.
    number: usize,
    merger: &'a Mutex<Merger<'a>>,
}

/// Makes ELF objects of units. Each thread has its own.
pub trait Worker: Default {
    fn object(&mut self, job: Job, unit: &Unit) -> Result<Vec<u8>, Error>;
}

/// Compiles each job to one ELF object, on up to `threads` threads. The jobs agree in target,
/// level and settings, and the bytes depend only on the jobs and their partitions.
pub fn objects<W: Worker>(
    jobs: &[Job],
    partitions: &[Partition],
    threads: NonZeroUsize,
) -> Result<Vec<Vec<u8>>, Error> {
    let mergers: Vec<_> =
        partitions.iter().map(|it| Mutex::new(Merger::new(&it.shared_internals))).collect();
    let mut tasks = Vec::new();
    for ((&job, partition), merger) in jobs.iter().zip(partitions).zip(&mergers) {
        let units = partition.units.iter().enumerate();
        tasks.extend(units.map(|(number, unit)| Task { job, unit, number, merger }));
    }
    run::<W>(&tasks, threads)?;
    let finish = |merger: &Mutex<Merger>| merger.lock().expect("no thread has panicked").finish();
    mergers.iter().map(finish).collect()
}

fn run<W: Worker>(tasks: &[Task], threads: NonZeroUsize) -> Result<(), Error> {
    let Some(stack_size) = tasks.iter().map(|it| it.unit.stack_size(it.job.module)).max() else {
        return Ok(());
    };
    // Units start in order, so that each object can be merged soon after it is made.
    let next = AtomicUsize::new(0);
    let work = || {
        let mut worker = W::default();
        std::iter::from_fn(|| tasks.get(next.fetch_add(1, Ordering::Relaxed)))
            .try_for_each(|task| task.compile(&mut worker))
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
    fn compile(&self, worker: &mut impl Worker) -> Result<(), Error> {
        // LLVM's passes do not say which of the unit's functions they are at.
        let _activity = activity::begin("compiling", &self.unit.summary(self.job.module));
        let object = worker.object(self.job, self.unit)?;
        self.merger.lock().expect("no thread has panicked").add(self.number, object)
    }
}
