//! The REPL at a terminal.

use crate::support::{KALEIDOC, Sandbox, Terminal, assert_contains};

const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const UP: &str = "\x1b[A";

fn start(sandbox: &Sandbox) -> Terminal {
    Terminal::start(sandbox, &[KALEIDOC, "repl"])
}

#[test]
fn it_asks_for_more_until_an_item_is_whole() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox);
    terminal.enter("def pick(x)").expect("...> ");
    terminal.press("if x then 10\r").expect("...> ");
    terminal.press("else 20\r");
    terminal.enter("pick(0)").expect("Evaluated to 20.000000");
    terminal.enter("def pick(x) (x +").expect("...> ");
    terminal.press(CTRL_C);
    terminal.enter("1 +").expect("...> ");
    terminal.press(CTRL_D).expect("<input-3>:1:4: error: expected an expression");
    terminal.enter("pick(1)").expect("Evaluated to 10.000000");
    assert!(terminal.wait_for_prompt().press(CTRL_D).wait().success());
}

#[test]
fn lines_that_are_pasted_or_typed_ahead_all_count() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox);
    terminal.enter("\x1b[200~def f(x) x\n  + 1\nf(1)\x1b[201~").expect("Evaluated to 2.000000");
    terminal.enter("def g(x)\rx * 3\rg(2)").expect("Evaluated to 6.000000");
    assert!(terminal.enter(":quit").wait().success());
}

#[test]
fn tab_completes_names_commands_and_files() {
    let sandbox = Sandbox::new();
    let mut terminal = start(sandbox.write("my library.ks", "def triangle(n) n * (n + 1) / 2"));
    terminal.enter(":lo\t my\t");
    terminal.enter("def area(width) tri\t(wid\t) + hyp\t(3, 4)");
    terminal.enter("are\t(4)").expect("Evaluated to 15.000000");
    terminal.enter(":ir tr\t").expect("@triangle");
}

#[test]
fn history_can_be_edited_and_outlasts_the_session() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox);
    terminal.enter("20 +").expect("...> ");
    terminal.press("1\r").expect("Evaluated to 21.000000");
    terminal.wait_for_prompt().press(CTRL_D).wait();
    assert_eq!(sandbox.read("state/kaleidoc/history"), b"#V2\n20 +\\n1\n");
    start(&sandbox).enter(&format!("{UP}\x7f5")).expect("Evaluated to 25.000000");
}

#[test]
fn history_that_cannot_be_kept_is_only_a_warning() {
    let sandbox = Sandbox::new();
    let mut terminal = start(sandbox.write("state", "a file"));
    terminal.expect("warning: cannot keep history");
    terminal.enter("1").expect("Evaluated to 1.000000");
}

#[test]
fn a_mistake_gives_a_message_and_a_new_prompt() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox);
    terminal.enter("def keep() 7");
    terminal.enter("def keep() )").expect("error: expected an expression");
    terminal.enter("extern later(); def f() later(); f()").expect("never defined");
    terminal.enter("def deep(x) 1 + deep(x); deep(0)").expect("stack overflow");
    terminal.enter("def later() keep(); f()").expect("Evaluated to 7.000000");
}

#[test]
fn ctrl_c_stops_a_loop_wherever_it_is() {
    let sandbox = Sandbox::new();
    for level in ["-O0", "-O2"] {
        let mut terminal = Terminal::start(&sandbox, &[KALEIDOC, "repl", level]);
        terminal.enter("extern pause(); def keep() 7");
        let bodies = ["0", "printd(1e300)", "putchard(46)", "sin(i)", "pause()"];
        for body in bodies.repeat(4) {
            terminal.enter(&format!("printd(111) : for i = 0, 1 in {body}; 222"));
            terminal.expect("111.000000");
            terminal.press(CTRL_C).expect("error: interrupted");
            let between = terminal.enter("printd(keep())").expect("Evaluated to ");
            assert!(between.ends_with("\n7.000000\r\n"), "{between:?}");
        }
    }
}

#[test]
fn a_second_ctrl_c_gives_up_on_a_library_that_never_returns() {
    let sandbox = Sandbox::new();
    let library = "int puts(const char *); double spin(void) { puts(\"spinning\"); for (;;); }";
    sandbox.write("spin.c", library);
    sandbox.run("gcc", &["-shared", "-fPIC", "spin.c", "-o", "libspin.so"]).success();
    let mut terminal = Terminal::start(&sandbox, &[KALEIDOC, "repl", "-L.", "-lspin"]);
    terminal.enter("extern spin(); spin()").expect("spinning");
    terminal.insist(CTRL_C, "error: interrupted");
    assert_contains(&terminal.enter("printd(5)").expect("Evaluated"), &["5.000000"]);
}
