//! Run-time checks, as a pass from IR to IR.
//!
//! Each check is one [`Intrinsic::Check`] beside the operation that it guards. The pass adds no
//! block and no stop point, so a checked program steps and verifies like a plain one.

mod arithmetic;
mod floats;
mod kinds;
mod pointers;
mod results;
mod sites;
mod unset;

use rustc_hash::FxHashSet;

pub use self::kinds::{Checks, Kind, KindSet};
use self::sites::{Report, Sites};
use super::*;
use crate::source::Sources;

/// The routine that prints a failed check. It takes the site, and then the bits of the values.
pub const REPORT_SYMBOL: &str = "kaleidoc.check.report";

/// Adds the checks in `kinds` to each function of `module` that has source.
pub fn add(module: &mut Module, sources: &Sources, kinds: KindSet) {
    let mut shared = Shared {
        open_ended: results::open_ended(module),
        defined: module.definitions().map(|(id, ..)| id).collect(),
        ended: None,
    };
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        let is_checked = function.span.is_some() && !function.behaviour.is_unchecked;
        let Some(mut body) = function.body.take_if(|_| is_checked) else { continue };
        Guard::new(module, sources, kinds, &mut shared, id, &mut body).function();
        module.functions[id].body = Some(body);
    }
}

/// What holds for the whole module.
struct Shared {
    /// The functions that have a body. The one at hand is out of the module meanwhile.
    defined: FxHashSet<FunctionId>,
    /// Those of them that can end without the result that they promise.
    open_ended: FxHashSet<FunctionId>,
    /// See [`results`].
    ended: Option<GlobalId>,
}

/// Rewrites one function.
struct Guard<'a> {
    module: &'a mut Module,
    sources: &'a Sources,
    kinds: KindSet,
    shared: &'a mut Shared,
    id: FunctionId,
    body: &'a mut Body,
    sites: Sites,
    /// The global that holds `sites`, once there is one.
    table: Option<GlobalId>,
    /// The new operations of the block at hand.
    output: Vec<Operation>,
    /// That of the operation at hand, which all that guards it shares.
    origin: Origin,
    pointers: pointers::Pointers,
    flags: unset::Flags,
    run: floats::Run,
    /// See [`results::used_results`].
    used_results: FxHashSet<Temp>,
}

/// When a check fails.
#[derive(Clone, Copy)]
struct Failure {
    /// A test that is cheap, and seldom holds.
    suspect: Operand,
    /// What must hold too.
    confirmed: Operand,
}

const BYTE: Type = Type::Integer(Width::Char, Signedness::Unsigned);
const TRUE: Operand = Operand::Integer(Scalar::Bool, 1);

impl From<Operand> for Failure {
    fn from(suspect: Operand) -> Self {
        Self { suspect, confirmed: TRUE }
    }
}

impl<'a> Guard<'a> {
    fn new(
        module: &'a mut Module,
        sources: &'a Sources,
        kinds: KindSet,
        shared: &'a mut Shared,
        id: FunctionId,
        body: &'a mut Body,
    ) -> Self {
        let pointers = pointers::Pointers::new(body);
        let flags = match kinds.has(Kind::Unset) {
            true => unset::Flags::new(module, id, body),
            false => unset::Flags::default(),
        };
        Self {
            used_results: results::used_results(body),
            module,
            sources,
            kinds,
            shared,
            id,
            body,
            sites: Sites::default(),
            table: None,
            output: Vec::new(),
            origin: Origin::Prologue,
            pointers,
            flags,
            run: floats::Run::default(),
        }
    }

    fn function(mut self) {
        self.clear_flags();
        for id in self.body.blocks.ids() {
            self.pointers.forget();
            self.flags.forget();
            let operations = std::mem::take(&mut self.body.blocks[id].operations);
            let mut operations = operations.into_iter().peekable();
            while let Some(operation) = operations.next() {
                match operations.next_if(|next| unset::is_self_copy(&operation, next)) {
                    Some(store) => self.output.extend([operation, store]),
                    None => self.operation(operation, id),
                }
            }
            self.end_run();
            self.origin = self.body.blocks[id].terminator_origin;
            self.terminator(id);
            self.body.blocks[id].operations = self.output.drain(..).collect();
        }
        if let Some(table) = self.table {
            let bytes = self.sites.into_bytes();
            let element = self.module.types.intern(BYTE);
            let ty = Type::Array { element, length: Some(bytes.len() as u64) };
            let global = &mut self.module.globals[table];
            global.ty = self.module.types.intern(ty);
            global.contents = Some(vec![Piece { offset: 0, data: Data::Bytes(bytes) }]);
        }
    }

    fn operation(&mut self, operation: Operation, block: BlockId) {
        self.end_run_before(&operation.op);
        self.origin = operation.origin;
        let op = operation.op.clone();
        let result = operation.result.map(Operand::Temp);
        let is_written = matches!(operation.origin, Origin::Source { .. });
        if is_written {
            self.check_read(&op);
            self.check_pointers(&op);
            if let Some(temp) = operation.result {
                self.check_operands(&op, self.body.temps[temp]);
            }
        }
        self.output.push(operation);
        self.track_assignment(&op, block);
        if is_written {
            self.check_result_was_given(&op, result);
            if let Some(result) = result {
                self.check_shifted_bits(&op, result);
                self.extend_run(op, result);
            }
        }
    }

    fn terminator(&mut self, block: BlockId) {
        match self.body.blocks[block].terminator {
            Terminator::Return(_) => self.record_ending(block),
            Terminator::Unreachable if self.kinds.has(Kind::Unreachable) => {
                let report = Report::new(Kind::Unreachable, "unreachable code is reached");
                self.check(TRUE, report.label("the program promised never to get here"));
            }
            _ => {}
        }
    }

    /// Stops the program with `report` on `failure`.
    fn check(&mut self, failure: impl Into<Failure>, report: Report) {
        let Origin::Source { span, .. } = self.origin else { return };
        let Failure { suspect, confirmed } = failure.into();
        let index =
            Operand::Integer(Scalar::I64, self.sites.add(self.sources, span, &report).into());
        let base = Operand::Global(self.table());
        let site = self.value(Scalar::Pointer, Op::Offset { base, index, stride: 1 });
        let operands = [suspect, confirmed, site].into_iter().chain(report.values);
        self.effect(Op::Intrinsic(Intrinsic::Check, operands.collect()));
    }

    /// [`Self::function`] gives it its type and contents.
    fn table(&mut self) -> GlobalId {
        *self.table.get_or_insert_with(|| {
            let symbol = format!("{}.checks", self.module.functions[self.id].symbol);
            self.module.globals.push(Global {
                linkage: Linkage::Internal,
                placement: Placement { align: Some(sites::ALIGN), ..Placement::default() },
                read_only: true,
                contents: Some(Vec::new()),
                ..Global::declaration(symbol, TypeId::INT)
            })
        })
    }

    fn scalar(&self, operand: Operand) -> Scalar {
        operand.scalar(&self.body.temps)
    }

    fn effect(&mut self, op: Op) {
        self.output.push(Operation { op, result: None, origin: self.origin });
    }

    fn value(&mut self, scalar: Scalar, op: Op) -> Operand {
        let temp = self.body.temps.push(scalar);
        self.output.push(Operation { op, result: Some(temp), origin: self.origin });
        Operand::Temp(temp)
    }

    /// Integers are compared as unsigned.
    fn compare(&mut self, left: Operand, predicate: Predicate, right: Operand) -> Operand {
        self.value(Scalar::Bool, Op::Compare(predicate, Signedness::Unsigned, left, right))
    }

    /// Integers wrap round.
    fn binary(&mut self, left: Operand, operator: BinaryOp, right: Operand) -> Operand {
        self.value(self.scalar(left), Op::Binary(operator, Signedness::Unsigned, left, right))
    }

    fn not(&mut self, truth: Operand) -> Operand {
        self.binary(truth, BinaryOp::Xor, TRUE)
    }
}

fn symbol(operator: BinaryOp) -> &'static str {
    match operator {
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::Divide => "/",
        BinaryOp::Remainder => "%",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::ShiftLeft => "<<",
        BinaryOp::ShiftRight => ">>",
    }
}
