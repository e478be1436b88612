//! Puts off Ctrl-C and its like for a moment, so that no temporary file is left behind.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on these signals do not end the process: the caller handles them.
pub fn take_over() {
    IS_IDLE.store(false, Ordering::SeqCst);
}

/// Runs `work` to its end. A signal that came meanwhile then ends the process.
pub fn without_interruption<R>(work: impl FnOnce() -> R) -> std::io::Result<R> {
    let received = Arc::new(AtomicUsize::new(0));
    IS_IDLE.store(false, Ordering::SeqCst);
    // A handler cannot be taken away again, so outside `work` it does what the default does.
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, Arc::clone(&received), signal as usize)?;
        flag::register_conditional_default(signal, Arc::clone(&IS_IDLE))?;
    }
    let result = work();
    IS_IDLE.store(true, Ordering::SeqCst);
    match received.load(Ordering::SeqCst) {
        0 => Ok(result),
        signal => signal_hook::low_level::emulate_default_handler(signal as i32).map(|()| result),
    }
}
