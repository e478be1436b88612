//! Generates one function: its blocks, anchors and terminators.

mod frame;

use inkwell::IntPredicate;
use inkwell::attributes::AttributeLoc;
use inkwell::basic_block::BasicBlock;
use inkwell::builder::{Builder, BuilderError};
use inkwell::values::{BasicValueEnum, FunctionValue, IntValue};

pub use frame::Slot;

use super::debug_info::FunctionDebugInfo;
use super::lifetimes::{self, Markers};
use super::locations::{Location, Plan, Preface, Step, Style, scopes};
use super::unit::{Destination, UnitBuilder};
use super::{abi, ffi, names};
use crate::ir::abi::Convention;
use crate::ir::*;
use crate::source::FileId;
use crate::support::Table;

pub type Built<T = ()> = Result<T, BuilderError>;

/// At `-O0` LLVM's register allocator is quadratic in the calls of a block, so a block is cut at
/// the first stop point after this many operations, or anywhere after twice as many.
const LONG_BLOCK: usize = 1000;

pub struct FunctionBuilder<'f, 'a, 'ctx> {
    pub unit: &'f mut UnitBuilder<'a, 'ctx>,
    pub builder: Builder<'ctx>,
    pub id: FunctionId,
    pub value: FunctionValue<'ctx>,
    pub convention: Convention,
    pub body: &'a Body,
    pub style: Style,
    pub slots: Table<LocalId, Slot<'ctx>>,
    pub lifetimes: Markers,
    pub temps: Table<Temp, Option<BasicValueEnum<'ctx>>>,
    /// `None` for an unreachable block.
    blocks: Table<BlockId, Option<BasicBlock<'ctx>>>,
    debug: Option<FunctionDebugInfo<'f, 'a, 'ctx>>,
    /// That of the latest stop point.
    file: Option<FileId>,
}

pub fn generate<'f, 'a, 'ctx>(
    unit: &'f mut UnitBuilder<'a, 'ctx>,
    (id, body): (FunctionId, &'a Body),
    (style, plan): (Style, &Plan),
    debug: Option<FunctionDebugInfo<'f, 'a, 'ctx>>,
) -> Built {
    let (function, context) = (unit.function(id), unit.context);
    let block_names = unit.has_readable_names().then(|| names::blocks(body));
    let blocks = plan.iter().map(|(block, steps)| {
        let name = block_names.as_ref().map_or("", |names| names[block]);
        (!steps.is_empty()).then(|| context.append_basic_block(function, name))
    });
    let (blocks, temps, slots) = (blocks.collect(), body.temps.map(|_| None), Table::default());
    let mut this = FunctionBuilder {
        value: function,
        convention: unit.convention(&unit.job.module.functions[id].signature),
        lifetimes: match style {
            Style::Optimised => lifetimes::markers(unit.job.module, body),
            _ => Markers::default(),
        },
        unit,
        builder: context.create_builder(),
        id,
        body,
        style,
        slots,
        temps,
        blocks,
        debug,
        file: None,
    };
    for (landing, &block) in body.landings.iter() {
        let address = ffi::block_address(function, this.block(block));
        this.unit.landings.insert((id, landing), address);
    }
    // LLVM does not give an inlined copy its function's `static` locals.
    let has_statics = !this.unit.unit.static_locals(id).is_empty();
    if style == Style::Anchored && (has_statics || !scopes::survive_inlining(body, plan)) {
        function.add_attribute(AttributeLoc::Function, abi::attribute(context, "noinline", 0));
    }
    this.frame()?;
    this.describe_variables(plan)?;
    this.labels()?;
    body.blocks
        .ids()
        .filter(|&block| !plan[block].is_empty())
        .try_for_each(|block| this.fill(block, plan))
}

impl<'a, 'ctx> FunctionBuilder<'_, 'a, 'ctx> {
    fn block(&self, id: BlockId) -> BasicBlock<'ctx> {
        self.blocks[id].expect("what a reachable block jumps to is reachable")
    }

    /// An instruction that exists only to give a stop point an address.
    fn anchor(&self) -> Built {
        self.pinned_assembly("nop".to_owned())
    }

    /// Two rows at one address. gdb drops the second, and lldb the first.
    fn fence(&mut self, line: u32, scope: ScopeId) -> Built {
        let options = &self.unit.job.options.debug;
        // The unit's own file, which DWARF 5 numbers 0 and DWARF 4 numbers 1.
        let file = u8::from(options.dwarf_version < 5);
        // The numbers of other files are not known yet, so there any other line has to do.
        let line = if self.stays_in_own_file() { line } else { 1 };
        let text = if self.debug.is_some() && !options.adds_no_code {
            let row = |line| format!(".loc {file} {line} 0 is_stmt 0");
            // The scheduler may put code between two pieces of assembly, but not inside one.
            let is_whole = self.style == Style::Anchored && self.stays_in_own_file();
            if is_whole { row(line) + "\n" + &row(0) } else { row(line) }
        } else if self.style == Style::Anchored {
            // It sways the choice of registers, which must be the same without `-g`.
            String::new()
        } else {
            return Ok(());
        };
        self.locate(Location::NoLine(scope));
        self.pinned_assembly(text)?;
        // If the second row is still to come, LLVM gives it to this one, with line 0 of the right file.
        self.pinned_assembly(String::new())
    }

    /// Whether the present statement is sure to end up in the compile unit of its own file.
    fn stays_in_own_file(&self) -> bool {
        let module = self.unit.job.module;
        let may_move = self.style == Style::Anchored && module.files.len() > 1;
        self.file == Some(module.unit_of(&module.functions[self.id])) && !may_move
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

    fn labels(&mut self) -> Built {
        for label in &self.body.labels {
            let Some(block) = self.blocks[label.block] else { continue };
            if let Some(debug) = &mut self.debug {
                debug.label(label, block);
            }
            // LLVM would remove a block that only jumps, and the label's address with it.
            if self.style == Style::Anchored && self.body.blocks[label.block].operations.is_empty()
            {
                self.builder.position_at_end(block);
                self.pinned_assembly(String::new())?;
            }
        }
        Ok(())
    }

    /// Sets the location for the step at `index` in `block`, and generates its preface.
    fn begin(&mut self, step: &Step, block: BlockId, index: usize) -> Built {
        if let Some(Preface::Fence { line, scope }) = step.preface {
            self.fence(line, scope)?;
        }
        match (&self.unit.numbering, &mut self.debug) {
            (Some(numbering), Some(debug)) => {
                let number = numbering.of(self.id, block).start + index as u32;
                let origin = self.body.blocks[block].origin(index);
                ffi::set_location(
                    &self.builder,
                    Some(debug.numbered(number, origin, step.location)),
                );
            }
            _ => self.locate(step.location),
        }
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
        let mut length = 0;
        for (index, (operation, step)) in block.operations.iter().zip(steps).enumerate() {
            length += 1;
            let limit = if matches!(operation.op, Op::Stop) { LONG_BLOCK } else { 2 * LONG_BLOCK };
            if self.style == Style::Plain && length > limit {
                self.continue_in_new_block()?;
                length = 0;
            }
            if let (Op::Stop, Origin::Source { span, scope }) = (&operation.op, operation.origin) {
                self.enter_file(span.file, scope)?;
            }
            self.mark_lifetimes(id, index)?;
            if !step.is_emitted {
                continue;
            }
            self.begin(step, id, index)?;
            if let Op::Stop = operation.op {
                self.anchor()?;
            } else if let (value, Some(temp)) = (self.operation(operation)?, operation.result) {
                self.temps[temp] = value;
            }
        }
        self.begin(&steps[block.operations.len()], id, block.operations.len())?;
        self.terminator(&block.terminator)
    }

    /// The first line in another file may have the number of the line before; see `twins`. LLVM
    /// marks it as a statement all the same if it comes after a block that has no line.
    fn enter_file(&mut self, file: FileId, scope: ScopeId) -> Built {
        if self.file.replace(file).is_some_and(|left| left != file) && self.style == Style::Plain {
            self.locate(Location::NoLine(scope));
            self.continue_in_new_block()?;
            self.continue_in_new_block()?;
        }
        Ok(())
    }

    fn continue_in_new_block(&self) -> Built {
        let rest = self.block_after_this("continued")?;
        self.builder.build_unconditional_branch(rest)?;
        self.builder.position_at_end(rest);
        Ok(())
    }

    pub fn operand(&mut self, operand: Operand) -> BasicValueEnum<'ctx> {
        match operand {
            Operand::Temp(temp) => self.temps[temp].expect("a temp is defined before it is used"),
            Operand::Integer(scalar, value) => self.unit.integer(scalar, value),
            Operand::Float(scalar, value) => self.float(scalar, value),
            Operand::Function(id) => self.unit.address(Symbol::Function(id)).into(),
            Operand::Landing(id) => self.unit.address(Symbol::Landing(self.id, id)).into(),
            Operand::Global(global) => self.unit.address(Symbol::Global(global)).into(),
        }
    }

    /// Unoptimised machine code loads its floats from a pool of ours. A load folds into the
    /// instruction that uses it, while LLVM's own pool takes one more, and is quadratic in its size.
    fn float(&mut self, scalar: Scalar, value: f64) -> BasicValueEnum<'ctx> {
        let ty = abi::scalar_type(self.unit.context, scalar).into_float_type();
        let is_zero = value.to_bits() == 0;
        if is_zero || self.style != Style::Plain || self.unit.destination == Destination::Ir {
            return ty.const_float(value).into();
        }
        let address = self.unit.pooled_float(scalar, value).as_pointer_value();
        self.builder.build_load(ty, address, "").expect("a block is being filled")
    }

    fn block_after_this(&self, name: &str) -> Built<BasicBlock<'ctx>> {
        let here = self.builder.get_insert_block().ok_or(BuilderError::UnsetPosition)?;
        Ok(self.unit.context.insert_basic_block_after(here, name))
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
            Terminator::Unreachable => self.builder.build_unreachable(),
            Terminator::ComputedGoto { address, ref targets } => {
                let address = self.operand(address);
                let targets: Vec<_> = targets.iter().map(|&target| self.block(target)).collect();
                self.builder.build_indirect_branch(address, &targets)
            }
            Terminator::Return(value) => return self.leave(value),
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
            let next = self.block_after_this("next_case")?;
            let matches =
                self.builder.build_int_compare(IntPredicate::EQ, value, case, "matches")?;
            self.builder.build_conditional_branch(matches, target, next)?;
            self.builder.position_at_end(next);
        }
        self.builder.build_unconditional_branch(default).map(drop)
    }
}
