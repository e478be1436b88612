//! The third tier: everything that the source holds is described.
//!
//! kaleidoc spreads one compilation over several units, so each is judged with its fellows.

pub mod requirements;
mod scopes;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gimli::constants::*;
use rayon::prelude::*;
use requirements::{Declaration, Function, NotRecompiled, Place, Requirements, Stop};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dwarf::{Compiler, Die, Language, Location as Home, Program, Row, UnitView};
use super::elf::Elf;
use super::findings::{Findings, Site};
use super::rules::{Rule, Tier};
use super::{Options, dwarf, rows, source};
use crate::diagnostic::abbreviate;
use crate::report::Location;

/// The second tier finds where a C function's rows belong from its text. In Kaleidoscope only the
/// front end can tell, so those rules are checked here.
const ON_ROWS: [Rule; 2] = [Rule::LinesCollapsed, Rule::RowOutsideFunction];

/// What each compilation requires, by its producer and folder.
pub struct Prepared(BTreeMap<(String, PathBuf), Result<Requirements, NotRecompiled>>);

/// Runs the front end again. It takes longer than all the rules, so it does not wait for decoding.
pub fn prepare(elf: &Elf, options: &Options) -> Prepared {
    let is_wanted = Tier::Completeness.rules().any(|rule| !options.policy.allowed.contains(&rule));
    let compilations =
        if is_wanted { dwarf::kaleidoc_compilations(elf) } else { Default::default() };
    let prepared = compilations.into_par_iter().map(|(producer, folder)| {
        let read = |path: &Path| source::read(&options.source_map.apply(folder.join(path)));
        let required = (options.requirements)(&producer, &read);
        ((producer, folder), required)
    });
    Prepared(prepared.collect())
}

pub fn check(program: &Program, prepared: &Prepared, options: &Options) -> Findings {
    let mut findings = Findings::default();
    let mut compilations: BTreeMap<(&str, &Path), Vec<UnitView>> = BTreeMap::new();
    for view in program.views() {
        let unit = view.unit;
        if unit.producer.compiler == Compiler::Kaleidoc {
            compilations.entry((&unit.producer.text, &unit.folder)).or_default().push(view);
        } else {
            findings.skip(Tier::Completeness.rules(), "not compiled by kaleidoc", &unit.name);
        }
    }
    let checked =
        compilations.into_par_iter().map(|(_, units)| check_compilation(&units, prepared, options));
    findings.merge(checked.reduce(Findings::default, Findings::merge))
}

fn check_compilation(units: &[UnitView], prepared: &Prepared, options: &Options) -> Findings {
    let first = units[0];
    let locate = |path: &Path| options.source_map.apply(first.folder.join(path));
    let skipped = |reason, subject: &str| {
        let mut findings = Findings::default();
        findings.skip(Tier::Completeness.rules(), reason, subject);
        if first.producer.language == Language::Kaleidoscope {
            findings.skip(ON_ROWS, reason, subject);
        }
        findings
    };

    if units.iter().any(|&unit| source::is_stale(unit, &options.library)) {
        return skipped("source has changed", &first.name);
    }
    let required = match prepared.0.get(&(first.producer.text.clone(), first.folder.clone())) {
        Some(Ok(required)) => required,
        Some(Err(why)) => return skipped("the source cannot be compiled again", &why.to_string()),
        None => return skipped("the front end was not run", &first.name),
    };
    let paths: Vec<_> = required.files.iter().map(|path| locate(path)).collect();
    let compilation = Compilation { required, paths: &paths, units };
    let mut findings = compilation.check();
    // Another version may put its stop points elsewhere.
    if first.producer.text.split(' ').nth(1) != Some(env!("CARGO_PKG_VERSION")) {
        findings.doubt(&Tier::Completeness.rules().collect::<Vec<_>>());
    }
    findings
}

struct Compilation<'a> {
    required: &'a Requirements,
    /// Where each of the required files is.
    paths: &'a [PathBuf],
    units: &'a [UnitView<'a>],
}

/// A unit, and for each of its file numbers the required file that it stands for.
struct Numbered<'a> {
    unit: UnitView<'a>,
    files: Vec<Option<usize>>,
    /// The stop points that have a row anywhere in the unit. Few checks need them.
    remaining: OnceLock<FxHashSet<Place>>,
}

impl Numbered<'_> {
    fn has_stop(&self, place: &Place) -> bool {
        let gather = || self.stops(self.unit.lines.rows()).map(|(place, _)| place).collect();
        self.remaining.get_or_init(gather).contains(place)
    }

    /// The place and address of each of `rows` that lies on a statement's line. LLVM marks a row
    /// as a statement only where the line changes, so the mark counts for the rest of the line.
    fn stops<'r>(&self, rows: impl Iterator<Item = &'r Row>) -> impl Iterator<Item = (Place, u64)> {
        let mut statement_line = None;
        rows.filter_map(move |row| {
            if row.is_statement {
                statement_line = Some((row.file, row.line));
            }
            let file = (*self.files.get(row.file as usize)?)?;
            let place = Place { file, line: row.line, column: row.column };
            (statement_line == Some((row.file, row.line))).then_some((place, row.address))
        })
    }
}

impl<'a> Compilation<'a> {
    fn check(&self) -> Findings {
        let numbers: FxHashMap<&Path, usize> =
            self.paths.iter().map(PathBuf::as_path).zip(0..).collect();
        let number = |&unit: &UnitView<'a>| {
            let files =
                unit.lines.files.iter().map(|file| numbers.get(&*file.as_ref()?.path).copied());
            Numbered { unit, files: files.collect(), remaining: OnceLock::new() }
        };
        let units: Vec<_> = self.units.iter().map(number).collect();
        let mut described: FxHashMap<&[u8], Vec<(Die, &Numbered)>> = FxHashMap::default();
        for numbered in &units {
            let functions = numbered
                .unit
                .dies()
                .filter(|die| die.tag == DW_TAG_subprogram && !die.flags.is_declaration);
            for die in functions {
                described.entry(die.name().unwrap_or_default()).or_default().push((die, numbered));
            }
        }

        let check_function = |mut findings: Findings, function: &Function| {
            let candidates = described.get(function.declaration.name.as_bytes());
            if self.required.has_variables {
                self.check_function(function, candidates.map_or(&[], Vec::as_slice), &mut findings);
            } else if !self.required.is_optimised {
                // With line tables only, no entry says which unit has the function.
                let has_row = |place: &Place| units.iter().any(|unit| unit.has_stop(place));
                self.check_stops(function, None, has_row, &mut findings);
            }
            findings
        };
        let functions = self.required.functions.par_iter().fold(Findings::default, check_function);
        let mut findings = functions.reduce(Findings::default, Findings::merge);
        self.check_statics(&mut findings);
        self.report_gaps(&mut findings);
        findings
    }

    fn report_gaps(&self, findings: &mut Findings) {
        let name = &self.units[0].name;
        if !self.required.has_variables {
            let rules = [
                Rule::MissingFunction,
                Rule::MissingVariable,
                Rule::VariableType,
                Rule::VariableScope,
            ];
            findings.skip(rules, "it has line tables only", name);
        }
        if self.required.is_optimised {
            findings.skip([Rule::VariableScope, Rule::MissingStop], "the code is optimised", name);
        }
        if self.units[0].producer.language == Language::Kaleidoscope {
            if self.required.is_optimised {
                findings.skip(ON_ROWS, "the code is optimised", name);
            } else if !self.required.has_variables {
                findings.skip(ON_ROWS, "it has line tables only", name);
            }
        }
    }

    fn check_function(
        &self,
        function: &Function,
        candidates: &[(Die, &Numbered)],
        findings: &mut Findings,
    ) {
        let declaration = &function.declaration;
        let name = abbreviate(&declaration.name);
        let in_place: Vec<_> =
            candidates.iter().filter(|(die, _)| self.is_at(*die, declaration)).collect();
        let may_vanish = self.required.is_optimised && !function.is_exported;
        let Some(&&(described, home)) =
            in_place.iter().find(|(die, _)| die.own_name.is_some()).or(in_place.first())
        else {
            let elsewhere =
                candidates.iter().find_map(|(die, _)| Some((*die, die.declaration()?.line)));
            let message = match elsewhere {
                Some((_, line)) => {
                    format!("`{name}` is defined here, but described as on line {line}")
                }
                None if may_vanish => return,
                None => format!("function `{name}` is not described"),
            };
            let site = self.site(function, elsewhere.map(|(die, _)| die), declaration.place);
            findings.error(Rule::MissingFunction, site, message);
            return;
        };
        let concrete = in_place.iter().find(|(die, _)| !die.code().is_empty());
        let is_discarded = in_place.iter().any(|(die, _)| die.flags.is_discarded);
        if concrete.is_none() && !is_discarded && !may_vanish {
            let site = self.site(function, Some(described), declaration.place);
            findings.error(
                Rule::MissingFunction,
                site,
                format!("function `{name}` has no addresses"),
            );
        }
        let Some(&&(die, numbered)) = concrete.filter(|_| !self.required.is_optimised) else {
            // A scope is sure to remain only if the code of a stop point in it does. Other units
            // describe their own copies, which may have been optimised differently.
            let remains = |stop: &Stop| home.has_stop(&stop.place);
            scopes::match_variables(self, function, described, remains, findings);
            return;
        };
        let rows =
            die.unit.lines.rows_in(die.code()).map(|(row, _)| row).filter(|row| row.line != 0);
        let rows: Vec<_> = rows.collect();
        let mut addresses: Vec<_> = numbered.stops(rows.iter().copied()).collect();
        addresses.sort_unstable();
        let has_row =
            |place: &Place| addresses.binary_search_by_key(place, |&(place, _)| place).is_ok();
        self.check_stops(function, Some(die), has_row, findings);
        if die.unit.producer.language == Language::Kaleidoscope {
            self.check_rows(function, die, &rows, findings);
        }
        let matched = scopes::match_variables(self, function, die, |_| true, findings);
        scopes::check_visibility(self, function, die, &matched, &addresses, findings);
    }

    fn check_stops(
        &self,
        function: &Function,
        die: Option<Die>,
        has_row: impl Fn(&Place) -> bool,
        findings: &mut Findings,
    ) {
        for stop in function.stops.iter().filter(|stop| !has_row(&stop.place)) {
            let message = "no statement row marks this stop point".to_owned();
            findings.error(Rule::MissingStop, self.site(function, die, stop.place), message);
        }
    }

    fn check_rows(&self, function: &Function, die: Die, rows: &[&Row], findings: &mut Findings) {
        if let Some(only) = source::collapsed(rows).map(|row| row.line)
            && let Some(stop) =
                function.stops.iter().find(|stop| ![only, rows[0].line].contains(&stop.place.line))
        {
            let message = source::collapse_message(only, stop.place.line);
            findings.error(Rule::LinesCollapsed, die.site(), message);
        }
        if let Some(lines) = &function.lines
            && let Some(row) = rows.iter().find(|row| !lines.contains(&row.line))
        {
            let message = source::stray_message(row.line, lines);
            findings.error(
                Rule::RowOutsideFunction,
                die.site_at(rows::place(die.unit, row)),
                message,
            );
        }
    }

    fn check_statics(&self, findings: &mut Findings) {
        if self.required.statics.is_empty() || !self.required.has_variables {
            return;
        }
        let variables =
            self.units.iter().flat_map(|unit| unit.dies()).filter(|die| die.is_variable());
        let is_located = |die: &Die| self.required.is_optimised || die.location != Home::Nowhere;
        let described: FxHashSet<_> = variables
            .filter(is_located)
            .filter_map(|die| Some((die.name()?, die.declaration()?.line)))
            .collect();
        for Declaration { name, place } in &self.required.statics {
            if !described.contains(&(name.as_bytes(), place.line)) {
                let site = Site { location: Some(self.location(*place)), ..self.units[0].site() };
                let message = format!("variable `{}` is not described", abbreviate(name));
                findings.error(Rule::MissingVariable, site, message);
            }
        }
    }

    fn is_at(&self, die: Die, declaration: &Declaration) -> bool {
        let path = &*self.paths[declaration.place.file];
        let line = declaration.place.line;
        die.declaration().is_some_and(|place| place.line == line && place.path() == Some(path))
    }

    fn location(&self, place: Place) -> Location {
        Location::of(&self.paths[place.file], place.line, place.column)
    }

    fn site(&self, function: &Function, die: Option<Die>, place: Place) -> Site {
        Site {
            location: Some(self.location(place)),
            function: Some(abbreviate(&function.declaration.name).into_owned()),
            die: die.map_or_else(|| self.units[0].site().die, |die| Some(die.offset)),
        }
    }
}
