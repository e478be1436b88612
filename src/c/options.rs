//! What the command line says about C.

use std::path::PathBuf;

use crate::ir::{CodeSettings, OptLevel, Target, Visibility};

#[derive(Clone, Debug)]
pub struct Options {
    pub target: Target,
    pub dialect: Dialect,
    /// `-iquote`, in order.
    pub quote_folders: Vec<PathBuf>,
    /// `-I`, in order.
    pub include_folders: Vec<PathBuf>,
    /// `-isystem`, in order. They come before the compiler's own headers.
    pub system_folders: Vec<PathBuf>,
    /// `-idirafter`, in order.
    pub last_folders: Vec<PathBuf>,
    /// `--sysroot`: what stands for `/` in the folders of the C library's headers.
    pub sysroot: Option<PathBuf>,
    /// `-nostdinc`.
    pub no_standard_folders: bool,
    /// `-D` and `-U`, in order.
    pub macros: Vec<MacroOption>,
    /// `-imacros`.
    pub macro_files: Vec<PathBuf>,
    /// `-include`.
    pub forced_includes: Vec<PathBuf>,
    /// `-ffile-prefix-map` and `-fmacro-prefix-map`, for `__FILE__`. The last that fits applies.
    pub prefix_maps: Vec<(PathBuf, PathBuf)>,
    /// The file is a `.i`: it has been preprocessed already.
    pub is_preprocessed: bool,
    /// `-trigraphs`, which `-std=c17` and its like imply.
    pub has_trigraphs: bool,
    /// `-undef`: only the macros that the standard requires are predefined.
    pub predefines_only_standard: bool,
    /// `SOURCE_DATE_EPOCH`: the seconds since 1970 that `__DATE__` and `__TIME__` show.
    pub timestamp: u64,
    /// `-g3`.
    pub records_macros: bool,
    /// Keep how each operation came out of macros. An expression's span then has the expansion of
    /// its operator, and not of its first token, which would change the notes of a diagnostic.
    pub keeps_expansions: bool,
    /// Each of `-W...`, `-w`, `-pedantic`, `-pedantic-errors` and `-fpermissive`, as given.
    pub warning_flags: Vec<String>,
    /// These two decide macros such as `__OPTIMIZE__` and `__PIC__`.
    pub opt_level: OptLevel,
    pub code: CodeSettings,
}

impl Options {
    /// What no option gives.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            dialect: Dialect::new(target),
            quote_folders: Vec::new(),
            include_folders: Vec::new(),
            system_folders: Vec::new(),
            last_folders: Vec::new(),
            sysroot: None,
            no_standard_folders: false,
            macros: Vec::new(),
            macro_files: Vec::new(),
            forced_includes: Vec::new(),
            prefix_maps: Vec::new(),
            is_preprocessed: false,
            has_trigraphs: false,
            predefines_only_standard: false,
            timestamp: 0,
            records_macros: false,
            keeps_expansions: false,
            warning_flags: Vec::new(),
            opt_level: OptLevel::O0,
            code: CodeSettings::default(),
        }
    }
}

/// How `-E` writes its text. The default is what no option gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextStyle {
    /// `-P`.
    pub omits_line_markers: bool,
    /// `-C`.
    pub keeps_comments: bool,
    pub macros: MacroListing,
    /// `-MG`: a header that cannot be found is yet to be generated.
    pub allows_missing_headers: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MacroListing {
    #[default]
    None,
    /// `-dD`: each `#define` and `#undef` stays in the text.
    InPlace,
    /// `-dM`: the macros that are defined at the end take the place of the text.
    Only,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroOption {
    /// `NAME`, `NAME=TEXT` or `NAME(PARAMETERS)=TEXT`.
    Define(String),
    Undefine(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standard {
    C89,
    C99,
    C11,
    C17,
    C23,
}

/// The options that change what a program means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub standard: Standard,
    /// `-std=gnu17`, not `-std=c17`.
    pub is_gnu: bool,
    pub is_freestanding: bool,
    pub char_is_signed: bool,
    /// `-fwrapv`.
    pub signed_overflow_wraps: bool,
    /// `-fcommon`: tentative definitions in several files are one object.
    pub has_common_symbols: bool,
    /// `-fgnu89-inline`, which C89 implies.
    pub has_gnu89_inline: bool,
    /// `-fshort-enums`.
    pub has_short_enums: bool,
    /// `-fvisibility`, for definitions.
    pub visibility: Visibility,
}

impl Dialect {
    /// gcc's default, `gnu17`.
    pub fn new(target: Target) -> Self {
        Self {
            standard: Standard::C17,
            is_gnu: true,
            is_freestanding: false,
            char_is_signed: target.char_is_signed(),
            signed_overflow_wraps: false,
            has_common_symbols: false,
            has_gnu89_inline: false,
            has_short_enums: false,
            visibility: Visibility::Default,
        }
    }
}
