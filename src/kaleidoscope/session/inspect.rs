//! Questions about a session, which leave it as it is.

use rustc_hash::FxHashMap;

use super::batch::{redirect_calls, symbol};
use super::{Entry, Session};
use crate::diagnostic::{Diagnostic, abbreviate, closest};
use crate::ir::{FunctionId, Language, Module};
use crate::kaleidoscope::ast::Item;
use crate::kaleidoscope::lexer::KEYWORDS;
use crate::kaleidoscope::parser::Parser;
use crate::kaleidoscope::{library, lower, print};
use crate::source::{Sources, Span};

impl Session {
    /// The functions that have a definition.
    pub fn defined_names(&self) -> impl Iterator<Item = &str> {
        self.declarations.names().filter(|name| self.defined(name).is_some())
    }

    /// The keywords, and the functions that can be called by name.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let declared = self.declarations.names();
        let library = library::functions().map(|(name, _)| name).chain(KEYWORDS);
        let words = declared.chain(library.map(|name| -> &str { name }));
        words.filter(|word| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'))
    }

    /// Whether all that is wrong with the syntax of `text` is that it ends too soon.
    pub fn is_incomplete(&mut self, sources: &Sources, text: Span) -> bool {
        self.parse(sources, text).1.first().is_some_and(|error| error.code == "unexpected-end")
    }

    /// The syntax tree of what `subject` names, or else of the items that it holds. If it is empty,
    /// that of the latest item.
    pub fn syntax_tree(&mut self, sources: &Sources, subject: Span) -> (String, Vec<Diagnostic>) {
        let named = match sources.text(subject) {
            "" => self.entries.values().next_back(),
            name => self.defined(name).map(|(_, definition)| definition),
        };
        let mut out = String::new();
        let mut show =
            |item: &Item| print::print_item(&mut out, sources.file(item.span.file), item);
        let diagnostics = match named {
            Some(entry) => {
                show(&entry.item);
                Vec::new()
            }
            None => {
                let (items, diagnostics) = self.parse(sources, subject);
                items.iter().filter(|_| diagnostics.is_empty()).for_each(show);
                diagnostics
            }
        };
        (out, diagnostics)
    }

    /// A module that defines the function `name` and only declares those that it calls.
    pub fn module_of(&self, sources: &Sources, name: &str) -> Result<Module, String> {
        let Some((function, entry)) = self.defined(name) else {
            let hint = closest(name, self.defined_names());
            let hint = hint.map_or(String::new(), |meant| format!("; did you mean `{meant}`?"));
            return Err(format!("`{}` has no definition{hint}", abbreviate(name)));
        };
        let mut module = Module::new(Language::Kaleidoscope, vec![entry.item.span.file]);
        let item = (&entry.item, &entry.resolution);
        let mut body = lower::definition(sources, item, &self.declarations, &module.types);
        let mut ids = FxHashMap::default();
        let mut declare = |id| {
            *ids.entry(id).or_insert_with(|| {
                let symbol = if self.has_name(id) { symbol(self, id) } else { self.new_name(id) };
                module.functions.push(lower::declare(&self.declarations.table[id], symbol))
            })
        };
        let id = declare(function);
        redirect_calls(&mut body, declare);
        module.functions[id].body = Some(body);
        Ok(module)
    }

    /// An operator may be named as `binary|`, `binary |` or `|`.
    fn defined(&self, name: &str) -> Option<(FunctionId, &Entry)> {
        let name = match name.split_once(' ') {
            Some((notation @ ("unary" | "binary"), rest)) => [notation, rest.trim_start()].concat(),
            _ => name.to_owned(),
        };
        let is_operator = name.starts_with(|it: char| it.is_ascii_punctuation() && it != '_');
        let prefixes: &[_] = if is_operator { &["binary", "unary"] } else { &[""] };
        prefixes.iter().find_map(|prefix| {
            let function = self.declarations.find(&format!("{prefix}{name}"))?;
            Some((function, self.definition(function)?))
        })
    }

    fn parse(&mut self, sources: &Sources, text: Span) -> (Vec<Item>, Vec<Diagnostic>) {
        let checkpoint = self.operators.checkpoint();
        let mut parser = Parser::within(text, sources.file(text.file), &mut self.operators);
        let items = std::iter::from_fn(|| parser.next_item()).collect();
        let diagnostics = parser.take_diagnostics();
        self.operators.roll_back(checkpoint);
        (items, diagnostics)
    }
}
