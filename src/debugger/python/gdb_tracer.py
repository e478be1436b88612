"""What `tracer.py` needs of gdb."""

from __future__ import annotations

import contextlib
from typing import Any

import gdb
import gdb_values
from gdb_driver import GdbDriver, is_variable, refusals, scopes_of, value_in

from driver import Json, NativeFrame

SETTINGS = [
    # `main` may be recursive.
    "backtrace past-main on",
    # The rest only save time.
    "auto-solib-add off",
    "breakpoint always-inserted on",
    "startup-with-shell off",
    "suppress-cli-notifications on",
    "displaced-stepping off",
    # Otherwise `step` goes through the dynamic linker one instruction at a time.
    "environment LD_BIND_NOW=1",
]


def switch_to(driver: GdbDriver, program: str) -> None:
    for setting in SETTINGS:
        # An older gdb lacks some.
        with contextlib.suppress(gdb.error):
            gdb.execute(f"set {setting}")
    driver.open(program)


def start(driver: GdbDriver) -> Json:
    # With no shell, the program shares gdb's streams: no input, and output to the transcript.
    with refusals():
        gdb.execute("run")
    return driver.reason()


def is_described(frame: NativeFrame) -> bool:
    return frame.function() is not None


def locals_of(frame: NativeFrame) -> list[Json]:
    outermost_first = (symbol for block in reversed(scopes_of(frame)) for symbol in block)
    visible = {symbol.name: symbol for symbol in outermost_first if is_variable(symbol)}
    return [variable(symbol, frame) for symbol in visible.values()]


def global_named(frame: NativeFrame, name: str) -> Json:
    if not is_described(frame):
        return None
    symbol, _ = gdb.lookup_symbol(name, frame.block())
    return variable(symbol, frame) if symbol is not None and is_variable(symbol) else None


def variable(symbol: Any, frame: NativeFrame) -> Json:
    try:
        value = value_in(symbol, frame)
        seen = {"name": symbol.name, "value": gdb_values.read(value)}
        if value.address is not None:
            seen["address"] = int(value.address)
        if "pointer" in seen["value"]:
            seen.update(follow(value))
    except gdb.error as error:
        return {"name": symbol.name, "value": {"error": str(error)}}
    return seen


def follow(pointer: Any) -> Json:
    if int(pointer) == 0:
        # A pointer to an object that was optimised out of memory has no address to show.
        return {"value": "unavailable"} if "synthetic" in pointer.format_string() else {}
    if pointer.type.strip_typedefs().target().strip_typedefs().code == gdb.TYPE_CODE_VOID:
        return {}
    return {"pointee": gdb_values.read(pointer.dereference())}
