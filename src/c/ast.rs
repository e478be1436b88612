//! The syntax tree of a few external declarations.
//!
//! Nodes that can nest refer to each other by id, so the tree is freed without recursion and its
//! memory serves the next few.

use super::attribute::AttributeKind;
use super::names::Name;
use super::token::TokenKind;
pub use super::types::{FloatName, Qualifiers};
use crate::ir::{BinaryOp, Predicate, Signedness, Width};
use crate::source::Span;
use crate::support::{Table, define_id};

define_id!(
    /// Names an [`Expression`].
    ExpressionId
);
define_id!(
    /// Names a [`Statement`].
    StatementId
);
define_id!(
    /// Names a list of [`Specifiers`].
    SpecifiersId
);
define_id!(
    /// Names a [`Declarator`].
    DeclaratorId
);
define_id!(
    /// Names an [`InitializerList`].
    ListId
);

#[derive(Default)]
pub struct Ast {
    pub expressions: Table<ExpressionId, Expression>,
    pub statements: Table<StatementId, Statement>,
    pub specifiers: Table<SpecifiersId, Specifiers>,
    pub declarators: Table<DeclaratorId, Declarator>,
    pub lists: Table<ListId, InitializerList>,
}

impl Ast {
    /// Roughly how many nodes there are.
    pub fn size(&self) -> usize {
        self.expressions.len() + self.statements.len() + self.declarators.len()
    }

    pub fn clear(&mut self) {
        self.expressions.clear();
        self.statements.clear();
        self.specifiers.clear();
        self.declarators.clear();
        self.lists.clear();
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Identifier {
    pub name: Name,
    pub span: Span,
}

pub enum External {
    Declaration(Declaration),
    Function(FunctionDefinition),
    /// The text of an `asm`.
    Assembly(ExpressionId),
    /// A stray semicolon, or something with a syntax error.
    Nothing,
}

pub struct FunctionDefinition {
    pub specifiers: SpecifiersId,
    pub declarator: DeclaratorId,
    /// Between the `)` and the `{` of an old-style definition.
    pub parameter_declarations: Vec<Declaration>,
    pub body: Block,
    pub has_syntax_error: bool,
}

pub enum Declaration {
    Names { specifiers: SpecifiersId, declarators: Vec<InitDeclarator> },
    StaticAssert { condition: ExpressionId, message: Option<ExpressionId> },
}

pub struct InitDeclarator {
    pub declarator: DeclaratorId,
    pub initializer: Option<Initializer>,
    pub span: Span,
}

pub struct Specifiers {
    pub storage: Option<Storage>,
    pub base: BaseType,
    pub qualifiers: Qualifiers,
    pub is_inline: bool,
    pub is_noreturn: bool,
    pub is_thread_local: bool,
    pub is_constexpr: bool,
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

impl Specifiers {
    pub fn empty(span: Span) -> Self {
        Self {
            storage: None,
            base: BaseType::Invalid,
            qualifiers: Qualifiers::NONE,
            is_inline: false,
            is_noreturn: false,
            is_thread_local: false,
            is_constexpr: false,
            attributes: Vec::new(),
            span,
        }
    }
}

/// An attribute that has an effect. The parser drops those that only advise.
pub struct Attribute {
    pub kind: AttributeKind,
    pub name: Identifier,
    pub arguments: Box<[ExpressionId]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Typedef,
    Extern,
    Static,
    Auto,
    Register,
}

impl Storage {
    pub fn keyword(self) -> &'static str {
        match self {
            Storage::Typedef => "typedef",
            Storage::Extern => "extern",
            Storage::Static => "static",
            Storage::Auto => "auto",
            Storage::Register => "register",
        }
    }
}

pub enum BaseType {
    Void,
    /// The signedness of [`Width::PlainChar`] is not known yet, and means nothing here.
    Integer(Width, Signedness),
    Floating(FloatName),
    Complex(FloatName),
    Typedef(Identifier),
    Struct(Box<StructSpecifier>),
    Enum(Box<EnumSpecifier>),
    /// `_Atomic(T)`.
    Atomic(TypeName),
    TypeOf {
        operand: TypeOrValue,
        keeps_qualifiers: bool,
    },
    /// `__auto_type`, or C23's `auto`: that of the initialiser.
    Inferred,
    VaList,
    /// It has been reported.
    Invalid,
}

#[derive(Clone, Copy)]
pub enum TypeOrValue {
    Type(TypeName),
    Value(ExpressionId),
}

pub struct StructSpecifier {
    pub is_union: bool,
    /// What `#pragma pack` said at the closing brace.
    pub pack: Option<u64>,
    pub tagged: Tagged<Declaration>,
}

pub struct EnumSpecifier {
    /// The type after the colon.
    pub underlying: Option<SpecifiersId>,
    pub tagged: Tagged<Enumerator>,
}

/// `struct tag { ... }` or `enum tag { ... }`, with the tag, the body or both.
pub struct Tagged<T> {
    pub tag: Option<Identifier>,
    pub body: Option<Vec<T>>,
    pub attributes: Vec<Attribute>,
    pub has_syntax_error: bool,
    /// The tag, or else the keyword.
    pub span: Span,
}

pub struct Enumerator {
    pub name: Identifier,
    pub value: Option<ExpressionId>,
}

pub struct Declarator {
    pub name: Option<Identifier>,
    /// As read aloud: `*a[3]` is an array of pointers.
    pub derivations: Vec<Derivation>,
    pub attributes: Vec<Attribute>,
    /// The string in `asm("symbol")`.
    pub symbol: Option<ExpressionId>,
    /// Of a bit-field.
    pub width: Option<ExpressionId>,
    pub span: Span,
}

impl Declarator {
    pub fn empty(span: Span) -> Self {
        Self {
            name: None,
            derivations: Vec::new(),
            attributes: Vec::new(),
            symbol: None,
            width: None,
            span,
        }
    }
}

/// What stands in an array's brackets.
#[derive(Clone, Copy)]
pub enum Length {
    Missing,
    /// `[*]`.
    Unspecified,
    Given(ExpressionId),
}

pub enum Derivation {
    Pointer(Qualifiers),
    /// Only a parameter may have qualifiers or `static` in its brackets.
    Array {
        length: Length,
        qualifiers: Option<Qualifiers>,
    },
    Function {
        parameters: Vec<TypeName>,
        is_variadic: bool,
    },
    /// `f()` or `f(a, b)`, which is no prototype.
    OldStyleFunction(Vec<Identifier>),
    /// It has been reported.
    Invalid,
}

/// A type as written in a cast, or with a name in a parameter list.
#[derive(Clone, Copy)]
pub struct TypeName {
    pub specifiers: SpecifiersId,
    pub declarator: DeclaratorId,
}

#[derive(Clone, Copy)]
pub enum Initializer {
    Expression(ExpressionId),
    List(ListId),
}

pub struct InitializerList {
    pub items: Vec<(Vec<Designator>, Initializer)>,
    pub span: Span,
}

/// One constant, or GNU C's `first ... last`.
#[derive(Clone, Copy)]
pub struct Range {
    pub first: ExpressionId,
    pub last: Option<ExpressionId>,
}

pub enum Designator {
    Index(Range),
    Member(Identifier),
}

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub struct Block {
    pub items: Vec<StatementId>,
    pub opening: Span,
    pub closing: Span,
}

pub enum StatementKind {
    /// A lone semicolon, or something with a syntax error.
    Empty,
    Declaration(Declaration),
    Expression(ExpressionId),
    Block(Block),
    /// `if` and each `else if`, side by side, so that a long chain is not deep.
    If {
        arms: Vec<(ExpressionId, StatementId)>,
        otherwise: Option<StatementId>,
    },
    Switch {
        value: ExpressionId,
        body: StatementId,
    },
    While {
        condition: ExpressionId,
        body: StatementId,
    },
    DoWhile {
        body: StatementId,
        condition: ExpressionId,
    },
    For {
        start: StatementId,
        condition: Option<ExpressionId>,
        step: Option<ExpressionId>,
        body: StatementId,
    },
    Labeled {
        labels: Vec<Label>,
        body: StatementId,
    },
    Goto(Identifier),
    ComputedGoto(ExpressionId),
    /// `__label__ a, b;`.
    LocalLabels(Vec<Identifier>),
    Assembly(Box<Assembly>),
    Break,
    Continue,
    Return(Option<ExpressionId>),
}

pub struct Assembly {
    pub template: ExpressionId,
    pub is_volatile: bool,
    /// It has a colon, so `%` is special in the template.
    pub is_extended: bool,
    pub outputs: Vec<AssemblyOperand>,
    pub inputs: Vec<AssemblyOperand>,
    pub clobbers: Vec<ExpressionId>,
}

pub struct AssemblyOperand {
    pub name: Option<Identifier>,
    pub constraint: ExpressionId,
    pub value: ExpressionId,
}

pub enum Label {
    Named(Identifier),
    Case(Range),
    Default(Span),
}

pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

pub enum ExpressionKind {
    /// It has been reported.
    Invalid,
    Name(Name),
    Number {
        spelling: Name,
        from_macro: bool,
    },
    Character(Name),
    Boolean(bool),
    NullPointer,
    /// Adjacent literals, each with its spelling.
    String(Box<[Identifier]>),
    Unary(UnaryOperator, ExpressionId),
    /// `++` and `--`.
    Step {
        op: BinaryOp,
        is_postfix: bool,
        operand: ExpressionId,
    },
    /// A long chain leans left, and whoever walks it must not recurse that way.
    Binary(BinaryOperator, ExpressionId, ExpressionId),
    Assign(Option<BinaryOp>, ExpressionId, ExpressionId),
    /// GNU C lets the middle operand be left out.
    Conditional(ExpressionId, Option<ExpressionId>, ExpressionId),
    Call(ExpressionId, Box<[ExpressionId]>),
    Index(ExpressionId, ExpressionId),
    Member {
        base: ExpressionId,
        member: Name,
        through_pointer: bool,
    },
    Cast(TypeName, ExpressionId),
    CompoundLiteral(TypeName, ListId),
    SizeOf(TypeOrValue),
    AlignOf(TypeOrValue),
    OffsetOf(TypeName, Box<[Designator]>),
    /// `va_arg`.
    NextArgument(ExpressionId, TypeName),
    TypesCompatible(TypeName, TypeName),
    /// `&&label`.
    LabelAddress(Identifier),
    /// `({ ... })`. The statement is a block.
    Statements(StatementId),
    /// The association with no type is the default.
    Generic(ExpressionId, Box<[(Option<TypeName>, ExpressionId)]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Plus,
    Minus,
    Complement,
    Not,
    Dereference,
    AddressOf,
    RealPart,
    ImaginaryPart,
}

impl UnaryOperator {
    pub fn symbol(self) -> &'static str {
        match self {
            UnaryOperator::Plus => "+",
            UnaryOperator::Minus => "-",
            UnaryOperator::Complement => "~",
            UnaryOperator::Not => "!",
            UnaryOperator::Dereference => "*",
            UnaryOperator::AddressOf => "&",
            UnaryOperator::RealPart => "__real__",
            UnaryOperator::ImaginaryPart => "__imag__",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Arithmetic(BinaryOp),
    Compare(Predicate),
    And,
    Or,
    Comma,
}

macro_rules! binary_operators {
    ($($token:ident $precedence:literal $variant:ident $(($operation:path))?,)*) => {
        impl BinaryOperator {
            /// The operator that a token stands for, unless it is a comma, and how tightly it binds.
            #[inline]
            pub fn of(token: TokenKind) -> Option<(Self, u8)> {
                match token {
                    $(TokenKind::$token => Some((Self::$variant $(($operation))?, $precedence)),)*
                    _ => None,
                }
            }

            pub fn symbol(self) -> &'static str {
                let token = match self {
                    $(Self::$variant $(($operation))? => TokenKind::$token,)*
                    _ => TokenKind::Comma,
                };
                token.punctuation().unwrap_or_default()
            }
        }
    };
}

binary_operators! {
    OrOr 1 Or,
    AndAnd 2 And,
    Pipe 3 Arithmetic(BinaryOp::Or),
    Caret 4 Arithmetic(BinaryOp::Xor),
    Ampersand 5 Arithmetic(BinaryOp::And),
    EqualEqual 6 Compare(Predicate::Equal),
    BangEqual 6 Compare(Predicate::NotEqual),
    Less 7 Compare(Predicate::Less),
    LessEqual 7 Compare(Predicate::LessOrEqual),
    Greater 7 Compare(Predicate::Greater),
    GreaterEqual 7 Compare(Predicate::GreaterOrEqual),
    ShiftLeft 8 Arithmetic(BinaryOp::ShiftLeft),
    ShiftRight 8 Arithmetic(BinaryOp::ShiftRight),
    Plus 9 Arithmetic(BinaryOp::Add),
    Minus 9 Arithmetic(BinaryOp::Subtract),
    Star 10 Arithmetic(BinaryOp::Multiply),
    Slash 10 Arithmetic(BinaryOp::Divide),
    Percent 10 Arithmetic(BinaryOp::Remainder),
}
