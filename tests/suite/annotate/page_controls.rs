//! The page's menus, search, address, clipboard and layout, in a browser.

use serde_json::json;

use super::page::open;
use super::{object, samples};
use crate::support::{Sandbox, assert_contains};

#[test]
fn each_file_is_in_the_menu_once_and_named_in_view() {
    let sandbox = samples();
    sandbox.write("other.c", "#include \"./tour.h\"\nint other(int n) { return twice(n); }\n");
    let mut browser = open(&sandbox, "tour.c other.c");
    assert_eq!(browser.text("#files option"), "tour.c\nother.c\ntour.h");
    assert_eq!(browser.text("#file"), "tour.c");
    browser.evaluate("{ const menu = byId('files'); menu.selectedIndex = 1; menu.dispatchEvent(new Event('change')); }");
    assert_eq!([browser.text("#file"), browser.text("#source .current")], ["other.c"; 2]);
    browser.close();
}

#[test]
fn code_in_several_places_is_counted_and_its_selection_has_an_address() {
    let sandbox = Sandbox::new();
    let caller = |n| format!("def f{n}(x)\n{}  ~x;\n", "  printd(x) :\n".repeat(20));
    sandbox.write(
        "a.ks",
        format!("def unary ~ (v) v * v;\n{}", (0..3).map(caller).collect::<String>()),
    );
    let mut browser = open(&sandbox, "-O2 a.ks");
    browser.click("source", "* v");
    assert_eq!(browser.text("#assembly-places output"), "place 1 of 4");
    browser.press("p");
    assert_eq!(browser.text("#assembly-places output"), "place 4 of 4");
    assert_contains(&browser.text("#assembly .current"), &["mulsd"]);
    browser.evaluate("document.querySelector('#assembly-places button').click()");
    assert_eq!(browser.text("#assembly-places output"), "place 3 of 4");

    browser.reload();
    assert_eq!(
        [browser.text("mark"), browser.text("#ir-places output")],
        ["v * v", "place 1 of 4"]
    );
    browser.evaluate("location.hash = 'pane=ir&row=99999&site=x'");
    browser.press("Escape");
    assert_eq!(browser.evaluate("location.hash"), "");
    browser.close();
}

#[test]
fn a_variable_says_in_words_where_it_lives() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ks", "def f(x)\n  var k = 3, y = printd(x) in\n  printd(y * k) + y;\n");
    let mut browser = open(&sandbox, "-O2 --function f a.ks");
    browser.click("source", "* k");
    let mut lifetime = |index| {
        browser
            .evaluate(&format!("document.querySelectorAll('#variables button')[{index}].click()"));
        browser.text("#summary p")
    };
    assert_contains(&lifetime(0), &["Where y lives", "on the stack, at (%rsp)", ": gone"]);
    assert_contains(&lifetime(1), &["Where k lives", "the constant 3"]);
    assert_contains(&lifetime(2), &["Instructions 1 to 2: in the register %xmm0."]);
    browser.close();
}

#[test]
fn a_search_marks_and_counts_in_every_pane() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ks", "def zebra(x) x * 2;\ndef f(x) zebra(x) + zebra(x) # (zebra\n");
    let mut browser = open(&sandbox, "--function f a.ks");
    browser.press("/");
    browser.call("Input.insertText", json!({ "text": "ZEBRA(" }));
    assert_eq!(browser.text("#found"), "3 in source, 2 in IR, 0 in assembly");
    assert_eq!(browser.text("#ir .found"), "zebra(\nzebra(");
    browser.press("Enter Enter Enter");
    assert_contains(&browser.text("#ir .current"), &["call double @zebra("]);
    browser.call("Input.insertText", json!({ "text": "?" }));
    assert_eq!(browser.evaluate("byId('find').ariaInvalid"), "true");
    browser.close();
}

#[test]
fn dragged_assembly_stays_selected_and_is_copied_as_it_would_assemble() {
    let sandbox = samples();
    let mut browser = open(&sandbox, "--function classify tour.c");
    let to = browser.point_at("assembly", "idivl");
    let from = browser.point_at("assembly", "pushq");
    browser.drag(&from, &to);
    browser.point_at("source", "pair.low");
    browser.evaluate("byId('assembly').scrollTop = 1e6");
    let copy = "{ const clipboardData = new DataTransfer();
        document.dispatchEvent(new ClipboardEvent('copy', { clipboardData }));
        return clipboardData.getData('text/plain'); }";
    let text = browser.evaluate(copy).as_str().unwrap().to_owned();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    assert!(lines[0].starts_with("pushq") && lines[lines.len() - 1].starts_with("idivl"), "{text}");
    assert!(text.contains(" # ") && lines.iter().all(|line| !line.starts_with('#')), "{text}");
    assert!(!object(&sandbox, "llvm-mc-22 -triple=x86_64 -filetype=obj", &text).is_empty());
    browser.close();
}

#[test]
fn a_long_line_scrolls_and_panes_resize_and_the_theme_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ks", format!("def f(x) {} sqrt(x);\n", "x + ".repeat(80)));
    let mut browser = open(&sandbox, "a.ks");
    browser.press("/");
    browser.call("Input.insertText", json!({ "text": "sqrt(x)" }));
    browser.press("Enter");
    let is_in_view = "document.querySelector('#source .found').getBoundingClientRect().right <= byId('source').clientWidth";
    assert_eq!(browser.evaluate(is_in_view), true);

    let width = "byId('source').parentElement.getBoundingClientRect().width";
    let border = browser.evaluate(width).as_f64().unwrap() + 2.0;
    browser.drag(&json!({ "x": border, "y": 300 }), &json!({ "x": 700, "y": 300 }));
    assert!((browser.evaluate(width).as_f64().unwrap() - 700.0).abs() < 2.0);

    let background = "getComputedStyle(document.body).backgroundColor";
    let before = browser.evaluate(background);
    browser.evaluate("byId('theme').click()");
    browser.reload();
    assert_ne!(browser.evaluate(background), before);

    assert_eq!(browser.evaluate("explain('assembly', 'mvn w8, w0').meaning"), "flips every bit");
    browser.close();
}
