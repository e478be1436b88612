//! The pragmas that change a program, and the macros that a debugger is told of.

use crate::c::{run_with_gcc, run_with_kaleidoc};
use crate::support::{Sandbox, assert_contains};

#[test]
fn pack_lays_structs_out_as_gcc_does() {
    let sandbox = Sandbox::new();
    let pragmas = ["2", "push, 1", "push, mark, 4", "push", "", "pop, mark", "pop", "3", "0"];
    let mut source = "int printf(const char *, ...);\nint main(void) {\n".to_owned();
    for operands in pragmas {
        source += &format!("#pragma pack({operands})\n");
        source += "{ struct s { char c; long n; }; printf(\"%zu \", sizeof(struct s)); }\n";
    }
    sandbox.write("a.c", source + "}");
    assert_eq!(run_with_gcc(&sandbox, "a.c", &[]).stdout, "10 9 12 12 16 9 10 10 16 ");
    assert_eq!(run_with_kaleidoc(&sandbox, "a.c", &[]).stdout, "10 9 12 12 16 9 10 10 16 ");
}

#[test]
fn symbols_follow_their_pragmas() {
    let sandbox = Sandbox::new();
    let source = "#pragma weak absent\n#pragma weak other = shown\n#define NEW renamed\n\
        #pragma redefine_extname old NEW\nint absent(void), old(void);\n\
        #pragma GCC visibility push(hidden)\nint secret;\n#pragma GCC visibility pop\n\
        int shown(void) { return absent() + old(); }";
    sandbox.write("a.c", source).kaleidoc(&["-c", "a.c"]).success();
    let table = sandbox.run("readelf", &["-sW", "a.o"]).success().stdout;
    let symbols =
        table.lines().filter_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [_, _, _, _, binding, visibility, _, name] => {
                Some(format!("{name} {binding} {visibility}\n"))
            }
            _ => None,
        });
    let expected = [
        "absent WEAK DEFAULT",
        "other WEAK DEFAULT",
        "renamed GLOBAL DEFAULT",
        "secret GLOBAL HIDDEN",
        "shown GLOBAL DEFAULT",
    ];
    assert_contains(&symbols.collect::<String>(), &expected);
}

#[test]
fn gdb_knows_the_macros_in_force_at_each_line() {
    let sandbox = Sandbox::new();
    sandbox.write("x.h", "\n#define TWICE(x) (2 * (x))\n");
    let source = "#include <limits.h>\n#include \"x.h\"\n#define LIMIT 21\nint main(void) {\n  int n = 1;\n\
        #undef LIMIT\n#define LIMIT 5\n  return n - 1;\n}\n";
    sandbox.write("a.c", source).kaleidoc(&["-g3", "-DGIVEN=7", "a.c"]).success();
    let commands = [
        "break 5",
        "run",
        "print TWICE(LIMIT)",
        "info macro TWICE",
        "print GIVEN + __GNUC__",
        "print SHRT_MAX",
        "next",
        "print LIMIT",
        "info macro LIMIT",
    ];
    let arguments = commands.iter().flat_map(|command| ["-ex", command]);
    let arguments: Vec<_> = ["-nx", "-batch", "a.out"].into_iter().chain(arguments).collect();
    let answers = sandbox.run("gdb", &arguments).success().stdout;
    assert_contains(
        &answers,
        &[
            "$1 = 42\n",
            "x.h:2\n",
            "a.c:2\n#define TWICE(x) (2 * (x))\n",
            "$2 = 11\n",
            "$3 = 32767\n",
            "$4 = 5\n",
            "a.c:7\n#define LIMIT 5\n",
        ],
    );
}
