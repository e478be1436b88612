//! Shows modules on their way through LLVM.
//!
//! Much of this is done with LLVM's command-line options. They hold
//! for the whole process: nothing else may compile while one of these functions runs.

use std::ffi::CString;

use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::FileType;

use super::machine::Machine;
use super::trace::Trace;
use super::{ffi, pipeline, stderr, unit};
use crate::backend::{Error, Form, Job, partition};
use crate::ir::OptLevel;

/// An option of LLVM's.
struct Setting {
    name: &'static str,
    wanted: &'static str,
    default: &'static str,
}

impl Setting {
    const fn switch(name: &'static str) -> Self {
        Self { name, wanted: "true", default: "false" }
    }
}

/// Each instruction of printed IR ends with a comment: `; FILE:LINE:COLUMN @[ CALL ]`.
const LOCATION_COMMENTS: Setting = Setting::switch("print-inst-debug-locs");

/// A machine instruction without a location gets line 0, and not the line of the one before.
const NO_INHERITED_LINES: Setting =
    Setting { name: "use-unknown-locations", wanted: "Enable", default: "Default" };

const PRINT_CHANGES: [Setting; 3] = [
    Setting::switch("print-before-changed"),
    Setting::switch("print-loop-func-scope"),
    LOCATION_COMMENTS,
];

/// A build whose text spells out the location of every instruction.
pub struct Located {
    pub text: Vec<u8>,
    pub trace: Trace,
}

/// Like [`super::whole`], for jobs that number their operations.
pub fn with_locations(jobs: &[Job], form: Form) -> Result<Located, Error> {
    let machine = Machine::new(jobs[0])?;
    let compile = || super::whole_on(&machine, jobs, form);
    let text = with_settings(&[LOCATION_COMMENTS, NO_INHERITED_LINES], compile)?;
    Ok(Located { text, trace: machine.into_trace() })
}

/// Gives LLVM the options of `level`, in a process that may have compiled at another.
pub fn start_level(level: OptLevel) {
    ffi::reset_llvm_options();
    ffi::set_llvm_options(&pipeline::llvm_options(level));
}

/// Assembles `text` into an ELF object.
pub fn assemble(job: Job, text: &str) -> Result<Vec<u8>, Error> {
    let context = Context::create();
    let machine = Machine::new(job)?;
    ffi::collect_errors(context.raw());
    let module = context.create_module("");
    machine.configure(&module);
    module.set_inline_assembly(text);
    machine.emit(&module, FileType::Object)
}

/// What the optimiser did to one module. Instructions have their locations in comments.
pub struct PassLog {
    /// What `opt -print-changed -print-before-changed` writes. It starts with the whole module.
    pub dumps: String,
    /// The module after the last pass.
    pub result: String,
}

/// Optimises `job`, and logs each pass that changes one of `symbols`, or any if there are none.
pub fn log_passes(job: Job, symbols: &[&str]) -> Result<PassLog, Error> {
    let whole = partition::whole(job);
    stacker::grow(whole.stack_size(job.module), || {
        let context = Context::create();
        let machine = Machine::new(job)?;
        let module = unit::generate(
            &context,
            &machine,
            job,
            &whole,
            unit::Destination::Ir,
            Default::default(),
        )?;
        pin_metadata_numbers(&module, job.options.opt_level)?;
        // These two cannot be taken back, and matter only to the optimiser. The name `*` keeps the
        // metadata in the dumps of a whole module.
        set_option("print-changed", "");
        if !symbols.is_empty() {
            set_option("filter-print-funcs", &format!("*,{}", symbols.join(",")));
        }
        with_settings(&PRINT_CHANGES, || {
            let (outcome, dumps) = stderr::capture(|| machine.optimise(&module))
                .map_err(|error| Error::Internal(format!("cannot record the passes: {error}")))?;
            outcome?;
            let dumps = String::from_utf8_lossy(&dumps).into_owned();
            Ok(PassLog { dumps, result: module.print_to_string().to_string() })
        })
    })
}

/// The dump of a function mentions variables by number, and does not define them. What a module
/// names is numbered before any function's own metadata, so naming every function's description
/// gives its variables the numbers that they have in the latest dump of the whole module.
fn pin_metadata_numbers(module: &Module, level: OptLevel) -> Result<(), Error> {
    let context = module.get_context();
    let name = |list, node| module.add_global_metadata(list, &node).map_err(Error::internal);
    // This pass adds a module flag, which would shift every number with no dump of the module.
    if pipeline::passes(level, pipeline::Indices::of(module))
        .is_some_and(|(passes, _)| passes.contains("declare-to-assign"))
    {
        const KEEP_GREATEST: u64 = 7;
        let flag = [
            context.i32_type().const_int(KEEP_GREATEST, false).into(),
            context.metadata_string("debug-info-assignment-tracking").into(),
            context.bool_type().const_all_ones().into(),
        ];
        name("llvm.module.flags", context.metadata_node(&flag))?;
    }
    let kind = context.get_kind_id("dbg");
    for function in module.get_functions() {
        let end = function.get_first_basic_block().and_then(|entry| entry.get_terminator());
        if let Some(location) = end.and_then(|end| end.get_metadata(kind)) {
            name("kaleidoc.functions", location)?;
        }
    }
    Ok(())
}

fn with_settings<R>(settings: &[Setting], work: impl FnOnce() -> R) -> R {
    settings.iter().for_each(|setting| set_option(setting.name, setting.wanted));
    let result = work();
    settings.iter().for_each(|setting| set_option(setting.name, setting.default));
    result
}

fn set_option(name: &str, value: &str) {
    let option = CString::new(format!("-{name}={value}")).expect("no symbol holds a NUL");
    ffi::set_llvm_options(&[&option]);
}
