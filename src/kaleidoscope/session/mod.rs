//! A program that grows an item at a time, for the REPL.
//!
//! A call means the function's latest definition. Nothing is patched to make that so: a new
//! definition makes the code of its callers stale, and stale code is lowered again, under fresh
//! symbols, when an expression next needs it. So the session keeps every item's tree.

mod batch;
mod inspect;
mod save;

use rustc_hash::FxHashSet;

use super::ast::{Expr, ExprKind, Item, ItemKind, Prototype, Tree};
use super::declarations::Declarations;
use super::operators::Operators;
use super::parser::Parser;
use super::resolve::{Meaning, Resolution, Resolver};
use crate::diagnostic::{Diagnostic, abbreviate, count};
use crate::ir::FunctionId;
use crate::source::{Sources, Span};
use crate::support::{Id, Table, define_id};
use batch::BatchBuilder;
pub use batch::{Batch, Evaluation, Step};

define_id!(
    /// Names an item that a [`Session`] has accepted.
    EntryId
);

/// A moment in a session.
#[derive(Clone, Copy)]
pub struct Mark(usize);

/// Numbers one compiled copy of a function.
type Version = u32;

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Do not report the values of expressions.
    pub quiet_results: bool,
    /// Lower definitions before anything calls them, so that a debugger knows of them.
    pub is_eager: bool,
}

/// What a session needs from outside.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub sources: &'a Sources,
    /// Whether a library defines a symbol.
    pub provides: &'a dyn Fn(&str) -> bool,
}

#[derive(Default)]
pub struct Session {
    options: Options,
    operators: Operators,
    declarations: Declarations,
    /// One for each declaration.
    functions: Table<FunctionId, Function>,
    entries: Table<EntryId, Entry>,
    /// Defined functions that may have no version, oldest first. Kept only if eager.
    stale: Vec<FunctionId>,
    next_version: Version,
}

#[derive(Default)]
struct Function {
    definition: Option<EntryId>,
    callers: FxHashSet<FunctionId>,
    /// Its code, unless that is stale. If it has a version, so has everything that it calls.
    version: Option<Version>,
}

/// An item without errors.
struct Entry {
    item: Item,
    resolution: Resolution,
    /// For an expression that has run to its end: the first version made after it was lowered.
    ran_before: Option<Version>,
}

impl Entry {
    /// Each function that the item names, and where.
    fn calls(&self) -> impl Iterator<Item = (FunctionId, Span)> {
        self.resolution.meanings.iter().filter_map(|(id, meaning)| {
            let &Meaning::Function(callee) = meaning else { return None };
            let expr = &self.item.tree[id];
            Some(match expr.kind {
                ExprKind::Call { callee: name, .. } => (callee, name),
                ExprKind::Unary { operator, .. } | ExprKind::Binary { operator, .. } => {
                    (callee, operator)
                }
                _ => (callee, expr.span),
            })
        })
    }
}

impl Session {
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// Takes in the items of `text`. One that has an error leaves the session as it was.
    pub fn read(&mut self, context: Context, text: Span) -> Batch {
        let mut operators = std::mem::take(&mut self.operators);
        let mut parser = Parser::within(text, context.sources.file(text.file), &mut operators);
        let mut resolver = Resolver::new(context.sources, Declarations::default());
        let mut batch = BatchBuilder::new(context, self);
        while parser.has_more() {
            let checkpoint = parser.operators().checkpoint();
            let item = parser.item().filter(|_| !parser.has_errors());
            resolver.diagnostics.extend(parser.take_diagnostics());
            if !item.is_some_and(|item| self.accept(item, &mut resolver, &mut batch)) {
                parser.operators().roll_back(checkpoint);
            }
        }
        self.operators = operators;
        self.with_declarations(&mut resolver, Resolver::explain_early_calls);
        batch.finish(self, resolver.diagnostics)
    }

    pub fn mark(&self) -> Mark {
        Mark(self.entries.len())
    }

    /// The call of `main()` that ends a file, if the items since `start` define it and hold no
    /// top-level expression.
    pub fn call_main(&mut self, context: Context, start: Mark) -> Option<Batch> {
        let main = self.declarations.find("main")?;
        let declaration = &self.declarations.table[main];
        let mut entries = (start.0..self.entries.len()).map(|it| &self.entries[EntryId::new(it)]);
        if self.functions[main].definition?.index() < start.0
            || declaration.arity != Some(0)
            || entries.any(|entry| entry.item.prototype().is_none())
        {
            return None;
        }
        let (span, mut tree) = (declaration.definition?, Tree::default());
        let kind = ExprKind::Call { callee: span, arguments: [].into() };
        let call = tree.expressions.push(Expr { kind, span });
        let item = Item { kind: ItemKind::Expression(call), span, tree };
        let mut resolver = Resolver::new(context.sources, Declarations::default());
        let mut batch = BatchBuilder::new(context, self);
        self.accept(item, &mut resolver, &mut batch);
        Some(batch.finish(self, resolver.diagnostics))
    }

    /// Notes that an expression has run to its end.
    pub fn record(&mut self, evaluation: &Evaluation) {
        self.entries[evaluation.entry].ran_before = Some(evaluation.next_version);
    }

    /// Forgets the code of a batch that could not be linked.
    pub fn discard(&mut self, batch: &Batch) {
        for function in self.functions.values_mut() {
            function.version.take_if(|version| *version >= batch.first_version);
        }
    }

    /// Lends the declarations to the resolver.
    fn with_declarations<'a, R>(
        &mut self,
        resolver: &mut Resolver<'a>,
        work: impl FnOnce(&mut Resolver<'a>) -> R,
    ) -> R {
        std::mem::swap(&mut self.declarations, &mut resolver.declarations);
        let result = work(resolver);
        std::mem::swap(&mut self.declarations, &mut resolver.declarations);
        while self.functions.len() < self.declarations.table.len() {
            self.functions.push(Function::default());
        }
        result
    }

    /// Adds an item that has no syntax error, unless it has some other error.
    fn accept(&mut self, item: Item, resolver: &mut Resolver, batch: &mut BatchBuilder) -> bool {
        let name = item.prototype().map(|it| it.function_name(batch.context.sources));
        let earlier = name.as_ref().and_then(|name| self.declarations.find(name));
        let backup = earlier.map(|id| (id, self.declarations.table[id].clone()));
        if let Some((earlier, prototype)) = earlier.zip(item.prototype()) {
            let is_definition = matches!(item.kind, ItemKind::Definition(..));
            self.make_way(earlier, (prototype, is_definition), batch);
        }
        let known = resolver.diagnostics.len();
        let resolution = self.with_declarations(resolver, |resolver| resolver.item(&item));
        if resolver.diagnostics[known..].iter().any(Diagnostic::is_error) {
            match (backup, name) {
                (Some((id, declaration)), _) => self.declarations.restore(id, declaration),
                (None, Some(name)) => self.declarations.release(&name),
                (None, None) => {}
            }
            return false;
        }
        let function = resolution.function;
        let entry = self.entries.push(Entry { item, resolution, ran_before: None });
        match (&self.entries[entry].item.kind, function) {
            (ItemKind::Definition(prototype, _), Some(function)) => {
                let span = prototype.name;
                self.define(function, entry);
                let replaced = earlier.filter(|&earlier| earlier != function);
                resolver.diagnostics.extend(replaced.and_then(|it| self.left_behind(it, span)));
            }
            (ItemKind::Expression(_), _) => batch.postpone(entry, resolver.diagnostics.len()),
            _ => {}
        }
        true
    }

    /// Lets `prototype` declare the name of `earlier` anew, where a file could not.
    fn make_way(
        &mut self,
        earlier: FunctionId,
        (prototype, is_definition): (&Prototype, bool),
        batch: &mut BatchBuilder,
    ) {
        let declaration = &self.declarations.table[earlier];
        let is_defined = declaration.definition.is_some();
        if declaration.arity == prototype.parameters.as_ref().map(Vec::len) {
            if is_definition && is_defined {
                batch.lower_postponed(self);
                self.declarations.table[earlier].definition = None;
            }
        // With other parameters it is another function. That is no way to lose a definition to an
        // `extern`, or to leave callers with one that can never be defined.
        } else if if is_defined { is_definition } else { self.live_callers(earlier).is_empty() } {
            let name = declaration.name.clone();
            self.declarations.release(&name);
        }
    }

    fn define(&mut self, function: FunctionId, definition: EntryId) {
        if let Some(before) = self.functions[function].definition.replace(definition) {
            for (callee, _) in self.entries[before].calls() {
                self.functions[callee].callers.remove(&function);
            }
        }
        for (callee, _) in self.entries[definition].calls() {
            self.functions[callee].callers.insert(function);
        }
        let mut pending = vec![function];
        while let Some(id) = pending.pop() {
            let had_code = self.functions[id].version.take().is_some();
            if had_code {
                pending.extend(&self.functions[id].callers);
            }
            if self.options.is_eager && (had_code || id == function) {
                self.stale.push(id);
            }
        }
    }

    /// The warning for callers of a function whose name has gone to the definition at `span`.
    fn left_behind(&self, function: FunctionId, span: Span) -> Option<Diagnostic> {
        let callers = self.live_callers(function);
        let first = abbreviate(&self.declarations.table[*callers.first()?].name);
        let (who, verb) = match callers.len() - 1 {
            0 => (format!("`{first}`"), "calls"),
            others => (format!("`{first}` and {}", count(others, "other function")), "call"),
        };
        let declaration = &self.declarations.table[function];
        let (name, parameters) = (abbreviate(&declaration.name), declaration.arity?);
        let message =
            format!("{who} still {verb} the `{name}` that has {}", count(parameters, "parameter"));
        let warning = Diagnostic::warning("earlier-definition", span, message);
        Some(warning.help("enter a caller again to make it call this one"))
    }

    /// Whether the function's name still means it.
    fn has_name(&self, function: FunctionId) -> bool {
        self.declarations.find(&self.declarations.table[function].name) == Some(function)
    }

    /// The other functions that call `function` and that an expression could still reach.
    fn live_callers(&self, function: FunctionId) -> Vec<FunctionId> {
        let is_live = |&start: &FunctionId| {
            let (mut seen, mut pending) = (FxHashSet::from_iter([function]), vec![start]);
            while let Some(id) = pending.pop() {
                if seen.insert(id) {
                    if self.has_name(id) {
                        return true;
                    }
                    pending.extend(&self.functions[id].callers);
                }
            }
            false
        };
        let mut callers: Vec<_> =
            self.functions[function].callers.iter().copied().filter(is_live).collect();
        callers.sort();
        callers
    }

    fn definition(&self, function: FunctionId) -> Option<&Entry> {
        self.functions[function].definition.map(|entry| &self.entries[entry])
    }
}
