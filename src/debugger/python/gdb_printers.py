"""Reads a `gdb.Value` through the pretty-printer that gdb has for it."""

from __future__ import annotations

import importlib
import re
import sys
from pathlib import Path
from typing import Any

import gdb
import gdb_values
import printers

from driver import MAX_DEPTH, Json, array


def load(program: str) -> None:
    """Loads the toolchains' printers. Scripts that the program itself names stay unread."""
    rust = printers.rust_printers(program)
    if rust is not None:
        gdb.execute(f"source {rust / 'gdb_load_rust_pretty_printers.py'}")
    packages = sorted(Path("/usr/share").glob("gcc*/python/libstdcxx"))
    # Mangled names of C++'s library start so.
    if packages and re.search(rb"_ZNK?St", Path(program).read_bytes()):
        sys.path.append(str(packages[-1].parent))
        importlib.import_module("libstdcxx.v6.printers").register_libstdcxx_printers(None)


def show(value: Any, depth: int) -> Json:
    """`None` for a value that is shown as it lies in memory."""
    kind = value.type.strip_typedefs()
    if kind.code not in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION) or depth >= MAX_DEPTH:
        return None
    try:
        printer = None if value.is_optimized_out else gdb.default_visualizer(value)
        return printed(printer, kind, depth) if printer else by_layout(value, kind, depth)
    except Exception as error:  # noqa: BLE001 - a printer may raise anything
        return {"error": str(error)}


def printed(printer: Any, kind: Any, depth: int) -> Json:
    hint = printer.display_hint() if hasattr(printer, "display_hint") else None
    if hint == "string" or not hasattr(printer, "children"):
        return summary(printer.to_string(), hint, depth)
    children = ((name, part(child, depth)) for name, child in printer.children())
    values = (value for _, value in children)
    if hint == "map":
        return printers.mapping([key, next(values)] for key in values)
    first = printers.first_of(map(list, children), ["[more]", {"other": "more"}])
    if hint == "array" or all(name.startswith("[") for name, _ in first):
        return printers.sequence(kind.name or "", (value for _, value in first))
    return {"struct": first}


def part(child: Any, depth: int) -> Json:
    if isinstance(child, str):
        return {"text": list(child.encode())}
    return gdb_values.read(gdb.Value(child), depth + 1)


def summary(shown: Any, hint: str | None, depth: int) -> Json:
    if type(shown).__name__ == "LazyString":
        element = shown.type.strip_typedefs().target()
        if element.sizeof != 1 or shown.length < 0:
            return {"text": list(shown.value().string(length=shown.length).encode())}
        return text_at(shown.address, shown.length)
    if isinstance(shown, str) and hint != "string":
        return {"other": shown}
    return "void" if shown is None else part(shown, depth)


def text_at(address: int, length: int) -> Json:
    memory = gdb.selected_inferior()
    return printers.text(lambda size: bytes(memory.read_memory(address, size)), length)


def by_layout(value: Any, kind: Any, depth: int) -> Json:
    fields = [field for field in kind.fields() if hasattr(field, "bitpos")]
    names = [field.name or "" for field in fields]
    # Go's printers are in a script that the program names, and no such script is run.
    if kind.name == "string" and names == ["str", "len"]:
        return text_at(int(value["str"]), int(value["len"]))
    if names == ["array", "len", "cap"] and "[]" in (kind.name or ""):
        length = int(value["len"])
        elements = (gdb_values.read(value["array"][at], depth + 1) for at in range(length))
        return array(elements, length)
    if printers.is_tuple(names):
        return printers.variant("", members(value, depth))
    # gdb leaves a Rust enum only the variant that is there, after any discriminant.
    held = [field for field in fields if not field.artificial]
    if len(held) == 1 and held[0].type.name == f"{kind.name}::{held[0].name}":
        return printers.variant(held[0].name, members(value[held[0]], depth))
    return None


def members(value: Any, depth: int) -> list[Json]:
    return [[it.name, gdb_values.read(value[it], depth + 1)] for it in value.type.fields()]
