//! What a program needs from outside, and located errors for what is missing or there twice.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Exports, Program};
use crate::diagnostic::{Diagnostic, MAX_SUGGESTIONS, abbreviate};
use crate::ir::runtime::{self, Routine};
use crate::ir::{Function, FunctionId, GlobalVariable, Language, Linkage, Module, Origin};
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
        // C can define `main` in more ways, such as by an alias, so there the linker decides.
        let has_c = program.modules.iter().any(|module| module.language == Language::C);
        if !has_c && !program.modules.iter().flat_map(exported).any(|(name, _)| name == "main") {
            program.diagnostics.extend(no_entry_point(program));
        }
        weaken_unreachable(program);
    }
}

/// The error for a program that has nothing to run.
fn no_entry_point(program: &Program) -> Option<Diagnostic> {
    let &(file, language) = program.inputs.last()?;
    let end = program.sources.file(file).text().trim_end().len() as u32;
    let error =
        Diagnostic::error("no-entry-point", Span::new(file, end, end), "there is nothing to run");
    Some(error.help(match language {
        Language::Kaleidoscope => {
            "add a top-level expression or `def main()`, or make an object file with -c"
        }
        Language::C => "define `main`, or make an object file with -c",
    }))
}

/// An error for each symbol that two modules define.
pub fn duplicates(program: &Program) -> Vec<Diagnostic> {
    if program.modules.len() < 2 {
        return Vec::new();
    }
    let in_module =
        |module| exported(module).map(move |(symbol, span)| (module.input_at(span), symbol, span));
    let mut definitions: Vec<_> = program.modules.iter().flat_map(in_module).collect();
    definitions.sort_by_key(|&(input, ..)| input);
    let mut first = FxHashMap::default();
    let kaleidoscope = program.files(Language::Kaleidoscope);
    let errors = definitions.into_iter().filter_map(|(input, symbol, span)| {
        let (earlier_input, earlier) = first.insert(symbol, (input, span))?;
        let message = format!("`{}` is defined twice", abbreviate(symbol));
        let error = Diagnostic::error("redefinition", span, message);
        if span.file != input && program.path(span.file) == program.path(earlier.file) {
            let [one, other] = [earlier_input, input].map(|file| program.path(file).display());
            return Some(error.help(format!(
                "both {one} and {other} include this; make it `static`, or define it in one of them"
            )));
        }
        let mut error = error.label("defined again here").related(earlier, "first defined here");
        if symbol == "main" && [earlier_input, input].iter().any(|it| kaleidoscope.contains(it)) {
            error =
                error.help("in Kaleidoscope, top-level expressions or `def main()` form `main`");
        }
        Some(error)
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

/// An error for each of the undefined `symbols` that the program's source names, and the others.
pub fn unresolved<'a>(program: &Program, symbols: &'a [String]) -> (Vec<Diagnostic>, Vec<&'a str>) {
    let uses = first_uses(program);
    let definitions = program.modules.iter().flat_map(|module| module.definitions());
    let mut known: Vec<_> = definitions.map(|(_, function, _)| function.name.as_str()).collect();
    known.extend(runtime::libm().map(|(name, _)| -> &str { name }));
    known.extend([Routine::Putchard.name(), Routine::Printd.name()]);
    let mut errors = Vec::new();
    let mut unplaced = Vec::new();
    for symbol in symbols {
        let error = match uses.get(symbol.as_str()) {
            _ if symbol == "main" => no_entry_point(program),
            Some(first) if errors.len() < MAX_SUGGESTIONS => Some(
                first.error().suggest(symbol, known.iter().copied().filter(|name| name != symbol)),
            ),
            first => first.map(Use::error),
        };
        match error {
            Some(error) => errors.push(error),
            None => unplaced.push(symbol.as_str()),
        }
    }
    errors.sort_by_key(|error| error.primary.span);
    (errors, unplaced)
}

/// Where the source needs a symbol. The least is the best to show.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Use<'a> {
    is_only_named: bool,
    is_unreached: bool,
    /// `None` if it is only named.
    call: Option<Span>,
    declared: Span,
    name: &'a str,
}

fn first_uses(program: &Program) -> FxHashMap<&str, Use<'_>> {
    let mut uses: FxHashMap<&str, Use> = FxHashMap::default();
    for module in &program.modules {
        let reached = reached(module, |function| function.symbol == "main");
        for (caller, _, body) in module.definitions() {
            for (callee, origin) in body.calls() {
                let Function { name, symbol, span, body, .. } = &module.functions[callee];
                if let (None, &Some(declared), Origin::Source { span, .. }) = (body, span, origin) {
                    let new = Use {
                        is_unreached: !reached[caller],
                        is_only_named: false,
                        call: Some(span),
                        declared,
                        name,
                    };
                    uses.entry(symbol).and_modify(|first| *first = new.min(*first)).or_insert(new);
                }
            }
        }
        let variables = module.globals.values().filter_map(|global| {
            let GlobalVariable { name, span, .. } = global.variable.as_ref()?;
            Some((&global.symbol, name, *span))
        });
        let functions = module.functions.values().filter(|function| function.body.is_none());
        let functions = functions.filter_map(|it| Some((&it.symbol, &it.name, it.span?)));
        for (symbol, name, declared) in variables.chain(functions) {
            let new = Use { is_only_named: true, is_unreached: false, call: None, declared, name };
            uses.entry(symbol).or_insert(new);
        }
    }
    uses
}

impl Use<'_> {
    fn error(&self) -> Diagnostic {
        let Some(call) = self.call else { return never_defined(self.declared, self.name) };
        let error = never_defined(call, self.name).label("called here");
        if self.declared.start == call.start {
            error
        } else {
            error.related(self.declared, "declared here")
        }
    }
}

fn never_defined(span: Span, name: &str) -> Diagnostic {
    let message = format!("`{}` is declared but never defined", abbreviate(name));
    Diagnostic::error("unresolved-extern", span, message)
        .help("define it, or name the object or library that has it")
}
