//! `CC=kaleidoc` under build systems: a small project of ours with each, and Lua with its own.

use std::path::Path;

use super::dwarf;
use crate::support::{KALEIDOC, Output, Sandbox, assert_contains, checkout};

/// Builds `tests/projects/greeter`, and checks `program` and that it is described in full.
#[track_caller]
fn build(script: &str, program: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .run("cp", &["-r", checkout("tests/projects/greeter/.").to_str().unwrap(), "."])
        .success();
    Output::of(
        sandbox.command("sh").args(["-ec", script]).env("CC", KALEIDOC).env_remove("CFLAGS"),
    )
    .success();
    assert_eq!(sandbox.run(sandbox.path(program), &[]).success().stdout, "hello, thread\n");
    assert!(dwarf::read(&sandbox.read(program)).tree.contains("greeting"));
    sandbox.kaleidoc(&["verify", "--require", "missing-variable", program]).success();
    sandbox
}

#[test]
fn make_builds_and_learns_of_headers() {
    let sandbox = build("CFLAGS=-g make -f plain.mk", "greet");
    sandbox.run("make", &["-qf", "plain.mk"]).success();
    sandbox.run("make", &["-qf", "plain.mk", "--what-if", "include/greeter.h"]).expect_status(1);
}

#[test]
fn cmake_gives_a_debug_build_debug_information() {
    let sandbox = build("cmake -B out -DCMAKE_BUILD_TYPE=Debug; cmake --build out", "out/greet");
    sandbox.kaleidoc(&["verify", "--require", "missing-variable", "out/libgreeter.so"]).success();
}

#[test]
fn with_the_toolchain_file_cmake_knows_of_c11() {
    let sandbox = super::with_file("a.c", "_Static_assert(__STDC_VERSION__ == 201112, \"\");");
    let project = "cmake_minimum_required(VERSION 3.21)\nproject(a C)\nset(CMAKE_C_STANDARD 11)\n\
                   set(CMAKE_C_STANDARD_REQUIRED ON)\nadd_library(a a.c)\n\
                   target_compile_features(a PRIVATE c_std_11)\n";
    let mut cmake = sandbox.write("CMakeLists.txt", project).command("cmake");
    cmake.args(["-B", "out", "--toolchain"]).arg(checkout("examples/kaleidoc.cmake"));
    Output::of(cmake.env("CC", KALEIDOC)).success();
    sandbox.run("cmake", &["--build", "out"]).success();
}

#[test]
fn meson_builds_and_then_has_nothing_to_do() {
    let sandbox = build("meson setup out; ninja -C out", "out/greet");
    assert!(sandbox.run("ninja", &["-C", "out"]).success().stdout.contains("no work to do"));
}

#[test]
fn autoconf_finds_a_gnu_compiler_and_asks_for_debug_information() {
    build("autoconf; ./configure; make", "greet");
}

/// The script also runs a workload, `verify`, and a fixture under both debuggers.
#[test]
fn lua_builds_runs_and_debugs() {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("real-programs");
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(checkout("scripts/real-programs"));
    command.args(["lua", "-O0", "--scale", "1", "--kaleidoc", KALEIDOC, "--cache"]).arg(&cache);
    assert!(Output::of(&mut command).success().stdout.starts_with("lua 5.4.4 -O0: ok"));
    compare_the_readme_with_gdb(&cache.join("builds/lua-5.4.4/kaleidoc-O0/src"));
}

/// The README opens with a session in Lua, and a table of what it shows for two compilers.
fn compare_the_readme_with_gdb(built: &Path) {
    let readme = std::fs::read_to_string(checkout("README.md")).unwrap();
    let opening = readme.split("\n## ").next().unwrap();
    let commands = opening.lines().filter_map(|line| line.strip_prefix("(gdb) "));
    let rows = opening.lines().filter(|line| line.starts_with("| `"));
    let rows: Vec<Vec<_>> = rows.map(|row| row.split('`').skip(1).step_by(2).collect()).collect();
    assert_eq!(rows.len(), 4);
    let sandbox = Sandbox::new();
    for (column, compiler) in [(1, KALEIDOC), (2, "clang-22")] {
        let mut build = sandbox.command(compiler);
        build.args(["-g", "-Og", "-DLUA_COMPAT_5_3", "-DLUA_USE_LINUX"]);
        build.args(["lobject.c", "lua.o", "liblua.a"].map(|file| built.join(file)));
        Output::of(build.args(["-lm", "-ldl"])).success();
        let mut gdb = sandbox.command("gdb");
        gdb.args(["-nx", "-batch"]).args(commands.clone().flat_map(|command| ["-ex", command]));
        let shown = Output::of(gdb.arg("./a.out")).success().stdout;
        for row in &rows {
            assert_contains(&shown, &[&format!("\n{} = {}\n", row[0], row[column])]);
        }
    }
}
