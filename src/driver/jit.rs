//! Runs programs in this process.
