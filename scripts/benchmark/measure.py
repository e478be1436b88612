"""Runs commands, and measures their time and memory side by side."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Step:
    """One process. Its standard error can be kept in a file for the next step."""

    arguments: list[str]
    stdin: str = os.devnull
    stderr: str | None = None


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def run(step: Step, folder: Path) -> tuple[Cost, str]:
    """The step's wall time, the peak memory of its largest process, and its output."""
    with (
        open(folder / step.stdin, "rb") as stdin,
        tempfile.TemporaryFile() as stdout,
        open(folder / (step.stderr or "stderr"), "w+b") as stderr,
    ):
        started = time.perf_counter()
        process = subprocess.Popen(
            step.arguments, cwd=folder, stdin=stdin, stdout=stdout, stderr=stderr
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            stderr.seek(0)
            sys.exit(f"{' '.join(step.arguments)} failed:\n{stderr.read(2000).decode()}")
        stdout.seek(0)
        return Cost(seconds, usage.ru_maxrss / 1024), stdout.read().decode()


def compare(jobs: dict[str, list[Step]], folder: Path, rounds: int) -> dict[str, Cost]:
    """The median cost of each job. They take turns, so a noisy spell hits them all alike."""
    samples: dict[str, list[Cost]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, steps in jobs.items():
            costs = [run(step, folder)[0] for step in steps]
            total = sum(cost.seconds for cost in costs)
            samples[name].append(Cost(total, max(cost.megabytes for cost in costs)))
    return {
        name: Cost(
            statistics.median(cost.seconds for cost in costs),
            statistics.median(cost.megabytes for cost in costs),
        )
        for name, costs in samples.items()
    }


def require_same_output(programs: list[str], folder: Path) -> None:
    outputs = {name: run(Step([f"./{name}"]), folder)[1] for name in programs}
    if len(set(outputs.values())) != 1 or not all(outputs.values()):
        sys.exit(f"the programs disagree: {outputs}")
