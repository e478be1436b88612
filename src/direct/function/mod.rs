//! Generates one function, in one pass over its operations.
//!
//! Every variable stays in its slot of the frame, where a debugger reads and writes it. Only temps
//! are in registers, and only within a block.

mod atomic;
mod bits;
mod call;
mod checks;
mod control;
mod convention;
mod convert;
mod float;
mod frame;
mod integer;
mod intrinsic;
mod memory;
mod operands;
mod parameters;
mod pieces;
mod prologue;
mod rows;
mod values;
mod variadic;
mod wide;

use self::frame::Frame;
pub use self::frame::Home;
pub use self::prologue::FrameMarks;
pub use self::rows::Row;
use self::rows::Rows;
use self::values::{Position, Value, Values};
use super::x64::{Assembled, Assembler, Label};
use crate::backend::locations::transfers::Transfer;
use crate::backend::locations::{self, Location, Plan, Preface, Step, Style, unreached};
use crate::backend::partition::Unit;
use crate::backend::{Error, Job};
use crate::ir::*;
use crate::support::Table;

/// A function's machine code, and what its object and its debug information must know of it.
pub struct Code {
    pub text: Assembled,
    /// The entries of its jump tables: offsets in its code.
    pub tables: Vec<u32>,
    /// `None` for an unreachable block.
    pub blocks: Table<BlockId, Option<u32>>,
    pub homes: Table<LocalId, Home>,
    pub rows: Vec<Row>,
    pub marks: FrameMarks,
}

struct Generator<'a> {
    job: Job<'a>,
    unit: &'a Unit,
    id: FunctionId,
    function: &'a Function,
    body: &'a Body,
    asm: Assembler,
    frame: Frame,
    values: Values,
    rows: Rows<'a>,
    marks: FrameMarks,
    /// The function's first byte.
    start: Label,
    blocks: Table<BlockId, Label>,
    tables: Vec<Label>,
    /// The step of a call whose row is still to start.
    call_step: Option<Step>,
    arrival: parameters::Arrival,
    checks: checks::Checks,
}

pub fn generate(job: Job, unit: &Unit, id: FunctionId) -> Result<Code, Error> {
    let function = &job.module.functions[id];
    let body = function.body.as_ref().expect("a unit holds only definitions");
    let plan = locations::plan(job.sources, job.module, body, Style::Plain);
    let mut asm = Assembler::with_capacity(4 * locations::operation_count(body) + 32);
    let mut this = Generator {
        job,
        unit,
        id,
        function,
        body,
        start: asm.here(),
        blocks: body.blocks.map(|_| asm.new_label()),
        asm,
        frame: Frame::new(job, function, body),
        values: Values::new(body, &plan),
        rows: Rows::new(job.sources, function, body),
        marks: FrameMarks::default(),
        tables: Vec::new(),
        call_step: None,
        arrival: Default::default(),
        checks: Default::default(),
    };
    let size_field = this.prologue();
    this.receive_arguments();
    this.blocks(&plan);
    this.failures();
    // A breakpoint on a line that never runs must have an address, or it moves to the next line.
    for lost in unreached::lines(job.sources, body, &plan) {
        this.rows.locate(&mut this.asm, Location::At(lost.span, ScopeId::FUNCTION));
        this.asm.nop();
    }
    let too_large = || Error::Unsupported(format!("`{}` needs over 2 GiB of stack", function.name));
    this.asm.patch(size_field, this.frame.size().ok_or_else(too_large)?);
    Ok(this.finish(&plan))
}

impl Generator<'_> {
    fn blocks(&mut self, plan: &Plan) {
        let mut is_landing = self.body.blocks.map(|_| false);
        self.body.landings.values().for_each(|&block| is_landing[block] = true);
        let mut reached =
            self.body.blocks.iter().filter(|&(id, _)| !plan[id].is_empty()).peekable();
        while let Some((id, block)) = reached.next() {
            let (last, steps) = plan[id].split_last().expect("it has a terminator");
            self.rows.begin_block(&mut self.asm, id);
            self.asm.bind(self.blocks[id]);
            self.values.begin_block(steps.len());
            if is_landing[id] && self.job.module.settings.protects_control_flow {
                self.rows.locate(&mut self.asm, plan[id][0].location);
                self.asm.landing_pad();
            }
            for (operation, step) in block.operations.iter().zip(steps) {
                self.step(operation, step);
                self.values.advance();
            }
            self.spill_all();
            self.begin(last);
            self.terminator(&block.terminator, reached.peek().map(|&(next, _)| next));
            self.rows.end_block(id);
            self.values.advance();
        }
        self.rows.close_stop(&mut self.asm);
    }

    fn step(&mut self, operation: &Operation, step: &Step) {
        if let Op::Stop = operation.op {
            self.load_borrowed();
            self.rows.close_stop(&mut self.asm);
            self.begin(step);
            self.rows.open_stop(&self.asm);
            return;
        }
        if !step.is_emitted {
            return;
        }
        if operation.op.has_effect() {
            self.load_borrowed();
        }
        let transfer = || Transfer::of(self.job.module, self.body, &operation.op);
        if let Some(transfer) = step.is_written_out.then(transfer).flatten() {
            self.begin(step);
            self.transfer(transfer, operation.result);
            return;
        }
        // The arguments can give a stop point its instruction, which spares a `nop`.
        match operation.op {
            Op::Call(_) if self.rows.is_stop_empty(&self.asm) => self.call_step = Some(*step),
            _ => self.begin(step),
        }
        self.operation(operation);
        if step.is_padded {
            self.asm.nop();
        }
    }

    /// Starts the rows that the plan has for a step.
    fn begin(&mut self, step: &Step) {
        if let Some(fence) = step.fence {
            self.rows.fence(&mut self.asm, fence);
        }
        if let Some(Preface::SilentRow(span, scope)) = step.preface {
            self.rows.silent_row(&mut self.asm, span, scope);
        }
        self.rows.locate(&mut self.asm, step.location);
    }

    fn operation(&mut self, operation: &Operation) {
        let result = operation.result;
        let temp = || result.expect("the validator requires a result");
        match operation.op {
            Op::Load(place) => self.load(place, temp()),
            Op::Store(place, value) => self.store(place, value),
            Op::AddressOf(local) => self.address_of_local(local, temp()),
            Op::ThreadAddress(global) => self.thread_address(global, temp()),
            Op::Constant(halves) => self.wide_constant(halves, temp()),
            Op::Offset { base, index, stride } => self.offset(base, index, stride, temp()),
            Op::Binary(operator, signedness, left, right) => {
                let binary = integer::Binary { operator, signedness, left, right };
                match self.body.temps[temp()] {
                    Scalar::I128 => self.wide_binary(binary, temp()),
                    scalar if scalar.is_float() => self.float_binary(binary, temp()),
                    _ => self.integer_binary(binary, temp()),
                }
            }
            Op::Negate(value) => self.change_sign(value, float::NewSign::Opposite, temp()),
            Op::Compare(predicate, signedness, left, right) => {
                let comparison = integer::Comparison { predicate, signedness, left, right };
                let condition = match self.scalar(left) {
                    Scalar::I128 => self.compare_wide(comparison),
                    scalar if scalar.is_float() => self.compare_floats(comparison),
                    _ => self.compare_integers(comparison),
                };
                self.define_condition(temp(), condition);
            }
            Op::Convert(signedness, value) => self.convert(signedness, value, temp()),
            Op::Call(ref call) => self.call(call, result),
            Op::Intrinsic(Intrinsic::Check, ref operands) => self.check(operands, operation.origin),
            Op::Intrinsic(intrinsic, ref operands) => self.intrinsic(intrinsic, operands, result),
            Op::NextArgument { list, ty, to } => self.next_argument(list, ty, to, result),
            Op::Copy { to, from, ref layout, .. } => self.copy_between(to, from, layout.size),
            Op::Zero { to, layout } => self.zero(to, layout.size),
            // Any other assembly is left to LLVM, and nothing here moves across a barrier.
            Op::Assembly(_) => {}
            Op::Stop | Op::Unset(_) => unreachable!("it is not emitted"),
        }
    }

    fn finish(self, plan: &Plan) -> Code {
        let offset_of = |label| self.asm.offset_of(label);
        let blocks = self.blocks.iter();
        let blocks = blocks.map(|(id, &label)| (!plan[id].is_empty()).then(|| offset_of(label)));
        Code {
            blocks: blocks.collect(),
            tables: self.tables.iter().copied().map(offset_of).collect(),
            rows: self.rows.finish(self.body, self.asm.offset()),
            text: self.asm.finish(),
            homes: self.frame.homes,
            marks: self.marks,
        }
    }
}
