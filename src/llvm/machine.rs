//! The target machine, which optimises modules and writes them out.

use std::sync::Once;

use inkwell::OptimizationLevel;
use inkwell::module::Module;
use inkwell::targets::{
    FileType, InitializationConfig, RelocMode, Target, TargetMachine, TargetMachineOptions,
    TargetTriple,
};

use super::pipeline::exact_lines::{Lines, clear_borrowed_locations};
use super::pipeline::layout::put_return_last;
use super::{Error, Options, ffi, pipeline};
use crate::ir::{Architecture, OptLevel};

pub struct Machine {
    machine: TargetMachine,
    opt_level: OptLevel,
    keeps_lines_exact: bool,
    is_numbered: bool,
}

impl Machine {
    pub fn new(options: &Options) -> Result<Self, Error> {
        let architecture = options.target.architecture;
        initialise(architecture, options.opt_level);
        let (cpu, features, abi) = match architecture {
            Architecture::X86_64 => ("x86-64", "", ""),
            Architecture::AArch64 => ("generic", "+neon", ""),
            Architecture::RiscV64 => ("generic-rv64", "+m,+a,+f,+d,+c", "lp64d"),
        };
        let level = match options.opt_level {
            OptLevel::O0 => OptimizationLevel::None,
            OptLevel::O1 => OptimizationLevel::Less,
            OptLevel::Og | OptLevel::O2 => OptimizationLevel::Default,
            OptLevel::O3 => OptimizationLevel::Aggressive,
        };
        let settings = TargetMachineOptions::new().set_cpu(cpu).set_features(features).set_abi(abi);
        let settings = settings.set_level(level).set_reloc_mode(RelocMode::PIC);
        let triple = TargetTriple::create(options.target.triple());
        let target = Target::from_triple(&triple).map_err(|error| Error(error.to_string()))?;
        let machine = target.create_target_machine_from_options(&triple, settings);
        let machine = machine.ok_or_else(|| Error(format!("no machine for {triple}")))?;
        machine.set_asm_verbosity(true);
        let Options { opt_level, ref debug, .. } = *options;
        let keeps_lines_exact = opt_level == OptLevel::Og && !debug.adds_no_code;
        Ok(Self { machine, opt_level, keeps_lines_exact, is_numbered: debug.number_operations })
    }

    pub fn configure(&self, module: &Module) {
        module.set_triple(&self.machine.get_triple());
        module.set_data_layout(&self.machine.get_target_data().get_data_layout());
    }

    pub fn optimise(&self, module: &Module) -> Result<(), Error> {
        let Some((pipeline, options)) = pipeline::passes(self.opt_level) else { return Ok(()) };
        let lines = self.keeps_lines_exact.then(|| Lines::note(module, self.is_numbered));
        let optimised = module.run_passes(&pipeline, &self.machine, options);
        optimised.map_err(|error| Error(error.to_string()))?;
        if self.opt_level != OptLevel::Og {
            return Ok(());
        }
        module.get_functions().for_each(put_return_last);
        let restored = module
            .get_functions()
            .try_for_each(|function| clear_borrowed_locations(module, function, self.is_numbered))
            .and_then(|()| lines.map_or(Ok(()), |lines| lines.restore(module)));
        restored.map_err(|error| Error(error.to_string()))
    }

    pub fn emit(&self, module: &Module, file_type: FileType) -> Result<Vec<u8>, Error> {
        let buffer = self.machine.write_to_memory_buffer(module, file_type);
        Ok(buffer.map_err(|error| Error(error.to_string()))?.as_slice().to_vec())
    }
}

/// Registers only the back end that is asked for, since each costs start-up time.
fn initialise(architecture: Architecture, level: OptLevel) {
    static OPTIONS: Once = Once::new();
    static BACK_ENDS: [Once; 3] = [const { Once::new() }; 3];
    OPTIONS.call_once(|| ffi::set_llvm_options(&pipeline::llvm_options(level)));
    let config = InitializationConfig { disassembler: false, ..Default::default() };
    BACK_ENDS[architecture as usize].call_once(|| match architecture {
        Architecture::X86_64 => Target::initialize_x86(&config),
        Architecture::AArch64 => Target::initialize_aarch64(&config),
        Architecture::RiscV64 => Target::initialize_riscv(&config),
    });
}
