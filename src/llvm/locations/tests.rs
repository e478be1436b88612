//! The plans of small C functions.
