//! What the page says of optimised code and of macros, in a browser.

use super::page::open;
use super::{object, samples};
use crate::support::assert_contains;

#[test]
fn an_arm_shows_its_instructions_or_what_it_was_merged_into() {
    let sandbox = samples();
    let mut browser = open(&sandbox, "-O2 arms.ks");
    browser.point_at("source", "* 2.5");
    assert_contains(&browser.text("#assembly .exact"), &["mulsd", "# double 2.5"]);
    assert_contains(&browser.text("#summary"), &["It is moved or shared by SimplifyCFGPass"]);
    browser.point_at("source", "< 3");
    assert!(!browser.text("#assembly .exact, #assembly .inside").contains("mulsd"));

    // A constant is in the pane, and is copied with the code that reads it.
    let to = browser.point_at("assembly", ".quad");
    let from = browser.point_at("assembly", "mulsd");
    browser.drag(&from, &to);
    let copied = browser.evaluate("codePanes[1].selectedRowsAsText()");
    let copied = copied.as_str().unwrap();
    assert_contains(copied, &[".LCPI0_0:\n"]);
    // The copy stops before the other constants.
    let whole = format!("{copied}.LCPI0_1:\n.LCPI0_2:\n");
    assert!(!object(&sandbox, "llvm-mc-22 -triple=x86_64 -filetype=obj", &whole).is_empty());
    browser.evaluate("getSelection().empty()");

    browser.point_at("source", "printd(a)");
    assert_contains(&browser.text("#summary"), &["merged into line 11 by SimplifyCFGPass"]);
    assert_contains(&browser.text("#assembly .heir"), &["printd"]);
    browser.close();
}

#[test]
fn the_last_expression_does_not_have_the_return() {
    let sandbox = samples();
    let mut browser = open(&sandbox, "powers.ks");
    browser.point_at("source", "* x");
    assert_contains(&browser.text("#summary"), &["3 instructions of IR"]);
    assert!(!browser.text(".exact, .inside").contains("ret"));
    browser.point_at("ir", "ret double");
    assert_contains(&browser.text("#summary"), &["The return of x * x in unary~"]);
    browser.close();
}

#[test]
fn macros_remarks_and_losses_are_explained() {
    let sandbox = samples();
    let mut browser = open(&sandbox, "-O2 loops.c");
    assert_eq!(browser.text("#files option"), "loops.c\nloops.h\nunused.h");
    assert_contains(&browser.text("#source-7"), &["◆", "vectorised"]);
    assert_contains(&browser.text("#source-6"), &["○", "no code: removed by EarlyCSEPass"]);
    browser.point_at("source", "< n; i++");
    assert_contains(&browser.text("#summary"), &["vectorized loop (vectorization width: 4"]);

    browser.point_at("source", "SQUARE");
    assert_contains(&browser.text("#summary"), &["It expands to ((a[i]) * (a[i]))."]);
    assert_contains(&browser.text("#variables"), &["unavailable: dropped by "]);
    browser.click("assembly", "pmuludq");
    assert_eq!(browser.text("#summary .token"), "*");
    assert_contains(
        &browser.text("#summary"),
        &["from TIMES at loops.h:1, from SQUARE at loops.h:2."],
    );

    browser.evaluate("document.querySelectorAll('#summary .link')[1].click()");
    assert_eq!(browser.text("#file"), "loops.h");
    browser.click("source", "* (b)");
    browser.reload();
    assert_contains(&browser.text("#summary"), &["* in the macro TIMES, in all its uses"]);
    assert_contains(&browser.text("#assembly .exact"), &["pmuludq"]);
    browser.close();
}

#[test]
fn a_chosen_function_opens_on_its_inlined_copies() {
    let sandbox = samples();
    let mut browser = open(&sandbox, "-O1 --function shift loops.c");
    assert_contains(&browser.text("#summary"), &["It is inlined into sum."]);
    assert_eq!(browser.text("#assembly .inside .text"), "sarl %edx");
    browser.point_at("assembly", "sarl");
    assert_contains(
        &browser.text("#summary"),
        &["Inlined for shift(value) in halve, line 11. Inlined for halve(k) in sum, loops.c:8."],
    );
    browser.close();
}

#[test]
fn two_levels_are_linked_through_the_source() {
    let sandbox = samples();
    let mut browser = open(&sandbox, "--compare -O0 -O2 powers.ks");
    let titles = "section:not([hidden]) .title";
    assert_eq!(browser.text(titles), "Assembly at -O0\nAssembly at -O2");
    browser.click("assembly", "mulsd");
    assert_eq!(browser.text("mark"), "x * x");
    assert_contains(&browser.text("#assembly2 .exact"), &["mulsd"]);
    assert_eq!(browser.text("#variables tr"), "x line 3 in -8(%rbp) in %xmm0");

    browser.evaluate(
        "{ byId('language').value = 'ir'; byId('language').dispatchEvent(new Event('change')); }",
    );
    browser.reload();
    assert_eq!(browser.text(titles), "LLVM IR at -O0\nLLVM IR at -O2");
    assert_contains(&browser.text("#ir2 .exact"), &["fmul"]);
    browser.close();
}
