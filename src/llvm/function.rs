//! Generates one function: its stack slots, blocks and terminators.

use inkwell::IntPredicate;
use inkwell::attributes::AttributeLoc;
use inkwell::basic_block::BasicBlock;
use inkwell::builder::{Builder, BuilderError};
use inkwell::types::BasicTypeEnum;
use inkwell::values::{BasicValue, BasicValueEnum, FunctionValue, IntValue, PointerValue};

use super::debug_info::FunctionDebugInfo;
use super::locations::{Location, Plan, Preface, Step, Style, scopes};
use super::unit::UnitBuilder;
use super::{abi, ffi, names};
use crate::ir::*;
use crate::support::{Id, Table};

pub type Built<T = ()> = Result<T, BuilderError>;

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

pub struct FunctionBuilder<'f, 'a, 'ctx> {
    pub unit: &'f mut UnitBuilder<'a, 'ctx>,
    pub builder: Builder<'ctx>,
    pub body: &'a Body,
    pub style: Style,
    pub slots: Table<LocalId, Slot<'ctx>>,
    temps: Table<Temp, Option<BasicValueEnum<'ctx>>>,
    /// `None` for an unreachable block.
    blocks: Table<BlockId, Option<BasicBlock<'ctx>>>,
    debug: Option<FunctionDebugInfo<'f, 'a, 'ctx>>,
}

pub fn generate<'f, 'a, 'ctx>(
    unit: &'f mut UnitBuilder<'a, 'ctx>,
    (id, body): (FunctionId, &'a Body),
    (style, plan): (Style, &Plan),
    debug: Option<FunctionDebugInfo<'f, 'a, 'ctx>>,
) -> Built {
    let (function, context) = (unit.function(id), unit.context);
    let block_names = unit.readable_names.then(|| names::blocks(body));
    let blocks = plan.iter().map(|(block, steps)| {
        let name = block_names.as_ref().map_or("", |names| names[block]);
        (!steps.is_empty()).then(|| context.append_basic_block(function, name))
    });
    let (blocks, temps, slots) = (blocks.collect(), body.temps.map(|_| None), Table::default());
    let mut this = FunctionBuilder {
        unit,
        builder: context.create_builder(),
        body,
        style,
        slots,
        temps,
        blocks,
        debug,
    };
    // LLVM does not give an inlined copy its function's `static` locals.
    let has_statics = !this.unit.unit.static_locals(id).is_empty();
    if style == Style::Anchored && (has_statics || !scopes::survive_inlining(body, plan)) {
        function.add_attribute(AttributeLoc::Function, abi::attribute(context, "noinline", 0));
    }
    this.frame(function)?;
    this.describe_variables(id, plan)?;
    this.labels();
    body.blocks
        .ids()
        .filter(|&block| !plan[block].is_empty())
        .try_for_each(|block| this.fill(block, plan))
}

impl<'a, 'ctx> FunctionBuilder<'_, 'a, 'ctx> {
    fn block(&self, id: BlockId) -> BasicBlock<'ctx> {
        self.blocks[id].expect("what a reachable block jumps to is reachable")
    }

    fn frame(&mut self, function: FunctionValue<'ctx>) -> Built {
        self.builder.position_at_end(self.block(BlockId::ENTRY));
        for (index, argument) in function.get_param_iter().enumerate() {
            if self.unit.readable_names {
                argument.set_name(names::local(self.body, LocalId::new(index)));
            }
            self.temps[Temp::new(index)] = Some(argument);
        }
        let mut is_pointed_at = self.body.locals.map(|_| false);
        for operation in self.body.operations() {
            if let Op::AddressOf(local) = operation.op {
                is_pointed_at[local] = true;
            }
        }
        self.slots = self
            .body
            .locals
            .ids()
            .map(|local| self.slot(local, is_pointed_at[local]))
            .collect::<Built<_>>()?;
        let mut in_memory = self.slots.values().filter(|slot| slot.is_volatile);
        in_memory.try_for_each(|slot| self.escape(slot.address))
    }

    fn describe_variables(&mut self, id: FunctionId, plan: &Plan) -> Built {
        let entry = self.block(BlockId::ENTRY);
        let Some(debug) = &mut self.debug else { return Ok(()) };
        debug.types(id);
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
        let module = self.unit.job.module;
        let statics = self.unit.unit.static_locals(id);
        let covers_all = (!statics.is_empty()).then(|| scopes::around_every_stop(self.body));
        for &id in statics {
            let (global, value) = (&module.globals[id], self.unit.global(id));
            let Some(variable @ &GlobalVariable { owner: Some((_, scope)), .. }) =
                global.variable.as_ref()
            else {
                continue;
            };
            if covers_all.as_ref().is_some_and(|covers_all| covers_all[scope]) {
                debug.static_local(global, value);
                continue;
            }
            // Above `-Og`, `-g` must add no code, so the variable is only "optimized out".
            let mut pointer = None;
            if self.style != Style::Optimised {
                let address = value.as_pointer_value();
                let slot = pointer.insert(self.builder.build_alloca(address.get_type(), "static")?);
                let store = self.builder.build_store(*slot, address)?;
                store.set_volatile(true).expect("stores can be volatile");
            }
            if can_be_seen(scope) {
                debug.static_in_its_scope((variable, scope), global.ty, pointer, entry);
            }
        }
        Ok(())
    }

    fn slot(&self, local: LocalId, is_pointed_at: bool) -> Built<Slot<'ctx>> {
        let (types, about) = (&self.unit.job.module.types, &self.body.locals[local]);
        let (scalar, layout) =
            (types.scalar(about.ty), types.layout(about.ty).expect("locals have complete types"));
        let is_watched = self.style == Style::Anchored && about.variable.is_some();
        let is_volatile = is_watched && (is_pointed_at || scalar.is_none());
        // As bytes, a slot keeps its `#dbg_declare`: LLVM rewrites those of scalars into values.
        let ty: BasicTypeEnum = match scalar.filter(|_| !is_volatile) {
            Some(scalar) => abi::scalar_type(self.unit.context, scalar),
            None => ffi::byte_array(self.unit.context, layout.size).into(),
        };
        let allocate = |suffix| -> Built<_> {
            let name = if self.unit.readable_names {
                [names::local(self.body, local), suffix].concat()
            } else {
                String::new()
            };
            let address = self.builder.build_alloca(ty, &name)?;
            if ty.is_array_type() {
                set_alignment(address, layout.align);
            }
            Ok(address)
        };
        let address = allocate(".slot")?;
        let home = (is_watched && !is_volatile).then(|| allocate(".home")).transpose()?;
        Ok(Slot { address, home, is_volatile })
    }

    /// Shows LLVM an address that it cannot follow, so that it keeps the object whole.
    fn escape(&self, address: PointerValue<'ctx>) -> Built {
        let ty = self.unit.context.void_type().fn_type(&[address.get_type().into()], false);
        let asm = self.unit.context.create_inline_asm(
            ty,
            String::new(),
            "r".to_owned(),
            true,
            false,
            None,
            false,
        );
        self.builder.build_indirect_call(ty, asm, &[address.into()], "").map(drop)
    }

    /// An instruction that exists only to give a stop point an address.
    fn anchor(&self) -> Built {
        self.pinned_assembly("nop".to_owned())
    }

    /// Two rows at one address. gdb drops the second, and lldb the first.
    fn fence(&self, line: u32) -> Built {
        // The unit's own file, which DWARF 5 numbers 0 and DWARF 4 numbers 1.
        let file = u8::from(self.unit.job.options.debug.dwarf_version < 5);
        self.pinned_assembly(format!(".loc {file} {line} 0 is_stmt 0\n.loc {file} 0 0 is_stmt 0"))
    }

    fn pinned_assembly(&self, text: String) -> Built {
        let context = self.unit.context;
        let ty = context.void_type().fn_type(&[], false);
        let asm = context.create_inline_asm(ty, text, String::new(), true, false, None, false);
        let call = self.builder.build_indirect_call(ty, asm, &[], "")?;
        if self.style == Style::Anchored {
            // Two anchors must not become one, nor one become two.
            for name in ["nomerge", "convergent", "nounwind"] {
                call.add_attribute(AttributeLoc::Function, abi::attribute(context, name, 0));
            }
        }
        Ok(())
    }

    fn labels(&mut self) {
        for label in &self.body.labels {
            if let Some((debug, block)) = self.debug.as_mut().zip(self.blocks[label.block]) {
                debug.label(label, block);
            }
        }
    }

    /// Sets the location for `step`, and generates its preface.
    fn begin(&mut self, step: &Step) -> Built {
        if let (Some(Preface::Fence { line, scope }), Some(_)) = (step.preface, &self.debug) {
            self.locate(Location::NoLine(scope));
            self.fence(line)?;
        }
        self.locate(step.location);
        if let Some(Preface::Anchor) = step.preface { self.anchor() } else { Ok(()) }
    }

    fn locate(&mut self, location: Location) {
        if let Some(debug) = &mut self.debug {
            ffi::set_location(&self.builder, debug.location(location));
        }
    }

    fn fill(&mut self, id: BlockId, plan: &Plan) -> Built {
        let (block, steps) = (&self.body.blocks[id], &plan[id]);
        self.builder.position_at_end(self.block(id));
        for (operation, step) in
            block.operations.iter().zip(steps).filter(|(_, step)| step.is_emitted)
        {
            self.begin(step)?;
            if let Op::Stop = operation.op {
                self.anchor()?;
            } else if let (value, Some(temp)) = (self.operation(operation)?, operation.result) {
                self.temps[temp] = value;
            }
        }
        self.begin(&steps[block.operations.len()])?;
        self.terminator(&block.terminator)
    }

    pub fn operand(&mut self, operand: Operand) -> BasicValueEnum<'ctx> {
        match operand {
            Operand::Temp(temp) => self.temps[temp].expect("a temp is defined before it is used"),
            Operand::Integer(scalar, value) => self.unit.integer(scalar, value),
            Operand::Float(scalar, value) => abi::scalar_type(self.unit.context, scalar)
                .into_float_type()
                .const_float(value)
                .into(),
            Operand::Global(global) => self.unit.global(global).as_pointer_value().into(),
        }
    }

    fn terminator(&mut self, terminator: &Terminator) -> Built {
        match *terminator {
            Terminator::Goto(target) => self.builder.build_unconditional_branch(self.block(target)),
            Terminator::Branch { condition, then, otherwise } => {
                let condition = self.operand(condition).into_int_value();
                self.builder.build_conditional_branch(
                    condition,
                    self.block(then),
                    self.block(otherwise),
                )
            }
            Terminator::Switch { ref cases, default, .. } if cases.is_empty() => {
                self.builder.build_unconditional_branch(self.block(default))
            }
            Terminator::Switch { value, ref cases, default } => {
                let scalar = value.scalar(&self.body.temps);
                let case = |&(case, target): &(i64, _)| {
                    (self.unit.integer(scalar, case).into_int_value(), self.block(target))
                };
                let cases: Vec<_> = cases.iter().map(case).collect();
                let value = self.operand(value).into_int_value();
                if self.style == Style::Plain {
                    return self.compare_in_turn(value, &cases, self.block(default));
                }
                self.builder.build_switch(value, self.block(default), &cases)
            }
            Terminator::Return(value) => {
                let value = value.map(|value| self.operand(value));
                self.builder.build_return(value.as_ref().map(|value| value as &dyn BasicValue))
            }
        }
        .map(drop)
    }

    /// A `switch` as a chain of tests, because LLVM's fast instruction selector has no `switch`.
    fn compare_in_turn(
        &self,
        value: IntValue<'ctx>,
        cases: &[(IntValue<'ctx>, BasicBlock<'ctx>)],
        default: BasicBlock<'ctx>,
    ) -> Built {
        for &(case, target) in cases {
            let here = self.builder.get_insert_block().ok_or(BuilderError::UnsetPosition)?;
            let next = self.unit.context.insert_basic_block_after(here, "next_case");
            let matches =
                self.builder.build_int_compare(IntPredicate::EQ, value, case, "matches")?;
            self.builder.build_conditional_branch(matches, target, next)?;
            self.builder.position_at_end(next);
        }
        self.builder.build_unconditional_branch(default).map(drop)
    }
}

fn set_alignment(slot: PointerValue, align: u64) {
    let alloca = slot.as_instruction().expect("a slot is an alloca");
    alloca.set_alignment(align as u32).expect("alignments are powers of two");
}
