//! Results as text, JSON, JUnit and SARIF.

pub mod diagnostics;
