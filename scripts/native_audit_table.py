#!/usr/bin/env python3
"""Audit builds of Lua, SQLite and zlib, and rewrite the table in docs/native-audit.md.

Each compiler's build is held against its own build at -O0. Rows that are not measured are kept.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from audit_table import percentage, table_line
from real_programs.build import WORKLOADS, Build
from real_programs.catalog import BY_NAME, Program
from real_programs.debian import Archive

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "native-audit.md"
COLUMNS = ["program", "build", "lines run", "stopped on", "right", "unavailable", "wrong"]
COMPILERS = ["kaleidoc", "clang-22", "gcc"]

# Lua's hashes otherwise depend on addresses and the time, and much of a run would not repeat.
STEADY_LUA = "'-Dluai_makeseed(L)=0' -DSTRCACHE_N=1 -DSTRCACHE_M=1"


@dataclass(frozen=True)
class Subject:
    program: Program
    binary: str
    options: list[str]
    """What the audit is told after the two executables."""


def steady(lua: Program) -> Program:
    return replace(lua, name="steady-lua", build=f'CFLAGS="$CFLAGS {STEADY_LUA}"; {lua.build}')


SUBJECTS = {
    "lua": Subject(steady(BY_NAME["lua"]), "src/lua", ["--", str(WORKLOADS / "short.lua")]),
    "sqlite": Subject(BY_NAME["sqlite"], "sqlite3", ["--input", str(WORKLOADS / "short.sql")]),
    "zlib": Subject(BY_NAME["zlib"], "example", []),
}


def executable(subject: Subject, compiler: str, level: str, options: argparse.Namespace) -> Path:
    program = subject.program
    cache = options.cache.resolve()
    path = options.kaleidoc.resolve() if compiler == "kaleidoc" else shutil.which(compiler)
    build = Build(program, str(path), level, cache)
    # kaleidoc may have changed since.
    if not build.is_made() or compiler == "kaleidoc" and not options.keep_builds:
        build.make(Archive(cache, None).source(program.package, program.version))
    return build.folder / subject.binary


def audit(subject: Subject, pair: list[Path], level: str, options: argparse.Namespace) -> list[str]:
    folder = options.cache / "empty"
    folder.mkdir(exist_ok=True)
    command = [options.kaleidoc, "audit", "--native", "--format=json", level, "--folder", folder]
    command += ["--debugger", options.debugger, "--mode=breakpoints", f"--hits={options.hits}"]
    command += ["--max-findings=1", *pair, *subject.options]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    if result.returncode not in (0, 1):
        sys.exit(f"could not audit {pair[1]}:\n{result.stdout.decode()}")
    total: Counter[str] = Counter()
    for counts in json.loads(result.stdout)["suites"][0]["counts"].values():
        total.update(counts)
    variables = total["right"] + total["unavailable"] + total["wrong"]
    return [
        f"{total['lines_run']:,}",
        percentage(total["lines_stopped_on"], total["lines_run"]),
        percentage(total["right"], variables),
        percentage(total["unavailable"], variables),
        f"{total['wrong']:,}",
    ]


def put_in_page(row: list[str]) -> None:
    lines = PAGE.read_text().splitlines()
    if table_line(COLUMNS) not in lines:
        lines += ["", table_line(COLUMNS), "|---|---|" + "---:|" * (len(COLUMNS) - 2)]
    start = end = lines.index(table_line(COLUMNS)) + 2
    while end < len(lines) and lines[end].startswith("|"):
        end += 1
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines[start:end]]
    rows = [old for old in rows if old[:2] != row[:2]] + [row]

    def order(cells: list[str]) -> tuple[str, bool, int]:
        compiler, level = cells[1].strip("`").split()
        return cells[0], level != "-Og", COMPILERS.index(compiler)

    lines[start:end] = map(table_line, sorted(rows, key=order))
    PAGE.write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--program", action="append", choices=list(SUBJECTS), help="all by default")
    add("--compiler", action="append", choices=COMPILERS, help="all by default")
    add("-O", dest="levels", action="append", metavar="LEVEL", help="g by default")
    add("--debugger", choices=["gdb", "lldb"], default="gdb")
    add("--hits", type=int, default=3, metavar="N", help="for each line; 3 by default")
    add("--kaleidoc", type=Path, default=ROOT / "target/release/kaleidoc", metavar="PATH")
    add("--cache", type=Path, default=ROOT / "target/real-programs", metavar="DIR")
    add("--keep-builds", action="store_true", help="reuse kaleidoc's builds, as the others' are")
    options = parser.parse_args()
    for name in options.program or SUBJECTS:
        subject = SUBJECTS[name]
        for compiler in options.compiler or COMPILERS:
            reference = executable(subject, compiler, "-O0", options)
            for level in (f"-O{level}" for level in options.levels or ["g"]):
                pair = [reference, executable(subject, compiler, level, options)]
                row = [name, f"`{compiler} {level}`", *audit(subject, pair, level, options)]
                print(table_line(row), flush=True)
                put_in_page(row)


if __name__ == "__main__":
    main()
