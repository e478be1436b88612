//! The `kaleidoc` command.

// It also replaces `malloc`, where LLVM spends a good part of a build.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    kaleidoc::run_command_line()
}
