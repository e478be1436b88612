//! Where things go in memory, how they are aligned, and who sees them.

use std::collections::BTreeMap;

use super::Job;
use crate::ir::abi::variable_alignment;
use crate::ir::{
    Behaviour, Function, FunctionId, Global, LAST_PRIORITY, Layout, Local, Scalar, Visibility,
};

/// Out of `.text`, the runtime has no row of the line table before it to be mistaken for its own.
pub const RUNTIME_SECTION: &str = ".text.kaleidoc_runtime";

/// The room that `local` takes in a frame.
pub fn local_layout(job: Job, local: &Local) -> Layout {
    let types = &job.module.types;
    let layout = types.layout(local.ty).unwrap_or(Scalar::Pointer.layout());
    let usual =
        variable_alignment(job.options.target.architecture, types.resolve(local.ty), layout);
    // A typedef may lower a scalar's alignment, which its loads and stores do not expect.
    let least = types.slot_scalar(local.ty).map_or(1, Scalar::size);
    Layout { align: usual.max(local.align.unwrap_or(1)).max(least), ..layout }
}

pub fn global_alignment(job: Job, global: &Global) -> u64 {
    let types = &job.module.types;
    let Some(layout) = types.global_layout(global.ty) else {
        return global.placement.align.unwrap_or(1);
    };
    // Programs walk a section of their own as an array, so nothing there gets extra padding.
    let may_raise = global.contents.is_some()
        && global.variable.is_some()
        && global.placement.section.is_none();
    let usual = if may_raise {
        variable_alignment(job.options.target.architecture, types.resolve(global.ty), layout)
    } else {
        layout.align
    };
    global.placement.align.unwrap_or(usual)
}

pub fn function_visibility(job: Job, function: &Function) -> Visibility {
    let is_hidden =
        job.options.hide_functions && function.is_defined() && function.symbol != "main";
    if is_hidden { Visibility::Hidden } else { function.placement.visibility }
}

/// Pointers to constructors or to destructors of one priority.
pub struct StartupList {
    /// The linker reads the priority from this name.
    pub section: String,
    pub functions: Vec<FunctionId>,
}

pub fn startup_lists(job: Job) -> Vec<StartupList> {
    let mut lists = lists_in(job, ".init_array", |behaviour| behaviour.constructor);
    lists.extend(lists_in(job, ".fini_array", |behaviour| behaviour.destructor));
    lists
}

fn lists_in(
    job: Job,
    section: &str,
    priority: impl Fn(&Behaviour) -> Option<u16>,
) -> Vec<StartupList> {
    let mut lists: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, function) in job.module.functions.iter().filter(|(_, it)| it.is_defined()) {
        if let Some(priority) = priority(&function.behaviour)
            && job.only.is_none_or(|file| job.module.input_of(function) == file)
        {
            lists.entry(priority).or_default().push(id);
        }
    }
    let name = |priority| match priority {
        LAST_PRIORITY => section.to_owned(),
        _ => format!("{section}.{priority:05}"),
    };
    let lists = lists.into_iter();
    lists.map(|(priority, functions)| StartupList { section: name(priority), functions }).collect()
}
