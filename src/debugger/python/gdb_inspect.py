"""gdb's answers to `inspect.rs`."""

from __future__ import annotations

import contextlib
from typing import Any

import gdb
import gdb_printers
import gdb_values
import printers
from gdb_driver import GdbDriver, quote, refusals, scopes_of

from driver import Json

# Noted at once, since JIT code has gone by the time the program ends.
placed: set[int] = set()


def start(driver: GdbDriver) -> None:
    if not driver.jit:
        gdb_printers.load(driver.program)
    driver.read_value = printers.both_ways(gdb_values, gdb_printers.show)
    gdb.events.breakpoint_created.connect(note_placement)
    gdb.events.breakpoint_modified.connect(note_placement)


def note_placement(point: Any) -> None:
    if not point.pending:
        placed.add(point.number)


def was_placed(_driver: GdbDriver, number: int) -> bool:
    return number in placed


def delete(driver: GdbDriver, number: int) -> None:
    driver.breakpoints[number].delete()


def randomise_addresses(_driver: GdbDriver) -> None:
    gdb.execute("set disable-randomization off")


def plain_variables(driver: GdbDriver, frame: int) -> list[Json]:
    return printers.plain_variables(driver, gdb_values, frame)


def parameters(driver: GdbDriver, frame: int) -> list[Json]:
    native = driver.frame(frame)
    symbols = [it for block in scopes_of(native)[-1:] for it in block if it.is_argument]
    return [
        {"name": it.name, "value": driver.read_symbol(it, native), "shadowed": False}
        for it in symbols
    ]


def type_of(driver: GdbDriver, expression: str, frame: int) -> str:
    with refusals():
        driver.frame(frame).select()
        # `whatis` calls no function, and needs no value.
        said: str = gdb.execute(f"whatis {expression}", to_string=True)
    return said.strip().removeprefix("type = ")


def execute(driver: GdbDriver, command: str, frame: int) -> str:
    with refusals():
        if driver.pid is not None:
            driver.frame(frame).select()
        return str(gdb.execute(command, to_string=True))


def functions_in(_driver: GdbDriver, files: list[str]) -> list[Json]:
    names = set()
    for table in symbol_tables(files):
        for row in table.linetable():
            block = gdb.block_for_pc(row.pc) if row.line else None
            while block is not None and block.function is None:
                block = block.superblock
            if block is not None:
                names.add(block.function.name)
    return [{"name": name, "handle": name} for name in sorted(names)]


def symbol_tables(files: list[str]) -> list[Any]:
    tables: list[Any] = []
    for file in files:
        # A file with no code has no table.
        with contextlib.suppress(gdb.error):
            tables += [place.symtab for place in gdb.decode_line(f"{quote(file)}:1")[1]]
    return tables
