"""lldb's answers to `inspect.rs`."""

from __future__ import annotations

import lldb
import lldb_printers
import lldb_values
import printers
from lldb_driver import DECORATION, LldbDriver

from driver import Json, Refused


def start(driver: LldbDriver) -> None:
    # Go's scheduler sends it, and gdb lets it pass.
    driver.debugger.HandleCommand("process handle SIGURG --stop false --notify false --pass true")
    if not driver.jit:
        lldb_printers.load(driver.debugger, driver.program)
    driver.read_value = printers.both_ways(lldb_values, lldb_printers.show)


def was_placed(driver: LldbDriver, number: int) -> bool:
    return bool(driver.target.FindBreakpointByID(number).GetNumLocations())


def delete(driver: LldbDriver, number: int) -> None:
    driver.target.BreakpointDelete(number)


def randomise_addresses(_driver: LldbDriver) -> None:
    """They always are."""


def plain_variables(driver: LldbDriver, frame: int) -> list[Json]:
    return printers.plain_variables(driver, lldb_values, frame)


def parameters(driver: LldbDriver, frame: int) -> list[Json]:
    native = driver.frame(frame)
    values = native.GetFrameBlock().GetVariables(native, True, False, False, lldb.eNoDynamicValues)
    return [
        {"name": it.GetName(), "value": driver.read_value(it), "shadowed": False}
        for it in values
        if it.GetName()
    ]


def type_of(driver: LldbDriver, expression: str, frame: int) -> str:
    value = driver.frame(frame).GetValueForVariablePath(expression)
    if not value.GetType().IsValid():
        value = driver.value_of(expression, frame)
    return "void" if value is None else str(value.GetNonSyntheticValue().GetTypeName())


def execute(driver: LldbDriver, command: str, frame: int) -> str:
    if driver.pid is not None:
        driver.thread.SetSelectedFrame(frame)
    result = lldb.SBCommandReturnObject()
    driver.debugger.GetCommandInterpreter().HandleCommand(command, result)
    if not result.Succeeded():
        raise Refused(result.GetError().strip().removeprefix("error: "))
    return str(result.GetOutput() or "")


def functions_in(driver: LldbDriver, files: list[str]) -> list[Json]:
    found = {}
    for unit in [] if driver.jit else driver.target.GetModuleAtIndex(0).compile_units:
        listed = (unit.GetSupportFileAtIndex(it) for it in range(unit.GetNumSupportFiles()))
        if not any(file.basename in files for file in listed):
            continue
        for place in (row.GetStartAddress() for row in unit if row.file.basename in files):
            # Of a language that it does not know, such as Go, lldb has only the symbols.
            if function := place.GetFunction() or place.GetSymbol():
                body = function.GetStartAddress()
                body.OffsetAddress(function.GetPrologueByteSize())
                handle = f"{body.GetFileAddress():#x}"
                driver.handles[handle] = body
                found[handle] = DECORATION.sub("", function.GetName())
    return [{"name": name, "handle": handle} for handle, name in found.items()]
