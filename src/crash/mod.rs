//! Explains where a process has stopped: a backtrace with functions, files, lines and arguments.
//!
//! It reads the process's memory, and the unwind tables and DWARF of its code, as a debugger
//! would. So a program pays nothing for it until it crashes. The process is kaleidoc's own for a
//! program in memory, or else one that has started `kaleidoc backtrace` from its signal handler.

mod calls;
mod expression;
mod fold;
mod image;
mod process;
mod registers;
mod text;
mod unwind;
mod values;

use std::path::PathBuf;

use self::fold::Stretch;
pub use self::process::{LoadedObject, Process};
pub use self::registers::Machine;
use self::registers::Registers;
use self::unwind::Unwinder;

/// A fault this far beyond the stack pointer, or anywhere in the newest frame, is an overflow.
const OVERFLOW_REACH: u64 = 64 << 10;

/// Where the kernel left what it passes to a signal handler.
#[derive(Clone, Copy, Debug)]
pub struct Interruption {
    /// The address of a `siginfo_t`.
    pub info: u64,
    /// The address of a `ucontext_t`.
    pub context: u64,
}

pub struct Crash {
    signal: i32,
    /// What could not be read or written, if the processor raised the signal for that.
    address: Option<u64>,
    is_stack_overflow: bool,
    /// The innermost first.
    entries: Vec<Entry>,
}

enum Entry {
    Call(Call),
    /// Frames of a deep recursion that are left out, and the functions that they are in.
    Fold {
        count: usize,
        names: Vec<String>,
    },
}

/// A call that has not returned. An inlined one counts too.
struct Call {
    name: Option<String>,
    /// Names and values, if there is debug information.
    arguments: Option<Vec<(String, String)>>,
    place: Place,
}

enum Place {
    /// `shown` is the path as the compiler was given it.
    Source {
        shown: PathBuf,
        path: PathBuf,
        line: u64,
    },
    /// The name of a file of code.
    Binary(String),
    Address(u64),
}

/// `None` if the process's memory cannot be read.
pub fn examine(process: &Process, interruption: Interruption) -> Option<Crash> {
    const SI_CODE: u64 = 8;
    const SI_ADDR: u64 = 16;
    let signal = process.number(interruption.info, 4)? as i32;
    let is_from_processor = process.number(interruption.info + SI_CODE, 4)? as i8 > 0;
    let has_address = is_from_processor && matches!(signal, libc::SIGSEGV | libc::SIGBUS);
    let address = process.number(interruption.info + SI_ADDR, 8).filter(|_| has_address);
    let registers = Registers::read(process, interruption.context)?;

    // There may be millions of frames, so the first walk keeps only a word of each.
    let mut unwinder = Unwinder::new(process);
    let functions: Vec<_> = unwinder.frames(registers).map(|frame| frame.function).collect();
    let mut frames = unwinder.frames(registers);
    let mut entries = Vec::new();
    for stretch in fold::stretches(&functions) {
        match stretch {
            Stretch::Shown => {
                entries.extend(calls::of(process, &frames.next()?).into_iter().map(Entry::Call));
            }
            Stretch::Folded(range) => {
                let count = range.len();
                let first_ones = fold::first_of_each(&functions[range]);
                let samples = frames.by_ref().take(count).enumerate();
                let samples = samples.filter(|(index, _)| first_ones.contains(index));
                let names = samples.filter_map(|(_, frame)| calls::of(process, &frame).pop()?.name);
                entries.push(Entry::Fold { count, names: names.collect() });
            }
        }
    }
    drop(frames);
    // What started the program or its thread is of no interest.
    if let Some(last) = entries.iter().rposition(Entry::has_source) {
        entries.truncate(last + 1);
    }
    let newest = unwinder.frames(registers).next()?;
    let is_stack_overflow = address.is_some_and(|address| {
        let bottom = registers.stack_pointer();
        (bottom.saturating_sub(OVERFLOW_REACH)..newest.base.unwrap_or(bottom)).contains(&address)
    });
    Some(Crash { signal, address, is_stack_overflow, entries })
}

impl Entry {
    fn has_source(&self) -> bool {
        matches!(self, Entry::Call(Call { place: Place::Source { .. }, .. }))
    }
}
