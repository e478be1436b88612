//! Tests of jit.
