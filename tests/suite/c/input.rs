//! Files as people save them, includes, and the printed forms.

use super::{diagnostics_of, run_with_kaleidoc};
use crate::support::{Sandbox, files_in};

const PROGRAM: &str = "#include <stdio.h>\n#define TWO \\\n  2 // COMMENT\n#if TWO\nint main(void) {\n  /* COMMENT */\n  printf(\"%d %d\", TWO, __LINE__);\n}\n#endif";

#[test]
fn line_breaks_marks_and_comments_change_nothing() {
    let sandbox = Sandbox::new();
    let latin1: Vec<u8> = PROGRAM
        .replace("COMMENT", "caf~")
        .bytes()
        .map(|it| if it == b'~' { 0xe9 } else { it })
        .collect();
    let utf16 = format!("\u{feff}{PROGRAM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 6] = [
        PROGRAM.replace('\n', "\r\n").into(),
        PROGRAM.replace('\n', "\r").into(),
        format!("\u{feff}{PROGRAM}").into(),
        PROGRAM.replace("COMMENT", "日本語 ' \"").into(),
        latin1,
        utf16,
    ];
    for bytes in variants {
        sandbox.write("my größe.c", bytes);
        assert_eq!(run_with_kaleidoc(&sandbox, "my größe.c", &["-g"]).success().stdout, "2 7");
    }
}

#[test]
fn a_string_that_is_not_utf8_keeps_its_bytes() {
    let sandbox = Sandbox::new();
    let source = b"/* \xe9 */ char text[] = \"caf\xe91\\\n\xef\xbf\xbd\xe2\x82 \\\xfc\xc3\xa9\";
        int main(void) { for (char *p = text; *p; p++) printnum(*p & 255); printnum('\xe9' & 255); }";
    let output = run_with_kaleidoc(sandbox.write("a.c", source), "a.c", &[]).success().stdout;
    let bytes: Vec<u8> = output.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(bytes, b"caf\xe91\xef\xbf\xbd\xe2\x82 \xfc\xc3\xa9\xe9");
}

#[test]
fn includes_are_found_beside_their_includer_and_then_in_each_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("src/a.c", "#include \"near.h\"\n#include <far.h>\n#include <math.h>\nint main(void) { return NEAR + FAR + MINE + FLAG + GIVEN; }");
    sandbox.write("src/near.h", "#define NEAR 1").write("lib/near.h", "#error hidden");
    sandbox
        .write("src/far.h", "#error only for quotes")
        .write("lib/far.h", "#include \"sub/deep.h\"");
    sandbox.write("lib/sub/deep.h", "#pragma once\n#include \"../sub/deep.h\"\nenum { FAR = 2 };");
    sandbox.write("lib/math.h", "#define MINE 4");
    run_with_kaleidoc(&sandbox, "src/a.c", &["-Ilib", "-DFLAG", "-DGIVEN=4*2"]).expect_status(16);
    let missing = [(2, "error: cannot find `far.h`".to_owned())];
    assert_eq!(diagnostics_of(&sandbox, "src/a.c"), missing);
}

#[test]
fn tokens_and_trees_keep_their_columns() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "#define N 2\nint f(int *p) {\n  return p[N]   + 1;\n}\n");
    let tokens = sandbox.kaleidoc(&["--emit", "tokens", "a.c"]).success().stdout;
    assert!(tokens.contains("3:12     number       2\n3:13     punctuation  ]\n"), "{tokens}");
    let expected = "\
function f <2:1-4:1>
  specifiers int <2:1-2:3>
  declarator f <2:5-2:13>
    parameters <2:5-2:13>
      parameter <2:7-2:12>
        specifiers int <2:7-2:9>
        declarator p <2:11-2:12>
          pointer <2:11-2:12>
  block <2:15-4:1>
    return <3:3-3:20>
      binary + <3:10-3:19>
        index <3:10-3:13>
          name p <3:10-3:10>
          number 2 <3:12-3:12>
        number 1 <3:19-3:19>
";
    assert_eq!(sandbox.kaleidoc(&["--emit", "ast", "a.c"]).success().stdout, expected);
    for path in files_in("tests/c/programs", "c") {
        let tree = sandbox.kaleidoc(&["--emit", "ast", path.to_str().unwrap()]).success().stdout;
        assert!(tree.contains("function main <"), "{tree}");
    }
}

#[test]
fn tokens_and_trees_cannot_drive_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.c", "#include \"b\x1b.h\"")
        .write("b\x1b.h", "char *s = \"\x1b[2J\u{202e}é\";");
    for form in ["tokens", "ast"] {
        let text = sandbox.kaleidoc(&["--emit", form, "a.c"]).success().stdout;
        assert!(
            text.contains("b\\u{1b}.h:1:11") && !text.contains(['\x1b', '\u{202e}']),
            "{text:?}"
        );
    }
}

#[test]
fn a_mistake_in_a_header_names_the_files_that_include_it() {
    let sandbox = Sandbox::new();
    sandbox.write("outer.h", "#include \"inner.h\"\n");
    sandbox.write("one.c", "#include \"outer.h\"\nint main(void) {}\n");
    sandbox.write("two.c", "\n#include \"inner.h\"\n");
    let errors = |header| {
        sandbox.write("inner.h", header).kaleidoc(&["one.c", "two.c"]).expect_status(1).stderr
    };
    crate::support::assert_contains(&errors("int n = m;"), &["at one.c:1:10", "at two.c:2:10"]);
    crate::support::assert_contains(&errors("int n = 1;"), &["both one.c and two.c include this"]);
}
