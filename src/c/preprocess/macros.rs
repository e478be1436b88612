//! The table of macros. A definition is kept after its `#undef`, since messages may point into it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Provenance;
use super::builtin::Builtin;
use crate::c::names::{Name, NameMap, Names};
use crate::c::token::{Token, spell};
use crate::source::Span;
use crate::support::{Table, define_id};

define_id!(MacroId);

#[derive(Default)]
pub struct Macros {
    pub definitions: Table<MacroId, Macro>,
    /// Every replacement list, one after the other.
    pub elements: Vec<Element>,
    current: NameMap<MacroId>,
    /// What `#pragma push_macro` has saved.
    pushed: FxHashMap<Name, Vec<Option<MacroId>>>,
    /// While a definition is read, the number of each of its parameters.
    pub parameter_numbers: NameMap<u32>,
}

pub struct Macro {
    pub name: Name,
    /// Its name in the definition.
    pub span: Span,
    pub provenance: Provenance,
    pub form: Form,
    /// A range of [`Macros::elements`].
    pub replacement: Range<usize>,
    pub is_expanding: bool,
}

#[derive(PartialEq, Eq)]
pub enum Form {
    Object,
    /// `linux` and `unix`. They are replaced only in directives, so variables may have those names.
    SystemName,
    Function(Parameters),
    Builtin(Builtin),
}

#[derive(Default, PartialEq, Eq)]
pub struct Parameters {
    pub names: Vec<Name>,
    /// The last parameter takes all the remaining arguments.
    pub is_variadic: bool,
}

/// One token of a replacement list.
#[derive(Clone, Copy)]
pub struct Element {
    pub token: Token,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    Parameter(u32),
    /// `#`.
    Stringize,
    /// `##`.
    Paste,
    /// `__VA_OPT__`, with the number of elements from here to its closing parenthesis, inclusive.
    Optional(u32),
}

impl Macros {
    #[inline]
    pub fn named(&self, name: Name) -> Option<MacroId> {
        self.current.get(name).copied()
    }

    pub fn define(&mut self, definition: Macro) -> MacroId {
        let name = definition.name;
        let id = self.definitions.push(definition);
        *self.current.slot(name) = Some(id);
        id
    }

    pub fn undefine(&mut self, name: Name) {
        *self.current.slot(name) = None;
    }

    pub fn push(&mut self, name: Name) {
        let current = self.named(name);
        self.pushed.entry(name).or_default().push(current);
    }

    /// Restores what [`Self::push`] saved, and tells whether there was anything.
    pub fn pop(&mut self, name: Name) -> bool {
        let Some(saved) = self.pushed.get_mut(&name).and_then(Vec::pop) else { return false };
        *self.current.slot(name) = saved;
        true
    }

    /// The macros that are defined now and have a replacement list, oldest first.
    pub fn in_force(&self) -> impl Iterator<Item = MacroId> {
        self.definitions.ids().filter(|&id| {
            self.named(self[id].name) == Some(id) && !matches!(self[id].form, Form::Builtin(_))
        })
    }

    /// Whether one may take the place of the other without a word (C17 6.10.3, paragraph 2).
    pub fn are_same(&self, first: MacroId, second: MacroId) -> bool {
        let essence = |id| self.tokens(id).map(|it| (it.kind, it.name, it.follows_space));
        self[first].form == self[second].form && essence(first).eq(essence(second))
    }

    /// The name and any parameters, as in `MAX(a,b)`.
    pub fn head(&self, id: MacroId, names: &Names) -> String {
        let name = &names[self[id].name];
        let Form::Function(parameters) = &self[id].form else { return name.to_owned() };
        let spellings: Vec<_> = parameters.names.iter().map(|&it| &names[it]).collect();
        let list = spellings.join(",");
        if !parameters.is_variadic {
            return format!("{name}({list})");
        }
        format!("{name}({}...)", list.strip_suffix("__VA_ARGS__").unwrap_or(&list))
    }

    pub fn replacement_text(&self, id: MacroId, names: &Names) -> String {
        spell(self.tokens(id), names)
    }

    pub fn tokens(&self, id: MacroId) -> impl Iterator<Item = Token> {
        self.elements[self[id].replacement.clone()].iter().map(|element| element.token)
    }
}

impl std::ops::Index<MacroId> for Macros {
    type Output = Macro;

    fn index(&self, id: MacroId) -> &Macro {
        &self.definitions[id]
    }
}
