//! Source text stays text in every form.

use super::browser::Browser;
use super::{emit, module, object};
use crate::support::Sandbox;

const COMMENT: &str = "</script><script>alert(1)</script> <!-- \"q\" 'r' &lt; \\N \\l \x1b[2J \0 \x0c \u{202e} \u{2028} 日本 \\";

/// No folder separator, and all else that a name may hold.
const FILE: &str = "a\"b\\c <img src=x onerror=alert(1)> &amp; ;# \r ret \n*** IR é.ks";

/// Its line breaks are of all three kinds.
fn hostile_program() -> Sandbox {
    let sandbox = Sandbox::new();
    let text = format!(
        "def binary\" 5 (a b) a - b; # {COMMENT}\r\
         def binary</ 5 (a b) a * b; # {COMMENT}\r\n\
         def unary\\(a) a + 1; # {COMMENT}\n\
         def f(x) \\x \" x </ 2; # {COMMENT}"
    );
    sandbox.write(FILE, &text).write("tame.ks", &text);
    sandbox
}

#[track_caller]
fn assert_printable(text: &str) {
    let is_special =
        |it: char| it.is_control() && !"\t\n".contains(it) || "\u{202e}\u{2028}".contains(it);
    assert!(text.contains("</script>") && !text.contains(is_special), "{text:?}");
}

#[test]
fn in_ir() {
    let sandbox = hostile_program();
    for level in ["-O0", "-O2"] {
        let [plain, annotated] = ["llvm-ir", "annotated-ir"]
            .map(|form| emit(&sandbox, &format!("{level} -g --emit {form}"), &[FILE]));
        assert_printable(&annotated);
        assert!(annotated.contains("; binary\", from ") && annotated.contains("; unary\\, from "));
        assert_eq!(module(&sandbox, &annotated), module(&sandbox, &plain));
    }
}

#[test]
fn in_assembly() {
    let sandbox = hostile_program();
    for options in ["-O0 -g0", "-O2 -g"] {
        let annotated = emit(&sandbox, &format!("{options} --emit annotated-asm"), &[FILE]);
        assert_printable(&annotated);
        // The two differ only in the name, which is in no code.
        let plain = emit(&sandbox, &format!("{options} -S -o -"), &["tame.ks"]);
        for assembler in ["llvm-mc-22 -filetype=obj", "cc -c"] {
            let [annotated, plain] = [&annotated, &plain].map(|text| {
                object(&sandbox, assembler, text);
                sandbox.run("objdump", &["-dr", "object.o"]).success().stdout
            });
            assert_eq!(annotated, plain);
        }
    }
}

#[test]
fn in_graphs_and_changes() {
    let sandbox = hostile_program();
    assert_printable(&emit(&sandbox, "--emit cfg", &[FILE]));
    let changes = emit(&sandbox, "-O2 --print-changes", &[FILE]);
    assert_printable(&changes);
    assert!(
        changes.contains("=== SROAPass on binary\" ===")
            && changes.contains("=== InlinerPass on f ===")
    );

    emit(&sandbox, "--emit cfg-dot -o graph.dot", &[FILE]);
    let drawing = sandbox.run("dot", &["-Tsvg", "graph.dot"]).success().stdout;
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let drawing = roxmltree::Document::parse_with_options(&drawing, options).unwrap();
    let texts: Vec<_> = drawing.descendants().filter_map(|node| node.text()).collect();
    for expected in [
        "def binary\" 5 (a b) a - b; # </script>",
        "\"q\" 'r' &lt; \\N \\l",
        "a\"b\\c <img src=x onerror=alert(1)> &amp;",
    ] {
        assert!(texts.iter().any(|text| text.contains(expected)), "{expected} is not in {texts:?}");
    }
}

#[test]
fn in_the_page() {
    let sandbox = hostile_program();
    emit(&sandbox, "--emit html -o page.html", &[FILE]);
    let mut browser = Browser::open(&sandbox, "page.html");
    assert_eq!(browser.evaluate("[document.scripts.length, document.images.length].join()"), "2,0");
    assert!(browser.text("#title").starts_with("a\"b\\c <img src=x onerror=alert(1)> &amp; ;#"));
    assert!(
        browser
            .text("#source-2")
            .contains("a * b; # </script><script>alert(1)</script> <!-- \"q\" 'r' &lt; \\N")
    );
    browser.point_at("source", "\" x </");
    assert_eq!(browser.text("mark"), "\\x \" x");
    assert!(browser.text("#ir .exact").contains("call double @binary_"));
    browser.close();
}
