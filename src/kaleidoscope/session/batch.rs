//! Lowers the expressions of one input, and the stale functions that they reach, to one module.
//!
//! An expression is lowered as late as can be: at the end of the input, or just before something is
//! defined again. So it sees a first definition that comes after it, as it would in a file.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, EntryId, Session, Version};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::ir::runtime::{self, Routine};
use crate::ir::*;
use crate::kaleidoscope::ast::ItemKind;
use crate::kaleidoscope::lower::{self, Lowerer};
use crate::kaleidoscope::{library, symbols};
use crate::source::Span;
use crate::support::Id;

/// What an input asks for.
pub struct Batch {
    /// The code that the steps need and that earlier batches lack; `None` if there is none.
    pub module: Option<Module>,
    pub steps: Vec<Step>,
    pub(super) first_version: Version,
}

pub enum Step {
    Report(Vec<Diagnostic>),
    Evaluate(Evaluation),
}

/// A top-level expression.
pub struct Evaluation {
    /// Of a function that can be called as C's `main`.
    pub symbol: String,
    pub span: Span,
    pub(super) entry: EntryId,
    pub(super) next_version: Version,
}

pub(super) struct BatchBuilder<'a> {
    pub context: Context<'a>,
    first_version: Version,
    module: Module,
    ids: FxHashMap<Version, FunctionId>,
    report: Option<FunctionId>,
    /// Each expression comes with the number of diagnostics before it.
    postponed: Vec<(usize, EntryId)>,
    steps: Vec<(usize, Step)>,
}

/// A call of a function that nothing defines.
type Unresolved = (FunctionId, Span);

impl<'a> BatchBuilder<'a> {
    pub fn new(context: Context<'a>, session: &Session) -> Self {
        let module = Module::new(Language::Kaleidoscope, Vec::new());
        let (ids, report, postponed, steps) = Default::default();
        Self { context, first_version: session.next_version, module, ids, report, postponed, steps }
    }

    pub fn postpone(&mut self, expression: EntryId, diagnostics_before: usize) {
        self.postponed.push((diagnostics_before, expression));
    }

    /// Fixes the meaning of the expressions so far.
    pub fn lower_postponed(&mut self, session: &mut Session) {
        for (diagnostics_before, entry) in std::mem::take(&mut self.postponed) {
            let calls = session.entries[entry].calls().collect();
            let step = match self.refresh(session, calls, &FxHashSet::default()) {
                Ok(()) => Step::Evaluate(self.expression(session, entry)),
                Err(call) => Step::Report(vec![unresolved(session, entry, call)]),
            };
            self.steps.push((diagnostics_before, step));
        }
    }

    pub fn finish(mut self, session: &mut Session, diagnostics: Vec<Diagnostic>) -> Batch {
        self.lower_postponed(session);
        let mut waiting = FxHashSet::default();
        for function in std::mem::take(&mut session.stale) {
            let call = vec![(function, session.declarations.table[function].span)];
            if self.refresh(session, call, &waiting).is_err() && waiting.insert(function) {
                session.stale.push(function);
            }
        }
        let (mut steps, mut reported) = (Vec::new(), 0);
        let ends = self.steps.into_iter().map(|(end, step)| (end, Some(step)));
        for (end, step) in ends.chain([(diagnostics.len(), None)]) {
            let before = &diagnostics[std::mem::replace(&mut reported, end)..end];
            steps.extend((!before.is_empty()).then(|| Step::Report(before.to_vec())));
            steps.extend(step);
        }
        let mut module = self.module;
        let spans = module.definitions().filter_map(|(_, function, _)| function.span);
        module.files = spans.map(|span| span.file).collect();
        module.files.sort();
        module.files.dedup();
        let module = (!module.files.is_empty()).then_some(module);
        Batch { module, steps, first_version: self.first_version }
    }

    /// Gives a version to everything that `calls` reach, or to nothing if one cannot have one.
    /// The functions that are `waiting` for a definition are known not to.
    fn refresh(
        &mut self,
        session: &mut Session,
        mut calls: Vec<(FunctionId, Span)>,
        waiting: &FxHashSet<FunctionId>,
    ) -> Result<(), Unresolved> {
        let (mut stale, mut seen, mut next) = (Vec::new(), FxHashSet::default(), 0);
        while let Some(&(function, span)) = calls.get(next) {
            next += 1;
            if session.functions[function].version.is_some() || !seen.insert(function) {
                continue;
            }
            match session.definition(function) {
                _ if waiting.contains(&function) => return Err((function, span)),
                Some(definition) => calls.extend(definition.calls()),
                None if routine(session, function).is_some() => {}
                None if (self.context.provides)(&symbol(session, function)) => {}
                None => return Err((function, span)),
            }
            stale.push(function);
        }
        stale.sort();
        for &function in &stale {
            session.functions[function].version = Some(session.next_version);
            session.next_version += 1;
        }
        stale.into_iter().for_each(|function| self.define(session, function));
        Ok(())
    }

    fn define(&mut self, session: &Session, function: FunctionId) {
        let id = self.declare(session, function);
        if let Some(entry) = session.definition(function) {
            let (sources, types) = (self.context.sources, &self.module.types);
            let item = (&entry.item, &entry.resolution);
            let mut body = lower::definition(sources, item, &session.declarations, types);
            redirect_calls(&mut body, |callee| self.declare(session, callee));
            self.module.functions[id].body = Some(body);
        } else if let Some(routine) = routine(session, function) {
            runtime::define(&mut self.module, id, routine);
        }
    }

    /// The module's id for the present version of a function.
    fn declare(&mut self, session: &Session, function: FunctionId) -> FunctionId {
        let version = session.functions[function].version.expect("callees are refreshed first");
        *self.ids.entry(version).or_insert_with(|| {
            let symbol = match session.definition(function) {
                Some(_) => symbols::private(&format!("{}.{version}", symbol(session, function))),
                None => symbol(session, function),
            };
            let declaration = &session.declarations.table[function];
            self.module.functions.push(lower::declare(declaration, symbol))
        })
    }

    fn expression(&mut self, session: &Session, entry: EntryId) -> Evaluation {
        let (item, resolution) = (&session.entries[entry].item, &session.entries[entry].resolution);
        let ItemKind::Expression(expr) = item.kind else { unreachable!("it was postponed as one") };
        let mut builder = BodyBuilder::new(Some(item.span), &self.module.types, Vec::new());
        let declarations = &session.declarations;
        let value =
            Lowerer::new(self.context.sources, item, resolution, declarations, &mut builder)
                .step(expr);
        if !session.options.quiet_results {
            builder.effect(Origin::Artificial, lower::report(value));
        }
        let symbol = symbols::private(&entry.index().to_string());
        let mut function =
            lower::entry_function(lower::TOP_LEVEL_NAME, symbol.clone(), item.span, builder);
        redirect_calls(
            function.body.as_mut().expect("it has just been made"),
            |callee| match callee == lower::pending_report() {
                true => self.report(),
                false => self.declare(session, callee),
            },
        );
        self.module.functions.push(function);
        Evaluation { symbol, span: item.span, entry, next_version: session.next_version }
    }

    fn report(&mut self) -> FunctionId {
        *self.report.get_or_insert_with(|| {
            let id = self.module.functions.push(Routine::Report.declaration());
            runtime::define(&mut self.module, id, Routine::Report);
            id
        })
    }
}

/// Turns the session's ids in `body` into a module's.
pub(super) fn redirect_calls(body: &mut Body, mut convert: impl FnMut(FunctionId) -> FunctionId) {
    for operation in body.blocks.values_mut().flat_map(|block| &mut block.operations) {
        if let Some(callee) = operation.op.callee_mut() {
            *callee = convert(*callee);
        }
    }
}

/// What an object file would call the function.
pub(super) fn symbol(session: &Session, function: FunctionId) -> String {
    symbols::spell_out(&session.declarations.table[function].name)
}

fn routine(session: &Session, function: FunctionId) -> Option<Routine> {
    let declaration = &session.declarations.table[function];
    library::routine(&declaration.name, declaration.arity)
}

fn unresolved(session: &Session, expression: EntryId, (function, call): Unresolved) -> Diagnostic {
    let declaration = &session.declarations.table[function];
    let message = format!("`{}` is declared but never defined", abbreviate(&declaration.name));
    let mut error = Diagnostic::error("unresolved-extern", call, message)
        .label("called here")
        .related(declaration.span, "declared here")
        .help("define it, or start the REPL with the library that has it");
    let expression = &session.entries[expression];
    if !expression.calls().any(|(_, span)| span == call) {
        error = error.related(expression.item.span, "needed by this expression");
    }
    let library = library::functions().map(|(name, _)| -> &str { name });
    error.suggest(&declaration.name, library.filter(|&name| name != declaration.name))
}
