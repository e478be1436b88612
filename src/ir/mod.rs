//! The typed intermediate representation that both languages lower to.
//!
//! A function is a list of basic blocks. Variables live in [`Local`]s, which are read and written
//! through [`Place`]s. A [`Temp`] holds the result of one operation; there are no phis, so a value
//! that crosses a join goes through a local. Every operation has an [`Origin`], and
//! [`Op::Stop`] says where a debugger stops: code generation, `verify` and `audit` all read that
//! one decision.

pub mod abi;
mod assembly;
mod body;
mod builder;
pub mod checks;
mod dominators;
mod intrinsic;
pub mod layout;
pub mod linking;
pub mod math;
mod numbering;
mod op;
pub mod runtime;
mod settings;
mod symbols;
mod target;
pub mod text;
mod types;
mod validate;

pub use assembly::*;
pub use body::*;
pub use builder::{BodyBuilder, Parameter};
pub use dominators::Dominators;
pub use intrinsic::*;
pub use numbering::Numbering;
pub use op::*;
pub use settings::*;
pub use symbols::{Definition, Definitions};
pub use target::{Architecture, Target, UnknownTarget};
pub use types::*;
pub use validate::{Invalid, validate};

use crate::source::{FileId, Span};
use crate::support::{Table, define_id};

/// The usual priority of a constructor or a destructor, and the last.
pub const LAST_PRIORITY: u16 = u16::MAX;

/// In bytes. A larger copy or fill would be too much code, so the code generator calls the C
/// library, where `step` would follow it.
pub const LARGEST_INLINE_TRANSFER: u64 = 512;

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
    pub aliases: Vec<Alias>,
    /// The text of each `asm` outside a function.
    pub assembly: Vec<(String, Span)>,
    /// For `-g3`: what the preprocessor did, in order.
    pub macros: Vec<MacroEvent>,
    /// For `-g`: those of libm's functions that a debugger's prompt must be able to call.
    pub prompt_functions: Vec<runtime::MathFunction>,
    pub settings: CodeSettings,
}

/// One step of the history of macros. Line 0 stands for what comes before the file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroEvent {
    /// `name` has any parameters, as in `MAX(a,b)`.
    Define {
        line: u32,
        name: String,
        replacement: String,
    },
    Undefine {
        line: u32,
        name: String,
    },
    /// `line` is that of the `#include`. The main file is entered too, after the predefined macros.
    EnterFile {
        line: u32,
        file: FileId,
    },
    LeaveFile,
}

/// A second symbol for something that the module defines.
#[derive(Clone, Debug)]
pub struct Alias {
    pub symbol: String,
    pub target: Symbol,
    pub linkage: Linkage,
    pub visibility: Visibility,
}

/// Something that has an address when the program starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Global(GlobalId),
    Function(FunctionId),
    Landing(FunctionId, LandingId),
}

impl Module {
    pub fn new(language: Language, files: Vec<FileId>) -> Self {
        Self {
            language,
            files,
            types: Types::default(),
            functions: Table::default(),
            globals: Table::default(),
            aliases: Vec::new(),
            assembly: Vec::new(),
            macros: Vec::new(),
            prompt_functions: Vec::new(),
            settings: CodeSettings::default(),
        }
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = (FunctionId, &Function, &Body)> {
        let functions = self.functions.iter();
        functions.filter_map(|(id, function)| Some((id, function, function.body.as_ref()?)))
    }

    /// The input that `function` belongs to, even if it was written in an included file.
    pub fn input_of(&self, function: &Function) -> FileId {
        function.span.map_or(self.files[0], |span| self.input_at(span))
    }

    /// The input that holds `span`: its own file, or the one that includes it.
    pub fn input_at(&self, span: Span) -> FileId {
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
    /// A global that is all zeros, and that other objects may define too (`-fcommon`).
    Common,
    /// A function that another object defines. Its body here is only for inlining.
    InlineOnly,
}

/// How a function or a global appears in the object file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    pub visibility: Visibility,
    pub section: Option<String>,
    /// In place of its usual alignment.
    pub align: Option<u64>,
    /// It is kept, under its own symbol, even if only assembly refers to it.
    pub is_used: bool,
}

/// What attributes say about a function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Behaviour {
    pub inlining: Inlining,
    pub never_returns: bool,
    /// Like `setjmp`.
    pub returns_twice: bool,
    pub is_cold: bool,
    /// `pure`: it writes no memory.
    pub is_pure: bool,
    /// `const`: it reads none either.
    pub is_const: bool,
    /// `optnone`: it gets the code of `-O0` at every level.
    pub is_unoptimised: bool,
    pub no_stack_protector: bool,
    /// `no_sanitize`: it gets nothing from `--check`, or nothing from `-fsanitize=address`.
    pub is_unchecked: bool,
    pub no_address_sanitizer: bool,
    /// It runs before `main`, with this priority. 65535 is the usual, and the last.
    pub constructor: Option<u16>,
    pub destructor: Option<u16>,
    /// From the `target` attribute, spelt like [`CodeSettings::features`].
    pub features: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    Allowed,
    /// It is declared `inline`.
    Suggested,
    /// Wherever anything is inlined.
    Always,
    Never,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// What the source, and so a debugger, calls it: `binary|`.
    pub name: String,
    /// What the linker calls it: `binary_pipe`. Declarations may share one, with each other and
    /// with a definition or an alias.
    pub symbol: String,
    /// Its name in the definition, or else in the first declaration. `None` for the runtime,
    /// which debuggers can call but do not step into.
    pub span: Option<Span>,
    pub signature: Signature,
    pub linkage: Linkage,
    pub placement: Placement,
    pub behaviour: Behaviour,
    /// `None` if it is defined elsewhere.
    pub body: Option<Body>,
}

impl Function {
    /// An external function with no attributes and no source, whose symbol is its name.
    pub fn declaration(name: &str, signature: Signature) -> Self {
        Self {
            name: name.to_owned(),
            symbol: name.to_owned(),
            span: None,
            signature,
            linkage: Linkage::External,
            placement: Placement::default(),
            behaviour: Behaviour::default(),
            body: None,
        }
    }
}

/// An object that lives as long as the program.
#[derive(Clone, Debug)]
pub struct Global {
    pub symbol: String,
    pub ty: TypeId,
    pub linkage: Linkage,
    pub placement: Placement,
    pub read_only: bool,
    pub is_thread_local: bool,
    /// `None` for what has no name in the source, such as a string literal.
    pub variable: Option<GlobalVariable>,
    /// The parts that are not zero, in order and without overlap. `None` if defined elsewhere.
    /// Those of a flexible array member reach past the type's size, and the object grows to fit.
    pub contents: Option<Vec<Piece>>,
}

impl Global {
    /// An external object with no attributes and no name in the source.
    pub fn declaration(symbol: String, ty: TypeId) -> Self {
        Self {
            symbol,
            ty,
            linkage: Linkage::External,
            placement: Placement::default(),
            read_only: false,
            is_thread_local: false,
            variable: None,
            contents: None,
        }
    }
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
    /// A pointer `addend` bytes past a symbol.
    Address { symbol: Symbol, addend: i64 },
    /// `&&to - &&from`, as an integer.
    Distance { function: FunctionId, to: LandingId, from: LandingId, scalar: Scalar },
}

impl Data {
    pub fn size(&self) -> u64 {
        match self {
            Data::Bytes(bytes) => bytes.len() as u64,
            Data::Address { .. } => Scalar::Pointer.size(),
            Data::Distance { scalar, .. } => scalar.size(),
        }
    }
}
