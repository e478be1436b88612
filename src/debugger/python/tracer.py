"""Runs a program to its end, and yields what the debugger shows at each stop, for `trace.rs`."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any

import driver as common
from driver import Driver, Json, Refused

# `gdb_tracer` or `lldb_tracer`.
Backend = Any


def trace(
    driver: Driver,
    program: str,
    plan: Json,
    mode: str,
    max_frames: int,
    max_elements: int,
) -> Iterator[Json]:
    common.MAX_ELEMENTS = max_elements
    backend = importlib.import_module(f"{driver.name}_tracer")
    driver.end_program()
    driver.delete_all()
    backend.switch_to(driver, program)
    # For each line breakpoint, the index of its file and its line.
    requested: dict[int, tuple[int, int]] = {}
    if mode == "step":
        driver.set_breakpoint({"function": plan["entry"]})
    else:
        for index, (file, lines) in enumerate(plan["lines"]):
            for line in lines:
                # The debugger may refuse a line that has no code.
                with contextlib.suppress(Refused):
                    requested[driver.set_breakpoint({"file": file, "line": line})] = index, line
    reason = backend.start(driver)
    if mode == "step":
        driver.delete_all()
    for _ in range(plan["max_stops"]):
        if reason != "stepped" and "breakpoints" not in reason:
            yield {"end": reason}
            break
        stop = look(driver, backend, plan["globals"], max_frames)
        if stop is not None:
            fired = reason["breakpoints"] if requested and reason != "stepped" else []
            yield {"stop": stop | {"fired": [requested[it] for it in fired if it in requested]}}
        reason, _ = driver.move("step" if mode == "step" and stop is not None else "continue")
    driver.end_program()


def look(driver: Driver, backend: Backend, global_names: list[str], max_frames: int) -> Json:
    """All the program's frames; None once `main` has returned into the C library."""
    stack = driver.frames()
    innermost = next(stack)
    callers = list(islice(takewhile(backend.is_described, stack), max_frames - 1))
    if not callers and not backend.is_described(innermost):
        return None
    frames = [
        {"place": driver.describe(frame), "variables": backend.locals_of(frame)}
        for frame in [innermost, *callers]
    ]
    found = (backend.global_named(innermost, name) for name in global_names)
    return {"frames": frames, "globals": [variable for variable in found if variable]}
