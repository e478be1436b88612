"""What `kaleidoc audit --native` runs of each program. Each run is short, since it is made often."""

from dataclasses import dataclass, replace

from .catalog import BY_NAME, Program


@dataclass(frozen=True)
class Subject:
    program: Program
    binary: str
    options: list[str]
    """What the audit is told after the two executables. `{source}` is the program's own folder,
    and `{workloads}` is ours."""
    link: str | None = None
    """The command that makes `binary`, if the build makes none that holds all the code."""


def steady(lua: Program) -> Program:
    """Lua's hashes otherwise depend on addresses and the time, so a run would not repeat."""
    flags = "'-Dluai_makeseed(L)=0' -DSTRCACHE_N=1 -DSTRCACHE_M=1"
    return replace(lua, name="steady-lua", build=f'CFLAGS="$CFLAGS {flags}"; {lua.build}')


def arguments(name: str, binary: str, *words: str) -> Subject:
    return Subject(BY_NAME[name], binary, ["--", *words])


def linked(name: str, inputs: str, *options: str) -> Subject:
    return Subject(BY_NAME[name], "audited", list(options), f"$CC {inputs} -lm -o audited")


SUBJECTS = {
    "lua": Subject(steady(BY_NAME["lua"]), "src/lua", ["--", "{workloads}/short.lua"]),
    "sqlite": Subject(BY_NAME["sqlite"], "sqlite3", ["--input", "{workloads}/short.sql"]),
    "zlib": arguments("zlib", "example"),
    "bc": Subject(BY_NAME["bc"], "bc/bc", ["--input", "{workloads}/short.bc", "--", "-l"]),
    "bzip2": arguments("bzip2", "bzip2", "-c", "{source}/LICENSE"),
    # It prints `__FILE__`, which CMake makes a whole path, and so one that differs between builds.
    "cjson": linked("cjson", "$CFLAGS tests/misc_tests.c tests/unity/src/unity.c"),
    "dash": arguments("dash", "src/dash", "{workloads}/short-dash.txt"),
    "expat": linked(
        "expat",
        "out/CMakeFiles/xmlwf.dir/xmlwf/*.o out/CMakeFiles/expat.dir/lib/*.o",
        *["--", "-n", "-d", ".", "{source}/expat/doc/xmlwf.xml"],
    ),
    "gzip": Subject(BY_NAME["gzip"], "gzip", ["--input", "{source}/README", "--", "-n"]),
    # Its hash branches on a key's alignment, so the keys must not be literals.
    "jansson": arguments(
        "jansson", "out/bin/json_process", "{source}/test/suites/valid/complex-array"
    ),
    "libyaml": linked(
        "libyaml",
        "tests/run-dumper.o src/.libs/libyaml.a",
        *["--", "{source}/examples/anchors.yaml", "{source}/examples/strings.yaml"],
    ),
    "lz4": arguments("lz4", "programs/lz4", "-9", "-c", "{source}/README.md"),
    "mawk": arguments(
        "mawk", "mawk", "-f", "{source}/test/wfrq0.awk", "{source}/test/mawktest.dat"
    ),
    "pcre2": arguments(
        "pcre2",
        "out/pcre2grep",
        *["-n", r"(?i)\b(?<word>[a-z]{{2,}})\s+(?:th|w)\w*?e(?=\W)", "{source}/LICENCE"],
    ),
    "pkgconf": linked(
        "pkgconf",
        "out/*.p/*.o",
        *["--", "--with-path={source}/tests/lib1", "--static", "--cflags", "--libs", "baz"],
    ),
    "sed": arguments(
        "sed", "sed/sed", "-E", r"/^$/d; s/(\w+) (\w+)/\U\2\E \1/g; y/a/4/; 9q", "{source}/README"
    ),
    "tree": arguments("tree", "tree", "-spJ", "--du", "{source}"),
    "xxhash": arguments("xxhash", "xxhsum", "-H2", "{source}/LICENSE", "{source}/xxhash.c"),
}
