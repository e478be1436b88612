//! Builds the LLVM module for one unit. Functions and globals are declared when first used.

use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::values::{FunctionValue, GlobalValue, PointerValue};
use rustc_hash::FxHashMap;

use super::abi::{self, Prototype};
use super::assembly::Statements;
use super::debug_info::{self, CompileUnit, FunctionDebugInfo};
use super::machine::Machine;
use super::{attributes, ffi, function, pipeline};
use crate::backend::locations::{self, Style};
use crate::backend::partition::Unit;
use crate::backend::storage::{RUNTIME_SECTION, function_visibility};
use crate::backend::{Error, Job};
use crate::ir::abi::Convention;
use crate::ir::{self, DebugLevel, FunctionId, GlobalId, LandingId, Numbering, Signature};
use crate::source::FileId;
use crate::support::activity;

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
    pub aliases: FxHashMap<usize, GlobalValue<'ctx>>,
    pub landings: FxHashMap<(FunctionId, LandingId), PointerValue<'ctx>>,
    /// What must stay though no code may refer to it.
    pub kept: Vec<PointerValue<'ctx>>,
    pub statements: Statements,
    /// Set for `DebugOptions::number_operations`.
    pub numbering: Option<Numbering>,
    /// Those that our own assembly names, from number 1.
    pub numbered_files: Vec<FileId>,
    /// By type and bits.
    pub floats: FxHashMap<(ir::Scalar, u64), GlobalValue<'ctx>>,
}

pub fn generate<'ctx>(
    context: &'ctx Context,
    machine: &Machine,
    job: Job,
    unit: &Unit,
    destination: Destination,
    statements: Statements,
) -> Result<Module<'ctx>, Error> {
    ffi::collect_errors(context.raw());
    if destination == Destination::Object {
        ffi::discard_value_names(context);
    }
    let debug = &job.options.debug;
    let path = job.sources.file(job.only.unwrap_or(job.module.files[0])).path();
    // The name is written in a comment as it is, where a line break would end the comment.
    let name = debug.recorded_path(path).to_string_lossy().replace(char::is_control, "?");
    let module = context.create_module(&name);
    machine.configure(&module);
    attributes::mark_module(context, &module, job);
    if debug.level != DebugLevel::None {
        debug_info::add_module_flags(context, &module, debug);
    }
    let builder = UnitBuilder {
        context,
        module: &module,
        job,
        unit,
        destination,
        functions: FxHashMap::default(),
        globals: FxHashMap::default(),
        aliases: FxHashMap::default(),
        landings: FxHashMap::default(),
        kept: Vec::new(),
        statements,
        numbering: debug.number_operations.then(|| Numbering::new(job.module)),
        numbered_files: Vec::new(),
        floats: FxHashMap::default(),
    };
    builder.fill()?;
    if cfg!(debug_assertions) {
        module.verify().map_err(Error::internal)?;
    }
    Ok(module)
}

impl<'a, 'ctx> UnitBuilder<'a, 'ctx> {
    fn fill(mut self) -> Result<(), Error> {
        let unit = self.unit;
        let program = self.job.module;
        // Definitions are declared first, so that they keep the order of the source.
        for &id in unit.functions.iter().chain(&unit.imports) {
            self.function(id);
        }
        for &id in &unit.globals {
            self.global(id);
        }
        let mut compile_units = Vec::new();
        let defined = unit.functions.iter().map(|&id| (id, false));
        for (id, is_import) in defined.chain(unit.imports.iter().map(|&id| (id, true))) {
            let function = &program.functions[id];
            let _activity = activity::begin("at the function", &function.name);
            let value = self.function(id);
            let body = function.body.as_ref().expect("a unit holds only definitions");
            let style = Style::of(self.job.sources, function, self.job.options.opt_level);
            self.set_up_definition(id, style, is_import)?;
            let plan = locations::plan(self.job.sources, program, body, style);
            let compile_unit = self.compile_unit(&mut compile_units, program.input_of(function));
            let debug = compile_unit.map(|unit| FunctionDebugInfo::new(unit, id, value));
            function::generate(
                &mut self,
                function::Planned { id, body, style, plan: &plan },
                debug,
            )
            .map_err(Error::internal)?;
        }
        self.define_globals();
        if let Some(table) = self.define_prompt_table()
            && let Some(compile_unit) = self.compile_unit(&mut compile_units, program.files[0])
        {
            compile_unit.prompt_functions(table);
        }
        self.finish_symbols();
        self.reveal_constants();
        self.finish_assembly()?;
        let has_variables =
            || unit.globals.iter().any(|&id| program.globals[id].variable.is_some());
        if (program.language == ir::Language::C || has_variables())
            && let Some(compile_unit) = self.compile_unit(&mut compile_units, program.files[0])
        {
            self.describe_globals(compile_unit);
            compile_unit.macros();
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
                list.push((
                    file,
                    debug_info::compile_unit(self.context, self.module, self.job, file),
                ));
                list.len() - 1
            });
        Some(&mut list[index].1)
    }

    /// A function that is defined under this id, or whose symbol has no value yet.
    pub fn function(&mut self, id: FunctionId) -> FunctionValue<'ctx> {
        if let Some(&declared) = self.functions.get(&id) {
            return declared;
        }
        let value = self.declare(&self.job.module.functions[id]);
        self.functions.insert(id, value);
        value
    }

    pub fn convention(&self, signature: &Signature) -> Convention {
        Convention::of_function(
            self.job.options.target.architecture,
            &self.job.module.types,
            signature,
        )
    }

    pub fn add_function(&self, symbol: &str, signature: &Signature) -> FunctionValue<'ctx> {
        let convention = self.convention(signature);
        let mut prototype =
            Prototype::new(self.context, self.job, &convention.result, signature.result);
        for (passing, &ty) in convention.arguments.iter().zip(&signature.parameters) {
            prototype.add_argument(&self.job.module.types, passing, ty);
        }
        let value =
            self.module.add_function(symbol, prototype.function_type(signature.variadic), None);
        for (place, attribute) in prototype.attributes {
            value.add_attribute(place, attribute);
        }
        value
    }

    fn declare(&self, function: &ir::Function) -> FunctionValue<'ctx> {
        let value = self.add_function(&function.symbol, &function.signature);
        let flag = |name| {
            value.add_attribute(AttributeLoc::Function, abi::attribute(self.context, name, 0))
        };
        let is_defined = function.is_defined();
        if is_defined {
            // LLVM must not take the program's `sin` for the one it knows.
            flag("nobuiltin");
        }
        let visibility = function_visibility(self.job, function);
        self.set_visibility(value.as_global_value(), function.linkage, visibility);
        if function.linkage == ir::Linkage::Weak && !is_defined {
            value.set_linkage(Linkage::ExternalWeak);
        }
        value
    }

    fn set_up_definition(
        &mut self,
        id: FunctionId,
        style: Style,
        is_import: bool,
    ) -> Result<(), Error> {
        let module = self.job.module;
        let function = &module.functions[id];
        let value = self.function(id);
        let global = value.as_global_value();
        if is_import {
            value.set_linkage(Linkage::AvailableExternally);
        } else {
            self.set_linkage(global, &function.symbol, function.linkage);
            self.place(
                global,
                &function.symbol,
                &function.placement,
                module.settings.function_sections,
            );
        }
        if let Some(align) = function.placement.align {
            global.set_alignment(align as u32);
        }
        if function.span.is_none() {
            value.set_section(Some(RUNTIME_SECTION));
        }
        let level = self.job.options.opt_level;
        pipeline::set_attributes(self.context, value, level, style, self.unit.redefines_library);
        attributes::mark_definition(self.context, value, function, self.job, style)
    }
}
