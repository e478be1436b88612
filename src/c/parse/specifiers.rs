//! Declaration specifiers (C17 6.7.1 to 6.7.5).

use super::*;
use crate::c::suggest_declaration;
use crate::ir::{Signedness, Width};

/// The type specifiers of one declaration, which may come in any order.
#[derive(Default)]
struct TypeWords {
    /// One such as `void`, `int` or `double`.
    keyword: Option<TokenKind>,
    /// One that stands alone, such as a struct or a typedef.
    named: Option<BaseType>,
    signedness: Option<Signedness>,
    shorts: u32,
    longs: u32,
    is_complex: bool,
    has_conflict: bool,
}

impl TypeWords {
    fn has_keywords(&self) -> bool {
        self.keyword.is_some()
            || self.signedness.is_some()
            || self.shorts + self.longs > 0
            || self.is_complex
    }

    fn is_empty(&self) -> bool {
        !self.has_keywords() && self.named.is_none()
    }

    fn name(&mut self, base: BaseType) {
        self.has_conflict |= self.named.replace(base).is_some();
    }

    /// Takes a word of a type that keywords spell, if `kind` is one.
    fn add(&mut self, kind: TokenKind) -> bool {
        use TokenKind::*;
        match kind {
            Void | Bool | Char | Int | Int128 | Float | Double | Float128 => {
                self.has_conflict |= self.keyword.replace(kind).is_some();
            }
            Signed => self.has_conflict |= self.signedness.replace(Signedness::Signed).is_some(),
            Unsigned => {
                self.has_conflict |= self.signedness.replace(Signedness::Unsigned).is_some();
            }
            Short => self.shorts += 1,
            Long => self.longs += 1,
            Complex => self.is_complex = true,
            Int128Type => self.name(BaseType::Integer(Width::Int128, Signedness::Signed)),
            UInt128Type => self.name(BaseType::Integer(Width::Int128, Signedness::Unsigned)),
            VaList => self.name(BaseType::VaList),
            AutoType => self.name(BaseType::Inferred),
            _ => return false,
        }
        true
    }

    fn combine(self, span: Span) -> Result<BaseType, Box<Diagnostic>> {
        let base = match self.named {
            Some(BaseType::Invalid) => Some(BaseType::Invalid),
            _ if self.has_conflict => None,
            Some(_) if self.has_keywords() => None,
            Some(base) => Some(base),
            None => match self.spelled() {
                Some(BaseType::Integer(..)) if self.is_complex => {
                    return Err(unsupported(span, "complex integers are").into());
                }
                Some(BaseType::Floating(name)) if self.is_complex => Some(BaseType::Complex(name)),
                _ if self.is_complex => None,
                base => base,
            },
        };
        let message = "these type specifiers do not go together";
        base.ok_or_else(|| Diagnostic::error("invalid-type", span, message).into())
    }

    fn spelled(&self) -> Option<BaseType> {
        use TokenKind::{Bool, Char, Double, Float, Float128, Int, Int128, Void};
        let integer =
            |width| BaseType::Integer(width, self.signedness.unwrap_or(Signedness::Signed));
        let is_only_complex =
            self.is_complex && self.signedness.is_none() && self.shorts + self.longs == 0;
        let keyword = self.keyword.unwrap_or(if is_only_complex { Double } else { Int });
        Some(match (keyword, self.signedness, self.shorts, self.longs) {
            (Void, None, 0, 0) => BaseType::Void,
            (Bool, None, 0, 0) => BaseType::Integer(Width::Bool, Signedness::Unsigned),
            (Float, None, 0, 0) => BaseType::Floating(FloatName::Float),
            (Double, None, 0, 0) => BaseType::Floating(FloatName::Double),
            (Double, None, 0, 1) => BaseType::Floating(FloatName::LongDouble),
            (Float128, None, 0, 0) => BaseType::Floating(FloatName::Float128),
            (Char, None, 0, 0) => integer(Width::PlainChar),
            (Char, _, 0, 0) => integer(Width::Char),
            (Int, _, 1, 0) => integer(Width::Short),
            (Int, _, 0, 0) => integer(Width::Int),
            (Int, _, 0, 1) => integer(Width::Long),
            (Int, _, 0, 2) => integer(Width::LongLong),
            (Int128, _, 0, 0) => integer(Width::Int128),
            _ => return None,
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
        match token.kind {
            TokenKind::Identifier => self.is_typedef(token),
            kind => kind.is_specifier(),
        }
    }

    pub(super) fn next_starts_specifiers(&mut self) -> bool {
        let next = self.peek();
        self.starts_specifiers(next)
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
        let start = self.token.span;
        let mut specifiers = Specifiers::empty(start);
        specifiers.attributes = std::mem::take(&mut self.leading_attributes);
        let mut words = TypeWords::default();
        let mut count = 0usize;
        while self.specifier(&mut specifiers, &mut words)? {
            count += 1;
        }
        if words.is_empty() {
            words.name(self.missing_type(&specifiers, count > 0)?);
        }
        specifiers.span = if count > 0 { self.since(start) } else { start };
        specifiers.base = words.combine(specifiers.span).unwrap_or_else(|error| {
            self.report(*error);
            BaseType::Invalid
        });
        Some(self.ast.specifiers.push(specifiers))
    }

    /// Reads one specifier, and tells whether there was one.
    fn specifier(&mut self, specifiers: &mut Specifiers, words: &mut TypeWords) -> Parsed<bool> {
        use TokenKind::*;
        let Token { kind, name, span, starts_line, .. } = self.token;
        // A forgotten semicolon after a body would otherwise be blamed on the next declaration.
        if starts_line && kind.is_type_specifier() && words.named.as_ref().is_some_and(has_body) {
            return Some(false);
        }
        match kind {
            _ if words.add(kind) => {}
            Typedef | Extern | Static | Auto | Register => self.storage_class(specifiers),
            ThreadLocal => specifiers.is_thread_local = true,
            Constexpr => specifiers.is_constexpr = true,
            Inline => specifiers.is_inline = true,
            Noreturn => specifiers.is_noreturn = true,
            Identifier if words.is_empty() && self.is_typedef(self.token) => {
                words.name(BaseType::Typedef(super::Identifier { name, span }));
            }
            Identifier if words.is_empty() && self.at_unknown_type() => {
                self.unknown_type();
                words.name(BaseType::Invalid);
            }
            _ => return self.longer_specifier(specifiers, words),
        }
        self.advance();
        Some(true)
    }

    fn longer_specifier(
        &mut self,
        specifiers: &mut Specifiers,
        words: &mut TypeWords,
    ) -> Parsed<bool> {
        use TokenKind::*;
        let kind = self.token.kind;
        match kind {
            Struct | Union => words.name(self.struct_specifier()?),
            Enum => words.name(self.enum_specifier()?),
            Typeof | TypeofUnqual => {
                self.advance();
                let operand = self.type_or_expression()?;
                words.name(BaseType::TypeOf { operand, keeps_qualifiers: kind == Typeof });
            }
            Atomic if self.peek().kind == OpenParen => {
                self.advance();
                self.advance();
                words.name(BaseType::Atomic(self.closed_type_name()?));
            }
            Alignas => specifiers.attributes.push(self.alignment_specifier()?),
            UnsupportedType => {
                self.refuse_type();
                words.name(BaseType::Invalid);
            }
            _ if self.at_attributes() => self.attribute_list(&mut specifiers.attributes)?,
            _ => {
                let Some(qualifier) = Qualifiers::of(kind) else { return Some(false) };
                specifiers.qualifiers = specifiers.qualifiers.with(qualifier);
                self.advance();
            }
        }
        Some(true)
    }

    /// The type of specifiers that name none: `int` in old C.
    fn missing_type(&mut self, specifiers: &Specifiers, has_others: bool) -> Parsed<BaseType> {
        use TokenKind::*;
        if specifiers.storage == Some(Storage::Auto) && self.dialect().standard >= Standard::C23 {
            return Some(BaseType::Inferred);
        }
        let is_name = self.at(Identifier)
            && matches!(
                self.peek().kind,
                OpenParen | OpenBracket | Equal | Comma | Semicolon | CloseParen | Identifier
            );
        let is_at_file_scope = self.scopes.is_file_scope() && self.depth == 0;
        let is_old_c = has_others || (is_at_file_scope && (is_name || self.at(Star)));
        if !is_old_c && !is_name {
            return self.expected("a type");
        }
        let found = abbreviate(self.token.spelling(&self.preprocessor.names));
        let message = format!("expected a type, found `{found}`");
        let error = Diagnostic::error("missing-type", self.token.span, message);
        if !is_old_c {
            self.report(error);
            return Some(BaseType::Invalid);
        }
        self.preprocessor.report(error.switch("implicit-int"));
        Some(BaseType::Integer(Width::Int, Signedness::Signed))
    }

    fn storage_class(&mut self, specifiers: &mut Specifiers) {
        let class = match self.token.kind {
            TokenKind::Typedef => Storage::Typedef,
            TokenKind::Extern => Storage::Extern,
            TokenKind::Static => Storage::Static,
            TokenKind::Auto => Storage::Auto,
            _ => Storage::Register,
        };
        if specifiers.storage.is_some() {
            let message = "a declaration can have only one storage class";
            self.report(Diagnostic::error("invalid-storage-class", self.token.span, message));
        }
        specifiers.storage.get_or_insert(class);
    }

    /// Reports a type that is not supported, and skips it and any operand.
    fn refuse_type(&mut self) {
        let Token { name, span, .. } = self.take();
        let keyword = &self.preprocessor.names[name];
        let has_operand = keyword == "_BitInt";
        self.report(unsupported(span, &format!("`{keyword}` is")));
        if has_operand && self.eat(TokenKind::OpenParen) {
            self.recover_to_closing_parenthesis();
        }
    }

    fn unknown_type(&mut self) {
        let names = &self.preprocessor.names;
        let name = &names[self.token.name];
        let message = format!("unknown type `{}`", abbreviate(name));
        let mut error = Diagnostic::error("unknown-type", self.token.span, message);
        if name == "bool" {
            error = error.help("it is declared in `<stdbool.h>`");
        } else if self.suggestions_left > 0 {
            self.suggestions_left -= 1;
            let keywords = ["char", "short", "int", "long", "unsigned", "float", "double", "void"];
            let recent = self.scopes.names().take(200);
            let typedefs = recent.filter(|&it| self.scopes.get(it) == Some(NameKind::Typedef));
            error = suggest_declaration(error, name, typedefs.map(|it| &names[it]).chain(keywords));
        }
        self.report(error);
        // Once is enough.
        self.scopes.bind(self.token.name, NameKind::Typedef);
        self.excused.push(self.token.name);
    }
}

fn has_body(base: &BaseType) -> bool {
    match base {
        BaseType::Struct(specifier) => specifier.tagged.body.is_some(),
        BaseType::Enum(specifier) => specifier.tagged.body.is_some(),
        _ => false,
    }
}
