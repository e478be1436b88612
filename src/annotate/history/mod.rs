//! What the passes did to the program, in words. From `-O1` up, `llvm::trace` records it.

mod gaps;
mod remarks;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{Catalog, FunctionKey, OperationId, VariableId};
use super::excerpt::SourceLine;
use super::listing::Code;
use crate::llvm::trace::{FunctionTrace, INLINER, Pass, Removal, Trace, VariableTrace};
pub use remarks::Remark;

/// A *host* is the function whose code holds an operation or a variable: its own, or one that it
/// is inlined into.
#[derive(Debug, Default)]
pub struct History {
    removals: FxHashMap<OperationId, BTreeMap<FunctionKey, Removal>>,
    /// The operations that were left when their function was deleted.
    deleted: FxHashSet<OperationId>,
    inlined: FxHashSet<FunctionKey>,
    selects: FxHashMap<OperationId, Pass>,
    variables: FxHashMap<VariableId, BTreeMap<FunctionKey, VariableTrace>>,
    /// For an operation, the first pass to take an instruction's location from it.
    pub moves: BTreeMap<OperationId, Pass>,
    /// By host.
    pub remarks: BTreeMap<FunctionKey, Vec<Remark>>,
}

/// Why some source has no instruction.
#[derive(Debug)]
pub struct Fate {
    /// Of several, the latest says what took the last instruction.
    pub time: u64,
    /// What follows "it is".
    pub words: String,
    /// The operation whose code does its work.
    pub heir: Option<OperationId>,
}

impl History {
    /// `survivors` are the functions that the passes left.
    pub fn new(catalog: &Catalog, trace: Trace, survivors: &[Code]) -> Self {
        let survivors: FxHashSet<_> = survivors.iter().filter_map(|code| code.function).collect();
        let hosts: BTreeMap<_, _> = trace
            .functions
            .into_iter()
            .filter_map(|(name, trace)| Some((catalog.function(name.module, &name.name)?, trace)))
            .collect();
        let mut this = Self::default();
        for (host, trace) in hosts {
            if !survivors.contains(&host) {
                let module = catalog.functions[host].module;
                let left = trace.operations.iter();
                this.deleted.extend(left.filter_map(|&it| catalog.operation(module, it as usize)));
            }
            this.add(catalog, host, trace);
        }
        this
    }

    fn add(&mut self, catalog: &Catalog, host: FunctionKey, trace: FunctionTrace) {
        let module = catalog.functions[host].module;
        let operation = |number: u32| catalog.operation(module, number as usize);
        let identified = |(number, pass)| Some((operation(number)?, pass));
        self.moves.extend(trace.moves.into_iter().filter_map(identified));
        self.selects.extend(trace.selects.into_iter().filter_map(identified));
        for (number, removal) in trace.removals {
            if let Some(id) = operation(number) {
                self.removals.entry(id).or_default().insert(host, removal);
            }
        }
        for (name, variable) in trace.variables {
            let function = catalog.function(module, &name.function);
            if let Some(id) = function.and_then(|it| catalog.variable(it, name.number as usize)) {
                self.variables.entry(id).or_default().insert(host, variable);
            }
        }
        let remarks = remarks::read(catalog, host, &trace.remarks);
        self.inlined.extend(remarks.iter().filter_map(|remark| remark.inlined));
        self.remarks.insert(host, remarks);
    }

    /// Why an operation has no instruction in `host`, or with no host, anywhere. `None` if it never
    /// needed one.
    pub fn fate(
        &self,
        catalog: &Catalog,
        id: OperationId,
        host: Option<FunctionKey>,
    ) -> Option<Fate> {
        let operation = &catalog.operations[id];
        let plain = |words: &str| Some(Fate { time: 0, words: words.to_owned(), heir: None });
        if !operation.is_reachable {
            return plain("never reached");
        }
        if let Some(removal) = self.removal(id, operation.function, host) {
            return Some(self.fate_after(catalog, id, removal));
        }
        match self.inlined.contains(&operation.function) {
            _ if !self.deleted.contains(&id) => None,
            true => plain(&format!("left out by {INLINER}, as the call does not need it")),
            false => plain("removed with its function, which nothing calls"),
        }
    }

    fn removal(
        &self,
        id: OperationId,
        owner: FunctionKey,
        host: Option<FunctionKey>,
    ) -> Option<&Removal> {
        let removals = self.removals.get(&id)?;
        match host {
            Some(host) => removals.get(&host).or(removals.get(&owner)),
            None => removals.values().max_by_key(|removal| removal.time),
        }
    }

    fn fate_after(&self, catalog: &Catalog, id: OperationId, removal: &Removal) -> Fate {
        let Removal { pass, time, survivor, may_be_merged } = removal;
        let module = catalog.function_of(id).module;
        let place = |heir| {
            let line = catalog.line(catalog.span(heir));
            line.words(catalog.sources, Some(catalog.span(id).file))
        };
        let is_written = |&heir: &OperationId| catalog.operations[heir].span().is_some();
        let survivor = survivor.and_then(|it| catalog.operation(module, it as usize));
        let survivor = survivor.filter(is_written);
        let branch = catalog.operations[id].branch.filter(is_written);
        let select = branch.and_then(|branch| Some((branch, self.selects.get(&branch)?)));
        let words = match (survivor, select) {
            (Some(heir), _) => format!("merged into {} by {pass}", place(heir)),
            (None, Some((branch, merger))) if merger == pass => {
                format!("merged into {} by {pass}", place(branch))
            }
            (None, Some((branch, merger))) => {
                format!(
                    "removed by {pass}, and its branch merged into {} by {merger}",
                    place(branch)
                )
            }
            (None, None) if *may_be_merged => format!("removed or merged by {pass}"),
            (None, None) => format!("removed by {pass}"),
        };
        Fate { time: *time, words, heir: survivor.or(select.map(|(branch, _)| branch)) }
    }

    /// The lines on which a statement of `function` starts, that are not `with_code`, and why.
    pub fn silent_lines(
        &self,
        catalog: &Catalog,
        function: FunctionKey,
        host: Option<FunctionKey>,
        with_code: &BTreeSet<SourceLine>,
    ) -> BTreeMap<SourceLine, String> {
        let mut statements = BTreeSet::new();
        let mut fates: BTreeMap<SourceLine, Fate> = BTreeMap::new();
        for id in catalog.operations_of(function) {
            let operation = &catalog.operations[id];
            let line = operation.span().map(|span| catalog.line(span));
            let Some(line) = line.filter(|line| !with_code.contains(line)) else { continue };
            if operation.stop == Some(id) {
                statements.insert(line);
            }
            if let Some(fate) = self.fate(catalog, id, host)
                && fates.get(&line).is_none_or(|known| known.time < fate.time)
            {
                fates.insert(line, fate);
            }
        }
        let fates = fates.into_iter().filter(|(line, _)| statements.contains(line));
        fates.map(|(line, fate)| (line, fate.words)).collect()
    }
}
