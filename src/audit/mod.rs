//! Holds what a debugger shows against the interpreter.
