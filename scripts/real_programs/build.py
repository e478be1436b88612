"""One build of one program, and the checks on it."""

import difflib
import itertools
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from .catalog import Program
from .shell import LINES_SHOWN, Failure, run

WORKLOADS = Path(__file__).resolve().parent / "workloads"


@dataclass(frozen=True)
class Build:
    program: Program
    compiler: str
    level: str
    """Such as `-Og`."""
    cache: Path
    jobs: int = os.cpu_count() or 1
    flags: tuple[str, ...] = ()
    """Any others, such as `--check`."""

    @property
    def folder(self) -> Path:
        label = f"{Path(self.compiler).name}{self.level}{''.join(self.flags)}"
        label = re.sub(r"[^\w.-]", "-", label)
        return self.cache / "builds" / f"{self.program.name}-{self.program.version}" / label

    def variables(self, scale: int = 1) -> dict[str, str]:
        """The environment of the catalog's commands."""
        return {
            "CC": self.compiler,
            "CFLAGS": " ".join(["-g", self.level, *self.flags]),
            # A project may give these to a C++ compiler too.
            "LDFLAGS": " ".join(it for it in self.flags if not it.startswith("--backend")),
            # clang's checks report on SQLite and go on, which must not count as its output.
            "UBSAN_OPTIONS": "log_path=ubsan:symbolize=0",
            "JOBS": str(self.jobs),
            "WORKLOADS": str(WORKLOADS),
            "SCALE": str(scale),
        }

    def make(self, source: Path) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        # The files keep their times, or make would regenerate `configure`.
        shutil.copytree(source, self.folder, symlinks=True)
        self.step("build", self.program.build)
        (self.folder / "is-built").touch()

    def is_made(self) -> bool:
        return (self.folder / "is-built").exists()

    def test(self) -> None:
        if self.program.tests:
            self.step("tests", self.program.tests)

    def output(self, scale: int) -> list[str]:
        """What the workload prints."""
        log = self.step("workload", self.program.workload or "", scale)
        return log.read_text(errors="backslashreplace").splitlines()

    def compare(self, reference: "Build", scale: int) -> None:
        expected = reference.output(scale)
        if not expected:
            raise Failure("workload: it prints nothing")
        seen = self.output(scale)
        difference = difflib.unified_diff(expected, seen, "expected", "seen", lineterm="", n=0)
        if shown := list(itertools.islice(difference, LINES_SHOWN)):
            raise Failure("\n    ".join(["workload: the output differs", *shown]))

    def verify(self) -> None:
        binaries = " ".join(self.program.binaries)
        self.step("verify", f'"$CC" verify --require missing-variable {binaries}')

    def debug(self) -> None:
        if fixture := self.program.fixture:
            self.step("fixture", f'cp "$WORKLOADS/{fixture}" .; "$CC" test {self.level} {fixture}')

    def step(self, name: str, command: str, scale: int = 1) -> Path:
        """Runs a shell command in the build's folder, and gives the file with its output."""
        log = self.folder.with_name(f"{self.folder.name}.{name}.log")
        try:
            run(["sh", "-ec", command], self.folder, log, self.variables(scale))
        except Failure as failure:
            raise Failure(f"{name}: {failure}") from None
        return log
