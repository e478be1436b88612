"""Launches the program in an interactive lldb, once its prompt is up."""

import threading
import time

import lldb


def launch_at_prompt(debugger: lldb.SBDebugger) -> None:
    """A program launched earlier is wired to the list of start-up commands, not the terminal.

    It could then read no input, and Ctrl-C would not stop it (llvm-project#53673).
    """
    while not debugger.GetCommandInterpreter().IsInteractive():
        time.sleep(0.01)
    debugger.HandleCommand("process launch")


# lldb lends its global debugger only until this script returns.
own_debugger = lldb.SBDebugger.FindDebuggerWithID(lldb.debugger.GetID())
threading.Thread(target=launch_at_prompt, args=[own_debugger], daemon=True).start()
