//! What a build asks of the allocator and the kernel.

use mimalloc::sys::mi_option_purge_delay;

use crate::backend::Backend;

/// Huge pages save the direct back end a sixth of its time. They would save LLVM little, and add a
/// fifth to the memory of a middling build.
pub fn choose_page_size(backend: Backend) {
    if backend == Backend::Llvm {
        let _ = rustix::thread::disable_transparent_huge_pages(true);
    }
}

/// Runs `job` with freed memory going back to the system at once. That suits a front end, whose
/// tables only grow and leave holes that nothing fits, but not a back end, which reuses its own.
pub fn without_hoarding<T>(job: impl FnOnce() -> T) -> T {
    let usual = mimalloc::option_get(mi_option_purge_delay);
    mimalloc::option_set(mi_option_purge_delay, 0);
    let result = job();
    mimalloc::option_set(mi_option_purge_delay, usual);
    result
}
