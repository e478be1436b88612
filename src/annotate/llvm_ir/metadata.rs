//! The numbered metadata nodes at the end of a module's text.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::find_unquoted;
use crate::annotate::catalog::{Catalog, FunctionKey, VariableId, qualified_name};
use crate::annotate::listing::Trail;

/// Nodes are named as in the text: `!12`.
#[derive(Default)]
pub struct Metadata<'t> {
    /// Each node's kind and fields: `DILocation` and `line: 4, scope: !5`.
    nodes: FxHashMap<&'t str, (&'t str, &'t str)>,
    /// A variable of each scope. Most scopes exist for one variable, and are called after it.
    variables: FxHashMap<&'t str, &'t str>,
    /// How many of a subprogram's variables have a name.
    namesakes: FxHashMap<(&'t str, &'t str), usize>,
    /// The subprogram of each scope that has been asked about, since scopes nest very deep.
    subprograms: RefCell<FxHashMap<&'t str, &'t str>>,
}

impl<'t> Metadata<'t> {
    pub fn read(text: &'t str) -> Self {
        let mut this = Self::default();
        let mut variables = Vec::new();
        for line in text.lines().filter(|line| line.starts_with('!')) {
            let Some((id, node)) = line.split_once(" = ") else { continue };
            let node = node.trim_start_matches("distinct ").trim_start_matches('!');
            let Some((kind, fields)) = node.trim_end_matches(')').split_once('(') else { continue };
            this.nodes.insert(id, (kind, fields));
            if kind == "DILocalVariable"
                && let Some(scope) = this.field(id, "scope")
            {
                this.variables.entry(scope).or_insert(id);
                variables.push(id);
            }
        }
        for id in variables {
            if let Some(key) = this.subprogram(id).zip(this.field(id, "name")) {
                *this.namesakes.entry(key).or_default() += 1;
            }
        }
        this
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    fn kind(&self, id: &str) -> Option<&'t str> {
        Some(self.nodes.get(id)?.0)
    }

    fn field(&self, id: &str, name: &str) -> Option<&'t str> {
        let mut rest = self.nodes.get(id)?.1;
        loop {
            let end = find_unquoted(rest, ", ").unwrap_or(rest.len());
            if let Some(value) = rest[..end].strip_prefix(name).and_then(|it| it.strip_prefix(": "))
            {
                return Some(value);
            }
            rest = rest.get(end + 2..)?;
        }
    }

    fn number(&self, id: &str, name: &str) -> Option<usize> {
        self.field(id, name)?.trim_matches('"').parse().ok()
    }

    pub fn name(&self, id: &str) -> Option<String> {
        self.field(id, "name").map(unquote)
    }

    /// The subprogram that a variable, label, scope or location is in.
    fn subprogram(&self, id: &str) -> Option<&'t str> {
        let mut known = self.subprograms.borrow_mut();
        let mut at = *self.nodes.get_key_value(id)?.0;
        let mut path = Vec::new();
        while self.kind(at)? != "DISubprogram" {
            path.push(at);
            at = known.get(at).copied().or_else(|| self.field(at, "scope"))?;
        }
        known.extend(path.into_iter().map(|inner| (inner, at)));
        Some(at)
    }

    /// The name of the function that a node is in.
    fn function_name(&self, id: &str) -> Option<String> {
        self.name(self.subprogram(id)?)
    }

    /// What to call a variable in the code of the subprogram `within`.
    pub fn variable_name(&self, id: &str, within: &str) -> Option<String> {
        let subprogram = self.subprogram(id)?;
        let owner = self.name(subprogram).filter(|_| subprogram != within);
        let has_namesake = self.namesakes.get(&(subprogram, self.field(id, "name")?)) > Some(&1);
        Some(qualified_name(
            &self.name(id)?,
            owner.as_deref(),
            self.number(id, "line").filter(|_| has_namesake),
        ))
    }

    fn is_inlined(&self, location: &str) -> bool {
        self.field(location, "inlinedAt").is_some()
    }

    fn scope_name(&self, scope: &str) -> Option<String> {
        let function = self.function_name(scope)?;
        if self.kind(scope)? == "DISubprogram" {
            return Some(function);
        }
        Some(match self.variables.get(scope).and_then(|variable| self.name(variable)) {
            Some(variable) => format!("{function}, scope of {variable}"),
            None => format!("{function}, inner block"),
        })
    }

    /// A location, scope or variable in words.
    pub fn describe(&self, id: &str) -> Option<String> {
        match self.kind(id)? {
            "DILocation" => {
                let scope = self.scope_name(self.field(id, "scope")?)?;
                let position = match (self.number(id, "line")?, self.number(id, "column")) {
                    (0, _) => "no line".to_owned(),
                    (line, None) => format!("line {line}"),
                    (line, Some(column)) => format!("{line}:{column}"),
                };
                let inlined = if self.is_inlined(id) { "inlined " } else { "" };
                Some(format!("{position} in {inlined}{scope}"))
            }
            "DILexicalBlock" => self.scope_name(id),
            "DILocalVariable" | "DILabel" => {
                Some(format!("{} of {}", self.name(id)?, self.function_name(id)?))
            }
            _ => None,
        }
    }

    /// In a twin, the module that a node is in.
    fn module(&self, id: &str) -> Option<usize> {
        self.number(self.field(self.subprogram(id)?, "file")?, "filename")
    }

    /// In a twin, the function that a node is in.
    pub fn function(&self, catalog: &Catalog, id: &str) -> Option<FunctionKey> {
        catalog.function(self.module(id)?, &self.function_name(id)?)
    }

    /// In a twin, the variable that a node describes.
    pub fn variable(&self, catalog: &Catalog, id: &str) -> Option<VariableId> {
        catalog.variable(self.function(catalog, id)?, self.number(id, "line")?)
    }

    /// In a twin, the inlined calls that a location is in.
    pub fn calls(&self, catalog: &Catalog, location: &str) -> Option<Trail> {
        let first = self.field(location, "inlinedAt");
        std::iter::successors(first, |call| self.field(call, "inlinedAt"))
            .map(|call| catalog.operation(self.module(call)?, self.number(call, "line")?))
            .collect()
    }
}

/// LLVM writes a backslash as `\\`, and any other special byte as `\` and two hex digits.
pub fn unquote(quoted: &str) -> String {
    let mut rest = quoted.trim_matches('"');
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let byte = escape.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(byte.unwrap_or(b'\\'));
        rest = escape.get(if byte.is_some() { 2 } else { 1 }..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}
