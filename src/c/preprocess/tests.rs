//! Damaged input. What valid input gives is held against gcc in `tests/suite/c/preprocessor`.

use std::path::Path;

use super::{Preprocessor, preprocess_text};
use crate::c::token::TokenKind;
use crate::c::{MacroListing, Options, Standard, TextStyle};
use crate::ir::Target;
use crate::source::{SourceFile, Sources};

const FRAGMENTS: &[&[u8]] = &[
    b"\n",
    b"\n",
    b"\r",
    b" ",
    b"(",
    b"(",
    b")",
    b")",
    b",",
    b"#",
    b"##",
    b"%:",
    b"...",
    b"A",
    b"F",
    b"F(",
    b"V(",
    b"x",
    b"1",
    b"0x",
    b"<",
    b">",
    b"\"",
    b"'",
    b"\\",
    b"\\\n",
    b"??/",
    b"??=",
    b"/*",
    b"*/",
    b"//",
    b"\xe9",
    b"\xc3\xa9",
    b"\\u00e9",
    b"L",
    b"\"s\"",
    b"'c'",
    b"\"h.h\"",
    b"defined",
    b"__VA_ARGS__",
    b"__VA_OPT__(",
    b"__LINE__",
    b"__has_include(",
    b"__has_builtin(",
    b"_Pragma(",
    b"\n#define A ",
    b"\n#define F(x) ",
    b"\n#define V(x,...) ",
    b"\n#undef ",
    b"\n#if ",
    b"\n#ifndef A",
    b"\n#elif ",
    b"\n#else",
    b"\n#endif",
    b"\n#include ",
    b"\n#include \"h.h\"\n",
    b"\n#line ",
    b"\n# 1 ",
    b"\n#pragma pack(",
    b"\n#pragma message ",
    b"\n#pragma GCC poison ",
    b"\n#pragma GCC diagnostic ",
    b"\"pop_macro(\\\"A\\\")\"",
    b"\n#pragma push_macro(\"A\")",
];

fn soup(rng: &mut fastrand::Rng) -> Vec<u8> {
    (0..rng.usize(..30)).flat_map(|_| FRAGMENTS[rng.usize(..FRAGMENTS.len())]).copied().collect()
}

#[test]
fn damaged_input_gives_located_messages_and_no_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let text = [&b"#define F(x) x #x\n#define V(x,...) x##__VA_ARGS__\n"[..], &soup(&mut rng)];
        let text = text.concat();
        let header = soup(&mut rng);
        let reader = |path: &Path| match path.ends_with("h.h") {
            true => Ok(header.clone()),
            false => Err(std::io::ErrorKind::NotFound.into()),
        };
        let mut options = Options::new(Target::HOST);
        options.predefines_only_standard = true;
        options.records_macros = true;
        options.dialect.is_gnu = rng.bool();
        options.dialect.standard = [Standard::C89, Standard::C17, Standard::C23][rng.usize(..3)];
        let mut sources = Sources::default();
        let file = sources.add(SourceFile::new("a.c".into(), text.clone()));
        let diagnostics = if rng.bool() {
            let macros = MacroListing::InPlace;
            let style = TextStyle { keeps_comments: true, macros, ..TextStyle::default() };
            preprocess_text(&mut sources, file, &options, &reader, style).diagnostics
        } else {
            let mut preprocessor = Preprocessor::new(&mut sources, file, &options, &reader);
            let mut token = preprocessor.next();
            while token.kind != TokenKind::End {
                preprocessor.next_into(&mut token);
            }
            preprocessor.conclude(Vec::new())
        };
        for label in diagnostics.iter().flat_map(|it| it.related.iter().chain([&it.primary])) {
            let place = sources.file(label.span.file).text().get(label.span.range());
            assert!(place.is_some(), "{label:?} in {}", text.escape_ascii());
        }
    }
}
