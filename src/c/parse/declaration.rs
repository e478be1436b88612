//! Declarations, declarators, initialisers and function definitions (C17 6.7 and 6.9).

use super::*;
use crate::c::{gnu_extension, unsupported};

/// Whether a declarator names something.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    Required,
    Optional,
    Forbidden,
}

impl Parser<'_> {
    pub(super) fn external(&mut self) -> Parsed<External> {
        if self.at(TokenKind::Semicolon) {
            let span = self.take().span;
            let message = "a semicolon outside a function declares nothing";
            self.preprocessor.report(Diagnostic::warning("extra-tokens", span, message));
            return Some(External::Nothing);
        }
        if self.at(TokenKind::StaticAssert) {
            return self.static_assertion().map(External::Declaration);
        }
        if !self.at(TokenKind::Identifier) && !self.starts_specifiers(self.token) {
            return self.expected("a declaration");
        }
        let specifiers = self.specifiers()?;
        let first = self.first_declarator(specifiers)?;
        match first {
            Some(declarator) if self.starts_function_body(declarator) => {
                self.function_definition(specifiers, declarator).map(External::Function)
            }
            _ => self.init_declarators(specifiers, first).map(External::Declaration),
        }
    }

    fn starts_function_body(&self, declarator: DeclaratorId) -> bool {
        match self.ast.declarators[declarator].derivations.first() {
            Some(Derivation::Function { .. }) => self.at(TokenKind::OpenBrace),
            Some(Derivation::Invalid) => {
                self.at(TokenKind::OpenBrace) || self.starts_specifiers(self.token)
            }
            _ => false,
        }
    }

    fn function_definition(
        &mut self,
        specifiers: SpecifiersId,
        declarator: DeclaratorId,
    ) -> Parsed<FunctionDefinition> {
        // The declarations of old-style parameters, which have been refused.
        while self.starts_specifiers(self.token) {
            self.recover();
        }
        if !self.at(TokenKind::OpenBrace) {
            return None;
        }
        let errors_before = self.syntax_errors;
        let body = self.scoped(|this| {
            let declarators = &this.ast.declarators;
            if let Derivation::Function { parameters, .. } = &declarators[declarator].derivations[0]
            {
                for name in parameters.iter().filter_map(|it| declarators[it.declarator].name) {
                    this.scopes.bind(name.name, NameKind::Ordinary);
                }
            }
            this.block()
        });
        let has_syntax_error = self.syntax_errors > errors_before || self.has_lost_brace;
        Some(FunctionDefinition { specifiers, declarator, body, has_syntax_error })
    }

    pub(super) fn starts_declaration(&mut self) -> bool {
        (self.starts_specifiers(self.token) && !self.starts_label())
            || self.at(TokenKind::StaticAssert)
            || self.at_unknown_type()
    }

    /// A declaration in a block.
    pub(super) fn declaration(&mut self) -> Parsed<Declaration> {
        if self.at(TokenKind::StaticAssert) {
            return self.static_assertion();
        }
        let (start, before) = (self.token, self.previous);
        let specifiers = self.specifiers()?;
        let first = self.first_declarator(specifiers)?;
        if let Some(declarator) = first.filter(|&it| self.starts_function_body(it)) {
            let Declarator { name, span, .. } = self.ast.declarators[declarator];
            self.excused.extend(name.map(|name| name.name));
            if start.starts_line && !self.is_indented(start.span) {
                return self.lost_brace(before, span);
            }
            return self.fail(gnu_extension(span, "nested functions"));
        }
        self.init_declarators(specifiers, first)
    }

    /// A function that is defined in a block, and not indented, means that a `}` is missing.
    fn lost_brace<T>(&mut self, expected_after: Span, function: Span) -> Parsed<T> {
        // An earlier error may have swallowed it.
        if std::mem::replace(&mut self.has_lost_brace, true) || self.syntax_errors > 0 {
            return None;
        }
        let error =
            Diagnostic::error("syntax", expected_after, "expected `}` before the next function");
        self.fail(
            error.related(function, "nested functions are a GNU extension, and are not supported"),
        )
    }

    pub(super) fn static_assertion(&mut self) -> Parsed<Declaration> {
        self.advance();
        self.expect(TokenKind::OpenParen)?;
        let condition = self.conditional()?;
        self.expect(TokenKind::Comma)?;
        let message = self.string()?;
        self.expect(TokenKind::CloseParen)?;
        self.expect_semicolon().map(|()| Declaration::StaticAssert { condition, message })
    }

    fn first_declarator(&mut self, specifiers: SpecifiersId) -> Parsed<Option<DeclaratorId>> {
        let is_next_declaration = self.token.starts_line
            && !self.at(TokenKind::Identifier)
            && self.starts_specifiers(self.token);
        if self.at(TokenKind::Semicolon) || is_next_declaration {
            return Some(None);
        }
        self.declare(specifiers).map(Some)
    }

    /// Parses a declarator and brings its name into scope.
    fn declare(&mut self, specifiers: SpecifiersId) -> Parsed<DeclaratorId> {
        let declarator = self.named_declarator()?;
        let kind = match self.ast.specifiers[specifiers].storage {
            Some(Storage::Typedef) => NameKind::Typedef,
            _ => NameKind::Ordinary,
        };
        self.scopes.bind(self.ast.declarators[declarator].name?.name, kind);
        Some(declarator)
    }

    /// The rest of a declaration. After an error, what it has declared so far still stands.
    fn init_declarators(
        &mut self,
        specifiers: SpecifiersId,
        first: Option<DeclaratorId>,
    ) -> Parsed<Declaration> {
        let mut declarators = Vec::with_capacity(1);
        let mut next = first;
        let is_complete = loop {
            let Some(declarator) = next else { break declarators.is_empty() };
            let start = self.ast.declarators[declarator].span;
            let parsed = self.eat(TokenKind::Equal).then(|| self.initializer());
            let initializer = parsed.map(|parsed| {
                parsed.unwrap_or_else(|| {
                    Initializer::Expression(self.add_expression(start, ExpressionKind::Invalid))
                })
            });
            declarators.push(InitDeclarator { declarator, initializer, span: self.since(start) });
            if matches!(parsed, Some(None)) {
                break false;
            }
            if !self.eat(TokenKind::Comma) {
                break true;
            }
            next = self.declare(specifiers);
        };
        if !is_complete || self.expect_semicolon().is_none() {
            self.recover();
        }
        Some(Declaration::Names { specifiers, declarators })
    }

    pub(super) fn type_name(&mut self) -> Parsed<TypeName> {
        Some(TypeName {
            specifiers: self.specifiers()?,
            declarator: self.declarator(Naming::Forbidden)?,
        })
    }

    pub(super) fn named_declarator(&mut self) -> Parsed<DeclaratorId> {
        self.declarator(Naming::Required)
    }

    fn declarator(&mut self, naming: Naming) -> Parsed<DeclaratorId> {
        let start = self.token.span;
        let mut declarator = Declarator { name: None, derivations: Vec::new(), span: start };
        if self.derivations(naming, &mut declarator).is_none() {
            self.excused.extend(declarator.name.map(|name| name.name));
            return None;
        }
        let is_empty = declarator.name.is_none() && declarator.derivations.is_empty();
        declarator.span = if is_empty { self.previous } else { self.since(start) };
        while self.at(TokenKind::GnuQualifier) || self.at(TokenKind::GnuOperator) {
            self.refuse_keyword();
        }
        Some(self.ast.declarators.push(declarator))
    }

    fn derivations(&mut self, naming: Naming, declarator: &mut Declarator) -> Parsed<()> {
        let mut pointers = Vec::new();
        while self.eat(TokenKind::Star) {
            let mut qualifiers = Qualifiers::default();
            self.qualifiers(&mut qualifiers);
            pointers.push(Derivation::Pointer(qualifiers));
            self.check_depth(pointers.len())?;
        }
        if self.at(TokenKind::Identifier) && naming != Naming::Forbidden {
            declarator.name = self.identifier();
        } else if self.at(TokenKind::OpenParen)
            && (naming == Naming::Required || !self.opens_parameters())
        {
            self.advance();
            self.nested(|this| this.derivations(naming, declarator))?;
            self.expect(TokenKind::CloseParen)?;
        } else if naming == Naming::Required {
            return self.expected("a name");
        }
        loop {
            declarator.derivations.push(match self.token.kind {
                TokenKind::OpenBracket => self.nested(Self::array_suffix)?,
                TokenKind::OpenParen => self.nested(|this| this.scoped(Self::parameter_list))?,
                _ => break,
            });
            self.check_depth(declarator.derivations.len())?;
        }
        declarator.derivations.extend(pointers.into_iter().rev());
        self.check_depth(declarator.derivations.len())
    }

    /// Whether this `(` starts a parameter list and not a declarator in parentheses.
    fn opens_parameters(&mut self) -> bool {
        let next = self.peek();
        next.kind == TokenKind::CloseParen || self.starts_specifiers(next)
    }

    fn array_suffix(&mut self) -> Parsed<Derivation> {
        self.advance();
        let mut written = Qualifiers::default();
        let mut is_static = self.eat(TokenKind::Static);
        self.qualifiers(&mut written);
        is_static = is_static || self.eat(TokenKind::Static);
        if self.at(TokenKind::Star) && self.peek().kind == TokenKind::CloseBracket {
            return self.fail(unsupported(self.token.span, "variable-length arrays are"));
        }
        let has_length = is_static || !self.at(TokenKind::CloseBracket);
        let length = if has_length { Some(self.assignment()?) } else { None };
        let qualifiers = (is_static || written != Qualifiers::default()).then_some(written);
        self.expect(TokenKind::CloseBracket).map(|()| Derivation::Array { length, qualifiers })
    }

    /// After an error it carries on from the `)`, so that the function's body is still checked.
    fn parameter_list(&mut self) -> Parsed<Derivation> {
        self.advance();
        self.parameters().or_else(|| {
            self.excused.extend(self.scopes.innermost().map(|(name, _)| name));
            let is_closed = self.recover_to_closing_parenthesis().is_some();
            (is_closed || self.at(TokenKind::OpenBrace)).then_some(Derivation::Invalid)
        })
    }

    fn parameters(&mut self) -> Parsed<Derivation> {
        if self.at(TokenKind::Identifier)
            && !self.is_typedef(self.token)
            && matches!(self.peek().kind, TokenKind::Comma | TokenKind::CloseParen)
        {
            return self
                .fail(unsupported(self.token.span, "old-style parameters with no type are"));
        }
        let (mut parameters, mut is_variadic) = (Vec::new(), false);
        let mut has_more = !self.at(TokenKind::CloseParen);
        while has_more && !is_variadic {
            let specifiers = self.specifiers()?;
            let declarator = self.declarator(Naming::Optional)?;
            if let Some(name) = self.ast.declarators[declarator].name {
                self.scopes.bind(name.name, NameKind::Ordinary);
            }
            parameters.push(TypeName { specifiers, declarator });
            has_more = self.eat(TokenKind::Comma);
            is_variadic = has_more && self.eat(TokenKind::Ellipsis);
        }
        self.expect(TokenKind::CloseParen)
            .map(|()| Derivation::Function { parameters, is_variadic })
    }

    fn initializer(&mut self) -> Parsed<Initializer> {
        if self.at(TokenKind::OpenBrace) {
            self.nested(Self::initializer_list).map(Initializer::List)
        } else {
            self.assignment().map(Initializer::Expression)
        }
    }

    pub(super) fn initializer_list(&mut self) -> Parsed<ListId> {
        let start = self.take().span;
        let mut items = Vec::new();
        self.braced_items(|this| {
            if this.at(TokenKind::CloseBrace) {
                return this.fail(gnu_extension(start.to(this.token.span), "empty initialisers"));
            }
            if this.at(TokenKind::Identifier) && this.peek().kind == TokenKind::Colon {
                return this.fail(gnu_extension(this.token.span, "designators with a colon"));
            }
            items.push((this.designators()?, this.initializer()?));
            Some(())
        })?;
        Some(self.ast.lists.push(InitializerList { items, span: self.since(start) }))
    }

    fn designators(&mut self) -> Parsed<Vec<Designator>> {
        let mut designators = Vec::new();
        loop {
            if self.eat(TokenKind::Dot) {
                designators.push(Designator::Member(self.identifier()?));
            } else if self.eat(TokenKind::OpenBracket) {
                designators.push(Designator::Index(self.conditional()?));
                if self.at(TokenKind::Ellipsis) {
                    return self.fail(gnu_extension(self.token.span, "ranges in designators"));
                }
                self.expect(TokenKind::CloseBracket)?;
            } else if designators.is_empty() {
                return Some(designators);
            } else {
                return self.expect(TokenKind::Equal).map(|()| designators);
            }
        }
    }
}
