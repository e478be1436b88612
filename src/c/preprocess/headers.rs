//! The headers that are built into the compiler.

/// One of the two sets of built-in headers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    /// Those that a compiler owns. They come before the C library's.
    Compiler,
    /// The common part of the C library, for a machine that lacks the target's headers.
    Fallback,
}

macro_rules! headers {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!($folder, "/", $name)))),*]
    };
}

// None of these may define a function: a debugger could not show its source.
// `complex.h`, `math.h` and `string.h` only add to the C library's.
const COMPILER: &[(&str, &str)] = headers!("include":
    "complex.h" "cpuid.h" "float.h" "iso646.h" "limits.h" "math.h" "stdalign.h" "stdarg.h"
    "stdatomic.h" "stdbool.h" "stdckdint.h" "stddef.h" "stdint.h" "stdnoreturn.h" "string.h"
    "tgmath.h" "unwind.h"
);

const FALLBACK: &[(&str, &str)] =
    headers!("fallback": "stdio.h" "stdlib.h" "string.h" "math.h" "ctype.h");

/// The headers whose common names are known without reading them.
const STANDARD: [&str; 8] =
    ["stddef.h", "stdio.h", "stdlib.h", "string.h", "math.h", "ctype.h", "limits.h", "stdint.h"];

const OTHER_INTRINSICS: [&str; 9] = [
    "arm_acle.h",
    "arm_bf16.h",
    "arm_fp16.h",
    "arm_neon.h",
    "arm_sme.h",
    "arm_sve.h",
    "mm3dnow.h",
    "riscv_crypto.h",
    "riscv_vector.h",
];

pub fn text(shelf: Shelf, name: &str) -> Option<&'static str> {
    let headers = match shelf {
        Shelf::Compiler => COMPILER,
        Shelf::Fallback => FALLBACK,
    };
    headers.iter().find(|&&(header, _)| header == name).map(|&(_, text)| text)
}

/// Whether `name` is one of the headers that [`header_declaring`] knows.
pub fn is_standard(name: &str) -> bool {
    STANDARD.contains(&name)
}

pub fn holds_intrinsics(name: &str) -> bool {
    name.ends_with("intrin.h") || OTHER_INTRINSICS.contains(&name)
}

/// The standard header that declares `name`, if it is one of the common names.
pub fn header_declaring(name: &str) -> Option<&'static str> {
    let declares = |line: &str| {
        let declared = match line.strip_prefix("#define ") {
            Some(definition) => definition.split(' ').next(),
            None if line.starts_with(['#', '/']) => None,
            None => line.split_once(['(', ';']).and_then(|it| it.0.rsplit([' ', '*']).next()),
        };
        declared == Some(name)
    };
    STANDARD.into_iter().find(|&header| {
        if header == "stddef.h" {
            return matches!(name, "NULL" | "ptrdiff_t" | "size_t");
        }
        let text = text(Shelf::Fallback, header).or_else(|| text(Shelf::Compiler, header));
        text.is_some_and(|text| text.contains(name) && text.lines().any(declares))
    })
}
