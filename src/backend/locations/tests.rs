//! The plans of small C functions.

use super::*;
use crate::c;
use crate::source::SourceFile;

/// What the plan of a function with this body adds for the debugger, in order, each with its line.
#[track_caller]
fn check(style: Style, body: &str, expected: &[&str]) {
    let source = format!("int g(int); int (*h)(int); void f(int a, int *p) {{ {body}\nreturn; }}");
    let mut sources = Sources::default();
    let file = sources.add(SourceFile::new("test.c".into(), source.into()));
    let options = c::Options::new(Target::HOST);
    let no_files = |_: &_| Err(std::io::ErrorKind::NotFound.into());
    let module = c::translate(&mut sources, file, &options, &no_files).module.unwrap();
    let (_, _, body) = module.definitions().next().unwrap();
    let plan = plan(&sources, &module, body, style);
    let mut marks = Vec::new();
    let mut note = |what, span| marks.push(format!("{what} {}", sources.position(span).line));
    for (block, steps) in body.blocks.values().zip(plan.values()) {
        for (operation, step) in block.operations.iter().zip(steps) {
            match step.preface {
                Some(Preface::Row(span, _)) => note("row", span),
                Some(Preface::SilentRow(span, _)) => note("silent", span),
                Some(Preface::Anchor | Preface::Barrier) | None => {}
            }
            let Location::At(span, _) = step.location else { continue };
            match operation.op {
                Op::Stop if step.is_emitted && style == Style::Plain => note("anchor", span),
                Op::Load(_) if step.is_witness => note("load", span),
                Op::Store(..) if step.is_witness => note("store", span),
                Op::Binary(..) if style == Style::Anchored => note("pinned", span),
                _ => {}
            }
        }
    }
    unreached::lines(&sources, body, &plan).iter().for_each(|stop| note("unreached", stop.span));
    assert_eq!(marks, expected);
}

#[test]
fn a_stop_point_takes_the_cheapest_witness() {
    check(Style::Plain, "g(a);", &[]);
    check(Style::Plain, "a = a;", &["store 1"]);
    check(Style::Plain, "if (a > 0) g(1);", &["load 1"]);
    check(Style::Plain, "a;", &["anchor 1"]);
}

#[test]
fn a_load_that_a_call_could_swallow_is_no_witness() {
    check(Style::Plain, "a = g(a);", &["anchor 1"]);
    check(Style::Plain, "a =\nh(1);", &["anchor 1"]);
}

#[test]
fn a_fault_in_a_later_block_gets_its_row_back() {
    check(Style::Anchored, "if (*p && a) g(1);", &[]);
    check(Style::Anchored, "if (a &&\n*p) g(1);", &["row 1"]);
    check(Style::Anchored, "if (a &&\ng(a) && *p) g(1);", &["row 2"]);
}

#[test]
fn a_fault_where_two_lines_join_gets_a_silent_row() {
    check(Style::Anchored, "if ((a ||\ng(a)) && *p) g(1);", &["silent 1"]);
    check(Style::Anchored, "if ((a ||\ng(a)) && a > 1) g(1);", &[]);
    // It would hide the next round's stop.
    check(Style::Anchored, "while ((a ||\ng(a)) && *p);", &[]);
}

#[test]
fn only_a_division_that_can_trap_is_pinned() {
    check(Style::Anchored, "a = 7 / a;\na = a / 7;\na = a % -1;", &["pinned 1", "pinned 3"]);
}

#[test]
fn a_call_in_the_scope_of_a_macro_s_variable_gets_a_decoy() {
    let body = "\n#define TWICE { int t = a; g(t); g(t); }\nTWICE";
    check(Style::Anchored, body, &["silent 3"]);
}

#[test]
fn a_line_is_unreached_only_if_all_of_it_is() {
    check(Style::Anchored, "if (0) g(1);\nif (0)\ng(2);", &["unreached 3"]);
}
