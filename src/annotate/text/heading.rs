//! What is said above a function: where it is from, and what is fixed or gone throughout.

use std::collections::{BTreeMap, BTreeSet};

use super::{HEADING, OPTIMISER, Printer, VARIABLE};
use crate::annotate::catalog::FunctionKey;
use crate::annotate::excerpt::{self, SourceLine};
use crate::annotate::listing::Code;
use crate::annotate::llvm_ir;

impl Printer<'_> {
    pub(super) fn start_paragraph(&mut self) {
        let above = self.text.lines().next_back().unwrap_or_default();
        if !above.is_empty() && !above.starts_with(llvm_ir::ATTRIBUTES_COMMENT) {
            self.text.push('\n');
        }
    }

    pub(super) fn title(&mut self, function: Option<FunctionKey>, prefix: &str) {
        if let Some(function) = function.map(|key| &self.catalog.functions[key])
            && let Some(span) = function.span
        {
            let place = excerpt::file_and_line(self.catalog.sources, span);
            self.heading(HEADING, &format!("{prefix}{}, from {place}", function.name));
        }
    }

    /// Lists the variables that never move.
    pub(super) fn slots(&mut self, code: &Code) {
        for &variable in code.slots.keys() {
            if let Some(home) = code.homes.of(&[], variable).first() {
                let name = self.catalog.variable_name(variable, code.function);
                self.heading(VARIABLE, &format!("  {name} is {}", home.place));
            }
        }
    }

    /// Lists the variables and lines that are gone. Gives the remarks that can stand beside code.
    pub(super) fn preamble(
        &mut self,
        code: &Code,
        host: FunctionKey,
        guest: Option<FunctionKey>,
    ) -> BTreeMap<SourceLine, Vec<String>> {
        let Self { catalog, history, .. } = *self;
        let is_wanted = |function| guest.is_none_or(|guest| guest == function);
        for variable in code.lost(catalog) {
            if is_wanted(catalog.variables[variable].function) {
                let name = catalog.variable_name(variable, code.function);
                let loser = history.loser(catalog, variable, host);
                let blame = loser.map(|pass| format!(" in {pass}")).unwrap_or_default();
                self.loss(&format!("  {name} is lost{blame}: a debugger cannot show it"));
            }
        }
        let file = catalog.functions[host].span.map(|span| span.file);
        let with_code = code.source_lines(catalog);
        self.silent_lines(guest.unwrap_or(host), Some(host), &with_code);
        let mut beside_code: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for remark in history.remarks.get(&host).into_iter().flatten() {
            let line = catalog.line(catalog.span(remark.operation));
            let words =
                format!("remark on {}: {}", line.words(catalog.sources, file), remark.words);
            if with_code.contains(&line) {
                beside_code.entry(line).or_default().push(words);
            } else if is_wanted(catalog.operations[remark.operation].function) {
                self.heading(OPTIMISER, &format!("  {words}"));
            }
        }
        beside_code
    }

    /// Says what became of the lines of `function` that have no code in `host`, or anywhere.
    pub fn silent_lines(
        &mut self,
        function: FunctionKey,
        host: Option<FunctionKey>,
        with_code: &BTreeSet<SourceLine>,
    ) {
        let catalog = self.catalog;
        let file = catalog.functions[host.unwrap_or(function)].span.map(|span| span.file);
        for (line, fate) in self.history.silent_lines(catalog, function, host, with_code) {
            self.loss(&format!("  {} has no code: {fate}", line.words(catalog.sources, file)));
        }
    }
}
