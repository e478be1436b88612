//! `-M` and its kin: Makefile rules that say which headers an object depends on.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::Program;
use super::invocation::{Invocation, Stage};
use super::output::{Product, default_name};
use super::program::{Inclusions, STANDARD_INPUT};

/// Which headers a rule lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Headers {
    All,
    /// All but the system's.
    Own,
}

#[derive(Clone, Debug, Default)]
pub struct DependencyOptions {
    /// `None` if no rule is wanted.
    pub headers: Option<Headers>,
    /// `-MF`.
    pub file: Option<PathBuf>,
    /// `-MT` and `-MQ`, as make is to read them.
    pub targets: Vec<Vec<u8>>,
    /// `-MP`.
    pub has_empty_rules: bool,
}

/// The rules that have been asked for, and the files that they go to.
pub struct Rules<'a> {
    invocation: &'a Invocation,
    products: Vec<Product>,
}

impl<'a> Rules<'a> {
    /// Starts with a rule for each C input.
    pub fn new(invocation: &'a Invocation, program: &Program) -> Self {
        let mut rules = Self { invocation, products: Vec::new() };
        let Some(headers) = invocation.dependencies.headers else { return rules };
        for inclusions in &program.inclusions {
            let input = program.path(inclusions.input);
            rules.add(input, rules.rule(program, inclusions, headers));
        }
        rules
    }

    /// Adds the text of the rule for `input`.
    pub fn add(&mut self, input: &Path, rule: Vec<u8>) {
        let path = self.destination(input);
        match self.products.last_mut().filter(|last| last.path == path) {
            Some(last) => last.contents.extend(rule),
            None => self.products.push(Product::file(path, rule)),
        }
    }

    pub fn into_products(self) -> Vec<Product> {
        self.products
    }

    /// What the rule for `input` makes, as make is to read it.
    pub fn targets(&self, input: &Path) -> Vec<u8> {
        let Invocation { dependencies, stage, .. } = self.invocation;
        if !dependencies.targets.is_empty() {
            return dependencies.targets.join(&b' ');
        }
        match self.output().filter(|_| *stage > Stage::Preprocess) {
            Some(output) => escape_for_make(output),
            None => escape_for_make(&default_name(input, "o")),
        }
    }

    fn rule(&self, program: &Program, inclusions: &Inclusions, headers: Headers) -> Vec<u8> {
        let input = program.path(inclusions.input);
        let found = inclusions.found.iter().filter(|it| headers == Headers::All || !it.is_system);
        let found = found.map(|included| program.path(included.file));
        let missing = inclusions.missing.iter().map(PathBuf::as_path);
        let headers: Vec<_> = found.chain(missing).map(as_prerequisite).collect();
        let source = (input != STANDARD_INPUT).then(|| as_prerequisite(input));
        let mut rule = self.targets(input);
        rule.push(b':');
        for prerequisite in source.iter().chain(&headers) {
            rule.push(b' ');
            rule.extend(prerequisite);
        }
        rule.push(b'\n');
        if self.invocation.dependencies.has_empty_rules {
            rule.extend(headers.iter().flat_map(|header| header.iter().chain(b":\n")));
        }
        rule
    }

    fn destination(&self, input: &Path) -> PathBuf {
        match (&self.invocation.dependencies.file, self.output()) {
            (Some(file), _) => file.clone(),
            (None, output) if self.invocation.stage == Stage::Dependencies => {
                output.unwrap_or(Path::new("-")).to_owned()
            }
            (None, Some(output)) => output.with_extension("d"),
            (None, None) => default_name(input, "d"),
        }
    }

    fn output(&self) -> Option<&Path> {
        self.invocation.output.as_deref().filter(|&path| path != "-")
    }
}

/// A Makefile names a header that it generates without the `./` that `-I.` gives it.
fn as_prerequisite(path: &Path) -> Vec<u8> {
    escape_for_make(path.strip_prefix(".").unwrap_or(path))
}

pub fn escape_for_make(path: &Path) -> Vec<u8> {
    let escape = |&byte: &u8| match byte {
        b' ' | b'\t' | b'#' | b':' => vec![b'\\', byte],
        b'$' => b"$$".to_vec(),
        _ => vec![byte],
    };
    path.as_os_str().as_bytes().iter().flat_map(escape).collect()
}
