//! The stack that programs run on. It is not kaleidoc's, so a program can be abandoned on it.
//!
//! From low addresses to high: a guard, a reserve, and the stack proper.

use std::io;
use std::ops::Range;

use rustix::process::{Resource, getrlimit};

/// So wide that a function with a huge array does not step over it. It takes no memory.
const GUARD_SIZE: usize = 1 << 30;

/// Lent to a library function in which the stack runs out, so that it can finish.
const RESERVE_SIZE: usize = 1 << 20;

/// Without a limit, endless recursion would take all of the machine's memory.
const MAX_SIZE: usize = 1 << 30;

/// Away from the libraries, so that the guard does not come between them and the code that is
/// linked later, which reaches some of their variables with 32-bit offsets.
const PREFERRED_ADDRESS: usize = 1 << 36;

/// It is never unmapped.
#[derive(Clone, Copy)]
pub struct Stack {
    mapping: usize,
    guard: usize,
    size: usize,
}

impl Stack {
    /// As large as an executable's would be.
    pub fn new() -> io::Result<Self> {
        let limit = |resource| getrlimit(resource).current.map_or(usize::MAX, |it| it as usize);
        // Under `ulimit -v`, most of the address space is left for other things.
        let fit = |size: usize| size.min(limit(Resource::As) / 16).next_multiple_of(page_size());
        let guard = fit(GUARD_SIZE);
        let size = fit(limit(Resource::Stack).min(MAX_SIZE));
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_STACK;
        let place = PREFERRED_ADDRESS as *mut _;
        let length = guard + RESERVE_SIZE + size;
        let mapping = unsafe { libc::mmap(place, length, libc::PROT_NONE, flags, -1, 0) };
        let stack = Self { mapping: mapping as usize, guard, size };
        // The range is part of the new mapping.
        if mapping == libc::MAP_FAILED || !unsafe { protect(&stack.usable(), READ_WRITE) } {
            return Err(io::Error::last_os_error());
        }
        Ok(stack)
    }

    pub fn usable(self) -> Range<usize> {
        let start = self.reserve().end;
        start..start + self.size
    }

    pub fn reserve(self) -> Range<usize> {
        self.mapping + self.guard..self.mapping + self.guard + RESERVE_SIZE
    }

    /// Whether a fault at `address` means that the stack has run out.
    pub fn is_overflow(self, address: usize) -> bool {
        (self.mapping..self.usable().start).contains(&address)
    }

    pub fn lend_reserve(self, is_lent: bool) {
        // Nothing of ours is kept in the reserve.
        unsafe { protect(&self.reserve(), if is_lent { READ_WRITE } else { libc::PROT_NONE }) };
    }

    /// The words that the deepest frames left behind, among them their return addresses.
    pub fn deepest_words(self) -> Vec<usize> {
        let length = self.size.min(64 << 10) / size_of::<usize>();
        // The memory is mapped and aligned, and no program is running.
        unsafe { std::slice::from_raw_parts(self.usable().start as *const usize, length) }.to_vec()
    }
}

const READ_WRITE: i32 = libc::PROT_READ | libc::PROT_WRITE;

fn page_size() -> usize {
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Sets the protection of the pages that `range` touches, and says whether that worked.
///
/// # Safety
/// Rust must have no value in those pages.
pub unsafe fn protect(range: &Range<usize>, protection: i32) -> bool {
    let start = range.start - range.start % page_size();
    unsafe { libc::mprotect(start as *mut _, range.end - start, protection) == 0 }
}
