"""Runs a program once, and yields what the debugger shows at a sample of its stops.

`sample.rs` describes the requests and reads the answers.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import linecache
import os
import re
import resource
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import Any

from layouts import Layout

from driver import Driver, Json, NativeFrame, Refused

# `gdb_sampler` or `lldb_sampler`.
Backend = Any

# At each stop, how many frames are listed, and of how many the variables are read.
FRAMES = 6
FRAMES_READ = 2
FRAMES_AT_A_FAULT = 32
# Frames without source, such as the C library's, are passed over, but not without end.
MAX_FOREIGN_FRAMES = 16
# A global is read if it is named on the line of a stop, or on one of so many lines above.
LINES_ABOVE = 2
# How many calls of a function the debugger paints, where the program cannot do it itself.
CALLS_PAINTED = 16
FAULTS = {"SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT", "SIGTRAP", "SIGSYS"}
IDENTIFIER = re.compile(r"(?<![\w.])(?<!->)[A-Za-z_]\w*")


def sample(driver: Driver, start: Json, plan: Json) -> Iterator[Json]:
    driver.end_program()
    driver.delete_all()
    run = Run(driver, start)
    try:
        run.begin()
        yield from run.follow(plan)
    finally:
        driver.end_program()


@functools.cache
def names_near(file: str, line: int) -> list[str]:
    lines = range(line - LINES_ABOVE, line + 1)
    text = "".join(linecache.getline(file, number) for number in lines)
    return sorted(set(IDENTIFIER.findall(text)))


class Run:
    def __init__(self, driver: Driver, start: Json) -> None:
        self.driver = driver
        self.backend: Backend = importlib.import_module(f"{driver.name}_sampler")
        self.start = start
        # What the loader has added to the executable's addresses.
        self.bias = 0
        self.bare: list[Json] = start["paint"]["bare"] if start["paint"] else []
        self.bare_starts = [function["start"] for function in self.bare]
        # For each breakpoint that paints, its index in `bare`, and how many calls it has painted.
        self.painters: dict[int, int] = {}
        self.calls_painted: dict[int, int] = {}
        self.layouts: dict[Layout, int] = {}
        self.sent_map = ""
        # Items that must reach the reader before the stop that refers to them.
        self.pending: list[Json] = []
        self.fault: Json = None

    def begin(self) -> None:
        """Runs to the entry point. With the libraries loaded, no breakpoint is set twice."""
        backend, driver, start = self.backend, self.driver, self.start
        backend.launch(driver, start)
        entry = self.entry_point()
        self.bias = entry - start["entry"]
        if backend.pc(driver.frame(0)) != entry:
            backend.break_at(driver, entry)
            reason, _ = driver.move("continue")
            if "breakpoints" not in reason:
                raise Refused("the program ends before its entry point; is a library missing?")
            driver.delete_all()
        first_argument = backend.read(driver, backend.stack_pointer(driver) + 8, 8)
        backend.write(driver, int.from_bytes(first_argument, "little"), os.fsencode(start["name"]))
        if start["paint"]:
            backend.write(driver, self.bias + start["paint"]["pot"], self.paint(16))

    def entry_point(self) -> int:
        at_entry = 9
        with open(f"/proc/{self.driver.pid}/auxv", "rb") as file:
            words = memoryview(file.read()).cast("Q")
        return int(dict(zip(words[::2], words[1::2], strict=True))[at_entry])

    def paint(self, size: int) -> bytes:
        return bytes([self.start["paint"]["byte"]]) * size

    def follow(self, plan: Json) -> Iterator[Json]:
        targets = self.set_breakpoints(plan["targets"])
        self.set_painters(plan["functions"])
        hits = dict.fromkeys(targets, 0)
        while targets or plan["runs_to_the_end"]:
            reason = self.move("continue")
            if self.driver.pid is None:
                yield from self.end(reason)
                return
            fired = reason.get("breakpoints", []) if isinstance(reason, dict) else []
            self.paint_frames(fired)
            fired = [number for number in fired if number in targets]
            indices = [targets[number] for number in fired]
            for number in fired:
                hits[number] += 1
                if hits[number] == plan["hits"]:
                    self.backend.delete(self.driver, number)
                    del targets[number]
            if fired and not plan["steps"]:
                yield from self.stop(indices, plan["looks"])
            elif fired and not targets:
                yield from self.step(plan["steps"])
                if self.driver.pid is None:
                    return

    def set_breakpoints(self, targets: list[Json]) -> dict[int, int]:
        """Gives the index of each breakpoint's target."""
        numbers = {}
        for index, target in enumerate(targets):
            # The debugger may refuse a line that has no code.
            with contextlib.suppress(Refused):
                if "address" in target:
                    number = self.backend.break_at(self.driver, self.bias + target["address"])
                else:
                    number = self.driver.set_breakpoint(target)
                numbers[number] = index
        return numbers

    def set_painters(self, functions: list[int]) -> None:
        wanted = set(functions)
        for index, start in enumerate(self.bare_starts):
            if start in wanted:
                self.painters[self.backend.break_at(self.driver, self.bias + start)] = index
                self.calls_painted[index] = 0

    def paint_frames(self, fired: list[int]) -> None:
        for number in self.painters.keys() & fired:
            index = self.painters[number]
            self.calls_painted[index] += 1
            if self.calls_painted[index] > CALLS_PAINTED:
                self.retire(number)
                continue
            size = self.bare[index]["frame_size"]
            below = self.backend.stack_pointer(self.driver) - size
            try:
                self.backend.write(self.driver, below, self.paint(size))
            except Refused:  # The stack has yet to grow that far.
                self.retire(number)

    def retire(self, painter: int) -> None:
        self.backend.delete(self.driver, painter)
        del self.calls_painted[self.painters.pop(painter)]

    def is_painted(self, pc: int) -> bool:
        address = pc - self.bias
        index = bisect_right(self.bare_starts, address) - 1
        return index < 0 or address >= self.bare[index]["end"] or index in self.calls_painted

    def step(self, steps: int) -> Iterator[Json]:
        for painter in list(self.painters):
            self.retire(painter)
        for _ in range(steps):
            if self.backend.is_described(self.driver.frame(0)):
                yield from self.stop([0], True)
            elif not any(map(self.backend.is_described, self.frames(1))):
                return
            try:
                reason = self.move("step")
            except Refused:  # There is no line to step from.
                return
            if self.driver.pid is None:
                yield from self.end(reason)
                return
            if reason != "stepped":
                break
        yield "cut"

    def move(self, motion: str) -> Json:
        """Moves the program. A signal may have a handler, so it is only noted."""
        reason, _ = self.driver.move(motion)
        if reason == "killed" or "exited" in reason:
            self.driver.end_program()
        elif "signal" in reason:
            signal = reason["signal"]
            is_fault = signal in FAULTS and not self.has_full_stack()
            stop = self.look(FRAMES_AT_A_FAULT, FRAMES_AT_A_FAULT) if is_fault else None
            self.fault = {"signal": signal, "stop": stop}
            # Debuggers keep this one from the program, which would have died of it.
            if signal == "SIGTRAP":
                self.driver.end_program()
                return "killed"
        return reason

    def has_full_stack(self) -> bool:
        """Where a stack overflows depends on the sizes of the frames, and so on the build."""
        limit, _ = resource.getrlimit(resource.RLIMIT_STACK)
        with open(f"/proc/{self.driver.pid}/status", errors="replace") as file:
            kibibytes = sum(int(line.split()[1]) for line in file if line.startswith("VmStk:"))
        return limit != resource.RLIM_INFINITY and 1024 * kibibytes > limit * 7 // 8

    def end(self, reason: Json) -> Iterator[Json]:
        yield from self.pending
        unknown = {"signal": "SIGKILL", "stop": None}
        yield {"killed": self.fault or unknown} if reason == "killed" else reason

    def stop(self, targets: list[int], looks: bool) -> Iterator[Json]:
        stop = self.look(FRAMES, FRAMES_READ) if looks else {"frames": [], "globals": []}
        yield from self.pending
        self.pending.clear()
        yield {"stop": {"targets": targets, "stop": stop}}

    def frames(self, limit: int) -> list[NativeFrame]:
        found: list[NativeFrame] = []
        # The stack of a program that has crashed may not unwind to its end.
        with contextlib.suppress(Refused):
            stack = islice(self.driver.frames(), limit + MAX_FOREIGN_FRAMES)
            for frame in filter(self.backend.is_described, stack):
                found.append(frame)
                if len(found) == limit:
                    break
        return found

    def look(self, frames_listed: int, frames_read: int) -> Json:
        self.note_map()
        native = self.frames(frames_listed)
        frames = [self.frame(frame, level < frames_read) for level, frame in enumerate(native)]
        found = []
        if frames and frames[0]["place"]["line"]:
            place = frames[0]["place"]
            own = {variable["name"] for variable in frames[0]["variables"]}
            names = [name for name in names_near(place["file"], place["line"]) if name not in own]
            found = self.numbered(self.backend.globals_of(self.driver, native[0], names))
        return {"frames": frames, "globals": found}

    def frame(self, frame: NativeFrame, is_read: bool) -> Json:
        seen = {"place": self.driver.describe(frame)}
        if is_read:
            seen["variables"] = self.numbered(self.backend.locals_of(self.driver, frame))
            seen["is_painted"] = self.is_painted(self.backend.pc(frame))
        return seen

    def numbered(self, variables: Iterator[tuple[Layout, Json]]) -> list[Json]:
        """Gives each variable the number of its layout, which is sent only once."""
        found = []
        for layout, variable in variables:
            if layout not in self.layouts:
                self.layouts[layout] = len(self.layouts)
                self.pending.append({"layout": {"size": layout.size, "scalars": layout.scalars}})
            variable["layout"] = self.layouts[layout]
            found.append(variable)
        return found

    def note_map(self) -> None:
        with open(f"/proc/{self.driver.pid}/maps", errors="replace") as file:
            text = file.read()
        if text == self.sent_map:
            return
        self.sent_map = text
        regions = []
        for line in text.splitlines():
            span, _, _, _, _, *name = line.split(maxsplit=5)
            start, end = (int(number, 16) for number in span.split("-"))
            regions.append({"start": start, "end": end, "name": "".join(name)})
        self.pending.append({"map": {"bias": self.bias, "regions": regions}})
