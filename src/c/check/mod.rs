//! Resolves names, checks C's constraints, and builds the typed tree.
//!
//! A method that returns `None` has reported why, or has met something whose own mistake was
//! reported earlier. Callers pass that on silently, so one mistake gives one message.

mod addresses;
mod aggregate;
mod arithmetic;
mod assembly;
mod assignment;
mod attributes;
mod bounds;
mod builtin;
mod call;
mod comparison;
mod constant;
mod contents;
mod conversion;
mod declaration;
mod declarator;
mod enums;
mod expression;
mod finish;
mod formats;
mod function;
mod initializer;
mod jumps;
mod linkage;
mod literal;
mod logic;
mod members;
mod object;
mod parameters;
mod parts;
mod pointer;
mod prune;
mod sequence;
mod size;
mod statement;
mod switch;
mod unused;
mod variable;

pub use builtin::has_builtin;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ast::{self, Ast, ExpressionId, External, Identifier};
use super::literal::Number;
use super::names::{Name, NameMap, Names, Scopes};
use super::output::Output;
use super::parse::Item;
use super::preprocess::{Provenance, header_declaring};
use super::typed::{Definition, Node, NodeId, NodeKind, Tree};
use super::types::{Class, Extent, Qualifiers, Types};
use super::{Dialect, Options, Standard, extension, unsupported};
use crate::diagnostic::{Diagnostic, MAX_SUGGESTIONS, abbreviate};
use crate::ir::{self, Access, GlobalId, LocalId, StructId, TypeId};
use crate::source::Span;
use crate::support::Table;

type Checked<T> = Option<T>;

/// Stands for the warnings that gcc has no name for, and that `-pedantic-errors` makes errors.
const PEDANTIC_DEFAULT: &str = "pedantic-default";

/// What an ordinary identifier means.
#[derive(Clone, Copy)]
enum Meaning {
    Local {
        id: LocalId,
        ty: TypeId,
        is_register: bool,
    },
    Static(GlobalId, TypeId),
    /// An object or function with linkage, and its type as this scope knows it.
    Linked(linkage::EntityId, TypeId),
    Typedef(TypeId),
    Enumerator {
        value: i128,
        ty: TypeId,
        enumeration: TypeId,
    },
    /// Its declaration has an error.
    Poisoned,
}

#[derive(Clone, Copy)]
struct Symbol {
    meaning: Meaning,
    span: Span,
    provenance: Provenance,
}

/// What is known of a translation unit so far.
pub struct Environment {
    pub types: Types,
    /// The function that was checked last.
    pub tree: Tree,
    pub output: Output,
    pub diagnostics: Vec<Diagnostic>,
    pub dialect: Dialect,
    checks_bounds: bool,
    symbols: Scopes<Symbol>,
    tags: Scopes<aggregate::Tag>,
    linked: linkage::Linked,
    structs: Table<StructId, members::StructFacts>,
    /// The enums that have a body, or are being given one.
    defined_enums: FxHashSet<ir::EnumId>,
    numbers: NameMap<Number>,
    /// By their bytes and the size of an element.
    strings: FxHashMap<(Vec<u8>, usize), GlobalId>,
    /// The symbols of `static` locals.
    local_symbols: FxHashSet<String>,
    /// The globals that are `constexpr`.
    named_constants: FxHashSet<GlobalId>,
    assembly: Vec<(String, Span)>,
    /// Names that a syntax error outside any function may have kept from being declared.
    excused: FxHashSet<Name>,
    suggestions_left: usize,
    /// The operators of a chain that wait for their left operand.
    spine: Vec<ExpressionId>,
}

impl Environment {
    pub fn new(options: &Options) -> Self {
        Self {
            types: Types::new(options.target, &options.dialect),
            tree: Tree::default(),
            output: Output::default(),
            diagnostics: Vec::new(),
            dialect: options.dialect,
            checks_bounds: options.code.checks.of(ir::Language::C).has(ir::checks::Kind::Bounds),
            symbols: Scopes::default(),
            tags: Scopes::default(),
            linked: linkage::Linked::default(),
            structs: Table::default(),
            defined_enums: FxHashSet::default(),
            numbers: NameMap::default(),
            strings: FxHashMap::default(),
            local_symbols: FxHashSet::default(),
            named_constants: FxHashSet::default(),
            assembly: Vec::new(),
            excused: FxHashSet::default(),
            suggestions_left: MAX_SUGGESTIONS,
            spine: Vec::new(),
        }
    }

    /// Checks one external declaration. Gives the function it defines, if that is free of errors.
    pub fn check(&mut self, item: &Item, ast: &Ast, names: &Names) -> Option<Definition> {
        self.tree.clear();
        if !matches!(item.external, External::Function(_)) {
            self.excused.extend(&item.excused);
        }
        let mut checker = Checker {
            ast,
            names,
            item,
            env: self,
            function: None,
            evaluation: Evaluation::AtRunTime,
            is_in_prototype: false,
            is_switched_off: false,
            value_statement: None,
            last_member: None,
            lengths: Vec::new(),
            has_error: false,
        };
        match item.external {
            External::Function(ref function) => return checker.function_definition(function),
            External::Declaration(ref it) => checker.declaration(it, &mut Vec::new()),
            External::Assembly(text) => checker.assembly_outside_functions(text),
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
    /// It must be a constant, but as in gcc it may read `const` variables.
    InStaticInitializer,
    /// As in `sizeof x` and `0 && x`.
    Never,
}

impl Evaluation {
    fn wants_constant(self) -> bool {
        matches!(self, Evaluation::Now | Evaluation::InStaticInitializer)
    }
}

/// Checks one external declaration.
struct Checker<'a> {
    ast: &'a Ast,
    names: &'a Names,
    item: &'a Item,
    env: &'a mut Environment,
    function: Option<function::FunctionState>,
    evaluation: Evaluation,
    is_in_prototype: bool,
    /// Set in a branch that a constant condition keeps from running.
    is_switched_off: bool,
    /// The member that was found last, if nothing follows it in its struct.
    last_member: Option<NodeId>,
    /// The statement that gives the statement expression at hand its value.
    value_statement: Option<ast::StatementId>,
    /// What sets the lengths of the arrays in the types just read. Whoever reads a type has to
    /// see that they are evaluated.
    lengths: Vec<NodeId>,
    /// Whether anything here went wrong, even silently.
    has_error: bool,
}

impl Checker<'_> {
    fn report<T>(&mut self, error: Diagnostic) -> Checked<T> {
        self.has_error = true;
        self.env.diagnostics.push(error);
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

    /// `switch` is gcc's name for the warning.
    #[cold]
    fn warn(
        &mut self,
        code: &'static str,
        switch: &'static str,
        span: Span,
        message: impl Into<String>,
    ) {
        self.tolerate(Diagnostic::warning(code, span, message), switch);
    }

    /// Reports what options can switch off, so the code must be checked and lowered all the same.
    #[cold]
    fn tolerate(&mut self, diagnostic: Diagnostic, switch: &'static str) {
        self.env.diagnostics.push(diagnostic.switch(switch));
    }

    /// Reports a lint, unless the code never runs or is a system header's.
    #[cold]
    fn lint(&mut self, warning: Diagnostic) {
        if self.evaluation != Evaluation::Never && self.item.provenance == Provenance::Program {
            self.env.diagnostics.push(warning);
        }
    }

    /// Notes `constructs` that came with `standard`, or that no standard has.
    #[cold]
    fn note_extension(&mut self, standard: Option<Standard>, span: Span, constructs: &str) {
        if standard.is_none_or(|standard| self.env.dialect.standard < standard) {
            self.env.diagnostics.push(extension(span, constructs));
        }
    }

    /// `subject` ends in its verb: "vectors are".
    #[cold]
    fn refuse<T>(&mut self, span: Span, subject: &str) -> Checked<T> {
        self.report(unsupported(span, subject))
    }

    fn may_suggest(&mut self) -> bool {
        self.env.suggestions_left = self.env.suggestions_left.saturating_sub(1);
        self.env.suggestions_left > 0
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
        self.env.types.describe(ty)
    }

    #[inline]
    fn node(&self, id: NodeId) -> &Node {
        &self.env.tree.nodes[id]
    }

    #[inline]
    fn class(&self, id: NodeId) -> Class {
        self.env.types.class(self.node(id).ty)
    }

    /// Adds a node that is not an lvalue.
    #[inline]
    fn add(&mut self, kind: NodeKind, ty: TypeId, span: Span) -> NodeId {
        self.env.tree.nodes.push(Node { kind, ty, span, is_lvalue: false, access: Access::PLAIN })
    }

    #[inline]
    fn add_object(&mut self, kind: NodeKind, ty: TypeId, span: Span) -> NodeId {
        let qualifiers = self.env.types.qualifiers(ty);
        let access = Access {
            is_unaligned: self.env.types.is_underaligned(ty),
            is_volatile: qualifiers.has(Qualifiers::VOLATILE),
            ordering: qualifiers.has(Qualifiers::ATOMIC).then_some(ir::Ordering::Sequential),
        };
        self.env.tree.nodes.push(Node { kind, ty, span, is_lvalue: true, access })
    }

    fn int(&mut self, value: i128, span: Span) -> NodeId {
        self.add(NodeKind::Integer(value), TypeId::INT, span)
    }

    fn span_of(&self, expression: ExpressionId) -> Span {
        self.ast.expressions[expression].span
    }

    fn evaluated<T>(&mut self, when: Evaluation, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.evaluation, when);
        let checked = check(self);
        self.evaluation = outer;
        checked
    }

    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.env.symbols.open();
        self.env.tags.open();
        let region = self.function.as_ref().map(|function| function.jumps.region);
        let checked = check(self);
        if let Some((function, region)) = self.function.as_mut().zip(region) {
            function.jumps.region = region;
        }
        self.env.tags.close();
        self.env.symbols.close();
        checked
    }

    /// Whether the program may take for itself a name that was declared with this provenance.
    /// `<stdio.h>` declares `getline`, yet many a program has a function of its own by that name.
    fn may_take_over(&self, name: Name, provenance: Provenance) -> bool {
        provenance == Provenance::StandardHeader
            && self.item.provenance == Provenance::Program
            && header_declaring(&self.names[name]).is_none()
    }

    /// Binds a name in the innermost scope, unless it is taken there.
    fn bind(&mut self, name: Identifier, mut meaning: Meaning) {
        if let Some(earlier) = self.env.symbols.get_innermost(name.name) {
            let types = &self.env.types;
            match (earlier.meaning, meaning) {
                (Meaning::Poisoned, _) | (_, Meaning::Poisoned) => {}
                (Meaning::Linked(..), Meaning::Linked(..)) => {}
                (Meaning::Typedef(a), Meaning::Typedef(b))
                    if types.are_compatible(a, b)
                        && types.layout(a).map(|it| it.size)
                            == types.layout(b).map(|it| it.size)
                        && !types.is_variably_modified(a) =>
                {
                    // The first spelling stands, unless this one asks for more alignment.
                    if types.align(b) <= types.align(a) {
                        return;
                    }
                }
                _ if self.may_take_over(name.name, earlier.provenance) => {}
                _ => {
                    let problem = "is already declared in this scope";
                    self.redeclared::<()>("redeclaration", name, problem, earlier.span);
                    meaning = Meaning::Poisoned;
                }
            }
        }
        self.has_error |= matches!(meaning, Meaning::Poisoned);
        self.rebind(name, meaning);
    }

    /// Binds a name in the innermost scope, whatever it meant there.
    fn rebind(&mut self, name: Identifier, meaning: Meaning) {
        let symbol = Symbol { meaning, span: name.span, provenance: self.item.provenance };
        self.env.symbols.bind(name.name, symbol);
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
}
