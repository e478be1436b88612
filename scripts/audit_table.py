#!/usr/bin/env python3
"""Measure kaleidoc, clang and gcc at -O0, -Og and -O2, and rewrite docs/audit-results.md's table.

All three are audited through `--cc`, so by one standard, on the same generated C programs.
"""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmark.measure import Step, compare, require_same_output
from generate import program

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "audit-results.md"
KERNELS = ROOT / "scripts" / "benchmark" / "kernels"

LEVELS = ["-O0", "-Og", "-O2"]
OTHER_COMPILERS = ["clang-22", "gcc"]
BASELINE = "clang-22 -O2"
AUDIT_COLUMNS = ["lines", "variables", "wrong values", "false stops"]
TIME_COLUMN = "run time"
COLUMNS = ["build", *AUDIT_COLUMNS, TIME_COLUMN]

Row = dict[str, str]


def percentage(part: int, whole: int) -> str:
    """Rounded down, so that only all of them is 100%."""
    return f"{1000 * part // whole / 10:g}%"


def audit(kaleidoc: str, command: list[str], programs: list[Path]) -> Row:
    arguments = [kaleidoc, "audit", "--format", "json", "--cc", shlex.join(command)]
    result = subprocess.run([*arguments, *programs], stdout=subprocess.PIPE, check=False)
    if result.returncode not in (0, 1):
        sys.exit(f"could not audit {shlex.join(command)}:\n{result.stdout.decode()}")
    total: Counter[str] = Counter()
    for suite in json.loads(result.stdout)["suites"]:
        for counts in suite["counts"].values():
            total.update(counts)
    lines, variables = (
        total["lines_expected"],
        total["right"] + total["wrong"] + total["unavailable"],
    )
    cells = [
        percentage(lines - total["lines_missed"], lines),
        percentage(total["right"], variables),
        f"{total['wrong']:,}",
        f"{total['false_stops']:,}",
    ]
    return dict(zip(AUDIT_COLUMNS, cells, strict=True))


def run_times(builds: dict[str, list[str]], folder: Path, runs: int) -> dict[str, float]:
    """For each build, the geometric mean of its kernels' times over the baseline's."""
    ratios: dict[str, list[float]] = {name: [] for name in builds}
    for kernel in sorted(KERNELS.glob("*.c")):
        for name, command in builds.items():
            subprocess.run([*command, kernel, "-lm", "-o", folder / name], check=True)
        require_same_output(list(builds), folder)
        costs = compare({name: [Step([f"./{name}"])] for name in builds}, folder, runs)
        for name in builds:
            ratios[name].append(costs[name].seconds / costs[BASELINE].seconds)
    return {name: statistics.geometric_mean(values) for name, values in ratios.items()}


def table_line(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def rewrite(measured: dict[str, Row]) -> str:
    """Puts what was measured in the page's table, and keeps its other cells."""
    lines = PAGE.read_text().splitlines()
    start = end = lines.index(table_line(COLUMNS)) + 2
    old: dict[str, Row] = {}
    while end < len(lines) and lines[end].startswith("|"):
        cells = [cell.strip(" `") for cell in lines[end].strip("|").split("|")]
        old[cells[0]] = dict(zip(COLUMNS, cells, strict=True))
        end += 1
    rows = [old.get(name, {}) | row | {"build": f"`{name}`"} for name, row in measured.items()]
    body = [table_line([row.get(column, "") for column in COLUMNS]) for row in rows]
    PAGE.write_text("\n".join([*lines[:start], *body, *lines[end:]]) + "\n")
    return "\n".join([*lines[start - 2 : start], *body])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kaleidoc", default=str(ROOT / "target" / "release" / "kaleidoc"))
    parser.add_argument("--only", choices=["audit", "run-time"], help="keep the other columns")
    parser.add_argument("--programs", type=int, default=20, help="how many to audit")
    parser.add_argument("--runs", type=int, default=5, help="how often to time each kernel")
    options = parser.parse_args()
    # kaleidoc never fuses a multiplication with an addition, so the others may not either.
    others = {name: [name, "-ffp-contract=off"] for name in OTHER_COMPILERS}
    compilers = {"kaleidoc": [options.kaleidoc]} | others
    builds = {
        f"{name} {level}": [*command, "-g", "-w", level]
        for level in LEVELS
        for name, command in compilers.items()
    }
    measured: dict[str, Row] = {name: {} for name in builds}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if options.only != "run-time":
            for seed in range(1, 2 * options.programs, 2):
                file, text = program(seed)
                (folder / file).write_text(text)
            for name, command in builds.items():
                print(f"auditing {name}", file=sys.stderr)
                measured[name] |= audit(options.kaleidoc, command, sorted(folder.glob("*.c")))
        if options.only != "audit":
            for name, ratio in run_times(builds, folder, options.runs).items():
                measured[name][TIME_COLUMN] = f"{ratio:.2f}"
    print(rewrite(measured))


if __name__ == "__main__":
    main()
