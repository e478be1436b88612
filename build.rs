//! Linker flags, the place of LLVM's sanitizer runtimes, and our little C++.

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
    #[cfg(feature = "llvm")]
    compile_pass_watcher();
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
        // At a fixed address, LLVM's megabytes of tables need no relocating at each start.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

/// It must see LLVM's headers as LLVM's own build did.
#[cfg(feature = "llvm")]
fn compile_pass_watcher() {
    const FOLDER: &str = "src/llvm/ffi/watch";
    println!("cargo::rerun-if-changed={FOLDER}");
    let llvm_config = var("DEP_LLVM_22_CONFIG_PATH").expect("llvm-sys has found LLVM");
    let ask = |question| {
        let output = std::process::Command::new(&llvm_config).arg(question).output();
        String::from_utf8(output.expect("llvm-config runs").stdout).expect("it answers in UTF-8")
    };
    let mut build = cc::Build::new();
    build.cpp(true).file(format!("{FOLDER}/entry.cpp")).opt_level(1).debug(false).warnings(false);
    build.flags(ask("--cxxflags").split_whitespace());
    if ask("--assertion-mode").trim() == "OFF" {
        build.define("NDEBUG", None);
    }
    build.compile("kaleidoc_watch");
}
