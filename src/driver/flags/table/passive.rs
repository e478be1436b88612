//! The flags that set nothing: those that we may ignore, and those that we must refuse.

use super::Effect::{Ignore, Refuse};
use super::{Flag, flag};

#[rustfmt::skip]
pub const IGNORED: &[Flag] = &[
    flag(
        &[
            "-f[no-]strict-aliasing", "-f[no-]fast-math", "-f[no-]math-errno",
            "-f[no-]finite-math-only", "-f[no-]unsafe-math-optimizations", "-f[no-]signed-zeros",
            "-f[no-]associative-math", "-f[no-]reciprocal-math", "-f[no-]trapping-math",
            "-f[no-]cx-limited-range", "-ffp-contract=<WHEN>", "-f[no-]merge-all-constants",
            "-f[no-]merge-constants", "-f[no-]semantic-interposition", "-f[no-]finite-loops",
            "-fstrict-flex-arrays=<LEVEL>", "-ftls-model=<MODEL>", "-f[no-]openmp-simd",
        ],
        "They let a compiler assume more than kaleidoc does",
        Ignore,
    ),
    flag(
        &[
            "-f[no-]lto", "-flto=<HOW>", "-flto-<SETTING>", "-f[no-]fat-lto-objects",
            "-f[no-]use-linker-plugin", "-f[no-]plt", "-f[no-]unroll-loops", "-funroll-all-loops",
            "-f[no-]peel-loops", "-f[no-]unswitch-loops", "-f[no-]inline-<WHAT>",
            "-f[no-]tree-<PASS>", "-f[no-]ipa-<PASS>", "-f[no-]vectorize", "-f[no-]slp-vectorize",
            "-f[no-]align-<WHAT>", "-f[no-]optimize-sibling-calls", "-f[no-]strength-reduce",
            "-f[no-]expensive-optimizations", "-f[no-]gcse", "-f[no-]crossjumping",
            "-f[no-]schedule-insns", "-f[no-]schedule-insns2", "-f[no-]rename-registers",
            "-f[no-]reorder-<WHAT>", "-f[no-]jump-tables", "-f[no-]defer-pop", "-f[no-]tracer",
            "-f[no-]web", "-f[no-]aggressive-loop-optimizations", "-f[no-]prefetch-loop-arrays",
            "-f[no-]conserve-stack", "--param <SETTING>", "--param=<SETTING>", "-mtune=<NAME>",
            "-m[no-]omit-leaf-frame-pointer", "-m[no-]outline-atomics", "-mtls-dialect=<NAME>",
            "-mprefer-vector-width=<BITS>",
        ],
        "They only tune the code",
        Ignore,
    ),
    flag(
        &[
            "-m64", "-mlittle-endian", "-mfpmath=sse", "-mhard-float", "-mieee-fp", "-mabi=sysv",
            "-mabi=lp64", "-mabi=lp64d", "-mcmodel=small", "-mcmodel=medany", "-mcmodel=medlow",
            "-masm=att", "-fasm", "-fsigned-bitfields", "-fdollars-in-identifiers",
            "-fextended-identifiers", "-finput-charset=UTF-8", "-finput-charset=utf-8",
            "-fexec-charset=UTF-8", "-fexec-charset=utf-8", "-fexcess-precision=<STYLE>",
            "-f[no-]float-store", "-fzero-initialized-in-bss", "-fno-rounding-math",
            "-fno-signaling-nans", "-fno-trapv", "-fno-stack-check", "-fno-openmp",
            "-fno-ms-extensions", "-fno-sanitize-<WHAT>", "-fno-profile-<WHAT>",
            "-ftrivial-auto-var-init=uninitialized",
        ],
        "They ask for what is always so",
        Ignore,
    ),
    flag(
        &["-f[no-]exceptions", "-f[no-]unwind-tables", "-f[no-]asynchronous-unwind-tables"],
        "Every function has unwind tables; an exception that passes through runs no cleanup",
        Ignore,
    ),
    flag(
        &[
            "-g[no-]split-dwarf", "-gz", "-gz=<METHOD>", "-g[no-]column-info", "-g[no-]strict-dwarf",
            "-g[no-]record-gcc-switches", "-f[no-]record-gcc-switches", "-gdwarf32",
            "-f[no-]standalone-debug", "-f[no-]limit-debug-info", "-f[no-]var-tracking<WHAT>",
            "-f[no-]eliminate-unused-debug-<WHAT>", "-f[no-]debug-types-section",
            "-f[no-]dwarf2-cfi-asm", "-f[no-]ident", "-f[no-]verbose-asm", "-frandom-seed=<SEED>",
        ],
        "They only shape the description of the code",
        Ignore,
    ),
    flag(
        &[
            "-f[no-]diagnostics-show-<WHAT>", "-fdiagnostics-urls=<WHEN>",
            "-fdiagnostics-plain-output", "-f[no-]caret-diagnostics", "-f[no-]show-column",
            "-fmessage-length=<N>", "-fmax-errors=<N>", "-ferror-limit=<N>",
            "-fmacro-backtrace-limit=<N>", "-ftrack-macro-expansion=<N>", "-fbracket-depth=<N>",
            "-f[no-]analyzer", "-Qunused-arguments", "-pipe", "-no-canonical-prefixes",
            "-f[no-]integrated-as", "-fpch-<WHAT>", "-fvisibility-inlines-hidden", "-f[no-]rtti",
        ],
        "They concern the workings of another compiler",
        Ignore,
    ),
];

#[rustfmt::skip]
pub const REFUSED: &[Flag] = &[
    flag(
        &[
            "-coverage", "--coverage", "-ftest-coverage", "-fcoverage-<WHAT>", "-fprofile-<WHAT>",
            "-p", "-pg", "-finstrument-functions",
        ],
        "kaleidoc adds no code for coverage or profiling",
        Refuse,
    ),
    flag(
        &[
            "-fsanitize-<WHAT>", "-ftrapv", "-fstack-check", "-ftrivial-auto-var-init=<VALUE>",
            "-fzero-call-used-regs=<WHICH>",
        ],
        "kaleidoc adds no such run-time protection",
        Refuse,
    ),
    flag(
        &[
            "-fopenmp", "-fopenmp=<LIBRARY>", "-fopenacc", "-fblocks", "-fms-extensions",
            "-fplan9-extensions", "-traditional", "-traditional-cpp",
        ],
        "kaleidoc compiles only ISO C and GNU C",
        Refuse,
    ),
    flag(
        &[
            "-m16", "-m32", "-mx32", "-mbig-endian", "-mabi=<NAME>", "-mcmodel=<MODEL>",
            "-mfpmath=<UNIT>", "-msoft-float", "-mno-sse", "-mno-sse2", "-mno-80387",
            "-mgeneral-regs-only", "-mms-bitfields", "-mlong-double-<BITS>", "-fpack-struct<SIZE>",
            "-fshort-wchar", "-funsigned-bitfields", "-fpcc-struct-return",
        ],
        "kaleidoc has only the standard 64-bit ABI of each target",
        Refuse,
    ),
    flag(
        &["-frounding-math", "-fsignaling-nans", "-fsingle-precision-constant"],
        "kaleidoc has only C's default floating-point arithmetic",
        Refuse,
    ),
    flag(
        &["-save-temps", "-save-temps=<WHERE>", "-emit-llvm"],
        "use -E, -S or --emit for those forms",
        Refuse,
    ),
    flag(&["-I-"], "use -iquote", Refuse),
];
