//! The typed intermediate representation that both languages lower to.
//!
//! A function is a list of basic blocks. Variables live in [`Local`]s, which are read and written
//! through [`Place`]s. A [`Temp`] holds the result of one operation; there are no phis, so a value
//! that crosses a join goes through a local. Every operation has an [`Origin`], and
//! [`Op::Stop`] says where a debugger stops: code generation, `verify` and `audit` all read that
//! one decision.

mod body;
mod builder;
pub mod runtime;
mod settings;
mod target;
mod types;
mod validate;

pub use body::*;
pub use builder::{BodyBuilder, Detail};
pub use settings::*;
pub use target::{Architecture, Target};
pub use types::*;
pub use validate::validate;

use crate::source::{FileId, Span};
use crate::support::{Table, define_id};

define_id!(
    /// Names a function of a [`Module`].
    FunctionId
);
define_id!(
    /// Names a global of a [`Module`].
    GlobalId
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    Kaleidoscope,
    C,
}

impl Language {
    /// As `-x` spells it.
    pub fn name(self) -> &'static str {
        ["kaleidoscope", "c"][self as usize]
    }
}

/// One C translation unit, or all the Kaleidoscope files of a program.
#[derive(Clone, Debug)]
pub struct Module {
    pub language: Language,
    /// The files named on the command line, in order; never empty. Each is a compile unit.
    pub files: Vec<FileId>,
    pub types: Types,
    pub functions: Table<FunctionId, Function>,
    pub globals: Table<GlobalId, Global>,
}

impl Module {
    pub fn new(language: Language, files: Vec<FileId>) -> Self {
        let (types, functions, globals) = Default::default();
        Self { language, files, types, functions, globals }
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = (FunctionId, &Function, &Body)> {
        let functions = self.functions.iter();
        functions.filter_map(|(id, function)| Some((id, function, function.body.as_ref()?)))
    }

    /// The compile unit that `function` belongs to, even if it was written in an included file.
    pub fn unit_of(&self, function: &Function) -> FileId {
        function.span.map_or(self.files[0], |span| self.unit_at(span))
    }

    /// The compile unit that holds `span`: its own file, or the one that includes it.
    pub fn unit_at(&self, span: Span) -> FileId {
        if self.files.contains(&span.file) { span.file } else { self.files[0] }
    }
}

/// Who can refer to a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Only this module.
    Internal,
    /// Any object.
    External,
    /// A definition gives way to another object's; a declaration may stay unresolved.
    Weak,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// What the source, and so a debugger, calls it: `binary|`.
    pub name: String,
    /// What the linker calls it: `binary_pipe`. Declarations may share one.
    pub symbol: String,
    /// Its name in the definition, or else in the first declaration. `None` for the runtime,
    /// which debuggers can call but do not step into.
    pub span: Option<Span>,
    pub signature: Signature,
    pub linkage: Linkage,
    /// `None` if it is defined elsewhere.
    pub body: Option<Body>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// Scalar types only: no aggregate is passed by value.
    pub parameters: Vec<TypeId>,
    /// A scalar type or `void`.
    pub result: TypeId,
    pub variadic: bool,
}

/// An object that lives as long as the program.
#[derive(Clone, Debug)]
pub struct Global {
    pub symbol: String,
    pub ty: TypeId,
    pub linkage: Linkage,
    pub read_only: bool,
    /// `None` for what has no name in the source, such as a string literal.
    pub variable: Option<GlobalVariable>,
    /// The parts that are not zero, in order and without overlap. `None` if defined elsewhere.
    pub contents: Option<Vec<Piece>>,
}

/// How the source names a [`Global`].
#[derive(Clone, Debug)]
pub struct GlobalVariable {
    pub name: String,
    pub span: Span,
    /// Where a `static` local is visible; `None` at file scope.
    pub owner: Option<(FunctionId, ScopeId)>,
}

/// Part of a global's initial value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub offset: u64,
    pub data: Data,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Data {
    /// Little-endian, like every supported target.
    Bytes(Vec<u8>),
    /// A pointer `addend` bytes into a global.
    Address { global: GlobalId, addend: i64 },
}

impl Data {
    pub fn size(&self) -> u64 {
        match self {
            Data::Bytes(bytes) => bytes.len() as u64,
            Data::Address { .. } => Scalar::Pointer.size(),
        }
    }
}
