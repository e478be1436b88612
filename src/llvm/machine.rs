//! The target machine, which optimises modules and writes them out.

use std::cell::RefCell;
use std::ffi::CString;
use std::sync::Once;

use inkwell::OptimizationLevel;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use inkwell::targets::{
    FileType, InitializationConfig, RelocMode, Target, TargetMachine, TargetMachineOptions,
    TargetTriple,
};

use rustc_hash::FxHashSet;

use super::pipeline::doubtful_values::Doubts;
use super::pipeline::exact_lines::{Lines, clear_borrowed_locations};
use super::processor::Processor;
use super::trace::Trace;
use super::{ffi, pipeline, stderr};
use crate::backend::{Error, Job, Options};
use crate::ir::{Architecture, OptLevel, Relocation};

pub struct Machine {
    machine: TargetMachine,
    /// In an optimised build, for a module in which no function is optimised.
    plain: Option<TargetMachine>,
    opt_level: OptLevel,
    keeps_lines_exact: bool,
    is_numbered: bool,
    mends_prologues: bool,
    straightens_jumps: bool,
    sanitizes_addresses: bool,
    /// From `-O1` up, a numbered build records what its passes do.
    trace: Option<RefCell<Trace>>,
}

impl Machine {
    pub fn new(job: Job) -> Result<Self, Error> {
        let processor = Processor::new(job.options.target.architecture, &job.module.settings, &[])?;
        Self::with_processor(job, &processor)
    }

    fn with_processor(job: Job, processor: &Processor) -> Result<Self, Error> {
        let options = job.options;
        let architecture = options.target.architecture;
        initialise(architecture, options.opt_level);
        let level = match options.opt_level {
            OptLevel::O0 => OptimizationLevel::None,
            OptLevel::O1 => OptimizationLevel::Less,
            OptLevel::Og | OptLevel::O2 => OptimizationLevel::Default,
            OptLevel::O3 => OptimizationLevel::Aggressive,
        };
        let create = |level| target_machine(job, processor, level);
        let machine = create(level)?;
        let is_optimised = level != OptimizationLevel::None;
        let plain = is_optimised.then(|| create(OptimizationLevel::None)).transpose()?;
        let Options { opt_level, ref debug, .. } = *options;
        let keeps_lines_exact = opt_level == OptLevel::Og && !debug.adds_no_code;
        // RISC-V's line tables have a relocation for each row, and its variadic functions no branch.
        let mends_prologues = matches!(opt_level, OptLevel::O0 | OptLevel::Og)
            && architecture != Architecture::RiscV64
            && !debug.number_operations;
        let straightens_jumps = opt_level == OptLevel::Og && architecture == Architecture::X86_64;
        let is_numbered = debug.number_operations;
        Ok(Self {
            machine,
            plain,
            opt_level,
            keeps_lines_exact,
            is_numbered,
            mends_prologues,
            straightens_jumps,
            sanitizes_addresses: job.module.settings.sanitizes_addresses,
            trace: (is_numbered && is_optimised && opt_level != OptLevel::Og)
                .then(RefCell::default),
        })
    }

    pub fn into_trace(self) -> Trace {
        self.trace.map(RefCell::into_inner).unwrap_or_default()
    }

    pub fn configure(&self, module: &Module) {
        module.set_triple(&self.machine.get_triple());
        module.set_data_layout(&self.machine.get_target_data().get_data_layout());
    }

    pub fn optimise(&self, module: &Module) -> Result<(), Error> {
        self.run_pipeline(module)?;
        if !self.sanitizes_addresses {
            return Ok(());
        }
        let options = inkwell::passes::PassBuilderOptions::create();
        module.run_passes("asan", &self.machine, options).map_err(Error::internal)
    }

    fn run_pipeline(&self, module: &Module) -> Result<(), Error> {
        let Some((pipeline, options)) =
            pipeline::passes(self.opt_level, pipeline::Indices::of(module))
        else {
            return Ok(());
        };
        if let Some(trace) = &self.trace {
            return self.run_traced(module, pipeline, &mut trace.borrow_mut());
        }
        let doubts = (self.opt_level != OptLevel::Og).then(|| Doubts::note(module));
        let lines = self.keeps_lines_exact.then(|| Lines::note(module, self.is_numbered));
        let optimised = module.run_passes(&pipeline, &self.machine, options);
        optimised.map_err(Error::internal)?;
        if let Some(doubts) = doubts {
            doubts.withdraw(module);
            return Ok(());
        }
        let restored = module
            .get_functions()
            .try_for_each(|function| clear_borrowed_locations(module, function, self.is_numbered))
            .and_then(|()| lines.map_or(Ok(()), |lines| lines.restore(module)));
        restored.map_err(Error::internal)
    }

    fn run_traced(&self, module: &Module, passes: String, trace: &mut Trace) -> Result<(), Error> {
        let passes = CString::new(passes).map_err(Error::internal)?;
        let grows_loops = pipeline::grows_loops(self.opt_level);
        let doubts = Doubts::note(module);
        ffi::watch_passes(module, &self.machine, &passes, grows_loops, trace)
            .map_err(Error::internal)?;
        doubts.withdraw(module);
        ffi::watch_module(module, c"kaleidoc's check for doubtful values", trace);
        Ok(())
    }

    pub fn emit(&self, module: &Module, file_type: FileType) -> Result<Vec<u8>, Error> {
        let mut defined = module.get_functions().filter(|it| it.count_basic_blocks() > 0);
        let plain = self.plain.as_ref().filter(|_| defined.all(pipeline::is_left_alone));
        let is_text = file_type == FileType::Assembly;
        // In assembly, several compile units would have to share one line table.
        let may_be_text = is_text || module.get_global_metadata_size("llvm.dbg.cu") <= 1;
        let mut bytes = match plain {
            Some(plain) => write(plain, module, file_type)?,
            None if self.straightens_jumps && may_be_text => {
                self.straightened(module, file_type)?
            }
            None if let Some(trace) = self.trace.as_ref().filter(|_| is_text) => {
                let trace = &mut *trace.borrow_mut();
                written(ffi::watch_code_generation(module, &self.machine, trace))?
            }
            None => write(&self.machine, module, file_type)?,
        };
        if self.mends_prologues && file_type == FileType::Object {
            pipeline::prologue::mend(&mut bytes)?;
        }
        Ok(bytes)
    }

    /// Writes `module` by way of assembly, which is the only form in which its code can be changed.
    fn straightened(&self, module: &Module, file_type: FileType) -> Result<Vec<u8>, Error> {
        self.machine.set_asm_verbosity(file_type == FileType::Assembly);
        let text = pipeline::jumps::straighten(&write(&self.machine, module, FileType::Assembly)?);
        let text = pipeline::statements::keep_only_true_ones(&text);
        let text = pipeline::nops::replace(&text);
        if file_type == FileType::Assembly {
            return Ok(text);
        }
        let assembled = module.get_context().create_module("");
        assembled.set_source_file_name(&module.get_source_file_name().to_string_lossy());
        self.configure(&assembled);
        ffi::append_assembly(&assembled, &text);
        write(&self.machine, &assembled, file_type)
    }
}

fn write(machine: &TargetMachine, module: &Module, file_type: FileType) -> Result<Vec<u8>, Error> {
    written(machine.write_to_memory_buffer(module, file_type))
}

fn written(buffer: Result<MemoryBuffer, impl ToString>) -> Result<Vec<u8>, Error> {
    if let Some(complaint) = ffi::take_error() {
        return Err(Error::Unsupported(without_place(&complaint).trim_end().to_owned()));
    }
    Ok(buffer.map_err(Error::internal)?.as_slice().to_vec())
}

fn target_machine(
    job: Job,
    processor: &Processor,
    level: OptimizationLevel,
) -> Result<TargetMachine, Error> {
    let is_risc_v = job.options.target.architecture == Architecture::RiscV64;
    let is_fixed = job.relocation() == Relocation::Fixed;
    let settings = TargetMachineOptions::new()
        .set_cpu(&processor.name)
        .set_features(&processor.features.join(","))
        .set_abi(if is_risc_v { "lp64d" } else { "" })
        .set_level(level)
        .set_reloc_mode(if is_fixed { RelocMode::Static } else { RelocMode::PIC });
    let triple = TargetTriple::create(job.options.target.triple());
    let target = Target::from_triple(&triple).map_err(Error::internal)?;
    let machine = target.create_target_machine_from_options(&triple, settings);
    let machine = machine.ok_or_else(|| Error::Internal(format!("no machine for {triple}")))?;
    machine.set_asm_verbosity(true);
    // AArch64 would use it at `-O0`, where it misplaces a packed `long double` on the stack.
    ffi::disable_global_selector(&machine);
    Ok(machine)
}

/// LLVM may start an error with a place of its own, such as `<inline asm>:1:2: `.
fn without_place(error: &str) -> &str {
    let first_line = error.lines().next().unwrap_or_default();
    let ends_place = |&(at, _): &(usize, &str)| {
        let before = error[..at].trim_end_matches(|it: char| it.is_ascii_digit());
        before.len() < at && before.ends_with(':')
    };
    first_line
        .match_indices(": ")
        .find(ends_place)
        .map_or(error, |(at, gap)| &error[at + gap.len()..])
}

/// Refuses a processor or a feature that LLVM does not know, in the settings or on a function.
pub fn check_processors(job: Job) -> Result<(), Error> {
    if Processor::is_chosen(&job.module.settings) {
        check_processor(job, &[])?;
    }
    let mut seen = FxHashSet::default();
    for (_, function, _) in job.module.definitions() {
        let features = &function.behaviour.features;
        if let Some(span) = function.span.filter(|_| !features.is_empty() && seen.insert(features))
        {
            check_processor(job, features).map_err(|error| match error {
                Error::Unsupported(message) => {
                    Error::Rejected { code: "unsupported", span, message }
                }
                other => other,
            })?;
        }
    }
    Ok(())
}

/// LLVM has no list to ask. It warns of such a name, as in `'x' is not a recognized feature`, and
/// carries on.
fn check_processor(job: Job, own_features: &[String]) -> Result<(), Error> {
    let processor =
        Processor::new(job.options.target.architecture, &job.module.settings, own_features)?;
    let (machine, warnings) =
        stderr::capture(|| Machine::with_processor(job, &processor)).map_err(Error::internal)?;
    machine?;
    let warnings = String::from_utf8_lossy(&warnings);
    let Some(warning) = warnings.lines().next() else { return Ok(()) };
    let name = warning.split('\'').nth(1).unwrap_or(&processor.name);
    Err(Error::Unsupported(match name.strip_prefix(['+', '-']) {
        Some(feature) => format!("the processor feature `{feature}` is not known for this target"),
        None => format!("the processor `{name}` of -march or -mcpu is not known for this target"),
    }))
}

fn initialise(architecture: Architecture, level: OptLevel) {
    static OPTIONS: Once = Once::new();
    OPTIONS.call_once(|| ffi::set_llvm_options(&pipeline::llvm_options(level)));
    register(architecture);
}

/// Registers only the back end that is asked for, since each costs start-up time.
pub fn register(architecture: Architecture) {
    static BACK_ENDS: [Once; 3] = [const { Once::new() }; 3];
    let config = InitializationConfig { disassembler: false, ..Default::default() };
    BACK_ENDS[architecture as usize].call_once(|| match architecture {
        Architecture::X86_64 => Target::initialize_x86(&config),
        Architecture::AArch64 => Target::initialize_aarch64(&config),
        Architecture::RiscV64 => Target::initialize_riscv(&config),
    });
}
