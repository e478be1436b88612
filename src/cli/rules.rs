//! What each kind of finding means, for a report that must stand without the manual.

use crate::report::Rule;

/// Each id, what is wrong, and what to look at.
type Table = &'static [[&'static str; 3]];

const SEE_DIFF: &str = "The message has the expected answer and the one seen. If the new one is right, \
                        `kaleidoc test --bless` records it.";

#[rustfmt::skip]
const TEST: Table = &[
    ["script", "A directive or a label of the fixture is wrong", "Mend the line. `kaleidoc test --help` lists the directives."],
    ["no-expectations", "The fixture expects nothing", "Give a directive its answer, as in `run => exit 0`."],
    ["build", "The fixture does not compile", "The message has what the compiler printed."],
    ["timeout", "A debugger session ran out of time", "Look for a loop that never ends, or raise --timeout."],
    ["refused", "The debugger turned a directive down", "The message is the debugger's, and the transcript has the session."],
    ["no-code", "The debugger finds no code for a line or a function", "Check the name, and that the line has a row in the line table."],
    ["unreached", "A breakpoint or a watchpoint never fired", "Check that the line runs, and that its row is a statement."],
    ["stop", "The program did not stop where expected", SEE_DIFF],
    ["value", "An expression does not have the expected value", SEE_DIFF],
    ["type", "An expression does not have the expected type", SEE_DIFF],
    ["locals", "The visible variables are not those expected", SEE_DIFF],
    ["args", "The parameters are not those expected, in that order", SEE_DIFF],
    ["backtrace", "The frames are not those expected", SEE_DIFF],
    ["output", "The program did not write what is expected", SEE_DIFF],
    ["hits", "A breakpoint did not fire as often as expected", SEE_DIFF],
    ["command", "A debugger's own command did not print what is expected", SEE_DIFF],
    ["known-failure", "A step that is marked `xfail` still fails", "It does not fail the run."],
    ["fixed", "A step that is marked `xfail` now passes", "Remove `xfail`, so that the step is checked from now on."],
];

const SEE_ROWS: &str = "Look at the line's rows with `llvm-dwarfdump --debug-line`.";
const SEE_VARIABLE: &str =
    "Look at the variable's location and scope with `llvm-dwarfdump --name`.";
const SEE_PROGRAM: &str = "The build is miscompiled, or the program has undefined behaviour.";

#[rustfmt::skip]
const AUDIT: Table = &[
    ["wrong-value", "A variable is shown with a value that it does not have", SEE_VARIABLE],
    ["unavailable", "A variable is missing or optimised out", SEE_VARIABLE],
    ["out-of-scope", "A variable is listed outside its scope", SEE_VARIABLE],
    ["false-stop", "The debugger stops in code that never ran", SEE_ROWS],
    ["missed-line", "A line ran with no stop", SEE_ROWS],
    ["out-of-order", "The debugger stops on a line that was not about to run", SEE_ROWS],
    ["bounce", "The debugger stops again on a line that has run", SEE_ROWS],
    ["wrong-crash", "A crash is shown on the wrong line", SEE_ROWS],
    ["wrong-backtrace", "A frame is missing, or has the wrong function or line", "Look at the entries of inlined calls, and at the unwind table."],
    ["wrong-output", "The program writes something else", SEE_PROGRAM],
    ["wrong-exit", "The program ends differently", SEE_PROGRAM],
    ["no-stops", "There is no debug information to audit", "Compile with -g, and do not strip the program."],
];

pub fn of_command(command: &str) -> Vec<Rule> {
    let described = |&[id, summary, help]: &[&'static str; 3]| Rule { id, summary, help };
    match command {
        "verify" => {
            let described = |rule: &crate::verify::Rule| Rule {
                id: rule.id(),
                summary: rule.description(),
                help: rule.help(),
            };
            crate::verify::Rule::ALL.iter().map(described).collect()
        }
        "test" => TEST.iter().map(described).collect(),
        _ => AUDIT.iter().map(described).collect(),
    }
}
