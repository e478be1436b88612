"""What both debuggers' pretty-printed values have in common."""

from __future__ import annotations

import contextlib
import re
import signal
import subprocess
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from driver import MAX_ELEMENTS, MAX_TEXT, Driver, Json

# A variable that is not yet set may seem to hold containers of any size, within each other.
MAX_PARTS = 5000
# Its pointers may also lead a printer in a circle. This is processor time, for each value.
MAX_SECONDS = 3
# Their order changes from run to run, or between debuggers.
UNORDERED = re.compile(r"[\w:]*(HashSet|unordered_(multi)?set)<")
NUMBERED_FIELD = re.compile(r"(__)?\d+")


class Endless(BaseException):
    """It is no `Exception`, so that a printer's own handlers let it through."""


class Reading:
    """One value, read through printers wherever they apply and as it lies in memory elsewhere."""

    def __init__(self, show: Callable[[Any, int], Json]) -> None:
        self.show = show
        self.parts = 0
        self.is_printed = False
        self.is_endless = False

    def interrupt(self, _signal: int, _frame: Any) -> None:
        self.is_endless = True
        raise Endless

    def __call__(self, value: Any, depth: int) -> Json:
        # lldb swallows whatever its own printers raise.
        if self.is_endless:
            raise Endless
        self.parts += 1
        if self.parts > MAX_PARTS and self.is_printed:
            return {"other": "more"}
        was_printed = self.is_printed
        self.is_printed = True
        shown = self.show(value, depth)
        self.is_printed = was_printed or shown is not None
        return shown


def both_ways(values: Any, show: Callable[[Any, int], Json]) -> Callable[[Any], Json]:
    """A reader that gives the printed form and the plain one, if they differ."""

    def read(value: Any) -> Json:
        reading = Reading(show)
        values.printer = reading
        signal.signal(signal.SIGVTALRM, reading.interrupt)
        with contextlib.suppress(Endless):
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, MAX_SECONDS, 0.02)
                shown = values.read(value)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                values.printer = None
        if reading.is_endless:
            shown = {"error": "its printer does not end"}
        elif not reading.is_printed:
            return shown
        return {"printed": {"shown": shown, "plain": values.read(value)}}

    return read


def plain_variables(driver: Driver, values: Any, frame: int) -> list[Json]:
    printing = driver.read_value
    driver.read_value = values.read
    try:
        return driver.variables(frame)
    finally:
        driver.read_value = printing


def text(read: Callable[[int], bytes], length: int) -> Json:
    """`read` gives that many bytes from the start."""
    shown = min(length, MAX_TEXT)
    return {"text": list(read(shown)) if shown > 0 else []}


def first_of(elements: Iterator[Json], more: Json) -> list[Json]:
    shown = list(islice(elements, MAX_ELEMENTS + 1))
    return [*shown[:MAX_ELEMENTS], more] if len(shown) > MAX_ELEMENTS else shown


def sequence(type_name: str, elements: Iterator[Json]) -> Json:
    shown = first_of(elements, {"other": "more"})
    return {"set" if UNORDERED.match(type_name) else "array": shown}


def mapping(pairs: Iterator[Json]) -> Json:
    return {"map": first_of(pairs, [{"other": "more"}] * 2)}


def variant(name: str, fields: list[Json]) -> Json:
    """One of an enum's variants, or with no name a tuple."""
    fields = [["" if NUMBERED_FIELD.fullmatch(key) else key, value] for key, value in fields]
    return {"variant": {"name": name.split("<")[0].split("::")[-1], "fields": fields}}


def is_tuple(names: list[str]) -> bool:
    return bool(names) and names == [f"__{index}" for index in range(len(names))]


def rust_printers(program: str) -> Path | None:
    """The folder of the installed toolchain's printers, if rustc made any of the program."""
    if b"rustc version" not in Path(program).read_bytes():
        return None
    try:
        sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"no printers for Rust: {error}")
        return None
    return Path(sysroot.strip(), "lib/rustlib/etc")
