//! A program that grows an item at a time, for the REPL.
//!
//! A call means the function's latest definition. Nothing is patched to make that so: a new
//! definition makes the code of its callers stale, and stale code is lowered again, under fresh
//! symbols, when an expression next needs it. So the session keeps every item's tree.

mod batch;
mod inspect;
mod redefinition;
mod save;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ast::{ExprKind, Item, ItemKind};
use super::declarations::{DeclarationId, Declarations, VariableId};
use super::externs;
use super::library::Special;
use super::lint::Linter;
use super::lower::Checked;
use super::operators::Operators;
use super::parser::Parser;
use super::resolve::{Declared, Meaning, Resolution, Resolver};
use super::types::Signature;
use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span};
use crate::support::{Id, Table, define_id};
use batch::BatchBuilder;
pub use batch::{Batch, Evaluation, Step};
use redefinition::Backup;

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
    functions: Table<DeclarationId, Function>,
    /// The globals that have storage, each with the version that was next when it got that.
    stored: FxHashMap<VariableId, Version>,
    /// Whether any item so far has a `raise` or a `try`. Code from before then needs no tests for
    /// errors: it goes stale if anything that it calls changes.
    has_errors_to_catch: bool,
    entries: Table<EntryId, Entry>,
    linter: Linter,
    /// Defined functions that may have no version, oldest first. Kept only if eager.
    stale: Vec<DeclarationId>,
    next_version: Version,
}

#[derive(Default)]
struct Function {
    definition: Option<EntryId>,
    callers: FxHashSet<DeclarationId>,
    /// Its code, unless that is stale. If it has a version, so has everything that it calls.
    version: Option<Version>,
}

/// An item without errors.
struct Entry {
    item: Item,
    resolution: Resolution,
    /// For an expression or a global that has run to its end: the first version made after it was lowered.
    ran_before: Option<Version>,
}

#[derive(Clone, Copy)]
struct Call {
    callee: DeclarationId,
    span: Span,
}

impl Entry {
    /// Each function, global and struct that the item names, and where.
    fn mentions(&self) -> impl Iterator<Item = (Declared, Span)> {
        let in_expressions = self.resolution.meanings.iter().filter_map(|(id, &meaning)| {
            let named = match meaning {
                Meaning::Function(function) => Declared::Function(function),
                Meaning::Global(global) => Declared::Global(global),
                Meaning::Constructor(structure) => Declared::Struct(structure),
                _ => return None,
            };
            let expr = &self.item.tree[id];
            Some(match expr.kind {
                ExprKind::Call { callee: name, .. } => (named, name),
                ExprKind::Unary { operator, .. } | ExprKind::Binary { operator, .. } => {
                    (named, operator)
                }
                _ => (named, expr.span),
            })
        });
        let in_types = self.resolution.named_structs.iter();
        in_expressions.chain(in_types.map(|&(id, span)| (Declared::Struct(id), span)))
    }

    fn calls(&self) -> impl Iterator<Item = Call> {
        self.mentions().filter_map(|(named, span)| match named {
            Declared::Function(callee) => Some(Call { callee, span }),
            _ => None,
        })
    }

    /// The globals that its code needs.
    fn globals(&self) -> impl Iterator<Item = VariableId> {
        let named = self.mentions().map(|(named, _)| named).chain(self.resolution.declared);
        named.filter_map(|named| if let Declared::Global(id) = named { Some(id) } else { None })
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
        let mut resolver = Resolver::new(context.sources);
        resolver.allows_redefinition = true;
        let mut batch = BatchBuilder::new(context, self);
        let first_new = self.declarations.table.len();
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
        let new = self.declarations.table.values().skip(first_new);
        resolver.diagnostics.extend(new.filter_map(externs::untyped));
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
            || !declaration.known_signature().parameters.is_empty()
            || entries.any(|entry| matches!(entry.item.kind, ItemKind::Expression(_)))
        {
            return None;
        }
        let item = Item::call_of(declaration.definition?);
        let mut resolver = Resolver::new(context.sources);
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
        self.stored.retain(|_, version| *version < batch.first_version);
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
        let backup = Backup::new(batch.context.sources, &item, &self.declarations);
        let known = resolver.diagnostics.len();
        let signature = self.with_declarations(resolver, |resolver| resolver.begin(&item));
        if let Some(Declared::Function(earlier)) = backup.earlier() {
            let is_definition = matches!(item.kind, ItemKind::Definition(..));
            self.make_way(earlier, signature.as_ref(), is_definition, batch);
        }
        let resolution =
            self.with_declarations(resolver, |it| it.finish(&item, signature.as_ref()));
        if resolver.diagnostics[known..].iter().any(Diagnostic::is_error) {
            backup.restore(&mut self.declarations);
            return false;
        }
        self.has_errors_to_catch |= item.has_try()
            || resolution.meanings.values().any(|&it| it == Meaning::Special(Special::Raise));
        let sources = batch.context.sources;
        let declarations = &self.declarations;
        let checked = Checked { sources, item: &item, resolution: &resolution, declarations };
        resolver.diagnostics.extend(self.linter.item(checked));
        let declared = resolution.declared;
        let entry = self.entries.push(Entry { item, resolution, ran_before: None });
        if let (ItemKind::Definition(..), Some(Declared::Function(function))) =
            (&self.entries[entry].item.kind, declared)
        {
            self.define(function, entry);
        }
        let item = &self.entries[entry].item;
        if let Some(replaced) = backup.earlier().filter(|&earlier| Some(earlier) != declared)
            && !matches!(item.kind, ItemKind::Extern(_))
        {
            resolver.diagnostics.extend(item.name().and_then(|it| self.left_behind(replaced, it)));
        }
        if matches!(item.kind, ItemKind::Expression(_) | ItemKind::Global(_)) {
            batch.postpone(entry, resolver.diagnostics.len());
        }
        true
    }

    /// Lets a prototype declare the name of `earlier` anew, where a file could not.
    fn make_way(
        &mut self,
        earlier: DeclarationId,
        signature: Option<&Signature>,
        is_definition: bool,
        batch: &mut BatchBuilder,
    ) {
        let declaration = &self.declarations.table[earlier];
        let is_defined = declaration.definition.is_some();
        if declaration.signature.as_ref() == signature {
            if is_definition && is_defined {
                batch.lower_postponed(self);
                self.declarations.table[earlier].definition = None;
            }
        // With other types it is another function. That is no way to lose a definition to an
        // `extern`, or to leave callers with one that can never be defined.
        } else if if is_defined { is_definition } else { self.live_callers(earlier).is_empty() } {
            let name = declaration.name.clone();
            self.declarations.release(&name);
        }
    }

    fn define(&mut self, function: DeclarationId, definition: EntryId) {
        if let Some(before) = self.functions[function].definition.replace(definition) {
            for Call { callee, .. } in self.entries[before].calls() {
                self.functions[callee].callers.remove(&function);
            }
        }
        for Call { callee, .. } in self.entries[definition].calls() {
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

    /// Whether its name still means it.
    fn has_name(&self, declared: Declared) -> bool {
        let known = &self.declarations;
        match declared {
            Declared::Function(id) => known.find(&known.table[id].name) == Some(id),
            Declared::Global(id) => known.global_ids.get(&known.globals[id].name) == Some(&id),
            Declared::Struct(id) => known.types.has_name(id),
        }
    }

    fn name(&self, declared: Declared) -> &str {
        match declared {
            Declared::Function(id) => &self.declarations.table[id].name,
            Declared::Global(id) => &self.declarations.globals[id].name,
            Declared::Struct(id) => &self.declarations.types.structs[id].name,
        }
    }

    /// The other functions that call `function` and that an expression could still reach.
    fn live_callers(&self, function: DeclarationId) -> Vec<DeclarationId> {
        let is_live = |&start: &DeclarationId| {
            let mut seen = FxHashSet::from_iter([function]);
            let mut pending = vec![start];
            while let Some(id) = pending.pop() {
                if seen.insert(id) {
                    if self.has_name(Declared::Function(id)) {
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

    fn checked<'a>(&'a self, sources: &'a Sources, entry: EntryId) -> Checked<'a> {
        let Entry { item, resolution, .. } = &self.entries[entry];
        Checked { sources, item, resolution, declarations: &self.declarations }
    }

    fn definition(&self, function: DeclarationId) -> Option<&Entry> {
        self.functions[function].definition.map(|entry| &self.entries[entry])
    }
}
