"""The programs. Each command is run by `sh -e` in a fresh copy of the unchanged source.

Commands see CC, CFLAGS, LDFLAGS, JOBS, WORKLOADS (the folder of our inputs) and SCALE, by which a
workload's length grows.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    name: str
    package: str
    """Debian's source package."""
    version: str
    build: str
    binaries: list[str]
    """What `kaleidoc verify` reads."""
    tests: str | None = None
    """The program's own tests."""
    workload: str | None = None
    """Ours, which must print what it prints with gcc's build."""
    fixture: str | None = None
    """A debugger script in WORKLOADS, which is run from the build's folder at -O0 and -Og."""


MAKE = 'make -j"$JOBS"'
MAKE_WITH_FLAGS = f'{MAKE} CC="$CC" CFLAGS="$CFLAGS"'
CONFIGURE = f"./configure && {MAKE}"
CTEST = 'ctest --test-dir out -j"$JOBS" --output-on-failure --no-tests=error'


def cmake(options: str = ".") -> str:
    return f'cmake -B out {options} && cmake --build out -j"$JOBS"'


PROGRAMS = [
    Program(
        name="lua",
        package="lua5.4",
        version="5.4.4",
        build=f'{MAKE} linux CC="$CC -std=gnu99" MYCFLAGS="$CFLAGS" MYLDFLAGS="$LDFLAGS"',
        binaries=["src/lua", "src/luac"],
        workload='src/lua "$WORKLOADS/lua.lua" "$SCALE"',
        fixture="lua-interpreter.c",
    ),
    Program(
        name="sqlite",
        package="sqlite3",
        version="3.40.1",
        build=f"./configure --disable-tcl --disable-readline && {MAKE} sqlite3",
        binaries=["sqlite3"],
        workload='rm -f workload.db; ./sqlite3 -bail -cmd "CREATE TABLE scale AS SELECT $SCALE n" '
        'workload.db < "$WORKLOADS/sqlite.sql"',
    ),
    Program(
        name="zlib",
        package="zlib",
        version="1.2.13.dfsg",
        # Its `configure` would give our own flags to `cc`, to link the shared library.
        build=f'LDSHARED="$CC -shared" {CONFIGURE}'
        ' && $CC $CFLAGS -I. "$WORKLOADS/zlib.c" libz.a -o workload',
        binaries=["libz.so", "minigzip", "workload"],
        tests="make test",
        workload='./workload "$SCALE"',
    ),
    Program(
        name="bc",
        package="bc",
        version="1.07.1",
        build=f"./configure && for part in lib bc dc; do {MAKE} -C $part; done",
        binaries=["bc/bc", "dc/dc"],
        workload="echo 'scale=500; 4*a(1); e(l(2)/2); obase=16; 3^999' | bc/bc -l; "
        "dc/dc -e '[d1-d1<f*]sf 200 lfx p 50k 2vp'",
    ),
    Program(
        name="bzip2",
        package="bzip2",
        version="1.0.8",
        build=f"{MAKE_WITH_FLAGS} bzip2 bzip2recover",
        binaries=["bzip2", "bzip2recover"],
        tests="make test",
    ),
    Program(
        name="cjson",
        package="cjson",
        version="1.7.15",
        build=cmake("-DENABLE_CJSON_UTILS=ON ."),
        binaries=["out/libcjson.so", "out/libcjson_utils.so", "out/tests/misc_tests"],
        tests=CTEST,
    ),
    Program(
        name="dash",
        package="dash",
        version="0.5.12",
        build=CONFIGURE,
        binaries=["src/dash"],
        workload='src/dash "$WORKLOADS/dash.txt"',
    ),
    Program(
        name="expat",
        package="expat",
        version="2.5.0",
        build=cmake("-DEXPAT_BUILD_DOCS=OFF expat"),
        binaries=["out/libexpat.so", "out/xmlwf/xmlwf", "out/tests/runtests"],
        tests=CTEST,
    ),
    Program(
        name="gzip",
        package="gzip",
        version="1.12",
        build=CONFIGURE,
        binaries=["gzip"],
        tests=f"{MAKE} -C tests check",
    ),
    Program(
        name="jansson",
        package="jansson",
        version="2.14",
        build=cmake("-DJANSSON_BUILD_DOCS=OFF ."),
        binaries=["out/bin/json_process", "out/bin/test_pack"],
        tests=CTEST,
    ),
    Program(
        name="libyaml",
        package="libyaml",
        version="0.2.5",
        build=f"./bootstrap && {CONFIGURE}",
        binaries=["src/.libs/libyaml.so"],
        tests=f"{MAKE} check",
        workload="for file in examples/*.yaml; do tests/example-deconstructor < $file; done",
    ),
    Program(
        name="lz4",
        package="lz4",
        version="1.9.4",
        build=f"{MAKE} && {MAKE} -C tests fuzzer frametest",
        binaries=["lib/liblz4.so", "programs/lz4", "tests/fuzzer"],
        tests="tests/fuzzer -s1 -i30 && tests/frametest -s1 -i30",
        workload="for level in 1 9 12; do cat lib/*.c | programs/lz4 -$level | cksum; done",
    ),
    Program(
        name="mawk",
        package="mawk",
        version="1.3.4.20200120",
        build=CONFIGURE,
        binaries=["mawk"],
        tests="make check",
    ),
    Program(
        name="pcre2",
        package="pcre2",
        version="10.42",
        build=cmake(),
        binaries=["out/pcre2test", "out/pcre2grep"],
        tests=CTEST,
    ),
    Program(
        name="pkgconf",
        package="pkgconf",
        version="1.8.1",
        build='meson setup out --buildtype=plain -Dtests=false && ninja -C out -j"$JOBS"',
        binaries=["out/pkgconf", "out/libpkgconf.so"],
        workload="export PKG_CONFIG_LIBDIR=tests/lib1; for name in foo bar baz quotes sysroot-dir; "
        "do out/pkgconf --static --cflags --libs $name; out/pkgconf --print-variables $name; done",
    ),
    Program(
        name="sed",
        package="sed",
        version="4.9",
        # Its tests use valgrind where there is one, and valgrind 3.19 cannot read LLVM's DWARF 5.
        build=f'CFLAGS="$CFLAGS -gdwarf-4"; {CONFIGURE}',
        binaries=["sed/sed"],
        # One test needs a folder that it cannot write to, and root has none.
        tests='[ "$(id -u)" != 0 ] || fails=testsuite/panic-tests.sh; '
        f"{MAKE} check SUBDIRS=. XFAIL_TESTS=$fails",
    ),
    Program(
        name="tree",
        package="tree",
        version="2.1.0",
        build=MAKE_WITH_FLAGS,
        binaries=["tree"],
        workload="for form in -s -J -X '-H .' '-rvf --du'; do ./tree $form doc; done",
    ),
    Program(
        name="xxhash",
        package="xxhash",
        version="0.8.1",
        build=MAKE,
        binaries=["xxhsum", "libxxhash.so"],
        tests="./xxhsum -b1 -i1",
        workload="for kind in 0 1 2 3; do ./xxhsum -H$kind *.h cli/*.c LICENSE; done",
    ),
]

BY_NAME = {program.name: program for program in PROGRAMS}
