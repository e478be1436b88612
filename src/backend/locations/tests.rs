//! The plans of small C functions, written beside the text form of their IR.

use snapbox::{IntoData, assert_data_eq, str};

use super::*;
use crate::c;
use crate::source::SourceFile;

struct Example {
    sources: Sources,
    module: Module,
}

impl Example {
    /// A function whose `body` starts on line 1.
    fn new(body: &str) -> Self {
        let declarations = "int g(int); int (*h)(int); void *memset(void *, int, unsigned long);";
        let source = format!("{declarations} void f(int a, int *p) {{ {body}\nreturn; }}");
        let mut sources = Sources::default();
        let file = sources.add(SourceFile::new("test.c".into(), source.into()));
        let options = c::Options::new(Target::HOST);
        let no_files = |_: &_| Err(std::io::ErrorKind::NotFound.into());
        let module = c::translate(&mut sources, file, &options, &no_files).module.unwrap();
        Self { sources, module }
    }

    fn body(&self) -> &Body {
        self.module.definitions().next().unwrap().2
    }

    fn plan(&self, style: Style) -> Plan {
        plan(&self.sources, &self.module, self.body(), style)
    }

    fn line(&self, span: Span) -> u32 {
        self.sources.position(span).line
    }

    /// The blocks as text, with each operation's step in the place of its origin. The prologue and
    /// what cannot be reached are left out.
    fn listing(&self, style: Style) -> String {
        let ir = text::print(&self.module, &self.sources);
        let mut lines = ir.lines().skip_while(|line| *line != "block0:");
        let mut listing = Vec::new();
        for (block, steps) in self.body().blocks.values().zip(self.plan(style).values()) {
            let label = lines.next().unwrap();
            let code: Vec<_> = lines.by_ref().take(block.operations.len() + 1).collect();
            listing.extend((!steps.is_empty()).then(|| label.to_owned()));
            for (index, (line, step)) in code.into_iter().zip(steps).enumerate() {
                let operation = line.split(';').next().unwrap().trim_end();
                if block.origin(index) != Origin::Prologue {
                    let line = format!("{operation:36} {}", self.describe(step));
                    listing.push(line.trim_end().to_owned());
                }
            }
        }
        listing.join("\n") + "\n"
    }

    fn describe(&self, step: &Step) -> String {
        if !step.is_emitted {
            return "left out".to_owned();
        }
        let fence = step.fence.map(|fence| format!("fence {}", fence.line));
        let preface = step.preface.map(|preface| match preface {
            Preface::Anchor => "anchor".to_owned(),
            Preface::Barrier => "barrier".to_owned(),
            Preface::Row(span, _) => format!("row {}", self.line(span)),
            Preface::SilentRow(span, _) => format!("silent row {}", self.line(span)),
        });
        let location = match step.location {
            Location::None => None,
            Location::NoLine(_) => Some("no line".to_owned()),
            Location::At(span, _) => Some(format!("line {}", self.line(span))),
        };
        let flags = [
            (step.is_witness, "witness"),
            (step.is_written_out, "written out"),
            (step.is_padded, "padded"),
            (step.is_within_line, "within it"),
        ];
        let flags = flags.map(|(holds, word)| holds.then(|| word.to_owned()));
        [fence, preface, location].into_iter().chain(flags).flatten().collect::<Vec<_>>().join(", ")
    }
}

#[track_caller]
fn check(style: Style, body: &str, expected: impl IntoData) {
    assert_data_eq!(Example::new(body).listing(style), expected);
}

#[test]
fn a_stop_point_takes_the_cheapest_witness() {
    check(
        Style::Plain,
        "g(1);\na = a;\na;\nif (a > 0)\nreturn;",
        str![[r#"
block0:
  stop                               left out
  call @g(i32 1 as int) -> int       line 1
  stop                               left out
  %2: i32 = load local0              line 2
  store local0, %2                   line 2, witness
  stop                               line 3
  stop                               left out
  %3: i32 = load local0              line 4, witness
  %4: bool = greater signed %3, i32 0 line 4
  if %4 then block1 else block2      line 4
block1:
  stop                               left out
  return                             line 5
block2:
  stop                               left out
  return                             line 6

"#]],
    );
}

#[test]
fn a_load_that_a_call_could_swallow_is_no_witness() {
    check(
        Style::Plain,
        "a =\nh(1);",
        str![[r#"
block0:
  stop                               line 1
  %2: pointer = load [@h]            line 1
  %3: i32 = call %2(i32 1 as int) -> int line 2
  store local0, %3                   line 2
  stop                               left out
  return                             line 3

"#]],
    );
}

#[test]
fn only_stop_points_calls_and_divisions_that_can_trap_keep_their_lines() {
    check(
        Style::Anchored,
        "a = 7 / a;\na = a / 7;\ng(a % -1);",
        str![[r#"
block0:
  stop                               line 1
  %2: i32 = load local0
  %3: i32 = divide signed i32 7, %2  line 1
  store local0, %3
  stop                               line 2
  %4: i32 = load local0
  %5: i32 = divide signed %4, i32 7
  store local0, %5
  stop                               line 3
  %6: i32 = load local0
  %7: i32 = remainder signed %6, i32 -1 line 3
  call @g(%7 as int) -> int          line 3
  stop                               line 4
  return

"#]],
    );
}

#[test]
fn a_fault_in_a_later_block_gets_its_row_back() {
    check(
        Style::Anchored,
        "if (a &&\n*p) g(1);",
        str![[r#"
block0:
  stop                               line 1
  %2: i32 = load local0
  %3: bool = not_equal signed %2, i32 0
  if %3 then block1 else block3
block1:
  %4: pointer = load local1
  %5: i32 = load [%4]                row 1
  %6: bool = not_equal signed %5, i32 0
  if %6 then block2 else block3
block2:
  stop                               line 2
  call @g(i32 1 as int) -> int       line 2
  goto block3
block3:
  stop                               line 3
  return

"#]],
    );
}

#[test]
fn a_row_that_only_its_own_line_leads_to_is_within_it() {
    check(
        Style::Anchored,
        "if (a && g(1)) g(2); g(3);",
        str![[r#"
block0:
  stop                               line 1
  %2: i32 = load local0
  %3: bool = not_equal signed %2, i32 0
  if %3 then block1 else block3
block1:
  %4: i32 = call @g(i32 1 as int) -> int line 1, within it
  %5: bool = not_equal signed %4, i32 0
  if %5 then block2 else block3
block2:
  stop                               line 1, within it
  call @g(i32 2 as int) -> int       line 1
  goto block3
block3:
  stop                               line 1, within it
  call @g(i32 3 as int) -> int       line 1
  stop                               line 2
  return

"#]],
    );
}

#[test]
fn a_fault_where_two_lines_join_gets_a_silent_row() {
    check(
        Style::Anchored,
        "if ((a ||\ng(1)) && *p)\nreturn;",
        str![[r#"
block0:
  stop                               line 1
  %2: i32 = load local0
  %3: bool = not_equal signed %2, i32 0
  if %3 then block2 else block1
block1:
  %4: i32 = call @g(i32 1 as int) -> int line 2
  %5: bool = not_equal signed %4, i32 0
  if %5 then block2 else block4
block2:
  %6: pointer = load local1
  %7: i32 = load [%6]                silent row 1
  %8: bool = not_equal signed %7, i32 0
  if %8 then block3 else block4
block3:
  stop                               line 3
  return
block4:
  stop                               line 4
  return

"#]],
    );
}

#[test]
fn no_silent_row_hides_the_stop_of_the_next_round() {
    check(
        Style::Anchored,
        "while ((a ||\ng(1)) && *p);",
        str![[r#"
block0:
  stop                               line 1
  goto block1                        fence 2
block1:
  stop                               line 1
  %2: i32 = load local0
  %3: bool = not_equal signed %2, i32 0
  if %3 then block3 else block2
block2:
  %4: i32 = call @g(i32 1 as int) -> int line 2
  %5: bool = not_equal signed %4, i32 0
  if %5 then block3 else block5      fence 1
block3:
  %6: pointer = load local1          fence 1
  %7: i32 = load [%6]
  %8: bool = not_equal signed %7, i32 0
  if %8 then block4 else block5
block4:
  goto block1
block5:
  stop                               line 3
  return

"#]],
    );
}

#[test]
fn a_block_below_another_line_does_not_go_back_to_its_own() {
    check(
        Style::Anchored,
        "a = a ?\ng(1) : *p;",
        str![[r#"
block0:
  stop                               line 1
  %2: i32 = load local0
  %3: bool = not_equal signed %2, i32 0
  if %3 then block1 else block2
block1:
  %4: i32 = call @g(i32 1 as int) -> int line 2
  store local2, %4
  goto block3
block2:
  %5: pointer = load local1
  %6: i32 = load [%5]                silent row 1
  store local2, %6
  goto block3                        barrier
block3:
  %7: i32 = load local2
  store local0, %7
  stop                               line 3
  return

"#]],
    );
}

#[test]
fn a_fence_parts_a_join_from_the_branch_above() {
    check(
        Style::Anchored,
        "a = a ? 1 :\ng(1); g(2);",
        str![[r#"
block0:
  stop                               line 1
  %2: i32 = load local0
  %3: bool = not_equal signed %2, i32 0
  if %3 then block1 else block2
block1:
  store local2, i32 1
  goto block3
block2:
  %4: i32 = call @g(i32 1 as int) -> int line 2
  store local2, %4
  goto block3                        fence 1
block3:
  %5: i32 = load local2
  store local0, %5
  stop                               line 2
  call @g(i32 2 as int) -> int       line 2
  stop                               line 3
  return

"#]],
    );
}

#[test]
fn a_call_in_the_scope_of_a_macro_s_variable_gets_a_decoy() {
    check(
        Style::Anchored,
        "\n#define TWICE { int t = 1; g(2); g(3); }\nTWICE",
        str![[r#"
block0:
  stop                               line 3
  store local2, i32 1
  call @g(i32 2 as int) -> int       silent row 3, line 3
  call @g(i32 3 as int) -> int       line 3
  stop                               line 4
  return

"#]],
    );
}

#[test]
fn a_short_fill_is_written_out_unless_it_starts_a_line() {
    check(
        Style::Anchored,
        "memset(p, 0, 4);\np =\nmemset(p, 0, 4);",
        str![[r#"
block0:
  stop                               line 1
  %2: pointer = load local1
  call @memset(%2 as *void, i32 0 as int, i64 4 as unsigned long) -> *void written out
  stop                               line 2
  %3: pointer = load local1
  %4: pointer = call @memset(%3 as *void, i32 0 as int, i64 4 as unsigned long) -> *int line 3
  store local1, %4
  stop                               line 4
  return

"#]],
    );
}

#[test]
fn a_recursive_call_does_not_return_to_the_row_that_it_leaves_from() {
    check(
        Style::Anchored,
        "f(1, 0);",
        str![[r#"
block0:
  stop                               line 1
  call @f(i32 1 as int, pointer 0 as *int) -> void line 1, padded
  stop                               line 2
  return

"#]],
    );
}

#[test]
fn a_line_is_unreached_only_if_all_of_it_is() {
    let example = Example::new("if (0) g(1);\nif (0)\ng(2);");
    let plan = example.plan(Style::Anchored);
    let stops = unreached::lines(&example.sources, example.body(), &plan);
    assert_eq!(stops.iter().map(|stop| example.line(stop.span)).collect::<Vec<_>>(), [3]);
}
