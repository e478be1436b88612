"""Turns a `gdb.Value` into the JSON that `value.rs` reads."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import gdb

from driver import MAX_DEPTH, MAX_TEXT, Json, array, floating

# If set, it is asked first for each value and part of one, and gives `None` to decline.
printer: Callable[[Any, int], Json] | None = None


def read(value: Any, depth: int = 0) -> Json:
    try:
        return (printer and printer(value, depth)) or convert(value, depth)
    except gdb.error as error:
        return {"error": str(error)}


def convert(value: Any, depth: int) -> Json:
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_VOID:
        return "void"
    if kind.code in (gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        return aggregate(value, kind, depth) if depth < MAX_DEPTH else {"other": "nested"}
    if value.is_optimized_out:
        return "unavailable"
    if kind.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        return read(value.referenced_value(), depth + 1)
    if kind.code == gdb.TYPE_CODE_FLT:
        return floating(float(value), kind.sizeof)
    if kind.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_BOOL):
        return {"char" if is_char(kind) else "integer": int(value)}
    if kind.code == gdb.TYPE_CODE_ENUM:
        number = int(value)
        for field in kind.fields():
            if field.enumval == number:
                return {"enumerator": {"name": field.name.split("::")[-1], "number": number}}
        return {"integer": number}
    if kind.code == gdb.TYPE_CODE_PTR:
        return {"pointer": {"address": int(value), "text": text_at(value, kind)}}
    return {"other": str(value)}


def aggregate(value: Any, kind: Any, depth: int) -> Json:
    if kind.code == gdb.TYPE_CODE_ARRAY:
        low, high = kind.range()
        elements = (read(value[index], depth + 1) for index in range(low, high + 1))
        return array(elements, high + 1 - low)
    # Static members have no position.
    fields = [field for field in kind.fields() if hasattr(field, "bitpos")]
    return {"struct": [[field.name or "", read(value[field], depth + 1)] for field in fields]}


def is_char(kind: Any) -> bool:
    plain = kind.strip_typedefs().unqualified()
    return bool(plain.name == "char" and plain.sizeof == 1)


def text_at(pointer: Any, kind: Any) -> list[int] | None:
    if not is_char(kind.target()):
        return None
    try:
        return list(pointer.string("latin-1")[:MAX_TEXT].encode("latin-1"))
    except gdb.error:
        return None
