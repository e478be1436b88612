//! Traces a whole run of a program.
