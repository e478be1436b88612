//! Questions about a session, which leave it as it is.

use super::batch::symbol;
use super::{EntryId, Session};
use crate::diagnostic::{Diagnostic, abbreviate, closest};
use crate::ir::Module;
use crate::kaleidoscope::ast::Item;
use crate::kaleidoscope::declarations::DeclarationId;
use crate::kaleidoscope::lexer::KEYWORDS;
use crate::kaleidoscope::lower::Output;
use crate::kaleidoscope::operators::SOFT_KEYWORDS;
use crate::kaleidoscope::parser::Parser;
use crate::kaleidoscope::resolve::Declared;
use crate::kaleidoscope::types::BUILT_IN;
use crate::kaleidoscope::{library, lower, print, symbols};
use crate::source::{Sources, Span};

#[derive(Debug, thiserror::Error)]
#[error("`{name}` has no definition{}", hint(.meant))]
pub struct NoDefinition {
    name: String,
    meant: Option<String>,
}

fn hint(meant: &Option<String>) -> String {
    meant.as_ref().map_or_else(String::new, |meant| format!("; did you mean `{meant}`?"))
}

impl Session {
    /// The functions that have a definition.
    pub fn defined_names(&self) -> impl Iterator<Item = &str> {
        self.declarations.names().filter(|name| self.defined(name).is_some())
    }

    /// The keywords, and the names of types, globals and functions.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let known = &self.declarations;
        let globals = known.global_ids.keys().map(String::as_str);
        let declared = known.names().chain(globals).chain(known.types.struct_names());
        let others = ["catch", "false", "struct", "true"];
        let fixed =
            KEYWORDS.into_iter().chain(SOFT_KEYWORDS).chain(others).chain(BUILT_IN.map(|it| it.0));
        let words = declared.chain(library::names()).chain(fixed.map(|name| -> &str { name }));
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
            name => self.defined(name).map(|(_, definition)| &self.entries[definition]),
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
    pub fn module_of(&self, sources: &Sources, name: &str) -> Result<Module, NoDefinition> {
        let Some((function, entry)) = self.defined(name) else {
            let meant = closest(name, self.defined_names()).map(str::to_owned);
            return Err(NoDefinition { name: abbreviate(name).into(), meant });
        };
        let checked = self.checked(sources, entry);
        let mut output = Output::new(vec![checked.item.span.file], self.has_errors_to_catch);
        output.runtime.is_in_session = true;
        let callees = self.entries[entry].calls().map(|call| call.callee);
        for id in [function].into_iter().chain(callees) {
            let named = Declared::Function(id);
            self.declare(&mut output, id, || {
                if self.has_name(named) { symbol(self, id) } else { self.new_name(named) }
            });
        }
        for id in self.entries[entry].globals() {
            if !output.globals.contains_key(&id) {
                let symbol = symbols::private_global(&self.declarations.globals[id].name);
                output.declare_global(&self.declarations, id, symbol);
            }
        }
        lower::definition(checked, &mut output);
        Ok(output.module)
    }

    /// An operator may be named as `binary|`, `binary |` or `|`.
    fn defined(&self, name: &str) -> Option<(DeclarationId, EntryId)> {
        let name = match name.split_once(' ') {
            Some((notation @ ("unary" | "binary"), rest)) => [notation, rest.trim_start()].concat(),
            _ => name.to_owned(),
        };
        let is_operator = name.starts_with(|it: char| it.is_ascii_punctuation() && it != '_');
        let prefixes: &[_] = if is_operator { &["binary", "unary"] } else { &[""] };
        prefixes.iter().find_map(|prefix| {
            let function = self.declarations.find(&format!("{prefix}{name}"))?;
            Some((function, self.functions[function].definition?))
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
