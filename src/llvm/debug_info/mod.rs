//! Describes a unit to debuggers: its files, functions, scopes and variables. Which line each
//! instruction gets is decided in `locations`.

mod globals;
mod macros;
mod nesting;
mod scopes;
mod types;

use std::os::unix::ffi::OsStrExt;

use inkwell::context::Context;
use inkwell::module::{FlagBehavior, Module};
use rustc_hash::FxHashMap;

use super::ffi::{DiBuilder, DiFile, DiLine, DiPath};
use super::{DebugOptions, Job};
use crate::ir::{DebugLevel, OptLevel};
use crate::source::{FileId, Span};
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
pub struct CompileUnit<'a, 'ctx> {
    job: Job<'a>,
    builder: DiBuilder<'a, 'ctx>,
    main_file: FileId,
    files: FxHashMap<FileId, DiFile<'ctx>>,
    types: types::Described<'ctx>,
}

impl<'a, 'ctx> CompileUnit<'a, 'ctx> {
    pub fn new(
        context: &'ctx Context,
        module: &'a Module<'ctx>,
        job: Job<'a>,
        main_file: FileId,
    ) -> Self {
        let debug = &job.options.debug;
        let is_optimised = job.options.opt_level != OptLevel::O0;
        let line_tables_only = debug.level == DebugLevel::LineTables;
        let builder = with_path(job, main_file, |path| {
            DiBuilder::new((context, module), path, &debug.producer, is_optimised, line_tables_only)
        });
        Self { job, builder, main_file, files: FxHashMap::default(), types: Default::default() }
    }

    fn describes_variables(&self) -> bool {
        self.job.options.debug.level == DebugLevel::Full
    }

    fn file(&mut self, id: FileId) -> DiFile<'ctx> {
        *self
            .files
            .entry(id)
            .or_insert_with(|| with_path(self.job, id, |path| self.builder.file(path)))
    }

    /// The line that `span` starts on; with no span, line 0.
    fn line(&mut self, span: Option<Span>) -> DiLine<'ctx> {
        match span {
            Some(span) => {
                DiLine { file: self.file(span.file), line: self.job.sources.position(span).line }
            }
            None => DiLine { file: self.file(self.main_file), line: 0 },
        }
    }
}

/// What a debugger calls a length of Kaleidoscope's `array`: `__len_grid`, then `__len2_grid`.
fn length_name(array: &str, dimension: usize) -> String {
    let number = if dimension == 0 { String::new() } else { (dimension + 1).to_string() };
    format!("{}{number}_{array}", crate::ir::NAMED_LENGTH_PREFIX)
}

/// Assembly that gives a file a `number` in the line table.
pub fn file_directive(job: Job, number: usize, id: FileId) -> String {
    let quote = |text: &[u8]| text.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>();
    with_path(job, id, |path| {
        let is_absolute = path.name.starts_with(b"/");
        let folder = if is_absolute { String::new() } else { quote(path.folder) };
        let md5 = path.md5.map_or_else(String::new, |md5| format!(" md5 0x{md5}"));
        format!(".file {number} \"{folder}\" \"{}\"{md5}\n", quote(path.name))
    })
}

/// A name is kept as it was given, with the working folder beside it, so that debuggers find the
/// file from anywhere.
fn with_path<R>(job: Job, id: FileId, describe: impl FnOnce(&DiPath) -> R) -> R {
    let (file, options) = (job.sources.file(id), &job.options.debug);
    let (name, folder) =
        (options.recorded_path(file.path()), options.recorded_path(&options.folder));
    let md5 =
        (options.dwarf_version >= 5).then(|| format!("{:032x}", u128::from_be_bytes(file.md5())));
    describe(&DiPath {
        name: name.as_os_str().as_bytes(),
        folder: folder.as_os_str().as_bytes(),
        md5: md5.as_deref(),
    })
}
