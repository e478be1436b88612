//! What only LLVM can compile.

use crate::backend::Job;
use crate::ir::{Assembly, Function, FunctionId, Op, Origin, TemplatePart};
use crate::source::Span;

/// In bytes. Instructions reach 2 GiB of a frame, and temps and arguments need room too.
const LARGEST_LOCALS: u64 = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub what: &'static str,
    pub span: Option<Span>,
}

/// What keeps all of the module from the direct back end.
pub fn obstacle_in_module(job: Job) -> Option<Obstacle> {
    let module = job.module;
    let settings = &module.settings;
    let is_baseline = |feature: &str| matches!(feature, "-sse" | "-sse2" | "-x87" | "+soft-float");
    let unplaced = |what| Some(Obstacle { what, span: None });
    if let Some(&(_, span)) = module.assembly.first() {
        // It may define macros and local symbols for the assembly in any function.
        Some(Obstacle { what: "`asm` outside a function", span: Some(span) })
    } else if settings.sanitizes_addresses {
        unplaced("-fsanitize=address")
    } else if settings.features.iter().any(|feature| is_baseline(feature)) {
        unplaced("code without SSE or the x87")
    } else if job.options.runs_in_memory && module.globals.values().any(|it| it.is_thread_local) {
        unplaced("a thread-local variable in memory")
    } else {
        None
    }
}

pub fn obstacle_in_function(job: Job, id: FunctionId) -> Option<Obstacle> {
    let Function { span, ref body, .. } = job.module.functions[id];
    let body = body.as_ref()?;
    for operation in body.operations() {
        if let (Op::Assembly(assembly), Origin::Source { span, .. }) =
            (&operation.op, operation.origin)
            && !is_only_a_barrier(assembly)
        {
            return Some(Obstacle { what: "inline assembly", span: Some(span) });
        }
    }
    let layouts = body.locals.values().filter_map(|local| job.module.types.layout(local.ty));
    let size = layouts.fold(0, |size: u64, layout| size.saturating_add(layout.size));
    (size > LARGEST_LOCALS).then_some(Obstacle { what: "over 1 GiB of local variables", span })
}

/// Like `asm volatile("" ::: "memory")`.
fn is_only_a_barrier(assembly: &Assembly) -> bool {
    let is_blank = |part: &_| matches!(part, TemplatePart::Text(text) if text.trim().is_empty());
    assembly.template.iter().all(is_blank)
        && assembly.outputs.is_empty()
        && assembly.inputs.is_empty()
        && assembly.clobbers.iter().all(|clobber| clobber == "memory" || clobber == "cc")
}
