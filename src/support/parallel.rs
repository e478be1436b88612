//! Does one job for each of several inputs, side by side.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::thread;

/// What a process's first thread usually has. The front ends grow their stacks past it.
const STACK_SIZE: usize = 8 << 20;

/// The results of `job`, in the order of `inputs`, from up to `threads` threads.
pub fn map<T: Send, R: Send>(
    inputs: Vec<T>,
    threads: NonZeroUsize,
    job: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let threads = threads.get().min(inputs.len());
    let queue = Mutex::new(inputs.into_iter().enumerate());
    let take = || queue.lock().expect("taking an input cannot panic").next();
    let work = || -> Vec<_> {
        std::iter::from_fn(take).map(|(index, input)| (index, job(input))).collect()
    };
    let mut results = thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn =
            |_| thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        let mut results = work();
        // No thread may linger, as those of a pool would: `run` hands this process to a debugger.
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// The same for many small jobs, which are handed out in runs. A few start no thread.
pub fn map_small<T: Sync, R: Send>(
    inputs: &[T],
    threads: NonZeroUsize,
    job: impl Fn(&T) -> R + Sync,
) -> impl Iterator<Item = R> {
    const RUN: usize = 512;
    let runs = inputs.chunks(RUN).collect();
    map(runs, threads, |run| run.iter().map(&job).collect::<Vec<_>>()).into_iter().flatten()
}
