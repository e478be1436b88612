//! Generates one function: its blocks and their terminators.

mod checks;
mod frame;
mod marks;
mod switch;

use inkwell::attributes::AttributeLoc;
use inkwell::basic_block::BasicBlock;
use inkwell::builder::{Builder, BuilderError};
use inkwell::values::{BasicValueEnum, FunctionValue};
use rustc_hash::FxHashSet;

pub use frame::Slot;
use switch::Case;

use super::debug_info::FunctionDebugInfo;
use super::memory::make_volatile;
use super::pipeline::pinned::Mark;
use super::unit::{Destination, UnitBuilder};
use super::{abi, ffi};
use crate::backend::lifetimes::{self, Markers};
use crate::backend::locations::transfers::Transfer;
use crate::backend::locations::unreached::Unreached;
use crate::backend::locations::{
    Location, Plan, Preface, Step, Style, inlining, scopes, unreached,
};
use crate::backend::names;
use crate::ir::abi::Convention;
use crate::ir::*;
use crate::source::FileId;
use crate::support::Table;

pub type Built<T = ()> = Result<T, BuilderError>;

/// Two parts of LLVM take time that grows with the square of a block's length: the fast register
/// allocator, and the promotion of stack slots to registers. So long blocks are cut in pieces.
///
/// A block that has more operations than this is cut at its next stop point. If one statement takes
/// it to twice as many, it is cut within that statement.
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
    /// The file of the latest stop point.
    file: Option<FileId>,
    /// While rare code is generated: where it leads back to.
    after_rare: Option<BasicBlock<'ctx>>,
    /// At `-Og`, the functions whose addresses it uses for more than a call.
    pub functions_as_values: FxHashSet<FunctionId>,
}

/// A definition, and how it is to be compiled.
pub struct Planned<'p, 'a> {
    pub id: FunctionId,
    pub body: &'a Body,
    pub style: Style,
    pub plan: &'p Plan,
}

pub fn generate<'f, 'a, 'ctx>(
    unit: &'f mut UnitBuilder<'a, 'ctx>,
    Planned { id, body, style, plan }: Planned<'_, 'a>,
    debug: Option<FunctionDebugInfo<'f, 'a, 'ctx>>,
) -> Built {
    let function = unit.function(id);
    let context = unit.context;
    let block_names = unit.has_readable_names().then(|| names::blocks(body));
    let blocks = plan.iter().map(|(block, steps)| {
        let name = block_names.as_ref().map_or("", |names| names[block]);
        (!steps.is_empty()).then(|| context.append_basic_block(function, name))
    });
    let blocks = blocks.collect();
    let temps = body.temps.map(|_| None);
    let slots = Table::default();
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
        after_rare: None,
        functions_as_values: match style {
            Style::Anchored => functions_as_values(body),
            _ => FxHashSet::default(),
        },
    };
    for (landing, &block) in body.landings.iter() {
        let address = ffi::block_address(function, this.block(block));
        this.unit.landings.insert((id, landing), address);
    }
    let may_be_inlined =
        || inlining::is_allowed(this.unit.job.module, id) && scopes::survive_inlining(body, plan);
    if style == Style::Anchored && !may_be_inlined() {
        function.add_attribute(AttributeLoc::Function, abi::attribute(context, "noinline", 0));
    }
    this.frame()?;
    this.describe_variables(plan)?;
    this.labels()?;
    let mut reached = body.blocks.ids().filter(|&block| !plan[block].is_empty()).peekable();
    while let Some(block) = reached.next() {
        this.operations(block, plan)?;
        let is_last = reached.peek().is_none();
        let lost = if is_last && style != Style::Optimised {
            unreached::lines(this.unit.job.sources, body, plan)
        } else {
            Vec::new()
        };
        this.finish_block(block, plan, &lost)?;
    }
    Ok(())
}

fn functions_as_values(body: &Body) -> FxHashSet<FunctionId> {
    let mut operands = Vec::new();
    for block in body.blocks.values() {
        for operation in &block.operations {
            match &operation.op {
                Op::Call(call) => operands.extend(call.arguments.iter().map(|it| it.value)),
                op => operands.extend(op.operands()),
            }
        }
        operands.extend(block.terminator.operand());
    }
    let function = |operand| if let Operand::Function(id) = operand { Some(id) } else { None };
    operands.into_iter().filter_map(function).collect()
}

impl<'a, 'ctx> FunctionBuilder<'_, 'a, 'ctx> {
    fn block(&self, id: BlockId) -> BasicBlock<'ctx> {
        self.blocks[id].expect("what a reachable block jumps to is reachable")
    }

    fn labels(&mut self) -> Built {
        let body = self.body;
        let predecessors = std::cell::LazyCell::new(|| body.predecessors());
        for label in &self.body.labels {
            let Some(block) = self.blocks[label.block] else { continue };
            if let Some(debug) = &mut self.debug {
                debug.label(label, block);
            }
            // LLVM merges a block into its only predecessor, even one further down. Its line's
            // breakpoint would then go on a later statement. A block with an address stays put.
            if self.style == Style::Anchored
                && predecessors[label.block].last() > Some(&label.block)
            {
                ffi::block_address(self.value, block);
            }
            // LLVM would remove a block that only jumps, and the label's address with it.
            if self.style == Style::Anchored && self.body.blocks[label.block].operations.is_empty()
            {
                self.builder.position_at_end(block);
                self.mark(Mark::Empty)?;
            }
        }
        Ok(())
    }

    /// Sets the location for the step at `index` in `block`, and generates its preface.
    fn begin(&mut self, step: &Step, block: BlockId, index: usize) -> Built {
        if let Some(fence) = step.fence {
            self.fence(fence)?;
        }
        match step.preface {
            Some(Preface::Anchor) => {
                self.locate_step(step.location, block, index);
                self.mark(Mark::Anchor)?;
            }
            Some(Preface::Row(span, scope)) => {
                self.locate_step(Location::At(span, scope), block, index);
                self.mark(Mark::RowWithinLine)?;
            }
            Some(Preface::SilentRow(span, scope)) => self.silent_row(span, scope)?,
            Some(Preface::Barrier) => {
                self.locate_step(Location::None, block, index);
                self.mark(Mark::Empty)?;
            }
            None => {}
        }
        self.locate_step(step.location, block, index);
        Ok(())
    }

    fn locate_step(&mut self, location: Location, block: BlockId, index: usize) {
        match (&self.unit.numbering, &mut self.debug) {
            (Some(numbering), Some(debug)) => {
                let number = numbering.of(self.id, block).start + index as u32;
                let origin = self.body.blocks[block].origin(index);
                ffi::set_location(&self.builder, Some(debug.numbered(number, origin, location)));
            }
            _ => self.locate(location),
        }
    }

    fn locate(&mut self, location: Location) {
        if let Some(debug) = &mut self.debug {
            ffi::set_location(&self.builder, debug.location(location));
        }
    }

    fn operations(&mut self, id: BlockId, plan: &Plan) -> Built {
        let block = &self.body.blocks[id];
        self.builder.position_at_end(self.block(id));
        let mut length = 0;
        for (index, (operation, step)) in block.operations.iter().zip(&plan[id]).enumerate() {
            length += 1;
            let limit = if matches!(operation.op, Op::Stop) { LONG_BLOCK } else { 2 * LONG_BLOCK };
            if self.style != Style::Optimised && length > limit {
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
            self.carry_out(operation, step)?;
        }
        Ok(())
    }

    fn carry_out(&mut self, operation: &Operation, step: &Step) -> Built {
        if let Op::Stop = operation.op {
            return self.mark(if step.is_within_line {
                Mark::AnchorWithinLine
            } else {
                Mark::Anchor
            });
        }
        if step.is_within_line {
            self.mark(Mark::RowWithinLine)?;
        }
        let module = self.unit.job.module;
        let transfer = || Transfer::of(module, self.body, &operation.op);
        let value = match step.is_written_out.then(transfer).flatten() {
            Some(transfer) => Some(self.transfer(transfer)?.into()),
            None => self.operation(operation)?,
        };
        if let Some(temp) = operation.result {
            self.temps[temp] = value;
        }
        if step.is_padded {
            self.mark(Mark::Nop)?;
        }
        // A witness is volatile only for instruction selection. In printed IR that would mislead.
        if step.is_witness && self.unit.destination != Destination::Ir {
            let access = self.builder.get_insert_block().and_then(|it| it.get_last_instruction());
            make_volatile(access.expect("a witness is an instruction"));
        }
        // LLVM would copy what follows into each branch of the callee, and so cut that in pieces.
        if self.style == Style::Anchored && self.may_inline_branches(&operation.op) {
            self.locate(Location::None);
            self.mark(Mark::Empty)?;
        }
        Ok(())
    }

    fn may_inline_branches(&self, op: &Op) -> bool {
        let module = self.unit.job.module;
        let callee = op.callee().filter(|&callee| inlining::is_allowed(module, callee));
        let body = callee.and_then(|callee| module.functions[callee].body.as_ref());
        body.is_some_and(|body| body.blocks.len() > 1)
    }

    /// Generates the terminator, and before it gives an address to each of the `lost` lines.
    fn finish_block(&mut self, id: BlockId, plan: &Plan, lost: &[Unreached]) -> Built {
        let block = &self.body.blocks[id];
        let index = block.operations.len();
        self.begin(&plan[id][index], id, index)?;
        if !lost.is_empty() {
            self.bury(lost)?;
            self.locate_step(plan[id][index].location, id, index);
        }
        self.terminator(&block.terminator)
    }

    /// The first line in another file may have the number of the line before; see `same_numbers`. LLVM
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
                let case = |&(case, target): &(i64, _)| Case {
                    value: self.unit.integer(scalar, case).into_int_value(),
                    target: self.block(target),
                };
                let cases: Vec<_> = cases.iter().map(case).collect();
                let value = self.operand(value).into_int_value();
                return match self.style {
                    Style::Plain => self.unoptimised_switch(value, cases, self.block(default)),
                    _ => self.switch(value, &cases, self.block(default)),
                };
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
}
