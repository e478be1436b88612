//! Collects what the rules find and what they cannot check, and applies the user's policy.

use std::collections::{BTreeMap, BTreeSet};

use super::rules::Rule;
use crate::report::{Case, Finding, Location, Severity};

/// How many of the things left unchecked for one reason are named.
const EXAMPLES: usize = 3;

/// What the user said about particular rules.
#[derive(Debug, Default)]
pub struct Policy {
    /// Their findings are dropped.
    pub allowed: Vec<Rule>,
    /// Their warnings are errors.
    pub denied: Vec<Rule>,
    /// It is an error if they cannot be checked in full.
    pub required: Vec<Rule>,
}

/// What a finding is about.
#[derive(Clone, Debug, Default)]
pub struct Site {
    pub location: Option<Location>,
    pub function: Option<String>,
    pub die: Option<u64>,
}

#[derive(Debug, Default)]
pub struct Findings {
    found: Vec<(Rule, Finding)>,
    /// For each rule and reason, the things that were not checked.
    gaps: BTreeMap<(Rule, &'static str), BTreeSet<String>>,
}

impl Findings {
    pub fn error(&mut self, rule: Rule, site: Site, message: String) -> &mut Finding {
        self.report(rule, true, site, message)
    }

    /// Adds an error if the evidence is certain, and a warning if not.
    pub fn report(
        &mut self,
        rule: Rule,
        is_certain: bool,
        site: Site,
        message: String,
    ) -> &mut Finding {
        let Site { location, function, die } = site;
        let severity = if is_certain { Severity::Error } else { Severity::Warning };
        let finding =
            Finding { severity, location, function, die, ..Finding::error(rule.id(), message) };
        &mut self.found.push_mut((rule, finding)).1
    }

    /// Records that `rules` were not checked for `subject`, or at all if that is empty.
    pub fn skip(
        &mut self,
        rules: impl IntoIterator<Item = Rule>,
        reason: &'static str,
        subject: &str,
    ) {
        for rule in rules {
            let subjects = self.gaps.entry((rule, reason)).or_default();
            if !subject.is_empty() && !subjects.contains(subject) {
                subjects.insert(subject.to_owned());
            }
        }
    }

    /// Turns the errors of `rules` into warnings.
    pub fn doubt(&mut self, rules: &[Rule]) {
        for (_, finding) in self.found.iter_mut().filter(|(rule, _)| rules.contains(rule)) {
            finding.severity = Severity::Warning;
        }
    }

    pub fn locations_mut(&mut self) -> impl Iterator<Item = &mut Location> {
        self.found.iter_mut().filter_map(|(_, finding)| finding.location.as_mut())
    }

    pub fn merge(mut self, other: Findings) -> Findings {
        self.found.extend(other.found);
        for (key, subjects) in other.gaps {
            self.gaps.entry(key).or_default().extend(subjects);
        }
        self
    }

    /// One case for each of `rules`.
    pub fn into_cases(self, rules: impl Iterator<Item = Rule>, policy: &Policy) -> Vec<Case> {
        let mut found: BTreeMap<Rule, Vec<Finding>> = BTreeMap::new();
        for (rule, finding) in self.found {
            found.entry(rule).or_default().push(finding);
        }
        let case = |rule: Rule| {
            let mut findings = found.remove(&rule).unwrap_or_default();
            let gaps = self.gaps.iter().filter(|((skipped, _), _)| *skipped == rule);
            let mut reasons: Vec<_> = gaps.map(|((_, why), what)| explain(why, what)).collect();
            if policy.allowed.contains(&rule) {
                (findings, reasons) = (Vec::new(), vec!["turned off by --allow".to_owned()]);
            } else if policy.required.contains(&rule) {
                let unmet = |why| Finding::error(rule.id(), format!("required, but {why}"));
                findings.extend(reasons.drain(..).map(unmet));
            }
            if policy.denied.contains(&rule) {
                findings.iter_mut().for_each(|finding| finding.severity = Severity::Error);
            }
            let description = Some(rule.description().to_owned());
            let case = Case { description, ..Case::new(rule.id(), findings) };
            reasons.into_iter().fold(case, Case::not_checked)
        };
        rules.map(case).collect()
    }
}

fn explain(reason: &str, subjects: &BTreeSet<String>) -> String {
    let examples: Vec<_> = subjects.iter().take(EXAMPLES).map(String::as_str).collect();
    match subjects.len() {
        0 => reason.to_owned(),
        1..=EXAMPLES => format!("{reason}: {}", examples.join(", ")),
        all => format!("{reason}: {} and {} more", examples.join(", "), all - EXAMPLES),
    }
}
