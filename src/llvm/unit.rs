//! Builds the LLVM module for one unit. Functions and globals are declared when first used.

use inkwell::GlobalVisibility;
use inkwell::attributes::AttributeLoc;
use inkwell::builder::BuilderError;
use inkwell::context::Context;
use inkwell::module::{FlagBehavior, Linkage, Module};
use inkwell::values::{FunctionValue, GlobalValue};
use rustc_hash::FxHashMap;

use super::debug_info::{self, CompileUnit, FunctionDebugInfo};
use super::locations::{self, Style};
use super::machine::Machine;
use super::partition::Unit;
use super::{Error, Job, abi, ffi, function, pipeline};
use crate::ir::{self, DebugLevel, FunctionId, GlobalId};
use crate::source::FileId;

/// Out of `.text`, the runtime has no row of the line table before it to be mistaken for its own.
const RUNTIME_SECTION: &str = ".text.kaleidoc_runtime";

/// What an LLVM module is made for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Object,
    Assembly,
    /// Text or bitcode.
    Ir,
}

pub struct UnitBuilder<'a, 'ctx> {
    pub context: &'ctx Context,
    pub module: &'a Module<'ctx>,
    pub job: Job<'a>,
    pub unit: &'a Unit,
    pub destination: Destination,
    functions: FxHashMap<FunctionId, FunctionValue<'ctx>>,
    pub globals: FxHashMap<GlobalId, GlobalValue<'ctx>>,
    /// By type and bits.
    pub floats: FxHashMap<(ir::Scalar, u64), GlobalValue<'ctx>>,
}

pub fn generate<'ctx>(
    context: &'ctx Context,
    machine: &Machine,
    job: Job,
    unit: &Unit,
    destination: Destination,
) -> Result<Module<'ctx>, Error> {
    if destination == Destination::Object {
        ffi::discard_value_names(context);
    }
    let debug = &job.options.debug;
    let path = job.sources.file(job.only.unwrap_or(job.module.files[0])).path();
    // The name is written in a comment as it is, where a line break would end the comment.
    let name = debug.recorded_path(path).to_string_lossy().replace(char::is_control, "?");
    let module = context.create_module(&name);
    machine.configure(&module);
    module.add_basic_value_flag(
        "PIC Level",
        FlagBehavior::Warning,
        context.i32_type().const_int(2, false),
    );
    if debug.level != DebugLevel::None {
        debug_info::add_module_flags(context, &module, debug);
    }
    let (functions, globals, floats) = Default::default();
    let builder = UnitBuilder {
        context,
        module: &module,
        job,
        unit,
        destination,
        functions,
        globals,
        floats,
    };
    builder.fill().map_err(|error| Error(error.to_string()))?;
    if cfg!(debug_assertions) {
        module.verify().map_err(|error| Error(error.to_string()))?;
    }
    Ok(module)
}

impl<'a, 'ctx> UnitBuilder<'a, 'ctx> {
    fn fill(mut self) -> Result<(), BuilderError> {
        let (unit, program) = (self.unit, self.job.module);
        // Definitions take their symbols first, so that a declaration of the same one finds them.
        for &id in unit.functions.iter().chain(&unit.imports) {
            self.function(id);
        }
        self.define_globals();
        let mut compile_units = Vec::new();
        let numbers = self.job.options.debug.number_operations.then(|| operations_before(program));
        let defined = unit.functions.iter().map(|&id| (id, false));
        for (id, is_import) in defined.chain(unit.imports.iter().map(|&id| (id, true))) {
            let (function, value) = (&program.functions[id], self.function(id));
            let body = function.body.as_ref().expect("a unit holds only definitions");
            let style = Style::of(self.job.sources, body, self.job.options.opt_level);
            self.set_up_definition(id, style, is_import);
            let mut plan = locations::plan(self.job.sources, body, style);
            if let Some(numbers) = &numbers {
                locations::number(self.job.sources, body, numbers[id], &mut plan);
            }
            let compile_unit = self.compile_unit(&mut compile_units, program.unit_of(function));
            let debug =
                compile_unit.map(|unit| FunctionDebugInfo::new(unit, (function, body), value));
            function::generate(&mut self, (id, body), (style, &plan), debug)?;
        }
        if program.language == ir::Language::C
            && let Some(compile_unit) = self.compile_unit(&mut compile_units, program.files[0])
        {
            self.describe_globals(compile_unit);
        }
        Ok(())
    }

    pub fn has_readable_names(&self) -> bool {
        self.destination != Destination::Object
    }

    /// The description of `file`, begun on first use; `None` without `-g`.
    fn compile_unit<'list>(
        &self,
        list: &'list mut Vec<(FileId, CompileUnit<'a, 'ctx>)>,
        file: FileId,
    ) -> Option<&'list mut CompileUnit<'a, 'ctx>> {
        if self.job.options.debug.level == DebugLevel::None {
            return None;
        }
        let index =
            list.iter().rposition(|(described, _)| *described == file).unwrap_or_else(|| {
                list.push((file, CompileUnit::new(self.context, self.module, self.job, file)));
                list.len() - 1
            });
        Some(&mut list[index].1)
    }

    pub fn function(&mut self, id: FunctionId) -> FunctionValue<'ctx> {
        if let Some(&declared) = self.functions.get(&id) {
            return declared;
        }
        let value = self
            .module
            .get_function(&self.job.module.functions[id].symbol)
            .unwrap_or_else(|| self.declare(id));
        self.functions.insert(id, value);
        value
    }

    fn declare(&self, id: FunctionId) -> FunctionValue<'ctx> {
        let (types, function) = (&self.job.module.types, &self.job.module.functions[id]);
        let ty = abi::function_type(self.context, types, &function.signature);
        let value = self.module.add_function(&function.symbol, ty, None);
        let architecture = self.job.options.target.architecture;
        for (place, name) in
            abi::extensions(architecture, types, &function.signature, std::iter::empty())
        {
            value.add_attribute(place, abi::attribute(self.context, name, 0));
        }
        let is_defined = function.body.is_some();
        if is_defined {
            // LLVM must not take the program's `sin` for the one it knows.
            value.add_attribute(
                AttributeLoc::Function,
                abi::attribute(self.context, "nobuiltin", 0),
            );
        }
        let is_hidden = function.linkage == ir::Linkage::Internal
            || is_defined && self.job.options.hide_functions && function.symbol != "main";
        if is_hidden {
            value.as_global_value().set_visibility(GlobalVisibility::Hidden);
        }
        if function.linkage == ir::Linkage::Weak && !is_defined {
            value.set_linkage(Linkage::ExternalWeak);
        }
        value
    }

    fn set_up_definition(&mut self, id: FunctionId, style: Style, is_import: bool) {
        let (function, value) = (&self.job.module.functions[id], self.function(id));
        value.set_linkage(match function.linkage {
            _ if is_import => Linkage::AvailableExternally,
            ir::Linkage::Internal if !self.unit.shares(&function.symbol) => Linkage::Internal,
            ir::Linkage::Weak => Linkage::WeakAny,
            _ => Linkage::External,
        });
        if function.span.is_none() {
            value.set_section(Some(RUNTIME_SECTION));
        }
        let level = self.job.options.opt_level;
        pipeline::set_attributes(self.context, value, (level, style), self.unit.redefines_library);
    }
}

/// For each function, the number of operations in those before it.
fn operations_before(module: &ir::Module) -> crate::support::Table<FunctionId, u32> {
    let mut total = 0;
    module.functions.map(|function| {
        let before = total;
        total += function.body.as_ref().map_or(0, locations::operation_count) as u32;
        before
    })
}
