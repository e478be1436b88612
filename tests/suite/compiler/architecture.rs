//! Which module may import which, as `docs/architecture.md` says.

use std::path::Path;

use crate::support::{checkout, files_in};

/// What each module may import besides `support`. `cli` and `api` may import anything.
const IMPORTS: [(&str, &[&str]); 18] = [
    ("support", &[]),
    ("source", &[]),
    ("diagnostic", &["source"]),
    ("ir", &["source"]),
    ("kaleidoscope", &["source", "diagnostic", "ir"]),
    ("c", &["source", "diagnostic", "ir"]),
    ("backend", &["source", "ir"]),
    ("direct", &["source", "ir", "backend"]),
    ("llvm", &["source", "ir", "backend"]),
    ("annotate", &["source", "diagnostic", "ir", "backend", "llvm"]),
    ("interpret", &["source", "ir"]),
    ("report", &["source", "diagnostic"]),
    ("verify", &["source", "diagnostic", "report"]),
    ("debugger", &[]),
    ("crash", &["source"]),
    ("fixture", &["source", "diagnostic", "debugger", "report"]),
    ("audit", &["source", "diagnostic", "ir", "interpret", "debugger", "report"]),
    (
        "driver",
        &[
            "source",
            "diagnostic",
            "ir",
            "kaleidoscope",
            "c",
            "backend",
            "direct",
            "llvm",
            "annotate",
            "verify",
            "crash",
        ],
    ),
];

/// Words that only one part of the tree may use.
const RESERVED: [(&str, &[&str]); 6] = [
    ("inkwell::", &["llvm"]),
    ("unsafe ", &["llvm/ffi", "llvm/jit"]),
    ("println!", &["cli"]),
    ("print!", &["cli"]),
    ("process::exit", &["cli"]),
    ("anstream::stdout", &["cli"]),
];

/// Each file's path below `src`, and its code without comments and unit tests.
fn sources() -> Vec<(String, String)> {
    let files = files_in("src", "rs").into_iter().filter(|path| !path.ends_with("tests.rs"));
    let read = |path: &Path| {
        let text = std::fs::read_to_string(path).unwrap();
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        (
            path.strip_prefix(checkout("src")).unwrap().to_str().unwrap().to_owned(),
            code.collect::<Vec<_>>().join("\n"),
        )
    };
    files.map(|path| read(&path)).collect()
}

/// The modules named right after `crate::`, also in `crate::{a, b::c}`.
fn imports(code: &str) -> Vec<&str> {
    fn first_word(text: &str) -> &str {
        text.trim_start()
            .split(|character: char| !character.is_alphanumeric() && character != '_')
            .next()
            .unwrap()
    }
    let paths = code.split("crate::").skip(1);
    paths
        .flat_map(|path| match path.strip_prefix('{') {
            Some(group) => group[..group.find('}').unwrap()].split(',').map(first_word).collect(),
            None => vec![first_word(path)],
        })
        .collect()
}

#[test]
fn modules_import_only_what_they_may_know() {
    assert_eq!(imports("use crate::{c, llvm::Job}; crate::ir::Module"), ["c", "llvm", "ir"]);
    for (path, code) in sources() {
        let module = path.split(['/', '.']).next().unwrap();
        if ["api", "cli", "lib", "main"].contains(&module) {
            continue;
        }
        let (_, allowed) = IMPORTS
            .iter()
            .find(|(name, _)| *name == module)
            .unwrap_or_else(|| panic!("{module} has no rule"));
        for import in imports(&code) {
            assert!(
                [module, "support", ""].contains(&import) || allowed.contains(&import),
                "{path} imports {import}"
            );
        }
    }
}

#[test]
fn llvm_unsafe_and_the_terminal_each_have_one_home() {
    for (path, code) in sources() {
        for (word, homes) in RESERVED {
            assert!(
                homes.iter().any(|home| path.starts_with(home)) || !code.contains(word),
                "{path} uses {word}"
            );
        }
    }
}
