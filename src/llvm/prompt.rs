//! Defines the table through which a debugger's prompt calls libm.

use inkwell::GlobalVisibility;
use inkwell::values::GlobalValue;

use super::unit::{Destination, UnitBuilder};
use crate::backend::prompt;

impl<'ctx> UnitBuilder<'_, 'ctx> {
    pub fn define_prompt_table(&self) -> Option<GlobalValue<'ctx>> {
        // In text that people read, it would only be in the way.
        let symbol = prompt::table_symbol(self.job, self.unit)
            .filter(|_| self.destination == Destination::Object)?;
        let addresses = self.job.module.prompt_functions.iter().map(|&(name, arity)| {
            let declare = || self.add_function(name, &prompt::signature(arity));
            let function = self.module.get_function(name).unwrap_or_else(declare);
            function.as_global_value().as_pointer_value()
        });
        let addresses: Vec<_> = addresses.collect();
        let contents = addresses[0].get_type().const_array(&addresses);
        let table = self.module.add_global(contents.get_type(), None, &symbol);
        table.set_initializer(&contents);
        table.set_visibility(GlobalVisibility::Hidden);
        table.set_constant(true);
        Some(table)
    }
}
