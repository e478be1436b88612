"""Drives lldb."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterator
from itertools import count, takewhile
from typing import Any

import lldb
import lldb_values

from driver import FOREVER, Driver, Json, Lost, NativeFrame, Refused, frame_json

SETTINGS = [
    "clear plugin.symbol-locator.debuginfod.server-urls",
    # With the system's debug symbols, `step` would enter libc on some machines and not on others.
    "set symbols.enable-external-lookup false",
    "set target.load-script-from-symbol-file false",
    "set target.preload-symbols false",
    # Containers often forbid it, and lldb then refuses to launch.
    "set target.disable-aslr false",
    # An expression must mean what it says.
    "set target.auto-apply-fixits false",
]

# lldb numbers watchpoints apart from breakpoints.
FIRST_WATCHPOINT = 1 << 30
# The error of an expression that succeeded and has no value.
NO_RESULT = 0x1001
DECORATION = re.compile(r"::h[0-9a-f]{16}$|\((?:[^()]|\([^()]*\))*\)(?: const)?$")


def check(error: Any) -> None:
    if error.Fail():
        raise Refused(error.GetCString() or "lldb gave no reason")


def function_name(frame: NativeFrame) -> str | None:
    """The name as gdb gives it, without C++'s parameter types or Rust's hash."""
    name: str | None = frame.GetFunctionName()
    return name and DECORATION.sub("", name)


class LldbDriver(Driver):
    name = "lldb"

    def __init__(self) -> None:
        self.debugger = lldb.SBDebugger.Create(False)
        self.debugger.SetAsync(False)
        self.read_value = lldb_values.read
        # Addresses that stand for functions, since not every function can be found by a name.
        self.handles: dict[str, Any] = {}
        # For each counter, a disabled copy that may not move to a later line.
        self.probes: dict[int, Any] = {}
        for setting in SETTINGS:
            self.debugger.HandleCommand(f"settings {setting}")

    @property
    def process(self) -> Any:
        return self.target.GetProcess()

    @property
    def thread(self) -> Any:
        return self.process.GetSelectedThread()

    def open(self, program: str) -> None:
        error = lldb.SBError()
        self.target: Any = self.debugger.CreateTarget(program, None, None, False, error)
        check(error)

    def set_breakpoint(self, location: Json, condition: str | None = None, ignore: int = 0) -> int:
        if location.get("function") in self.handles:
            point = self.target.BreakpointCreateBySBAddress(self.handles[location["function"]])
        elif "function" in location:
            # The JIT's host has functions of the same names in its modules.
            kind = lldb.eFunctionNameTypeFull if self.jit else lldb.eFunctionNameTypeAuto
            anywhere = lldb.SBFileSpecList()
            point = self.target.BreakpointCreateByName(
                location["function"], kind, anywhere, anywhere
            )
        else:
            point = self.target.BreakpointCreateByLocation(location["file"], location["line"])
        if condition:
            point.SetCondition(condition)
        point.SetIgnoreCount(ignore)
        return int(point.GetID())

    def set_counter(self, location: Json) -> int:
        number = self.set_breakpoint(location, ignore=FOREVER)
        if "line" in location:
            file, anywhere = lldb.SBFileSpec(location["file"], False), lldb.SBFileSpecList()
            probe = self.target.BreakpointCreateByLocation(
                file, location["line"], 0, 0, anywhere, False
            )
            probe.SetEnabled(False)
            self.probes[number] = probe
        return number

    def watch(self, expression: str, frame: int) -> int:
        value = self.frame(frame).GetValueForVariablePath(expression)
        check(value.GetError())
        # `Watch` would take a computed value for an address, where lldb's own command refuses.
        if not value.AddressOf().IsValid() or value.GetLoadAddress() == lldb.LLDB_INVALID_ADDRESS:
            raise Refused(f"`{expression}` has no address to watch")
        error = lldb.SBError()
        point = value.Watch(True, False, True, error)
        check(error)
        return FIRST_WATCHPOINT + int(point.GetID())

    def hits(self, number: int) -> Json:
        point = self.target.FindBreakpointByID(number)
        placement = "moved" if point.GetNumLocations() else "nowhere"
        if self.probes.get(number, point).GetNumLocations():
            placement = "exact"
        return {"placement": placement, "count": point.GetHitCount()}

    def delete_all(self) -> None:
        self.target.DeleteAllBreakpoints()
        self.target.DeleteAllWatchpoints()

    def move(self, motion: str) -> tuple[Json, Json]:
        error = lldb.SBError()
        if motion == "run":
            self.launch(self.target.GetEnvironment(), os.getcwd(), self.input, self.terminal)
        signalled = self.thread.GetStopReason() == lldb.eStopReasonSignal and motion != "run"
        delivered = self.thread.GetStopReasonDataAtIndex(0) if signalled else None
        if motion in ("run", "continue"):
            error = self.process.Continue()
        else:
            self.thread.SetSelectedFrame(0)
            if motion == "step":
                self.thread.StepInto(None, lldb.LLDB_INVALID_LINE_NUMBER, error)
            elif motion == "next":
                self.thread.StepOver(lldb.eOnlyDuringStepping, error)
            else:
                self.thread.StepOut(error)
        check(error)
        if self.process.GetState() == lldb.eStateExited:
            return self.ending(delivered), None
        returned = self.thread.GetStopReturnValue()
        shows_value = motion == "finish" and returned.IsValid()
        return self.reason(), self.read_value(returned) if shows_value else None

    def advance(self, motion: str) -> Json:
        stop = self.resume(motion)
        # Back from a call, lldb stops at once; gdb finishes the caller's statement first.
        while motion in ("step", "next") and stop["reason"] == "stepped" and self.is_mid_line():
            stop = self.resume(motion)
        return stop

    def is_mid_line(self) -> bool:
        frame = self.frame(0)
        row = frame.GetLineEntry()
        return bool(row.IsValid() and row.GetStartAddress() != frame.GetPCAddress())

    def launch(self, environment: Any, folder: str, stdin: str, output: str) -> None:
        """Starts the program, and leaves it before its first instruction."""
        launch = lldb.SBLaunchInfo(self.arguments)
        launch.SetLaunchFlags(lldb.eLaunchFlagDebug | lldb.eLaunchFlagStopAtEntry)
        launch.SetEnvironment(environment, False)
        launch.SetWorkingDirectory(folder)
        launch.AddOpenFileAction(0, stdin, True, False)
        launch.AddOpenFileAction(1, output, False, True)
        launch.AddOpenFileAction(2, output, False, True)
        error = lldb.SBError()
        process = self.target.Launch(launch, error)
        check(error)
        self.pid = process.GetProcessID()
        # gdb's program dies with gdb. lldb's would run on, were it not for this shell, which
        # kills it when its standard input closes.
        self.guard = subprocess.Popen(
            ["/bin/sh", "-c", f"read -r _; kill -9 -{self.pid} 2> /dev/null"],
            stdin=subprocess.PIPE,
        )

    def ending(self, delivered: int | None) -> Json:
        status = self.process.GetExitStatus()
        if status < 0:
            raise Lost(self.process.GetExitDescription())
        # lldb gives the number of a fatal signal as if it were an exit status.
        return "killed" if status == delivered else {"exited": status}

    def reason(self) -> Json:
        thread = self.thread
        reason = thread.GetStopReason()
        data = [thread.GetStopReasonDataAtIndex(n) for n in range(thread.GetStopReasonDataCount())]
        if reason == lldb.eStopReasonBreakpoint:
            # Pairs of a breakpoint and one of its locations.
            return {"breakpoints": [number for number in data[::2] if number < FIRST_WATCHPOINT]}
        if reason == lldb.eStopReasonWatchpoint:
            return {"breakpoints": [FIRST_WATCHPOINT + data[0]]}
        if reason == lldb.eStopReasonSignal:
            return {"signal": self.process.GetUnixSignals().GetSignalAsCString(data[0])}
        return "stepped"

    def kill(self) -> None:
        if self.process.GetState() != lldb.eStateExited:
            self.process.Kill()
        self.guard.communicate()

    def frames(self) -> Iterator[NativeFrame]:
        return takewhile(lldb.SBFrame.IsValid, map(self.thread.GetFrameAtIndex, count()))

    def describe(self, frame: NativeFrame) -> Json:
        place = frame.GetLineEntry()
        if not place.IsValid():
            return frame_json(function_name(frame), None, None)
        return frame_json(function_name(frame), place.GetFileSpec().fullpath, place.GetLine())

    def read_variables(self, frame: NativeFrame) -> Iterator[tuple[str, Json]]:
        # Block by block, since the frame's own list leaves out what is optimised away just here.
        blocks = [frame.GetBlock()]
        while not blocks[-1].IsInlined() and blocks[-1].GetParent().IsValid():
            blocks.append(blocks[-1].GetParent())
        for block in reversed(blocks):
            for value in block.GetVariables(frame, True, True, True, lldb.eNoDynamicValues):
                if value.GetName():
                    yield value.GetName(), self.read_value(value)

    def evaluate(self, expression: str, frame: int) -> Json:
        value = self.value_of(expression, frame)
        return "void" if value is None else self.read_value(value)

    def value_of(self, expression: str, frame: int) -> Any:
        options = lldb.SBExpressionOptions()
        options.SetIgnoreBreakpoints(True)
        options.SetAutoApplyFixIts(False)
        # The session has its own time limit.
        options.SetTimeoutInMicroSeconds(0)
        # Like `p`: a variable by its own name if there is one, and the compiler otherwise.
        value = self.frame(frame).FindVariable(expression)
        if not value.IsValid() and expression.isidentifier():
            # The compiler cannot give a global array whose length is known only at run time.
            found = self.frame(frame).GetValueForVariablePath(expression)
            if found.GetType().IsArrayType():
                value = found
        if not value.IsValid():
            value = self.frame(frame).EvaluateExpression(expression, options)
            if value.GetError().GetError() == NO_RESULT:
                return None
            check(value.GetError())
        return value


def create() -> Driver:
    return LldbDriver()
