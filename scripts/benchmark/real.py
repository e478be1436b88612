"""Lua, SQLite and zlib, as `scripts/real-programs` builds them."""

import sys
from pathlib import Path

from real_programs.build import Build
from real_programs.catalog import BY_NAME
from real_programs.debian import Archive

from .measure import Step

NAMES = ["lua", "sqlite", "zlib"]
SCALE = 4


def built(name: str, compiler: str, level: str, cache: Path, *flags: str) -> Build:
    """A peer's build is kept from run to run. Ours is named by a path, and always made anew."""
    program = BY_NAME[name]
    build = Build(program, compiler, level, cache, flags=flags)
    if Path(compiler).is_absolute() or not build.is_made():
        build.make(Archive(cache).source(program.package, program.version))
    return build


def amalgamation(cache: Path) -> Path:
    """All of SQLite in one file, which its build makes."""
    return built("sqlite", "gcc", "-O0", cache).folder / "sqlite3.c"


def runs(name: str, builds: list[Build]) -> dict[str, list[Step]]:
    """All of the builds must print the same."""
    if len({tuple(build.output(SCALE)) for build in builds}) != 1:
        sys.exit(f"the builds of {name} disagree")
    return {build.folder.name: [run_of(build)] for build in builds}


def run_of(build: Build) -> Step:
    variables = [f"{name}={value}" for name, value in build.variables(SCALE).items()]
    command = ["sh", "-ec", build.program.workload or ""]
    return Step(["env", "-C", str(build.folder), *variables, *command])
