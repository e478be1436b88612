//! What a program needs from outside, and located errors for what is missing or there twice.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Exports, Program};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::ir::{Function, FunctionId, Language, Linkage, Module, Origin, runtime};
use crate::kaleidoscope;
use crate::source::Span;
use crate::support::Table;

/// The symbols that `module` defines for other objects, and where.
fn exported(module: &Module) -> impl Iterator<Item = (&str, Span)> {
    let functions = module
        .definitions()
        .map(|(_, function, _)| (function.linkage, &function.symbol, function.span));
    let globals = module.globals.values().filter(|global| global.contents.is_some());
    let globals = globals
        .map(|global| (global.linkage, &global.symbol, global.variable.as_ref().map(|it| it.span)));
    let strong = functions.chain(globals).filter(|(linkage, ..)| *linkage == Linkage::External);
    strong.filter_map(|(_, symbol, span)| Some((symbol.as_str(), span?)))
}

/// Checks that the modules form a program that can run, and lets it lack what it never calls.
/// With [`Exports::Yes`] it has other objects, which may hold `main` and call anything.
pub fn prepare_to_run(program: &mut Program, exports: Exports) {
    program.diagnostics.extend(duplicates(program));
    if exports == Exports::No && !program.has_errors() {
        if !program.modules.iter().flat_map(exported).any(|(symbol, _)| symbol == "main") {
            program.diagnostics.extend(no_entry_point(program));
        }
        weaken_unreachable(program);
    }
}

/// The error for a program that has nothing to run.
pub fn no_entry_point(program: &Program) -> Option<Diagnostic> {
    let &(file, language) = program.inputs.last()?;
    let end = program.sources.file(file).text().trim_end().len() as u32;
    let error = Diagnostic::error(
        "no-entry-point",
        Span { file, start: end, end },
        "there is nothing to run",
    );
    Some(error.help(match language {
        Language::Kaleidoscope => {
            "add a top-level expression or `def main()`, or make an object file with -c"
        }
        Language::C => "define `main`, or make an object file with -c",
    }))
}

/// An error for each symbol that two modules define.
pub fn duplicates(program: &Program) -> Vec<Diagnostic> {
    let mut first = FxHashMap::default();
    let definitions =
        program.modules.iter().filter(|_| program.modules.len() > 1).flat_map(exported);
    let errors = definitions.filter_map(|(symbol, span)| {
        let earlier = first.insert(symbol, span)?;
        let error = Diagnostic::error(
            "redefinition",
            span,
            format!("`{}` is defined twice", abbreviate(symbol)),
        );
        let error = error.label("defined again here").related(earlier, "first defined here");
        Some(if symbol == "main" {
            error.help("Kaleidoscope's top-level expressions form `main`")
        } else {
            error
        })
    });
    errors.collect()
}

/// Lets each Kaleidoscope `extern` that nothing can reach stay unresolved.
fn weaken_unreachable(program: &mut Program) {
    let (c_modules, kaleidoscope): (Vec<_>, Vec<_>) =
        program.modules.iter_mut().partition(|module| module.language == Language::C);
    let named_by_c = c_modules.iter().flat_map(|module| module.functions.values());
    let roots: FxHashSet<_> =
        named_by_c.map(|function| function.symbol.as_str()).chain(["main"]).collect();
    for module in kaleidoscope {
        let reached = reached(module, |function| roots.contains(function.symbol.as_str()));
        for (function, &is_reached) in module.functions.values_mut().zip(reached.values()) {
            // The library's stay strong, so that a debugger can call a function that uses them.
            if !is_reached
                && function.body.is_none()
                && function.span.is_some()
                && !kaleidoscope::is_library_function(&function.name)
            {
                function.linkage = Linkage::Weak;
            }
        }
    }
}

fn reached(module: &Module, is_root: impl Fn(&Function) -> bool) -> Table<FunctionId, bool> {
    let mut reached = module.functions.map(|_| false);
    let mut pending: Vec<_> =
        module.functions.ids().filter(|&id| is_root(&module.functions[id])).collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut reached[id], true) {
            pending.extend(
                module.functions[id]
                    .body
                    .iter()
                    .flat_map(|body| body.calls())
                    .map(|(callee, _)| callee),
            );
        }
    }
    reached
}

/// The error for a `symbol` that nothing defines, if the program's source names it.
pub fn unresolved(program: &Program, symbol: &str) -> Option<Diagnostic> {
    let error = program.modules.iter().find_map(|module| unresolved_function(module, symbol));
    let error = error.or_else(|| {
        let mut globals = program.modules.iter().flat_map(|module| module.globals.values());
        let variable = globals.find(|global| global.symbol == symbol)?.variable.as_ref()?;
        Some(never_defined(variable.span, &variable.name))
    })?;
    let definitions = program.modules.iter().flat_map(|module| module.definitions());
    let known = definitions.map(|(_, function, _)| function.name.as_str());
    let library = runtime::libm()
        .map(|(name, _)| name)
        .chain(["putchard", "printd"])
        .map(|name| -> &str { name });
    Some(error.suggest(symbol, known.chain(library).filter(|&name| name != symbol)))
}

fn unresolved_function(module: &Module, symbol: &str) -> Option<Diagnostic> {
    let (id, function) = module
        .functions
        .iter()
        .find(|(_, function)| function.symbol == symbol && function.body.is_none())?;
    let reached = reached(module, |function| function.symbol == "main");
    let calls = module
        .definitions()
        .flat_map(|(caller, _, body)| body.calls().map(move |call| (caller, call)));
    let sites = calls.filter_map(|(caller, call)| match call {
        (callee, Origin::Source { span, .. }) if callee == id => Some((!reached[caller], span)),
        _ => None,
    });
    let (_, call) = sites.min()?;
    let error = never_defined(call, &function.name).label("called here");
    Some(match function.span.filter(|declared| declared.start != call.start) {
        Some(declared) => error.related(declared, "declared here"),
        None => error,
    })
}

fn never_defined(span: Span, name: &str) -> Diagnostic {
    let message = format!("`{}` is declared but never defined", abbreviate(name));
    Diagnostic::error("unresolved-extern", span, message)
        .help("define it, or name the object or library that has it")
}
