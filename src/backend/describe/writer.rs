//! What a back end must be able to write. Sizes and offsets are in bytes, and no type is `void`.

use std::ops::Range;

/// Writes the entries of one compile unit: LLVM's `DIBuilder`, or gimli.
pub trait Writer: Sized {
    type File: Copy;
    /// A function or a struct, which owns the types that are declared in it. What has no owner
    /// belongs to the unit.
    type Scope: Copy;
    type Type: Copy;
    type Variable: Copy;
    /// An object that the linker places.
    type Symbol: Copy;

    fn file(&mut self, file: &RecordedFile) -> Self::File;

    fn base_type(&mut self, name: &str, size: u64, encoding: gimli::DwAte) -> Self::Type;

    /// A pointer, a reference or a qualified type.
    fn derived_type(&mut self, tag: gimli::DwTag, target: Option<Self::Type>) -> Self::Type;

    fn typedef(&mut self, typedef: Typedef<Self>) -> Self::Type;

    fn vector_type(&mut self, element: Option<Self::Type>, length: u64, size: u64) -> Self::Type;

    fn array_type(
        &mut self,
        element: Option<Self::Type>,
        dimensions: &[Dimension<Self>],
        size: u64,
    ) -> Self::Type;

    fn function_type(&mut self, prototype: &Prototype<Self>) -> Self::Type;

    fn enum_type(&mut self, heading: &Heading<Self>, values: EnumValues<Self>) -> Self::Type;

    /// A struct, a union or an enum that is only declared.
    fn incomplete_type(&mut self, heading: &Heading<Self>) -> Self::Type;

    /// Starts a struct or a union, so that its members can point to it.
    fn begin_struct(&mut self, heading: &Heading<Self>) -> PendingStruct<Self>;

    /// The result takes the place of `pending.ty`, which the caller must forget.
    fn finish_struct(&mut self, pending: PendingStruct<Self>, body: StructBody<Self>)
    -> Self::Type;

    /// Has `ty` written even if nothing refers to it.
    fn retain(&mut self, ty: Self::Type);

    /// A variable that is found from the address of `symbol`.
    fn global(&mut self, symbol: Self::Symbol, variable: Global<Self>) -> Self::Variable;
}

/// A name is kept as it was given, with the working folder beside it, so that debuggers find the
/// file from anywhere.
pub struct RecordedFile {
    pub name: Vec<u8>,
    pub folder: Vec<u8>,
    /// DWARF 4 has none.
    pub md5: Option<[u8; 16]>,
}

/// A line of a file. Line 0 means none.
pub struct Line<W: Writer> {
    pub file: W::File,
    pub line: u32,
}

/// A name, which may be empty, and where it is declared.
pub struct Name<'a, W: Writer> {
    pub name: &'a str,
    pub at: Line<W>,
}

pub struct Typedef<'a, W: Writer> {
    pub name: Name<'a, W>,
    pub owner: Option<W::Scope>,
    pub target: Option<W::Type>,
    pub align: Option<u64>,
    /// It must not be merged with another, however alike they are.
    pub is_distinct: bool,
}

/// The length of one dimension of an array.
pub enum Dimension<W: Writer> {
    Unknown,
    Fixed(u64),
    /// It is the value of this variable.
    Variable(W::Variable),
}

pub struct Prototype<W: Writer> {
    pub result: Option<W::Type>,
    pub parameters: Vec<Option<W::Type>>,
    /// With no parameters, it stands for the lack of a prototype.
    pub is_variadic: bool,
}

/// A struct, a union or an enum, apart from what is in it.
pub struct Heading<'a, W: Writer> {
    pub tag: gimli::DwTag,
    pub name: Name<'a, W>,
    pub owner: Option<W::Scope>,
}

pub struct EnumValues<'a, W: Writer> {
    pub underlying: Option<W::Type>,
    pub size: u64,
    pub is_unsigned: bool,
    pub enumerators: &'a [(String, i64)],
}

pub struct PendingStruct<W: Writer> {
    pub ty: W::Type,
    pub scope: W::Scope,
}

pub struct StructBody<'a, W: Writer> {
    pub heading: Heading<'a, W>,
    pub size: u64,
    /// Set if the members' types do not imply it.
    pub align: Option<u64>,
    pub members: Vec<Member<'a, W>>,
}

pub struct Member<'a, W: Writer> {
    pub name: Name<'a, W>,
    pub ty: Option<W::Type>,
    pub offset: u64,
    /// That of its type.
    pub size: u64,
    /// For a bit-field, its bits from the start of the struct.
    pub bits: Option<Range<u64>>,
}

/// A variable that lives as long as the program.
pub struct Global<'a, W: Writer> {
    pub name: Name<'a, W>,
    pub ty: Option<W::Type>,
    /// Set for a `static` local.
    pub scope: Option<W::Scope>,
    pub is_local: bool,
    pub align: Option<u64>,
    pub route: Route,
}

/// How a variable is found from the address of its symbol.
#[derive(Clone, Copy)]
pub enum Route {
    Direct,
    /// It lies this many bytes further on.
    Offset(u64),
    /// The symbol holds a pointer to it.
    Pointer,
}

pub struct Subprogram<'a, W: Writer> {
    pub name: Name<'a, W>,
    /// `None` if only lines are described.
    pub prototype: Option<Prototype<W>>,
    pub is_local: bool,
    pub is_artificial: bool,
    pub is_prototyped: bool,
    pub never_returns: bool,
}

/// A variable of a function.
pub struct Local<'a, W: Writer> {
    pub name: Name<'a, W>,
    pub ty: W::Type,
    /// For a parameter, its place, from 1.
    pub number: Option<u32>,
    pub align: Option<u64>,
    pub is_artificial: bool,
}
