//! From `-O1` up, keeps a debugger from taking one variable of an inlined call for another.
//!
//! ```c
//! static int f(int x) {
//!   if (x) { long x = 5; g(); }
//! }
//! ```
//!
//! A variable with no value has no entry in an inlined copy, but only in the function's abstract
//! description. If its block has code, lldb shows the outer `x` there. If it has none, gdb moves the
//! inner `x` to the block around it, where it hides the outer one.

use inkwell::module::Module;
use inkwell::values::FunctionValue;
use rustc_hash::{FxHashMap, FxHashSet};

use super::instructions;
use crate::llvm::ffi::{self, LocationNode, RecordedVariable, ScopeNode, VariableNode};

/// A scope in one inlined copy of its function, or in the function itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Instance<'ctx> {
    scope: ScopeNode<'ctx>,
    inlined_at: Option<LocationNode<'ctx>>,
}

/// Two variables of one name, one in a scope within the other's.
struct Hiding<'ctx> {
    inner: VariableNode<'ctx>,
    outer: VariableNode<'ctx>,
}

pub fn separate(module: &Module) {
    let mut ever_with_code = FxHashSet::default();
    // For each function that is inlined somewhere.
    let mut hidings = FxHashMap::default();
    for function in module.get_functions().filter(|it| it.get_subprogram().is_some()) {
        let with_code = instances_with_code(function);
        ever_with_code.extend(with_code.iter().map(|instance| instance.scope));
        let described = std::cell::LazyCell::new(|| {
            instructions(function).flat_map(ffi::described_variables).collect::<FxHashSet<_>>()
        });
        let mut exposed = FxHashSet::default();
        for &Instance { scope, inlined_at } in &with_code {
            if inlined_at.is_none() || !scope.is_subprogram() {
                continue;
            }
            for hiding in hidings.entry(scope).or_insert_with(|| hidings_in(scope)) {
                if with_code.contains(&Instance { scope: hiding.inner.scope(), inlined_at })
                    && !described.contains(&RecordedVariable { variable: hiding.inner, inlined_at })
                {
                    exposed.insert(RecordedVariable { variable: hiding.outer, inlined_at });
                }
            }
        }
        if !exposed.is_empty() {
            let records = instructions(function).flat_map(ffi::value_records);
            let shown: Vec<_> = records.filter(|it| exposed.contains(&it.variable())).collect();
            shown.into_iter().for_each(|record| record.overrule(module));
        }
    }
    for (subprogram, hidings) in hidings.into_iter().filter(|(_, hidings)| !hidings.is_empty()) {
        let inner = hidings.into_iter().map(|hiding| hiding.inner);
        let unseen: FxHashSet<_> =
            inner.filter(|variable| !ever_with_code.contains(&variable.scope())).collect();
        subprogram.retain_variables(|variable| !unseen.contains(&variable));
    }
}

fn instances_with_code(function: FunctionValue) -> FxHashSet<Instance> {
    let at = |location| Instance {
        scope: LocationNode::scope(location),
        inlined_at: location.inlined_at(),
    };
    let mut found = FxHashSet::default();
    for location in instructions(function).filter_map(LocationNode::of) {
        let mut next = Some(at(location));
        while let Some(instance) = next.filter(|&instance| found.insert(instance)) {
            let parent = instance.scope.parent().map(|scope| Instance { scope, ..instance });
            next = parent.or_else(|| instance.inlined_at.map(at));
        }
    }
    found
}

fn hidings_in(subprogram: ScopeNode) -> Vec<Hiding> {
    let mut by_name: FxHashMap<_, FxHashMap<_, _>> = FxHashMap::default();
    for variable in subprogram.variables() {
        by_name.entry(variable.name()).or_default().insert(variable.scope(), variable);
    }
    let mut hidings = Vec::new();
    for namesakes in by_name.values().filter(|namesakes| namesakes.len() > 1) {
        for (scope, &inner) in namesakes {
            let mut around = std::iter::successors(scope.parent(), |scope| scope.parent());
            let outer = around.find_map(|scope| namesakes.get(&scope));
            hidings.extend(outer.map(|&outer| Hiding { inner, outer }));
        }
    }
    hidings
}
