"""Runs a command with its output in a log."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

LINES_SHOWN = 15


class Failure(Exception):
    """A step went wrong. The text says which, and how."""


def run(
    command: Sequence[str | Path],
    folder: Path,
    log: Path,
    variables: Mapping[str, str] | None = None,
    seconds: float = 3600,
) -> None:
    """Raises Failure unless the command exits with 0 in time."""
    environment = {**os.environ, "LC_ALL": "C", **(variables or {})}
    with (
        log.open("wb") as output,
        # In a session of its own, all that a build has started can be ended with it.
        subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process,
    ):
        try:
            if process.wait(seconds) == 0:
                return
            ending = f"exit status {process.returncode}"
        except subprocess.TimeoutExpired:
            ending = f"no end after {seconds:g} s"
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    tail = log.read_text(errors="replace").splitlines()[-LINES_SHOWN:]
    raise Failure("\n    ".join([f"{ending}; see {log}", *tail]))
