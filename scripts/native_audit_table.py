#!/usr/bin/env python3
"""Audit builds of Lua, SQLite and zlib, and rewrite the table in docs/native-audit.md.

Each compiler's build is held against its own build at -O0. Rows that are not measured are kept.
"""

import argparse
from pathlib import Path

from audit_table import percentage, table_line
from real_programs.audit import Auditor, Report
from real_programs.subjects import SUBJECTS

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "native-audit.md"
COLUMNS = ["program", "build", "lines run", "stopped on", "right", "unavailable", "wrong"]
COMPILERS = ["kaleidoc", "clang-22", "gcc"]
PROGRAMS = ["lua", "sqlite", "zlib"]


def cells(report: Report) -> list[str]:
    total = report.totals()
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
    add("--program", action="append", choices=list(SUBJECTS), help=", ".join(PROGRAMS))
    add("--compiler", action="append", choices=COMPILERS, help="all by default")
    add("-O", dest="levels", action="append", metavar="LEVEL", help="g by default")
    add("--debugger", choices=["gdb", "lldb"], default="gdb")
    add("--hits", type=int, default=1, metavar="N", help="for each line; 1 by default")
    Auditor.add_options(parser)
    options = parser.parse_args()
    auditor = Auditor.of(options)
    sampling = [f"--debugger={options.debugger}", "--mode=breakpoints", f"--hits={options.hits}"]
    for name in options.program or PROGRAMS:
        subject = SUBJECTS[name]
        for compiler in options.compiler or COMPILERS:
            reference = auditor.executable(subject, compiler, "-O0")
            for level in (f"-O{level}" for level in options.levels or ["g"]):
                pair = [reference, auditor.executable(subject, compiler, level)]
                report = auditor.audit(subject, pair, [level, *sampling, "--max-findings=1"])
                row = [name, f"`{compiler} {level}`", *cells(report)]
                print(table_line(row), flush=True)
                put_in_page(row)


if __name__ == "__main__":
    main()
