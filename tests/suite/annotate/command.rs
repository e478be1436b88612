//! The options, and what the forms say of lost variables and missing functions.

use super::{emit, samples};
use crate::support::{KALEIDOC, Output, Sandbox};

#[track_caller]
fn refusal(sandbox: &Sandbox, words: &str) -> String {
    let output = sandbox.kaleidoc(&words.split(' ').collect::<Vec<_>>()).expect_status(2);
    assert_eq!(output.stdout, "");
    output.stderr
}

#[test]
fn options_that_do_not_go_together_are_refused() {
    let sandbox = samples();
    for (words, reason) in [
        ("--print-changes", "-O0 runs no passes"),
        ("-O1 --print-changes --emit html", "shows only annotated IR"),
        ("--compare -O0 -O2 --emit cfg", "--compare goes only with"),
        ("--compare -O0 -O2 --print-changes", "--compare goes only with"),
        ("--compare -O0", "possible values: -O0, -Og"),
        ("--function squares", "--function needs"),
        ("--hide-metadata --emit llvm-ir", "--hide-metadata needs"),
        ("--emit cfg --function square", "no function `square`; did you mean `squares`?"),
    ] {
        let error = refusal(&sandbox, &format!("{words} powers.ks"));
        assert!(error.contains(reason), "{error}");
    }
    assert!(!sandbox.path("a.out").exists());
}

#[test]
fn a_function_goes_by_its_name_or_its_symbol() {
    let sandbox = samples();
    let by_name = emit(&sandbox, "--emit annotated-ir --function unary~", &["powers.ks"]);
    assert!(by_name.starts_with("; unary~, from powers.ks:3\n") && !by_name.contains("squares"));
    let by_both = emit(
        &sandbox,
        "--emit annotated-ir --function unary_tilde --function unary~",
        &["powers.ks"],
    );
    assert_eq!(by_both, by_name);
}

#[test]
fn a_function_that_is_gone_says_so() {
    let sandbox = samples();
    for (form, comment) in [("annotated-ir", "; "), ("cfg", "")] {
        let text = emit(&sandbox, &format!("-O2 --emit {form} --function twice"), &["tour.c"]);
        let sentence = "twice has no code of its own: it is inlined into classify\n";
        assert!(text.starts_with(&format!("{comment}{sentence}")), "{text}");
    }
    sandbox.write(
        "a.c",
        "static int one(int n) {\n  return n - n;\n}\nint f(int n) { return one(n); }",
    );
    assert_eq!(
        emit(&sandbox, "-O2 --emit annotated-ir --function one", &["a.c"]),
        "; one has no code of its own: nothing calls it, or nothing is left of its inlined calls\n\
         ;   line 2 has no code: removed by EarlyCSEPass\n"
    );
}

#[test]
fn standard_input_is_read_once_for_all_builds() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "int f(int n) { return -n; }\n");
    let script = format!("cat a.c | '{KALEIDOC}' --compare -O0 -O2 --emit annotated-ir -x c -");
    let text = sandbox.run("sh", &["-c", &script]).success().stdout;
    assert_eq!(text.matches(" = sub ").count(), 2, "{text}");
}

#[test]
fn a_lost_variable_is_traced_to_its_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("lost.ks", "def f(a)\n  var unused = a * 3 in\n  a + 1;\n");
    for form in ["annotated-ir", "annotated-asm"] {
        let words = format!("--emit {form}");
        assert!(emit(&sandbox, &words, &["-O2", "lost.ks"]).contains(" unused is lost"));
        assert!(!emit(&sandbox, &words, &["-Og", "lost.ks"]).contains(" is lost"));
    }
    let changes = emit(&sandbox, "-O2 --print-changes", &["lost.ks"]);
    let verdict = "=== EarlyCSEPass on f ===\ndropped line lost.ks:2: var unused = a * 3 in\ndropped variable: unused\n";
    assert!(changes.contains(verdict), "{changes}");
}

/// Removing an argument renumbers the metadata that later dumps refer to.
#[test]
fn variables_keep_their_names_when_a_signature_changes() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "dead.c",
        "int puts(const char *);\n\
         static int walk(int *depth, int spare) {\n\
           int less = *depth - 1;\n\
           if (less > 0) { walk(&less, 0); walk(&less, 0); }\n\
           return puts(\"x\");\n\
         }\n\
         int last(int *first, int second) { int third = second * 8; walk(first, 1); return third / 4; }\n",
    );
    let changes = emit(&sandbox, "-O3 --print-changes --function last", &["dead.c"]);
    let records = changes.lines().filter(|line| line.contains(" is %"));
    let records: std::collections::BTreeSet<_> = records.map(|line| line[1..].trim()).collect();
    assert_eq!(
        Vec::from_iter(records),
        ["; first is %first", "; second is %second", "; third is %multiplied"]
    );
    assert!(
        !changes.contains("dropped variable: first")
            && !changes.contains("dropped variable: second"),
        "{changes}"
    );
}

#[test]
fn changes_to_many_functions_are_refused_until_narrowed() {
    let sandbox = Sandbox::new();
    sandbox
        .write("many.ks", (0..101).map(|n| format!("def f{n}(x) x + {n};\n")).collect::<String>());
    assert!(refusal(&sandbox, "-O1 --print-changes many.ks").contains("at most 100 functions"));
    let changes = emit(&sandbox, "-O1 --print-changes --function f7", &["many.ks"]);
    let headings: Vec<_> = changes.lines().filter(|line| line.starts_with("===")).collect();
    assert!(headings.contains(&"=== SROAPass on f7 ==="));
    assert!(headings.iter().all(|heading| heading.ends_with(" on f7 ===")), "{headings:?}");
}

#[test]
fn a_program_without_code_has_every_form() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.ks", "extern sin(x);").write("data.c", "int x = 1;\n");
    for form in ["annotated-ir", "annotated-asm", "cfg", "cfg-dot", "html"] {
        let text = emit(&sandbox, &format!("-g --emit {form}"), &["empty.ks", "data.c"]);
        assert_eq!(text.is_empty(), form == "cfg");
    }
    assert_eq!(emit(&sandbox, "-O2 --print-changes", &["empty.ks"]), "No pass changed anything.\n");
}

#[test]
fn colour_is_for_terminals_only() {
    let sandbox = samples();
    for words in [["--emit", "annotated-ir"], ["-O1", "--print-changes"]] {
        let run = |more: &[&str]| {
            let mut command = sandbox.command(KALEIDOC);
            command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
            Output::of(command.args(words).arg("powers.ks").args(more)).success().stdout
        };
        let coloured = run(&[]);
        let plain = emit(&sandbox, &words.join(" "), &["powers.ks"]);
        assert!(coloured.contains('\x1b') && !plain.contains('\x1b'));
        assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
        run(&["-o", "saved"]);
        assert_eq!(sandbox.read("saved"), plain.as_bytes());
    }
}

#[test]
fn dead_code_leads_through_chains_of_empty_blocks() {
    let sandbox = Sandbox::new();
    let jumps: String = (0..2000).map(|it| format!("goto l{it};\n")).collect();
    let labels: String = (0..2000).map(|it| format!("l{it}:;\n")).collect();
    sandbox.write("a.c", format!("int f(int x) {{\nreturn 0;\n{jumps}{labels}return x;\n}}"));
    let graph = emit(&sandbox, "--emit cfg-dot", &["a.c"]);
    let dead_edges = graph.lines().filter(|line| line.contains("style=dashed"));
    let targets: Vec<_> = dead_edges.filter_map(|line| Some(line.split_once("->")?.1)).collect();
    assert_eq!(targets.len(), 2000);
    assert!(targets.iter().all(|target| *target == targets[0]), "{graph}");
}
