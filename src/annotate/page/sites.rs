//! The tables that link code to source. An entry is found by what it says, so two builds of one
//! program share theirs.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::annotate::catalog::{Catalog, Expansion, FunctionKey, OperationId, VariableId};
use crate::annotate::excerpt::{SourceLine, printable};
use crate::source::{FileId, Span};
use crate::support::Id;

/// A list that has each item once.
#[derive(Serialize)]
#[serde(transparent)]
struct Distinct<T> {
    list: Vec<T>,
    #[serde(skip)]
    indices: FxHashMap<T, usize>,
}

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Self { list: Vec::new(), indices: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Distinct<T> {
    fn index(&mut self, item: T) -> usize {
        *self.indices.entry(item).or_insert_with_key(|item| {
            self.list.push(item.clone());
            self.list.len() - 1
        })
    }
}

#[derive(Default, Serialize)]
pub struct Tables {
    sites: Distinct<Site>,
    functions: Distinct<Function>,
    variables: Distinct<Variable>,
    tokens: Distinct<Token>,
    spellings: Distinct<Spelling>,
    /// Texts that are used many times.
    phrases: Distinct<String>,
}

/// A row of the source pane, and a count of characters.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
struct Position(usize, u32);

/// A piece of source, in one scope and one chain of inlined calls.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
struct Site {
    from: Position,
    to: Position,
    function: usize,
    /// The innermost in scope.
    #[serde(skip_serializing_if = "Option::is_none")]
    variable: Option<usize>,
    /// The site of the inlined call that this is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    call: Option<usize>,
    /// If the piece is the use of a macro, which part of its expansion is meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<usize>,
    /// It stands for the return of the piece's value.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_return: bool,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Function {
    name: String,
    row: Option<usize>,
    /// A header's `static` function is another in each file that includes it.
    #[serde(skip)]
    module: usize,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Variable {
    name: String,
    line: u32,
    outer: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
    #[serde(skip)]
    function: usize,
    /// One use of a macro may declare several that are alike in all else.
    #[serde(skip)]
    ordinal: usize,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Token {
    /// The phrase that is the whole expansion.
    text: usize,
    /// In units of UTF-16, as JavaScript counts.
    start: usize,
    end: usize,
    spelling: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Spelling {
    /// A predefined macro is in no file.
    from: Option<Position>,
    to: Option<Position>,
    /// The macro whose definition it is in, unless it is an argument.
    within: Option<String>,
    /// Where that macro was named, unless that is the use in the file.
    outer: Option<usize>,
}

/// Enters what one catalog has into the tables.
pub struct Linker<'l> {
    pub catalog: &'l Catalog<'l>,
    headings: FxHashMap<FileId, usize>,
    tables: &'l mut Tables,
    functions: Vec<usize>,
    variables: FxHashMap<VariableId, usize>,
    ordinals: FxHashMap<Variable, usize>,
    /// The phrase of each expansion, by the address of its text, since it is long to look up.
    expansions: FxHashMap<*const u8, usize>,
}

impl<'l> Linker<'l> {
    pub fn new(
        catalog: &'l Catalog,
        headings: FxHashMap<FileId, usize>,
        tables: &'l mut Tables,
    ) -> Self {
        let mut this = Self {
            catalog,
            headings,
            tables,
            functions: Vec::new(),
            variables: FxHashMap::default(),
            ordinals: FxHashMap::default(),
            expansions: FxHashMap::default(),
        };
        for function in catalog.functions.values() {
            let row = function.span.map(|span| this.row(catalog.line(span)));
            let entry = Function { name: printable(function.name), row, module: function.module };
            this.functions.push(this.tables.functions.index(entry));
        }
        for id in catalog.variables.ids() {
            this.add_variable(id);
        }
        this
    }

    /// Adds those outside it first.
    fn add_variable(&mut self, id: VariableId) {
        let variables = &self.catalog.variables;
        let chain = std::iter::successors(Some(id), |&it| variables[it].outer);
        let missing: Vec<_> = chain.take_while(|it| !self.variables.contains_key(it)).collect();
        for id in missing.into_iter().rev() {
            let variable = &variables[id];
            let entry = Variable {
                name: printable(variable.name),
                line: self.catalog.line(variable.span).number,
                outer: variable.outer.map(|outer| self.variable(outer)),
                symbol: variable.symbol.map(printable),
                function: self.function(variable.function),
                ordinal: 0,
            };
            let ordinal = self.ordinals.entry(entry.clone()).or_default();
            *ordinal += 1;
            let index = self.tables.variables.index(Variable { ordinal: *ordinal, ..entry });
            self.variables.insert(id, index);
        }
    }

    pub fn function(&self, key: FunctionKey) -> usize {
        self.functions[key.index()]
    }

    pub fn variable(&self, id: VariableId) -> usize {
        self.variables[&id]
    }

    pub fn phrase(&mut self, text: &str) -> usize {
        let phrases = &mut self.tables.phrases;
        phrases.indices.get(text).copied().unwrap_or_else(|| phrases.index(text.to_owned()))
    }

    pub fn row(&self, line: SourceLine) -> usize {
        self.headings[&line.file] + line.number as usize
    }

    fn position(&self, file: FileId, offset: u32) -> Position {
        let position = self.catalog.sources.file(file).position(offset);
        Position(self.headings[&file] + position.line as usize, position.column - 1)
    }

    /// `None` for an empty trail.
    pub fn trail(&mut self, trail: &[OperationId]) -> Option<usize> {
        trail.iter().rev().fold(None, |call, &id| Some(self.site(id, call)))
    }

    /// The site of an operation that has a span, within the site of an inlined call.
    pub fn site(&mut self, id: OperationId, call: Option<usize>) -> usize {
        let operation = &self.catalog.operations[id];
        let Span { file, start, end, .. } = self.catalog.span(id);
        let site = Site {
            from: self.position(file, start),
            to: self.position(file, end),
            function: self.function(operation.function),
            variable: operation.innermost.map(|variable| self.variable(variable)),
            call,
            token: self.catalog.expansion(id).map(|expansion| self.token(expansion)),
            is_return: operation.is_return,
        };
        self.tables.sites.index(site)
    }

    fn token(&mut self, Expansion { text, token }: Expansion) -> usize {
        let spelling = token.spellings.iter().rev().fold(None, |outer, spelling| {
            let span = Some(spelling.span).filter(|span| self.headings.contains_key(&span.file));
            let entry = Spelling {
                from: span.map(|span| self.position(span.file, span.start)),
                to: span.map(|span| self.position(span.file, span.end)),
                within: spelling.within.as_deref().map(printable),
                outer,
            };
            Some(self.tables.spellings.index(entry))
        });
        let add = || self.tables.phrases.index(printable(text));
        let phrase = *self.expansions.entry(text.as_ptr()).or_insert_with(add);
        let units = |bytes: usize| match &text[..bytes] {
            before if before.is_ascii() => bytes,
            before => before.encode_utf16().count(),
        };
        let start = units(token.range.start);
        let end = units(token.range.end);
        self.tables.tokens.index(Token { text: phrase, start, end, spelling })
    }
}
