//! Compiler diagnostics as text and JSON.
