//! The specifiers of structs, unions and enums, with their bodies (C17 6.7.2.1 to 6.7.2.3).

use super::*;

impl Parser<'_> {
    pub(super) fn struct_specifier(&mut self) -> Parsed<BaseType> {
        let is_union = self.at(TokenKind::Union);
        let mut tagged = self.tag()?;
        let mut pack = None;
        self.tagged_body(&mut tagged, |this| {
            let members = this.members();
            // The pragmas that count are those before the closing brace.
            pack = this.preprocessor.pragmas.pack;
            this.expect(TokenKind::CloseBrace).map(|()| members)
        })?;
        Some(BaseType::Struct(Box::new(StructSpecifier { is_union, pack, tagged })))
    }

    pub(super) fn enum_specifier(&mut self) -> Parsed<BaseType> {
        let mut tagged = self.tag()?;
        let mut underlying = None;
        // With no type after it, the colon starts the width of a bit-field.
        if self.at(TokenKind::Colon) && self.next_starts_specifiers() {
            self.advance();
            underlying = Some(self.nested(Self::specifiers)?);
        }
        self.tagged_body(&mut tagged, Self::enumerators)?;
        Some(BaseType::Enum(Box::new(EnumSpecifier { underlying, tagged })))
    }

    /// The keyword, and the attributes and the tag after it.
    fn tag<T>(&mut self) -> Parsed<Tagged<T>> {
        let keyword = self.take().span;
        let mut attributes = Vec::new();
        self.attributes(&mut attributes)?;
        let is_anonymous = matches!(self.token.kind, TokenKind::OpenBrace | TokenKind::Colon);
        let tag = if is_anonymous { None } else { Some(self.identifier()?) };
        let span = tag.map_or(keyword, |tag| tag.span);
        Some(Tagged { tag, body: None, attributes, has_syntax_error: false, span })
    }

    /// `body` reads from after the `{` to after the `}`.
    fn tagged_body<T>(
        &mut self,
        tagged: &mut Tagged<T>,
        body: impl FnOnce(&mut Self) -> Parsed<Vec<T>>,
    ) -> Parsed<()> {
        if !self.eat(TokenKind::OpenBrace) {
            return if tagged.tag.is_some() {
                Some(())
            } else {
                self.missing(TokenKind::OpenBrace)
            };
        }
        let errors_before = self.syntax_errors;
        tagged.body = self.nested(body);
        if tagged.body.is_none() {
            self.excused.extend(tagged.tag.map(|tag| tag.name));
            return None;
        }
        tagged.has_syntax_error = self.syntax_errors > errors_before;
        while self.at(TokenKind::Attribute) {
            self.attribute_list(&mut tagged.attributes)?;
        }
        Some(())
    }

    fn members(&mut self) -> Vec<Declaration> {
        if self.at(TokenKind::CloseBrace) {
            self.note_extension(self.previous, "structs with no members");
        }
        let mut members = Vec::new();
        while !self.at(TokenKind::CloseBrace) && !self.at(TokenKind::End) {
            if self.eat(TokenKind::Semicolon) {
                continue;
            }
            match self.member_declaration() {
                Some(member) => members.push(member),
                None => self.recover(),
            }
        }
        members
    }

    fn member_declaration(&mut self) -> Parsed<Declaration> {
        if self.at(TokenKind::StaticAssert) {
            return self.static_assertion();
        }
        let specifiers = self.specifiers()?;
        let mut declarators = Vec::new();
        let mut has_more = !matches!(self.token.kind, TokenKind::Semicolon | TokenKind::CloseBrace);
        while has_more {
            declarators.push(self.member_declarator()?);
            has_more = self.eat(TokenKind::Comma);
        }
        if self.at(TokenKind::CloseBrace) {
            let message = "the last member lacks its semicolon";
            let warning = Diagnostic::warning("syntax", self.previous, message);
            self.preprocessor.report(warning.switch("pedantic-default"));
        } else {
            self.expect_semicolon()?;
        }
        Some(Declaration::Names { specifiers, declarators })
    }

    fn member_declarator(&mut self) -> Parsed<InitDeclarator> {
        let declarator = match self.at(TokenKind::Colon) {
            true => self.empty_declarator(),
            false => self.named_declarator()?,
        };
        if self.eat(TokenKind::Colon) {
            let width = self.conditional()?;
            let mut attributes = Vec::new();
            self.attributes(&mut attributes)?;
            let declarator = &mut self.ast.declarators[declarator];
            declarator.width = Some(width);
            declarator.attributes.append(&mut attributes);
        }
        let span = self.ast.declarators[declarator].span;
        Some(InitDeclarator { declarator, initializer: None, span })
    }

    fn enumerators(&mut self) -> Parsed<Vec<Enumerator>> {
        let mut enumerators = Vec::new();
        let parsed = self.braced_items(|this| {
            let name = this.identifier()?;
            enumerators.push(Enumerator { name, value: None });
            this.idle_attributes()?;
            if this.eat(TokenKind::Equal) {
                enumerators.last_mut()?.value = Some(this.conditional()?);
            }
            this.scopes.bind(name.name, NameKind::Ordinary);
            Some(())
        });
        if parsed.is_none() {
            self.excused.extend(enumerators.iter().map(|it| it.name.name));
        }
        parsed.map(|()| enumerators)
    }
}
