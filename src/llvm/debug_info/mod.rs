//! Hands what `backend::describe` decides to LLVM's `DIBuilder`.

mod macros;
mod scopes;

use inkwell::context::Context;
use inkwell::module::{FlagBehavior, Module};

use super::ffi::DiBuilder;
use crate::backend::describe::{Describer, RecordedFile};
use crate::backend::{DebugOptions, Job};
use crate::ir::{DebugLevel, OptLevel};
use crate::source::FileId;
pub use scopes::FunctionDebugInfo;

/// Without these flags LLVM drops all debug information, or writes DWARF 4.
pub fn add_module_flags<'ctx>(
    context: &'ctx Context,
    module: &Module<'ctx>,
    options: &DebugOptions,
) {
    let versions = [
        ("Dwarf Version", options.dwarf_version.into()),
        ("Debug Info Version", inkwell::debug_info::debug_metadata_version()),
    ];
    for (name, version) in versions {
        module.add_basic_value_flag(
            name,
            FlagBehavior::Warning,
            context.i32_type().const_int(version.into(), false),
        );
    }
}

/// The description of one source file's code.
pub type CompileUnit<'a, 'ctx> = Describer<'a, DiBuilder<'a, 'ctx>>;

pub fn compile_unit<'a, 'ctx>(
    context: &'ctx Context,
    module: &'a Module<'ctx>,
    job: Job<'a>,
    main_file: FileId,
) -> CompileUnit<'a, 'ctx> {
    let debug = &job.options.debug;
    let file = RecordedFile::of(job, main_file);
    let is_optimised = job.options.opt_level != OptLevel::O0;
    let line_tables_only = debug.level == DebugLevel::LineTables;
    let builder =
        DiBuilder::new(context, module, &file, &debug.producer, is_optimised, line_tables_only);
    Describer::new(job, main_file, builder)
}

/// Assembly that gives a file a `number` in the line table.
pub fn file_directive(job: Job, number: usize, id: FileId) -> String {
    let quote = |text: &[u8]| text.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>();
    let file = RecordedFile::of(job, id);
    let is_absolute = file.name.starts_with(b"/");
    let folder = if is_absolute { String::new() } else { quote(&file.folder) };
    let md5 = file.md5_digits().map_or_else(String::new, |md5| format!(" md5 0x{md5}"));
    format!(".file {number} \"{folder}\" \"{}\"{md5}\n", quote(&file.name))
}
