//! Interned spellings, and what each is bound to in nested scopes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::token::KEYWORDS;
use crate::support::{Id, define_id};

define_id!(
    /// The spelling of an identifier, keyword or literal. The keywords come first.
    Name
);

/// The spelling of each name.
#[derive(Default)]
pub struct Names {
    text: String,
    ranges: Vec<Range<usize>>,
}

impl Names {
    fn push(&mut self, spelling: &str) -> Name {
        let start = self.text.len();
        self.text.push_str(spelling);
        self.ranges.push(start..self.text.len());
        Name::new(self.ranges.len() - 1)
    }

    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    /// Appends the names of `other`, but for its first `known`.
    pub fn extend_from(&mut self, other: &Names, known: usize) {
        for range in &other.ranges[known..] {
            self.push(&other.text[range.clone()]);
        }
    }
}

/// Gives each spelling one name.
pub struct Interner {
    names: Names,
    /// Most spellings fit a machine word, which is hashed and compared in one step.
    short: FxHashMap<u64, Name>,
    long: FxHashMap<Box<str>, Name>,
}

impl Interner {
    pub fn new() -> Self {
        let (names, short, long) = Default::default();
        let mut this = Self { names, short, long };
        for (keyword, _) in KEYWORDS {
            this.intern(keyword);
        }
        this
    }

    #[inline(always)]
    pub fn intern(&mut self, spelling: &str) -> Name {
        let known = match pack(spelling) {
            Some(word) => self.short.get(&word),
            None => self.long.get(spelling),
        };
        known.copied().unwrap_or_else(|| self.add(spelling))
    }

    #[cold]
    fn add(&mut self, spelling: &str) -> Name {
        let name = self.names.push(spelling);
        match pack(spelling) {
            Some(word) => self.short.insert(word, name),
            None => self.long.insert(spelling.into(), name),
        };
        name
    }
}

impl std::ops::Deref for Interner {
    type Target = Names;

    fn deref(&self) -> &Names {
        &self.names
    }
}

/// The leading 1 keeps spellings of different lengths apart.
#[inline]
fn pack(spelling: &str) -> Option<u64> {
    (spelling.len() < 8).then(|| spelling.bytes().fold(1, |word, byte| word << 8 | u64::from(byte)))
}

impl std::ops::Index<Name> for Names {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        &self.text[self.ranges[name.index()].clone()]
    }
}

/// A map from names that needs no hashing.
pub struct NameMap<T>(Vec<Option<T>>);

impl<T> Default for NameMap<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> NameMap<T> {
    #[inline]
    pub fn get(&self, name: Name) -> Option<&T> {
        self.0.get(name.index())?.as_ref()
    }

    pub fn slot(&mut self, name: Name) -> &mut Option<T> {
        if self.0.len() <= name.index() {
            self.0.resize_with(name.index() + 1, || None);
        }
        &mut self.0[name.index()]
    }
}

/// One name space of C. A look-up costs the same however deep the scopes are nested.
pub struct Scopes<T> {
    /// For each name, its innermost entry.
    visible: NameMap<u32>,
    entries: Vec<Entry<T>>,
    /// For each open scope but the file's, its first entry.
    starts: Vec<usize>,
}

struct Entry<T> {
    name: Name,
    meaning: T,
    hidden: Option<u32>,
}

impl<T> Default for Scopes<T> {
    fn default() -> Self {
        Self { visible: NameMap::default(), entries: Vec::new(), starts: Vec::new() }
    }
}

impl<T: Copy> Scopes<T> {
    pub fn open(&mut self) {
        self.starts.push(self.entries.len());
    }

    pub fn close(&mut self) {
        let start = self.starts.pop().expect("a scope is open");
        for entry in self.entries.drain(start..).rev() {
            *self.visible.slot(entry.name) = entry.hidden;
        }
    }

    pub fn is_file_scope(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn bind(&mut self, name: Name, meaning: T) {
        let hidden = self.visible.slot(name).replace(self.entries.len() as u32);
        self.entries.push(Entry { name, meaning, hidden });
    }

    #[inline]
    pub fn get(&self, name: Name) -> Option<T> {
        self.visible.get(name).map(|&entry| self.entries[entry as usize].meaning)
    }

    /// What `name` means, if the innermost scope itself binds it.
    pub fn get_innermost(&self, name: Name) -> Option<T> {
        let entry = *self.visible.get(name)? as usize;
        (entry >= self.innermost_start()).then(|| self.entries[entry].meaning)
    }

    /// The bindings of the innermost scope, in order.
    pub fn innermost(&self) -> impl Iterator<Item = (Name, T)> {
        self.entries[self.innermost_start()..].iter().map(|entry| (entry.name, entry.meaning))
    }

    /// Every name in scope, the latest first.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.entries.iter().rev().map(|entry| entry.name)
    }

    fn innermost_start(&self) -> usize {
        self.starts.last().copied().unwrap_or(0)
    }
}
