//! Runs objects in this process.
