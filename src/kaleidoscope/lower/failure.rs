//! The checks that stop a program: indices, lengths, conversions and assertions.
//!
//! A failure is reported by the runtime, but trapped in the function that made it, so that a
//! debugger stops in that frame.

use super::lowerer::Lowerer;
use crate::ir::Predicate::*;
use crate::ir::runtime::{Helper, integer};
use crate::ir::*;
use crate::kaleidoscope::ast::{ExprId, ExprKind};
use crate::kaleidoscope::resolve::Meaning;
use crate::kaleidoscope::types::Ty;
use crate::source::Span;

/// What a failed check says.
#[derive(Clone, Copy)]
pub struct Failure<'a> {
    pub span: Span,
    /// For `printf`: a `%s` if there is a `number`, then up to two `%ld`.
    pub format: &'a str,
    pub number: Option<Operand>,
    pub integers: &'a [Operand],
}

impl Lowerer<'_> {
    /// Adds a computation that stands for nothing in the source.
    pub(super) fn scratch(&mut self, scalar: Scalar, op: Op) -> Operand {
        self.builder.value(Origin::Artificial, scalar, op)
    }

    pub(super) fn test(&mut self, left: Operand, predicate: Predicate, right: Operand) -> Operand {
        self.scratch(Scalar::Bool, Op::Compare(predicate, Signedness::Signed, left, right))
    }

    /// Goes on only if `holds`. Otherwise `explain` runs, and the program stops.
    pub(super) fn unless(&mut self, holds: Operand, explain: impl FnOnce(&mut Self)) {
        let [then, otherwise] = self.new_blocks();
        let branch = Terminator::Branch { condition: holds, then, otherwise };
        self.builder.terminate(self.origin(self.row), branch);
        self.builder.start(otherwise);
        explain(self);
        self.halt();
        self.builder.start(then);
    }

    fn require(&mut self, holds: Operand, failure: Failure) {
        self.unless(holds, |this| this.report(failure));
    }

    /// The call stays on the present line. On another, this code that never runs could take a
    /// statement's breakpoint, and gdb would stop again where the present line goes on.
    pub(super) fn report(&mut self, failure: Failure) {
        let file = self.sources.file(failure.span.file).path().to_string_lossy();
        let position = self.sources.position(failure.span);
        let skip_number = if failure.number.is_some() { "" } else { "%.0s" };
        let integer_at = |index| failure.integers.get(index).copied().unwrap_or(integer(0));
        let arguments = [
            self.text(&file),
            Operand::int(position.line as i32),
            Operand::int(position.column as i32),
            self.text(&format!("{skip_number}{}\n", failure.format)),
            failure.number.unwrap_or(Operand::double(0.0)),
            integer_at(0),
            integer_at(1),
        ];
        let function = self.output.helper(Helper::Fail);
        self.call_function(self.origin(self.row), function, &arguments);
    }

    /// Ends the program after [`Self::report`]. What follows the trap runs only under a debugger.
    pub(super) fn halt(&mut self) {
        let origin = self.origin(self.row);
        self.builder.effect(origin, Op::Intrinsic(Intrinsic::DebugTrap, [].into()));
        if self.output.runtime.is_in_session {
            self.builder.effect(origin, Op::Intrinsic(Intrinsic::Trap, [].into()));
        } else {
            // With the line as its argument, LLVM cannot merge the traps of two lines.
            let line = Operand::int(self.sources.position(self.row).line as i32);
            let stop = self.output.helper(Helper::Stop);
            self.call_function(origin, stop, &[line]);
        }
        self.builder.terminate(origin, Terminator::Unreachable);
    }

    /// `number` rounded towards zero. `format` takes the number, and then `detail`.
    pub(super) fn checked_truncation(
        &mut self,
        id: ExprId,
        number: Operand,
        format: &str,
        detail: Operand,
    ) -> Operand {
        let limit = -(i64::MIN as f64);
        let is_above = self.test(number, GreaterOrEqual, Operand::double(-limit));
        let is_below = self.test(number, Less, Operand::double(limit));
        let fits = self.scratch(
            Scalar::Bool,
            Op::Binary(BinaryOp::And, Signedness::Unsigned, is_above, is_below),
        );
        let span = self.tree[id].span;
        self.require(fits, Failure { span, format, number: Some(number), integers: &[detail] });
        self.emit(id, Scalar::I64, Op::Convert(Signedness::Signed, number))
    }

    /// The value of `id`, which is an `int` or a double that holds one. `noun` is what it is for.
    fn whole_number(
        &mut self,
        id: ExprId,
        noun: &str,
        out_of_range: &str,
        detail: Operand,
    ) -> Operand {
        let is_literal = || self.found.whole_literal(self.sources, self.tree, id).is_some();
        if self.found.types[id].is_whole() || is_literal() {
            return self.scalar(id, Ty::Int);
        }
        let number = self.scalar(id, Ty::Double);
        let whole = self.checked_truncation(id, number, out_of_range, detail);
        let back = self.scratch(Scalar::F64, Op::Convert(Signedness::Signed, whole));
        let is_whole = self.test(back, Equal, number);
        let format = &format!("{noun} %s is not a whole number");
        self.require(
            is_whole,
            Failure { span: self.tree[id].span, format, number: Some(number), integers: &[] },
        );
        whole
    }

    pub(super) fn checked_index(&mut self, id: ExprId, length: Operand) -> Operand {
        let index = self.whole_number(
            id,
            "index",
            "index %s is out of range for an array of length %ld",
            length,
        );
        if let (Operand::Integer(_, index), Operand::Integer(_, length)) = (index, length)
            && (0..length).contains(&index)
        {
            return integer(index);
        }
        // Without a sign, a negative index is too large.
        let is_inside =
            self.emit(id, Scalar::Bool, Op::Compare(Less, Signedness::Unsigned, index, length));
        let format = "index %ld is out of range for an array of length %ld";
        self.require(
            is_inside,
            Failure { span: self.tree[id].span, format, number: None, integers: &[index, length] },
        );
        index
    }

    /// A negative one is found when the array cannot be made.
    pub(super) fn checked_length(&mut self, id: ExprId) -> Operand {
        self.whole_number(id, "length", "cannot make an array of length %s", integer(0))
    }

    pub(super) fn require_memory(&mut self, span: Span, address: Operand, lengths: &[Operand]) {
        let format = match lengths.len() {
            0 => "there is not enough memory for this struct",
            1 => "cannot make an array of length %ld",
            2 => "cannot make an array of %ld by %ld",
            _ => "cannot make an array of %ld by %ld by ...",
        };
        let exists = self.test(address, NotEqual, Operand::Integer(Scalar::Pointer, 0));
        self.require(exists, Failure { span, format, number: None, integers: lengths });
    }

    /// Checks that the array `id`, which has the lengths `found`, has those that are `wanted`.
    pub(super) fn require_lengths(&mut self, id: ExprId, found: &[Operand], wanted: &[Operand]) {
        for (&found, &wanted) in found.iter().zip(wanted).filter(|(found, wanted)| found != wanted)
        {
            let is_same = self.test(found, Equal, wanted);
            let format = "this array has length %ld, but %ld is needed";
            self.require(
                is_same,
                Failure {
                    span: self.tree[id].span,
                    format,
                    number: None,
                    integers: &[found, wanted],
                },
            );
        }
    }

    pub(super) fn require_divisor(&mut self, id: ExprId, dividend: Operand, divisor: Operand) {
        let is_usable = self.test(divisor, NotEqual, integer(0));
        let format = "the remainder of %ld by 0 has no value";
        self.require(
            is_usable,
            Failure { span: self.tree[id].span, format, number: None, integers: &[dividend] },
        );
    }

    pub(super) fn assert(&mut self, id: ExprId, condition: ExprId) {
        let shown = self.evidence_in(condition);
        self.evidence.extend(shown.iter().map(|&part| (part, None)));
        let holds = self.truth(condition);
        let values: Vec<_> =
            shown.iter().filter_map(|part| Some((*part, self.evidence.remove(part)??))).collect();
        self.unless(holds, |this| {
            let format = &format!("assertion failed: {}", this.quote(condition).replace('%', "%%"));
            this.report(Failure { span: this.tree[id].span, format, number: None, integers: &[] });
            let mut lines = Vec::new();
            for (part, value) in values {
                let label = format!("  {} = ", this.quote(part));
                // A call may give something else each time, but a variable is worth one line.
                if !matches!(this.tree[part].kind, ExprKind::Variable) || !lines.contains(&label) {
                    this.write_to_stderr(this.origin(this.row), &label, value, this.type_of(part));
                    lines.push(label);
                }
            }
        });
    }

    /// The source of `id`, on one line.
    fn quote(&self, id: ExprId) -> String {
        let lines = self.sources.text(self.tree[id].span).split(['\n', '\r']).map(str::trim);
        lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// The variables, elements, fields and calls in `condition` that always run, in source order.
    fn evidence_in(&self, condition: ExprId) -> Vec<ExprId> {
        /// More would bury the one that matters.
        const MAX_SHOWN: usize = 16;
        let mut shown = Vec::new();
        let mut pending = vec![condition];
        while let Some(id) = pending.pop().filter(|_| shown.len() < MAX_SHOWN) {
            let ty = self.found.types[id];
            let is_worth_showing = !ty.is_aggregate()
                && !matches!(ty, Ty::Whole | Ty::Never | Ty::Unusable)
                && !matches!(self.found.meanings[id], Meaning::Truth(_));
            match self.tree[id].kind {
                ExprKind::Variable => {}
                ExprKind::Index { array, index } => pending.extend([index, array]),
                ExprKind::Field { object, .. } => pending.push(object),
                ExprKind::Call { ref arguments, .. } => pending.extend(arguments.iter().rev()),
                ExprKind::Unary { operand, .. } => {
                    pending.push(operand);
                    continue;
                }
                ExprKind::Binary { left, right, .. } => {
                    pending.extend([right, left]);
                    continue;
                }
                _ => continue,
            }
            shown.extend(Some(id).filter(|_| is_worth_showing));
        }
        shown
    }
}
