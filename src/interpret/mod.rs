//! Runs the IR.
