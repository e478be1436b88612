//! Makes a function's stack slots, and tells the debugger what is in them.

use inkwell::types::BasicTypeEnum;
use inkwell::values::PointerValue;

use super::{Built, FunctionBuilder};
use crate::backend::locations::{Plan, Style, scopes};
use crate::backend::names;
use crate::backend::storage::local_layout;
use crate::ir::*;
use crate::llvm::memory::{instruction_of, set_alignment};
use crate::llvm::unit::Destination;
use crate::llvm::{abi, ffi};

/// Where a local is kept.
#[derive(Clone, Copy)]
pub struct Slot<'ctx> {
    /// What the program reads and writes.
    pub address: PointerValue<'ctx>,
    /// At `-Og`, a copy for the debugger that gets every store, so that `address` can become a
    /// register.
    pub home: Option<PointerValue<'ctx>>,
    /// At `-Og`, a variable that pointers can reach stays in memory, where the debugger shares it.
    pub is_volatile: bool,
}

/// Where a `static` local is visible.
enum Reach<'a, 'ctx> {
    WholeFunction,
    /// The debugger finds it through the pointer. Above `-Og` that is not worth the code, and the
    /// variable is "optimized out".
    Scope(&'a GlobalVariable, ScopeId, Option<PointerValue<'ctx>>),
}

impl<'a, 'ctx> FunctionBuilder<'_, 'a, 'ctx> {
    pub(super) fn frame(&mut self) -> Built {
        self.builder.position_at_end(self.block(BlockId::ENTRY));
        let types = &self.unit.job.module.types;
        // A debugger reads the length of an array as it does a variable.
        let mut is_seen = self.body.locals.map(|local| local.variable.is_some());
        let variables = self.body.locals.values().filter(|local| local.variable.is_some());
        for (_, length) in variables.flat_map(|local| types.lengths(local.ty)) {
            is_seen[length] = true;
        }
        // `longjmp` puts old values back in the registers, but not in the debugger's copies.
        let functions = &self.unit.job.module.functions;
        let calls_setjmp = self.style == Style::Anchored
            && self.body.calls().any(|(callee, _)| functions[callee].behaviour.returns_twice);
        let mut is_pointed_at = self.body.locals.map(|_| calls_setjmp);
        for operation in self.body.operations() {
            if let Op::AddressOf(local) = operation.op {
                is_pointed_at[local] = true;
            }
        }
        self.slots = self
            .body
            .locals
            .ids()
            .map(|local| self.slot(local, is_seen[local], is_pointed_at[local]))
            .collect::<Built<_>>()?;
        // LLVM keeps an object whole if it cannot follow its address.
        for slot in self.slots.values().filter(|slot| slot.is_volatile) {
            self.escape(slot.address)?;
        }
        self.receive_arguments()
    }

    pub(super) fn describe_variables(&mut self, plan: &Plan) -> Built {
        let entry = self.block(BlockId::ENTRY);
        let statics = self.static_locals(self.id)?;
        let Some(debug) = &mut self.debug else { return Ok(()) };
        debug.lengths(&self.slots.map(|slot| slot.home.unwrap_or(slot.address)), entry);
        debug.types(self.id);
        // gdb would show a variable whose scope has no code all through an inlined copy.
        let has_code = (self.style != Style::Plain)
            .then(|| scopes::with_code(self.body, plan, self.body.blocks.ids()));
        let can_be_seen = |scope| has_code.as_ref().is_none_or(|has_code| has_code[scope]);
        for (local, slot) in self.slots.iter() {
            if self.body.locals[local].variable.as_ref().is_none_or(|it| can_be_seen(it.scope)) {
                debug.variable(
                    local,
                    slot.home.unwrap_or(slot.address),
                    slot.home.is_some(),
                    entry,
                );
            }
        }
        if self.unit.job.options.opt_level == OptLevel::O0
            && self.unit.destination == Destination::Object
        {
            debug.skip_value_tracking(entry);
        }
        for (id, reach) in statics {
            let global = &self.unit.job.module.globals[id];
            match reach {
                Reach::WholeFunction => debug.static_local(global, self.unit.global(id)),
                Reach::Scope(variable, scope, pointer) if can_be_seen(scope) => {
                    debug.static_in_its_scope(variable, scope, global.ty, pointer, entry);
                }
                Reach::Scope(..) => {}
            }
        }
        Ok(())
    }

    /// Makes a pointer to each `static` local that needs one, with or without `-g`.
    fn static_locals(&mut self, function: FunctionId) -> Built<Vec<(GlobalId, Reach<'a, 'ctx>)>> {
        let module = self.unit.job.module;
        let statics = self.unit.unit.static_locals(function);
        if statics.is_empty() {
            return Ok(Vec::new());
        }
        let covers_all = scopes::around_every_stop(self.body);
        let reach = |&id: &GlobalId| match &module.globals[id].variable {
            Some(variable @ GlobalVariable { owner: Some((_, scope)), .. })
                if !covers_all[*scope] || self.unit.is_emulated(&module.globals[id]) =>
            {
                let mut pointer = None;
                if self.style != Style::Optimised {
                    let address = self.global_address(id)?;
                    let slot =
                        pointer.insert(self.builder.build_alloca(address.get_type(), "static")?);
                    let store = self.builder.build_store(*slot, address)?;
                    store.set_volatile(true).expect("stores can be volatile");
                }
                Ok((id, Reach::Scope(variable, *scope, pointer)))
            }
            _ => Ok((id, Reach::WholeFunction)),
        };
        statics.iter().map(reach).collect()
    }

    fn slot(&self, local: LocalId, is_seen: bool, is_pointed_at: bool) -> Built<Slot<'ctx>> {
        let about = &self.body.locals[local];
        let scalar = self.unit.job.module.types.slot_scalar(about.ty);
        let layout = local_layout(self.unit.job, about);
        let is_watched = self.style == Style::Anchored && is_seen;
        // A copy is described as a value, and DWARF computes no value wider than an address.
        let fits_a_copy = scalar.is_some_and(|scalar| scalar.size() <= Scalar::Pointer.size());
        let is_volatile = is_watched && (is_pointed_at || !fits_a_copy);
        // As bytes, a slot keeps its `#dbg_declare`: LLVM rewrites those of scalars into values.
        let ty: BasicTypeEnum = match scalar.filter(|_| !is_volatile) {
            Some(scalar) => abi::scalar_type(self.unit.context, scalar),
            None => ffi::byte_array(self.unit.context, layout.size).into(),
        };
        let allocate = |suffix| -> Built<_> {
            let name = if self.unit.has_readable_names() {
                [names::local(self.body, local), suffix].concat()
            } else {
                String::new()
            };
            let address = self.builder.build_alloca(ty, &name)?;
            set_alignment(instruction_of(address), layout.align);
            Ok(address)
        };
        let address = allocate(".slot")?;
        let home = (is_watched && !is_volatile).then(|| allocate(".home")).transpose()?;
        Ok(Slot { address, home, is_volatile })
    }
}
