"""Builds the compiler of LLVM's tutorial, chapter 9, from Debian's llvm-22-examples."""

import gzip
import shutil
import subprocess
from pathlib import Path

from benchmark.measure import Step

EXAMPLES = Path("/usr/share/doc/llvm-22-examples/examples/Kaleidoscope")

# Its `main` returns a double, so the exit status is whatever a register holds. A program's only
# top-level expression is its `printd`, so that can end it.
RUNTIME = """
#include <stdio.h>
#include <stdlib.h>
double printd(double x) { printf("%f\\n", x); exit(0); }
"""


def install(folder: Path) -> Path:
    """Builds it in `folder`, unless it is there already."""
    compiler = folder / "toy"
    if not compiler.exists():
        shutil.copytree(EXAMPLES / "include", folder / "include", dirs_exist_ok=True)
        source = folder / "chapter9" / "toy.cpp"
        source.parent.mkdir(exist_ok=True)
        source.write_bytes(gzip.decompress((EXAMPLES / "Chapter9" / "toy.cpp.gz").read_bytes()))
        (folder / "runtime.c").write_text(RUNTIME)
        subprocess.run(["clang-22", "-O2", "-c", "runtime.c"], cwd=folder, check=True)
        query = ["llvm-config-22", "--cxxflags", "--ldflags", "--libs", "--link-shared"]
        flags = subprocess.check_output(query, text=True).split()
        subprocess.run(["clang++-22", "-O2", source, *flags, "-o", compiler], check=True)
    return compiler


def steps(compiler: Path, source: str, output: str) -> list[Step]:
    """It only prints IR, so clang does the rest."""
    runtime = str(compiler.with_name("runtime.o"))
    return [
        Step([str(compiler)], stdin=source, stderr="tutorial.ll"),
        Step(["clang-22", "-w", "tutorial.ll", runtime, "-o", output]),
    ]
