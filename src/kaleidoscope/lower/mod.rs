//! Lowers checked items to functions of the IR.

mod call;
mod errors;
mod expression;
mod failure;
mod lowerer;
mod output;
mod place;
mod print;
mod program;
mod statement;
mod storage;

use self::lowerer::Lowerer;
pub use self::lowerer::{Checked, Draft};
pub use self::output::{Callee, Output, Raises};
pub use self::program::ModuleBuilder;
use self::statement::Sink;
use super::ast::ItemKind;
use super::resolve::Declared;
use super::types::Ty;
use crate::ir::*;
use crate::source::Span;

/// What a debugger calls the top-level expressions when the program has its own `main`.
pub const TOP_LEVEL_NAME: &str = "__toplevel";

/// Gives the function that a definition declares its body.
pub fn definition(checked: Checked, output: &mut Output) {
    let (ItemKind::Definition(prototype, body), Some(function)) =
        (&checked.item.kind, checked.resolution.function())
    else {
        unreachable!("only a definition has a body")
    };
    let id = output.functions[&function].id;
    let written = prototype.parameters.as_deref().unwrap_or_default();
    let (parameters, slots) = storage::parameters(checked, output, id, written);
    let builder = BodyBuilder::new(Some(checked.item.span), &output.module.types, parameters);
    let mut draft = Draft { id, builder, heading: Some(prototype.name) };
    let mut lowerer = Lowerer::new(checked, output, &mut draft);
    written.iter().zip(slots).for_each(|(&binding, slot)| lowerer.slots[binding] = Some(slot));
    lowerer.function_body(*body, checked.declarations.table[function].known_signature().result);
    output.module.functions[id].span = Some(prototype.name);
    output.module.functions[id].body = Some(draft.builder.finish());
}

impl Draft {
    /// Starts a function that can be called as C's `main`, and that runs top-level items.
    pub fn top_level(output: &mut Output, symbol: String, span: Span) -> Self {
        let signature = Signature::fixed(Vec::new(), TypeId::INT);
        let function = Function {
            symbol,
            span: Some(span),
            ..Function::declaration(TOP_LEVEL_NAME, signature)
        };
        let builder = BodyBuilder::new(Some(span), &output.module.types, Vec::new());
        Self { id: output.module.functions.push(function), builder, heading: Some(span) }
    }

    /// Adds a top-level expression, or the binding of a global.
    pub fn run(&mut self, checked: Checked, output: &mut Output, reports_results: bool) {
        let is_in_session = output.runtime.is_in_session;
        let mut lowerer = Lowerer::new(checked, output, self);
        if is_in_session && lowerer.output.can_catch {
            lowerer.forget_errors();
        }
        match (&checked.item.kind, checked.resolution.declared) {
            (&ItemKind::Global(binding), Some(Declared::Global(id))) => lowerer.global(binding, id),
            (&ItemKind::Expression(expr), _) if reports_results => {
                let own = lowerer.type_of(expr);
                // A comparison has always been reported as a double.
                let ty = if own == Ty::Bool { Ty::Double } else { own };
                let value = lowerer.step(expr, ty);
                if ty == Ty::Double {
                    let report = lowerer.output.report(value.operand);
                    lowerer.builder.effect(Origin::Artificial, report);
                } else {
                    lowerer.write_to_stderr(Origin::Artificial, "Evaluated to ", value, ty);
                }
            }
            (&ItemKind::Expression(expr), _) => lowerer.step_into(expr, Sink::Discard),
            _ => unreachable!("a declaration has nothing to run"),
        }
    }

    pub fn finish(mut self, output: &mut Output) -> FunctionId {
        self.builder.terminate(Origin::Artificial, Terminator::Return(Some(Operand::int(0))));
        output.module.functions[self.id].body = Some(self.builder.finish());
        self.id
    }
}
