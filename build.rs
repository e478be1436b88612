//! Linker flags, and the place of LLVM's sanitizer runtimes.

use std::env::var;

/// gdb and lldb find code made at run time through these two names. In the dynamic symbol table
/// they survive `strip`.
const JIT_INTERFACE: [&str; 2] = ["__jit_debug_register_code", "__jit_debug_descriptor"];

const LINKER_SCRIPT: &str = include_str!("src/llvm/startup.ld");

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if var("CARGO_FEATURE_LLVM").is_err() {
        return;
    }
    let libraries = var("DEP_LLVM_22_LIBDIR").expect("llvm-sys has found LLVM");
    println!("cargo::rustc-env=KALEIDOC_SANITIZER_FOLDER={libraries}/clang/22/lib/linux");
    for symbol in JIT_INTERFACE {
        println!("cargo::rustc-link-arg-bins=-Wl,--export-dynamic-symbol={symbol}");
    }
    // Rust's default linkers, lld and GNU ld, read the script. One that the user chose may not.
    let flags = var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    if var("RUSTC_LINKER").is_err() && !flags.contains("link") {
        // Cargo keeps this line for as long as the build folder, which may outlive the sources.
        let script = var("OUT_DIR").expect("cargo sets it") + "/startup.ld";
        std::fs::write(&script, LINKER_SCRIPT).expect("the build folder can be written");
        println!("cargo::rustc-link-arg-bins=-T{script}");
    }
}
