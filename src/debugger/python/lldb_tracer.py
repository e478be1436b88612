"""What `tracer.py` needs of lldb."""

from __future__ import annotations

from typing import Any

import lldb
import lldb_values
from lldb_driver import LldbDriver

from driver import Json, NativeFrame


def switch_to(driver: LldbDriver, program: str) -> None:
    # Deleting the old target last keeps the C library's symbols in lldb's cache.
    old = driver.target
    driver.open(program)
    driver.debugger.DeleteTarget(old)


def start(driver: LldbDriver) -> Json:
    reason, _ = driver.move("run")
    return reason


def is_described(frame: NativeFrame) -> bool:
    return bool(frame.GetFunction().IsValid())


def locals_of(frame: NativeFrame) -> list[Json]:
    visible: dict[str, Any] = {}
    block = frame.GetBlock()
    while block.IsValid():
        for value in block.GetVariables(frame, True, True, True, lldb.eNoDynamicValues):
            name = value.GetName()
            if name and name not in visible:
                visible[name] = value
        if block.IsInlined():
            break
        block = block.GetParent()
    return [variable(name, value) for name, value in visible.items()]


def global_named(frame: NativeFrame, name: str) -> Json:
    value = frame.GetValueForVariablePath(name, lldb.eNoDynamicValues)
    return variable(name, value) if value.GetName() else None


def variable(name: str, value: Any) -> Json:
    seen = {"name": name, "value": lldb_values.read(value)}
    address = value.GetLoadAddress()
    if address != lldb.LLDB_INVALID_ADDRESS:
        seen["address"] = address
    if "pointer" in seen["value"] and seen["value"]["pointer"]["address"]:
        seen["pointee"] = lldb_values.read(value.Dereference())
    return seen
