//! Annotated IR and assembly, control-flow graphs, `--print-changes` and the page.

mod browser;
mod command;
mod fidelity;
mod firefox;
mod hostile;
mod optimised;
mod page;
mod page_controls;
mod page_optimised;
mod snapshots;

use crate::support::{Sandbox, checkout};

/// A sandbox that holds `powers.ks`, `shadow.ks` and the files of `samples`.
fn samples() -> Sandbox {
    let sandbox = Sandbox::new();
    let examples = ["powers.ks", "shadow.ks"].map(|name| checkout("examples").join(name));
    let own = std::fs::read_dir(checkout("tests/suite/annotate/samples")).unwrap();
    for path in own.map(|entry| entry.unwrap().path()).chain(examples) {
        sandbox.write(path.file_name().unwrap(), std::fs::read(&path).unwrap());
    }
    sandbox
}

/// What kaleidoc prints for `words`, which are split at spaces, and then `files`.
#[track_caller]
fn emit(sandbox: &Sandbox, words: &str, files: &[&str]) -> String {
    let arguments: Vec<_> =
        ["-w"].into_iter().chain(words.split(' ')).chain(files.iter().copied()).collect();
    sandbox.kaleidoc(&arguments).success().stdout
}

/// The module that `text` stands for, as LLVM prints it.
#[track_caller]
fn module(sandbox: &Sandbox, text: &str) -> String {
    sandbox.write("module.ll", text);
    // Invalid debug information is only a warning.
    assert_eq!(sandbox.run("llvm-as-22", &["module.ll"]).success().stderr, "");
    sandbox.run("llvm-dis-22", &["module.bc", "-o", "-"]).success().stdout
}

/// The object that an assembler makes of `text`. The command takes `-o` and a file.
#[track_caller]
fn object(sandbox: &Sandbox, assembler: &str, text: &str) -> Vec<u8> {
    sandbox.write("object.s", text);
    let words: Vec<_> = assembler.split(' ').chain(["object.s", "-o", "object.o"]).collect();
    assert_eq!(sandbox.run(words[0], &words[1..]).success().stderr, "");
    sandbox.read("object.o")
}
