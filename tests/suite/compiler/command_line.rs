//! Options, output forms and exit statuses.

use object::{Architecture, Object};

use super::{dwarf, listing, run_a_out, with_file};
use crate::support::KALEIDOC;

#[test]
fn outputs_are_named_as_cc_names_them() {
    let sandbox = with_file("src/my.prog.ks", "def f(x) x; f(3)");
    for form in [&["-c"][..], &["-S"], &["--emit", "llvm-bc"], &[], &["-o", "/dev/null"]] {
        sandbox.kaleidoc(&[form, &["-g", "src/my.prog.ks"]].concat()).success();
    }
    assert_eq!(
        listing(&sandbox),
        ["a.out", "my.prog.bc", "my.prog.o", "my.prog.s", "src", "my.prog.ks"]
    );
    for file in ["my.prog.bc", "my.prog.o", "my.prog.s"] {
        assert_eq!(sandbox.run("clang-22", &["-Wno-override-module", file]).success().stderr, "");
        assert_eq!(run_a_out(&sandbox), "Evaluated to 3.000000\n");
    }
}

#[test]
fn a_line_break_in_a_file_name_does_not_break_the_assembly() {
    let sandbox = with_file("a\nb.ks", "1");
    sandbox.kaleidoc(&["-g", "-S", "a\nb.ks", "-o", "a.s"]).success();
    sandbox.run("clang-22", &["a.s"]).success();
    assert_eq!(run_a_out(&sandbox), "Evaluated to 1.000000\n");
}

/// `opt -passes=verify` exits 0 on invalid debug information, so its silence is what counts.
#[test]
fn llvm_accepts_our_text_and_its_debug_information() {
    let sandbox = with_file(
        "a.ks",
        std::fs::read(crate::support::checkout("examples/mandelbrot.ks")).unwrap(),
    );
    for level in crate::support::LEVELS {
        let text = sandbox.kaleidoc(&[level, "-g", "--emit", "llvm-ir", "a.ks"]).success().stdout;
        let verified =
            sandbox.write("a.ll", text).run("opt-22", &["-passes=verify", "-S", "a.ll"]).success();
        assert_eq!(verified.stderr, "");
        assert!(verified.stdout.contains("!DILocalVariable(name: \"rounds\""));
    }
}

#[test]
fn tokens_and_tree_have_locations() {
    let sandbox = with_file("a.ks", "def binary |> 5 (a b)\n  var c = -a in f(c |> 1.5)");
    let tokens = sandbox.kaleidoc(&["--emit", "tokens", "a.ks"]).success().stdout;
    assert_eq!(tokens.lines().nth(2), Some("1:12     operator     |>"));
    assert_eq!(tokens.lines().nth(18), Some("2:24     number       1.5"));
    let tree = "\
def binary |> precedence 5 <1:1-2:27>
  parameter a <1:18-1:18>
  parameter b <1:20-1:20>
  var <2:3-2:27>
    binding c <2:7-2:12>
      unary - <2:11-2:12>
        variable a <2:12-2:12>
    body: call f <2:17-2:27>
      binary |> <2:19-2:26>
        variable c <2:19-2:19>
        number 1.5 <2:24-2:26>
";
    assert_eq!(sandbox.kaleidoc(&["--emit", "ast", "a.ks"]).success().stdout, tree);
}

#[test]
fn the_g_forms_choose_what_is_described() {
    let sandbox = with_file("a.ks", "def f(x) x + 1; f(1)");
    let described = |flags: &[&str]| {
        sandbox.kaleidoc(&[flags, &["-c", "a.ks"]].concat()).success();
        let dwarf = dwarf::read(&sandbox.read("a.o"));
        (
            dwarf.versions.first().copied(),
            !dwarf.rows.is_empty(),
            dwarf.tree.contains("parameter x"),
        )
    };
    assert_eq!(described(&[]), (None, false, false));
    assert_eq!(described(&["-g"]), (Some(5), true, true));
    assert_eq!(described(&["-gdwarf-4"]), (Some(4), true, true));
    assert_eq!(described(&["-gdwarf-4", "-gdwarf-5", "-O", "-O0"]), (Some(5), true, true));
    assert_eq!(described(&["-gline-tables-only", "-gdwarf-4"]), (Some(4), true, false));
    assert_eq!(described(&["-g", "-g0"]), (None, false, false));
}

#[test]
fn objects_are_made_for_three_targets() {
    let sandbox = crate::support::Sandbox::new();
    super::write_pair(&sandbox, 150);
    let targets = [
        ("x86_64-linux-gnu", Architecture::X86_64),
        ("aarch64-unknown-linux-gnu", Architecture::Aarch64),
        ("riscv64-linux-gnu", Architecture::Riscv64),
    ];
    for (triple, architecture) in targets {
        sandbox.kaleidoc(&["-g", "-c", "--target", triple, "pair.ks"]).success();
        assert_eq!(
            object::File::parse(&*sandbox.read("pair.o")).unwrap().architecture(),
            architecture
        );
        sandbox.kaleidoc(&["verify", "pair.o"]).success();
        sandbox.run("ld.lld-22", &["-shared", "pair.o", "-o", "pair.so"]).success();
        sandbox.run("llvm-dwarfdump-22", &["--verify", "pair.so"]).success();
    }
}

#[test]
fn a_job_that_cannot_be_done_exits_2_and_says_why() {
    let sandbox = with_file("a.ks", "1");
    let cases: [(&[&str], &str); 9] = [
        (&["missing.ks"], "cannot read missing.ks"),
        (&["a.ks", "missing.o"], "cannot read missing.o"),
        (&["."], "cannot read ."),
        (&["a.ks", "-o", "no/folder"], "cannot write no/folder"),
        (&["a.ks", "-lmissing"], "cannot find the library `missing`"),
        (&["a.ks", "--linker", "no-such-cc"], "cannot run the linker `no-such-cc`"),
        (&["a.ks", "--target", "x86_64-pc-windows-msvc", "-c"], "the targets are"),
        (&["a.ks", "--target", "riscv64-linux-gnu"], "use -c"),
        (&["a.ks", "-Oq"], "invalid value 'q'"),
    ];
    for (arguments, reason) in cases {
        let output = sandbox.kaleidoc(arguments).expect_status(2);
        assert!(output.stderr.contains(reason), "{arguments:?}: {}", output.stderr);
    }
    assert_eq!(listing(&sandbox), ["a.ks"]);
}

#[test]
fn standard_input_and_a_closed_pipe() {
    let sandbox = with_file("a.c", "1 + 1;".repeat(20_000));
    sandbox.run("sh", &["-c", "echo '4 * 5' | \"$0\" -g -", KALEIDOC]).success();
    assert_eq!(run_a_out(&sandbox), "Evaluated to 20.000000\n");
    let piped = sandbox
        .run(
            "bash",
            &[
                "-c",
                "set -o pipefail; \"$0\" -x kaleidoscope --emit tokens a.c | head -1",
                KALEIDOC,
            ],
        )
        .success();
    assert_eq!((piped.stdout.lines().count(), &*piped.stderr), (1, ""));
}

#[test]
fn it_documents_itself() {
    let sandbox = with_file("a.ks", "1");
    let shown = |arguments: &[&str]| sandbox.kaleidoc(arguments).success().stdout;
    assert!(shown(&["--version"]).contains("(LLVM 22."));
    assert!(shown(&["--help"]).contains("Examples:"));
    sandbox.write("completions", shown(&["completions", "bash"]));
    let complete = "source completions; COMP_WORDS=(kaleidoc ver); COMP_CWORD=1; _kaleidoc kaleidoc ver kaleidoc; echo ${COMPREPLY[@]}";
    assert_eq!(sandbox.run("bash", &["-c", complete]).success().stdout, "verify\n");
    assert!(
        shown(&["man"]).contains(".TH kaleidoc 1")
            && shown(&["man", "verify"]).contains("baseline")
    );
    let phases = sandbox.kaleidoc(&["--time-phases", "a.ks"]).success().stderr;
    let names: Vec<_> = phases.lines().map(|line| line[..16].trim()).collect();
    assert_eq!(names, ["front end", "code generation", "link", "write", "total"]);
}
