//! The warnings of valid C that is probably a mistake, with gcc's names and groups.
//!
//! Those that are hardly ever wrong are shown unasked, as clang shows them. Where one of gcc's names
//! also covers matters of taste, those are a second lint with the same code.

use crate::diagnostic::Lint;

const ALL: &[&str] = &["all"];
const UNUSED: &[&str] = &["unused", "all"];

pub static ADDRESS: Lint = Lint::shown("address", ALL);
pub static ARRAY_BOUNDS: Lint = Lint::shown("array-bounds", ALL);
pub static ARRAY_COMPARE: Lint = Lint::shown("array-compare", ALL);
pub static DANGLING_ELSE: Lint = Lint::on_request("dangling-else", &["parentheses", "all"]);
pub static EMPTY_BODY: Lint = Lint::shown("empty-body", &["extra"]);
pub static FORMAT: Lint = Lint::shown("format", ALL);
pub static FORMAT_EXTRA_ARGS: Lint = Lint::shown("format-extra-args", &["format", "all"]);
pub static FORMAT_SECURITY: Lint = Lint::on_request("format-security", &[]);
pub static MISLEADING_INDENTATION: Lint = Lint::shown("misleading-indentation", ALL);
pub static MISLEADING_LINE: Lint = Lint::on_request("misleading-indentation", ALL);
pub static MULTISTATEMENT_MACROS: Lint = Lint::shown("multistatement-macros", ALL);
pub static PARENTHESES: Lint = Lint::shown("parentheses", ALL);
pub static PARENTHESES_FOR_CLARITY: Lint = Lint::on_request("parentheses", ALL);
pub static RETURN_LOCAL_ADDR: Lint = Lint::shown("return-local-addr", ALL);
pub static SIZEOF_ARRAY_ARGUMENT: Lint = Lint::shown("sizeof-array-argument", ALL);
pub static UNUSED_BUT_SET_VARIABLE: Lint = Lint::on_request("unused-but-set-variable", UNUSED);
pub static UNUSED_FUNCTION: Lint = Lint::on_request("unused-function", UNUSED);
pub static UNUSED_PARAMETER: Lint =
    Lint::on_request("unused-parameter", &["extra"]).also_in(UNUSED);
pub static UNUSED_VALUE: Lint = Lint::shown("unused-value", UNUSED);
pub static UNUSED_VARIABLE: Lint = Lint::on_request("unused-variable", UNUSED);
