"""Holds one build of a program against its build at -O0, with `kaleidoc audit --native`."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .build import WORKLOADS, Build
from .debian import Archive
from .subjects import Subject

ROOT = Path(__file__).resolve().parent.parent.parent


@dataclass(frozen=True)
class Report:
    suite: dict[str, Any]
    """The one suite of the audit's JSON."""

    def totals(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for counts in self.suite["counts"].values():
            total.update(counts)
        return total

    def findings(self) -> list[tuple[str, dict[str, Any]]]:
        """Each with the name of its case."""
        return [(case["name"], it) for case in self.suite["cases"] for it in case["findings"]]


@dataclass(frozen=True)
class Auditor:
    kaleidoc: Path
    cache: Path
    keeps_builds: bool
    jobs: int | None

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("--kaleidoc", type=Path, default=ROOT / "target/release/kaleidoc", metavar="PATH")
        add("--cache", type=Path, default=ROOT / "target/real-programs", metavar="DIR")
        add("--keep-builds", action="store_true", help="reuse kaleidoc's builds, like the others'")
        add("-j", dest="jobs", type=int, metavar="N", help="runs at once; one a core by default")

    @staticmethod
    def of(options: argparse.Namespace) -> "Auditor":
        kaleidoc = options.kaleidoc.resolve()
        return Auditor(kaleidoc, options.cache.resolve(), options.keep_builds, options.jobs)

    def source(self, subject: Subject) -> Path:
        return Archive(self.cache).source(subject.program.package, subject.program.version)

    def executable(self, subject: Subject, compiler: str, level: str, *flags: str) -> Path:
        is_ours = compiler == "kaleidoc"
        path = self.kaleidoc if is_ours else shutil.which(compiler)
        jobs = self.jobs or Build.jobs
        build = Build(subject.program, str(path), level, self.cache, jobs, flags)
        # kaleidoc may have changed since.
        if not build.is_made() or is_ours and not self.keeps_builds:
            build.make(self.source(subject))
        if subject.link:
            build.step("link", subject.link)
        return build.folder / subject.binary

    def options(self, subject: Subject) -> list[str]:
        places = {"source": self.source(subject), "workloads": WORKLOADS}
        return [option.format(**places) for option in subject.options]

    def audit(self, subject: Subject, pair: list[Path], options: list[str]) -> Report:
        command = [str(self.kaleidoc), "audit", "--native", "--format=json", *options]
        command += [f"-j{self.jobs}"] if self.jobs else []
        with tempfile.TemporaryDirectory() as empty:
            command += ["--folder", empty, *map(str, pair), *self.options(subject)]
            result = subprocess.run(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False
            )
        if result.returncode not in (0, 1):
            sys.exit(f"could not audit {pair[1]}:\n{result.stdout.decode()}")
        return Report(json.loads(result.stdout)["suites"][0])
