//! Lowers `raise` and `try`.
//!
//! An error travels by plain returns: `raise` sets a flag, and each call that can raise is followed
//! by a test of it. So every frame stays as a debugger expects, and the interpreter needs nothing
//! new. A count of the waiting `try`s lets an error that none would catch stop the program where it
//! is raised, with all its frames still there.

use super::failure::Failure;
use super::lowerer::{Lowerer, Value};
use super::output::Raises;
use super::statement::Sink;
use crate::ir::runtime::{ErrorWord, Helper, integer};
use crate::ir::*;
use crate::kaleidoscope::ast::{Attempt, ExprId, VarBinding};
use crate::kaleidoscope::types::Ty;
use crate::source::Span;

impl Lowerer<'_> {
    /// Lowers the body of a function that gives a `result`.
    pub(super) fn function_body(&mut self, body: ExprId, result: Ty) {
        self.may_be_caught = self.output.can_catch;
        self.landings.push(None);
        self.step_into(body, Sink::Return(result));
        self.write_cleanups(0);
        let Some(landing) = self.landings.pop().flatten() else { return };
        self.builder.start(landing);
        // No caller looks at this value.
        let ignored = match result {
            Ty::Void => None,
            Ty::Struct(_) => Some(self.temporary(Origin::Artificial, result)),
            _ => Some(self.narrow(Origin::Artificial, self.zero(result).operand, result)),
        };
        self.builder.terminate(Origin::Artificial, Terminator::Return(ignored));
    }

    /// The block that an error goes to from here.
    pub(super) fn landing(&mut self) -> BlockId {
        let landing = self.landings.last_mut().expect("an error can be caught from here");
        *landing.get_or_insert_with(|| self.builder.new_block())
    }

    fn word(&mut self, word: ErrorWord) -> Place {
        let state = self.output.runtime.error_state(&mut self.output.module);
        word.place(&self.output.module, state, self.builder)
    }

    fn get(&mut self, word: ErrorWord, scalar: Scalar) -> Operand {
        let place = self.word(word);
        self.scratch(scalar, Op::Load(place))
    }

    fn set(&mut self, word: ErrorWord, value: Operand) {
        let place = self.word(word);
        self.builder.store(Origin::Artificial, place, value);
    }

    /// Drops what an interrupted expression of the REPL may have left.
    pub fn forget_errors(&mut self) {
        for word in [ErrorWord::Handlers, ErrorWord::IsRaised] {
            let state = self.output.runtime.error_state(&mut self.output.module);
            let place = word.place(&self.output.module, state, self.builder);
            self.builder.store(Origin::Prologue, place, integer(0));
        }
    }

    /// Makes a `call`, with what it needs around it.
    pub(super) fn watch_for_errors(
        &mut self,
        raises: Raises,
        call: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        match raises {
            Raises::Maybe if self.may_be_caught => {
                let value = call(self);
                let flag = self.get(ErrorWord::IsRaised, Scalar::I64);
                let condition = self.test(flag, Predicate::Equal, integer(0));
                let [then] = self.new_blocks();
                let otherwise = self.landing();
                self.builder.terminate(
                    Origin::Artificial,
                    Terminator::Branch { condition, then, otherwise },
                );
                self.builder.start(then);
                value
            }
            Raises::Beneath if self.may_be_caught => {
                let handlers = self.get(ErrorWord::Handlers, Scalar::I64);
                self.set(ErrorWord::Handlers, integer(0));
                let value = call(self);
                self.set(ErrorWord::Handlers, handlers);
                value
            }
            _ => call(self),
        }
    }

    pub(super) fn raise(&mut self, id: ExprId, argument: ExprId) {
        let number = self.scalar(argument, Ty::Double);
        let handlers = self.ask(self.origin_of(id), Helper::Raise, &[number]);
        let span = self.tree[id].span;
        let format = "%s was raised, and nothing catches it";
        let failure = Failure { span, format, number: Some(number), integers: &[] };
        if self.may_be_caught {
            let is_awaited = self.test(handlers, Predicate::NotEqual, integer(0));
            self.unless(is_awaited, |this| this.report(failure));
            let landing = self.landing();
            self.goto(landing);
        } else {
            self.report(failure);
            self.halt();
        }
    }

    /// It reads the count afresh. A value kept from the `try` would be reloaded on line 0 at the
    /// start of the `catch`, where gdb could take it for the line above and miss the stop.
    fn count_handlers(&mut self, change: i64) {
        let before = self.get(ErrorWord::Handlers, Scalar::I64);
        let after = Op::Binary(BinaryOp::Add, Signedness::Unsigned, before, integer(change));
        let after = self.scratch(Scalar::I64, after);
        self.set(ErrorWord::Handlers, after);
    }

    /// A debugger stops at `try`, at `catch`, and at the steps of each.
    pub(super) fn attempt(&mut self, id: ExprId, attempt: Attempt, sink: Sink) {
        let whole = self.tree[id].span;
        let outer_cleanups = self.cleanups.len();
        self.stop(Span { end: whole.start + "try".len() as u32, ..whole });
        self.count_handlers(1);

        let [landing, join] = self.new_blocks();
        self.landings.push(Some(landing));
        let outside = std::mem::replace(&mut self.may_be_caught, true);
        let value = self.step_for(attempt.body, sink);
        self.may_be_caught = outside;
        self.landings.pop();
        self.count_handlers(-1);
        self.deliver(attempt.body, value, sink);
        if sink.continues() {
            self.goto(join);
        }

        self.write_cleanups(outer_cleanups);
        self.builder.start(landing);
        let span = Span { start: attempt.catch, ..self.tree.bindings[attempt.variable] };
        self.stop(span);
        self.count_handlers(-1);
        self.set(ErrorWord::IsRaised, integer(0));
        let error = self.get(ErrorWord::Value, Scalar::F64);
        let outer = self.scope;
        self.bind_to(
            VarBinding { variable: attempt.variable, initialiser: None, span },
            error,
            whole,
        );
        self.step_into(attempt.handler, sink);
        self.scope = outer;
        self.row = whole;
        if sink.continues() {
            self.builder.start(join);
        }
    }
}
