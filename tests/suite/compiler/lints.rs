//! Kaleidoscope's warnings: each fires on its mistake, and not on the near miss.

use super::with_file;

/// The code and the line of each warning.
fn warnings(source: &str, flags: &[&str]) -> Vec<(String, u64)> {
    let sandbox = with_file("a.ks", source);
    let output =
        sandbox.kaleidoc(&[&["check", "--format", "json", "a.ks"], flags].concat()).success();
    let report: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    let all = report["diagnostics"].as_array().unwrap().iter();
    all.inspect(|it| assert!(it["help"].is_string(), "{it}"))
        .map(|it| (it["code"].as_str().unwrap().to_owned(), it["line"].as_u64().unwrap()))
        .collect()
}

#[track_caller]
fn check(code: &str, mistakes: &[(&str, u64)], near_misses: &[&str]) {
    for &(source, line) in mistakes {
        assert_eq!(warnings(source, &[]), [(code.to_owned(), line)], "{source}");
        assert_eq!(warnings(&source.replace('\n', "\r\n"), &["-Werror"]).len(), 1, "{source}");
    }
    assert_eq!(warnings(mistakes[0].0, &[&format!("-Wno-{code}")]), []);
    with_file("a.ks", mistakes[0].0)
        .kaleidoc(&["check", "-Wall", "-Werror", "a.ks"])
        .expect_status(1);
    for source in near_misses {
        assert_eq!(warnings(source, &["-Wall"]), [], "{source}");
    }
}

#[test]
fn indentation_that_disagrees_with_the_parse() {
    let mistakes = [
        ("def f(n sum)\n  for i = 1, i < n in\n    sum = sum + i :\n  sum;", 4),
        ("def f(n sum)\n  for i = 1, i < n in sum = sum + i\n  : sum;", 3),
        ("def f(n)\n\twhile n in\n\t\tvar m = n in\n\t\tn = m - 1 :\n\tprintd(n);", 5),
        ("def f(n)\n  if n then\n    printd(1)\n  else\n    printd(2) :\n  printd(3);", 6),
        ("def f(n)\n  try f(n)\n  catch e in\n    printd(e) :\n  printd(3);", 5),
        ("def f(n)\n  (while n in\n    n = n - 1) :\n    printd(n);", 4),
        ("def f(n)\n  printd(n)\n  printd(2);", 3),
    ];
    let near_misses = [
        "def f(n sum)\n  (for i = 1, i < n in\n    sum = sum + i) :\n  sum;",
        "def f(n)\n  while n in\n    n = n - 1 :\n    printd(n);",
        "def f(n)\n  while n in (\n    n = n - 1 :\n  printd(n));",
        "def f(n)\n  if n then 0 else\n  printd(2) :\n  printd(3);",
        "def f(n)\n  if n then 0 else var m = 2 in\n  printd(m) :\n  printd(3);",
        "def f(n)\n  printd(n)\nprintd(2);",
        "  def f(n)\n  printd(n)\n  printd(2);",
    ];
    check("misleading-indentation", &mistakes, &near_misses);
}

#[test]
fn a_value_that_is_thrown_away() {
    let mistakes = [
        ("def f(x) x == 1 : x", 1),
        ("def f(x) (if x then\nf(x) < 1 else 0) : x", 2),
        ("def f(x) x + sqrt(x) : x", 1),
        ("def f(n sum) for i = 1, i < n in sum = sum + i : sum", 1),
        ("def binary ; 1 (a b) b def f(x) x * 2 ; x", 1),
    ];
    let near_misses = [
        "def f(x) x = 1 : x == 1",
        "def f(x) f(x) + printd(x) : x",
        "def f(x) (if x then x = 2 else x) : (if x then 0 else -1) : x",
        "def sqrt(x) printd(x); def f(x) sqrt(x) : x",
    ];
    check("unused-value", &mistakes, &near_misses);
}

#[test]
fn a_variable_that_is_never_read() {
    let mistakes = [("def f(x) var y = x in x", 1), ("var a = 1 in\nvar a = 2 in a", 1)];
    let near_misses = [
        "def f(unused) var _y = 1 in for i = 1, 0 in 0",
        "var a = 1 in var a = a in a",
        "var a: int[2] in a[0] = 1",
    ];
    check("unused-variable", &mistakes, &near_misses);
    let only_set = "def f(x) var y in y = x : x";
    assert_eq!(warnings(only_set, &[]), []);
    assert_eq!(warnings(only_set, &["-Wall"]), [("unused-but-set-variable".to_owned(), 1)]);
}

#[test]
fn a_for_that_counts_as_in_c() {
    let mistakes = [
        ("def f(n) for i = 0, i < n in printd(i)", 1),
        ("def f(a: int[]) for i: int = 0, i < len(a), 1 in a[i] = 1", 1),
        ("def f(n) for i = 1, i <= n in printd(i)", 1),
    ];
    let near_misses = [
        "def f(n) for i = 0, i < n - 1 in printd(i)",
        "def f(n) for i = 1, i < n in printd(i)",
        "def f(n) for x = 0, x < n, 0.1 in printd(x)",
        "for i = 0, i < 99 in printd(i)",
    ];
    check("loop-count", &mistakes, &near_misses);
    let literal = "for i = 0, i < 10 in printd(i)";
    assert_eq!((warnings(literal, &[]).len(), warnings(literal, &["-Wall"]).len()), (0, 1));
}
