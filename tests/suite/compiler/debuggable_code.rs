//! What `-Og`'s machine code does without, and what it must keep.

use super::with_file;

/// The instructions of `source` at `-Og -g`, up to the first return.
fn instructions(source: &str, flags: &[&str]) -> Vec<String> {
    let sandbox = with_file("a.c", source);
    let arguments = [&["-Og", "-g", "-w", "-S", "a.c", "-o", "-"], flags].concat();
    let text = sandbox.kaleidoc(&arguments).success().stdout;
    let lines = text.lines().filter_map(|line| line.strip_prefix('\t'));
    let code = lines.filter(|line| line.starts_with(char::is_alphabetic));
    code.take_while(|line| !line.starts_with("ret")).map(str::to_owned).collect()
}

fn count(instructions: &[String], start: &str) -> usize {
    instructions.iter().filter(|it| it.starts_with(start)).count()
}

#[test]
fn only_a_statement_without_an_instruction_has_a_nop() {
    let source = "void f(int *p) {\n  p[0] = 1;\n  (void)0;\n  p[1] = 2;\n}\n";
    // The other is for the closing brace.
    assert_eq!(count(&instructions(source, &[]), "nop"), 2);
}

#[test]
fn a_line_that_cannot_run_costs_no_jump() {
    let source = "void f(int *p) {\n  if (0)\n    *p = 1;\n  *p = 2;\n}\n";
    assert_eq!(count(&instructions(source, &[]), "j"), 0);
}

#[test]
fn only_short_transfers_of_the_library_s_are_written_out() {
    let calls = |call: &str, flags| {
        let source = format!("#include <string.h>\nvoid f(char *p, char *q) {{ {call}; }}\n");
        count(&instructions(&source, flags), "call")
    };
    assert_eq!(calls("memcpy(p, q, 8)", &[]), 0);
    assert_eq!(calls("memset(p, 0, 64)", &[]), 0);
    assert_eq!(calls("memcpy(p, q, 65)", &[]), 1);
    assert_eq!(calls("memcpy(p, q, 8)", &["-fno-builtin"]), 1);
    assert_eq!(calls("memcpy(p, q, 8)", &["-fno-builtin-memcpy"]), 1);
}

/// LLVM would make it into loads that have no line.
#[test]
fn a_short_comparison_stays_a_call() {
    let source = "#include <string.h>\nint f(char *p) { return !memcmp(p, \"cache\", 5); }\n";
    assert_eq!(count(&instructions(source, &[]), "call"), 1);
}
