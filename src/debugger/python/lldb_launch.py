"""Launches the program once lldb's prompt is up.

A program launched by "-o run" is wired to the list of start-up commands instead of the terminal.
It can then read no input, and Ctrl-C does not stop it (llvm-project#53673).
"""

import threading
import time

import lldb  # type: ignore


def launch_at_prompt(debugger: lldb.SBDebugger) -> None:
    while not debugger.GetCommandInterpreter().IsInteractive():
        time.sleep(0.01)
    debugger.HandleCommand("process launch")


# lldb lends its global debugger only until this script returns.
own_debugger = lldb.SBDebugger.FindDebuggerWithID(lldb.debugger.GetID())
threading.Thread(target=launch_at_prompt, args=[own_debugger], daemon=True).start()
