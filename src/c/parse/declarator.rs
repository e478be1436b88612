//! Declarators and type names (C17 6.7.6 and 6.7.7).

use super::*;

/// Whether a declarator names something.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    Required,
    Optional,
    Forbidden,
}

impl Parser<'_> {
    pub(super) fn type_name(&mut self) -> Parsed<TypeName> {
        Some(TypeName {
            specifiers: self.specifiers()?,
            declarator: self.declarator(Naming::Forbidden)?,
        })
    }

    /// The operand of `typeof` or `_Alignas`, in its parentheses.
    pub(super) fn type_or_expression(&mut self) -> Parsed<TypeOrValue> {
        self.expect(TokenKind::OpenParen)?;
        let operand = match self.starts_specifiers(self.token) {
            true => TypeOrValue::Type(self.nested(Self::type_name)?),
            false => TypeOrValue::Value(self.nested(Self::expression)?),
        };
        self.expect(TokenKind::CloseParen).map(|()| operand)
    }

    pub(super) fn named_declarator(&mut self) -> Parsed<DeclaratorId> {
        self.declarator(Naming::Required)
    }

    /// The declarator of a bit-field with no name.
    pub(super) fn empty_declarator(&mut self) -> DeclaratorId {
        self.ast.declarators.push(Declarator::empty(self.token.span))
    }

    fn declarator(&mut self, naming: Naming) -> Parsed<DeclaratorId> {
        let start = self.token.span;
        let mut declarator = Declarator::empty(start);
        if self.derivations(naming, &mut declarator).is_none() {
            self.excused.extend(declarator.name.map(|name| name.name));
            return None;
        }
        let is_empty = declarator.name.is_none() && declarator.derivations.is_empty();
        declarator.span = if is_empty { self.previous } else { self.since(start) };
        if self.at(TokenKind::Asm) && naming == Naming::Required {
            declarator.symbol = Some(self.simple_assembly()?);
        }
        self.attributes(&mut declarator.attributes)?;
        Some(self.ast.declarators.push(declarator))
    }

    fn derivations(&mut self, naming: Naming, declarator: &mut Declarator) -> Parsed<()> {
        self.attributes(&mut declarator.attributes)?;
        let mut pointers = Vec::new();
        while self.eat(TokenKind::Star) {
            pointers.push(Derivation::Pointer(self.qualifiers(&mut declarator.attributes)?));
            self.check_depth(pointers.len())?;
        }
        if self.at(TokenKind::Identifier) && naming != Naming::Forbidden {
            declarator.name = self.identifier();
        } else if self.at(TokenKind::OpenParen)
            && (naming == Naming::Required || !self.opens_parameters())
        {
            self.advance();
            self.nested(|this| this.derivations(naming, declarator))?;
            self.attributes(&mut declarator.attributes)?;
            self.expect(TokenKind::CloseParen)?;
        } else if naming == Naming::Required {
            return self.expected("a name");
        }
        self.suffixes(declarator)?;
        declarator.derivations.extend(pointers.into_iter().rev());
        self.check_depth(declarator.derivations.len())
    }

    fn suffixes(&mut self, declarator: &mut Declarator) -> Parsed<()> {
        loop {
            if self.at(TokenKind::OpenBracket) {
                self.attributes(&mut declarator.attributes)?;
            }
            declarator.derivations.push(match self.token.kind {
                TokenKind::OpenBracket => self.nested(Self::array_suffix)?,
                TokenKind::OpenParen => self.nested(|this| this.scoped(Self::parameter_list))?,
                _ => return Some(()),
            });
            self.check_depth(declarator.derivations.len())?;
        }
    }

    /// Qualifiers, and the attributes among them.
    fn qualifiers(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<Qualifiers> {
        let mut qualifiers = Qualifiers::NONE;
        loop {
            self.attributes(attributes)?;
            let Some(qualifier) = Qualifiers::of(self.token.kind) else { return Some(qualifiers) };
            qualifiers = qualifiers.with(qualifier);
            self.advance();
        }
    }

    /// Whether this `(` starts a parameter list and not a declarator in parentheses.
    fn opens_parameters(&mut self) -> bool {
        let next = self.peek();
        match next.kind {
            TokenKind::CloseParen | TokenKind::Ellipsis => true,
            TokenKind::Attribute => false,
            _ => self.starts_specifiers(next),
        }
    }

    fn array_suffix(&mut self) -> Parsed<Derivation> {
        self.advance();
        let mut is_static = self.eat(TokenKind::Static);
        let written = self.qualifiers(&mut Vec::new())?;
        is_static = is_static || self.eat(TokenKind::Static);
        let length = if self.at(TokenKind::Star) && self.peek().kind == TokenKind::CloseBracket {
            self.advance();
            Length::Unspecified
        } else if is_static || !self.at(TokenKind::CloseBracket) {
            Length::Given(self.assignment()?)
        } else {
            Length::Missing
        };
        let qualifiers = (is_static || written != Qualifiers::NONE).then_some(written);
        self.expect(TokenKind::CloseBracket).map(|()| Derivation::Array { length, qualifiers })
    }

    /// After an error it carries on from the `)`, so that the function's body is still checked.
    fn parameter_list(&mut self) -> Parsed<Derivation> {
        self.advance();
        let is_old_style = self.at(TokenKind::CloseParen)
            || (self.at(TokenKind::Identifier)
                && !self.is_typedef(self.token)
                && matches!(self.peek().kind, TokenKind::Comma | TokenKind::CloseParen));
        let parsed = if is_old_style { self.parameter_names() } else { self.parameters() };
        parsed.or_else(|| {
            self.excused.extend(self.scopes.innermost().map(|(name, _)| name));
            let is_closed = self.recover_to_closing_parenthesis().is_some();
            (is_closed || self.at(TokenKind::OpenBrace)).then_some(Derivation::Invalid)
        })
    }

    fn parameter_names(&mut self) -> Parsed<Derivation> {
        let mut names = Vec::new();
        let mut has_more = !self.at(TokenKind::CloseParen);
        while has_more {
            let name = self.identifier()?;
            self.scopes.bind(name.name, NameKind::Ordinary);
            names.push(name);
            has_more = self.eat(TokenKind::Comma);
        }
        self.expect(TokenKind::CloseParen)?;
        Some(match names.is_empty() && self.dialect().standard >= Standard::C23 {
            true => Derivation::Function { parameters: Vec::new(), is_variadic: false },
            false => Derivation::OldStyleFunction(names),
        })
    }

    fn parameters(&mut self) -> Parsed<Derivation> {
        let mut parameters = Vec::new();
        let mut is_variadic =
            self.dialect().standard >= Standard::C23 && self.eat(TokenKind::Ellipsis);
        while !is_variadic {
            let specifiers = self.specifiers()?;
            let declarator = self.declarator(Naming::Optional)?;
            if let Some(name) = self.ast.declarators[declarator].name {
                self.scopes.bind(name.name, NameKind::Ordinary);
            }
            parameters.push(TypeName { specifiers, declarator });
            if !self.eat(TokenKind::Comma) {
                break;
            }
            is_variadic = self.eat(TokenKind::Ellipsis);
        }
        self.expect(TokenKind::CloseParen)
            .map(|()| Derivation::Function { parameters, is_variadic })
    }
}
