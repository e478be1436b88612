//! gdb and lldb print the same values and types for our build as for clang's.

use crate::support::{DIRECT, KALEIDOC, Sandbox, checkout};

const VALUES: &str = "plain small byte shorter word natural wide widest longest single ratio grid \
    grid[1][2] constant_row rows no_row name greeting nothing constant_nothing opaque text shape \
    shape.height even color sign *node *node->next count cells[1] out calls local state scores \
    GREEN CAPACITY sizeof(Node) color==BLUE";
const TYPES: [&str; 11] = [
    "struct cast_only",
    "Node",
    "Point",
    "Row",
    "Size",
    "Small",
    "struct shape",
    "struct text",
    "struct odd",
    "struct local",
    "enum color",
];

/// A program, what to ask about where it says `// stop`, and something that the answers hold.
struct Sample {
    file: &'static str,
    values: &'static str,
    types: &'static [&'static str],
    /// For gdb alone.
    commands: &'static [&'static str],
    landmark: &'static str,
}

const SAMPLES: [Sample; 2] = [
    Sample {
        file: "types.c",
        values: VALUES,
        types: &TYPES,
        commands: &["ptype look", "ptype main", "print look::calls", "up", "ptype Small"],
        landmark: "kaleido",
    },
    Sample {
        file: "unions_and_more.c",
        values: "tagged tagged.as.real flags flags.level handler table old_style truth precise \
            plane huge port counter wide aligned wire pair samples samples[2] pair.second",
        types: &["struct flags", "struct tagged", "Handler", "struct wire"],
        commands: &[
            "ptype look",
            "print mine",
            "print handler(4)",
            "print swapped(pair)",
            "finish",
        ],
        landmark: "level = -2",
    },
];

/// What `debugger` prints after the stop, for the build by `compiler`, without addresses.
fn transcript(
    sample: &Sample,
    [compiler, level]: [&str; 2],
    debugger: &str,
    arguments: impl Fn(usize) -> Vec<String>,
) -> Vec<String> {
    let sandbox = Sandbox::new();
    let source = std::fs::read_to_string(checkout("tests/c/types").join(sample.file)).unwrap();
    let line = source.lines().position(|line| line.ends_with("// stop")).unwrap() + 1;
    sandbox
        .write("types.c", source)
        .run(compiler, &["-g", level, "types.c", "-o", "types"])
        .success();
    let arguments = arguments(line);
    let output = sandbox.run(debugger, &arguments.iter().map(String::as_str).collect::<Vec<_>>());
    let (_, answers) = output.stdout.split_once("BEGIN\n").expect(&output.stderr);
    assert!(answers.contains(sample.landmark), "{answers}");
    let without_address = |line: &str| {
        let mut parts = line.split("0x");
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |line, part| {
            line + part.trim_start_matches(|it: char| it.is_ascii_hexdigit())
        })
    };
    answers.lines().map(without_address).collect()
}

fn assert_same_as_clang(debugger: &str, arguments: impl Fn(&Sample, usize) -> Vec<String>) {
    for sample in &SAMPLES {
        let said = |build| transcript(sample, build, debugger, |line| arguments(sample, line));
        let theirs = snapbox::Data::text(said(["clang-22", "-O0"]).join("\n")).raw();
        for level in ["-O0", DIRECT] {
            snapbox::assert_data_eq!(said([KALEIDOC, level]).join("\n"), theirs.clone());
        }
    }
}

#[test]
fn gdb_prints_what_it_does_for_clang() {
    assert_same_as_clang("gdb", |sample, line| {
        let mut commands =
            vec![format!("break types.c:{line}"), "run".into(), "echo BEGIN\\n".into()];
        for value in sample.values.split_whitespace() {
            commands.extend(["print", "whatis", "ptype"].map(|verb| format!("{verb} {value}")));
        }
        commands.extend(sample.types.iter().map(|name| format!("ptype {name}")));
        commands.extend(sample.commands.iter().map(|&command| command.to_owned()));
        let commands = commands.into_iter().flat_map(|command| ["-ex".to_owned(), command]);
        ["-nx", "-batch", "types"].map(String::from).into_iter().chain(commands).collect()
    });
}

#[test]
fn gdb_breaks_at_a_label() {
    let sandbox = Sandbox::new();
    let source = checkout("tests/c/types/types.c");
    sandbox.kaleidoc(&["-g", source.to_str().unwrap()]).success();
    let output =
        sandbox.run("gdb", &["-nx", "-batch", "-ex", "break look:again", "-ex", "run", "a.out"]);
    assert!(output.stdout.contains("if (++calls < 42) goto again;"), "{output:?}");
}

#[test]
fn lldb_prints_what_it_does_for_clang() {
    assert_same_as_clang("lldb-22", |sample, line| {
        let mut commands = vec![
            "settings set interpreter.stop-command-source-on-error false".into(),
            "settings set target.disable-aslr false".into(),
            format!("breakpoint set -f types.c -l {line}"),
            "run".into(),
            "script print('BEGIN')".into(),
        ];
        // Neither compiler's build lets lldb find an enumerator by name.
        let values = sample
            .values
            .split_whitespace()
            .filter(|it| !it.contains("GREEN") && !it.contains("BLUE") && *it != "CAPACITY");
        commands.extend(values.map(|value| format!("p {value}")));
        // lldb lists every type of a name, in no fixed order.
        let unique = sample.types.iter().filter(|name| !matches!(**name, "Small" | "struct local"));
        commands
            .extend(unique.map(|name| format!("type lookup {}", name.rsplit(' ').next().unwrap())));
        let commands = commands.into_iter().flat_map(|command| ["-o".to_owned(), command]);
        ["--no-lldbinit", "--batch", "types"]
            .map(String::from)
            .into_iter()
            .chain(commands)
            .collect()
    });
}
