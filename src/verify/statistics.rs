//! How much of each function's code has a line, and how much of each variable's scope a location.

use std::fmt::Write;

use gimli::constants::*;
use rayon::prelude::*;
use serde::Serialize;

use super::addresses;
use super::dwarf::{Die, Location, Program};
use crate::report::printable;

#[derive(Debug, Serialize)]
pub struct Statistics {
    pub total: Coverage,
    pub functions: Vec<Function>,
}

#[derive(Debug, Serialize)]
pub struct Function {
    /// With the namespaces and classes around it.
    pub name: String,
    /// The last part of its file's path.
    pub file: String,
    #[serde(flatten)]
    pub coverage: Coverage,
    /// Each variable's name, and the percentage of its scope in which it has a location.
    #[serde(skip)]
    pub variables: Vec<(String, u64)>,
}

#[derive(Debug, Default, Serialize)]
pub struct Coverage {
    pub code_bytes: u64,
    pub bytes_with_line: u64,
    /// The distinct lines on which a debugger can stop.
    pub lines: u64,
    /// Parameters and local variables, those of inlined calls included.
    pub variables: u64,
    pub variables_with_location: u64,
    /// Summed over the variables.
    pub scope_bytes: u64,
    pub scope_bytes_with_location: u64,
}

impl Statistics {
    pub fn of(program: &Program) -> Self {
        // A runtime or a thunk has no lines to cover.
        let has_source = |die: &Die| !die.is_artificial() || die.declaration().is_some();
        let functions: Vec<_> = program
            .views()
            .into_iter()
            .flat_map(|unit| unit.functions())
            .filter(has_source)
            .collect();
        let mut seen = rustc_hash::FxHashSet::default();
        // Each unit that uses an inline function may describe the one copy that was kept.
        let distinct: Vec<_> = functions
            .into_iter()
            .filter(|die| seen.insert((die.code()[0].begin, die.name())))
            .collect();
        let mut functions: Vec<_> = distinct.into_par_iter().map(Function::of).collect();
        functions.sort_by(|left, right| (&left.file, &left.name).cmp(&(&right.file, &right.name)));
        let mut total = Coverage::default();
        functions.iter().for_each(|function| total.add(&function.coverage));
        Self { total, functions }
    }

    pub fn table(&self) -> String {
        let mut out =
            String::from("   bytes  with line   lines  variables  located  of scope  function\n");
        let mut row = |coverage: &Coverage, name: &str| {
            let Coverage { code_bytes, lines, variables, variables_with_location, .. } = coverage;
            let with_line = format!("{}%", coverage.line_percent());
            let of_scope = match coverage.scope_bytes {
                0 => "-".to_owned(),
                whole => format!("{}%", percent(coverage.scope_bytes_with_location, whole)),
            };
            let _ = writeln!(
                out,
                "{code_bytes:8} {with_line:>10} {lines:7} {variables:10} {variables_with_location:8} {of_scope:>9}  {}",
                printable(name)
            );
        };
        for function in &self.functions {
            row(&function.coverage, &function.key());
        }
        row(&self.total, "total");
        out
    }
}

impl Function {
    fn of(die: Die) -> Self {
        let mut coverage =
            Coverage { code_bytes: addresses::size(die.code()), ..Coverage::default() };
        let mut lines = Vec::new();
        for (row, size) in die.unit.lines.rows_in(die.code()).filter(|(row, _)| row.line != 0) {
            coverage.bytes_with_line += size;
            lines.extend(row.is_statement.then_some((row.file, row.line)));
        }
        lines.sort_unstable();
        lines.dedup();
        coverage.lines = lines.len() as u64;
        // Folded functions have a sequence each for the same bytes.
        coverage.bytes_with_line = coverage.bytes_with_line.min(coverage.code_bytes);

        let mut variables = Vec::new();
        for scope in die.body().filter(|scope| scope.is_scope() && !scope.code().is_empty()) {
            let whole = addresses::size(scope.code());
            for variable in
                scope.children().filter(|child| child.is_variable() && child.name().is_some())
            {
                let located = match variable.location {
                    Location::List(list) => {
                        addresses::shared_size(scope.code(), die.unit.ranges(list))
                    }
                    // A constant or a static has its location in the abstract instance.
                    _ if variable
                        .lineage()
                        .any(|die| matches!(die.location, Location::Single(_))) =>
                    {
                        whole
                    }
                    _ => 0,
                };
                coverage.add(&Coverage {
                    variables: 1,
                    variables_with_location: (located > 0).into(),
                    scope_bytes: whole,
                    scope_bytes_with_location: located,
                    ..Coverage::default()
                });
                variables.push((variable.label(), percent(located, whole)));
            }
        }
        let path = die.declaration().and_then(|place| place.path()).or(die
            .unit
            .lines
            .primary_path
            .as_deref());
        let file = path.and_then(|path| path.file_name()).unwrap_or_default();
        Self {
            name: qualified_name(die),
            file: file.to_string_lossy().into_owned(),
            coverage,
            variables,
        }
    }

    /// Tells it from other functions without an address, a line or a folder.
    pub fn key(&self) -> String {
        format!("{}:{}", self.file, self.name)
    }
}

impl Coverage {
    fn add(&mut self, other: &Coverage) {
        // A corrupt file can claim sections of any size.
        let add = |sum: &mut u64, part: u64| *sum = sum.saturating_add(part);
        add(&mut self.code_bytes, other.code_bytes);
        add(&mut self.bytes_with_line, other.bytes_with_line);
        add(&mut self.lines, other.lines);
        add(&mut self.variables, other.variables);
        add(&mut self.variables_with_location, other.variables_with_location);
        add(&mut self.scope_bytes, other.scope_bytes);
        add(&mut self.scope_bytes_with_location, other.scope_bytes_with_location);
    }

    pub fn line_percent(&self) -> u64 {
        percent(self.bytes_with_line, self.code_bytes)
    }
}

/// Rounded down, so that 100 means all.
fn percent(part: u64, whole: u64) -> u64 {
    (u128::from(part) * 100).checked_div(whole.into()).unwrap_or(0) as u64
}

fn qualified_name(function: Die) -> String {
    const DEEPEST: usize = 16;
    let declaration = function.lineage().last().unwrap_or(function);
    let outers = std::iter::successors(declaration.parent(), |die| die.parent()).take(DEEPEST);
    let qualifiers = outers.filter(|die| {
        matches!(
            die.tag,
            DW_TAG_namespace | DW_TAG_structure_type | DW_TAG_class_type | DW_TAG_union_type
        )
    });
    qualifiers.fold(function.label(), |name, outer| format!("{}::{name}", outer.label()))
}
