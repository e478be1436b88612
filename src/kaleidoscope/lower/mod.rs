//! Lowers checked items to an IR module: its functions, its entry point and its runtime.

mod expression;
mod statement;

use super::ast::{Item, ItemKind};
use super::declarations::{Declaration, Declarations};
use super::resolve::Resolution;
use super::{Options, library, symbols};
use crate::diagnostic::Diagnostic;
use crate::ir::runtime::{self, Routine};
use crate::ir::*;
use crate::source::{FileId, Sources, Span};
use crate::support::{Id, Table};
pub use statement::Lowerer;

/// What a debugger calls the top-level expressions when the program has its own `main`.
pub const TOP_LEVEL_NAME: &str = "__toplevel";

/// Stands for the reporting routine until the program's functions have all taken their ids.
pub fn pending_report() -> FunctionId {
    FunctionId::new(u32::MAX as usize)
}

pub struct ModuleBuilder<'a> {
    sources: &'a Sources,
    options: Options,
    module: Module,
    bodies: Vec<(FunctionId, Body)>,
    /// The top-level expressions so far, which are the statements of C's `main`.
    top_level: Option<(Span, BodyBuilder)>,
}

impl<'a> ModuleBuilder<'a> {
    pub fn new(sources: &'a Sources, files: &[FileId], options: Options) -> Self {
        let module = Module::new(Language::Kaleidoscope, files.to_vec());
        Self { sources, options, module, bodies: Vec::new(), top_level: None }
    }

    pub fn item(&mut self, item: &Item, resolution: &Resolution, declarations: &Declarations) {
        let types = &self.module.types;
        match (&item.kind, resolution.function) {
            (ItemKind::Definition(..), Some(id)) => {
                let body = definition(self.sources, (item, resolution), declarations, types);
                self.bodies.push((id, body));
            }
            (&ItemKind::Expression(expr), _) => {
                let (_, builder) = self.top_level.get_or_insert_with(|| {
                    (item.span, BodyBuilder::new(Some(item.span), types, Vec::new()))
                });
                let value =
                    Lowerer::new(self.sources, item, resolution, declarations, builder).step(expr);
                if !self.options.quiet_results {
                    builder.effect(Origin::Artificial, report(value));
                }
            }
            _ => {}
        }
    }

    pub fn finish(
        mut self,
        declarations: &Declarations,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Module {
        self.module.functions = declare_all(declarations);
        for (id, body) in std::mem::take(&mut self.bodies) {
            self.module.functions[id].body = Some(body);
        }
        let entry = self.entry_point(declarations.find("main"));
        self.rename_reserved(entry, diagnostics);
        if let Some(entry) = entry {
            self.link_report(entry);
        }
        for routine in library::RUNTIME {
            if let Some(id) = declarations.find(routine.name())
                && self.module.functions[id].body.is_none()
                && self.module.functions[id].signature == routine.declaration().signature
            {
                runtime::define(&mut self.module, id, routine);
            }
        }
        self.module
    }

    /// Makes C's `main`, from the top-level expressions or else from the program's `def main()`.
    fn entry_point(&mut self, main: Option<FunctionId>) -> Option<FunctionId> {
        let (span, builder) = match self.top_level.take() {
            Some(top_level) => top_level,
            None => {
                let (main, function) = main.map(|main| (main, &self.module.functions[main]))?;
                let span = function.span.filter(|_| {
                    function.body.is_some() && function.signature.parameters.is_empty()
                })?;
                let mut calls = self.module.definitions().flat_map(|(_, _, body)| body.calls());
                if !calls.any(|(callee, _)| callee == main) {
                    drop(calls);
                    self.make_entry_point(main);
                    return Some(main);
                }
                (span, self.call_of(main, span))
            }
        };
        let name = if main.is_some() { TOP_LEVEL_NAME } else { "main" };
        Some(self.module.functions.push(entry_function(name, "main".to_owned(), span, builder)))
    }

    /// Turns a `main` that nothing calls into C's, so that `break main` has one place to stop.
    fn make_entry_point(&mut self, main: FunctionId) {
        let function = &mut self.module.functions[main];
        function.signature.result = TypeId::INT;
        for block in function.body.iter_mut().flat_map(|body| body.blocks.values_mut()) {
            if let Terminator::Return(Some(value)) = &mut block.terminator {
                let op = report(std::mem::replace(value, Operand::int(0)));
                if !self.options.quiet_results {
                    block.operations.push(Operation {
                        op,
                        result: None,
                        origin: Origin::Artificial,
                    });
                }
            }
        }
    }

    /// The top-level expression `main()`.
    fn call_of(&self, main: FunctionId, span: Span) -> BodyBuilder {
        let mut builder = BodyBuilder::new(Some(span), &self.module.types, Vec::new());
        builder.stop(span, ScopeId::FUNCTION);
        let origin = Origin::Source { span, scope: ScopeId::FUNCTION };
        let value = builder.value(origin, Scalar::F64, Op::uniform_call(main, TypeId::DOUBLE, []));
        if !self.options.quiet_results {
            builder.effect(Origin::Artificial, report(value));
        }
        builder
    }

    fn link_report(&mut self, entry: FunctionId) {
        if self.options.quiet_results {
            return;
        }
        let report = self.module.functions.push(Routine::Report.declaration());
        runtime::define(&mut self.module, report, Routine::Report);
        let blocks =
            self.module.functions[entry].body.iter_mut().flat_map(|body| body.blocks.values_mut());
        for operation in blocks.flat_map(|block| &mut block.operations) {
            if let Some(callee) = operation.op.callee_mut()
                && *callee == pending_report()
            {
                *callee = report;
            }
        }
    }

    fn rename_reserved(&mut self, entry: Option<FunctionId>, diagnostics: &mut Vec<Diagnostic>) {
        for id in self.module.functions.ids().filter(|&id| Some(id) != entry) {
            let function = &mut self.module.functions[id];
            let is_ours = function.body.is_some() || function.name == "main" && entry.is_some();
            if is_ours && symbols::is_reserved(&function.name) {
                function.symbol = symbols::private(&function.name);
                if let Some(span) =
                    function.span.filter(|_| self.options.exports && function.name != "main")
                {
                    let message =
                        format!("`{}` is exported as `{}`", function.name, function.symbol);
                    let warning = Diagnostic::warning("reserved-symbol", span, message);
                    diagnostics.push(
                        warning.help(
                            "the C library needs this name; choose another to call it from C",
                        ),
                    );
                }
            }
        }
    }
}

fn declare_all(declarations: &Declarations) -> Table<FunctionId, Function> {
    declarations.table.map(|declaration| {
        let mut symbol = symbols::spell_out(&declaration.name);
        if symbol != declaration.name && declarations.find(&symbol).is_some() {
            symbol = symbols::private(&symbol);
        }
        declare(declaration, symbol)
    })
}

/// A function without its body.
pub fn declare(declaration: &Declaration, symbol: String) -> Function {
    let parameters = vec![TypeId::DOUBLE; declaration.arity.unwrap_or_default()];
    Function {
        symbol,
        span: declaration.definition.or(Some(declaration.span)),
        ..Function::declaration(&declaration.name, Signature::fixed(parameters, TypeId::DOUBLE))
    }
}

/// The body of a definition. It calls functions by their ids in `declarations`.
pub fn definition(
    sources: &Sources,
    (item, resolution): (&Item, &Resolution),
    declarations: &Declarations,
    types: &Types,
) -> Body {
    let ItemKind::Definition(prototype, body) = &item.kind else {
        unreachable!("only a definition has a body")
    };
    let parameters = prototype.parameters.iter().flatten();
    let locals = parameters
        .map(|&parameter| variable(sources, item.tree.bindings[parameter], ScopeId::FUNCTION));
    let mut builder =
        BodyBuilder::new(Some(item.span), types, locals.map(Parameter::from).collect());
    Lowerer::new(sources, item, resolution, declarations, &mut builder).function(*body);
    builder.finish()
}

/// Finishes a function that can be called as C's `main`.
pub fn entry_function(
    name: &str,
    symbol: String,
    span: Span,
    mut builder: BodyBuilder,
) -> Function {
    builder.terminate(Origin::Artificial, Terminator::Return(Some(Operand::int(0))));
    Function {
        symbol,
        span: Some(span),
        body: Some(builder.finish()),
        ..Function::declaration(name, Signature::fixed(Vec::new(), TypeId::INT))
    }
}

pub fn report(value: Operand) -> Op {
    Op::uniform_call(pending_report(), TypeId::DOUBLE, [value])
}

fn variable(sources: &Sources, span: Span, scope: ScopeId) -> Local {
    let name = sources.text(span).to_owned();
    Local { ty: TypeId::DOUBLE, variable: Some(Variable { name, span, scope }), align: None }
}
