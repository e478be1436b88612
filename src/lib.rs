//! kaleidoc compiles Kaleidoscope and C to programs that debug exactly, and checks the
//! debug information of any compiler.
//!
//! The command line is the product. A compiler written in Rust can also call three of its jobs from
//! its own tests:
//!
//! - [`verify_file`] and [`verify_bytes`] check DWARF, as `kaleidoc verify` does.
//! - [`run_fixture`] plays a script in gdb and lldb, as `kaleidoc test` does.
//! - [`compile`] makes an object of Kaleidoscope or C, as `kaleidoc -c` does.
//!
//! None needs LLVM, which `default-features = false` leaves out; `compile` then makes only unoptimised
//! code for x86-64. None of them prints, exits or installs a signal handler. What a check finds is data in an `Ok` [`Report`], and an [`Error`]
//! means that the job could not be done.

// Without LLVM, what only it and the JIT read is unused.
#![cfg_attr(not(feature = "llvm"), allow(dead_code, unused_imports, unused_variables))]

#[cfg(feature = "llvm")]
mod annotate;
mod api;
mod audit;
mod backend;
mod c;
mod cli;
mod crash;
mod debugger;
mod diagnostic;
mod direct;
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

pub use api::*;
pub use cli::run_command_line;
