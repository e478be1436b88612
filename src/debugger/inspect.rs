//! What fixtures ask beyond stops and plain values. Each request is a function of
//! `python/gdb_inspect.py` and of `python/lldb_inspect.py`.

use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{BreakpointId, Result, Session, Variable};

const MODULES: [(&str, &str); 5] = [
    ("printers", include_str!("python/printers.py")),
    ("gdb_inspect", include_str!("python/gdb_inspect.py")),
    ("gdb_printers", include_str!("python/gdb_printers.py")),
    ("lldb_inspect", include_str!("python/lldb_inspect.py")),
    ("lldb_printers", include_str!("python/lldb_printers.py")),
];

/// A function that has code.
#[derive(Debug, Deserialize)]
pub struct Function {
    /// As a frame would have it.
    pub name: String,
    /// What the debugger takes for it when setting a breakpoint.
    pub handle: String,
}

impl Session {
    /// Readies the requests below. From now on, values also come as pretty-printers show them.
    pub fn start_inspecting(&mut self) -> Result<()> {
        for (module, source) in MODULES {
            self.add_module(module, source)?;
        }
        self.inspect("start", json!({}))
    }

    /// The program's addresses will differ from run to run, where the system allows.
    pub fn randomise_addresses(&mut self) -> Result<()> {
        self.inspect("randomise_addresses", json!({}))
    }

    /// Adds to the arguments that the program was loaded with, in place of any added before.
    pub fn set_arguments(&mut self, words: &[String]) -> Result<()> {
        self.call("set_arguments", json!({ "words": words }))
    }

    /// What later runs read from standard input.
    pub fn set_input(&mut self, text: &[u8]) -> Result<()> {
        let path = std::path::absolute(self.folder().join("input"))?;
        std::fs::write(&path, text)?;
        self.call("set_input", json!({ "path": path.to_string_lossy() }))
    }

    /// Like [`Self::variables`], with no printer.
    pub fn plain_variables(&mut self, frame: usize) -> Result<Vec<Variable>> {
        self.inspect("plain_variables", json!({ "frame": frame }))
    }

    /// In the order in which the debugger shows them.
    pub fn parameters(&mut self, frame: usize) -> Result<Vec<Variable>> {
        self.inspect("parameters", json!({ "frame": frame }))
    }

    /// The debugger's name for the type of `expression`.
    pub fn type_of(&mut self, expression: &str, frame: usize) -> Result<String> {
        self.inspect("type_of", json!({ "expression": expression, "frame": frame }))
    }

    /// Runs one of the debugger's own commands, and gives what it printed.
    pub fn execute(&mut self, command: &str, frame: usize) -> Result<String> {
        self.inspect("execute", json!({ "command": command, "frame": frame }))
    }

    /// The functions that have code on a line of a file with one of these names.
    pub fn functions_in(&mut self, files: &[PathBuf]) -> Result<Vec<Function>> {
        let names = files.iter().filter_map(|file| Some(file.file_name()?.to_string_lossy()));
        self.inspect("functions_in", json!({ "files": names.collect::<Vec<_>>() }))
    }

    /// Whether the debugger has at any time found code for the breakpoint.
    pub fn was_placed(&mut self, breakpoint: BreakpointId) -> Result<bool> {
        self.inspect("was_placed", json!({ "number": breakpoint }))
    }

    pub fn delete(&mut self, breakpoint: BreakpointId) -> Result<()> {
        self.inspect("delete", json!({ "number": breakpoint }))
    }

    fn inspect<T: DeserializeOwned>(
        &mut self,
        name: &str,
        arguments: serde_json::Value,
    ) -> Result<T> {
        self.call(&format!("{}_inspect.{name}", self.kind()), arguments)
    }
}
