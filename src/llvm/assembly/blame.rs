//! Finds the `asm` statement that LLVM complains of.
//!
//! The C API gives an error's text and not its place. So the unit is compiled again with fewer and
//! fewer statements, which costs nothing until there is an error.

use inkwell::context::Context;
use inkwell::targets::FileType;

use super::Statements;
use crate::backend::partition::Unit;
use crate::backend::{Error, Job};
use crate::ir::{Op, Origin};
use crate::llvm::machine::Machine;
use crate::llvm::unit::{self, Destination};
use crate::source::Span;

/// Gives `error` the place of the statement in `unit` that causes it, if one does.
pub fn locate(error: Error, job: Job, unit: &Unit, machine: &Machine) -> Error {
    let Error::Unsupported(text) = &error else { return error };
    let fails_alike = |left_out_from| {
        let context = Context::create();
        let statements = Statements { left_out_from, refused: None };
        let module = unit::generate(&context, machine, job, unit, Destination::Object, statements);
        let outcome = module.and_then(|module| {
            machine.optimise(&module)?;
            machine.emit(&module, FileType::Object)
        });
        matches!(outcome, Err(Error::Unsupported(other)) if complaint(&other) == complaint(text))
    };
    let spans = statements(job, unit);
    let harmless = spans.partition_point(|&span| !fails_alike(Some(span)));
    let Some(last) = harmless.checked_sub(1).filter(|_| fails_alike(None)) else { return error };
    let message = match text.lines().nth(1).map(str::trim).filter(|line| !line.is_empty()) {
        Some(line) => format!("{} in `{}`", complaint(text), line.replace(char::is_control, " ")),
        None => complaint(text).to_owned(),
    };
    Error::Rejected { code: "invalid-asm", span: spans[last], message }
}

/// The first line. The others quote the assembly, whose registers may differ from build to build.
fn complaint(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// In order.
fn statements(job: Job, unit: &Unit) -> Vec<Span> {
    let functions = unit.functions.iter().chain(&unit.imports);
    let bodies = functions.filter_map(|&id| job.module.functions[id].body.as_ref());
    let inline = bodies.flat_map(|body| body.operations()).filter_map(|operation| {
        match (&operation.op, operation.origin) {
            (Op::Assembly(_), Origin::Source { span, .. }) => Some(span),
            _ => None,
        }
    });
    let mut spans: Vec<_> =
        job.module.assembly.iter().map(|&(_, span)| span).chain(inline).collect();
    spans.sort();
    spans.dedup();
    spans
}
