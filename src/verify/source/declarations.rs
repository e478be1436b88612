//! A declaration's line mentions its name.

use gimli::constants::*;

use super::UnitSources;
use super::macros::{Macros, is_system, looks_like_macro};
use super::text::{self, LONG_LINE, Text, find_word, is_word_byte, words};
use crate::verify::dwarf::{Compiler, Die, Language};
use crate::verify::findings::Findings;
use crate::verify::rules::Rule;

/// How much of a macro's arguments is searched for the name that it declares.
const LONGEST_INVOCATION: usize = 64 << 10;

/// Why a line might declare a name without showing it.
enum Excuse {
    /// A macro there does, or the language makes such names itself.
    Good,
    /// Something there might.
    Possible,
    None,
}

pub fn check(sources: &UnitSources, findings: &mut Findings) {
    let language = sources.unit.producer.language;
    for die in sources.unit.dies().filter(|die| die.declared.line != 0) {
        let Some(name) = written_name(die) else { continue };
        let Some(place) = die.declaration() else { continue };
        let Some(text) = sources.at(place).map(|source| &*source.text) else { continue };
        let line = place.line;
        if line > text.line_count || is_mentioned(text, line, &name, language) {
            continue;
        }
        let excuse = match language {
            Language::C => c_excuse(sources, text, line, &name),
            Language::Kaleidoscope => Excuse::None,
            _ => foreign_excuse(text, line, &name, language),
        };
        // The top-level code of a script has a name that nobody wrote.
        let is_script = language != Language::C && die.tag == DW_TAG_subprogram && name == b"main";
        if is_script || matches!(excuse, Excuse::Good) {
            continue;
        }
        let is_certain = matches!(excuse, Excuse::None) && sources.has_true_lines(place);
        let message =
            format!("`{}` is declared on line {line}, which does not mention it", die.label());
        let finding =
            findings.report(Rule::DeclarationName, is_certain, die.site_at(place), message);
        let shown = crate::diagnostic::abbreviate(text.file.line_text(line).trim());
        finding.detail = Some(format!("{line} | {shown}"));
    }
}

/// The name as the source would have it; `None` if the compiler made it up.
pub fn written_name(die: Die) -> Option<Vec<u8>> {
    let producer = &die.unit.producer;
    let is_written = match die.tag {
        DW_TAG_subprogram | DW_TAG_variable | DW_TAG_formal_parameter => true,
        DW_TAG_member
        | DW_TAG_typedef
        | DW_TAG_label
        | DW_TAG_structure_type
        | DW_TAG_union_type
        | DW_TAG_class_type
        | DW_TAG_enumeration_type => {
            matches!(producer.language, Language::C | Language::Cpp)
        }
        _ => false,
    };
    if !is_written
        || is_built_in(die)
        || die.is_artificial()
        || is_of_made_up_entity(die)
        || producer.language == Language::Assembly
    {
        return None;
    }
    let mut name = text::narrow(&String::from_utf8_lossy(die.name()?));
    if operator(&name, producer.language).is_some() {
        return Some(name);
    }
    if !producer.is_plain() {
        name.truncate(name.iter().position(|&byte| byte == b'<').unwrap_or(name.len()));
    }
    // GNAT joins the names of packages to it with two underscores, and its own notes with three.
    if producer.language == Language::CaseBlind {
        name.truncate(memchr::memmem::find(&name, b"___").unwrap_or(name.len()));
        name.drain(..memchr::memmem::rfind(&name, b"__").map_or(0, |at| at + 2));
    }
    // In C the macros of a compiler's own headers declare such names, and those may be on no disk.
    let is_our_kaleidoscope =
        producer.compiler == Compiler::Kaleidoc && producer.language == Language::Kaleidoscope;
    let is_reserved = name.starts_with(b"__") && (!is_our_kaleidoscope || name == b"__toplevel");
    let is_operator = producer.language == Language::Cpp && name == b"operator";
    let is_identifier = name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().all(|&byte| is_word_byte(byte));
    (is_identifier && !is_reserved && !is_operator).then_some(name)
}

/// Whether it is part of a coroutine's frame, or of a procedure that gfortran writes for a type.
fn is_of_made_up_entity(die: Die) -> bool {
    fn name_of(die: Option<Die<'_>>) -> &[u8] {
        die.and_then(Die::name).unwrap_or_default()
    }
    match die.unit.producer.language {
        Language::Cpp => {
            let is_frame_type = |name: &[u8]| {
                [&b"struct_"[..], b"class_", b"union_"].iter().any(|kind| name.starts_with(kind))
                    && (name.ends_with(b"_anon") || memchr::memmem::find(name, b"__").is_some())
            };
            let parent = name_of(die.parent());
            parent.ends_with(b".Frame")
                || parent.ends_with(b".coro_frame_ty")
                || is_frame_type(name_of(Some(die)))
                || name_of(Some(die)).starts_with(b"_Coro_")
                || name_of(die.ty().and_then(Die::ty)).ends_with(b".Frame")
        }
        Language::Fortran => matches!(name_of(die.function()), b"main" | [b'_', b'_', ..]),
        _ => false,
    }
}

/// The keyword and the symbol of a Kaleidoscope operator's name.
fn operator(name: &[u8], language: Language) -> Option<(&'static [u8], &[u8])> {
    let split = |keyword: &'static [u8]| Some((keyword, name.strip_prefix(keyword)?));
    let (keyword, symbol) = split(b"binary").or_else(|| split(b"unary"))?;
    let is_symbol =
        symbol.first().is_some_and(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    (language == Language::Kaleidoscope && is_symbol).then_some((keyword, symbol))
}

fn is_mentioned(text: &Text, line: u32, name: &[u8], language: Language) -> bool {
    let code = text.line(line);
    match operator(name, language) {
        // The symbol may follow after a space, or even on the next line.
        Some((keyword, _)) => memchr::memmem::find(code, keyword).is_some(),
        // A backslash may split the name over two lines.
        None if is_case_blind(language) => {
            code.len() > LONG_LINE || words(code).any(|(_, word)| word.eq_ignore_ascii_case(name))
        }
        None => text.mentions(line, name) || code.ends_with(b"\\"),
    }
}

pub fn is_case_blind(language: Language) -> bool {
    matches!(language, Language::Fortran | Language::CaseBlind)
}

fn c_excuse(sources: &UnitSources, text: &Text, line: u32, name: &[u8]) -> Excuse {
    let code = text.line(line);
    let Some(macros) = sources.macros().filter(|_| code.len() <= LONG_LINE) else {
        return Excuse::Possible;
    };
    // A universal character name spells a letter in other letters.
    if !name.is_ascii() && code.contains(&b'\\') {
        return Excuse::Good;
    }
    // A macro of the compiler's own headers, which need not be on disk, may declare a reserved name.
    if name.starts_with(b"__") && code.contains(&b'(') {
        return Excuse::Good;
    }
    if !words(code).any(|(_, word)| macros.may_define(word)) {
        // `-Dmain=...` is how test harnesses take over a program.
        return if find_word(code, b"main").is_some() && is_renamed_main(text, name) {
            Excuse::Possible
        } else {
            Excuse::None
        };
    }
    let invocation = with_arguments(text, line);
    let makes_name = |body: &[u8]| {
        find_word(body, name).is_some() || body.array_windows().any(|pair| pair == b"##")
    };
    let has_arguments =
        words(code).any(|(at, word)| macros.may_define(word) && !is_value(code, at, word));
    if has_arguments && find_word(invocation, name).is_some()
        || macros.any_expansion(invocation, makes_name)
    {
        return Excuse::Good;
    }
    if hides_unknown_macro(macros, invocation) { Excuse::Possible } else { Excuse::None }
}

fn is_renamed_main(text: &Text, name: &[u8]) -> bool {
    memchr::memmem::find(name, b"main").is_some()
        && name != b"main"
        && find_word(&text.code, name).is_none()
}

fn hides_unknown_macro(macros: &Macros, code: &[u8]) -> bool {
    let has_unknown = |code: &[u8]| {
        words(code).any(|(at, word)| macros.is_unknown(word) && !is_value(code, at, word))
    };
    has_unknown(code) || macros.is_incomplete() && macros.any_expansion(code, has_unknown)
}

/// Whether the word at `at` is an operand that takes no arguments, and so declares nothing.
fn is_value(code: &[u8], at: usize, word: &[u8]) -> bool {
    let before = code[..at].trim_ascii_end();
    let after = code[at + word.len()..].trim_ascii_start();
    let follows_operator = before.last().is_some_and(|byte| b"=+-/%<>!&|^?[.".contains(byte));
    (follows_operator || before.ends_with(b"return")) && !after.starts_with(b"(")
}

/// The code of `line`, and on to the end of any parentheses that it leaves open.
fn with_arguments(text: &Text, line: u32) -> &[u8] {
    let rest = &text.code[text.start_of(line)..];
    let rest = &rest[..rest.len().min(LONGEST_INVOCATION)];
    let line_length = text.line(line).len();
    let mut end = 0;
    while let Some(length) = text::after_parentheses(&rest[end..]) {
        let opens_here = rest[end..].iter().position(|&byte| matches!(byte, b'(' | b')'));
        let start = end + opens_here.unwrap_or_default();
        // The arguments may also start on the next line.
        if start >= line_length && !rest[line_length.max(end)..start].trim_ascii().is_empty() {
            break;
        }
        end += length;
        if end >= line_length {
            break;
        }
    }
    &rest[..end.max(line_length)]
}

/// Templates, derives and desugaring are beyond a look at the text, so nothing here is certain.
fn foreign_excuse(text: &Text, line: u32, name: &[u8], language: Language) -> Excuse {
    let code = text.line(line);
    let is_generated = match language {
        _ if code.len() > LONG_LINE => true,
        Language::Cpp => {
            is_system(text.file.path()) || words(code).any(|(_, word)| looks_like_macro(word))
        }
        // Macros, derives, `?`, `for`, `await` and closures all bind names of their own.
        Language::Rust => {
            matches!(name, b"iter" | b"val" | b"residual" | b"cmp")
                || memchr::memmem::find(name, b"__").is_some()
                || code.iter().any(|byte| b"!#$?".contains(byte))
                || words(code).any(|(_, word)| matches!(word, b"for" | b"await" | b"async"))
        }
        // What a procedure declares may be put on its heading, or on any line of a statement.
        Language::Fortran => {
            let is_continued = |line| text.line(line).contains(&b'&');
            let headings: [&[u8]; 4] = [b"subroutine", b"function", b"program", b"entry"];
            is_continued(line)
                || is_continued(line - 1)
                || words(code)
                    .any(|(_, word)| headings.iter().any(|it| it.eq_ignore_ascii_case(word)))
        }
        _ => matches!(name, b"self" | b"this" | [b'_' | b'$', ..]),
    };
    if is_generated { Excuse::Good } else { Excuse::Possible }
}

/// clang puts its built-in types, such as that behind `va_list`, in the primary file, on the line
/// of whatever file first needed them.
pub fn is_built_in(die: Die) -> bool {
    let is_reserved = |die: Die| die.own_name.is_some_and(|name| name.starts_with(b"__"));
    let is_in_reserved = || die.tag == DW_TAG_member && die.parent().is_some_and(is_reserved);
    die.unit.producer.compiler == Compiler::Clang
        && (die.flags.is_artificial || is_reserved(die) || is_in_reserved())
}
