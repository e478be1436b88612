//! Annotated IR and assembly, control-flow graphs, `--print-changes` and the page.

mod browser;
mod command;
mod fidelity;
mod hostile;
mod page;
mod page_controls;
mod snapshots;

use crate::support::{Sandbox, checkout};

/// A sandbox that holds `powers.ks`, `shadow.ks`, `tour.c` and `tour.h`.
fn samples() -> Sandbox {
    let sandbox = Sandbox::new();
    let folders = [
        ("examples", ["powers.ks", "shadow.ks"]),
        ("tests/suite/annotate/samples", ["tour.c", "tour.h"]),
    ];
    for (folder, names) in folders {
        for name in names {
            sandbox.write(name, std::fs::read(checkout(folder).join(name)).unwrap());
        }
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
