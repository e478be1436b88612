//! What LLVM may do to the code at each level: its passes, options and function attributes.

pub mod doubtful_values;
pub mod exact_lines;
mod hidden_variables;
pub mod jumps;
mod listing;
pub mod nops;
pub mod pinned;
pub mod prologue;
mod split_globals;
pub mod statements;

use std::ffi::CStr;

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::values::{FunctionValue, InstructionValue};

use super::abi;
use crate::backend::locations::Style;
use crate::ir::{OptLevel, runtime};

/// Set once for the process, which compiles at one level.
pub fn llvm_options(level: OptLevel) -> Vec<&'static CStr> {
    // With LLVM's `.debug_names`, gdb 13 loses the sources of the program's other objects.
    let mut options = vec![c"-accel-tables=Disable"];
    // A variable that is in scope but not yet used would otherwise show another's memory.
    options.push(c"-stackcoloring-lifetime-start-on-first-use=false");
    // Each unit registers its own globals with the address sanitizer, so units can be merged.
    options.push(c"-asan-globals-live-support=false");
    if level == OptLevel::O0 {
        // LiveDebugValues follows variables through registers, which takes a tenth of a build in
        // which none leaves its slot. It has no switch, but skips a function over these limits.
        options.push(c"-livedebugvalues-input-bb-limit=0");
        options.push(c"-livedebugvalues-input-dbg-value-limit=0");
    }
    if level == OptLevel::Og {
        // A breakpoint goes on its line's lowest address, which must be the first statement's.
        // Both of these passes move blocks out of the source's order.
        options.extend([c"-disable-block-placement", c"-disable-branch-fold"]);
        // Variables are found through the frame pointer, which must be set for every statement.
        options.push(c"-enable-shrink-wrap=false");
        // It turns a conditional move into blocks, which would cut a statement off from its row.
        options.push(c"-x86-cmov-converter=false");
        // It is cubic in a function's loops, and each counter must be computed for the debugger anyway.
        options.push(c"-disable-lsr");
        // It lists the blocks of every cycle, which takes quadratic memory for a state machine.
        options.push(c"-disable-machine-sink");
    }
    options
}

/// `-Og` leaves out every pass that copies code, such as unrolling, rotation and jump threading: a
/// debugger sets one breakpoint for a line in a block, and would miss the copies. Returns are
/// merged first, into a last block: `simplifycfg` would put it before the first of them.
const EXACT_PIPELINE: &str = "function(mergereturn,sroa,early-cse,simplifycfg),\
    cgscc(inline,function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,reassociate,\
    loop-mssa(licm),gvn,sccp,instcombine<no-verify-fixpoint>,adce,simplifycfg)),elim-avail-extern";

/// Takes the checks of indices out of loops, which can then be unrolled and vectorised. Unswitching
/// moves a check that never changes, and `indvars` makes the rest into one test before the loop.
const HOIST_CHECKS: &str = "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop(indvars),\
    instcombine<no-verify-fixpoint>,loop-mssa(licm,loop-rotate,simple-loop-unswitch<nontrivial>),\
    simplifycfg,loop(indvars)";

/// Whether the code checks the indices of Kaleidoscope's arrays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Indices {
    Checked,
    Unchecked,
}

impl Indices {
    pub fn of(module: &Module) -> Self {
        if module.get_function(runtime::FAIL_SYMBOL).is_some() {
            Self::Checked
        } else {
            Self::Unchecked
        }
    }
}

/// Whether loops are unrolled and vectorised.
pub fn grows_loops(level: OptLevel) -> bool {
    level >= OptLevel::O2
}

/// The passes to run, in the syntax of `opt -passes`; `None` at `-O0`.
pub fn passes(level: OptLevel, indices: Indices) -> Option<(String, PassBuilderOptions)> {
    let grows_loops = grows_loops(level);
    let hoisting = if grows_loops && indices == Indices::Checked { HOIST_CHECKS } else { "" };
    let pipeline = match level {
        OptLevel::O0 => return None,
        OptLevel::Og => EXACT_PIPELINE.to_owned(),
        // Neither addition changes the code. The first tracks assignments, so that a variable in
        // memory does not show what a removed store left there. Without the second, instruction
        // selection can put an argument's value before an earlier one, which then never ends.
        _ => format!(
            "function({}),default<{}>,function(redundant-dbg-inst-elim)",
            ["declare-to-assign", hoisting].join(",").trim_end_matches(','),
            level.flag().trim_start_matches('-')
        ),
    };
    let options = PassBuilderOptions::create();
    options.set_loop_vectorization(grows_loops);
    options.set_loop_slp_vectorization(grows_loops);
    options.set_loop_unrolling(grows_loops);
    Some((pipeline, options))
}

pub fn set_attributes(
    context: &Context,
    function: FunctionValue,
    level: OptLevel,
    style: Style,
    redefines_library: bool,
) {
    let add = |attribute| function.add_attribute(AttributeLoc::Function, attribute);
    let flag = |name, value| add(abi::attribute(context, name, value));
    let text = |key, value| add(context.create_string_attribute(key, value));
    // Tables that are right at every instruction, so that a backtrace works from anywhere.
    const ASYNCHRONOUS: u64 = 2;
    flag("uwtable", ASYNCHRONOUS);
    if style != Style::Optimised {
        // Without one, gdb's `step` stops before the arguments are stored.
        text("frame-pointer", "all");
        text("disable-tail-calls", "true");
    }
    if style == Style::Plain && level != OptLevel::O0 {
        flag("optnone", 0);
        flag("noinline", 0);
    }
    if style == Style::Anchored {
        // A use of a null pointer must crash where it is written, and not be taken as impossible.
        flag("null_pointer_is_valid", 0);
    }
    // At `-Og` a call such as `strcpy` must happen where it is written. And LLVM turns some
    // library calls into others, which must not land in the program's own function.
    if style == Style::Anchored || redefines_library {
        text("no-builtins", "");
    }
}

fn instructions(function: FunctionValue) -> impl Iterator<Item = InstructionValue> {
    function.get_basic_block_iter().flat_map(|block| block.get_instructions())
}

/// Whether `function` is compiled as at `-O0` in an optimised build.
pub fn is_left_alone(function: FunctionValue) -> bool {
    let optnone = Attribute::get_named_enum_kind_id("optnone");
    function.get_enum_attribute(AttributeLoc::Function, optnone).is_some()
}
