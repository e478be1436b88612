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
}

/// Adds a line for each node, without recursion.
pub fn tree_lines(external: &External, ast: &Ast, names: &Names, lines: &mut Vec<Line>) {
    let mut pending = match external {
        External::Declaration(declaration) => vec![(0, Item::Declaration(declaration))],
        External::Function(function) => vec![(0, Item::Function(function))],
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
            Item::Function(FunctionDefinition { specifiers, declarator, body, .. }) => {
                let text = self.named("function", ast.declarators[*declarator].name);
                let parts = [
                    Item::Specifiers(*specifiers),
                    Item::Declarator(*declarator, None),
                    Item::Block(body),
                ];
                (self.with(text, parts), ast.specifiers[*specifiers].span)
            }
            Item::Declaration(Declaration::Names { specifiers, declarators }) => {
                self.children.push(Item::Specifiers(*specifiers));
                let declarators =
                    declarators.iter().map(|it| Item::Declarator(it.declarator, it.initializer));
                (self.with("declaration", declarators), ast.specifiers[*specifiers].span)
            }
            Item::Declaration(&Declaration::StaticAssert { condition, message }) => {
                (self.on("static-assert", [condition, message]), ast.expressions[condition].span)
            }
            Item::Specifiers(id) => (self.specifiers(&ast.specifiers[id]), ast.specifiers[id].span),
            Item::Enumerator(it) => {
                (self.on(self.named("enumerator", Some(it.name)), it.value), it.name.span)
            }
            Item::Declarator(id, initializer) => {
                let Declarator { name, ref derivations, span } = ast.declarators[id];
                self.children.extend(derivations.iter().map(|it| Item::Derivation(it, span)));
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
            Item::Designator(&Designator::Index(id)) => {
                (self.on("at-index", [id]), ast.expressions[id].span)
            }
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
            Item::Label(&Label::Case(id)) => (self.on("case", [id]), ast.expressions[id].span),
            Item::Label(&Label::Default(span)) => ("default".to_owned(), span),
        }
    }

    fn specifiers(&mut self, specifiers: &'a Specifiers) -> String {
        let base = match &specifiers.base {
            BaseType::Void => "void".to_owned(),
            &BaseType::Integer(width, signedness) => integer_name(width, signedness).to_owned(),
            BaseType::Float => "float".to_owned(),
            BaseType::Double => "double".to_owned(),
            BaseType::Typedef(name) => self.names[name.name].to_owned(),
            BaseType::Struct(it) => self.with(
                self.named("struct", it.tag),
                it.body.iter().flatten().map(Item::Declaration),
            ),
            BaseType::Enum(it) => self
                .with(self.named("enum", it.tag), it.body.iter().flatten().map(Item::Enumerator)),
            BaseType::Invalid => "invalid".to_owned(),
        };
        let words = [
            Some("specifiers"),
            specifiers.storage.map(Storage::keyword),
            specifiers.is_inline.then_some("inline"),
            specifiers.is_noreturn.then_some("_Noreturn"),
            specifiers.qualifiers.is_const.then_some("const"),
            Some(&base),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    fn derivation(&mut self, derivation: &'a Derivation) -> String {
        match *derivation {
            Derivation::Pointer(Qualifiers { is_const: true, .. }) => "const pointer".to_owned(),
            Derivation::Pointer(_) => "pointer".to_owned(),
            Derivation::Array { length, .. } => self.on("array", length),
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
                self.on("conditional", [condition, then, otherwise])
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
            ExpressionKind::SizeOfValue(operand) => self.on("sizeof", [operand]),
            ExpressionKind::SizeOfType(ty) => self.with("sizeof", [Item::Type("type", ty)]),
            ExpressionKind::AlignOf(ty) => self.with("alignof", [Item::Type("type", ty)]),
            ExpressionKind::Generic(control, ref associations) => {
                let associations = associations.iter().flat_map(|&(ty, value)| {
                    ty.map(|ty| Item::Type("type", ty)).into_iter().chain([Item::Expression(value)])
                });
                self.with("generic", [Item::Expression(control)].into_iter().chain(associations))
            }
        }
    }
}
