"""What `sampler.py` needs of gdb."""

from __future__ import annotations

import contextlib
import functools
import os
import shlex
from collections.abc import Iterator
from typing import Any

import gdb
from gdb_driver import GdbDriver, is_variable, refusals, scopes_of, value_in
from layouts import Layout, NativeType, Part, Shape, elements, float_kind, member_name

from driver import Json, NativeFrame

SETTINGS = [
    # Addresses must differ from run to run, or what depends on them would look constant.
    "disable-randomization off",
    "backtrace past-main on",
    "max-value-size unlimited",
    # The rest only save time.
    "breakpoint always-inserted on",
    "suppress-cli-notifications on",
    "displaced-stepping off",
    "print frame-arguments none",
]
INTEGERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM)

layouts: dict[tuple[Any, ...], Layout] = {}


def launch(driver: GdbDriver, start: Json) -> None:
    """Leaves the program before its first instruction."""
    for setting in SETTINGS:
        # An older gdb lacks some.
        with contextlib.suppress(gdb.error):
            gdb.execute(f"set {setting}")
    # gdb's own commands cannot carry every argument, such as one with a line break.
    lines = [f"cd {shlex.quote(start['folder'])} || exit"]
    for name, value in start["environment"]:
        lines.append(f"unset {name}" if value is None else f"export {name}={shlex.quote(value)}")
    streams = f"< {shlex.quote(start['input'])} > /dev/null 2>&1"
    lines.append(f'exec "$1" {shlex.join(driver.arguments)} {streams}')
    script = os.path.abspath("launch")
    with open(script, "w") as file:
        file.write("\n".join(lines))
    with refusals():
        gdb.execute(f"set exec-wrapper /bin/sh {shlex.quote(script)}")
        gdb.execute("starti")


def break_at(driver: GdbDriver, address: int) -> int:
    point = gdb.Breakpoint(f"*{address:#x}")
    driver.breakpoints[point.number] = point
    return int(point.number)


def delete(driver: GdbDriver, number: int) -> None:
    driver.breakpoints.pop(number).delete()


def pc(frame: NativeFrame) -> int:
    return int(frame.pc())


def stack_pointer(_driver: GdbDriver) -> int:
    return int(gdb.newest_frame().read_register("sp"))


def read(_driver: GdbDriver, address: int, size: int) -> bytes:
    with refusals():
        return bytes(gdb.selected_inferior().read_memory(address, size))


def write(_driver: GdbDriver, address: int, data: bytes) -> None:
    with refusals():
        gdb.selected_inferior().write_memory(address, data)


def is_described(frame: NativeFrame) -> bool:
    return frame.function() is not None


def locals_of(_driver: GdbDriver, frame: NativeFrame) -> Iterator[tuple[Layout, Json]]:
    outermost_first = (symbol for block in reversed(scopes_of(frame)) for symbol in block)
    visible = {symbol.name: symbol for symbol in outermost_first if is_variable(symbol)}
    return (variable(symbol, frame) for symbol in visible.values())


def globals_of(
    _driver: GdbDriver, frame: NativeFrame, names: list[str]
) -> Iterator[tuple[Layout, Json]]:
    file_scope = frame.block().static_block
    for name in names:
        symbol = global_named(file_scope, name)
        if symbol is not None and symbol.is_variable:
            yield variable(symbol, frame)


def global_named(file_scope: Any, name: str) -> Any:
    try:
        return file_scope[name]
    except KeyError:
        return exported(name)


@functools.cache
def exported(name: str) -> Any:
    return gdb.lookup_global_symbol(name)


def variable(symbol: Any, frame: NativeFrame) -> tuple[Layout, Json]:
    seen = {"name": symbol.name, "line": 0 if symbol.is_argument else symbol.line}
    try:
        value = value_in(symbol, frame)
        layout = layout_of(symbol, value.type)
    except gdb.error:
        return layout_of(symbol, gdb.lookup_type("void")), seen
    if symbol.type.dynamic:
        seen["has_variable_length"] = True
    with contextlib.suppress(gdb.error):
        seen |= contents(value, layout)
    return layout, seen


def contents(value: Any, layout: Layout) -> Json:
    address = value.address
    if address is not None:
        data = gdb.selected_inferior().read_memory(address, layout.extent) if layout.extent else b""
        return layout.of_bytes(bytes(data)) | {"address": int(address)}
    if layout.is_number:
        number = int(value)
        # A pointer to an object that was optimised out of memory has no address to show.
        is_pointer = layout.scalars[0]["kind"] == "pointer"
        is_synthetic = is_pointer and number == 0 and "synthetic" in value.format_string()
        return {} if is_synthetic else layout.of_number(number)
    array = value.cast(gdb.lookup_type("unsigned char").array(layout.size - 1))
    parts = [array[offset] for offset in range(layout.extent)]
    holes = frozenset(offset for offset, part in enumerate(parts) if part.is_optimized_out)
    data = bytes(0 if offset in holes else int(part) for offset, part in enumerate(parts))
    return layout.of_bytes(data, holes)


def layout_of(symbol: Any, kind: NativeType) -> Layout:
    plain = kind.strip_typedefs()
    key: tuple[Any, ...] = (plain.code, plain.sizeof)
    if plain.code != gdb.TYPE_CODE_PTR:
        key += (str(plain),)
    if plain.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION, gdb.TYPE_CODE_ARRAY):
        # Two types may have one name, or none.
        key += (symbol.symtab.filename, symbol.line, symbol.name)
    if key not in layouts:
        layouts[key] = Layout(shape_of(plain), shape_of)
    return layouts[key]


def shape_of(kind: NativeType) -> Shape:
    kind = kind.strip_typedefs()
    size = kind.sizeof or 0
    if kind.code == gdb.TYPE_CODE_ARRAY:
        element = kind.target()
        length = size // element.sizeof if element.sizeof else 0
        return Shape(size, parts=elements(element, element.sizeof, length))
    if kind.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        fields = [it for it in kind.fields() if getattr(it, "bitpos", None) is not None]
        parts = [Part(member_name(it.name), it.type, it.bitpos, it.bitsize) for it in fields]
        return Shape(size, parts=parts)
    if kind.code == gdb.TYPE_CODE_PTR:
        return Shape(size, "pointer")
    if kind.code in INTEGERS:
        return Shape(size, "signed" if kind.is_signed else "unsigned")
    if kind.code == gdb.TYPE_CODE_FLT:
        return Shape(size, float_kind(kind.name or "", size))
    if kind.code == gdb.TYPE_CODE_COMPLEX:
        return Shape(size, parts=elements(kind.target(), size // 2, 2))
    return Shape(size)
