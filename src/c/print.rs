//! `--emit tokens` and `--emit ast`.

use super::ast::*;
use super::names::Names;
use super::token::{Token, TokenKind};
use crate::ir::{BinaryOp, integer_name};
use crate::source::outline::{self, Place};
use crate::source::{FileId, Sources, Span};

/// A node of the tree, whose location is looked up once the preprocessor is done with the sources.
pub struct Line {
    depth: usize,
    text: String,
    span: Span,
}

/// A token, kept until then too.
pub struct TokenLine {
    class: &'static str,
    spelling: String,
    span: Span,
}

pub fn token_line(token: Token, names: &Names) -> TokenLine {
    let class = match token.kind {
        TokenKind::Identifier => "name",
        TokenKind::Number => "number",
        TokenKind::Character => "character",
        TokenKind::String => "string",
        TokenKind::Invalid => "invalid",
        kind if kind.punctuation().is_some() => "punctuation",
        _ => "keyword",
    };
    let spelling = if token.kind == TokenKind::Invalid { "" } else { token.spelling(names) };
    TokenLine { class, spelling: spelling.to_owned(), span: token.span }
}

fn place(sources: &Sources, main: FileId, span: Span) -> Place<'_> {
    Place { source: sources.file(span.file), span, is_included: span.file != main }
}

pub fn render_tokens(lines: &[TokenLine], sources: &Sources, main: FileId) -> String {
    let mut output = String::new();
    for TokenLine { class, spelling, span } in lines {
        outline::write_token(&mut output, place(sources, main, *span), class, spelling);
    }
    output
}

pub fn render_tree(mut lines: Vec<Line>, sources: &Sources, main: FileId) -> String {
    cover_children(&mut lines);
    let mut output = String::new();
    for Line { depth, text, span } in lines {
        outline::write_node(&mut output, place(sources, main, span), depth, &text);
    }
    output
}

/// The parser keeps only the start of some nodes, so each is stretched to its last child's end.
fn cover_children(lines: &mut [Line]) {
    let mut following: Vec<(usize, Span)> = Vec::new();
    for line in lines.iter_mut().rev() {
        while let Some((_, child)) = following.pop_if(|(depth, _)| *depth > line.depth) {
            line.span = line.span.to(child);
        }
        following.push((line.depth, line.span));
    }
}

#[derive(Clone, Copy)]
enum Item<'a> {
    Function(&'a FunctionDefinition),
    Declaration(&'a Declaration),
    Specifiers(SpecifiersId),
    Enumerator(&'a Enumerator),
    Declarator(DeclaratorId, Option<Initializer>),
    Derivation(&'a Derivation, Span),
    Type(&'static str, TypeName),
    Initializer(Initializer),
    Designator(&'a Designator),
    Block(&'a Block),
    Statement(StatementId),
    Label(&'a Label),
    Expression(ExpressionId),
    Attribute(&'a Attribute),
    Assembly(ExpressionId),
}

/// Adds a line for each node, without recursion.
pub fn tree_lines(external: &External, ast: &Ast, names: &Names, lines: &mut Vec<Line>) {
    let mut pending = match external {
        External::Declaration(declaration) => vec![(0, Item::Declaration(declaration))],
        External::Function(function) => vec![(0, Item::Function(function))],
        &External::Assembly(text) => vec![(0, Item::Assembly(text))],
        External::Nothing => return,
    };
    let mut printer = Printer { ast, names, children: Vec::new() };
    while let Some((depth, item)) = pending.pop() {
        let (text, span) = printer.item(item);
        lines.push(Line { depth, text, span });
        pending.extend(printer.children.drain(..).rev().map(|child| (depth + 1, child)));
    }
}

/// Each method gives a node's text, and leaves its children in `children`.
struct Printer<'a> {
    ast: &'a Ast,
    names: &'a Names,
    children: Vec<Item<'a>>,
}

impl<'a> Printer<'a> {
    fn with(
        &mut self,
        text: impl Into<String>,
        children: impl IntoIterator<Item = Item<'a>>,
    ) -> String {
        self.children.extend(children);
        text.into()
    }

    fn on(
        &mut self,
        text: impl Into<String>,
        operands: impl IntoIterator<Item = ExpressionId>,
    ) -> String {
        self.with(text, operands.into_iter().map(Item::Expression))
    }

    fn named(&self, text: &str, name: Option<Identifier>) -> String {
        name.map_or(text.to_owned(), |name| format!("{text} {}", &self.names[name.name]))
    }

    fn item(&mut self, item: Item<'a>) -> (String, Span) {
        let ast = self.ast;
        match item {
            Item::Function(function) => {
                let text = self.named("function", ast.declarators[function.declarator].name);
                self.children.push(Item::Specifiers(function.specifiers));
                self.children.push(Item::Declarator(function.declarator, None));
                self.children.extend(function.parameter_declarations.iter().map(Item::Declaration));
                let text = self.with(text, [Item::Block(&function.body)]);
                (text, ast.specifiers[function.specifiers].span)
            }
            Item::Assembly(text) => (self.on("asm", [text]), ast.expressions[text].span),
            Item::Attribute(Attribute { name, arguments, .. }) => (
                self.on(self.named("attribute", Some(*name)), arguments.iter().copied()),
                name.span,
            ),
            Item::Declaration(Declaration::Names { specifiers, declarators }) => {
                self.children.push(Item::Specifiers(*specifiers));
                let declarators =
                    declarators.iter().map(|it| Item::Declarator(it.declarator, it.initializer));
                (self.with("declaration", declarators), ast.specifiers[*specifiers].span)
            }
            Item::Declaration(&Declaration::StaticAssert { condition, message }) => (
                self.on("static-assert", [condition].into_iter().chain(message)),
                ast.expressions[condition].span,
            ),
            Item::Specifiers(id) => (self.specifiers(&ast.specifiers[id]), ast.specifiers[id].span),
            Item::Enumerator(it) => {
                (self.on(self.named("enumerator", Some(it.name)), it.value), it.name.span)
            }
            Item::Declarator(id, initializer) => {
                let Declarator { name, ref derivations, ref attributes, symbol, width, span } =
                    ast.declarators[id];
                self.children.extend(derivations.iter().map(|it| Item::Derivation(it, span)));
                self.children.extend(width.map(Item::Expression));
                self.children.extend(symbol.map(Item::Assembly));
                self.children.extend(attributes.iter().map(Item::Attribute));
                (
                    self.with(self.named("declarator", name), initializer.map(Item::Initializer)),
                    span,
                )
            }
            Item::Derivation(derivation, span) => (self.derivation(derivation), span),
            Item::Type(role, TypeName { specifiers, declarator }) => {
                let parts = [Item::Specifiers(specifiers), Item::Declarator(declarator, None)];
                (self.with(role, parts), ast.specifiers[specifiers].span)
            }
            Item::Initializer(Initializer::Expression(id)) | Item::Expression(id) => {
                (self.expression(&ast.expressions[id].kind), ast.expressions[id].span)
            }
            Item::Initializer(Initializer::List(id)) => {
                let items = ast.lists[id].items.iter().flat_map(|(designators, initializer)| {
                    designators
                        .iter()
                        .map(Item::Designator)
                        .chain([Item::Initializer(*initializer)])
                });
                (self.with("list", items), ast.lists[id].span)
            }
            Item::Designator(&Designator::Index(range)) => self.range("at-index", range),
            Item::Designator(&Designator::Member(name)) => {
                (self.named("at-member", Some(name)), name.span)
            }
            Item::Block(block) => (
                self.with("block", block.items.iter().copied().map(Item::Statement)),
                block.opening.to(block.closing),
            ),
            Item::Statement(id) => {
                (self.statement(&ast.statements[id].kind), ast.statements[id].span)
            }
            Item::Label(&Label::Named(name)) => (self.named("label", Some(name)), name.span),
            Item::Label(&Label::Case(range)) => self.range("case", range),
            Item::Label(&Label::Default(span)) => ("default".to_owned(), span),
        }
    }

    fn range(&mut self, text: &str, range: Range) -> (String, Span) {
        let ends = [range.first].into_iter().chain(range.last);
        (self.on(text, ends), self.ast.expressions[range.first].span)
    }

    fn applied(&mut self, text: &str, operand: TypeOrValue) -> String {
        match operand {
            TypeOrValue::Type(ty) => self.with(text, [Item::Type("type", ty)]),
            TypeOrValue::Value(value) => self.on(text, [value]),
        }
    }

    fn tagged<T>(
        &mut self,
        keyword: &str,
        it: &'a Tagged<T>,
        item: fn(&'a T) -> Item<'a>,
    ) -> String {
        self.children.extend(it.attributes.iter().map(Item::Attribute));
        self.with(self.named(keyword, it.tag), it.body.iter().flatten().map(item))
    }

    fn specifiers(&mut self, specifiers: &'a Specifiers) -> String {
        self.children.extend(specifiers.attributes.iter().map(Item::Attribute));
        let base = match specifiers.base {
            BaseType::Void => "void".to_owned(),
            BaseType::Integer(width, signedness) => integer_name(width, signedness).to_owned(),
            BaseType::Floating(name) => name.spelling().to_owned(),
            BaseType::Complex(name) => format!("_Complex {}", name.spelling()),
            BaseType::Typedef(name) => self.names[name.name].to_owned(),
            BaseType::Struct(ref it) => {
                let keyword = if it.is_union { "union" } else { "struct" };
                self.tagged(keyword, &it.tagged, Item::Declaration)
            }
            BaseType::Enum(ref it) => {
                self.children.extend(it.underlying.map(Item::Specifiers));
                self.tagged("enum", &it.tagged, Item::Enumerator)
            }
            BaseType::Atomic(ty) => self.applied("_Atomic", TypeOrValue::Type(ty)),
            BaseType::TypeOf { operand, keeps_qualifiers: true } => self.applied("typeof", operand),
            BaseType::TypeOf { operand, .. } => self.applied("typeof_unqual", operand),
            BaseType::Inferred => "__auto_type".to_owned(),
            BaseType::VaList => "__builtin_va_list".to_owned(),
            BaseType::Invalid => "invalid".to_owned(),
        };
        let words = [
            Some("specifiers"),
            specifiers.storage.map(Storage::keyword),
            specifiers.is_inline.then_some("inline"),
            specifiers.is_noreturn.then_some("_Noreturn"),
            specifiers.is_thread_local.then_some("_Thread_local"),
            specifiers.is_constexpr.then_some("constexpr"),
        ];
        let words: Vec<_> = words.into_iter().flatten().collect();
        format!("{} {}{base}", words.join(" "), specifiers.qualifiers)
    }

    fn derivation(&mut self, derivation: &'a Derivation) -> String {
        match *derivation {
            Derivation::Pointer(qualifiers) => format!("{qualifiers}pointer"),
            Derivation::Array { length: Length::Given(length), .. } => self.on("array", [length]),
            Derivation::Array { length: Length::Missing, .. } => "array".to_owned(),
            Derivation::Array { length: Length::Unspecified, .. } => "array *".to_owned(),
            Derivation::OldStyleFunction(ref names) => {
                names.iter().fold("parameters".to_owned(), |text, &it| self.named(&text, Some(it)))
            }
            Derivation::Function { ref parameters, is_variadic } => {
                let text = if is_variadic { "parameters ..." } else { "parameters" };
                self.with(text, parameters.iter().map(|&it| Item::Type("parameter", it)))
            }
            Derivation::Invalid => "invalid".to_owned(),
        }
    }

    fn statement(&mut self, kind: &'a StatementKind) -> String {
        use Item::{Expression, Statement};
        match *kind {
            StatementKind::Empty => "empty".to_owned(),
            StatementKind::Declaration(ref declaration) => {
                self.item(Item::Declaration(declaration)).0
            }
            StatementKind::Expression(expression) => self.on("expression", [expression]),
            StatementKind::Block(ref block) => self.item(Item::Block(block)).0,
            StatementKind::If { ref arms, otherwise } => {
                let arms = arms
                    .iter()
                    .flat_map(|&(condition, body)| [Expression(condition), Statement(body)]);
                self.with("if", arms.chain(otherwise.map(Statement)))
            }
            StatementKind::Switch { value, body } => {
                self.with("switch", [Expression(value), Statement(body)])
            }
            StatementKind::While { condition, body } => {
                self.with("while", [Expression(condition), Statement(body)])
            }
            StatementKind::DoWhile { body, condition } => {
                self.with("do", [Statement(body), Expression(condition)])
            }
            StatementKind::For { start, condition, step, body } => {
                let parts = [
                    Some(Statement(start)),
                    condition.map(Expression),
                    step.map(Expression),
                    Some(Statement(body)),
                ];
                self.with("for", parts.into_iter().flatten())
            }
            StatementKind::Labeled { ref labels, body } => {
                self.with("labeled", labels.iter().map(Item::Label).chain([Statement(body)]))
            }
            StatementKind::Goto(label) => self.named("goto", Some(label)),
            StatementKind::ComputedGoto(address) => self.on("goto", [address]),
            StatementKind::LocalLabels(ref names) => {
                names.iter().fold("labels".to_owned(), |text, &it| self.named(&text, Some(it)))
            }
            StatementKind::Assembly(ref it) => {
                let operands = it.outputs.iter().chain(&it.inputs);
                let operands = operands.flat_map(|operand| [operand.constraint, operand.value]);
                let clobbers = it.clobbers.iter().copied();
                self.on("asm", [it.template].into_iter().chain(operands).chain(clobbers))
            }
            StatementKind::Break => "break".to_owned(),
            StatementKind::Continue => "continue".to_owned(),
            StatementKind::Return(value) => self.on("return", value),
        }
    }

    fn expression(&mut self, kind: &'a ExpressionKind) -> String {
        let names = self.names;
        let symbol = |op| BinaryOperator::Arithmetic(op).symbol();
        match *kind {
            ExpressionKind::Invalid => "invalid".to_owned(),
            ExpressionKind::Name(name) => format!("name {}", &names[name]),
            ExpressionKind::Number { spelling, .. } => format!("number {}", &names[spelling]),
            ExpressionKind::Character(spelling) => format!("character {}", &names[spelling]),
            ExpressionKind::String(ref parts) => {
                parts.iter().fold("string".to_owned(), |text, part| text + " " + &names[part.name])
            }
            ExpressionKind::Unary(operator, operand) => {
                self.on(format!("unary {}", operator.symbol()), [operand])
            }
            ExpressionKind::Step { op, is_postfix, operand } => {
                let symbol = if op == BinaryOp::Add { "++" } else { "--" };
                self.on(
                    format!("{} {symbol}", if is_postfix { "postfix" } else { "prefix" }),
                    [operand],
                )
            }
            ExpressionKind::Binary(operator, left, right) => {
                self.on(format!("binary {}", operator.symbol()), [left, right])
            }
            ExpressionKind::Assign(op, target, value) => {
                self.on(format!("assign {}=", op.map_or("", symbol)), [target, value])
            }
            ExpressionKind::Conditional(condition, then, otherwise) => {
                self.on("conditional", [condition].into_iter().chain(then).chain([otherwise]))
            }
            ExpressionKind::Call(callee, ref arguments) => {
                self.on("call", [callee].into_iter().chain(arguments.iter().copied()))
            }
            ExpressionKind::Index(base, index) => self.on("index", [base, index]),
            ExpressionKind::Member { base, member, through_pointer } => self.on(
                format!("member {}{}", if through_pointer { "->" } else { "." }, &names[member]),
                [base],
            ),
            ExpressionKind::Cast(ty, operand) => {
                self.with("cast", [Item::Type("type", ty), Item::Expression(operand)])
            }
            ExpressionKind::CompoundLiteral(ty, list) => self.with(
                "compound-literal",
                [Item::Type("type", ty), Item::Initializer(Initializer::List(list))],
            ),
            ExpressionKind::Boolean(value) => value.to_string(),
            ExpressionKind::NullPointer => "nullptr".to_owned(),
            ExpressionKind::SizeOf(operand) => self.applied("sizeof", operand),
            ExpressionKind::AlignOf(operand) => self.applied("alignof", operand),
            ExpressionKind::OffsetOf(ty, ref path) => {
                self.children.push(Item::Type("type", ty));
                self.with("offsetof", path.iter().map(Item::Designator))
            }
            ExpressionKind::NextArgument(list, ty) => {
                self.with("va_arg", [Item::Expression(list), Item::Type("type", ty)])
            }
            ExpressionKind::TypesCompatible(first, second) => {
                self.with("types-compatible", [first, second].map(|ty| Item::Type("type", ty)))
            }
            ExpressionKind::LabelAddress(label) => self.named("address-of-label", Some(label)),
            ExpressionKind::Statements(block) => self.with("statements", [Item::Statement(block)]),
            ExpressionKind::Generic(control, ref associations) => {
                let associations = associations.iter().flat_map(|&(ty, value)| {
                    ty.map(|ty| Item::Type("type", ty)).into_iter().chain([Item::Expression(value)])
                });
                self.with("generic", [Item::Expression(control)].into_iter().chain(associations))
            }
        }
    }
}
