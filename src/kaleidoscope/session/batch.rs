//! Lowers the expressions of one input, and the stale functions that they reach, to one module.
//!
//! An expression is lowered as late as can be: at the end of the input, or just before something is
//! defined again. So it sees a first definition that comes after it, as it would in a file.

use rustc_hash::FxHashSet;

use super::{Call, Context, EntryId, Session, Version};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::ir::Module;
use crate::ir::runtime::{self, Routine};
use crate::kaleidoscope::declarations::DeclarationId;
use crate::kaleidoscope::lower::{self, Callee, Draft, Output, Raises};
use crate::kaleidoscope::{externs, library, symbols};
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

/// A top-level expression, or the binding of a global.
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
    output: Output,
    /// Each expression comes with the number of diagnostics before it.
    postponed: Vec<(usize, EntryId)>,
    steps: Vec<(usize, Step)>,
}

impl<'a> BatchBuilder<'a> {
    pub fn new(context: Context<'a>, session: &Session) -> Self {
        let mut output = Output::new(Vec::new(), false);
        output.runtime.is_in_session = true;
        let first_version = session.next_version;
        Self { context, first_version, output, postponed: Vec::new(), steps: Vec::new() }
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
            let call =
                vec![Call { callee: function, span: session.declarations.table[function].span }];
            if self.refresh(session, call, &waiting).is_err() && waiting.insert(function) {
                session.stale.push(function);
            }
        }
        let mut steps = Vec::new();
        let mut reported = 0;
        let ends = self.steps.into_iter().map(|(end, step)| (end, Some(step)));
        for (end, step) in ends.chain([(diagnostics.len(), None)]) {
            let before = &diagnostics[std::mem::replace(&mut reported, end)..end];
            steps.extend((!before.is_empty()).then(|| Step::Report(before.to_vec())));
            steps.extend(step);
        }
        let mut module = self.output.module;
        let spans = module.definitions().filter_map(|(_, function, _)| function.span);
        module.files = spans.map(|span| span.file).collect();
        module.files.sort();
        module.files.dedup();
        module.prompt_functions = session.declarations.math_functions().collect();
        let module = (!module.files.is_empty()).then_some(module);
        Batch { module, steps, first_version: self.first_version }
    }

    /// Gives a version to everything that `calls` reach, or to nothing if one cannot have one.
    /// The functions that are `waiting` for a definition are known not to. The error is a call of
    /// a function that nothing defines.
    fn refresh(
        &mut self,
        session: &mut Session,
        mut calls: Vec<Call>,
        waiting: &FxHashSet<DeclarationId>,
    ) -> Result<(), Call> {
        let mut stale = Vec::new();
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(&call) = calls.get(next) {
            let function = call.callee;
            next += 1;
            if session.functions[function].version.is_some() || !seen.insert(function) {
                continue;
            }
            match session.definition(function) {
                _ if waiting.contains(&function) => return Err(call),
                Some(definition) => calls.extend(definition.calls()),
                None if routine(session, function).is_some() => {}
                None if externs::is_variable(&symbol(session, function)) => {
                    return Err(call);
                }
                None if (self.context.provides)(&symbol(session, function)) => {}
                None => return Err(call),
            }
            stale.push(function);
        }
        stale.sort();
        for &function in &stale {
            session.functions[function].version = Some(session.next_version);
            session.next_version += 1;
            self.output.functions.remove(&function);
        }
        stale.into_iter().for_each(|function| self.define(session, function));
        Ok(())
    }

    fn define(&mut self, session: &mut Session, function: DeclarationId) {
        let callee = self.declare(session, function);
        if let Some(entry) = session.functions[function].definition {
            self.prepare(session, entry);
            lower::definition(session.checked(self.context.sources, entry), &mut self.output);
        } else if let Some(routine) = routine(session, function) {
            runtime::define(&mut self.output.module, callee.id, routine);
        }
    }

    /// Gives the module the present version of a function.
    fn declare(&mut self, session: &Session, function: DeclarationId) -> Callee {
        let version = session.functions[function].version.expect("callees are refreshed first");
        session.declare(&mut self.output, function, || match session.definition(function) {
            Some(_) => symbols::private(&format!("{}.{version}", symbol(session, function))),
            None => symbol(session, function),
        })
    }

    /// Gives the module all that `entry` names. A global lies in the first module that needs it.
    fn prepare(&mut self, session: &mut Session, entry: EntryId) {
        self.output.can_catch = session.has_errors_to_catch;
        for Call { callee, .. } in session.entries[entry].calls() {
            self.declare(session, callee);
        }
        for id in session.entries[entry].globals() {
            if self.output.globals.contains_key(&id) {
                continue;
            }
            let name = &session.declarations.globals[id].name;
            let symbol = symbols::private_global(&format!("{name}.{}", id.index()));
            let global = self.output.declare_global(&session.declarations, id, symbol);
            session.stored.entry(id).or_insert_with(|| {
                self.output.module.globals[global].contents = Some(Vec::new());
                session.next_version += 1;
                session.next_version - 1
            });
        }
    }

    fn expression(&mut self, session: &mut Session, entry: EntryId) -> Evaluation {
        self.prepare(session, entry);
        let checked = session.checked(self.context.sources, entry);
        let span = checked.item.span;
        let symbol = symbols::private(&entry.index().to_string());
        let mut draft = Draft::top_level(&mut self.output, symbol.clone(), span);
        draft.run(checked, &mut self.output, !session.options.quiet_results);
        draft.finish(&mut self.output);
        Evaluation { symbol, span, entry, next_version: session.next_version }
    }
}

impl Session {
    /// What `output` calls `function`. If it has nothing yet, it gets a declaration with `symbol`.
    pub(super) fn declare(
        &self,
        output: &mut Output,
        function: DeclarationId,
        symbol: impl FnOnce() -> String,
    ) -> Callee {
        if let Some(&known) = output.functions.get(&function) {
            return known;
        }
        // Nothing outside can call back into a session.
        let is_ours = self.declarations.table[function].definition.is_some();
        let raises = if is_ours { Raises::Maybe } else { Raises::Never };
        let callee =
            Callee { id: output.declare_function(&self.declarations, function, symbol()), raises };
        output.functions.insert(function, callee);
        callee
    }
}

/// What an object file would call the function.
pub(super) fn symbol(session: &Session, function: DeclarationId) -> String {
    symbols::spell_out(&session.declarations.table[function].name)
}

fn routine(session: &Session, function: DeclarationId) -> Option<Routine> {
    let declaration = &session.declarations.table[function];
    library::routine(&declaration.name, declaration.signature.as_ref())
}

fn unresolved(session: &Session, expression: EntryId, call: Call) -> Diagnostic {
    let declaration = &session.declarations.table[call.callee];
    if let Some(error) = externs::call_of_variable(declaration, Some(call.span)) {
        return error;
    }
    let message = format!("`{}` is declared but never defined", abbreviate(&declaration.name));
    let mut error = Diagnostic::error("unresolved-extern", call.span, message)
        .label("called here")
        .related(declaration.span, "declared here")
        .help("define it, or start the REPL with the library that has it");
    let expression = &session.entries[expression];
    if !expression.calls().any(|own| own.span == call.span) {
        error = error.related(expression.item.span, "needed by this expression");
    }
    error.suggest(&declaration.name, library::names().filter(|&name| name != declaration.name))
}
