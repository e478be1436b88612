#!/usr/bin/env python3
"""Write short, well-defined programs in Kaleidoscope and C for `kaleidoc audit`.

Even seeds give Kaleidoscope and odd seeds C, and a seed always gives the same program. They have
shadowing, nested loops and conditions, recursion, statements that span lines and lines that hold
several; user-defined operators in Kaleidoscope; and pointers, arrays, structs, globals, `switch`
and `goto` in C. `--full` writes C alone, with the rest of the language, and `--data`
Kaleidoscope alone, with its types, arrays, structs and errors.
"""

import argparse
import random
from pathlib import Path

from generate_c import CProgram
from generate_data import DataProgram
from generate_full_c import FullCProgram
from generate_kaleidoscope import KaleidoscopeProgram

# How often a line is joined to the one before, in the programs that crowd their lines.
CROWDING = 0.3
STATEMENTS = 50


def crowd(rng: random.Random, lines: list[str]) -> list[str]:
    """Joins some neighbouring lines of a function."""
    joined: list[str] = []
    for line in lines:
        if line.startswith(" ") and rng.random() < CROWDING:
            joined[-1] += " " + line.strip()
        else:
            joined.append(line)
    return joined


def program(seed: int, statements: int = STATEMENTS, plain: bool = False) -> tuple[str, str]:
    """The file name and the text."""
    rng = random.Random(seed)
    if seed % 2:
        name, lines = f"p{seed}.c", CProgram(rng, plain).lines(statements)
    else:
        name, lines = f"p{seed}.ks", KaleidoscopeProgram(rng).lines(statements)
    if not plain and rng.random() < 0.4:
        lines = crowd(rng, lines)
    return name, "\n".join(lines) + "\n"


def full_program(seed: int, statements: int) -> tuple[str, str]:
    """Every tenth ends in a crash, which only `audit --native` can follow."""
    crashes = seed % 10 == 9
    lines = FullCProgram(random.Random(seed), plain=False).whole(statements, crashes)
    return f"{'crash' if crashes else 'p'}{seed}.c", "\n".join(lines) + "\n"


def data_program(seed: int, statements: int) -> tuple[str, str]:
    rng = random.Random(seed)
    lines = DataProgram(rng).lines(statements)
    if rng.random() < 0.4:
        lines = crowd(rng, lines)
    return f"p{seed}.ks", "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument(
        "--statements",
        type=int,
        default=STATEMENTS,
        help="roughly the most that one runs",
    )
    parser.add_argument(
        "--plain",
        action="store_true",
        help="only C that gcc -O0 describes truly: no shadowing, and one statement to a line",
    )
    parser.add_argument(
        "--full",
        action="store_true",
        help="only C, with macros, unions, structs by value and more; every tenth crashes",
    )
    parser.add_argument(
        "--data",
        action="store_true",
        help="only Kaleidoscope, with globals, arrays, structs and errors",
    )
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    first, stride = (options.first_seed | 1, 2) if options.plain else (options.first_seed, 1)
    for seed in range(first, first + options.count * stride, stride):
        if options.full:
            name, text = full_program(seed, options.statements)
        elif options.data:
            name, text = data_program(seed, options.statements)
        else:
            name, text = program(seed, options.statements, options.plain)
        (options.folder / name).write_text(text)


if __name__ == "__main__":
    main()
