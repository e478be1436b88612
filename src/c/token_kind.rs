//! The kinds of token, and which words are keywords.

use super::names::Name;
use super::options::Dialect;
use crate::support::Id;

/// The kind of each keyword's token in one dialect.
pub struct Keywords(Vec<TokenKind>);

impl Keywords {
    pub fn new(_dialect: &Dialect) -> Self {
        Self(KEYWORDS.iter().map(|&(_, kind)| kind).collect())
    }

    /// The keyword that `name` is, or else [`TokenKind::Identifier`].
    #[inline]
    pub fn kind_of(&self, name: Name) -> TokenKind {
        self.0.get(name.index()).copied().unwrap_or(TokenKind::Identifier)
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
        Void "void" Char "char" Short "short" Int "int" Long "long" Float "float" Double "double"
        Signed "signed" Unsigned "unsigned" Struct "struct" Union "union" Enum "enum"
        Typedef "typedef" Extern "extern" Static "static" Auto "auto" Register "register"
        Const "const" Restrict "restrict" Inline "inline" Noreturn "_Noreturn"
        If "if" Else "else" Switch "switch" Case "case" Default "default"
        While "while" Do "do" For "for" Goto "goto" Continue "continue" Break "break"
        Return "return" Sizeof "sizeof" Alignof "_Alignof" Generic "_Generic"
        StaticAssert "_Static_assert"
        UnsupportedType "_Bool" "_Complex" "_Imaginary"
        UnsupportedQualifier "volatile" "_Atomic" "_Alignas" "_Thread_local"
        GnuType "typeof" "__typeof" "__typeof__" "__int128" "__auto_type" "__builtin_va_list"
        GnuQualifier "__attribute__" "__attribute" "__extension__" "__inline" "__inline__"
            "__restrict" "__restrict__" "__const" "__volatile__" "__signed__" "__thread"
        GnuOperator "asm" "__asm" "__asm__" "__alignof" "__alignof__" "__label__" "__real__"
            "__imag__"
    }
}
