//! gdb and lldb on the JIT's code, in a kaleidoc that has been stripped.

use std::sync::LazyLock;

use crate::support::{KALEIDOC, Output, Sandbox, Terminal, assert_contains};

static STRIPPED: LazyLock<String> = LazyLock::new(|| {
    let path = format!("{}/kaleidoc-stripped", env!("CARGO_TARGET_TMPDIR"));
    Sandbox::new().run("strip", &["-o", &path, KALEIDOC]).success();
    path
});

const PROGRAM: &str = "def inner(x)\n  x * 2;\ndef outer(y)\n  inner(y + 1);\nouter(3);\n";

fn gdb(sandbox: &Sandbox, commands: &[&str], arguments: &[&str]) -> String {
    let mut gdb = sandbox.command("gdb");
    gdb.args(["-nx", "-batch", "-ex", "set breakpoint pending on"]).env("TMPDIR", sandbox.path(""));
    gdb.args(commands.iter().flat_map(|command| ["-ex", command]));
    Output::of(gdb.args(["--args", &STRIPPED]).args(arguments)).stdout
}

fn lldb(sandbox: &Sandbox, commands: &[&str], arguments: &[&str]) -> String {
    let mut lldb = sandbox.command(std::env::var("KALEIDOC_LLDB").unwrap_or("lldb-22".into()));
    lldb.args(["--no-lldbinit", "--batch"]).env("TMPDIR", sandbox.path(""));
    lldb.args(commands.iter().flat_map(|command| ["-o", command]));
    Output::of(lldb.args(["--", &STRIPPED]).args(arguments)).stdout
}

#[test]
fn run_stops_at_a_line() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ks", PROGRAM);
    let text = gdb(&sandbox, &["break a.ks:2", "run", "bt"], &["run", "-g", "a.ks"]);
    for part in ["inner (x=4) at a.ks:2", "outer (y=3) at a.ks:4", "main () at a.ks:5"] {
        assert_contains(&text, &[part]);
    }
    let text = lldb(&sandbox, &["b a.ks:2", "run", "bt"], &["run", "-g", "a.ks"]);
    for part in ["inner(x=4) at a.ks:2", "outer(y=3) at a.ks:4", "main at a.ks:5"] {
        assert_contains(&text, &[part]);
    }
}

#[test]
fn a_breakpoint_follows_a_function_to_its_new_definition() {
    let sandbox = Sandbox::new();
    sandbox.write("input", format!("{PROGRAM}:help\ndef inner(z)\n  z * 5;\nouter(7)"));
    let text = gdb(&sandbox, &["break inner", "run repl -g < input", "continue", "bt"], &[]);
    for part in ["inner (x=4)", "2\t  x * 2;", "inner (z=8)", "8\t  z * 5;", "outer (y=7)"] {
        assert_contains(&text, &[part]);
    }
    let commands = ["b inner", "process launch -i input -- repl -g", "continue", "bt"];
    let text = lldb(&sandbox, &commands, &[]);
    for part in ["inner(x=4)", "x * 2;", "inner(z=8) at stdin.ks:8", "z * 5;", "outer(y=7)"] {
        assert_contains(&text, &[part]);
    }
}

#[test]
fn gdb_lists_and_stops_in_a_typed_definition() {
    let sandbox = Sandbox::new();
    let gdb = ["gdb", "-nx", "-q", "-ex", "set style enabled off", "-ex", "run"];
    let command_line = [&gdb[..], &["--args", &STRIPPED, "repl", "-g"]].concat();
    let mut terminal = Terminal::start(&sandbox, &command_line);
    terminal.enter("def cube(side)").expect("...> ");
    terminal.press("side * side * side\r").wait_for_prompt().press("\x03").expect("(gdb) ");
    terminal.press("list cube\r").expect("2\tside * side * side");
    terminal.press("break input-1.ks:2\r").expect("Breakpoint 1 at");
    terminal.press("continue\r").expect("Continuing.");
    terminal.press("cube(3)\r").expect("cube (side=3)");
    terminal.expect("(gdb) ");
    terminal.press("continue\r").expect("Evaluated to 27.000000");
    terminal.enter(":quit").expect("exited normally");
}
