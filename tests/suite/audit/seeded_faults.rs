//! The audit must not pass idly: each fault put into right debug information has to be found.

use super::Audit;
use crate::support::Sandbox;

const PROGRAM: &str = "\
def scale(a b)
  var sum = a + b,
      half = sum * 0.5 in
  (if half < 100 then
     sum = sum + 1
   else
     sum = 0) :
  sum * half;

def outer(x)
  x +
    scale(x, 3);

outer(7);
";

/// kaleidoc's LLVM IR for [`PROGRAM`].
struct Ir(String);

impl Ir {
    /// The one line of metadata that contains `text`.
    #[track_caller]
    fn node(&self, text: &str) -> &str {
        let mut lines = self.0.lines().filter(|line| line.contains(text));
        let (Some(line), None) = (lines.next(), lines.next()) else { panic!("{text}\n{}", self.0) };
        line
    }

    /// The `!12` that names the variable.
    #[track_caller]
    fn variable(&self, name: &str) -> String {
        self.node(&format!("Variable(name: \"{name}\"")).split(' ').next().unwrap().to_owned()
    }

    #[track_caller]
    fn replace(&mut self, old: &str, new: &str) {
        assert!(self.0.contains(old), "{old}\n{}", self.0);
        self.0 = self.0.replace(old, new);
    }

    fn move_line(&mut self, from: u32, to: u32) {
        self.replace(&format!("!DILocation(line: {from},"), &format!("!DILocation(line: {to},"));
    }

    /// Swaps the variables that two slots are said to hold.
    fn swap_slots(&mut self, first: &str, second: &str) {
        let [first, second] = [first, second].map(|name| format!(", {},", self.variable(name)));
        let swap = |line: &str| match line.contains("#dbg_declare") {
            true if line.contains(&first) => line.replace(&first, &second),
            true => line.replace(&second, &first),
            false => line.to_owned(),
        };
        self.0 = self.0.lines().map(swap).collect::<Vec<_>>().join("\n");
    }

    /// The `scope: !12` of the variable.
    fn scope_of(&self, name: &str) -> String {
        let node = self.node(&format!("Variable(name: \"{name}\""));
        node.split(", ").find(|field| field.starts_with("scope:")).unwrap().to_owned()
    }
}

/// Audits a build of the IR after `seed` has changed it.
fn audit(options: &[&str], seed: impl FnOnce(&mut Ir)) -> Audit {
    let sandbox = Sandbox::new();
    sandbox.write("a.ks", PROGRAM);
    let mut ir = Ir(sandbox.kaleidoc(&["-g", "--emit", "llvm-ir", "a.ks"]).success().stdout);
    seed(&mut ir);
    sandbox.write("a.ll", ir.0);
    let build = r#"sh -c 'clang-22 -w -gdwarf-5 a.ll -o "$0"' {output} {source}"#;
    Audit::run(&sandbox, &[&["--cc", build, "a.ks"], options].concat())
}

/// Both debuggers, in both modes, must show the fault as `rule` at `line`.
#[track_caller]
fn check(rule: &str, line: u64, seed: impl FnOnce(&mut Ir)) {
    let audit = audit(&["--strict"], seed).expect_status(1);
    for case in ["gdb step", "gdb breakpoints", "lldb step", "lldb breakpoints"] {
        assert!(audit.findings(case).contains(&(rule, line)), "{case}: {:?}", audit.findings(case));
    }
}

#[test]
fn with_no_fault_it_passes() {
    audit(&["--strict"], |_| {}).expect_clean();
}

#[test]
fn a_statement_on_the_line_of_the_branch_not_taken() {
    check("false-stop", 7, |ir| ir.move_line(5, 7));
}

#[test]
fn a_statement_on_the_line_of_an_earlier_one() {
    let audit = audit(&["--strict"], |ir| ir.move_line(8, 2)).expect_status(1);
    assert_eq!(audit.findings("step"), [("missed-line", 8), ("out-of-order", 2)].into());
}

#[test]
fn a_missing_row() {
    check("missed-line", 5, |ir| ir.move_line(5, 4));
}

#[test]
fn a_call_on_the_wrong_line() {
    check("wrong-backtrace", 2, |ir| ir.move_line(12, 11));
}

#[test]
fn swapped_slots() {
    check("wrong-value", 2, |ir| ir.swap_slots("a", "b"));
}

#[test]
fn a_dropped_variable() {
    check("unavailable", 4, |ir| {
        let declaration = ir.node(&format!(", {}, !DIExpression", ir.variable("half"))).to_owned();
        ir.replace(&declaration, "");
    });
}

#[test]
fn a_wrong_value_in_a_caller_s_frame() {
    check("wrong-value", 12, |ir| {
        let declaration = format!(", {}, !DIExpression(", ir.variable("x"));
        ir.replace(&declaration, &format!("{declaration}DW_OP_plus_uconst, 8"));
    });
}

#[test]
fn a_variable_in_too_wide_a_scope() {
    check("out-of-scope", 3, |ir| {
        let inner = ir.scope_of("half");
        let outer = ir.scope_of("sum");
        ir.replace(&format!("\"half\", {inner}"), &format!("\"half\", {outer}"));
        // LLVM takes a variable's scope from its declaration's location too.
        let declaration = ir.node(&format!(", {}, !DIExpression", ir.variable("half")));
        let location = declaration.rsplit(' ').next().unwrap().trim_end_matches(')');
        let location = ir.node(&format!("{location} = ")).to_owned();
        ir.replace(&location, &location.replace(&inner, &outer));
    });
}

#[test]
fn a_miscompilation() {
    let audit = audit(&["--debugger", "gdb"], |ir| ir.replace("fmul", "fadd")).expect_status(1);
    assert_eq!(audit.findings("output"), [("wrong-output", 0)].into());
}

#[test]
fn at_higher_levels_only_lies_count() {
    let options = ["--debugger", "gdb", "-O2"];
    let gap = audit(&options, |ir| ir.move_line(5, 4)).expect_status(0);
    assert_eq!(gap.total("lines_missed"), 2);
    audit(&options, |ir| ir.swap_slots("a", "b")).expect_status(1);
    audit(&options, |ir| ir.move_line(5, 7)).expect_status(1);
}
