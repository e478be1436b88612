//! The interpreter agrees with gcc and glibc, and stops where the source decides nothing.

use super::Audit;
use crate::support::{Sandbox, checkout};

/// The audit compares output and exit status, and every variable on the way.
#[test]
fn the_library_behaves_as_glibc_does() {
    let program = checkout("tests/suite/audit/library.c").display().to_string();
    let arguments = ["--cc", "gcc -g -w", "--debugger", "gdb", "--mode", "step", &program];
    Audit::run(&Sandbox::new(), &arguments).expect_clean();
}

#[test]
fn bit_fields_aggregates_and_pointers_to_code_behave_as_with_gcc() {
    let program = checkout("tests/suite/audit/language.c").display().to_string();
    let arguments = ["--cc", "gcc -g -w", "--debugger", "gdb", "--mode", "step", &program];
    Audit::run(&Sandbox::new(), &arguments).expect_clean();
}

/// `body` is the second line of `main`, and must be refused there with `reason`.
#[track_caller]
fn check_refusal(body: &str, reason: &str) {
    let sandbox = Sandbox::new();
    let declarations = "void *malloc(unsigned long); void free(void *); int getpid(void); \
                        int printf(const char *, ...); int *gone(void) { int n = 1; return &n; }";
    sandbox.write("a.c", format!("{declarations} int main(void) {{\n{body}\n}}\n"));
    let said = sandbox.kaleidoc(&["audit", "a.c"]).expect_status(2).stdout;
    assert!(said.contains("cannot audit") && said.contains(reason), "{said}");
    assert!(said.contains("at a.c:2:"), "{said}");
}

#[test]
fn undefined_behaviour_is_located() {
    check_refusal("int n = 2147483647; return n + 1;", "signed overflow");
    check_refusal("int n = 0; return 1 / n;", "division by zero");
    check_refusal("int n = 32; return 1 << n;", "a shift by 32 bits");
    check_refusal("double d = 1e30; return d;", "does not fit");
    check_refusal("int a[2] = {0}, i = 2; return a[i];", "past the end");
    check_refusal("int a[2] = {0}, i = -1; return a[i];", "a pointer to byte -4 of 8");
    check_refusal("int *p = 0; return *p;", "null pointer");
    check_refusal("return *gone();", "lifetime has ended");
    check_refusal("void *p = malloc(1); free(p); free(p);", "lifetime has ended");
    check_refusal("int n; free(&n);", "what `malloc` did not give");
    check_refusal("char *s = \"a\"; *s = 0;", "a write to a constant");
    check_refusal("int n, m = n + 1; if (m) return 1;", "never set");
    check_refusal("struct { int a : 2, b : 2; } s; s.a = 1; if (s.b) return 1;", "never set");
    check_refusal("printf(\"%d\", 1.5);", "wrong types");
}

#[test]
fn what_it_cannot_know_is_refused() {
    check_refusal("return getpid();", "does not know the function `getpid`");
    check_refusal("int n; printf(\"%p\", &n);", "depends on an address");
    check_refusal("int n; if ((long)&n & 64) return 1;", "depends on an address");
    check_refusal("long double x = 1;", "does not know `long double`");
    check_refusal("__int128 n = 1;", "does not know `__int128`");
    check_refusal("__asm__(\"nop\");", "does not know `asm`");
    check_refusal("malloc(1L << 40);", "limit of 256 MiB");
    check_refusal("for (;;) {}", "step limit");
}

#[test]
fn endless_recursion_meets_the_limit_and_not_the_stack() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ks", "def down(n) 1 + down(n + 1);\ndown(0);\n");
    let said = sandbox.kaleidoc(&["audit", "--max-statements", "200000", "a.ks"]).expect_status(2);
    assert!(said.stdout.contains("step limit of 200000 statements"), "{}", said.stdout);
}

#[test]
fn an_unset_variable_is_not_comparable() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "int main(void) {\n  int n;\n  n = 1;\n  return n - 1;\n}\n");
    let audit =
        Audit::run(&sandbox, &["--debugger", "gdb", "--mode", "step", "a.c"]).expect_clean();
    assert_eq!((audit.total("right"), audit.total("not_comparable")), (1, 1));
}
