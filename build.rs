//! Linker flags.

/// gdb and lldb find code made at run time through these two names. In the dynamic symbol table
/// they survive `strip`.
const JIT_INTERFACE: [&str; 2] = ["__jit_debug_register_code", "__jit_debug_descriptor"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("CARGO_FEATURE_LLVM").is_some() {
        for symbol in JIT_INTERFACE {
            println!("cargo::rustc-link-arg-bins=-Wl,--export-dynamic-symbol={symbol}");
        }
    }
}
