//! What is known of the C library, for the `extern`s that name something in it.

use super::declarations::Declaration;
use crate::diagnostic::{Diagnostic, Lint};
use crate::source::Span;

static UNTYPED_EXTERN: Lint = Lint::shown("untyped-extern", &["all"]);

/// C's common functions that do not take and give only doubles, as an `extern` declares each.
const TYPED_FORMS: [&str; 43] = [
    "abort: void ()",
    "abs: cint (x: cint)",
    "atof(text: string)",
    "atoi: cint (text: string)",
    "atol: int (text: string)",
    "clock: int ()",
    "exit: void (status: cint)",
    "_exit: void (status: cint)",
    "frexp(x, exponent: cint[])",
    "getchar: cint ()",
    "getenv: string (name: string)",
    "getpid: cint ()",
    "ilogb: cint (x)",
    "isalnum: cint (c: cint)",
    "isalpha: cint (c: cint)",
    "isdigit: cint (c: cint)",
    "isinf: cint (x)",
    "islower: cint (c: cint)",
    "isnan: cint (x)",
    "isspace: cint (c: cint)",
    "isupper: cint (c: cint)",
    "jn(n: cint, x)",
    "labs: int (x: int)",
    "ldexp(x, exponent: cint)",
    "llabs: int (x: int)",
    "llround: int (x)",
    "lrint: int (x)",
    "lround: int (x)",
    "modf(x, whole: double[])",
    "printf: cint (format: string, x)",
    "putchar: cint (c: cint)",
    "puts: cint (text: string)",
    "rand: cint ()",
    "random: int ()",
    "scalbn(x, exponent: cint)",
    "sleep: cint (seconds: cint)",
    "srand: void (seed: cint)",
    "srand48: void (seed: int)",
    "strlen: int (text: string)",
    "time: int (null: int)",
    "tolower: cint (c: cint)",
    "toupper: cint (c: cint)",
    "usleep: cint (microseconds: cint)",
];

/// C's variadic functions, with the number of their named parameters.
const VARIADIC: [(&str, usize); 4] = [("printf", 1), ("scanf", 1), ("dprintf", 2), ("sscanf", 2)];

/// A call of one of these would jump into data.
const VARIABLES: [&str; 11] = [
    "stdin", "stdout", "stderr", "errno", "environ", "optarg", "optind", "signgam", "timezone",
    "daylight", "tzname",
];

pub fn named_parameters(name: &str) -> Option<usize> {
    VARIADIC.into_iter().find(|&(known, _)| known == name).map(|(_, named)| named)
}

pub fn is_variable(name: &str) -> bool {
    VARIABLES.contains(&name)
}

/// What is wrong with leaving a function to the C library.
pub fn review(declaration: &Declaration) -> Option<Diagnostic> {
    call_of_variable(declaration, declaration.first_call).or_else(|| untyped(declaration))
}

pub fn call_of_variable(declaration: &Declaration, call: Option<Span>) -> Option<Diagnostic> {
    let name = &declaration.name;
    let call = call.filter(|_| declaration.definition.is_none() && is_variable(name))?;
    let message = format!("`{name}` is a variable of the C library, not a function");
    let error = Diagnostic::error("not-a-function", call, message).label("called here");
    Some(error.related(declaration.span, "declared here"))
}

pub fn untyped(declaration: &Declaration) -> Option<Diagnostic> {
    let Declaration { name, span, signature: Some(signature), definition: None, .. } = declaration
    else {
        return None;
    };
    let mut forms = TYPED_FORMS.into_iter().filter(|_| signature.is_plain());
    let form = forms.find(|form| form.split([':', '(']).next() == Some(name))?;
    let message = format!("C's `{name}` does not take and give only doubles, so calls go wrong");
    Some(UNTYPED_EXTERN.at(*span, message).help(format!("give it its types: `extern {form}`")))
}
