//! `-fsanitize=address`.

use crate::support::{Sandbox, assert_contains};

const PROGRAM: &str = "\
#include <stdlib.h>
int global[4];
__attribute__((no_sanitize_address)) int exempt(volatile int *p) { return p[4] & 0; }
int main(int count, char **arguments) {
  volatile int local[4] = {0}, *heap = calloc(4, sizeof(int)), *p = heap;
  char how = arguments[1][0];
  if (how == 'f') free((int *)heap);
  if (how == 'g') p = global;
  if (how == 's') p = local;
  int value = p[how == 'f' || how == 'n' ? 3 : 4];
  value += exempt(heap);
  free((int *)heap);
  return value + !__SANITIZE_ADDRESS__ + !__has_feature(address_sanitizer);
}
";

#[test]
fn llvms_sanitizer_finds_bad_addresses() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", PROGRAM);
    for level in ["-O0", "-Og", "-O2"] {
        sandbox.kaleidoc(&["-g", level, "-fsanitize=address,undefined", "-c", "a.c"]).success();
        sandbox.kaleidoc(&["-fsanitize=address", "a.o"]).success();
        let run = |how| {
            let mut command = sandbox.command(sandbox.path("a.out"));
            // The leak checker needs ptrace, which a container may forbid.
            crate::support::Output::of(command.arg(how).env("ASAN_OPTIONS", "detect_leaks=0"))
        };
        assert_eq!(run("n").success().stderr, "");
        for (how, fault) in [
            ("h", "heap-buffer-overflow"),
            ("f", "heap-use-after-free"),
            ("g", "global-buffer-overflow"),
            ("s", "stack-buffer-overflow"),
        ] {
            assert_contains(&run(how).expect_status(1).stderr, &[fault, "a.c:10"]);
        }
    }
}

#[test]
fn what_is_lacking_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", PROGRAM);
    let refusal = |arguments: &[&str]| sandbox.kaleidoc(arguments).expect_status(2).stderr;
    assert_contains(
        &refusal(&["-fsanitize=address,thread", "a.c"]),
        &["`-fsanitize=thread` is not"],
    );
    assert_contains(&refusal(&["run", "-fsanitize=address", "a.c"]), &["build an executable"]);
}
