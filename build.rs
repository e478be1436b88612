//! Linker flags.

use std::env::var;

/// gdb and lldb find code made at run time through these two names. In the dynamic symbol table
/// they survive `strip`.
const JIT_INTERFACE: [&str; 2] = ["__jit_debug_register_code", "__jit_debug_descriptor"];

const LINKER_SCRIPT: &str = "src/llvm/startup.ld";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed={LINKER_SCRIPT}");
    if var("CARGO_FEATURE_LLVM").is_err() {
        return;
    }
    for symbol in JIT_INTERFACE {
        println!("cargo::rustc-link-arg-bins=-Wl,--export-dynamic-symbol={symbol}");
    }
    // Rust's default linkers, lld and GNU ld, read the script. One that the user chose may not.
    let flags = var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    if var("RUSTC_LINKER").is_err() && !flags.contains("link") {
        let folder = var("CARGO_MANIFEST_DIR").expect("cargo sets it");
        println!("cargo::rustc-link-arg-bins=-T{folder}/{LINKER_SCRIPT}");
    }
}
