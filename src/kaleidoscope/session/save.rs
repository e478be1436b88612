//! Writes a session as a source file that means the same.
//!
//! Items keep their text and their order, because how a text parses depends on the operators
//! declared before it. A definition that has been replaced is left out, and an `extern` does what
//! is still needed of it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Call, Entry, EntryId, Session};
use crate::kaleidoscope::ast::{Annotation, ExprId, ItemKind, Notation, VarBinding};
use crate::kaleidoscope::declarations::{DeclarationId, VariableId};
use crate::kaleidoscope::resolve::Declared;
use crate::kaleidoscope::types::Ty;
use crate::source::{Sources, Span};
use crate::support::Id;

impl Session {
    /// The definitions as they now are, and the expressions that ran and would do the same again.
    pub fn source_text(&self, sources: &Sources) -> String {
        let live = self.live();
        let renamed = live.iter().filter(|&&id| !self.has_name(id));
        let mut writer = Writer {
            session: self,
            sources,
            new_names: renamed.map(|&id| (id, self.new_name(id))).collect(),
            out: String::new(),
            declared: FxHashSet::default(),
            replaced_operators: BTreeMap::new(),
            semicolon: None,
        };
        for (id, entry) in self.entries.iter() {
            match entry.resolution.declared {
                Some(declared) if !live.contains(&declared) => {}
                Some(Declared::Function(function)) => writer.declaration(id, function),
                Some(declared @ Declared::Struct(_)) if writer.declared.contains(&declared) => {}
                None if !self.is_repeatable(entry) => {}
                _ => writer.item(entry),
            }
        }
        writer.out
    }

    /// What has a name, and all that it needs.
    fn live(&self) -> FxHashSet<Declared> {
        let mut needs: FxHashMap<Declared, Vec<Declared>> = FxHashMap::default();
        for (id, entry) in self.entries.iter() {
            let Some(declared) = entry.resolution.declared else { continue };
            let is_replaced = matches!(entry.item.kind, ItemKind::Definition(..))
                && entry
                    .resolution
                    .function()
                    .is_some_and(|it| self.functions[it].definition != Some(id));
            let mentions = entry.mentions().filter(|_| !is_replaced);
            needs.entry(declared).or_default().extend(mentions.map(|(named, _)| named));
        }
        let mut pending: Vec<_> = needs.keys().copied().filter(|&id| self.has_name(id)).collect();
        let mut live = FxHashSet::default();
        while let Some(id) = pending.pop() {
            live.insert(id);
            pending.extend(needs.remove(&id).into_iter().flatten());
        }
        live
    }

    fn is_repeatable(&self, expression: &Entry) -> bool {
        let Some(ran_before) = expression.ran_before else { return false };
        expression.mentions().all(|(named, _)| self.has_name(named))
            && expression.calls().all(|Call { callee, span }| {
                // The call of `main()` at the end of a file stands on the name in its definition.
                let is_written = self.declarations.table[callee].definition != Some(span);
                is_written && self.functions[callee].version.is_some_and(|it| it < ran_before)
            })
    }

    /// An unused name for something that has lost its own.
    pub(super) fn new_name(&self, declared: Declared) -> String {
        let number = match declared {
            Declared::Function(id) => id.index(),
            Declared::Global(id) => id.index(),
            Declared::Struct(id) => id.index(),
        };
        let known = &self.declarations;
        let mut name = format!("{}_old{number}", self.name(declared));
        while known.find(&name).is_some()
            || known.global_ids.contains_key(&name)
            || known.types.find_struct(&name).is_some()
        {
            name.push('_');
        }
        name
    }
}

struct Writer<'a> {
    session: &'a Session,
    sources: &'a Sources,
    new_names: FxHashMap<Declared, String>,
    out: String,
    declared: FxHashSet<Declared>,
    /// Those left out since the last item. They gave their operators a precedence.
    replaced_operators: BTreeMap<DeclarationId, &'a Entry>,
    /// The declaration that has made `;` an operator, so that it no longer ends an item.
    semicolon: Option<&'a Entry>,
}

impl<'a> Writer<'a> {
    fn declaration(&mut self, id: EntryId, function: DeclarationId) {
        let entry = &self.session.entries[id];
        let prototype = entry.item.prototype().expect("the entry declares a function");
        let is_operator = prototype.notation != Notation::Function;
        let is_kept = match entry.item.kind {
            ItemKind::Definition(..) => self.session.functions[function].definition == Some(id),
            _ => is_operator || !self.declared.contains(&Declared::Function(function)),
        };
        if is_kept {
            // Without a precedence of its own, an operator keeps the one from before.
            let after_name = Span { start: prototype.name.end, ..entry.item.span };
            if prototype.notation == Notation::Unary
                || self.sources.text(after_name).trim_start().starts_with(char::is_numeric)
            {
                self.replaced_operators.remove(&function);
            }
            self.item(entry);
        } else if is_operator {
            self.replaced_operators.insert(function, entry);
        }
    }

    fn item(&mut self, entry: &'a Entry) {
        for replaced in std::mem::take(&mut self.replaced_operators).into_values() {
            self.declare(replaced);
        }
        let is_first = entry.resolution.declared.is_some_and(|it| self.declared.insert(it));
        for Call { callee, .. } in entry.calls() {
            let definition = self.session.definition(callee);
            let is_declared = self.declared.contains(&Declared::Function(callee));
            if let Some(definition) = definition.filter(|_| !is_declared) {
                self.declare(definition);
            }
        }
        if let Some(semicolon) =
            self.semicolon.filter(|_| entry.item.prototype().is_none() && !is_first)
        {
            // Only a keyword can now keep this expression out of the item before it.
            self.declare(semicolon);
        }
        let (before, after) = comments(self.sources, entry.item.span);
        let text = match (&entry.item.kind, entry.resolution.declared) {
            (&ItemKind::Global(binding), Some(Declared::Global(id))) => {
                self.global(entry, binding, id, is_first)
            }
            _ => self.text(entry, entry.item.span),
        };
        if !self.out.is_empty() && (!before.is_empty() || text.contains('\n')) {
            self.out.push('\n');
        }
        self.out.extend(before.into_iter().flat_map(|comment| [comment, "\n"]));
        self.out.push_str(&text);
        self.end(entry, after);
    }

    /// Writes an `extern` for what `entry` declares.
    fn declare(&mut self, entry: &'a Entry) {
        let Some((prototype, function)) = entry.item.prototype().zip(entry.resolution.function())
        else {
            unreachable!("an expression declares nothing")
        };
        let name = self.sources.text(prototype.name);
        let head = match prototype.notation {
            Notation::Function => self.name(Declared::Function(function)).to_owned(),
            Notation::Unary => format!("unary {name} "),
            Notation::Binary { precedence } => format!("binary {name} {precedence} "),
        };
        let tree = &entry.item.tree;
        let typed = |name: &str, annotation: Option<&Annotation>| match annotation {
            Some(annotation) => format!("{name}: {}", self.text(entry, annotation.span)),
            None => name.to_owned(),
        };
        let parameters = prototype.parameters.iter().flatten();
        let parameters: Vec<_> = parameters
            .map(|it| typed(self.sources.text(tree.bindings[*it]), tree.annotations.get(it)))
            .collect();
        let separator = if parameters.iter().any(|it| it.contains(':')) { ", " } else { " " };
        let head = typed(&head, prototype.result.as_ref());
        self.out += &format!("extern {head}({})", parameters.join(separator));
        self.declared.insert(Declared::Function(function));
        self.end(entry, None);
    }

    /// A file defines a global once, so a later binding is written as an assignment. One that did
    /// not run to its end left the global as it was.
    fn global(&self, entry: &Entry, binding: VarBinding, id: VariableId, is_first: bool) -> String {
        let name = self.name(Declared::Global(id));
        let types = &self.session.declarations.types;
        let ty = self.session.declarations.globals[id].ty;
        let value = match (binding.initialiser, ty) {
            _ if is_first && entry.ran_before.is_some() => {
                return format!("def var {}", self.text(entry, binding.span));
            }
            _ if is_first => {
                let base = match types.base(ty) {
                    Ty::Struct(structure) => self.name(Declared::Struct(structure)).to_owned(),
                    other => types.spell(other),
                };
                let lengths = types.lengths(ty).iter().map(|it| format!("[{}]", it.unwrap_or(0)));
                return format!("def var {name}: {base}{}", lengths.collect::<String>());
            }
            _ if entry.ran_before.is_none() => name.to_owned(),
            (Some(value), _) => format!(
                "({})",
                self.text(
                    entry,
                    Span { start: self.after_equals(entry, binding, value), ..binding.span }
                )
                .trim_start()
            ),
            (None, Ty::Bool) => "false".to_owned(),
            (None, Ty::String) => "\"\"".to_owned(),
            (None, _) => "0".to_owned(),
        };
        format!("{name} = {value}")
    }

    /// Where the initialiser of a scalar starts, with any parentheses.
    fn after_equals(&self, entry: &Entry, binding: VarBinding, value: ExprId) -> u32 {
        let before = Span { end: entry.item.tree[value].span.start, ..binding.span };
        let equals = self.sources.text(before).find('=').expect("an initialiser follows `=`");
        binding.span.start + equals as u32 + 1
    }

    fn name(&self, declared: Declared) -> &str {
        self.new_names.get(&declared).map_or(self.session.name(declared), |it| it)
    }

    fn end(&mut self, entry: &'a Entry, comment: Option<&str>) {
        if self.semicolon.is_none() {
            self.out.push(';');
        }
        self.out.extend(comment.into_iter().flat_map(|comment| ["  ", comment]));
        self.out.push('\n');
        if entry.item.prototype().is_some_and(|it| it.function_name(self.sources) == "binary;") {
            self.semicolon = Some(entry);
        }
    }

    /// Part of an item as it was written, but for new names and plain line breaks.
    fn text(&self, entry: &Entry, part: Span) -> String {
        let own_name = entry.resolution.declared.zip(entry.item.name());
        let names = own_name.into_iter().chain(entry.mentions());
        let names = names.filter(|(_, span)| part.range().contains(&span.range().start));
        let changes: BTreeMap<_, _> =
            names.filter_map(|(id, span)| Some((span, self.new_names.get(&id)?))).collect();
        let mut text = String::new();
        let mut rest = part;
        for (old, new) in changes {
            text.extend([self.sources.text(Span { end: old.start, ..rest }), new]);
            rest.start = old.end;
        }
        (text + self.sources.text(rest)).replace("\r\n", "\n").replace('\r', "\n")
    }
}

/// The comments on the lines above an item, and the one that ends its last line.
fn comments(sources: &Sources, item: Span) -> (Vec<&str>, Option<&str>) {
    let source = sources.file(item.file);
    let line = sources.position(item).line;
    let indentation =
        sources.text(Span { start: source.line_start(line), end: item.start, ..item });
    let above = (1..line).rev().take_while(|_| indentation.trim_end().is_empty());
    let above = above.map(|line| source.line_text(line).trim());
    let above = above.take_while(|text| text.is_empty() || text.starts_with('#'));
    let mut before: Vec<_> = above.skip_while(|text| text.is_empty()).collect();
    before.reverse();
    before.drain(..before.iter().take_while(|text| text.is_empty()).count());
    let rest = source.text()[item.end as usize..].trim_start_matches([' ', '\t', ';']);
    (before, rest.starts_with('#').then(|| rest.split(['\r', '\n']).next()).flatten())
}
