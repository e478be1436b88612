//! `kaleidoc verify`.

#[cfg(feature = "llvm")]
mod columns;
#[cfg(feature = "llvm")]
mod completeness;
mod front_end;
mod honest;
mod lies;
mod malformed;
mod mutation;
mod options;

use std::collections::BTreeSet;

use object::{Object, ObjectSection};
use serde_json::Value;

use crate::support::{Output, Sandbox, checkout};

const CLANG: &str = "clang-22";

/// A sandbox that holds the programs of this folder.
fn programs() -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in std::fs::read_dir(checkout("tests/suite/verify/programs")).unwrap() {
        let entry = entry.unwrap();
        sandbox.write(entry.file_name(), std::fs::read(entry.path()).unwrap());
    }
    sandbox
}

/// Runs a command whose words hold no spaces, and gives its output.
#[track_caller]
fn run(sandbox: &Sandbox, command: &str) -> String {
    let words: Vec<_> = command.split_whitespace().collect();
    let program = if words[0] == "kaleidoc" { crate::support::KALEIDOC } else { words[0] };
    sandbox.run(program, &words[1..]).success().stdout
}

/// `text` with the first `old` after `anchor` made `new`.
#[track_caller]
fn replace_after(text: &str, anchor: &str, old: &str, new: &str) -> String {
    let (before, after) = text.split_at(text.find(anchor).unwrap_or_else(|| panic!("no {anchor}")));
    assert!(after.contains(old), "no {old} after {anchor}");
    before.to_owned() + &after.replacen(old, new, 1)
}

/// `text` with each line put through `edit`, which must change one.
#[track_caller]
fn edit_lines(text: &str, mut edit: impl FnMut(&str) -> String) -> String {
    let edited: String = text.lines().map(|line| edit(line) + "\n").collect();
    assert_ne!(edited, text);
    edited
}

/// IR in which `field` of each `DILocation` is put through `change`.
fn edit_locations(ir: &str, field: &str, change: impl Fn(u32) -> u32) -> String {
    edit_lines(ir, |line| match line.split_once(&format!("{field}: ")) {
        Some((before, after)) if line.contains("!DILocation(") => {
            let (number, rest) = after.split_once(',').unwrap();
            format!("{before}{field}: {},{rest}", change(number.parse().unwrap()))
        }
        _ => line.to_owned(),
    })
}

/// Where a section lies in its file.
fn section_range(file: &[u8], name: &str) -> std::ops::Range<usize> {
    let file = object::File::parse(file).unwrap();
    let (start, size) = file.section_by_name(name).unwrap().file_range().unwrap();
    start as usize..(start + size) as usize
}

/// The JSON report of one run.
struct Verdict {
    status: Option<i32>,
    report: Value,
}

impl Verdict {
    #[track_caller]
    fn of(sandbox: &Sandbox, arguments: &str) -> Self {
        let words: Vec<_> = ["verify", "--format", "json"]
            .into_iter()
            .chain(arguments.split_whitespace())
            .collect();
        let output = sandbox.kaleidoc(&words);
        let report = serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        Self { status: output.status, report }
    }

    fn cases(&self) -> impl Iterator<Item = &Value> {
        let suites = self.report["suites"].as_array().unwrap();
        suites.iter().flat_map(|suite| suite["cases"].as_array().unwrap())
    }

    fn findings(&self) -> impl Iterator<Item = &Value> {
        self.cases().flat_map(|case| case["findings"].as_array().unwrap())
    }

    fn errors(&self) -> impl Iterator<Item = &Value> {
        self.findings().filter(|finding| finding["severity"] == "error")
    }

    /// Every status that `rule` has, in any binary.
    fn statuses(&self, rule: &str) -> Vec<&str> {
        let cases = self.cases().filter(|case| case["name"] == rule);
        BTreeSet::from_iter(cases.map(|case| case["status"].as_str().unwrap()))
            .into_iter()
            .collect()
    }

    #[track_caller]
    fn passes(self) -> Self {
        assert_eq!(self.errors().collect::<Vec<_>>(), Vec::<&Value>::new());
        assert_eq!(self.status, Some(0), "{}", self.report);
        self
    }

    /// The first error of `rule`.
    #[track_caller]
    fn trips(&self, rule: &str) -> &Value {
        let error = self.errors().find(|error| error["rule"] == rule);
        let error =
            error.unwrap_or_else(|| panic!("no {rule} in {:#?}", Vec::from_iter(self.findings())));
        assert_eq!(self.status, Some(1));
        error
    }

    /// Checks that no other rule gives an error, and that one of its errors has these words.
    #[track_caller]
    fn trips_only(&self, rule: &str, words: &str) {
        self.trips(rule);
        let errors: Vec<_> = self.errors().collect();
        assert!(errors.iter().all(|error| error["rule"] == rule), "{errors:#?}");
        let has_words = |error: &&Value| error["message"].as_str().unwrap().contains(words);
        assert!(errors.iter().any(has_words), "no {words:?} in {errors:#?}");
    }

    /// Checks the function, line and message of the first error of `rule`.
    #[track_caller]
    fn trips_at(&self, rule: &str, (function, line): (Option<&str>, u64), words: &str) {
        let error = self.trips(rule);
        assert_eq!(
            (error["function"].as_str(), error["location"]["line"].as_u64()),
            (function, Some(line)),
            "{error}"
        );
        assert!(error["die"].is_u64(), "{error}");
        assert!(error["message"].as_str().unwrap().contains(words), "{error}");
    }
}

fn rule_ids() -> Vec<String> {
    let list = run(&Sandbox::new(), "kaleidoc verify --list-rules");
    let ids = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let ids: Vec<_> = ids.map(str::to_owned).collect();
    assert!(ids.len() > 30, "{list}");
    ids
}

#[test]
fn every_rule_is_tripped_by_a_test_and_is_in_the_manual() {
    let tests = [
        include_str!("lies.rs"),
        include_str!("completeness.rs"),
        include_str!("options.rs"),
        include_str!("malformed.rs"),
        include_str!("front_end.rs"),
    ];
    let tests: String = tests.concat().split_whitespace().collect();
    let manual = include_str!("../../../docs/verify.md");
    for rule in rule_ids() {
        let is_tested = ["trips", "trips_at", "trips_only"]
            .iter()
            .any(|check| tests.contains(&format!(".{check}(\"{rule}\"")));
        assert!(is_tested, "no test trips {rule}");
        assert!(manual.contains(&format!("| `{rule}` |")), "the manual lacks {rule}");
    }
}
