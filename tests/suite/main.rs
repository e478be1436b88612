//! Every integration test, in one binary. They drive the `kaleidoc` command as a user would.

#[cfg(feature = "llvm")]
mod annotate;
#[cfg(feature = "llvm")]
mod audit;
#[cfg(feature = "llvm")]
mod c;
#[cfg(feature = "llvm")]
mod checks;
#[cfg(feature = "llvm")]
mod compiler;
mod fixtures;
#[cfg(feature = "llvm")]
mod jit;
mod library;
mod support;
mod verify;
