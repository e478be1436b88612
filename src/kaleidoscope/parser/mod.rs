//! A recursive-descent parser, one function per production. This file has the items:
//!
//! ```text
//! program   = { "def" prototype expr | "extern" prototype | expr | ";"
//!             | "def" "var" binding { "," binding } | "def" "struct" name "(" params ")" }
//! prototype = ( name | "unary" op | "binary" op [ number ] ) [ ":" type ] "(" params ")"
//! param     = name [ ":" type ]
//! ```

mod data;
mod errors;
mod expression;

use super::ast::*;
use super::lexer::{Keyword, Lexer, Token, TokenKind};
use super::operators::{self, Operators};
use crate::diagnostic::{Diagnostic, MAX_PARAMETERS, closest, count};
use crate::source::{FileId, SourceFile, Span};
use crate::support::Table;

/// A syntax error that has been reported, and that ends the item it is in.
struct Reported;

type Parsed<T> = Result<T, Reported>;

/// Yields one item at a time, since an item can change how the next is read.
pub struct Parser<'a> {
    source: &'a SourceFile,
    lexer: Lexer<'a>,
    token: Token,
    /// The last token consumed.
    previous: Span,
    operators: &'a mut Operators,
    tree: Tree,
    nesting: u32,
    open_parentheses: u32,
    /// The soft keywords that the item has used for its own variables.
    shadowed: Vec<&'a str>,
    /// The last item was a global, and a comma has promised another.
    expects_global: bool,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    pub fn new(file: FileId, source: &'a SourceFile, operators: &'a mut Operators) -> Self {
        Self::within(Span::new(file, 0, source.text().len() as u32), source, operators)
    }

    /// Reads only `part` of a file, which ends where a line does.
    pub fn within(part: Span, source: &'a SourceFile, operators: &'a mut Operators) -> Self {
        let mut lexer = Lexer::new(part.file, &source.text()[..part.end as usize]);
        lexer.resume_at(part.start);
        let token = lexer.next_token();
        Self {
            source,
            lexer,
            token,
            previous: Span { end: part.start, ..part },
            operators,
            tree: Tree::default(),
            nesting: 0,
            open_parentheses: 0,
            shadowed: Vec::new(),
            expects_global: false,
            diagnostics: Vec::new(),
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.diagnostics.is_empty()
    }

    /// The syntax errors since the last call.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.diagnostics)
    }

    pub fn operators(&mut self) -> &mut Operators {
        self.operators
    }

    /// The next item. A broken definition still declares its name, so that its uses give no errors.
    pub fn next_item(&mut self) -> Option<Item> {
        while self.has_more() {
            if let Some(item) = self.item() {
                return Some(item);
            }
        }
        None
    }

    /// Moves on to the start of the next item, if there is one.
    pub fn has_more(&mut self) -> bool {
        if self.expects_global {
            return true;
        }
        while self.eat(b';') {}
        self.token.kind != TokenKind::End
    }

    /// The item that starts here; `None` if an error leaves nothing of it.
    pub fn item(&mut self) -> Option<Item> {
        let start = self.token.span;
        (self.nesting, self.open_parentheses) = (0, 0);
        self.shadowed.clear();
        let kind = self.item_kind(start);
        let span = start.to(self.previous);
        self.expects_global = matches!(kind, Some(ItemKind::Global(_))) && self.eat(b',');
        let tree = std::mem::take(&mut self.tree);
        // The next item is likely to be of a similar size, and growing piece by piece is slow.
        self.tree.expressions = Table::with_capacity(tree.expressions.len() * 3 / 2);
        Some(Item { kind: kind?, span, tree })
    }

    fn item_kind(&mut self, start: Span) -> Option<ItemKind> {
        if self.expects_global {
            return self.global(start);
        }
        match self.item_keyword() {
            Some(Keyword::Extern) => self.prototype(start).map(ItemKind::Extern),
            Some(_) if self.eat_keyword(Keyword::Var) => self.global(start),
            Some(_) if self.struct_follows() => self.structure(start),
            Some(_) => self.definition(start),
            None => self.expr_or_recover(start).map(ItemKind::Expression),
        }
    }

    /// Consumes `def` or `extern`, or a word that stands where only they can.
    fn item_keyword(&mut self) -> Option<Keyword> {
        let keyword = match self.token.kind {
            TokenKind::Keyword(keyword @ (Keyword::Def | Keyword::Extern)) => keyword,
            TokenKind::Name if self.soft_keyword().is_none() && self.prototype_follows() => {
                let word = self.text(self.token.span);
                let meant = closest(word, ["extern"].into_iter()).unwrap_or("def");
                let error = self.unexpected("`def` or `extern`");
                if word == "struct" {
                    self.diagnostics.push(error.help("write `def struct`"));
                    return Some(Keyword::Def);
                }
                self.diagnostics.push(error.help(format!("did you mean `{meant}`?")));
                if meant == "def" { Keyword::Def } else { Keyword::Extern }
            }
            _ => return None,
        };
        self.advance();
        Some(keyword)
    }

    fn prototype_follows(&self) -> bool {
        let mut ahead = self.lexer.clone();
        let next = ahead.next_token();
        self.line_of(next.span) == self.line_of(self.token.span)
            && match next.kind {
                TokenKind::Keyword(Keyword::Unary | Keyword::Binary) => true,
                TokenKind::Name => ahead.next_token().kind == TokenKind::Punctuation(b'('),
                _ => false,
            }
    }

    fn definition(&mut self, start: Span) -> Option<ItemKind> {
        let prototype = self.prototype(start)?;
        prototype.parameters.iter().flatten().for_each(|&parameter| self.shadow(parameter));
        let body = prototype.parameters.as_ref().and_then(|_| self.expr_or_recover(start));
        let body = body.unwrap_or_else(|| self.add(ExprKind::Error, prototype.name));
        self.declare(&prototype);
        Some(ItemKind::Definition(prototype, body))
    }

    fn expr_or_recover(&mut self, item: Span) -> Option<ExprId> {
        let expr = self.expr();
        self.or_recover(expr, item)
    }

    fn prototype(&mut self, item: Span) -> Option<Prototype> {
        let head = self.prototype_name();
        let (notation, name) = self.or_recover(head, item)?;
        let mut result = None;
        let parameters = self.annotation().and_then(|annotation| {
            result = annotation;
            self.parameters("parameter")
        });
        let parameters = self.or_recover(parameters, item);
        let prototype = Prototype { notation, name, parameters, result };
        self.check_operand_count(&prototype);
        // An operator is known in its own body, but the `;` after that body must still end it.
        if self.text(name) != ";" || self.text(item) == "extern" {
            self.declare(&prototype);
        }
        Some(prototype)
    }

    fn declare(&mut self, prototype: &Prototype) {
        let spelling = self.text(prototype.name);
        match prototype.notation {
            Notation::Function => self.operators.declare_name(spelling),
            Notation::Unary => self.operators.declare_unary(spelling),
            Notation::Binary { precedence } => self.operators.declare_binary(spelling, precedence),
        }
    }

    fn prototype_name(&mut self) -> Parsed<(Notation, Span)> {
        if self.eat_keyword(Keyword::Unary) {
            Ok((Notation::Unary, self.new_operator()?))
        } else if self.eat_keyword(Keyword::Binary) {
            let operator = self.new_operator()?;
            Ok((Notation::Binary { precedence: self.precedence(operator) }, operator))
        } else {
            Ok((Notation::Function, self.name("a function's name")?))
        }
    }

    fn new_operator(&mut self) -> Parsed<Span> {
        match operators::spelling_at(self.rest()).len() {
            0 => self.fail(self.unexpected("an operator, such as `%` or `|>`")),
            length if length > operators::MAX_LENGTH => {
                let message =
                    format!("an operator has at most {} characters", operators::MAX_LENGTH);
                self.fail(Diagnostic::error("long-operator", self.token.span, message))
            }
            length => Ok(self.advance_over(length)),
        }
    }

    fn precedence(&mut self, operator: Span) -> u8 {
        if self.token.kind != TokenKind::Number {
            // A definition that names no precedence keeps the one that its `extern` gave.
            let declared =
                self.operators.binary(self.text(operator)).filter(|it| it.builtin.is_none());
            return declared.map_or(operators::DEFAULT_PRECEDENCE, |it| it.precedence);
        }
        let span = self.advance();
        let precedence = super::number_value(self.text(span));
        if !(1.0..=100.0).contains(&precedence) {
            let message = "a precedence must be from 1 to 100";
            self.diagnostics.push(Diagnostic::error("bad-precedence", span, message));
        }
        precedence.clamp(1.0, 100.0) as u8
    }

    /// The list after a function's or a struct's name. `noun` is what it is a list of.
    fn parameters(&mut self, noun: &str) -> Parsed<Vec<BindingId>> {
        let open = self.open("`(`")?;
        let mut parameters = Vec::new();
        while self.token.kind == TokenKind::Name {
            if parameters.len() == MAX_PARAMETERS {
                return self.fail(Diagnostic::too_many_parameters(self.token.span));
            }
            parameters.push(self.typed_binding("a name")?);
            if self.eat(b',') && self.token.kind != TokenKind::Name {
                return self.fail(self.unexpected(&format!("a {noun}")));
            }
        }
        if self.token.kind != TokenKind::Punctuation(b')') {
            return self.missing(&format!("a {noun} or `)`"), open);
        }
        self.close(open, "`)`")?;
        Ok(parameters)
    }

    fn check_operand_count(&mut self, prototype: &Prototype) {
        let expected = match prototype.notation {
            Notation::Function => return,
            Notation::Unary => 1,
            Notation::Binary { .. } => 2,
        };
        if let Some(found) = prototype.parameters.as_ref().map(Vec::len)
            && found != expected
        {
            let kind = prototype.notation.prefix();
            let parameters = count(expected, "parameter");
            let message = format!("a {kind} operator has {parameters}, but this one has {found}");
            self.diagnostics.push(Diagnostic::error("operand-count", prototype.name, message));
        }
    }

    fn text(&self, span: Span) -> &'a str {
        &self.source.text()[span.range()]
    }

    /// The text from the current token on.
    fn rest(&self) -> &'a str {
        &self.lexer.text()[self.token.span.start as usize..]
    }

    fn line_of(&self, span: Span) -> u32 {
        self.source.position(span.start).line
    }

    #[inline]
    fn add(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.tree.expressions.push(Expr { kind, span })
    }

    #[inline]
    fn advance(&mut self) -> Span {
        self.previous = self.token.span;
        self.token = self.lexer.next_token();
        self.previous
    }

    /// Consumes an operator of `length` characters.
    fn advance_over(&mut self, length: usize) -> Span {
        self.token.span.end = self.token.span.start + length as u32;
        self.lexer.resume_at(self.token.span.end);
        self.advance()
    }

    fn eat_token(&mut self, kind: TokenKind) -> bool {
        let found = self.token.kind == kind;
        if found {
            self.advance();
        }
        found
    }

    fn eat(&mut self, punctuation: u8) -> bool {
        self.eat_token(TokenKind::Punctuation(punctuation))
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        self.eat_token(TokenKind::Keyword(keyword))
    }

    fn name(&mut self, what: &str) -> Parsed<Span> {
        if self.eat_token(TokenKind::Name) {
            Ok(self.previous)
        } else {
            self.fail(self.unexpected(what))
        }
    }

    fn binding(&mut self, what: &str) -> Parsed<BindingId> {
        let name = self.name(what)?;
        Ok(self.tree.bindings.push(name))
    }

    /// From here to the end of the item, the name of `binding` is no keyword.
    fn shadow(&mut self, binding: BindingId) {
        let name = self.text(self.tree.bindings[binding]);
        if operators::SOFT_KEYWORDS.contains(&name) && !self.shadowed.contains(&name) {
            self.shadowed.push(name);
        }
    }

    /// The current token, if it is one of the soft keywords and means that here.
    fn soft_keyword(&self) -> Option<&'a str> {
        let word = self.text(self.token.span);
        let is_free = || !self.shadowed.contains(&word) && !self.operators.is_taken(word);
        (operators::SOFT_KEYWORDS.contains(&word) && is_free()).then_some(word)
    }

    fn open(&mut self, expected: &str) -> Parsed<Span> {
        if !self.eat(b'(') {
            return self.fail(self.unexpected(expected));
        }
        self.open_parentheses += 1;
        Ok(self.previous)
    }

    fn close(&mut self, open: Span, expected: &str) -> Parsed<()> {
        self.expect(TokenKind::Punctuation(b')'), expected, open)?;
        self.open_parentheses -= 1;
        Ok(())
    }

    /// Consumes a token that the construct begun by `opener` needs.
    fn expect(&mut self, kind: TokenKind, expected: &str, opener: Span) -> Parsed<()> {
        if self.eat_token(kind) { Ok(()) } else { self.missing(expected, opener) }
    }
}
