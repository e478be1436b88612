"""Launches the program for `kaleidoc debug`, in place of lldb's own "-o run"."""

import os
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


def launch_and_obey_pipe(debugger: lldb.SBDebugger) -> None:
    """At its prompt, lldb would not wait for one piped command to finish before the next."""
    debugger.HandleCommand("settings set auto-confirm true")
    debugger.HandleCommand("process launch")
    with open(0, closefd=False) as commands:
        for command in commands:
            debugger.HandleCommand(command.strip())


# lldb lends its global debugger only until this script returns.
own_debugger = lldb.SBDebugger.FindDebuggerWithID(lldb.debugger.GetID())
if os.isatty(0):
    threading.Thread(target=launch_at_prompt, args=[own_debugger], daemon=True).start()
else:
    launch_and_obey_pipe(own_debugger)
