"""Drives gdb."""

from __future__ import annotations

import contextlib
import os
import shlex
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gdb
import gdb_values

from driver import FOREVER, Driver, Json, Lost, NativeFrame, Refused, frame_json

SETTINGS = [
    "debuginfod enabled off",
    "auto-load gdb-scripts off",
    "auto-load python-scripts off",
    # With the system's debug symbols, `step` would enter libc on some machines and not on others.
    "debug-file-directory",
    "breakpoint pending on",
    "confirm off",
    "unwindonsignal on",
    "print thread-events off",
]


@contextlib.contextmanager
def refusals() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:  # `gdb.error` is one.
        raise Refused(str(error)) from error


def quote(name: str) -> str:
    """gdb's locations have two kinds of quotes, and no escapes."""
    for mark in "'\"":
        if mark not in name and "\n" not in name:
            return mark + name + mark
    raise Refused(f"gdb has no way to quote {name!r}")


def has_code(location: Json) -> bool:
    if "function" in location:
        return True
    _, places = gdb.decode_line(f"{quote(location['file'])}:{location['line']}")
    return any(place.symtab.linetable().has_line(location["line"]) for place in places)


def ending_of(pid: int) -> Json:
    """gdb 13 misses the end of a program whose threads exit together, as Go's do."""
    for _ in range(500):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        if fields[0] == "Z":
            status = int(fields[49])
            return {"exited": os.WEXITSTATUS(status)} if os.WIFEXITED(status) else "killed"
        time.sleep(0.01)
    raise Lost("a thread has gone, and gdb cannot go on")


class GdbDriver(Driver):
    name = "gdb"

    def __init__(self) -> None:
        for setting in SETTINGS:
            # A gdb built without debuginfod has no such setting.
            with contextlib.suppress(gdb.error):
                gdb.execute(f"set {setting}")
        self.read_value = gdb_values.read
        self.event: Any = None
        self.breakpoints: dict[int, Any] = {}
        self.counted: dict[int, Json] = {}
        self.placements: dict[int, str] = {}
        gdb.events.stop.connect(self.record)
        gdb.events.exited.connect(self.record)
        gdb.events.new_thread.connect(self.note_process)
        gdb.events.breakpoint_modified.connect(self.note_placement)

    def record(self, event: Any) -> None:
        self.event = event

    def note_process(self, _event: Any) -> None:
        self.pid = gdb.selected_inferior().pid or None

    def note_placement(self, point: Any) -> None:
        # Noted at once, since JIT code has gone by the time the program ends.
        number = point.number
        if number in self.counted and number not in self.placements and not point.pending:
            self.placements[number] = "exact" if has_code(self.counted[number]) else "moved"

    def open(self, program: str) -> None:
        escaped = program.replace("\\", "\\\\").replace('"', '\\"')
        with refusals():
            gdb.execute(f'file "{escaped}"')

    def set_breakpoint(self, location: Json, condition: str | None = None, ignore: int = 0) -> int:
        with refusals():
            if condition:
                # Given a condition afterwards, a pending breakpoint is disabled at the first run.
                gdb.execute(f"break {self.spell(location)} if {condition}")
                point = gdb.breakpoints()[-1]
            elif "function" in location:
                # The JIT's host has functions of the same names in its modules.
                point = gdb.Breakpoint(function=location["function"], qualified=self.jit)
            else:
                point = gdb.Breakpoint(source=location["file"], line=location["line"])
            self.breakpoints[point.number] = point
            if ignore:
                point.ignore_count = ignore
        return int(point.number)

    def set_counter(self, location: Json) -> int:
        number = self.set_breakpoint(location, ignore=FOREVER)
        self.counted[number] = location
        self.note_placement(self.breakpoints[number])
        return number

    def spell(self, location: Json) -> str:
        if "function" in location:
            return f"{'-qualified' if self.jit else ''} -function {quote(location['function'])}"
        return f"-source {quote(location['file'])} -line {location['line']}"

    def watch(self, expression: str, frame: int) -> int:
        with refusals():
            self.frame(frame).select()
            point = gdb.Breakpoint(expression, gdb.BP_WATCHPOINT, gdb.WP_WRITE)
        self.breakpoints[point.number] = point
        return int(point.number)

    def hits(self, number: int) -> Json:
        placement = self.placements.get(number, "nowhere")
        return {"placement": placement, "count": self.breakpoints[number].hit_count}

    def delete_all(self) -> None:
        gdb.execute("delete")

    def move(self, motion: str) -> tuple[Json, Json]:
        command = motion
        if motion == "run":
            arguments = shlex.join(self.arguments)
            command = f"run {arguments} < {shlex.quote(self.input)} > {self.terminal} 2>&1"
        self.event = None
        values_shown = gdb.history_count()
        with refusals():
            if motion != "run":
                gdb.newest_frame().select()
            try:
                gdb.execute(command)
            except gdb.error as error:
                if "No such process" not in str(error) or self.pid is None:
                    raise
                return ending_of(self.pid), None
        shows_value = gdb.history_count() > values_shown
        return self.reason(), self.read_value(gdb.history(0)) if shows_value else None

    def reason(self) -> Json:
        event = self.event
        if isinstance(event, gdb.ExitedEvent):
            return {"exited": event.exit_code} if hasattr(event, "exit_code") else "killed"
        if isinstance(event, gdb.SignalEvent):
            return {"signal": event.stop_signal}
        if isinstance(event, gdb.BreakpointEvent):
            return {"breakpoints": [one.number for one in event.breakpoints if one.is_valid()]}
        return "stepped"

    def kill(self) -> None:
        if gdb.selected_inferior().pid:
            gdb.execute("kill")

    def frames(self) -> Iterator[NativeFrame]:
        frame = gdb.newest_frame()
        while frame is not None:
            yield frame
            with refusals():
                frame = frame.older()

    def describe(self, frame: NativeFrame) -> Json:
        place = frame.find_sal()
        file = place.symtab.fullname() if place.symtab else None
        return frame_json(frame.name(), file, place.line)

    def read_variables(self, frame: NativeFrame) -> Iterator[tuple[str, Json]]:
        for block in reversed(scopes_of(frame)):
            for symbol in block:
                if is_variable(symbol):
                    yield symbol.name, self.read_symbol(symbol, frame)

    def read_symbol(self, symbol: Any, frame: NativeFrame) -> Json:
        try:
            return self.read_value(value_in(symbol, frame))
        except gdb.error as error:
            return {"error": str(error)}

    def evaluate(self, expression: str, frame: int) -> Json:
        # A call must run to its end, as it does in lldb.
        points = [point for point in gdb.breakpoints() if point.type == gdb.BP_BREAKPOINT]
        try:
            for point in points:
                point.enabled = False
            with refusals():
                self.frame(frame).select()
                return self.read_value(gdb.parse_and_eval(expression))
        finally:
            for point in points:
                point.enabled = True


def scopes_of(frame: NativeFrame) -> list[Any]:
    """The blocks around the frame's place, innermost first, as far as its function."""
    try:
        blocks = [frame.block()]
    except RuntimeError:  # No debug information.
        return []
    while blocks[-1].function is None and blocks[-1].superblock is not None:
        blocks.append(blocks[-1].superblock)
    return blocks if blocks[-1].function is not None else []


def value_in(symbol: Any, frame: NativeFrame) -> Any:
    """gdb reads the length of a variable-length array in the selected frame, as after `up`."""
    if not symbol.type.dynamic:
        return symbol.value(frame)
    selected = gdb.selected_frame()
    frame.select()
    try:
        return symbol.value(frame)
    finally:
        selected.select()


def is_variable(symbol: Any) -> bool:
    # gdb counts a variable that was folded to one value among the constants, like an enumerator.
    folded = symbol.is_constant and symbol.type.code != gdb.TYPE_CODE_ENUM
    return bool(symbol.is_variable or symbol.is_argument or folded)


def create() -> Driver:
    return GdbDriver()
