//! Splits a module into units that compile side by side.
//!
//! The split depends only on the program and the optimisation level, never on `-g` or the number of
//! threads. In an optimised build a unit also gets a copy of each function that it might inline.

mod homes;
mod imports;

use std::num::NonZeroUsize;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::locations::{operation_count, same_numbers};
use super::{Backend, Job};
use crate::ir::*;
use crate::support::{Table, parallel};

/// Operations in a unit: enough to repay setting LLVM up, and few enough to keep every core busy.
const PLAIN_UNIT_SIZE: usize = 4_000;
/// Larger, since each also compiles its copies of other units' functions.
const OPTIMISED_UNIT_SIZE: usize = 8_000;

/// The direct back end has nothing to set up, and each unit describes its types again.
const DIRECT_UNIT_SIZE: usize = 32_000;

#[derive(Default)]
pub struct Unit {
    pub backend: Backend,
    pub functions: Vec<FunctionId>,
    /// Their operations.
    pub size: usize,
    /// Other units' functions, present only to be inlined.
    pub imports: Vec<FunctionId>,
    /// Sorted.
    pub globals: Vec<GlobalId>,
    /// Those whose targets it defines, as indices into the module's.
    pub aliases: Vec<usize>,
    /// It holds what belongs to the module as a whole, such as the list of constructors.
    pub is_first: bool,
    /// Whether the module defines a function that LLVM might call on its own.
    pub redefines_library: bool,
    static_locals: FxHashMap<FunctionId, Vec<GlobalId>>,
    shared_internals: Arc<FxHashSet<String>>,
    kept_calls: Arc<FxHashSet<(FunctionId, FunctionId)>>,
    definitions: Arc<Definitions>,
    words_in_assembly: Arc<FxHashSet<String>>,
}

impl Unit {
    /// Whether the calls from `caller` to `callee` must not be inlined.
    pub fn keeps_calls(&self, caller: FunctionId, callee: FunctionId) -> bool {
        self.kept_calls.contains(&(caller, callee))
    }

    /// Whether an internal symbol must be visible until the objects are merged.
    pub fn shares(&self, symbol: &str) -> bool {
        self.shared_internals.contains(symbol)
    }

    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    /// Whether some `asm` of the module may refer to `symbol` by its name.
    pub fn is_named_in_assembly(&self, symbol: &str) -> bool {
        self.words_in_assembly.contains(symbol)
    }

    /// Its first function and its last, for a message.
    pub fn summary(&self, module: &Module) -> String {
        let name = |id: FunctionId| &module.functions[id].name;
        match self.functions[..] {
            [] => "data".to_owned(),
            [only] => name(only).clone(),
            [first, .., last] => format!("{} ... {}", name(first), name(last)),
        }
    }

    pub fn static_locals(&self, function: FunctionId) -> &[GlobalId] {
        self.static_locals.get(&function).map_or(&[], Vec::as_slice)
    }

    /// LLVM recurses over scopes, blocks and types, and cannot grow its own stack. Only the part
    /// that is touched costs memory.
    pub fn stack_size(&self, module: &Module) -> usize {
        let bodies = self.functions.iter().filter_map(|&id| module.functions[id].body.as_ref());
        let deepest = bodies.map(|body| body.scopes.len() + body.blocks.len()).max().unwrap_or(0);
        (32 << 20) + (deepest + module.types.structs.len()) * 1024
    }

    fn add_global(&mut self, module: &Module, id: GlobalId) {
        self.globals.push(id);
        if let Some(owner) = owner(&module.globals[id]) {
            self.static_locals.entry(owner).or_default().push(id);
        }
    }
}

pub struct Partition {
    pub units: Vec<Unit>,
    /// Internal symbols that more than one unit refers to.
    pub shared_internals: Arc<FxHashSet<String>>,
}

/// Everything in one unit.
pub fn whole(job: Job) -> Unit {
    let mut partition = assemble(job, vec![selected_functions(job)]);
    partition.units.swap_remove(0)
}

pub fn split(job: Job) -> Partition {
    let module = job.module;
    let functions = selected_functions(job);
    let runs = match job.options.opt_level {
        // Assembly at file scope may define local symbols and macros, or rename symbols, for the
        // whole file.
        _ if !module.assembly.is_empty() => vec![functions],
        OptLevel::O0 => cut(module, &functions, PLAIN_UNIT_SIZE),
        _ => {
            // A unit with nothing to optimise skips the costly part of the code generator.
            let (plain, others): (Vec<_>, Vec<_>) =
                functions.iter().partition(|&&id| module.functions[id].behaviour.is_unoptimised);
            let mut runs = cut(module, &callees_first(module, &others), OPTIMISED_UNIT_SIZE);
            runs.extend(Some(plain).filter(|plain| !plain.is_empty()));
            runs
        }
    };
    assemble(job, runs)
}

/// For the direct back end. The functions that it leaves to LLVM get units of their own.
pub fn split_for_direct<E: Send>(
    job: Job,
    threads: NonZeroUsize,
    is_for_llvm: impl Fn(FunctionId) -> Result<bool, E> + Sync,
) -> Result<Partition, E> {
    let functions = selected_functions(job);
    let verdicts = parallel::map_small(&functions, threads, |&id| {
        Ok((id, is_for_llvm(id)?, operation_count(body(job.module, id))))
    });
    // Nothing is inlined, so it matters little which calls cross a cut.
    let mut runs = Vec::new();
    let mut run = Vec::new();
    let mut run_size = 0;
    let mut left = Vec::new();
    for verdict in verdicts {
        let (id, is_left, size) = verdict?;
        if is_left {
            left.push(id);
            continue;
        }
        if run_size >= DIRECT_UNIT_SIZE {
            runs.push(std::mem::take(&mut run));
            run_size = 0;
        }
        run.push(id);
        run_size += size;
    }
    runs.push(run);
    let own_units = runs.len();
    runs.extend(cut(job.module, &left, PLAIN_UNIT_SIZE).into_iter().filter(|run| !run.is_empty()));
    let mut partition = assemble_with(job, runs, words_in_assembly(job.module, left));
    partition.units[..own_units].iter_mut().for_each(|unit| unit.backend = Backend::Direct);
    Ok(partition)
}

fn selected_functions(job: Job) -> Vec<FunctionId> {
    let is_selected = |function: &Function| {
        // Each file's object has its own copy of the runtime's internal functions.
        let is_copied = function.span.is_none() && function.linkage == Linkage::Internal;
        is_copied || job.only.is_none_or(|file| job.module.input_of(function) == file)
    };
    job.module
        .definitions()
        .filter(|(_, function, _)| function.is_defined() && is_selected(function))
        .map(|(id, ..)| id)
        .collect()
}

fn body(module: &Module, id: FunctionId) -> &Body {
    module.functions[id].body.as_ref().expect("only definitions are partitioned")
}

fn owner(global: &Global) -> Option<FunctionId> {
    Some(global.variable.as_ref()?.owner?.0)
}

/// Orders `functions` so that each follows those it calls, which then tend to share its unit.
fn callees_first(module: &Module, functions: &[FunctionId]) -> Vec<FunctionId> {
    let mut is_pending = module.functions.map(|_| false);
    functions.iter().for_each(|&id| is_pending[id] = true);
    let mut order = Vec::new();
    let mut stack = Vec::new();
    for &root in functions.iter().rev() {
        if std::mem::take(&mut is_pending[root]) {
            stack.push((root, body(module, root).calls()));
        }
        while let Some((id, calls)) = stack.last_mut() {
            match calls.find(|&(callee, _)| std::mem::take(&mut is_pending[callee])) {
                Some((callee, _)) => stack.push((callee, body(module, callee).calls())),
                None => {
                    order.push(*id);
                    stack.pop();
                }
            }
        }
    }
    order
}

/// Cuts `functions` into runs of about `unit_size`, at the places that the fewest calls cross.
fn cut(module: &Module, functions: &[FunctionId], unit_size: usize) -> Vec<Vec<FunctionId>> {
    let mut position = module.functions.map(|_| None);
    functions.iter().enumerate().for_each(|(index, &id)| position[id] = Some(index));
    // How the number of calls that cross a cut changes from one position to the next.
    let mut changes = vec![0i64; functions.len()];
    for (caller, &id) in functions.iter().enumerate() {
        for callee in body(module, id).calls().filter_map(|(callee, _)| position[callee]) {
            changes[caller.min(callee)] += 1;
            changes[caller.max(callee)] -= 1;
        }
    }
    let mut runs = Vec::new();
    let mut start = 0;
    while start < functions.len() || runs.is_empty() {
        let mut size = 0;
        let mut crossing = 0;
        let mut best = None;
        let mut end = functions.len();
        for index in start..functions.len() {
            size += operation_count(body(module, functions[index]));
            crossing += changes[index];
            if size >= unit_size / 2 && best.is_none_or(|(fewest, _)| crossing <= fewest) {
                best = Some((crossing, index + 1));
            }
            if let Some((_, best)) = best.filter(|_| size >= unit_size) {
                end = best;
                break;
            }
        }
        runs.push(functions[start..end].to_vec());
        start = end;
    }
    runs
}

fn assemble(job: Job, runs: Vec<Vec<FunctionId>>) -> Partition {
    let all = job.module.definitions().map(|(id, ..)| id);
    assemble_with(job, runs, words_in_assembly(job.module, all))
}

fn assemble_with(
    job: Job,
    runs: Vec<Vec<FunctionId>>,
    words_in_assembly: FxHashSet<String>,
) -> Partition {
    let module = job.module;
    let libm: FxHashSet<_> = runtime::libm().map(|(name, _)| name).collect();
    let redefines_library =
        module.functions.values().any(|it| it.is_defined() && libm.contains(it.symbol.as_str()));
    let definitions = Arc::new(Definitions::new(module));
    let words_in_assembly = Arc::new(words_in_assembly);
    let mut units: Vec<_> = runs
        .into_iter()
        .enumerate()
        .map(|(index, functions)| Unit {
            functions,
            is_first: index == 0,
            redefines_library,
            definitions: Arc::clone(&definitions),
            words_in_assembly: Arc::clone(&words_in_assembly),
            ..Unit::default()
        })
        .collect();
    for unit in &mut units {
        unit.functions.sort();
        unit.size = unit.functions.iter().map(|&id| operation_count(body(module, id))).sum();
    }
    let level = job.options.opt_level;
    let is_inlinable: Table<_, _> = module
        .functions
        .ids()
        .map(|id| level != OptLevel::O0 && imports::is_inlinable(job, &definitions, id))
        .collect();
    if level != OptLevel::O0 {
        units
            .iter_mut()
            .for_each(|unit| unit.imports = imports::of_unit(module, unit, &is_inlinable));
    }
    if level == OptLevel::Og {
        let all: Vec<_> = module.definitions().map(|(id, ..)| id).collect();
        let order = callees_first(module, &all);
        let kept = Arc::new(same_numbers::calls_to_keep(job.sources, module, &order, |id| {
            is_inlinable[id]
        }));
        units.iter_mut().for_each(|unit| unit.kept_calls = Arc::clone(&kept));
    }
    let shared_internals = Arc::new(homes::settle(job, &mut units));
    units.iter_mut().for_each(|unit| unit.shared_internals = Arc::clone(&shared_internals));
    Partition { units, shared_internals }
}

/// The words that could be symbols, of the assembly at file scope and in `functions`.
fn words_in_assembly(
    module: &Module,
    functions: impl IntoIterator<Item = FunctionId>,
) -> FxHashSet<String> {
    let operations = functions.into_iter().flat_map(|id| body(module, id).operations());
    let templates = operations.filter_map(|operation| match &operation.op {
        Op::Assembly(assembly) => Some(&assembly.template),
        _ => None,
    });
    let inline = templates.flatten().filter_map(|part| match part {
        TemplatePart::Text(text) => Some(text),
        _ => None,
    });
    let texts = module.assembly.iter().map(|(text, _)| text).chain(inline);
    let words = texts.flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '_'));
    words.map(str::to_owned).collect()
}
