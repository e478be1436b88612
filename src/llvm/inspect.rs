//! Shows modules on their way through LLVM.
