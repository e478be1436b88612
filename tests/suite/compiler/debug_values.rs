//! Debuggers show aggregates, arrays of variable length and macros as they do for clang's build.

use super::code::sample;
use super::with_file;
use crate::support::{KALEIDOC, Sandbox, assert_contains};

const VALUES: &str = "flags number tagged tight spacious truth z precise huge changing shared row \
    grid sizeof(row) vector loose own variadic nothing point large";

fn built(compiler: &str, options: &[&str]) -> (Sandbox, usize) {
    let source = sample("values.c");
    let line = source.lines().position(|line| line.ends_with("// stop")).unwrap() + 1;
    let sandbox = with_file("a.c", source);
    sandbox.run(compiler, &[options, &["-w", "a.c"]].concat()).success();
    (sandbox, line)
}

pub fn gdb(sandbox: &Sandbox, commands: &[String]) -> String {
    let commands = commands.iter().flat_map(|command| ["-ex", command]);
    let arguments: Vec<_> = ["-nx", "-batch", "a.out"].into_iter().chain(commands).collect();
    let output = sandbox.run("gdb", &arguments);
    output.stdout + &output.stderr
}

fn lldb(sandbox: &Sandbox, commands: &[String]) -> String {
    let setting = "settings set target.disable-aslr false".to_owned();
    let commands = [&setting].into_iter().chain(commands).flat_map(|command| ["-o", command]);
    let arguments: Vec<_> =
        ["--no-lldbinit", "--batch", "a.out"].into_iter().chain(commands).collect();
    sandbox.run("lldb-22", &arguments).success().stdout
}

/// `ask` runs a debugger to a line, and prints `BEGIN` before the answers.
fn assert_same_as_clang(ask: impl Fn(&Sandbox, usize) -> String) {
    let answers = |compiler, level| {
        let (sandbox, line) = built(compiler, &[level, "-g"]);
        let said = ask(&sandbox, line);
        said.split_once("BEGIN\n").expect(&said).1.to_owned()
    };
    let expected = answers("clang-22", "-O0");
    assert_contains(&expected, &["-34359738368", "1180591620717411303424"]);
    for level in [crate::support::DIRECT, "-O0", "-Og"] {
        snapbox::assert_data_eq!(answers(KALEIDOC, level), snapbox::Data::text(&expected).raw());
    }
}

#[test]
fn gdb_prints_what_it_does_for_clang() {
    assert_same_as_clang(|sandbox, line| {
        let mut commands = vec![format!("break {line}"), "run".into(), "echo BEGIN\\n".into()];
        for value in VALUES.split_whitespace() {
            commands.extend(["print", "ptype"].map(|verb| format!("{verb} {value}")));
        }
        let more = ["ptype old", "ptype/o struct tight", "print _Alignof(struct spacious)"];
        commands.extend(more.map(String::from));
        gdb(sandbox, &commands)
    });
}

#[test]
fn lldb_prints_what_it_does_for_clang() {
    assert_same_as_clang(|sandbox, line| {
        let mut commands =
            vec![format!("b a.c:{line}"), "run".into(), "script print('BEGIN')".into()];
        // lldb knows no stride that varies, so it can show no compiler's `grid`.
        let values = VALUES.split_whitespace().filter(|it| !["sizeof(row)", "grid"].contains(it));
        commands.extend(values.map(|value| format!("frame variable {value}")));
        lldb(sandbox, &commands)
    });
}

#[test]
fn aggregates_arrive_return_and_can_be_passed_from_the_prompt() {
    let words = |text: &str| text.split("; ").map(String::from).collect::<Vec<_>>();
    for level in ["-O0", "-Og"] {
        // At `-Og` an inlined call has no result to show.
        let (sandbox, _) = built(KALEIDOC, &[level, "-g", "-fno-inline"]);
        let script = "break widened; break moved; run; print from; finish; continue; print by; \
                      finish; delete; print moved(point, large).x + widened(point).values[0]";
        assert_contains(
            &gdb(&sandbox, &words(script)),
            &[
                "$1 = {x = 1.5, y = 2}",
                "$2 = {values = {2, 2, 3, 4}}",
                "$3 = {values = {2, 2, 3, 4}}",
                "$4 = {x = 5.5, y = 2}",
                "$5 = 7.5",
            ],
        );
        let script = "b moved; run; p by.values[3] * from.x; finish; br delete 1; p moved(point, large).x + 4";
        assert_contains(
            &lldb(&sandbox, &words(script)),
            &["(double) 6\n", "(x = 5.5, y = 2)", "(double) 9.5"],
        );
    }
}
