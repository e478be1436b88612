//! Lets a debugger's prompt call libm.
//!
//! libm has no debug information on most machines, so `print sqrt(2)` would pass an integer and
//! misread the result. And a symbol such as `sin` stands for the code that picks a version of the
//! function. So each gets a constant pointer of its name, which has the right type and address.

use inkwell::GlobalVisibility;

use super::debug_info::CompileUnit;
use super::unit::{Destination, UnitBuilder};
use crate::ir::{DebugLevel, Linkage, Signature, TypeId};

impl<'a, 'ctx> UnitBuilder<'a, 'ctx> {
    /// In text that people read, they would only be in the way.
    pub fn has_prompt_functions(&self) -> bool {
        self.unit.is_first
            && self.destination == Destination::Object
            && self.job.options.debug.level == DebugLevel::Full
            && !self.job.options.debug.adds_no_code
            && self.job.only.is_none_or(|file| file == self.job.module.files[0])
            && !self.job.module.prompt_functions.is_empty()
    }

    pub fn define_prompt_functions(&mut self, compile_unit: &mut CompileUnit<'a, 'ctx>) {
        let program = self.job.module;
        // The JIT drops what no exported symbol leads to, so the table is exported, under a name
        // that is as unique as one of the program's own.
        let mut exported =
            program.definitions().filter(|(_, it, _)| it.linkage == Linkage::External);
        let Some((_, namesake, _)) = exported.next() else { return };
        let signature = |arity| Signature::fixed(vec![TypeId::DOUBLE; arity], TypeId::DOUBLE);
        let addresses = program.prompt_functions.iter().map(|&(name, arity)| {
            let function = self.module.get_function(name);
            let function = function.unwrap_or_else(|| self.add_function(name, &signature(arity)));
            function.as_global_value().as_pointer_value()
        });
        let addresses: Vec<_> = addresses.collect();
        let contents = addresses[0].get_type().const_array(&addresses);
        let symbol = format!("kaleidoc.prompt.{}", namesake.symbol);
        let table = self.module.add_global(contents.get_type(), None, &symbol);
        table.set_initializer(&contents);
        table.set_visibility(GlobalVisibility::Hidden);
        table.set_constant(true);
        for (index, &(name, arity)) in program.prompt_functions.iter().enumerate() {
            compile_unit.function_pointer(name, &signature(arity), table, index);
        }
    }
}
