"""What both debuggers can do, and the JSON that `model.rs` and `value.rs` read."""

from __future__ import annotations

import contextlib
import os
import signal
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

Json = Any
# A `gdb.Frame` or an `lldb.SBFrame`.
NativeFrame = Any

MAX_ELEMENTS = 200
MAX_DEPTH = 8
MAX_TEXT = 1000
# An ignore count that no program uses up.
FOREVER = 2**31 - 1


class Refused(Exception):
    """The debugger turned a request down."""


class Lost(Exception):
    """The debugger lost track of the program."""


def floating(number: float, size: int) -> Json:
    (bits,) = struct.unpack("<Q", struct.pack("<d", number))
    return {"float" if size == 4 else "double": bits}


def array(elements: Iterator[Json], length: int) -> Json:
    shown = list(islice(elements, MAX_ELEMENTS))
    if length > MAX_ELEMENTS:
        shown.append({"other": f"{length - MAX_ELEMENTS} more"})
    return {"array": shown}


def frame_json(function: str | None, file: str | None, line: int | None) -> Json:
    return {"function": function, "file": file, "line": line or None}


class Driver(ABC):
    """One debugger with one program. Frames are numbered from the innermost, which is 0."""

    name: str
    # The id of the running program's process.
    pid: int | None = None
    # What turns the debugger's values into JSON.
    read_value: Callable[[Any], Json]

    def load(self, program: str, arguments: list[str], terminal: str, jit: bool) -> None:
        self.program = program
        self.loaded_arguments = arguments
        self.arguments = arguments
        self.input = os.devnull
        self.terminal = terminal
        self.jit = jit
        self.open(program)

    def set_arguments(self, words: list[str]) -> None:
        self.arguments = self.loaded_arguments + ["--"] * self.jit + words

    def set_input(self, path: str) -> None:
        self.input = path

    def resume(self, motion: str) -> Json:
        if motion == "run":
            self.end_program()
        elif self.pid is None:
            raise Refused("the program is not running")
        reason, returned = self.move(motion)
        ended = reason == "killed" or "exited" in reason
        if ended:
            self.end_program()
        frame = None if ended else self.describe(self.frame(0))
        # A breakpoint on `main` also finds the one of the JIT's host, which has no source.
        if self.jit and motion == "run" and frame == frame_json("main", None, None):
            return self.resume("continue")
        return {"reason": reason, "frame": frame, "returned": returned}

    def advance(self, motion: str) -> Json:
        """Like `resume`, but `step` and `next` end at the same places in both debuggers."""
        return self.resume(motion)

    def end_program(self) -> None:
        """Ends the program, and whatever it forked: it leads a process group."""
        if self.pid is not None:
            self.kill()
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
            self.pid = None

    def frame(self, number: int) -> NativeFrame:
        if self.pid is None:
            raise Refused("the program is not running")
        for frame in islice(self.frames(), number, None):
            return frame
        raise Refused(f"there is no frame {number}")

    def require_frame(self, frame: int) -> None:
        self.frame(frame)

    def backtrace(self, limit: int) -> list[Json]:
        self.frame(0)
        return [self.describe(frame) for frame in islice(self.frames(), limit)]

    def variables(self, frame: int) -> list[Json]:
        return self.variables_of(self.frame(frame))

    def variables_of(self, frame: NativeFrame) -> list[Json]:
        found = list(self.read_variables(frame))
        innermost = {name: index for index, (name, _) in enumerate(found)}
        return [
            {"name": name, "value": value, "shadowed": innermost[name] != index}
            for index, (name, value) in enumerate(found)
        ]

    @abstractmethod
    def open(self, program: str) -> None: ...

    @abstractmethod
    def set_breakpoint(self, location: Json, condition: str | None = None, ignore: int = 0) -> int:
        """`location` has a `file` and a `line`, or a `function`."""

    @abstractmethod
    def set_counter(self, location: Json) -> int:
        """A breakpoint that never stops the program, and that `hits` can be asked about."""

    @abstractmethod
    def watch(self, expression: str, frame: int) -> int: ...

    @abstractmethod
    def hits(self, number: int) -> Json: ...

    @abstractmethod
    def delete_all(self) -> None: ...

    @abstractmethod
    def move(self, motion: str) -> tuple[Json, Json]:
        """Moves as the debugger's own command does. Gives the reason and `finish`'s value."""

    @abstractmethod
    def kill(self) -> None:
        """Kills the program, if it is still alive."""

    @abstractmethod
    def frames(self) -> Iterator[NativeFrame]:
        """From the innermost outwards, unwinding no further than asked."""

    @abstractmethod
    def describe(self, frame: NativeFrame) -> Json: ...

    @abstractmethod
    def read_variables(self, frame: NativeFrame) -> Iterator[tuple[str, Json]]:
        """The names and values in scope, outermost scope first."""

    @abstractmethod
    def evaluate(self, expression: str, frame: int) -> Json: ...
