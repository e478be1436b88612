//! kaleidoc compiles Kaleidoscope and C to programs that debug exactly, and checks the
//! debug information of any compiler.
//!
//! The product is the command line, so the public API is one function. `docs/architecture.md`
//! describes the modules behind it.

// Without code generation, what only the back end reads is unused.
#![cfg_attr(not(feature = "llvm"), allow(dead_code, unused_imports))]

#[cfg(feature = "llvm")]
mod annotate;
mod audit;
mod c;
mod cli;
#[cfg(feature = "llvm")]
mod crash;
mod debugger;
mod diagnostic;
mod driver;
mod fixture;
mod interpret;
mod ir;
mod kaleidoscope;
#[cfg(feature = "llvm")]
mod llvm;
mod report;
mod source;
mod support;
mod verify;

pub use cli::run_command_line;
