//! Files as people really save them, and files that nobody should.

use super::{build_and_run, dwarf, listing, run_a_out, with_file};
use crate::support::{KALEIDOC, Output, Sandbox};

const CLEAN: &str = "# comment\ndef f(x)\n  var y = x + 1 in\n  y * 2;\n\nf(2);\n";

#[test]
fn every_way_of_saving_gives_the_same_program_and_lines() {
    let rows = |name: &str, contents: &[u8]| {
        let sandbox = with_file(name, contents);
        assert_eq!(build_and_run(&sandbox, &["--", name]), "Evaluated to 6.000000\n", "{name}");
        dwarf::read(&sandbox.read("a.out")).rows
    };
    let utf16 =
        [0xfeff].into_iter().chain(CLEAN.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let variants: [(&str, Vec<u8>); 8] = [
        ("crlf.ks", CLEAN.replace('\n', "\r\n").into()),
        ("cr.ks", CLEAN.replace('\n', "\r").into()),
        ("bom.ks", format!("\u{feff}{CLEAN}").into()),
        ("latin1.ks", [b"# caf\xe9", &CLEAN.as_bytes()[1..]].concat()),
        ("utf16.ks", utf16),
        ("unterminated.ks", CLEAN.trim_end().into()),
        ("my files/программа 日本語.ks", CLEAN.into()),
        ("-dash 'quote' $(x) @y.ks", CLEAN.into()),
    ];
    let clean = rows("clean.ks", CLEAN.as_bytes());
    for (name, contents) in variants {
        assert_eq!(rows(name, &contents), clean, "{name}");
    }
    // A no-break space is two bytes, and columns count bytes.
    let pasted = rows("pasted.ks", CLEAN.replace(' ', "\u{a0}").as_bytes());
    assert_eq!(pasted, rows("wide.ks", CLEAN.replace(' ', "  ").as_bytes()));
}

#[test]
fn an_empty_file_is_called_empty() {
    for contents in ["", " \r\n", "\u{feff}"] {
        let output = with_file("a.ks", contents).kaleidoc(&["a.ks"]).expect_status(1);
        assert!(
            output.stderr.starts_with("a.ks:1:1: error: this file is empty"),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn long_flat_code_compiles() {
    let branches: String = (0..2_000).map(|n| format!("if x == {n} then {n} else\n")).collect();
    let bodies = [
        (format!("x{}", " + x".repeat(99_999)), 100_000 * 1999),
        (format!("{}x", "x = x + 1 :\n".repeat(50_000)), 51_999),
        (format!("{branches}-1"), 1999),
    ];
    for (body, value) in bodies {
        let sandbox = with_file("a.ks", format!("def f(x)\n{body};\nf(1999)"));
        for level in ["-O0", "-O2"] {
            assert_eq!(
                build_and_run(&sandbox, &[level, "a.ks"]),
                format!("Evaluated to {value}.000000\n")
            );
        }
    }
}

/// LLVM searches its pool from the start for each constant, which is quadratic.
#[test]
fn a_long_function_keeps_its_floats_out_of_llvm_s_pool() {
    let terms: String = (0..11_000).map(|n| format!(" + {n}.5")).collect();
    let sandbox = with_file("a.ks", format!("def f(x) x{terms};"));
    for level in ["-O0", "-Og", "-O2"] {
        let messages = sandbox.kaleidoc(&[level, "-S", "a.ks"]).success().stderr;
        assert_eq!(messages.contains("it is not optimised"), level != "-O0", "{messages}");
        let assembly = String::from_utf8(sandbox.read("a.s")).unwrap();
        assert_eq!(assembly.matches("addsd").count(), 11_000, "{level}");
        assert!(!assembly.contains(".LCPI"), "{level}");
    }
}

const NESTINGS: [(&str, &str); 5] =
    [("(", ")"), ("- ", ""), ("id(", ")"), ("if 1 then ", " else 0"), ("var v = 1 in ", "")];

#[test]
fn deep_nesting_compiles() {
    for (open, close) in NESTINGS {
        let sandbox = with_file(
            "a.ks",
            format!("def id(x) x;\n{}7{}", open.repeat(10_000), close.repeat(10_000)),
        );
        assert_eq!(build_and_run(&sandbox, &["a.ks"]), "Evaluated to 7.000000\n", "{open}");
    }
}

#[test]
fn nesting_past_the_limit_is_refused_in_little_memory_and_few_words() {
    for (open, _) in NESTINGS {
        let sandbox = with_file("a.ks", open.repeat(if open == "(" { 1_000_000 } else { 30_000 }));
        let output = sandbox
            .run("sh", &["-c", "ulimit -v 4194304 && exec \"$0\" a.ks", KALEIDOC])
            .expect_status(1);
        assert!(
            output.stderr.starts_with("a.ks:1:") && output.stderr.len() < 600,
            "{}",
            output.stderr
        );
        assert!(output.stderr.contains("nested more than 20000 levels deep"), "{}", output.stderr);
    }
}

#[test]
fn damaged_programs_get_errors_and_never_a_crash() {
    let mut random = fastrand::Rng::with_seed(7);
    let source = std::fs::read(crate::support::checkout("examples/mandelbrot.ks")).unwrap();
    let scraps: [&[u8]; 12] = [
        b"(",
        b")",
        b";",
        b",",
        b"\r",
        b"\0",
        b"\xff",
        b" in ",
        b"def ",
        b"binary",
        b"=",
        "é".as_bytes(),
    ];
    let sandbox = Sandbox::new();
    let mut statuses = Vec::new();
    for _ in 0..150 {
        let mut damaged = source.clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..damaged.len());
            damaged.splice(
                at..damaged.len().min(at + random.usize(..8)),
                random.choice(scraps).unwrap().iter().copied(),
            );
        }
        let output = sandbox.write("a.ks", &damaged).kaleidoc(&["-g", "-c", "a.ks"]);
        assert!(
            output.status == Some(0)
                || output.status == Some(1) && output.stderr.starts_with("a.ks:"),
            "{output:?}"
        );
        statuses.push(output.status);
    }
    assert!(statuses.contains(&Some(0)) && statuses.contains(&Some(1)));
}

#[test]
fn a_failed_build_leaves_the_old_output_and_no_litter() {
    let sandbox = with_file("good.ks", "1");
    sandbox.write("syntax.ks", "1 +").write("link.ks", "extern gone(); gone()");
    std::fs::create_dir(sandbox.path("tmp")).unwrap();
    let build =
        |file| Output::of(sandbox.command(KALEIDOC).arg(file).env("TMPDIR", sandbox.path("tmp")));
    build("good.ks").success();
    build("syntax.ks").expect_status(1);
    build("link.ks").expect_status(1);
    assert_eq!(run_a_out(&sandbox), "Evaluated to 1.000000\n");
    assert_eq!(listing(&sandbox), ["a.out", "good.ks", "link.ks", "syntax.ks", "tmp"]);
}

#[test]
fn an_interrupted_link_leaves_no_litter() {
    let sandbox = with_file("a.ks", "1");
    sandbox
        .write("linker", "#!/bin/sh\nkill -TERM $PPID\nexec cc \"$@\"\n")
        .run("chmod", &["+x", "linker"])
        .success();
    let output = Output::of(
        sandbox
            .command(KALEIDOC)
            .args(["a.ks", "--linker", "./linker"])
            .env("TMPDIR", sandbox.path("")),
    );
    assert_eq!(output.status, None);
    assert_eq!(listing(&sandbox), ["a.ks", "linker"]);
}

#[test]
fn an_input_is_never_overwritten() {
    let sandbox = with_file("a.ks", "1");
    sandbox.write("b.s", "2");
    std::os::unix::fs::symlink("a.ks", sandbox.path("soft")).unwrap();
    std::fs::hard_link(sandbox.path("a.ks"), sandbox.path("hard")).unwrap();
    let commands: [&[&str]; 5] = [
        &["a.ks", "-o", "./a.ks"],
        &["a.ks", "-c", "-o", "soft"],
        &["a.ks", "-o", "hard"],
        &["a.ks", "--emit", "ast", "-o", "a.ks"],
        &["-S", "-x", "kaleidoscope", "b.s"],
    ];
    for arguments in commands {
        assert!(
            sandbox.kaleidoc(arguments).expect_status(2).stderr.contains("is an input"),
            "{arguments:?}"
        );
    }
    assert_eq!((sandbox.read("a.ks"), sandbox.read("b.s")), (b"1".into(), b"2".into()));
}

#[test]
fn no_report_or_dump_replaces_what_it_was_made_from() {
    let sandbox =
        with_file("a.c", "#include \"a.h\"\nint main(void) { return 0; }\n//> run => exit 0\n");
    sandbox.write("a.h", "int x;").kaleidoc(&["-g", "a.c"]).success();
    let before = ["a.c", "a.h", "a.out"].map(|name| sandbox.read(name));
    let commands: [&[&str]; 5] = [
        &["--emit", "ast", "a.c", "-o", "a.h"],
        &["verify", "a.out", "-o", "a.out"],
        &["verify", "a.out", "--save-baseline", "a.out"],
        &["test", ".", "-o", "a.c"],
        &["audit", "a.c", "-o", "a.c"],
    ];
    for arguments in commands {
        assert!(
            sandbox.kaleidoc(arguments).expect_status(2).stderr.contains("is an input"),
            "{arguments:?}"
        );
    }
    assert!(before == ["a.c", "a.h", "a.out"].map(|name| sandbox.read(name)));
}

#[test]
fn an_output_keeps_its_stream_link_and_permissions() {
    let script = "echo first > log; \"$0\" --emit tokens a.ks -o /dev/stdout >> log; cat log
        ln -s real.o link.o; \"$0\" -c a.ks -o link.o; chmod 600 real.o; \"$0\" -c a.ks -o link.o
        readlink link.o; stat -c %a real.o";
    let output = with_file("a.ks", "1").run("sh", &["-ec", script, KALEIDOC]).success();
    assert_eq!(output.stdout, "first\n1:1      number       1\nreal.o\n600\n");
}
