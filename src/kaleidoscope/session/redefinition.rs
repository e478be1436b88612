//! What becomes of the earlier meaning of a name that is declared again.

use super::Session;
use crate::diagnostic::{Diagnostic, abbreviate, count};
use crate::kaleidoscope::ast::{Item, ItemKind};
use crate::kaleidoscope::declarations::{Declaration, DeclarationId, Declarations, VariableId};
use crate::kaleidoscope::resolve::Declared;
use crate::kaleidoscope::types::StructId;
use crate::source::{Sources, Span};

/// A name that an item declares, with what it meant before, in case the item has an error.
pub enum Backup {
    Nothing,
    Function(String, Option<(DeclarationId, Declaration)>),
    Global(String, Option<VariableId>),
    Struct(String, Option<StructId>),
}

impl Backup {
    pub fn new(sources: &Sources, item: &Item, known: &Declarations) -> Self {
        let name = item.name().map_or("", |span| sources.text(span));
        match &item.kind {
            ItemKind::Expression(_) => Backup::Nothing,
            ItemKind::Global(_) => Backup::Global(name.into(), known.global_ids.get(name).copied()),
            ItemKind::Struct { .. } => Backup::Struct(name.into(), known.types.find_struct(name)),
            ItemKind::Definition(prototype, _) | ItemKind::Extern(prototype) => {
                let name = prototype.function_name(sources);
                let earlier = known.find(&name).map(|id| (id, known.table[id].clone()));
                Backup::Function(name, earlier)
            }
        }
    }

    pub fn earlier(&self) -> Option<Declared> {
        match self {
            Backup::Nothing => None,
            Backup::Function(_, earlier) => earlier.as_ref().map(|it| Declared::Function(it.0)),
            Backup::Global(_, earlier) => earlier.map(Declared::Global),
            Backup::Struct(_, earlier) => earlier.map(Declared::Struct),
        }
    }

    pub fn restore(self, known: &mut Declarations) {
        match self {
            Backup::Nothing => {}
            Backup::Function(_, Some((id, declaration))) => known.restore(id, declaration),
            Backup::Function(name, None) => known.release(&name),
            Backup::Global(name, Some(id)) => _ = known.global_ids.insert(name, id),
            Backup::Global(name, None) => _ = known.global_ids.remove(&name),
            Backup::Struct(name, earlier) => known.types.rebind(&name, earlier),
        }
    }
}

impl Session {
    /// The warning for the users of something whose name has gone to the definition at `span`.
    pub(super) fn left_behind(&self, replaced: Declared, span: Span) -> Option<Diagnostic> {
        let users = self.users(replaced);
        let first = abbreviate(self.name(*users.first()?));
        let name = abbreviate(self.name(replaced));
        let (verb, user) = match replaced {
            Declared::Function(_) => ("call", "caller"),
            _ => ("use", "definition"),
        };
        let who = match (users.len() - 1, replaced) {
            (0, _) => format!("`{first}` still {verb}s"),
            (others, Declared::Struct(_)) => {
                format!("`{first}` and {} still {verb}", count(others, "other"))
            }
            (others, _) => {
                format!("`{first}` and {} still {verb}", count(others, "other function"))
            }
        };
        let arity = |id| self.declarations.table[id].known_signature().parameters.len();
        let what = match (replaced, self.declarations.find(self.name(replaced))) {
            (Declared::Function(old), Some(new)) if arity(old) != arity(new) => {
                format!("the `{name}` that has {}", count(arity(old), "parameter"))
            }
            _ => format!("the earlier `{name}`"),
        };
        let warning = Diagnostic::warning("earlier-definition", span, format!("{who} {what}"));
        Some(warning.help(format!("enter a {user} again to make it {verb} this one")))
    }

    /// What still depends on `used`, oldest first.
    fn users(&self, used: Declared) -> Vec<Declared> {
        if let Declared::Function(function) = used {
            return self.live_callers(function).into_iter().map(Declared::Function).collect();
        }
        let mentioning = self.entries.iter().filter(|(_, it)| it.mentions().any(|it| it.0 == used));
        let users = mentioning.filter_map(|(id, entry)| {
            let is_current = match entry.resolution.declared? {
                Declared::Function(function) => self.functions[function].definition == Some(id),
                // An initialiser has had its value, but a type lasts.
                Declared::Global(_) | Declared::Struct(_) => matches!(used, Declared::Struct(_)),
            };
            entry.resolution.declared.filter(|&user| is_current && self.has_name(user))
        });
        users.collect()
    }
}
