//! The public functions, as another crate's tests would call them.

use kaleidoc::*;

use crate::support::{Output, Sandbox, checkout};

fn toy(lie: &str) -> FixtureOptions {
    let lie = format!("TOY_LIE={lie}");
    let mut options = FixtureOptions::new(["env".into(), lie.into(), checkout("tests/toy/toy.py")]);
    options.debuggers = vec![Debugger::Gdb];
    options
}

#[test]
fn a_lie_is_data_and_trouble_is_an_error() {
    let fixture = checkout("tests/toy/area.toy");
    let report = run_fixture(&fixture, &toy("order")).unwrap();
    let finding = report.findings().next().unwrap();
    assert_eq!(
        (finding.rule.as_str(), finding.location.as_ref().unwrap().line),
        ("args", Some(12))
    );
    assert!(!report.passed() && report.cases()[0].transcript.is_some());

    let missing = run_fixture(&fixture, &FixtureOptions::new(["no-such-compiler"]));
    assert!(matches!(missing, Err(Error::Incomplete(_))), "{missing:?}");
    assert!(matches!(run_fixture("gone.c", &toy("")), Err(Error::Read { .. })));
    let mut options = VerifyOptions::default();
    assert!(matches!(verify_file("gone", &options), Err(Error::Read { .. })));
    options.deny.push("nonsense".into());
    assert!(matches!(verify_bytes("a.o", b"", &options), Err(Error::UnknownRule(_))));
}

#[cfg(feature = "llvm")]
#[test]
fn what_is_compiled_verifies_in_full() {
    let sandbox = Sandbox::new();
    let source = "#include <two.h>\nint scale(int x) { return TWO * FACTOR * x; }\n";
    sandbox.write("scale.c", source).write("headers/two.h", "#define TWO 2\n");
    let mut options = CompileOptions::new(Language::C);
    options.include_folders.push(sandbox.path("headers"));
    options.macros.push(("FACTOR".into(), "(1 + 2)".into()));
    options.target = Some("aarch64-linux-gnu".into());
    let object = compile(sandbox.path("scale.c"), source, &options).unwrap();
    let mut strict = VerifyOptions::default();
    strict.require.push("all".into());
    let report = verify_bytes("scale.o", &object.bytes, &strict).unwrap();
    assert!(report.passed(), "{report}");
    options.target = Some("pdp11".into());
    assert!(matches!(compile("scale.c", source, &options), Err(Error::Options(_))));
}

/// It runs itself again, alone in a process, to see all that the calls do to that process.
#[test]
fn nothing_is_printed_and_no_signal_is_caught() {
    if std::env::var_os("IS_ALONE").is_none() {
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let name = "library::nothing_is_printed_and_no_signal_is_caught";
        let output = Output::of(again.env("IS_ALONE", "1").args([name, "--nocapture"])).success();
        assert!(output.stdout.contains("<>") && output.stderr.is_empty(), "{output:?}");
        return;
    }
    let caught = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        status.lines().find(|line| line.starts_with("SigCgt")).unwrap().to_owned()
    };
    let before = caught();
    print!("<");
    assert!(run_fixture(checkout("tests/toy"), &toy("")).unwrap().passed());
    let sandbox = Sandbox::new();
    sandbox.write("main.c", "int main(void) {}").run("gcc", &["main.c"]).success();
    assert!(!verify_file(sandbox.path("a.out"), &VerifyOptions::default()).unwrap().passed());
    #[cfg(feature = "llvm")]
    for source in ["int f(void) { return 1 << 99; }", "void f(void) { __asm__(\"nonsense\"); }"] {
        let made = compile("f.c", source, &CompileOptions::new(Language::C));
        assert!(matches!(made, Ok(_) | Err(Error::Source(_))), "{made:?}");
    }
    println!(">");
    assert_eq!(caught(), before);
}
