//! A saved summary of coverage, and what a later build has lost since.
//!
//! It holds no address, line number or folder, so it survives edits elsewhere and moved trees.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::findings::{Findings, Site};
use super::rules::Rule;
use super::statistics::Statistics;
use crate::report::{self, printable};

const VERSION: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Baseline {
    version: u64,
    /// By the binary's name as the user gave it.
    binaries: BTreeMap<String, Summary>,
}

/// One binary's functions, by [`super::statistics::Function::key`].
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Summary(BTreeMap<String, Function>);

/// Overloads and clones share one.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Function {
    lines: u64,
    percent_with_line: u64,
    /// For each name, the percentage of its scope in which each such variable has a location,
    /// highest first.
    variables: BTreeMap<String, Vec<u64>>,
}

#[derive(Debug, thiserror::Error)]
pub enum BadBaseline {
    #[error("it is not a baseline ({0})")]
    Malformed(#[from] serde_json::Error),
    #[error("it has version {0}, and only {VERSION} is known")]
    Version(u64),
}

impl Baseline {
    pub fn new(binaries: BTreeMap<String, Summary>) -> Self {
        Self { version: VERSION, binaries }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, BadBaseline> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        match serde_json::from_str(&text)? {
            Versioned { version: VERSION } => Ok(serde_json::from_str(&text)?),
            Versioned { version } => Err(BadBaseline::Version(version)),
        }
    }

    pub fn to_json(&self) -> String {
        report::pretty_json(self)
    }

    /// Compares `current` with the binary of the same path, or else with the only one that has its
    /// file name, or else with the only one.
    pub(super) fn check(&self, name: &str, current: &Summary, findings: &mut Findings) {
        let file_name = |path| std::path::Path::new(path).file_name();
        let namesakes: Vec<_> = self
            .binaries
            .iter()
            .filter(|(path, _)| file_name(path.as_str()) == file_name(name))
            .collect();
        let saved = match (self.binaries.get(name), &namesakes[..]) {
            (Some(saved), _) | (None, &[(_, saved)]) => Some(saved),
            _ => self.binaries.values().next().filter(|_| self.binaries.len() == 1),
        };
        let Some(saved) = saved else {
            let message = "the baseline has no summary of this binary".to_owned();
            findings.error(Rule::Regression, Site::default(), message);
            return;
        };
        for (key, old) in &saved.0 {
            let new = current.0.get(key);
            let Some(loss) =
                new.map_or(Some("is no longer described".to_owned()), |new| old.loss(new))
            else {
                continue;
            };
            let name = key.split_once(':').map_or(key.as_str(), |(_, name)| name);
            let site = Site { function: Some(name.to_owned()), ..Site::default() };
            let old = old.text(key);
            let new = new.map(|new| new.text(key)).unwrap_or_default();
            let finding = findings.error(Rule::Regression, site, format!("{key} {loss}"));
            finding.detail = Some(report::diff(
                report::Version { heading: "baseline", text: &old },
                report::Version { heading: "now", text: &new },
            ));
        }
    }
}

impl Summary {
    pub fn of(statistics: &Statistics) -> Self {
        let mut summary = Self::default();
        for function in &statistics.functions {
            let fresh = Function { percent_with_line: 100, ..Function::default() };
            let merged = summary.0.entry(function.key()).or_insert(fresh);
            merged.lines += function.coverage.lines;
            merged.percent_with_line =
                merged.percent_with_line.min(function.coverage.line_percent());
            for (name, percent) in &function.variables {
                merged.variables.entry(name.clone()).or_default().push(*percent);
            }
        }
        for percents in summary.0.values_mut().flat_map(|function| function.variables.values_mut())
        {
            percents.sort_unstable_by(|left, right| right.cmp(left));
        }
        summary
    }
}

impl Function {
    /// The first way in which `new` is worse.
    fn loss(&self, new: &Function) -> Option<String> {
        let variable_loss = |(name, old): (&String, &Vec<u64>)| {
            let new = new.variables.get(name).map_or(&[][..], Vec::as_slice);
            if new.len() < old.len() {
                return Some(format!("has lost the variable `{name}`"));
            }
            let (old, new) = old.iter().zip(new).find(|(old, new)| new < old)?;
            Some(format!("locates `{name}` in {new}% of its scope, down from {old}%"))
        };
        self.variables.iter().find_map(variable_loss).or_else(|| {
            let old_share = self.percent_with_line;
            let new_share = new.percent_with_line;
            if new.lines < self.lines {
                Some(format!(
                    "has rows on {}, down from {}",
                    crate::diagnostic::count(new.lines as usize, "line"),
                    self.lines
                ))
            } else {
                (new_share < old_share).then(|| {
                    format!("has a line for {new_share}% of its code, down from {old_share}%")
                })
            }
        })
    }

    /// One fact to a line, for a diff.
    fn text(&self, key: &str) -> String {
        let key = printable(key);
        let lines = self.lines;
        let share = self.percent_with_line;
        let mut text = format!("{key}\n  lines: {lines}\n  code with a line: {share}%\n");
        for (name, percents) in &self.variables {
            for percent in percents {
                let _ = writeln!(text, "  variable {}: {percent}%", printable(name));
            }
        }
        text
    }
}
