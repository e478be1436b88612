//! `--emit html`, in a browser.

use serde_json::json;

use super::browser::Browser;
use super::{emit, samples};
use crate::support::Sandbox;

pub(super) fn open(sandbox: &Sandbox, words: &str) -> Browser {
    emit(sandbox, words, &["--target", "x86_64", "--emit", "html", "-o", "page.html"]);
    Browser::open(sandbox, "page.html")
}

/// Whether the current row of every pane is inside its view.
fn is_all_in_view(browser: &mut Browser) -> bool {
    let script = "Array.from(document.querySelectorAll('.pane')).every((pane) => {
        const [row, view] = [pane.querySelector('.current'), pane].map((it) => it.getBoundingClientRect());
        return view.top <= row.top && row.bottom <= view.bottom;
    })";
    browser.evaluate(script) == true
}

#[test]
fn pointing_links_a_sub_expression_to_its_instructions() {
    let sandbox = samples();
    let mut browser = open(&sandbox, "powers.ks");
    browser.point_at("source", "~i");
    assert_eq!(browser.text("mark"), "~i");
    assert_eq!(
        browser.text("#ir .exact .text"),
        "%unary_tilde = call double @unary_tilde(double %i)"
    );
    assert_eq!(browser.text("#ir .inside .text"), "%i = load double, ptr %i.slot, align 8");
    assert!(browser.text("#assembly .exact .text").starts_with("callq unary_tilde"));
    assert!(browser.text("#summary").contains("call calls a function."));
    assert_eq!(
        browser.text("#variables tr"),
        "i line 8 in %i.slot in -24(%rbp)\nsum line 7 in %sum.slot in -16(%rbp)\nn line 6 in %n.slot in -8(%rbp)"
    );
    assert!(is_all_in_view(&mut browser));

    browser.point_at("ir", "fadd double %sum");
    assert_eq!(browser.text("mark"), "sum + ~i");
    browser.click("assembly", "callq");
    browser.point_at("source", "x * x");
    assert_eq!(browser.text("mark"), "~i", "a click holds the selection");
    browser.press("Escape");
    browser.point_at("source", "* x");
    assert_eq!(browser.text("mark"), "x * x");
    browser.close();
}

#[test]
fn inlined_code_shows_its_call_and_both_frames() {
    let sandbox = samples();
    let mut browser = open(&sandbox, "-O2 --function squares powers.ks tour.c");
    browser.point_at("assembly", "mulsd");
    assert_eq!(browser.text("mark"), "x * x\n~i");
    assert!(browser.text("#summary").contains("Inlined for ~i in squares, line 9."));
    let outer = |owner: &str| {
        format!(
            "i{owner} line 8 %i.slot.0 in %xmm3\nsum{owner} line 7 %sum.slot.0 in %xmm1\nn{owner} line 6 %n in %xmm0"
        )
    };
    assert_eq!(
        browser.text("#variables tr"),
        format!("x line 3 %i.slot.0 in %xmm3\n{}", outer(" of squares"))
    );

    browser.point_at("source", "~i");
    assert!(browser.text("#ir .inside").contains("fmul"));
    assert_eq!(browser.text("#variables tr"), outer(""));
    browser.point_at("source", "= 0 in");
    assert!(browser.text("#summary").contains("no instruction of its own is left"));
    browser.close();
}

#[test]
fn the_keyboard_and_both_themes_work() {
    let sandbox = samples();
    let mut browser = open(&sandbox, "shadow.ks");
    browser.press("Tab Tab Tab Tab Home ArrowDown ArrowDown ArrowDown ArrowDown");
    assert_eq!(browser.text("mark"), "price = price * count");
    browser.press("ArrowRight");
    assert!(browser.text("#ir .exact").contains("fmul"));
    browser.press("Tab ArrowUp");
    assert_eq!(browser.text("mark"), "count");
    browser.press("/");
    browser.call("Input.insertText", json!({ "text": "@printd" }));
    browser.press("Enter");
    assert_eq!(browser.text("mark"), "printd(price)");
    assert_eq!(
        browser.text("#variables td:first-child"),
        "price line 6\ndiscount line 5\nprice line 4, hidden\ncount line 3\nprice line 3, hidden"
    );

    let background = "getComputedStyle(document.body).backgroundColor";
    for (scheme, colour) in [("light", "rgb(255, 255, 255)"), ("dark", "rgb(20, 23, 28)")] {
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        browser.call("Emulation.setEmulatedMedia", json!({ "features": features }));
        assert_eq!(browser.evaluate(background), colour);
    }
    browser.evaluate("document.getElementById('theme').click()");
    assert_eq!(browser.evaluate(background), "rgb(255, 255, 255)");
    browser.close();
}

/// What keeps the page quick is that it draws only the rows in view.
#[test]
fn ten_thousand_lines_make_few_elements() {
    let sandbox = Sandbox::new();
    let function = |n| format!("def f{n}(x)\n{}  x + {n};\n", "  x = x * 2 :\n".repeat(8));
    sandbox.write("long.ks", (0..1000).map(function).collect::<String>());
    let mut browser = open(&sandbox, "long.ks");
    browser.click("source", "def f0");
    browser.press("End");
    assert_eq!(browser.text("mark"), "x + 999");
    assert!(browser.text("#ir .exact").contains("9.990000e+02"));
    assert!(is_all_in_view(&mut browser));
    assert!(browser.evaluate("document.querySelectorAll('*').length").as_u64().unwrap() < 2500);
    browser.close();
}
