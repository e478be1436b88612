//! Finds out why, and where, a program in memory has stopped short.

use crate::crash::{self, Crash, Interruption, LoadedObject, Process};
use crate::driver::build::Build;
use crate::driver::checks::{self, Home, TAKE_FAILURE_SYMBOL};
use crate::driver::{Error, Recipe};
use crate::ir::DebugLevel;
use crate::llvm::jit::{Entry, Failure, Jit, LinkError};

/// Tells a failed check from any other trap.
pub struct Postmortem {
    /// The runtime's [`TAKE_FAILURE_SYMBOL`], if the program has checks.
    take_failure: Option<Entry>,
}

/// What [`Postmortem::link`] gives, unless the linker refuses.
type Linked = Result<(Postmortem, Vec<Entry>), LinkError>;

impl Postmortem {
    /// Links a JIT's first objects with the runtime that `recipe` needs, and finds `entries`.
    pub fn link(
        jit: &mut Jit,
        recipe: &Recipe,
        objects: Vec<Vec<u8>>,
        entries: &[&str],
    ) -> Result<Linked, Error> {
        let runtime = checks::runtime(recipe, Home::Memory)?;
        let own_entry = runtime.as_ref().map(|_| TAKE_FAILURE_SYMBOL);
        let wanted: Vec<_> = entries.iter().copied().chain(own_entry).collect();
        let linked = jit.link(runtime.into_iter().chain(objects).collect(), &wanted);
        Ok(linked
            .map(|mut found| (Self { take_failure: own_entry.and_then(|_| found.pop()) }, found)))
    }

    /// `failure`, unless it was the trap of a check.
    pub fn cause(&self, jit: &mut Jit, failure: Failure) -> Failure {
        let has_failed = |entry| matches!(jit.call(entry, &[]), Ok(1));
        match failure {
            Failure::Crashed(_) if self.take_failure.is_some_and(has_failed) => Failure::Checked,
            other => other,
        }
    }
}

/// Without `-g`, the code stays as it would be and is described all the same.
pub fn describe_for_backtraces(build: &mut Build) {
    for options in build.options.iter_mut().filter(|it| it.debug.level == DebugLevel::None) {
        options.debug.level = DebugLevel::Full;
        options.debug.adds_no_code = true;
    }
}

/// This must come before the next call, which reuses the program's stack.
pub fn examine(jit: &Jit, failure: &Failure) -> Option<Crash> {
    if !matches!(failure, Failure::Crashed(_) | Failure::StackOverflow { .. }) {
        return None;
    }
    let objects = jit.linked_objects().iter();
    let objects = objects.map(|it| LoadedObject { bytes: &it.bytes, sections: &it.sections });
    let [info, context] = jit.latest_fault().map(|address| address as u64);
    crash::examine(&Process::own(objects).ok()?, Interruption { info, context })
}
