//! Tells LLVM what the source's attributes and the command line's settings ask for.

use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::{FlagBehavior, Module};
use inkwell::values::{CallSiteValue, FunctionValue};

use super::abi;
use super::processor::Processor;
use crate::backend::locations::Style;
use crate::backend::{Error, Job};
use crate::ir::abi::{Convention, Passing};
use crate::ir::*;

/// Values of LLVM's `memory` attribute, which has two bits for each of its six kinds of memory.
pub const TOUCHES_NO_MEMORY: u64 = 0;
const ONLY_READS_MEMORY: u64 = 0b01_01_01_01_01_01;

pub fn mark_module<'ctx>(context: &'ctx Context, module: &Module<'ctx>, job: Job) {
    let settings = &job.module.settings;
    let flag = |name, value| {
        module.add_basic_value_flag(
            name,
            FlagBehavior::Warning,
            context.i32_type().const_int(value, false),
        );
    };
    // Code for an executable gets no "PIE Level" and no `dso_local`, so that its object can still go
    // into a shared library. The linker takes the indirections out of an executable.
    if job.relocation() != Relocation::Fixed {
        flag("PIC Level", 2);
    }
    if job.relocation() == Relocation::Library {
        flag("SemanticInterposition", 1);
    }
    if settings.protects_control_flow {
        let names: &[_] = match job.options.target.architecture {
            Architecture::X86_64 => &["cf-protection-branch", "cf-protection-return"],
            Architecture::AArch64 => &["branch-target-enforcement", "sign-return-address"],
            Architecture::RiscV64 => &[],
        };
        names.iter().for_each(|name| flag(name, 1));
    }
}

pub fn mark_definition(
    context: &Context,
    value: FunctionValue,
    function: &Function,
    job: Job,
    style: Style,
) -> Result<(), Error> {
    let settings = &job.module.settings;
    let behaviour = &function.behaviour;
    let architecture = job.options.target.architecture;
    let is_optimised = style == Style::Optimised;
    let is_always_inlined = behaviour.inlining == Inlining::Always && is_optimised;
    let protector =
        if behaviour.no_stack_protector { StackProtector::None } else { settings.stack_protector };
    let flags = [
        ("nounwind", job.module.language == Language::C),
        ("inlinehint", behaviour.inlining == Inlining::Suggested && is_optimised),
        ("alwaysinline", is_always_inlined),
        (
            "noinline",
            behaviour.inlining == Inlining::Never || settings.no_inlining && !is_always_inlined,
        ),
        ("returns_twice", behaviour.returns_twice),
        ("cold", behaviour.is_cold && is_optimised),
        ("optsize", (settings.favours_size || behaviour.is_cold) && is_optimised),
        ("ssp", protector == StackProtector::Basic),
        ("sspstrong", protector == StackProtector::Strong),
        ("sspreq", protector == StackProtector::All),
        ("sanitize_address", settings.sanitizes_addresses && !behaviour.no_address_sanitizer),
        ("noredzone", settings.no_red_zone),
        ("null_pointer_is_valid", settings.keeps_null_checks),
    ];
    for (name, _) in flags.into_iter().filter(|&(_, holds)| holds) {
        value.add_attribute(AttributeLoc::Function, abi::attribute(context, name, 0));
    }

    let text = |key: &str, text: &str| {
        value.add_attribute(AttributeLoc::Function, context.create_string_attribute(key, text));
    };
    if settings.omits_frame_pointer == Some(false) {
        text("frame-pointer", "all");
    }
    if settings.probes_stack {
        text("probe-stack", "inline-asm");
    }
    if settings.protects_control_flow && architecture == Architecture::AArch64 {
        text("branch-target-enforcement", "");
        text("sign-return-address", "non-leaf");
        text("sign-return-address-key", "a_key");
    }
    if settings.no_builtins {
        text("no-builtins", "");
    }
    for name in &settings.no_builtins_named {
        text(&format!("no-builtin-{name}"), "");
    }
    if !behaviour.features.is_empty() || Processor::is_chosen(settings) {
        let processor = Processor::new(architecture, settings, &behaviour.features)?;
        text("target-cpu", &processor.name);
        text("target-features", &processor.features.join(","));
    }
    Ok(())
}

/// What is known of a callee goes on each call, since declarations that share a symbol may differ.
pub fn mark_call(
    context: &Context,
    site: CallSiteValue,
    callee: &Behaviour,
    convention: &Convention,
    style: Style,
) {
    let flag = |name, value| {
        site.add_attribute(AttributeLoc::Function, abi::attribute(context, name, value))
    };
    if callee.returns_twice {
        flag("returns_twice", 0);
    }
    // The rest would let LLVM move or drop code that a debugger must find where it is written.
    if style != Style::Optimised {
        return;
    }
    if callee.never_returns {
        flag("noreturn", 0);
    }
    if callee.is_cold {
        flag("cold", 0);
    }
    let mut values = convention.arguments.iter().chain([&convention.result]);
    let passes_memory = values.any(|it| matches!(it, Passing::Copied { .. } | Passing::Reference));
    if (callee.is_const || callee.is_pure) && !passes_memory && !callee.never_returns {
        flag("memory", if callee.is_const { TOUCHES_NO_MEMORY } else { ONLY_READS_MEMORY });
        flag("nounwind", 0);
        flag("willreturn", 0);
    }
}
