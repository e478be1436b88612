//! Calls a program, and gets control back when it overflows its stack, crashes or is interrupted.
//!
//! The program runs in a context of its own, which a signal handler can leave for good. That is
//! harmless in the program's own code, but not inside `printf` or `malloc`, whose locks and buffers
//! kaleidoc shares. There the handler only makes the program's code unexecutable. The library
//! function finishes, its return faults, and that fault is the moment to leave.
//!
//! The program is trusted as any executable is: nothing stops it from writing over kaleidoc.

use std::cell::Cell;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::mem::{offset_of, zeroed};
use std::ops::Range;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize, Ordering::SeqCst};

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGINT, SIGSEGV, SIGTRAP, siginfo_t, ucontext_t};

use super::stack::{Stack, protect};

const HANDLER_STACK_SIZE: usize = 256 << 10;

/// What kaleidoc survives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recovery {
    /// Ctrl-C ends the process, as it would end an executable.
    Faults,
    /// Ctrl-C too.
    Everything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Returned(i32),
    /// At this instruction.
    StackOverflow(usize),
    Interrupted,
    /// With this signal.
    Crashed(i32),
}

/// A call of a function like C's `main`, with what comes before and after it.
pub struct Call<'a> {
    pub main: usize,
    pub arguments: &'a [CString],
    /// The `.init_array` sections to run first, in order.
    pub constructors: &'a [Range<usize>],
    /// The `.fini_array` sections to run when the process exits.
    pub destructors: &'a [Range<usize>],
    /// All of the machine code that has been linked.
    pub code: &'a [Range<usize>],
}

/// There is one in a process, since it owns the signal handlers.
pub struct Runner {
    stack: Stack,
    recovery: Recovery,
    /// The code of kaleidoc and of the libraries that it uses itself.
    host_code: Vec<Range<usize>>,
    latest_fault: Box<Cell<Fault>>,
}

/// A copy of what the kernel told a signal handler.
#[derive(Clone, Copy)]
struct Fault {
    info: siginfo_t,
    context: ucontext_t,
}

/// The call in progress, shared with the signal handlers that interrupt it.
struct Running<'a> {
    runner: &'a Runner,
    call: &'a Call<'a>,
    caller: *mut ucontext_t,
    /// Set while a library function is left to finish, and when the call is over.
    ending: Cell<Option<Ending>>,
    is_code_disabled: Cell<bool>,
}

thread_local! {
    static RUNNING: Cell<*const Running<'static>> = const { Cell::new(null()) };
}

/// The thread that calls programs.
static THREAD: AtomicUsize = AtomicUsize::new(0);

/// The fault of another of the program's threads, which has stopped for good and passed it on.
static PASSED_ON: AtomicPtr<Fault> = AtomicPtr::new(null_mut());

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C was pressed while no program ran. Otherwise it would stop the next one.
pub fn take_interrupt() -> bool {
    IS_INTERRUPTED.swap(false, SeqCst)
}

impl Runner {
    pub fn new(recovery: Recovery) -> io::Result<Self> {
        let memory = Vec::leak(vec![0u8; HANDLER_STACK_SIZE]);
        let handler_stack =
            libc::stack_t { ss_sp: memory.as_mut_ptr().cast(), ss_flags: 0, ss_size: memory.len() };
        unsafe {
            libc::sigaltstack(&handler_stack, null_mut());
            // Rust ignores it, but a program ends when nobody reads its output.
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            libc::signal(SIGBUS, libc::SIG_DFL);
            THREAD.store(libc::pthread_self() as usize, SeqCst);
        }
        // Both parts are plain data.
        let latest_fault = Box::new(Cell::new(unsafe { zeroed() }));
        Ok(Self { stack: Stack::new()?, recovery, host_code: loaded_code(), latest_fault })
    }

    /// From now on, the signals of the runner's [`Recovery`] are caught.
    pub fn catch_signals(&self) {
        for signal in [SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT] {
            handle(signal, on_fault);
        }
        if self.recovery == Recovery::Everything {
            handle(SIGINT, on_interrupt);
        }
    }

    /// The addresses of the `siginfo_t` and the `ucontext_t` of the latest fault.
    pub fn latest_fault(&self) -> [usize; 2] {
        let fault = self.latest_fault.as_ptr() as usize;
        [offset_of!(Fault, info), offset_of!(Fault, context)].map(|offset| fault + offset)
    }

    pub fn stack_size(&self) -> usize {
        self.stack.usable().len()
    }

    /// After an overflow: the deepest part of the stack.
    pub fn deepest_words(&self) -> Vec<usize> {
        self.stack.deepest_words()
    }

    /// Makes the call, and then writes out what the program has left in its buffers.
    ///
    /// # Safety
    ///
    /// Each address and range in `call` must be what its field says, in code that stays linked. That
    /// code runs in this process, so the caller must trust it as it would an executable.
    pub unsafe fn call(&self, call: &Call) -> Ending {
        // A context is plain data, and neither moves once it has been filled in.
        let (mut caller, mut program): (ucontext_t, ucontext_t) = unsafe { (zeroed(), zeroed()) };
        let caller = &raw mut caller;
        let ending = None.into();
        let is_code_disabled = false.into();
        let running = Running { runner: self, call, caller, ending, is_code_disabled };
        // `swapcontext` returns once, whichever way the program is left. The frames abandoned on
        // the program's stack own nothing.
        unsafe {
            libc::getcontext(&mut program);
            program.uc_stack.ss_sp = self.stack.usable().start as *mut c_void;
            program.uc_stack.ss_size = self.stack_size();
            program.uc_link = caller;
            libc::makecontext(&mut program, start, 0);
            // Only the program's context lets Ctrl-C in, so there is always one to come back to.
            let mask = block_interrupt();
            RUNNING.set((&raw const running).cast());
            libc::swapcontext(caller, &program);
            RUNNING.set(null());
            libc::pthread_sigmask(libc::SIG_SETMASK, &mask, null_mut());
        }
        if running.is_code_disabled.get() {
            running.protect_code(libc::PROT_READ | libc::PROT_EXEC);
            self.stack.lend_reserve(false);
        }
        let ending = running.ending.get().expect("every way out records its ending");
        if self.recovery == Recovery::Everything || !matches!(ending, Ending::Returned(_)) {
            unsafe { libc::fflush(null_mut()) };
        }
        ending
    }
}

/// The bottom frame of the program's stack.
extern "C" fn start() {
    type Main = extern "C" fn(c_int, *mut *const c_char, *mut *mut c_char) -> c_int;
    unsafe extern "C" {
        static environ: *mut *mut c_char;
    }
    // `Runner::call` is waiting for this context, so `running` is alive. The addresses in the call
    // come from the linker, and a function may ignore the arguments of `main`.
    unsafe {
        let running = &*RUNNING.get();
        let Call { main, arguments, constructors, destructors, .. } = *running.call;
        let functions = |array: &Range<usize>| {
            let length = array.len() / size_of::<usize>();
            std::slice::from_raw_parts(array.start as *const usize, length).iter().copied()
        };
        for destructor in destructors.iter().flat_map(functions) {
            libc::atexit(std::mem::transmute::<usize, extern "C" fn()>(destructor));
        }
        if take_interrupt() {
            return running.ending.set(Some(Ending::Interrupted));
        }
        // The program may keep these for as long as the process lives.
        let copies = arguments.iter().map(|argument| argument.clone().into_raw().cast_const());
        let vector = Vec::leak(copies.chain([null()]).collect()).as_mut_ptr();
        let mut status = 0;
        for function in constructors.iter().flat_map(functions).chain([main]) {
            let function = std::mem::transmute::<usize, Main>(function);
            status = function(arguments.len() as c_int, vector, environ);
        }
        running.ending.set(running.ending.get().or(Some(Ending::Returned(status))));
    }
}

impl Running<'_> {
    fn is_in_program(&self, instruction: usize) -> bool {
        self.call.code.iter().any(|code| code.contains(&instruction))
    }

    /// Arranges a fault for the moment that the program's own code runs again.
    fn leave_on_return(&self, ending: Ending) {
        self.ending.set(self.ending.get().or(Some(ending)));
        self.is_code_disabled.set(true);
        self.protect_code(libc::PROT_READ);
    }

    fn protect_code(&self, protection: c_int) {
        for code in self.call.code {
            // The linker gives code pages of its own.
            unsafe { protect(code, protection) };
        }
    }

    fn leave(&self, ending: Ending) {
        self.ending.set(self.ending.get().or(Some(ending)));
        // `swapcontext` saved the caller, with its signal mask, before any handler could get here.
        unsafe { libc::setcontext(self.caller) };
    }
}

extern "C" fn on_fault(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    // The kernel passes both pointers, and `RUNNING` is null unless its target is alive.
    let (address, instruction, running) =
        unsafe { ((*info).si_addr() as usize, instruction(context), RUNNING.get().as_ref()) };
    let mut fault = unsafe { Fault { info: *info, context: *context.cast() } };
    let thread = THREAD.load(SeqCst) as libc::pthread_t;
    if let Some(running) = running {
        // The thread that passed it on never leaves its handler.
        let passed_on = unsafe { PASSED_ON.swap(null_mut(), SeqCst).as_ref() };
        running.runner.latest_fault.set(passed_on.copied().unwrap_or(fault));
        let stack = running.runner.stack;
        if passed_on.is_some() || signal != SIGSEGV || !stack.is_overflow(address) {
            return running.leave(Ending::Crashed(signal));
        }
        let ending = Ending::StackOverflow(instruction);
        if running.is_in_program(instruction) || !stack.reserve().contains(&address) {
            return running.leave(ending);
        }
        stack.lend_reserve(true);
        return running.leave_on_return(ending);
    }
    unsafe {
        if thread != libc::pthread_self() {
            PASSED_ON.store(&raw mut fault, SeqCst);
            libc::pthread_kill(thread, signal);
            loop {
                libc::pause();
            }
        }
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

extern "C" fn on_interrupt(_: c_int, _: *mut siginfo_t, context: *mut c_void) {
    // As in `on_fault`.
    let (instruction, running) = unsafe { (instruction(context), RUNNING.get().as_ref()) };
    let thread = THREAD.load(SeqCst) as libc::pthread_t;
    match running {
        Some(running) => {
            // A function of the user's libraries may never return. A second Ctrl-C gives up on it.
            let is_stuck = running.is_code_disabled.get()
                && !running.runner.host_code.iter().any(|code| code.contains(&instruction));
            if is_stuck || running.is_in_program(instruction) {
                running.leave(Ending::Interrupted)
            } else {
                running.leave_on_return(Ending::Interrupted)
            }
        }
        None if thread == unsafe { libc::pthread_self() } => IS_INTERRUPTED.store(true, SeqCst),
        None => drop(unsafe { libc::pthread_kill(thread, SIGINT) }),
    }
}

/// Without `SA_RESTART`, so that a program that waits in `sleep` or `getchar` returns.
fn handle(signal: c_int, handler: extern "C" fn(c_int, *mut siginfo_t, *mut c_void)) {
    unsafe {
        let mut action: libc::sigaction = zeroed();
        action.sa_sigaction = handler as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaddset(&mut action.sa_mask, SIGINT);
        libc::sigaction(signal, &action, null_mut());
    }
}

/// Holds Ctrl-C back, and gives the signal mask from before.
fn block_interrupt() -> libc::sigset_t {
    unsafe {
        let mut interrupt = zeroed();
        let mut before = zeroed();
        libc::sigaddset(&mut interrupt, SIGINT);
        libc::pthread_sigmask(libc::SIG_BLOCK, &interrupt, &mut before);
        before
    }
}

/// The address at which a signal arrived.
///
/// # Safety
/// `context` is a signal handler's third argument.
unsafe fn instruction(context: *mut c_void) -> usize {
    let machine = unsafe { &(*context.cast::<ucontext_t>()).uc_mcontext };
    #[cfg(target_arch = "x86_64")]
    return machine.gregs[libc::REG_RIP as usize] as usize;
    #[cfg(target_arch = "aarch64")]
    return machine.pc as usize;
    #[cfg(target_arch = "riscv64")]
    return machine.__gregs[0] as usize;
}

/// The executable segments of everything that the dynamic loader has loaded so far.
fn loaded_code() -> Vec<Range<usize>> {
    unsafe extern "C" fn add(file: *mut libc::dl_phdr_info, _: usize, list: *mut c_void) -> c_int {
        // The loader describes one file, and `list` is the vector below.
        let (file, list) = unsafe { (&*file, &mut *list.cast::<Vec<Range<usize>>>()) };
        let segments =
            unsafe { std::slice::from_raw_parts(file.dlpi_phdr, file.dlpi_phnum.into()) };
        for segment in segments.iter().filter(|segment| segment.p_flags & libc::PF_X != 0) {
            let start = (file.dlpi_addr + segment.p_vaddr) as usize;
            list.push(start..start + segment.p_memsz as usize);
        }
        0
    }
    let mut list = Vec::new();
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut list).cast()) };
    list
}
