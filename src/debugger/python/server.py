"""Runs inside a debugger, and answers kaleidoc's requests, one line of JSON each.

Standard input is a socket that carries both directions, so nothing that the debugger or the
program prints can be taken for an answer.
"""

from __future__ import annotations

import ctypes
import importlib
import json
import os
import signal
import socket
import sys
import traceback
from collections.abc import Iterator

from driver import Driver, Json, Lost, Refused

PR_SET_PDEATHSIG = 1


def serve(debugger: str) -> None:
    # kaleidoc cannot clean up after SIGKILL, so the kernel must.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    channel = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def send(reply: Json) -> None:
        sys.stdout.flush()
        channel.sendall(json.dumps(reply, ensure_ascii=False).encode(errors="replace") + b"\n")

    driver: Driver = importlib.import_module(f"{debugger}_driver").create()
    try:
        send({"result": "ready"})
        for request in channel.makefile("rb"):
            for reply in answer(driver, *json.loads(request)):
                send(reply)
    finally:
        driver.end_program()


def answer(driver: Driver, function: str, arguments: dict[str, Json]) -> Iterator[Json]:
    try:
        module, _, name = function.rpartition(".")
        if module:
            importlib.invalidate_caches()
            result = getattr(importlib.import_module(module), name)(driver, **arguments)
        else:
            result = getattr(driver, name)(**arguments)
        if isinstance(result, Iterator):
            yield from ({"item": item} for item in result)
            yield "end"
        else:
            yield {"result": result}
    except Refused as refusal:
        yield {"refused": str(refusal)}
    except Lost as loss:
        yield {"lost": str(loss)}
    except Exception:  # noqa: BLE001 - kaleidoc reports it
        yield {"failed": traceback.format_exc()}
