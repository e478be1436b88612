//! The kinds of token, and which words are keywords.

use super::names::Name;
use super::options::{Dialect, Standard};
use crate::support::Id;

/// The kind of each keyword's token in one dialect.
pub struct Keywords(Vec<TokenKind>);

impl Keywords {
    pub fn new(dialect: &Dialect) -> Self {
        let kind = |&(word, kind)| match is_reserved(word, dialect) {
            true => kind,
            false => TokenKind::Identifier,
        };
        Self(KEYWORDS.iter().map(kind).collect())
    }

    /// The keyword that `name` is, or else [`TokenKind::Identifier`].
    #[inline]
    pub fn kind_of(&self, name: Name) -> TokenKind {
        self.0.get(name.index()).copied().unwrap_or(TokenKind::Identifier)
    }
}

fn is_reserved(keyword: &str, dialect: &Dialect) -> bool {
    match keyword {
        "asm" => dialect.is_gnu,
        "inline" => dialect.is_gnu || dialect.standard >= Standard::C99,
        "restrict" => dialect.standard >= Standard::C99,
        "typeof" => dialect.is_gnu || dialect.standard >= Standard::C23,
        "alignas" | "alignof" | "bool" | "constexpr" | "false" | "nullptr" | "static_assert"
        | "thread_local" | "true" | "typeof_unqual" => dialect.standard >= Standard::C23,
        _ => true,
    }
}

impl TokenKind {
    /// Whether it is an identifier or a keyword.
    pub fn is_word(self) -> bool {
        self == TokenKind::Identifier || self.is_among(TokenKind::Void, TokenKind::Extension)
    }

    /// Whether it is a keyword that names a type, or starts to.
    #[inline]
    pub fn is_type_specifier(self) -> bool {
        self.is_among(TokenKind::Void, TokenKind::UnsupportedType)
    }

    /// Whether it is a keyword that can start a declaration's specifiers.
    #[inline]
    pub fn is_specifier(self) -> bool {
        self.is_among(TokenKind::Void, TokenKind::Attribute)
    }

    #[inline]
    fn is_among(self, first: TokenKind, last: TokenKind) -> bool {
        (first as u8..=last as u8).contains(&(self as u8))
    }
}

macro_rules! token_kinds {
    (
        punctuators { $($punctuator:ident $symbol:literal)* }
        keywords { $($keyword:ident $($word:literal)+)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum TokenKind {
            /// Keywords too, until preprocessing is over.
            Identifier,
            Number,
            Character,
            String,
            /// A character that starts no token.
            Stray,
            /// A literal whose closing quote is missing.
            UnclosedQuote,
            UnclosedComment,
            /// Stands in for something that has been reported.
            Invalid,
            /// Of the file, or of the line in a directive.
            End,
            $($punctuator,)*
            $($keyword,)*
        }

        /// In the order of their [`Name`]s.
        pub const KEYWORDS: &[(&str, TokenKind)] = &[$($(($word, TokenKind::$keyword),)+)*];

        impl TokenKind {
            pub fn punctuation(self) -> Option<&'static str> {
                match self {
                    $(TokenKind::$punctuator => Some($symbol),)*
                    _ => None,
                }
            }
        }
    };
}

token_kinds! {
    punctuators {
        OpenParen "(" CloseParen ")" OpenBracket "[" CloseBracket "]" OpenBrace "{" CloseBrace "}"
        Dot "." Arrow "->" Comma "," Semicolon ";" Colon ":" Question "?" Ellipsis "..."
        Plus "+" Minus "-" Star "*" Slash "/" Percent "%" PlusPlus "++" MinusMinus "--"
        Ampersand "&" Pipe "|" Caret "^" Tilde "~" ShiftLeft "<<" ShiftRight ">>"
        Bang "!" AndAnd "&&" OrOr "||"
        Less "<" Greater ">" LessEqual "<=" GreaterEqual ">=" EqualEqual "==" BangEqual "!="
        Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
        AmpersandEqual "&=" PipeEqual "|=" CaretEqual "^=" ShiftLeftEqual "<<="
        ShiftRightEqual ">>=" Hash "#" HashHash "##"
    }
    keywords {
        // Type specifiers.
        Void "void" Bool "_Bool" "bool" Char "char" Short "short" Int "int" Long "long"
        Float "float" Double "double" Complex "_Complex" "__complex" "__complex__"
        Signed "signed" "__signed" "__signed__" Unsigned "unsigned"
        Struct "struct" Union "union" Enum "enum"
        Typeof "typeof" "__typeof" "__typeof__"
        TypeofUnqual "typeof_unqual" "__typeof_unqual" "__typeof_unqual__"
        Int128 "__int128" Int128Type "__int128_t" UInt128Type "__uint128_t" Float128 "__float128"
        VaList "__builtin_va_list" AutoType "__auto_type"
        UnsupportedType "_Imaginary" "_BitInt" "_Float16" "__fp16" "__bf16" "_Decimal32"
            "_Decimal64" "_Decimal128"
        // The other specifiers.
        Typedef "typedef" Extern "extern" Static "static" Auto "auto" Register "register"
        ThreadLocal "_Thread_local" "thread_local" "__thread" Constexpr "constexpr"
        Const "const" "__const" "__const__" Volatile "volatile" "__volatile" "__volatile__"
        Restrict "restrict" "__restrict" "__restrict__" Atomic "_Atomic"
        Inline "inline" "__inline" "__inline__" Noreturn "_Noreturn" Alignas "_Alignas" "alignas"
        Attribute "__attribute" "__attribute__"
        // Statements and expressions.
        If "if" Else "else" Switch "switch" Case "case" Default "default"
        While "while" Do "do" For "for" Goto "goto" Continue "continue" Break "break"
        Return "return" Asm "asm" "__asm" "__asm__" Label "__label__"
        StaticAssert "_Static_assert" "static_assert"
        Sizeof "sizeof" Alignof "_Alignof" "alignof" "__alignof" "__alignof__" Generic "_Generic"
        True "true" False "false" Nullptr "nullptr"
        Real "__real" "__real__" Imaginary "__imag" "__imag__"
        OffsetOf "__builtin_offsetof" VaArg "__builtin_va_arg"
        TypesCompatible "__builtin_types_compatible_p" Extension "__extension__"
    }
}
