//! Resolves names, checks C's constraints, and builds the typed tree.
//!
//! A method that returns `None` has reported why, or has met something whose own mistake was
//! reported earlier. Callers pass that on silently, so one mistake gives one message.

mod call;
mod contents;
mod conversion;
mod declaration;
mod declarator;
mod expression;
mod function;
mod initializer;
mod linkage;
mod object;
mod operator;
mod statement;
mod tags;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ast::{self, Ast, ExpressionId, External, Identifier};
use super::literal::Number;
use super::names::{Name, NameMap, Names, Scopes};
use super::parse::Item;
use super::typed::{Definition, Node, NodeId, NodeKind, Tree};
use super::types::{Class, Types};
use crate::diagnostic::{Diagnostic, MAX_SUGGESTIONS, abbreviate};
use crate::ir::{self, FunctionId, GlobalId, LocalId, StructId, TypeId};
use crate::source::Span;
use crate::support::Table;

type Checked<T> = Option<T>;

/// What an ordinary identifier means.
#[derive(Clone, Copy)]
enum Meaning {
    Local {
        id: LocalId,
        ty: TypeId,
        is_register: bool,
    },
    Static(GlobalId, TypeId),
    /// An object with linkage, and its type as this scope knows it.
    Object(linkage::ObjectId, TypeId),
    Function(linkage::RoutineId),
    Typedef(TypeId),
    Enumerator(i32, ir::EnumId),
    /// Its declaration has an error.
    Poisoned,
}

#[derive(Clone, Copy)]
struct Symbol {
    meaning: Meaning,
    span: Span,
}

/// What is known of a translation unit so far.
pub struct Unit {
    pub types: Types,
    /// The function that was checked last.
    pub tree: Tree,
    pub functions: Table<FunctionId, ir::Function>,
    pub globals: Table<GlobalId, ir::Global>,
    /// The functions that never return.
    pub diverging: FxHashSet<FunctionId>,
    pub diagnostics: Vec<Diagnostic>,
    target: ir::Target,
    symbols: Scopes<Symbol>,
    tags: Scopes<TypeId>,
    linked: linkage::Linked,
    structs: Table<StructId, tags::StructFacts>,
    numbers: NameMap<Number>,
    strings: FxHashMap<Vec<u8>, GlobalId>,
    /// Names that a syntax error outside any function may have kept from being declared.
    excused: FxHashSet<Name>,

    suggestions_left: usize,
    /// The operators of a chain that wait for their left operand.
    spine: Vec<ExpressionId>,
}

impl Unit {
    pub fn new(target: ir::Target) -> Self {
        Self {
            types: Types::new(target),
            tree: Tree::default(),
            functions: Table::default(),
            globals: Table::default(),
            diverging: FxHashSet::default(),
            diagnostics: Vec::new(),
            target,
            symbols: Scopes::default(),
            tags: Scopes::default(),
            linked: linkage::Linked::default(),
            structs: Table::default(),
            numbers: NameMap::default(),
            strings: FxHashMap::default(),
            excused: FxHashSet::default(),
            suggestions_left: MAX_SUGGESTIONS,
            spine: Vec::new(),
        }
    }

    /// Checks one external declaration. Gives the function it defines, if that is free of errors.
    pub fn check(&mut self, item: &Item, ast: &Ast, names: &Names) -> Option<Definition> {
        let Item { external, excused, .. } = item;
        self.tree.clear();
        if !matches!(external, External::Function(_)) {
            self.excused.extend(excused);
        }
        let mut checker = Checker {
            ast,
            names,
            unit: self,
            function: None,
            evaluation: Evaluation::AtRunTime,
            has_error: false,
        };
        match external {
            External::Function(function) => return checker.function_definition(function, excused),
            External::Declaration(declaration) => checker.declaration(declaration, &mut Vec::new()),
            External::Nothing => {}
        }
        None
    }
}

/// When the expression being checked is evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Evaluation {
    AtRunTime,
    /// It must be a constant.
    Now,
    /// As in `sizeof x` and `0 && x`.
    Never,
}

/// Checks one external declaration.
struct Checker<'a> {
    ast: &'a Ast,
    names: &'a Names,
    unit: &'a mut Unit,
    function: Option<statement::FunctionState>,
    evaluation: Evaluation,
    /// Whether anything here went wrong, even silently.
    has_error: bool,
}

impl Checker<'_> {
    fn report<T>(&mut self, error: Diagnostic) -> Checked<T> {
        self.has_error = true;
        self.unit.diagnostics.push(error);
        None
    }

    #[cold]
    fn fail<T>(
        &mut self,
        code: &'static str,
        span: Span,
        message: impl Into<String>,
    ) -> Checked<T> {
        self.report(Diagnostic::error(code, span, message))
    }

    /// Reports a mistake after which checking can go on as usual.
    fn complain(&mut self, code: &'static str, span: Span, message: impl Into<String>) {
        self.fail::<()>(code, span, message);
    }

    fn warn(&mut self, code: &'static str, span: Span, message: impl Into<String>) {
        self.unit.diagnostics.push(Diagnostic::warning(code, span, message));
    }

    fn may_suggest(&mut self) -> bool {
        self.unit.suggestions_left = self.unit.suggestions_left.saturating_sub(1);
        self.unit.suggestions_left > 0
    }

    /// Notes a type that debuggers should know although no variable may have it.
    fn mention(&mut self, ty: TypeId) {
        if let Some(function) = &mut self.function {
            function.mentioned.push(ty);
        }
    }

    /// A name in backquotes, for a message.
    fn quote(&self, name: Name) -> String {
        format!("`{}`", abbreviate(&self.names[name]))
    }

    fn describe(&self, ty: TypeId) -> String {
        self.unit.types.describe(ty)
    }

    #[inline]
    fn node(&self, id: NodeId) -> &Node {
        &self.unit.tree.nodes[id]
    }

    #[inline]
    fn class(&self, id: NodeId) -> Class {
        self.unit.types.class(self.node(id).ty)
    }

    /// Adds a node that is not an lvalue.
    #[inline]
    fn add(&mut self, kind: NodeKind, ty: TypeId, span: Span) -> NodeId {
        self.unit.tree.nodes.push(Node { kind, ty, span, is_lvalue: false })
    }

    #[inline]
    fn add_object(&mut self, kind: NodeKind, ty: TypeId, span: Span) -> NodeId {
        self.unit.tree.nodes.push(Node { kind, ty, span, is_lvalue: true })
    }

    fn evaluated<T>(&mut self, when: Evaluation, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.evaluation, when);
        let checked = check(self);
        self.evaluation = outer;
        checked
    }

    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.unit.symbols.open();
        self.unit.tags.open();
        let checked = check(self);
        self.unit.tags.close();
        self.unit.symbols.close();
        checked
    }

    /// Binds a name in the innermost scope, unless it is taken there.
    fn bind(&mut self, name: Identifier, meaning: Meaning) {
        let mut meaning = meaning;
        if let Some(earlier) = self.unit.symbols.get_innermost(name.name) {
            let may_repeat = match (earlier.meaning, meaning) {
                (Meaning::Poisoned, _) | (_, Meaning::Poisoned) => true,
                (Meaning::Object(..), Meaning::Object(..)) => true,
                (Meaning::Function(_), Meaning::Function(_)) => true,
                (Meaning::Typedef(a), Meaning::Typedef(b)) => {
                    let types = &self.unit.types;
                    types.are_compatible(a, b) && types.layout(a) == types.layout(b)
                }
                _ => false,
            };
            if !may_repeat {
                self.redeclared::<()>(
                    "redeclaration",
                    name,
                    "is already declared in this scope",
                    earlier.span,
                );
                meaning = Meaning::Poisoned;
            } else if let (Meaning::Typedef(_), Meaning::Typedef(_)) = (earlier.meaning, meaning) {
                return;
            }
        }
        self.has_error |= matches!(meaning, Meaning::Poisoned);
        self.unit.symbols.bind(name.name, Symbol { meaning, span: name.span });
    }

    /// Reports a clash with an earlier declaration, showing both.
    fn redeclared<T>(
        &mut self,
        code: &'static str,
        name: Identifier,
        problem: &str,
        earlier: Span,
    ) -> Checked<T> {
        let error =
            Diagnostic::error(code, name.span, format!("{} {problem}", self.quote(name.name)));
        let noun = if code == "redefinition" { "definition" } else { "declaration" };
        self.report(error.related(earlier, format!("the earlier {noun}")))
    }

    /// Adds a global that has no name in the source.
    fn anonymous_global(
        &mut self,
        kind: &str,
        ty: TypeId,
        contents: Vec<ir::Piece>,
        read_only: bool,
    ) -> GlobalId {
        self.unit.globals.push(ir::Global {
            symbol: format!(".{kind}.{}", self.unit.globals.len()),
            ty,
            linkage: ir::Linkage::Internal,
            placement: ir::Placement::default(),
            is_thread_local: false,
            read_only,
            variable: None,
            contents: Some(contents),
        })
    }
}
