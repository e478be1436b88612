//! The second tier: the debug information against the text of the source on disk.

mod bodies;
mod column_base;
mod declarations;
mod library;
mod macros;
mod parameters;
mod positions;
mod statements;
mod text;

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

pub use bodies::{collapse_message, collapsed, stray_message};
pub use library::{Library, SourceMap, read};
use macros::{Fellows, Macros};
use rayon::prelude::*;
use text::Text;

use super::dwarf::{Language, Program, SourcePlace, UnitView, display_path};
use super::findings::{Findings, Site};
use super::rules::{Rule, Tier};
use crate::report::Location;

pub fn check(program: &Program, library: &Library) -> Findings {
    let units = program.views();
    let (groups, indices) = Fellows::group(&units);
    let sources_of =
        |index: usize| UnitSources::new(units[index], &groups[indices[index]], library);
    let check_unit = |index| {
        let sources = sources_of(index);
        let mut findings = Findings::default();
        positions::check(&sources, &mut findings);
        column_base::check(&sources, &mut findings);
        declarations::check(&sources, &mut findings);
        parameters::check(&sources, &mut findings);
        bodies::check(&sources, &mut findings);
        sources.report_gaps(&mut findings);
        findings
    };
    let mut findings =
        (0..units.len()).into_par_iter().map(check_unit).reduce(Findings::default, Findings::merge);
    // Otherwise the wrong folder would pass for a clean one.
    if !(0..units.len()).any(|index| sources_of(index).is_wanted()) && library.is_restricted() {
        findings.skip(Tier::Source.rules(), "no source is under --only-under", "");
    }
    findings.merge(check_checksums(&units, library))
}

/// Whether a file of `unit` is known to have changed since it was compiled.
pub fn is_stale(unit: UnitView, library: &Library) -> bool {
    unit.lines.files.iter().flatten().any(|file| {
        let text = || library.open(&file.path, unit.producer.language);
        file.md5.is_some_and(|md5| text().is_some_and(|text| !text.has_md5(md5)))
    })
}

/// Makes the columns of findings count characters, where a compiler is known to count bytes.
pub fn count_characters(program: &Program, library: &Library, findings: &mut Findings) {
    let mut locations = findings.locations_mut().peekable();
    if locations.peek().is_none() {
        return;
    }
    let mut files = rustc_hash::FxHashMap::default();
    for view in program.views() {
        let unit = view.unit;
        for file in unit.lines.files.iter().flatten() {
            if unit.producer.has_byte_columns() {
                files.insert(display_path(&file.path), (&file.path, unit.producer.language));
            }
        }
    }
    for location in locations {
        if let Some(&(path, language)) = files.get(&location.path)
            && let Some((line, column)) = location.line.zip(location.column)
            && let Some(text) = library.open(path, language)
        {
            location.column = Some(text.file.character_column(line as u32, column as u32).into());
        }
    }
}

/// Reports each changed file once, however many units include it.
fn check_checksums(units: &[UnitView], library: &Library) -> Findings {
    let mut findings = Findings::default();
    let mut seen = rustc_hash::FxHashSet::default();
    for unit in units {
        for file in unit.lines.files.iter().flatten() {
            let is_due = |&md5: &_| seen.insert((&file.path, md5)) && library.is_wanted(&file.path);
            let Some(recorded) = file.md5.filter(is_due) else {
                continue;
            };
            match library.open(&file.path, unit.producer.language) {
                None => findings.skip([Rule::SourceChecksum], NOT_FOUND, &display_path(&file.path)),
                Some(text) if text.has_md5(recorded) => {}
                Some(text) => {
                    let [recorded, actual] = [recorded, text.md5()].map(u128::from_be_bytes);
                    let message = format!(
                        "the file has changed since it was compiled: its MD5 is {actual:032x}, not {recorded:032x}"
                    );
                    let site =
                        Site { location: Some(Location::of(&file.path, 0, 0)), ..unit.site() };
                    // A library built elsewhere saw another system's headers.
                    findings.report(
                        Rule::SourceChecksum,
                        !macros::is_system(&file.path),
                        site,
                        message,
                    );
                }
            }
        }
    }
    findings
}

const NOT_FOUND: &str = "source not found (see --source-map)";

/// A file that can be held against the debug information.
struct Source {
    text: Arc<Text>,
    /// Whether its checksum proves it to be the very text that the compiler read.
    is_verified: bool,
}

enum State {
    Present(Source),
    Absent,
    Stale,
    /// A system header, but probably not of the system that the unit was compiled on.
    Foreign,
    /// Left out by `--only-under`.
    Unwanted,
}

/// The files of one unit, each opened when a rule first needs it.
struct UnitSources<'a> {
    unit: UnitView<'a>,
    fellows: &'a Fellows<'a>,
    library: &'a Library,
    files: Vec<OnceCell<State>>,
    macros: OnceCell<Macros<'a>>,
}

impl<'a> UnitSources<'a> {
    fn new(unit: UnitView<'a>, fellows: &'a Fellows<'a>, library: &'a Library) -> Self {
        let files = unit.lines.files.iter().map(|_| OnceCell::new()).collect();
        Self { unit, fellows, library, files, macros: OnceCell::new() }
    }

    fn state(&self, number: u32) -> Option<&State> {
        let file = self.unit.lines.file(number)?;
        Some(self.files[number as usize].get_or_init(|| {
            if !self.library.is_wanted(&file.path) {
                return State::Unwanted;
            }
            match self.library.open(&file.path, self.unit.producer.language) {
                None => State::Absent,
                Some(text) if file.md5.is_some_and(|md5| !text.has_md5(md5)) => State::Stale,
                Some(_)
                    if file.md5.is_none()
                        && macros::is_system(&file.path)
                        && self.is_from_elsewhere() =>
                {
                    State::Foreign
                }
                Some(text) => State::Present(Source { text, is_verified: file.md5.is_some() }),
            }
        }))
    }

    /// Whether the source rules are for any of the unit's files.
    fn is_wanted(&self) -> bool {
        let listed = self.unit.lines.files.iter().flatten().map(|file| &file.path);
        let mut paths = listed.chain(&self.unit.lines.primary_path);
        !self.library.is_restricted()
            || paths.any(|path| !is_built_in(path) && self.library.is_wanted(path))
    }

    fn is_from_elsewhere(&self) -> bool {
        let primary = self.unit.lines.primary_path.as_ref();
        primary.and_then(|path| self.library.open(path, self.unit.producer.language)).is_none()
    }

    /// The file of `place`. One that another unit numbers is checked with that unit.
    fn at(&self, place: SourcePlace) -> Option<&Source> {
        if !std::ptr::eq(place.unit.unit, self.unit.unit) {
            return None;
        }
        match self.state(place.file)? {
            State::Present(source) => Some(source),
            State::Absent | State::Stale | State::Foreign | State::Unwanted => None,
        }
    }

    /// `None` if the language has no preprocessor.
    fn macros(&self) -> Option<&Macros<'a>> {
        let is_preprocessed = matches!(self.unit.producer.language, Language::C | Language::Cpp);
        is_preprocessed
            .then(|| self.macros.get_or_init(|| Macros::of(self.unit, self.fellows, self.library)))
    }

    /// Whether line numbers surely count the lines of the file of `place`. `#line` can interfere,
    /// and a system header may have been upgraded since.
    fn has_true_lines(&self, place: SourcePlace) -> bool {
        let is_as_read =
            |source: &Source| source.is_verified || !macros::is_system(source.text.file.path());
        self.at(place).is_some_and(is_as_read)
            && self.macros().is_none_or(|macros| !macros.renumbers())
    }

    /// Lists the files that some rule needed and could not use.
    fn report_gaps(&self, findings: &mut Findings) {
        let text_rules = || Tier::Source.rules().filter(|&rule| rule != Rule::SourceChecksum);
        for (file, state) in self.unit.lines.files.iter().zip(&self.files) {
            let (Some(file), Some(state)) = (file, state.get()) else { continue };
            let path = display_path(&file.path);
            match state {
                State::Present(Source { is_verified: true, .. }) | State::Unwanted => {}
                State::Present(_) => {
                    findings.skip([Rule::SourceChecksum], "no checksum is recorded", &path)
                }
                State::Foreign => findings.skip(
                    Tier::Source.rules(),
                    "system headers may differ where it was built",
                    &path,
                ),
                State::Absent if is_built_in(&file.path) => {}
                State::Absent => findings.skip(Tier::Source.rules(), NOT_FOUND, &path),
                State::Stale => findings.skip(text_rules(), "source has changed", &path),
            }
        }
        if self.unit.lines.files.is_empty() && self.is_wanted() {
            findings.skip(Tier::Source.rules(), "a unit has no line table", &self.unit.name);
        }
    }
}

/// Whether it is the compiler's name for where its own declarations come from.
fn is_built_in(path: &Path) -> bool {
    ["<built-in>", "<artificial>", "<unknown>", "<autogenerated>"]
        .iter()
        .any(|name| path.ends_with(name))
}
