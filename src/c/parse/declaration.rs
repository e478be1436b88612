//! Declarations and function definitions (C17 6.7 and 6.9).

use super::*;

impl Parser<'_> {
    pub(super) fn external(&mut self) -> Parsed<External> {
        if self.at(TokenKind::Semicolon) {
            let span = self.take().span;
            let message = "a semicolon outside a function declares nothing";
            let warning = Diagnostic::warning("extra-tokens", span, message);
            self.preprocessor.report(warning.switch("pedantic"));
            return Some(External::Nothing);
        }
        if self.at(TokenKind::StaticAssert) {
            return self.static_assertion().map(External::Declaration);
        }
        if self.at(TokenKind::Asm) {
            let text = self.simple_assembly()?;
            return self.expect_semicolon().map(|()| External::Assembly(text));
        }
        if self.attributes_stand_alone()? {
            return Some(External::Nothing);
        }
        let may_lack_type = matches!(self.token.kind, TokenKind::Identifier | TokenKind::Star);
        if !may_lack_type && !self.starts_specifiers(self.token) {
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

    /// Reads any attributes ahead of a declaration or statement. Tells whether only a semicolon
    /// followed, as in `[[fallthrough]];`.
    pub(super) fn attributes_stand_alone(&mut self) -> Parsed<bool> {
        if !self.at_attributes() {
            return Some(false);
        }
        let mut attributes = Vec::new();
        self.attributes(&mut attributes)?;
        if self.starts_declaration()
            || self.scopes.is_file_scope() && !self.at(TokenKind::Semicolon)
        {
            self.leading_attributes = attributes;
        }
        Some(self.eat(TokenKind::Semicolon))
    }

    fn starts_function_body(&self, declarator: DeclaratorId) -> bool {
        let declares_parameters = match self.ast.declarators[declarator].derivations.first() {
            Some(Derivation::Function { .. }) => false,
            Some(Derivation::OldStyleFunction(names)) => !names.is_empty(),
            Some(Derivation::Invalid) => true,
            _ => return false,
        };
        self.at(TokenKind::OpenBrace) || (declares_parameters && self.starts_specifiers(self.token))
    }

    fn function_definition(
        &mut self,
        specifiers: SpecifiersId,
        declarator: DeclaratorId,
    ) -> Parsed<FunctionDefinition> {
        self.scoped(|this| {
            let errors_before = this.syntax_errors;
            this.bind_parameters(declarator);
            let mut parameter_declarations = Vec::new();
            while this.starts_declaration() {
                let specifiers = this.specifiers()?;
                let first = this.first_declarator(specifiers)?;
                parameter_declarations.push(this.init_declarators(specifiers, first)?);
            }
            if !this.at(TokenKind::OpenBrace) {
                return this.missing(TokenKind::OpenBrace);
            }
            let body = this.block();
            let has_syntax_error = this.syntax_errors > errors_before || this.has_lost_brace;
            Some(FunctionDefinition {
                specifiers,
                declarator,
                parameter_declarations,
                body,
                has_syntax_error,
            })
        })
    }

    fn bind_parameters(&mut self, function: DeclaratorId) {
        let declarators = &self.ast.declarators;
        let bind = |name: Identifier| self.scopes.bind(name.name, NameKind::Ordinary);
        match &declarators[function].derivations[0] {
            Derivation::Function { parameters, .. } => {
                parameters.iter().filter_map(|it| declarators[it.declarator].name).for_each(bind);
            }
            Derivation::OldStyleFunction(names) => names.iter().copied().for_each(bind),
            _ => {}
        }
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
        let start = self.token;
        let before = self.previous;
        let specifiers = self.specifiers()?;
        let first = self.first_declarator(specifiers)?;
        if let Some(declarator) = first.filter(|&it| self.starts_function_body(it)) {
            let Declarator { name, span, .. } = self.ast.declarators[declarator];
            self.excused.extend(name.map(|name| name.name));
            if start.starts_line && !self.is_indented(start.span) {
                return self.lost_brace(before, span);
            }
            return self.fail(unsupported(span, "nested functions are"));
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
        self.fail(error.related(function, "nested functions are not supported"))
    }

    pub(super) fn static_assertion(&mut self) -> Parsed<Declaration> {
        self.advance();
        self.expect(TokenKind::OpenParen)?;
        let condition = self.conditional()?;
        let message = if self.eat(TokenKind::Comma) { Some(self.string()?) } else { None };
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
}
