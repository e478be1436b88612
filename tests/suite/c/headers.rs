//! The system's headers, the compiler's own, and the fallback.

use super::{diagnostics_of, run_with_kaleidoc};
use crate::support::{Output, Sandbox, assert_contains, checkout, files_in};

const ISO_C: &str = "assert complex ctype errno fenv float inttypes iso646 limits locale math \
    setjmp signal stdalign stdarg stdatomic stdbool stdckdint stddef stdint stdio stdlib \
    stdnoreturn string tgmath threads time uchar wchar wctype";

/// Those of POSIX.1-2017 that glibc has.
const POSIX: &str = "aio arpa/inet cpio dirent dlfcn fcntl fmtmsg fnmatch ftw glob grp iconv \
    langinfo libgen monetary mqueue net/if netdb netinet/in netinet/tcp nl_types poll pthread pwd \
    regex sched search semaphore spawn strings sys/ipc sys/mman sys/msg sys/resource sys/select \
    sys/sem sys/shm sys/socket sys/stat sys/statvfs sys/time sys/times sys/types sys/uio sys/un \
    sys/utsname sys/wait syslog tar termios ulimit unistd utime utmpx wordexp";

/// A target for which the test machine need have no headers: the root holds none.
const NO_LIBRARY: &str = "--sysroot=empty";

fn includes(headers: &str) -> Vec<String> {
    headers.split_whitespace().map(|name| format!("#include <{name}.h>\n")).collect()
}

#[track_caller]
fn run_with_gcc(sandbox: &Sandbox, source: &str) -> Output {
    sandbox.run("gcc", &[source, "-o", "by-gcc", "-lm"]).success();
    sandbox.run(sandbox.path("by-gcc"), &[]).success()
}

#[test]
fn every_standard_header_compiles_alone() {
    let sandbox = Sandbox::new();
    let mut files = Vec::new();
    for (number, line) in includes(&format!("{ISO_C} {POSIX}")).into_iter().enumerate() {
        files.push(format!("{number}.c"));
        sandbox.write(&files[number], line + "typedef int unused;");
    }
    let arguments: Vec<_> =
        ["-fsyntax-only"].into_iter().chain(files.iter().map(|it| &**it)).collect();
    assert_eq!(sandbox.kaleidoc(&arguments).success().stderr, "");
}

#[test]
fn the_headers_compile_together_in_each_dialect() {
    let sandbox = Sandbox::new();
    let source = includes(&format!("{POSIX} {ISO_C}")).concat();
    sandbox.write("a.c", source + "int main(void) { return 0; }");
    let options: [&[&str]; 4] = [
        &["-std=c89", "-D_XOPEN_SOURCE=700", "-pedantic-errors"],
        &["-std=c11", "-D_POSIX_C_SOURCE=200809L", "-pedantic-errors"],
        &["-O2", "-g3", "-D_GNU_SOURCE", "-D_FORTIFY_SOURCE=2", "-D_FILE_OFFSET_BITS=64"],
        &["-std=gnu23"],
    ];
    for flags in options {
        assert_eq!(sandbox.kaleidoc(&[&["-c", "a.c"], flags].concat()).success().stderr, "");
    }
}

#[test]
fn the_compilers_headers_do_what_gccs_do() {
    let sandbox = Sandbox::new();
    for path in files_in("tests/c/headers", "c") {
        let path = path.to_str().unwrap();
        let expected = run_with_gcc(&sandbox, path);
        assert_eq!(run_with_kaleidoc(&sandbox, path, &["-g", "-Werror"]), expected, "{path}");
    }
}

#[test]
fn nothing_standard_is_kept_for_a_newer_gcc() {
    let sandbox = Sandbox::new();
    let source = "#include <complex.h>\n#include <math.h>\ndouble complex z = CMPLX(1, INFINITY);\n\
        int f(double x) { return fpclassify(x) + isnan(x) + isinf(x) + isfinite(x) + signbit(x); }";
    sandbox.write("a.c", source).kaleidoc(&["-std=c11", "-c", "a.c"]).success();
    assert_eq!(sandbox.run("nm", &["--undefined-only", "a.o"]).success().stdout, "");
}

#[test]
fn checked_arithmetic_reports_overflow() {
    let sandbox = Sandbox::new();
    let body =
        "char c; return ckd_add(&c, 200, 100) + 2 * ckd_mul(&c, 2, 3) + 4 * ckd_sub(&c, 0, 999);";
    sandbox.write("a.c", format!("#include <stdckdint.h>\nint main(void) {{ {body} }}"));
    run_with_kaleidoc(&sandbox, "a.c", &[]).expect_status(5);
}

#[test]
fn each_limit_has_the_value_and_the_type_that_gcc_gives_it() {
    let sandbox = Sandbox::new();
    let mut source = "int printf(const char *, ...);\n".to_owned();
    let mut body = String::new();
    for header in ["float.h", "limits.h", "stdint.h"] {
        source += &format!("#include <{header}>\n");
        let text =
            std::fs::read_to_string(checkout("src/c/preprocess/include").join(header)).unwrap();
        for line in text.lines().filter_map(|line| line.strip_prefix("#define ")) {
            let Some((head, _)) = line.split_once(' ') else { continue };
            let name = head.trim_end_matches("(value)");
            let value = head.replace("value", "1");
            body += &format!(
                "#ifdef {name}\nprintf(\"{name} %zu %d %La\\n\", sizeof {value}, \
                0 * {value} - 1 < 0, (long double){value});\n#endif\n"
            );
        }
    }
    sandbox.write("a.c", format!("{source}int main(void) {{\n{body}return 0; }}"));
    let expected = run_with_gcc(&sandbox, "a.c");
    assert_contains(&expected.stdout, &["LDBL_TRUE_MIN", "UINT_FAST16_MAX", "INT64_C"]);
    assert_eq!(run_with_kaleidoc(&sandbox, "a.c", &[]), expected);
    assert_eq!(run_with_kaleidoc(&sandbox, "a.c", &["-ffreestanding"]), expected);
}

#[test]
fn an_object_needs_no_headers_of_its_target() {
    let sandbox = Sandbox::new();
    let source = includes("stdio stdlib string math ctype limits stddef stdint stdarg").concat()
        + "int64_t big = INT64_C(1); int32_t f(char *s) { sscanf(s, \"%s\", s); return abs(isdigit(*s)) + strlen(s) * M_PI + CHAR_MAX; }";
    sandbox.write("a.c", source);
    for target in ["--target=aarch64-linux-gnu", "--target=riscv64-linux-gnu"] {
        for root in [&[][..], &[NO_LIBRARY]] {
            sandbox.kaleidoc(&[&["-g", "-Werror", "-c", target, "a.c"], root].concat()).success();
            assert_contains(&sandbox.run("nm", &["a.o"]).success().stdout, &["U __isoc99_sscanf"]);
        }
    }
}

#[test]
fn a_program_may_use_the_names_that_glibc_adds() {
    let sandbox = Sandbox::new();
    let program = "#define j0 1\n#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
        #include <string.h>\n#include <ctype.h>\n#define BIG_ENDIAN 2\n\
        int isdigit(int c) { return c; } int isascii(int c) { return c; }\n\
        int y1 = 4, index = 8; int getline(int n) { return n; }\n\
        int main(void) { return j0 + BIG_ENDIAN + y1 + getline(index); }";
    run_with_kaleidoc(sandbox.write("a.c", program), "a.c", &["-Werror"]).expect_status(15);

    sandbox.write("a.c", "#define _GNU_SOURCE\n#include <stdlib.h>\n#define BIG_ENDIAN 2\nint n;");
    let expected = [(3, "warning: macro `BIG_ENDIAN` is redefined".to_owned())];
    assert_eq!(diagnostics_of(&sandbox, "a.c"), expected);
}

#[test]
fn a_feature_macro_does_not_hide_the_common_names() {
    let sandbox = Sandbox::new();
    let program = "#define _POSIX_C_SOURCE 199309L\n#include <math.h>\n#include <string.h>\n\
        int main(void) { return M_PI + strnlen(strdup(\"ab\"), 9); }";
    run_with_kaleidoc(sandbox.write("a.c", program), "a.c", &["-Werror"]).expect_status(5);
}
