//! Writes a session as a source file that means the same.
//!
//! Items keep their text and their order, because how a text parses depends on the operators
//! declared before it. A definition that has been replaced is left out, and an `extern` does what
//! is still needed of it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, EntryId, Session};
use crate::ir::FunctionId;
use crate::kaleidoscope::ast::{ItemKind, Notation};
use crate::source::{Sources, Span};
use crate::support::Id;

impl Session {
    /// The functions as they now are, and the expressions that ran and would give the same again.
    pub fn source_text(&self, sources: &Sources) -> String {
        let live = self.live_functions();
        let (out, declared, replaced_operators, semicolon) = Default::default();
        let renamed = live.iter().filter(|&&id| !self.has_name(id));
        let new_names = renamed.map(|&id| (id, self.new_name(id))).collect();
        let mut writer = Writer {
            session: self,
            sources,
            new_names,
            out,
            declared,
            replaced_operators,
            semicolon,
        };
        for (id, entry) in self.entries.iter() {
            match entry.resolution.function {
                Some(function) if live.contains(&function) => writer.declaration(id, function),
                None if self.is_repeatable(entry) => writer.item(entry),
                _ => {}
            }
        }
        writer.out
    }

    /// Those that have a name, and what they call.
    fn live_functions(&self) -> FxHashSet<FunctionId> {
        let mut pending: Vec<_> = self.functions.ids().filter(|&id| self.has_name(id)).collect();
        let mut live = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if let (true, Some(definition)) = (live.insert(id), self.definition(id)) {
                pending.extend(definition.calls().map(|(callee, _)| callee));
            }
        }
        live
    }

    fn is_repeatable(&self, expression: &Entry) -> bool {
        let Some(ran_before) = expression.ran_before else { return false };
        expression.calls().all(|(callee, span)| {
            // The call of `main()` at the end of a file stands on the name in its definition.
            let is_written = self.declarations.table[callee].definition != Some(span);
            let is_same = self.functions[callee].version.is_some_and(|it| it < ran_before);
            is_written && is_same && self.has_name(callee)
        })
    }

    /// An unused name for a function that has lost its own.
    pub(super) fn new_name(&self, function: FunctionId) -> String {
        let mut name =
            format!("{}_old{}", self.declarations.table[function].name, function.index());
        while self.declarations.find(&name).is_some() {
            name.push('_');
        }
        name
    }
}

struct Writer<'a> {
    session: &'a Session,
    sources: &'a Sources,
    new_names: FxHashMap<FunctionId, String>,
    out: String,
    declared: FxHashSet<FunctionId>,
    /// Those left out since the last item. They gave their operators a precedence.
    replaced_operators: BTreeMap<FunctionId, &'a Entry>,
    /// The declaration that has made `;` an operator, so that it no longer ends an item.
    semicolon: Option<&'a Entry>,
}

impl<'a> Writer<'a> {
    fn declaration(&mut self, id: EntryId, function: FunctionId) {
        let entry = &self.session.entries[id];
        let prototype = entry.item.prototype().expect("the entry declares a function");
        let is_operator = prototype.notation != Notation::Function;
        let is_kept = match entry.item.kind {
            ItemKind::Definition(..) => self.session.functions[function].definition == Some(id),
            _ => is_operator || !self.declared.contains(&function),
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
        self.declared.extend(entry.resolution.function);
        for (callee, _) in entry.calls() {
            let definition = self.session.definition(callee);
            if let Some(definition) = definition.filter(|_| !self.declared.contains(&callee)) {
                self.declare(definition);
            }
        }
        if let Some(semicolon) = self.semicolon.filter(|_| entry.item.prototype().is_none()) {
            // Only a keyword can now keep this expression out of the item before it.
            self.declare(semicolon);
        }
        let (before, after) = comments(self.sources, entry.item.span);
        let text = self.text(entry);
        if !self.out.is_empty() && (!before.is_empty() || text.contains('\n')) {
            self.out.push('\n');
        }
        self.out.extend(before.into_iter().flat_map(|comment| [comment, "\n"]));
        self.out.push_str(&text);
        self.end(entry, after);
    }

    /// Writes an `extern` for what `entry` declares.
    fn declare(&mut self, entry: &'a Entry) {
        let Some((prototype, function)) = entry.item.prototype().zip(entry.resolution.function)
        else {
            unreachable!("an expression declares nothing")
        };
        let name = self.sources.text(prototype.name);
        let head = match prototype.notation {
            Notation::Function => self.new_names.get(&function).map_or(name, |it| it).to_owned(),
            Notation::Unary => format!("unary {name} "),
            Notation::Binary { precedence } => format!("binary {name} {precedence} "),
        };
        let parameters = prototype.parameters.iter().flatten();
        let parameters: Vec<_> =
            parameters.map(|&it| self.sources.text(entry.item.tree.bindings[it])).collect();
        self.out += &format!("extern {head}({})", parameters.join(" "));
        self.declared.insert(function);
        self.end(entry, None);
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

    /// The item as it was written, but for new names and plain line breaks.
    fn text(&self, entry: &Entry) -> String {
        let own_name = entry.resolution.function.zip(entry.item.prototype().map(|it| it.name));
        let names = own_name.into_iter().chain(entry.calls());
        let changes: BTreeMap<_, _> =
            names.filter_map(|(id, span)| Some((span, self.new_names.get(&id)?))).collect();
        let (mut text, mut rest) = (String::new(), entry.item.span);
        for (old, new) in changes {
            text.extend([self.sources.text(Span { end: old.start, ..rest }), new]);
            rest.start = old.end;
        }
        (text + self.sources.text(rest)).replace("\r\n", "\n").replace('\r', "\n")
    }
}

/// The comments on the lines above an item, and the one that ends its last line.
fn comments(sources: &Sources, item: Span) -> (Vec<&str>, Option<&str>) {
    let (source, line) = (sources.file(item.file), sources.position(item).line);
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
