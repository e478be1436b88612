//! Declaration specifiers, with the bodies of structs and enums (C17 6.7.1 to 6.7.4).

use super::*;

use crate::c::{gnu_extension, refuse_library_name, suggest_declaration, unsupported};
use crate::ir::{Signedness, Width};

/// The type specifiers of one declaration, which may come in any order.
#[derive(Default)]
struct TypeWords {
    /// `void`, `char`, `int`, `float` or `double`.
    keyword: Option<TokenKind>,
    /// A struct, enum or typedef.
    named: Option<BaseType>,
    signedness: Option<Signedness>,
    shorts: u32,
    longs: u32,
    has_conflict: bool,
}

impl TypeWords {
    fn has_keywords(&self) -> bool {
        self.keyword.is_some() || self.signedness.is_some() || self.shorts + self.longs > 0
    }

    fn is_empty(&self) -> bool {
        !self.has_keywords() && self.named.is_none()
    }

    fn name(&mut self, base: BaseType) {
        self.has_conflict |= self.named.replace(base).is_some();
    }

    fn combine(self, span: Span) -> Result<BaseType, Box<Diagnostic>> {
        use TokenKind::{Char, Double, Float, Int, Void};
        let conflict = || {
            Err(Diagnostic::error("invalid-type", span, "these type specifiers do not go together")
                .into())
        };
        let has_keywords = self.has_keywords();
        match self.named {
            Some(BaseType::Invalid) => return Ok(BaseType::Invalid),
            _ if self.has_conflict => return conflict(),
            Some(_) if has_keywords => return conflict(),
            Some(base) => return Ok(base),
            None => {}
        }
        let integer =
            |width| BaseType::Integer(width, self.signedness.unwrap_or(Signedness::Signed));
        Ok(match (self.keyword.unwrap_or(Int), self.signedness, self.shorts, self.longs) {
            (Void, None, 0, 0) => BaseType::Void,
            (Float, None, 0, 0) => BaseType::Float,
            (Double, None, 0, 0) => BaseType::Double,
            (Double, None, 0, 1) => return Err(unsupported(span, "`long double` is").into()),
            (Char, None, 0, 0) => integer(Width::PlainChar),
            (Char, _, 0, 0) => integer(Width::Char),
            (Int, _, 1, 0) => integer(Width::Short),
            (Int, _, 0, 0) => integer(Width::Int),
            (Int, _, 0, 1) => integer(Width::Long),
            (Int, _, 0, 2) => integer(Width::LongLong),
            _ => return conflict(),
        })
    }
}

impl Parser<'_> {
    #[inline]
    pub(super) fn is_typedef(&self, token: Token) -> bool {
        self.scopes.get(token.name) == Some(NameKind::Typedef)
    }

    #[inline]
    pub(super) fn starts_specifiers(&self, token: Token) -> bool {
        use TokenKind::*;
        match token.kind {
            Void | Char | Short | Int | Long | Float | Double | Signed | Unsigned | Struct
            | Union | Enum | Typedef | Extern | Static | Auto | Register | Const | Restrict
            | Inline | Noreturn | UnsupportedType | UnsupportedQualifier | GnuType
            | GnuQualifier => true,
            Identifier => self.is_typedef(token),
            _ => false,
        }
    }

    /// Whether this is an undeclared name that is used like a type.
    pub(super) fn at_unknown_type(&mut self) -> bool {
        self.at(TokenKind::Identifier)
            && self.scopes.get(self.token.name).is_none()
            && match self.peek() {
                Token { kind: TokenKind::Identifier, starts_line, .. } => !starts_line,
                next => next.kind == TokenKind::Star,
            }
    }

    pub(super) fn specifiers(&mut self) -> Parsed<SpecifiersId> {
        use TokenKind::*;
        let start = self.token.span;
        let mut words = TypeWords::default();
        let (mut storage, mut qualifiers) = (None, Qualifiers::default());
        let (mut is_inline, mut is_noreturn) = (false, false);
        loop {
            let Token { kind, name, span, .. } = self.token;
            match kind {
                Void | Char | Int | Float | Double => {
                    words.has_conflict |= words.keyword.replace(kind).is_some();
                }
                Signed | Unsigned => {
                    let sign =
                        if kind == Signed { Signedness::Signed } else { Signedness::Unsigned };
                    words.has_conflict |= words.signedness.replace(sign).is_some();
                }
                Short => words.shorts += 1,
                Long => words.longs += 1,
                Typedef | Extern | Static | Auto | Register => self.storage_class(&mut storage),
                Inline => is_inline = true,
                Noreturn => is_noreturn = true,
                Const | Restrict | UnsupportedQualifier | GnuQualifier => {
                    self.qualifiers(&mut qualifiers);
                    continue;
                }
                Struct | Union | Enum | UnsupportedType | GnuType => {
                    words.name(self.compound_specifier()?);
                    // A forgotten semicolon would otherwise be blamed on the next declaration.
                    if self.token.starts_line
                        && self.starts_specifiers(self.token)
                        && !self.at(Identifier)
                        && !self.at(Const)
                    {
                        break;
                    }
                    continue;
                }
                Identifier if words.is_empty() && self.is_typedef(self.token) => {
                    words.name(BaseType::Typedef(super::Identifier { name, span }));
                }
                Identifier if words.is_empty() && self.at_unknown_type() => {
                    self.unknown_type();
                    words.name(BaseType::Invalid);
                }
                _ => break,
            }
            self.advance();
        }
        if words.is_empty() {
            // If it looks like a declaration with only its type missing, go on.
            let is_declarator = self.at(Identifier)
                && matches!(
                    self.peek().kind,
                    OpenParen | OpenBracket | Equal | Comma | Semicolon | CloseParen | Identifier
                );
            if !is_declarator {
                return self.expected("a type");
            }
            let name = abbreviate(&self.preprocessor.names[self.token.name]);
            let message = format!("expected a type, found `{name}`");
            self.report(Diagnostic::error("missing-type", self.token.span, message));
            words.name(BaseType::Invalid);
        }
        let span = self.since(start);
        let base = words.combine(span).unwrap_or_else(|error| {
            self.report(*error);
            BaseType::Invalid
        });
        let specifiers = Specifiers { storage, base, qualifiers, is_inline, is_noreturn, span };
        Some(self.ast.specifiers.push(specifiers))
    }

    fn storage_class(&mut self, storage: &mut Option<Storage>) {
        let class = match self.token.kind {
            TokenKind::Typedef => Storage::Typedef,
            TokenKind::Extern => Storage::Extern,
            TokenKind::Static => Storage::Static,
            TokenKind::Auto => Storage::Auto,
            _ => Storage::Register,
        };
        if storage.is_some() {
            let message = "a declaration can have only one storage class";
            self.report(Diagnostic::error("invalid-storage-class", self.token.span, message));
        }
        storage.get_or_insert(class);
    }

    pub(super) fn qualifiers(&mut self, qualifiers: &mut Qualifiers) {
        loop {
            match self.token.kind {
                TokenKind::Const => qualifiers.is_const = true,
                TokenKind::Restrict => qualifiers.is_restrict = true,
                TokenKind::UnsupportedQualifier | TokenKind::GnuQualifier => {
                    self.refuse_keyword();
                    continue;
                }
                _ => return,
            }
            self.advance();
        }
    }

    /// Reports a keyword outside the subset, and skips it and its operands.
    pub(super) fn refuse_keyword(&mut self) {
        self.report(self.refusal_of_keyword());
        let keyword = self.take().spelling(&self.preprocessor.names).trim_matches('_');
        let has_operands = matches!(keyword, "attribute" | "typeof" | "asm" | "Alignas");
        if has_operands && self.eat(TokenKind::OpenParen) {
            self.recover_to_closing_parenthesis();
        }
    }

    fn unknown_type(&mut self) {
        let names = &self.preprocessor.names;
        let name = &names[self.token.name];
        let message = format!("unknown type `{}`", abbreviate(name));
        let mut error = Diagnostic::error("unknown-type", self.token.span, message);
        if self.suggestions_left > 0 {
            self.suggestions_left -= 1;
            let keywords = ["char", "short", "int", "long", "unsigned", "float", "double", "void"];
            let recent = self.scopes.names().take(200);
            let typedefs = recent.filter(|&it| self.scopes.get(it) == Some(NameKind::Typedef));
            error = suggest_declaration(error, name, typedefs.map(|it| &names[it]).chain(keywords));
        }
        self.report(refuse_library_name(name, self.token.span).unwrap_or(error));
        // Once is enough.
        self.scopes.bind(self.token.name, NameKind::Typedef);
        self.excused.push(self.token.name);
    }

    /// A type specifier that may be longer than one word.
    fn compound_specifier(&mut self) -> Parsed<BaseType> {
        match self.token.kind {
            TokenKind::Struct => self.tagged(Self::members).map(BaseType::Struct),
            TokenKind::Enum => self.tagged(Self::enumerators).map(BaseType::Enum),
            TokenKind::Union => {
                self.report(unsupported(self.token.span, "unions are"));
                self.tagged(Self::members).map(|_| BaseType::Invalid)
            }
            _ => {
                self.refuse_keyword();
                Some(BaseType::Invalid)
            }
        }
    }

    fn tagged<T>(&mut self, body: fn(&mut Self) -> Parsed<Vec<T>>) -> Parsed<Tagged<T>> {
        let keyword = self.take().span;
        while self.at(TokenKind::GnuQualifier) {
            self.refuse_keyword();
        }
        let tag = if self.at(TokenKind::OpenBrace) { None } else { Some(self.identifier()?) };
        let errors_before = self.syntax_errors;
        let body = self.eat(TokenKind::OpenBrace).then(|| self.nested(body));
        if let Some(None) = body {
            self.excused.extend(tag.map(|tag| tag.name));
            return None;
        }
        let body = body.flatten();
        let has_syntax_error = self.syntax_errors > errors_before;
        Some(Tagged { tag, body, has_syntax_error, span: tag.map_or(keyword, |tag| tag.span) })
    }

    fn members(&mut self) -> Parsed<Vec<Declaration>> {
        if self.at(TokenKind::CloseBrace) {
            self.report(gnu_extension(self.since(self.previous), "structs with no members"));
        }
        let mut members = Vec::new();
        while !self.at(TokenKind::CloseBrace) && !self.at(TokenKind::End) {
            match self.member_declaration() {
                Some(member) => members.push(member),
                None => self.recover(),
            }
        }
        self.expect(TokenKind::CloseBrace).map(|()| members)
    }

    fn member_declaration(&mut self) -> Parsed<Declaration> {
        if self.at(TokenKind::StaticAssert) {
            return self.static_assertion();
        }
        let specifiers = self.specifiers()?;
        let mut declarators = Vec::new();
        let mut has_more = !self.at(TokenKind::Semicolon);
        while has_more {
            if !self.at(TokenKind::Colon) {
                let declarator = self.named_declarator()?;
                let span = self.ast.declarators[declarator].span;
                declarators.push(InitDeclarator { declarator, initializer: None, span });
            }
            if self.at(TokenKind::Colon) {
                return self.fail(unsupported(self.token.span, "bit-fields are"));
            }
            has_more = self.eat(TokenKind::Comma);
        }
        self.expect_semicolon().map(|()| Declaration::Names { specifiers, declarators })
    }

    fn enumerators(&mut self) -> Parsed<Vec<Enumerator>> {
        let mut enumerators = Vec::new();
        let parsed = self.braced_items(|this| {
            let name = this.identifier()?;
            enumerators.push(Enumerator { name, value: None });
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

    /// One or more items between commas, after a `{` and up to and including its `}`.
    pub(super) fn braced_items(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        self.unclosed_braces += 1;
        item(self)?;
        while self.eat(TokenKind::Comma) && !self.at(TokenKind::CloseBrace) {
            item(self)?;
        }
        self.expect(TokenKind::CloseBrace)?;
        self.unclosed_braces = self.unclosed_braces.saturating_sub(1);
        Some(())
    }
}
